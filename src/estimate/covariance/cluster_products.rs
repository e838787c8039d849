//! Each cluster's cross-products. Least squares needs nothing else to reweight the clusters or to flip their signs.

use super::meat::Meat;
use super::scores::Scores;
use crate::control::Control;
use crate::estimate::absorb::Crossing;
use crate::estimate::dense::{Matrix, add_scaled, unit, vectorised};
use crate::estimate::failure::Result;
use crate::estimate::fitted::Fit;
use crate::estimate::groups::Factor;
use crate::estimate::parallel::MOST_PARTS;
use crate::estimate::problem::Problem;

/// A row's values are padded to whole blocks, each of which one vector instruction multiplies.
const BLOCK: usize = 4;

#[derive(Debug)]
pub struct ClusterProducts {
    pub clusters: usize,
    /// The number of the design's orthonormal columns.
    pub rank: usize,
    /// The relative error that those are sure to be within.
    pub accuracy: f64,
    /// A row for each of those, and one for the residuals. Each cluster has a run of columns: one for each of those
    /// again, and then one for each orthonormal column of the effects that cross clusters.
    pub products: Matrix,
}

#[derive(Default)]
struct Part {
    /// A square for each cluster, of which the lower triangle is filled.
    own: Matrix,
    /// A column for each cluster and each level of the crossing effects.
    by_level: Matrix,
    values: Matrix,
}

impl ClusterProducts {
    /// `fit` is of least squares in one stage.
    pub fn new(fit: &Fit, problem: &Problem, clusters: Factor, control: &Control) -> Result<ClusterProducts> {
        let scores = Scores::new(fit, problem, None, &fit.solution.basis.orthonormal(), control);
        let (rank, width) = (scores.rank, scores.rank + 1);
        let crossing = Crossing::new(problem, clusters)?;
        let (factors, levels) = crossing.as_ref().map_or((&[][..], 0), |it| (&it.factors[..], it.levels));
        let columns = clusters.levels * (rank + levels);
        let job = || format!("resampling {} clusters with {} parameters", clusters.levels, rank + levels);
        control.reserve(24.0 * columns as f64 * width as f64, job)?;

        let (mut combinations, padded) = (scores.combinations.clone(), width.next_multiple_of(BLOCK));
        combinations.reshape(combinations.rows, padded);
        let combinations = combinations.to_transposed();
        let begin = || Part {
            own: Matrix::zeros(padded, clusters.levels * rank),
            by_level: Matrix::zeros(width, clusters.levels * levels),
            values: Matrix::default(),
        };
        let step = |Part { own, by_level, values }: &mut Part, start: usize, chunk: &Matrix| {
            values.set_product(combinations.view(), chunk.transposed());
            vectorised(
                #[inline(always)]
                || {
                    for (row, values) in (start..).zip(values.values.chunks_exact(padded)) {
                        let cluster = clusters.codes[row] as usize;
                        add_products(&mut own.values[cluster * rank * padded..][..rank * padded], values);
                        for (factor, first) in factors {
                            let level = cluster * levels + first + factor.codes[row] as usize;
                            add_scaled(by_level.column_mut(level), problem.weight(row).sqrt(), values);
                        }
                    }
                },
            );
        };
        let merge = |total: &mut Part, part: Part| {
            total.own.add(1.0, &part.own);
            total.by_level.add(1.0, &part.by_level);
        };
        let most_parts = MOST_PARTS.min(problem.rows() / (4 * columns).max(1));
        let Part { own, by_level, .. } = scores.design.fold(most_parts, begin, step, merge)?;

        let mut values = Vec::with_capacity(columns * width);
        for cluster in 0..clusters.levels {
            for column in 0..rank {
                values.extend((0..width).map(|row| own[(row.max(column), cluster * rank + row.min(column))]));
            }
            if let Some(crossing) = &crossing {
                let sums = &by_level.values[cluster * levels * width..][..levels * width];
                values.extend(crossing.products(sums, width));
            }
        }
        let products = Matrix { rows: width, columns: values.len() / width, values };
        Ok(ClusterProducts { clusters: clusters.levels, rank, accuracy: scores.accuracy, products })
    }

    /// That of clustered errors, for the `clusters` and the fit that these are of.
    pub fn meat(&self, scores: &Scores, clusters: Factor) -> Result<Meat> {
        let (rank, sums) = (self.rank, self.with(&unit(self.rank + 1, self.rank)));
        let (mut matrix, mut leverages) = (Matrix::zeros(rank, rank), Matrix::zeros(rank, 0));
        matrix.add_outer(sums.view().subrows(0, rank));
        for cluster in 0..self.clusters {
            leverages.push_column((0..rank).map(|index| self.products[(index, cluster * sums.rows + index)]));
        }
        let count = scores.design.problem.singletons.counted_levels(clusters).len();
        Meat::new(matrix.mirrored(), Vec::new()).for_clusters(scores, &[clusters], &[leverages], count)
    }

    /// A column for each cluster: the products there of all the orthonormal columns with one combination of the
    /// design's and the residuals.
    pub fn with(&self, combination: &[f64]) -> Matrix {
        let (rows, columns) = (self.products.columns / self.clusters, self.clusters);
        Matrix { rows, columns, values: self.products.dots(combination) }
    }
}

/// Adds the products of `values` to the lower triangle of `square`, and to as much more as fills the blocks.
#[inline(always)]
fn add_products(square: &mut [f64], values: &[f64]) {
    let (blocks, _) = values.as_chunks::<BLOCK>();
    for (index, (sums, value)) in square.chunks_exact_mut(values.len()).zip(values).enumerate() {
        let (sums, _) = sums.as_chunks_mut::<BLOCK>();
        for (sums, block) in sums[index / BLOCK..].iter_mut().zip(&blocks[index / BLOCK..]) {
            *sums = std::array::from_fn(|lane| sums[lane] + value * block[lane]);
        }
    }
}
