//! What every estimator returns, and the covariance that follows from it.

use super::panel::{Cell, Comparison, Panel};
use crate::estimate::covariance::{Covariance, Unsupported};
use crate::estimate::dense::{Matrix, largest_size};
use crate::estimate::distribution::Reference;
use crate::estimate::failure::Failure;

/// An effect has no standard error when groups of one cluster carry more than this share of its weight.
const MOST_LONE_WEIGHT: f64 = 1.0 / 3.0 + 1e-9;
/// With this many treated clusters, the spread between cohorts can stand in for the spread within them.
const ENOUGH_TO_POOL: usize = 6;

pub struct Effect {
    /// `None` for the average over all treated rows.
    pub event: Option<i32>,
    pub estimate: f64,
    /// For each unit. Their sum is about the estimate's error.
    pub(super) influences: Vec<f64>,
    /// A row of a cluster on whose unseen noise the estimate rests.
    pub(super) lone_row: Option<usize>,
}

/// Why there is no estimate.
#[derive(Debug)]
pub enum Obstacle {
    /// No unit to compare with has rows in both this period and the cohort's base period.
    NoComparison {
        cohort: u32,
        period: u32,
    },
    /// The controls tell some of the cohort from all the units that it is compared with.
    NoOverlap {
        cohort: u32,
        period: u32,
    },
    /// The treatment cannot be told from the effects of units, periods and controls.
    Unidentified,
    TooManyColumns {
        count: usize,
        limit: usize,
    },
    Failed(Failure),
}

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Obstacle {
        Obstacle::Failed(failure)
    }
}

/// What an estimator measures the noise of treated units against.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spread {
    /// Their own cell's mean, which a cohort of one fits exactly.
    WithinCells,
    /// The mean of all the effect's cells.
    Pooled,
}

impl Panel<'_> {
    /// A row of a cluster that is all of a cell, or all of its comparison, if such cells weigh too much among these.
    pub(super) fn lone_row(&self, cells: &[Cell], comparison: Comparison, spread: Spread) -> Option<usize> {
        let most = MOST_LONE_WEIGHT * cells.iter().map(|cell| cell.weight).sum::<f64>();
        let heavy = |lone: &dyn Fn(&Cell) -> Option<usize>| {
            let found: Vec<(usize, f64)> = cells.iter().filter_map(|cell| Some((lone(cell)?, cell.weight))).collect();
            let is_heavy = found.iter().map(|(_, weight)| weight).sum::<f64>() > most;
            found.first().filter(|_| is_heavy).map(|(row, _)| *row)
        };
        let treated = heavy(&|cell| self.only_cluster(cell.rows.iter())).filter(|_| {
            spread == Spread::WithinCells
                || self.cluster_count(cells.iter().flat_map(|cell| &cell.rows)) < ENOUGH_TO_POOL
        });
        treated.or_else(|| {
            heavy(&|cell| {
                let rows = self.by_period[cell.period as usize].iter();
                self.only_cluster(rows.filter(|&&row| self.is_comparison(row as usize, cell, comparison)))
            })
        })
    }

    /// The first row, if all are in its cluster.
    fn only_cluster<'r>(&self, mut rows: impl Iterator<Item = &'r u32>) -> Option<usize> {
        let (first, codes) = (*rows.next()? as usize, self.clusters.codes);
        rows.all(|&row| codes[row as usize] == codes[first]).then_some(first)
    }
}

/// Clustered, with no small-sample factor but those that the influences carry.
pub fn covariance(panel: &Panel, effects: &[Effect], reference: Reference) -> Covariance {
    let cluster_of = |rows: &[u32]| rows.first().map(|&row| panel.clusters.codes[row as usize] as usize);
    let clusters: Vec<Option<usize>> = panel.by_unit.iter().map(cluster_of).collect();
    let mut sums = Matrix::zeros(panel.clusters.levels, effects.len());
    for (index, effect) in effects.iter().enumerate() {
        let column = sums.column_mut(index);
        for (cluster, influence) in clusters.iter().zip(&effect.influences) {
            cluster.iter().for_each(|&cluster| column[cluster] += influence);
        }
    }
    let mut covariance = Covariance::from_matrix(Matrix::product(sums.transposed(), sums.view()), reference);
    let rounding = 1e-13 * largest_size(panel.problem.outcome);
    for (index, effect) in effects.iter().enumerate() {
        if let Some(row) = effect.lone_row {
            covariance.withhold(index, Unsupported::Cluster { way: 0, row });
        } else if covariance.at(index, index).sqrt() <= rounding {
            covariance.withhold(index, Unsupported::Rounding);
        }
    }
    covariance
}
