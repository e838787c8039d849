//! Values for a model's variables, which describe one group of rows.

use std::collections::BTreeSet;

use indexmap::IndexMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Number(f64),
    Level(usize),
}

/// A setting for each of the model's variables.
pub type Profile = Vec<Setting>;

/// Settings for some variables, by their indices.
pub type Change = Vec<(usize, Setting)>;

impl Setting {
    pub fn number(self) -> Option<f64> {
        match self {
            Setting::Number(value) => Some(value),
            Setting::Level(_) => None,
        }
    }

    pub fn level(self) -> Option<usize> {
        match self {
            Setting::Level(level) => Some(level),
            Setting::Number(_) => None,
        }
    }
}

pub fn changed(base: &Profile, change: &[(usize, Setting)]) -> Profile {
    let mut profile = base.clone();
    change.iter().for_each(|&(index, setting)| profile[index] = setting);
    profile
}

/// Both changes, with the second prevailing.
pub fn merged(first: &[(usize, Setting)], second: &[(usize, Setting)]) -> Change {
    let all: IndexMap<usize, Setting> = first.iter().chain(second).copied().collect();
    all.into_iter().collect()
}

pub fn with_number(base: &Profile, index: usize, value: f64) -> Profile {
    changed(base, &[(index, Setting::Number(value))])
}

/// The indices in ascending order, each once.
pub fn distinct(indices: impl IntoIterator<Item = usize>) -> Vec<usize> {
    Vec::from_iter(BTreeSet::from_iter(indices))
}
