//! The preconditioner: a sparse LDL′ factorisation that takes the unknowns with fewest neighbours first.
//!
//! Chains, rings and trees of levels, which defeat iteration, have little fill and are factorised completely. Where the
//! work runs out, what remains is densely linked, and so its diagonal is preconditioner enough.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::lanes::{Lanes, accumulate, lanes};
use super::system::System;
use crate::control::Control;
use crate::estimate::failure::{Result, proceed};

/// A pivot below this share of its level's weight marks a redundant effect.
pub const REDUNDANT: f64 = 1e-9;

pub struct Preconditioner {
    /// The eliminated unknowns in order, each with its column of L.
    columns: Vec<(usize, Vec<(u32, f64)>)>,
    inverse_pivots: Vec<f64>,
}

impl Preconditioner {
    pub fn diagonal(system: &System) -> Preconditioner {
        Preconditioner { columns: Vec::new(), inverse_pivots: system.diagonal().into_iter().map(invert).collect() }
    }

    /// `None` when the system is too dense to hold.
    pub fn factorised(system: &System, control: &Control) -> Result<Option<Preconditioner>> {
        let allowance = system.problem.rows().max(250_000);
        let Some(rows) = system.lower_rows(2 * allowance, 400 * allowance) else { return Ok(None) };
        let (mut graph, weights) = (Graph::new(rows), system.linked_weights());
        let mut queue: BinaryHeap<_> =
            (0..system.size).map(|index| Reverse((graph.links[index].len(), index))).collect();
        let (mut columns, mut is_gone, mut work) = (Vec::new(), vec![false; system.size], 0);
        let most_work = 40 * allowance;
        while let Some(Reverse((degree, index))) = queue.pop() {
            if is_gone[index] || degree != graph.links[index].len() {
                continue;
            }
            // No unknown that is left has fewer neighbours, so this is about the least that finishing would take.
            let to_finish = degree * degree * (system.size - columns.len());
            work += degree * degree;
            if (degree > 24 && to_finish > most_work) || work > most_work || graph.entries > 6 * allowance {
                break;
            }
            proceed(control)?;
            is_gone[index] = true;
            let is_redundant = graph.pivots[index] <= REDUNDANT * weights[index];
            let column = graph.eliminate(index, is_redundant);
            queue.extend(column.iter().map(|&(other, _)| Reverse((graph.links[other as usize].len(), other as usize))));
            if !is_redundant {
                columns.push((index, column));
            }
        }
        // A redundant effect keeps a plain pivot, so that the residual stays visible in every direction.
        let safe = |(pivot, weight): (f64, f64)| invert(if pivot <= REDUNDANT * weight { weight } else { pivot });
        Ok(Some(Preconditioner { columns, inverse_pivots: graph.pivots.into_iter().zip(weights).map(safe).collect() }))
    }

    pub fn apply<const N: usize>(&self, vector: &mut [Lanes<N>]) {
        for (index, column) in &self.columns {
            let value = vector[*index];
            column.iter().for_each(|&(other, factor)| accumulate(&mut vector[other as usize], -factor, value));
        }
        for (value, inverse) in vector.iter_mut().zip(&self.inverse_pivots) {
            *value = lanes(|lane| value[lane] * inverse);
        }
        for (index, column) in self.columns.iter().rev() {
            let mut value = vector[*index];
            column.iter().for_each(|&(other, factor)| accumulate(&mut value, -factor, vector[other as usize]));
            vector[*index] = value;
        }
    }
}

fn invert(pivot: f64) -> f64 {
    if pivot > 0.0 { pivot.recip() } else { 0.0 }
}

/// A symmetric sparse matrix.
struct Graph {
    pivots: Vec<f64>,
    links: Vec<FxHashMap<u32, f64>>,
    entries: usize,
}

impl Graph {
    fn new(lower_rows: Vec<Vec<(u32, f64)>>) -> Graph {
        let size = lower_rows.len();
        let mut graph = Graph { pivots: vec![0.0; size], links: vec![FxHashMap::default(); size], entries: 0 };
        for (index, row) in lower_rows.into_iter().enumerate() {
            for (other, value) in row {
                graph.add(index as u32, other, value);
                if other as usize != index {
                    graph.add(other, index as u32, value);
                }
            }
        }
        graph
    }

    #[inline]
    fn add(&mut self, row: u32, column: u32, value: f64) {
        if row == column {
            self.pivots[row as usize] += value;
        } else {
            *self.links[row as usize].entry(column).or_insert_with(|| {
                self.entries += 1;
                0.0
            }) += value;
        }
    }

    /// Removes an unknown, and returns its column of L.
    fn eliminate(&mut self, index: usize, is_redundant: bool) -> Vec<(u32, f64)> {
        let mut column: Vec<(u32, f64)> = std::mem::take(&mut self.links[index]).into_iter().collect();
        column.sort_unstable_by_key(|(other, _)| *other);
        self.entries -= column.len();
        let inverse = if is_redundant { 0.0 } else { self.pivots[index].recip() };
        for &(row, left) in &column {
            self.links[row as usize].remove(&(index as u32));
            if !is_redundant {
                column.iter().for_each(|&(other, right)| self.add(row, other, -(left * right) * inverse));
            }
        }
        column.iter_mut().for_each(|(_, value)| *value *= inverse);
        column
    }
}
