//! Refuses rows that stand among the data without being data: units, headings, totals, footnotes, and a row that is cut off.

use std::collections::BTreeMap;

use super::outline::{Clue, Grid, Outline};
use super::row::Row;
use super::totals::{self, Known, total_label};
use super::{footnotes, headings, run_sums, subtotals};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::read::cells::dates::Written;
use crate::read::cells::numbers::{is_whole, looks_numeric};
use crate::read::hints::{add_key, list_key, quoted};
use crate::read::origin::Origin;
use crate::syntax::spell_name;

/// Survey tools write a row of questions and a row of codes below the names.
const MOST_UNIT_ROWS: usize = 3;
/// How many lines a hint lists.
pub const MOST_LISTED: usize = 60;

/// The rows below the first ones that are worth a look, each with its number in the table.
pub struct LaterRows {
    mentions: Vec<(usize, Row)>,
    tail_start: usize,
    tail: Vec<Row>,
}

impl LaterRows {
    pub fn of(outline: &Outline, grid: &dyn Grid) -> Result<LaterRows> {
        let row_count = grid.origin().row_count;
        let tail_start = row_count.saturating_sub(if outline.positions.len() > 256 { 8 } else { 32 });
        let mentions = grid.rows_with(Clue::Total, outline.most_suspects())?;
        Ok(LaterRows { mentions, tail_start, tail: grid.rows(tail_start..row_count)? })
    }

    pub fn with_first<'a>(&'a self, outline: &'a Outline) -> Known<'a> {
        let mentions = self.mentions.iter().map(|(at, row)| (*at, row));
        mentions.chain(outline.body.iter().enumerate()).chain((self.tail_start..).zip(&self.tail)).collect()
    }
}

/// Each with what gives it away.
pub fn rows_of_totals(
    outline: &Outline,
    grid: &dyn Grid,
    known: &Known,
    control: &Control,
) -> Result<BTreeMap<usize, String>> {
    let mut totals = totals::find(outline, grid, known, control)?;
    for row in subtotals::find(outline, grid, control)?.into_iter().chain(run_sums::find(outline, grid, control)?) {
        totals.entry(row).or_insert_with(|| "it holds the sums of the rows next to it".into());
    }
    Ok(totals)
}

/// One error lists every such row, so that one key mends them all.
pub fn refuse(outline: &Outline, grid: &dyn Grid, control: &Control) -> Result<()> {
    let origin = grid.origin();
    let (options, row_count) = (&origin.options, origin.row_count);
    if row_count < 2 || outline.body.is_empty() || options.keeps_all_lines {
        return Ok(());
    }
    let later = LaterRows::of(outline, grid)?;
    let (known, tail) = (later.with_first(outline), &later.tail);

    let (mut faults, mut hints) = (Vec::new(), Vec::new());
    for (row, unit) in units(outline, origin).into_iter().filter(|(row, _)| !options.keeps(row.line)) {
        let fault = format!("looks like a row of units: it has {} where the rows below have numbers", quoted(unit));
        if faults.is_empty() {
            hints.push(add_key("if it holds the columns' names", format!("skip: {}", row.line - 1)));
            hints.push(add_key("if that stands for a missing value", list_key("missing", &options.missing, [unit])));
        }
        faults.push((row.line, fault));
    }
    let heading = |line| (line, "looks like a heading among the rows: it has a label and nothing else".into());
    faults.extend(headings::find(outline, grid, &known)?.into_iter().map(heading));
    let totals = rows_of_totals(outline, grid, &known, control)?;
    for (row, sign) in &totals {
        faults.extend(origin.lines.of(*row).map(|line| (line, format!("looks like a row of totals: {sign}"))));
    }
    let notes = footnotes::find(outline, origin, &known, tail);
    faults.extend(notes.iter().map(|row| (row.line, "looks like a note below the table".into())));
    faults.retain(|(line, _)| !options.keeps(*line));

    let Some((first, fault)) = faults.first() else {
        return refuse_cut_cell(outline, origin, &known, tail.last().filter(|row| !options.keeps(row.line)));
    };
    let mut lines: Vec<usize> = faults.iter().map(|(line, _)| *line).collect();
    lines.sort_unstable();
    lines.dedup();
    let error = origin.error_on_line(*first, fault);
    let (drop, keep) = match lines.len() {
        1 => ("to leave it out".into(), "if it is data"),
        2..=MOST_LISTED => {
            (format!("to leave out all {} lines that are not like data", lines.len()), "if they are data")
        }
        _ => {
            return Err(with_filter_hint(
                error,
                outline,
                origin,
                totals.keys().filter_map(|at| known.get(at).copied()),
            ));
        }
    };
    let error = error
        .hint(add_key(&drop, options.drop_key(lines.iter().copied())))
        .hint(add_key(keep, options.keep_key(lines)));
    Err(hints.into_iter().fold(error, |error, hint| error.hint(hint)))
}

