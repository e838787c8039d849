//! Values that can be computed again, and so are kept only while there is room.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::mutex::locked;

/// Up to this size a value is simply held.
const SMALL: usize = 32_000;

/// Older values are forgotten past this many bytes in all, but for the latest few, which are in use however large.
const CAPACITY: usize = 200_000_000;
const IN_USE: usize = 16;

/// Whoever computes the value again must get the same bits, since when that happens depends on the machine.
pub struct Recomputable<T> {
    held: OnceLock<Arc<T>>,
    lent: Mutex<Lent<T>>,
}

struct Lent<T> {
    value: Weak<T>,
    bytes: usize,
    /// Its key in [`Recent`]; 0 before it has had one.
    turn: u64,
}

type Entry = (Arc<dyn Any + Send + Sync>, usize);

/// The owner of the large values, in the order of their last use.
struct Recent {
    entries: BTreeMap<u64, Entry>,
    bytes: usize,
    turns: u64,
}

static RECENT: Mutex<Recent> = Mutex::new(Recent { entries: BTreeMap::new(), bytes: 0, turns: 0 });

impl Recent {
    fn remove(&mut self, turn: u64) -> Option<Entry> {
        self.entries.remove(&turn).inspect(|(_, bytes)| self.bytes -= bytes)
    }

    /// The caller frees what this gives, once the lock is released.
    fn trim(&mut self, capacity: usize, spared: usize) -> Vec<Entry> {
        let oldest = || {
            let is_over = self.bytes > capacity && self.entries.len() > spared;
            self.remove(*self.entries.keys().next().filter(|_| is_over)?)
        };
        std::iter::from_fn(oldest).collect()
    }
}

/// Says whether there was anything to forget.
pub(super) fn forget_all_but(latest: usize) -> bool {
    let forgotten = locked(&RECENT).trim(0, latest);
    !forgotten.is_empty()
}

impl<T: Send + Sync + 'static> Recomputable<T> {
    /// One that is never forgotten.
    pub fn held(value: T) -> Self {
        let slot = Recomputable::default();
        slot.keep(value, 0);
        slot
    }

    pub fn get(&self) -> Option<Arc<T>> {
        self.held.get().cloned().or_else(|| {
            let mut lent = locked(&self.lent);
            lent.value.upgrade().inspect(|value| lent.renew(value))
        })
    }

    /// No lock is held while a value is computed: rayon may run another job that wants it on the same thread.
    pub fn keep(&self, value: T, bytes: usize) -> Arc<T> {
        let value = Arc::new(value);
        if bytes <= SMALL {
            return self.held.get_or_init(|| value).clone();
        }
        let mut lent = locked(&self.lent);
        (lent.value, lent.bytes) = (Arc::downgrade(&value), bytes);
        lent.renew(&value);
        value
    }
}

impl<T: Send + Sync + 'static> Lent<T> {
    fn renew(&mut self, value: &Arc<T>) {
        let mut recent = locked(&RECENT);
        let _replaced = recent.remove(self.turn);
        recent.turns += 1;
        recent.bytes += self.bytes;
        self.turn = recent.turns;
        recent.entries.insert(self.turn, (value.clone(), self.bytes));
        let _forgotten = recent.trim(CAPACITY, IN_USE);
        drop(recent);
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        if self.turn > 0 {
            let _forgotten = locked(&RECENT).remove(self.turn);
        }
    }
}

impl<T> Default for Recomputable<T> {
    fn default() -> Self {
        Recomputable { held: OnceLock::new(), lent: Mutex::new(Lent { value: Weak::new(), bytes: 0, turn: 0 }) }
    }
}

impl<T> fmt::Debug for Recomputable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Recomputable")
    }
}
