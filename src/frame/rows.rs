//! Which rows a frame holds, and where they came from.

use std::sync::Arc;

use super::pick::{MISSING_CODE, pick};
use super::picked::Picked;
use crate::words::{Words, data as phrase};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Rows {
    all: Arc<AllRows>,
    /// Rows of `all`; `None` for all of them in order.
    picked: Option<Picked>,
}

/// The rows as first read or made. Its address is their identity.
#[derive(Debug)]
struct AllRows {
    count: usize,
    file: Option<String>,
    lines: RowLines,
}

/// The line of the file on which each row starts, kept only where it does not follow from the row before.
#[derive(Clone, Debug, Default)]
pub struct RowLines(Vec<(usize, usize)>);

impl RowLines {
    /// Rows must come in order.
    pub fn record(&mut self, row: usize, line: usize) {
        if self.0.last().is_none_or(|(first_row, first_line)| first_line + (row - first_row) != line) {
            self.0.push((row, line));
        }
    }

    /// Adds the lines of a later part of the file, which counted its rows and lines from zero.
    pub fn extend(&mut self, part: &RowLines, first_row: usize, first_line: usize) {
        for (row, line) in &part.0 {
            self.record(first_row + row, first_line + line);
        }
    }

    /// The rows that do not stand on the line after the row before.
    pub fn rows_after_gaps(&self) -> impl Iterator<Item = usize> {
        self.0.iter().skip(1).map(|(row, _)| *row)
    }

    pub fn of(&self, row: usize) -> Option<usize> {
        let (first_row, first_line) = self.0[..self.0.partition_point(|(first, _)| *first <= row)].last()?;
        Some(first_line + (row - first_row))
    }
}

impl Rows {
    /// Rows that no file holds.
    pub fn new(count: usize) -> Rows {
        Rows::in_file(count, None, RowLines::default())
    }

    pub fn in_file(count: usize, file: Option<String>, lines: RowLines) -> Rows {
        Rows { all: Arc::new(AllRows { count, file, lines }), picked: None }
    }

    pub fn count(&self) -> usize {
        self.picked.as_ref().map_or(self.all.count, Picked::count)
    }

    /// A row as users would look for it: "row 444 (line 445 of data/CPS1985.csv)".
    pub fn describe(&self, row: usize) -> String {
        self.describe_in(row, &Words::default())
    }

    /// The same for a page, in its language.
    pub fn describe_in(&self, row: usize, words: &Words) -> String {
        let number = self.number(row);
        match (&self.all.file, self.all.lines.of(number - 1)) {
            (Some(file), Some(line)) => {
                words.fill(phrase::ROW_AT_LINE, &[("row", &number), ("line", &line), ("file", file)])
            }
            (Some(file), None) => words.fill(phrase::ROW_OF_FILE, &[("row", &number), ("file", file)]),
            (None, _) => words.fill(phrase::ROW, &[("row", &number)]),
        }
    }

    /// The row's number in the table as first read, from 1.
    pub fn number(&self, row: usize) -> usize {
        1 + self.picked.as_ref().map_or(row, |picked| picked.list()[row] as usize)
    }

    /// For each of these rows its index among `other`'s, or `MISSING_CODE`: fit for `Column::take`.
    /// `None` when the two do not come from one table by filtering and sorting.
    pub fn indices_in(&self, other: &Rows) -> Option<Vec<u32>> {
        if !Arc::ptr_eq(&self.all, &other.all) {
            return None;
        }
        let [own, others] = [self, other].map(|rows| rows.picked.as_ref().map(Picked::list));
        if own == others {
            return Some((0..self.count() as u32).collect());
        }
        let in_all = |list: &Option<Arc<Vec<u32>>>, row: usize| list.as_ref().map_or(row, |list| list[row] as usize);
        let mut indices = vec![MISSING_CODE; self.all.count];
        for index in (0..other.count()).rev() {
            indices[in_all(&others, index)] = index as u32;
        }
        Some((0..self.count()).map(|row| indices[in_all(&own, row)]).collect())
    }

    pub(super) fn at(&self, rows: &Picked) -> Rows {
        let among = |picked: &Picked| Picked::new(pick(&picked.list(), &rows.list(), MISSING_CODE));
        Rows { all: self.all.clone(), picked: Some(self.picked.as_ref().map_or_else(|| rows.clone(), among)) }
    }
}
