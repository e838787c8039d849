//! Tables in the manner of a journal.

use super::Writer;
use crate::book::tree::Inlines;
use crate::exhibit::table::{Align, Cell, Content, Numeral, Row, Table, Verdict};
use crate::render::decimal::{Alignment, placed};
use crate::render::html::escape::attribute;

struct Layout<'t> {
    columns: &'t [Align],
    alignment: Alignment,
    /// Whether the first column names the rows, as it does beside numbers.
    has_row_heads: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn table(&mut self, table: &'a Table<Inlines>, name: Option<&str>) {
        let mut cells = table.sections.iter().flat_map(|section| &section.rows).flat_map(|row| &row.cells);
        let has_numbers = cells.any(|cell| matches!(cell.content, Content::Number(_)));
        let layout = Layout { columns: &table.columns, alignment: Alignment::of(table), has_row_heads: has_numbers };
        let class = match table.columns.len() {
            _ if !has_numbers => "",
            ..6 => " class=\"numeric\"",
            6..9 => " class=\"numeric many-columns\"",
            9.. => " class=\"numeric very-many-columns\"",
        };
        self.markup(&format!("<div class=\"table-box\"><table{class}{}>\n", attribute("aria-label", name)));
        if !table.head.is_empty() {
            self.markup("<thead>\n");
            table.head.iter().for_each(|row| self.row(row, &layout, true));
            self.end_block("thead");
        }
        for section in &table.sections {
            self.markup("<tbody>\n");
            if let Some(heading) = &section.heading {
                self.markup("<tr class=\"panel-head\">");
                self.text_block("th", &format!(" colspan=\"{}\" scope=\"rowgroup\"", table.columns.len()), heading);
                self.end_block("tr");
            }
            section.rows.iter().for_each(|row| self.row(row, &layout, false));
            self.end_block("tbody");
        }
        self.markup("</table>");
        self.end_block("div");
    }

    fn row(&mut self, row: &'a Row<Inlines>, layout: &Layout, is_head: bool) {
        self.markup(if row.continues { "<tr class=\"continues\">" } else { "<tr>" });
        for (column, cell) in placed(row) {
            let scope = match cell.content {
                Content::Empty => None,
                _ if is_head => Some("col"),
                Content::Text(_) if column == 0 && layout.has_row_heads => Some("row"),
                _ => None,
            };
            let tag = if scope.is_some() { "th" } else { "td" };
            let span = attribute("colspan", (cell.span > 1).then(|| cell.span.to_string()).as_deref());
            let class = attribute("class", Some(&classes(cell, column, layout, is_head)));
            self.html.extend(["<", tag, &attribute("scope", scope), &span, &class]);
            match &cell.content {
                Content::Empty => self.markup(">"),
                Content::Text(text) => self.wrapped(">", text, ""),
                Content::Number(numeral) if is_head => self.numeral(numeral, &Numeral::default()),
                Content::Number(numeral) => {
                    self.numeral(numeral, &layout.alignment.padding(column, cell.span, numeral))
                }
            }
            self.html.extend(["</", tag, ">"]);
            self.index.separate();
        }
        self.end_block("tr");
    }

    /// Finishes the cell's opening tag. The stylesheet sets `data-before` and `data-after` as invisible text.
    fn numeral(&mut self, numeral: &Numeral, padding: &Numeral) {
        self.markup(&attribute("data-before", Some(&padding.whole)));
        self.markup(&attribute("data-after", Some(&padding.fraction)));
        self.markup(">");
        self.text(&numeral.whole);
        self.text(&numeral.fraction);
        if !numeral.marks.is_empty() || !padding.marks.is_empty() {
            self.markup(&format!("<sup{}>", attribute("data-after", Some(&padding.marks))));
            self.text(&numeral.marks);
            self.markup("</sup>");
        }
    }
}

fn classes(cell: &Cell<Inlines>, column: usize, layout: &Layout, is_head: bool) -> String {
    let is_spanner = is_head && cell.span > 1 && cell.content != Content::Empty;
    let align = match layout.columns.get(column) {
        _ if is_spanner => Some("spanner"),
        _ if cell.span > 1 && column > 0 => Some("center"),
        Some(Align::Center) => Some("center"),
        Some(Align::Right) => Some("right"),
        Some(Align::Left) | None => None,
    };
    let verdict = cell.verdict.map(|verdict| match verdict {
        Verdict::Matches => "matches",
        Verdict::Close => "close",
        Verdict::Differs => "differs",
    });
    let number = matches!(cell.content, Content::Number(_)).then_some("number");
    [number, align, verdict].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
