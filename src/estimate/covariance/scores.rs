//! One pass over the rows' scores, which also finds the rows with a leverage of 1.

use faer::MatRef;

use crate::control::Control;
use crate::estimate::absorb::{all_leverages, leverages_of};
use crate::estimate::dense::{Matrix, add_scaled, dot, vectorised};
use crate::estimate::design::Design;
use crate::estimate::failure::Result;
use crate::estimate::fitted::Fit;
use crate::estimate::groups::Factor;
use crate::estimate::parallel::{CHUNK_ROWS, MOST_PARTS};
use crate::estimate::problem::Problem;
use crate::estimate::sparse::SparseRows;

/// A leverage this near to 1 is 1.
const EXACT: f64 = 1e-8;
/// A row to which the regressors give less is not worth a solve for the fixed effects' part: they would have to fit
/// it almost perfectly by themselves.
const LEAST_OWN_LEVERAGE: f64 = 1e-4;

pub struct Scores<'a> {
    pub(super) fit: &'a Fit,
    /// What classical errors take for the variance of a row whose weight is 1.
    pub(super) dispersion: f64,
    pub(super) design: Design<'a>,
    /// The number of orthonormal columns.
    pub(super) rank: usize,
    /// The relative error that they are sure to be within.
    pub(super) accuracy: f64,
    /// Combines the design's columns into the orthonormal ones, and then the residuals.
    pub(super) combinations: Matrix,
    /// A row with a leverage of 1 has a residual below this.
    nil_residual: f64,
    /// Whether sparse rows may be summed as they are, and made orthonormal at the end.
    is_well_conditioned: bool,
}

#[derive(Default)]
pub struct Sums {
    /// The sum of each row's scores times their transpose.
    pub by_row: Matrix,
    /// For each grouping, a column of summed scores for each group.
    pub by_group: Vec<Matrix>,
    /// For each way of clustering, a column for each cluster: its share of each orthonormal column's sum of squares.
    pub leverages: Vec<Matrix>,
    /// The rows with a leverage of 1, and their values in the orthonormal columns.
    pub exact_rows: Vec<(usize, Vec<f64>)>,
}

#[derive(Default)]
struct Part {
    sums: Sums,
    /// Rows without a residual, and the leverage that the regressors give them.
    suspects: Vec<(usize, f64)>,
    /// A column for each row of the chunk.
    scores: Matrix,
    sparse: SparseRows,
    /// What belongs in `by_row`, still in the design's own columns. Empty until a sparse chunk needs it.
    by_sparse_row: Matrix,
}

impl<'a> Scores<'a> {
    /// `working` is a generalised model's weighted regression at the maximum.
    pub(super) fn new(
        fit: &'a Fit,
        problem: &'a Problem<'a>,
        working: Option<&'a Problem<'a>>,
        orthonormal: &Matrix,
        control: &'a Control,
    ) -> Self {
        let dispersion =
            if working.is_some() { problem.mean_counted_weight() } else { fit.deviance / fit.residual_df() as f64 };
        let (problem, solution) = (working.unwrap_or(problem), &fit.solution);
        let mut combinations = match &solution.projections {
            Some(projections) => Matrix::product(projections.view(), orthonormal.view()),
            None => orthonormal.clone(),
        };
        combinations.push_column(solution.residual_combination());
        let response = solution.sizes.last().map_or(0.0, |size| size.squares);
        let accuracy = (solution.column_error / 10.0).clamp(1e-7, 1e-4);
        let typical_residual = (solution.residual_squares / problem.rows() as f64).sqrt();
        let nil_residual = 10.0 * accuracy * typical_residual + 1e-10 * response.sqrt();
        let is_well_conditioned = solution.projections.is_none() && solution.basis.is_well_conditioned();
        let (design, rank) = (solution.design(problem, control), orthonormal.columns);
        Scores { fit, dispersion, design, rank, accuracy, combinations, nil_residual, is_well_conditioned }
    }

