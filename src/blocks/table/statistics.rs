//! The rows that describe whole models: their method, their fixed effects and their fit.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::beneath::SQUARE;
use super::estimator::method_name;
use super::panel::Columns;
use super::style::{Stack, Style, free_line, stacked};
use crate::diagnostic::Result;
use crate::document::body::{Field, Key, Takes};
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, Run, label, number};
use crate::expr::Measure;
use crate::expr::statistics::{weighted_covariance, weighted_mean};
use crate::model::Model;
use crate::words::{Phrase, Words, models, tables as phrase};

pub const STATS: Key<Vec<Statistic>> =
    Key::new("stats", Takes::Value("statistics of fit, or `none`", read), "the rows at the foot")
        .otherwise("`nobs`, the kinds of unadjusted $R^2$ that apply, and any first-stage F");

#[derive(Clone, Copy)]
pub struct Statistic {
    /// Also the name of its function.
    name: &'static str,
    source: Source,
    label: &'static Phrase,
    /// The TeX for the label's slot.
    symbol: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Measure(Measure),
    /// A model may have several.
    FirstStage,
    OutcomeMean,
    OutcomeSd,
}

const fn measured(name: &'static str, measure: Measure, label: &'static Phrase, symbol: &'static str) -> Statistic {
    Statistic { name, source: Source::Measure(measure), label, symbol }
}

const STATISTICS: [Statistic; 13] = [
    measured("nobs", Measure::Nobs, phrase::OBSERVATIONS, ""),
    measured("clusters", Measure::Clusters, phrase::CLUSTERS, ""),
    measured("r2", Measure::R2, phrase::R2, "R^2"),
    measured("adj_r2", Measure::AdjR2, phrase::ADJUSTED_R2, "R^2"),
    measured("within_r2", Measure::WithinR2, phrase::WITHIN_R2, "R^2"),
    measured("pseudo_r2", Measure::PseudoR2, phrase::PSEUDO_R2, "R^2"),
    measured("sigma", Measure::Sigma, phrase::SIGMA, ""),
    measured("rss", Measure::Rss, phrase::RSS, ""),
    measured("log_likelihood", Measure::LogLikelihood, phrase::LOG_LIKELIHOOD, ""),
    measured("df_residual", Measure::DfResidual, phrase::RESIDUAL_DF, ""),
    Statistic { name: "first_stage_f", source: Source::FirstStage, label: phrase::FIRST_STAGE_F, symbol: "F" },
    Statistic { name: "mean", source: Source::OutcomeMean, label: phrase::OUTCOME_MEAN, symbol: "" },
    Statistic { name: "sd", source: Source::OutcomeSd, label: phrase::OUTCOME_SD, symbol: "" },
];

impl Statistic {
    fn named(name: &str) -> Option<Statistic> {
        STATISTICS.into_iter().find(|statistic| statistic.name == name)
    }

    fn label(self, words: &Words) -> Rich {
        Rich::fill(words.get(self.label), &[("symbol", Rich(vec![Run::Math(self.symbol.into())]))])
    }
}

pub fn usual() -> Vec<Statistic> {
    ["nobs", "r2", "within_r2", "pseudo_r2", "first_stage_f"].into_iter().filter_map(Statistic::named).collect()
}

/// The default under `layout: rows`, where each statistic takes a column.
pub fn fewest() -> Vec<Statistic> {
    Statistic::named("nobs").into_iter().collect()
}

pub fn is_statistic(function: &str) -> bool {
    Statistic::named(function).is_some()
}

/// The label of the statistic that a function gives.
pub fn statistic_label(function: &str, words: &Words) -> Option<Rich> {
    Statistic::named(function).map(|statistic| statistic.label(words))
}

fn read(field: &Field) -> Result<Vec<Statistic>> {
    if field.source() == "none" || field.flag() == Ok(false) {
        return Ok(Vec::new());
    }
    let choices = STATISTICS.map(|statistic| (statistic.name, statistic));
    field.list()?.iter().map(|item| item.choice(&choices)).collect()
}

/// A statistic that no model has gets no row.
pub fn rows(columns: &Columns, chosen: &[Statistic], style: &Style, words: &Words) -> Vec<Row<Rich>> {
    let mut rows = Vec::new();
    let has = |source| chosen.iter().any(|statistic| statistic.source == source);
    for statistic in chosen {
        match statistic.source {
            Source::Measure(measure) => {
                let values: Vec<Option<f64>> = columns.iter().map(|model| model.as_ref()?.measure(measure)).collect();
                if values.iter().any(Option::is_some) {
                    rows.push(centred_row(statistic.label(words), values, |value| formatted(measure, value, style)));
                }
            }
            Source::FirstStage => rows.extend(first_stages(columns, *statistic, words)),
            Source::OutcomeSd if has(Source::OutcomeMean) => {}
            Source::OutcomeMean | Source::OutcomeSd => {
                rows.extend(outcome(columns, *statistic, has(Source::OutcomeSd), style, words));
            }
        }
    }
    rows
}

