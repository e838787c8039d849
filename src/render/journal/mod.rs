//! Each labelled table and figure as a file of its own, for a journal's template.

use super::OutputFile;
use crate::book::tree::Chapter;

pub fn files(_chapter: &Chapter) -> Vec<OutputFile> {
    Vec::new()
}
