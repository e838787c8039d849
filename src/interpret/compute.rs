//! The number that a claim reports, and its interval by the delta method.

use super::claim::{Claim, Form, Reach};
use super::statement::Scale;
use super::variables::{Measure, ModelVariables, Original, Profile, with_number};
use crate::expr::{Estimate, Fitted};

#[derive(Clone, Copy)]
pub struct Number {
    pub scale: Scale,
    pub value: f64,
    /// `None` where the model gives no standard error.
    pub interval: Option<[f64; 2]>,
}

/// `None` when it is not estimable.
pub fn number(variables: &ModelVariables, claim: &Claim) -> Option<Number> {
    let number = match claim.form {
        Form::Turn { .. } => turning_point(variables, &claim.profiles[0], claim.varied[0])?,
        Form::Prediction(_) => prediction(variables, &variables.predict(&claim.profiles).ok()?.pop()?)?,
        _ if claim.reach == Reach::Average => average(variables, claim)?,
        _ => comparison(variables, claim.form, &variables.predict(&claim.profiles).ok()?)?,
    };
    let interval = number.interval.filter(|ends| ends.iter().all(|end| end.is_finite()));
    number.value.is_finite().then_some(Number { interval, ..number })
}

fn on_scale(estimate: &Estimate, scale: Scale, convert: impl Fn(f64) -> f64) -> Option<Number> {
    estimate.is_estimable().then(|| {
        let inference = estimate.inference().ok().filter(|inference| inference.se > 0.0);
        let is_noise = inference.is_some_and(|inference| estimate.value.abs() < 1e-10 * inference.se);
        let interval = inference.map(|inference| [convert(inference.low), convert(inference.high)]);
        Number { scale, value: convert(if is_noise { 0.0 } else { estimate.value }), interval }
    })
}

/// On the regressand's scale, with a probability in percent.
fn prediction(variables: &ModelVariables, link: &Estimate) -> Option<Number> {
    let is_probability = variables.outcome.measure == Measure::Probability;
    let (scale, times) = if is_probability { (Scale::PercentagePoints, 100.0) } else { (Scale::Units, 1.0) };
    on_scale(&variables.model.response(link), scale, |value| times * value)
}

/// The weighted sum of two or four predictions: of probabilities for a logit or probit, and else of x′b.
pub fn difference(variables: &ModelVariables, links: &[Estimate]) -> Estimate {
    if let [_, _, _, _] = links {
        return &difference(variables, &links[2..]) - &difference(variables, &links[..2]);
    }
    if variables.needs_profile() {
        &variables.model.response(&links[1]) - &variables.model.response(&links[0])
    } else {
        &links[1] - &links[0]
    }
}

fn comparison(variables: &ModelVariables, form: Form, links: &[Estimate]) -> Option<Number> {
    if variables.needs_profile() && !links.iter().all(Estimate::is_estimable) {
        return None;
    }
    let runs = links.chunks(form.run().len());
    let share = 1.0 / runs.len() as f64;
    let sum = runs.map(|run| difference(variables, run)).reduce(|sum, next| &sum + &next)?;
    as_difference(&sum.scaled(share), variables.outcome.measure)
}

pub fn as_difference(difference: &Estimate, measure: Measure) -> Option<Number> {
    match measure {
        Measure::Units | Measure::Index => on_scale(difference, Scale::Units, |value| value),
        Measure::Log(multiple) => on_scale(difference, Scale::Percent, |value| 100.0 * libm::expm1(value / multiple)),
        Measure::Mean => on_scale(difference, Scale::Percent, |value| 100.0 * libm::expm1(value)),
        Measure::Probability => on_scale(difference, Scale::PercentagePoints, |value| 100.0 * value),
    }
}

/// Every row takes each of the two levels in turn, or takes one step from its own value.
fn averages(variables: &ModelVariables, claim: &Claim, shift: f64) -> Option<[Estimate; 2]> {
    let among = claim.given.iter().map(|&index| (index, claim.profiles[0][index])).collect();
    let differing = (0..variables.len()).filter(|&index| claim.profiles[0][index] != claim.profiles[1][index]);
    let differing: Vec<usize> = differing.collect();
    let side = |side: usize| {
        let moved = |index: usize, original: &Original| match claim.form {
            Form::Step(step, _) if side == 1 && differing.contains(&variables.home(index)) => {
                Some(original.column_of(original.column.numbers()?.iter().map(|value| step.exactly_after(*value))))
            }
            Form::Step(..) => None,
            _ => variables.constant(&claim.profiles[side], &differing, index),
        };
        variables.average(&among, &moved, shift).ok()
    };
    Some([side(0)?, side(1)?])
}

fn average(variables: &ModelVariables, claim: &Claim) -> Option<Number> {
    let [from, to] = averages(variables, claim, 0.0)?;
    let log = |mean: &Estimate| mean.chain(mean.value.ln(), 1.0 / mean.value);
    match variables.outcome.measure {
        Measure::Mean => as_difference(&(&log(&to) - &log(&from)), Measure::Mean),
        Measure::Index => as_difference(&(&to - &from), Measure::Probability),
        measure => as_difference(&(&to - &from), measure),
    }
}

/// The same comparison for the lowest `count` categories of an ordered outcome, in percentage points.
pub fn lower_categories(variables: &ModelVariables, claim: &Claim, count: usize) -> Option<Vec<f64>> {
    let (model, run) = (&variables.model, claim.form.run());
    let (cuts, inverse) = (&model.estimates()[model.coefficients().len()..], model.link().ok()?.inverse);
    let above = |cut: &f64| {
        let shift = cuts.last()? - cut;
        if claim.reach == Reach::Average {
            return averages(variables, claim, shift).map(|[from, to]| to.value - from.value);
        }
        let links = variables.predict(&claim.profiles).ok()?;
        let parts = links.iter().zip(run.iter().cycle()).map(|(link, weight)| weight * inverse(link.value + shift).0);
        Some(parts.sum::<f64>() * run.len() as f64 / links.len() as f64)
    };
    let above = [Some(0.0)].into_iter().chain(cuts[..count].iter().map(above)).collect::<Option<Vec<f64>>>()?;
    let points = above.windows(2).map(|pair| 100.0 * (pair[0] - pair[1]));
    Some(points.map(|points| if points.abs() < 1e-7 { 0.0 } else { points }).collect())
}

/// The slope of x′b in one variable at each point, by central differences.
pub fn slopes(variables: &ModelVariables, base: &Profile, index: usize, points: &[f64]) -> Option<Vec<Estimate>> {
    let reach = 1e-4 * variables[index].spread()?.width;
    let at = |value: f64| with_number(base, index, value);
    let profiles: Vec<Profile> = points.iter().flat_map(|point| [at(point - reach), at(point + reach)]).collect();
    let predictions = variables.predict(&profiles).ok()?;
    Some(predictions.chunks(2).map(|pair| (&pair[1] - &pair[0]).scaled(0.5 / reach)).collect())
}

/// The slope is zero there, so the point moves by −(change in slope) / curvature when the coefficients move.
fn turning_point(variables: &ModelVariables, profile: &Profile, index: usize) -> Option<Number> {
    let (value, reach) = (profile[index].number()?, 1e-2 * variables[index].spread()?.width);
    let slopes = slopes(variables, profile, index, &[value - reach, value, value + reach])?;
    let curvature = (slopes[2].value - slopes[0].value) / (2.0 * reach);
    on_scale(&slopes[1].chain(value, -1.0 / curvature), Scale::Units, |value| value)
}
