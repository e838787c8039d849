//! Generalised linear models by Newton's method, each step a weighted least squares.

use super::absorb::absorbed_rank;
use super::dense::{add_scaled, pseudo_random};
use super::failure::{Failure, Result};
use super::family::{Family, tabulated};
use super::fitted::Fit;
use super::linear::Solution;
use super::null_space::LinearDependency;
use super::parallel::both;
use super::problem::{Problem, Source};
use super::separation;
use super::steps::Steps;
use super::subsample::fit_rows;
use super::working::{Curvature, Point, Trial, Working};
use crate::control::Control;

const MOST_STEPS: usize = 200;
/// A sample's fit that leaves more steps than this to take was a poor start.
const FEW_STEPS: usize = 6;
/// How many steps may be rough. Only exact ones are sure to show separation.
const ROUGH_STEPS: usize = 8;
/// A step of this size leaves nothing to do.
const NEGLIGIBLE: f64 = 1e-8;

pub fn maximise(problem: &Problem, family: &dyn Family, control: &Control) -> Result<Fit> {
    let values = problem.rows() * problem.absorbed.len();
    let (steps, rank) = both(values, || Steps::new(problem, control), || absorbed_rank(problem, control));
    let climb = Climb { problem, family, steps, absorbed_rank: rank? };
    if let Some(point) = start_from_sample(problem, family, control)
        && let Ok(fit) = climb.start_at((point, Vec::new()), FEW_STEPS)
    {
        return Ok(fit);
    }
    climb.start_at(start(problem, family, &climb.steps)?, MOST_STEPS)
}

struct Climb<'a> {
    problem: &'a Problem<'a>,
    family: &'a dyn Family,
    steps: Steps<'a>,
    absorbed_rank: usize,
}

impl Climb<'_> {
    fn start_at(&self, (mut point, dropped): (Point, Vec<LinearDependency>), most_steps: usize) -> Result<Fit> {
        let Climb { problem, family, .. } = *self;
        // What is collinear is settled once, before any weight has become extreme.
        let mut kept = vec![true; problem.regressors.len()];
        dropped.iter().for_each(|dependency| kept[dependency.column] = false);
        let mut working = Working::at(problem, family, &point.predictors, Curvature::Observed);
        let reached = match self.iterate(&mut point, &mut working, &kept, most_steps) {
            Err(failure @ (Failure::Cancelled | Failure::Separated { .. })) => return Err(failure),
            reached => reached,
        };
        separation::search(problem, &working.perfectly_predicted(problem), &kept, self.steps.control)?;
        let mut solution = reached.map_err(|_| Failure::LikelihoodDiverged)?;
        if !family.is_canonical() {
            let curvature = if problem.has_observed_information { Curvature::Observed } else { Curvature::Expected };
            working = Working::at(problem, family, &point.predictors, curvature);
            solution = self.steps.exact(&working.problem(problem), &kept)?;
        }
        if (0..kept.len()).any(|column| kept[column] && !solution.is_kept(column)) {
            return Err(Failure::LikelihoodDiverged);
        }
        let (fit, deviance) = (Fit::new(problem, solution, dropped, self.absorbed_rank), working.deviance);
        Ok(Fit { coefficients: point.coefficients, effects: point.effects, deviance, working: Some(working), ..fit })
    }

    /// Moves `point` to the maximum, and returns the regression that gave the last step, which is an exact one.
    fn iterate(&self, point: &mut Point, working: &mut Working, kept: &[bool], most_steps: usize) -> Result<Solution> {
        let Climb { problem, family, ref steps, .. } = *self;
        // The last step's regression, its size, and that size over the one before it.
        let (mut earlier, mut previous_size, mut shrinkage) = (None, f64::INFINITY, 0.0);
        let mut largest = f64::INFINITY;
        for count in 0..most_steps {
            if largest > 0.05
                && let Some(shift) = shift_of_groups(problem, family, working)
            {
                *working = descend(problem, family, point, &shift, working)?;
            }
            let may_be_last = previous_size < 1e-6 || (count > 1 && previous_size * shrinkage < NEGLIGIBLE);
            let may_be_rough = !problem.absorbed.is_empty() && count < ROUGH_STEPS && !may_be_last;
            let regression = working.problem(problem);
            // The regressors' effects stay good while the weights change little, and the steps shrink fast.
            let usable = earlier.take().filter(|_| may_be_rough && previous_size < 0.2 && shrinkage < 0.3);
            let (solution, is_exact) = match usable.map(|it| steps.light(&regression, kept, it, previous_size)) {
                Some(Ok(solution)) => (solution, false),
                _ if may_be_rough && previous_size > 1e-2 => (steps.rough(&regression, Some(kept))?, false),
                _ => (steps.exact(&regression, kept)?, true),
            };
            let step = Point::of(problem, &solution);
            separation::check(problem, &step)?;
            let size = working.size_of(&step);
            largest = step.largest();
            if is_exact && largest < 1e-4 && (size < NEGLIGIBLE || (size < 1e-6 && size >= previous_size)) {
                point.advance(1.0, &step);
                return Ok(solution);
            }
            (earlier, previous_size, shrinkage) = (Some(solution), size, size / previous_size);
            *working = descend(problem, family, point, &step, working)?;
        }
        Err(Failure::LikelihoodDiverged)
    }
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
fn start(problem: &Problem, family: &dyn Family, steps: &Steps) -> Result<(Point, Vec<LinearDependency>)> {
    let middle = family.starting_mean(problem.weighted_mean(|row| problem.outcome[row]));
    let guess = tabulated(problem.rows(), |outcome| family.predictor_for((outcome + middle) / 2.0));
    let guesses: Vec<f64> = problem.outcome.iter().map(|outcome| guess(*outcome)).collect();
    let mut working = Working::at(problem, family, &guesses, Curvature::Expected);
    add_scaled(&mut working.residuals, 1.0, &guesses);
    let first = Problem { offset: problem.offset, ..working.problem(problem) };
    let solution = steps.rough(&first, None)?;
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
        let working = Working::with(problem, family, Source::Computed(&Trial(point, share, step)), Curvature::Observed);
        if working.deviance <= allowed {
            point.advance(share, step);
            return Ok(working);
        }
    }
    Err(Failure::LikelihoodDiverged)
}
