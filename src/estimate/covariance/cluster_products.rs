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
/// So many rows of a cluster wait to be multiplied together.
const DEPTH: usize = 8;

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
    /// [`DEPTH`] columns for each cluster, and how many of them hold a row that is not yet in its square.
    waiting: Matrix,
    counts: Vec<usize>,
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
        control.reserve(24.0 * (columns + clusters.levels * DEPTH) as f64 * width as f64, job)?;

        let (mut combinations, padded) = (scores.combinations.clone(), width.next_multiple_of(BLOCK));
        combinations.reshape(combinations.rows, padded);
        let combinations = combinations.to_transposed();
        let begin = || Part {
            own: Matrix::zeros(padded, clusters.levels * padded),
            waiting: Matrix::zeros(padded, clusters.levels * DEPTH),
            counts: vec![0; clusters.levels],
            by_level: Matrix::zeros(width, clusters.levels * levels),
            values: Matrix::default(),
        };
        let step = |part: &mut Part, start: usize, chunk: &Matrix| {
            let mut values = std::mem::take(&mut part.values);
            values.set_product(combinations.view(), chunk.transposed());
            vectorised(
                #[inline(always)]
                || {
                    for (row, values) in (start..).zip(values.values.chunks_exact(padded)) {
                        let cluster = clusters.codes[row] as usize;
                        part.add(cluster, values);
                        for (factor, first) in factors {
                            let level = cluster * levels + first + factor.codes[row] as usize;
                            add_scaled(part.by_level.column_mut(level), problem.weight(row).sqrt(), values);
                        }
                    }
                },
            );
            part.values = values;
        };
        let merge = |total: &mut Part, part: Part| {
            let part = part.finished();
            total.own.add(1.0, &part.own);
            total.by_level.add(1.0, &part.by_level);
        };
        let most_parts = MOST_PARTS.min(problem.rows() / (4 * columns).max(1));
        let Part { own, by_level, .. } = scores.design.fold(most_parts, begin, step, merge)?.finished();

        let mut values = Vec::with_capacity(columns * width);
        for cluster in 0..clusters.levels {
            for column in 0..rank {
                values.extend((0..width).map(|row| own[(row.max(column), cluster * padded + row.min(column))]));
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

impl Part {
    #[inline(always)]
    fn add(&mut self, cluster: usize, values: &[f64]) {
        // Adding zero keeps this from becoming a call to copy, which is slow for so few values.
        let (slot, _) = self.waiting.column_mut(cluster * DEPTH + self.counts[cluster]).as_chunks_mut::<BLOCK>();
        slot.iter_mut().zip(values.as_chunks::<BLOCK>().0).for_each(|(slot, block)| *slot = block.map(|it| it + 0.0));
        self.counts[cluster] += 1;
        if self.counts[cluster] == DEPTH {
            self.multiply(cluster);
        }
    }

    fn finished(mut self) -> Part {
        (0..self.counts.len()).for_each(|cluster| self.multiply(cluster));
        self
    }

    /// Adds the products of the waiting rows to the cluster's square, a tile at a time.
    #[inline(always)]
    fn multiply(&mut self, cluster: usize) {
        let (width, blocks) = (self.own.rows, self.own.rows / BLOCK);
        let (rows, _) = self.waiting.values[cluster * DEPTH * width..].as_chunks::<BLOCK>();
        let rows = &rows[..std::mem::take(&mut self.counts[cluster]) * blocks];
        let (square, _) = self.own.values[cluster * width * width..].as_chunks_mut::<BLOCK>();
        for across in 0..blocks {
            for down in across..blocks {
                let mut tile = [[0.0; BLOCK]; BLOCK];
                for row in rows.chunks_exact(blocks) {
                    tile.iter_mut().zip(row[across]).for_each(|(sums, value)| add_scaled(sums, value, &row[down]));
                }
                for (column, sums) in (across * BLOCK..).zip(&tile) {
                    add_scaled(&mut square[column * blocks + down], 1.0, sums);
                }
            }
        }
    }
}
