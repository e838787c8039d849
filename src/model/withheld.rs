//! Why a model withholds the standard errors of some estimates.

use super::fitted::Model;
use super::formula::joined;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::Unsupported;
use crate::expr::Env;

/// What is known of a model's standard errors, besides their kind.
#[derive(Default)]
pub struct ErrorFacts {
    /// The parameters that the small-sample factor counts: all but the effects that are nested in a cluster.
    pub counted_parameters: usize,
    /// Whether some coefficient rests on a row with a leverage of 1.
    pub has_unit_leverage: bool,
    /// Whether some coefficient rests on a single cluster.
    pub has_lone_cluster: bool,
}

impl Model {
    pub fn error_facts(&self) -> ErrorFacts {
        let Ok(covariance) = self.covariance() else { return ErrorFacts::default() };
        let kept = (0..self.parameter_count()).filter(|&index| !self.lacks(index));
        let reasons: Vec<Unsupported> = kept.filter_map(|index| self.unsupported(&self.unit(index))).collect();
        ErrorFacts {
            counted_parameters: covariance.counted_parameters,
            has_unit_leverage: reasons.iter().any(|reason| matches!(reason, Unsupported::Row(_))),
            has_lone_cluster: reasons.iter().any(|reason| matches!(reason, Unsupported::Cluster { .. })),
        }
    }

    /// Why the model's covariance cannot speak for this combination of coefficients.
    pub fn unsupported(&self, gradient: &[f64]) -> Option<Unsupported> {
        self.uncertainty().ok()?.variance(self.parameter_part(gradient)).err()
    }

    /// Such as "state = Ohio", for the cluster that holds this row of the sample. Errors that have no clusters
    /// group the rows by their variables: a period, or a place.
    pub fn describe_cluster(&self, way: usize, row: usize) -> String {
        let (control, row) = (Control::default(), self.sample_frame.take(vec![row as u32]));
        let variables = self.plan.clusters.get(way).unwrap_or(&self.plan.covariance_variables);
        let keys = variables.iter().filter_map(|&variable| {
            let value = Env::new(&control, Some(&row)).column(&self.frozen_at(variable)).ok()?.cell(0);
            Some(format!("{} = {value}", self.plan.variable(variable).0))
        });
        joined(keys, ", ")
    }

    pub(super) fn variance(&self, gradient: &[f64]) -> Result<f64> {
        self.uncertainty()?.variance(self.parameter_part(gradient)).map_err(|reason| self.refusal(reason))
    }

    pub(super) fn refusal(&self, reason: Unsupported) -> Diagnostic {
        let (message, hint) = match reason {
            Unsupported::Row(row) => (
                format!(
                    "this has no robust standard error, since it rests on {}, whose leverage is 1",
                    self.sample_frame.rows().describe(row)
                ),
                "that row is fitted exactly, so its noise cannot be seen; leave it out, or use `se: classical`",
            ),
            Unsupported::Cluster { way, row } => (
                format!(
                    "this has no clustered standard error, since it rests on a single cluster ({})",
                    self.describe_cluster(way, row)
                ),
                "the fit takes in that cluster's noise, so the residuals cannot show it; it takes more such clusters",
            ),
            Unsupported::Rounding => (
                "this has no standard error, since the residuals behind it are zero or cancel exactly".into(),
                "what is left is rounding error; the outcome may be an exact function of the regressors",
            ),
            Unsupported::Unreported => (
                format!("this has no standard error, since the files of `{}` do not give it", self.name),
                "a term needs its `std.error`, and several terms together need the block's `covariance`",
            ),
            Unsupported::Resamples => (
                "this has no bootstrap standard error, since some of the resamples cannot determine it".into(),
                "it rests on so few rows or clusters that a resample can miss them all; try `wild(…)` or `jackknife(…)`",
            ),
            Unsupported::Negative if self.spec.errors.clusters().is_empty() => (
                "this has no standard error, since its variance comes out negative".into(),
                "that can happen when many rows lie within the distance of each other; use a shorter one",
            ),
            Unsupported::OneUnit => (
                "this has no standard error, since it rests on one treated unit".into(),
                "`pvalue()` of a term, or of a weighted sum of terms, compares it with the placebo units",
            ),
            Unsupported::Negative => (
                "this has no standard error, since its two-way clustered variance is negative".into(),
                "that can happen with few clusters; cluster one way, by the variable that has fewer",
            ),
        };
        Code::NoStandardError.error(message).hint(hint)
    }
}