/// For too many totals to list. Where they share a label, the hint has the condition that leaves them out.
fn with_filter_hint<'a>(
    error: Diagnostic,
    outline: &Outline,
    origin: &Origin,
    totals: impl Iterator<Item = &'a Row>,
) -> Diagnostic {
    let mut labels: Vec<_> = totals.map(total_label).collect();
    labels.dedup();
    if let [Some((position, label))] = labels[..]
        && let Some(column) = outline.positions.iter().position(|other| *other == position)
    {
        let subset = format!("subset: {} != {label:?}", spell_name(&origin.names[column]));
        return error.hint(format!(
            "there are many: to leave them out, add `keep_lines: all` and `{subset}` to the data block"
        ));
    }
    error.hint("there are many: read them with `keep_lines: all`, and leave them out with a `filter` step")
}

/// The first rows, each with one of its words, if they have words where the rest have numbers.
fn units<'a>(outline: &'a Outline, origin: &Origin) -> Vec<(&'a Row, &'a str)> {
    let leading = |count: usize| {
        let (first, rest) =
            outline.body.split_at_checked(count).filter(|(_, rest)| count == 1 || rest.len() > count)?;
        first.iter().map(|row| Some((row, unit(outline, origin, row, rest)?))).collect()
    };
    (1..=MOST_UNIT_ROWS).rev().find_map(leading).unwrap_or_default()
}

/// A word of the row, if it has no number above any column of numbers but a scale such as `1000`.
fn unit<'a>(outline: &Outline, origin: &Origin, row: &'a Row, rest: &[Row]) -> Option<&'a str> {
    let is_missing = |cell: &str| outline.is_missing(cell);
    let is_numeric = |&(at, position): &(usize, &usize)| {
        let mut present = rest.iter().map(|row| row.cell(*position)).filter(|cell| !is_missing(cell)).peekable();
        present.peek().is_some() && present.all(looks_numeric) && !origin.column(at).is_text()
    };
    let is_scale = |cell: &str| {
        let digits: String = cell.chars().filter(char::is_ascii_digit).collect();
        ["000", "1000", "1000000"].contains(&digits.as_str()) && !cell.starts_with("100.") && !cell.starts_with("10.")
    };
    let mut word = None;
    for cell in outline.positions.iter().enumerate().filter(is_numeric).map(|(_, position)| row.cell(*position)) {
        match cell {
            _ if is_missing(cell) => {}
            _ if !looks_numeric(cell) && Written::of(cell).is_none() => word = word.or(Some(cell)),
            _ if is_scale(cell) => {}
            _ => return None,
        }
    }
    word
}

/// A file with no final line end is whole, unless its last cell is the mere start of what its column always holds.
fn refuse_cut_cell(outline: &Outline, origin: &Origin, known: &Known, last: Option<&Row>) -> Result<()> {
    const FEWEST_ROWS: usize = 20;
    let is_file = origin.file.is_some();
    let Some(last) = last.filter(|row| is_file && row.is_unended && known.len() > FEWEST_ROWS) else { return Ok(()) };
    let position = last.cells.len() - 1;
    let (cell, others) = (last.cell(position), || known.values().rev().skip(1).map(|row| row.cell(position)));
    let decimals = |cell: &str| cell.rsplit_once(['.', ',']).filter(|(_, end)| is_whole(end)).map(|(_, end)| end.len());
    let usual = others().next().and_then(decimals);
    let is_cut = match cell {
        "" => others().all(|other| !other.is_empty()),
        _ if outline.is_missing(cell) => false,
        _ if looks_numeric(cell) => decimals(cell) < usual && others().all(|other| decimals(other) == usual),
        _ => others().all(|other| other != cell) && others().filter(|other| other.starts_with(cell)).count() > 4,
    };
    if !is_cut {
        return Ok(());
    }
    let error = origin.error_on_line(last.line, "looks cut off: the file stops inside its last cell");
    let key = origin.options.keep_key([last.line]);
    Err(error.hint("save or download the file again").hint(add_key("if the line is whole", key)))
}
