//! A deck's nodes, parted into slides. Formats may differ in the slides that they have.

use crate::book::tree::{Chapter, Node, NodeKind, SlideHead};
use crate::diagnostic::Span;

pub struct Slide<'a> {
    pub head: &'a SlideHead,
    pub span: Span,
    pub body: Vec<&'a Node>,
}

static UNTITLED: SlideHead = SlideHead { id: None, title: Vec::new(), classes: Vec::new() };

/// The slides after the title slide. A `---` with nothing after it but the next heading makes none.
pub fn of<'a>(deck: &'a Chapter, format: &str) -> Vec<Slide<'a>> {
    let mut slides = Vec::new();
    gather(&deck.body, format, &mut slides);
    slides.retain(|slide| slide.head.id.is_some() || !slide.body.is_empty());
    slides
}

fn gather<'a>(nodes: &'a [Node], format: &str, slides: &mut Vec<Slide<'a>>) {
    for node in nodes {
        match &node.kind {
            NodeKind::Slide(head) => slides.push(Slide { head, span: node.span, body: Vec::new() }),
            NodeKind::Only(formats, body) if formats.contains(format) => gather(body, format, slides),
            NodeKind::Only(..) | NodeKind::PageBreak => {}
            NodeKind::Raw(formats, _) if !formats.contains(format) => {}
            _ => match slides.last_mut() {
                Some(slide) => slide.body.push(node),
                None => slides.push(Slide { head: &UNTITLED, span: node.span, body: vec![node] }),
            },
        }
    }
}
