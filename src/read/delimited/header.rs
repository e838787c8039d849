//! Finds the line that names the columns, below any titles.

use super::sample::{Row, usual_width};
use crate::diagnostic::Result;
use crate::read::cells::MISSING_WORDS;
use crate::read::dates::Written;
use crate::read::numbers::{is_whole, looks_numeric};
use crate::read::origin::{Origin, mend};
use crate::read::words::ENCODING_KEY;

/// How many cells a row may have.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Up to the last column. Any cells past it must be empty.
    pub columns: usize,
    /// The one width that rows may have, where an empty last cell could hide a stray delimiter.
    pub exact: Option<usize>,
}

pub struct Header {
    /// Among the sample's rows.
    pub index: usize,
    /// Each column's name and its place in a row.
    pub columns: Vec<(String, usize)>,
    pub shape: Shape,
}

impl Header {
    /// `rows` is not empty.
    pub fn find(rows: &[Row], is_sheet: bool, origin: &Origin) -> Result<Header> {
        let index = if origin.options.skip.is_some() {
            0
        } else {
            let start = preamble(rows);
            start + likeliest(&rows[start..], is_sheet)
        };
        let (header, body) = (&rows[index], &rows[index + 1..]);
        if !header.is_utf8 {
            let error = origin.error_on_line(header.line, "is not UTF-8");
            return Err(error.hint(mend("to name the file's encoding", ENCODING_KEY)));
        }
        if origin.options.skip.is_none() && header.filled().all(is_value) {
            let error = origin.error_on_line(header.line, "holds values where the columns' names should be");
            let skip = format!("skip: {}", header.line - 1);
            return Err(error.hint("add a line of names above it").hint(mend("if these are the names", skip)));
        }
        let width = if is_sheet { rows[index..].iter().map(Row::extent).max() } else { None };
        let shift = usize::from(!is_sheet && has_row_names(header, body));
        let columns: Vec<(String, usize)> = (0..width.unwrap_or(header.cells.len() + shift))
            .filter_map(|place| match place.checked_sub(shift).map_or("", |place| header.cell(place)) {
                "" if body.iter().all(|row| row.cell(place).is_empty()) => None,
                "" => Some((format!("column{}", place + 1), place)),
                name => Some((name.replace('\n', " "), place)),
            })
            .collect();
        let count = columns.last().map_or(0, |(_, place)| place + 1);
        let usual = usual_width(&rows[index..]).0.max(count);
        let may_end_empty = body.iter().any(|row| row.cells.len() == usual && row.extent() < count);
        let usual = if body.len() == 1 { body[0].cells.len().max(count) } else { usual };
        Ok(Header { index, columns, shape: Shape { columns: count, exact: may_end_empty.then_some(usual) } })
    }
}

/// R's `write.table` starts each row with its number in quotes, and gives that column no cell in the header.
fn has_row_names(header: &Row, body: &[Row]) -> bool {
    let is_numbered = |row: &Row| row.starts_with_quote && !row.cell(0).is_empty() && is_whole(row.cell(0));
    header.starts_with_quote
        && body.iter().all(|row| is_numbered(row) && row.cells.len() == header.cells.len() + 1)
        && body.iter().any(|row| row.extent() > header.cells.len())
}

/// How many lines of one cell stand above a table, when they are so many that they would pass for the table.
fn preamble(rows: &[Row]) -> usize {
    let start = rows.iter().take_while(|row| row.filled().count() == 1 && !row.filled().all(is_value)).count();
    let table = &rows[start..];
    if table.len() > 2 && start >= table.len() && table.iter().all(|row| row.cells.len() > 1) { start } else { 0 }
}

/// Whether a cell cannot well be a name. Years can.
fn is_value(cell: &str) -> bool {
    let is_year = cell.len() == 4 && is_whole(cell) && ("1500".."2200").contains(&cell);
    !is_year && (looks_numeric(cell) || MISSING_WORDS.contains(&cell) || Written::of(cell).is_some())
}

/// The fullest row of words above the first full row of values.
fn likeliest(rows: &[Row], is_sheet: bool) -> usize {
    let mut fills: Vec<usize> = rows.iter().map(|row| row.filled().count()).collect();
    fills.sort_unstable();
    let usual_fill = fills[fills.len() / 2];
    let widest = if is_sheet { usize::MAX } else { usual_width(rows).0 };
    let margin = rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    // An index column often has no name.
    let fill = |row: &Row| row.filled().count() + usize::from(row.cell(margin).is_empty());
    let is_words = |row: &Row| !row.filled().any(is_value);
    let is_full = |row: &Row| 2 * fill(row) > usual_fill && (fill(row) > 2 || fill(row) >= usual_fill);

    let mut best: Option<usize> = None;
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| is_full(row)) {
        // Like `Exported,2024-01-31,12:00`, above a whole row of names.
        let is_stamp = || match &rows[index + 1..] {
            [names, first, ..] if best.is_none() && is_words(names) && names.filled().count() >= usual_fill => {
                !is_title(names, first) && 2 * first.filled().filter(|cell| looks_numeric(cell)).count() > usual_fill
            }
            _ => false,
        };
        if !is_words(row) && !is_remark(row) && !is_stamp() {
            // Below a header that is too short, or else itself a header with names like `1`, `2`, `3`.
            let above =
                index.checked_sub(1).filter(|above| rows[*above].filled().count() > 1 && is_words(&rows[*above]));
            return best.or(above.filter(|above| !is_title(&rows[*above], row))).unwrap_or(index);
        }
        let outdoes = |at: usize| {
            // Rows of questions or units follow a header with no break.
            let is_unbroken = index <= at + 3
                && rows[at..=index].array_windows().all(|[above, next]| is_full(next) && next.line == above.next.1);
            let (best, below) = (&rows[at], if is_unbroken { &rows[at + 1] } else { row });
            let heads_numbers = !row.filled().any(looks_numeric)
                && rows.get(index + 1).is_some_and(|next| next.filled().any(looks_numeric));
            let gives_way = best.extent() > widest || (fill(row) == fill(best) && is_title(best, below));
            row.extent() <= widest && (fill(row) > fill(best) || (heads_numbers && gives_way))
        };
        if is_words(row) && best.is_none_or(outdoes) {
            best = Some(index);
        }
    }
    best.unwrap_or(0)
}

/// Whether a row stands apart from one below it, reads as prose, or names groups of columns.
fn is_title(row: &Row, below: &Row) -> bool {
    let repeats = |row: &Row| row.cells.array_windows().any(|[left, right]| left == right && !left.is_empty());
    below.line > row.next.1
        || is_remark(row)
        || (row.is_spaced && !below.is_spaced)
        || (repeats(row) && !repeats(below))
}

/// Whether it is like `# Exported 2024-01-31` or `Source:,Census`.
fn is_remark(row: &Row) -> bool {
    row.filled().next().is_some_and(|first| first.starts_with("# ") || first.ends_with(':'))
}
