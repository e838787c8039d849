//! The rows that a figure shows, sorted into panels and series.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builder::FigureBuilder;
use super::keys::MOST_PANELS;
use super::quantity::{Quantity, Split};
use crate::blocks::keys::{DATA, SUBSET};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{Color, Geom, MOST_SERIES, Point, Style};
use crate::exhibit::{Rich, Run, label};
use crate::frame::{Frame, MISSING_CODE};
use crate::model::Model;
use crate::words::plots as say;

/// One `x` and one `y` on some rows. Facets make several panels of it.
pub struct PlotData {
    pub title: Rich,
    pub frame: Arc<Frame>,
    pub x: Quantity,
    pub y: Quantity,
}

pub struct Facet {
    pub title: Rich,
    pub groups: Vec<Group>,
}

/// The rows of one colour in one panel. There is at least one.
pub struct Group {
    /// Its index in the legend of colours, if there is one.
    pub series: Option<usize>,
    pub rows: Vec<u32>,
}

impl PlotData {
    /// With no title.
    pub fn new(frame: &Arc<Frame>, x: Quantity, y: Quantity) -> PlotData {
        PlotData { title: Rich::default(), frame: frame.clone(), x, y }
    }

    pub fn points(&self, rows: &[u32]) -> Vec<Point> {
        self.x.at(rows).zip(self.y.at(rows)).map(|(x, y)| [x, y]).collect()
    }
}

impl Facet {
    pub fn rows(&self) -> Vec<u32> {
        self.groups.iter().flat_map(|group| &group.rows).copied().collect()
    }
}

impl Group {
    pub fn style(&self, otherwise: Color) -> Style {
        self.series.map_or(Style::plain(otherwise), Style::series)
    }
}

