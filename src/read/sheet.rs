//! A spreadsheet's cells with the types that it stores, whatever the file's format.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::cells::dictionary::Dictionary;
use super::cells::infer;
use super::cells::words::{Words, clean};
use super::format::Reader;
use super::origin::Origin;
use super::shape::{self, Clue, Grid, Outline, Row, Sample, mentions_total};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Cell, Codebook, Column, DurationUnit, Layout, MISSING, Made, date};

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Number(f64),
    /// In days.
    Duration(f64),
    Date(f64),
    /// From [`Sheet::text`].
    Text(u32),
    /// Such as `#DIV/0!`.
    Error,
    /// A formula with no saved value, or with the 0 that some programs save in place of one.
    Unsaved {
        has_zero: bool,
    },
}

/// A row and a column, from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Sheet {
    /// The cells that are not empty, row by row.
    pub cells: Vec<(Position, Value)>,
    /// The date that the number 0 stands for, if the file counts its dates as numbers.
    pub day_zero: Option<f64>,
    texts: IndexSet<Box<str>, FxBuildHasher>,
}

impl Sheet {
    /// `None` for nothing but padding.
    pub fn text(&mut self, text: &str) -> Option<Value> {
        let text = clean(text);
        (!text.is_empty()).then(|| Value::Text(self.texts.insert_full(text.into()).0 as u32))
    }

    fn rows(&self) -> impl Iterator<Item = &[(Position, Value)]> {
        self.cells.chunk_by(|(left, _), (right, _)| left.0 == right.0)
    }

    /// Unlike a cover or a page of notes.
    pub fn has_table(&self) -> bool {
        self.rows().filter(|row| row.len() > 1).nth(1).is_some()
    }

    /// Gives each cell of a merged range the value that the range shows. Titles and headings, which have no number in
    /// their row, do not spread sideways, and rows with no cell of their own stay blank.
    pub fn fill_merged(&mut self, ranges: &[(Position, Position)], control: &Control) -> Result<()> {
        let rows: Vec<&[(Position, Value)]> = self.rows().collect();
        let last_column = self.cells.iter().map(|((_, column), _)| *column).max().unwrap_or(0);
        let mut added = Vec::new();
        for &(start, end) in ranges {
            let Ok(index) = self.cells.binary_search_by_key(&start, |(position, _)| *position) else { continue };
            let first = rows.partition_point(|row| row[0].0.0 < start.0);
            for row in rows[first..].iter().take_while(|row| row[0].0.0 <= end.0) {
                let is_data = row.iter().any(|(at, value)| *at != start && matches!(value, Value::Number(_)));
                let columns = start.1..=if is_data { end.1.min(last_column) } else { start.1 };
                added.extend(columns.map(|column| ((row[0].0.0, column), self.cells[index].1)));
                control.reserve(size_of_val(&added[..]) as f64, || "filling merged cells".into())?;
            }
        }
        if !added.is_empty() {
            self.cells.append(&mut added);
            self.sort();
        }
        Ok(())
    }

    /// Puts cells that were added in their rows. Of two at one position, the first stays.
    pub fn sort(&mut self) {
        self.cells.sort_by_key(|(position, _)| *position);
        self.cells.dedup_by_key(|(position, _)| *position);
    }

    /// Among dates, a number that would be a date near them has only lost its format.
    fn restore_dates(&self, values: &mut [Option<Value>]) {
        const NEAR: f64 = 3653.0;
        let Some(day_zero) = self.day_zero else { return };
        let dates =
            values.iter().filter_map(|value| if let Some(Value::Date(days)) = value { Some(*days) } else { None });
        let (count, first, last) = dates
            .fold((0, f64::MAX, f64::MIN), |(count, first, last), days| (count + 1, days.min(first), days.max(last)));
        // Among numbers, it is the date that has the wrong format. So it is in the first years, where small numbers fall.
        if 2 * count < values.iter().flatten().count() || first < day_zero + 2.0 * NEAR {
            return;
        }
        for value in values.iter_mut().flatten() {
            if let Value::Number(serial) = *value
                && (first - NEAR..last + NEAR).contains(&(day_zero + serial))
            {
                *value = Value::Date(date::of_serial(serial, day_zero));
            }
        }
    }

    fn shown(&self, value: Value) -> String {
        match value {
            Value::Number(number) | Value::Duration(number) => number.to_string(),
            Value::Date(days) => date::spell(days),
            Value::Text(index) => self.texts[index as usize].to_string(),
            Value::Unsaved { has_zero: true } => "0".into(),
            Value::Error | Value::Unsaved { .. } => "#N/A".into(),
        }
    }

    fn row(&self, range: &Range<usize>) -> Row {
        let cells = &self.cells[range.clone()];
        let (line, width) = (cells[0].0.0 as usize + 1, cells[cells.len() - 1].0.1 as usize + 1);
        let (shown, stored) = (vec![String::new(); width], vec![None; width]);
        let mut row = Row { line, next_line: line + 1, end: range.end, cells: shown, stored, ..Row::default() };
        for &((_, column), value) in cells {
            row.cells[column as usize] = self.shown(value);
            row.stored[column as usize] = stored_cell(value).number().filter(|_| !matches!(value, Value::Date(_)));
        }
        row
    }

    fn value(&self, row: &Range<usize>, column: usize) -> Option<Value> {
        let cells = &self.cells[row.clone()];
        cells.binary_search_by_key(&column, |((_, column), _)| *column as usize).ok().map(|index| cells[index].1)
    }
}

/// Missing for anything but a number or a date.
fn stored_cell(value: Value) -> Cell {
    match value {
        Value::Number(number) | Value::Duration(number) => Cell::Number(number),
        Value::Unsaved { has_zero: true } => Cell::Number(0.0),
        Value::Date(days) => Cell::Date(days),
        _ => Cell::Missing,
    }
}

