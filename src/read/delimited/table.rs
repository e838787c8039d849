//! Parses chosen columns out of a file's chunks.

use rayon::prelude::*;

use super::chunks::{Chunk, is_row, mentions_total};
use super::header::Shape;
use super::records::{Cells, Dialect, End, Record, Records, Splitter};
use super::sample::Row;
use super::source::Source;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Column, MISSING, Made};
use crate::read::cells::{self, MISSING_WORDS, Notation};
use crate::read::numbers::{EXACT_LIMIT, is_whole};
use crate::read::origin::{Origin, Reader, list_key, mend};
use crate::read::sink::{Raw, Sink, fill};

pub struct Table {
    pub origin: Origin,
    pub source: Source,
    pub dialect: Dialect,
    pub notation: Notation,
    pub shape: Shape,
    pub chunks: Vec<Chunk>,
    /// Each column's place in a record.
    pub cell_places: Vec<usize>,
    /// For each column, whether the first rows show more than plain numbers.
    pub has_text: Vec<bool>,
}

impl Reader for Table {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Columns that turn out to hold more than plain numbers are read again, as text.
    fn read(&self, places: &[usize], control: &Control) -> Result<Vec<Made>> {
        let mut columns = self.parse(places, |place| self.has_text[place], control)?;
        let is_spoiled = |at: &usize| matches!(columns[*at], Raw::Numbers { is_spoiled: true, .. });
        let spoiled: Vec<usize> = (0..places.len()).filter(is_spoiled).collect();
        if !spoiled.is_empty() {
            let again: Vec<usize> = spoiled.iter().map(|at| places[*at]).collect();
            for (at, texts) in spoiled.into_iter().zip(self.parse(&again, |_| true, control)?) {
                columns[at] = texts;
            }
        }
        Ok(columns.into_par_iter().zip(places).map(|(raw, place)| self.column(raw, *place)).collect())
    }
}

impl Table {
    fn column(&self, raw: Raw, place: usize) -> Made {
        let field = self.origin.field(place);
        match raw {
            Raw::Numbers { values, .. } => Ok(Column::from_numbers(values)),
            Raw::Texts { codes, texts } => cells::column(field, codes, texts.into_texts(), self.notation),
        }
    }

    /// Every row's shape is checked, whichever columns are read.
    fn parse(&self, places: &[usize], is_text: impl Fn(usize) -> bool, control: &Control) -> Result<Vec<Raw>> {
        let mut columns: Vec<Raw> = places.iter().map(|at| Raw::new(is_text(*at), self.origin.row_count)).collect();
        let wanted: Vec<usize> = places.iter().map(|place| self.cell_places[*place]).collect();
        let sizes: Vec<usize> = self.chunks.iter().map(|chunk| chunk.row_count).collect();
        let progress = control.progress(&format!("reading {}", self.origin.title()), sizes.len() as u64);
        fill(&mut columns, &sizes, |chunk, sinks, buffer: &mut Vec<u8>| {
            control.proceed()?;
            let mut splitter = Splitter::new(self.dialect);
            for (row, record) in self.records(&self.chunks[chunk], buffer)?.enumerate() {
                if self.parse_plain(&record, &wanted, sinks, row).is_none() {
                    self.parse_any(&record, &wanted, sinks, row, &mut splitter)?;
                }
            }
            progress.advance(1);
            Ok(())
        })?;
        Ok(columns)
    }

    fn records<'a>(&'a self, chunk: &Chunk, buffer: &'a mut Vec<u8>) -> Result<impl Iterator<Item = Record<'a>>> {
        let bytes = self.source.read(chunk.bytes.start, chunk.bytes.len(), buffer)?;
        let records = Records::new(bytes, self.dialect, chunk.first_line);
        Ok(records.filter(|record| is_row(record, self.dialect, &self.origin.options.drop_lines)).take(chunk.row_count))
    }

    /// The last few rows.
    pub fn tail(&self) -> Result<Vec<Row>> {
        let most = if self.cell_places.len() > 256 { 8 } else { 32 };
        let (mut rows, mut buffer, mut splitter) = (Vec::new(), Vec::new(), Splitter::new(self.dialect));
        for chunk in self.chunks.iter().rev() {
            if rows.len() == most {
                break;
            }
            let last = self.records(chunk, &mut buffer)?.skip(chunk.row_count.saturating_sub(most - rows.len()));
            rows.splice(..0, last.map(|record| Row::new(&record, (0, 0), &mut splitter)));
        }
        Ok(rows)
    }

