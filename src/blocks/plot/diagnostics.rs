//! Residuals, and the partial regression of Frisch, Waugh and Lovell.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::data::PlotData;
use super::fitted_line::FittedLine;
use super::keys;
use super::layer::Datum;
use super::quantity::Quantity;
use super::scatter::dots;
use super::xy;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::exhibit::figure::{Color, Mark, Style, extent};
use crate::exhibit::{Rich, label, number};
use crate::expr::parameters_of;
use crate::frame::{Column, Frame, Variable};
use crate::model::{Formula, GroupSlope, Grouping, Model, Plan, Spec};
use crate::syntax::Expr;
use crate::words::plots as say;

/// Of some values for a model's whole sample, those of the rows in `frame`.
fn values_in(values: &[f64], model: &Model, frame: &Frame) -> Arc<Vec<f64>> {
    let indices = frame.rows().indices_in(model.sample_frame().rows()).unwrap_or_default();
    Arc::new(indices.iter().map(|index| values[*index as usize]).collect())
}

/// The models, of which `y` may only name the regressand.
fn models_of_y(builder: &FigureBuilder) -> Result<Vec<Arc<Model>>> {
    let models = builder.required_models()?;
    let is_other = |y: &Expr| models.iter().all(|model| model.spec.formula.regressand != *y);
    let Some(y) = builder.axis_exprs(1)?.into_iter().find(is_other) else { return Ok(models) };
    let error = Code::Plot.error(format!("this plot shows residuals of `{}`", models[0].spec.formula.regressand));
    Err(error.at(y.span).hint("leave `y` out"))
}

pub fn residuals(builder: &mut FigureBuilder) -> Result<()> {
    let models = models_of_y(builder)?;
    let exprs = builder.axis_exprs(0)?;
    let mut plots = Vec::new();
    builder.require_room((models.len() * exprs.len()) as f64)?;
    for model in &models {
        let frame = builder.context.sample(builder.block, model)?;
        let values_in = |values: &[f64]| values_in(values, model, &frame);
        let outcome = label::with_units(&model.spec.formula.regressand, &frame);
        let [residual, fitted] =
            [say::RESIDUAL_OF, say::FITTED].map(|phrase| builder.words.fill(phrase, &[("y", &outcome)]));
        let y = Quantity::computed(builder, 1, residual, values_in(&model.sample_residuals()))?;
        let xs = match exprs.is_empty() {
            true => vec![Quantity::computed(builder, 0, fitted, values_in(&model.sample_fitted()))?],
            false => exprs.iter().map(|expr| Quantity::of(builder, 0, expr, &frame)).collect::<Result<_>>()?,
        };
        let title = builder.model_name(model, &models).unwrap_or_default();
        plots.extend(xs.into_iter().map(|x| PlotData { title: title.clone(), ..PlotData::new(&frame, x, y.clone()) }));
    }
    let phrase = if plots[0].y.given_title.is_some() { say::SCATTER_PLOT } else { say::RESIDUAL_PLOT };
    xy::set_subject(builder, phrase, &plots);
    builder.add_rule(1, 0.0);
    xy::draw(builder, &plots, &[], dots)
}

pub fn partial(builder: &mut FigureBuilder) -> Result<()> {
    let models = models_of_y(builder)?;
    let terms = builder.axis_exprs(0)?;
    let mut subjects = Vec::new();
    builder.require_room((models.len() * terms.len()) as f64)?;
    for model in &models {
        if !model.spec.estimator.is_projection() || model.spec.has_instruments() {
            let error =
                Code::Plot.error(format!("a partial plot shows ordinary least squares, which `{}` is not", model.name));
            return Err(error.hint("`kind: predictions` shows any model"));
        }
        let first = (0..model.coefficients().len()).find(|index| model.coefficients()[*index].term.is_some());
        let indices = match terms.is_empty() {
            true => vec![first.ok_or_else(|| Code::Plot.error(format!("`{}` has no regressor", model.name)))?],
            false => terms.iter().map(|term| coefficient_of(model, term)).collect::<Result<_>>()?,
        };
        for index in indices {
            subjects.push(add_partial(builder, model, index, builder.model_name(model, &models).unwrap_or_default())?);
        }
    }
    builder.set_subject(say::PARTIAL_PLOT, &builder.words.list(&subjects));
    Ok(())
}

fn coefficient_of(model: &Model, term: &Expr) -> Result<usize> {
    let names = |indices: Vec<usize>| indices.into_iter().map(|index| model.coefficients()[index].name.clone());
    let indices = parameters_of(model, term);
    let error = match indices[..] {
        [index] if model.coefficients().get(index).is_some_and(|coefficient| coefficient.term.is_some()) => {
            return Ok(index);
        }
        [] | [_] => Code::UnknownName
            .error(format!("`{}` has no term `{term}`", model.name))
            .suggest(&term.to_string(), names((0..model.coefficients().len()).collect())),
        _ => Code::Plot
            .error(format!("`{term}` has {} coefficients, and a partial plot shows one", indices.len()))
            .hint(format!("name one in backticks, as in `` `{}` ``", model.coefficients()[indices[0]].name)),
    };
    Err(error.at(term.span))
}

