//! Seeded data, and short ways to fit it.

use proptest::test_runner::{Config, RngSeed};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use repgen::control::Control;
pub use repgen::estimate::unit;
use repgen::estimate::{Covariance, Factor, Failure, Family, Fit, Meat, Problem, Scores, Source, fit};
use repgen::model::estimators::{logit, poisson, probit};

pub const POISSON: Option<&dyn Family> = Some(&poisson::Poisson);
pub const LOGIT: Option<&dyn Family> = Some(&logit::LOGIT);
pub const PROBIT: Option<&dyn Family> = Some(&probit::PROBIT);

#[derive(Clone, Copy)]
pub enum Errors<'a> {
    Classical,
    Hc0,
    Hc1,
    Hc2,
    Hc3,
    Cluster(Factor<'a>),
    TwoWay(Factor<'a>, Factor<'a>),
    NeweyWest { order: &'a [u32], lag: usize },
    Conley { places: Factor<'a>, degrees: &'a [[f64; 2]], km: f64 },
}

impl Errors<'_> {
    pub fn covariance(self, fit: &Fit, problem: &Problem) -> Result<Covariance, Failure> {
        let meat = |scores: &Scores| match self {
            Errors::Classical => Meat::classical(scores),
            Errors::Hc0 => Meat::by_row(scores, 0),
            Errors::Hc1 => Ok(Meat::by_row(scores, 0)?.for_degrees_of_freedom(scores)),
            Errors::Hc2 => Meat::by_row(scores, 1),
            Errors::Hc3 => Meat::by_row(scores, 2),
            Errors::Cluster(only) => Meat::clustered(scores, &[only]),
            Errors::TwoWay(first, second) => Meat::clustered(scores, &[first, second]),
            Errors::NeweyWest { order, lag } => Meat::newey_west(scores, order, lag),
            Errors::Conley { places, degrees, km } => Meat::conley(scores, places, degrees, km),
        };
        fit.covariance(problem, &meat, &Control::default())
    }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

pub struct Draws(ChaCha8Rng);

impl Draws {
    pub fn new(seed: u64) -> Draws {
        Draws(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self, rows: usize, low: f64, high: f64) -> Vec<f64> {
        (0..rows).map(|_| low + (high - low) * (self.0.next_u64() as f64 / u64::MAX as f64)).collect()
    }

    pub fn columns(&mut self, rows: usize, count: usize) -> Vec<Vec<f64>> {
        (0..count).map(|_| self.uniform(rows, -1.0, 2.0)).collect()
    }

    pub fn codes(&mut self, rows: usize, levels: u32) -> Vec<u32> {
        (0..rows).map(|_| self.0.next_u32() % levels).collect()
    }
}

pub fn sources(columns: &[Vec<f64>]) -> Vec<Source<'_>> {
    columns.iter().map(|column| Source::Values(column)).collect()
}

pub fn with_intercept(columns: &[Vec<f64>]) -> Vec<Source<'_>> {
    [vec![Source::Ones], sources(columns)].concat()
}

pub fn factor(codes: &[u32]) -> Factor<'_> {
    Factor { codes, levels: codes.iter().max().map_or(0, |last| *last as usize + 1) }
}

pub fn dummies(codes: &[u32]) -> Vec<Source<'_>> {
    (0..factor(codes).levels as u32).map(|level| Source::Indicator { codes, level }).collect()
}

pub fn estimate(problem: &Problem) -> Fit {
    fit(problem, &Control::default()).unwrap()
}

pub fn covariance(problem: &Problem, errors: Errors) -> Covariance {
    errors.covariance(&estimate(problem), problem).unwrap()
}

pub fn standard_errors(problem: &Problem, errors: Errors) -> Vec<f64> {
    let covariance = covariance(problem, errors);
    (0..problem.regressors.len()).map(|column| covariance.at(column, column).sqrt()).collect()
}

/// x′b, with the offset and the fixed effects.
pub fn predictors(problem: &Problem) -> Vec<f64> {
    let fit = estimate(problem);
    problem.predictors(&fit.coefficients, &fit.effects)
}

/// Of least squares.
pub fn residuals(problem: &Problem) -> Vec<f64> {
    problem.outcome.iter().zip(predictors(problem)).map(|(outcome, fitted)| outcome - fitted).collect()
}

pub fn dropped(fit: &Fit) -> Vec<usize> {
    fit.dropped.iter().map(|dependency| dependency.column).collect()
}

/// Within `tolerance` times the largest expected value.
#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    let scale = expected.iter().fold(0.0_f64, |largest, value| largest.max(value.abs()));
    for (actual, expected) in actual.iter().zip(expected) {
        assert!((actual - expected).abs() <= tolerance * scale, "{actual:e} is not {expected:e}");
    }
}

pub fn is_estimable(fit: &Fit, gradient: &[f64]) -> bool {
    (fit as &dyn repgen::model::Fit).is_estimable(gradient)
}
