//! The normal equations of the other factors' effects, once the largest factor is eliminated.
//!
//! With dummies A for the largest factor and B for the rest, the matrix is S = B′W B − B′W A (A′W A)⁻¹ A′W B. It is held
//! as *cells*: runs of one group's rows that share all their other levels.

use std::ops::Range;

use super::lanes::{Lanes, ZERO, accumulate, lanes};
use crate::estimate::dense::{add_scaled, vectorised};
use crate::estimate::groups::{Factor, Members};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::Problem;

pub struct System<'a> {
    pub problem: &'a Problem<'a>,
    pub largest: Factor<'a>,
    largest_index: usize,
    /// The other factors, each with the number of its first level among the unknowns.
    pub others: Vec<(Factor<'a>, usize)>,
    /// The number of unknowns.
    pub size: usize,
    /// One over each group's weight; 0 for an empty group.
    pub inverse_weights: Vec<f64>,
    /// Where each group's cells start.
    starts: Vec<usize>,
    /// One unknown for each cell and other factor.
    cell_levels: Vec<u32>,
    cell_weights: Vec<f64>,
}

impl<'a> System<'a> {
    pub fn new(problem: &'a Problem<'a>) -> System<'a> {
        let largest_index = problem.largest_factor().unwrap_or(0);
        let (largest, mut others, mut size) = (problem.absorbed[largest_index], Vec::new(), 0);
        for (_, factor) in problem.absorbed.iter().enumerate().filter(|(index, _)| *index != largest_index) {
            others.push((*factor, size));
            size += factor.levels;
        }
        let mut inverse_weights = vec![0.0; largest.levels];
        largest.codes.iter().enumerate().for_each(|(row, &code)| inverse_weights[code as usize] += problem.weight(row));
        inverse_weights.iter_mut().filter(|weight| **weight > 0.0).for_each(|weight| *weight = weight.recip());
        let (starts, cell_levels, cell_weights) = (vec![0], Vec::new(), Vec::new());
        let mut system = System {
            problem,
            largest,
            largest_index,
            others,
            size,
            inverse_weights,
            starts,
            cell_levels,
            cell_weights,
        };
        if size > 0 {
            system.collect_cells();
        }
        system
    }

    fn collect_cells(&mut self) {
        let (rows, members) = (self.problem.rows(), Members::of(self.largest));
        let (mut levels, mut weights) = (vec![0; rows * self.others.len()], vec![0.0; rows]);
        let (mut starts, mut count) = (vec![0], 0);
        self.with_stride(
            #[inline(always)]
            |stride| {
                for members in members.iter() {
                    let first = count;
                    for row in members.iter().map(|&row| row as usize) {
                        // The row is written as a new cell, which the next overwrites if it repeats the last.
                        let mut is_new = count == first;
                        for (at, (factor, first)) in (count * stride..).zip(&self.others[..stride]) {
                            levels[at] = *first as u32 + factor.codes[row];
                            is_new |= levels[at] != levels[at.saturating_sub(stride)];
                        }
                        count += usize::from(is_new);
                        weights[count - 1] += self.problem.weight(row);
                    }
                    starts.push(count);
                }
            },
        );
        levels.truncate(count * self.others.len());
        weights.truncate(count);
        (self.starts, self.cell_levels, self.cell_weights) = (starts, levels, weights);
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
        self.starts.windows(2).map(|ends| ends[0]..ends[1])
    }

    /// The unknowns and the weight of each cell. A constant `stride` lets the compiler unroll the loops over factors.
    #[inline(always)]
    fn cells(&self, cells: Range<usize>, stride: usize) -> impl Iterator<Item = (&[u32], f64)> {
        let levels = self.cell_levels[cells.start * stride..cells.end * stride].chunks_exact(stride);
        levels.zip(self.cell_weights[cells].iter().copied())
    }

    pub fn divide_by_group_weights(&self, sums: &mut [Lanes]) {
        sums.iter_mut().zip(&self.inverse_weights).for_each(|(sum, inverse)| *sum = lanes(|lane| sum[lane] * inverse));
    }

    /// Subtracts B′W A times `by_group`.
    pub fn subtract_groups(&self, by_group: &[Lanes], sums: &mut [Lanes]) {
        self.with_stride(
            #[inline(always)]
            |stride| {
                for (cells, value) in self.groups().zip(by_group) {
                    for (levels, weight) in self.cells(cells, stride) {
                        levels.iter().for_each(|&level| accumulate(&mut sums[level as usize], -weight, *value));
                    }
                }
            },
        );
    }

    /// Runs `work` vectorised, with the usual numbers of other factors as constants.
    #[inline(always)]
    fn with_stride(&self, mut work: impl FnMut(usize)) {
        vectorised(
            #[inline(always)]
            || match self.others.len() {
                1 => work(1),
                2 => work(2),
                stride => work(stride),
            },
        );
    }

    /// S times `vector`.
    pub fn multiply(&self, vector: &[Lanes]) -> Vec<Lanes> {
        // Each part has a product of its own, so many unknowns allow few parts.
        let (cells, groups) = (self.cell_weights.len(), self.starts.len() - 1);
        let parts = (cells / (8 * self.size).max(100_000)).clamp(1, 4);
        let products = map_tasks(parts, cells, &|part| {
            let mut product = vec![ZERO; self.size];
            let groups = groups * part / parts..groups * (part + 1) / parts;
            self.with_stride(
                #[inline(always)]
                |stride| self.add_product(groups.clone(), vector, &mut product, stride),
            );
            product
        });
        let add = |mut total: Vec<Lanes>, part: Vec<Lanes>| {
            add_scaled(total.as_flattened_mut(), 1.0, part.as_flattened());
            total
        };
        products.into_iter().reduce(add).unwrap_or_default()
    }

    #[inline(always)]
    fn add_product(&self, groups: Range<usize>, vector: &[Lanes], product: &mut [Lanes], stride: usize) {
        for group in groups {
            let (cells, inverse) = (self.starts[group]..self.starts[group + 1], &self.inverse_weights[group]);
            if cells.len() < 2 {
                continue;
            }
            let mean = self.group_mean(cells.clone(), *inverse, vector, stride);
            for (levels, weight) in self.cells(cells, stride) {
                let effect = sum_at(vector, levels);
                let deviation = lanes(|lane| weight * (effect[lane] - mean[lane]));
                for &level in levels {
                    accumulate(&mut product[level as usize], 1.0, deviation);
                }
            }
        }
    }

    #[inline(always)]
    fn group_mean(&self, cells: Range<usize>, inverse_weight: f64, vector: &[Lanes], stride: usize) -> Lanes {
        let mut sum = ZERO;
        for (levels, weight) in self.cells(cells, stride) {
            accumulate(&mut sum, weight, sum_at(vector, levels));
        }
        lanes(|lane| sum[lane] * inverse_weight)
    }

    /// Every factor's effects in the problem's order, given the columns' group means and the system's solution.
    pub fn all_effects(&self, means: &[Lanes], solution: &[Lanes]) -> Vec<Vec<Lanes>> {
        let mut largest = means.to_vec();
        self.with_stride(
            #[inline(always)]
            |stride| {
                for ((cells, inverse), effect) in self.groups().zip(&self.inverse_weights).zip(&mut largest) {
                    accumulate(effect, -1.0, self.group_mean(cells, *inverse, solution, stride));
                }
            },
        );
        let mut all: Vec<_> =
            self.others.iter().map(|(factor, first)| solution[*first..][..factor.levels].to_vec()).collect();
        all.insert(self.largest_index, largest);
        all
    }

    /// Each unknown's weight in the groups that link it to others. It bounds the diagonal of S.
    pub fn linked_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.size];
        for cells in self.groups().filter(|cells| cells.len() > 1) {
            for (levels, weight) in self.cells(cells, self.others.len()) {
                levels.iter().for_each(|&level| weights[level as usize] += weight);
            }
        }
        weights
    }

    /// Each row of S up to its diagonal, or `None` if they would hold more than `most_entries`, or take more than
    /// `most_work` steps to form.
    pub fn lower_rows(&self, most_entries: usize, most_work: usize) -> Option<Vec<Vec<(u32, f64)>>> {
        let stride = self.others.len();
        let mut owners = Vec::with_capacity(self.cell_weights.len());
        self.groups().enumerate().for_each(|(group, cells)| owners.extend(cells.map(|_| group as u32)));
        let owner = |position: &u32| owners[*position as usize / stride] as usize;
        let uses = Members::of(Factor { codes: &self.cell_levels, levels: self.size });
        let (mut row, mut rows, mut entries, mut work) = (SparseSum::new(self.size), Vec::new(), 0, 0);
        for (unknown, positions) in uses.iter().enumerate() {
            for run in positions.chunk_by(|a, b| owner(a) == owner(b)) {
                let group = owner(&run[0]);
                let cells = self.starts[group]..self.starts[group + 1];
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
fn sum_at(vector: &[Lanes], levels: &[u32]) -> Lanes {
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
