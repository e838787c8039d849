//! Pairs of signs that CommonMark leaves as text: spans, inline notes, citations, and sub- and superscripts.

use super::state::DEEPEST;
use crate::diagnostic::{Span, Spanned};
use crate::document::ast::{self, Block, BlockKind, Citation, CitationItem, Inline, Inlines, Math, Style};
use crate::document::attributes::Attributes;
use crate::document::labels;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Bracket,
    /// `^` or `~`.
    Script(Style),
    /// `<sub>` and the like.
    Tag(Style),
}

#[derive(Clone, Copy)]
struct Opener {
    mark: Mark,
    /// Of its sign among the inlines.
    index: usize,
    /// In the text.
    offset: usize,
}

/// Inlines being read, with the signs that are still open.
#[derive(Default)]
pub struct InlineBuilder {
    inlines: Inlines,
    openers: Vec<Opener>,
    /// The text before this index is a sign that may yet be removed, so no words are appended to it.
    sealed: usize,
    /// The index of the last citation that is outside brackets so far.
    last_citation: Option<usize>,
    /// Attributes that belong to nothing, and the index of their text.
    loose: Option<(Spanned<Attributes>, usize)>,
    pub is_too_deep: bool,
}

impl InlineBuilder {
    pub fn finish(self) -> Inlines {
        self.inlines
    }

    /// A run of spaces counts as one.
    pub fn text(&mut self, text: &str) {
        if !text.is_empty() && !matches!(self.inlines[self.sealed..].last(), Some(Inline::Text(_))) {
            self.inlines.push(Inline::Text(String::new()));
        }
        let Some(Inline::Text(last)) = self.inlines.last_mut() else { return };
        for (index, words) in text.split("  ").enumerate() {
            if index > 0 && !last.ends_with(' ') {
                last.push(' ');
            }
            last.push_str(if last.ends_with(' ') { words.trim_start_matches(' ') } else { words });
        }
    }

    pub fn push(&mut self, inline: Inline) {
        if matches!(&inline, Inline::Citation(citation) if citation.narrative) {
            self.last_citation = Some(self.inlines.len());
        }
        self.inlines.push(inline);
    }

    fn push_sealed(&mut self, text: &str) {
        self.inlines.push(Inline::Text(text.into()));
        self.sealed = self.inlines.len();
    }

    pub fn pop(&mut self) {
        self.inlines.pop();
        self.sealed = self.sealed.min(self.inlines.len());
    }

    pub fn last_mut(&mut self) -> Option<&mut Inline> {
        self.inlines.last_mut()
    }

    /// The displayed formula that the run ends with, but for white space.
    pub fn last_display(&mut self) -> Option<&mut Math> {
        match self.inlines.iter_mut().rev().take(2).find(|inline| !inline.is_space())? {
            Inline::Math(math) if math.display && math.id.is_none() => Some(math),
            _ => None,
        }
    }

    pub fn loose_attributes(&mut self, attributes: Spanned<Attributes>, typed: &str) {
        self.loose = Some((attributes, self.inlines.len()));
        self.push_sealed(typed);
    }

    pub fn take_last_attributes(&mut self) -> Option<Spanned<Attributes>> {
        let (attributes, index) = self.loose.take()?;
        if !self.inlines.get(index + 1..)?.iter().all(Inline::is_space) {
            return None;
        }
        self.inlines.truncate(index);
        Some(attributes)
    }

    pub fn open(&mut self, mark: Mark, sign: &str, offset: usize) {
        self.openers.push(Opener { mark, index: self.inlines.len(), offset });
        self.push_sealed(sign);
    }

    /// The innermost such opener, if few others have come since.
    fn find(&self, mark: Mark) -> Option<usize> {
        let skipped = self.openers.iter().rev().take(DEEPEST).position(|opener| opener.mark == mark)?;
        Some(self.openers.len() - 1 - skipped)
    }

    /// Removes an opener with its sign, and gives what came after it.
    fn close(&mut self, position: usize) -> Inlines {
        let index = self.openers[position].index;
        self.openers.truncate(position);
        let inner = self.inlines.split_off(index + 1);
        self.inlines.truncate(index);
        self.sealed = index;
        self.last_citation = self.last_citation.filter(|citation| *citation < index);
        self.loose.take_if(|(_, loose)| *loose > index);
        self.is_too_deep |= is_deeper(&inner, DEEPEST);
        if self.is_too_deep { Vec::new() } else { inner }
    }

    /// As in Pandoc, a script holds no unescaped space.
    pub fn toggle(&mut self, style: Style, sign: &str, offset: usize, source: &str) {
        let opener = self.openers.pop_if(|opener| opener.mark == Mark::Script(style));
        let is_script = |opener: &Opener| {
            let inside = &source[opener.offset + 1..offset];
            !inside.is_empty() && !inside.replace("\\ ", "").contains(char::is_whitespace)
        };
        match opener.filter(is_script) {
            Some(opener) => {
                self.openers.push(opener);
                let inner = self.close(self.openers.len() - 1);
                self.push(Inline::Styled(style, inner));
            }
            None => self.open(Mark::Script(style), sign, offset),
        }
    }

