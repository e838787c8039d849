//! Columns of few distinct values, held as codes.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::cell::Cell;
use super::period::Period;
use super::pick::{MISSING_CODE, pick};

#[derive(Clone, Debug)]
pub struct Factor {
    /// Indices into `levels`, or [`MISSING_CODE`].
    pub codes: Arc<Vec<u32>>,
    /// In the order that models and tables use. Some may not occur.
    pub levels: Arc<Vec<Cell>>,
}

impl Factor {
    /// Sorts the levels, months and quarters by time, and merges those that are equal. Codes of a missing level become missing.
    pub fn sorted(mut codes: Vec<u32>, levels: Vec<Cell>) -> Factor {
        let mut new_codes = vec![MISSING_CODE; levels.len()];
        let mut order: Vec<(Cell, usize)> = levels.into_iter().zip(0..).collect();
        order.retain(|(level, _)| *level != Cell::Missing);
        order.sort_by(|left, right| left.0.level_order(&right.0));
        if are_mostly_periods(order.iter().map(|(level, _)| level)) {
            order.sort_by_cached_key(|(level, _)| time_order(level));
        }
        let mut levels = Vec::with_capacity(order.len());
        for (level, old_code) in order {
            if levels.last() != Some(&level) {
                levels.push(level);
            }
            new_codes[old_code] = levels.len() as u32 - 1;
        }
        recode(&mut codes, &new_codes);
        Factor { codes: Arc::new(codes), levels: Arc::new(levels) }
    }

    /// Like [`Factor::sorted`], for text whose levels keep their order.
    pub fn in_order(mut codes: Vec<u32>, levels: Vec<Cell>) -> Factor {
        let mut seen = IndexSet::with_hasher(FxBuildHasher);
        let new_code =
            |level| if let Cell::Text(text) = level { seen.insert_full(text).0 as u32 } else { MISSING_CODE };
        recode(&mut codes, &levels.into_iter().map(new_code).collect::<Vec<_>>());
        Factor { codes: Arc::new(codes), levels: Arc::new(seen.into_iter().map(Cell::Text).collect()) }
    }

    pub fn from_texts<T: Hash + Eq + Into<Arc<str>>>(texts: impl Iterator<Item = Option<T>>) -> Factor {
        Factor::from_keys(texts, |text| Cell::Text(text.into()))
    }

    fn from_keys<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>, level: impl Fn(K) -> Cell) -> Factor {
        let mut seen = IndexSet::with_hasher(FxBuildHasher);
        let mut last = 0;
        let mut code = |key: K| {
            // A panel repeats a unit's value in each of its rows.
            if seen.get_index(last) != Some(&key) {
                last = seen.get_index_of(&key).unwrap_or_else(|| seen.insert_full(key).0);
            }
            last as u32
        };
        let codes = keys.map(|key| key.map_or(MISSING_CODE, &mut code)).collect();
        Factor::sorted(codes, seen.into_iter().map(level).collect())
    }

    pub(super) fn from_numbers(values: &[f64], level: fn(f64) -> Cell) -> Factor {
        let Some((low, width)) = narrow_integer_range(values) else {
            // Adding zero makes -0 and 0 one level.
            let keys = values.iter().map(|value| (!value.is_nan()).then(|| (value + 0.0).to_bits()));
            return Factor::from_keys(keys, |bits| level(f64::from_bits(bits)));
        };
        let offset = |value: &f64| if value.is_nan() { MISSING_CODE } else { (value - low) as u32 };
        Factor::of_used(values.iter().map(offset).collect(), width, |offset| level(low + offset as f64))
    }

    pub(super) fn take(&self, rows: &[u32]) -> Factor {
        Factor { codes: Arc::new(pick(&self.codes, rows, MISSING_CODE)), levels: self.levels.clone() }
    }

    /// The same values, with the level at this index moved to the front.
    pub fn with_first(&self, first: usize) -> Factor {
        if first == 0 {
            return self.clone();
        }
        let mut levels = self.levels.to_vec();
        levels[..=first].rotate_right(1);
        let moved = |&code: &u32| if code == first as u32 { 0 } else { code + u32::from(code < first as u32) };
        Factor { codes: Arc::new(self.codes.iter().map(moved).collect()), levels: Arc::new(levels) }
    }

    pub fn without_unused_levels(&self) -> Factor {
        if self.counts().contains(&0) {
            Factor::of_used(self.codes.to_vec(), self.levels.len(), |code| self.levels[code].clone())
        } else {
            self.clone()
        }
    }

    /// Whether its levels stand as [`Factor::sorted`] would put them.
    pub fn has_sorted_levels(&self) -> bool {
        match are_mostly_periods(self.levels.iter()) {
            true => self.levels.is_sorted_by_key(time_order),
            false => self.levels.is_sorted_by(|a, b| a.level_order(b).is_le()),
        }
    }

    /// How many rows have each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        for &code in self.codes.iter().filter(|code| **code != MISSING_CODE) {
            counts[code as usize] += 1;
        }
        counts
    }

    /// Keeps, in order, those of `candidates` levels that occur.
    fn of_used(mut codes: Vec<u32>, candidates: usize, level: impl Fn(usize) -> Cell) -> Factor {
        let mut new_codes = vec![MISSING_CODE; candidates];
        for &code in codes.iter().filter(|code| **code != MISSING_CODE) {
            new_codes[code as usize] = 0;
        }
        let mut levels = Vec::new();
        for (old_code, new_code) in new_codes.iter_mut().enumerate().filter(|(_, code)| **code != MISSING_CODE) {
            *new_code = levels.len() as u32;
            levels.push(level(old_code));
        }
        if levels.len() < candidates {
            recode(&mut codes, &new_codes);
        }
        Factor { codes: Arc::new(codes), levels: Arc::new(levels) }
    }
}

/// A level such as `Total`, which a filter may drop later, does not undo the order of the others.
fn are_mostly_periods<'a>(levels: impl ExactSizeIterator<Item = &'a Cell>) -> bool {
    let count = levels.len();
    2 * levels.filter_map(Period::of_cell).count() > count
}

fn time_order(level: &Cell) -> (i32, u8) {
    Period::of_cell(level).map_or((i32::MAX, 0), Period::start)
}

fn recode(codes: &mut [u32], new_codes: &[u32]) {
    for code in codes {
        *code = new_codes.get(*code as usize).copied().unwrap_or(MISSING_CODE);
    }
}

/// The lowest value and the width of the range, if the values are integers close enough to index a table.
fn narrow_integer_range(values: &[f64]) -> Option<(f64, usize)> {
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for &value in values.iter().filter(|value| !value.is_nan()) {
        let whole = value as i32;
        if f64::from(whole) != value {
            return None;
        }
        (low, high) = (low.min(whole), high.max(whole));
    }
    let width = usize::try_from(i64::from(high) - i64::from(low) + 1).ok()?;
    (width <= 2 * values.len()).then_some((f64::from(low), width))
}
