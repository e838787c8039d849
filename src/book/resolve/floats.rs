//! Figures, tables and listings with their names and captions.

use super::resolver::{Nesting, Parent, Resolver};
use crate::book::appendix::Listed;
use crate::book::naming::letters;
use crate::book::tree::{Attributes, Float, FloatContent, Inline, Inlines, Node, NodeKind};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{self, Block, BlockKind};
use crate::document::labels::{self, Family, LabelKind};

fn float_kind(id: &str) -> Option<&'static LabelKind> {
    labels::kind_of(id).filter(|kind| kind.family == Family::Float)
}

pub fn is_labelled(image: &ast::Image) -> bool {
    image.attributes.id.as_deref().and_then(float_kind).is_some()
}

pub fn has_layout(attributes: &Attributes) -> bool {
    ["layout-ncol", "layout-nrow", "layout"].iter().any(|key| attributes.get(key).is_some())
}

/// A float's id and name, which come before its content in the numbering.
pub struct Identity {
    id: Option<String>,
    name: Option<String>,
    kind: Option<&'static LabelKind>,
    number: Option<String>,
}

impl Identity {
    pub fn around(self, content: FloatContent, caption: Inlines, notes: Inlines) -> NodeKind {
        let caption_first = self.kind.is_some_and(|kind| kind != labels::FIGURE);
        NodeKind::Float(Box::new(Float {
            id: self.id,
            name: self.name,
            caption,
            caption_first,
            notes,
            content,
            may_float: false,
        }))
    }
}

impl Resolver<'_, '_> {
    /// Only an id such as `fig-x` gives a number. `natural` is what the content is.
    pub(super) fn identify(
        &mut self,
        id: Option<&Spanned<String>>,
        natural: Option<&'static LabelKind>,
        span: Span,
    ) -> Identity {
        let labelled = id.and_then(|id| Some((id, float_kind(&id.value)?)));
        let kind = labelled.map(|(_, kind)| kind).or(natural);
        let mut identity = Identity { id: id.map(|id| id.value.clone()), name: None, kind, number: None };
        if let Some((id, kind)) = labelled {
            let (name, number) = match self.parent.as_mut().filter(|parent| parent.kind == kind) {
                Some(parent) => {
                    parent.parts += 1;
                    let name = format!("({})", letters(parent.parts));
                    (name.clone(), format!("{}\u{a0}{name}", parent.number))
                }
                None => {
                    let number = self.next_number(kind, Some(&id.value), span);
                    (format!("{} {number}", self.word(kind.noun)), number)
                }
            };
            self.define(id, self.anchor_here(Some(&id.value), self.label(kind, &number)));
            (identity.name, identity.number) = (Some(name), Some(number));
        } else if let Some(id) = id {
            self.define_anchor(&id.value, id.span);
        }
        if self.is_published() && self.parent.is_none() && (kind == Some(labels::TABLE) || kind == Some(labels::FIGURE))
        {
            self.outline.listed.push(Listed {
                is_table: kind == Some(labels::TABLE),
                id: identity.id.clone(),
                name: identity.name.clone(),
                span,
            });
        }
        identity
    }

    pub(super) fn figure(&mut self, image: &ast::Image, span: Span) -> NodeKind {
        let id = image.attributes.id.clone().map(|id| Spanned::new(id, span));
        let identity = self.identify(id.as_ref(), Some(labels::FIGURE), span);
        let content = match self.image(image) {
            Inline::Image(image) => FloatContent::Image(*image),
            other => FloatContent::Nodes { columns: 1, body: vec![Node { span, kind: NodeKind::Plain(vec![other]) }] },
        };
        identity.around(content, self.inlines(&image.caption), Vec::new())
    }

