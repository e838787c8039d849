//! Errors for a constant variance.

use std::fmt;
use std::sync::Arc;

use super::arguments::refuse_arguments;
use crate::estimate::Meat;
use crate::model::covariance_kind::{
    Computed, Correction, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit,
};
use crate::words::{Words, models};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax {
    names: &["classical"],
    read: |name, arguments, _| {
        refuse_arguments(name, arguments)?;
        Ok(Arc::new(Classical))
    },
};

#[derive(Debug)]
struct Classical;

impl fmt::Display for Classical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("classical")
    }
}

impl CovarianceKind for Classical {
    fn compute(&self, estimation: &Estimation) -> Computed {
        estimation.sandwich(&Meat::classical)
    }

    fn correction(&self) -> Option<Correction> {
        Some(Correction::Classical)
    }

    fn describe(&self, words: &Words, _: &CovarianceLabels) -> String {
        words.get(models::CLASSICAL).into()
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let matrix = match (fit.uses_fixest, fit.is_glm) {
            (true, _) => "classical_errors(model)",
            (false, true) => "vcov(model, dispersion = mean(model_weights(model)[is_counted(model)]))",
            (false, false) => "vcov(model)",
        };
        Some(matrix.into())
    }
}
