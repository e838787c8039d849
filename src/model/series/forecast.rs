//! Forecasts from the end of the sample. Nothing that the data hold of later periods is used.

use std::sync::Arc;

use indexmap::IndexSet;

use super::patterns::{changes, continued, lag_between};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::{Estimate, Forecast, ForecastRequest, Measure, Scope, arguments_of};
use crate::frame::{Cell, Column, Frame, Variable};
use crate::model::fitted::Model;
use crate::syntax::{Expr, spell_name};

/// How a column of the design follows from the regressand of so many periods before.
#[derive(Clone, Copy)]
pub enum Feedback {
    Lag(usize),
    /// The regressand is a level, and the column its change.
    Change(usize),
    /// The regressand is a change, and the column its level.
    Level(usize),
}

impl Feedback {
    fn of(column: &[f64], history: &[f64]) -> Option<Feedback> {
        let lag = lag_between(history, column).map(Feedback::Lag);
        lag.or_else(|| lag_between(&changes(history), &column[1..]).map(Feedback::Change))
            .or_else(|| lag_between(&history[1..], &changes(column)).map(Feedback::Level))
    }
}

/// A column of the design that follows from the regressand.
struct OwnLag {
    coefficient: usize,
    feedback: Feedback,
    /// Its value in the latest period so far.
    latest: Estimate,
}

/// What a forecast starts from.
pub struct Outlook {
    /// The sample's rows from earliest to latest, and their regressand.
    order: Vec<u32>,
    history: Vec<f64>,
    own_lags: Vec<OwnLag>,
    /// For each period ahead, with stand-ins for the columns that follow from the regressand.
    pub links: Vec<Estimate>,
}

impl Outlook {
    pub fn new(model: &Arc<Model>, request: &ForecastRequest, scope: &dyn Scope) -> Result<Outlook> {
        let order: Vec<u32> =
            model.unbroken_order(model.timing(request.timing), scope)?.into_iter().map(|row| row as u32).collect();
        let in_order = |column: Column| column.take(&order).numbers().map_or(Vec::new(), |values| values.to_vec());
        let history = in_order(Column::Number(model.sample_regressand()));
        let own_lag = |coefficient: usize| {
            let column = in_order(model.design_column(coefficient));
            Some(OwnLag {
                coefficient,
                feedback: Feedback::of(&column, &history)?,
                latest: model.known(*column.last()?),
            })
        };
        let own_lags: Vec<OwnLag> = (0..model.coefficients().len()).filter_map(own_lag).collect();
        let future = Future { model, request, scope, order: &order }.frame(&own_lags)?;
        Ok(Outlook { order, history, own_lags, links: model.predict_link(&future)? })
    }

    pub fn feedback(&self, coefficient: usize) -> Option<Feedback> {
        self.own_lags.iter().find(|own| own.coefficient == coefficient).map(|own| own.feedback)
    }
}

pub fn forecast(model: &Arc<Model>, request: &ForecastRequest, scope: &dyn Scope) -> Result<Forecast> {
    model.require_least_squares("forecast")?;
    if model.spec.weights.is_some() || !model.spec.formula.absorbed.is_empty() {
        return Err(Code::Prediction
            .error("a forecast needs a model with no weights and no absorbed effects")
            .hint("write seasons as regressors, as in `factor(month)`"));
    }
    let too_short = || Code::Prediction.error(format!("`{}` has too few rows to measure the noise", model.name));
    let sigma = model.measure(Measure::Sigma).filter(|_| model.nobs() > 3).ok_or_else(too_short)?;
    let timing = model.timing(request.timing);
    let Outlook { order, history, mut own_lags, links } = Outlook::new(model, request, scope)?;

    let mut steps: Vec<Estimate> = Vec::new();
    for (ahead, link) in links.into_iter().enumerate() {
        scope.control().proceed()?;
        let earlier = |lag: usize| match ahead.checked_sub(lag) {
            Some(index) => steps[index].clone(),
            None => model.known(history[history.len() + ahead - lag]),
        };
        let mut step = link.clone();
        for own in &mut own_lags {
            own.latest = match own.feedback {
                Feedback::Lag(lag) => earlier(lag),
                Feedback::Change(lag) => &earlier(lag) - &earlier(lag + 1),
                Feedback::Level(lag) => &own.latest + &earlier(lag),
            };
            // The link holds a stand-in for this column.
            let slope = Estimate::coefficient(model.clone(), own.coefficient);
            let excess = own.latest.value - link.gradient()?[own.coefficient];
            step = &step + &slope.combine(&own.latest, slope.value * excess, [excess, slope.value]);
        }
        if !step.value.is_finite() || !step.is_estimable() {
            return Err(Code::Prediction
                .error(format!("`{}` has no forecast for period {} after its sample", model.name, ahead + 1))
                .hint("a regressor may be missing or undefined there, or break the tie between collinear terms"));
        }
        steps.push(&step + &model.future_noise(ahead, sigma));
    }
    let times = timing.time.and_then(|time| {
        let past = model.in_sample(time, scope).ok()?.take(&order);
        let cells = [&past, &continued(&past, request.horizon)?].map(cells_of).concat();
        Some((time.clone(), Column::from_cells(&cells)))
    });
    Ok(Forecast { steps, history, times })
}