    /// The first of them, each with its number in the table.
    pub fn rows_that_mention_totals(&self) -> Result<Vec<(usize, Row)>> {
        let most = (40_000 / self.cell_places.len().max(1)).clamp(24, 400);
        let (mut rows, mut buffer, mut splitter) = (Vec::new(), Vec::new(), Splitter::new(self.dialect));
        let mut first_row = 0;
        for chunk in &self.chunks {
            if chunk.mentions_total && rows.len() < most {
                let found =
                    (first_row..).zip(self.records(chunk, &mut buffer)?).filter(|(_, it)| mentions_total(it.bytes));
                rows.extend(found.take(most - rows.len()).map(|(at, it)| (at, Row::new(&it, (0, 0), &mut splitter))));
            }
            first_row += chunk.row_count;
        }
        Ok(rows)
    }

    /// The fast way, in which a number's own end is its cell's. It gives up on a record of another width, and on
    /// quotes that are doubled or padded.
    fn parse_plain(&self, record: &Record, wanted: &[usize], sinks: &mut [Sink], row: usize) -> Option<()> {
        let has_point = self.notation.has_point();
        let mut cells = Cells::new(record, self.dialect);
        for (wanted, sink) in wanted.iter().zip(sinks) {
            cells.skip_to(*wanted)?;
            if let Sink::Numbers { values, .. } = sink
                && has_point
                && let Ok((value, length)) = fast_float2::parse_partial::<f64, _>(cells.rest()?)
                && value.abs() < EXACT_LIMIT
                && cells.pass(length).is_some()
            {
                values[row] = value;
            } else {
                self.put(cells.take()?, sink, row);
            }
        }
        let width = cells.width()?;
        let trailing = record.bytes.iter().rev().take_while(|byte| **byte == self.dialect.delimiter).count();
        self.fits(width, width - trailing).then_some(())
    }

    fn parse_any(
        &self,
        record: &Record,
        wanted: &[usize],
        sinks: &mut [Sink],
        row: usize,
        splitter: &mut Splitter,
    ) -> Result<()> {
        let cells = splitter.split(record);
        let trailing = cells.iter().rev().take_while(|cell| cell.trim_ascii().is_empty()).count();
        if !self.fits(cells.len(), cells.len() - trailing) {
            return Err(self.ragged(record, cells.len()));
        }
        for (place, sink) in wanted.iter().zip(sinks) {
            self.put(cells.get(*place).unwrap_or_default(), sink, row);
        }
        Ok(())
    }

    /// `extent` counts up to the last cell that is filled.
    fn fits(&self, width: usize, extent: usize) -> bool {
        let Shape { columns, exact } = self.shape;
        let is_filled_out = self.origin.options.fill && width < exact.unwrap_or(columns);
        let is_as_wide = exact.map_or(width >= columns, |exact| width == exact);
        self.dialect.is_sheet || (extent <= columns && (is_as_wide || is_filled_out))
    }

    fn put(&self, cell: &[u8], sink: &mut Sink, row: usize) {
        let cell = cell.trim_ascii();
        match sink {
            Sink::Texts { codes, texts } => codes[row] = texts.code(cell),
            Sink::Numbers { is_spoiled: true, .. } => {}
            Sink::Numbers { values, is_spoiled } => {
                match str::from_utf8(cell).ok().and_then(|cell| self.number(cell)) {
                    Some(value) => values[row] = value,
                    None => *is_spoiled = true,
                }
            }
        }
    }

    /// The value of a cell that is a plain number or missing, whatever the rest of its column holds.
    pub fn number(&self, cell: &str) -> Option<f64> {
        if cell.is_empty() || MISSING_WORDS.contains(&cell) || self.origin.options.missing.iter().any(|it| it == cell) {
            return Some(MISSING);
        }
        self.notation.parse(cell).filter(|value| !(*value >= EXACT_LIMIT && is_whole(cell)))
    }

    fn ragged(&self, record: &Record, width: usize) -> Diagnostic {
        let expected = self.shape.exact.unwrap_or(self.shape.columns);
        let cells = if width == 1 { "cell" } else { "cells" };
        let error =
            self.origin.error_on_line(record.line, format!("has {width} {cells}, but the table has {expected}"));
        let cause = match record.end {
            _ if width > expected => "a cell that holds the delimiter, as `1,200` does, must be in quotes".into(),
            End::Input => "the file ends in the middle of this line, so it may be cut off".into(),
            _ => mend("if only its last cells are missing", "fill: true"),
        };
        error
            .hint(cause)
            .hint(mend("to leave the line out", list_key("drop_lines", &self.origin.options.drop_lines, [record.line])))
            .hint("if the header or the delimiter was mistaken, set `skip` or `delimiter`")
    }
}
