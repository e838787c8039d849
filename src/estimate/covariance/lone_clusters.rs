//! Clusters that alone determine some combination of the coefficients, as the only treated state does.
//!
//! Some combination of the design's columns is then zero outside the cluster. The residuals are orthogonal to it, so a
//! clustered error cannot see the cluster's noise along it. These combinations are the null space of the cluster's
//! block of the residual maker M = I − H, just as a row with a leverage of 1 has a zero on M's diagonal. One random
//! member of that space is enough to tell which estimates it enters, and conjugate gradients find one.

use super::scores::Scores;
use super::suspect_clusters::suspects;
use crate::estimate::absorb::absorb;
use crate::estimate::dense::{Matrix, pseudo_random, unit};
use crate::estimate::failure::Result;
use crate::estimate::groups::{Factor, Members};
use crate::estimate::parallel::MOST_PARTS;
use crate::estimate::problem::{Fill, Problem, Source};

/// The first row of each such cluster, and its unseen direction in the orthonormal columns. `leverages` holds each
/// cluster's share of each orthonormal column's sum of squares.
pub fn lone_clusters(scores: &Scores, clusters: Factor, leverages: &Matrix) -> Result<Vec<(usize, Vec<f64>)>> {
    let is_nested = scores.design.problem.absorbed.iter().all(|factor| factor.is_nested_in(clusters));
    let suspects = suspects(scores, clusters, leverages, is_nested)?;
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let blocks = Blocks::new(scores, clusters, &suspects, is_nested);
    let mut mixtures = Matrix::zeros(scores.rank, 0);
    suspects.iter().for_each(|_| mixtures.push_column((0..scores.rank).map(|column| pseudo_random(0, column))));
    let unseen = blocks.null_part(blocks.expand(&mixtures)?)?;
    let is_left = |block: &usize| blocks.dot(*block, &unseen, &unseen) > 0.0;
    let lone: Vec<usize> = (0..suspects.len()).filter(is_left).collect();
    if lone.is_empty() {
        return Ok(Vec::new());
    }
    let directions = blocks.project(&unseen)?;
    Ok(lone.into_iter().map(|block| (blocks.rows[block][0], directions.column(block).to_vec())).collect())
}

/// The suspect clusters' diagonal blocks of M. One vector, with an entry for each row, holds a vector for each block.
struct Blocks<'a> {
    scores: &'a Scores<'a>,
    rows: Vec<Vec<usize>>,
    /// The block of each row, if it is in one.
    block_of: Vec<Option<u32>>,
    /// Whether every absorbed group lies in one cluster.
    is_nested: bool,
}

