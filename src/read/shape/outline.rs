//! What the first rows tell of a table, and what a reader must offer for the rest to be checked.

use std::ops::Range;
use std::sync::Arc;

use super::header;
use super::row::{Row, is_datum, is_year};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Column, Layout};
use crate::read::cells::missing::is_missing_cell;
use crate::read::cells::notation::Notation;
use crate::read::format::Reader;
use crate::read::hints;
use crate::read::line_set::LAST_LINE;
use crate::read::origin::Origin;

/// A few columns tell as much as thousands.
pub const MOST_TESTED: usize = 12;

/// A reader of rows that a person laid out. Rows count from 0, below the header.
pub trait Grid: Reader {
    fn rows(&self, range: Range<usize>) -> Result<Vec<Row>>;
    /// The first `most` rows that show the clue.
    fn rows_with(&self, clue: Clue, most: usize) -> Result<Vec<(usize, Row)>>;

    /// Those of these columns that hold numbers.
    fn numbers(&self, indices: &[usize], control: &Control) -> Result<Vec<Vec<f64>>> {
        let numbers =
            |made| if let Ok(Column::Number(values)) = made { Some(Arc::unwrap_or_clone(values)) } else { None };
        Ok(self.read(indices, control)?.into_iter().filter_map(numbers).collect())
    }
}

/// A test that is quick enough for every row of a large file.
#[derive(Clone, Copy)]
pub enum Clue {
    /// [`mentions_total`].
    Total,
    /// [`Outline::may_be_header`].
    Header,
}

pub fn mentions_total(bytes: &[u8]) -> bool {
    // Most large files are all numbers, and one quick search clears them.
    memchr::memchr2(b'l', b'L', bytes).is_some()
        && [b"otal", b"OTAL"].iter().any(|word| memchr::memmem::find(bytes, *word).is_some())
}

/// How many cells a row of a text file may have.
#[derive(Clone, Copy)]
pub struct Width {
    /// Up to the last column. Any cells past it must be empty.
    pub columns: usize,
    /// The one width that rows may have, where an empty last cell could hide a stray delimiter.
    pub exact: Option<usize>,
}

pub struct Outline {
    pub header: Row,
    /// The first rows below the header.
    pub body: Vec<Row>,
    /// Each column's position in a row.
    pub positions: Vec<usize>,
    /// Those of the columns that start with numbers or dates.
    pub value_positions: Vec<usize>,
    /// The line of the first row with such values, below any rows of units.
    pub first_data_line: usize,
    /// The position of the one cell in each row that is tested for being a name.
    pub probe: usize,
    /// Whether the name there starts with a digit, as a year does.
    pub has_number_at_probe: bool,
    pub width: Width,
    pub notation: Notation,
    pub is_sheet: bool,
    /// What the author calls missing in any column.
    missing: Vec<String>,
}

impl Outline {
    /// Finds the header among a file's first rows, and gives `origin` its names. A sheet has no `delimiter`.
    pub fn of(mut rows: Vec<Row>, delimiter: Option<u8>, origin: &mut Origin) -> Result<Outline> {
        if rows.is_empty() {
            return Err(match origin.options.first_line() - 1 {
                0 => hints::empty(origin.title()),
                last => origin.error_on_line(last, "is the last that is left out, and no table follows it"),
            });
        }
        let is_sheet = delimiter.is_none();
        let index = header::find(&rows, is_sheet, origin)?;
        let (names, positions): (Vec<String>, Vec<usize>) =
            header::columns(&rows[index..], is_sheet).into_iter().unzip();
        origin.set_names(names, Some(rows[index].line))?;
        let width = width(&rows[index..], positions.last().map_or(0, |last| last + 1));
        let body = rows.split_off(index + 1);
        let header = rows.swap_remove(index);

        let options = &origin.options;
        let typed = body.iter().flat_map(|row| {
            row.cells.iter().enumerate().filter(|(at, _)| row.stored(*at).is_none()).map(|(_, cell)| cell.as_str())
        });
        let notation = Notation::of_file(typed, options, delimiter == Some(b','));
        let own_codes = options.column_codes.iter().flat_map(|codes| &codes.missing);
        let missing = options.missing.iter().chain(own_codes).cloned().collect();
        let mut outline = Outline {
            first_data_line: header.line,
            header,
            body,
            positions,
            value_positions: Vec::new(),
            probe: 0,
            has_number_at_probe: false,
            width,
            notation,
            is_sheet,
            missing,
        };
        outline.find_value_columns();
        Ok(outline)
    }

