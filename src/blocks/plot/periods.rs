//! Coefficients that belong to numbers, such as lags and event times, drawn along the horizontal axis.

use std::sync::Arc;

use indexmap::IndexMap;

use super::builder::{FigureBuilder, PanelRows};
use super::keys;
use super::layer::{Datum, Layer, Shape};
use crate::blocks::keys::{KEEP, RENAME};
use crate::blocks::table::CoefficientRow;
use crate::blocks::{Block, Context};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::exhibit::figure::{Axis, Scale, extent};
use crate::exhibit::{Exhibit, Rich, label, number};
use crate::expr::{Serial, event_time};
use crate::frame::Cell;
use crate::model::{Coding, Model, Part, Piece, lag_of};
use crate::syntax::Expr;
use crate::words::{Words, designs, plots as say, series};

const MOST_PERIODS: usize = 500;
const EVENT: &str = "event";

/// The coefficients of one panel differ only in a number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Family {
    /// What they are coefficients of, if the axis does not say it.
    heading: String,
    axis_title: String,
}

/// Where a coefficient stands.
pub struct Period {
    model: usize,
    coefficient: usize,
    at: f64,
    /// Where the coefficient is zero by definition.
    reference: Option<f64>,
    /// False for a plain variable, which is lag 0 only beside its other lags.
    is_numbered: bool,
    /// The names by which `x` can choose it.
    names: Vec<Arc<str>>,
}

pub type Families = IndexMap<Family, Vec<Period>>;

/// The coefficients by family, unless they are better drawn a row each.
pub fn families(builder: &FigureBuilder, models: &[Arc<Model>], rows: &[CoefficientRow]) -> Result<Option<Families>> {
    let chosen = builder.axis_exprs(0)?;
    if chosen == [Expr::name("none")] || (chosen.is_empty() && RENAME.is_in(builder.body)) {
        return Ok(None);
    }
    let (mut families, mut has_others) = (Families::new(), false);
    for (_, indices) in rows {
        for (number, index) in indices.iter().enumerate().filter_map(|(number, index)| Some((number, (*index)?))) {
            match period(&models[number], number, index, builder.words) {
                Some((family, period)) => families.entry(family).or_default().push(period),
                None => has_others = true,
            }
        }
    }
    let count = families.len();
    families.retain(|_, periods| {
        periods.iter().any(|period| period.is_numbered) && periods.iter().any(|period| period.at != periods[0].at)
    });
    let is_named = |periods: &[Period], name: &str| periods[0].names.iter().any(|own| **own == *name);
    if chosen.is_empty() && keys::CUMULATIVE.value(builder.body)? {
        let outcome = lag_of(&models[0].spec.formula.regressand).0;
        let is_own = |period: &Period| {
            let model = &models[period.model];
            let mut parts = model.coefficients().get(period.coefficient).into_iter().flat_map(|it| &it.parts);
            parts.any(|part| lag_of(&model.regressors()[part.regressor].expr).0 == outcome)
        };
        families.retain(|family, periods| family.axis_title == builder.words.get(say::LAG) && !is_own(&periods[0]));
        return Ok(Some(families).filter(|families| !families.is_empty()));
    }
    if chosen.is_empty() {
        if has_others || families.len() < count {
            // A design's overall effect is no reason to give up its event times.
            families.retain(|_, periods| is_named(periods, EVENT) && !KEEP.is_in(builder.body));
        }
        return Ok(Some(families).filter(|families| !families.is_empty()));
    }
    let is_chosen = |periods: &[Period], expr: &Expr| expr.names().iter().any(|name| is_named(periods, name));
    if let Some(expr) = chosen.iter().find(|expr| !families.values().any(|periods| is_chosen(periods, expr))) {
        let error = Code::Plot.error(format!("no two coefficients belong to lags or numeric levels of `{expr}`"));
        return Err(error.at(expr.span).hint("to show coefficients a row each, choose them with `keep`"));
    }
    families.retain(|_, periods| chosen.iter().any(|expr| is_chosen(periods, expr)));
    Ok(Some(families))
}

