//! Fitted lines and their bands among the points of a scatter.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::data::{Facet, Group, PlotData};
use super::fitted_line::FittedLine;
use super::keys;
use super::sweep::{Settings, Sweep};
use super::variables::column_of;
use crate::diagnostic::{Result, Span, Spanned};
use crate::exhibit::Rich;
use crate::exhibit::figure::{Color, Geom, Mark, Style};
use crate::frame::{Cell, Column};
use crate::model::Model;
use crate::words::{Phrase, Words, plots as say};

/// One of the models in a figure.
pub struct ShownModel {
    pub number: usize,
    pub count: usize,
    title: Rich,
    /// The confidence level of its intervals, if they are wanted.
    pub level: Option<f64>,
}

impl ShownModel {
    pub fn new(
        builder: &FigureBuilder,
        model: &Arc<Model>,
        models: &[Arc<Model>],
        usually_has_band: bool,
    ) -> Result<ShownModel> {
        Ok(ShownModel {
            number: models.iter().position(|other| Arc::ptr_eq(other, model)).unwrap_or(0),
            count: models.len(),
            title: builder.model_title(model, models),
            level: builder.flag(&keys::BAND, usually_has_band)?.then_some(model.spec.level),
        })
    }

    /// The subject of a sentence, which names the model if there are others.
    pub fn subject(&self, noun: &Phrase, words: &Words) -> String {
        if self.count == 1 {
            return words.get(noun).into();
        }
        words.fill(say::OF_MODEL, &[("subject", &words.get(noun)), ("model", &self.title.plain())])
    }

    /// Shifts one of the `count` lines that each model has.
    pub fn dodge(&self, line: &mut FittedLine, index: usize, count: usize) {
        line.dodge(self.number * count + index, self.count * count);
    }

    /// Patterns tell several models apart, and otherwise the series.
    pub fn style(&self, series: Option<usize>, otherwise: Color) -> Style {
        let pattern = if self.count > 1 { self.number } else { series.unwrap_or(0) };
        Style { color: series.map_or(otherwise, Color::Series), pattern }
    }

    /// Adds a line to the legends. `is_one_of_many` when the model has lines in other colours too.
    pub fn explain(&self, builder: &mut FigureBuilder, style: Style, geom: Geom, is_one_of_many: bool) {
        if self.count > 1 {
            let color = if is_one_of_many { Color::Ink } else { style.color };
            builder.add_line_to_legend(self.title.clone(), Style { color, ..style }, geom);
        } else if let Color::Series(series) = style.color
            && series < builder.colors.entries.len()
        {
            builder.add_to_swatch(series, geom);
        }
    }
}

/// The rows that one line runs across, and the values that they share.
struct LineRows {
    series: Option<usize>,
    rows: Vec<u32>,
    settings: Settings,
}

/// One for each colour that the model was fitted to, or one for all if the model cannot tell them apart.
fn line_rows(sweep: &Sweep, facet: &Facet, constants: &GroupConstants) -> Vec<LineRows> {
    let line = |group: &Group| {
        let row = *sweep.sample_rows(&group.rows).first()? as usize;
        let settings =
            constants.iter().map(|(name, column)| (Spanned::new(name.to_string(), Span::NOWHERE), column.cell(row)));
        Some(LineRows { series: group.series, rows: group.rows.clone(), settings: settings.collect() })
    };
    let mut all: Vec<LineRows> = facet.groups.iter().filter_map(line).collect();
    if all.len() > 1 && !sweep.has_effects() && all.iter().all(|line| line.settings == all[0].settings) {
        return vec![LineRows { series: None, rows: facet.rows(), ..all.swap_remove(0) }];
    }
    all
}

/// Adds a model's lines to each facet's marks.
pub fn add_model(
    builder: &mut FigureBuilder,
    sweep: &mut Sweep,
    models: &[Arc<Model>],
    plot: &PlotData,
    facets: &mut [(Facet, Vec<Mark>)],
) -> Result<()> {
    let shown_model = ShownModel::new(builder, &sweep.model, models, models.len() == 1 && !builder.is_sequence)?;
    let groups = facets.iter().flat_map(|(facet, _)| &facet.groups);
    let (constants, held) =
        constant_in_each(sweep, &groups.map(|group| sweep.sample_rows(&group.rows)).collect::<Vec<_>>())?;
    sweep.explain(builder, plot, |noun, words| shown_model.subject(noun, words), &held);
    let own_color = match shown_model.count {
        _ if !builder.colors.entries.is_empty() => Color::Ink,
        1 => Color::Series(1),
        _ => Color::Series(shown_model.number),
    };
    for (facet, marks) in facets {
        let lines = line_rows(sweep, facet, &constants);
        for (index, LineRows { series, rows, settings }) in lines.iter().enumerate() {
            let mut line = sweep.line(plot, rows, settings)?;
            let subject =
                builder.for_group(&shown_model.subject(say::THE_FITTED_LINE, builder.words), &facet.title, *series);
            line.describe(builder, &subject, plot);
            // Two numbers are joined, as the line of a 0/1 regressor usually is.
            let is_joined = line.predictions.len() == 2 && plot.x.levels.is_none();
            if !is_joined {
                shown_model.dodge(&mut line, index, lines.len());
            }
            let (style, geom) =
                (shown_model.style(*series, own_color), if is_joined { Geom::Curve } else { line.geom() });
            let mut own = line.marks(builder, style, shown_model.level);
            own[0].geom = geom.clone();
            marks.append(&mut own);
            shown_model.explain(builder, style, geom, lines.len() > 1);
        }
    }
    Ok(())
}

/// Variables with one value for all of a line's rows, and their columns.
type GroupConstants = Vec<(Arc<str>, Column)>;
/// Variables held at typical values.
type Held = Vec<(Arc<str>, Cell)>;

/// The model's other variables: those that each of `cells` has one value of, and the rest with their typical values.
fn constant_in_each(sweep: &Sweep, cells: &[Vec<u32>]) -> Result<(GroupConstants, Held)> {
    let (mut constants, mut held) = (Vec::new(), Vec::new());
    for (name, typical) in sweep.others() {
        let column = column_of(&name, &sweep.model)?;
        let is_constant = |rows: &Vec<u32>| {
            rows.windows(2).all(|pair| column.cell(pair[0] as usize) == column.cell(pair[1] as usize))
        };
        if cells.iter().all(is_constant) { constants.push((name, column)) } else { held.push((name, typical)) }
    }
    Ok((constants, held))
}
