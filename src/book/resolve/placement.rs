//! Which tables and figures may leave the place where they are written, and `floats: end`.

use super::resolver::Resolver;
use crate::book::tree::{Attributes, Float, Inline, Node, NodeKind, Placement, Target};
use crate::diagnostic::Span;
use crate::document::labels::{self, LabelKind};
use crate::words::book::{ABOUT_HERE, TABLES_AND_FIGURES};

/// Only what has a number can be found again elsewhere. A listing belongs to its text.
fn movable_kind(float: &Float) -> Option<&'static LabelKind> {
    let kind = labels::kind_of(float.id.as_deref()?).filter(|_| float.name.is_some())?;
    (kind == labels::TABLE || kind == labels::FIGURE).then_some(kind)
}

/// Nothing floats out of a box, a list, a column or a div with a class.
fn let_float(nodes: &mut [Node]) {
    for node in nodes {
        match &mut node.kind {
            NodeKind::Float(float) => float.may_float = movable_kind(float).is_some(),
            NodeKind::Only(_, body) => let_float(body),
            NodeKind::Div { attributes, body } if attributes.classes.is_empty() => let_float(body),
            _ => {}
        }
    }
}

/// A table or figure on its way to the end, inside what it needs of its surroundings.
struct Moved {
    is_figure: bool,
    node: Node,
}

impl Moved {
    fn inside(self, wrap: impl Fn(Vec<Node>) -> NodeKind) -> Moved {
        Moved { node: Node { span: self.node.span, kind: wrap(vec![self.node]) }, ..self }
    }
}

impl Resolver<'_, '_> {
    pub(super) fn place_floats(&mut self, body: &mut Vec<Node>) {
        match self.plan.settings.floats {
            _ if self.plan.is_deck() => {}
            Placement::Here => {}
            Placement::Float => let_float(body),
            Placement::End => self.move_to_end(body),
        }
    }

    /// Tables and then figures, each on a page of its own.
    fn move_to_end(&mut self, body: &mut Vec<Node>) {
        let mut moved = self.take_floats(body);
        moved.sort_by_key(|moved| moved.is_figure);
        for (index, Moved { node, .. }) in moved.into_iter().enumerate() {
            body.push(Node { span: node.span, kind: NodeKind::PageBreak });
            if index == 0 {
                let text = self.plan.settings.words.get(TABLES_AND_FIGURES);
                body.push(Node { span: Span::NOWHERE, kind: self.own_heading("tables-and-figures", text) });
            }
            body.push(node);
        }
    }

    fn take_floats(&self, nodes: &mut [Node]) -> Vec<Moved> {
        let mut moved = Vec::new();
        for node in nodes {
            match &mut node.kind {
                NodeKind::Float(float) if let Some(kind) = movable_kind(float) => {
                    let marker = Node { span: node.span, kind: self.marker(float, node.span) };
                    moved.push(Moved { is_figure: kind == labels::FIGURE, node: std::mem::replace(node, marker) });
                }
                NodeKind::Only(formats, body) => {
                    let wrap = |body| NodeKind::Only(formats.clone(), body);
                    moved.extend(self.take_floats(body).into_iter().map(|float| float.inside(wrap)));
                }
                NodeKind::Div { attributes, body } if attributes.classes.is_empty() => {
                    moved.extend(self.take_floats(body));
                }
                // The turned page goes with its table, and the marker needs none.
                NodeKind::Div { attributes, body } if attributes.has("landscape") => {
                    let floats = self.take_floats(body);
                    let classes = if floats.is_empty() { Vec::new() } else { std::mem::take(&mut attributes.classes) };
                    let attributes = Attributes { classes, ..Attributes::default() };
                    let wrap = |body| NodeKind::Div { attributes: attributes.clone(), body };
                    moved.extend(floats.into_iter().map(|float| float.inside(wrap)));
                }
                _ => {}
            }
        }
        moved
    }

    fn marker(&self, float: &Float, span: Span) -> NodeKind {
        let text = self.plan.settings.words.fill(ABOUT_HERE, &[("name", &float.name.as_deref().unwrap_or_default())]);
        let target = Target::Anchor { stem: self.plan.stem.clone(), id: float.id.clone() };
        let kind = NodeKind::Paragraph(vec![Inline::Link(target, vec![Inline::Text(text)])]);
        NodeKind::div_of_class("center", vec![Node { span, kind }])
    }
}
