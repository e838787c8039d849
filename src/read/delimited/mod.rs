//! Delimited text. The first rows tell the layout; then the rows are counted, and parsed in parallel chunks.

mod chunks;
mod header;
mod intruders;
mod records;
mod sample;
mod source;
mod table;
mod totals;

use encoding_rs::{Encoding, UTF_8};

use self::chunks::Scanner;
use self::header::Header;
use self::records::Dialect;
use self::sample::{Row, Sample};
use self::source::Source;
use self::table::Table;
use super::cells::{MISSING_WORDS, Notation, is_postal};
use super::numbers::evident_decimal;
use super::origin::{self, Found, Origin};
use super::{Options, Request};
use crate::diagnostic::Result;
use crate::frame::{Format, Frame, Layout};
use crate::project::DataFile;

/// Small enough to stay in a core's cache between being read and being parsed.
const CHUNK_SIZE: usize = 1 << 19;

pub fn read_file(file: &DataFile, request: Request) -> Result<Frame> {
    let origin = Origin::new(Some(file.path.as_str()), request.options);
    let (source, encoding) = Source::open(file, &origin, request)?;
    read_text(source, origin, encoding, CHUNK_SIZE, request)
}

pub fn read_typed(text: &str, request: Request) -> Result<Frame> {
    request.options.refuse(&["encoding"], "a table typed into the block")?;
    read_text(Source::Memory(text.into()), Origin::new(None, request.options), UTF_8, CHUNK_SIZE, request)
}

/// Reads a sheet's cells written with `delimiter` between them, a line for each row.
pub fn read_sheet(
    (text, delimiter): (Vec<u8>, u8),
    origin: Origin,
    request: Request,
    format: impl FnOnce(Layout) -> Format,
) -> Result<Frame> {
    let dialect = Dialect { delimiter, is_sheet: true };
    let (table, layout) = open(Source::Memory(text), origin, Some(dialect), CHUNK_SIZE, request)?;
    frame(table, format(layout), UTF_8, request)
}

fn read_text(
    source: Source,
    origin: Origin,
    encoding: &'static Encoding,
    chunk_size: usize,
    request: Request,
) -> Result<Frame> {
    request.options.refuse(&["sheet"], "delimited text")?;
    let (table, layout) = open(source, origin, None, chunk_size, request)?;
    let format = Format::Delimited { delimiter: table.dialect.delimiter.into(), layout };
    frame(table, format, encoding, request)
}

fn frame(table: Table, format: Format, encoding: &'static Encoding, request: Request) -> Result<Frame> {
    origin::frame(table, Found { format, encoding, missing: MISSING_WORDS, codebooks: Vec::new() }, request)
}

fn open(
    source: Source,
    mut origin: Origin,
    sheet: Option<Dialect>,
    chunk_size: usize,
    request: Request,
) -> Result<(Table, Layout)> {
    let Sample { dialect, rows } = Sample::of(&source, &origin, sheet)?;
    if rows.is_empty() {
        return Err(match request.options.skip {
            Some(skip) if skip > 0 => {
                origin.error_on_line(skip, "is the last that `skip` leaves out, and no table follows it")
            }
            _ => origin::empty(origin.title()),
        });
    }
    let Header { index, columns, shape } = Header::find(&rows, dialect.is_sheet, &origin)?;
    let (header, body) = (&rows[index], &rows[index + 1..]);
    let (names, cell_places): (Vec<String>, Vec<usize>) = columns.into_iter().unzip();
    origin.set_names(names, Some(header.line))?;

    // Chunks of a wide file are longer, so that each gives a column more than a few rows.
    let chunk_size = chunk_size * (1 + cell_places.len() / 256);
    let scanner = Scanner { source: &source, dialect, origin: &origin, chunk_size };
    let (chunks, lines) = scanner.chunks(header.next, request.control)?;
    origin.lines = lines;
    origin.set_row_count(chunks.iter().map(|chunk| chunk.row_count as u64).sum())?;
    if origin.row_count == 0 {
        let error = origin.error_on_line(header.line, "names the columns, but no rows follow it");
        return Err(error.hint("the file may be cut off, or its export may have failed"));
    }

    let notation = notation(body, dialect, request.options);
    let layout = Layout {
        header_line: header.line,
        dropped_lines: request.options.drop_lines.clone(),
        columns: origin.names.iter().cloned().zip(cell_places.iter().copied()).collect(),
        decimal: notation.decimal.unwrap_or(b'.').into(),
        thousands: notation.thousands.map(char::from),
    };
    let mut table = Table { origin, source, dialect, notation, shape, chunks, cell_places, has_text: Vec::new() };
    let has_text = |(at, place): (usize, &usize)| {
        table.origin.field(at).is_among(&request.options.text)
            || is_postal(table.origin.field(at).name())
            || body.iter().any(|row| table.number(row.cell(*place)).is_none())
    };
    table.has_text = table.cell_places.iter().enumerate().map(has_text).collect();
    intruders::refuse(&table, body, request.control)?;
    Ok((table, layout))
}

fn notation(body: &[Row], dialect: Dialect, options: &Options) -> Notation {
    let shown = || evident_decimal(body.iter().flat_map(Row::filled), options.thousands);
    // A sheet's own numbers say nothing of how numbers were typed into it as text.
    let decimal = options.stated_decimal().or_else(|| shown().filter(|_| !dialect.is_sheet));
    Notation { decimal, thousands: options.thousands, assumes_point: dialect.delimiter == b',' }
}

#[cfg(test)]
mod tests;
