//! Finds the rows that stay in the sample, though a dummy among the regressors fits each exactly.

use super::fitted::Model;
use super::formula::Grouping;
use super::matrix::factor_of;
use super::selection::Selection;
use crate::estimate::{self, Factor};
use crate::expr::Groups;

#[derive(Clone, Debug, Default)]
pub struct DummySingletons {
    pub rows: Vec<usize>,
    /// The indices of the formula's terms that were searched.
    terms: Vec<usize>,
}

impl Selection<'_> {
    /// The rows that would be left out if these terms' cells were absorbed. A column that is zero in all rows but one
    /// is a dummy too.
    pub fn dummy_singletons(&self, dummies: &[(usize, Groups)]) -> DummySingletons {
        let (spec, [_, exogenous, _]) = (&self.plan.spec, self.plan.sections());
        if spec.like.is_some() || spec.estimator.design().is_some() || !spec.estimator.takes_fixed_effects() {
            return DummySingletons::default();
        }
        let mut terms: Vec<usize> = dummies.iter().map(|(term, _)| *term).collect();
        let mut pulses = Vec::new();
        for (term, variables) in self.plan.terms[exogenous].iter().enumerate() {
            if let Some(row) = self.only_row_of(variables).filter(|_| !terms.contains(&term)) {
                terms.push(term);
                pulses.resize(self.count(), 0);
                pulses[row] = terms.len() as u32;
            }
        }
        if terms.is_empty() {
            return DummySingletons::default();
        }
        let groups = self.absorbed.iter().chain(dummies.iter().map(|(_, groups)| groups));
        let mut factors: Vec<Factor> = groups.map(factor_of).collect();
        factors.extend((!pulses.is_empty()).then_some(Factor { codes: &pulses, levels: terms.len() + 1 }));
        let rows = estimate::prune(&factors, self.numbers(self.plan.regressand), None).singletons;
        if rows.len() == self.count() { DummySingletons::default() } else { DummySingletons { rows, terms } }
    }

    /// The one row in which a numeric term is not zero.
    fn only_row_of(&self, term: &[usize]) -> Option<usize> {
        let &[variable] = term else { return None };
        let variable = &self.variables[variable];
        let [column] = &variable.columns[..] else { return None };
        let values = column.numbers()?;
        let value = |row: usize| values[if variable.is_whole { self.sample.row(row) } else { row }];
        let mut rows = (0..self.count()).filter(|&row| value(row) != 0.0);
        rows.next().filter(|_| rows.next().is_none())
    }
}

impl Model {
    /// The n of small-sample factors.
    pub fn counted_rows(&self) -> usize {
        self.nobs() - self.design.singletons.rows.len()
    }

    /// The effects and terms in whose groups the uncounted rows are alone. Empty if every row counts.
    pub fn singleton_groupings(&self) -> Vec<Grouping> {
        let (formula, DummySingletons { rows, terms }) = (&self.spec.formula, &self.design.singletons);
        if rows.is_empty() {
            return Vec::new();
        }
        let dummies = terms.iter().map(|&term| Grouping { variables: formula.terms[term].variables.clone() });
        formula.absorbed.iter().cloned().chain(dummies).collect()
    }
}
