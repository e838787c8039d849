//! The middle of the sandwich for each kind of standard error, with its small-sample factor.

use super::clustering::Clustering;
use super::effective_clusters::is_concentrated;
use super::lone_clusters::lone_clusters;
use super::matrix::Unsupported;
use super::scores::{Scores, Sums};
use crate::estimate::absorb::rank;
use crate::estimate::dense::{Matrix, add_scaled};
use crate::estimate::failure::{Failure, Result};
use crate::estimate::groups::Factor;
use crate::estimate::parallel::{CHUNK_ROWS, both};

#[derive(Default)]
pub struct Meat {
    pub(super) matrix: Matrix,
    /// The rows and clusters whose noise the residuals cannot show, each with its direction in the orthonormal columns.
    pub(super) unseen: Vec<(Unsupported, Vec<f64>)>,
    pub(super) fewest_clusters: Option<usize>,
    /// Those of the effects that are nested in clusters.
    pub(super) uncounted_parameters: usize,
    /// For each way of clustering, whether a few clusters hold much of some column.
    pub(super) is_concentrated: Vec<bool>,
    pub(super) is_classical: bool,
    pub(super) uses_leverage: bool,
}

impl Meat {
    pub fn classical(scores: &Scores) -> Result<Meat> {
        Ok(Meat { is_classical: true, ..Meat::new(Matrix::identity(scores.rank), Vec::new()) }.times(scores.dispersion))
    }

    /// Each row by itself, with its squared residual divided by this power of one less its leverage.
    pub fn by_row(scores: &Scores, power: i32) -> Result<Meat> {
        let Sums { by_row, exact_rows, .. } = scores.sum(Some(power), &[], 0)?;
        Ok(Meat { uses_leverage: power > 0, ..Meat::new(by_row, exact_rows) })
    }

    /// In one way or two.
    pub fn clustered(scores: &Scores, ways: &[Factor]) -> Result<Meat> {
        Meat::clustered_with(scores, ways, false)
    }

    /// Like [`Meat::clustered`], but each of the three terms has its own G/(G − 1).
    pub fn clustered_each_way(scores: &Scores, ways: &[Factor]) -> Result<Meat> {
        Meat::clustered_with(scores, ways, true)
    }

    fn clustered_with(scores: &Scores, ways: &[Factor], corrects_each_way: bool) -> Result<Meat> {
        let (fit, singletons) = (scores.fit, scores.design.problem.singletons);
        let counts = ways.iter().map(|way| singletons.counted_levels(*way).len());
        let fewest = counts.min().filter(|fewest| *fewest > 1).ok_or(Failure::OneCluster)?;
        let clustering = Clustering::new(ways);
        let (mut groupings, signs): (Vec<Factor>, Vec<f64>) = clustering.terms().unzip();
        // An intersection with a group for each row is summed by row, which takes no memory.
        let by_row = groupings.pop_if(|last| signs.contains(&-1.0) && last.levels == fit.rows).map(|_| 0);
        let Sums { by_row: mut matrix, by_group, leverages, exact_rows } =
            scores.sum(by_row, &groupings, ways.len())?;
        let for_clusters = |count: usize| count as f64 / (count - 1) as f64;
        let weight = |count: usize| for_clusters(count) / for_clusters(fewest);
        matrix.scale(-weight(if corrects_each_way { fit.rows } else { fewest }));
        for ((grouping, sign), sums) in groupings.iter().zip(signs).zip(&by_group) {
            let count = if corrects_each_way { grouping.levels_in_use() } else { fewest };
            matrix.add(sign * weight(count), &sums.outer());
        }
        Meat::new(matrix, exact_rows).for_clusters(scores, ways, &leverages, fewest)
    }

