//! Tables in the manner of a journal.

use super::state::Writer;
use crate::book::tree::{Inline, Inlines};
use crate::exhibit::table::{Align, Content, Numeral, Table, Verdict};
use crate::render::html::escape::attribute;
use crate::render::html::spec::HTML;
use crate::render::plain;
use crate::render::table::{Band, Role, Slot, TableLayout};

impl<'a> Writer<'a> {
    pub(super) fn table(&mut self, table: &'a Table<Inlines>, name: Option<&str>) {
        let layout = TableLayout::of(table);
        let class = match table.columns.len() {
            _ if !layout.has_numbers => "",
            ..6 => " class=\"numeric\"",
            6..9 => " class=\"numeric many-columns\"",
            9.. => " class=\"numeric very-many-columns\"",
        };
        let name = name.map_or_else(|| name_from_headers(&layout), str::to_owned);
        self.markup(&format!("<div class=\"table-box\"><table{class}{}>\n", attribute("aria-label", Some(&name))));
        if !layout.head.is_empty() {
            self.markup("<thead>\n");
            layout.head.iter().for_each(|band| self.band(band));
            self.end_block("thead");
        }
        for section in &layout.sections {
            self.markup("<tbody>\n");
            if let Some(heading) = section.heading {
                let (span, label) = (table.columns.len(), formula_label(heading));
                self.markup(&format!("<tr class=\"panel-head\"><th colspan=\"{span}\" scope=\"rowgroup\"{label}>"));
                self.wrapped("<span>", heading, "</span></th>");
                self.end_block("tr");
            }
            section.bands.iter().for_each(|band| self.band(band));
            self.end_block("tbody");
        }
        self.markup("</table>");
        self.end_block("div");
    }

    fn band(&mut self, band: &Band<'a>) {
        for (index, row) in band.iter().enumerate() {
            self.markup(if index > 0 { "<tr class=\"continues\">" } else { "<tr>" });
            row.iter().filter(|slot| slot.rows > 0).for_each(|slot| self.cell(slot));
            self.end_block("tr");
        }
    }

    fn cell(&mut self, slot: &Slot<'a>) {
        let cell = slot.cell;
        let (tag, scope) = match slot.role {
            Role::ColumnHeader | Role::Spanner => ("th", " scope=\"col\""),
            Role::RowHeader => ("th", " scope=\"row\""),
            Role::Data => ("td", ""),
        };
        let spans = [("colspan", cell.span), ("rowspan", slot.rows)].into_iter().filter(|(_, count)| *count > 1);
        let spans: String = spans.map(|(name, count)| format!(" {name}=\"{count}\"")).collect();
        let label = match &cell.content {
            Content::Text(text) if slot.role != Role::Data => formula_label(text),
            Content::Empty => attribute("aria-label", cell.spoken.as_deref()),
            _ => String::new(),
        };
        self.html.extend(["<", tag, scope, &spans, &attribute("class", Some(&classes(slot))), &label]);
        // The stylesheet sets the `data-` attributes as text that is not seen, copied or searched.
        let padding = slot.padding.clone().unwrap_or_default();
        self.markup(&attribute("data-before", Some(&padding.whole)));
        self.markup(&attribute("data-after", Some(&padding.fraction)));
        self.markup(">");
        if cell.spoken.is_some() {
            self.markup(&format!("<span{}></span>", attribute("data-spoken", cell.spoken.as_deref())));
        }
        match &cell.content {
            Content::Empty => {}
            Content::Text(text) if slot.role == Role::RowHeader => self.wrapped("<span>", text, "</span>"),
            Content::Text(text) => self.inlines(text),
            Content::Number(numeral) => self.numeral(numeral, &padding),
        }
        self.html.extend(["</", tag, ">"]);
        self.index.separate();
    }

    fn numeral(&mut self, numeral: &Numeral, padding: &Numeral) {
        self.text(&numeral.whole);
        self.text(&numeral.fraction);
        if !numeral.marks.is_empty() || !padding.marks.is_empty() {
            self.markup(&format!("<sup{}>", attribute("data-after", Some(&padding.marks))));
            self.text(&numeral.marks);
            self.markup("</sup>");
        }
    }
}

/// A table with no number is known by its first headers.
fn name_from_headers(layout: &TableLayout) -> String {
    const MOST: usize = 4;
    let role = if layout.head.is_empty() { Role::RowHeader } else { Role::ColumnHeader };
    let headers = layout.slots().filter_map(|slot| match &slot.cell.content {
        Content::Text(text) if slot.role == role => Some(plain::text(HTML, text)),
        _ => None,
    });
    headers.take(MOST).collect::<Vec<_>>().join(", ")
}

/// Browsers leave MathML out of a header's name, so one that has a formula is named in plain characters.
fn formula_label(text: &[Inline]) -> String {
    if has_formula(text) { attribute("aria-label", Some(&plain::text(HTML, text))) } else { String::new() }
}

fn has_formula(text: &[Inline]) -> bool {
    text.iter().any(|inline| match inline {
        Inline::Math(_) | Inline::Equation(_) => true,
        Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) => has_formula(inner),
        _ => false,
    })
}

fn classes(slot: &Slot) -> String {
    let number = matches!(slot.cell.content, Content::Number(_)).then_some("number");
    let align = match slot.align {
        _ if slot.role == Role::Spanner => Some("spanner"),
        Align::Left => None,
        align => Some(align.name()),
    };
    [number, align, slot.cell.verdict.map(Verdict::name)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
