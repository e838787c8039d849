//! A figure as marks on scales.

use super::Rich;

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub alt: String,
    /// Sentences for one paragraph of small print.
    pub notes: Vec<Rich>,
}
