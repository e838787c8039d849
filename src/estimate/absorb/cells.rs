//! The rows as *cells*: runs of one group of the largest factor that share all their other levels.

use std::ops::Range;

use crate::estimate::dense::vectorised;
use crate::estimate::groups::{Factor, Members};
use crate::estimate::problem::Problem;

/// They do not depend on the weights, so the steps of one likelihood share them.
#[derive(Default)]
pub struct Cells {
    /// Where each group's cells start.
    starts: Vec<usize>,
    /// One unknown for each cell and other factor.
    pub(super) levels: Vec<u32>,
    of_rows: Vec<u32>,
}

/// The factors besides the largest, each with the number of its first level among the unknowns.
pub fn other_factors<'a>(problem: &Problem<'a>) -> Vec<(Factor<'a>, usize)> {
    let (largest, mut first) = (problem.largest_factor(), 0);
    let others = problem.absorbed.iter().enumerate().filter(|(index, _)| Some(*index) != largest);
    let numbered = others.map(|(_, factor)| {
        first += factor.levels;
        (*factor, first - factor.levels)
    });
    numbered.collect()
}

/// Runs `work` vectorised, with the usual numbers of factors as constants, so that loops over them unroll.
#[inline(always)]
pub fn with_stride(factors: usize, mut work: impl FnMut(usize)) {
    vectorised(
        #[inline(always)]
        || match factors {
            1 => work(1),
            2 => work(2),
            stride => work(stride),
        },
    );
}

impl Cells {
    /// There are none with a single factor, or with slopes, which are absorbed in another way.
    pub fn of(problem: &Problem) -> Cells {
        let others = other_factors(problem);
        let Some(largest) = problem.largest_factor().filter(|_| !others.is_empty() && problem.slopes.is_empty()) else {
            return Cells::default();
        };
        let (rows, members) = (problem.rows(), Members::of(problem.absorbed[largest]));
        let (mut levels, mut of_rows) = (vec![0; rows * others.len()], vec![0; rows]);
        let mut starts = vec![0];
        with_stride(
            others.len(),
            #[inline(always)]
            |stride| {
                let (others, levels, of_rows) = (&others[..stride], &mut levels[..], &mut of_rows[..]);
                let (mut count, mut previous) = (0, 0);
                for members in members.iter() {
                    for (index, row) in members.iter().map(|&row| row as usize).enumerate() {
                        // The row is written as a new cell, which the next overwrites if it repeats the last.
                        let mut is_new = index == 0;
                        for (level, (factor, first)) in levels[count * stride..][..stride].iter_mut().zip(others) {
                            *level = *first as u32 + factor.codes[row];
                            is_new |= factor.codes[row] != factor.codes[previous];
                        }
                        (count, previous) = (count + usize::from(is_new), row);
                        of_rows[row] = count as u32 - 1;
                    }
                    starts.push(count);
                }
            },
        );
        levels.truncate(starts[starts.len() - 1] * others.len());
        Cells { starts, levels, of_rows }
    }

    pub(super) fn count(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }

    pub(super) fn group_count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline(always)]
    pub(super) fn of_group(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group + 1]
    }

    /// The sum of each cell's rows' weights.
    pub(super) fn weights(&self, problem: &Problem) -> Vec<f64> {
        let mut weights = vec![0.0; self.count()];
        self.of_rows.iter().enumerate().for_each(|(row, &cell)| weights[cell as usize] += problem.weight(row));
        weights
    }
}
