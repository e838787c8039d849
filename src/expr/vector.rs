//! Element-wise work on columns. A result reuses its operand's memory when nothing else holds it.

use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Code, Result};
use crate::frame::{Cell, Column, Factor, MISSING, MISSING_CODE, is_missing};

pub type Numbers = Arc<Vec<f64>>;

const CHUNK: usize = 1 << 16;

pub fn is_invalid(value: f64) -> bool {
    !value.is_finite() && !is_missing(value)
}

pub fn is_true(value: f64) -> bool {
    value != 0.0 && !value.is_nan()
}

pub fn true_rows(values: &[f64]) -> Vec<u32> {
    (0..).zip(values).filter(|(_, value)| is_true(**value)).map(|(row, _)| row).collect()
}

/// Those that are not missing.
pub fn present(values: &[f64]) -> Vec<f64> {
    values.iter().copied().filter(|value| !is_missing(*value)).collect()
}

/// A column of `rows` values, from one that has as many or from a scalar.
pub fn repeated(column: Column, rows: usize) -> Column {
    if column.len() == rows { column } else { column.take(&vec![0; rows]) }
}

/// A row's value, where a scalar serves every row.
#[inline]
pub fn at<T: Copy>(values: &[T], row: usize) -> T {
    values[if values.len() == 1 { 0 } else { row }]
}

/// The length of a result. Only a scalar is repeated.
pub fn common_length(lengths: impl IntoIterator<Item = usize>) -> Result<usize> {
    lengths.into_iter().try_fold(1, |common, length| match (common, length) {
        (1, other) | (other, 1) => Ok(other),
        _ if common == length => Ok(common),
        _ => Err(Code::Expression
            .error(format!("cannot pair {common} values with {length}"))
            .hint("values are never recycled; to test for one of several values, write `x %in% c(1, 2)`")),
    })
}

/// `change` is given each chunk and its first row.
fn update(mut values: Numbers, change: &(dyn Fn(&mut [f64], usize) + Sync)) -> Numbers {
    let rows = Arc::make_mut(&mut values);
    if rows.len() <= CHUNK {
        change(rows, 0);
    } else {
        rows.par_chunks_mut(CHUNK).enumerate().for_each(|(index, chunk)| change(chunk, index * CHUNK));
    }
    values
}

/// `f` sees missing values too.
pub fn map_all(values: Numbers, f: impl Fn(f64) -> f64 + Sync) -> Numbers {
    update(values, &|chunk, _| chunk.iter_mut().for_each(|value| *value = f(*value)))
}

/// Missing stays missing.
pub fn map(values: Numbers, f: impl Fn(f64) -> f64 + Sync) -> Numbers {
    map_all(values, |value| if is_missing(value) { MISSING } else { f(value) })
}

/// `f` sees missing values too.
pub fn zip_all(left: Numbers, right: Numbers, f: impl Fn(f64, f64) -> f64 + Sync) -> Result<Numbers> {
    common_length([left.len(), right.len()])?;
    Ok(match (&left[..], &right[..]) {
        (_, &[b]) => map_all(left, |a| f(a, b)),
        (&[a], _) => map_all(right, |b| f(a, b)),
        _ => update(left, &|chunk, start| chunk.iter_mut().zip(&right[start..]).for_each(|(a, b)| *a = f(*a, *b))),
    })
}

/// Missing where either is.
pub fn zip(left: Numbers, right: Numbers, f: impl Fn(f64, f64) -> f64 + Sync) -> Result<Numbers> {
    zip_all(left, right, |a, b| if is_missing(a) | is_missing(b) { MISSING } else { f(a, b) })
}

/// Computes a number for each level, and gives each row its level's.
pub fn map_levels(factor: &Factor, f: impl FnMut(&Cell) -> f64) -> Numbers {
    let by_level: Vec<f64> = factor.levels.iter().map(f).collect();
    Arc::new(factor.codes.iter().map(|code| by_level.get(*code as usize).copied().unwrap_or(MISSING)).collect())
}

/// Unlike `Column::to_factor`, this keeps a factor's unused levels.
pub fn as_factor(column: &Column) -> Factor {
    if let Column::Factor(factor) = column { factor.clone() } else { column.to_factor() }
}

/// `NA` has no type of its own.
pub fn is_untyped(column: &Column) -> bool {
    matches!(column, Column::Logical(values) if values.iter().all(|value| is_missing(*value)))
}

/// The variant that holds the values of all these columns; `None` when one is a factor.
pub fn common_type(columns: &[Column]) -> Option<fn(Numbers) -> Column> {
    let typed = || columns.iter().filter(|column| !is_untyped(column));
    if typed().all(|column| matches!(column, Column::Logical(_))) {
        Some(Column::Logical)
    } else if typed().all(|column| matches!(column, Column::Date(_))) {
        Some(Column::Date)
    } else {
        typed().all(|column| column.numbers().is_some()).then_some(Column::Number)
    }
}

/// One column after another. Among text, other values become text.
pub fn concatenate(columns: &[Column]) -> Result<Column> {
    let numbers = || columns.iter().filter_map(Column::numbers).flat_map(|values| values.iter().copied());
    if let Some(variant) = common_type(columns) {
        return Ok(variant(Arc::new(numbers().collect())));
    }
    if numbers().any(is_invalid) {
        return Err(Code::NotFinite.error("an infinite or undefined number cannot become text"));
    }
    let factors: Vec<Factor> = columns.iter().map(as_factor).collect();
    let typed: Vec<&Factor> = factors.iter().filter(|factor| !factor.levels.is_empty()).collect();
    if let Some(first) = typed.first().filter(|first| typed.iter().all(|factor| factor.levels == first.levels)) {
        let codes = factors.iter().flat_map(|factor| factor.codes.iter().copied()).collect();
        return Ok(Column::Factor(Factor { codes: Arc::new(codes), levels: first.levels.clone() }));
    }
    let (mut codes, mut levels) = (Vec::new(), Vec::new());
    for factor in &factors {
        let start = levels.len() as u32;
        codes.extend(factor.codes.iter().map(|&code| if code == MISSING_CODE { code } else { start + code }));
        levels.extend(factor.levels.iter().cloned());
    }
    if levels.iter().any(|level| matches!(level, Cell::Text(_))) {
        levels = levels.iter().map(text_of).collect();
    }
    Ok(Column::Factor(Factor::sorted(codes, levels)))
}

pub fn text_of(cell: &Cell) -> Cell {
    match cell {
        Cell::Text(_) | Cell::Missing => cell.clone(),
        other => Cell::Text(other.to_string().into()),
    }
}

pub fn cells(column: &Column) -> impl Iterator<Item = Cell> {
    (0..column.len()).map(|row| column.cell(row))
}