/// The regressand in each model's sample, under its weights. With a mean, the standard deviation stands beneath it.
fn outcome(columns: &Columns, statistic: Statistic, has_sd: bool, style: &Style, words: &Words) -> Vec<Row<Rich>> {
    let has_both = has_sd && statistic.source == Source::OutcomeMean;
    let stack = |model: &Arc<Model>| {
        let values = model.sample_regressand();
        // A model that was read from a file has no outcome, and an ordered one has only categories.
        if values.len() < 2 || model.scale().is_none() {
            return None;
        }
        let weights = model.sample_weights().unwrap_or_else(|| Arc::new(vec![1.0; values.len()]));
        let (mean, sd) = (weighted_mean(&values, &weights), weighted_covariance(&values, &values, &weights).sqrt());
        let write =
            |value| number::tabular(value, style.digits.unwrap_or_else(|| number::table_decimals(mean, Some(sd))));
        let mut stack = vec![Cell::number(&write(if statistic.source == Source::OutcomeMean { mean } else { sd }))];
        stack.extend(
            has_both.then(|| Cell::number(&SQUARE.around(&write(sd))).spoken_as(words.get(phrase::OUTCOME_SD))),
        );
        Some(stack)
    };
    let stacks: Vec<Stack> = columns.iter().map(|model| model.as_ref().and_then(stack).unwrap_or_default()).collect();
    let label = if has_both { Rich::text(words.get(phrase::OUTCOME_MEAN_AND_SD)) } else { statistic.label(words) };
    if stacks.iter().all(Vec::is_empty) { Vec::new() } else { stacked(label, stacks) }
}

fn formatted(measure: Measure, value: f64, style: &Style) -> String {
    match measure {
        Measure::Nobs | Measure::Clusters | Measure::DfResidual => number::count(value as usize),
        Measure::Sigma | Measure::Rss | Measure::LogLikelihood => {
            number::tabular(value, style.digits.unwrap_or_else(|| number::table_decimals(value, None)))
        }
        _ => number::fixed(value, style.digits.unwrap_or(3).max(2)),
    }
}

fn centred_row(label: Rich, values: Vec<Option<f64>>, format: impl Fn(f64) -> String) -> Row<Rich> {
    let cell = |value: Option<f64>| value.map_or_else(Cell::empty, |value| Cell::number(&format(value)).centred());
    Row::labelled(Cell::rich(label), values.into_iter().map(cell))
}

/// With several endogenous regressors, each has an F that is conditional on the others.
fn first_stages(columns: &Columns, statistic: Statistic, words: &Words) -> Vec<Row<Rich>> {
    let mut by_regressor: IndexMap<_, Vec<Option<f64>>> = IndexMap::new();
    for (column, model) in columns.iter().enumerate() {
        let Some(model) = model else { continue };
        let fs = Vec::from_iter(model.first_stage_fs());
        for (index, f) in &fs {
            let label = (label::coefficient(model, *index, words), fs.len() > 1);
            let key = free_line(&by_regressor, label, |values| values[column].is_none());
            by_regressor.entry(key).or_insert_with(|| vec![None; columns.len()])[column] = Some(*f);
        }
    }
    let are_several = by_regressor.len() > 1;
    let row = |(((regressor, is_conditional), _), values)| {
        let name = if is_conditional { Statistic { label: phrase::CONDITIONAL_F, ..statistic } } else { statistic }
            .label(words);
        let label = if are_several { name.then(Run::Text(format!(", {regressor}"))) } else { name };
        centred_row(label, values, |f| number::fixed(f, if f < 100.0 { 2 } else { 1 }))
    };
    by_regressor.into_iter().map(row).collect()
}

/// Which fixed effects each column has, and its method when the table's models `are_mixed` in that.
pub fn specification(columns: &Columns, are_mixed: bool, words: &Words) -> Vec<Row<Rich>> {
    let effects: IndexSet<String> = columns.iter().flatten().flat_map(|model| fixed_effects(model, words)).collect();
    let mut rows = Vec::new();
    for effect in &effects {
        let has_it = |model: &Model| fixed_effects(model, words).contains(effect);
        rows.push(text_row(Rich::text(effect), columns, |model| label::yes_or_no(has_it(model), words).into()));
    }
    if are_mixed {
        rows.push(text_row(Rich::text(words.get(phrase::ESTIMATOR)), columns, |model| method_name(model, words)));
    }
    rows
}

pub fn have_one_method(models: &[&Arc<Model>], words: &Words) -> bool {
    models.iter().all(|model| method_name(model, words) == method_name(models[0], words))
}

/// The label of each one's row, and of each absorbed slope's.
fn fixed_effects(model: &Model, words: &Words) -> Vec<String> {
    let (formula, frame) = (&model.spec.formula, &model.frame);
    let effects = formula.absorbed.iter().map(|effect| label::product(&effect.variables, frame));
    let effects = effects.map(|effect| words.fill(phrase::FIXED_EFFECTS, &[("effect", &effect)]));
    let slopes = formula.slopes.iter().map(|slope| {
        let groups = label::product(&formula.absorbed[slope.effect].variables, frame);
        words.fill(models::GROUP_SLOPES, &[("groups", &groups), ("variable", &label::variable(&slope.variable, frame))])
    });
    effects.chain(slopes).collect()
}

pub fn text_row(label: Rich, columns: &Columns, describe: impl Fn(&Model) -> String) -> Row<Rich> {
    let cells =
        columns.iter().map(|model| model.as_ref().map_or_else(Cell::empty, |model| Cell::text(describe(model))));
    Row::labelled(Cell::rich(label), cells)
}
