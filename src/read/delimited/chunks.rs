//! Cuts a file's rows into chunks of whole records, and parses the columns that are wanted at once on the way.
//!
//! Chunks are scanned in parallel on the guess that a line break near their start ends a record. A chunk for which
//! the one before it proves the guess wrong is scanned again.

use std::ops::Range;

use rayon::prelude::*;

use super::parser::Parser;
use super::records::{Cells, Dialect, End, Record, Records, next_line};
use super::source::Source;
use super::stray_quotes::{self, QUOTES_HINT, swallows_rows};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::RowLines;
use crate::read::line_set::LineSet;
use crate::read::origin::Origin;
use crate::read::raw::{Raw, append, batch_size};
use crate::read::shape::{Outline, mentions_total};

pub struct Chunk {
    pub bytes: Range<usize>,
    pub first_line: usize,
    pub row_count: usize,
    pub mentions_total: bool,
    pub may_have_header: bool,
}

impl Chunk {
    pub fn rows<'a>(
        &self,
        source: &'a Source,
        dialect: Dialect,
        origin: &'a Origin,
        buffer: &'a mut Vec<u8>,
    ) -> Result<impl Iterator<Item = Record<'a>>> {
        let records = Records::new(source.read(self.bytes.start, self.bytes.len(), buffer)?, dialect, self.first_line);
        Ok(records.filter(move |record| is_row(record, dialect, &origin.options.drop_lines)).take(self.row_count))
    }
}

pub struct Scanner<'a> {
    pub source: &'a Source,
    pub parser: Parser<'a>,
    pub chunk_size: usize,
}

pub struct Scanned {
    pub chunks: Vec<Chunk>,
    pub lines: RowLines,
    /// The parser's. `None` if they might not fit in memory, or if a row is faulty: reading them later says so.
    pub columns: Option<Vec<Raw>>,
}

/// A chunk whose lines are counted from zero.
#[derive(Default)]
struct Scan {
    bytes: Range<usize>,
    row_count: usize,
    line_count: usize,
    lines: RowLines,
    mentions_total: bool,
    may_have_header: bool,
    /// The lines on which a quote swallows rows.
    stray_quotes: Vec<usize>,
    columns: Option<Vec<Raw>>,
}

/// Whether a record is a row of the table.
fn is_row(record: &Record, dialect: Dialect, dropped: &LineSet) -> bool {
    !dialect.is_blank(record) && !dropped.contains(record.line)
}

/// Asked of every record, so most are dismissed by one digit. A short record gets a closer look.
#[inline]
pub fn may_be_header(record: &Record, dialect: Dialect, outline: &Outline) -> bool {
    let mut cells = Cells::new(record, dialect);
    cells.skip(outline.probe);
    let Some(rest) = cells.rest() else { return !record.is_quoted };
    let after_sign = rest.get(usize::from(rest.first() == Some(&b'-')));
    if after_sign.is_some_and(u8::is_ascii_digit) && !outline.has_number_at_probe {
        return false;
    }
    cells.take().and_then(|cell| str::from_utf8(cell).ok()).is_some_and(|cell| outline.may_be_header(cell.trim()))
}

