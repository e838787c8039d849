//! Columns, their codebook, and tables that share them.

mod codebook;
mod column;
mod rows;
mod table;
mod variable;

pub use codebook::{Codebook, Observation, Provenance};
pub use column::{Cell, Column, Factor, MISSING, MISSING_CODE, is_missing};
pub use rows::Rows;
pub use table::Frame;
pub use variable::Variable;
