//! Looks for rows of totals in a format that has no lines. A small Stata or R file is often a sheet, saved again.

use std::ops::Range;

use super::non_data_rows::{LaterRows, MOST_LISTED, rows_of_totals};
use super::outline::{Clue, Grid, Outline, mentions_total};
use super::row::{Row, Sample};
use super::run_sums::FEW_CELLS;
use crate::control::Control;
use crate::diagnostic::{Code, Result};
use crate::frame::{Cell, Codebook, Column, Made};
use crate::read::format::Reader;
use crate::read::hints::add_key;
use crate::read::options::Options;
use crate::read::origin::Origin;

/// A file's columns, as the rows that a person would see.
struct Stored {
    origin: Origin,
    columns: Vec<Made>,
    codebooks: Vec<Codebook>,
}

pub fn refuse_totals(reader: &impl Reader, codebooks: &[Codebook], control: &Control) -> Result<()> {
    let file = reader.origin();
    let (row_count, width) = (file.row_count, file.names.len());
    if row_count < 2 || !(1..=FEW_CELLS).contains(&(row_count * width)) || file.options.keeps_all_lines {
        return Ok(());
    }
    // A fault in a column is for whatever uses that column to report.
    let Ok(columns) = reader.read(&Vec::from_iter(0..width), control) else { return Ok(()) };
    let mut origin = Origin::new(None, &Options::default());
    (origin.options.skip, origin.options.missing) = (Some(0), file.options.missing.clone());
    let mut table = Stored { origin, columns, codebooks: codebooks.to_vec() };
    let mut sample = Sample::default();
    sample.push(Row { cells: (0..width).map(|index| format!("c{index}")).collect(), ..Row::default() });
    while !sample.is_full() && sample.rows.len() <= row_count {
        sample.push(table.row(sample.rows.len() - 1));
    }
    table.origin.row_count = row_count;
    let outline = Outline::of(sample.rows, None, &mut table.origin)?;
    let later = LaterRows::of(&outline, &table)?;
    let mut totals = rows_of_totals(&outline, &table, &later.with_first(&outline), control)?;
    totals.retain(|row, _| !file.options.keeps(row + 1));
    let Some((first, sign)) = totals.first_key_value() else { return Ok(()) };

    let message = format!("row {} of {} looks like a row of totals: {sign}", first + 1, file.title());
    let numbers: Vec<String> = totals.keys().map(|row| (row + 1).to_string()).collect();
    let cure = match &numbers[..] {
        [only] => format!("to leave it out, start the steps with `filter: row() != {only}`"),
        all if all.len() > MOST_LISTED => "there are many: leave them out with a `filter` step".into(),
        all => {
            format!("to leave out all such rows, start the steps with `filter: (!row() %in% c({}))`", all.join(", "))
        }
    };
    Err(Code::DataFile.error(message).hint(cure).hint(add_key("then, or if it is data", "keep_lines: all")))
}

impl Stored {
    /// With its label, if it has one.
    fn cell(&self, row: usize, index: usize) -> Cell {
        let cell = self.columns[index].as_ref().map_or(Cell::Missing, |column| column.cell(row));
        let label = self.codebooks.get(index).and_then(|codebook| codebook.level_name(&cell));
        label.map_or(cell, |label| Cell::Text(label.into()))
    }

    fn row(&self, row: usize) -> Row {
        let cells: Vec<Cell> = (0..self.columns.len()).map(|index| self.cell(row, index)).collect();
        let shown = |cell: &Cell| if *cell == Cell::Missing { String::new() } else { cell.to_string() };
        let stored = cells.iter().map(|cell| if let Cell::Number(number) = cell { Some(*number) } else { None });
        let (cells, stored) = (cells.iter().map(shown).collect(), stored.collect());
        Row { line: row + 1, next_line: row + 2, cells, stored, ..Row::default() }
    }
}

impl Reader for Stored {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], _: &Control) -> Result<Vec<Made>> {
        Ok(indices.iter().map(|index| self.columns[*index].clone()).collect())
    }
}

impl Grid for Stored {
    fn rows(&self, range: Range<usize>) -> Result<Vec<Row>> {
        Ok(range.map(|row| self.row(row)).collect())
    }

    /// No row of such a file is a header.
    fn rows_with(&self, clue: Clue, most: usize) -> Result<Vec<(usize, Row)>> {
        let says_total = |cell: &Cell| matches!(cell, Cell::Text(text) if mentions_total(text.as_bytes()));
        let may_say_total = |index: &usize| match &self.columns[*index] {
            Ok(Column::Factor(factor)) => factor.levels.iter().any(says_total),
            _ => {
                self.codebooks.get(*index).is_some_and(|it| it.levels.iter().any(|it| mentions_total(it.1.as_bytes())))
            }
        };
        let columns: Vec<usize> = (0..self.columns.len()).filter(may_say_total).collect();
        let shows_clue = |row: &usize| {
            matches!(clue, Clue::Total) && columns.iter().any(|index| says_total(&self.cell(*row, *index)))
        };
        Ok((0..self.origin.row_count).filter(shows_clue).take(most).map(|row| (row, self.row(row))).collect())
    }
}
