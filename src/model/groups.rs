//! The groups of a fixed effect or a way of clustering.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::estimate;
use crate::frame::Column;

#[derive(Clone, Debug, Default)]
pub struct Groups {
    codes: Arc<Vec<u32>>,
    /// Every one of them has a row.
    pub count: usize,
}

impl Groups {
    /// One group for each combination of values that occurs. No value may be missing or invalid.
    pub fn crossing<'a>(columns: impl Iterator<Item = &'a Column>) -> Groups {
        let each =
            columns.map(Column::to_factor).map(|factor| Groups { count: factor.levels.len(), codes: factor.codes });
        each.reduce(|first, second| first.cross(&second)).unwrap_or_default()
    }

    fn cross(&self, other: &Groups) -> Groups {
        let mut known = FxHashMap::default();
        let codes = self.codes.iter().zip(other.codes.iter()).map(|(&first, &second)| {
            let next = known.len() as u32;
            *known.entry((first, second)).or_insert(next)
        });
        Groups { codes: Arc::new(codes.collect()), count: known.len() }
    }

    pub fn factor(&self) -> estimate::Factor<'_> {
        estimate::Factor { codes: &self.codes, levels: self.count }
    }
}
