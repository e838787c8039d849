//! A figure under construction: its panels, legends, notes and the parts of its description.

use std::fmt::Display;

use indexmap::IndexSet;

use super::keys::{self, MOST_PANELS};
use super::markings::Markings;
use crate::blocks::{Block, Context};
use crate::diagnostic::{At, Code, Result};
use crate::document::body::{Key, Map};
use crate::exhibit::figure::{Axis, Geom, Legend, LegendEntry, MOST_SERIES, Mark, Panel, Style};
use crate::exhibit::{Rich, label};
use crate::expr::Env;
use crate::frame::Frame;
use crate::syntax::Expr;
use crate::words::{Phrase, Words, plots as say};

/// Any block can draw with one: add panels with [`FigureBuilder::add_layers`], then call [`FigureBuilder::finish`].
/// It reads the keys in [`keys::FIGURE`] from that block.
pub struct FigureBuilder<'a> {
    pub block: &'a Block,
    pub body: &'a Map,
    pub context: &'a Context<'a>,
    pub words: &'a Words,
    pub logs: [bool; 2],
    pub panels: Vec<Panel>,
    /// One for each panel.
    pub sources: Vec<PanelRows>,
    /// Whether each panel has a range of its own even where its axis is the same as another's.
    pub is_free: [bool; 2],
    pub is_sequence: bool,
    pub colors: Legend,
    /// For lines that colour does not explain.
    pub lines: Legend,
    /// What the figure is, to begin its alt text: "scatter plot of wage against age".
    pub subject: String,
    /// Sentences on what it shows, to end its alt text.
    pub findings: Vec<String>,
    pub faceted_by: Vec<String>,
    /// What takes the colours when the author names nothing.
    pub implied_color: Option<Expr>,
    /// Lines across every panel that are drawn unasked: the side of the axis that they cross, and where.
    pub(super) rules: Vec<(usize, f64)>,
    pub is_jittered: [bool; 2],
    /// Whether `x` runs down the side, to give its names room. It is settled last.
    pub swaps_axes: bool,
    pub has_warned_of_repeats: bool,
    /// Whether it has no data, so that its curves take the colours and its limits are exact.
    pub(super) has_only_curves: bool,
    /// Whether a histogram is to be compared with a density.
    pub(super) prefers_density: bool,
    pub(super) markings: Markings,
    pub(super) notes: IndexSet<String>,
}

/// A panel's rows, on which its limits and reference lines are computed.
#[derive(Clone)]
pub struct PanelRows {
    pub frame: Frame,
    /// What the horizontal axis shows, if an expression.
    pub x: Option<Expr>,
    /// The densities under which `shade` fills.
    pub outlines: Vec<Mark>,
}

impl PanelRows {
    pub fn new(frame: Frame, x: Option<Expr>) -> PanelRows {
        PanelRows { frame, x, outlines: Vec::new() }
    }
}

