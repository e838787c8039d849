//! Quantile regression.

use std::fmt;
use std::sync::Arc;

use super::ols::Ols;
use crate::control::Control;
use crate::diagnostic::Code;
use crate::document::body::{Field, Key, Takes};
use crate::estimate::{Covariance, Failure, LinearDependency, MeatOf, Problem, QuantileFit};
use crate::expr::Measure;
use crate::model::estimator::{Estimator, Link, Method, OutcomeRange, RFunction};
use crate::model::fit::Fit;
use crate::words::{Words, models};

pub const METHOD: Method =
    Method { name: "quantile", keys: &[&TAU], read: |keys| Ok(Arc::new(Quantile(TAU.value(keys)?))) };

const TAU: Key<f64> =
    Key::new("tau", Takes::Value("a number between 0 and 1", read_tau), "the quantile, for `method: quantile`")
        .default("0.5");

fn read_tau(field: &Field) -> crate::diagnostic::Result<f64> {
    match field.number()? {
        tau if 0.0 < tau && tau < 1.0 => Ok(tau),
        _ => Err(Code::InvalidValue
            .error("`tau` must lie between 0 and 1")
            .at(field.span)
            .hint("write the 90th percentile as `0.9`")),
    }
}

#[derive(Debug)]
pub struct Quantile(pub f64);

impl fmt::Display for Quantile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (tau = {})", METHOD.name, self.0)
    }
}

impl Estimator for Quantile {
    fn label(&self, words: &Words, _: bool) -> String {
        words.fill(models::QUANTILE, &[("tau", &self.0.to_string())])
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.fill(models::QUANTILE_NOTE, &[("tau", &self.0.to_string())]))
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }

    fn link(&self) -> Option<Link> {
        Some(Link { index: "quantile", ..Ols.link()? })
    }

    fn r_function(&self) -> Option<RFunction> {
        Some(RFunction { name: "quantile_regression", setting: Some(format!("tau = {}", self.0)) })
    }

    fn default_errors(&self) -> Option<&'static str> {
        Some("nid")
    }

    fn quantile(&self) -> Option<f64> {
        Some(self.0)
    }

    fn takes_fixed_effects(&self) -> bool {
        false
    }

    fn fit(&self, problem: &Problem, control: &Control) -> Result<Box<dyn Fit>, Failure> {
        Ok(Box::new(QuantileFit::new(problem, self.0, control)?))
    }
}

impl Fit for QuantileFit {
    fn estimates(&self) -> &[f64] {
        &self.coefficients
    }

    fn residual_df(&self) -> usize {
        self.residual_df
    }

    fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance, Failure> {
        self.covariance(problem, Some(meat), control)
    }

    fn density_covariance(&self, problem: &Problem, control: &Control) -> Option<Result<Covariance, Failure>> {
        Some(self.covariance(problem, None, control))
    }

    fn measure(&self, measure: Measure, problem: &Problem) -> Option<f64> {
        (measure == Measure::PseudoR2).then(|| self.pseudo_r_squared(problem))
    }

    fn dropped(&self) -> &[LinearDependency] {
        &self.dropped
    }
}
