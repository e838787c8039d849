//! Finds the rows that stay in the sample, though a dummy among the regressors fits each exactly.

use super::dummies::Dummies;
use super::matrix::factor_of;
use super::selection::Selection;
use crate::estimate;

#[derive(Clone, Debug, Default)]
pub struct DummySingletons {
    pub rows: Vec<usize>,
    /// The variables of each factor that was searched.
    pub factors: Vec<Vec<usize>>,
}

impl Selection<'_> {
    /// The rows that would be left out if these were absorbed.
    pub fn dummy_singletons(&self, dummies: &[Dummies]) -> DummySingletons {
        let (spec, none) = (&self.plan.spec, DummySingletons::default());
        let could_absorb = spec.estimator.design().is_none() && spec.estimator.takes_fixed_effects();
        if dummies.is_empty() || spec.like.is_some() || !could_absorb {
            return none;
        }
        let factors: Vec<_> = self.absorbed.iter().chain(dummies.iter().map(|it| &it.groups)).map(factor_of).collect();
        let rows = estimate::prune(&factors, self.numbers(self.plan.regressand), None).singletons;
        let factors = self.plan.absorbed.iter().chain(dummies.iter().map(|it| &it.variables)).cloned();
        if (1..self.count()).contains(&rows.len()) {
            DummySingletons { rows, factors: factors.collect() }
        } else {
            none
        }
    }
}
