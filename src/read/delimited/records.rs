//! Finds where records end, which parallel reading and line numbers need, and splits them into cells.

use std::collections::VecDeque;

use csv::ByteRecord;
use fearless_simd::Simd;
use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr};

use super::decimal::leading_number;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Whether `"` can open a cell.
    pub has_quotes: bool,
}

pub struct Record<'a> {
    /// Without its line end.
    pub bytes: &'a [u8],
    /// Those bytes and all that were read after them, for a parser that looks ahead.
    onward: &'a [u8],
    pub line: usize,
    /// How many line breaks its cells hold.
    pub breaks: usize,
    pub is_quoted: bool,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Line,
    /// The bytes ran out.
    Input,
    /// A quote is never closed.
    Quotes,
}

/// Lines may end in LF, CRLF or CR. A quote counts only where it starts a cell, so `5'10"` is plain text.
pub struct Records<'a> {
    bytes: &'a [u8],
    dialect: Dialect,
    /// Where the next record starts.
    pub offset: usize,
    pub line: usize,
}

impl<'a> Records<'a> {
    pub fn new(bytes: &'a [u8], dialect: Dialect, line: usize) -> Self {
        Records { bytes, dialect, offset: 0, line }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Record<'a>> {
        let rest = self.bytes.get(self.offset..).filter(|rest| !rest.is_empty())?;
        let mut record =
            Record { bytes: rest, onward: rest, line: self.line, breaks: 0, is_quoted: false, end: End::Input };
        let mut at = 0;
        while let Some(found) = memchr3(b'\n', b'\r', b'"', &rest[at..]) {
            at += found;
            if rest[at] != b'"' {
                self.offset += after_line_end(rest, at);
                self.line += 1;
                return Some(Record { bytes: &rest[..at], end: End::Line, ..record });
            }
            if !self.dialect.has_quotes || self.dialect.cell_start(&rest[..at]).is_none() {
                at += 1;
                continue;
            }
            record.is_quoted = true;
            let Some(length) = quoted_length(&rest[at..]) else {
                record.end = End::Quotes;
                break;
            };
            let breaks = line_breaks(&rest[at..at + length]);
            at += length;
            // A stray quote would swallow the rows down to the one that opens another cell.
            if breaks > 0
                && rest.get(at).is_some_and(|next| *next != self.dialect.delimiter && !b" \t\r\n".contains(next))
            {
                record.end = End::Quotes;
                break;
            }
            self.line += breaks;
            record.breaks += breaks;
        }
        self.offset = self.bytes.len();
        Some(record)
    }
}

#[inline]
fn after_line_end(bytes: &[u8], end: usize) -> usize {
    end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }
}

/// Where the second line starts, whatever the quotes.
pub fn next_line(bytes: &[u8]) -> Option<usize> {
    memchr2(b'\n', b'\r', bytes).map(|end| after_line_end(bytes, end))
}

/// The length of the quoted text that starts `bytes`, with both its quotes.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr(b'"', &bytes[at..])? + 1;
        if bytes.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}

fn line_breaks(bytes: &[u8]) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
    ends.filter(|at| !bytes[*at..].starts_with(b"\r\n")).count()
}

impl Dialect {
    /// Where the cell starts, if nothing but padding of it is in `before`.
    fn cell_start(&self, before: &[u8]) -> Option<usize> {
        match before.iter().rposition(|byte| *byte == self.delimiter || !matches!(byte, b' ' | b'\t')) {
            Some(last) => (before[last] == self.delimiter).then_some(last + 1),
            None => Some(0),
        }
    }

    /// Whether a record has nothing but separators, padding and the end-of-file mark of DOS.
    pub fn is_blank(&self, record: &Record) -> bool {
        let is_filler = |byte: &u8| *byte == self.delimiter || matches!(byte, b' ' | b'\t' | b'"' | 0x1a | 0xc2 | 0xa0);
        record.bytes.iter().all(is_filler) && record.end != End::Quotes
    }
}

/// Walks a record's cells in place. At quotes that need a [`Splitter`], and past the end, it is lost: from then on its
/// methods give `None`.
pub struct Cells<'a> {
    onward: &'a [u8],
    /// Where the next cell starts, and where the record ends.
    start: usize,
    end: usize,
    delimiter: u8,
    is_quoted: bool,
}

impl<'a> Cells<'a> {
    const LOST: usize = usize::MAX;

    pub fn new(record: &Record<'a>, dialect: Dialect) -> Self {
        let (end, delimiter) = (record.bytes.len(), dialect.delimiter);
        Cells { onward: record.onward, start: 0, end, delimiter, is_quoted: record.is_quoted }
    }

