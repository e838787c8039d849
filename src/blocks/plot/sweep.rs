//! A model's predictions along the horizontal axis, in the units of the vertical one.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::conversion::{ARGUMENT, as_function_of, evaluate_at, expansions, lone_column, normalize};
use super::data::PlotData;
use super::fitted_line::FittedLine;
use super::layer::Datum;
use super::quantity::{MOST_LEVELS, distinct};
use super::variables::{column_of, expr_of, value_in_words};
use crate::control::Control;
use crate::diagnostic::{At, Code, Diagnostic, Result, Spanned};
use crate::exhibit::figure::{Scale, extent};
use crate::exhibit::label;
use crate::expr::{Env, Estimate};
use crate::frame::{Cell, Column, Frame, MISSING_CODE};
use crate::interpret::Predictor;
use crate::model::{self, Model};
use crate::syntax::{BinaryOp, Expr, ExprKind};
use crate::words::{Phrase, Words, plots as say};

const STEPS: usize = 81;

/// Values for some of a model's variables.
pub type Settings = Vec<(Spanned<String>, Cell)>;

pub struct Sweep {
    pub model: Arc<Model>,
    /// For each of the plot's rows, its index in the model's sample. `None` when they are other data.
    indices: Option<Vec<u32>>,
    driver: Driver,
    /// What the vertical axis shows, as a function of the regressand, unless they are the same.
    conversion: Option<Expr>,
}

enum Driver {
    /// One of the model's variables moves, and `x` is a function of it.
    Variable { name: Spanned<String>, x: Expr, predictor: Box<Predictor> },
    /// Every regressor and offset is a function of `x`, whatever `x` is made from.
    Axis { regressors: Vec<Expr>, offsets: Vec<Expr> },
}

impl Sweep {
    /// Fails when the model's predictions are not a line on these axes. `varied` are the other columns to be set.
    pub fn new(builder: &FigureBuilder, model: &Arc<Model>, plot: &PlotData, varied: &[Arc<str>]) -> Result<Sweep> {
        let formula = &model.spec.formula;
        if !formula.absorbed.is_empty() && (model.scale() != Some(model::Scale::Outcome) || !formula.offsets.is_empty())
        {
            let message = format!("`{}` absorbs fixed effects, so it predicts differences but no one line", model.name);
            return Err(Code::Plot
                .error(message)
                .hint("`kind: coefficients` shows its estimates")
                .hint("for a line in each group, make the effect a `factor()` term"));
        }
        let indices = plot.frame.rows().indices_in(model.sample_frame().rows());
        let [x, y] = [&plot.x.expr, &plot.y.expr].map(|expr| row_wise(builder, expr, &plot.frame, model));
        let (x, y) = (x?, y?);
        if let Some(indices) = indices.as_ref().filter(|_| plot.frame.name != model.frame.name) {
            x.iter().chain(&y).try_for_each(|expr| require_same_columns(expr, &plot.frame, model, indices))?;
        }
        let is_regressand =
            indices.as_ref().is_some_and(|indices| agree(&plot.y.values, &model.sample_regressand(), indices));
        let conversion = if is_regressand { None } else { conversion(model, y, plot)? };
        Ok(Sweep { model: model.clone(), indices, driver: driver(model, x, plot, varied)?, conversion })
    }

    /// The indices in the model's sample of those of the plot's rows that are in it; for other data, all of them.
    pub fn sample_rows(&self, rows: &[u32]) -> Vec<u32> {
        match &self.indices {
            Some(indices) => {
                rows.iter().map(|row| indices[*row as usize]).filter(|index| *index != MISSING_CODE).collect()
            }
            None => (0..self.model.nobs() as u32).collect(),
        }
    }

    /// Whether each set of rows has a line of its own, at the mean of its fixed effects.
    pub fn has_effects(&self) -> bool {
        !self.model.spec.formula.absorbed.is_empty()
    }

    pub fn predictor(&self) -> Option<&Predictor> {
        if let Driver::Variable { predictor, .. } = &self.driver { Some(predictor) } else { None }
    }

