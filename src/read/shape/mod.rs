//! The shape of a table that a person laid out, in a text file or a sheet: where its header is, and whether every
//! row below it is data. The readers give rows; nothing here knows how they are stored.

mod footnotes;
mod header;
mod headings;
mod labels;
mod non_data_rows;
mod outline;
mod row;
mod run_sums;
mod stored;
mod subtotals;
mod tables;
mod totals;

pub use header::usual_width;
pub use outline::{Clue, Grid, Outline, Width, mentions_total};
pub use row::{Row, Sample, is_datum, is_value};
pub use stored::refuse_totals;

use crate::control::Control;
use crate::diagnostic::Result;

/// Refuses a second table, and rows that are not data.
pub fn check(outline: &Outline, grid: &dyn Grid, control: &Control) -> Result<()> {
    let origin = grid.origin();
    if origin.row_count == 0 {
        let error = origin.error_on_line(outline.header.line, "names the columns, but no rows follow it");
        return Err(error.hint("the file may be cut off, or its export may have failed"));
    }
    tables::refuse_below(outline, grid)?;
    non_data_rows::refuse(outline, grid, control)
}