    /// Combines the design's columns into the orthonormal ones.
    pub(super) fn orthonormal(&self) -> MatRef<'_, f64> {
        self.combinations.view().subcols(0, self.rank)
    }

    /// With `by_row`, each squared residual is divided by that power of one less its leverage.
    /// The first `ways` of the groupings are ways of clustering.
    pub(super) fn sum(&self, by_row: Option<i32>, groupings: &[Factor], ways: usize) -> Result<Sums> {
        let (problem, rank) = (self.design.problem, self.rank);
        let power = by_row.unwrap_or(0);
        let absorbed = (power > 0 && !problem.absorbed.is_empty()).then(|| all_leverages(problem, self.design.control));
        let absorbed = absorbed.transpose()?;
        let groups: usize = groupings.iter().map(|grouping| grouping.levels).sum();
        let begin = || {
            let zeros = |groupings: &[Factor]| groupings.iter().map(|it| Matrix::zeros(rank, it.levels)).collect();
            let (by_group, leverages) = (zeros(groupings), zeros(&groupings[..ways]));
            let sums = Sums { by_row: Matrix::zeros(rank, rank), by_group, leverages, exact_rows: Vec::new() };
            Part { sums, ..Part::default() }
        };
        let (width, transposed) = (self.design.width(), self.combinations.to_transposed());
        let step = |part: &mut Part, start: usize, chunk: &Matrix| {
            let sparse = part.sparse.gather(chunk);
            match sparse {
                Some(rows) => rows.premultiply(&transposed, &mut part.scores),
                None => part.scores.set_product(transposed.view(), chunk.transposed()),
            }
            let (sparse, mut squares) = (sparse.filter(|_| self.is_well_conditioned), [0.0; CHUNK_ROWS]);
            vectorised(
                #[inline(always)]
                || {
                    for (row, values) in (start..).zip(part.scores.values.chunks_exact_mut(rank + 1)) {
                        let (mut residual, values) = (values[rank], &mut values[..rank]);
                        if residual.abs() <= self.nil_residual || power > 0 {
                            let leverage = dot(values, values);
                            let free = 1.0 - leverage - absorbed.as_ref().map_or(0.0, |absorbed| absorbed[row]);
                            if leverage > LEAST_OWN_LEVERAGE && (residual.abs() <= self.nil_residual || free < EXACT) {
                                part.suspects.push((row, leverage));
                            }
                            residual = if free < EXACT { 0.0 } else { residual / free.powi(power).sqrt() };
                        }
                        for (sums, grouping) in part.sums.by_group.iter_mut().zip(groupings) {
                            add_scaled(sums.column_mut(grouping.codes[row] as usize), residual, values);
                        }
                        for (leverages, grouping) in part.sums.leverages.iter_mut().zip(groupings) {
                            leverages.add_squares(grouping.codes[row] as usize, values);
                        }
                        squares[row - start] = residual * residual;
                        if by_row.is_some() && sparse.is_none() {
                            values.iter_mut().for_each(|value| *value *= residual);
                        }
                    }
                },
            );
            match (by_row, sparse) {
                (None, _) => {}
                (_, None) => part.sums.by_row.add_outer(part.scores.view().subrows(0, rank)),
                (_, Some(rows)) => {
                    part.by_sparse_row.reshape(width, width);
                    rows.add_cross_products(&mut part.by_sparse_row, |row| squares[row]);
                }
            }
        };
        let merge = |total: &mut Part, part: Part| {
            total.sums.by_row.add(1.0, &part.sums.by_row);
            total.sums.by_group.iter_mut().zip(&part.sums.by_group).for_each(|(sums, part)| sums.add(1.0, part));
            total.sums.leverages.iter_mut().zip(&part.sums.leverages).for_each(|(sums, part)| sums.add(1.0, part));
            total.suspects.extend(part.suspects);
            if part.by_sparse_row.rows > 0 {
                total.by_sparse_row.reshape(width, width);
                total.by_sparse_row.add(1.0, &part.by_sparse_row);
            }
        };
        // Every part has sums of its own for every group, so many groups allow few parts.
        let most_parts = MOST_PARTS.min(problem.rows() / (4 * groups).max(1));
        let Part { mut sums, suspects, by_sparse_row, .. } = self.design.fold(most_parts, begin, step, merge)?;
        if by_sparse_row.rows > 0 {
            sums.by_row.add(1.0, &by_sparse_row.mirrored().between(transposed.view().subrows(0, rank)));
        }
        Ok(Sums { by_row: sums.by_row.mirrored(), exact_rows: self.confirm(suspects)?, ..sums })
    }

    fn confirm(&self, mut suspects: Vec<(usize, f64)>) -> Result<Vec<(usize, Vec<f64>)>> {
        // In a perfect fit every row is a suspect, but the regressors' leverages sum to the rank.
        suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
        suspects.truncate(2 * self.rank + 16);
        suspects.sort_by_key(|(row, _)| *row);
        let rows: Vec<usize> = suspects.iter().map(|(row, _)| *row).collect();
        let absorbed = match self.design.problem.absorbed[..] {
            [] => vec![0.0; rows.len()],
            _ => leverages_of(self.design.problem, &rows, self.design.control)?,
        };
        let exact = suspects
            .into_iter()
            .zip(absorbed)
            .filter(|((_, own), absorbed)| own + absorbed > 1.0 - self.accuracy / 10.0);
        let mut chunk = Matrix::default();
        let with_values = |((row, _), _)| {
            self.design.load(row, 1, &mut chunk);
            (row, self.combinations.dots(&chunk.values)[..self.rank].to_vec())
        };
        Ok(exact.map(with_values).collect())
    }
}