impl<'a> FigureBuilder<'a> {
    pub fn new(block: &'a Block, context: &'a Context<'a>) -> Result<FigureBuilder<'a>> {
        Ok(FigureBuilder {
            block,
            body: &block.body,
            context,
            words: context.words(),
            logs: keys::LOG.value(&block.body)?,
            panels: Vec::new(),
            sources: Vec::new(),
            is_free: keys::SCALES.value(&block.body)?,
            is_sequence: false,
            colors: Legend::default(),
            lines: Legend::default(),
            subject: String::new(),
            findings: Vec::new(),
            faceted_by: Vec::new(),
            implied_color: None,
            rules: Vec::new(),
            is_jittered: [false; 2],
            swaps_axes: false,
            has_warned_of_repeats: false,
            has_only_curves: false,
            prefers_density: false,
            markings: Markings::default(),
            notes: IndexSet::new(),
        })
    }

    pub fn env<'b>(&'b self, frame: &'b Frame) -> Env<'b> {
        Env::new(self.context.scope(), Some(frame))
    }

    pub fn number(&self, expr: &Expr, frame: &Frame) -> Result<f64> {
        self.env(frame).evaluate(expr)?.to_number().at(expr.span)
    }

    /// A sentence for the small print, said once.
    pub fn note(&mut self, phrase: &Phrase, values: &[(&str, &dyn Display)]) {
        self.notes.insert(label::capitalized(&self.words.fill(phrase, values)));
    }

    /// Like [`FigureBuilder::note`], in the singular or the plural.
    pub fn note_for_count(&mut self, phrase: &Phrase, count: usize, values: &[(&str, &dyn Display)]) {
        self.notes.insert(label::capitalized(&self.words.fill_for_count(phrase, count, values)));
    }

    /// Begins the description with the kind of figure, and what it is of.
    pub fn set_subject(&mut self, phrase: &Phrase, what: &str) {
        self.subject = self.words.fill(phrase, &[("what", &what)]);
    }

    /// A sentence for the description.
    pub fn describe(&mut self, phrase: &Phrase, values: &[(&str, &dyn Display)]) {
        self.findings.push(self.words.fill(phrase, values));
    }

    /// Fails unless that many more panels fit.
    pub fn require_room(&self, panels: f64) -> Result<()> {
        let total = self.panels.len() as f64 + panels;
        if total <= MOST_PANELS as f64 {
            return Ok(());
        }
        let error =
            Code::Limit.error(format!("this makes {total} panels, and a figure can show at most {MOST_PANELS}"));
        let cause = [keys::FACET, keys::X, keys::Y].iter().find_map(|key| key.field(self.body));
        Err(error.at(cause.map_or(self.body.span, |field| field.span)).hint("make several figures, with `subset`"))
    }

    pub fn require_panels(&self) -> Result<()> {
        if self.panels.is_empty() { Err(Code::Plot.error("there is nothing to plot")) } else { Ok(()) }
    }

    pub fn add_panel(&mut self, title: Rich, axes: [Axis; 2], marks: Vec<Mark>, source: PanelRows) {
        self.panels.push(Panel { title, axes, marks, annotations: Vec::new() });
        self.sources.push(source);
    }

    /// Takes over what another builder has to say of its panels.
    pub(super) fn absorb(&mut self, other: &mut FigureBuilder) {
        self.notes.append(&mut other.notes);
        self.findings.append(&mut other.findings);
        self.lines.entries.append(&mut other.lines.entries);
        other.rules.iter().for_each(|(side, value)| self.add_rule(*side, *value));
        self.is_jittered = [0, 1].map(|side| self.is_jittered[side] || other.is_jittered[side]);
        self.is_free = [0, 1].map(|side| self.is_free[side] || other.is_free[side]);
        self.is_sequence |= other.is_sequence;
        self.has_only_curves |= other.has_only_curves;
        if self.faceted_by.is_empty() {
            self.faceted_by = other.faceted_by.clone();
        }
    }

    /// A thin line across every panel, at a value of `x` (0) or of `y` (1).
    pub fn add_rule(&mut self, side: usize, value: f64) {
        if !self.rules.contains(&(side, value)) {
            self.rules.push((side, value));
        }
    }

    /// The index of this label in the legend of colours, to which it is added if it is new.
    pub fn series(&mut self, label: Rich, geom: Geom) -> Result<usize> {
        let entries = &mut self.colors.entries;
        let index = entries.iter().position(|entry| entry.label == label).unwrap_or(entries.len());
        if index == MOST_SERIES {
            return Err(Code::Limit.error(format!("a figure can tell at most {MOST_SERIES} series apart")));
        }
        if index == entries.len() {
            entries.push(LegendEntry { label, style: Style::series(index), geoms: Vec::new() });
        }
        self.add_to_swatch(index, geom);
        Ok(index)
    }

    pub fn add_to_swatch(&mut self, series: usize, geom: Geom) {
        let geoms = &mut self.colors.entries[series].geoms;
        if !geoms.contains(&geom) {
            geoms.push(geom);
        }
    }

    pub fn add_line_to_legend(&mut self, label: Rich, style: Style, geom: Geom) {
        let entry = LegendEntry { label, style, geoms: vec![geom] };
        if !self.lines.entries.contains(&entry) {
            self.lines.entries.push(entry);
        }
    }

    /// The author's value of a key that has no fixed default, or else `usual`.
    pub fn flag(&self, key: &Key<bool>, usual: bool) -> Result<bool> {
        Ok(key.get(self.body)?.unwrap_or(usual))
    }

    /// The side on which the axis of `x` (0) or of `y` (1) is drawn.
    pub fn drawn_side(&self, side: usize) -> usize {
        side ^ usize::from(self.swaps_axes)
    }

    /// Narrows the subject of a sentence to one series in one panel, where there are several.
    pub fn for_group(&self, subject: &str, panel: &Rich, series: Option<usize>) -> String {
        let series = series.map(|index| self.colors.entries[index].label.plain());
        let parts: Vec<String> = series.into_iter().chain([panel.plain()]).filter(|part| !part.is_empty()).collect();
        if parts.is_empty() {
            return subject.into();
        }
        self.words.fill(say::FOR_GROUP, &[("subject", &subject), ("group", &parts.join(", "))])
    }

    /// "463 courses".
    pub fn counted(&self, count: usize, frame: &Frame) -> String {
        label::counted(count, frame, self.words)
    }
}
