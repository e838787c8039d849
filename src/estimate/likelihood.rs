//! Poisson, logit and probit by Fisher scoring, each step a weighted least squares.
//!
//! Under separation the steps never shrink. They settle on a combination of the columns that is zero for some rows and,
//! for all others, points to the bound where the outcome lies. Such a step proves that there is no maximum, whatever
//! mix of regressors and fixed effects it is made of, so every step is checked for it.

use super::dense::add_scaled;
use super::design::map_tasks;
use super::failure::{Failure, Result};
use super::linear::{Solution, solve};
use super::null_space::Dependency;
use super::{Family, Fit, Problem};
use crate::control::Control;

const MOST_STEPS: usize = 200;

/// The least-squares problem whose solution is the next step.
#[derive(Clone, Debug, Default)]
pub struct Working {
    residuals: Vec<f64>,
    weights: Vec<f64>,
    deviance: f64,
}

impl Working {
    fn at(problem: &Problem, predictors: &[f64]) -> Working {
        const TASK_ROWS: usize = 1 << 15;
        let rows = problem.rows();
        let parts = map_tasks(rows.div_ceil(TASK_ROWS), 4 * rows, &|task| {
            let mut part = Working::default();
            for (row, predictor) in predictors.iter().enumerate().skip(task * TASK_ROWS).take(TASK_ROWS) {
                let own = problem.family.contribution(problem.outcome[row], *predictor);
                // A row that is fitted absurdly badly would otherwise have a residual that drowns all others.
                let information = own.information.max(1e-7 * own.score.abs());
                part.residuals.push(own.score / information);
                part.weights.push(problem.weight(row) * information);
                part.deviance += problem.weight(row) * own.deviance;
            }
            part
        });
        Working {
            residuals: parts.iter().flat_map(|part| &part.residuals).copied().collect(),
            weights: parts.iter().flat_map(|part| &part.weights).copied().collect(),
            deviance: parts.iter().map(|part| part.deviance).sum(),
        }
    }

    pub fn problem<'a>(&'a self, problem: &Problem<'a>) -> Problem<'a> {
        Problem { outcome: &self.residuals, weights: Some(&self.weights), offset: None, ..problem.clone() }
    }
}

/// Values of the parameters, or a change in them, with the rows' linear predictors that follow.
struct Point {
    coefficients: Vec<f64>,
    effects: Vec<Vec<f64>>,
    predictors: Vec<f64>,
}

impl Point {
    fn of(problem: &Problem, solution: &Solution) -> Point {
        let (coefficients, effects) = (solution.coefficients(), solution.fixed_effects());
        Point { predictors: problem.combine(&coefficients, &effects), coefficients, effects }
    }

    fn advance(&mut self, share: f64, step: &Point) {
        add_scaled(&mut self.coefficients, share, &step.coefficients);
        add_scaled(&mut self.predictors, share, &step.predictors);
        self.effects.iter_mut().zip(&step.effects).for_each(|(effects, step)| add_scaled(effects, share, step));
    }
}

pub fn maximise(problem: &Problem, control: &Control) -> Result<Fit> {
    let (mut point, dropped) = start(problem, control)?;
    // What is collinear is settled once, before any weight has become extreme.
    let mut tolerances = vec![0.0; problem.regressors.len()];
    dropped.iter().for_each(|dependency| tolerances[dependency.column] = f64::INFINITY);
    let mut working = Working::at(problem, &point.predictors);
    let mut previous_size = f64::INFINITY;
    for _ in 0..MOST_STEPS {
        let solution = solve(&working.problem(problem), &|column| tolerances[column], control)?;
        let step = Point::of(problem, &solution);
        let largest = step.predictors.iter().fold(0.0_f64, |largest, change| largest.max(change.abs()));
        check_separation(problem, &step, largest)?;
        let squares = step.predictors.iter().zip(&working.weights).map(|(change, weight)| weight * change * change);
        let size = (squares.sum::<f64>() / working.weights.iter().sum::<f64>()).sqrt();
        if largest < 1e-4 && (size < 1e-9 || (size < 1e-6 && size >= previous_size)) {
            if (0..tolerances.len()).any(|column| tolerances[column] == 0.0 && !solution.is_kept(column)) {
                break;
            }
            point.advance(1.0, &step);
            let fit = Fit::new(problem, solution, dropped);
            let (coefficients, effects, deviance) = (point.coefficients, point.effects, working.deviance);
            return Ok(Fit { coefficients, effects, deviance, working: Some(working), ..fit });
        }
        previous_size = size;
        working = descend(problem, &mut point, &step, &working)?;
    }
    Err(Failure::LikelihoodDiverged)
}

/// Regresses the link of the outcomes, each pulled halfway to the middle so that it is finite.
fn start(problem: &Problem, control: &Control) -> Result<(Point, Vec<Dependency>)> {
    let middle = match problem.family {
        Family::Poisson => Some(problem.weighted_mean(|row| problem.outcome[row])).filter(|m| *m > 0.0).unwrap_or(1.0),
        _ => 0.5,
    };
    let guesses: Vec<f64> = problem.outcome.iter().map(|y| problem.family.link((y + middle) / 2.0)).collect();
    let mut working = Working::at(problem, &guesses);
    add_scaled(&mut working.residuals, 1.0, &guesses);
    let first = Problem { offset: problem.offset, ..working.problem(problem) };
    let solution = solve(&first, &|_| problem.tolerance, control)?;
    let mut point = Point::of(problem, &solution);
    add_scaled(&mut point.predictors, 1.0, problem.offset.unwrap_or_default());
    Ok((point, Dependency::all(&first, &solution)))
}

/// Takes the step, and halves it until the deviance is no worse beyond rounding.
fn descend(problem: &Problem, point: &mut Point, step: &Point, from: &Working) -> Result<Working> {
    let allowed = from.deviance + 1e-10 * (from.deviance.abs() + from.weights.iter().sum::<f64>());
    let mut trial = vec![0.0; problem.rows()];
    for halvings in 0..60 {
        let share = 0.5_f64.powi(halvings);
        trial.copy_from_slice(&point.predictors);
        add_scaled(&mut trial, share, &step.predictors);
        let working = Working::at(problem, &trial);
        if working.deviance <= allowed {
            point.advance(share, step);
            return Ok(working);
        }
    }
    Err(Failure::LikelihoodDiverged)
}

fn check_separation(problem: &Problem, step: &Point, largest: f64) -> Result<()> {
    let scale = largest.min(1.0);
    let is_towards_bound = |row: usize| step.predictors[row] * problem.family.bound(problem.outcome[row]) > 0.0;
    let moved_by = |share: f64| (0..problem.rows()).filter(move |&row| step.predictors[row].abs() > share * scale);
    if largest < 1e-3 || !moved_by(1e-8).all(is_towards_bound) {
        return Ok(());
    }
    let matters = |column: &usize| {
        let mut alone = vec![0.0; step.coefficients.len()];
        alone[*column] = step.coefficients[*column];
        problem.combine(&alone, &[]).iter().any(|part| part.abs() > 1e-4 * scale)
    };
    let columns = (0..step.coefficients.len()).filter(matters).collect();
    Err(Failure::Separated { rows: moved_by(1e-4).collect(), columns })
}