fn cells_of(column: &Column) -> Vec<Cell> {
    (0..column.len()).map(|row| column.cell(row)).collect()
}

/// Finds the regressors' inputs in the periods ahead.
struct Future<'a> {
    model: &'a Model,
    request: &'a ForecastRequest<'a>,
    scope: &'a dyn Scope,
    /// The sample's rows from earliest to latest.
    order: &'a [u32],
}

impl Future<'_> {
    /// An input that only the regressand's own lags read keeps its last value.
    fn frame(&self, own_lags: &[OwnLag]) -> Result<Frame> {
        let (model, horizon) = (self.model, self.request.horizon);
        let is_other = |index: &usize| own_lags.iter().all(|own| own.coefficient != *index);
        let parts = (0..model.coefficients().len()).filter(is_other).flat_map(|it| &model.coefficients()[it].parts);
        let variables = parts.map(|part| part.regressor).chain(model.plan.offsets.iter().copied());
        let needed: IndexSet<Arc<str>> = variables.flat_map(|variable| model.frozen_at(variable).names()).collect();
        let (mut frame, mut used) = (Frame::new(model.frame.name.clone(), horizon), Vec::new());
        for name in model.inputs() {
            let past = model.sample_frame.find(&name)?.column()?.take(self.order);
            let column = if needed.contains(&name) {
                self.input(&name, &past, &mut used)?
            } else {
                past.take(&vec![past.len() as u32 - 1; horizon])
            };
            frame.put(Variable::new(name, column));
        }
        match self.request.given.iter().find(|(name, _)| !used.contains(name)) {
            None => Ok(frame),
            Some((name, _)) => Err(Code::UnknownName
                .error(format!("a forecast of `{}` takes no values of `{name}`", model.name))
                .suggest(name, &needed)),
        }
    }

    fn input(&self, name: &str, past: &Column, used: &mut Vec<Arc<str>>) -> Result<Column> {
        let horizon = self.request.horizon;
        if let Some(given) = self.given(name, horizon, used)? {
            return Ok(given);
        }
        if let Some(next) = continued(past, horizon) {
            return Ok(next);
        }
        let Some((source, series, lag)) = past.numbers().and_then(|past| self.source_of(name, past)) else {
            return Err(self.unknown(name, 1, name));
        };
        let mut cells: Vec<Cell> = series[series.len() - lag..].iter().copied().map(Cell::Number).collect();
        match self.given(&source, horizon.saturating_sub(lag), used)? {
            Some(given) => cells.extend(cells_of(&given)),
            None if horizon > lag => return Err(self.unknown(name, lag + 1, &source)),
            None => {}
        }
        Ok(Column::from_cells(&cells[..horizon]))
    }

    /// The first `count` of the author's values for a variable.
    fn given(&self, name: &str, count: usize, used: &mut Vec<Arc<str>>) -> Result<Option<Column>> {
        let Some((own, values)) = self.request.given.iter().find(|(own, _)| **own == *name) else { return Ok(None) };
        used.push(own.clone());
        if values.len() != 1 && (values.len() < count || values.len() >= self.order.len().max(count + 1)) {
            return Err(Code::Prediction
                .error(format!("`{name}` has {} values, for {count} periods ahead", values.len()))
                .hint("give one for each period after the sample, or one for all"));
        }
        Ok(Some(values.take(&Vec::from_iter((0..count).map(|ahead| ahead.min(values.len() - 1) as u32)))))
    }

    /// The name and values of the series that an input is a lag of, and that lag.
    fn source_of(&self, name: &str, past: &[f64]) -> Option<(String, Vec<f64>, usize)> {
        let model = self.model;
        let written = model.spec.formula_variables().flat_map(Expr::parts).find(|part| part.to_string() == name);
        let written = written.and_then(arguments_of);
        let is_call = written.is_some();
        let candidates: Vec<Expr> = match written {
            Some(call) => vec![call.ok()?.optional("x")?.clone()],
            None => {
                // A column that ends in a missing value may be a lead, which knows the future.
                let is_whole = |it: &&Variable| it.column().is_ok_and(|column| !column.is_missing(column.len() - 1));
                model.frame.variables().iter().filter(is_whole).map(|it| Expr::name(it.name.clone())).collect()
            }
        };
        let with_lag = |expr: &Expr| {
            let series = model.in_sample(expr, self.scope).ok()?.take(self.order).numbers()?.to_vec();
            let lag = if is_call && series == past { 0 } else { lag_between(&series, past)? };
            Some((expr.as_name().map_or_else(|| expr.to_string(), |name| name.to_string()), series, lag))
        };
        candidates.iter().filter_map(with_lag).max_by_key(|(_, _, lag)| *lag)
    }

    fn unknown(&self, name: &str, ahead: usize, source: &str) -> Diagnostic {
        let model = &self.model.name;
        let error =
            Code::Prediction.error(format!("`{name}` is not known in period {ahead} after the sample of `{model}`"));
        let is_outcome = self.model.spec.formula.regressand.names().iter().any(|own| **own == *source);
        if is_outcome {
            return error.hint("a forecast is iterated only through plain lags of the regressand");
        }
        let source = spell_name(source);
        error.hint(format!("give future values, as in `forecast({model}, 2, {source} = c(1, 2))`, or use longer lags"))
    }
}
