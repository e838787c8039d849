//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A watcher goes on after a panic, so a lock that was held then must still open.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
