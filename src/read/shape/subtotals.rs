//! Finds subtotals that do not say `total`, by their arithmetic alone.

use std::ops::Range;

use super::outline::{Grid, Outline};
use crate::control::Control;
use crate::diagnostic::Result;

/// The rows that cut the whole table into runs, each of which they sum up in digits too many to be chance. The file is
/// read for this only if the first such row is among those sampled.
pub fn find(outline: &Outline, grid: &dyn Grid, control: &Control) -> Result<Vec<usize>> {
    let Some((first, columns)) = first_subtotal(outline) else { return Ok(Vec::new()) };
    let columns = grid.numbers(&columns, control)?;
    let row_count = grid.origin().row_count;
    let (mut found, mut sums, mut start, mut digits) = (Vec::new(), vec![0.0; columns.len()], 0, 0.0);
    for row in 0..row_count {
        if row > start && columns.iter().zip(&sums).all(|(values, sum)| is_sum(values[row], *sum)) {
            // Columns may be copies of one another, so only the best counts.
            let best = columns.iter().map(|values| telling_digits(values, start..row)).fold(0.0, f64::max);
            // A pattern that repeats is no more evidence than it was the first time.
            let is_new = found.last().is_none_or(|last| columns.iter().any(|values| values[*last] != values[row]));
            digits += if is_new { best } else { 0.0 };
            found.push(row);
            (start, sums) = (row + 1, vec![0.0; columns.len()]);
            continue;
        }
        for (values, sum) in columns.iter().zip(&mut sums) {
            *sum += if values[row].is_nan() { 0.0 } else { values[row] };
        }
    }
    // A grand total may follow the last one.
    let reaches_end = found.len() > 1 && start + 1 >= row_count;
    let fewest_digits = if lacks_label(outline, first) { 1.0 } else { 4.0 };
    // In a series such as Fibonacci's, the next row is a sum too.
    let goes_on = |values: &Vec<f64>| matches!(values.get(first - 1..first + 2), Some(&[a, b, c]) if is_sum(c, a + b));
    Ok(if reaches_end && !columns.iter().all(goes_on) && digits >= fewest_digits { found } else { Vec::new() })
}

fn is_sum(value: f64, sum: f64) -> bool {
    value.is_normal() && (value - sum).abs() <= 1e-9 * value.abs()
}

/// How many digits of a run's sum, in the row below it, would have to agree by chance. Sums of one digit tell nothing,
/// and nor do those of equal terms.
fn telling_digits(values: &[f64], run: Range<usize>) -> f64 {
    let sum = values[run.end];
    let mut terms = values[run].iter().filter(|value| value.is_normal());
    let first = terms.next();
    if !terms.any(|term| Some(term) != first) {
        return 0.0;
    }
    let digits = sum.abs().log10() + if sum.fract() == 0.0 { 0.0 } else { 1.0 };
    if digits < 1.0 { 0.0 } else { digits }
}

/// The first row in which every number is the sum of those above, or repeats the one above as a year would. It comes
/// with the columns that it sums.
fn first_subtotal(outline: &Outline) -> Option<(usize, Vec<usize>)> {
    let columns = outline.tested_columns();
    let (mut sums, mut above) = (vec![0.0; columns.len()], Vec::new());
    for (at, row) in outline.body.iter().enumerate() {
        let values: Vec<Option<f64>> = columns.iter().map(|it| outline.number(row, outline.positions[*it])).collect();
        let is_measured = |index: &usize| values[*index].is_some() && above.get(*index) != Some(&values[*index]);
        let measured: Vec<usize> = (0..columns.len()).filter(is_measured).collect();
        let is_summed = |index: &usize| values[*index].is_some_and(|value| is_sum(value, sums[*index]));
        if at > 1 && !measured.is_empty() && measured.iter().all(is_summed) {
            return Some((at, measured.into_iter().map(|index| columns[index]).collect()));
        }
        sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += value.unwrap_or(0.0));
        above = values;
    }
    None
}

/// Whether the row lacks a label that the rows above it all have.
fn lacks_label(outline: &Outline, at: usize) -> bool {
    let is_gap = |position: &usize| {
        outline.body[at].cell(*position).is_empty()
            && outline.body[..at].iter().all(|row| !row.cell(*position).is_empty())
    };
    outline.positions.iter().filter(|position| !outline.value_positions.contains(position)).any(is_gap)
}
