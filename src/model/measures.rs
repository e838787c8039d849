//! What a fitted model says of itself as a whole, and of each row of its sample.

use std::sync::Arc;

use super::{Method, Model};
use crate::frame::Column;

impl Model {
    pub fn nobs(&self) -> usize {
        self.sample.rows().len()
    }

    /// `None` for Poisson, logit and probit, like the next three, and for a constant regressand.
    pub fn r2(&self) -> Option<f64> {
        self.is_least_squares().then(|| self.share_explained())?
    }

    pub fn adj_r2(&self) -> Option<f64> {
        let total_df = self.nobs() as f64 - f64::from(self.plan.is_centred());
        finite(1.0 - (1.0 - self.r2()?) * (total_df / self.residual_df()))
    }

    /// Only with absorbed effects.
    pub fn within_r2(&self) -> Option<f64> {
        finite(self.fit.within_r_squared()?)
    }

    pub fn sigma(&self) -> Option<f64> {
        finite((self.rss()? / self.residual_df()).sqrt())
    }

    /// The weighted sum of squared residuals.
    pub(super) fn rss(&self) -> Option<f64> {
        self.is_least_squares().then_some(self.fit.deviance)
    }

    /// McFadden's, for Poisson, logit and probit.
    pub fn pseudo_r2(&self) -> Option<f64> {
        (!self.is_least_squares()).then(|| self.share_explained())?
    }

    fn share_explained(&self) -> Option<f64> {
        let share = finite(self.fit.r_squared(&self.problem(), self.plan.is_centred()))?;
        // The intercept alone explains nothing, whatever the rounding.
        Some(if matches!(self.coefficients(), [only] if only.term.is_none()) { 0.0 } else { share })
    }

    /// `None` with instruments.
    pub fn log_likelihood(&self) -> Option<f64> {
        self.spec.formula.endogenous.is_empty().then(|| self.fit.log_likelihood(&self.problem())).and_then(finite)
    }

    /// Rows less parameters, absorbed ones included.
    pub fn residual_df(&self) -> f64 {
        self.fit.residual_df() as f64
    }

    pub(super) fn is_least_squares(&self) -> bool {
        self.spec.method == Method::Ols
    }

    /// For each row of the sample, on the scale of the regressand, with offsets and fixed effects.
    pub fn sample_fitted(&self) -> Arc<Vec<f64>> {
        // No lock is held meanwhile: rayon may run another job that wants the same on this thread.
        let fitted = self.fitted.get().cloned().unwrap_or_else(|| Arc::new(self.fit.fitted(&self.problem())));
        self.fitted.get_or_init(|| fitted).clone()
    }

    /// For each row of the sample: the regressand less the fitted value.
    pub fn sample_residuals(&self) -> Arc<Vec<f64>> {
        Arc::new(self.design.regressand.iter().zip(self.sample_fitted().iter()).map(|(y, fitted)| y - fitted).collect())
    }

    /// For each row of the sample.
    pub fn sample_regressand(&self) -> Arc<Vec<f64>> {
        self.design.regressand.clone()
    }

    /// For each row of the sample.
    pub fn sample_weights(&self) -> Option<Arc<Vec<f64>>> {
        self.design.weights.clone()
    }

    /// A coefficient's column of the design, for each row of the sample.
    pub fn design_column(&self, coefficient: usize) -> Column {
        let mut values = vec![0.0; self.nobs()];
        self.problem().regressors[coefficient].fill(0, &mut values);
        Column::from_numbers(values)
    }
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}
