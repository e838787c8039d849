//! A quantile regression's errors for rows that are independent, but not identically distributed.

use std::fmt;
use std::sync::Arc;

use super::arguments::refuse_arguments;
use crate::diagnostic::Code;
use crate::estimate::Failure;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::words::{Words, models};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax {
    names: &["nid"],
    read: |name, arguments, _| {
        refuse_arguments(name, arguments)?;
        Ok(Arc::new(Nid))
    },
};

#[derive(Debug)]
struct Nid;

impl fmt::Display for Nid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nid")
    }
}

impl CovarianceKind for Nid {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let Some(covariance) = estimation.fit.density_covariance(estimation.problem, estimation.control) else {
            let error = Code::ConflictingKeys.error("`se: nid` is for `method: quantile`");
            return Err(Failure::from(error.hint("for other methods, `hc1` allows for unequal variances")));
        };
        Ok(Box::new(covariance?))
    }

    fn describe(&self, words: &Words, _: &CovarianceLabels) -> String {
        words.get(models::NID).into()
    }

    fn in_r(&self, _: &RFit) -> Option<String> {
        Some("vcov(model)".into())
    }
}
