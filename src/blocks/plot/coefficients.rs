//! Estimates and their intervals, a row for each term.

use std::sync::Arc;

use indexmap::IndexSet;

use super::builder::{FigureBuilder, PanelRows};
use super::keys::{CUMULATIVE, SIMULTANEOUS};
use super::names::LONGEST_NAME;
use super::periods;
use super::quantity::MOST_LEVELS;
use crate::blocks::keys::{KEEP, SUBSET};
use crate::blocks::table::{CoefficientRow, coefficient_rows};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{Axis, BREAK, Geom, Mark, Scale, Style};
use crate::exhibit::{Rich, label, number};
use crate::model::Model;
use crate::words::{designs, plots as say, series};

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.required(builder.any_models()?)?;
    if let Some(field) = SUBSET.field(builder.body) {
        return Err(Code::ConflictingKeys
            .error("`subset` cannot change a model's estimates")
            .at(field.span)
            .hint("put it in the `{regress}` block"));
    }
    let mut rows = coefficient_rows(builder.body, &models, builder.context)?;
    // The intercept is on another scale than the slopes, and would squeeze them.
    let is_slope = |(_, indices): &CoefficientRow| {
        models.iter().zip(indices).any(|(model, index)| {
            index.is_some_and(|index| model.coefficients().get(index).is_none_or(|it| it.term.is_some()))
        })
    };
    if !KEEP.is_in(builder.body) && rows.iter().any(is_slope) {
        rows.retain(is_slope);
    }
    let outcomes: IndexSet<String> =
        models.iter().map(|model| label::outcome(model).unwrap_or_else(|| model.name.to_string())).collect();
    let outcomes = builder.words.list(outcomes);
    builder.set_subject(say::COEFFICIENT_PLOT, &outcomes);
    let are_designs = models.iter().all(|model| model.findings().is_some());
    let phrase = if are_designs { designs::DIFFERENCE_IN } else { say::COEFFICIENT_PREDICTING };
    let mut title = builder.words.fill(phrase, &[("y", &outcomes)]);
    if title.chars().count() > LONGEST_NAME || models.iter().any(|model| label::outcome(model).is_none()) {
        title = builder.words.get(say::COEFFICIENT).into();
    }
    let is_cumulative = CUMULATIVE.value(builder.body)?;
    if is_cumulative {
        builder.set_subject(series::CUMULATIVE_OF, &outcomes);
        title = builder.words.get(series::CUMULATIVE).into();
    }
    if let Some(families) = periods::families(builder, &models, &rows)? {
        return periods::draw(builder, &models, &families, &builder.axis(1, title, Scale::Linear)?);
    }
    if is_cumulative {
        return Err(periods::no_lags());
    }
    if let Some(field) = SIMULTANEOUS.field(builder.body) {
        return Err(Code::ConflictingKeys
            .error("`simultaneous` is for event times or lags along an axis")
            .at(field.span));
    }
    if !(1..=MOST_LEVELS).contains(&rows.len()) {
        let message =
            format!("there are {} coefficients to show, and a figure has room for 1 to {MOST_LEVELS}", rows.len());
        return Err(Code::Limit.error(message).hint("choose them with `keep` or `drop`"));
    }
    let mut marks = Vec::new();
    for (number, model) in models.iter().enumerate() {
        let series = builder.model_series(model, &models, Geom::Estimates)?;
        let shift = (number as f64 - (models.len() as f64 - 1.0) / 2.0) * f64::min(0.26, 0.72 / models.len() as f64);
        let (mut points, mut whiskers) = (Vec::new(), Vec::new());
        for (row, (name, indices)) in rows.iter().enumerate() {
            let Some(index) = indices[number] else { continue };
            let (y, name) = (-(row as f64) - shift, builder.for_group(&name.plain(), &Rich::default(), series));
            let Some(estimate) = model.estimate(index) else {
                builder.note(say::NO_COEFFICIENT, &[("name", &name)]);
                continue;
            };
            points.push([estimate.value, y]);
            let ends = estimate.inference().ok().map(|inference| [inference.low, inference.high]);
            whiskers.extend(ends.into_iter().flat_map(|[low, high]| [[low, y], [high, y], BREAK]));
            let range = |[low, high]: [String; 2]| builder.words.fill(say::RANGE, &[("low", &low), ("high", &high)]);
            let interval = ends.map_or(String::new(), |ends| format!(" ({})", range(ends.map(number::plain))));
            builder.findings.push(format!("{name}: {}{interval}.", number::plain(estimate.value)));
        }
        let style = Style::series(series.unwrap_or(0));
        marks.extend([Mark::new(Geom::Whiskers, style, whiskers), Mark::new(Geom::Estimates, style, points)]);
    }
    let levels: IndexSet<String> = models.iter().map(|model| number::percent(model.spec.level)).collect();
    builder.note(say::WHISKERS, &[("level", &builder.words.list(levels))]);
    builder.add_rule(0, 0.0);
    note_references(builder, &models, &rows);
    let names = rows.iter().enumerate().rev().map(|(row, (name, _))| (-(row as f64), name.clone())).collect();
    let axes: [Axis; 2] =
        [builder.axis(0, title, Scale::Linear)?, builder.axis(1, String::new(), Scale::Levels(names))?];
    builder.add_panel(Rich::default(), axes, marks, PanelRows::new(models[0].sample_frame().clone(), None));
    Ok(())
}

fn note_references(builder: &mut FigureBuilder, models: &[Arc<Model>], rows: &[CoefficientRow]) {
    let shown = rows
        .iter()
        .flat_map(|(_, indices)| models.iter().zip(indices).filter_map(|(model, index)| Some((model, (*index)?))));
    let references = shown.flat_map(|(model, index)| {
        let parts = model.coefficients().get(index).into_iter().flat_map(|coefficient| &coefficient.parts);
        parts.filter_map(|part| label::reference(model, part.regressor))
    });
    let references: IndexSet<String> = references.map(|(name, level)| format!("{name} = {level}")).collect();
    if !references.is_empty() {
        builder.note(say::REFERENCE_LEVELS, &[("levels", &builder.words.list(references))]);
    }
}
