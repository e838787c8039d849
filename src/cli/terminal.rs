//! What the commands print, on a terminal and in CI.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use crate::build::{Report, Reports};
use crate::control::Control;
use crate::diagnostic::Severity;
use crate::project::{InputPath, Location, canonical, working_folder};

pub fn control() -> Control {
    Control { shows_progress: std::io::stderr().is_terminal(), ..Control::default() }
}

pub fn show(reports: &Reports, location: Option<&Location>) {
    anstream::eprint!("{}", reports.styled());
    if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        for report in &reports.shown {
            anstream::println!("{}", annotation(report, location));
        }
    }
}

/// The workflow command that puts a report on its source line.
fn annotation(report: &Report, location: Option<&Location>) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let properties = report.position.as_ref().zip(location).map(|(position, location)| {
        let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|path| canonical(path).ok());
        let top = location.repository().map(PathBuf::from).or(workspace).unwrap_or_else(working_folder);
        let path = InputPath::between(&top, &location.folder.join(position.path.as_str()));
        let file = escape(path.as_str()).replace(':', "%3A").replace(',', "%2C");
        format!(" file={file},line={},col={}", position.line, position.column)
    });
    let level = match report.severity {
        Severity::Error | Severity::Quiet => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    format!("::{level}{}::{}", properties.unwrap_or_default(), escape(&report.summary))
}

pub fn say_stopped(errors: usize) {
    anstream::eprintln!("Stopped by {}; nothing was written.", counted(errors, "error"));
}

/// Not a warning, since a book may keep drafts beside its chapters.
pub fn mention_unlisted(sources: &[InputPath]) {
    if !sources.is_empty() {
        let names = Vec::from_iter(sources.iter().map(InputPath::as_str)).join(", ");
        anstream::println!("Left out, as not among the book's `chapters`: {names}");
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn duration(elapsed: Duration) -> String {
    match elapsed.as_millis() {
        milliseconds @ ..1000 => format!("{milliseconds} ms"),
        _ => format!("{:.1} s", elapsed.as_secs_f64()),
    }
}
