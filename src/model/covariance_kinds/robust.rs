//! Errors that are robust to heteroskedasticity: HC0 to HC3.

use std::fmt;
use std::sync::Arc;

use super::arguments::refuse_arguments;
use crate::estimate::Meat;
use crate::model::covariance_kind::{
    Computed, Correction, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit,
};
use crate::words::{Words, models};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax {
    names: &["robust", "hc0", "hc1", "hc2", "hc3"],
    read: |name, arguments, _| {
        refuse_arguments(name, arguments)?;
        Ok(Arc::new(name.strip_prefix("hc").and_then(|number| number.parse().ok()).map_or(HC1, Robust)))
    },
};

/// The default.
pub const HC1: Robust = Robust(1);

/// With the number after "HC".
#[derive(Debug)]
pub struct Robust(i32);

impl Robust {
    /// Each squared residual is divided by this power of one less its leverage.
    fn power(&self) -> i32 {
        (self.0 - 1).max(0)
    }
}

impl fmt::Display for Robust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hc{}", self.0)
    }
}

impl CovarianceKind for Robust {
    fn compute(&self, estimation: &Estimation) -> Computed {
        estimation.sandwich(&|scores| {
            let meat = Meat::by_row(scores, self.power())?;
            Ok(if self.0 == 1 { meat.for_degrees_of_freedom(scores) } else { meat })
        })
    }

    fn correction(&self) -> Option<Correction> {
        Some(if self.0 == 1 { Correction::Robust } else { Correction::Named })
    }

    fn describe(&self, words: &Words, _: &CovarianceLabels) -> String {
        words.fill(models::ROBUST, &[("kind", &format!("HC{}", self.0))])
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let power = self.power();
        Some(match (fit.uses_fixest, self.0) {
            (true, 0) => "uncorrected(model, \"hetero\")".into(),
            (true, 1) => format!("uncorrected(model, \"hetero\") * {} / residual_df(model)", fit.counted_rows()),
            (true, _) => format!("leverage_errors(model, power = {power})"),
            (false, 1) if fit.has_singletons => {
                format!("robust(model, sandwich::vcovHC, type = \"HC0\") * {} / residual_df(model)", fit.counted_rows())
            }
            (false, 2..) if fit.has_unit_leverage => {
                format!("robust(model, sandwich::vcovHC, omega = below_unit_leverage({power}))")
            }
            (false, kind) => format!("robust(model, sandwich::vcovHC, type = \"HC{kind}\")"),
        })
    }
}
