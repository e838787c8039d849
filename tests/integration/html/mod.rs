//! The web site and the journal files. What needs a browser is in `tests/browser`.

mod journal;
mod pages;
mod templates;

use crate::harness::Project;

const DOT: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1\" height=\"1\"/>";

fn book() -> Project {
    Project::copy_of("tests/fixtures/html/book").data("mrw.csv")
}

fn built(project: Project) -> Project {
    project.build("html").succeeds();
    project
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
