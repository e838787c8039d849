//! Rows that their own fixed effects fit perfectly, and which therefore say nothing about the coefficients.

use super::{Factor, Family};

/// Rows to leave out, each list in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pruned {
    /// Alone in a group.
    pub singletons: Vec<usize>,
    /// In a group whose outcomes are all 0, or all 1 in a binary model.
    pub separated: Vec<usize>,
}

pub fn prune(_absorbed: &[Factor], _outcome: &[f64], _family: Family) -> Pruned {
    todo!()
}
