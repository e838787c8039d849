//! What the server gives out: the last good build, and any errors since.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;

use crate::build::{Format, Rendered};

/// How long a request waits for a first build, or for a PDF under way.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Preview {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    /// Counts what pages should react to. Zero until the first build ends.
    pub version: u64,
    /// Counts the changes to styles, scripts and images, which need a whole reload.
    pub assets_version: u64,
    pub files: BTreeMap<String, Bytes>,
    pub first_page: Option<String>,
    pub errors: String,
    pdf: Option<(String, Bytes)>,
    pub pdf_errors: String,
    /// The build whose PDF is still to come.
    awaited_pdf: Option<u64>,
}

impl State {
    pub fn file(&self, path: &str) -> Option<Bytes> {
        let pdf = self.pdf.as_ref().filter(|(name, _)| name == path).map(|(_, bytes)| bytes);
        self.files.get(path).or(pdf).cloned()
    }
}

impl Preview {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, time: Duration, is_waiting: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_timeout_while(self.state(), time, is_waiting).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Swaps in a whole build at once, and gives its version.
    pub fn publish(&self, rendered: &[Rendered], first_page: Option<String>, awaits_pdf: bool) -> u64 {
        let files = rendered.iter().flat_map(|group| &group.files).map(|file| (file.path.clone(), file.bytes.clone()));
        let files: BTreeMap<String, Bytes> = files.collect();
        let mut state = self.state();
        let site = rendered.iter().filter(|group| group.format == Format::Html).flat_map(|group| &group.files);
        let mut assets = site.filter(|file| !file.path.ends_with(".html") && !file.path.starts_with("assets/search/"));
        let differs = |old: &Bytes, new: &Bytes| old.as_ptr() != new.as_ptr() && old != new;
        let assets_changed =
            assets.any(|file| state.files.get(&file.path).is_some_and(|old| differs(old, &file.bytes)));
        state.assets_version += u64::from(assets_changed);
        (state.files, state.first_page, state.errors) = (files, first_page, String::new());
        state.version += 1;
        state.awaited_pdf = awaits_pdf.then_some(state.version);
        self.changed.notify_all();
        state.version
    }

    pub fn publish_errors(&self, errors: String) {
        let mut state = self.state();
        state.errors = errors;
        state.version += 1;
        self.changed.notify_all();
    }

    pub fn publish_pdf(&self, version: u64, pdf: Option<(String, Bytes)>, errors: String) {
        let mut state = self.state();
        state.pdf = pdf.or(state.pdf.take());
        state.awaited_pdf = state.awaited_pdf.filter(|awaited| *awaited != version);
        state.version += u64::from(state.pdf_errors != errors);
        state.pdf_errors = errors;
        self.changed.notify_all();
    }

    /// The state once there is something to say about `path`.
    pub fn settled(&self, path: &str) -> MutexGuard<'_, State> {
        let is_printing =
            |state: &State| state.awaited_pdf.is_some() && path.ends_with(".pdf") && !state.files.contains_key(path);
        self.wait_while(PATIENCE, |state| state.version == 0 || is_printing(state))
    }

    /// The version, once it is not `seen` or the time is up.
    pub fn version_after(&self, seen: Option<u64>, time: Duration) -> u64 {
        self.wait_while(time, |state| Some(state.version) == seen).version
    }
}
