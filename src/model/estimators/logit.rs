//! Logit.

use std::sync::Arc;

use super::binary::{Binary, Curve};
use crate::estimate::elementary::exp;
use crate::model::estimator::{Method, RCall};
use crate::words::{models, tables};

pub const METHOD: Method = Method { name: LOGIT.name, keys: &[], read: |_| Ok(Arc::new(LOGIT)) };

pub const LOGIT: Binary<Logistic> = Binary {
    name: "logit",
    label: models::LOGIT,
    note: models::LOGIT_NOTE,
    tex: (r"\operatorname{logit}", 5),
    index: "log odds",
    ratios: Some(tables::AS_ODDS_RATIOS),
    in_r: RCall { family: Some("binomial(\"logit\")"), edges: "0:1", observed_information: None },
    curve: Logistic,
};

#[derive(Debug)]
pub struct Logistic;

impl Curve for Logistic {
    const FARTHEST: f64 = 300.0;

    #[inline(always)]
    fn cdf_and_density(predictor: f64) -> (f64, f64) {
        let odds = exp(-predictor.abs());
        ((if predictor < 0.0 { odds } else { 1.0 }) / (1.0 + odds), odds / ((1.0 + odds) * (1.0 + odds)))
    }

    fn quantile(mean: f64) -> f64 {
        libm::log(mean / (1.0 - mean))
    }

    fn log_density_slope(_: f64) -> Option<f64> {
        None
    }
}
