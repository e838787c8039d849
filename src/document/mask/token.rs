//! The pieces that are masked, and the filler that takes their place.

use std::ops::Range;

use pulldown_cmark::Alignment;

use crate::diagnostic::Diagnostic;
use crate::document::ast::{Inline, Numbering, Style};
use crate::document::attributes::Attributes;

/// Filler that CommonMark takes for a letter.
pub const WORD: u8 = 0x7f;
/// Filler that it takes for punctuation, so that a quote or emphasis may open or close beside it.
pub const SIGN: u8 = b'%';
/// Filler that makes a line a rule, which ends the paragraph or table before it.
pub const RULE: u8 = b'_';

pub struct Token {
    pub range: Range<usize>,
    pub kind: TokenKind,
}

pub enum TokenKind {
    /// The text as typed.
    Literal,
    Comment,
    /// LaTeX that prints nothing, such as `\index{…}`.
    UnseenLatex,
    Inline(Inline),
    Attributes(Attributes),
    Tilde,
    /// `<sub>` and the like.
    StyleTag {
        style: Style,
        closes: bool,
    },
    Problem(Box<Diagnostic>),
    /// A list marker that CommonMark lacks, such as `(a)`.
    Marker(Numbering, u64),
    /// The marker of an example, `(@)` or `(@label)`, with its label.
    Example(String),
    OpenDiv(Attributes),
    CloseDiv,
    /// Where the path stands.
    Include(Range<usize>),
    /// Where the text of a table's caption stands.
    Caption(Range<usize>),
    Table(Box<PositionalTable>),
}

/// For each cell, the range of each of its lines.
pub type Row = Vec<Vec<Range<usize>>>;

#[derive(Default)]
pub struct PositionalTable {
    pub columns: Vec<Alignment>,
    pub head: Row,
    pub rows: Vec<Row>,
}
