//! An appendix that repgen writes itself.

use crate::diagnostic::Span;
use crate::exhibit::{Rich, Table};

#[derive(Clone, Debug, PartialEq)]
pub struct Appendix {
    /// A number is added if a chapter has this stem.
    pub stem: String,
    pub title: String,
    pub parts: Vec<AppendixPart>,
}

/// Markdown in these may cite and refer, as in `@tbl-x`, but has no inline values.
#[derive(Clone, Debug, PartialEq)]
pub enum AppendixPart {
    Heading(String),
    Paragraph(Rich),
    Table(Table<Rich>),
}

/// A table or figure of the book.
#[derive(Clone, Debug)]
pub struct Listed {
    pub is_table: bool,
    pub id: Option<String>,
    /// "Table 2.1".
    pub name: Option<String>,
    /// Its block's opening line, or its Markdown.
    pub span: Span,
}
