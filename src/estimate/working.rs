//! One step of Newton's method: the weighted regression that gives it, and the point that it moves.

use std::ops::Range;

use super::dense::{add_scaled, long_dot, vectorised};
use super::family::{Contribution, Family};
use super::linear::Solution;
use super::parallel::{CHUNK_ROWS, TASK_ROWS, map_parts, reduce_rows, sum_rows};
use super::problem::{Fill, Problem, Source};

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
        Working::with(problem, family, Source::Values(predictors), curvature)
    }

    pub fn with(problem: &Problem, family: &dyn Family, source: Source, curvature: Curvature) -> Working {
        let (mut residuals, mut weights) = (vec![0.0; problem.rows()], vec![0.0; problem.rows()]);
        let parts = residuals.chunks_mut(TASK_ROWS).zip(weights.chunks_mut(TASK_ROWS));
        let sums = map_parts(parts.collect(), |first, (residuals, weights)| {
            let (mut predictors, mut own, mut sums) = ([0.0; CHUNK_ROWS], Contribution::zeros(), [0.0; 2]);
            let chunks = residuals.chunks_mut(CHUNK_ROWS).zip(weights.chunks_mut(CHUNK_ROWS));
            for (start, (residuals, weights)) in (first..).step_by(CHUNK_ROWS).zip(chunks) {
                let count = residuals.len();
                let predictors = source.values(start, &mut predictors[..count]);
                family.contributions(&problem.outcome[start..], predictors, &mut own);
                let informations = if curvature == Curvature::Observed { &own.curvature } else { &own.information };
                let (given, weights) = (&problem.weights_from(start)[..count], &mut weights[..count]);
                vectorised(
                    #[inline(always)]
                    || {
                        for row in 0..count.min(CHUNK_ROWS) {
                            // A row that is fitted absurdly badly would otherwise have a residual that drowns all others.
                            let information = informations[row].max(1e-7 * own.score[row].abs());
                            (residuals[row], weights[row]) = (own.score[row] / information, given[row] * information);
                        }
                        sums[0] += long_dot(given, &own.deviance);
                        sums[1] += long_dot(weights, &[1.0; CHUNK_ROWS]);
                    },
                );
            }
            sums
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
        self.weights.iter().enumerate().map(|(row, weight)| *weight < faint && problem.bound(row) != 0.0).collect()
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

/// The predictors after a share of a step from a point.
pub struct Trial<'a>(pub &'a Point, pub f64, pub &'a Point);

impl Fill for Trial<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        let Trial(point, share, step) = *self;
        Source::Values(&point.predictors).fill(start, out);
        add_scaled(out, share, &step.predictors[start..]);
    }
}
