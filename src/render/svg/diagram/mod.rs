//! Draws a causal diagram.

mod routes;
mod spacing;

use self::routes::Route;
use self::spacing::Spacing;
use super::annotations::arrow;
use super::canvas::{Anchor, Canvas, Paint, Role, TEXT_WIDTH};
use super::geometry::{Area, simplify};
use super::layout::PAGE_SHAPE;
use crate::exhibit::figure::{Color, Diagram, Point, Status, extent};

const MARGIN: f64 = 6.0;
const DASHES: &str = " stroke-dasharray=\"4 3\"";

struct Drawing {
    spacing: Spacing,
    routes: Vec<Route>,
    bounds: Area,
}

impl Drawing {
    fn new(diagram: &Diagram, runs_down: bool) -> Drawing {
        let spacing = Spacing::new(diagram, runs_down);
        let routes = routes::find(diagram, &spacing);
        let boxes = spacing.nodes.iter().chain(routes.iter().map(|route| &route.label));
        let corners = boxes.flat_map(|area| [[area.left, area.top], [area.right, area.bottom]]);
        let points: Vec<Point> = corners.chain(routes.iter().flat_map(|route| route.line.iter().copied())).collect();
        let [[left, right], [top, bottom]] =
            [0, 1].map(|side| extent(points.iter().map(|point| point[side])).unwrap_or_default());
        Drawing { spacing, routes, bounds: Area { left, top, right, bottom }.grown(MARGIN) }
    }

    /// The width of a canvas on which it fits a page, and this share of the text's width. A wider one is shown smaller.
    fn width(&self, room: f64) -> f64 {
        let [width, height] = self.bounds.size();
        width.max(height / PAGE_SHAPE).max(room * TEXT_WIDTH).ceil()
    }
}

fn best_drawing(diagram: &Diagram, room: f64) -> Drawing {
    let drawing = Drawing::new(diagram, diagram.runs_down == Some(true));
    if diagram.runs_down.is_none() && drawing.width(room) > (room * TEXT_WIDTH).ceil() {
        let downwards = Drawing::new(diagram, true);
        if 1.1 * downwards.width(room) < drawing.width(room) {
            return downwards;
        }
    }
    drawing
}

pub fn width(diagram: &Diagram, room: f64) -> f64 {
    best_drawing(diagram, room).width(room)
}

pub fn draw(diagram: &Diagram, room: f64, alt: &str) -> String {
    let drawing = best_drawing(diagram, room);
    let size = [drawing.width(room), drawing.bounds.size()[1].ceil()];
    let middle = drawing.bounds.middle();
    let shift = |point: Point| [0, 1].map(|side| point[side] - middle[side] + size[side] / 2.0);
    let mut canvas = Canvas::new(size, alt);
    for ((node, area), words) in diagram.nodes.iter().zip(&drawing.spacing.nodes).zip(&drawing.spacing.node_words) {
        let area = Area::around(shift(area.middle()), area.size());
        let tinted = |paint: Paint, width: f64| format!("{} fill-opacity=\".1\"", paint.fill_and_stroke(width));
        match node.status {
            Status::Observed => canvas.rectangle(tinted(Paint::of(Color::Series(0)), 0.8), &area, 10.0),
            Status::Unobserved => canvas.rectangle(Paint::of(Color::Muted).stroke(0.9) + DASHES, &area, 10.0),
            Status::Controlled => canvas.rectangle(tinted(Paint::INK, 1.4), &area, 0.0),
        }
        let [x, y] = area.middle();
        canvas.paragraph(words, [x, y - words.height() / 2.0], Anchor::Middle, Role::Title, Paint::INK);
    }
    for ((own, route), words) in diagram.arrows.iter().zip(&drawing.routes).zip(&drawing.spacing.arrow_words) {
        let line = simplify(&Vec::from_iter(route.line.iter().copied().map(shift)));
        let (dashes, paint) = if own.is_dashed { (DASHES, Paint::TICK) } else { ("", Paint::INK) };
        arrow(&mut canvas, &line, [own.is_two_way, true], dashes, paint);
        let top = shift([route.label.middle()[0], route.label.top]);
        canvas.paragraph(words, top, Anchor::Middle, Role::Title, Paint::INK);
    }
    canvas.finish()
}
