//! Parses chosen columns out of a file's chunks.

use std::ops::Range;

use rayon::prelude::*;

use super::chunks::{Chunk, Scanner, is_row, may_be_header};
use super::records::{Cells, Dialect, End, Record, Records, Splitter};
use super::source::Source;
use super::{sample, stray_quotes};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Column, Layout, MISSING, Made};
use crate::read::cells::codes::{
    is_long_identifier, is_named_like_code, is_outline_number, is_postal, is_rounded_identifier,
};
use crate::read::cells::infer;
use crate::read::cells::missing::is_missing_cell;
use crate::read::cells::numbers::EXACT_LIMIT;
use crate::read::cells::words::Words;
use crate::read::hints::add_key;
use crate::read::origin::Origin;
use crate::read::shape::{self, Clue, Grid, Outline, Row, Width, mentions_total};
use crate::read::sink::{Raw, Sink, fill};
use crate::read::store::Reader;

pub struct TextFile {
    origin: Origin,
    source: Source,
    pub dialect: Dialect,
    outline: Outline,
    chunks: Vec<Chunk>,
}

impl Reader for TextFile {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Columns that turn out to hold more than plain numbers are read again, as text.
    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        let mut columns = self.parse(indices, |index| self.starts_as_text(index), control)?;
        let is_doubtful = |at: &usize| match &columns[*at] {
            Raw::Numbers { doubts, .. } => {
                doubts.has_text
                    || doubts.has_uneven_padding()
                    || (doubts.has_final_zero && self.first_cells(indices[*at]).all(is_outline_number))
            }
            Raw::Texts { .. } => false,
        };
        let doubtful: Vec<usize> = (0..indices.len()).filter(is_doubtful).collect();
        if !doubtful.is_empty() {
            let again: Vec<usize> = doubtful.iter().map(|at| indices[*at]).collect();
            for (at, texts) in doubtful.into_iter().zip(self.parse(&again, |_| true, control)?) {
                columns[at] = texts;
            }
        }
        let column = |(raw, index): (Raw, &usize)| match raw {
            Raw::Numbers { values, .. } => Ok(Column::from_numbers(values)),
            Raw::Texts { codes, texts } => {
                infer::column(Words::new(self.origin.column(*index), codes, texts.into_texts()), self.outline.notation)
            }
        };
        Ok(columns.into_par_iter().zip(indices).map(column).collect())
    }
}

impl Grid for TextFile {
    fn rows(&self, range: Range<usize>) -> Result<Vec<Row>> {
        let is_near = |rows: Range<usize>, _: &Chunk| rows.start < range.end && range.start < rows.end;
        let rows = self.find_rows(is_near, |index, _| range.contains(&index), range.len())?;
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }

    fn rows_with(&self, clue: Clue, most: usize) -> Result<Vec<(usize, Row)>> {
        match clue {
            Clue::Total => {
                self.find_rows(|_, chunk| chunk.mentions_total, |_, record| mentions_total(record.bytes), most)
            }
            Clue::Header => self.find_rows(
                |_, chunk| chunk.may_have_header,
                |_, record| may_be_header(record, self.dialect, &self.outline),
                most,
            ),
        }
    }
}

impl TextFile {
    pub fn open(source: Source, mut origin: Origin, chunk_size: usize, control: &Control) -> Result<TextFile> {
        let (dialect, rows) = sample::first_rows(&source, &origin)?;
        let outline = Outline::of(rows, Some(dialect.delimiter), &mut origin)?;
        let header = &outline.header;
        if !origin.options.keeps(header.line) && stray_quotes::header_swallows_rows(dialect.delimiter, &outline) {
            return Err(stray_quotes::error(&origin, header.line));
        }
        // Chunks of a wide file are longer, so that each gives a column more than a few rows.
        let chunk_size = chunk_size * (1 + outline.positions.len() / 256);
        let scanner = Scanner { source: &source, dialect, origin: &origin, outline: &outline, chunk_size };
        let (chunks, lines) = scanner.chunks((header.end, header.next_line), control)?;
        origin.lines = lines;
        origin.set_row_count(chunks.iter().map(|chunk| chunk.row_count as u64).sum())?;
        let file = TextFile { origin, source, dialect, outline, chunks };
        shape::check(&file.outline, &file, control)?;
        Ok(file)
    }

    pub fn layout(&self) -> Layout {
        self.outline.layout(&self.origin)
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

    /// Every row's shape is checked, whichever columns are read.
    fn parse(&self, indices: &[usize], is_text: impl Fn(usize) -> bool, control: &Control) -> Result<Vec<Raw>> {
        let mut columns: Vec<Raw> = indices.iter().map(|at| Raw::new(is_text(*at), self.origin.row_count)).collect();
        let wanted: Vec<usize> = indices.iter().map(|index| self.outline.positions[*index]).collect();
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

    /// The first `most` rows that pass a test, in the chunks that pass another. Each comes with its index.
    fn find_rows(
        &self,
        may_hold: impl Fn(Range<usize>, &Chunk) -> bool,
        is_wanted: impl Fn(usize, &Record) -> bool,
        most: usize,
    ) -> Result<Vec<(usize, Row)>> {
        let (mut rows, mut buffer, mut splitter) = (Vec::new(), Vec::new(), Splitter::new(self.dialect));
        let mut first = 0;
        for chunk in &self.chunks {
            if rows.len() < most && may_hold(first..first + chunk.row_count, chunk) {
                let found = (first..).zip(self.records(chunk, &mut buffer)?).filter(|(at, it)| is_wanted(*at, it));
                rows.extend(found.take(most - rows.len()).map(|(at, it)| (at, sample::row(&it, 0, &mut splitter))));
            }
            first += chunk.row_count;
        }
        Ok(rows)
    }

    /// The fast way, in which a number's own end is its cell's. It gives up on a record of another width, and on
    /// quotes that are doubled or padded.
    fn parse_plain(&self, record: &Record, wanted: &[usize], sinks: &mut [Sink], row: usize) -> Option<()> {
        let has_point = self.outline.notation.has_point();
        let mut cells = Cells::new(record, self.dialect);
        for (wanted, sink) in wanted.iter().zip(sinks) {
            cells.skip_to(*wanted)?;
            if let Sink::Numbers { values, doubts } = sink
                && has_point
                && let Some((cell, value)) = cells.take_number(EXACT_LIMIT)
            {
                values[row] = value;
                doubts.note(cell, value);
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
        for (position, sink) in wanted.iter().zip(sinks) {
            self.put(cells.get(*position).unwrap_or_default(), sink, row);
        }
        Ok(())
    }

    /// `extent` counts up to the last cell that is filled.
    fn fits(&self, width: usize, extent: usize) -> bool {
        let Width { columns, exact } = self.outline.width;
        let is_filled_out = self.origin.options.fill && width < exact.unwrap_or(columns);
        let is_as_wide = exact.map_or(width >= columns, |exact| width == exact);
        extent <= columns && (is_as_wide || is_filled_out)
    }

    fn put(&self, cell: &[u8], sink: &mut Sink, row: usize) {
        let cell = cell.trim_ascii();
        match sink {
            Sink::Texts { codes, texts } => codes[row] = texts.code(cell),
            Sink::Numbers { doubts, .. } if doubts.has_text => {}
            Sink::Numbers { values, doubts } => match str::from_utf8(cell).ok().and_then(|cell| self.number(cell)) {
                Some(value) if value.is_nan() => values[row] = value,
                Some(value) => {
                    values[row] = value;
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
