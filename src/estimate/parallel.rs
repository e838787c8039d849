//! Splitting work among threads. The cuts depend on the data's size alone, so the thread count changes no bit.

use std::ops::Range;

use rayon::prelude::*;

/// How many rows are handled at a time: few enough to stay in cache.
pub const CHUNK_ROWS: usize = 256;

/// A pass over the rows is cut into at most this many parts.
pub const MOST_PARTS: usize = 16;

/// Work on fewer values than this is not worth handing to another thread.
pub const VALUES_PER_TASK: usize = 50_000;

/// `work(0)`, `work(1)` and so on, in parallel if together they read many `values`.
pub fn map_tasks<T: Send>(count: usize, values: usize, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    if count == 1 || values < 2 * VALUES_PER_TASK {
        (0..count).map(work).collect()
    } else {
        (0..count).into_par_iter().map(work).collect()
    }
}

/// Two jobs, side by side if they read many `values`.
pub fn both<A: Send, B: Send>(
    values: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if values < 2 * VALUES_PER_TASK { (first(), second()) } else { rayon::join(first, second) }
}

/// The length of each part for [`map_parts`].
pub const TASK_ROWS: usize = 128 * CHUNK_ROWS;

/// Gives `work` each part of some columns with its first row, in parallel if there are several.
pub fn map_parts<P: Send, T: Send>(parts: Vec<P>, work: impl Fn(usize, P) -> T + Sync) -> Vec<T> {
    let work = |(index, part)| work(index * TASK_ROWS, part);
    match parts.len() {
        0 | 1 => parts.into_iter().enumerate().map(work).collect(),
        _ => parts.into_par_iter().enumerate().map(work).collect(),
    }
}

/// Gives `work` each part of so many rows, and joins the results in order.
pub fn reduce_rows(rows: usize, work: impl Fn(Range<usize>) -> f64 + Sync, join: fn(f64, f64) -> f64) -> f64 {
    if rows <= TASK_ROWS {
        return work(0..rows);
    }
    let parts = (0..rows).step_by(TASK_ROWS).map(|first| first..rows.min(first + TASK_ROWS));
    map_parts(parts.collect(), |_, part| work(part)).into_iter().reduce(join).unwrap_or_default()
}

pub fn sum_rows(rows: usize, value: impl Fn(usize) -> f64 + Sync) -> f64 {
    // Four running sums do not wait for each other.
    let of_part = |part: Range<usize>| {
        let (mut sums, rest) = ([0.0; 4], part.end - part.len() % 4);
        for first in (part.start..rest).step_by(4) {
            sums = std::array::from_fn(|lane| sums[lane] + value(first + lane));
        }
        sums.into_iter().chain((rest..part.end).map(&value)).sum()
    };
    reduce_rows(rows, of_part, |left, right| left + right)
}
