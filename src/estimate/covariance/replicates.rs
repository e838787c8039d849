//! A covariance from estimates on resampled data.

use super::matrix::{Covariance, Unsupported};
use crate::estimate::dense::{Matrix, add_scaled, dot, norm, unit};
use crate::estimate::null_space::LinearDependency;

/// The estimates from one resample, in the orthonormal columns of the whole sample's covariance.
pub struct Replicate {
    /// Less the whole sample's.
    pub(super) shift: Vec<f64>,
    /// The directions in which the resample leaves them undetermined, each of length at most 1.
    pub(super) undetermined: Vec<Vec<f64>>,
}

impl Replicate {
    /// The bootstrap measures the spread about the replicates' own mean.
    pub fn centre(replicates: &mut [Replicate]) {
        let mut mean = vec![0.0; replicates.first().map_or(0, |first| first.shift.len())];
        replicates.iter().for_each(|it| add_scaled(&mut mean, 1.0 / replicates.len() as f64, &it.shift));
        replicates.iter_mut().for_each(|it| add_scaled(&mut it.shift, -1.0, &mean));
    }
}

pub(super) fn normalised(mut vector: Vec<f64>) -> Vec<f64> {
    let length = norm(&vector);
    vector.iter_mut().for_each(|entry| *entry /= length);
    vector
}

impl Covariance {
    /// From a resample's estimates less the whole sample's, and the columns that only the resample dropped.
    pub fn replicate(&self, shift: Vec<f64>, dropped: &[LinearDependency]) -> Replicate {
        let direction = |dependency: &LinearDependency| {
            let mut direction = unit(self.root.rows, dependency.column);
            dependency.on.iter().for_each(|&(column, multiplier)| direction[column] = -multiplier);
            normalised(self.in_orthonormal_columns(direction))
        };
        Replicate { shift: self.in_orthonormal_columns(shift), undetermined: dropped.iter().map(direction).collect() }
    }

    /// Back-substitution: the root is triangular, but for the order of its rows and those of dropped columns.
    fn in_orthonormal_columns(&self, mut change: Vec<f64>) -> Vec<f64> {
        let root = &self.root;
        let mut pivots = vec![0; root.columns];
        for row in 0..root.rows {
            if let Some(first) = (0..root.columns).find(|&column| root[(row, column)] != 0.0) {
                pivots[first] = row;
            }
        }
        let mut turned = vec![0.0; root.columns];
        for (column, &row) in pivots.iter().enumerate().rev() {
            turned[column] = change[row] / root[(row, column)];
            add_scaled(&mut change, -turned[column], root.column(column));
        }
        turned
    }

    /// In place of this one, `factor` times the sum of the replicates' squares. What one of them leaves undetermined
    /// has no standard error, for the reason that `blame` gives for its index.
    pub fn of_replicates(self, replicates: &[Replicate], factor: f64, blame: &dyn Fn(usize) -> Unsupported) -> Self {
        let (rank, negligible) = (self.root.columns, self.negligible.max(1e-6));
        let (mut shifts, mut directions, mut unseen) = (Matrix::zeros(rank, 0), Matrix::zeros(rank, 0), Vec::new());
        for (index, replicate) in replicates.iter().enumerate() {
            shifts.push_column(replicate.shift.iter().copied());
            // Only a direction outside the span of the earlier ones withholds anything more.
            for mut rest in replicate.undetermined.iter().cloned() {
                for earlier in (0..directions.columns).map(|column| directions.column(column)) {
                    let overlap = dot(earlier, &rest);
                    add_scaled(&mut rest, -overlap, earlier);
                }
                if norm(&rest) > negligible {
                    directions.push_column(normalised(rest));
                    unseen.push(blame(index));
                }
            }
        }
        let mut meat = shifts.outer();
        meat.scale(factor);
        let influences = Matrix::product(self.root.view(), directions.view());
        Covariance { matrix: meat.between(self.root.view()), meat, unseen, influences, negligible, ..self }
    }
}