    /// Only the rows above any second table count.
    fn find_value_columns(&mut self) {
        let has_values = |row: &&Row| row.filled().any(is_datum);
        let rows = self.body.iter().skip_while(|row| !has_values(row)).filter(|row| !row.is_lone_text());
        let rows: Vec<&Row> = rows.take_while(has_values).collect();
        let holds_values = |position: &usize| {
            let cells = rows.iter().map(|row| row.cell(*position));
            let mut present = cells.filter(|cell| !self.is_missing(cell)).peekable();
            present.peek().is_some() && present.all(is_datum)
        };
        let positions = self.positions.iter().copied().filter(holds_values).collect();
        self.first_data_line = rows.first().map_or(self.header.line, |row| row.line);
        self.value_positions = positions;
        self.probe = self.value_positions.first().or(self.positions.first()).copied().unwrap_or(0);
        self.has_number_at_probe = self.header.cell(self.probe).starts_with(|c: char| c.is_ascii_digit());
    }

    /// How many rows with a [`Clue`] are looked at.
    pub fn most_suspects(&self) -> usize {
        (40_000 / self.positions.len().max(1)).clamp(24, 400)
    }

    /// The indices of the first columns of values, which are tested for sums.
    pub fn tested_columns(&self) -> Vec<usize> {
        let is_of_values = |column: &usize| self.value_positions.contains(&self.positions[*column]);
        (0..self.positions.len()).filter(is_of_values).take(MOST_TESTED).collect()
    }

    pub fn is_missing(&self, cell: &str) -> bool {
        is_missing_cell(cell, self.missing.iter())
    }

    pub fn number(&self, row: &Row, position: usize) -> Option<f64> {
        let cell = row.cell(position);
        if self.is_missing(cell) { None } else { row.stored(position).or_else(|| self.notation.parse(cell)) }
    }

    /// Whether a row with this cell at the probe could be a header.
    pub fn may_be_header(&self, cell: &str) -> bool {
        let name = self.header.cell(self.probe);
        let is_like_name = (!cell.is_empty() && cell == name) || (is_year(cell) && is_year(name));
        is_like_name || (!self.value_positions.is_empty() && !self.is_missing(cell) && !is_datum(cell))
    }

    pub fn layout(&self, origin: &Origin) -> Layout {
        let options = &origin.options;
        let mut dropped = options.drop_lines.clone();
        if options.last_line() < LAST_LINE {
            dropped.insert(options.last_line() + 1..=LAST_LINE);
        }
        Layout {
            header_line: self.header.line,
            dropped_lines: dropped.ranges().to_vec(),
            columns: origin.names.iter().cloned().zip(self.positions.iter().copied()).collect(),
            has_quotes: !options.ignores_quotes,
            decimal: self.notation.decimal.unwrap_or(b'.').into(),
            thousands: self.notation.thousands.map(char::from),
        }
    }
}

/// `rows` start with the header.
fn width(rows: &[Row], columns: usize) -> Width {
    let body = &rows[1..];
    let usual = header::usual_width(rows).0.max(columns);
    let may_end_empty = body.iter().any(|row| row.cells.len() == usual && row.extent() < columns);
    let exact = if let [only] = body { only.cells.len().max(columns) } else { usual };
    Width { columns, exact: may_end_empty.then_some(exact) }
}
