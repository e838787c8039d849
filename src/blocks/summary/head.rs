//! The first rows, as the data set holds them.

use super::layout;
use super::request::Summary;
use super::series::{Series, exact_decimals};
use crate::diagnostic::{Code, Result};
use crate::document::body::Field;
use crate::exhibit::label::counted;
use crate::exhibit::table::{Align, Cell, Row, Section};
use crate::exhibit::{Rich, Table, number};
use crate::frame::{self, Column};
use crate::words::tables as phrase;

const USUAL_ROWS: usize = 6;
const MOST_ROWS: usize = 5_000;
/// Unless `of` lists more.
const MOST_COLUMNS: usize = 12;

/// A number of rows, or true or false.
pub fn row_count(field: &Field) -> Result<usize> {
    match field.flag().map(|is_shown| if is_shown { USUAL_ROWS } else { 0 }).or_else(|_| field.count())? {
        count @ ..=MOST_ROWS => Ok(count),
        _ => Err(Code::Limit.error(format!("`head` shows at most {MOST_ROWS} rows")).at(field.span)),
    }
}

pub fn table(summary: &Summary, of: Option<&[Series]>, count: usize) -> Result<Table<Rich>> {
    let (frame, words) = (&summary.frame, summary.words);
    let series = of.map_or_else(|| Series::all(frame, MOST_COLUMNS, |_| true), |of| Ok(of.to_vec()))?;
    if series.is_empty() {
        return Err(Code::UnknownName.error(format!("`{}` has no columns to show", frame.name)));
    }
    let count = count.min(frame.row_count());
    let decimals: Vec<usize> = series.iter().map(|one| decimals(one, count, summary.digits)).collect();
    let line = |at| {
        Row::new(series.iter().zip(&decimals).map(|(one, decimals)| cell(one.column.cell(at), *decimals)).collect())
    };
    let head = Row::new(series.iter().map(|one| Cell::text(&one.name)).collect());
    let mut table = layout::table(0, vec![head], vec![Section::new((0..count).map(line).collect())]);
    for (align, one) in table.columns.iter_mut().zip(&series) {
        *align = if let Column::Factor(_) = one.column { Align::Left } else { *align };
    }
    if count < frame.row_count() {
        let rows = counted(frame.row_count(), frame, words);
        table.notes.push(Rich::text(words.fill(phrase::FIRST_ROWS, &[("count", &count), ("rows", &rows)])));
    }
    if of.is_none() && series.len() < frame.variables().len() {
        let note = words.fill(phrase::FIRST_COLUMNS, &[("count", &series.len()), ("total", &frame.variables().len())]);
        table.notes.push(Rich::text(note));
    }
    Ok(table)
}

/// As many as the rows need, up to four significant digits of the largest.
fn decimals(series: &Series, count: usize, digits: Option<usize>) -> usize {
    let values = || series.values().iter().take(count).filter(|value| value.is_finite());
    let needed = values().map(|value| exact_decimals(*value)).max().unwrap_or(0);
    let largest = values().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    if needed == 0 { 0 } else { digits.unwrap_or(needed.min(number::decimals_for(largest, 4).max(2))) }
}

fn cell(cell: frame::Cell, decimals: usize) -> Cell<Rich> {
    match cell {
        frame::Cell::Number(value) => Cell::number(&number::fixed(value, decimals)),
        other => Cell::text(other.to_string()),
    }
}
