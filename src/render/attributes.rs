//! What an author's attributes ask of formats that have no CSS.

use crate::book::tree::{Attributes, Node, NodeKind};
use crate::math::rgb;

/// The value of `color` in a `style` attribute.
pub fn css_color(attributes: &Attributes) -> Option<[u8; 3]> {
    let mut rules = attributes.get("style")?.split(';').filter_map(|rule| rule.split_once(':'));
    let (_, value) = rules.find(|(key, _)| key.trim() == "color")?;
    rgb(value.trim()).ok()
}

/// The percentage in a column's `width`.
pub fn column_width(node: &Node) -> u32 {
    const HALF: u32 = 50;
    let NodeKind::Div { attributes, .. } = &node.kind else { return HALF };
    let width = attributes.pairs.iter().find(|(key, _)| key == "width");
    width.and_then(|(_, value)| value.strip_suffix('%')?.parse().ok()).filter(|percent| *percent > 0).unwrap_or(HALF)
}