    /// The variables that do not vary along the line, with their typical values.
    pub fn others(&self) -> Vec<(Arc<str>, Cell)> {
        let Driver::Variable { name, predictor, .. } = &self.driver else { return Vec::new() };
        predictor.typical().into_iter().filter(|(other, _)| **other != name.value).collect()
    }

    /// The line across the values that these of the plot's rows take.
    pub fn line(&mut self, plot: &PlotData, rows: &[u32], settings: &Settings) -> Result<FittedLine> {
        let sample_rows = self.sample_rows(rows);
        // Within a set of 0/1 columns the last setting decides, so that must be the 1.
        let mut settings = settings.clone();
        settings.sort_by_key(|(_, cell)| cell.number() == Some(1.0));
        let effect = if self.has_effects() { Some(self.model.mean_effect(&sample_rows)) } else { None };
        let prediction = |x: f64, link: &Estimate| match &effect {
            Some(effect) => Datum::from_link(x, &(link + effect), &self.model),
            None => Datum::from_link(x, link, &self.model),
        };
        let mut line = match &mut self.driver {
            Driver::Variable { name, x, predictor } => {
                let column = column_of(&name.value, &self.model)?.take(&sample_rows);
                let (mut cells, is_discrete) = grid(&column, predictor, name, plot)?;
                let breaks = if is_discrete { Vec::new() } else { within(predictor.breaks(name)?, &column) };
                let is_between =
                    |cell: &Cell| cell.number().is_some_and(|it| breaks.iter().any(|[a, b]| *a < it && it < *b));
                cells.retain(|cell| !is_between(cell));
                cells.extend(breaks.iter().flat_map(|&[a, b]| [a, a.midpoint(b), b]).map(cell_of(&column)));
                let frame = lone_column(&name.value, Column::from_cells(&cells));
                let across = Env::new(&Control::default(), Some(&frame)).column(x).map_err(Diagnostic::detached)?;
                let links = predictor.along(name, &cells, &settings)?;
                let x_at = |step: usize| plot.x.value_of(&across.cell(step));
                // A prediction without a value breaks the line.
                let predictions = links.iter().enumerate().filter_map(|(step, link)| {
                    Some(match link.as_ref().filter(|_| !is_between(&cells[step])) {
                        Some(link) => prediction(x_at(step)?, link),
                        None => Datum::new(x_at(step)?, f64::NAN),
                    })
                });
                FittedLine { predictions: predictions.collect(), is_discrete }
            }
            Driver::Axis { regressors, offsets } => {
                let xs = extent(plot.x.at(rows)).map_or(Vec::new(), |ends| plot.x.axis.scale.steps(ends, STEPS));
                let frame = lone_column(ARGUMENT, Column::from_numbers(xs.clone()));
                let links = self.model.predict_link_through(regressors, offsets, &frame)?;
                let predictions = xs.iter().zip(&links).map(|(x, link)| prediction(*x, link));
                FittedLine { predictions: predictions.collect(), is_discrete: false }
            }
        };
        line.predictions.sort_by(|left, right| left.x.total_cmp(&right.x));
        line.predictions.dedup_by(|left, right| left.x == right.x && (left.y == right.y || left.y.is_nan()));
        if line.is_discrete && line.predictions.windows(2).any(|pair| pair[0].x == pair[1].x) {
            return Err(not_along(&self.model, plot));
        }
        self.convert(&mut line.predictions)?;
        Ok(line)
    }

    fn convert(&self, predictions: &mut [Datum]) -> Result<()> {
        let Some(conversion) = &self.conversion else { return Ok(()) };
        let all =
            |prediction: &Datum| [prediction.y].into_iter().chain(prediction.interval.unwrap_or([prediction.y; 2]));
        let converted = evaluate_at(conversion, &predictions.iter().flat_map(all).collect::<Vec<_>>())?;
        for (prediction, values) in predictions.iter_mut().zip(converted.chunks_exact(3)) {
            prediction.y = values[0];
            prediction.interval = prediction.interval.and(Some([values[1], values[2]]));
        }
        Ok(())
    }

