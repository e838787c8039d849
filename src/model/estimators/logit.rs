//! Logit.

use std::sync::Arc;

use super::binary::Binary;
use crate::model::estimator::{Method, RCall};
use crate::words::{models, tables};

pub const METHOD: Method = Method { name: LOGIT.name, keys: &[], read: |_| Ok(Arc::new(LOGIT)) };

pub const LOGIT: Binary = Binary {
    name: "logit",
    label: models::LOGIT,
    note: models::LOGIT_NOTE,
    tex: (r"\operatorname{logit}", 5),
    index: "log odds",
    ratios: Some(tables::AS_ODDS_RATIOS),
    in_r: RCall { family: Some("binomial(\"logit\")"), edges: "0:1", observed_information: None },
    cdf_and_density: logistic,
    quantile: |mean| libm::log(mean / (1.0 - mean)),
    farthest: 300.0,
    log_density_slope: None,
};

fn logistic(predictor: f64) -> (f64, f64) {
    let odds = libm::exp(-predictor.abs());
    ((if predictor < 0.0 { odds } else { 1.0 }) / (1.0 + odds), odds / ((1.0 + odds) * (1.0 + odds)))
}