    pub(super) fn listing(&mut self, listing: &ast::Listing, span: Span) -> NodeKind {
        let kind = NodeKind::Listing { language: listing.language.clone(), code: listing.code.clone() };
        if listing.caption.id.is_none() && listing.caption.text.is_empty() {
            return kind;
        }
        let identity = self.identify(listing.caption.id.as_ref(), None, span);
        if let (Some(id), Some(kind), Some(number)) = (&listing.caption.id, identity.kind, &identity.number) {
            for part in 1..=listing.parts {
                let name = format!("{}-{part}", id.value);
                if !self.is_taken(&name) {
                    let label = self.label(kind, &format!("{number}\u{a0}({})", letters(part)));
                    self.define(&Spanned::new(name, id.span), self.anchor_here(Some(&id.value), label));
                }
            }
        }
        // A chunk with `echo: false` has a caption and no code.
        let body = if listing.code.is_empty() { Vec::new() } else { vec![Node { span, kind }] };
        let content = FloatContent::Nodes { columns: 1, body };
        identity.around(content, self.inlines(&listing.caption.text), Vec::new())
    }

    /// A div with an id such as `fig-x`, whose last paragraph is its caption, or with a layout.
    pub(super) fn float_div(
        &mut self,
        attributes: &Attributes,
        id: Option<Spanned<String>>,
        body: &[Block],
        span: Span,
    ) -> NodeKind {
        let identity = self.identify(id.as_ref(), None, span);
        let is_image = |inline: &ast::Inline| matches!(inline, ast::Inline::Image(_));
        let (body, caption) = match body {
            [body @ .., Block { kind: BlockKind::Paragraph(text), .. }]
                if identity.name.is_some() && !body.is_empty() && !text.iter().any(is_image) =>
            {
                (body, Some(text))
            }
            _ => (body, None),
        };
        let parent = identity.kind.zip(identity.number.clone()).map(|(kind, number)| Parent { kind, number, parts: 0 });
        let outer = parent.map(|parent| self.parent.replace(parent));
        let mut body = self.within(Nesting { in_layout: true, ..self.nesting }, |resolver| resolver.boxed(body));
        if let Some(outer) = outer {
            self.parent = outer;
        }
        let written = ["fig-cap", "tbl-cap", "lst-cap"].iter().find_map(|key| attributes.get(key));
        let mut caption = match (caption, written) {
            (Some(text), _) => self.inlines(text),
            (None, written) => self.phrase(&Spanned::new(written.unwrap_or("").into(), span)),
        };
        // A lone table or image is the float's own content, and so can be exported under its id.
        let is_lone = body.len() == 1;
        let is_bare = |float: &Float| is_lone && float.id.is_none() && (float.caption.is_empty() || caption.is_empty());
        if let Some(Node { kind: NodeKind::Float(mut inner), .. }) =
            body.pop_if(|node| matches!(&node.kind, NodeKind::Float(float) if is_bare(float)))
        {
            caption.append(&mut inner.caption);
            if let (FloatContent::Image(image), Some(alt)) = (&mut inner.content, attributes.get("fig-alt")) {
                image.alt = alt.into();
            }
            return identity.around(inner.content, caption, inner.notes);
        }
        let columns = self.columns(attributes, body.len(), span);
        identity.around(FloatContent::Nodes { columns, body }, caption, Vec::new())
    }

    fn columns(&mut self, attributes: &Attributes, cells: usize, span: Span) -> usize {
        let mut count = |key: &str| {
            let count = attributes.get(key)?.parse().ok().filter(|count| *count > 0);
            if count.is_none() {
                self.report(Code::InvalidValue.error(format!("`{key}` must be a whole number from 1")).at(span));
            }
            count
        };
        // Of `[[40, -5, 40], [100]]` only the first row counts, in which a negative width is a gap.
        let first_row = |layout: &str| {
            layout.split(']').next().unwrap_or("").split(',').filter(|width| !width.contains('-')).count()
        };
        let columns = count("layout-ncol").or_else(|| count("layout-nrow").map(|rows: usize| cells.div_ceil(rows)));
        columns.or(attributes.get("layout").map(first_row)).unwrap_or(1).clamp(1, cells.max(1))
    }
}
