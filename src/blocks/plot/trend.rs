//! `fit`: a least-squares line or curve through each series, on the scales of the axes.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::data::{Facet, PlotData};
use super::fitted_line::FittedLine;
use super::keys::{self, Trend};
use super::layer::Datum;
use crate::diagnostic::{Code, Result};
use crate::estimate::{Loess, Reference};
use crate::exhibit::figure::{Color, Geom, Mark, Scale, extent};
use crate::exhibit::number;
use crate::expr::statistics::quantile;
use crate::frame::{Column, Frame, Variable};
use crate::model::{Formula, Model, Plan, Refusal, Spec};
use crate::syntax::Expr;
use crate::words::plots as say;

const LOESS_LEVEL: f64 = 0.95;

pub fn add_trends(builder: &mut FigureBuilder, plot: &PlotData, facet: &Facet, marks: &mut Vec<Mark>) -> Result<()> {
    let trend = keys::FIT.value(builder.body)?;
    if let Some(field) = keys::SPAN.field(builder.body).filter(|_| !matches!(trend, Some(Trend::Loess))) {
        return Err(Code::ConflictingKeys.error("`span` does nothing without `fit: loess`").at(field.span));
    }
    let Some(trend) = trend else { return Ok(()) };
    [&plot.x, &plot.y].into_iter().try_for_each(|quantity| quantity.require_numbers("`fit`"))?;
    let has_band = builder.flag(&keys::BAND, !builder.is_sequence)?;
    let share = number::percent(keys::SPAN.value(builder.body)?);
    let shape = match trend {
        Trend::Polynomial(1) => say::STRAIGHT_LINE,
        Trend::Polynomial(2) => say::QUADRATIC,
        Trend::Polynomial(_) => say::CUBIC,
        Trend::Spline => say::SPLINE,
        Trend::Loess => say::LOESS,
    };
    let method = if builder.logs.contains(&true) { say::LEAST_SQUARES_ON_AXES } else { say::LEAST_SQUARES };
    let subject = if facet.groups.len() > 1 { say::EACH_FIT } else { say::THE_FIT };
    let [subject, shape, method] =
        [subject, shape, method].map(|phrase| builder.words.fill(phrase, &[("share", &share)]));
    let phrase = match trend {
        _ if !has_band => say::FIT,
        Trend::Loess => say::FIT_WITH_CLASSICAL_BAND,
        _ => say::FIT_WITH_BAND,
    };
    builder.note(phrase, &[("subject", &subject), ("shape", &shape), ("method", &method)]);
    for group in &facet.groups {
        let Some((line, level)) = fit(builder, trend, plot, &group.rows)? else {
            builder.note(say::NO_FIT, &[("x", &plot.x.name)]);
            continue;
        };
        let subject = builder.for_group(builder.words.get(say::THE_FITTED_LINE), &facet.title, group.series);
        line.describe(builder, &subject, plot);
        if let Some(series) = group.series {
            builder.add_to_swatch(series, line.geom());
        }
        let alone = if marks.iter().any(|mark| mark.geom == Geom::Curve) { Color::Ink } else { Color::Series(1) };
        marks.extend(line.marks(builder, group.style(alone), has_band.then_some(level)));
    }
    Ok(())
}

