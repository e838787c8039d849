//! Walks pulldown-cmark's events and the tokens of one text side by side.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{Event, Options};

use super::links::ImplicitLinks;
use super::state::ChapterState;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::document::ast::{Block, BlockKind, Inline, Inlines};
use crate::document::mask::{self, Token};
use crate::document::source_map::SourceMap;
use crate::project::Source;

/// Reads Markdown that is one run of text, such as a caption.
pub fn parse_phrase(text: &str, span: Span) -> (Inlines, Vec<Diagnostic>) {
    let mut chapter = ChapterState::default();
    (chapter.phrase(text, SourceMap::exact(span)), chapter.diagnostics)
}

impl ChapterState<'_> {
    pub fn file(&mut self, source: &Source, start: usize) -> Vec<Block> {
        self.blocks(&source.text[start..], &SourceMap::exact(Span::new(source.id, start..source.text.len())))
    }

    pub fn blocks(&mut self, text: &str, map: &SourceMap) -> Vec<Block> {
        let Some(masked) = mask::mask(text, map) else {
            let error = Code::Limit.error("too many brackets, quotes or formulas are opened here and never closed");
            self.refuse(error.at(map.span(0..0)));
            return Vec::new();
        };
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_SMART_PUNCTUATION
            | Options::ENABLE_DEFINITION_LIST;
        let mut links = ImplicitLinks::new(text, map, &masked.headings);
        let events: Vec<_> = pulldown_cmark::Parser::new_with_broken_link_callback(
            &masked.text,
            options,
            Some(|link| links.resolve(link)),
        )
        .into_offset_iter()
        .collect();
        self.diagnostics.extend(masked.warnings.into_iter().chain(links.warnings.into_values()));
        let events = events.into_iter().peekable();
        let tokens = masked.tokens.into();
        Parser { text, masked: &masked.text, map, events, tokens, read_to: 0, chapter: self }.blocks()
    }

    pub fn phrase(&mut self, text: &str, map: SourceMap) -> Inlines {
        let text = text.trim_end();
        if text.chars().all(|c| c.is_alphanumeric() || " (),/?=".contains(c)) {
            return if text.is_empty() { Vec::new() } else { vec![Inline::Text(text.trim_start().into())] };
        }
        // Behind a comment and on one line, a "1." or "#" in the text starts no list or heading.
        const LEAD: &str = "<!----> ";
        let blocks = self.blocks(&[LEAD, &text.replace('\n', " ")].concat(), &map.after(LEAD.len()));
        match blocks.into_iter().next().map(|block| block.kind) {
            Some(BlockKind::Paragraph(inlines)) => inlines,
            _ => Vec::new(),
        }
    }
}

pub struct Parser<'a, 'c> {
    pub text: &'a str,
    pub masked: &'a str,
    pub map: &'a SourceMap,
    pub events: Peekable<std::vec::IntoIter<(Event<'a>, Range<usize>)>>,
    pub tokens: VecDeque<Token>,
    /// The end of the last token taken, whose filler may run on into the next event.
    pub read_to: usize,
    pub chapter: &'a mut ChapterState<'c>,
}

impl<'a> Parser<'a, '_> {
    pub fn next_if(&mut self, wanted: impl FnOnce(&Event) -> bool) -> Option<(Event<'a>, Range<usize>)> {
        let refused = self.chapter.refused;
        self.events.next_if(|(event, _)| !refused && wanted(event))
    }

    /// The next event inside the open element; its end is taken and gives `None`.
    pub fn next_inside(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        self.next_if(|_| true).filter(|(event, _)| !matches!(event, Event::End(_)))
    }

    pub fn nested<T>(&mut self, range: &Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.chapter.descend(self.map.span(range.start..range.start + 1));
        let inner = read(self);
        self.chapter.depth -= 1;
        inner
    }

    /// The first token that starts in `range`. Earlier ones, which lay in listings, are dropped.
    pub fn peek_token(&mut self, range: Range<usize>) -> Option<&Token> {
        while self.tokens.pop_front_if(|token| token.range.start < range.start).is_some() {}
        self.tokens.front().filter(|token| token.range.start < range.end)
    }

    pub fn take_token(&mut self, range: Range<usize>) -> Option<Token> {
        self.peek_token(range)?;
        self.tokens.pop_front().inspect(|token| self.read_to = token.range.end)
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.map.span(range.clone())
    }

    pub fn trimmed_span(&self, range: Range<usize>) -> Span {
        self.map.span(range.start..range.start + self.text[range].trim_end().len())
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.chapter.diagnostics.push(diagnostic);
    }
}
