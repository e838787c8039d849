//! Points, lines, bands and bars.

use super::canvas::{Canvas, Length, Paint, Path};
use super::geometry::{Area, simplify};
use super::{annotations, labels};
use crate::exhibit::Figure;
use crate::exhibit::figure::{Color, Geom, Panel, Point, Style};

/// Points get smaller and fainter as they crowd.
#[derive(Clone, Copy)]
pub struct DotSize {
    radius: f64,
    opacity: f64,
    /// Whether there are too many for each to be an element with a shape.
    is_bulk: bool,
}

impl DotSize {
    const ESTIMATE: DotSize = DotSize { radius: 3.0, opacity: 1.0, is_bulk: false };

    /// The same symbols, plain to see.
    pub fn in_legend(self) -> DotSize {
        DotSize { radius: 2.8, opacity: 0.9, ..self }
    }

    pub fn of(figure: &Figure, area: &Area, is_animated: bool) -> DotSize {
        let marks = figure.panels.iter().flat_map(|panel| &panel.marks).filter(|mark| mark.geom == Geom::Dots);
        let count: usize = marks.map(|mark| mark.points.len()).sum();
        let room = area.size()[0] * area.size()[1] * figure.panels.len() as f64 / count.max(1) as f64;
        let (radius, opacity) = match room {
            1500.0.. => (2.6, 0.8),
            400.0.. => (2.3, 0.65),
            100.0.. => (1.9, 0.5),
            25.0.. => (1.5, 0.45),
            _ => (1.2, 0.45),
        };
        let is_small = area.size()[0] < 160.0 && !is_animated;
        DotSize { radius: if is_small { f64::min(radius, 1.6) } else { radius }, opacity, is_bulk: count > 3500 }
    }
}

pub fn draw(canvas: &mut Canvas, panel: &Panel, area: &Area, dots: DotSize) {
    let [across, up] = [panel.axes[0].position(), panel.axes[1].position()];
    let on_page = |[x, y]: &Point| area.at([across(*x), up(*y)]);
    let mut taken = Vec::new();
    for mark in &panel.marks {
        let points: Vec<Point> = mark.points.iter().map(on_page).collect();
        if mark.geom == Geom::Estimates && panel.marks.iter().any(|other| other.geom == Geom::Dots) {
            let rim = DotSize { radius: 3.8, ..DotSize::ESTIMATE };
            draw_points(canvas, Style { color: Color::Ink, ..mark.style }, &points, area, rim);
        }
        match &mark.geom {
            Geom::Labels(words) => labels::draw(canvas, words, &points, area, &taken),
            geom => draw_geom(canvas, geom, mark.style, &points, area, dots),
        }
        if matches!(mark.geom, Geom::Dots | Geom::Estimates) {
            taken.extend(points);
        }
    }
    panel.annotations.iter().for_each(|annotation| annotations::draw(canvas, annotation, on_page, area));
}

/// `points` are on the page.
pub fn draw_geom(canvas: &mut Canvas, geom: &Geom, style: Style, points: &[Point], area: &Area, dots: DotSize) {
    let paint = Paint::of(style.color);
    let mut path = Path::default();
    match geom {
        Geom::Dots => draw_points(canvas, style, points, area, dots),
        Geom::Estimates => draw_points(canvas, style, points, area, DotSize::ESTIMATE),
        Geom::Band | Geom::Shade => {
            let opacity = if *geom == Geom::Band { ".18" } else { ".45" };
            path.through(&simplify(&area.clip_outline(points)));
            canvas.painted(format_args!("{} fill-opacity=\"{opacity}\"", paint.fill()), &path);
        }
        Geom::Bars => {
            for pair in points.chunks_exact(2) {
                let corners = [pair[0], [pair[0][0], pair[1][1]], pair[1], [pair[1][0], pair[0][1]]];
                let outline = area.clip_outline(&corners);
                if !outline.is_empty() {
                    path.through(&outline).then("z");
                }
            }
            canvas.painted(
                format_args!("{} fill-opacity=\".4\"{}", paint.fill_and_stroke(0.6), dashes(style, 1.0)),
                &path,
            );
        }
        Geom::Trace | Geom::Steps | Geom::Guide | Geom::Curve | Geom::Whiskers => {
            for stretch in area.clip_line(points) {
                path.through(&if matches!(geom, Geom::Trace | Geom::Steps) { stretch } else { simplify(&stretch) });
            }
            let width = match geom {
                Geom::Curve => 1.7,
                Geom::Guide => 0.9,
                _ => 1.2,
            };
            let dashes = if *geom == Geom::Whiskers { String::new() } else { dashes(style, f64::max(width, 1.2)) };
            canvas.painted(format_args!("{} stroke-linecap=\"round\"{dashes}", paint.stroke(width)), &path);
        }
        Geom::Backdrop => {
            for stretch in area.clip_line(points) {
                path.through(&simplify(&stretch));
            }
            canvas.painted(format_args!("{} stroke-opacity=\".45\"", paint.stroke(0.6)), &path);
        }
        Geom::Labels(_) => {}
    }
}

