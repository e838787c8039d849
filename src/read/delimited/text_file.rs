//! A file whose rows have been found, and whose columns are read on demand.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::chunks::{Chunk, Scanned, Scanner, may_be_header};
use super::parser::Parser;
use super::records::{Dialect, Record, Splitter};
use super::source::Source;
use super::{sample, stray_quotes};
use crate::control::{Control, locked};
use crate::diagnostic::Result;
use crate::frame::{Column, Layout, Made};
use crate::read::cells::infer;
use crate::read::cells::words::Words;
use crate::read::format::{Reader, Request};
use crate::read::origin::Origin;
use crate::read::raw::{Raw, gather};
use crate::read::shape::{self, Clue, Grid, Outline, Row, mentions_total};

pub struct TextFile {
    origin: Origin,
    source: Source,
    pub dialect: Dialect,
    outline: Outline,
    chunks: Vec<Chunk>,
    /// The columns that were parsed as the rows were found, by their indices, until they are asked for.
    parsed: Mutex<Option<(Vec<usize>, Vec<Raw>)>>,
}

impl Reader for TextFile {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Columns that turn out to hold more than plain numbers are read again, as text.
    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        let parser = Parser::new(&self.origin, &self.outline, self.dialect, indices);
        let parsed = locked(&self.parsed).take_if(|(own, _)| own == indices);
        let mut columns = parsed.map_or_else(|| self.parse(&parser, control), |(_, columns)| Ok(columns))?;
        let again = parser.for_doubtful(&columns);
        if !again.wanted.is_empty() {
            for ((index, _), texts) in again.wanted.iter().zip(self.parse(&again, control)?) {
                columns[indices.partition_point(|other| other < index)] = texts;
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
    pub fn open(source: Source, mut origin: Origin, chunk_size: usize, request: Request) -> Result<TextFile> {
        let (dialect, rows) = sample::first_rows(&source, &origin)?;
        let outline = Outline::of(rows, Some(dialect.delimiter), &mut origin)?;
        let header = &outline.header;
        if !origin.options.keeps(header.line) && stray_quotes::header_swallows_rows(dialect.delimiter, &outline) {
            return Err(stray_quotes::error(&origin, header.line));
        }
        // Chunks of a wide file are longer, so that each gives a column more than a few rows.
        let chunk_size = chunk_size * (1 + outline.positions.len() / 256);
        let wanted = request.wanted(&origin.names);
        let scanner = Scanner { source: &source, parser: Parser::new(&origin, &outline, dialect, &wanted), chunk_size };
        // From within the pool, no batch waits for this thread to wake.
        let (start, control) = ((header.end, header.next_line), request.control);
        let Scanned { chunks, lines, columns } = rayon::scope(|_| scanner.run(start, control))?;
        origin.lines = lines;
        origin.set_row_count(chunks.iter().map(|chunk| chunk.row_count as u64).sum())?;
        let parsed = Mutex::new(columns.map(|columns| (wanted, columns)));
        let file = TextFile { origin, source, dialect, outline, chunks, parsed };
        shape::check(&file.outline, &file, request.control)?;
        Ok(file)
    }

    pub fn layout(&self) -> Layout {
        self.outline.layout(&self.origin)
    }

    fn parse(&self, parser: &Parser, control: &Control) -> Result<Vec<Raw>> {
        gather(parser.empty_columns(), &self.chunks, &self.origin, control, |chunk, buffer: &mut Vec<u8>| {
            parser.parse(chunk.rows(&self.source, self.dialect, &self.origin, buffer)?, chunk.row_count)
        })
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
                let records = chunk.rows(&self.source, self.dialect, &self.origin, &mut buffer)?;
                let found = (first..).zip(records).filter(|(at, it)| is_wanted(*at, it));
                rows.extend(found.take(most - rows.len()).map(|(at, it)| (at, sample::row(&it, 0, &mut splitter))));
            }
            first += chunk.row_count;
        }
        Ok(rows)
    }
}