/// The line and the level of its intervals, unless the rows cannot determine it.
fn fit(builder: &FigureBuilder, trend: Trend, plot: &PlotData, rows: &[u32]) -> Result<Option<(FittedLine, f64)>> {
    let [across, up] = [&plot.x.axis.scale, &plot.y.axis.scale];
    let Some([low, high]) = extent(plot.x.at(rows).map(|x| across.forward(x))).filter(|[low, high]| low < high) else {
        return Ok(None);
    };
    // On a scale from −1 to 1, the powers of x are far from collinear.
    let xs: Vec<f64> = plot.x.at(rows).map(|x| 2.0 * (across.forward(x) - low) / (high - low) - 1.0).collect();
    let in_units = |mut prediction: Datum| {
        prediction.x = across.back(low + (high - low) * (prediction.x + 1.0) / 2.0);
        (prediction.y, prediction.interval) =
            (up.back(prediction.y), prediction.interval.map(|ends| ends.map(|end| up.back(end))));
        prediction
    };
    let line = |predictions: Vec<Datum>| FittedLine {
        predictions: predictions.into_iter().map(in_units).collect(),
        is_discrete: false,
    };
    if matches!(trend, Trend::Loess) {
        let points = xs.iter().zip(plot.y.at(rows)).map(|(x, y)| [*x, up.forward(y)]).collect();
        return Ok(loess(points, keys::SPAN.value(builder.body)?).map(|predictions| (line(predictions), LOESS_LEVEL)));
    }
    let basis = basis(trend, &xs);
    let names: Vec<String> = (1..=basis.len()).map(|index| format!("x{index}")).collect();
    let design = |xs: &[f64]| {
        let mut frame = Frame::new("", xs.len());
        for (name, term) in names.iter().zip(&basis) {
            frame.insert(Variable::new(name.as_str(), Column::from_numbers(xs.iter().map(|x| term(*x)).collect())));
        }
        frame
    };
    let mut frame = design(&xs);
    frame.insert(Variable::new("y", Column::from_numbers(plot.y.at(rows).map(|y| up.forward(y)).collect())));
    let formula = Formula::additive(Expr::name("y"), names.iter().map(|name| Expr::name(name.as_str())));
    let model: Arc<Model> =
        match Plan::new("fit", Spec::new(formula))?.estimate(Arc::new(frame), builder.context.scope().control()) {
            Ok(model) if (0..=basis.len()).all(|index| model.dropped(index).is_none()) => model,
            Ok(_) | Err(Refusal::Inestimable(_)) => return Ok(None),
            Err(Refusal::Fault(error)) => return Err(error),
        };
    let grid = Scale::Linear.steps([-1.0, 1.0], 81);
    let links = model.predict_link(&design(&grid))?;
    let predictions = grid.iter().zip(links).map(|(x, link)| Datum::from_link(*x, &link, &model));
    Ok(Some((line(predictions.collect()), model.spec.level)))
}

/// For x from −1 to 1.
fn loess(mut points: Vec<[f64; 2]>, span: f64) -> Option<Vec<Datum>> {
    points.sort_by(|left, right| left[0].total_cmp(&right[0]));
    let fit = Loess::fit(&points, span)?;
    let critical = Reference::Student(fit.df).critical_value(LOESS_LEVEL);
    let prediction = |x: f64| {
        let (y, reach) = (fit.height(x), critical * fit.standard_error(x));
        Datum { x, y, interval: Some([y - reach, y + reach]) }
    };
    Some(Scale::Linear.steps([-1.0, 1.0], 201).into_iter().map(prediction).collect())
}

/// The regressors, as functions of x. A spline has up to five knots, at the quantiles that Harrell recommends.
fn basis(trend: Trend, xs: &[f64]) -> Vec<Box<dyn Fn(f64) -> f64>> {
    let power = |power: i32| Box::new(move |x: f64| x.powi(power)) as Box<dyn Fn(f64) -> f64>;
    if let Trend::Polynomial(degree) = trend {
        return (1..=degree).map(power).collect();
    }
    let mut xs = xs.to_vec();
    let shares: &[f64] = if xs.len() < 50 { &[0.1, 0.5, 0.9] } else { &[0.05, 0.275, 0.5, 0.725, 0.95] };
    let mut knots: Vec<f64> = shares.iter().map(|share| quantile(&mut xs, *share)).collect();
    knots.dedup();
    let [ref inner @ .., next_to_last, last] = knots[..] else { return vec![power(1)] };
    let ramp = move |x: f64, knot: f64| ((x - knot).max(0.0).powi(3) - (x - last).max(0.0).powi(3)) / (last - knot);
    let bend = |&knot: &f64| Box::new(move |x| ramp(x, knot) - ramp(x, next_to_last)) as Box<dyn Fn(f64) -> f64>;
    [power(1)].into_iter().chain(inner.iter().map(bend)).collect()
}
