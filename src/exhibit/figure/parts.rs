//! A figure, its panels, their marks and its legends.

use super::axis::{Axis, Scale};
use super::diagram::Diagram;
use crate::exhibit::Rich;
use crate::words::Words;

/// How many series can be told apart.
pub const MOST_SERIES: usize = 12;
pub const MOST_COLUMNS: usize = 8;
/// With no more point labels than this in a panel, a label may cover other points.
pub const FEW_LABELS: usize = 10;

/// In the units of the data.
pub type Point = [f64; 2];

/// Ends one stretch of a line.
pub const BREAK: Point = [f64::NAN; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub panels: Vec<Panel>,
    /// In place of panels.
    pub diagram: Option<Diagram>,
    pub legends: Vec<Legend>,
    /// Whether the panels, which then share their axes, may be shown one after another.
    pub is_sequence: bool,
    pub size: Size,
    pub alt: String,
    /// Sentences for one paragraph of small print.
    pub notes: Vec<Rich>,
    /// For the words that a renderer adds, such as the names of months.
    pub words: Words,
}

impl Figure {
    /// Every title and name that it shows.
    pub fn texts(&self) -> impl Iterator<Item = &Rich> {
        let axes = self.panels.iter().flat_map(|panel| &panel.axes);
        let of_axes = axes.flat_map(|axis| axis.scale.levels().iter().map(|(_, name)| name).chain([&axis.title]));
        let of_legends =
            self.legends.iter().flat_map(|it| it.entries.iter().map(|entry| &entry.label).chain([&it.title]));
        let annotations = self.panels.iter().flat_map(|panel| &panel.annotations).map(|annotation| &annotation.text);
        let of_diagram = self.diagram.iter().flat_map(|Diagram { nodes, arrows, .. }| {
            nodes.iter().map(|node| &node.label).chain(arrows.iter().map(|arrow| &arrow.label))
        });
        let titles = self.panels.iter().map(|panel| &panel.title);
        titles.chain(of_axes).chain(of_legends).chain(annotations).chain(of_diagram)
    }

    /// Changes each of [`Figure::texts`].
    pub fn edit_texts(&mut self, mut edit: impl FnMut(&mut Rich)) {
        for panel in &mut self.panels {
            edit(&mut panel.title);
            panel.annotations.iter_mut().for_each(|annotation| edit(&mut annotation.text));
            for axis in &mut panel.axes {
                edit(&mut axis.title);
                if let Scale::Levels(levels) = &mut axis.scale {
                    levels.iter_mut().for_each(|(_, name)| edit(name));
                }
            }
        }
        if let Some(Diagram { nodes, arrows, .. }) = &mut self.diagram {
            nodes.iter_mut().for_each(|node| edit(&mut node.label));
            arrows.iter_mut().for_each(|arrow| edit(&mut arrow.label));
        }
        for legend in &mut self.legends {
            edit(&mut legend.title);
            legend.entries.iter_mut().for_each(|entry| edit(&mut entry.label));
        }
    }
}

/// What the author asked for. Lengths are shares of the text's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: Option<f64>,
    pub columns: Option<usize>,
    /// The width that the figure is laid out for: 1, or less in a slide's column, where its words must not shrink.
    pub room: f64,
}

impl Size {
    /// How many of the panels go in a row, if there is room.
    pub fn columns_for(&self, panels: usize) -> usize {
        let usual = match panels {
            2 | 4 => 2,
            ..=9 => 3,
            10..=24 => 4,
            _ => 6,
        };
        self.columns.unwrap_or(usual).min(panels).max(1)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub title: Rich,
    /// Horizontal, then vertical.
    pub axes: [Axis; 2],
    pub marks: Vec<Mark>,
    pub annotations: Vec<Annotation>,
}

/// Words at a point, or an arrow from there with the words at its tail.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub text: Rich,
    pub at: Point,
    pub to: Option<Point>,
}

impl Annotation {
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.to.iter().chain([&self.at])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub geom: Geom,
    pub style: Style,
    pub points: Vec<Point>,
}

/// What a mark's points stand for, in the order that marks are laid on each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Geom {
    /// Pairs of opposite corners.
    Bars,
    /// Rows of data.
    Dots,
    /// The outline of an area.
    Band,
    /// The outline of an area that matters.
    Shade,
    /// Many faint lines, each followed by a [`BREAK`], against which one stands out.
    Backdrop,
    /// A line through data, from left to right.
    Trace,
    /// The outline of a histogram.
    Steps,
    /// A line to compare with.
    Guide,
    /// A fitted line.
    Curve,
    /// Intervals, each followed by a [`BREAK`].
    Whiskers,
    /// Computed points, such as means.
    Estimates,
    /// Words for each point, those that matter most first.
    Labels(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub color: Color,
    /// Picks the symbol of points and the dashes of lines. 0 is a disc, or a solid line.
    pub pattern: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Ink,
    Muted,
    Series(usize),
}

impl Style {
    /// A colour with a pattern of its own, for readers who cannot tell the colours apart.
    pub fn series(index: usize) -> Style {
        Style { color: Color::Series(index), pattern: index }
    }

    pub fn plain(color: Color) -> Style {
        Style { color, pattern: 0 }
    }
}

impl Mark {
    pub fn new(geom: Geom, style: Style, points: Vec<Point>) -> Mark {
        Mark { geom, style, points }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    pub title: Rich,
    pub entries: Vec<LegendEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub label: Rich,
    pub style: Style,
    pub geoms: Vec<Geom>,
}
