//! `--to docx`.

mod equations;
mod exhibits;
mod readers;
pub mod reading;
mod reference;
mod soundness;
mod text;

use self::reading::Docx;
use crate::harness::Project;

/// The words of a Word file: a line for each paragraph, after its number, and then the footnotes.
pub fn text(bytes: &[u8]) -> String {
    Docx::new(bytes).text()
}

fn paper() -> Project {
    Project::copy_of("tests/fixtures/word").data("CPS1985.csv")
}

fn file(project: &Project) -> Vec<u8> {
    let name = if project.path("repgen.toml").exists() { "project" } else { "chapter" };
    std::fs::read(project.path(&format!("_build/{name}.docx"))).unwrap()
}

/// The file of a build that must succeed, and that Word must accept.
#[track_caller]
fn built(project: &Project) -> Docx {
    project.build("docx").succeeds();
    let docx = Docx::new(&file(project));
    docx.assert_sound();
    docx
}

#[track_caller]
fn of(source: &str) -> Docx {
    built(&Project::chapter(source))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
