//! What a column's labels have in common, which a heading or a note that stands among them lacks.

use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::row::{Row, words};

/// Fewer labels than this share a habit by chance.
const FEWEST: usize = 4;

pub struct Labels<'a> {
    pub position: usize,
    /// Those that are not empty, from the top down.
    cells: Vec<&'a str>,
    distinct: FxHashSet<&'a str>,
    are_values: bool,
    /// Whether a row with no values would lack more than one.
    is_wide: bool,
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Like `South`, `Alpine region` or `Panel B`.
fn names_section(text: &str) -> bool {
    const QUARTERS: [&str; 4] = ["north", "south", "east", "west"];
    match &words(text)[..] {
        [only] => QUARTERS.contains(&only.as_str()),
        [first, .., last] => ["panel", "section", "part"].contains(&first.as_str()) || last == "region",
        [] => false,
    }
}

impl<'a> Labels<'a> {
    pub fn of(outline: &Outline, data: impl Iterator<Item = &'a Row>, position: usize) -> Labels<'a> {
        let cells: Vec<&str> = data.map(|row| row.cell(position)).filter(|cell| !cell.is_empty()).collect();
        let (are_values, is_wide) = (outline.value_positions.contains(&position), outline.positions.len() > 2);
        Labels { position, distinct: cells.iter().copied().collect(), cells, are_values, is_wide }
    }

    pub fn has(&self, text: &str) -> bool {
        self.distinct.contains(text)
    }

    pub fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().all(|cell| test(cell))
    }

    /// Whether there are enough of them, and none has a trait that `text` has.
    pub fn none_shares(&self, text: &str, has_trait: impl Fn(&str) -> bool) -> bool {
        self.cells.len() >= FEWEST && has_trait(text) && self.all(|cell| !has_trait(cell))
    }

    pub fn repeat(&self) -> bool {
        2 * self.distinct.len() <= self.cells.len()
    }

    pub fn are_sorted(&self) -> bool {
        self.cells.is_sorted()
    }

    /// As `s12` is among `s1` and `s2`.
    pub fn are_numbered_like(&self, text: &str) -> bool {
        !self.cells.is_empty() && has_digit(text) && self.all(has_digit)
    }

    pub fn are_unlike(&self, text: &str) -> bool {
        let is_in_capitals = |text: &str| text.len() > 4 && !has_digit(text) && text == text.to_uppercase();
        let are_few = self.is_wide && self.cells.len() >= 4 * self.distinct.len();
        self.are_values
            || self.cells.is_empty()
            || text.ends_with(':')
            || (are_few && !self.are_numbered_like(text))
            || self.none_shares(text, |text| !has_digit(text))
            || self.none_shares(text, is_in_capitals)
            || self.none_shares(text, names_section)
    }
}
