//! Which tables and figures are let float, and what keeps them in order.

use super::markup::{Footing, Writer};
use crate::book::tree::{Float, FloatContent, Inline, Inlines, Node, NodeKind};
use crate::exhibit::table::{Content, Table};
use crate::render::pdf::spec::PDF;
use crate::render::plain;
use crate::render::table::TableLayout;
use crate::render::walk::{Item, Walk};

/// No page holds a table of more rows, so it need not be measured.
const MOST_ROWS: usize = 80;

impl Footing {
    pub fn of(before: &[Node], after: &[Node]) -> Footing {
        let is_text = |node: &&Node| !matches!(&node.kind, NodeKind::Float(float) if float.may_float);
        if !matches!(before.last().map(|node| &node.kind), Some(NodeKind::Heading { .. })) {
            return Footing::Free;
        }
        match after.iter().find(is_text).map(|node| &node.kind) {
            None | Some(NodeKind::Heading { .. } | NodeKind::PageBreak) => Footing::Fixed,
            Some(_) => Footing::UnderHeading,
        }
    }
}

impl Writer<'_> {
    /// The start of a call of `floating` in `floats.typ`, if it may float.
    pub(super) fn floating(&mut self, float: &Float, pages: usize) -> Option<String> {
        let footing = std::mem::take(&mut self.footing);
        if !float.may_float {
            return None;
        }
        let extent = match &float.content {
            _ if footing == Footing::Fixed || pages > 1 => None,
            FloatContent::Table(table) => extent(table, float),
            _ => Some(format!("is-short: {}", !may_break(float))),
        };
        let Some(extent) = extent else {
            self.flush();
            return None;
        };
        self.has_floats = true;
        Some(format!("#floating({extent}, under-heading: {})[", footing == Footing::UnderHeading))
    }

    /// A numbered table or figure that stays in its place must not overtake those that float, nor may an appendix.
    pub(super) fn keep_order(&mut self, node: &Node) {
        if !self.has_floats || self.depth > 1 {
            return;
        }
        let mut must_wait = false;
        let visit = |item| match item {
            Item::Node(Node { kind: NodeKind::Float(float), .. }) => {
                let is_movable = |id: &String| id.starts_with("tbl-") || id.starts_with("fig-");
                must_wait |= !float.may_float && float.id.as_ref().is_some_and(is_movable);
            }
            Item::Node(Node { kind: NodeKind::Heading { is_appendix, .. }, .. }) => must_wait |= *is_appendix,
            _ => {}
        };
        if !matches!(&node.kind, NodeKind::Float(float) if float.may_float) {
            Walk { format: PDF, visit }.nodes(std::slice::from_ref(node));
        }
        if must_wait {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if std::mem::take(&mut self.has_floats) {
            self.push("#place.flush()");
        }
    }
}

/// Whether it might be too tall to keep on one page. A table keeps its own parts whole.
pub fn may_break(float: &Float) -> bool {
    const LONGEST_UNBROKEN_TEXT: usize = 600;
    !float.content.is_row_of_pictures()
        || plain::text(PDF, &float.caption).len() + plain::text(PDF, &float.notes).len() > LONGEST_UNBROKEN_TEXT
}

/// No less than the lines that a table takes, if the page has room for so many characters in a line.
fn extent(table: &Table<Inlines>, float: &Float) -> Option<String> {
    // About the least widths that `tables.typ` gives a column of text.
    let wraps_at = |column: usize| if column == 0 { 22 } else { 12 };
    let length = |text: &[Inline]| plain::text(PDF, text).chars().count();
    let layout = TableLayout::of(table);
    if layout.rows().count() > MOST_ROWS {
        return None;
    }
    let mut widths = vec![0; table.columns.len()];
    let mut lines = layout.sections.len() + (length(&float.caption) + length(&float.notes)) / 45 + 3;
    for row in layout.rows() {
        let mut tallest = 1;
        for slot in row {
            let (characters, limit) = match &slot.cell.content {
                Content::Empty => continue,
                Content::Text(text) => (length(text), wraps_at(slot.column) * slot.cell.span),
                Content::Number(number) => {
                    (number.whole.len() + number.fraction.len() + number.marks.len(), usize::MAX)
                }
            };
            tallest = tallest.max(characters.div_ceil(limit.max(1)));
            if let Some(width) = widths.get_mut(slot.column).filter(|_| slot.cell.span == 1) {
                *width = characters.min(limit).max(*width);
            }
        }
        lines += tallest;
    }
    let mut is_plain = true;
    let visit = |item| {
        is_plain &=
            !matches!(item, Item::Inline(Inline::Image(_) | Inline::Equation(_) | Inline::LineBreak | Inline::Raw(..)))
    };
    Walk { format: PDF, visit }.table(table);
    let characters: usize = widths.iter().map(|width| width + 2).sum();
    Some(if is_plain { format!("lines: {lines}, characters: {characters}") } else { "is-short: false".into() })
}
