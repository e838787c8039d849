//! Paragraphs, headings, lists, tables and divs.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::inlines::is_inline;
use super::parser::Parser;
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{Block, BlockKind, Caption, Heading, Inlines, Numbering};
use crate::document::attributes::Attributes;
use crate::document::mask::TokenKind;

/// The blocks read so far in one list item, quote or file.
#[derive(Default)]
struct Sequence {
    blocks: Vec<Block>,
    /// Each open div, with the blocks that came before it.
    open_divs: Vec<(Spanned<Attributes>, Vec<Block>)>,
    /// A caption that stands before its table.
    caption: Option<Spanned<Caption>>,
}

impl Sequence {
    fn take_caption(&mut self) -> Option<Caption> {
        self.caption.take().map(|caption| caption.value)
    }

    fn close_div(&mut self) -> Option<Span> {
        let (attributes, before) = self.open_divs.pop()?;
        let body = std::mem::replace(&mut self.blocks, before);
        self.blocks.push(Block { span: attributes.span, kind: BlockKind::Div(attributes.value, body) });
        Some(attributes.span)
    }
}

impl Parser<'_, '_> {
    /// Reads to the end of the open element, or of the text.
    pub(super) fn blocks(&mut self) -> Vec<Block> {
        let mut sequence = Sequence::default();
        while let Some((event, range)) = self.events.peek().filter(|_| !self.chapter.refused) {
            let (mut range, is_list) = (range.clone(), matches!(event, Event::Start(Tag::List(_))));
            let kind = if is_inline(event) {
                let text = self.inlines();
                range.end = range.end.max(self.read_to);
                Some(text).filter(|text| !text.is_empty()).map(BlockKind::Plain)
            } else {
                match self.next_inside() {
                    Some((Event::Start(tag), _)) => self.element(tag, &range, &mut sequence),
                    Some(_) => self.rule(&range, &mut sequence),
                    None => break,
                }
            };
            if let Some(caption) = sequence.caption.take_if(|_| kind.is_some() || is_list) {
                self.report_stray(&caption);
            }
            sequence.blocks.extend(kind.map(|kind| Block { span: self.trimmed_span(range), kind }));
        }
        sequence.caption.iter().for_each(|caption| self.report_stray(caption));
        while let Some(span) = sequence.close_div() {
            self.chapter.depth -= 1;
            if !self.chapter.refused {
                self.report(
                    Code::Unclosed.error("this div is never closed").at(span).hint("end it with a line of `:::`"),
                );
            }
        }
        sequence.blocks
    }

    fn element(&mut self, tag: Tag, range: &Range<usize>, sequence: &mut Sequence) -> Option<BlockKind> {
        Some(match tag {
            Tag::Heading { level, .. } => {
                let (text, attributes) = self.inlines_with_attributes();
                self.next_inside();
                let attributes = attributes.map(|attributes| attributes.value).unwrap_or_default();
                BlockKind::Heading(Heading { level: level as u8, attributes, text })
            }
            Tag::BlockQuote(_) => BlockKind::Quote(self.nested(range, Self::blocks)),
            Tag::CodeBlock(kind) => self.code_block(&kind, range)?,
            Tag::List(start) => {
                sequence.blocks.extend(self.lists(start));
                return None;
            }
            Tag::DefinitionList => self.definitions(),
            Tag::Table(columns) => {
                let caption = sequence.take_caption();
                sequence.blocks.extend(self.table(columns, caption, range));
                return None;
            }
            Tag::FootnoteDefinition(name) => {
                self.note(&name, range);
                return None;
            }
            _ => BlockKind::Paragraph(Some(self.enclosed_inlines()).filter(|text| !text.is_empty())?),
        })
    }

