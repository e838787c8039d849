//! One value.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::date;
use super::single::{as_written, compare_numbers};
use crate::syntax::spell_number;

/// `NA`: a NaN with its own payload. Any other NaN, such as `log(-1)`, is an invalid value and not a missing one.
pub const MISSING: f64 = f64::from_bits(0x7ff8_0000_0000_07a2);

pub fn is_missing(value: f64) -> bool {
    value.to_bits() << 1 == MISSING.to_bits() << 1
}

/// For a number from a file, where NaN too stands for a missing value.
pub fn nan_as_missing(value: f64) -> f64 {
    if value.is_nan() { MISSING } else { value }
}

/// One value. `Display` gives R's `as.character`, which names factor levels.
#[derive(Clone, Debug)]
pub enum Cell {
    Missing,
    Number(f64),
    Logical(bool),
    Date(f64),
    Text(Arc<str>),
}

impl Cell {
    /// The value of a number, logical or date.
    pub fn number(&self) -> Option<f64> {
        match self {
            Cell::Number(value) | Cell::Date(value) => Some(*value),
            Cell::Logical(value) => Some(f64::from(*value)),
            Cell::Missing | Cell::Text(_) => None,
        }
    }

    /// The order of levels: numbers by value, text without regard to case or locale, missing last.
    pub fn level_order(&self, other: &Cell) -> Ordering {
        let rank = |cell: &Cell| match cell {
            Cell::Missing => 2,
            Cell::Text(_) => 1,
            _ => 0,
        };
        match (self, other, self.number().zip(other.number())) {
            (Cell::Text(left), Cell::Text(right), _) => text_order(left, right),
            (_, _, Some((left, right))) => compare_numbers(left, right).unwrap_or(left.is_nan().cmp(&right.is_nan())),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Cell) -> bool {
        match (self, other) {
            (Cell::Missing, Cell::Missing) => true,
            (Cell::Number(left), Cell::Number(right)) => compare_numbers(*left, *right) == Some(Ordering::Equal),
            (Cell::Logical(left), Cell::Logical(right)) => left == right,
            (Cell::Date(left), Cell::Date(right)) => left == right,
            (Cell::Text(left), Cell::Text(right)) => left == right,
            _ => false,
        }
    }
}

/// As a dictionary has it: letters first, then accents, then small letters before capitals.
fn text_order(left: &str, right: &str) -> Ordering {
    fn lowered(text: &str) -> impl Iterator<Item = char> {
        text.nfd().flat_map(char::to_lowercase)
    }
    let letters = |text| lowered(text).filter(|letter| !is_combining_mark(*letter));
    let by_letters = if left.is_ascii() && right.is_ascii() {
        left.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(right.bytes().map(|byte| byte.to_ascii_lowercase()))
    } else {
        letters(left).cmp(letters(right)).then_with(|| lowered(left).cmp(lowered(right)))
    };
    by_letters.then_with(|| right.cmp(left))
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Missing => f.write_str("NA"),
            Cell::Number(value) => f.write_str(&spell_number(as_written(*value))),
            Cell::Logical(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            Cell::Date(days) => f.write_str(&date::spell(*days)),
            Cell::Text(text) => f.write_str(text),
        }
    }
}
