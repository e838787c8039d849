//! What one build leaves for the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Placed;
use super::parsed::Parsed;
use super::task::Memo;
use crate::blocks::Reading;
use crate::expr::Value;
use crate::project::InputPath;

#[derive(Default)]
pub struct Cache {
    pub(super) parsed: Generations<Arc<Parsed>>,
    pub(super) definitions: Generations<Arc<Memo<Value>>>,
    pub(super) shows: Generations<Arc<Memo<Arc<Placed>>>>,
    pub(super) inline_values: Generations<Arc<Memo<Arc<str>>>>,
    pub(super) readings: Vec<FileReading>,
    pub(super) stamps: u64,
    pub(super) work: Work,
}

pub(super) struct FileReading {
    pub path: InputPath,
    pub version: u64,
    pub options: u64,
    pub contents: Reading,
}

/// What a build had to compute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub files: usize,
    pub data_sets: usize,
    pub models: usize,
    pub simulations: usize,
    pub values: usize,
    pub exhibits: usize,
}

/// Forgets whatever a whole build went by without asking for.
pub(super) struct Generations<T> {
    used: FxHashMap<u64, T>,
    unused: FxHashMap<u64, T>,
    /// What the last clean build used, so that mending a slip recomputes nothing.
    clean: FxHashMap<u64, T>,
}

impl<T> Default for Generations<T> {
    fn default() -> Self {
        Generations { used: FxHashMap::default(), unused: FxHashMap::default(), clean: FxHashMap::default() }
    }
}

impl<T: Clone> Generations<T> {
    pub fn get(&mut self, key: u64) -> Option<T> {
        if let Some(kept) = self.unused.remove(&key) {
            self.used.insert(key, kept);
        }
        self.used.get(&key).cloned()
    }

    pub fn when_clean(&self, key: u64) -> Option<T> {
        self.clean.get(&key).cloned()
    }

    pub fn insert(&mut self, key: u64, value: T) {
        self.used.insert(key, value);
    }

    fn sweep(&mut self, is_clean: bool) {
        if is_clean {
            self.clean.clone_from(&self.used);
        }
        self.unused = std::mem::take(&mut self.used);
    }
}

impl Cache {
    /// Ends a build that ran to its end. After a clean one, `files_in_use` are the only data files worth keeping.
    pub fn finish(&mut self, files_in_use: Option<&[InputPath]>) -> Work {
        let is_clean = files_in_use.is_some();
        self.parsed.sweep(false);
        self.definitions.sweep(is_clean);
        self.shows.sweep(is_clean);
        self.inline_values.sweep(is_clean);
        if let Some(files) = files_in_use {
            self.readings.retain(|reading| files.contains(&reading.path));
        }
        std::mem::take(&mut self.work)
    }
}
