//! One of our figures with its words as outlines. Its marks stay as they are, which is quicker than writing them anew.

use resvg::tiny_skia::{PathSegment, Transform};
use resvg::usvg::{Group, Node, Paint, Path, Tree};

use super::markup::put;
use crate::math::hex;

/// Outlines are written in whole numbers, this many to a unit of the drawing.
const STEPS: f32 = 50.0;

/// `tree` is `source`, parsed.
pub fn lettered(source: &str, tree: &Tree) -> Option<String> {
    let units: f32 = source.split_once("viewBox=\"0 0 ")?.1.split(' ').next()?.parse().ok()?;
    let mut pieces = source.strip_suffix("</svg>")?.split("<text ");
    let mut svg = pieces.next()?.to_owned();
    for piece in pieces {
        svg += piece.split_once("</text>")?.1;
    }
    put!(svg, "<g transform=\"scale({})\">", 1.0 / STEPS);
    words(tree.root(), STEPS * units / tree.size().width(), &mut svg);
    Some(svg + "</g></svg>")
}

fn words(group: &Group, scale: f32, svg: &mut String) {
    for node in group.children() {
        match node {
            Node::Group(inner) => words(inner, scale, svg),
            Node::Text(text) => {
                for part in text.flattened().children() {
                    if let Node::Path(letters) = part {
                        outline(letters, text.abs_transform().post_scale(scale, scale), svg);
                    }
                }
            }
            Node::Path(_) | Node::Image(_) => {}
        }
    }
}

fn outline(letters: &Path, transform: Transform, svg: &mut String) {
    let Some(Paint::Color(color)) = letters.fill().map(|fill| fill.paint()) else { return };
    let Some(path) = letters.data().clone().transform(transform) else { return };
    put!(*svg, "<path fill=\"#{}\" d=\"", hex([color.red, color.green, color.blue]));
    for segment in path.segments() {
        let (command, points) = match segment {
            PathSegment::MoveTo(to) => ('M', &[to][..]),
            PathSegment::LineTo(to) => ('L', &[to][..]),
            PathSegment::QuadTo(bend, to) => ('Q', &[bend, to][..]),
            PathSegment::CubicTo(first, second, to) => ('C', &[first, second, to][..]),
            PathSegment::Close => ('Z', &[][..]),
        };
        svg.push(command);
        points.iter().for_each(|point| put!(*svg, "{} {} ", point.x.round() as i32, point.y.round() as i32));
    }
    svg.push_str("\"/>\n");
}
