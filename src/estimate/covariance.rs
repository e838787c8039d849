use super::failure::Result;
use super::{Factor, Problem, Reference};
use crate::control::Control;

#[derive(Clone, Copy, Debug)]
pub enum Errors<'a> {
    Classical,
    Hc0,
    Hc1,
    Hc2,
    Hc3,
    Cluster(Factor<'a>),
    TwoWay(Factor<'a>, Factor<'a>),
    /// `order` lists the rows from earliest to latest.
    NeweyWest {
        order: &'a [u32],
        lag: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Covariance {
    /// What an estimate over its standard error is compared with.
    pub reference: Reference,
    /// The number of clusters in each dimension.
    pub clusters: Vec<usize>,
    /// Whether negative eigenvalues were zeroed.
    pub repaired: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Wald {
    /// F, or χ² where the reference is the normal.
    pub statistic: f64,
    /// The number of independent restrictions.
    pub restrictions: usize,
    pub p: f64,
}

impl Covariance {
    /// Of two coefficients; 0 if either was dropped.
    pub fn at(&self, _row: usize, _column: usize) -> f64 {
        todo!()
    }
    /// More accurate than a sum over [`Self::at`] when the design is ill-conditioned.
    pub fn variance(&self, _gradient: &[f64]) -> f64 {
        todo!()
    }
    /// A row with a leverage of 1 whose noise enters this combination unseen. Never one for classical errors.
    pub fn rests_on(&self, _gradient: &[f64]) -> Option<usize> {
        todo!()
    }
    /// Tests that all `values` are zero. Redundant restrictions count once. `None` when they contradict each other or
    /// their covariance is singular, as with more restrictions than clusters.
    pub fn wald(&self, _values: &[f64], _gradients: &[Vec<f64>]) -> Option<Wald> {
        todo!()
    }
}

/// The F test of the excluded instruments in the first stage of the endogenous regressor `column`.
pub fn first_stage_f(_problem: &Problem, _column: usize, _errors: &Errors, _control: &Control) -> Result<Option<Wald>> {
    todo!()
}
