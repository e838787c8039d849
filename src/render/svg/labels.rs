//! Words beside points, wherever they cover nothing.

use super::canvas::{Canvas, Paint};
use super::geometry::Area;
use super::text::{self, Anchor, ROOM, Role};
use crate::exhibit::figure::Point;

const GAP: f64 = 3.5;
const SIDES: [[f64; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [0.9, -0.8], [-0.9, -0.8], [0.9, 0.8], [-0.9, 0.8]];

/// A label that finds no room is left out.
pub fn draw(canvas: &mut Canvas, words: &[String], points: &[Point], panel: &Area, dots: &[Point]) {
    let mut taken: Vec<Area> = dots.iter().map(|dot| Area::around(*dot, [3.5; 2])).collect();
    canvas.open("class=\"labels\"");
    for (words, [x, y]) in words.iter().zip(points).filter(|(_, point)| panel.holds(**point)) {
        let words = text::shorten(words, 200.0);
        let size = [text::width(&words) * Role::Label.size() / ROOM + 1.0, Role::Label.size()];
        let beside =
            |[dx, dy]: [f64; 2]| Area::around([x + dx * (size[0] / 2.0 + GAP), y + dy * (size[1] / 2.0 + GAP)], size);
        let is_free = |area: &Area| {
            panel.holds([area.left, area.top])
                && panel.holds([area.right, area.bottom])
                && !taken.iter().any(|other| other.meets(area))
        };
        if let Some(area) = SIDES.into_iter().map(beside).find(is_free) {
            canvas.text(&words, area.middle(), Anchor::Middle, Role::Label, Paint::INK);
            taken.push(area);
        }
    }
    canvas.close();
}
