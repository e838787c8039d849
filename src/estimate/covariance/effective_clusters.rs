//! How many clusters each coefficient really rests on.
//!
//! A coefficient is a weighted sum of the outcomes. If cluster g holds the share γ of its squared weights, the
//! effective number of clusters is 1 / Σγ²: G when all count alike, and about 2 when two states are treated.

use super::matrix::Covariance;
use super::scores::Scores;
use crate::control::Control;
use crate::estimate::dense::{Matrix, norm};
use crate::estimate::failure::Result;
use crate::estimate::fitted::Fit;
use crate::estimate::groups::Factor;
use crate::estimate::parallel::MOST_PARTS;
use crate::estimate::problem::Problem;
use crate::estimate::sparse::SparseRows;

/// Where every orthonormal column has more effective clusters, the coefficients' own are not worth a pass.
const PLENTY: f64 = 15.0;

/// For each row of `squares`, which has a column for each cluster. NaN for a row of zeros.
fn effective_numbers(squares: &Matrix) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0); squares.rows];
    for cluster in 0..squares.columns {
        for ((sum, sum_of_squares), square) in sums.iter_mut().zip(squares.column(cluster)) {
            *sum += square;
            *sum_of_squares += square * square;
        }
    }
    sums.into_iter().map(|(sum, sum_of_squares): (f64, f64)| sum * sum / sum_of_squares).collect()
}

pub fn is_concentrated(leverages: &Matrix) -> bool {
    effective_numbers(leverages).into_iter().any(|number| number < PLENTY)
}

impl Fit {
    /// For each coefficient, in the `clusters` of one `way` of `covariance`. `None` when all have plenty.
    pub fn effective_clusters(
        &self,
        problem: &Problem,
        covariance: &Covariance,
        way: usize,
        clusters: Factor,
        control: &Control,
    ) -> Result<Option<Vec<f64>>> {
        if covariance.is_concentrated.get(way) != Some(&true) {
            return Ok(None);
        }
        let working = self.working(problem);
        let working = working.as_ref().map(|working| working.problem(problem));
        let orthonormal = self.solution.basis.orthonormal();
        let scores = Scores::new(self, problem, working.as_ref(), &orthonormal, control);
        // Each coefficient's weights get a norm of 1, so that no fourth power overflows.
        let mut root = covariance.root.to_transposed();
        for column in root.values.chunks_mut(scores.rank) {
            let length = norm(column).max(f64::MIN_POSITIVE);
            column.iter_mut().for_each(|value| *value /= length);
        }
        let to_weights = Matrix::product(root.transposed(), scores.orthonormal().transpose());
        let begin = || (Matrix::zeros(to_weights.rows, clusters.levels), Matrix::default(), SparseRows::default());
        let step = |(squares, weights, sparse): &mut (Matrix, Matrix, SparseRows), start: usize, chunk: &Matrix| {
            match sparse.gather(chunk) {
                Some(rows) => rows.premultiply(&to_weights, weights),
                None => weights.set_product(to_weights.view(), chunk.transposed()),
            }
            for (row, &cluster) in clusters.codes[start..][..chunk.rows].iter().enumerate() {
                squares.add_squares(cluster as usize, weights.column(row));
            }
        };
        let most_parts = MOST_PARTS.min(problem.rows() / (4 * clusters.levels));
        let (squares, ..) = scores.design.fold(most_parts, begin, step, |total, part| total.0.add(1.0, &part.0))?;
        Ok(Some(effective_numbers(&squares)))
    }
}
