//! SVG's own syntax: elements, paint and escaping.

use std::fmt::{self, Arguments, Display, Write};

use super::text::{Anchor, LINE, Role};
use crate::exhibit::figure::{Color, MOST_SERIES, Point};

/// A class for the stylesheet, and the colour on white paper.
#[derive(Clone, Copy)]
pub struct Paint(&'static str, &'static str);

impl Paint {
    pub const INK: Paint = Paint("ink", "#201e1b");
    pub const TICK: Paint = Paint("tick", "#57524a");
    pub const AXIS: Paint = Paint("axis", "#8f897e");
    pub const GRID: Paint = Paint("grid", "#e9e6df");

    pub fn of(color: Color) -> Paint {
        // Okabe and Ito's colours, then Paul Tol's: both sets were chosen for colour-blind readers.
        const SERIES: [Paint; MOST_SERIES] = [
            Paint("c0", "#0072b2"),
            Paint("c1", "#d55e00"),
            Paint("c2", "#009e73"),
            Paint("c3", "#cc79a7"),
            Paint("c4", "#e69f00"),
            Paint("c5", "#332288"),
            Paint("c6", "#56b4e9"),
            Paint("c7", "#882255"),
            Paint("c8", "#999933"),
            Paint("c9", "#555555"),
            Paint("c10", "#117733"),
            Paint("c11", "#aa4499"),
        ];
        match color {
            Color::Ink => Paint::INK,
            Color::Muted => Paint("muted", "#77726a"),
            Color::Series(place) => SERIES[place % MOST_SERIES],
        }
    }

    pub fn fill(self) -> String {
        format!("class=\"{}\" fill=\"{}\"", self.0, self.1)
    }

    pub fn stroke(self, width: f64) -> String {
        format!("class=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"", self.0, self.1, Length(width))
    }

    pub fn fill_and_stroke(self, width: f64) -> String {
        format!("{} stroke=\"{}\" stroke-width=\"{}\"", self.fill(), self.1, Length(width))
    }
}

/// Written to a tenth of a unit.
pub struct Length(pub f64);

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        match size % 10 {
            0 => write!(f, "{sign}{}", size / 10),
            tenth => write!(f, "{sign}{}.{tenth}", size / 10),
        }
    }
}

/// The data of a `<path>`.
#[derive(Default)]
pub struct Path(String);

impl Path {
    pub fn through(&mut self, points: &[Point]) -> &mut Path {
        for (place, [x, y]) in points.iter().enumerate() {
            let _ = write!(self.0, "{}{} {}", if place == 0 { 'M' } else { 'L' }, Length(*x), Length(*y));
        }
        self
    }

    pub fn then(&mut self, commands: &str) {
        self.0 += commands;
    }
}

/// Literal text, fit for content and for attributes. XML has no place for control characters.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            other => f.write_char(other),
        })
    }
}

pub struct Canvas(String);

impl Canvas {
    pub fn new(size: [f64; 2], alt: &str) -> Canvas {
        let ([width, height], alt) = (size.map(Length), Escaped(alt));
        Canvas(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" aria-label=\"{alt}\" \
             viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
             font-family=\"'Libertinus Serif', Georgia, serif\" stroke-linejoin=\"round\">\n"
        ))
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }

    fn push(&mut self, markup: Arguments) {
        let _ = self.0.write_fmt(markup);
    }

    /// Starts a group.
    pub fn open(&mut self, attributes: impl Display) {
        self.push(format_args!("<g {attributes}>"));
    }

    pub fn close(&mut self) {
        self.0 += "</g>\n";
    }

    pub fn path(&mut self, path: &Path) {
        if !path.0.is_empty() {
            self.push(format_args!("<path d=\"{}\"/>", path.0));
        }
    }

    /// A path in a group of its own.
    pub fn painted(&mut self, attributes: impl Display, path: &Path) {
        if !path.0.is_empty() {
            self.open(attributes);
            self.path(path);
            self.close();
        }
    }

    pub fn circle(&mut self, [x, y]: Point, radius: f64) {
        self.push(format_args!("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>", Length(x), Length(y), Length(radius)));
    }

    /// One line whose height is centred on `at`, whatever size the stylesheet gives it.
    pub fn text(&mut self, words: &str, at: Point, anchor: Anchor, role: Role, paint: Paint) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => " text-anchor=\"middle\"",
            Anchor::End => " text-anchor=\"end\"",
        };
        let ([x, y], size) = (at.map(Length), role.size());
        self.push(format_args!(
            "<text x=\"{x}\" y=\"{y}\" dy=\".3em\" font-size=\"{size}\"{anchor} {}>{}</text>\n",
            paint.fill(),
            Escaped(words)
        ));
    }

    /// Lines that hang from `top`.
    pub fn lines(&mut self, lines: &[String], [x, top]: Point, anchor: Anchor, role: Role, paint: Paint) {
        for (place, line) in lines.iter().enumerate() {
            self.text(line, [x, top + LINE * (place as f64 + 0.5)], anchor, role, paint);
        }
    }

    /// Starts a group whose origin is `at`, turned anticlockwise.
    pub fn open_turned(&mut self, at: Point, degrees: u8) {
        let [x, y] = at.map(Length);
        self.open(format_args!("transform=\"translate({x} {y}) rotate(-{degrees})\""));
    }
}