impl Scanner<'_> {
    /// From the record at this byte and line to the end.
    pub fn run(&self, (mut start, mut line): (usize, usize), control: &Control) -> Result<Scanned> {
        let (origin, options) = (self.parser.origin, &self.parser.origin.options);
        let cuts: Vec<usize> = (start..self.source.len()).step_by(self.chunk_size).collect();
        let progress = control.progress(&format!("reading {}", origin.title()), cuts.len() as u64);
        let (mut chunks, mut lines, mut columns) = (Vec::new(), RowLines::default(), Some(self.parser.empty_columns()));
        let (mut row_count, mut stray_quote, mut buffer) = (0, None, Vec::new());
        let mut parts = Vec::new();
        // A batch's parts are added while the next is scanned, so an empty one comes last.
        for batch in cuts.chunks(batch_size()).chain([&[][..]]) {
            let (parses, expected) = (columns.is_some(), row_count as f64 * self.source.len() as f64 / start as f64);
            let guess = |buffer: &mut Vec<u8>, cut: &usize| {
                let is_needed = *cut > cuts[0] && line <= options.last_line() && !control.is_cancelled();
                is_needed.then(|| self.guess(*cut, parses, buffer))?
            };
            let (latest, ready) = (&chunks[chunks.len() - parts.len()..], std::mem::take(&mut parts));
            let guesses: Vec<Option<Scan>>;
            (columns, guesses) = rayon::join(
                || self.extend(columns?, latest, ready, expected, control),
                || batch.par_iter().map_init(Vec::new, guess).collect(),
            );
            for (cut, guess) in batch.iter().zip(guesses) {
                control.proceed()?;
                if line > options.last_line() {
                    break;
                }
                // A guess did not know its lines, so it kept them all.
                let drops = |scan: &Scan| {
                    let last = line + scan.line_count;
                    options.drop_lines.overlaps(line, last) || last > options.last_line()
                };
                let scan = match guess.filter(|scan| scan.bytes.start == start && !drops(scan)) {
                    Some(scan) => scan,
                    None => self.scan_surely(start..cut + self.chunk_size, line, &mut buffer)?,
                };
                lines.extend(&scan.lines, row_count, line);
                stray_quote =
                    stray_quote.or(scan.stray_quotes.iter().map(|it| line + it).find(|it| !options.keeps(*it)));
                if scan.row_count > 0 {
                    let Scan { row_count, mentions_total, may_have_header, .. } = scan;
                    let bytes = scan.bytes.clone();
                    chunks.push(Chunk { bytes, first_line: line, row_count, mentions_total, may_have_header });
                    parts.push(scan.columns);
                }
                (start, line, row_count) = (scan.bytes.end, line + scan.line_count, row_count + scan.row_count);
            }
            progress.advance(batch.len() as u64);
        }
        stray_quote.map_or(Ok(Scanned { chunks, lines, columns }), |line| Err(stray_quotes::error(origin, line)))
    }

    /// Adds each chunk's part, which is parsed now if no guess did it. The whole file may have `expected` rows.
    fn extend(
        &self,
        mut columns: Vec<Raw>,
        chunks: &[Chunk],
        parts: Vec<Option<Vec<Raw>>>,
        expected: f64,
        control: &Control,
    ) -> Option<Vec<Raw>> {
        let Parser { origin, dialect, .. } = self.parser;
        let bytes = 8.0 * expected * columns.len() as f64;
        // Room for them twice over, since they will be counted again when they are asked for.
        control.has_room(2.0 * bytes).then(|| control.reserve(bytes, String::new).ok())??;
        columns.iter_mut().for_each(|column| column.reserve(expected as usize));
        let parse = |buffer: &mut Vec<u8>, (part, chunk): (Option<Vec<Raw>>, &Chunk)| {
            part.or_else(|| {
                self.parser.parse(chunk.rows(self.source, dialect, origin, buffer).ok()?, chunk.row_count).ok()
            })
        };
        append(&mut columns, &parts.into_par_iter().zip(chunks).map_init(Vec::new, parse).collect::<Option<Vec<_>>>()?);
        Some(columns)
    }

    fn overhang(&self) -> usize {
        self.chunk_size / 16 + 1
    }

    fn guess(&self, cut: usize, parses: bool, buffer: &mut Vec<u8>) -> Option<Scan> {
        let bytes = self.source.read(cut - 1, self.chunk_size + self.overhang(), buffer).ok()?;
        let skipped = next_line(bytes)?;
        self.scan(&bytes[skipped..], cut - 1 + skipped..cut + self.chunk_size, None, parses).ok()
    }

    fn scan_surely(&self, starts: Range<usize>, line: usize, buffer: &mut Vec<u8>) -> Result<Scan> {
        const LONGEST_RECORD: usize = 1 << 28;
        let mut overhang = self.overhang();
        loop {
            let bytes = self.source.read(starts.start, starts.len() + overhang, buffer)?;
            match self.scan(bytes, starts.clone(), Some(line), false) {
                Ok(scan) => return Ok(scan),
                Err(line) if starts.end + overhang >= self.source.len() || overhang > LONGEST_RECORD => {
                    let error = self.parser.origin.error_on_line(line, "opens a quote that is never closed");
                    return Err(error
                        .hint("the file may be cut off; a quote inside a quoted cell is written twice")
                        .hint(QUOTES_HINT));
                }
                Err(_) => overhang *= 8,
            }
        }
    }

    /// Scans the records that start in `starts`, or gives the line of one that `bytes` does not finish.
    fn scan(
        &self,
        bytes: &[u8],
        starts: Range<usize>,
        line: Option<usize>,
        parses: bool,
    ) -> std::result::Result<Scan, usize> {
        let (Parser { origin, outline, dialect, .. }, none) = (&self.parser, LineSet::default());
        let (dropped, last_line) =
            if line.is_some() { (&origin.options.drop_lines, origin.options.last_line()) } else { (&none, usize::MAX) };
        let first_line = line.unwrap_or(1);
        let is_last = starts.start + bytes.len() == self.source.len();
        let (mut records, mut scan, mut unfinished) =
            (Records::new(bytes, *dialect, first_line), Scan::default(), None);
        let mut rows = std::iter::from_fn(|| {
            while records.offset < starts.len() && records.line <= last_line {
                let record = records.next()?;
                if record.end == End::Quotes || (records.offset == bytes.len() && !is_last) {
                    unfinished = Some(record.line);
                    break;
                }
                let is_all_dropped = || (record.line..=record.line + record.breaks).all(|line| dropped.contains(line));
                if record.breaks > 0 && !is_all_dropped() && swallows_rows(record.bytes, dialect.delimiter, outline) {
                    scan.stray_quotes.push(record.line - first_line);
                }
                if is_row(&record, *dialect, dropped) {
                    scan.may_have_header = scan.may_have_header || may_be_header(&record, *dialect, outline);
                    scan.lines.record(scan.row_count, record.line - first_line);
                    scan.row_count += 1;
                    return Some(record);
                }
            }
            None
        });
        let sampled_bytes = outline.body.last().map_or(usize::MAX, |last| last.end - outline.header.end);
        let expected = starts.len() * outline.body.len() / sampled_bytes;
        let columns = parses.then(|| self.parser.parse(&mut rows, expected).ok()).flatten();
        rows.for_each(drop);
        let mentions_total = mentions_total(&bytes[..records.offset]);
        let (bytes, line_count) = (starts.start..starts.start + records.offset, records.line - first_line);
        unfinished.map_or(Ok(Scan { bytes, line_count, mentions_total, columns, ..scan }), Err)
    }
}
