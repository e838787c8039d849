//! One step of Newton's method: the weighted regression that gives it, and the point that it moves.

use std::ops::Range;

use super::dense::add_scaled;
use super::family::Family;
use super::linear::Solution;
use super::parallel::{TASK_ROWS, map_parts, reduce_rows, sum_rows};
use super::problem::Problem;

/// Without a canonical link they differ: steps need the first to converge quickly and standard errors use the second.
#[derive(Clone, Copy, PartialEq)]
pub enum Curvature {
    Observed,
    Expected,
}

/// The least-squares problem whose solution is the next step.
#[derive(Clone, Debug, Default)]
pub struct Working {
    pub residuals: Vec<f64>,
    pub weights: Vec<f64>,
    pub deviance: f64,
    pub total_weight: f64,
}

impl Working {
    pub fn at(problem: &Problem, family: &dyn Family, predictors: &[f64], curvature: Curvature) -> Working {
        Working::with(problem, family, |row| predictors[row], curvature)
    }

    pub fn with(
        problem: &Problem,
        family: &dyn Family,
        predictor: impl Fn(usize) -> f64 + Sync,
        curvature: Curvature,
    ) -> Working {
        let (mut residuals, mut weights) = (vec![0.0; problem.rows()], vec![0.0; problem.rows()]);
        let parts = residuals.chunks_mut(TASK_ROWS).zip(weights.chunks_mut(TASK_ROWS));
        let sums = map_parts(parts.collect(), |first, (residuals, weights)| {
            let (mut deviance, mut total_weight) = (0.0, 0.0);
            for (row, (residual, weight)) in (first..).zip(residuals.iter_mut().zip(weights)) {
                let own = family.contribution(problem.outcome[row], predictor(row));
                let information = if curvature == Curvature::Observed { own.curvature } else { own.information };
                // A row that is fitted absurdly badly would otherwise have a residual that drowns all others.
                let information = information.max(1e-7 * own.score.abs());
                (*residual, *weight) = (own.score / information, problem.weight(row) * information);
                deviance += problem.weight(row) * own.deviance;
                total_weight += *weight;
            }
            [deviance, total_weight]
        });
        let [deviance, total_weight] = [0, 1].map(|index| sums.iter().map(|part| part[index]).sum());
        Working { residuals, weights, deviance, total_weight }
    }

    /// The weighted root mean square of a step's changes to the predictors.
    pub fn size_of(&self, step: &Point) -> f64 {
        let square = |row: usize| self.weights[row] * step.predictors[row] * step.predictors[row];
        (sum_rows(self.weights.len(), square) / self.total_weight).sqrt()
    }

    pub fn perfectly_predicted(&self, problem: &Problem) -> Vec<bool> {
        let faint = 1e-7 * self.total_weight / self.weights.len() as f64;
        let is_bound = (0..problem.rows()).map(|row| problem.bound(row) != 0.0);
        is_bound.zip(&self.weights).map(|(is_bound, weight)| is_bound && *weight < faint).collect()
    }

    pub fn problem<'a>(&'a self, problem: &Problem<'a>) -> Problem<'a> {
        Problem { outcome: &self.residuals, weights: Some(&self.weights), offset: None, ..problem.clone() }
    }
}

/// Values of the parameters, or a change in them, with the rows' linear predictors that follow.
pub struct Point {
    pub coefficients: Vec<f64>,
    pub effects: Vec<Vec<f64>>,
    pub predictors: Vec<f64>,
}

impl Point {
    pub fn of(problem: &Problem, solution: &Solution) -> Point {
        let (coefficients, effects) = (solution.coefficients(), solution.fixed_effects());
        Point { predictors: problem.combine(&coefficients, &effects), coefficients, effects }
    }

    pub fn largest(&self) -> f64 {
        let larger = |largest: f64, predictor: &f64| if predictor.abs() > largest { predictor.abs() } else { largest };
        reduce_rows(
            self.predictors.len(),
            |part: Range<usize>| self.predictors[part].iter().fold(0.0, larger),
            f64::max,
        )
    }

    pub fn advance(&mut self, share: f64, step: &Point) {
        add_scaled(&mut self.coefficients, share, &step.coefficients);
        map_parts(self.predictors.chunks_mut(TASK_ROWS).collect(), |first, part: &mut [f64]| {
            add_scaled(part, share, &step.predictors[first..]);
        });
        self.effects.iter_mut().zip(&step.effects).for_each(|(effects, step)| add_scaled(effects, share, step));
    }
}
