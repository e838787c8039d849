//! Numbers in one of a few shapes, and how they become marks, legend entries and sentences.

use super::alt;
use super::builder::{FigureBuilder, PanelRows};
use super::quantity::least_gap;
use crate::diagnostic::Result;
use crate::exhibit::figure::{Axis, BREAK, Color, Geom, Mark, Point, Scale, Style};
use crate::exhibit::{Rich, number};
use crate::expr::Estimate;
use crate::frame::Frame;
use crate::words::plots as say;

/// A value of `y` at one `x`. Where `y` is NaN, a line breaks and nothing else is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub x: f64,
    pub y: f64,
    pub interval: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Rows of data.
    Dots,
    /// Computed points, with whiskers. Series at the same `x` stand side by side.
    Estimates,
    /// A line through data, with a ribbon.
    Line,
    /// A fitted line, with a ribbon.
    Curve,
    /// A curve with the area under it tinted.
    Area,
    /// From zero, with whiskers.
    Bars,
    /// Thin lines from zero, each with a point at its end.
    Spikes,
    /// A dashed line to compare with. The description leaves it out.
    Reference,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub shape: Shape,
    /// From left to right, unless they are dots.
    pub data: Vec<Datum>,
    /// Its entry in the legend, which gives it a colour. Layers of one name share both.
    pub name: Option<Rich>,
    /// The colour of a layer with no name.
    pub color: Color,
    /// The confidence level of its intervals, for the small print.
    pub level: Option<f64>,
}

/// One of several places side by side at each `x`.
#[derive(Clone, Copy)]
pub struct Slot {
    pub index: usize,
    pub count: usize,
    /// The distance from one `x` to the next, on the scale of the axis.
    pub gap: f64,
}

impl Datum {
    pub fn new(x: f64, y: f64) -> Datum {
        Datum { x, y, interval: None }
    }

    pub fn of_estimate(x: f64, estimate: &Estimate) -> Datum {
        Datum { x, y: estimate.value, interval: estimate.inference().ok().map(|found| [found.low, found.high]) }
    }

    /// Its interval, if it has one that can be drawn.
    fn ends(&self) -> Option<[f64; 2]> {
        self.interval.filter(|ends| self.y.is_finite() && ends.iter().all(|end| end.abs() < 1e150))
    }
}

impl Shape {
    /// How it shows in a legend.
    pub fn geom(self) -> Geom {
        match self {
            Shape::Dots => Geom::Dots,
            Shape::Estimates | Shape::Spikes => Geom::Estimates,
            Shape::Line => Geom::Trace,
            Shape::Curve | Shape::Area => Geom::Curve,
            Shape::Bars => Geom::Bars,
            Shape::Reference => Geom::Guide,
        }
    }
}

impl Slot {
    pub const WHOLE: Slot = Slot { index: 0, count: 1, gap: 1.0 };

    /// The middle of the slot at `x`, if slots are that share of the gap wide.
    pub fn middle(self, x: f64, width: f64, scale: &Scale) -> f64 {
        self.shifted(x, width, 0.0, scale)
    }

    /// The two sides of a bar at `x` that fills this share of its slot.
    pub fn sides(self, x: f64, filled: f64, scale: &Scale) -> [f64; 2] {
        [-0.5, 0.5].map(|side| self.shifted(x, self.bar_width(), side * filled, scale))
    }

    pub fn bar_width(self) -> f64 {
        0.8 / self.count as f64
    }

    fn shifted(self, x: f64, width: f64, offset: f64, scale: &Scale) -> f64 {
        let slots = self.index as f64 - (self.count as f64 - 1.0) / 2.0 + offset;
        if slots == 0.0 { x } else { scale.back(scale.forward(x) + slots * width * self.gap) }
    }
}

impl Layer {
    pub fn new(shape: Shape, data: impl IntoIterator<Item = Datum>) -> Layer {
        let color = if shape == Shape::Reference { Color::Muted } else { Color::Series(0) };
        Layer { shape, data: data.into_iter().collect(), name: None, color, level: None }
    }

    pub fn named(self, name: Rich) -> Layer {
        Layer { name: Some(name), ..self }
    }

    pub fn colored(self, color: Color) -> Layer {
        Layer { color, ..self }
    }

    /// Says in the small print that its intervals are confidence intervals of this level, such as 0.95.
    pub fn at_level(self, level: f64) -> Layer {
        Layer { level: Some(level), ..self }
    }

