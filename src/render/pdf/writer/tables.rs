//! A table as the data that `booktabs` in `tables.typ` measures and sets.

use std::collections::BTreeSet;

use super::Writer;
use crate::book::tree::{Inline, Inlines};
use crate::exhibit::table::{Align, Cell, Content, Numeral, Row, Table};
use crate::render::decimal::placed;
use crate::render::math::typst::string;
use crate::render::plain;

/// A row with a cell of more characters may itself break, as it could be taller than a page.
const LONGEST_UNBROKEN_CELL: usize = 400;

fn all_rows(table: &Table<Inlines>) -> impl Iterator<Item = &Row<Inlines>> {
    table.head.iter().chain(table.sections.iter().flat_map(|section| &section.rows))
}

/// A count among the statistics at a table's foot is centred, as journals set it. On the decimal point it would seem
/// to belong to the column before.
fn centre_counts(mut table: Table<Inlines>) -> Table<Inlines> {
    let [_, .., foot] = table.sections.as_mut_slice() else { return table };
    let is_centred = table.columns[1..].iter().all(|align| *align == Align::Center);
    for cell in foot.rows.iter_mut().filter(|_| is_centred && foot.heading.is_none()).flat_map(|row| &mut row.cells) {
        if let Content::Number(Numeral { whole, fraction, marks }) = &cell.content
            && fraction.is_empty()
            && marks.is_empty()
        {
            cell.content = Content::Text(vec![Inline::Text(whole.clone())]);
        }
    }
    table
}

fn parts(numeral: &Numeral) -> String {
    format!("({}, {}, {}), ", string(&numeral.whole), string(&numeral.fraction), string(&numeral.marks))
}

/// What decides how narrow a column can be.
#[derive(Default)]
struct Extremes {
    /// Its numbers with every digit a zero, since digits are equally wide.
    shapes: BTreeSet<String>,
    /// Its longest words and formulas, with their lengths.
    words: Vec<(usize, Inline)>,
}

impl Extremes {
    fn add_words(&mut self, inlines: &[Inline]) {
        const KEPT: usize = 3;
        for inline in inlines {
            match inline {
                Inline::Text(text) => {
                    let words = text.split(' ').map(|word| word.chars().take(60).collect::<String>());
                    self.words.extend(words.map(|word| (word.len(), Inline::Text(word))));
                }
                Inline::Code(code) => {
                    self.words.extend(code.split(' ').map(|word| (word.len(), Inline::Code(word.into()))))
                }
                Inline::Math(_) | Inline::Equation(_) => {
                    self.words.push((plain::text(std::slice::from_ref(inline)).len(), inline.clone()))
                }
                Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) => self.add_words(inner),
                _ => {}
            }
        }
        self.words.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
        self.words.truncate(KEPT);
    }
}

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table<Inlines>, notes: &[Inline]) {
        if table.columns.is_empty() {
            return;
        }
        let table = &centre_counts(table.clone());
        self.push("#booktabs(");
        self.argument("notes", notes);
        self.columns(table);
        self.push("head: ");
        self.rows(&table.head);
        self.push(", sections: (");
        for section in &table.sections {
            self.push("(heading: ");
            match &section.heading {
                Some(heading) => self.content(heading),
                None => self.push("none"),
            }
            self.push(", rows: ");
            self.rows(&section.rows);
            self.push("), ");
        }
        self.push("))");
    }

    fn columns(&mut self, table: &Table<Inlines>) {
        let mut extremes: Vec<Extremes> = table.columns.iter().map(|_| Extremes::default()).collect();
        for (x, cell) in all_rows(table).flat_map(placed).filter(|(_, cell)| cell.span == 1) {
            match (&cell.content, extremes.get_mut(x)) {
                (Content::Text(text), Some(column)) => column.add_words(text),
                (Content::Number(numeral), Some(column)) => {
                    column.shapes.insert(parts(numeral).replace(|digit: char| digit.is_ascii_digit(), "0"));
                }
                _ => {}
            }
        }
        self.push("columns: (");
        for (align, column) in table.columns.iter().zip(extremes) {
            let align = match align {
                Align::Left => "left",
                Align::Center => "center",
                Align::Right => "right",
            };
            let words: String = column.words.into_iter().map(|(_, word)| self.echo(None, &[word]) + ", ").collect();
            let shapes: String = column.shapes.into_iter().collect();
            self.push(&format!("(align: {align}, words: ({words}), numbers: ({shapes})), "));
        }
        self.push("), ");
    }

    /// A row and those that continue it become one row of several lines, which no page break can part.
    fn rows(&mut self, rows: &[Row<Inlines>]) {
        let spans = |row: &Row<Inlines>| row.cells.iter().map(|cell| cell.span).collect::<Vec<_>>();
        self.push("(");
        for group in rows.chunk_by(|above, below| below.continues && spans(above) == spans(below)) {
            self.push("\n(");
            for (index, (x, _)) in placed(&group[0]).enumerate() {
                self.cell(x, &group.iter().map(|row| &row.cells[index]).collect::<Vec<_>>());
            }
            self.push("),");
        }
        self.push(")");
    }

    fn cell(&mut self, x: usize, lines: &[&Cell<Inlines>]) {
        let verdict = lines.iter().filter_map(|line| line.verdict).max();
        let verdict = verdict.map_or_else(|| "none".to_owned(), |verdict| format!("\"{verdict:?}\"").to_lowercase());
        let is_long = lines.iter().any(
            |line| matches!(&line.content, Content::Text(text) if plain::text(text).len() > LONGEST_UNBROKEN_CELL),
        );
        self.push(&format!("(x: {x}, span: {}, verdict: {verdict}, is-long: {is_long}, lines: (", lines[0].span));
        let shown = lines.iter().rposition(|line| line.content != Content::Empty).map_or(0, |last| last + 1);
        for line in &lines[..shown] {
            match &line.content {
                Content::Empty => self.push("[], "),
                Content::Number(numeral) => self.push(&parts(numeral)),
                Content::Text(text) => {
                    self.content(text);
                    self.push(", ");
                }
            }
        }
        self.push(")), ");
    }
}
