//! Cuts a file's rows into chunks of whole records, and counts them, so that each chunk knows its place in the columns.
//!
//! Chunks are scanned in parallel on the guess that a line break near their start ends a record. A chunk for which
//! the one before it proves the guess wrong is scanned again.

use std::ops::Range;

use rayon::prelude::*;

use super::records::{Dialect, End, Record, Records};
use super::source::Source;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::Lines;
use crate::read::origin::Origin;

pub struct Chunk {
    pub bytes: Range<usize>,
    pub first_line: usize,
    pub row_count: usize,
    pub mentions_total: bool,
}

pub struct Scanner<'a> {
    pub source: &'a Source,
    pub dialect: Dialect,
    pub origin: &'a Origin,
    pub chunk_size: usize,
}

/// A chunk whose lines are counted from zero.
#[derive(Default)]
struct Scan {
    bytes: Range<usize>,
    row_count: usize,
    line_count: usize,
    lines: Lines,
    mentions_total: bool,
}

/// Quick enough to ask of a whole file.
pub fn mentions_total(bytes: &[u8]) -> bool {
    [b"otal", b"OTAL"].iter().any(|word| memchr::memmem::find(bytes, *word).is_some())
}

/// Whether a record is a row of the table.
pub fn is_row(record: &Record, dialect: Dialect, dropped: &[usize]) -> bool {
    !dialect.is_blank(record) && dropped.binary_search(&record.line).is_err()
}

impl Scanner<'_> {
    /// The chunks from the record at this byte and line to the end, and the line of each row.
    pub fn chunks(&self, (mut start, mut line): (usize, usize), control: &Control) -> Result<(Vec<Chunk>, Lines)> {
        let cuts: Vec<usize> = (start..self.source.len()).step_by(self.chunk_size).collect();
        let guess = |buffer: &mut Vec<u8>, cut: &usize| {
            (*cut != start && !control.is_cancelled()).then(|| self.guess(*cut, buffer))?
        };
        let guesses: Vec<Option<Scan>> = cuts.par_iter().map_init(Vec::new, guess).collect();

        let (mut chunks, mut lines, mut row_count, mut buffer) = (Vec::new(), Lines::default(), 0, Vec::new());
        for (cut, guess) in cuts.into_iter().zip(guesses) {
            control.proceed()?;
            let drops = |scan: &Scan| {
                self.origin.options.drop_lines.iter().any(|dropped| (line..=line + scan.line_count).contains(dropped))
            };
            let scan = match guess.filter(|scan| scan.bytes.start == start && !drops(scan)) {
                Some(scan) => scan,
                None => self.scan_surely(start..cut + self.chunk_size, line, &mut buffer)?,
            };
            lines.extend(&scan.lines, row_count, line);
            if scan.row_count > 0 {
                let Scan { row_count, mentions_total, .. } = scan;
                chunks.push(Chunk { bytes: scan.bytes.clone(), first_line: line, row_count, mentions_total });
            }
            (start, line, row_count) = (scan.bytes.end, line + scan.line_count, row_count + scan.row_count);
        }
        Ok((chunks, lines))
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
                    return Err(error.hint("the file may be cut off; a quote inside a quoted cell is written twice"));
                }
                Err(_) => overhang *= 8,
            }
        }
    }

    /// Scans the records that start in `starts`, or gives the line of one that `bytes` does not finish.
    fn scan(&self, bytes: &[u8], starts: Range<usize>, line: Option<usize>) -> std::result::Result<Scan, usize> {
        let dropped = if line.is_some() { &self.origin.options.drop_lines[..] } else { &[] };
        let first_line = line.unwrap_or(0);
        let is_last = starts.start + bytes.len() == self.source.len();
        let mut records = Records::new(bytes, self.dialect, first_line);
        let mut scan = Scan::default();
        while records.offset < starts.len() {
            let Some(record) = records.next() else { break };
            if record.end == End::Quotes || (records.offset == bytes.len() && !is_last) {
                return Err(record.line);
            }
            if is_row(&record, self.dialect, dropped) {
                scan.lines.record(scan.row_count, record.line - first_line);
                scan.row_count += 1;
            }
        }
        scan.mentions_total = mentions_total(&bytes[..records.offset]);
        Ok(Scan { bytes: starts.start..starts.start + records.offset, line_count: records.line - first_line, ..scan })
    }
}
