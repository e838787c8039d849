//! Some of a table's rows, by their indices.

use std::sync::Arc;

use super::pick::MISSING_CODE;
use crate::control::Recomputable;

/// Fewer rows are not worth marking.
const FEWEST_MARKED: usize = 8192;

/// Cheap to clone. What a filter keeps takes a bit for each row of the table.
#[derive(Clone, Debug)]
pub enum Picked {
    Listed(Arc<Vec<u32>>),
    Marked(Arc<Marks>),
}

#[derive(Debug)]
pub struct Marks {
    words: Vec<u64>,
    count: usize,
    list: Recomputable<Vec<u32>>,
}

impl Picked {
    pub fn new(rows: Vec<u32>) -> Picked {
        let (count, last) = (rows.len(), rows.last().copied().unwrap_or(MISSING_CODE));
        let is_dense = count >= FEWEST_MARKED && last != MISSING_CODE && last as usize / 32 < count;
        if !(is_dense && rows.is_sorted_by(|a, b| a < b)) {
            return Picked::Listed(Arc::new(rows));
        }
        let mut words = vec![0; last as usize / 64 + 1];
        for run in rows.chunk_by(|a, b| a / 64 == b / 64) {
            words[run[0] as usize / 64] = run.iter().fold(0, |word, row| word | 1 << (row % 64));
        }
        let list = Recomputable::default();
        list.keep(rows, 4 * count);
        Picked::Marked(Arc::new(Marks { words, count, list }))
    }

    /// Ask once, and not for each row.
    pub fn list(&self) -> Arc<Vec<u32>> {
        match self {
            Picked::Listed(rows) => rows.clone(),
            Picked::Marked(marks) => marks.list.get().unwrap_or_else(|| marks.list.keep(marks.rows(), 4 * marks.count)),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Picked::Listed(rows) => rows.len(),
            Picked::Marked(marks) => marks.count,
        }
    }
}

impl Marks {
    fn rows(&self) -> Vec<u32> {
        let mut rows = Vec::with_capacity(self.count);
        for (index, mut word) in (0u32..).zip(self.words.iter().copied()) {
            while word != 0 {
                rows.push(64 * index + word.trailing_zeros());
                word &= word - 1;
            }
        }
        rows
    }
}