/// Adds a panel, and says what it shows.
fn add_partial(builder: &mut FigureBuilder, model: &Arc<Model>, index: usize, title: Rich) -> Result<String> {
    let name = label::coefficient(model, index, builder.words);
    let slope = model.estimate(index).filter(|slope| slope.is_estimable()).ok_or_else(|| {
        Code::Plot
            .error(format!(
                "nothing is left of `{}` once the other regressors of `{}` are taken out",
                model.coefficients()[index].name,
                model.name
            ))
            .hint("it is collinear with them")
    })?;
    let across = residualize(builder, model, index)?;
    // The theorem: the regressand's own residual is the slope times the regressor's, plus the model's residual.
    let up: Vec<f64> =
        across.iter().zip(model.sample_residuals().iter()).map(|(x, rest)| slope.value * x + rest).collect();
    let frame = builder.context.sample(builder.block, model)?;
    let values_in = |values: &[f64]| values_in(values, model, &frame);
    let outcome = label::with_units(&model.spec.formula.regressand, &frame);
    let x =
        Quantity::computed(builder, 0, builder.words.fill(say::PARTIALLED, &[("name", &name)]), values_in(&across))?;
    let y = Quantity::computed(builder, 1, builder.words.fill(say::PARTIALLED, &[("name", &outcome)]), values_in(&up))?;
    let inference = slope.inference().ok();
    let prediction =
        |x: f64| Datum { x, y: slope.value * x, interval: inference.map(|ends| [ends.low * x, ends.high * x]) };
    let [low, high] = extent(x.values.iter().copied()).unwrap_or_default();
    let line =
        FittedLine { predictions: [low, 0.0_f64.clamp(low, high), high].map(prediction).into(), is_discrete: false };
    let controls =
        if model.spec.formula.absorbed.is_empty() { say::OTHER_REGRESSORS } else { say::OTHER_REGRESSORS_AND_EFFECTS };
    let phrase = if model.spec.weights.is_some() { say::BOTH_WEIGHTED_RESIDUALS } else { say::BOTH_RESIDUALS };
    builder.note(phrase, &[("controls", &builder.words.get(controls))]);
    let value = number::plain(slope.value);
    let [in_note, in_description] =
        [say::THE_SLOPE, say::THE_LINES_SLOPE].map(|noun| builder.for_group(builder.words.get(noun), &title, None));
    builder.note(say::SLOPE, &[("subject", &in_note), ("value", &value), ("name", &name)]);
    let level = builder.flag(&keys::BAND, true)?.then_some(model.spec.level);
    let add_marks = |builder: &mut FigureBuilder, plot: &PlotData, color| {
        let mut panels = dots(builder, plot, color)?;
        let color = if builder.colors.entries.is_empty() { Color::Series(1) } else { Color::Ink };
        let marks: Vec<Mark> = line.marks(builder, Style::plain(color), level);
        panels.iter_mut().for_each(|(_, own)| own.extend(marks.clone()));
        Ok(panels)
    };
    let (up, across) = (y.given_title.as_ref().unwrap_or(&outcome), x.given_title.as_ref().unwrap_or(&name));
    let subject = builder.words.fill(say::AGAINST, &[("y", up), ("x", across)]);
    xy::draw(builder, &[PlotData { title, frame, x, y }], &[], add_marks)?;
    builder.describe(say::SLOPE, &[("subject", &in_description), ("value", &value), ("name", &name)]);
    Ok(subject)
}

/// The residual of one column of the design on all the others, with the model's weights and fixed effects.
fn residualize(builder: &FigureBuilder, model: &Arc<Model>, index: usize) -> Result<Arc<Vec<f64>>> {
    let (control, sample) = (builder.context.scope().control(), model.sample_frame());
    let count = model.coefficients().len();
    control.reserve(8.0 * model.nobs() as f64 * count as f64, || "this partial plot".into())?;
    let mut frame = Frame::new("", model.nobs());
    let mut add = |column: Column| {
        let name = format!("v{}", frame.variables().len());
        frame.insert(Variable::new(name.as_str(), column));
        Expr::name(name)
    };
    let regressand = add(model.design_column(index));
    let is_other = |other: &usize| {
        *other != index && model.coefficients()[*other].term.is_some() && model.dropped(*other).is_none()
    };
    let others: Vec<Expr> = (0..count).filter(is_other).map(|other| add(model.design_column(other))).collect();
    let mut formula = Formula { intercept: model.spec.formula.intercept, ..Formula::additive(regressand, others) };
    let mut column = |variable: &Expr| {
        builder.env(sample).column(&model.frozen(variable)).map(&mut add).map_err(Diagnostic::detached)
    };
    for effect in &model.spec.formula.absorbed {
        formula.absorbed.push(Grouping { variables: effect.variables.iter().map(&mut column).collect::<Result<_>>()? });
    }
    for slope in &model.spec.formula.slopes {
        formula.slopes.push(GroupSlope { variable: column(&slope.variable)?, ..*slope });
    }
    if formula.terms.is_empty() && formula.absorbed.is_empty() && !formula.intercept {
        return Ok(model.design_column(index).numbers().cloned().unwrap_or_default());
    }
    let weights = model.sample_weights().map(|weights| add(Column::Number(weights)));
    let spec = Spec { weights, tolerance: model.spec.tolerance, ..Spec::new(formula) };
    Ok(Plan::new("partial", spec)?.estimate(Arc::new(frame), control)?.sample_residuals())
}
