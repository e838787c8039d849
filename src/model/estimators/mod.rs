//! The estimators. To add one, write its file and list it in [`METHODS`].

pub mod binary;
pub mod logit;
pub mod negative_binomial;
pub mod ols;
pub mod ordered;
pub mod poisson;
pub mod probit;
pub mod quantile;

use super::estimator::Method;

/// The first is the default.
pub const METHODS: &[Method] = &[
    ols::METHOD,
    poisson::METHOD,
    logit::METHOD,
    probit::METHOD,
    negative_binomial::METHOD,
    quantile::METHOD,
    ordered::LOGIT_METHOD,
    ordered::PROBIT_METHOD,
];
