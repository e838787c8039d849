//! Generalised linear models by Newton's method, each step a weighted least squares.

use super::absorb::absorbed_rank;
use super::dense::{add_scaled, pseudo_random};
use super::failure::{Failure, Result};
use super::family::{Family, tabulated};
use super::fitted::Fit;
use super::linear::{Solution, solve, solve_roughly};
use super::null_space::LinearDependency;
use super::problem::{Problem, Source};
use super::separation;
use super::subsample::fit_rows;
use super::working::{Curvature, Point, Working};
use crate::control::Control;

const MOST_STEPS: usize = 200;
/// A sample's fit that leaves more steps than this to take was a poor start.
const FEW_STEPS: usize = 6;
/// How accurately the first steps, which are far from the maximum, absorb the effects, and how many may be so rough.
const ROUGH: f64 = 1e-5;
const ROUGH_STEPS: usize = 4;

pub fn maximise(problem: &Problem, family: &dyn Family, control: &Control) -> Result<Fit> {
    if let Some(point) = start_from_sample(problem, family, control)
        && let Ok(fit) = climb(problem, family, (point, Vec::new()), FEW_STEPS, control)
    {
        return Ok(fit);
    }
    climb(problem, family, start(problem, family, control)?, MOST_STEPS, control)
}

fn climb(
    problem: &Problem,
    family: &dyn Family,
    (mut point, dropped): (Point, Vec<LinearDependency>),
    most_steps: usize,
    control: &Control,
) -> Result<Fit> {
    // What is collinear is settled once, before any weight has become extreme.
    let mut kept = vec![true; problem.regressors.len()];
    dropped.iter().for_each(|dependency| kept[dependency.column] = false);
    let mut working = Working::at(problem, family, &point.predictors, Curvature::Observed);
    let reached = match iterate(problem, family, (&mut point, &mut working), &kept, most_steps, control) {
        Err(failure @ (Failure::Cancelled | Failure::Separated { .. })) => return Err(failure),
        reached => reached,
    };
    separation::search(problem, &working.perfectly_predicted(problem), &kept, control)?;
    let mut solution = reached.map_err(|_| Failure::LikelihoodDiverged)?;
    if !family.is_canonical() {
        let curvature = if problem.has_observed_information { Curvature::Observed } else { Curvature::Expected };
        working = Working::at(problem, family, &point.predictors, curvature);
        solution = solve(&working.problem(problem), Some(&kept), control)?;
    }
    if (0..kept.len()).any(|column| kept[column] && !solution.is_kept(column)) {
        return Err(Failure::LikelihoodDiverged);
    }
    let (fit, deviance) = (Fit::new(problem, solution, dropped, absorbed_rank(problem, control)?), working.deviance);
    Ok(Fit { coefficients: point.coefficients, effects: point.effects, deviance, working: Some(working), ..fit })
}

/// Moves `point` to the maximum, and returns the regression that gave the last step.
fn iterate(
    problem: &Problem,
    family: &dyn Family,
    (point, working): (&mut Point, &mut Working),
    kept: &[bool],
    most_steps: usize,
    control: &Control,
) -> Result<Solution> {
    let (mut previous_size, mut largest) = (f64::INFINITY, f64::INFINITY);
    for count in 0..most_steps {
        if largest > 0.05
            && let Some(shift) = shift_of_groups(problem, family, working)
        {
            *working = descend(problem, family, point, &shift, working)?;
        }
        let is_rough = problem.absorbed.len() > 1 && count < ROUGH_STEPS && previous_size > 1e-2;
        let solution = match is_rough {
            true => solve_roughly(&working.problem(problem), Some(kept), ROUGH, control)?,
            false => solve(&working.problem(problem), Some(kept), control)?,
        };
        let step = Point::of(problem, &solution);
        separation::check(problem, &step)?;
        let size = working.size_of(&step);
        largest = step.largest();
        if !is_rough && largest < 1e-4 && (size < 1e-8 || (size < 1e-6 && size >= previous_size)) {
            point.advance(1.0, &step);
            return Ok(solution);
        }
        previous_size = size;
        *working = descend(problem, family, point, &step, working)?;
    }
    Err(Failure::LikelihoodDiverged)
}