    /// From the start of the next cell to the end of the record.
    #[inline]
    pub fn rest(&self) -> Option<&'a [u8]> {
        self.onward.get(self.start..self.end)
    }

    /// The next cell and its value, if it is a number and nothing else. If not, the cell stays next.
    #[inline(always)]
    pub fn take_number(&mut self, simd: impl Simd) -> Option<(&'a [u8], f64)> {
        let onward = self.onward.get(self.start..)?;
        let (value, length) = leading_number(simd, onward)?;
        let cell = onward.get(..length)?;
        self.pass(length).then_some((cell, value))
    }

    /// Moves past the next cell, if it is this long.
    #[inline(always)]
    fn pass(&mut self, length: usize) -> bool {
        let end = self.start + length;
        let is_cell = end == self.end || (end < self.end && self.onward[end] == self.delimiter);
        if is_cell {
            self.start = end + 1;
        }
        is_cell
    }

    #[inline]
    pub fn take(&mut self) -> Option<&'a [u8]> {
        let found = self.rest().and_then(|rest| match rest {
            [b'"', inside @ ..] if self.is_quoted => Some((&inside[..memchr(b'"', inside)?], 2)),
            _ => Some((&rest[..memchr2(self.delimiter, b'"', rest).unwrap_or(rest.len())], 0)),
        });
        let cell = found.filter(|(cell, quotes)| self.pass(cell.len() + quotes));
        if cell.is_none() {
            self.start = Cells::LOST;
        }
        cell.map(|(cell, _)| cell)
    }

    #[inline]
    pub fn skip(&mut self, count: usize) {
        if self.is_quoted || count == 0 {
            _ = (0..count).all(|_| self.take().is_some());
        } else {
            let last = self.rest().and_then(|rest| memchr_iter(self.delimiter, rest).nth(count - 1));
            self.start = last.map_or(Cells::LOST, |last| self.start + last + 1);
        }
    }

    /// How many cells are left.
    #[inline]
    pub fn count(mut self) -> Option<usize> {
        let last_quote = self.rest().filter(|_| self.is_quoted).and_then(|rest| memrchr(b'"', rest));
        let (plain_from, mut count) = (last_quote.map_or(0, |at| self.start + at + 1), 0);
        while self.start < plain_from {
            self.take()?;
            count += 1;
        }
        let plain = self.rest().map_or(0, |rest| match rest.len() {
            ..16 => 1 + rest.iter().filter(|byte| **byte == self.delimiter).count(),
            _ => 1 + memchr_iter(self.delimiter, rest).count(),
        });
        (self.start != Cells::LOST).then_some(count + plain)
    }
}

/// Splits any record, with the `csv` crate where it has quotes.
pub struct Splitter {
    dialect: Dialect,
    /// Fed one record at a time. Built when first needed, which takes longer than reading a small file.
    unquoter: Option<csv::Reader<VecDeque<u8>>>,
    cells: ByteRecord,
}

impl Splitter {
    pub fn new(dialect: Dialect) -> Splitter {
        Splitter { dialect, unquoter: None, cells: ByteRecord::new() }
    }

    /// The cells of a record whose quotes are closed.
    pub fn split(&mut self, record: &Record) -> &ByteRecord {
        let (bytes, dialect) = (record.bytes, self.dialect);
        self.cells.clear();
        if !record.is_quoted {
            let mut start = 0;
            for end in memchr_iter(dialect.delimiter, bytes).chain([bytes.len()]) {
                self.cells.push_field(&bytes[start..end]);
                start = end + 1;
            }
            return &self.cells;
        }
        let unquoter = self.unquoter.get_or_insert_with(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(dialect.delimiter).has_headers(false).flexible(true);
            // The blank line keeps the library from taking the start of a record for a byte-order mark.
            builder.from_reader(VecDeque::from([b'\n']))
        });
        feed(unquoter.get_mut(), bytes, dialect);
        // Reading from memory with no fixed width cannot fail.
        unquoter.read_byte_record(&mut self.cells).ok();
        &self.cells
    }
}

/// Passes a record on without the padding before its opening quotes, which the library would take for text.
fn feed(queue: &mut VecDeque<u8>, bytes: &[u8], dialect: Dialect) {
    let (mut fed, mut at) = (0, 0);
    while let Some(found) = memchr(b'"', &bytes[at..]) {
        at += found;
        let Some(start) = dialect.cell_start(&bytes[..at]) else {
            at += 1;
            continue;
        };
        if start < at {
            queue.extend(&bytes[fed..start]);
            fed = at;
        }
        at += quoted_length(&bytes[at..]).unwrap_or(bytes.len() - at);
    }
    queue.extend(&bytes[fed..]);
    queue.push_back(b'\n');
}
