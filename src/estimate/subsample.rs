//! A problem at some of its rows, which may repeat.

use super::failure::{Failure, Result};
use super::groups::Factor;
use super::problem::{Fill, Problem, Slope, Source};
use super::prune::prune;
use super::singletons::Singletons;

/// Calls `fit` on these rows. Like a model's own sample, they lose those that are predicted perfectly.
pub fn fit_rows<T>(problem: &Problem, mut rows: Vec<u32>, fit: &dyn Fn(&Problem) -> Result<T>) -> Result<T> {
    loop {
        if rows.is_empty() {
            return Err(Failure::NoRows);
        }
        let lost = match fit_once(problem, &rows, fit) {
            Err(Failure::Separated { rows: lost, .. }) if (1..rows.len()).contains(&lost.len()) => lost,
            result => return result,
        };
        lost.into_iter().for_each(|index| rows[index] = u32::MAX);
        rows.retain(|&row| row != u32::MAX);
    }
}

fn fit_once<T>(problem: &Problem, rows: &[u32], fit: &dyn Fn(&Problem) -> Result<T>) -> Result<T> {
    let outcome = take(problem.outcome, rows);
    let codes: Vec<Vec<u32>> = problem.absorbed.iter().map(|factor| take(factor.codes, rows)).collect();
    let absorbed: Vec<Factor> =
        problem.absorbed.iter().zip(&codes).map(|(factor, codes)| Factor { codes, ..*factor }).collect();
    if problem.family.is_some() {
        let pruned = prune(&absorbed, &outcome, problem.family);
        let lost = [pruned.singletons, pruned.separated].concat();
        if !lost.is_empty() {
            return Err(Failure::Separated { rows: lost, columns: Vec::new() });
        }
    }
    let [weights, offset] = [problem.weights, problem.offset].map(|values| Some(take(values?, rows)));
    let picked: Vec<Picked> =
        problem.regressors.iter().chain(&problem.instruments).map(|&source| Picked { source, rows }).collect();
    let mut regressors: Vec<Source> = picked.iter().map(Picked::source).collect();
    let sloped: Vec<Vec<f64>> = problem.slopes.iter().map(|slope| take(slope.values, rows)).collect();
    let slopes = problem.slopes.iter().zip(&sloped).map(|(slope, values)| Slope { factor: slope.factor, values });
    let singletons: Vec<usize> = (0..rows.len()).filter(|&at| problem.singletons.contains(rows[at] as usize)).collect();
    fit(&Problem {
        outcome: &outcome,
        instruments: regressors.split_off(problem.regressors.len()),
        regressors,
        absorbed,
        slopes: slopes.collect(),
        dummies: Vec::new(),
        singletons: Singletons(&singletons),
        weights: weights.as_deref(),
        offset: offset.as_deref(),
        ..problem.clone()
    })
}

fn take<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

struct Picked<'a> {
    source: Source<'a>,
    rows: &'a [u32],
}

impl Picked<'_> {
    fn source(&self) -> Source<'_> {
        if matches!(self.source, Source::Ones) { Source::Ones } else { Source::Computed(self) }
    }
}

impl Fill for Picked<'_> {
    fn fill(&self, start: usize, mut out: &mut [f64]) {
        let rows = &self.rows[start..][..out.len()];
        if let Source::Values(values) = self.source {
            return out.iter_mut().zip(rows).for_each(|(out, &row)| *out = values[row as usize]);
        }
        for run in rows.chunk_by(|row, next| row + 1 == *next) {
            let (filled, rest) = out.split_at_mut(run.len());
            self.source.fill(run[0] as usize, filled);
            out = rest;
        }
    }
}