    fn is_discrete(&self) -> bool {
        matches!(self.shape, Shape::Dots | Shape::Estimates | Shape::Bars | Shape::Spikes)
    }

    fn known(&self) -> impl Iterator<Item = &Datum> {
        self.data.iter().filter(|datum| datum.y.is_finite())
    }

    /// The values come first, and then their intervals. `across` is the scale of `x`.
    pub fn marks(&self, style: Style, slot: Slot, across: &Scale) -> Vec<Mark> {
        let width = if self.shape == Shape::Bars { slot.bar_width() } else { f64::min(0.24, 0.72 / slot.count as f64) };
        let middle = |datum: &Datum| slot.middle(datum.x, width, across);
        let upright = |datum: &Datum, [low, high]: [f64; 2]| [[middle(datum), low], [middle(datum), high], BREAK];
        let points: Vec<Point> = match self.shape {
            Shape::Bars => {
                let corners = |datum: &Datum| {
                    let [left, right] = slot.sides(datum.x, 1.0, across);
                    [[left, 0.0], [right, datum.y]]
                };
                self.known().flat_map(corners).collect()
            }
            _ if self.is_discrete() => self.known().map(|datum| [middle(datum), datum.y]).collect(),
            _ => self.data.iter().map(|datum| [datum.x, datum.y]).collect(),
        };
        let mut marks = vec![Mark::new(self.shape.geom(), style, points)];
        match self.shape {
            Shape::Spikes => {
                let stems = self.known().flat_map(|datum| upright(datum, [0.0, datum.y]));
                marks.push(Mark::new(Geom::Whiskers, style, stems.collect()));
            }
            Shape::Area => marks.push(Mark::new(Geom::Band, style, down_to_zero(&marks[0].points))),
            _ if self.is_discrete() => {
                let whiskers: Vec<Point> =
                    self.data.iter().filter_map(|datum| Some(upright(datum, datum.ends()?))).flatten().collect();
                let style = if self.shape == Shape::Bars { Style::plain(Color::Ink) } else { style };
                if !whiskers.is_empty() {
                    marks.push(Mark::new(Geom::Whiskers, style, whiskers));
                }
            }
            _ => {
                for run in self.data.split(|datum| datum.ends().is_none()).filter(|run| !run.is_empty()) {
                    let edge = |end: usize| run.iter().filter_map(move |datum| Some([datum.x, datum.interval?[end]]));
                    // A ribbon at one `x` alone would have no width.
                    let geom = if run.len() == 1 { Geom::Whiskers } else { Geom::Band };
                    marks.push(Mark::new(geom, style, edge(0).chain(edge(1).rev()).collect()));
                }
            }
        }
        if self.shape == Shape::Line {
            let lone = self.data.split(|datum| !datum.y.is_finite()).filter(|run| run.len() == 1);
            let lone: Vec<Point> = lone.map(|run| [run[0].x, run[0].y]).collect();
            if !lone.is_empty() {
                marks.push(Mark::new(Geom::Dots, style, lone));
            }
        }
        marks
    }

    /// Says in the small print what its intervals are.
    pub fn explain(&self, builder: &mut FigureBuilder) {
        let Some(level) = self.level.filter(|_| self.data.iter().any(|datum| datum.ends().is_some())) else { return };
        let phrase = match self.shape {
            Shape::Bars => say::WHISKERS_ON_BARS,
            _ if self.is_discrete() => say::WHISKERS,
            _ => say::SHADING,
        };
        builder.note(phrase, &[("level", &number::percent(level))]);
    }

