//! Notices when a file that the last build read or missed has other contents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::control::{Control, locked};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::{InputPath, Inputs};

/// One save causes several events. They count as one until a pause of this length, or until [`LONGEST_BURST`].
const QUIET: Duration = Duration::from_millis(3);
const LONGEST_BURST: Duration = Duration::from_millis(100);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

enum Signal {
    Event(notify::Result<notify::Event>),
    BuildStarted,
    BuildEnded,
}

/// The building thread's handle on the watching one.
pub(super) struct Monitor {
    shared: Arc<Shared>,
    signals: Sender<Signal>,
    changes: Receiver<InputPath>,
}

struct Shared {
    inputs: Arc<Inputs>,
    control: Control,
    /// Held to start a build and to compare files, so that a change found in one build cannot cancel the next.
    exclusion: Mutex<()>,
}

impl Monitor {
    pub fn start(inputs: Arc<Inputs>, control: Control, polls: bool) -> Result<Monitor> {
        let (signals, received) = mpsc::channel();
        let (changed, changes) = mpsc::channel();
        let events = signals.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            if event.as_ref().map_or(true, may_change_contents) {
                _ = events.send(Signal::Event(event));
            }
        };
        let watcher = if polls { None } else { Some(notify::recommended_watcher(forward).map_err(cannot_watch)?) };
        let shared = Arc::new(Shared { inputs, control, exclusion: Mutex::new(()) });
        let thread =
            WatchThread { shared: shared.clone(), watcher, watched: BTreeSet::new(), polls, is_building: false };
        std::thread::spawn(move || thread.run(&received, &changed));
        Ok(Monitor { shared, signals, changes })
    }

    /// Runs a build, which a change cancels.
    pub fn during<T>(&self, build: impl FnOnce() -> T) -> T {
        {
            let _guard = locked(&self.shared.exclusion);
            self.shared.inputs.begin_build();
            self.shared.control.cancelled.store(false, Ordering::Relaxed);
        }
        _ = self.signals.send(Signal::BuildStarted);
        let built = build();
        _ = self.signals.send(Signal::BuildEnded);
        built
    }

    pub fn next_change(&self) -> Option<InputPath> {
        self.changes.recv().ok()
    }

    pub fn change_within(&self, time: Duration) -> Option<InputPath> {
        self.changes.recv_timeout(time).ok()
    }
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Code::System.error(format!("cannot watch for changes: {error}")).hint("`--poll` needs no help from the system")
}

/// Reading a file is an event too, and every build reads.
fn may_change_contents(event: &notify::Event) -> bool {
    !event.kind.is_access() || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
}

struct WatchThread {
    shared: Arc<Shared>,
    watcher: Option<RecommendedWatcher>,
    /// Folders, not files: a file saved by rename is a new file.
    watched: BTreeSet<PathBuf>,
    polls: bool,
    is_building: bool,
}

impl WatchThread {
    fn run(mut self, signals: &Receiver<Signal>, changed: &Sender<InputPath>) {
        loop {
            // A long build goes on reading files in folders that are not watched yet.
            let timeout = if self.polls || self.is_building { POLL_INTERVAL } else { Duration::MAX };
            let mut should_compare = match signals.recv_timeout(timeout) {
                Ok(signal) => self.receive(signal),
                Err(RecvTimeoutError::Timeout) => self.polls,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let started = Instant::now();
            while started.elapsed() < LONGEST_BURST
                && let Ok(signal) = signals.recv_timeout(QUIET)
            {
                should_compare |= self.receive(signal);
            }
            should_compare |= self.follow_folders();
            if should_compare {
                self.compare(changed);
            }
        }
    }

    /// Whether the signal calls for a look at the files.
    fn receive(&mut self, signal: Signal) -> bool {
        match signal {
            Signal::BuildStarted => self.is_building = true,
            Signal::BuildEnded => self.is_building = false,
            Signal::Event(Ok(event)) if !event.need_rescan() => {
                // A folder that was removed or replaced has lost its watch, and so have those below it.
                if !matches!(event.kind, EventKind::Modify(notify::event::ModifyKind::Metadata(_))) {
                    self.forget(|folder| event.paths.iter().any(|path| folder.starts_with(path)));
                }
                return true;
            }
            Signal::Event(_) => {
                self.forget(|_| true);
                return true;
            }
        }
        false
    }

    fn forget(&mut self, is_gone: impl Fn(&Path) -> bool) {
        let Some(watcher) = &mut self.watcher else { return };
        for folder in self.watched.extract_if(.., |folder| is_gone(folder)) {
            _ = watcher.unwatch(&folder);
        }
    }

    /// Whether a folder is newly watched, and so may have changed unseen.
    fn follow_folders(&mut self) -> bool {
        if self.watcher.is_none() {
            return false;
        }
        let inputs = &self.shared.inputs;
        let followed = inputs.followed();
        let is_in_reach = |folder: &&Path| {
            folder.starts_with(&inputs.location().root) || inputs.location().root.parent() == Some(folder)
        };
        let candidates: BTreeSet<&Path> =
            followed.iter().flat_map(|path| path.ancestors().take_while(is_in_reach)).collect();
        let wanted: BTreeSet<&Path> = candidates.into_iter().filter(|path| path.is_dir()).collect();
        if !self.is_building {
            self.forget(|folder| !wanted.contains(folder));
        }
        let mut is_new = false;
        for folder in wanted {
            if let Some(watcher) = &mut self.watcher
                && self.watched.insert(folder.to_owned())
            {
                // Past the system's limit on watches, polling still misses nothing.
                self.polls |= watcher.watch(folder, RecursiveMode::NonRecursive).is_err();
                is_new = true;
            }
        }
        is_new
    }

    fn compare(&self, changed: &Sender<InputPath>) {
        let _guard = locked(&self.shared.exclusion);
        if self.shared.control.is_cancelled() {
            return;
        }
        if let Some(path) = self.shared.inputs.first_change() {
            self.shared.control.cancelled.store(true, Ordering::Relaxed);
            _ = changed.send(path);
        }
    }
}
