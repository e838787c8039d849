//! Columns, their codebook, and tables that share them.

mod cell;
mod codebook;
mod column;
mod data_set;
pub mod date;
mod factor;
pub mod period;
mod pick;
mod picked;
mod read_settings;
mod rows;
mod single;
mod variable;

pub use crate::syntax::composed;
pub use cell::{Cell, MISSING, is_missing, nan_as_missing};
pub use codebook::{Codebook, DurationUnit, Observation, Provenance};
pub use column::Column;
pub use data_set::Frame;
pub use factor::Factor;
pub use pick::MISSING_CODE;
pub use picked::Picked;
pub use read_settings::{Format, Layout, Packing, ReadSettings, describe_mark};
pub use rows::{RowLines, Rows};
pub use single::{as_written, compare_numbers};
pub use variable::{Made, Store, Unusable, Variable};
