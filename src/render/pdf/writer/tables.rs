//! A table as the data that `booktabs` in `tables.typ` measures and sets.

use std::collections::BTreeSet;

use super::markup::{Writer, optional};
use crate::book::tree::{Inline, Inlines};
use crate::exhibit::table::{Align, Content, Numeral, Table, Verdict};
use crate::render::math::typst::string;
use crate::render::pdf::spec::PDF;
use crate::render::plain;
use crate::render::table::{Band, Slot, TableLayout};

/// A cell with more characters is measured, in case it is too tall for its row to stay on one page.
const LONGEST_UNMEASURED_CELL: usize = 120;

fn parts(numeral: &Numeral) -> String {
    format!("({}, {}, {}), ", string(&numeral.whole), string(&numeral.fraction), string(&numeral.marks))
}

/// A number that does not line up on its point is set as text.
fn as_text(numeral: &Numeral) -> Inline {
    Inline::Text(numeral.text())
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
                    self.words.push((plain::text(PDF, std::slice::from_ref(inline)).len(), inline.clone()))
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
        let layout = TableLayout::of(table);
        self.push("#booktabs(");
        self.argument("notes", notes);
        self.columns(&table.columns, &layout);
        self.push("head: ");
        self.bands(&layout.head);
        self.push(", sections: (");
        for section in &layout.sections {
            self.push(&format!("(foot: {}, heading: ", section.foot));
            match section.heading {
                Some(heading) => self.content(heading),
                None => self.push("none"),
            }
            self.push(", rows: ");
            self.bands(&section.bands);
            self.push("), ");
        }
        self.push("))");
    }

    fn columns(&mut self, columns: &[Align], layout: &TableLayout) {
        let mut extremes: Vec<Extremes> = columns.iter().map(|_| Extremes::default()).collect();
        for slot in layout.slots().filter(|slot| slot.cell.span == 1) {
            let Some(column) = extremes.get_mut(slot.column) else { continue };
            match &slot.cell.content {
                Content::Empty => {}
                Content::Text(text) => column.add_words(text),
                Content::Number(numeral) if slot.padding.is_none() => column.add_words(&[as_text(numeral)]),
                Content::Number(numeral) => {
                    column.shapes.insert(parts(numeral).replace(|digit: char| digit.is_ascii_digit(), "0"));
                }
            }
        }
        self.push("columns: (");
        for (align, column) in columns.iter().zip(extremes) {
            let words: String = column.words.into_iter().map(|(_, word)| self.echo(None, &[word]) + ", ").collect();
            let shapes: String = column.shapes.into_iter().collect();
            self.push(&format!("(align: {}, words: ({words}), numbers: ({shapes})), ", align.name()));
        }
        self.push("), ");
    }

    /// A band becomes one row of several lines, which no page break can part.
    fn bands(&mut self, bands: &[Band]) {
        self.push("(");
        for band in bands {
            self.push("\n(");
            for index in 0..band[0].len() {
                self.cell(&band.iter().map(|row| &row[index]).collect::<Vec<_>>());
            }
            self.push("),");
        }
        self.push(")");
    }

    fn cell(&mut self, lines: &[&Slot]) {
        let verdict = optional(lines.iter().filter_map(|line| line.cell.verdict).max().map(Verdict::name));
        let lengths = lines.iter().map(|line| match &line.cell.content {
            Content::Text(text) => plain::text(PDF, text).len(),
            _ => 0,
        });
        let is_long = lengths.sum::<usize>() > LONGEST_UNMEASURED_CELL;
        let (x, span) = (lines[0].column, lines[0].cell.span);
        self.push(&format!("(x: {x}, span: {span}, verdict: {verdict}, is-long: {is_long}, lines: ("));
        let shown = lines.iter().rposition(|line| !line.cell.is_empty()).map_or(0, |last| last + 1);
        for line in &lines[..shown] {
            match &line.cell.content {
                Content::Number(numeral) if line.padding.is_some() => {
                    self.push(&parts(numeral));
                    continue;
                }
                Content::Number(numeral) => self.content(&[as_text(numeral)]),
                Content::Text(text) => self.content(text),
                Content::Empty => self.content(&[]),
            }
            self.push(", ");
        }
        self.push(")), ");
    }
}