    /// Tells the reader what the axes cannot: any conversion, and where the other variables are held. `subject`
    /// adds the model's name to a noun where that is needed.
    pub fn explain(
        &self,
        builder: &mut FigureBuilder,
        plot: &PlotData,
        subject: impl Fn(&Phrase, &Words) -> String,
        held: &[(Arc<str>, Cell)],
    ) {
        let frame = self.model.sample_frame();
        let is_curved = |part: &Expr| match &part.kind {
            ExprKind::Binary(op, _, right) => {
                *op == BinaryOp::Power || (*op == BinaryOp::Divide && !right.names().is_empty())
            }
            kind => matches!(kind, ExprKind::Call(..)),
        };
        if self.conversion.as_ref().is_some_and(|conversion| conversion.parts().any(is_curved)) {
            let (regressand, shown) = (label::variable(&self.model.spec.formula.regressand, frame), &plot.y.name);
            builder.note(say::CONVERTED, &[("regressand", &regressand), ("y", shown)]);
        }
        if self.has_effects() {
            builder.note(say::EFFECTS_AT_MEAN, &[("subject", &subject(say::FIXED_EFFECTS, builder.words))]);
        }
        let setting = |(name, value): &(Arc<str>, Cell)| {
            format!("{} = {}", label::variable(&expr_of(name, frame), frame), value_in_words(name, value, frame))
        };
        if !held.is_empty() {
            let phrase = if held.len() <= 12 && !builder.is_sequence { say::HELD_AT } else { say::HELD_TYPICAL };
            let values = builder.words.list(held.iter().map(setting));
            builder.note(phrase, &[("subject", &subject(say::PREDICTIONS, builder.words)), ("values", &values)]);
        }
    }
}

/// An axis's expression as a function of one row of the model's sample, if it is one.
fn row_wise(builder: &FigureBuilder, expr: &Expr, frame: &Frame, model: &Model) -> Result<Option<Expr>> {
    let as_columns = expr.rewrite(&mut |part| {
        let name = part.to_string();
        (part.as_name().is_none() && model.sample_frame().get(&name).is_some()).then(|| Expr::name(name))
    });
    if as_columns == *expr {
        builder.env(frame).freeze(expr).at(expr.span)
    } else {
        Ok(builder.env(model.sample_frame()).freeze(&as_columns).ok().flatten())
    }
}

/// Whether the rows that both have, of which there are some, have the same values to single precision.
fn agree(values: &[f64], others: &[f64], indices: &[u32]) -> bool {
    let shared = values.iter().zip(indices).filter(|(_, index)| **index != MISSING_CODE);
    let mut pairs = shared.map(|(value, index)| (*value, others[*index as usize])).peekable();
    let spread = extent(others.iter().copied()).map_or(0.0, |[low, high]| high - low);
    pairs.peek().is_some() && pairs.all(|(a, b)| (a - b).abs() <= 1e-5 * spread || (a.is_nan() && b.is_nan()))
}

/// A data set made from the model's may have given a column other values.
fn require_same_columns(expr: &Expr, frame: &Frame, model: &Model, indices: &[u32]) -> Result<()> {
    for name in expr.names() {
        let Some((ours, theirs)) = frame.get(&name).zip(model.sample_frame().get(&name)) else { continue };
        if let Some((ours, theirs)) = ours.column()?.numbers().zip(theirs.column()?.numbers())
            && indices.iter().any(|index| *index != MISSING_CODE)
            && !agree(ours, theirs, indices)
        {
            let (here, model) = (&frame.name, &model.name);
            let error = Code::Plot
                .error(format!("`{name}` has other values in `{here}` than those that `{model}` was fitted to"));
            return Err(error.hint(format!("leave `data` out, or fit the model to `{here}`")));
        }
    }
    Ok(())
}

fn conversion(model: &Model, y: Option<Expr>, plot: &PlotData) -> Result<Option<Expr>> {
    let regressand = &model.spec.formula.regressand;
    let known = normalize(&model.frozen(regressand), model.sample_frame());
    match y.and_then(|y| as_function_of(&normalize(&y, &plot.frame), &known)) {
        Some(function) if function == Expr::name(ARGUMENT) => Ok(None),
        Some(function) if plot.y.levels.is_none() && !function.names().is_empty() => Ok(Some(function)),
        _ => Err(Code::Plot
            .error(format!("`{}` predicts `{regressand}`, but the vertical axis shows `{}`", model.name, plot.y.expr))
            .at(plot.y.expr.span)
            .hint(format!(
                "write `y: {regressand}`; if one column was made from the other, declare it with `is:` in the codebook"
            ))),
    }
}

