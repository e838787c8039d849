//! Refuses rows that stand among the data without being data: units, totals, footnotes, and a row that is cut off.

use super::sample::Row;
use super::table::Table;
use super::totals::{self, Known, words};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::read::dates::Written;
use crate::read::numbers::{is_whole, looks_numeric};
use crate::read::origin::{list_key, mend, quoted};

const NOTES: &[&str] = &["source", "sources", "note", "notes", "quelle", "fuente"];
/// Survey tools write a row of questions and a row of codes below the names.
const MOST_UNIT_ROWS: usize = 3;
/// How many lines a hint lists.
const MOST_LISTED: usize = 60;

/// `body` is the sample's rows below the header. One error lists every such row, so that one key mends them all.
pub fn refuse(table: &Table, body: &[Row], control: &Control) -> Result<()> {
    let (origin, options) = (&table.origin, &table.origin.options);
    if origin.row_count < 2 || body.is_empty() || options.keeps_all_lines {
        return Ok(());
    }
    let is_open = |line: &usize| !options.keep_lines.contains(line);
    let (tail, mentions) = (table.tail()?, table.rows_that_mention_totals()?);
    let mut known: Known = mentions.iter().map(|(at, row)| (*at, row)).chain(body.iter().enumerate()).collect();
    known.extend((origin.row_count - tail.len()..).zip(&tail));

    let (mut faults, mut hints) = (Vec::new(), Vec::new());
    for (row, unit) in units(table, body).into_iter().filter(|(row, _)| is_open(&row.line)) {
        let fault = format!("looks like a row of units: it has {} where the rows below have numbers", quoted(unit));
        if faults.is_empty() {
            hints.push(mend("if it holds the columns' names", format!("skip: {}", row.line - 1)));
            hints.push(mend("if that stands for a missing value", list_key("missing", &options.missing, [unit])));
        }
        faults.push((row.line, fault));
    }
    let totals = totals::find(table, &known, control)?.into_iter();
    faults.extend(totals.map(|(at, sign)| (known[&at].line, format!("looks like a row of totals: {sign}"))));
    faults.extend(notes(table, &tail).iter().map(|row| (row.line, "looks like a note below the table".into())));
    faults.retain(|(line, _)| is_open(line));

    let Some((first, fault)) = faults.first() else {
        return refuse_cut_cell(table, &known, tail.last().filter(|row| is_open(&row.line)));
    };
    let mut lines: Vec<usize> = faults.iter().map(|(line, _)| *line).collect();
    lines.dedup();
    let error = origin.error_on_line(*first, fault);
    let (drop, keep) = match lines.len() {
        1 => ("to leave it out".into(), "if it is data"),
        2..=MOST_LISTED => {
            (format!("to leave out all {} lines that are not like data", lines.len()), "if they are data")
        }
        _ => return Err(error.hint(mend("there are many: to read them, and `filter` them out", "keep_lines: all"))),
    };
    let error = error
        .hint(mend(&drop, list_key("drop_lines", &options.drop_lines, &lines)))
        .hint(mend(keep, list_key("keep_lines", &options.keep_lines, &lines)));
    Err(hints.into_iter().fold(error, |error, hint| error.hint(hint)))
}

/// The first rows, each with one of its words, if they have words where the rest have numbers.
fn units<'a>(table: &Table, body: &'a [Row]) -> Vec<(&'a Row, &'a str)> {
    let leading = |count: usize| {
        let (first, rest) = body.split_at_checked(count).filter(|(_, rest)| count == 1 || rest.len() > count)?;
        first.iter().map(|row| Some((row, unit(table, row, rest)?))).collect()
    };
    (1..=MOST_UNIT_ROWS).rev().find_map(leading).unwrap_or_default()
}

/// A word of the row, if it has no number above any column of numbers but a scale such as `1000`.
fn unit<'a>(table: &Table, row: &'a Row, rest: &[Row]) -> Option<&'a str> {
    let is_missing = |cell: &str| table.number(cell).is_some_and(f64::is_nan);
    let is_numeric = |&(at, place): &(usize, &usize)| {
        let mut present = rest.iter().map(|row| row.cell(*place)).filter(|cell| !is_missing(cell)).peekable();
        present.peek().is_some()
            && present.all(looks_numeric)
            && !table.origin.field(at).is_among(&table.origin.options.text)
    };
    let is_scale = |cell: &str| {
        let digits: String = cell.chars().filter(char::is_ascii_digit).collect();
        ["000", "1000", "1000000"].contains(&digits.as_str()) && !cell.starts_with("100.") && !cell.starts_with("10.")
    };
    let mut word = None;
    for cell in table.cell_places.iter().enumerate().filter(is_numeric).map(|(_, place)| row.cell(*place)) {
        match cell {
            _ if is_missing(cell) => {}
            _ if !looks_numeric(cell) && Written::of(cell).is_none() => word = word.or(Some(cell)),
            _ if is_scale(cell) => {}
            _ => return None,
        }
    }
    word
}

/// The last rows, from the first that has only a text and reads as a note. A label alone may be a row with no values.
fn notes<'a>(table: &Table, tail: &'a [Row]) -> &'a [Row] {
    let is_lone = |row: &Row| row.filled().count() == 1 && !row.filled().any(looks_numeric);
    let Some(last_data) = tail.iter().rposition(|row| !is_lone(row)) else { return &[] };
    let is_note = |at: &usize| {
        let (row, place) = (&tail[*at], tail[*at].extent() - 1);
        let (text, words) = (row.cell(place), words(row.cell(place)));
        let is_set_apart = row.line > tail[at - 1].line + 1 || looks_numeric(tail[0].cell(place));
        words.len() > 7
            || (words.len() > 2 && (is_set_apart || text.contains(": ")))
            || text.starts_with(['*', '©'])
            || text.starts_with("# ")
            || words.first().is_some_and(|first| NOTES.contains(&first.as_str()))
    };
    (last_data + 1..tail.len()).find(is_note).filter(|_| table.cell_places.len() > 1).map_or(&[], |at| &tail[at..])
}

/// A file with no final line end is whole, unless its last cell is the mere start of what its column always holds.
fn refuse_cut_cell(table: &Table, known: &Known, last: Option<&Row>) -> Result<()> {
    const FEWEST_ROWS: usize = 20;
    let is_file = table.origin.file.is_some() && !table.dialect.is_sheet;
    let Some(last) = last.filter(|row| is_file && row.is_unended && known.len() > FEWEST_ROWS) else { return Ok(()) };
    let place = last.cells.len() - 1;
    let (cell, others) = (last.cell(place), || known.values().rev().skip(1).map(|row| row.cell(place)));
    let decimals = |cell: &str| cell.rsplit_once(['.', ',']).filter(|(_, end)| is_whole(end)).map(|(_, end)| end.len());
    let usual = others().next().and_then(decimals);
    let is_cut = match cell {
        "" => others().all(|other| !other.is_empty()),
        _ if table.number(cell).is_some_and(f64::is_nan) => false,
        _ if looks_numeric(cell) => decimals(cell) < usual && others().all(|other| decimals(other) == usual),
        _ => others().all(|other| other != cell) && others().filter(|other| other.starts_with(cell)).count() > 4,
    };
    if !is_cut {
        return Ok(());
    }
    let error = table.origin.error_on_line(last.line, "looks cut off: the file stops inside its last cell");
    let key = list_key("keep_lines", &table.origin.options.keep_lines, [last.line]);
    Err(error.hint("save or download the file again").hint(mend("if the line is whole", key)))
}
