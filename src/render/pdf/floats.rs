//! Lifts each float from the foot of its page to where it is written, or to the top if that was on an earlier page.
//!
//! Typst floats to the top or the foot alone, and the top may be above the float's own heading. So `floats.typ` asks
//! for the foot, which settles what each page holds. Changing the order within a page then needs no further layout.

use std::sync::Arc;

use typst::introspection::{Location, Tag};
use typst::layout::{Abs, Frame, FrameItem, Point};
use typst::model::Document;
use typst_layout::PagedDocument;

use super::spec::PDF;
use crate::book::tree::{Chapter, Node, NodeKind};
use crate::render::walk::{self, Walk};

/// The labels that `floats.typ` gives a float, and a box at the top of the text that is as tall as a float's clearance.
const FLOAT: &str = "floating";
const GAUGE: &str = "float-gauge";

type Item = (Point, FrameItem);

#[derive(Clone, Copy, Default)]
struct Gauge {
    top: Abs,
    clearance: Abs,
}

pub fn has_any(chapter: &Arc<Chapter>) -> bool {
    let mut found = false;
    let visit =
        |item| found |= matches!(item, walk::Item::Node(Node { kind: NodeKind::Float(float), .. }) if float.may_float);
    Walk { format: PDF, visit }.nodes(&chapter.body);
    found
}

pub fn lift(document: &PagedDocument) -> PagedDocument {
    let mut gauge = Gauge::default();
    let pages = document.pages().iter().cloned().map(|mut page| {
        let mut items = Vec::new();
        flatten(&page.frame, Point::zero(), &mut items);
        if let Some((position, item)) = items.iter().find(|(_, item)| has_label(item, GAUGE)) {
            gauge = Gauge { top: position.y, clearance: depth(item) };
        }
        if let Some(first) = items.iter().position(|(_, item)| float_location(item).is_some()) {
            rearrange(&mut items, first, gauge);
            page.frame.clear();
            page.frame.push_multiple(items);
        }
        page
    });
    PagedDocument::new(pages.collect(), document.info().clone())
}

/// Opens the groups that only bundle their items.
fn flatten(frame: &Frame, origin: Point, items: &mut Vec<Item>) {
    for (position, item) in frame.items() {
        match item {
            FrameItem::Group(group)
                if group.frame.kind().is_soft()
                    && group.transform.is_identity()
                    && (group.clip.is_none() && group.label.is_none() && group.parent.is_none()) =>
            {
                flatten(&group.frame, origin + *position, items)
            }
            _ => items.push((origin + *position, item.clone())),
        }
    }
}

pub fn has_label(item: &FrameItem, name: &str) -> bool {
    let FrameItem::Group(group) = item else { return false };
    group.label.is_some_and(|label| label.resolve().as_str() == name)
}

/// That of the `place` which it came from, whose tag stands where it is written.
fn float_location(item: &FrameItem) -> Option<Location> {
    let FrameItem::Group(group) = item else { return None };
    let location = group.parent?.location;
    let mut inner = Vec::new();
    flatten(&group.frame, Point::zero(), &mut inner);
    inner.iter().any(|(_, item)| has_label(item, FLOAT)).then_some(location)
}

/// How far it reaches below its position, which for text is the baseline.
fn depth(item: &FrameItem) -> Abs {
    if let FrameItem::Group(group) = item { group.frame.height() } else { Abs::zero() }
}

/// The head and the text come before `first`. From there on come floats, footnotes, line numbers and the foot.
fn rearrange(items: &mut [Item], first: usize, Gauge { top, clearance }: Gauge) {
    let slack = Abs::pt(0.01);
    let text = top - slack..items[first].0.y - slack;
    let is_drawn = |(position, item): &&Item| {
        text.contains(&position.y)
            && !matches!(item, FrameItem::Tag(_) | FrameItem::Link(..))
            && !has_label(item, GAUGE)
    };
    let mut moves = vec![Abs::zero(); items.len()];
    let mut taken = Abs::zero();
    for (index, (position, float)) in items.iter().enumerate().skip(first) {
        let Some(location) = float_location(float) else { continue };
        let is_its_tag = |(_, item): &Item| matches!(item, FrameItem::Tag(Tag::Start(placed, _)) if placed.location() == Some(location));
        let cut = items[..first].iter().position(is_its_tag).unwrap_or(0);
        let end = items[..cut].iter().filter(is_drawn).map(|(position, item)| position.y + depth(item)).max();
        // It shares the gap between its neighbours evenly.
        let start = end.map_or(top, |end| end + (clearance + (items[cut].0.y - end).max(clearance / 4.0)) / 2.0);
        moves[index] = start + taken - position.y;
        let room = depth(float) + clearance;
        for (other, (position, _)) in items.iter().enumerate().filter(|(_, (position, _))| text.contains(&position.y)) {
            let is_below =
                if other < first { other >= cut } else { end.is_none_or(|end| position.y > end + Abs::pt(2.0)) };
            if is_below {
                moves[other] += room;
            }
        }
        taken += room;
    }
    items.iter_mut().zip(moves).for_each(|((position, _), down)| position.y += down);
}