fn dashes(style: Style, width: f64) -> String {
    const DASHES: [&[f64]; 7] = [
        &[],
        &[3.5, 2.5],
        &[0.2, 2.0],
        &[4.5, 2.0, 0.2, 2.0],
        &[7.0, 2.5],
        &[1.5, 2.0],
        &[4.0, 2.0, 0.2, 2.0, 0.2, 2.0],
    ];
    let lengths: Vec<String> =
        DASHES[style.pattern % DASHES.len()].iter().map(|length| Length(length * width).to_string()).collect();
    if lengths.is_empty() { String::new() } else { format!(" stroke-dasharray=\"{}\"", lengths.join(" ")) }
}

/// The corners of each symbol but the disc, with about the area of a disc of radius 1.
const SYMBOLS: [&[Point]; 5] = [
    &[[0.0, -1.45], [1.3, 0.85], [-1.3, 0.85]],
    &[[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
    &[[0.0, -1.3], [1.2, 0.0], [0.0, 1.3], [-1.2, 0.0]],
    &[[0.0, 1.45], [1.3, -0.85], [-1.3, -0.85]],
    &[[0.0, -0.5], [1.2, -1.2], [0.5, 0.0], [1.2, 1.2], [0.0, 0.5], [-1.2, 1.2], [-0.5, 0.0], [-1.2, -1.2]],
];

fn draw_points(canvas: &mut Canvas, style: Style, points: &[Point], area: &Area, size: DotSize) {
    let points: Vec<Point> = points.iter().copied().filter(|point| area.holds(*point)).collect();
    let DotSize { radius, opacity, is_bulk } = size;
    let paint = Paint::of(style.color);
    if is_bulk {
        // Each point is the cap of a line with no length. Only points of different paths darken each other.
        const LAYERS: usize = 24;
        let cap = if style.pattern.is_multiple_of(2) { "round" } else { "square" };
        canvas
            .open(format_args!("{} stroke-opacity=\"{opacity}\" stroke-linecap=\"{cap}\"", paint.stroke(2.0 * radius)));
        for layer in 0..LAYERS {
            let mut path = Path::default();
            points.iter().skip(layer).step_by(LAYERS).for_each(|point| path.through(&[*point]).then("h.01"));
            canvas.path(&path);
        }
        return canvas.close();
    }
    // Once the symbols run out, they come again hollow.
    let symbols = SYMBOLS.len() + 1;
    match style.pattern < symbols {
        true => canvas.open(format_args!("{} fill-opacity=\"{opacity}\"", paint.fill())),
        false => canvas.open(paint.stroke(0.8)),
    }
    for [x, y] in points {
        let Some(symbol) = (style.pattern % symbols).checked_sub(1) else {
            canvas.circle([x, y], radius);
            continue;
        };
        let corners: Vec<Point> = SYMBOLS[symbol].iter().map(|[dx, dy]| [x + radius * dx, y + radius * dy]).collect();
        let mut path = Path::default();
        path.through(&corners).then("z");
        canvas.path(&path);
    }
    canvas.close();
}
