//! Probit.

use std::sync::Arc;

use super::binary::{Binary, Curve};
use crate::estimate::{normal_cdf, normal_density, normal_quantile};
use crate::model::estimator::{Method, RCall};
use crate::words::models;

pub const METHOD: Method = Method { name: PROBIT.name, keys: &[], read: |_| Ok(Arc::new(PROBIT)) };

pub const PROBIT: Binary<Normal> = Binary {
    name: "probit",
    label: models::PROBIT,
    note: models::PROBIT_NOTE,
    tex: (r"\Phi^{-1}", 3),
    index: "probit index",
    ratios: None,
    in_r: RCall { family: Some("binomial(\"probit\")"), edges: "0:1", observed_information: Some("observed_probit") },
    curve: Normal,
};

#[derive(Debug)]
pub struct Normal;

impl Curve for Normal {
    const FARTHEST: f64 = 24.0;

    fn cdf_and_density(predictor: f64) -> (f64, f64) {
        (normal_cdf(predictor), normal_density(predictor))
    }

    fn quantile(mean: f64) -> f64 {
        normal_quantile(mean)
    }

    fn log_density_slope(predictor: f64) -> Option<f64> {
        Some(-predictor)
    }
}
