//! The first rows of a file, and the delimiter that they show.

use super::records::{Dialect, End, Record, Records, Splitter, next_line};
use super::source::Source;
use crate::diagnostic::Result;
use crate::read::cells::numbers;
use crate::read::cells::words::clean;
use crate::read::hints::add_key;
use crate::read::origin::Origin;
use crate::read::shape::{Row, Sample, usual_width};

/// `end` is the byte at which the next record starts.
pub fn row(record: &Record, end: usize, splitter: &mut Splitter) -> Row {
    let cells = splitter.split(record);
    Row {
        line: record.line,
        next_line: record.line + record.breaks + 1,
        end,
        cells: cells.iter().map(|cell| clean(&String::from_utf8_lossy(cell))).collect(),
        stored: Vec::new(),
        is_undecodable: str::from_utf8(record.bytes).is_err(),
        is_spaced: cells.iter().skip(1).any(|cell| cell.starts_with(b" ")),
        starts_with_quote: record.bytes.starts_with(b"\""),
        is_unended: record.end == End::Input && !record.bytes.ends_with(b"\""),
    }
}

pub fn first_rows(source: &Source, origin: &Origin) -> Result<(Dialect, Vec<Row>)> {
    let mut buffer = Vec::new();
    let mut length = 1 << 16;
    loop {
        let head = Head::new(source.read(0, length, &mut buffer)?, length >= source.len(), origin);
        head.refuse_binary()?;
        let delimiter = head.delimiter();
        let rows = head.rows(delimiter, Sample::MOST_ROWS);
        if head.is_whole || rows.len() >= Sample::FEWEST_ROWS || (length > 1 << 24 && rows.len() > 1) {
            return Ok((head.dialect(delimiter), rows));
        }
        length *= 4;
    }
}

/// The start of a file, from the first line that could be its header.
struct Head<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: usize,
    is_whole: bool,
    /// From a line such as `sep=;`.
    declared: Option<u8>,
    origin: &'a Origin,
}

impl<'a> Head<'a> {
    fn new(whole: &'a [u8], is_whole: bool, origin: &'a Origin) -> Head<'a> {
        let mut bytes = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole);
        let first = bytes.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or(bytes);
        let declared = match first.strip_prefix(b"\"").unwrap_or(first).split_at_checked(4) {
            Some((key, [mark, rest @ ..])) if key.eq_ignore_ascii_case(b"sep=") => {
                rest.iter().all(|byte| byte == mark || b"\" ".contains(byte)).then_some(*mark)
            }
            _ => None,
        };
        let skipped = (origin.options.first_line() - 1).max(usize::from(declared.is_some()));
        let mut line = 1;
        while line <= skipped && !bytes.is_empty() {
            bytes = &bytes[next_line(bytes).unwrap_or(bytes.len())..];
            line += 1;
        }
        Head { bytes, offset: whole.len() - bytes.len(), line, is_whole, declared, origin }
    }

    fn refuse_binary(&self) -> Result<()> {
        let start = &self.bytes[..self.bytes.len().min(64)];
        if start.starts_with(b"version https://git-lfs") {
            let error = self.origin.error_on_line(1, "is a pointer to Git LFS, not the data");
            return Err(error.hint("run `git lfs pull`"));
        }
        if start.iter().filter(|byte| **byte == 0).count() > 2 || start.starts_with(b"<stata_dta>") {
            let error = self.origin.error_on_line(self.line, "is not UTF-8 text");
            let advice =
                "if it is in another format, give it the extension of that one, such as .dta, .xlsx, .rds or .csv.gz";
            return Err(error.hint(add_key("if it is UTF-16", "encoding: utf-16le")).hint(advice));
        }
        Ok(())
    }

    fn dialect(&self, delimiter: u8) -> Dialect {
        Dialect { delimiter, has_quotes: !self.origin.options.ignores_quotes }
    }

    fn rows(&self, delimiter: u8, most: usize) -> Vec<Row> {
        let (dialect, options) = (self.dialect(delimiter), &self.origin.options);
        let (mut records, mut splitter) = (Records::new(self.bytes, dialect, self.line), Splitter::new(dialect));
        let mut sample = Sample::default();
        while let Some(record) = records.next() {
            let is_cut = record.end == End::Quotes || (!self.is_whole && records.offset == self.bytes.len());
            if is_cut || sample.rows.len() == most || sample.is_full() || record.line > options.last_line() {
                break;
            }
            if !dialect.is_blank(&record) && !options.drop_lines.contains(record.line) {
                sample.push(row(&record, self.offset + records.offset, &mut splitter));
            }
        }
        sample.rows
    }

    /// The delimiter that splits the most rows alike. Commas lose a tie, as they also stand in numbers and prose.
    fn delimiter(&self) -> u8 {
        if let Some(delimiter) = self.origin.options.delimiter.or(self.declared) {
            return delimiter;
        }
        let best_over = |most| {
            let present = b",|;\t".iter().filter(|delimiter| memchr::memchr(**delimiter, self.bytes).is_some());
            let scored = present.filter_map(|delimiter| Some((*delimiter, score(self.rows(*delimiter, most))?)));
            scored.max_by_key(|(_, score)| *score)
        };
        // A long preamble may fill the first rows.
        let best =
            best_over(Sample::FEWEST_ROWS).filter(|(_, score)| *score > 2000).or_else(|| best_over(Sample::MOST_ROWS));
        let best = best.map_or(b',', |(delimiter, _)| delimiter);
        if best == b',' && is_one_column_with_commas(&self.rows(b';', Sample::FEWEST_ROWS)) { b';' } else { best }
    }
}

/// Grows to 3,000 with the share of rows that are split at all, and with the share that are split alike.
fn score(mut rows: Vec<Row>) -> Option<usize> {
    let all = rows.len();
    rows.retain(|row| row.cells.len() > 1 && row.extent() > 0);
    // Tabs that only pad cells separate nothing.
    let is_padding = rows.iter().all(|row| row.filled().count() == 1 && row.filled().all(|cell| cell.contains(',')));
    (!is_padding).then(|| 1000 * (2 * rows.len() + usual_width(&rows).1) / all)
}

fn is_one_column_with_commas(rows: &[Row]) -> bool {
    let Some((header, rows)) = rows.split_first() else { return false };
    let mut with_commas = rows.iter().flat_map(Row::filled).filter(|cell| cell.contains(',')).peekable();
    !header.cell(0).contains(',')
        && with_commas.peek().is_some()
        && with_commas.all(|cell| numbers::parse(cell, b',', None).is_some())
}
