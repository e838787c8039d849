//! What an author's attributes ask of formats that have no CSS.

use crate::book::tree::{Attributes, HALF_WIDTH, Node, NodeKind, column_percent};
use crate::math::rgb;

/// The value of `color` in a `style` attribute.
pub fn css_color(attributes: &Attributes) -> Option<[u8; 3]> {
    let mut rules = attributes.get("style")?.split(';').filter_map(|rule| rule.split_once(':'));
    let (_, value) = rules.find(|(key, _)| key.trim() == "color")?;
    rgb(value.trim()).ok()
}

/// The whole percentage in a column's `width`.
pub fn column_width(node: &Node) -> u32 {
    let NodeKind::Div { attributes, .. } = &node.kind else { return HALF_WIDTH as u32 };
    column_percent(attributes).round() as u32
}
