//! The normal equations of the other factors' effects, once the largest factor is eliminated.
//!
//! With dummies A for the largest factor and B for the rest, the matrix is S = B′W B − B′W A (A′W A)⁻¹ A′W B. It is held
//! as cells and their weights.

use std::ops::Range;

use super::cells::{Cells, other_factors, with_stride};
use super::lanes::{Lanes, accumulate, added, lanes};
use crate::estimate::groups::{Factor, Members};
use crate::estimate::parallel::{TASK_ROWS, both, map_parts, map_tasks};
use crate::estimate::problem::Problem;

pub struct System<'a> {
    pub problem: &'a Problem<'a>,
    pub largest: Factor<'a>,
    pub largest_index: usize,
    /// The other factors, each with the number of its first level among the unknowns.
    pub others: Vec<(Factor<'a>, usize)>,
    /// The number of unknowns.
    pub size: usize,
    /// One over each group's weight; 0 for an empty group.
    pub inverse_weights: Vec<f64>,
    cells: &'a Cells,
    cell_weights: Vec<f64>,
}

impl<'a> System<'a> {
    pub fn new(problem: &'a Problem<'a>, cells: &'a Cells) -> System<'a> {
        let (largest_index, others) = (problem.largest_factor().unwrap_or(0), other_factors(problem));
        let (largest, size) = (problem.absorbed[largest_index], others.iter().map(|(other, _)| other.levels).sum());
        let inverse_weights = || {
            let mut weights = vec![0.0; largest.levels];
            largest.codes.iter().enumerate().for_each(|(row, &code)| weights[code as usize] += problem.weight(row));
            weights.iter_mut().filter(|weight| **weight > 0.0).for_each(|weight| *weight = weight.recip());
            weights
        };
        let (inverse_weights, cell_weights) = both(problem.rows(), inverse_weights, || cells.weights(problem));
        System { problem, largest, largest_index, others, size, inverse_weights, cells, cell_weights }
    }

    /// The unknowns whose sum is a row's effect.
    pub fn unknowns(&self, row: usize) -> impl Iterator<Item = usize> {
        self.others.iter().map(move |(factor, first)| first + factor.codes[row] as usize)
    }

    /// The weighted mean of each unknown's dummy over one group's `rows`, where it is not zero. `sum` is empty.
    pub fn dummy_means(&self, rows: &[u32], inverse_weight: f64, sum: &mut SparseSum) -> Vec<(usize, f64)> {
        for row in rows.iter().map(|&row| row as usize) {
            self.unknowns(row).for_each(|unknown| sum.add(unknown, self.problem.weight(row) * inverse_weight));
        }
        sum.drain().map(|(unknown, mean)| (unknown as usize, mean)).collect()
    }

    fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.cells.group_count()).map(|group| self.cells.of_group(group))
    }

    /// The unknowns and the weight of each cell. A constant `stride` lets the compiler unroll the loops over factors.
    #[inline(always)]
    fn cells(&self, cells: Range<usize>, stride: usize) -> impl Iterator<Item = (&[u32], f64)> {
        let levels = self.cells.levels[cells.start * stride..cells.end * stride].chunks_exact(stride);
        levels.zip(self.cell_weights[cells].iter().copied())
    }

    pub fn divide_by_group_weights(&self, sums: &mut [Lanes]) {
        sums.iter_mut().zip(&self.inverse_weights).for_each(|(sum, inverse)| *sum = lanes(|lane| sum[lane] * inverse));
    }

    /// The sum over the groups of what `add` gives each unknown, given a group's number and the stride.
    #[inline(always)]
    fn sum_over_groups<const N: usize>(&self, add: impl Fn(usize, usize, &mut [Lanes<N>]) + Sync) -> Vec<Lanes<N>> {
        // Each part has sums of its own, so many unknowns allow few parts.
        let (cells, groups) = (self.cells.count(), self.cells.group_count());
        let parts = (cells / (8 * self.size).max(100_000)).clamp(1, 4);
        let sums = map_tasks(parts, cells, &|part| {
            let mut sums = vec![[0.0; N]; self.size];
            with_stride(
                self.others.len(),
                #[inline(always)]
                |stride| {
                    for group in groups * part / parts..groups * (part + 1) / parts {
                        add(group, stride, &mut sums);
                    }
                },
            );
            sums
        });
        sums.into_iter().reduce(added).unwrap_or_default()
    }

    /// B′W A times `by_group`.
    pub fn spread(&self, by_group: &[Lanes]) -> Vec<Lanes> {
        self.sum_over_groups(
            #[inline(always)]
            |group, stride, sums| {
                let value = by_group[group];
                for (levels, weight) in self.cells(self.cells.of_group(group), stride) {
                    levels.iter().for_each(|&level| accumulate(&mut sums[level as usize], weight, value));
                }
            },
        )
    }

    /// S times `vector`.
    pub fn multiply<const N: usize>(&self, vector: &[Lanes<N>]) -> Vec<Lanes<N>> {
        self.sum_over_groups(
            #[inline(always)]
            |group, stride, product| {
                let cells = self.cells.of_group(group);
                if cells.len() < 2 {
                    return;
                }
                let mean = self.group_mean(cells.clone(), self.inverse_weights[group], vector, stride);
                for (levels, weight) in self.cells(cells, stride) {
                    let effect = sum_at(vector, levels);
                    let deviation = lanes(|lane| weight * (effect[lane] - mean[lane]));
                    for &level in levels {
                        accumulate(&mut product[level as usize], 1.0, deviation);
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn group_mean<const N: usize>(
        &self,
        cells: Range<usize>,
        inverse_weight: f64,
        vector: &[Lanes<N>],
        stride: usize,
    ) -> Lanes<N> {
        let mut sum = [0.0; N];
        for (levels, weight) in self.cells(cells, stride) {
            accumulate(&mut sum, weight, sum_at(vector, levels));
        }
        lanes(|lane| sum[lane] * inverse_weight)
    }

    /// Every factor's effects in the problem's order, given the columns' group means and the system's solution.
    pub fn all_effects(&self, means: &[Lanes], solution: &[Lanes]) -> Vec<Vec<Lanes>> {
        let mut largest = means.to_vec();
        let (count, others) = (self.cells.group_count(), self.others.len());
        map_parts(largest[..count].chunks_mut(TASK_ROWS).collect(), |first, effects: &mut [Lanes]| {
            with_stride(
                others,
                #[inline(always)]
                |stride| {
                    for (group, effect) in (first..).zip(&mut *effects) {
                        let (cells, inverse) = (self.cells.of_group(group), self.inverse_weights[group]);
                        accumulate(effect, -1.0, self.group_mean(cells, inverse, solution, stride));
                    }
                },
            );
        });
        let mut all: Vec<_> =
            self.others.iter().map(|(factor, first)| solution[*first..][..factor.levels].to_vec()).collect();
        all.insert(self.largest_index, largest);
        all
    }

    /// Each unknown's weight in the groups that link it to others. It bounds the diagonal of S.
    pub fn linked_weights(&self) -> Vec<f64> {
        let sums = self.sum_over_groups::<1>(
            #[inline(always)]
            |group, stride, sums| {
                let cells = self.cells.of_group(group);
                for (levels, weight) in self.cells(cells.clone(), stride).filter(|_| cells.len() > 1) {
                    levels.iter().for_each(|&level| sums[level as usize][0] += weight);
                }
            },
        );
        sums.into_iter().map(|sum| sum[0]).collect()
    }

    /// The diagonal of S, but no less than a tenth of each unknown's linked weight: rounding may be all there is.
    pub fn diagonal(&self) -> Vec<f64> {
        let sums = self.sum_over_groups(
            #[inline(always)]
            |group, stride, sums: &mut [Lanes<3>]| {
                let (cells, inverse) = (self.cells.of_group(group), self.inverse_weights[group]);
                if cells.len() < 2 {
                    return;
                }
                // An unknown may be in several cells. The last lane gathers its weight in this group.
                for (levels, weight) in self.cells(cells.clone(), stride) {
                    levels.iter().for_each(|&level| sums[level as usize][2] += weight);
                }
                for &level in &self.cells.levels[cells.start * stride..cells.end * stride] {
                    let [diagonal, linked, in_group] = sums[level as usize];
                    sums[level as usize] = [diagonal + in_group * (1.0 - in_group * inverse), linked + in_group, 0.0];
                }
            },
        );
        sums.into_iter().map(|[diagonal, linked, _]| diagonal.max(0.1 * linked)).collect()
    }

    /// Each row of S up to its diagonal, or `None` if they would hold more than `most_entries`, or take more than
    /// `most_work` steps to form.
    pub fn lower_rows(&self, most_entries: usize, most_work: usize) -> Option<Vec<Vec<(u32, f64)>>> {
        let stride = self.others.len();
        let mut owners = Vec::with_capacity(self.cell_weights.len());
        self.groups().enumerate().for_each(|(group, cells)| owners.extend(cells.map(|_| group as u32)));
        let owner = |position: &u32| owners[*position as usize / stride] as usize;
        let uses = Members::of(Factor { codes: &self.cells.levels, levels: self.size });
        let (mut row, mut rows, mut entries, mut work) = (SparseSum::new(self.size), Vec::new(), 0, 0);
        for (unknown, positions) in uses.iter().enumerate() {
            for run in positions.chunk_by(|a, b| owner(a) == owner(b)) {
                let group = owner(&run[0]);
                let cells = self.cells.of_group(group);
                if run.len() == cells.len() {
                    continue;
                }
                let own: f64 = run.iter().map(|&position| self.cell_weights[position as usize / stride]).sum();
                let share = own * self.inverse_weights[group];
                work += cells.len() * stride;
                for (levels, weight) in self.cells(cells, stride) {
                    let value = weight * (f64::from(levels.contains(&(unknown as u32))) - share);
                    levels.iter().for_each(|&level| row.add(level as usize, value));
                }
            }
            rows.push(row.drain().filter(|(level, _)| *level as usize <= unknown).collect::<Vec<_>>());
            entries += rows[unknown].len();
            if entries > most_entries || work > most_work {
                return None;
            }
        }
        Some(rows)
    }
}

#[inline(always)]
fn sum_at<const N: usize>(vector: &[Lanes<N>], levels: &[u32]) -> Lanes<N> {
    let mut sum = vector[levels[0] as usize];
    for &level in &levels[1..] {
        accumulate(&mut sum, 1.0, vector[level as usize]);
    }
    sum
}

/// A long vector that is cheap to add to and to clear when few of its entries are used.
pub struct SparseSum {
    values: Vec<Option<f64>>,
    used: Vec<u32>,
}

impl SparseSum {
    pub fn new(size: usize) -> SparseSum {
        SparseSum { values: vec![None; size], used: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, index: usize, value: f64) {
        match &mut self.values[index] {
            Some(sum) => *sum += value,
            empty => {
                *empty = Some(value);
                self.used.push(index as u32);
            }
        }
    }

    /// Must be read to its end.
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f64)> {
        self.used.drain(..).map(|index| (index, self.values[index as usize].take().unwrap_or_default()))
    }
}
