//! Refuses rows that stand among the data without being data: units, totals and footnotes.

use super::sample::Row;
use super::table::Table;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Column, Made};
use crate::read::dates::Written;
use crate::read::numbers::looks_numeric;
use crate::read::origin::{Reader, list_key, mend, quoted};

const TOTALS: &str = "total totals subtotal sum sums summe gesamt insgesamt totale totaal totalt totales somme suma \
                      summa soma razem итого всего 合计 总计 合計 합계";
/// These count only in the last rows.
const AVERAGES: &str = "mean means average averages avg overall all median mittelwert moyenne promedio";
const MOST_TESTED: usize = 16;
const NOTES: &[&str] = &["source", "sources", "note", "notes", "quelle", "fuente"];

/// `body` is the sample's rows below the header.
pub fn refuse(table: &Table, body: &[Row], control: &Control) -> Result<()> {
    let tail = table.tail()?;
    let (Some(first), Some(last)) = (body.first(), tail.last()) else { return Ok(()) };
    let is_open = |row: &Row| !table.origin.options.keep_lines.contains(&row.line) && table.origin.row_count > 1;
    if let Some(unit) = unit(table, first, &body[1..]).filter(|_| is_open(first)) {
        let fault = format!("looks like a row of units: it has {} where the rows below have numbers", quoted(unit));
        return Err(intruder(table, first, &fault)
            .hint(mend("if it holds the columns' names", format!("skip: {}", first.line - 1)))
            .hint(mend("if that stands for a missing value", list_key("missing", unit))));
    }
    let known: Vec<&Row> = body.iter().filter(|row| row.line < tail[0].line).chain(&tail).collect();
    let last_with_numbers = tail.iter().rfind(|row| row.filled().any(looks_numeric)).unwrap_or(last);
    for row in known.iter().filter(|row| is_open(row)) {
        if let Some(label) = totals_label(row, &known, row.line == last_with_numbers.line) {
            return Err(intruder(table, row, &format!("looks like a row of totals: it says {}", quoted(label))));
        }
    }
    if let Some(note) =
        tail.iter().find(|row| is_open(row) && row.line >= last_with_numbers.line && is_note(table, row))
    {
        return Err(intruder(table, note, "looks like a note below the table"));
    }
    let rows_below = tail.iter().filter(|row| row.line > last_with_numbers.line).count();
    if is_open(last_with_numbers) && holds_sums(table, (last_with_numbers, rows_below), body, control)? {
        return Err(intruder(
            table,
            last_with_numbers,
            "looks like a row of totals: it holds the sums of the rows above",
        ));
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

/// A word of the first row, if it has no number above any column of numbers.
fn unit<'a>(table: &Table, first: &'a Row, rest: &[Row]) -> Option<&'a str> {
    let is_missing = |cell: &str| table.number(cell).is_some_and(f64::is_nan);
    let is_numeric = |&(at, place): &(usize, &usize)| {
        let mut present = rest.iter().map(|row| row.cell(*place)).filter(|cell| !is_missing(cell)).peekable();
        present.peek().is_some()
            && present.all(looks_numeric)
            && !table.origin.field(at).is_among(&table.origin.options.text)
    };
    let mut word = None;
    for cell in table.cell_places.iter().enumerate().filter(is_numeric).map(|(_, place)| first.cell(*place)) {
        match cell {
            _ if is_missing(cell) => {}
            _ if looks_numeric(cell) || Written::of(cell).is_some() => return None,
            _ => word = word.or(Some(cell)),
        }
    }
    word
}

fn words(cell: &str) -> Vec<String> {
    cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A label that other rows have too is a category, as in `men`, `women`, `total`.
fn totals_label<'a>(row: &'a Row, known: &[&Row], is_last: bool) -> Option<&'a str> {
    let (place, label) = row.cells.iter().enumerate().find(|(_, cell)| !cell.is_empty() && !looks_numeric(cell))?;
    let is_among = |list: &str, word: &str| list.split(' ').any(|other| other == word);
    let says_total = match &words(label)[..] {
        [only] => is_among(TOTALS, only) || (is_last && is_among(AVERAGES, only)),
        [first, second] if second == "total" => is_among("grand sub overall column", first),
        [first, second, ..] => first == "total" && is_among("all n for sample général general", second),
        [] => false,
    };
    let is_category = || known.iter().any(|other| other.line != row.line && other.cell(place) == label);
    let is_subtotal = || label.to_lowercase().starts_with("sub");
    (says_total && (is_subtotal() || !is_category()) && row.filled().any(looks_numeric)).then_some(label)
}

fn is_note(table: &Table, row: &Row) -> bool {
    let [only] = row.filled().collect::<Vec<_>>()[..] else { return false };
    let words = words(only);
    let is_prose = words.len() > 7 || only.starts_with(['*', '©']) || only.starts_with("# ");
    table.cell_places.len() > 1 && (is_prose || words.first().is_some_and(|first| NOTES.contains(&first.as_str())))
}

/// Whether most of the last row's numbers are their columns' sums. A large file is read for this only if the row
/// lacks a label, or if most of its numbers outweigh everything in the sample.
fn holds_sums(table: &Table, (last, rows_below): (&Row, usize), body: &[Row], control: &Control) -> Result<bool> {
    let size =
        |row: &Row, at: usize| table.number(row.cell(table.cell_places[at])).map(f64::abs).filter(|it| *it > 0.0);
    let others = || body.iter().filter(|row| row.line < last.line);
    let numbers: Vec<usize> = (0..table.cell_places.len()).filter(|at| size(last, *at).is_some()).collect();
    let large = numbers.iter().filter(|at| others().all(|row| size(row, **at) < size(last, **at))).count();
    let lacks_label = table.cell_places.iter().any(|place| match last.cell(*place) {
        "" => others().all(|row| !row.cell(*place).is_empty()),
        label if looks_numeric(label) => false,
        label => label.to_lowercase().contains("total") || others().all(|row| looks_numeric(row.cell(*place))),
    });
    // In a tiny table one sum, or two, may be chance.
    let is_enough = |sums: usize| 2 * sums > numbers.len() && (lacks_label || (sums > 1 && table.origin.row_count > 5));
    let is_suspect = large > 0 && (lacks_label || table.chunks.len() == 1 || is_enough(large));
    if table.origin.row_count < 3 || !is_suspect {
        return Ok(false);
    }
    let ends_in_sum = |column: &Made| {
        let Ok(Column::Number(values)) = column else { return false };
        let Some((total, rest)) = values[..values.len() - rows_below].split_last() else { return false };
        let sum: f64 = rest.iter().filter(|value| !value.is_nan()).sum();
        (sum - total).abs() <= 1e-3 * total.abs()
    };
    // A few columns tell as much as thousands.
    let tested = &numbers[..numbers.len().min(MOST_TESTED)];
    let sums = table.read(tested, control)?.iter().filter(|column| ends_in_sum(column)).count();
    Ok(is_enough(sums * numbers.len() / tested.len()))
}
