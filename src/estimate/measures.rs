//! How well a regression fits. Each measure is `None` for the kind of model that does not have it.

use std::f64::consts::TAU;

use super::family::{Family, tabulated};
use super::fitted::Fit;
use super::likelihood::maximise;
use super::problem::{Problem, Source};
use crate::control::Control;

impl Fit {
    /// The weighted sum of squared residuals.
    pub fn residual_squares(&self) -> Option<f64> {
        self.working.is_none().then_some(self.deviance)
    }

    /// Of the outcome less its offset, and centred if the model has a constant. `None` for a constant outcome too.
    pub fn r_squared(&self, problem: &Problem) -> Option<f64> {
        self.residual_squares()?;
        let is_centred = problem.has_constant();
        let total = *self.total_squares.get_or_init(|| {
            let centre = if is_centred { problem.weighted_mean(|row| problem.response(row)) } else { 0.0 };
            problem.weighted_sum(|row| (problem.response(row) - centre).powi(2))
        });
        self.share_explained(total, self.parameters().saturating_sub(usize::from(is_centred)))
    }

    /// Only with fixed effects.
    pub fn within_r_squared(&self) -> Option<f64> {
        let total = self.solution.within_squares.last().filter(|_| self.absorbed_parameters > 0)?;
        self.share_explained(*total, self.parameters() - self.absorbed_parameters)
    }

    fn share_explained(&self, total: f64, slopes: usize) -> Option<f64> {
        let unexplained = self.residual_squares()? / total;
        (total > 0.0).then_some(if slopes == 0 { 0.0 } else { 1.0 - unexplained })
    }

    /// McFadden's, against a constant and the offset.
    pub fn pseudo_r_squared(&self, problem: &Problem) -> Option<f64> {
        let family = problem.family?;
        if matches!(problem.regressors[..], [Source::Ones]) {
            return Some(0.0);
        }
        let saturated = saturated_log_likelihood(problem, family);
        Some(1.0 - (saturated - self.deviance / 2.0) / (saturated - null_deviance(problem, family)? / 2.0))
    }

    /// The scale of the weights does not matter. A model with instruments has none.
    pub fn log_likelihood(&self, problem: &Problem) -> Option<f64> {
        if let Some(family) = problem.family {
            return Some((saturated_log_likelihood(problem, family) - self.deviance / 2.0) / problem.mean_weight());
        }
        let rows = self.rows as f64;
        let log_weights: f64 = problem.weights.unwrap_or_default().iter().map(|weight| libm::log(*weight)).sum();
        let normal = (log_weights - rows * (libm::log(TAU * self.deviance / rows) + 1.0)) / 2.0;
        problem.endogenous.is_empty().then_some(normal)
    }
}

fn saturated_log_likelihood(problem: &Problem, family: &dyn Family) -> f64 {
    let saturated = tabulated(problem.rows(), |outcome| family.saturated(outcome));
    problem.weighted_sum(|row| saturated(problem.outcome[row]))
}

/// Of the model with only a constant and the offset, if that has a maximum.
fn null_deviance(problem: &Problem, family: &dyn Family) -> Option<f64> {
    if problem.offset.is_some() {
        return Some(maximise(&problem.null_model(), family, &Control::default()).ok()?.deviance);
    }
    let predictor = family.predictor_for(problem.weighted_mean(|row| problem.outcome[row]));
    let deviance = tabulated(problem.rows(), |outcome| family.contribution(outcome, predictor).deviance);
    Some(problem.weighted_sum(|row| deviance(problem.outcome[row])))
}
