//! SVG's own syntax: elements, paint and escaping.

use std::fmt::{self, Arguments, Display, Write};

use super::geometry::Area;
use super::text::{FontStyle, LINE_HEIGHT, Paragraph, SCRIPT_SCALE, Text};
use crate::exhibit::figure::{Color, MOST_SERIES, Point};
use crate::math::Baseline;
use crate::render::xml::Escaped;

/// The width of a page's text, in the units of an ordinary drawing.
pub const TEXT_WIDTH: f64 = 480.0;

#[derive(Clone, Copy)]
pub enum Role {
    Tick,
    Title,
    /// Beside a point. A phone does not enlarge it.
    Label,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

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
            Color::Series(index) => SERIES[index % MOST_SERIES],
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
        for (index, [x, y]) in points.iter().enumerate() {
            let _ = write!(self.0, "{}{} {}", if index == 0 { 'M' } else { 'L' }, Length(*x), Length(*y));
        }
        self
    }

    pub fn then(&mut self, commands: &str) {
        self.0 += commands;
    }
}

pub struct Canvas {
    svg: String,
    /// Whether the drawing has more units across than usual, and so is shown smaller.
    is_dense: bool,
}

impl Canvas {
    pub fn new(size: [f64; 2], alt: &str) -> Canvas {
        let ([width, height], alt) = (size.map(Length), Escaped(alt));
        let [shown_width, shown_height] = size.map(|length| Length(length * TEXT_WIDTH / size[0]));
        let is_dense = size[0] > TEXT_WIDTH;
        let style = if is_dense { format!(" style=\"--plot-width:{width}px\"") } else { String::new() };
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\"{style} role=\"img\" aria-label=\"{alt}\" \
             viewBox=\"0 0 {width} {height}\" width=\"{shown_width}\" height=\"{shown_height}\" \
             font-family=\"'Libertinus Serif', Georgia, serif\" stroke-linejoin=\"round\">\n"
        );
        Canvas { svg, is_dense }
    }

    pub fn finish(self) -> String {
        self.svg + "</svg>"
    }

    /// A dense drawing's text fills the room that the layout leaves for a phone's.
    pub fn font_size(&self, role: Role) -> f64 {
        let usual = match role {
            Role::Tick => 11.0,
            Role::Title => 12.0,
            Role::Label => 10.0,
        };
        if self.is_dense { usual + 2.0 } else { usual }
    }

    fn push(&mut self, markup: Arguments) {
        let _ = self.svg.write_fmt(markup);
    }

    /// Starts a group.
    pub fn open(&mut self, attributes: impl Display) {
        self.push(format_args!("<g {attributes}>"));
    }

    pub fn close(&mut self) {
        self.svg += "</g>\n";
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

    pub fn rectangle(&mut self, attributes: impl Display, area: &Area, radius: f64) {
        let [x, y, width, height] = [area.left, area.top, area.size()[0], area.size()[1]].map(Length);
        self.push(format_args!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" {attributes}/>"
        ));
    }

    pub fn circle(&mut self, [x, y]: Point, radius: f64) {
        self.push(format_args!("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>", Length(x), Length(y), Length(radius)));
    }

    /// One line whose height is centred on `at`, whatever size the stylesheet gives it.
    pub fn text(&mut self, text: &Text, at: Point, anchor: Anchor, role: Role, paint: Paint) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => " text-anchor=\"middle\"",
            Anchor::End => " text-anchor=\"end\"",
        };
        let ([x, y], size, fill) = (at.map(Length), self.font_size(role), paint.fill());
        self.push(format_args!("<text x=\"{x}\" y=\"{y}\" dy=\".3em\" font-size=\"{size}\"{anchor} {fill}>"));
        let mut pen = None;
        for (words, style) in text.spans() {
            match span_attributes(style, &mut pen).as_str() {
                "" => self.push(format_args!("{}", Escaped(&words))),
                attributes => self.push(format_args!("<tspan{attributes}>{}</tspan>", Escaped(&words))),
            }
        }
        self.svg += "</text>\n";
    }

    /// Lines that hang from `top`.
    pub fn paragraph(&mut self, paragraph: &Paragraph, [x, top]: Point, anchor: Anchor, role: Role, paint: Paint) {
        for (index, line) in paragraph.lines.iter().enumerate() {
            self.text(line, [x, top + LINE_HEIGHT * (index as f64 + 0.5)], anchor, role, paint);
        }
    }

    /// Starts a group whose origin is `at`, turned anticlockwise.
    pub fn open_rotated(&mut self, at: Point, degrees: u8) {
        let [x, y] = at.map(Length);
        self.open(format_args!("transform=\"translate({x} {y}) rotate(-{degrees})\""));
    }
}

/// `pen` is how many ems below the line's middle the span before was set. Scripts move by `dy`, as Firefox has no
/// `baseline-shift`.
fn span_attributes(style: FontStyle, pen: &mut Option<f64>) -> String {
    const BASELINE: f64 = 0.3;
    let (drop, scale) = match style.baseline {
        Baseline::Normal => (BASELINE, 1.0),
        Baseline::Lowered => (BASELINE + 0.18, SCRIPT_SCALE),
        Baseline::Raised => (BASELINE - 0.33, SCRIPT_SCALE),
    };
    let mut attributes = String::new();
    if drop != pen.unwrap_or(BASELINE) {
        // The first span's `dy` replaces that of its line.
        attributes += &format!(" dy=\"{:.2}em\"", (drop - pen.unwrap_or(0.0)) / scale);
    }
    *pen = Some(drop);
    if style.baseline != Baseline::Normal {
        attributes += &format!(" font-size=\"{}%\"", 100.0 * scale);
    }
    if style.is_italic {
        attributes += " font-style=\"italic\"";
    }
    if style.is_bold {
        attributes += " font-weight=\"600\"";
    }
    attributes
}
