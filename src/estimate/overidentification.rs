//! Whether the instruments agree with each other.

use super::covariance::Clustering;
use super::dense::{add_scaled, dot};
use super::failure::Result;
use super::fitted::Fit;
use super::fitting::fit;
use super::groups::Factor;
use super::problem::{Problem, Source};
use super::quadratic::{add_square, inverse_form, orthonormal};
use crate::control::Control;

/// A two-stage fit's residuals, and the directions among the instruments that it did not use. All are weighted.
pub struct Overidentification {
    residuals: Vec<f64>,
    /// Orthonormal.
    surplus: Vec<Vec<f64>>,
    /// The rows, less the absorbed effects.
    free_rows: usize,
}

impl Overidentification {
    pub fn new(problem: &Problem, two_stage: &Fit, control: &Control) -> Result<Overidentification> {
        let exogenous = problem.regressors.len() - problem.endogenous.len();
        let (mut projections, mut instruments) = (Vec::new(), 0);
        for source in &problem.regressors[problem.endogenous.clone()] {
            let outcome = problem.values_of(source);
            let stage = problem.on_instruments(&outcome);
            let first = fit(&stage, control)?;
            instruments = (exogenous..stage.regressors.len()).filter(|&column| !first.is_dropped(column)).count();
            projections.push(stage.predictors(&first.coefficients, &first.effects));
        }
        let mut remainders = Vec::new();
        for source in &problem.instruments {
            let outcome = problem.values_of(source);
            let mut stage = problem.on_instruments(&outcome);
            stage.regressors.truncate(exogenous);
            stage.regressors.extend(projections.iter().map(|values| Source::Values(values)));
            let mut remainder = problem.weighted(stage.residuals(&fit(&stage, control)?));
            let size = problem.weighted_sum(|row| outcome[row] * outcome[row]).sqrt();
            if size > 0.0 {
                remainder.iter_mut().for_each(|value| *value /= size);
                remainders.push(remainder);
            }
        }
        Ok(Overidentification {
            residuals: problem.weighted(problem.residuals(two_stage)),
            surplus: orthonormal(remainders, instruments.saturating_sub(projections.len())),
            free_rows: problem.rows() - two_stage.absorbed_parameters,
        })
    }

    pub fn restrictions(&self) -> usize {
        self.surplus.len()
    }

    fn moments(&self) -> Vec<f64> {
        self.surplus.iter().map(|column| dot(column, &self.residuals)).collect()
    }

    pub fn sargan(&self) -> f64 {
        let moments = self.moments();
        self.free_rows as f64 * dot(&moments, &moments) / dot(&self.residuals, &self.residuals)
    }

    /// Hansen's J of two-step GMM, computed as the score test to which it is equal. `None` if the moments' variance is
    /// singular.
    pub fn hansen(&self, clusters: &[Factor]) -> Option<f64> {
        let size = self.restrictions();
        let mut variance = vec![0.0; size * size];
        let add_scores = |sum: &mut [f64], row: usize| {
            sum.iter_mut().zip(&self.surplus).for_each(|(sum, column)| *sum += column[row] * self.residuals[row]);
        };
        if clusters.is_empty() {
            let mut scores = vec![0.0; size];
            for row in 0..self.residuals.len() {
                scores.fill(0.0);
                add_scores(&mut scores, row);
                add_square(&mut variance, 1.0, &scores);
            }
        }
        for (grouping, sign) in Clustering::new(clusters).terms() {
            let (mut sums, mut part) = (vec![0.0; size * grouping.levels], vec![0.0; size * size]);
            for (row, &code) in grouping.codes.iter().enumerate() {
                add_scores(&mut sums[code as usize * size..][..size], row);
            }
            sums.chunks_exact(size).for_each(|sum| add_square(&mut part, 1.0, sum));
            add_scaled(&mut variance, sign, &part);
        }
        inverse_form(&mut variance, &mut self.moments())
    }
}
