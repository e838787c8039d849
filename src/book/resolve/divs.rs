//! What a div's id and classes make of it: a theorem, a callout, a figure, or content for one format.

use super::conditions::Shown;
use super::resolver::{Nesting, Resolver};
use crate::book::index::BibliographySlot;
use crate::book::tree::{Attributes, CalloutKind, Inline, Inlines, Node, NodeKind, Theorem};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{Block, BlockKind};
use crate::document::boolean;
use crate::document::labels::{self, Family, LabelKind};

const CALLOUTS: [(&str, CalloutKind); 5] = [
    ("note", CalloutKind::Note),
    ("tip", CalloutKind::Tip),
    ("important", CalloutKind::Important),
    ("warning", CalloutKind::Warning),
    ("caution", CalloutKind::Caution),
];

impl Resolver<'_, '_> {
    pub(super) fn div(&mut self, attributes: &Attributes, body: &[Block], span: Span, nodes: &mut Vec<Node>) {
        if self.shows_as_notes(attributes) {
            return self.speaker_notes(attributes, body, span, nodes);
        }
        match self.shown(attributes, span) {
            Shown::Nowhere => self.take_macros(body),
            shown => {
                self.show(shown, span, nodes, |resolver| resolver.shown_div(attributes.unconditional(), body, span))
            }
        }
    }

    fn shown_div(&mut self, attributes: Attributes, body: &[Block], span: Span) -> Vec<Node> {
        if attributes.has("appendix") {
            self.report_idle_appendix(span);
        }
        let id = attributes.id.clone().map(|id| Spanned::new(id, span));
        let by_id = attributes.id.as_deref().and_then(labels::kind_of);
        let by_class =
            labels::KINDS.iter().copied().find(|kind| kind.family == Family::Theorem && attributes.has(kind.noun));
        let theorem = by_id.filter(|kind| kind.family == Family::Theorem).or(by_class);
        let kind = if attributes == Attributes::default() {
            return self.blocks(body);
        } else if attributes.id.as_deref() == Some("refs") {
            return self.marked_bibliography(body, span);
        } else if theorem.is_some() || attributes.has("proof") {
            self.theorem(theorem, &attributes, id, body, span)
        } else if by_id.is_some_and(|kind| kind.family == Family::Float) || super::floats::has_layout(&attributes) {
            self.float_div(&attributes, id, body, span)
        } else if let Some(callout) = self.callout_kind(&attributes, span) {
            self.callout(callout, &attributes, id, body, span)
        } else {
            id.iter().for_each(|id| self.define_anchor(&id.value, span));
            let column_share = self.column_share(&attributes);
            let is_boxed = self.nesting.is_boxed
                || self.plan.is_deck()
                || attributes.has("panel-tabset")
                || attributes.has("column-margin");
            let body =
                self.within(Nesting { is_boxed, column_share, ..self.nesting }, |resolver| resolver.blocks(body));
            NodeKind::Div { attributes, body }
        };
        vec![Node { span, kind }]
    }

    fn marked_bibliography(&mut self, body: &[Block], span: Span) -> Vec<Node> {
        self.outline.slot = Some(BibliographySlot::Marked);
        self.define_anchor("refs", span);
        let mut body = self.blocks(body);
        body.extend(self.bibliography().map(|kind| Node { span, kind }));
        let attributes = Attributes { id: Some("refs".into()), ..Attributes::default() };
        vec![Node { span, kind: NodeKind::Div { attributes, body } }]
    }

    /// A title from an attribute or a first heading, and the rest of the body.
    fn titled<'b>(&mut self, attributes: &Attributes, body: &'b [Block], span: Span) -> (Inlines, &'b [Block]) {
        match (attributes.get("name").or(attributes.get("title")), body) {
            (Some(title), _) => (self.phrase(&Spanned::new(title.into(), span)), body),
            (None, [Block { kind: BlockKind::Heading(heading), span }, rest @ ..])
                if !heading.attributes.is_conditional() =>
            {
                let mut title = self.inlines(&heading.text);
                if let Some(id) = &heading.attributes.id {
                    self.define_anchor(id, *span);
                    title = vec![Inline::with_id(id, title)];
                }
                (title, rest)
            }
            _ => (Vec::new(), body),
        }
    }

    /// With no kind it is a proof.
    fn theorem(
        &mut self,
        kind: Option<&'static LabelKind>,
        attributes: &Attributes,
        id: Option<Spanned<String>>,
        body: &[Block],
        span: Span,
    ) -> NodeKind {
        let noun = kind.map_or("proof", |kind| kind.noun);
        let is_labelled = id.as_ref().is_some_and(|id| labels::kind_of(&id.value).is_some());
        let is_numbered = is_labelled || !(attributes.has("unnumbered") || matches!(noun, "remark" | "solution"));
        let name = match kind.filter(|_| is_numbered) {
            Some(kind) => self.enumerate(kind, id.as_ref(), span),
            None => {
                id.iter().for_each(|id| self.define_anchor(&id.value, span));
                self.word(noun)
            }
        };
        let (title, body) = self.titled(attributes, body, span);
        NodeKind::Theorem(Box::new(Theorem {
            kind: noun,
            id: id.map(|id| id.value),
            name,
            title,
            collapsed: collapsed(attributes),
            body: self.boxed(body),
        }))
    }

    fn callout_kind(&mut self, attributes: &Attributes, span: Span) -> Option<(&'static str, CalloutKind)> {
        let Some(name) = attributes.classes.iter().find_map(|class| class.strip_prefix("callout-")) else {
            return attributes.has("callout").then_some(CALLOUTS[0]);
        };
        let found = CALLOUTS.into_iter().find(|(known, _)| attributes.has(&format!("callout-{known}")));
        if found.is_none() {
            let warning = Code::UnknownCallout.warning(format!("there is no callout `{name}`")).at(span);
            self.report(warning.suggest(name, CALLOUTS.map(|(known, _)| known)));
        }
        found
    }

    fn callout(
        &mut self,
        (noun, kind): (&'static str, CalloutKind),
        attributes: &Attributes,
        id: Option<Spanned<String>>,
        body: &[Block],
        span: Span,
    ) -> NodeKind {
        let numbered =
            id.as_ref().and_then(|id| labels::kind_of(&id.value)).filter(|kind| kind.family == Family::Callout);
        let name = numbered.map(|kind| self.enumerate(kind, id.as_ref(), span));
        id.iter().filter(|_| name.is_none()).for_each(|id| self.define_anchor(&id.value, span));
        let (mut title, body) = self.titled(attributes, body, span);
        match name {
            name if title.is_empty() => title.push(Inline::Text(name.unwrap_or_else(|| self.word(noun)))),
            Some(name) => title.insert(0, Inline::Text(name + ": ")),
            None => {}
        }
        NodeKind::Callout {
            kind,
            id: id.map(|id| id.value),
            title,
            collapsed: collapsed(attributes),
            body: self.boxed(body),
        }
    }
}

fn collapsed(attributes: &Attributes) -> Option<bool> {
    attributes.get("collapse").map(|collapse| boolean(collapse) == Some(true))
}
