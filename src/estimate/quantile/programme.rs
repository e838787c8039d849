//! The rows whose check loss is to be minimised.

use std::cmp::Ordering;

use crate::estimate::dense::{Matrix, norm};

/// Rows are already multiplied by their weights.
pub struct Programme {
    pub columns: Matrix,
    pub outcome: Vec<f64>,
    /// The length of each row of `columns`.
    pub norms: Vec<f64>,
}

impl Programme {
    pub fn new(columns: Matrix, outcome: Vec<f64>) -> Programme {
        Programme { norms: columns.row_norms(), columns, outcome }
    }

    pub fn rows(&self) -> usize {
        self.outcome.len()
    }

    /// Times a row's norm, it is the scale of the rounding in that row's fitted value, even for a fit of zero.
    pub fn size(&self, coefficients: &[f64]) -> f64 {
        let of_outcome = mean_size(&self.outcome) / mean_size(&self.norms).max(f64::MIN_POSITIVE);
        norm(coefficients) + 1e-2 * of_outcome
    }

    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut values = self.columns.combined(coefficients);
        values.iter_mut().zip(&self.outcome).for_each(|(value, outcome)| *value = outcome - *value);
        values
    }
}

/// The derivative of the check function.
pub fn check_slope(tau: f64, residual: f64) -> f64 {
    if residual < 0.0 { tau - 1.0 } else { tau }
}

pub fn mean_size(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).sum::<f64>() / values.len() as f64
}

/// The first item in this order at which the weights so far reach `wanted`, found in linear time.
pub fn weighted_quantile<T: Copy>(
    mut items: &mut [T],
    mut wanted: f64,
    order: impl Fn(&T, &T) -> Ordering,
    weight: impl Fn(&T) -> f64,
) -> Option<T> {
    while items.len() > 1 {
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, &order);
        let (low, high) = items.split_at_mut(middle);
        let passed: f64 = low.iter().map(&weight).sum();
        (items, wanted) = if passed >= wanted { (low, wanted) } else { (high, wanted - passed) };
    }
    items.first().copied()
}
