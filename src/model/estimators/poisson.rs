//! Poisson pseudo-likelihood, for any outcome of zero or more.

use std::fmt;
use std::sync::Arc;

use crate::estimate::elementary::{exp, log};
use crate::estimate::{Contribution, Family, times_log};
use crate::model::estimator::{Estimator, Link, Method, OutcomeRange, RCall, Scale};
use crate::words::{Words, models, tables};

pub const METHOD: Method = Method { name: "poisson", keys: &[], read: |_| Ok(Arc::new(Poisson)) };

#[derive(Debug)]
pub struct Poisson;

impl fmt::Display for Poisson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(METHOD.name)
    }
}

impl Estimator for Poisson {
    fn label(&self, words: &Words, _: bool) -> String {
        words.get(models::POISSON).into()
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.get(models::POISSON_NOTE).into())
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        Some(OutcomeRange { values: 0.0..=f64::INFINITY, fault: "is negative", wanted: "of zero or more" })
    }

    fn link(&self) -> Option<Link> {
        let inverse = |predictor| (libm::exp(predictor), libm::exp(predictor));
        Some(Link { scale: Scale::Log, inverse, tex: (r"\log", 3), index: "log mean", ratios: Some(tables::AS_RATIOS) })
    }

    fn in_r(&self) -> Option<RCall> {
        Some(RCall { family: Some("poisson()"), edges: "0", observed_information: None })
    }

    fn family(&self) -> Option<&dyn Family> {
        Some(self)
    }
}

impl Family for Poisson {
    fn saturated(&self, outcome: f64) -> f64 {
        times_log(outcome, outcome) - outcome - libm::lgamma(outcome + 1.0)
    }

    #[inline(always)]
    fn contribution(&self, outcome: f64, predictor: f64) -> Contribution {
        // Any lower, and the information would underflow.
        let predictor = predictor.max(-300.0);
        let mean = exp(predictor);
        let deviance = 2.0 * (outcome * (log(outcome) - predictor) - (outcome - mean));
        Contribution { deviance, score: outcome - mean, curvature: mean, information: mean }
    }

    fn is_canonical(&self) -> bool {
        true
    }

    fn exact_shift(&self) -> Option<fn(f64) -> f64> {
        Some(libm::log1p)
    }
}
