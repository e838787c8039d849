//! Refuses rows that stand among the data without being data: units, totals and footnotes.

use super::sample::Row;
use super::table::Table;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::Column;
use crate::read::numbers::looks_numeric;
use crate::read::origin::{Reader, mend, quoted};

const TOTALS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "sum",
    "sums",
    "mean",
    "means",
    "average",
    "averages",
    "avg",
    "overall",
    "summe",
    "gesamt",
    "insgesamt",
    "totale",
    "totaal",
    "totalt",
    "totales",
    "somme",
    "suma",
    "summa",
    "soma",
    "razem",
    "итого",
    "всего",
    "合计",
    "总计",
    "合計",
    "합계",
];
const NOTES: &[&str] = &["source", "sources", "note", "notes", "quelle", "fuente"];

/// `body` is the sample's rows below the header.
pub fn refuse(table: &Table, header_line: usize, body: &[Row], control: &Control) -> Result<()> {
    let (Some(first), Some(last)) = (body.first(), table.last_row()?) else { return Ok(()) };
    let is_open = |row: &Row| !table.origin.options.keep_lines.contains(&row.line) && table.origin.row_count > 1;
    if is_open(first) && holds_units(table, first, &body[1..]) {
        let error = intruder(table, first, "has words where the rows below have numbers, as a row of units has");
        return Err(
            error.hint(mend("if it holds the columns' names", format!("skip: {}", first.line.max(header_line) - 1)))
        );
    }
    for row in [&last, first].into_iter().filter(|row| is_open(row)) {
        if let Some(label) = totals_label(row, body) {
            return Err(intruder(table, row, &format!("looks like a row of totals: it says {}", quoted(label))));
        }
    }
    if is_open(&last) && is_note(table, &last) {
        return Err(intruder(table, &last, "looks like a note below the table"));
    }
    if is_open(&last) && holds_sums(table, &last, body, control)? {
        return Err(intruder(table, &last, "looks like a row of totals: it holds the sums of the rows above"));
    }
    Ok(())
}

fn intruder(table: &Table, row: &Row, fault: &str) -> Diagnostic {
    let error = table.origin.error_on_line(row.line, fault);
    let mut dropped: Vec<String> = table.origin.options.drop_lines.iter().map(usize::to_string).collect();
    dropped.push(row.line.to_string());
    error
        .hint(mend("to leave it out", format!("drop_lines: [{}]", dropped.join(", "))))
        .hint(mend("if it is data", format!("keep_lines: [{}]", row.line)))
}

fn holds_units(table: &Table, first: &Row, rest: &[Row]) -> bool {
    let is_missing = |cell: &str| table.number(cell).is_some_and(f64::is_nan);
    let is_numeric = |place: &&usize| {
        let mut present = rest.iter().map(|row| row.cell(**place)).filter(|cell| !is_missing(cell)).peekable();
        present.peek().is_some() && present.all(looks_numeric)
    };
    let above_numbers = || table.cell_places.iter().filter(is_numeric).map(|place| first.cell(*place));
    let is_kept_as_text = |cell: &str| {
        let mut fields = table.cell_places.iter().enumerate();
        fields.any(|(at, place)| {
            first.cell(*place) == cell && table.origin.field(at).is_among(&table.origin.options.text)
        })
    };
    !above_numbers().any(looks_numeric) && above_numbers().any(|cell| !is_missing(cell) && !is_kept_as_text(cell))
}

fn words(cell: &str) -> Vec<String> {
    cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A label that other rows have too is a category, as in `men`, `women`, `total`.
fn totals_label<'a>(row: &'a Row, body: &[Row]) -> Option<&'a str> {
    let (place, label) = row.cells.iter().enumerate().find(|(_, cell)| !cell.is_empty() && !looks_numeric(cell))?;
    let says_total = match &words(label)[..] {
        [only] => TOTALS.contains(&only.as_str()),
        [first, second] if second == "total" => ["grand", "sub", "overall", "column"].contains(&first.as_str()),
        [first, second, ..] => first == "total" && (["all", "n", "général", "general"].contains(&second.as_str())),
        [] => false,
    };
    let is_category = body.iter().any(|other| other.line != row.line && other.cell(place) == label);
    (says_total && !is_category && row.filled().any(looks_numeric)).then_some(label)
}

fn is_note(table: &Table, row: &Row) -> bool {
    let [only] = row.filled().collect::<Vec<_>>()[..] else { return false };
    let words = words(only);
    let is_prose = words.len() > 7 || only.starts_with(['*', '©']) || only.starts_with("# ");
    table.cell_places.len() > 1 && (is_prose || words.first().is_some_and(|first| NOTES.contains(&first.as_str())))
}

/// Whether most of the last row's numbers are their columns' sums. Whole columns are read only if most of those
/// numbers outweigh everything in the sample.
fn holds_sums(table: &Table, last: &Row, body: &[Row], control: &Control) -> Result<bool> {
    let number = |row: &Row, at: usize| table.number(row.cell(table.cell_places[at])).filter(|value| !value.is_nan());
    let others = || body.iter().filter(|row| row.line != last.line);
    let numbers: Vec<(usize, f64)> =
        (0..table.cell_places.len()).filter_map(|at| Some((at, number(last, at)?))).collect();
    let outweighs =
        |(at, value): &&(usize, f64)| others().filter_map(|row| number(row, *at)).all(|it| it.abs() < value.abs());
    let large: Vec<usize> = numbers.iter().filter(outweighs).map(|(at, _)| *at).collect();
    let lacks_label = table
        .cell_places
        .iter()
        .any(|place| last.cell(*place).is_empty() && others().all(|row| !row.cell(*place).is_empty()));
    // In a tiny table one sum, or two, may be chance.
    let is_enough =
        |count: usize| 2 * count > numbers.len() && (lacks_label || (count > 1 && table.origin.row_count > 5));
    if table.origin.row_count < 3 || !is_enough(large.len()) {
        return Ok(false);
    }
    let ends_in_sum = |column: &Result<Column>| {
        let Ok(Column::Number(values)) = column else { return false };
        let Some((total, rest)) = values.split_last() else { return false };
        let sum: f64 = rest.iter().filter(|value| !value.is_nan()).sum();
        (sum - total).abs() <= 1e-3 * total.abs()
    };
    Ok(is_enough(table.read(&large, control)?.iter().filter(|column| ends_in_sum(column)).count()))
}
