//! A deck as a document of its own, and the slides that hold too much.

use std::sync::Arc;

use typst::layout::{Frame, FrameItem};
use typst_layout::PagedDocument;

use super::floats::has_label;
use super::spec::PDF;
use crate::book::tree::{Book, Chapter};
use crate::diagnostic::{Code, Diagnostic};
use crate::render::slides;

/// What `slide.typ` calls a box that it had to shrink too far.
const CROWDED: &str = "crowded";

pub fn alone(deck: &Arc<Chapter>, book: &Book) -> Book {
    Book {
        name: deck.stem.clone(),
        is_article: true,
        front: deck.front.clone(),
        paper: None,
        layout: Default::default(),
        chapters: vec![deck.clone()],
        decks: Vec::new(),
        ..book.clone()
    }
}

pub fn crowded_slides(deck: &Chapter, document: &PagedDocument) -> Vec<Diagnostic> {
    // From the end, since a title slide may come first.
    let pages = document.pages().iter().enumerate().rev().zip(slides::of(deck, PDF).into_iter().rev());
    let crowded = pages.filter(|((_, page), _)| is_crowded(&page.frame)).map(|((index, _), slide)| {
        Code::CrowdedSlide
            .warning(format!("slide {} holds too much to be read from the back of a room", index + 1))
            .at(slide.span)
            .hint("it was shrunk to fit; split it with `---`, or show fewer rows, columns or panels")
    });
    let mut warnings: Vec<Diagnostic> = crowded.collect();
    warnings.reverse();
    warnings
}

fn is_crowded(frame: &Frame) -> bool {
    frame.items().any(|(_, item)| {
        has_label(item, CROWDED) || matches!(item, FrameItem::Group(group) if is_crowded(&group.frame))
    })
}