impl FigureBuilder<'_> {
    /// The block's rows: without `data`, those that some of `models` were fitted to.
    pub fn rows(&mut self, models: &[Arc<Model>]) -> Result<Arc<Frame>> {
        let mut frame = self.context.data(self.block, models)?;
        if !DATA.is_in(self.body) && !models.is_empty() && models.iter().all(|model| model.nobs() < frame.row_count()) {
            let samples: Vec<Vec<u32>> =
                models.iter().filter_map(|model| frame.rows().indices_in(model.sample_frame().rows())).collect();
            let is_used = |row: &u32| samples.iter().any(|indices| indices[*row as usize] != MISSING_CODE);
            let rows: Vec<u32> = (0..frame.row_count() as u32).filter(is_used).collect();
            if rows.len() < frame.row_count() {
                let phrase = if models.len() == 1 { say::OUTSIDE_SAMPLE } else { say::OUTSIDE_SAMPLES };
                let count = frame.row_count() - rows.len();
                self.note_for_count(phrase, count, &[("rows", &self.counted(count, &frame))]);
                frame = Arc::new(frame.take(rows));
            }
        }
        self.context.subset(self.block, frame)
    }

    /// Sorts the rows by `facet` and `color`, and notes those that cannot be shown. `geom` is how a colour shows in the
    /// legend.
    pub fn facets(&mut self, title: &Rich, frame: &Frame, shown: &[&Quantity], geom: Geom) -> Result<Vec<Facet>> {
        self.context.scope().control().proceed()?;
        let color = self.color()?.map(|expr| Split::of(self, &expr, frame, MOST_SERIES, "`color`")).transpose()?;
        let facets = self.facet_exprs()?.into_iter().map(|expr| Split::of(self, &expr, frame, MOST_PANELS, "`facet`"));
        let facets = facets.collect::<Result<Vec<_>>>()?;
        let splits: Vec<&Split> = facets.iter().chain(&color).collect();
        self.require_room(facets.iter().map(|split| split.labels.len() as f64).product())?;
        let rows = self.drawable_rows(frame, shown, &splits)?;
        let code = |split: &Split, row: u32| split.codes[row as usize] as usize;
        let mut cells: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for row in rows {
            cells
                .entry(splits.iter().fold(0, |cell, split| cell * split.labels.len() + code(split, row)))
                .or_default()
                .push(row);
        }
        let series = color.as_ref().map(|split| self.series_of(split, geom)).transpose()?;
        self.faceted_by = facets.iter().map(|split| split.name.clone()).collect();
        let colors = color.as_ref().map_or(1, |split| split.labels.len());
        let mut panels: BTreeMap<usize, Facet> = BTreeMap::new();
        for (cell, rows) in cells {
            let heading = |split: &Split| match &split.labels[code(split, rows[0])] {
                level if split.is_bare => level_heading(&split.name, level),
                level => level.clone(),
            };
            let title = || facets.iter().map(heading).fold(title.clone(), joined);
            let panel = panels.entry(cell / colors).or_insert_with(|| Facet { title: title(), groups: Vec::new() });
            panel.groups.push(Group { series: series.as_ref().map(|series| series[cell % colors]), rows });
        }
        Ok(panels.into_values().collect())
    }

    fn series_of(&mut self, split: &Split, geom: Geom) -> Result<Vec<usize>> {
        self.colors.title = Rich::text(&split.title);
        split.labels.iter().map(|label| self.series(Rich::text(label), geom.clone())).collect()
    }

    /// The rows that have every value, and one above zero for any log axis.
    fn drawable_rows(&mut self, frame: &Frame, shown: &[&Quantity], splits: &[&Split]) -> Result<Vec<u32>> {
        let mut rows: Vec<u32> = (0..frame.row_count() as u32).collect();
        let lacking = shown.iter().filter(|quantity| quantity.values.iter().any(|value| value.is_nan()));
        let unsorted = splits.iter().filter(|split| split.codes.contains(&MISSING_CODE));
        let names = lacking.map(|quantity| &quantity.name).chain(unsorted.map(|split| &split.name)).cloned();
        let names = names.reduce(|first, last| self.words.fill(say::OR, &[("first", &first), ("last", &last)]));
        let mut reasons = Vec::new();
        if let Some(names) = names {
            rows.retain(|row| {
                shown.iter().all(|quantity| !quantity.values[*row as usize].is_nan())
                    && splits.iter().all(|split| split.codes[*row as usize] != MISSING_CODE)
            });
            reasons.push((frame.row_count() - rows.len(), say::MISSING_ROWS, names));
        }
        for quantity in shown.iter().filter(|quantity| !quantity.axis.scale.can_show(0.0)) {
            let before = rows.len();
            rows.retain(|row| quantity.values[*row as usize] > 0.0);
            reasons.push((before - rows.len(), say::NONPOSITIVE_ROWS, quantity.name.clone()));
        }
        reasons.retain(|(count, ..)| *count > 0);
        let reasons = reasons.into_iter().map(|(count, phrase, name)| {
            // Frames lose different numbers of rows, and share one note.
            let (count, rows) = match self.is_sequence {
                true => (usize::MAX, self.words.get(say::SOME_ROWS).into()),
                false => (count, self.counted(count, frame)),
            };
            label::capitalized(&self.words.fill_for_count(phrase, count, &[("rows", &rows), ("name", &name)]))
        });
        let reasons: Vec<String> = reasons.collect();
        if rows.is_empty() && !self.is_sequence {
            let names: Vec<String> = shown.iter().map(|quantity| format!("`{}`", quantity.expr)).collect();
            let error = Code::NoRows.error(format!("there are no rows with {} to plot", names.join(" and ")));
            return Err(match (reasons.first(), SUBSET.field(self.body)) {
                (Some(reason), _) => error.hint(reason.trim_end_matches('.')),
                (None, Some(subset)) => error.at(subset.span).hint("`subset` keeps no row"),
                (None, None) => error.hint(format!("`{}` is empty", frame.name)),
            });
        }
        self.notes.extend(reasons);
        Ok(rows)
    }
}

/// A heading with one more part.
pub fn joined(title: Rich, part: String) -> Rich {
    let comma = if title.is_empty() || part.is_empty() { "" } else { ", " };
    title.then(Run::Text(format!("{comma}{part}")))
}

/// A panel's heading, for a level that says nothing alone: "n = 50", but "union: yes".
pub fn level_heading(name: &str, level: &str) -> String {
    let is_number = level.trim_start_matches('−').starts_with(|first: char| first.is_ascii_digit());
    format!("{name}{} {level}", if is_number { " =" } else { ":" })
}