/// Moves each effect of the largest factor to its own maximum. Its groups are small, so their effects are the last
/// that Newton's steps would settle.
fn shift_of_groups(problem: &Problem, family: &dyn Family, working: &Working) -> Option<Point> {
    let (exact, index) = (family.exact_shift()?, problem.largest_factor()?);
    let factor = problem.absorbed[index];
    let mut sums = vec![[0.0; 2]; factor.levels];
    for ((&code, residual), weight) in factor.codes.iter().zip(&working.residuals).zip(&working.weights) {
        add_scaled(&mut sums[code as usize], *weight, &[*residual, 1.0]);
    }
    let shifts = sums.into_iter().map(|[score, weight]| exact(score / weight));
    let shifts: Vec<f64> = shifts.map(|shift| if shift.is_finite() { shift } else { 0.0 }).collect();
    let predictors = factor.codes.iter().map(|&code| shifts[code as usize]).collect();
    let mut effects = vec![Vec::new(); index];
    effects.push(shifts);
    Some(Point { coefficients: Vec::new(), effects, predictors })
}

/// The fit to an eighth of many rows, which is near enough for each step to double the digits. Columns that are not
/// collinear in a sample are not so in the whole.
fn start_from_sample(problem: &Problem, family: &dyn Family, control: &Control) -> Option<Point> {
    const RUN: usize = 32;
    if !problem.absorbed.is_empty() || problem.rows() < 20_000.max(2000 * problem.regressors.len()) {
        return None;
    }
    let start = |stretch: usize| RUN * (8 * stretch + pseudo_random(0, stretch).to_bits() as usize % 8);
    let rows = (0..problem.rows() / (8 * RUN)).flat_map(|stretch| start(stretch)..start(stretch) + RUN);
    let fit = fit_rows(problem, rows.map(|row| row as u32).collect(), &|sample| {
        // Stored columns are copied, so that each step need not pick their rows again.
        let copy =
            |(own, whole): (&Source, &Source)| matches!(whole, Source::Values(_)).then(|| own.to_vec(sample.rows()));
        let copies: Vec<Option<Vec<f64>>> = sample.regressors.iter().zip(&problem.regressors).map(copy).collect();
        let regressors =
            copies.iter().zip(&sample.regressors).map(|(copy, own)| copy.as_deref().map_or(*own, Source::Values));
        maximise(&Problem { regressors: regressors.collect(), ..sample.clone() }, family, control)
    });
    let coefficients = fit.ok().filter(|fit| fit.dropped.is_empty())?.coefficients;
    Some(Point { predictors: problem.predictors(&coefficients, &[]), coefficients, effects: Vec::new() })
}

/// Regresses the link of the outcomes, each pulled halfway to the middle so that it is finite.
fn start(problem: &Problem, family: &dyn Family, control: &Control) -> Result<(Point, Vec<LinearDependency>)> {
    let middle = family.starting_mean(problem.weighted_mean(|row| problem.outcome[row]));
    let guess = tabulated(problem.rows(), |outcome| family.predictor_for((outcome + middle) / 2.0));
    let guesses: Vec<f64> = problem.outcome.iter().map(|outcome| guess(*outcome)).collect();
    let mut working = Working::at(problem, family, &guesses, Curvature::Expected);
    add_scaled(&mut working.residuals, 1.0, &guesses);
    let first = Problem { offset: problem.offset, ..working.problem(problem) };
    let solution = solve_roughly(&first, None, ROUGH, control)?;
    let mut point = Point::of(problem, &solution);
    add_scaled(&mut point.predictors, 1.0, problem.offset.unwrap_or_default());
    Ok((point, LinearDependency::all(&first, &solution)))
}

/// Takes the step, and halves it until the deviance is no worse beyond rounding.
pub fn descend(
    problem: &Problem,
    family: &dyn Family,
    point: &mut Point,
    step: &Point,
    from: &Working,
) -> Result<Working> {
    let allowed = from.deviance + 1e-10 * (from.deviance.abs() + from.total_weight);
    for halvings in 0..60 {
        let share = 0.5_f64.powi(halvings);
        let trial = |row: usize| point.predictors[row] + share * step.predictors[row];
        let working = Working::with(problem, family, trial, Curvature::Observed);
        if working.deviance <= allowed {
            point.advance(share, step);
            return Ok(working);
        }
    }
    Err(Failure::LikelihoodDiverged)
}
