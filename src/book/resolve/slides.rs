//! What is particular to a deck: where slides start, pauses, the speaker's notes and the shape of figures.

use std::sync::Arc;

use super::resolver::Resolver;
use crate::book::tree::{Attributes, Inlines, Node, NodeKind, SlideHead, column_percent};
use crate::diagnostic::Span;
use crate::document::ast::{self, Block, Heading};
use crate::document::conditional::NOTES;
use crate::exhibit::Figure;
use crate::project::SPEAKER;

/// A heading with this many `#`, or fewer, starts a slide.
pub const SLIDE_LEVEL: u8 = 2;

/// The height of a figure across a slide, over its width.
const FIGURE_SHAPE: f64 = 0.42;
/// In a narrower column a figure shrinks, since its labels need this much.
const NARROWEST_SHARE: f64 = 0.5;

pub fn is_pause(text: &[ast::Inline]) -> bool {
    text.iter().all(|inline| matches!(inline, ast::Inline::Text(_))) && ast::plain_text(text).trim() == ". . ."
}

pub fn pause() -> NodeKind {
    NodeKind::div_of_class("pause", Vec::new())
}

impl Resolver<'_, '_> {
    /// Whether a slide may start here.
    pub(super) fn is_between_slides(&self) -> bool {
        self.plan.is_deck() && !self.nesting.is_boxed && !self.nesting.in_note
    }

    pub(super) fn titled_slide(&mut self, heading: &Heading, id: String) -> NodeKind {
        let mut classes = heading.attributes.unconditional().classes;
        if heading.level < SLIDE_LEVEL {
            classes.push("section-slide".into());
        }
        let title = self.inlines(&heading.text);
        self.slide_start(Some(id), title, classes)
    }

    pub(super) fn slide_start(&self, id: Option<String>, title: Inlines, mut classes: Vec<String>) -> NodeKind {
        if let Some(document) = self.document {
            let defaults = [("incremental", document.front.incremental), ("smaller", document.front.smaller)];
            classes.extend(defaults.into_iter().filter(|(_, is_on)| *is_on).map(|(class, _)| class.to_owned()));
        }
        NodeKind::Slide(SlideHead { id, title, classes })
    }

    pub(super) fn shows_as_notes(&mut self, attributes: &Attributes) -> bool {
        attributes.has(NOTES) && self.plan.is_deck() && self.is_profile(SPEAKER)
    }

    /// Notes go in the page alone, which has the speaker's window. Their other conditions still hold.
    pub(super) fn speaker_notes(&mut self, attributes: &Attributes, body: &[Block], span: Span, nodes: &mut Vec<Node>) {
        let mut others = attributes.clone();
        others.classes.retain(|class| class != NOTES);
        let shown = self.shown(&others, span);
        self.show(shown, span, nodes, |resolver| {
            let web = resolver.formats.taking("html");
            let outer = std::mem::replace(&mut resolver.in_speaker_notes, true);
            let body = resolver.only_in(&web, |resolver| resolver.boxed(body));
            resolver.in_speaker_notes = outer;
            vec![resolver.for_speaker(body, span)]
        });
    }

    fn for_speaker(&self, body: Vec<Node>, span: Span) -> Node {
        let notes = Node { span, kind: NodeKind::div_of_class(NOTES, body) };
        Node { span, kind: NodeKind::Only(self.formats.taking("html"), vec![notes]) }
    }

    /// The works that only notes cite are listed in the last slide's notes, where the room does not see them.
    pub(super) fn works_of_notes(&self) -> Option<Node> {
        let works = Node { span: Span::NOWHERE, kind: self.works_listed(true)? };
        Some(self.for_speaker(vec![works], Span::NOWHERE))
    }

    /// [`super::resolver::Nesting::column_share`] inside a div with these attributes.
    pub(super) fn column_share(&self, attributes: &Attributes) -> Option<f64> {
        if !attributes.has("column") {
            return self.nesting.column_share;
        }
        Some(self.nesting.column_share.unwrap_or(1.0) * column_percent(attributes) / 100.0)
    }

    /// On a slide a figure is laid out afresh for its room, so that its words are as large as the text around it.
    pub(super) fn shaped_for_slide(&self, mut figure: Arc<Figure>) -> Arc<Figure> {
        if self.plan.is_deck() {
            let share = self.nesting.column_share.unwrap_or(1.0).max(NARROWEST_SHARE);
            let size = &mut Arc::make_mut(&mut figure).size;
            size.room = share;
            size.height = size.height.or(Some(FIGURE_SHAPE / share));
        }
        figure
    }
}