fn period(model: &Model, number: usize, index: usize, words: &Words) -> Option<(Family, Period)> {
    let plain =
        Period { model: number, coefficient: index, at: 0.0, reference: None, is_numbered: true, names: vec![] };
    if let Some(at) = event_time(model.parameter_name(index)).map(f64::from) {
        let family = Family { heading: String::new(), axis_title: words.get(say::EVENT_TIME).into() };
        return Some((family, Period { at, reference: Some(-1.0), names: vec![EVENT.into()], ..plain }));
    }
    let coefficient = model.coefficients().get(index)?;
    let expr_of = |part: &Part| &model.regressors()[part.regressor].expr;
    let heading = |own: &Part, first: Option<&Expr>| {
        let others = coefficient.parts.iter().filter(|part| *part != own).map(|part| {
            let name = label::variable(expr_of(part), &model.frame);
            match &part.piece {
                Piece::Level(Cell::Logical(true)) | Piece::Whole => name,
                Piece::Level(level) => format!("{name}: {}", label::level(expr_of(part), level, &model.frame)),
                Piece::Degree(degree) => format!("{name}{degree}"),
            }
        });
        let names = first.map(|expr| label::variable(expr, &model.frame)).into_iter().chain(others);
        Vec::from_iter(names).join(" × ")
    };
    let of_level = |part: &Part| {
        let (Piece::Level(level), Coding::Factor { levels }) =
            (&part.piece, &model.regressors()[part.regressor].coding)
        else {
            return None;
        };
        // A number with a name in the codebook is a code.
        let number = |cell: &Cell| label::level(expr_of(part), cell, &model.frame).parse::<f64>().ok();
        let number = |cell: &Cell| number(cell).filter(|value| value.abs() < 1e150);
        let is_numeric = levels.len() > 2 && levels.iter().all(|level| number(level).is_some());
        let at = number(level).filter(|_| is_numeric)?;
        let family =
            Family { heading: heading(part, None), axis_title: label::with_units(expr_of(part), &model.frame) };
        let reference = label::reference(model, part.regressor).and_then(|_| number(&levels[0]));
        Some((family, Period { at, reference, names: expr_of(part).names(), ..plain }))
    };
    let of_lag = |part: &Part| {
        let (series, at) = lag_of(expr_of(part));
        let is_numbered = series != expr_of(part);
        let family = Family { heading: heading(part, Some(series)), axis_title: words.get(say::LAG).into() };
        let is_lag = part.piece == Piece::Whole && (is_numbered || coefficient.parts.len() == 1);
        is_lag.then(|| (family, Period { at, is_numbered, names: series.names(), ..plain }))
    };
    coefficient.parts.iter().find_map(of_lag).or_else(|| coefficient.parts.iter().find_map(of_level))
}

/// The figure of a model's event times, for the block that defines it.
pub fn event_study(model: &Arc<Model>, block: &Block, context: &Context) -> Result<Exhibit> {
    let (mut builder, mut families) = (FigureBuilder::new(block, context)?, Families::new());
    for (family, period) in (0..model.parameter_count()).filter_map(|index| period(model, 0, index, context.words())) {
        families.entry(family).or_default().push(period);
    }
    let outcome = label::with_units(&model.spec.formula.regressand, &model.frame);
    builder.set_subject(designs::EVENT_STUDY, &outcome);
    let up = builder.axis(1, builder.words.fill(designs::DIFFERENCE_IN, &[("y", &outcome)]), Scale::Linear)?;
    draw(&mut builder, std::slice::from_ref(model), &families, &up)?;
    builder.finish()
}

