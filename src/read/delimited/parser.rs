//! Parses chosen columns out of records, and checks the width of every one.

use csv::ByteRecord;
use fearless_simd::{Level, dispatch};

use super::records::{Cells, Dialect, End, Record, Splitter};
use super::stray_quotes;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::MISSING;
use crate::read::cells::codes::{
    is_long_identifier, is_named_like_code, is_outline_number, is_postal, is_rounded_identifier,
};
use crate::read::cells::missing::is_missing_cell;
use crate::read::cells::numbers::EXACT_LIMIT;
use crate::read::hints::add_key;
use crate::read::origin::Origin;
use crate::read::raw::{Doubts, Raw};
use crate::read::shape::{Outline, Width};

/// So many rows are parsed together, a column at a time. No cell then waits for the one before it to end.
const BLOCK: usize = 64;

pub struct Parser<'a> {
    pub origin: &'a Origin,
    pub outline: &'a Outline,
    pub dialect: Dialect,
    /// Each column's index, and whether it is read as text.
    pub wanted: Vec<(usize, bool)>,
    level: Level,
}

impl<'a> Parser<'a> {
    /// `indices` are sorted.
    pub fn new(origin: &'a Origin, outline: &'a Outline, dialect: Dialect, indices: &[usize]) -> Parser<'a> {
        let parser = Parser { origin, outline, dialect, wanted: Vec::new(), level: Level::new() };
        Parser { wanted: indices.iter().map(|index| (*index, parser.starts_as_text(*index))).collect(), ..parser }
    }

    /// For those of its `columns` that turned out to hold more than plain numbers, a parser that reads them as text.
    pub fn for_doubtful(&self, columns: &[Raw]) -> Parser<'a> {
        let is_doubtful = |((index, _), column): &(&(usize, bool), &Raw)| match column {
            Raw::Numbers { doubts, .. } => {
                doubts.has_text
                    || doubts.has_uneven_padding()
                    || (doubts.has_final_zero && self.first_cells(*index).all(is_outline_number))
            }
            Raw::Texts { .. } => false,
        };
        let doubtful = self.wanted.iter().zip(columns).filter(is_doubtful);
        Parser { wanted: doubtful.map(|((index, _), _)| (*index, true)).collect(), ..*self }
    }

    /// Those that are not missing.
    fn first_cells(&self, index: usize) -> impl Iterator<Item = &str> {
        let cells = self.outline.body.iter().map(move |row| row.cell(self.outline.positions[index]));
        cells.filter(|cell| !is_missing_cell(cell, self.origin.options.missing.iter()))
    }

    /// Whether the column's name or first cells show that its spelling matters.
    fn starts_as_text(&self, index: usize) -> bool {
        let column = self.origin.column(index);
        column.is_text()
            || is_postal(column.name())
            || (is_named_like_code(column.name()) && self.first_cells(index).any(|cell| cell.contains('.')))
            || self
                .first_cells(index)
                .any(|cell| self.number(cell).is_none() || is_rounded_identifier(column.name(), cell))
    }

    pub fn empty_columns(&self) -> Vec<Raw> {
        self.wanted.iter().map(|(_, is_text)| Raw::new(*is_text)).collect()
    }

    /// There may be about `expected` records.
    pub fn parse<'r>(&self, mut records: impl Iterator<Item = Record<'r>>, expected: usize) -> Result<Vec<Raw>> {
        let (mut columns, mut splitter, mut block) = (self.empty_columns(), Splitter::new(self.dialect), Vec::new());
        columns.iter_mut().for_each(|column| column.reserve(expected));
        loop {
            block.clear();
            block.extend(records.by_ref().take(BLOCK));
            self.parse_block(&block, &mut columns, &mut splitter)?;
            if block.len() < BLOCK {
                return Ok(columns);
            }
        }
    }

    fn parse_block(&self, records: &[Record], columns: &mut [Raw], splitter: &mut Splitter) -> Result<()> {
        let mut rows: Vec<Cells> = records.iter().map(|record| Cells::new(record, self.dialect)).collect();
        // For the rows that cannot be walked in place.
        let mut split: [Option<ByteRecord>; BLOCK] = [const { None }; BLOCK];
        let (mut passed, mut taken) = (0, [0.0; BLOCK]);
        for ((index, _), column) in self.wanted.iter().zip(columns) {
            let position = self.outline.positions[*index];
            if position > passed {
                rows.iter_mut().for_each(|cells| cells.skip(position - passed));
            }
            passed = position + 1;
            let mut row = 0;
            loop {
                if let Raw::Numbers { values, doubts } = column
                    && self.outline.notation.has_point()
                {
                    let count = self.take_numbers(&mut rows[row..], &mut taken, doubts);
                    values.extend_from_slice(&taken[..count]);
                    row += count;
                }
                let Some(cells) = rows.get_mut(row) else { break };
                let cell = cells
                    .take()
                    .or_else(|| split[row].get_or_insert_with(|| splitter.split(&records[row]).clone()).get(position));
                self.put(cell.unwrap_or_default(), column);
                row += 1;
            }
        }
        for (record, cells) in records.iter().zip(rows) {
            let trailing = record.bytes.iter().rev().take_while(|byte| **byte == self.dialect.delimiter).count();
            if !cells.count().is_some_and(|count| self.fits(passed + count, trailing)) {
                let cells = splitter.split(record);
                if !self.fits(cells.len(), cells.iter().rev().take_while(|cell| cell.trim_ascii().is_empty()).count()) {
                    return Err(self.ragged(record, cells.len()));
                }
            }
        }
        Ok(())
    }

    /// Takes each row's next cell, for as long as those are plain numbers, and gives their count.
    fn take_numbers(&self, rows: &mut [Cells], taken: &mut [f64], doubts: &mut Doubts) -> usize {
        dispatch!(self.level, simd => {
            let (mut own, mut count) = (*doubts, 0);
            for (cells, taken) in rows.iter_mut().zip(taken) {
                let Some((cell, value)) = cells.take_number(simd) else { break };
                (*taken, count) = (value, count + 1);
                own.note(cell, value);
            }
            *doubts = own;
            count
        })
    }

    /// Whether a row may have so many cells, of which the `trailing` ones are empty.
    fn fits(&self, width: usize, trailing: usize) -> bool {
        let Width { columns, exact } = self.outline.width;
        let is_filled_out = self.origin.options.fill && width < exact.unwrap_or(columns);
        let is_as_wide = exact.map_or(width >= columns, |exact| width == exact);
        width <= columns + trailing && (is_as_wide || is_filled_out)
    }

    fn put(&self, cell: &[u8], column: &mut Raw) {
        let cell = cell.trim_ascii();
        match column {
            Raw::Texts { codes, texts } => codes.push(texts.code(cell)),
            Raw::Numbers { doubts, .. } if doubts.has_text => {}
            Raw::Numbers { values, doubts } => match str::from_utf8(cell).ok().and_then(|cell| self.number(cell)) {
                Some(value) if value.is_nan() => values.push(value),
                Some(value) => {
                    values.push(value);
                    doubts.note(cell, value);
                }
                None => doubts.has_text = true,
            },
        }
    }

    /// The value of a cell that is a plain number or missing, whatever the rest of its column holds.
    fn number(&self, cell: &str) -> Option<f64> {
        let is_listed = self.origin.options.missing.iter().any(|word| word == cell);
        match self.outline.notation.parse(cell) {
            Some(value) if !is_listed => (value.abs() < EXACT_LIMIT || !is_long_identifier(cell)).then_some(value),
            _ => is_missing_cell(cell, self.origin.options.missing.iter()).then_some(MISSING),
        }
    }

    fn ragged(&self, record: &Record, width: usize) -> Diagnostic {
        let expected = self.outline.width.exact.unwrap_or(self.outline.width.columns);
        let cells = if width == 1 { "cell" } else { "cells" };
        let error =
            self.origin.error_on_line(record.line, format!("has {width} {cells}, but the table has {expected}"));
        let cause = match record.end {
            _ if width > expected => "a cell that holds the delimiter, as `1,200` does, must be in quotes".into(),
            End::Input => "the file ends in the middle of this line, so it may be cut off".into(),
            _ => add_key("if only its last cells are missing", "fill: true"),
        };
        let mut error = error.hint(cause);
        if record.breaks > 0 {
            error.hints.push(stray_quotes::QUOTES_HINT.into());
        } else {
            error.hints.push(add_key("to leave the line out", self.origin.options.drop_key([record.line])));
            error.hints.extend(self.origin.lines_hint(record.line));
        }
        error.hint("if the header or the delimiter was mistaken, set `skip` or `delimiter`")
    }
}
