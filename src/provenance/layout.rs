//! The appendix's plain tables.

use crate::book::AppendixPart;
use crate::diagnostic::{Span, Spanned};
use crate::exhibit::table::{Align, Cell, Row, Section};
use crate::exhibit::{Rich, Run, Table, number};

pub fn code(text: &str) -> Cell<Rich> {
    Cell::rich(Rich(vec![Run::Code(text.to_owned())]))
}

pub fn count(count: usize) -> Cell<Rich> {
    Cell::number(&number::fixed(count as f64, 0))
}

pub fn markdown(source: String, span: Span) -> Rich {
    Rich::markdown(Spanned::new(source, span))
}

/// Nothing, when there are no rows.
pub fn table(headings: &[&str], rows: Vec<Vec<Cell<Rich>>>, notes: Vec<Rich>) -> Vec<AppendixPart> {
    if rows.is_empty() {
        return Vec::new();
    }
    vec![AppendixPart::Table(Table {
        columns: vec![Align::Left; headings.len()],
        head: vec![Row::new(headings.iter().map(|heading| Cell::text(*heading)).collect())],
        sections: vec![Section { heading: None, rows: rows.into_iter().map(Row::new).collect() }],
        notes,
    })]
}
