//! A generalised model as the weighted regression at its maximum, which says how the rows' noise moves a function of
//! the coefficients and the absorbed effects.

use std::borrow::Cow;

use super::absorb::absorb;
use super::covariance::Clustering;
use super::dense::{Matrix, add_scaled, dot};
use super::failure::Result;
use super::fitted::Fit;
use super::groups::Factor;
use super::linear::Solution;
use super::problem::{Problem, Source};
use super::working::Working;
use crate::control::Control;

pub struct Linearised<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) working: Working,
    pub(super) solution: Cow<'a, Solution>,
}

impl Fit {
    /// `None` for least squares.
    pub fn linearised<'a>(&'a self, problem: &'a Problem<'a>) -> Option<Linearised<'a>> {
        let working = self.working(problem)?.into_owned();
        Some(Linearised { problem, working, solution: Cow::Borrowed(&self.solution) })
    }
}

impl Linearised<'_> {
    /// A combination of the regressors, less what the effects explain of it.
    pub fn within(&self, combination: &[f64]) -> Vec<f64> {
        self.solution.within(self.problem, combination)
    }

    /// The variance of an estimate, over what the coefficients alone give it. Its `gradient` lets the effects follow the
    /// coefficients, and `slopes` say how it moves with each row's effects. `clusters` is `None` for classical errors.
    pub fn variance_ratio(
        &self,
        gradient: &[f64],
        slopes: &[f64],
        clusters: Option<&[Factor]>,
        control: &Control,
    ) -> Result<f64> {
        let (Working { residuals, weights, .. }, positions) = (&self.working, &self.solution.positions);
        let orthonormal = self.solution.basis.orthonormal();
        let root =
            Matrix::from_entries(positions.len(), orthonormal.columns, |row, at| orthonormal[(positions[row], at)]);
        // The estimate's error is the sum of the rows' scores, times these.
        let mut multipliers = self.within(&root.to_transposed().dots(&root.dots(gradient)));
        let variance = |multipliers: &[f64]| {
            let weighted = multipliers.iter().zip(weights).map(|(multiplier, weight)| multiplier * weight);
            let Some(clusters) = clusters else { return weighted.zip(multipliers).map(|(a, b)| a * b).sum() };
            let errors: Vec<f64> = weighted.zip(residuals).map(|(a, b)| a * b).collect();
            let squares = |values: &[f64]| dot(values, values);
            if clusters.is_empty() {
                return squares(&errors);
            }
            Clustering::new(clusters).terms().map(|(grouping, sign)| sign * squares(&grouping.sums(&errors))).sum()
        };
        let of_coefficients: f64 = variance(&multipliers);
        let column: Vec<f64> = slopes.iter().zip(weights).map(|(slope, weight)| slope / weight).collect();
        let effects = absorb(&self.working.problem(self.problem), &[Source::Values(&column)], control)?.effects;
        add_scaled(&mut multipliers, 1.0, &self.problem.combine(&[], &effects.combined(&[1.0])));
        Ok(variance(&multipliers) / of_coefficients)
    }
}
