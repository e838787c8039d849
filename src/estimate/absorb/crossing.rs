//! The absorbed effects that cross clusters, as orthonormal columns.
//!
//! A column that has been demeaned, and is then cut down to one cluster, is still orthogonal to the effects that are
//! nested in clusters. It is not orthogonal to the others, such as years.

use super::cells::{Cells, other_factors};
use super::leverage::inverse_root;
use super::system::{SparseSum, System};
use crate::diagnostic::Code;
use crate::estimate::dense::{Matrix, add_scaled};
use crate::estimate::failure::Result;
use crate::estimate::groups::{Factor, Members};
use crate::estimate::problem::Problem;

pub struct Crossing<'a> {
    /// Each with the number of its first level.
    pub factors: Vec<(Factor<'a>, usize)>,
    /// The system's unknowns, and then the largest factor's groups if they cross clusters.
    pub levels: usize,
    root: Matrix,
    /// Those groups of the largest factor.
    groups: Vec<Group>,
}

struct Group {
    inverse_weight: f64,
    /// The mean of each unknown's dummy.
    means: Vec<(usize, f64)>,
}

impl<'a> Crossing<'a> {
    /// `None` if every effect is nested in the clusters.
    pub fn new(problem: &'a Problem<'a>, clusters: Factor) -> Result<Option<Crossing<'a>>> {
        if problem.absorbed.iter().all(|factor| factor.is_nested_in(clusters)) {
            return Ok(None);
        }
        if !problem.slopes.is_empty() {
            let error =
                Code::NoStandardError.error("with absorbed slopes, these errors need every effect within a cluster");
            return Err(error
                .hint("write the other effects as regressors, as in `y ~ x + factor(year) | firm[year]`")
                .into());
        }
        let cells = Cells::of(problem);
        let system = System::new(problem, &cells);
        let root = inverse_root(&system)?;
        let mut factors = other_factors(problem);
        factors.retain(|(factor, _)| !factor.is_nested_in(clusters));
        let mut groups = Vec::new();
        if !system.largest.is_nested_in(clusters) {
            factors.push((problem.absorbed[system.largest_index], system.size));
            let mut sum = SparseSum::new(system.size);
            for (rows, &inverse_weight) in Members::of(system.largest).iter().zip(&system.inverse_weights) {
                groups.push(Group { inverse_weight, means: system.dummy_means(rows, inverse_weight, &mut sum) });
            }
        }
        Ok(Some(Crossing { factors, levels: system.size + groups.len(), root, groups }))
    }

    /// The number of orthonormal columns.
    pub fn rank(&self) -> usize {
        self.root.columns + self.groups.len()
    }

    /// From `width` weighted sums for each level, to `width` products with each orthonormal column.
    pub fn products(&self, sums: &[f64], width: usize) -> Vec<f64> {
        let (of_unknowns, of_groups) = sums.split_at(self.root.rows * width);
        let mut rest = Matrix { rows: width, columns: self.root.rows, values: of_unknowns.to_vec() };
        let mut products = Vec::with_capacity(self.rank() * width);
        for (group, sums) in self.groups.iter().zip(of_groups.chunks_exact(width)) {
            products.extend(sums.iter().map(|sum| sum * group.inverse_weight.sqrt()));
            if sums.iter().any(|sum| *sum != 0.0) {
                group.means.iter().for_each(|&(level, mean)| add_scaled(rest.column_mut(level), -mean, sums));
            }
        }
        products.extend(Matrix::product(rest.view(), self.root.view()).values);
        products
    }
}
