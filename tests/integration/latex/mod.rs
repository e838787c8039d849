//! `--to tex`. The tests of `source` read what is written, and the others compile it.

mod agreement;
mod compiled;
mod source;

use std::path::Path;
use std::process::Command;

use crate::harness::Project;

const PAPER: &str = "tests/fixtures/latex/paper";
const BOOK: &str = "tests/fixtures/latex/book";
const ENGINES: [&str; 2] = ["pdflatex", "xelatex"];

fn built(project: Project) -> Project {
    project.build("tex").succeeds();
    project
}

fn pdf_text(path: &Path) -> String {
    let output = Command::new("pdftotext").arg("-raw").arg(path).arg("-").output();
    String::from_utf8(output.expect("these tests need poppler's pdftotext").stdout).unwrap()
}

/// Compiles `_build/tex/STEM.tex` as Overleaf would, with no error, undefined reference or lost character, and gives
/// its text.
#[track_caller]
fn compile(project: &Project, engine: &str, stem: &str) -> String {
    let folder = project.path("_build/tex");
    let file = |extension: &str| folder.join(format!("{stem}.{extension}"));
    let run = |program: &str, options: &[&str]| {
        let output = Command::new(program).args(options).arg(stem).current_dir(&folder).output();
        let output = output.expect("these tests need TeX Live");
        let said = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            output.status.success(),
            "{program}:\n{}",
            &said[said.floor_char_boundary(said.len().saturating_sub(1500))..]
        );
        said
    };
    let options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"];
    let draft = [&options[..], &[if engine == "xelatex" { "-no-pdf" } else { "-draftmode" }]].concat();
    // What the other engine left.
    ["aux", "toc", "out", "bbl"].iter().for_each(|extension| drop(std::fs::remove_file(file(extension))));
    run(engine, &draft);
    if String::from_utf8_lossy(&std::fs::read(file("aux")).unwrap()).contains("\\bibdata") {
        let said = run("bibtex", &[]);
        assert!(!said.contains("Warning"), "{said}");
        run(engine, &draft);
    }
    run(engine, &options);
    let log = String::from_utf8_lossy(&std::fs::read(file("log")).unwrap()).into_owned();
    for sign in
        ["undefined references", "undefined citations", "multiply defined", "Missing character", "Float too large"]
    {
        assert!(!log.contains(sign), "{engine}: {:?}", log.lines().find(|line| line.contains(sign)));
    }
    pdf_text(&file("pdf"))
}

/// Without the spaces and hyphens, which depend on where lines end.
fn squeezed(text: &str) -> String {
    let text = text.replace("-\n", "");
    unicode_normalization::UnicodeNormalization::nfkc(&*text).filter(|c| !c.is_whitespace() && *c != '\u{ad}').collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
fn assert_shows(text: &str, parts: &[&str]) {
    let all = squeezed(text);
    for part in parts {
        assert!(all.contains(&squeezed(part)), "no `{part}` in:\n{text}");
    }
}
