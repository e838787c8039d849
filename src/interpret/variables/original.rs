//! A column that a profile gives a value to.

use std::sync::Arc;

use crate::frame::{Cell, Codebook, Column};

pub struct Original {
    pub name: Arc<str>,
    pub codebook: Arc<Codebook>,
    /// Its values in the sample.
    pub column: Column,
}

impl Original {
    /// Other numbers in a column of this one's type.
    pub fn column_of(&self, values: impl Iterator<Item = f64>) -> Column {
        let values = Arc::new(values.collect());
        if let Column::Date(_) = self.column { Column::Date(values) } else { Column::Number(values) }
    }

    /// A number as a value of this column's type.
    pub fn cell_of(&self, value: f64) -> Cell {
        match self.column {
            Column::Date(_) => Cell::Date(value),
            Column::Logical(_) => Cell::Logical(value != 0.0),
            _ => Cell::Number(value),
        }
    }
}
