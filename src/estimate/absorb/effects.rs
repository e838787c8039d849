//! The absorbed factors' effects on each column.

use super::lanes::{LANES, Lanes, ZERO, accumulate};
use crate::estimate::dense::dot;
use crate::estimate::groups::Factor;
use crate::estimate::problem::Problem;

/// What the factors explain of each column, by panel of columns, then by factor or slope, then by level.
#[derive(Clone, Debug, Default)]
pub struct Effects(pub(super) Vec<Vec<Vec<Lanes>>>);

/// All three are empty when nothing is absorbed.
#[derive(Default)]
pub struct Absorbed {
    pub effects: Effects,
    /// Each column's own weighted sum of squares.
    pub squares: Vec<f64>,
    /// For each column, a bound on the sum of squares of the errors that iteration left in it.
    pub error_squares: Vec<f64>,
}

impl Effects {
    /// Each column's are by factor or slope, and then by level.
    pub(super) fn of_columns(columns: &[&[Vec<f64>]]) -> Effects {
        let panel = |columns: &[&[Vec<f64>]]| {
            let mut panel: Vec<Vec<Lanes>> = columns[0].iter().map(|levels| vec![ZERO; levels.len()]).collect();
            for (lane, column) in (0..LANES).zip(columns) {
                for (levels, effects) in panel.iter_mut().zip(*column) {
                    levels.iter_mut().zip(effects).for_each(|(level, effect)| level[lane] = *effect);
                }
            }
            panel
        };
        Effects(columns.chunks(LANES).map(panel).collect())
    }

    /// Gives the column at `index` the effects of the first of `other`.
    pub fn replace(&mut self, index: usize, other: &Effects) {
        for (own, other) in self.0[index / LANES].iter_mut().zip(&other.0[0]) {
            own.iter_mut().zip(other).for_each(|(own, other)| own[index % LANES] = other[0]);
        }
    }

    /// One column's, by factor or slope, and then by level.
    pub fn column(&self, index: usize) -> Vec<Vec<f64>> {
        self.0[index / LANES].iter().map(|levels| levels.iter().map(|level| level[index % LANES]).collect()).collect()
    }

    /// Sets `sums` to what the factors explain of one panel's columns, in the rows from `start` on.
    #[inline(always)]
    pub fn explain(&self, problem: &Problem, panel: usize, start: usize, sums: &mut [Lanes]) {
        let Some(panel) = self.0.get(panel) else { return };
        sums.fill(ZERO);
        for (factors, effects) in problem.absorbed.chunks(3).zip(panel.chunks(3)) {
            match factors.len() {
                1 => add_effects::<1>(sums, start, factors, effects),
                2 => add_effects::<2>(sums, start, factors, effects),
                _ => add_effects::<3>(sums, start, factors, effects),
            }
        }
        for (slope, effects) in problem.slopes.iter().zip(&panel[problem.absorbed.len()..]) {
            let codes = problem.absorbed[slope.factor].codes;
            for (row, sum) in (start..).zip(sums.iter_mut()) {
                accumulate(sum, slope.at(row), effects[codes[row] as usize]);
            }
        }
    }

    /// The effects of a combination of the columns, by factor and level.
    pub fn combined(&self, combination: &[f64]) -> Vec<Vec<f64>> {
        let mut sums: Vec<_> = self.0.first().into_iter().flatten().map(|levels| vec![0.0; levels.len()]).collect();
        for (panel, multipliers) in self.0.iter().zip(combination.chunks(LANES)) {
            for (sum, effect) in sums.iter_mut().flatten().zip(panel.iter().flatten()) {
                *sum += dot(effect, multipliers);
            }
        }
        sums
    }
}

/// Several factors share a pass over the sums.
#[inline(always)]
fn add_effects<const COUNT: usize>(sums: &mut [Lanes], start: usize, factors: &[Factor], effects: &[Vec<Lanes>]) {
    let parts: [_; COUNT] = std::array::from_fn(|at| (&factors[at].codes[start..][..sums.len()], &effects[at][..]));
    for (row, sum) in sums.iter_mut().enumerate() {
        let mut total = *sum;
        for (codes, effects) in &parts {
            accumulate(&mut total, 1.0, effects[codes[row] as usize]);
        }
        *sum = total;
    }
}
