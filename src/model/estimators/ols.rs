//! Least squares, in two stages when the formula has instruments.

use std::fmt;
use std::sync::Arc;

use crate::model::estimator::{Estimator, Link, Method, OutcomeRange, RCall, Scale};
use crate::words::{Words, models, tables};

pub const METHOD: Method = Method { name: "ols", keys: &[], read: |_| Ok(Arc::new(Ols)) };

#[derive(Debug)]
pub struct Ols;

impl fmt::Display for Ols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(METHOD.name)
    }
}

impl Estimator for Ols {
    fn label(&self, words: &Words, has_instruments: bool) -> String {
        words.get(if has_instruments { models::TWO_STAGE } else { models::OLS }).into()
    }

    fn note(&self, words: &Words, has_instruments: bool) -> Option<String> {
        has_instruments.then(|| words.get(models::TWO_STAGE_NOTE).into())
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }

    fn link(&self) -> Option<Link> {
        let inverse = |predictor| (predictor, 1.0);
        Some(Link { scale: Scale::Outcome, inverse, tex: ("", 0), index: "mean", ratios: Some(tables::AS_RATIOS) })
    }

    fn in_r(&self) -> Option<RCall> {
        Some(RCall { family: None, edges: "NULL", observed_information: None })
    }

    fn is_projection(&self) -> bool {
        true
    }
}
