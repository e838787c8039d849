//! Clears the clusters that the fit can do without, many at a time.
//!
//! If the rows outside a set of clusters determine every coefficient, no cluster in the set is lone. A part of those
//! rows is proof too. So two small fits clear all the clusters of most models, and a set that fails is halved.

use super::scores::Scores;
use crate::control::Control;
use crate::estimate::dense::Matrix;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::groups::Factor;
use crate::estimate::linear::{Solution, solve};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::Problem;
use crate::estimate::singletons::Singletons;
use crate::estimate::subsample::fit_rows;

/// About the rows that a first try takes of a large sample.
const FEW_ROWS: usize = 1 << 14;
/// A cluster that holds more of some column is so often lone that it goes straight to the search.
const LARGE_SHARE: f64 = 0.4;

/// In rising order, a list that has every lone cluster and few others. `is_nested` says that every absorbed group lies
/// in one cluster.
pub fn suspects(scores: &Scores, clusters: Factor, leverages: &Matrix, is_nested: bool) -> Result<Vec<usize>> {
    // Nested effects take nothing from a lone cluster's leverage, which must reach 1. Others may take nearly all.
    let least = if is_nested { 0.99 } else { 0.0 };
    let possible = (0..clusters.levels).filter(|&cluster| leverages.column(cluster).iter().sum::<f64>() > least);
    let (mut suspects, others): (Vec<usize>, Vec<usize>) =
        possible.partition(|&cluster| leverages.column(cluster).iter().any(|share| *share > LARGE_SHARE));
    let mut failed = vec![others];
    while let Some(set) = failed.pop() {
        // A fit's cost grows with the columns, and that of the search with the clusters.
        if set.len() <= 1 + scores.rank / 16 {
            suspects.extend(set);
            continue;
        }
        // Neighbours are parted, since they often share a region or a cohort.
        let halves = [0, 1].map(|first| Vec::from_iter(set[first..].iter().copied().step_by(2)));
        let outcomes = map_tasks(2, clusters.codes.len(), &|half| can_do_without(scores, clusters, &halves[half]));
        for (half, is_cleared) in halves.into_iter().zip(outcomes) {
            if !is_cleared? {
                failed.push(half);
            }
        }
    }
    suspects.sort_unstable();
    Ok(suspects)
}

fn can_do_without(scores: &Scores, clusters: Factor, set: &[usize]) -> Result<bool> {
    let problem = Problem { family: None, ..scores.design.problem.clone() };
    let mut is_outside = vec![true; clusters.levels];
    set.iter().for_each(|&cluster| is_outside[cluster] = false);
    // Small absorbed groups are taken whole, or nothing would vary within them.
    let largest = problem.largest_factor().map(|index| problem.absorbed[index]).filter(|factor| factor.levels > 1000);
    let key = |row: u32| largest.map_or(row, |factor| factor.codes[row as usize]);
    let determines_all = |one_in: usize| {
        let is_taken = |row: u32| key(row).wrapping_mul(0x9E37_79B9) <= u32::MAX / one_in as u32;
        let rows = (0..).zip(clusters.codes).filter(|(row, code)| is_taken(*row) && is_outside[**code as usize]);
        let rows = rows.map(|(row, _)| row).collect();
        let (whole, mut columns) = (&scores.fit.solution, 0..problem.regressors.len());
        match fit_rows(&problem, rows, &|part| solve_compactly(part, scores.design.control)) {
            Ok(part) => Ok(columns.all(|column| part.is_kept(column) == whole.is_kept(column))),
            Err(Failure::Cancelled) => Err(Failure::Cancelled),
            Err(_) => Ok(false),
        }
    };
    let one_in = problem.rows() / FEW_ROWS;
    Ok((one_in >= 4 && determines_all(one_in)?) || determines_all(1)?)
}

/// A few rows have few of the levels, and solving takes time for every level.
fn solve_compactly(problem: &Problem, control: &Control) -> Result<Solution> {
    let compact = |factor: &Factor| {
        let (numbers, levels) = Singletons::default().renumbered(*factor);
        (Vec::from_iter(factor.codes.iter().map(|&code| numbers[code as usize])), levels)
    };
    let compacted: Vec<(Vec<u32>, usize)> = problem.absorbed.iter().map(compact).collect();
    let absorbed = compacted.iter().map(|(codes, levels)| Factor { codes, levels: *levels }).collect();
    solve(&Problem { absorbed, ..problem.clone() }, None, control)
}
