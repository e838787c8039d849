//! Probit.

use std::sync::Arc;

use super::binary::Binary;
use crate::estimate::{normal_cdf, normal_density, normal_quantile};
use crate::model::estimator::{Method, RCall};
use crate::words::models;

pub const METHOD: Method = Method { name: PROBIT.name, keys: &[], read: |_| Ok(Arc::new(PROBIT)) };

pub const PROBIT: Binary = Binary {
    name: "probit",
    label: models::PROBIT,
    note: models::PROBIT_NOTE,
    tex: (r"\Phi^{-1}", 3),
    index: "probit index",
    ratios: None,
    in_r: RCall { family: Some("binomial(\"probit\")"), edges: "0:1", observed_information: Some("observed_probit") },
    cdf_and_density: |predictor| (normal_cdf(predictor), normal_density(predictor)),
    quantile: normal_quantile,
    farthest: 24.0,
    log_density_slope: Some(|predictor| -predictor),
};
