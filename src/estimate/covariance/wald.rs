//! Joint tests of linear restrictions.

use super::matrix::Covariance;
use crate::estimate::basis::Basis;
use crate::estimate::dense::{Matrix, add_scaled, dot, norm};
use crate::estimate::distribution::{Reference, chi_squared_tail, f_tail};

#[derive(Clone, Copy, Debug)]
pub struct Wald {
    /// F, or χ² where the reference is the normal.
    pub statistic: f64,
    /// The number of independent restrictions.
    pub restrictions: usize,
    pub p: f64,
    pub reference: Reference,
}

impl Wald {
    /// The statistic in its χ² form.
    pub fn sum_of_squares(self) -> f64 {
        if self.reference == Reference::Normal { self.statistic } else { self.statistic * self.restrictions as f64 }
    }
}

impl Covariance {
    /// Tests that all `values` are zero. Redundant restrictions count once. `None` when they contradict each other, when
    /// one has no variance, or when their covariance is singular, as with more restrictions than clusters.
    pub fn wald(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        let independent = self.independent(values, gradients)?;
        let (restrictions, rank) = (independent.columns, self.root.columns);
        let covariance = self.meat.between(independent.transposed().subcols(0, rank));
        let floor = self.least_variance + 1e-12 * self.meat.diagonal().into_iter().fold(0.0, f64::max);
        let basis = Basis::of_gram(covariance, &vec![floor; restrictions]);
        if restrictions == 0 || basis.kept.contains(&false) {
            return None;
        }
        let values: Vec<f64> = (0..restrictions).map(|index| independent[(rank, index)]).collect();
        let standardised = basis.orthonormal().dots(&values);
        let (sum, count) = (dot(&standardised, &standardised), restrictions as f64);
        let (statistic, p) = match self.reference {
            Reference::Normal => (sum, chi_squared_tail(sum, count)),
            Reference::Student(df) => (sum / count, f_tail(sum / count, count, df)),
        };
        Some(Wald { statistic, restrictions, p, reference: self.reference })
    }

    /// Equivalent restrictions that are orthonormal under classical errors. Each column holds a gradient times the
    /// root, and then the value.
    pub(super) fn independent(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Matrix> {
        let rank = self.root.columns;
        let mut independent = Matrix::zeros(rank + 1, 0);
        for (&value, gradient) in values.iter().zip(gradients) {
            let mut column = [self.root.dots(gradient), vec![value]].concat();
            let mut gross = value.abs() + self.variance(gradient).ok()?.sqrt();
            let whole = norm(&column[..rank]);
            for earlier in (0..independent.columns).map(|index| independent.column(index)) {
                let overlap = dot(&earlier[..rank], &column[..rank]);
                add_scaled(&mut column, -overlap, earlier);
                gross += (overlap * earlier[rank]).abs();
            }
            let rest = norm(&column[..rank]);
            if rest > 1e-11 * whole {
                independent.push_column(column.iter().map(|entry| entry / rest));
            } else if column[rank].is_nan() || column[rank].abs() > 1e-7 * gross {
                return None;
            }
        }
        Some(independent)
    }
}