    /// With the lone clusters found, and times G / (G − 1) · (n − 1) / (n − k) for the `fewest` clusters of a way.
    pub(super) fn for_clusters(
        self,
        scores: &Scores,
        ways: &[Factor],
        leverages: &[Matrix],
        fewest: usize,
    ) -> Result<Meat> {
        let (mut meat, fit) = (self, scores.fit);
        for (way, (clusters, leverages)) in ways.iter().zip(leverages).enumerate() {
            let lone = lone_clusters(scores, *clusters, leverages)?;
            meat.unseen.extend(lone.into_iter().map(|(row, direction)| (Unsupported::Cluster { way, row }, direction)));
        }
        let concentrated = || leverages.iter().map(is_concentrated).collect();
        let (is_concentrated, nested) = both(fit.rows, concentrated, || nested_parameters(scores, ways));
        (meat.is_concentrated, meat.uncounted_parameters) = (is_concentrated, nested?);
        meat.fewest_clusters = Some(fewest);
        let df = fit.residual_df() + meat.uncounted_parameters;
        let rows = scores.design.problem.counted_rows();
        Ok(meat.times(fewest as f64 / (fewest - 1) as f64 * (rows - 1) as f64 / df as f64))
    }

    /// `order` lists the rows from earliest to latest. It may leave out those whose scores are zero.
    pub fn newey_west(scores: &Scores, order: &[u32], lag: usize) -> Result<Meat> {
        let mut times = vec![0; scores.fit.rows];
        order.iter().enumerate().for_each(|(time, &row)| times[row as usize] = time as u32);
        let Sums { by_group, exact_rows, .. } =
            scores.sum(None, &[Factor { codes: &times, levels: order.len() }], 0)?;
        Ok(Meat::new(bartlett_sum(&by_group[0], lag), exact_rows).for_degrees_of_freedom(scores))
    }

    /// Times n / (n − k).
    pub fn for_degrees_of_freedom(self, scores: &Scores) -> Meat {
        self.times(scores.design.problem.counted_rows() as f64 / scores.fit.residual_df() as f64)
    }

    pub(super) fn new(matrix: Matrix, exact_rows: Vec<(usize, Vec<f64>)>) -> Meat {
        let unseen = exact_rows.into_iter().map(|(row, direction)| (Unsupported::Row(row), direction)).collect();
        Meat { matrix, unseen, ..Meat::default() }
    }

    fn times(mut self, factor: f64) -> Meat {
        self.matrix.scale(factor);
        self
    }
}

/// The products of every two columns of `series`, with Bartlett's weights. Two columns share `lag + 1 − distance`
/// windows of `lag + 1`, so summing in a moving window takes a time that does not depend on the lag.
pub(super) fn bartlett_sum(series: &Matrix, lag: usize) -> Matrix {
    // Windows that hold every column add nothing, since the scores sum to zero.
    let (rank, periods) = (series.rows, series.columns);
    let width = lag.saturating_add(1).min(periods);
    let (mut window, mut windows) = (vec![0.0; rank], Matrix::zeros(rank, 0));
    let mut matrix = Matrix::zeros(rank, rank);
    for time in 0..periods + width - 1 {
        if time < periods {
            add_scaled(&mut window, 1.0, series.column(time));
        }
        if time >= width {
            add_scaled(&mut window, -1.0, series.column(time - width));
        }
        windows.push_column(window.iter().copied());
        if windows.columns == CHUNK_ROWS {
            matrix.add_outer(windows.view());
            windows.reshape(rank, 0);
        }
    }
    matrix.add_outer(windows.view());
    matrix.scale(1.0 / (lag as f64 + 1.0));
    matrix.mirrored()
}

/// Those of the effects that are nested in a cluster, besides the constant. They cost a clustered error nothing.
fn nested_parameters(scores: &Scores, ways: &[Factor]) -> Result<usize> {
    let problem = scores.design.problem;
    let all = || ways.iter().chain(&problem.absorbed).chain(&problem.dummies);
    let codes: Vec<_> = all().map(|factor| problem.singletons.others(factor.codes)).collect();
    let counted: Vec<Factor> = all().zip(&codes).map(|(factor, codes)| Factor { codes, ..*factor }).collect();
    let (ways, effects) = counted.split_at(ways.len());
    let is_nested = |effect: &Factor| ways.iter().any(|it| effect.is_nested_in(*it));
    let nested: Vec<Factor> = effects.iter().copied().filter(is_nested).collect();
    let parameters = scores.fit.parameters().saturating_sub(problem.singletons.count());
    Ok(rank(&nested, scores.design.control)?.min(parameters).saturating_sub(1))
}
