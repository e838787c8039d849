//! The link and the likelihood of each kind of model.

use super::distribution::{normal_cdf, normal_density, normal_quantile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    #[default]
    Gaussian,
    /// The outcome must not be negative.
    Poisson,
    /// The outcome must lie between 0 and 1, as for `Probit`.
    Logit,
    Probit,
}

/// What one row adds to a step of Newton's method.
pub(super) struct Contribution {
    pub deviance: f64,
    /// The derivative of the log-likelihood by the linear predictor.
    pub score: f64,
    /// Minus the second derivative, and its expected value.
    pub curvature: f64,
    pub information: f64,
}

impl Family {
    /// The expected outcome at a linear predictor, and its derivative.
    pub fn mean_and_slope(self, predictor: f64) -> (f64, f64) {
        match self {
            Family::Gaussian => (predictor, 1.0),
            Family::Poisson => (libm::exp(predictor), libm::exp(predictor)),
            Family::Logit => {
                let odds = libm::exp(-predictor.abs());
                ((if predictor < 0.0 { odds } else { 1.0 }) / (1.0 + odds), odds / ((1.0 + odds) * (1.0 + odds)))
            }
            Family::Probit => (normal_cdf(predictor), normal_density(predictor)),
        }
    }

    pub(super) fn link(self, mean: f64) -> f64 {
        match self {
            Family::Gaussian => mean,
            Family::Poisson => libm::log(mean),
            Family::Logit => libm::log(mean / (1.0 - mean)),
            Family::Probit => normal_quantile(mean),
        }
    }

    /// −1 for an outcome that only a predictor of −∞ fits perfectly, 1 for +∞, and 0 for the rest.
    pub(super) fn bound(self, outcome: f64) -> f64 {
        match self {
            Family::Gaussian => 0.0,
            _ if outcome == 0.0 => -1.0,
            Family::Logit | Family::Probit if outcome == 1.0 => 1.0,
            _ => 0.0,
        }
    }

    /// The log-likelihood of a perfect fit, for the generalised families.
    pub(super) fn saturated(self, outcome: f64) -> f64 {
        match self {
            Family::Poisson => times_log(outcome, outcome) - outcome - libm::lgamma(outcome + 1.0),
            _ => times_log(outcome, outcome) + times_log(1.0 - outcome, 1.0 - outcome),
        }
    }

    /// For the generalised families. Predictors are held back from where the information would underflow.
    pub(super) fn contribution(self, outcome: f64, predictor: f64) -> Contribution {
        if self == Family::Poisson {
            let mean = libm::exp(predictor.max(-300.0));
            let deviance = 2.0 * (times_log(outcome, outcome / mean) - (outcome - mean));
            return Contribution { deviance, score: outcome - mean, curvature: mean, information: mean };
        }
        // The smaller probability is computed directly, and the outcome is flipped to match.
        let reach = predictor.abs().min(if self == Family::Logit { 300.0 } else { 24.0 });
        let (rare, slope) = self.mean_and_slope(-reach);
        let (observed, sign) = if predictor < 0.0 { (outcome, 1.0) } else { (1.0 - outcome, -1.0) };
        let (other, common) = (1.0 - observed, 1.0 - rare);
        let ratio = slope / (rare * common);
        let (up, down) = (slope / rare, slope / common);
        let curvature = match self {
            Family::Probit => observed * up * (up - reach) + other * down * (down + reach),
            _ => slope,
        };
        Contribution {
            curvature,
            deviance: 2.0 * (times_log(observed, observed / rare) + times_log(other, other / common)),
            score: sign * (observed - rare) * ratio,
            information: slope * ratio,
        }
    }
}

fn times_log(factor: f64, value: f64) -> f64 {
    if factor == 0.0 { 0.0 } else { factor * libm::log(value) }
}
