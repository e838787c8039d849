//! The negative binomial, for counts that vary more than a Poisson's.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use super::poisson::Poisson;
use crate::control::Control;
use crate::estimate::{
    Covariance, Failure, Family, LinearDependency, Linearised, MeatOf, NegativeBinomialFit, Problem,
};
use crate::expr::Measure;
use crate::model::estimator::{Estimator, Link, Method, OutcomeRange, RCall, RFunction};
use crate::model::fit::Fit;
use crate::words::{Words, models};

pub const METHOD: Method = Method { name: "negbin", keys: &[], read: |_| Ok(Arc::new(NegativeBinomial)) };

#[derive(Debug)]
struct NegativeBinomial;

impl fmt::Display for NegativeBinomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(METHOD.name)
    }
}

impl Estimator for NegativeBinomial {
    fn label(&self, words: &Words, _: bool) -> String {
        words.get(models::NEGATIVE_BINOMIAL).into()
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.get(models::NEGATIVE_BINOMIAL_NOTE).into())
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        Poisson.outcome_range()
    }

    fn link(&self) -> Option<Link> {
        Poisson.link()
    }

    fn in_r(&self) -> Option<RCall> {
        Poisson.in_r()
    }

    fn r_function(&self) -> Option<RFunction> {
        Some(RFunction { name: "negative_binomial", setting: None })
    }

    /// The Poisson's, which is the start, and predicts the same rows perfectly.
    fn family(&self) -> Option<&dyn Family> {
        Some(&Poisson)
    }

    fn fit(&self, problem: &Problem, control: &Control) -> Result<Box<dyn Fit>, Failure> {
        Ok(Box::new(Counts { fit: NegativeBinomialFit::new(problem, control)?, null: OnceLock::new() }))
    }
}

#[derive(Debug)]
struct Counts {
    fit: NegativeBinomialFit,
    /// The log-likelihood without regressors, which takes a fit of its own.
    null: OnceLock<Option<f64>>,
}

impl Fit for Counts {
    fn estimates(&self) -> &[f64] {
        &self.fit.estimates
    }

    fn named_parameters(&self) -> &[Arc<str>] {
        static THETA: LazyLock<[Arc<str>; 1]> = LazyLock::new(|| ["theta".into()]);
        &*THETA
    }

    fn positive_parameter(&self) -> Option<usize> {
        Some(self.fit.estimates.len() - 1)
    }

    fn residual_df(&self) -> usize {
        self.fit.residual_df
    }

    fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance, Failure> {
        self.fit.covariance(problem, meat, control)
    }

    fn measure(&self, measure: Measure, problem: &Problem) -> Option<f64> {
        match measure {
            Measure::LogLikelihood => Some(self.fit.log_likelihood),
            Measure::PseudoR2 => {
                // No lock is held meanwhile: rayon may run another job that wants the same on this thread.
                let null =
                    self.null.get().copied().unwrap_or_else(|| NegativeBinomialFit::null_log_likelihood(problem));
                self.null.get_or_init(|| null).map(|null| (1.0 - self.fit.log_likelihood / null).max(0.0))
            }
            _ => None,
        }
    }

    fn linearised<'a>(
        &'a self,
        problem: &'a Problem<'a>,
        control: &Control,
    ) -> Result<Option<Linearised<'a>>, Failure> {
        self.fit.linearised(problem, control).map(Some)
    }

    fn dropped(&self) -> &[LinearDependency] {
        &self.fit.dropped
    }

    fn within(&self, problem: &Problem, column: usize) -> Option<Vec<f64>> {
        self.fit.within(problem, column).ok()
    }

    fn effects(&self) -> &[Vec<f64>] {
        &self.fit.effects
    }
}