    /// Adds a sentence to the description: its values if it has few, or else its extremes or its shape.
    pub fn describe(&self, builder: &mut FigureBuilder, subject: &str, [across, up]: [&Axis; 2]) {
        const MOST_LISTED: usize = 12;
        let words = builder.words;
        let at = |datum: &Datum| {
            let mut y = alt::value(datum.y, up);
            if let Some([low, high]) = datum.ends().map(|ends| ends.map(|end| alt::value(end, up))) {
                y += &format!(" ({})", words.fill(say::RANGE, &[("low", &low), ("high", &high)]));
            }
            let phrase = if across.scale.has_levels() { say::VALUE_FOR } else { say::VALUE_AT };
            words.fill(phrase, &[("y", &y), ("x", &alt::value(datum.x, across))])
        };
        let by_height = |left: &&Datum, right: &&Datum| left.y.total_cmp(&right.y);
        match self.known().min_by(by_height).zip(self.known().max_by(by_height)) {
            _ if self.shape == Shape::Reference => {}
            Some(_) if self.is_discrete() && self.data.len() <= MOST_LISTED => {
                let values = words.list(self.known().map(at));
                builder.describe(say::TAKES_VALUES, &[("subject", &subject), ("values", &values)]);
            }
            Some((low, high)) if matches!(self.shape, Shape::Dots | Shape::Bars) || across.scale.has_levels() => {
                builder.describe(say::EXTREMES, &[("subject", &subject), ("low", &at(low)), ("high", &at(high))]);
            }
            _ => alt::describe_shape(builder, subject, self.known().map(|datum| datum.y), up),
        }
    }
}

/// The outline of the area between a line and zero.
pub fn down_to_zero(line: &[Point]) -> Vec<Point> {
    let (Some(first), Some(last)) = (line.first(), line.last()) else { return Vec::new() };
    [&[[first[0], 0.0]], line, &[[last[0], 0.0]]].concat()
}

impl FigureBuilder<'_> {
    /// Adds a panel of layers, with their legend entries, small print and description.
    pub fn add_layers(&mut self, title: Rich, axes: [Axis; 2], layers: &[Layer]) -> Result<()> {
        let marks = self.layer_marks(layers, &axes[0].scale)?;
        let name = self.given_title(1, None).unwrap_or_else(|| axes[1].title.plain());
        self.describe_layers(layers, &name, &title, [&axes[0], &axes[1]]);
        self.add_panel(title, axes, marks, PanelRows::new(Frame::new("", 1), None));
        Ok(())
    }

    /// A sentence for each layer of a panel, where `name` is what their `y` is.
    pub(super) fn describe_layers(&mut self, layers: &[Layer], name: &str, panel: &Rich, axes: [&Axis; 2]) {
        for layer in layers {
            let subject = self.for_group(name, panel, self.series_of_layer(layer));
            layer.describe(self, &subject, axes);
        }
    }

    fn series_of_layer(&self, layer: &Layer) -> Option<usize> {
        self.colors.entries.iter().position(|entry| Some(&entry.label) == layer.name.as_ref())
    }

    /// The marks of one panel's layers. It adds their legend entries and small print.
    pub(super) fn layer_marks(&mut self, layers: &[Layer], across: &Scale) -> Result<Vec<Mark>> {
        for layer in layers {
            if let Some(name) = layer.name.clone() {
                self.series(name, layer.shape.geom())?;
            }
        }
        let mut marks = Vec::new();
        for layer in layers {
            let series = self.series_of_layer(layer);
            let style = match series {
                Some(series) => Style::series(series),
                None => Style { color: layer.color, pattern: usize::from(layer.shape == Shape::Reference) },
            };
            marks.extend(layer.marks(style, self.slot(layer, layers, across), across));
            layer.explain(self);
        }
        Ok(marks)
    }

    /// Each series has a slot of its own, unless no two meet in this panel.
    fn slot(&self, layer: &Layer, layers: &[Layer], across: &Scale) -> Slot {
        if !matches!(layer.shape, Shape::Estimates | Shape::Bars | Shape::Spikes) {
            return Slot::WHOLE;
        }
        let alike = || layers.iter().filter(|other| other.shape == layer.shape);
        let mut xs: Vec<f64> = alike().flat_map(Layer::known).map(|datum| across.forward(datum.x)).collect();
        let count = xs.len();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let gap = if across.has_levels() { across.level_gap() } else { least_gap(&xs).unwrap_or(1.0) };
        let whole = Slot { gap, ..Slot::WHOLE };
        let rivals = || self.colors.entries.iter().filter(|entry| entry.geoms.contains(&layer.shape.geom()));
        match rivals().position(|entry| Some(&entry.label) == layer.name.as_ref()) {
            Some(index) if xs.len() < count => Slot { index, count: rivals().count(), ..whole },
            _ => whole,
        }
    }

    /// An unnamed layer, or one with the name of that series.
    pub(super) fn layer_of(&self, series: Option<usize>, shape: Shape, data: Vec<Datum>) -> Layer {
        Layer { name: series.map(|series| self.colors.entries[series].label.clone()), ..Layer::new(shape, data) }
    }
}