impl<'a> Blocks<'a> {
    fn new(scores: &'a Scores<'a>, clusters: Factor, suspects: &[usize], is_nested: bool) -> Blocks<'a> {
        let members = Members::of(clusters);
        let rows: Vec<Vec<usize>> =
            suspects.iter().map(|&cluster| members.get(cluster).iter().map(|&row| row as usize).collect()).collect();
        let mut block_of = vec![None; clusters.codes.len()];
        for (block, rows) in rows.iter().enumerate() {
            rows.iter().for_each(|&row| block_of[row] = Some(block as u32));
        }
        Blocks { scores, rows, block_of, is_nested }
    }

    fn dot(&self, block: usize, left: &[f64], right: &[f64]) -> f64 {
        self.rows[block].iter().map(|&row| left[row] * right[row]).sum()
    }

    /// The part of `vector` in each block's null space; exactly zero where there is none.
    fn null_part(&self, mut vector: Vec<f64>) -> Result<Vec<f64>> {
        const MOST_STEPS: usize = 200;
        const VANISHED: f64 = 1e-4;
        let mut active: Vec<usize> = (0..self.rows.len()).collect();
        let mut residual = self.residual_maker(&vector, &active)?;
        let mut direction = residual.clone();
        for _ in 0..MOST_STEPS {
            active.retain(|&block| {
                let norm = self.dot(block, &vector, &vector).sqrt();
                if norm < VANISHED {
                    self.rows[block].iter().for_each(|&row| vector[row] = 0.0);
                }
                norm >= VANISHED && self.dot(block, &residual, &residual).sqrt() > self.scores.accuracy * norm
            });
            if active.is_empty() {
                break;
            }
            let product = self.residual_maker(&direction, &active)?;
            active.retain(|&block| self.dot(block, &direction, &product) > 0.0);
            for &block in &active {
                let energy = self.dot(block, &residual, &residual);
                let length = energy / self.dot(block, &direction, &product);
                for &row in &self.rows[block] {
                    vector[row] -= length * direction[row];
                    residual[row] -= length * product[row];
                }
                let carried = self.dot(block, &residual, &residual) / energy;
                self.rows[block].iter().for_each(|&row| direction[row] = residual[row] + carried * direction[row]);
            }
        }
        Ok(vector)
    }

    /// Each of the `active` blocks of M, times its part of `vector`.
    fn residual_maker(&self, vector: &[f64], active: &[usize]) -> Result<Vec<f64>> {
        const AT_ONCE: usize = 16;
        let mut rest = self.expand(&self.project(vector)?)?;
        rest.iter_mut().zip(vector).for_each(|(fitted, value)| *fitted = value - *fitted);
        // Nested effects are orthogonal to every vector that the search makes.
        if self.is_nested {
            return Ok(rest);
        }
        let problem = self.scores.design.problem;
        for batch in active.chunks(AT_ONCE) {
            let part = |&block: &usize| OneBlock { problem, vector, block_of: &self.block_of, block: block as u32 };
            let parts: Vec<OneBlock> = batch.iter().map(part).collect();
            let columns: Vec<Source> = parts.iter().map(|part| Source::Computed(part)).collect();
            let effects = absorb(problem, &columns, self.scores.design.control)?.effects;
            for (column, &block) in batch.iter().enumerate() {
                let effects = effects.combined(&unit(batch.len(), column));
                for &row in &self.rows[block] {
                    rest[row] -= problem.effect_at(&effects, row) * problem.weight(row).sqrt();
                }
            }
        }
        Ok(rest)
    }

    /// For each block, the products of its part of `vector` with the orthonormal columns.
    fn project(&self, vector: &[f64]) -> Result<Matrix> {
        let design = &self.scores.design;
        let step = |sums: &mut Matrix, start: usize, chunk: &Matrix| {
            for (row, block) in self.block_of[start..][..chunk.rows].iter().enumerate() {
                let Some(block) = block else { continue };
                for (column, sum) in sums.column_mut(*block as usize).iter_mut().enumerate() {
                    *sum += chunk[(row, column)] * vector[start + row];
                }
            }
        };
        let begin = || Matrix::zeros(design.width(), self.rows.len());
        let most_parts = MOST_PARTS.min(vector.len() / (64 * self.rows.len()));
        let sums = design.fold(most_parts, begin, step, |total, part| total.add(1.0, &part))?;
        Ok(Matrix::product(self.scores.orthonormal().transpose(), sums.view()))
    }

    /// In each block's rows, that block's mixture of the orthonormal columns.
    fn expand(&self, mixtures: &Matrix) -> Result<Vec<f64>> {
        let multipliers = Matrix::product(self.scores.orthonormal(), mixtures.view());
        let step = |values: &mut Vec<f64>, start: usize, chunk: &Matrix| {
            for (row, block) in self.block_of[start..][..chunk.rows].iter().enumerate() {
                let own = block.map_or(&[][..], |block| multipliers.column(block as usize));
                values.push(own.iter().enumerate().map(|(column, multiplier)| multiplier * chunk[(row, column)]).sum());
            }
        };
        self.scores.design.fold(MOST_PARTS, Vec::new, step, |values, part| values.extend(part))
    }
}

/// One block's part of a vector as a column to absorb, and so without the roots of the weights.
struct OneBlock<'a> {
    problem: &'a Problem<'a>,
    vector: &'a [f64],
    block_of: &'a [Option<u32>],
    block: u32,
}

impl Fill for OneBlock<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        for (row, value) in (start..).zip(out) {
            let is_own = self.block_of[row] == Some(self.block);
            *value = if is_own { self.vector[row] / self.problem.weight(row).sqrt() } else { 0.0 };
        }
    }
}