/// A panel for each family, with a series for each model. `up` is the axis of the estimates.
pub fn draw(builder: &mut FigureBuilder, models: &[Arc<Model>], families: &Families, up: &Axis) -> Result<()> {
    builder.require_room(families.len() as f64)?;
    builder.is_free[1] |= !keys::SCALES.is_in(builder.body);
    let is_simultaneous = keys::SIMULTANEOUS.value(builder.body)?;
    if is_simultaneous && keys::CUMULATIVE.value(builder.body)? {
        return Err(Code::ConflictingKeys.error("cumulative sums have no simultaneous intervals"));
    }
    for (family, periods) in families {
        if periods.len() > MOST_PERIODS * models.len() {
            let error = Code::Limit.error(format!("a figure has room for {MOST_PERIODS} coefficients along an axis"));
            return Err(error.hint("choose them with `keep` or `drop`"));
        }
        let is_whole = periods.iter().all(|period| period.at.fract() == 0.0);
        let across = builder.axis(0, family.axis_title.clone(), if is_whole { Scale::Whole } else { Scale::Linear })?;
        let mut layers = Vec::new();
        for (number, model) in models.iter().enumerate() {
            let own: Vec<&Period> = periods.iter().filter(|period| period.model == number).collect();
            if !own.is_empty() {
                let indices: Vec<usize> = own.iter().map(|period| period.coefficient).collect();
                let reach = if is_simultaneous { model.simultaneous_reach(&indices) } else { None };
                let mut layer = Layer::new(Shape::Estimates, estimates(builder, model, family, &own, reach)?);
                if reach.is_some() {
                    builder.note(designs::SIMULTANEOUS, &[("level", &number::percent(model.spec.level))]);
                } else {
                    layer = layer.at_level(model.spec.level);
                }
                layers.push(Layer { name: builder.model_name(model, models), ..layer });
            }
        }
        let is_headed = families.len() > 1 || family.axis_title == builder.words.get(say::LAG);
        let title = if is_headed && !family.heading.is_empty() { Rich::text(&family.heading) } else { Rich::default() };
        let marks = builder.layer_marks(&layers, &across.scale)?;
        let noun = if keys::CUMULATIVE.value(builder.body)? { series::CUMULATIVE } else { say::THE_COEFFICIENT };
        builder.describe_layers(&layers, builder.words.get(noun), &title, [&across, up]);
        builder.add_panel(title, [across, up.clone()], marks, PanelRows::new(models[0].sample_frame().clone(), None));
    }
    builder.add_rule(1, 0.0);
    Ok(())
}

/// Intervals are the model's own, unless they are to `reach` so many standard errors.
fn estimates(
    builder: &mut FigureBuilder,
    model: &Arc<Model>,
    family: &Family,
    periods: &[&Period],
    reach: Option<f64>,
) -> Result<Vec<Datum>> {
    if keys::CUMULATIVE.value(builder.body)? {
        return multipliers(model, periods);
    }
    let mut data = Vec::new();
    let named = |at: f64| format!("{} = {}", family.axis_title, number::plain(at));
    for period in periods {
        match model.estimate(period.coefficient) {
            Some(estimate) => {
                let interval = estimate.inference().ok().map(|inference| match reach {
                    Some(reach) => [-reach, reach].map(|side| estimate.value + side * inference.se),
                    None => [inference.low, inference.high],
                });
                if interval.is_none() {
                    builder.note(designs::WITHOUT_INTERVAL, &[]);
                }
                data.push(Datum { x: period.at, y: estimate.value, interval });
            }
            None => builder.note(say::NO_COEFFICIENT, &[("name", &named(period.at))]),
        }
    }
    let [first, last] = extent(periods.iter().map(|period| period.at)).unwrap_or_default();
    let is_event = periods[0].names == [EVENT.into()];
    let is_estimated = || (0..model.parameter_count()).any(|index| &**model.parameter_name(index) == "event(-1)");
    if let Some(reference) =
        periods[0].reference.filter(|_| !is_event || ((first < -1.0 || model.findings().is_some()) && !is_estimated()))
    {
        if is_event {
            builder.note(designs::REFERENCE_PERIOD, &[]);
            builder.add_rule(0, -0.5);
        } else {
            builder.note(say::REFERENCE_LEVELS, &[("levels", &named(reference))]);
        }
        // A code such as −1000 for the never treated would squeeze the rest into a corner.
        let is_near = (first - (last - first)..=last + (last - first)).contains(&reference);
        if (is_near || is_event) && periods.iter().all(|period| period.at != reference) {
            data.push(Datum::new(reference, 0.0));
        }
    }
    data.sort_by(|left, right| left.x.total_cmp(&right.x));
    Ok(data)
}

fn multipliers(model: &Arc<Model>, periods: &[&Period]) -> Result<Vec<Datum>> {
    let parts = model.coefficients().get(periods[0].coefficient).map(|coefficient| &coefficient.parts[..]);
    let Some([Part { regressor, piece: Piece::Whole, .. }]) = parts else { return Err(no_lags()) };
    let series = lag_of(&model.regressors()[*regressor].expr).0;
    let [first, last] = extent(periods.iter().map(|period| period.at)).unwrap_or_default();
    let datum = |lag: i32| {
        let estimate = model.clone().cumulative(series, Some(lag)).map_err(Diagnostic::detached)?;
        Ok(Datum::of_estimate(lag.into(), &estimate))
    };
    (first as i32..=last as i32).take(MOST_PERIODS).map(datum).collect()
}

pub fn no_lags() -> Diagnostic {
    Code::Plot.error("`cumulative` needs two or more lags of a number").hint("name that number with `x`")
}
