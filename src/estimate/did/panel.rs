//! A panel's rows by unit, by period and by cell.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::estimate::groups::{Factor, Members};
use crate::estimate::problem::Problem;

/// The cohort of a unit that is untreated throughout.
pub const NEVER: u32 = u32::MAX;

/// Which units a cohort is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The never treated too.
    NotYet,
    Never,
}

/// Where each row stands. No two have the same unit and period, and a unit or a period may have no rows.
pub struct Timing {
    /// For each row.
    pub units: Vec<u32>,
    /// For each row, in the order of time.
    pub periods: Vec<u32>,
    /// For each unit, the period in which it is first treated.
    pub cohorts: Vec<u32>,
    /// For each period, its position on the axis that event times count along.
    pub positions: Vec<i32>,
}

pub struct Panel<'a> {
    pub timing: &'a Timing,
    pub(super) problem: &'a Problem<'a>,
    /// By row. Each unit lies within one.
    pub(super) clusters: Factor<'a>,
    /// Centred and scaled, without the constant ones.
    pub(super) controls: Vec<Vec<f64>>,
    /// The event times to report.
    window: RangeInclusive<i32>,
    pub(super) by_unit: Members,
    /// In the order of the units.
    pub(super) by_period: Vec<Vec<u32>>,
    /// By event time, without each cohort's base period.
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub cohort: u32,
    pub period: u32,
    /// The last period with rows before the cohort's treatment.
    pub base: u32,
    pub event: i32,
    pub rows: Vec<u32>,
    pub weight: f64,
}

impl Timing {
    pub fn cohort_of(&self, row: usize) -> u32 {
        self.cohorts[self.units[row] as usize]
    }

    pub fn is_treated(&self, row: usize) -> bool {
        self.periods[row] >= self.cohort_of(row)
    }

    /// For each period, the last earlier one that has rows.
    pub fn bases(&self) -> Vec<Option<u32>> {
        let sizes = Factor { codes: &self.periods, levels: self.positions.len() }.sizes();
        (0..sizes.len()).map(|period| Some(sizes[..period].iter().rposition(|size| *size > 0)? as u32)).collect()
    }
}

impl<'a> Panel<'a> {
    /// The problem's regressors are the controls. Every cohort must have a base period.
    pub fn new(
        problem: &'a Problem<'a>,
        timing: &'a Timing,
        clusters: Factor<'a>,
        window: RangeInclusive<i32>,
    ) -> Panel<'a> {
        let by_unit = Members::of(Factor { codes: &timing.units, levels: timing.cohorts.len() });
        let mut by_period = vec![Vec::new(); timing.positions.len()];
        by_unit.iter().flatten().for_each(|&row| by_period[timing.periods[row as usize] as usize].push(row));
        let (bases, mut cells) = (timing.bases(), Vec::new());
        for (period, rows) in (0_u32..).zip(&by_period) {
            let mut by_cohort: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
            for &row in rows.iter().filter(|&&row| timing.cohort_of(row as usize) != NEVER) {
                by_cohort.entry(timing.cohort_of(row as usize)).or_default().push(row);
            }
            for (cohort, rows) in by_cohort {
                let Some(base) = bases[cohort as usize].filter(|base| *base != period) else { continue };
                let event = timing.positions[period as usize] - timing.positions[cohort as usize];
                let weight = rows.iter().map(|&row| problem.weight(row as usize)).sum();
                cells.push(Cell { cohort, period, base, event, rows, weight });
            }
        }
        cells.sort_by_key(|cell| (cell.event, cell.cohort));
        Panel { timing, problem, clusters, controls: standardised(problem), window, by_unit, by_period, cells }
    }

    /// Whether every unit with rows has one in each period with rows.
    pub fn is_balanced(&self) -> bool {
        let periods = self.by_period.iter().filter(|rows| !rows.is_empty()).count();
        self.by_unit.iter().all(|rows| rows.is_empty() || rows.len() == periods)
    }

    /// The clusters that hold a treated row.
    pub fn treated_clusters(&self) -> usize {
        self.cluster_count(self.treated_cells().iter().flat_map(|cell| &cell.rows))
    }

    pub(super) fn cluster_count<'r>(&self, rows: impl Iterator<Item = &'r u32>) -> usize {
        let codes: Vec<u32> = rows.map(|&row| self.clusters.codes[row as usize]).collect();
        Factor { codes: &codes, levels: self.clusters.levels }.levels_in_use()
    }

    pub(super) fn unit_count(&self) -> usize {
        self.timing.cohorts.len()
    }

    pub(super) fn treated_cells(&self) -> &[Cell] {
        &self.cells[self.lead_count()..]
    }

    /// The cells before treatment come first.
    pub(super) fn lead_count(&self) -> usize {
        self.cells.partition_point(|cell| cell.event < 0)
    }

    pub(super) fn reports(&self, event: i32) -> bool {
        self.window.contains(&event)
    }

    /// Whether this row's unit is one that the cell's cohort is compared with.
    pub(super) fn is_comparison(&self, row: usize, cell: &Cell, comparison: Comparison) -> bool {
        let cohort = self.timing.cohort_of(row);
        match comparison {
            Comparison::Never => cohort == NEVER,
            Comparison::NotYet => cohort != cell.cohort && cohort > cell.period.max(cell.base),
        }
    }
}

/// The cells of each event time.
pub(super) fn by_event(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|left, right| left.event == right.event)
}

fn standardised(problem: &Problem) -> Vec<Vec<f64>> {
    let mut columns = Vec::new();
    for source in &problem.regressors {
        let mut values = source.to_vec(problem.rows());
        let mean = problem.weighted_mean(|row| values[row]);
        let spread = values.iter().fold(0.0, |widest: f64, value| widest.max((value - mean).abs()));
        if spread > 1e-13 * mean.abs() {
            values.iter_mut().for_each(|value| *value = (*value - mean) / spread);
            columns.push(values);
        }
    }
    columns
}
