//! Cuts a file's rows into chunks of whole records, and counts them, so that each chunk knows its place in the columns.
//!
//! Chunks are scanned in parallel on the guess that a line break near their start ends a record. A chunk for which
//! the one before it proves the guess wrong is scanned again.

use std::ops::Range;

use rayon::prelude::*;

use super::records::{Cells, Dialect, End, Record, Records};
use super::source::Source;
use super::stray_quotes::{self, QUOTES_HINT, swallows_rows};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::RowLines;
use crate::read::line_set::LineSet;
use crate::read::origin::Origin;
use crate::read::shape::{Outline, mentions_total};

pub struct Chunk {
    pub bytes: Range<usize>,
    pub first_line: usize,
    pub row_count: usize,
    pub mentions_total: bool,
    pub may_have_header: bool,
}

pub struct Scanner<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub origin: &'a Origin,
    pub outline: &'a Outline,
    pub chunk_size: usize,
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
}

/// Whether a record is a row of the table.
pub fn is_row(record: &Record, dialect: Dialect, dropped: &LineSet) -> bool {
    !dialect.is_blank(record) && !dropped.contains(record.line)
}

/// Asked of every record, so most are dismissed by one digit. A short record gets a closer look.
#[inline]
pub fn may_be_header(record: &Record, dialect: Dialect, outline: &Outline) -> bool {
    let mut cells = Cells::new(record, dialect);
    let Some(rest) = cells.skip_to(outline.probe).and_then(|()| cells.rest()) else { return !record.is_quoted };
    let after_sign = rest.get(usize::from(rest.first() == Some(&b'-')));
    if after_sign.is_some_and(u8::is_ascii_digit) && !outline.has_number_at_probe {
        return false;
    }
    cells.take().and_then(|cell| str::from_utf8(cell).ok()).is_some_and(|cell| outline.may_be_header(cell.trim()))
}

impl Scanner<'_> {
    /// The chunks from the record at this byte and line to the end, and the line of each row.
    pub fn chunks(&self, (mut start, mut line): (usize, usize), control: &Control) -> Result<(Vec<Chunk>, RowLines)> {
        let cuts: Vec<usize> = (start..self.source.len()).step_by(self.chunk_size).collect();
        let guess = |buffer: &mut Vec<u8>, cut: &usize| {
            if *cut == start || control.is_cancelled() { None } else { self.guess(*cut, buffer) }
        };
        let guesses: Vec<Option<Scan>> = cuts.par_iter().map_init(Vec::new, guess).collect();

        let (mut chunks, mut lines, mut row_count, mut buffer) = (Vec::new(), RowLines::default(), 0, Vec::new());
        let (options, mut stray_quote) = (&self.origin.options, None);
        for (cut, guess) in cuts.into_iter().zip(guesses) {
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
            stray_quote = stray_quote.or(scan.stray_quotes.iter().map(|it| line + it).find(|it| !options.keeps(*it)));
            if scan.row_count > 0 {
                let Scan { row_count, mentions_total, may_have_header, .. } = scan;
                let bytes = scan.bytes.clone();
                chunks.push(Chunk { bytes, first_line: line, row_count, mentions_total, may_have_header });
            }
            (start, line, row_count) = (scan.bytes.end, line + scan.line_count, row_count + scan.row_count);
        }
        stray_quote.map_or(Ok((chunks, lines)), |line| Err(stray_quotes::error(self.origin, line)))
    }

    fn overhang(&self) -> usize {
        self.chunk_size / 16 + 1
    }

    fn guess(&self, cut: usize, buffer: &mut Vec<u8>) -> Option<Scan> {
        let bytes = self.source.read(cut - 1, self.chunk_size + self.overhang(), buffer).ok()?;
        let end = memchr::memchr2(b'\n', b'\r', bytes)?;
        let skipped = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.scan(&bytes[skipped..], cut - 1 + skipped..cut + self.chunk_size, None).ok()
    }

    fn scan_surely(&self, starts: Range<usize>, line: usize, buffer: &mut Vec<u8>) -> Result<Scan> {
        const LONGEST_RECORD: usize = 1 << 28;
        let mut overhang = self.overhang();
        loop {
            let bytes = self.source.read(starts.start, starts.len() + overhang, buffer)?;
            match self.scan(bytes, starts.clone(), Some(line)) {
                Ok(scan) => return Ok(scan),
                Err(line) if starts.end + overhang >= self.source.len() || overhang > LONGEST_RECORD => {
                    let error = self.origin.error_on_line(line, "opens a quote that is never closed");
                    return Err(error
                        .hint("the file may be cut off; a quote inside a quoted cell is written twice")
                        .hint(QUOTES_HINT));
                }
                Err(_) => overhang *= 8,
            }
        }
    }

    /// Scans the records that start in `starts`, or gives the line of one that `bytes` does not finish.
    fn scan(&self, bytes: &[u8], starts: Range<usize>, line: Option<usize>) -> std::result::Result<Scan, usize> {
        let (options, none) = (&self.origin.options, LineSet::default());
        let (dropped, last_line) =
            if line.is_some() { (&options.drop_lines, options.last_line()) } else { (&none, usize::MAX) };
        let first_line = line.unwrap_or(0);
        let is_last = starts.start + bytes.len() == self.source.len();
        let mut records = Records::new(bytes, self.dialect, first_line);
        let mut scan = Scan::default();
        while records.offset < starts.len() && records.line <= last_line {
            let Some(record) = records.next() else { break };
            if record.end == End::Quotes || (records.offset == bytes.len() && !is_last) {
                return Err(record.line);
            }
            let is_all_dropped = || (record.line..=record.line + record.breaks).all(|line| dropped.contains(line));
            if record.breaks > 0
                && !is_all_dropped()
                && swallows_rows(record.bytes, self.dialect.delimiter, self.outline)
            {
                scan.stray_quotes.push(record.line - first_line);
            }
            if is_row(&record, self.dialect, dropped) {
                scan.may_have_header = scan.may_have_header || may_be_header(&record, self.dialect, self.outline);
                scan.lines.record(scan.row_count, record.line - first_line);
                scan.row_count += 1;
            }
        }
        scan.mentions_total = mentions_total(&bytes[..records.offset]);
        Ok(Scan { bytes: starts.start..starts.start + records.offset, line_count: records.line - first_line, ..scan })
    }
}
