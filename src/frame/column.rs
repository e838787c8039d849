//! The values of one column.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// `NA`: a NaN with its own payload. Any other NaN, such as `log(-1)`, is an invalid value and not a missing one.
pub const MISSING: f64 = f64::from_bits(0x7ff8_0000_0000_07a2);
pub const MISSING_CODE: u32 = u32::MAX;

pub fn is_missing(value: f64) -> bool {
    value.to_bits() << 1 == MISSING.to_bits() << 1
}

/// One value. `Display` gives R's `as.character`, which names factor levels.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Missing,
    Number(f64),
    Logical(bool),
    Date(f64),
    Text(Arc<str>),
}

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

#[derive(Clone, Debug)]
pub struct Factor {
    /// Places in `levels`, or [`MISSING_CODE`].
    pub codes: Arc<Vec<u32>>,
    /// In the order that models and tables use. Some may not occur.
    pub levels: Arc<Vec<Cell>>,
}

impl Cell {
    /// The order of levels: numbers by value, text without regard to case or locale, missing last.
    pub fn level_order(&self, _other: &Cell) -> Ordering {
        todo!()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

impl Column {
    pub fn from_numbers(values: Vec<f64>) -> Column {
        Column::Number(Arc::new(values))
    }

    /// The narrowest type that holds the cells.
    pub fn from_cells(_cells: &[Cell]) -> Column {
        todo!()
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

    pub fn cell(&self, _row: usize) -> Cell {
        todo!()
    }

    pub fn is_missing(&self, _row: usize) -> bool {
        todo!()
    }

    /// The given rows, in that order. [`MISSING_CODE`] picks a missing value.
    pub fn take(&self, _rows: &[u32]) -> Column {
        todo!()
    }

    /// The distinct values as sorted levels, in linear time.
    pub fn to_factor(&self) -> Factor {
        todo!()
    }
}

impl Factor {
    pub fn without_unused_levels(&self) -> Factor {
        todo!()
    }
}
