//! Models of a probability, which differ only in a symmetric distribution function.

use std::fmt;
use std::hint::select_unpredictable;

use crate::estimate::elementary::log;
use crate::estimate::{Contribution, Family, times_log};
use crate::model::estimator::{Estimator, Link, OutcomeRange, RCall, Scale};
use crate::words::{Phrase, Words};

/// The distribution. It is a type, so that a loop over rows can inline its functions.
pub trait Curve: fmt::Debug + Send + Sync + 'static {
    /// A predictor beyond this would make the information underflow.
    const FARTHEST: f64;

    fn cdf_and_density(predictor: f64) -> (f64, f64);

    fn quantile(mean: f64) -> f64;

    /// The density's slope over the density. `None` for the canonical link, which does not need it.
    fn log_density_slope(predictor: f64) -> Option<f64>;
}

#[derive(Debug)]
pub struct Binary<C> {
    pub name: &'static str,
    pub label: &'static Phrase,
    pub note: &'static Phrase,
    /// These three are as in [`Link`].
    pub tex: (&'static str, usize),
    pub index: &'static str,
    pub ratios: Option<&'static Phrase>,
    pub in_r: RCall,
    pub curve: C,
}

impl<C> fmt::Display for Binary<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl<C: Curve> Estimator for Binary<C> {
    fn label(&self, words: &Words, _: bool) -> String {
        words.get(self.label).into()
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.get(self.note).into())
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        let wanted = "from 0 to 1, such as `I(hours > 0)`";
        Some(OutcomeRange { values: 0.0..=1.0, fault: "is outside 0 to 1", wanted })
    }

    fn link(&self) -> Option<Link> {
        let Binary { tex, index, ratios, .. } = *self;
        Some(Link { scale: Scale::Probability, inverse: C::cdf_and_density, tex, index, ratios })
    }

    fn in_r(&self) -> Option<RCall> {
        Some(self.in_r)
    }

    fn family(&self) -> Option<&dyn Family> {
        Some(self)
    }
}

impl<C: Curve> Family for Binary<C> {
    fn predictor_for(&self, mean: f64) -> f64 {
        C::quantile(mean)
    }

    fn starting_mean(&self, _: f64) -> f64 {
        0.5
    }

    fn bound(&self, outcome: f64) -> f64 {
        f64::from(outcome == 1.0) - f64::from(outcome == 0.0)
    }

    fn saturated(&self, outcome: f64) -> f64 {
        times_log(outcome, outcome) + times_log(1.0 - outcome, 1.0 - outcome)
    }

    #[inline(always)]
    fn contribution(&self, outcome: f64, predictor: f64) -> Contribution {
        // The smaller probability is computed directly, and the outcome is flipped to match.
        let lower = -predictor.abs().min(C::FARTHEST);
        let (rare, density) = C::cdf_and_density(lower);
        let (observed, sign) = select_unpredictable(predictor < 0.0, (outcome, 1.0), (1.0 - outcome, -1.0));
        let (other, common) = (1.0 - observed, 1.0 - rare);
        let ratio = density / (rare * common);
        let (up, down) = (density / rare, density / common);
        let curvature = match C::log_density_slope(lower) {
            Some(slope) => observed * up * (up - slope) + other * down * (down + slope),
            None => density,
        };
        let deviance = 2.0 * (observed * log(observed / rare) + other * log(other / common));
        Contribution { curvature, deviance, score: sign * (observed - rare) * ratio, information: density * ratio }
    }

    fn is_canonical(&self) -> bool {
        C::log_density_slope(0.0).is_none()
    }
}
