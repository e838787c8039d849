//! The middle of the sandwich for each kind of standard error, with its small-sample factor.

use super::Errors;
use super::scores::{Scores, Sums};
use crate::estimate::dense::{Matrix, add_scaled};
use crate::estimate::failure::{Failure, Result};
use crate::estimate::problem::CHUNK_ROWS;
use crate::estimate::{Factor, Fit};

#[derive(Default)]
pub struct Meat {
    pub matrix: Matrix,
    pub clusters: Vec<usize>,
    pub exact_rows: Vec<(usize, Vec<f64>)>,
}

impl Meat {
    pub fn of(fit: &Fit, scores: &Scores, errors: &Errors) -> Result<Meat> {
        let (rows, df) = (fit.rows as f64, fit.residual_df() as f64);
        let by_row = |power: i32| {
            let Sums { by_row, exact_rows, .. } = scores.sum(Some(power), &[])?;
            Ok(Meat { matrix: by_row, exact_rows, ..Meat::default() })
        };
        match *errors {
            Errors::Classical => {
                let dispersion = if fit.working.is_some() { 1.0 } else { fit.deviance / df };
                Ok(Meat { matrix: Matrix::identity(scores.rank), ..Meat::default() }.times(dispersion))
            }
            Errors::Hc0 => by_row(0),
            Errors::Hc1 => Ok(by_row(0)?.times(rows / df)),
            Errors::Hc2 => by_row(1),
            Errors::Hc3 => by_row(2),
            Errors::Cluster(cluster) => clustered(fit, scores, &[cluster]),
            Errors::TwoWay(first, second) => clustered(fit, scores, &[first, second]),
            Errors::NeweyWest { order, lag } => Ok(newey_west(scores, order, lag)?.times(rows / df)),
        }
    }

    fn times(mut self, factor: f64) -> Meat {
        self.matrix.scale(factor);
        self
    }
}

/// With two dimensions, the meat of each less that of their intersection.
fn clustered(fit: &Fit, scores: &Scores, dimensions: &[Factor]) -> Result<Meat> {
    let clusters: Vec<usize> = dimensions.iter().map(|dimension| dimension.levels_in_use()).collect();
    let fewest = clusters.iter().copied().min().filter(|fewest| *fewest > 1).ok_or(Failure::OneCluster)? as f64;
    let crossed = if let [first, second] = dimensions { Some(first.crossed(*second)) } else { None };
    let (mut groupings, mut by_row) = (dimensions.to_vec(), None);
    match &crossed {
        Some((_, levels)) if *levels == fit.rows => by_row = Some(0),
        Some((codes, levels)) => groupings.push(Factor { codes, levels: *levels }),
        None => {}
    }
    let Sums { by_row: mut matrix, by_group, exact_rows } = scores.sum(by_row, &groupings)?;
    matrix.scale(-1.0);
    for (index, sums) in by_group.iter().enumerate() {
        matrix.add(if index < dimensions.len() { 1.0 } else { -1.0 }, &sums.outer());
    }
    let is_nested = |factor: &&Factor| dimensions.iter().any(|d| factor.is_uniform(|a, b| d.codes[a] == d.codes[b]));
    let absorbed = &scores.design.problem.absorbed;
    let nested: usize = absorbed.iter().filter(is_nested).map(|factor| factor.levels_in_use() - 1).sum();
    let factor = fewest / (fewest - 1.0) * (fit.rows - 1) as f64 / (fit.residual_df() + nested) as f64;
    Ok(Meat { matrix, clusters, exact_rows }.times(factor))
}

/// Two rows share `lag + 1 − distance` windows of `lag + 1` rows, which is Bartlett's weight. So summing the scores
/// in a moving window gives the meat in a time that does not depend on the lag.
fn newey_west(scores: &Scores, order: &[u32], lag: usize) -> Result<Meat> {
    let mut times = vec![0; order.len()];
    order.iter().enumerate().for_each(|(time, &row)| times[row as usize] = time as u32);
    let Sums { by_group, exact_rows, .. } = scores.sum(None, &[Factor { codes: &times, levels: order.len() }])?;
    // Windows that hold every row add nothing, since the scores sum to zero.
    let (series, width) = (&by_group[0], lag.saturating_add(1).min(order.len()));
    let (mut window, mut windows) = (vec![0.0; scores.rank], Matrix::zeros(scores.rank, 0));
    let mut matrix = Matrix::zeros(scores.rank, scores.rank);
    for time in 0..order.len() + width - 1 {
        if time < order.len() {
            add_scaled(&mut window, 1.0, series.column(time));
        }
        if time >= width {
            add_scaled(&mut window, -1.0, series.column(time - width));
        }
        windows.push_column(window.iter().copied());
        if windows.columns == CHUNK_ROWS {
            matrix.add_outer(windows.view());
            windows.reshape(scores.rank, 0);
        }
    }
    matrix.add_outer(windows.view());
    Ok(Meat { matrix: matrix.mirrored(), exact_rows, ..Meat::default() }.times(1.0 / (lag as f64 + 1.0)))
}
