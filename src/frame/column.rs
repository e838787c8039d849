//! The values of one column.

use std::sync::Arc;

use super::cell::{Cell, MISSING, is_missing};
use super::factor::Factor;
use super::pick::{MISSING_CODE, pick};

/// Cheap to clone. A scalar is a column of one row.
#[derive(Clone, Debug)]
pub enum Column {
    Number(Arc<Vec<f64>>),
    /// 0, 1 or [`MISSING`].
    Logical(Arc<Vec<f64>>),
    /// Days since 1970-01-01; a fraction is the time of day.
    Date(Arc<Vec<f64>>),
    /// Text, or the result of `factor()` and `cut()`.
    Factor(Factor),
}

impl Column {
    pub fn from_numbers(values: Vec<f64>) -> Column {
        Column::Number(Arc::new(values))
    }

    /// The narrowest type that holds the cells. Among text, other values become text too.
    pub fn from_cells(cells: &[Cell]) -> Column {
        let present = || cells.iter().filter(|cell| **cell != Cell::Missing);
        let values = || Arc::new(cells.iter().map(|cell| cell.number().unwrap_or(MISSING)).collect());
        if present().all(|cell| matches!(cell, Cell::Logical(_))) {
            Column::Logical(values())
        } else if present().all(|cell| matches!(cell, Cell::Date(_))) {
            Column::Date(values())
        } else if present().all(|cell| !matches!(cell, Cell::Text(_))) {
            Column::Number(values())
        } else {
            Column::Factor(Factor::from_texts(cells.iter().map(|cell| match cell {
                Cell::Missing => None,
                Cell::Text(text) => Some(text.clone()),
                other => Some(other.to_string().into()),
            })))
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => values.len(),
            Column::Factor(factor) => factor.codes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values of anything but a factor.
    pub fn numbers(&self) -> Option<&Arc<Vec<f64>>> {
        match self {
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => Some(values),
            Column::Factor(_) => None,
        }
    }

    /// What it holds, for messages: "numbers", "text".
    pub fn kind(&self) -> &'static str {
        match self {
            Column::Number(_) => "numbers",
            Column::Logical(_) => "logical values",
            Column::Date(_) => "dates",
            Column::Factor(_) => "text",
        }
    }

    pub fn cell(&self, row: usize) -> Cell {
        match self {
            _ if self.is_missing(row) => Cell::Missing,
            Column::Factor(factor) => factor.levels[factor.codes[row] as usize].clone(),
            Column::Number(values) => Cell::Number(values[row]),
            Column::Logical(values) => Cell::Logical(values[row] != 0.0),
            Column::Date(values) => Cell::Date(values[row]),
        }
    }

    /// Whether the row is `NA`. An invalid number is not.
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => is_missing(values[row]),
            Column::Factor(factor) => factor.codes[row] == MISSING_CODE,
        }
    }

    /// Whether every value is present and finite.
    pub fn is_clean(&self) -> bool {
        match self {
            Column::Factor(factor) => !factor.codes.contains(&MISSING_CODE),
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => {
                // Adding one to the exponent carries into the sign only for infinity and NaN. This form vectorises.
                const EXPONENT: u64 = f64::INFINITY.to_bits();
                values.iter().fold(0, |carries, value| carries | ((value.to_bits() & EXPONENT) + (1 << 52))) >> 63 == 0
            }
        }
    }

    pub fn missing_count(&self) -> usize {
        (0..self.len()).filter(|row| self.is_missing(*row)).count()
    }

    /// The given rows, in that order. [`MISSING_CODE`] picks a missing value.
    pub fn take(&self, rows: &[u32]) -> Column {
        match self {
            Column::Number(values) => Column::Number(Arc::new(pick(values, rows, MISSING))),
            Column::Logical(values) => Column::Logical(Arc::new(pick(values, rows, MISSING))),
            Column::Date(values) => Column::Date(Arc::new(pick(values, rows, MISSING))),
            Column::Factor(factor) => Column::Factor(factor.take(rows)),
        }
    }

    /// The distinct values as sorted levels, in linear time. Invalid numbers become missing, and a factor keeps the
    /// order of the levels that occur.
    pub fn to_factor(&self) -> Factor {
        match self {
            Column::Number(values) => Factor::from_numbers(values, Cell::Number),
            Column::Logical(values) => Factor::from_numbers(values, |value| Cell::Logical(value != 0.0)),
            Column::Date(values) => Factor::from_numbers(values, Cell::Date),
            Column::Factor(factor) => factor.without_unused_levels(),
        }
    }
}
