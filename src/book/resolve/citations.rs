//! `@key`: a reference when the key has a prefix such as `fig-`, and otherwise a citation.

use super::inlines::{append, push_text, trim_end};
use super::numbers::Stage;
use super::resolver::Resolver;
use crate::book::cite::{Cluster, Item, Piece, Rendered, take_locator};
use crate::book::tree::{Inline, Inlines, Node, NodeKind};
use crate::diagnostic::{Span, Spanned};
use crate::document::ast::{Citation, CitationItem, ReferenceForm};
use crate::document::labels;

impl Resolver<'_, '_> {
    pub(super) fn citation(&mut self, citation: &Citation, out: &mut Inlines) {
        let document = self.document;
        let example = |item: &CitationItem| document?.examples.get(&item.key.value);
        let is_reference = |item: &CitationItem| labels::kind_of(&item.key.value).is_some() || example(item).is_some();
        for (index, items) in citation.items.chunk_by(|a, b| !is_reference(a) && !is_reference(b)).enumerate() {
            push_text(out, if index == 0 { "" } else { ", " });
            match is_reference(&items[0]) {
                true if let Some(number) = example(&items[0]) => {
                    append(out, self.inlines(&items[0].prefix));
                    push_text(out, if items[0].prefix.is_empty() { "" } else { " " });
                    push_text(out, &if citation.narrative { number.to_string() } else { format!("({number})") });
                    append(out, self.inlines(&items[0].suffix));
                }
                true => self.reference(&items[0], out),
                false => self.works(items, citation.narrative && index == 0, out),
            }
        }
    }

    /// As in Quarto, a prefix takes the place of "Figure".
    fn reference(&mut self, item: &CitationItem, out: &mut Inlines) {
        let id = item.key.value[..1].to_lowercase() + &item.key.value[1..];
        let form = if item.bare || !item.prefix.is_empty() { ReferenceForm::Number } else { ReferenceForm::Named };
        let (number, anchor) = self.reference_text(&Spanned::new(id, item.key.span), form);
        let mut text = self.inlines(&item.prefix);
        push_text(&mut text, if item.prefix.is_empty() { "" } else { "\u{a0}" });
        push_text(&mut text, &number);
        append(out, self.link_to(anchor.as_deref(), text));
        append(out, self.inlines(&item.suffix));
    }

    fn works(&mut self, cited: &[CitationItem], narrative: bool, out: &mut Inlines) {
        // The bibliography must not list a work that no page of this build cites.
        if !self.is_published() {
            return;
        }
        let (mut items, mut affixes) = (Vec::new(), Vec::new());
        for item in cited {
            let (mut prefix, mut suffix) = (self.inlines(&item.prefix), self.inlines(&item.suffix));
            push_text(&mut prefix, if item.prefix.is_empty() { "" } else { " " });
            let locator = take_locator(&mut suffix);
            trim_end(&mut suffix);
            let (has_prefix, has_suffix) = (!prefix.is_empty(), !suffix.is_empty());
            items.push(Item { key: item.key.value.clone(), locator, hides_author: item.bare, has_prefix, has_suffix });
            affixes.push((prefix, suffix));
            *self.cited.entry(item.key.value.clone()).or_insert(true) &= self.in_speaker_notes;
            self.outline.keys.push((item.key.clone(), !narrative));
        }
        self.notes_with_citations += usize::from(!self.nesting.in_note);
        let position = self.outline.clusters.len();
        self.outline.clusters.push(Cluster { items, narrative, note: self.notes_with_citations });
        let citations = self.dependencies.citations.clone();
        // An earlier stage asks only whether the style makes a footnote of it.
        let position = if self.numbers.stage == Stage::Built { position } else { 0 };
        match citations.as_ref().and_then(|citations| citations.clusters.get(position)?.as_ref()) {
            Some(rendered) => self.rendered(rendered, affixes, cited[0].key.span, out),
            None => cited.iter().for_each(|item| push_text(out, &format!("@{}", item.key.value))),
        }
    }

    fn rendered(&mut self, rendered: &Rendered, mut affixes: Vec<(Inlines, Inlines)>, span: Span, out: &mut Inlines) {
        let mut text = Vec::new();
        for piece in &rendered.pieces {
            match piece {
                Piece::Between(between) => append(&mut text, between.clone()),
                Piece::Item(index, item) => {
                    let (prefix, suffix) = affixes.get_mut(*index).map(std::mem::take).unwrap_or_default();
                    [prefix, item.clone(), suffix].into_iter().for_each(|part| append(&mut text, part));
                }
            }
        }
        append(out, rendered.author.clone());
        if rendered.is_note && !self.nesting.in_note {
            trim_end(out);
            let note = self.footnote(vec![Node { span, kind: NodeKind::Paragraph(text) }], span);
            out.push(note);
            self.ends_in_citation_note = true;
            return;
        }
        if rendered.is_note {
            // Inside the author's own footnote, the sentence is theirs to end.
            if let Some(Inline::Text(last)) = text.last_mut() {
                last.truncate(last.trim_end_matches('.').len());
            }
            if !rendered.author.is_empty() {
                text.insert(0, Inline::Text("(".into()));
                push_text(&mut text, ")");
            }
        }
        if rendered.is_raised {
            trim_end(out);
        } else if !rendered.author.is_empty() && !text.is_empty() {
            push_text(out, " ");
        }
        append(out, text);
    }

    /// The mark of a citation's footnote goes after the punctuation that follows it.
    pub(super) fn text_after_citation(&mut self, mut text: &str, out: &mut Inlines) {
        if std::mem::take(&mut self.ends_in_citation_note)
            && let Some(note) = out.pop_if(|last| matches!(last, Inline::Footnote { .. }))
        {
            let rest = text.trim_start_matches(['.', ',', ';', ':', '?', '!']);
            push_text(out, &text[..text.len() - rest.len()]);
            out.push(note);
            text = rest;
        }
        push_text(out, text);
    }
}
