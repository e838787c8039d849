//! Which rows a frame holds, and where they came from.

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Rows {}

impl Rows {
    /// A row as users would look for it: "row 444 (line 445 of data/CPS1985.csv)".
    pub fn describe(&self, _row: usize) -> String {
        todo!()
    }

    /// The row's number in the table as first read, from 1.
    pub fn number(&self, _row: usize) -> usize {
        todo!()
    }

    /// For each of these rows its place among `other`'s, or `MISSING_CODE`: fit for `Column::take`.
    /// `None` when the two do not come from one table by filtering and sorting.
    pub fn places_in(&self, _other: &Rows) -> Option<Vec<u32>> {
        todo!()
    }
}
