//! Autocorrelations, lag by lag.

use super::builder::{FigureBuilder, PanelRows};
use super::data::joined;
use super::keys;
use super::layer::{Datum, Layer, Shape};
use super::quantity::Quantity;
use crate::diagnostic::{Code, Result};
use crate::estimate::Reference;
use crate::exhibit::figure::{Geom, Scale};
use crate::exhibit::{Rich, label, number};
use crate::frame::{Column, Frame, Variable};
use crate::syntax::{Argument, Expr, ExprKind};
use crate::words::plots as say;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.models()?;
    // Rows outside a model's sample stay, so that its residuals keep their distances.
    let frame = builder.context.subset(builder.block, builder.context.data(builder.block, &models)?)?;
    let exprs = match keys::X.is_in(builder.body) || models.is_empty() {
        true => builder.required_exprs(0)?,
        false => models.iter().map(|model| Expr::call("residuals", [Expr::name(&*model.name)])).collect(),
    };
    builder.require_room(exprs.len() as f64)?;
    let is_partial = keys::PARTIAL.value(builder.body)?;
    let level = keys::LEVEL.value(builder.body)?;
    let noun = builder.words.get(if is_partial { say::PARTIAL_AUTOCORRELATION } else { say::AUTOCORRELATION });
    let axes = [
        builder.axis(0, builder.words.get(say::LAG).into(), Scale::Whole)?,
        builder.axis(1, noun.into(), Scale::Linear)?,
    ];
    let mut names = Vec::new();
    for (index, expr) in exprs.iter().enumerate() {
        let mut x = Quantity::of(builder, 0, expr, &frame)?;
        x.require_numbers("an autocorrelation")?;
        if !keys::X.is_in(builder.body) {
            let regressand = label::variable(&models[index].spec.formula.regressand, &frame);
            x.name = builder.words.fill(say::RESIDUAL_OF, &[("y", &regressand)]);
            if models.len() > 1 {
                x.name = builder.model_title(&models[index], &models).plain();
            }
        }
        let title = if exprs.len() > 1 { joined(Rich::default(), x.name.clone()) } else { Rich::default() };
        for facet in builder.facets(&title, &frame, &[], Geom::Estimates)? {
            let mut layers = Vec::new();
            for group in &facet.groups {
                let values: Vec<f64> = x.at(&group.rows).collect();
                let count = values.iter().filter(|value| !value.is_nan()).count();
                let mut heights = correlations(builder, expr, values, frame.take(group.rows.clone()))?;
                if is_partial {
                    heights = partial(&heights);
                }
                let bound = Reference::Normal.critical_value(level) / (count as f64).sqrt();
                let ends = [0.5, heights.len() as f64 + 0.5];
                layers.extend([-bound, bound].map(|y| Layer::new(Shape::Reference, ends.map(|x| Datum::new(x, y)))));
                let data = heights.iter().enumerate().map(|(lag, height)| Datum::new(lag as f64 + 1.0, *height));
                let layer = builder.layer_of(group.series, Shape::Spikes, data.collect());
                describe(builder, &builder.for_group(noun, &facet.title, group.series), &layer, bound);
                layers.push(layer);
            }
            let marks = builder.layer_marks(&layers, &axes[0].scale)?;
            let source = PanelRows::new(frame.take(facet.rows()), None);
            builder.add_panel(facet.title, axes.clone(), marks, source);
        }
        names.push(x.name);
    }
    builder.add_rule(1, 0.0);
    builder.note(say::NO_AUTOCORRELATION, &[("level", &number::percent(level))]);
    builder.subject = builder.words.fill(say::BY_LAG, &[("noun", &noun), ("what", &builder.words.list(&names))]);
    Ok(())
}

fn describe(builder: &mut FigureBuilder, subject: &str, layer: &Layer, bound: f64) {
    let beyond = layer.data.iter().filter(|datum| datum.y.abs() > bound).count();
    let (first, bound) = (number::plain(layer.data[0].y), number::plain(bound));
    builder.describe(
        say::BEYOND_BOUNDS,
        &[("subject", &subject), ("first", &first), ("bound", &bound), ("count", &beyond), ("lags", &layer.data.len())],
    );
}

/// From lag 1. A lag with no pair of values has none.
fn correlations(builder: &FigureBuilder, expr: &Expr, values: Vec<f64>, mut frame: Frame) -> Result<Vec<f64>> {
    let known: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    if known.iter().all(|value| *value == known[0]) {
        return Err(Code::Plot
            .error(format!("an autocorrelation needs two different values of `{expr}`"))
            .at(expr.span));
    }
    let name = format!("({expr})");
    frame.insert(Variable::new(name.as_str(), Column::from_numbers(values.clone())));
    let mut order = Vec::new();
    for (parameter, key) in [("time", keys::TIME), ("by", keys::GROUP)] {
        order.extend(key.get(builder.body)?.map(|value| Argument { name: Some(parameter.into()), value }));
    }
    let usual = (10.0 * libm::log10(values.len() as f64)) as usize;
    let lags = keys::LAGS.get(builder.body)?.unwrap_or(usual).min(values.len() - 1);
    let at_lag = |lag: usize| {
        let given = [Expr::name(name.as_str()), Expr::number(lag as f64)].map(|value| Argument { name: None, value });
        let call = Expr { kind: ExprKind::Call("acf".into(), [&given[..], &order].concat()), span: expr.span };
        match builder.env(&frame).evaluate(&call) {
            Err(error) if error.code == Code::NoRows => Ok(f64::NAN),
            other => other?.to_number(),
        }
    };
    let mut all = (1..=lags).map(at_lag).collect::<Result<Vec<f64>>>()?;
    all.truncate(all.iter().rposition(|value| !value.is_nan()).map_or(0, |last| last + 1));
    if all.first().is_none_or(|first| first.is_nan()) {
        return Err(Code::Plot.error(format!("`{expr}` has no two values that follow each other")).at(expr.span));
    }
    Ok(all)
}

/// By the recursion of Durbin and Levinson.
fn partial(correlations: &[f64]) -> Vec<f64> {
    let (mut partials, mut weights): (Vec<f64>, Vec<f64>) = Default::default();
    for (lag, correlation) in correlations.iter().enumerate() {
        let predicted: f64 = weights.iter().zip(correlations[..lag].iter().rev()).map(|(weight, r)| weight * r).sum();
        let explained: f64 = weights.iter().zip(correlations).map(|(weight, r)| weight * r).sum();
        let last = (correlation - predicted) / (1.0 - explained);
        let updated = weights.iter().zip(weights.iter().rev()).map(|(weight, mirrored)| weight - last * mirrored);
        weights = updated.chain([last]).collect();
        partials.push(last);
    }
    partials
}
