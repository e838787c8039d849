use super::failure::Result;
use super::{Covariance, Errors, Family, Problem};
use crate::control::Control;

pub fn fit(_problem: &Problem, _control: &Control) -> Result<Fit> {
    todo!()
}

/// A dropped column, as a combination of kept ones.
#[derive(Clone, Debug)]
pub struct Dependency {
    pub column: usize,
    /// Kept columns and their multipliers. Empty, like `factors`, for a column of zeros.
    pub on: Vec<(usize, f64)>,
    /// The absorbed factors that make up the rest.
    pub factors: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Fit {
    /// One a regressor; 0 for a dropped one.
    pub coefficients: Vec<f64>,
    /// The dropped columns, in order.
    pub dropped: Vec<Dependency>,
    /// Each absorbed factor's effects, by level. Only their sum over a row's levels is identified.
    pub effects: Vec<Vec<f64>>,
    pub rows: usize,
    /// As fixest counts them: all levels, less one for each factor after the first.
    pub absorbed_parameters: usize,
    /// The weighted sum of squared residuals, or a generalised model's deviance.
    pub deviance: f64,
}

impl Family {
    /// The expected outcome at a linear predictor, and its derivative.
    pub fn mean_and_slope(self, _predictor: f64) -> (f64, f64) {
        todo!()
    }
}

impl Fit {
    pub fn is_dropped(&self, _column: usize) -> bool {
        todo!()
    }
    /// Kept columns and absorbed parameters.
    pub fn parameters(&self) -> usize {
        todo!()
    }
    /// Rows less parameters, or 0.
    pub fn residual_df(&self) -> usize {
        todo!()
    }
    /// Whether the combination is the same whichever collinear columns had been dropped.
    pub fn is_estimable(&self, _gradient: &[f64]) -> bool {
        todo!()
    }
    /// Of the outcome less its offset; `centred` when there is an intercept or a fixed effect.
    /// A generalised model gets McFadden's pseudo-R². NaN for a constant outcome.
    pub fn r_squared(&self, _problem: &Problem, _centred: bool) -> f64 {
        todo!()
    }
    /// For least squares with fixed effects.
    pub fn within_r_squared(&self) -> Option<f64> {
        todo!()
    }
    pub fn log_likelihood(&self, _problem: &Problem) -> f64 {
        todo!()
    }
    /// On the outcome's scale, with offset and fixed effects. A residual is the outcome less this.
    pub fn fitted(&self, _problem: &Problem) -> Vec<f64> {
        todo!()
    }
    pub fn covariance(&self, _problem: &Problem, _errors: &Errors, _control: &Control) -> Result<Covariance> {
        todo!()
    }
}
