//! What another program reported, as a fit, an estimator and a kind of standard errors.

use std::fmt;
use std::sync::Arc;

use crate::control::Control;
use crate::estimate::{Covariance, Failure, MeatOf, Problem, Reference, Unsupported};
use crate::expr::{Inference, Measure};
use crate::frame::is_missing;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, Estimation};
use crate::model::estimator::{Estimator, OutcomeRange};
use crate::model::fit::Fit;
use crate::model::uncertainty::{Uncertainty, symmetric};
use crate::syntax::Expr;
use crate::words::{Words, models};

#[derive(Debug)]
pub struct Reported {
    pub file: String,
    pub terms: Vec<ReportedTerm>,
    /// The estimates' correlations, a row for each.
    pub correlations: Option<Vec<Vec<f64>>>,
    pub measures: Vec<(Measure, f64)>,
    pub reference: Reference,
    /// The confidence level of the terms' intervals.
    pub level: f64,
    pub outcome: Option<Expr>,
    /// What the author calls the estimator, and the standard errors.
    pub method: Option<String>,
    pub errors: Option<String>,
}

/// Any of its numbers may be missing.
#[derive(Debug)]
pub struct ReportedTerm {
    pub name: Arc<str>,
    pub estimate: f64,
    pub se: f64,
    pub p: f64,
    pub interval: [f64; 2],
    /// Its own degrees of freedom, as a mixed model's terms have.
    pub df: f64,
}

impl Reported {
    pub(super) fn fit(self: &Arc<Self>) -> impl Fit + use<> {
        let estimates = self.terms.iter().map(|term| if is_missing(term.estimate) { 0.0 } else { term.estimate });
        ReportedFit { estimates: estimates.collect(), reported: self.clone() }
    }

    fn covariance(&self) -> Covariance {
        let se = |index: usize| Some(self.terms[index].se).filter(|se| !is_missing(*se)).unwrap_or(0.0);
        Covariance::from_entries(self.terms.len(), self.reference, |row, column| {
            let correlation = self.correlations.as_ref().map_or(f64::from(row == column), |all| all[column][row]);
            correlation * se(column) * se(row)
        })
    }
}

#[derive(Debug)]
struct ReportedFit {
    estimates: Vec<f64>,
    reported: Arc<Reported>,
}

impl Fit for ReportedFit {
    fn estimates(&self) -> &[f64] {
        &self.estimates
    }

    /// It has standard errors whether or not it says how many rows it had.
    fn residual_df(&self) -> usize {
        usize::MAX
    }

    fn covariance(&self, _: &Problem, _: &MeatOf, _: &Control) -> Result<Covariance, Failure> {
        Ok(self.reported.covariance())
    }

    fn measure(&self, measure: Measure, _: &Problem) -> Option<f64> {
        self.reported.measures.iter().find(|(known, _)| *known == measure).map(|(_, value)| *value)
    }

    fn file(&self) -> Option<&str> {
        Some(&self.reported.file)
    }
}

#[derive(Debug)]
pub(super) struct ReportedErrors {
    reported: Arc<Reported>,
    covariance: Covariance,
}

impl ReportedErrors {
    pub fn new(reported: Arc<Reported>) -> ReportedErrors {
        ReportedErrors { covariance: reported.covariance(), reported }
    }

    /// The terms that a combination rests on, with their weights.
    fn used(&self, gradient: &[f64]) -> Vec<(&ReportedTerm, f64)> {
        self.reported.terms.iter().zip(gradient.iter().copied()).filter(|(_, weight)| *weight != 0.0).collect()
    }
}

impl Uncertainty for ReportedErrors {
    fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    fn variance(&self, gradient: &[f64]) -> Result<f64, Unsupported> {
        let used = self.used(gradient);
        if used.len() > 1 && self.reported.correlations.is_none() || used.iter().any(|(term, _)| is_missing(term.se)) {
            return Err(Unsupported::Unreported);
        }
        self.covariance.variance(gradient)
    }

    /// One coefficient, or a multiple of it, keeps the file's p-value and interval, however they were made.
    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: f64) -> Inference {
        let [(term, weight)] = self.used(gradient)[..] else {
            return self.covariance.infer(value, gradient, se, level);
        };
        let reference = if is_missing(term.df) { self.reported.reference } else { Reference::Student(term.df) };
        let mut found = symmetric(reference, value, se, level);
        if (value - weight * term.estimate).abs() <= 1e-12 * value.abs() {
            if !is_missing(term.p) {
                found.p = term.p;
            }
            if level == self.reported.level && !term.interval.into_iter().any(is_missing) {
                let [first, second] = term.interval.map(|end| weight * end);
                (found.low, found.high) = (first.min(second), first.max(second));
            }
        }
        found
    }
}

/// The estimator and the kind of standard errors, of which there are only the author's words.
#[derive(Debug)]
pub(super) struct Described(pub Arc<Reported>);

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "read from {}", self.0.file)
    }
}

impl Estimator for Described {
    fn label(&self, words: &Words, _: bool) -> String {
        self.0.method.clone().unwrap_or_else(|| words.get(models::FITTED_ELSEWHERE).into())
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(words.fill(models::METHOD_IS, &[("method", self.0.method.as_ref()?)]))
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }
}

impl CovarianceKind for Described {
    fn compute(&self, _: &Estimation) -> Computed {
        Ok(Box::new(ReportedErrors::new(self.0.clone())))
    }

    fn describe(&self, words: &Words, _: &CovarianceLabels) -> String {
        self.0.errors.clone().unwrap_or_else(|| words.fill(models::AS_IN_FILE, &[("file", &self.0.file)]))
    }
}