/// The table that a sheet holds.
pub struct SheetTable {
    origin: Origin,
    sheet: Sheet,
    outline: Outline,
    /// Each row's cells among the sheet's.
    rows: Vec<Range<usize>>,
}

impl SheetTable {
    pub fn open(sheet: Sheet, mut origin: Origin, control: &Control) -> Result<SheetTable> {
        let line_of = |row: &Range<usize>| sheet.cells[row.start].0.0 as usize + 1;
        let options = &origin.options;
        let (mut rows, mut start) = (Vec::new(), 0);
        for row in sheet.rows() {
            rows.push(start..start + row.len());
            start += row.len();
        }
        let lines = options.first_line()..=options.last_line();
        rows.retain(|row| lines.contains(&line_of(row)) && !options.drop_lines.contains(line_of(row)));
        let mut sample = Sample::default();
        while let Some(row) = rows.get(sample.rows.len()).filter(|_| !sample.is_full()) {
            sample.push(sheet.row(row));
        }
        let outline = Outline::of(sample.rows, None, &mut origin)?;
        rows.retain(|row| row.start >= outline.header.end);
        rows.iter().enumerate().for_each(|(index, row)| origin.lines.record(index, line_of(row)));
        origin.set_row_count(rows.len() as u64)?;
        let table = SheetTable { origin, sheet, outline, rows };
        shape::check(&table.outline, &table, control)?;
        Ok(table)
    }

    pub fn layout(&self) -> Layout {
        self.outline.layout(&self.origin)
    }

    /// They give the units of durations.
    pub fn codebooks(&self) -> Vec<Codebook> {
        let codebook = |index| {
            let is_duration = matches!(self.values(index).flatten().next(), Some(Value::Duration(_)));
            Codebook { duration_unit: is_duration.then_some(DurationUnit::Days), ..Codebook::default() }
        };
        (0..self.origin.names.len()).map(codebook).collect()
    }

    fn values(&self, index: usize) -> impl Iterator<Item = Option<Value>> {
        self.rows.iter().map(move |row| self.sheet.value(row, self.outline.positions[index]))
    }

    fn column(&self, index: usize) -> Made {
        let mut values: Vec<Option<Value>> = self.values(index).collect();
        self.refuse_unsaved(index, &values)?;
        self.sheet.restore_dates(&mut values);
        let present = || values.iter().flatten().filter(|value| **value != Value::Error).map(|it| stored_cell(*it));
        let number = |value: &Option<Value>| value.and_then(|value| stored_cell(value).number()).unwrap_or(MISSING);
        if present().all(|cell| matches!(cell, Cell::Number(_))) {
            return Ok(Column::from_numbers(values.iter().map(number).collect()));
        }
        if present().all(|cell| matches!(cell, Cell::Date(_))) {
            return Ok(Column::Date(Arc::new(values.iter().map(number).collect())));
        }
        // A number and a text that look alike are two words, so each key starts with its kind.
        let (mut keys, mut texts, mut stored) = (Dictionary::default(), Vec::new(), Vec::new());
        let code = |value: Option<Value>| {
            let value = value.filter(|value| *value != Value::Error);
            let (text, cell) =
                value.map_or((String::new(), Cell::Missing), |it| (self.sheet.shown(it), stored_cell(it)));
            let code = keys.code(format!("{}{text}", u8::from(cell == Cell::Missing)).as_bytes());
            if code as usize == texts.len() {
                texts.push(text.into_bytes().into());
                stored.push(cell);
            }
            code
        };
        let codes = values.into_iter().map(code).collect();
        infer::column(Words::new(self.origin.column(index), codes, texts).with_stored(stored), self.outline.notation)
    }

    fn refuse_unsaved(&self, index: usize, values: &[Option<Value>]) -> Result<()> {
        let column = self.origin.column(index);
        let is_unsaved = |value: &Option<Value>| match value {
            Some(Value::Unsaved { has_zero }) => !(*has_zero && column.is_numbers()),
            _ => false,
        };
        let Some(row) = values.iter().position(is_unsaved) else { return Ok(()) };
        let advice = "open the file in a spreadsheet program, recalculate it, and save it";
        if values[row] == Some(Value::Unsaved { has_zero: false }) {
            return Err(column.error_about(row, "a formula", "whose value the file does not hold").hint(advice));
        }
        let error =
            column.error_about(row, "a formula", "which seems never to have been computed: every formula gives 0");
        Err(error.hint(advice).hint(column.numbers_hint("if 0 is right")))
    }
}

impl Reader for SheetTable {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], _: &Control) -> Result<Vec<Made>> {
        Ok(indices.par_iter().map(|index| self.column(*index)).collect())
    }
}

impl Grid for SheetTable {
    fn rows(&self, range: Range<usize>) -> Result<Vec<Row>> {
        Ok(self.rows[range].iter().map(|row| self.sheet.row(row)).collect())
    }

    fn rows_with(&self, clue: Clue, most: usize) -> Result<Vec<(usize, Row)>> {
        let says_total = |(_, value): &(Position, Value)| match value {
            Value::Text(index) => mentions_total(self.sheet.texts[*index as usize].as_bytes()),
            _ => false,
        };
        let probe = |row| self.sheet.value(row, self.outline.probe).map(|value| self.sheet.shown(value));
        let rows = self.rows.iter().enumerate().filter(|(_, row)| match clue {
            Clue::Total => self.sheet.cells[row.start..row.end].iter().any(says_total),
            Clue::Header => probe(*row).is_some_and(|cell| self.outline.may_be_header(&cell)),
        });
        Ok(rows.take(most).map(|(index, row)| (index, self.sheet.row(row))).collect())
    }
}
