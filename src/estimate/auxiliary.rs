//! The pieces of the regressions that a test or a measure runs beside a model's own.

use super::covariance::{Covariance, Wald};
use super::dense::{add_scaled, unit};
use super::failure::Result;
use super::fitted::Fit;
use super::fitting::fit;
use super::problem::{Problem, Source};
use crate::control::Control;

/// The model's kind of standard errors, for another regression on its rows.
pub type CovarianceOf<'a> = dyn Fn(&Fit, &Problem) -> Result<Covariance> + 'a;

impl<'a> Problem<'a> {
    /// The regression of `outcome` on the exogenous regressors, and then on the excluded instruments.
    pub(super) fn on_instruments(&self, outcome: &'a [f64]) -> Problem<'a> {
        let mut other = Problem { outcome, offset: None, endogenous: 0..0, instruments: Vec::new(), ..self.clone() };
        other.regressors.drain(self.endogenous.clone());
        other.regressors.extend(&self.instruments);
        other
    }

    /// With only a constant and the offset.
    pub(super) fn null_model(&self) -> Problem<'a> {
        Problem { regressors: vec![Source::Ones], absorbed: Vec::new(), slopes: Vec::new(), ..self.clone() }
    }

    /// The outcome less the offset.
    pub(super) fn response(&self, row: usize) -> f64 {
        self.outcome[row] - self.offset_at(row)
    }

    pub(super) fn values_of(&self, source: &Source) -> Vec<f64> {
        source.to_vec(self.rows())
    }

    /// Each value times the root of its row's weight.
    pub(super) fn weighted(&self, mut values: Vec<f64>) -> Vec<f64> {
        values.iter_mut().zip(self.weights.unwrap_or_default()).for_each(|(value, weight)| *value *= weight.sqrt());
        values
    }

    pub(super) fn residuals(&self, fit: &Fit) -> Vec<f64> {
        let mut residuals = self.outcome.to_vec();
        add_scaled(&mut residuals, -1.0, &self.predictors(&fit.coefficients, &fit.effects));
        residuals
    }
}

/// The test that the coefficients from `first` on are all zero.
pub fn test_last(
    problem: &Problem,
    first: usize,
    covariance: &CovarianceOf,
    control: &Control,
) -> Result<Option<Wald>> {
    let fit = fit(problem, control)?;
    let count = fit.coefficients.len();
    let gradients: Vec<Vec<f64>> = (first..count).map(|index| unit(count, index)).collect();
    Ok(covariance(&fit, problem)?.wald(&fit.coefficients[first..], &gradients))
}