fn driver(model: &Arc<Model>, x: Option<Expr>, plot: &PlotData, varied: &[Arc<str>]) -> Result<Driver> {
    let (x, sample) = (x.ok_or_else(|| not_along(model, plot))?, model.sample_frame());
    for x in expansions(&x, &plot.frame) {
        let [column] = &x.names()[..] else { continue };
        let name = Spanned::new(column.to_string(), plot.x.expr.span);
        let predictor = Predictor::new(model, &[varied, std::slice::from_ref(column)].concat())?;
        if predictor.is_discrete(&name).is_ok() {
            return Ok(Driver::Variable { name, x, predictor: Box::new(predictor) });
        }
    }
    let x = normalize(&x, &plot.frame);
    let predictor = Predictor::new(model, varied)?;
    for (name, _) in predictor.typical() {
        if let Some(function) = as_function_of(&x, &normalize(&expr_of(&name, sample), sample)) {
            let x = function.rewrite(&mut |part| part.as_name().map(|_| Expr::name(name.clone())));
            let name = Spanned::new(name.to_string(), plot.x.expr.span);
            return Ok(Driver::Variable { name, x, predictor: Box::new(predictor) });
        }
    }
    let through = |expr: &Expr| as_function_of(&normalize(&model.frozen(expr), sample), &x);
    let regressors = model.regressors().iter().map(|regressor| through(&regressor.expr)).collect::<Option<Vec<_>>>();
    let offsets = model.spec.formula.offsets.iter().map(through).collect::<Option<Vec<_>>>();
    let (regressors, offsets) = regressors.zip(offsets).ok_or_else(|| not_along(model, plot))?;
    Ok(Driver::Axis { regressors, offsets })
}

fn not_along(model: &Model, plot: &PlotData) -> Diagnostic {
    let (name, x) = (&model.name, &plot.x.expr);
    let inputs: Vec<String> = model.inputs().iter().take(8).map(|input| format!("`{input}`")).collect();
    Code::Plot.error(format!("the predictions of `{name}` are not a line along `{x}`")).at(x.span).hint(format!(
        "it reads {}: put one of them on the axis, or show a term with `kind: partial`",
        inputs.join(", ")
    ))
}

/// The values at which to predict, and whether there are none between them.
fn grid(column: &Column, predictor: &Predictor, name: &Spanned<String>, plot: &PlotData) -> Result<(Vec<Cell>, bool)> {
    let has_levels = plot.x.levels.is_some() || predictor.is_discrete(name)?;
    let values =
        column.numbers().filter(|values| !has_levels || distinct(values.iter().copied(), MOST_LEVELS / 2).is_none());
    let Some(values) = values else { return Ok((column.to_factor().levels.to_vec(), true)) };
    let Some(ends) = extent(values.iter().copied()) else { return Ok((Vec::new(), false)) };
    // A line may be steep, or an axis stretched, near zero.
    let positive = extent(values.iter().copied().filter(|value| *value > 0.0)).filter(|[low, high]| *high > 8.0 * low);
    let mut steps = Scale::Linear.steps(ends, STEPS);
    steps.extend(positive.into_iter().flat_map(|ends| Scale::Log.steps(ends, STEPS / 2)));
    Ok((steps.into_iter().map(cell_of(column)).collect(), plot.x.levels.is_some()))
}

fn cell_of(column: &Column) -> fn(f64) -> Cell {
    if matches!(column, Column::Date(_)) { Cell::Date } else { Cell::Number }
}

/// The breaks that have values of the column on both sides.
fn within(mut breaks: Vec<[f64; 2]>, column: &Column) -> Vec<[f64; 2]> {
    let ends = column.numbers().and_then(|values| extent(values.iter().copied()));
    breaks.retain(|[below, above]| ends.is_some_and(|[low, high]| low <= *below && *above <= high));
    breaks
}
