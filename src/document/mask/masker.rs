//! The state of the pass that masks a text.

use std::ops::Range;

use super::line::{self, SourceLine};
use super::token::{SIGN, Token, TokenKind, WORD};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::ast::{Inline, Math};
use crate::document::source_map::SourceMap;

pub struct Masker<'a> {
    pub text: &'a str,
    pub map: &'a SourceMap,
    pub masked: Vec<u8>,
    pub tokens: Vec<Token>,
    pub headings: Vec<&'a str>,
    pub warnings: Vec<Diagnostic>,
    pub open_divs: usize,
    pub line: SourceLine,
    /// The paragraph that the previous line was in.
    pub paragraph: Option<Paragraph>,
    pub paragraph_end: usize,
    pub after_blank: bool,
    pub in_table: bool,
    /// Whether only blank lines have come since a table.
    pub after_table: bool,
    /// Whether it is in a list, a footnote or a definition, where an indented line is no listing.
    pub in_list: bool,
    pub in_lettered_list: bool,
    pub in_line_block: bool,
    pub display_left_open: bool,
    /// How many more bytes may be scanned for closing delimiters that are not found.
    pub search_budget: usize,
}

/// The lines of prose just above.
#[derive(Clone, Copy)]
pub struct Paragraph {
    /// How many quotes it is in.
    pub quotes: usize,
    pub last: SourceLine,
}

impl<'a> Masker<'a> {
    pub fn new(text: &'a str, map: &'a SourceMap) -> Self {
        Masker {
            text,
            map,
            masked: text.as_bytes().to_vec(),
            tokens: Vec::new(),
            headings: Vec::new(),
            warnings: Vec::new(),
            open_divs: 0,
            paragraph: None,
            line: SourceLine::at(text, 0),
            paragraph_end: 0,
            after_blank: true,
            in_table: false,
            after_table: false,
            in_list: false,
            in_lettered_list: false,
            in_line_block: false,
            display_left_open: false,
            search_budget: 32 * text.len() + 1_000_000,
        }
    }

    pub fn content(&self) -> &'a str {
        self.line.content(self.text)
    }

    /// Masks `range` as a token, and gives its end.
    pub fn put(&mut self, range: Range<usize>, filler: u8, kind: TokenKind) -> usize {
        self.masked[range.clone()].fill(filler);
        self.tokens.push(Token { range: range.clone(), kind });
        range.end
    }

    pub fn problem(&mut self, range: Range<usize>, diagnostic: Diagnostic) -> usize {
        let diagnostic = diagnostic.at(self.map.span(range.clone()));
        self.put(range, SIGN, TokenKind::Problem(Box::new(diagnostic)))
    }

    pub fn warn(&mut self, range: Range<usize>, warning: Diagnostic) {
        self.warnings.push(warning.at(self.map.span(range)));
    }

    /// Changes what pulldown-cmark sees of one sign in `range`.
    pub fn replace(&mut self, range: Range<usize>, sign: u8, filler: u8) {
        self.masked[range].iter_mut().filter(|byte| **byte == sign).for_each(|byte| *byte = filler);
    }

    /// Counts bytes that were scanned in vain.
    pub fn spend(&mut self, bytes: usize) {
        self.search_budget = self.search_budget.saturating_sub(bytes);
    }

    /// Runs a search in `text`, and counts its length if it fails.
    pub fn search<T>(&mut self, text: &'a str, search: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = if self.search_budget > 0 { search(text) } else { None };
        if found.is_none() {
            self.spend(text.len());
        }
        found
    }

    /// The text from `at` to the end of its paragraph.
    pub fn paragraph_from(&mut self, at: usize) -> &'a str {
        if at >= self.paragraph_end {
            let following = self.line.following(self.text).take_while(|line| !line.ends_paragraph(self.text));
            self.paragraph_end = following.last().map_or(self.line.end, |line| line.end);
        }
        &self.text[at..self.paragraph_end.max(at)]
    }

    /// The text with the `>` of enclosing quotes turned into spaces.
    pub fn unquoted(&self, range: Range<usize>) -> String {
        line::unquote(&self.text[range], self.line.quotes)
    }

    pub fn inline(&mut self, range: Range<usize>, inline: Inline) -> usize {
        self.put(range, WORD, TokenKind::Inline(inline))
    }

    pub fn math(&mut self, whole: Range<usize>, tex: Range<usize>, display: bool) -> usize {
        let tex = Spanned::new(self.unquoted(tex.clone()), self.map.span(tex));
        self.inline(whole, Inline::Math(Box::new(Math { tex, display, id: None })))
    }
}
