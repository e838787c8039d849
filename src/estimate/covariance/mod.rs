//! The covariance of the coefficients, as R·M·R′.
//!
//! R turns the regressors into orthonormal columns, and the meat M is summed in those columns. Classical errors then
//! have M = σ²I, a leverage is a row's sum of squares, and no step squares the design's condition number.

mod meat;
mod scores;
mod wald;

pub use wald::{Wald, first_stage_f};

use super::dense::{Matrix, dot};
use super::failure::{Failure, Result};
use super::{Factor, Fit, Problem, Reference};
use crate::control::Control;
use meat::Meat;
use scores::Scores;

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
    matrix: Matrix,
    root: Matrix,
    meat: Matrix,
    /// Times its transpose, this is what the repair added.
    repair: Matrix,
    /// The rows with a leverage of 1, and their values in the orthonormal columns.
    exact_rows: Vec<(usize, Vec<f64>)>,
}

impl Fit {
    pub fn covariance(&self, problem: &Problem, errors: &Errors, control: &Control) -> Result<Covariance> {
        if self.residual_df() == 0 {
            return Err(Failure::NoDegreesOfFreedom);
        }
        let working = self.working.as_ref().map(|working| working.problem(problem));
        let orthonormal = self.solution.basis.orthonormal();
        let scores = Scores::new(working.as_ref().unwrap_or(problem), &self.solution, &orthonormal, control);
        let Meat { matrix: meat, clusters, exact_rows } = Meat::of(self, &scores, errors)?;
        let mut root = Matrix::zeros(self.coefficients.len(), 0);
        for index in 0..orthonormal.columns {
            root.push_column(self.solution.places.iter().map(|&place| orthonormal[(place, index)]));
        }
        let mut matrix = meat.between(root.view());
        if !matrix.values.iter().all(|value| value.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        let repaired = clusters.len() > 1 && is_indefinite(&meat);
        let mut repair = Matrix::zeros(matrix.rows, 0);
        if repaired {
            repair = matrix.negative_part().ok_or(Failure::OutOfRange)?;
            for column in 0..repair.columns {
                self.dropped.iter().for_each(|dependency| repair[(dependency.column, column)] = 0.0);
            }
            matrix.add(1.0, &repair.outer());
        }
        let df = clusters.iter().min().map_or(self.residual_df(), |fewest| fewest - 1);
        let reference = if working.is_some() { Reference::Normal } else { Reference::Student(df as f64) };
        Ok(Covariance { reference, clusters, repaired, matrix, root, meat, repair, exact_rows })
    }
}

/// Judged on the meat, whose eigenvalues do not depend on the regressors' units.
fn is_indefinite(meat: &Matrix) -> bool {
    let size: f64 = meat.diagonal().iter().map(|value| value.abs()).sum();
    size > 0.0 && meat.negative_part().is_none_or(|part| dot(&part.values, &part.values) > 1e-10 * size)
}

impl Covariance {
    /// Of two coefficients; 0 if either was dropped.
    pub fn at(&self, row: usize, column: usize) -> f64 {
        if row == column { self.matrix[(row, row)].max(0.0) } else { self.matrix[(row, column)] }
    }

    /// More accurate than a sum over [`Self::at`] when the design is ill-conditioned.
    pub fn variance(&self, gradient: &[f64]) -> f64 {
        if let Some((column, value)) = only_entry(gradient) {
            return value * value * self.at(column, column);
        }
        let (turned, repair) = (self.root.dots(gradient), self.repair.dots(gradient));
        let variance = dot(&self.meat.dots(&turned), &turned) + dot(&repair, &repair);
        if variance < 0.0 { 0.0 } else { variance }
    }

    /// A row with a leverage of 1 whose noise enters this combination unseen. Never one for classical errors.
    pub fn rests_on(&self, gradient: &[f64]) -> Option<usize> {
        if self.exact_rows.is_empty() {
            return None;
        }
        let turned = self.root.dots(gradient);
        let negligible = 1e-5 * dot(&turned, &turned).sqrt();
        let influences = self.exact_rows.iter().map(|(row, values)| (*row, dot(values, &turned).abs()));
        influences.filter(|(_, influence)| *influence > negligible).map(|(row, _)| row).next()
    }
}

/// A table asks for every coefficient in turn, and should not pay for a matrix product each time.
fn only_entry(gradient: &[f64]) -> Option<(usize, f64)> {
    let mut entries = gradient.iter().copied().enumerate().filter(|(_, value)| *value != 0.0);
    entries.next().filter(|_| entries.next().is_none())
}
