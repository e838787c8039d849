//! The regressors as stored orthonormal columns, for the estimators that are no sequence of least-squares fits.

use super::absorb::absorbed_rank;
use super::dense::{Matrix, add_scaled};
use super::failure::{Failure, Result, proceed};
use super::fitted::Fit;
use super::linear::solve;
use super::null_space::LinearDependency;
use super::parallel::{CHUNK_ROWS, TASK_ROWS, map_parts};
use super::problem::{Fill, Problem};
use crate::control::Control;

pub struct Orthonormal {
    /// Less what the fixed effects explain. They are orthonormal under the weights, but not multiplied by them.
    pub columns: Matrix,
    /// Turns their coefficients into the regressors'.
    pub back: Matrix,
    /// The least-squares fit that found them.
    pub regression: Fit,
}

impl Orthonormal {
    /// `kept` is as in [`solve`].
    pub fn of(problem: &Problem, kept: Option<&[bool]>, control: &Control) -> Result<Orthonormal> {
        let (rows, count) = (problem.rows(), problem.regressors.len());
        if rows == 0 {
            return Err(Failure::NoRows);
        }
        let job = || format!("a design of {rows} rows and {count} columns");
        control.reserve(32.0 * rows as f64 * (count + 4) as f64, job)?;
        let solution = solve(problem, kept, control)?;
        let combinations = solution.basis.orthonormal();
        let unweighted = Problem { weights: None, ..problem.clone() };
        let design = solution.design(&unweighted, control);
        let mut columns = Matrix::zeros(rows, combinations.columns);
        let mut parts: Vec<Vec<&mut [f64]>> = (0..rows.div_ceil(TASK_ROWS)).map(|_| Vec::new()).collect();
        for column in columns.values.chunks_mut(rows) {
            parts.iter_mut().zip(column.chunks_mut(TASK_ROWS)).for_each(|(part, piece)| part.push(piece));
        }
        map_parts(parts, |first, mut pieces| {
            let (mut chunk, mut turned) = (Matrix::default(), Matrix::default());
            let end = rows.min(first + TASK_ROWS);
            for start in (first..end).step_by(CHUNK_ROWS) {
                design.load(start, CHUNK_ROWS.min(end - start), &mut chunk);
                turned.set_product(chunk.view(), combinations.view());
                for (index, piece) in pieces.iter_mut().enumerate() {
                    piece[start - first..][..turned.rows].copy_from_slice(turned.column(index));
                }
            }
        });
        proceed(control)?;
        let back = Matrix::from_entries(count, combinations.columns, |row, column| combinations[(row, column)]);
        let dropped = LinearDependency::all(problem, &solution);
        Ok(Orthonormal {
            columns,
            back,
            regression: Fit::new(problem, solution, dropped, absorbed_rank(problem, control)?),
        })
    }
}

/// Passes over a matrix with many rows and few columns.
impl Matrix {
    /// This matrix times a vector.
    pub fn combined(&self, multipliers: &[f64]) -> Vec<f64> {
        const BLOCK: usize = 8 * CHUNK_ROWS;
        let mut sums = vec![0.0; self.rows];
        for (block, sums) in sums.chunks_mut(BLOCK).enumerate() {
            for (index, &multiplier) in multipliers.iter().enumerate() {
                add_scaled(sums, multiplier, &self.column(index)[block * BLOCK..]);
            }
        }
        sums
    }

    /// Its transpose times a vector.
    pub fn weighted_sums(&self, weights: &[f64]) -> Vec<f64> {
        (0..self.columns).map(|index| long_dot(self.column(index), weights)).collect()
    }

    /// The cross-products of its columns, under weights of zero or more.
    pub fn weighted_gram(&self, weights: &[f64]) -> Matrix {
        let grams = map_parts(weights.chunks(TASK_ROWS).collect(), |first, weights: &[f64]| {
            let (mut gram, mut chunk) = (Matrix::zeros(self.columns, self.columns), Matrix::default());
            let mut roots = [0.0; CHUNK_ROWS];
            for (block, weights) in weights.chunks(CHUNK_ROWS).enumerate() {
                roots.iter_mut().zip(weights).for_each(|(root, weight)| *root = weight.sqrt());
                chunk.reshape(weights.len(), self.columns);
                for (index, scaled) in chunk.values.chunks_exact_mut(weights.len()).enumerate() {
                    let values = self.column(index)[first + block * CHUNK_ROWS..].iter().zip(&roots);
                    scaled.iter_mut().zip(values).for_each(|(scaled, (value, root))| *scaled = value * root);
                }
                gram.add_outer(chunk.transposed());
            }
            gram
        });
        let mut total = Matrix::zeros(self.columns, self.columns);
        grams.iter().for_each(|gram| total.add(1.0, gram));
        total.mirrored()
    }

    pub fn row_norms(&self) -> Vec<f64> {
        let mut norms = vec![0.0; self.rows];
        for index in 0..self.columns {
            norms.iter_mut().zip(self.column(index)).for_each(|(sum, value)| *sum += value * value);
        }
        norms.iter_mut().for_each(|sum: &mut f64| *sum = sum.sqrt());
        norms
    }
}

/// Several running sums, so that no addition waits for the one before it.
pub fn long_dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left_blocks, left_rest), (right_blocks, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left_blocks.iter().zip(right_blocks) {
        (0..8).for_each(|lane| sums[lane] += left[lane] * right[lane]);
    }
    sums.iter().sum::<f64>() + super::dense::dot(left_rest, right_rest)
}

/// A column of scores: a regressor times the derivative by the linear predictor.
pub struct Scaled<'a> {
    column: &'a [f64],
    by: &'a [f64],
}

impl<'a> Scaled<'a> {
    pub fn each(columns: &'a Matrix, by: &'a [f64]) -> Vec<Scaled<'a>> {
        (0..columns.columns).map(|index| Scaled { column: columns.column(index), by }).collect()
    }
}

impl Fill for Scaled<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        let pairs = self.column[start..].iter().zip(&self.by[start..]);
        out.iter_mut().zip(pairs).for_each(|(out, (value, by))| *out = value * by);
    }
}