    pub fn close_tag(&mut self, style: Style) {
        if let Some(position) = self.find(Mark::Tag(style)) {
            let inner = self.close(position);
            self.push(Inline::Styled(style, inner));
        }
    }

    pub fn has_open_bracket(&self) -> bool {
        self.find(Mark::Bracket).is_some()
    }

    pub fn close_span(&mut self, attributes: Spanned<Attributes>) {
        if let Some(position) = self.find(Mark::Bracket) {
            let inner = self.close(position);
            self.push(Inline::Span(Box::new(attributes), inner));
        }
    }

    /// `span_from` gives the span from an offset to this bracket.
    pub fn close_bracket(&mut self, span_from: impl Fn(usize) -> Span) {
        let Some(position) = self.find(Mark::Bracket) else { return self.text("]") };
        let bracket = self.openers[position];
        let caret = self.openers[..position].last();
        if caret
            .is_some_and(|caret| caret.mark == Mark::Script(Style::Superscript) && caret.offset + 1 == bracket.offset)
        {
            let mut text = self.close(position);
            self.close(position - 1);
            ast::trim(&mut text);
            let span = span_from(bracket.offset - 1);
            self.push(Inline::Note(Spanned::new(vec![Block { span, kind: BlockKind::Paragraph(text) }], span)));
        } else if self.follows_narrative(bracket.index) {
            let inner = self.close(position);
            self.pop();
            self.last_citation = None;
            if let Some(Inline::Citation(citation)) = self.inlines.last_mut() {
                citation.items[0].suffix.push(Inline::Text(", ".into()));
                add_items(&mut citation.items, inner);
            }
        } else if self.last_citation.is_some_and(|citation| citation > bracket.index) {
            let mut items = Vec::new();
            add_items(&mut items, self.close(position));
            if !items.is_empty() {
                self.push(Inline::Citation(Box::new(Citation { narrative: false, items })));
            }
        } else {
            self.openers.truncate(position);
            self.text("]");
        }
    }

    /// Whether the bracket at `index` holds the locator of `@key [p. 3]`.
    fn follows_narrative(&self, index: usize) -> bool {
        let [.., Inline::Citation(citation), Inline::Text(space)] = &self.inlines[..index] else { return false };
        let is_separator = |inline: &&Inline| matches!(inline, Inline::Text(text) if text.contains(';'));
        let mut first_part = self.inlines[index..].iter().take_while(|inline| !is_separator(inline));
        citation.narrative
            && space == " "
            && citation.items[0].suffix.is_empty()
            && labels::kind_of(&citation.items[0].key.value).is_none()
            && !first_part.any(|inline| matches!(inline, Inline::Citation(_)))
    }
}

/// Splits `see @a, p. 3; -@b` into items. What comes before any key continues the last of `items`.
fn add_items(items: &mut Vec<CitationItem>, inlines: Inlines) {
    let mut pending = Vec::new();
    for inline in inlines {
        let item = match inline {
            Inline::Citation(mut citation) if citation.narrative && citation.items.len() == 1 => {
                citation.items.remove(0)
            }
            other => {
                pending.push(other);
                continue;
            }
        };
        let mut prefix = std::mem::take(&mut pending);
        if let Some(last) = items.last_mut() {
            let rest = split_at_separator(&mut prefix);
            last.suffix.extend(std::mem::replace(&mut prefix, rest));
        }
        let bare = match prefix.last_mut() {
            Some(Inline::Text(text)) if text.ends_with('-') => text.pop().is_some(),
            _ => false,
        };
        ast::trim(&mut prefix);
        items.push(CitationItem { prefix, bare, ..item });
    }
    if let Some(last) = items.last_mut() {
        last.suffix.extend(pending);
    }
}

/// Takes what follows the last `;`, which is dropped. Without one, as in `[@a, @b]`, it takes all but a comma.
fn split_at_separator(inlines: &mut Inlines) -> Inlines {
    for index in (0..inlines.len()).rev() {
        if let Inline::Text(text) = &mut inlines[index]
            && let Some(at) = text.rfind(';')
        {
            let after = Inline::Text(text[at + 1..].into());
            text.truncate(at);
            return [after].into_iter().chain(inlines.drain(index + 1..)).collect();
        }
    }
    if let Some(Inline::Text(text)) = inlines.first_mut() {
        *text = text.trim_start_matches(',').into();
    }
    std::mem::take(inlines)
}

fn is_deeper(inlines: &[Inline], depth: usize) -> bool {
    let below = |inner: &Inlines| depth == 0 || is_deeper(inner, depth - 1);
    inlines.iter().any(|inline| match inline {
        Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) => below(inner),
        Inline::Image(image) => below(&image.caption),
        Inline::Citation(citation) => citation.items.iter().any(|item| below(&item.prefix) || below(&item.suffix)),
        Inline::Note(note) => {
            note.value.iter().any(|block| matches!(&block.kind, BlockKind::Paragraph(text) if below(text)))
        }
        _ => false,
    })
}
