//! Finds single rows that sum up a run of their neighbours, in digits too many to be chance.

use std::ops::Range;

use super::outline::{Grid, Outline};
use crate::control::Control;
use crate::diagnostic::Result;

/// A table with more cells is read for this only if its first rows have such a sum.
pub const FEW_CELLS: usize = 250_000;
const SHORT_TABLE: usize = 100;
const LONGEST_RUN: usize = 5000;
/// Single precision rounds to a little less.
const TOLERANCE: f64 = 2e-7;
/// A table of unrelated rows has as much evidence in fewer than one case of 10 to this power.
const SURE: f64 = 2.5;
/// Ratios, such as wages an hour, take far fewer values than their digits suggest.
const MOST_DIGITS: f64 = 3.5;

struct RunSum {
    row: usize,
    /// The columns that it sums, as bits.
    columns: u32,
    /// About minus the log of the chance that a row of its size would.
    digits: f64,
}

pub fn find(outline: &Outline, grid: &dyn Grid, control: &Control) -> Result<Vec<usize>> {
    let tested = outline.tested_columns();
    let sampled = |&column: &usize| -> Vec<f64> {
        outline.body.iter().map(|row| outline.number(row, outline.positions[column]).unwrap_or(f64::NAN)).collect()
    };
    let (found, row_count) = (among(outline, &Vec::from_iter(tested.iter().map(sampled))), grid.origin().row_count);
    if row_count <= outline.body.len() || (found.is_empty() && row_count * outline.positions.len() > FEW_CELLS) {
        return Ok(found);
    }
    Ok(among(outline, &grid.numbers(&tested, control)?))
}

fn among(outline: &Outline, columns: &[Vec<f64>]) -> Vec<usize> {
    let (mut runs, mut tries) = (Vec::new(), 0);
    for values in columns {
        for row in (0..values.len()).filter(|row| values[*row] > 0.0) {
            let above = reach(values[row], values[..row].iter().rev(), &mut tries).map(|count| row - count..row);
            let below = reach(values[row], values[row + 1..].iter(), &mut tries).map(|count| row + 1..row + 1 + count);
            runs.extend(above.into_iter().chain(below).map(|run| (row, run)));
        }
    }
    let mut sums: Vec<RunSum> = runs.into_iter().map(|(row, run)| weigh(outline, columns, row, run)).collect();
    sums.sort_by(|a, b| a.row.cmp(&b.row).then(b.digits.total_cmp(&a.digits)));
    sums.dedup_by_key(|sum| sum.row);
    let surplus = |sum: &RunSum| sum.digits - f64::from(tries).log10();
    let evidence: f64 = sums.iter().map(surplus).filter(|surplus| *surplus > 1.0).sum();
    let Some(best) = sums.iter().max_by(|a, b| a.digits.total_cmp(&b.digits)).map(|sum| sum.columns) else {
        return Vec::new();
    };
    sums.retain(|sum| surplus(sum) > 1.0 || (sum.digits > 0.0 && best.count_ones() > 1 && sum.columns & best == best));
    // Where most rows are such sums, as in Fibonacci's series, they are the data.
    let is_sure = evidence >= SURE && 2 * sums.len() <= columns[0].len();
    if is_sure { sums.into_iter().map(|sum| sum.row).collect() } else { Vec::new() }
}

fn is_near(sum: f64, value: f64) -> bool {
    (sum - value).abs() <= TOLERANCE * value.abs()
}

/// How many of the `terms` sum to `value`, if two or more do. It is a try if the first two do not pass it.
fn reach<'a>(value: f64, terms: impl Iterator<Item = &'a f64>, tries: &mut u32) -> Option<usize> {
    let (mut sum, mut count) = (0.0, 0);
    for (index, &term) in terms.take(LONGEST_RUN).enumerate().filter(|(_, term)| term.is_normal()) {
        (sum, count) = (sum + term, count + 1);
        if term < 0.0 || sum > value * (1.0 + TOLERANCE) {
            return None;
        }
        *tries += u32::from(count == 2);
        if is_near(sum, value) {
            return (count > 1).then_some(index + 1);
        }
    }
    None
}

fn weigh(outline: &Outline, columns: &[Vec<f64>], row: usize, run: Range<usize>) -> RunSum {
    let (mut summed, mut sizes, mut unsummed) = (0, Vec::new(), 0);
    for (index, values) in columns.iter().enumerate() {
        let terms = || values[run.clone()].iter().filter(|term| term.is_normal());
        if terms().count() > 1 && is_near(terms().sum(), values[row]) {
            // A typical term, counted in the steps that all of them are multiples of.
            let step = terms().map(|term| (1e4 * term.abs()).round() as u64).fold(0, common_divisor).max(1) as f64;
            sizes.push((1e4 * values[row].abs() / step / terms().count() as f64).log10().max(0.0));
            summed |= 1 << index;
        } else if !values[row].is_nan() && values[run.clone()].iter().any(|term| *term != values[row]) {
            unsummed += 1;
        }
    }
    // A column may be another in other units, or the sum of two others.
    sizes.sort_by(|a, b| b.total_cmp(a));
    sizes.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
    let digits: f64 = sizes.iter().zip([1.0, 1.0, 0.5, 0.5]).map(|(size, weight)| size.min(MOST_DIGITS) * weight).sum();
    let lacks_label = outline.body.get(row).zip(outline.body.get(run.clone())).is_some_and(|(own, others)| {
        let is_gap = |at: usize| own.cell(at).is_empty() && others.iter().all(|other| !other.cell(at).is_empty());
        outline.positions.iter().take(2).any(|position| is_gap(*position))
    });
    // A row of sums may also hold a year or a rate. One sum alone must be all that a short table's row has.
    let is_plausible = match sizes.iter().filter(|size| **size > 0.5).count() {
        0 => false,
        1 => unsummed == 0 && (lacks_label || (run.len() > 2 && columns[0].len() <= SHORT_TABLE)),
        count => count >= unsummed,
    };
    let digits = digits + if lacks_label { 2.0 } else { 0.0 };
    RunSum { row, columns: summed, digits: if is_plausible { digits } else { 0.0 } }
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
