//! Masks the parts of a text that CommonMark does not know, or would misread.
//!
//! Each such piece becomes a [`Token`], and filler of the same length takes its place. So pulldown-cmark never sees
//! the inside of a formula, and its offsets are the source's. A token that turns out to lie in a list's indented
//! listing is dropped. Errors are tokens too, so that they are dropped with it.

mod blocks;
pub mod bookdown;
mod html;
mod line;
mod masker;
mod money;
mod positional;
mod prose;
mod tex;
mod token;
mod wrapped;

pub use blocks::included_path;
use masker::Masker;
pub use tex::{Substitution, foreign_code_in, raw_latex, substitutions_in};
pub use token::{PositionalTable, Token, TokenKind, WORD};

use super::source_map::SourceMap;
use crate::diagnostic::Diagnostic;

pub struct Masked<'a> {
    pub text: String,
    /// In order.
    pub tokens: Vec<Token>,
    /// The text after the `#` of each heading that is in no div, and so is surely shown.
    pub headings: Vec<&'a str>,
    pub warnings: Vec<Diagnostic>,
}

/// `None` when so many delimiters are never closed that looking for their ends would not take linear time.
pub fn mask<'a>(text: &'a str, map: &'a SourceMap) -> Option<Masked<'a>> {
    let mut masker = Masker::new(text, map);
    let mut at = 0;
    while at < text.len() {
        at = masker.mask_line(at) + 1;
    }
    let text = String::from_utf8(masker.masked).expect("whole characters are masked with ASCII");
    let Masker { tokens, headings, warnings, search_budget, .. } = masker;
    (search_budget > 0).then_some(Masked { text, tokens, headings, warnings })
}
