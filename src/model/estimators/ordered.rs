//! Ordered logit and probit. A prediction is the chance of the highest category, unless another is named.

use std::fmt;
use std::sync::Arc;

use super::binary::{Binary, Curve};
use super::logit::{LOGIT, Logistic};
use super::probit::{Normal, PROBIT};
use crate::control::Control;
use crate::estimate::{Covariance, Failure, Latent, LinearDependency, MeatOf, OrderedFit, Problem};
use crate::expr::Measure;
use crate::model::estimator::{Estimator, Link, Method, OutcomeRange, RFunction};
use crate::model::fit::Fit;
use crate::words::{Phrase, Words, models};

pub const LOGIT_METHOD: Method = Method { name: ORDERED_LOGIT.name, keys: &[], read: |_| Ok(Arc::new(ORDERED_LOGIT)) };
pub const PROBIT_METHOD: Method =
    Method { name: ORDERED_PROBIT.name, keys: &[], read: |_| Ok(Arc::new(ORDERED_PROBIT)) };

pub const ORDERED_LOGIT: Ordered<Logistic> = Ordered {
    name: "ordered_logit",
    label: models::ORDERED_LOGIT,
    note: models::ORDERED_LOGIT_NOTE,
    binary: LOGIT,
    log_density_slope: |_, cdf| 1.0 - 2.0 * cdf,
    in_polr: "logistic",
};

pub const ORDERED_PROBIT: Ordered<Normal> = Ordered {
    name: "ordered_probit",
    label: models::ORDERED_PROBIT,
    note: models::ORDERED_PROBIT_NOTE,
    binary: PROBIT,
    log_density_slope: |point, _| -point,
    in_polr: "probit",
};

#[derive(Debug)]
pub struct Ordered<C> {
    name: &'static str,
    label: &'static Phrase,
    note: &'static Phrase,
    /// What it is with two categories.
    binary: Binary<C>,
    /// As in [`Latent`].
    log_density_slope: fn(f64, f64) -> f64,
    in_polr: &'static str,
}

impl<C> fmt::Display for Ordered<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl<C: Curve> Estimator for Ordered<C> {
    fn label(&self, words: &Words, _: bool) -> String {
        words.get(self.label).into()
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.get(self.note).into())
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }

    fn link(&self) -> Option<Link> {
        self.binary.link()
    }

    fn r_function(&self) -> Option<RFunction> {
        Some(RFunction { name: "ordered_model", setting: Some(format!("method = \"{}\"", self.in_polr)) })
    }

    fn is_ordered(&self) -> bool {
        true
    }

    fn takes_fixed_effects(&self) -> bool {
        false
    }

    fn fit(&self, problem: &Problem, control: &Control) -> Result<Box<dyn Fit>, Failure> {
        let latent = Latent {
            cdf_and_density: C::cdf_and_density,
            quantile: C::quantile,
            log_density_slope: self.log_density_slope,
        };
        let cuts = problem.categories.windows(2).map(|pair| format!("{}|{}", pair[0], pair[1]).into()).collect();
        Ok(Box::new(Categories { fit: OrderedFit::new(problem, latent, control)?, cuts }))
    }
}

#[derive(Debug)]
struct Categories {
    fit: OrderedFit,
    cuts: Vec<Arc<str>>,
}

impl Fit for Categories {
    fn estimates(&self) -> &[f64] {
        &self.fit.estimates
    }

    fn named_parameters(&self) -> &[Arc<str>] {
        &self.cuts
    }

    fn residual_df(&self) -> usize {
        self.fit.residual_df
    }

    fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance, Failure> {
        self.fit.covariance(problem, meat, control)
    }

    fn measure(&self, measure: Measure, _: &Problem) -> Option<f64> {
        match measure {
            Measure::LogLikelihood => Some(self.fit.log_likelihood),
            Measure::PseudoR2 => self.fit.pseudo_r_squared,
            _ => None,
        }
    }

    fn dropped(&self) -> &[LinearDependency] {
        &self.fit.dropped
    }
}
