//! The distinct texts of a column.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Gives each distinct text a code, in order of appearance.
#[derive(Default)]
pub struct Dictionary(IndexSet<Box<[u8]>, FxBuildHasher>);

impl Dictionary {
    pub fn code(&mut self, text: &[u8]) -> u32 {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0) as u32
    }

    /// The codes here of another's texts.
    pub fn merge(&mut self, other: &Dictionary) -> Vec<u32> {
        other.0.iter().map(|text| self.code(text)).collect()
    }

    pub fn into_texts(self) -> Vec<Box<[u8]>> {
        self.0.into_iter().collect()
    }
}
