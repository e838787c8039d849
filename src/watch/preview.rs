//! What the server gives out: the last good build, and what is wrong now.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use serde::Serialize;

use crate::build::{Rendered, Reports};
use crate::control::locked;
use crate::diagnostic::Severity;
use crate::render::{FORMATS, html};

/// How long a request for a page waits for the first build, before it gets a page that says so.
const WAIT_FOR_PAGE: Duration = Duration::from_secs(1);
/// How long any other request waits for the first build, or for a PDF under way.
const WAIT_FOR_FILE: Duration = Duration::from_secs(60);

pub(super) struct Preview {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    /// Tells this process's versions from those of the one that served an open tab.
    run: u128,
    /// Counts what pages should react to. Zero until the first build ends.
    version: u64,
    /// Counts the changes to styles, scripts and images, which need a whole reload.
    assets_version: u64,
    is_building: bool,
    files: BTreeMap<String, Bytes>,
    pub first_page: Option<String>,
    /// Whether `files` are from an earlier build than `reports`.
    is_stale: bool,
    /// Whether `files` are from a build whose checks failed.
    has_failed_checks: bool,
    reports: Reports,
    /// The files of the slow formats.
    printed: BTreeMap<String, Bytes>,
    print_reports: Reports,
    /// The version whose slow formats are still to come.
    awaited_print: Option<u64>,
}

/// What an open page is told whenever it changes.
#[derive(PartialEq, Serialize)]
pub(super) struct Status {
    /// `None` until the first build ends.
    pub version: Option<String>,
    pub assets: String,
    pub is_building: bool,
}

/// The step that the errors come from.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Failure {
    Build,
    Check,
    Write,
    Pdf,
}

/// The errors and warnings that a page shows.
#[derive(Serialize)]
pub(super) struct Problems {
    failure: Option<Failure>,
    errors: usize,
    warnings: usize,
    text: String,
}

impl State {
    pub fn file(&self, path: &str) -> Option<Bytes> {
        self.files.get(path).or(self.printed.get(path)).cloned()
    }

    pub fn has_good_build(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn status(&self) -> Status {
        Status {
            version: (self.version > 0).then(|| format!("{}-{}", self.run, self.version)),
            assets: format!("{}-{}", self.run, self.assets_version),
            is_building: self.is_building,
        }
    }

    pub fn problems(&self) -> Problems {
        let mut all = vec![&self.reports];
        if !self.is_stale {
            all.push(&self.print_reports);
        }
        all.sort_by_key(|reports| reports.errors == 0);
        let errors = all.iter().map(|reports| reports.errors).sum();
        let failure = match (self.reports.errors, errors) {
            _ if self.is_stale => Some(Failure::Build),
            _ if self.has_failed_checks => Some(Failure::Check),
            (1.., _) => Some(Failure::Write),
            (0, 1..) => Some(Failure::Pdf),
            (0, 0) => None,
        };
        let warnings = all.iter().map(|reports| reports.warnings).sum();
        Problems { failure, errors, warnings, text: all.into_iter().map(errors_first).collect() }
    }

    /// Whether the build has a style, script or image that a browser may hold an older copy of.
    fn has_other_assets_than(&self, rendered: &[Rendered]) -> bool {
        let site =
            rendered.iter().filter(|group| group.format == html::FORMAT.spec.name).flat_map(|group| &group.files);
        let mut assets = site.filter(|file| !file.path.ends_with(".html") && !file.path.starts_with("assets/search/"));
        let is_same = |old: &Bytes, new: &Bytes| std::ptr::eq(&old[..], &new[..]) || old == new;
        assets.any(|file| !self.files.get(&file.path).is_some_and(|old| is_same(old, &file.bytes)))
    }
}

/// A panel is read from the top, unlike a terminal.
fn errors_first(reports: &Reports) -> String {
    let mut reports = reports.clone();
    reports.shown.sort_by_key(|report| report.severity != Severity::Error);
    reports.plain()
}

impl Preview {
    pub fn new() -> Preview {
        let run = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Preview { state: Mutex::new(State { run, is_building: true, ..State::default() }), changed: Condvar::new() }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut locked(&self.state));
        self.changed.notify_all();
        outcome
    }

    fn wait_while(&self, time: Duration, is_waiting: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_timeout_while(locked(&self.state), time, is_waiting).unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn begin_build(&self) {
        self.update(|state| state.is_building = true);
    }

    /// Swaps in a whole build at once, and gives its version.
    pub fn publish(
        &self,
        rendered: &[Rendered],
        first_page: Option<String>,
        reports: Reports,
        awaits_print: bool,
    ) -> u64 {
        let files = by_path(rendered);
        self.update(|state| {
            state.assets_version += u64::from(state.has_other_assets_than(rendered));
            state.has_failed_checks = reports.errors > 0;
            (state.files, state.first_page, state.reports) = (files, first_page, reports);
            (state.is_stale, state.is_building) = (false, false);
            state.version += 1;
            state.awaited_print = awaits_print.then_some(state.version);
            state.version
        })
    }

    /// `is_stale` says that the build failed, and not only the writing of its files.
    pub fn publish_errors(&self, reports: Reports, is_stale: bool) {
        self.update(|state| {
            (state.reports, state.is_stale, state.is_building) = (reports, is_stale, false);
            state.version += 1;
        });
    }

    pub fn publish_printed(&self, version: u64, rendered: &[Rendered], reports: Reports) {
        self.update(|state| {
            state.printed = by_path(rendered);
            state.awaited_print = state.awaited_print.filter(|awaited| *awaited != version);
            state.version += u64::from(state.print_reports != reports);
            state.print_reports = reports;
        });
    }

    /// The state once there is something to say about `path`.
    pub fn settled(&self, path: &str) -> MutexGuard<'_, State> {
        let is_page = path.is_empty() || path.ends_with(".html");
        let is_printing =
            |state: &State| state.awaited_print.is_some() && is_slow_file(path) && !state.files.contains_key(path);
        let time = if is_page { WAIT_FOR_PAGE } else { WAIT_FOR_FILE };
        self.wait_while(time, |state| state.version == 0 || is_printing(state))
    }

    /// The status, once it is not `seen` or the time is up.
    pub fn status_after(&self, seen: Option<&Status>, time: Duration) -> Status {
        self.wait_while(time, |state| Some(&state.status()) == seen).status()
    }
}

fn by_path(rendered: &[Rendered]) -> BTreeMap<String, Bytes> {
    rendered.iter().flat_map(|group| &group.files).map(|file| (file.path.clone(), file.bytes.clone())).collect()
}

fn is_slow_file(path: &str) -> bool {
    let mut slow_files = FORMATS.iter().filter(|format| format.is_slow).filter_map(|format| format.spec.main_file);
    slow_files.any(|file| path.ends_with(file.trim_start_matches("NAME")))
}
