//! Table cells.

use crate::exhibit::table::{Cell, Content, Numeral};
use crate::exhibit::{Rich, number};

pub fn text(text: &str) -> Cell<Rich> {
    Cell::new(Content::Text(Rich::text(text)))
}

pub fn fixed(value: f64, decimals: usize) -> Cell<Rich> {
    let text = number::fixed(value, decimals);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    Cell::new(Content::Number(Numeral { whole: whole.into(), fraction: fraction.into(), marks: String::new() }))
}

pub fn count(count: usize) -> Cell<Rich> {
    fixed(count as f64, 0)
}