    /// A rule, or a line that was masked as one.
    fn rule(&mut self, range: &Range<usize>, sequence: &mut Sequence) -> Option<BlockKind> {
        let Some(token) = self.take_token(range.clone()) else { return Some(BlockKind::Rule) };
        let span = self.span(&token.range);
        match token.kind {
            TokenKind::Problem(problem) => {
                self.report(*problem);
                return self.rule(range, sequence);
            }
            TokenKind::OpenDiv(attributes) => {
                self.chapter.descend(span);
                self.chapter.record_attributes(&attributes, span);
                sequence.open_divs.push((Spanned::new(attributes, span), std::mem::take(&mut sequence.blocks)));
            }
            TokenKind::CloseDiv => match sequence.close_div() {
                Some(_) => self.chapter.depth -= 1,
                None => self.report(Code::Unclosed.error("this `:::` closes no div").at(span).hint(
                    "a div opens with attributes, as in `::: {.callout-note}`, and closes at the same indentation",
                )),
            },
            TokenKind::Include(path) => {
                sequence.blocks.extend(self.chapter.include(&self.map.spanned(self.text, path)))
            }
            TokenKind::Caption(text) => {
                let caption = Some(self.caption(text));
                match sequence.blocks.last_mut().map(|block| &mut block.kind) {
                    Some(BlockKind::Table(table)) if table.caption.is_none() => table.caption = caption,
                    _ => sequence.caption = caption.map(|caption| Spanned::new(caption, span)),
                }
            }
            TokenKind::Table(table) => return Some(self.positional_table(*table, sequence.take_caption())),
            _ => {}
        }
        None
    }

    /// To pulldown-cmark `1.` and a masked `a.` are items of one list, but a new way of counting starts another.
    fn lists(&mut self, first: Option<u64>) -> Vec<Block> {
        let mut lists: Vec<Block> = Vec::new();
        let mut was_example = false;
        while let Some((_, range)) = self.next_inside() {
            let marker = range.end - self.masked[range.clone()].trim_start().len();
            let digits = self.masked[marker..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or("");
            let (own, value, is_example) = match self.peek_token(marker..marker + 1).map(|token| &token.kind) {
                Some(&TokenKind::Marker(numbering, value)) => (numbering, Some(value), false),
                Some(TokenKind::Example(label)) => {
                    let label = label.clone();
                    (Numbering::Decimal, Some(self.chapter.example(label)), true)
                }
                _ => (Numbering::Decimal, first.and(digits.parse().ok()), false),
            };
            // The text quotes an example's number, so it must be the one shown.
            let keeps_number = std::mem::replace(&mut was_example, is_example) || is_example;
            let item = self.nested(&range, Self::blocks);
            let span = self.trimmed_span(range);
            match lists.last_mut() {
                Some(Block { span: whole, kind: BlockKind::List { start, numbering, items } })
                    if let next = start.unwrap_or(1) + items.len() as u64
                        && continues(*numbering, next, own, value)
                        && (!keeps_number || value == Some(next)) =>
                {
                    items.push(item);
                    *whole = whole.to(span);
                }
                _ => lists
                    .push(Block { span, kind: BlockKind::List { start: value, numbering: own, items: vec![item] } }),
            }
        }
        lists
    }

    fn definitions(&mut self) -> BlockKind {
        let mut entries: Vec<(Inlines, Vec<Block>)> = Vec::new();
        while let Some((event, range)) = self.next_inside() {
            match (event, entries.last_mut()) {
                (Event::Start(Tag::DefinitionListDefinition), Some((_, body))) => {
                    body.extend(self.nested(&range, Self::blocks))
                }
                (Event::Start(Tag::DefinitionListTitle), _) => entries.push((self.enclosed_inlines(), Vec::new())),
                _ => entries.push((Vec::new(), self.nested(&range, Self::blocks))),
            }
        }
        BlockKind::Definitions(entries)
    }

    fn note(&mut self, name: &str, range: &Range<usize>) {
        let span = self.span(range).slice(0..name.len() + 3);
        let body = Spanned::new(self.nested(range, Self::blocks), span);
        if let Some(first) = self.chapter.notes.insert(name.into(), body) {
            let error = Code::Duplicate.error(format!("the footnote `{name}` is defined twice")).at(span);
            self.report(error.related(first.span, "first defined here").hint("rename one of them"));
        }
    }
}

/// Whether a marker goes on with a list whose next item is number `next`. `i.` and `v.` are both letters and numerals.
fn continues(list: Numbering, next: u64, marker: Numbering, value: Option<u64>) -> bool {
    use Numbering::*;
    match (list, marker) {
        (LowerAlpha, LowerRoman) | (UpperAlpha, UpperRoman) => next == 9,
        (LowerRoman, LowerAlpha) | (UpperRoman, UpperAlpha) => value != Some(1),
        _ => list == marker,
    }
}
