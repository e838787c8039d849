//! Dates that a spreadsheet has saved as its count of days, such as 45292.

use super::codes::is_named_like;
use crate::diagnostic::Result;
use crate::read::origin::FileColumn;
use crate::syntax::spell_name;

/// Refuses such a column if its name says that it holds dates. It is not converted, since nothing says which day it
/// counts from.
pub fn refuse(column: FileColumn, values: &[f64]) -> Result<()> {
    // From 1927 to 2064, and some past 1970. Codes for quarters, such as 20241, stop short of that.
    let is_day = |value: &f64| value.is_nan() || (10_000.0..60_000.0).contains(value);
    let name = column.name();
    let is_named = name.ends_with("Date") || is_named_like(name, &["date", "datum", "fecha", "dob", "birthdate"]);
    if !is_named || column.is_numbers() || !values.iter().all(is_day) {
        return Ok(());
    }
    let Some(row) = values.iter().position(|value| *value >= 25_569.0) else { return Ok(()) };
    let date = format!("as.Date({}, origin = \"1899-12-30\")", spell_name(name));
    Err(column
        .error(row, &values[row].to_string(), "which looks like a spreadsheet's date that has lost its format")
        .hint(column.numbers_hint("to read it as it is"))
        .hint(format!("then `derive` can make dates of it, with `{date}`")))
}
