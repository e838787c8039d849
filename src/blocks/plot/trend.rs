//! `fit`: a least-squares line or curve through each series, on the scales of the axes.

use std::sync::Arc;

use super::Draft;
use super::fitted::{Line, spot_of};
use super::options::either;
use super::sheet::{Facet, Sheet};
use crate::diagnostic::Result;
use crate::exhibit::figure::{Color, Form, Mark, Scale, extent};
use crate::expr::statistics::quantile;
use crate::frame::{Column, Frame, Variable};
use crate::model::{Formula, Model, Plan, Refusal, Spec};
use crate::syntax::Expr;

#[derive(Clone, Copy)]
enum Trend {
    Polynomial(i32),
    Spline,
}

const LINEAR: Option<Trend> = Some(Trend::Polynomial(1));
const TRENDS: [(&str, Option<Trend>); 7] = [
    ("linear", LINEAR),
    ("lm", LINEAR),
    ("ols", LINEAR),
    ("quadratic", Some(Trend::Polynomial(2))),
    ("cubic", Some(Trend::Polynomial(3))),
    ("smooth", Some(Trend::Spline)),
    ("none", None),
];

pub fn add_trends(draft: &mut Draft, sheet: &Sheet, facet: &Facet, marks: &mut Vec<Mark>) -> Result<()> {
    let Some(field) = either(draft.body, ["fit", "line"])? else { return Ok(()) };
    let flag = field.flag().map(|is_wanted| LINEAR.filter(|_| is_wanted));
    let chosen =
        flag.or_else(|_| field.choice(&TRENDS).map_err(|error| error.hint("a model's line comes from `models`")));
    let Some(trend) = chosen? else { return Ok(()) };
    [&sheet.x, &sheet.y].into_iter().try_for_each(|quantity| quantity.require_numbers("`fit`"))?;
    let has_band = draft.flag("band", !draft.is_sequence)?;
    let shape = match trend {
        Trend::Polynomial(1) => "straight line",
        Trend::Polynomial(2) => "quadratic",
        Trend::Polynomial(_) => "cubic",
        Trend::Spline => "natural cubic spline",
    };
    let scale = if draft.logs.contains(&true) { " on the scales of the axes" } else { "" };
    let lead = if facet.groups.len() > 1 { "Each fit" } else { "The fit" };
    draft.note(format!(
        "{lead} is a {shape}, by least squares{scale}{}.",
        if has_band { ", with robust standard errors" } else { "" }
    ));
    for group in &facet.groups {
        let Some((line, level)) = fit(draft, trend, sheet, &group.rows)? else {
            draft.note(format!("No fit is drawn where {} takes too few values.", sheet.x.name));
            continue;
        };
        let course = line.course([&sheet.x.axis, &sheet.y.axis]);
        draft.findings.push(format!("the fitted line{} {course}", draft.whose(&facet.title, group.series)));
        group.series.into_iter().for_each(|series| draft.show_in_key(series, line.form()));
        let alone = if marks.iter().any(|mark| mark.form == Form::Curve) { Color::Ink } else { Color::Series(1) };
        marks.extend(line.marks(draft, group.style(alone), has_band.then_some(level)));
    }
    Ok(())
}

/// The line and the level of its intervals, unless the rows cannot determine it.
fn fit(draft: &Draft, trend: Trend, sheet: &Sheet, rows: &[u32]) -> Result<Option<(Line, f64)>> {
    let [across, up] = [&sheet.x.axis.scale, &sheet.y.axis.scale];
    let Some([low, high]) = extent(sheet.x.at(rows).map(|x| across.forward(x))).filter(|[low, high]| low < high) else {
        return Ok(None);
    };
    // From −1 to 1, where powers stay well apart.
    let places: Vec<f64> = sheet.x.at(rows).map(|x| 2.0 * (across.forward(x) - low) / (high - low) - 1.0).collect();
    let basis = basis(trend, &places);
    let names: Vec<String> = (1..=basis.len()).map(|place| format!("x{place}")).collect();
    let design = |places: &[f64]| {
        let mut frame = Frame::new("", places.len());
        for (name, term) in names.iter().zip(&basis) {
            frame.insert(Variable::new(name.as_str(), Column::from_numbers(places.iter().map(|x| term(*x)).collect())));
        }
        frame
    };
    let mut frame = design(&places);
    frame.insert(Variable::new("y", Column::from_numbers(sheet.y.at(rows).map(|y| up.forward(y)).collect())));
    let formula = Formula::additive(Expr::name("y"), names.iter().map(|name| Expr::name(name.as_str())));
    let model: Arc<Model> =
        match Plan::new("fit", Spec::new(formula))?.estimate(Arc::new(frame), draft.context.scope().control()) {
            Ok(model) if (0..=basis.len()).all(|place| model.dropped(place).is_none()) => model,
            Ok(_) | Err(Refusal::Inestimable(_)) => return Ok(None),
            Err(Refusal::Fault(error)) => return Err(error),
        };
    let grid = Scale::Linear.steps([-1.0, 1.0], 81);
    let spots = grid.iter().zip(model.predict_link(&design(&grid))?).map(|(place, link)| {
        let mut spot = spot_of(across.back(low + (high - low) * (place + 1.0) / 2.0), &link, &model);
        (spot.y, spot.interval) = (up.back(spot.y), spot.interval.map(|ends| ends.map(|end| up.back(end))));
        spot
    });
    Ok(Some((Line { spots: spots.collect(), is_discrete: false }, model.spec.level)))
}

/// The regressors, as functions of x. A spline has up to five knots, at the quantiles that Harrell recommends.
fn basis(trend: Trend, places: &[f64]) -> Vec<Box<dyn Fn(f64) -> f64>> {
    let power = |power: i32| Box::new(move |x: f64| x.powi(power)) as Box<dyn Fn(f64) -> f64>;
    if let Trend::Polynomial(degree) = trend {
        return (1..=degree).map(power).collect();
    }
    let mut places = places.to_vec();
    let shares: &[f64] = if places.len() < 50 { &[0.1, 0.5, 0.9] } else { &[0.05, 0.275, 0.5, 0.725, 0.95] };
    let mut knots: Vec<f64> = shares.iter().map(|share| quantile(&mut places, *share)).collect();
    knots.dedup();
    let [ref inner @ .., next_to_last, last] = knots[..] else { return vec![power(1)] };
    let ramp = move |x: f64, knot: f64| ((x - knot).max(0.0).powi(3) - (x - last).max(0.0).powi(3)) / (last - knot);
    let bend = |&knot: &f64| Box::new(move |x| ramp(x, knot) - ramp(x, next_to_last)) as Box<dyn Fn(f64) -> f64>;
    [power(1)].into_iter().chain(inner.iter().map(bend)).collect()
}
