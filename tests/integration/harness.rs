//! A project in a temporary folder, and what the binary makes of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Project {
    folder: tempfile::TempDir,
}

impl Project {
    pub fn new() -> Project {
        let project = Project { folder: tempfile::tempdir().unwrap() };
        fs::create_dir(project.path("")).unwrap();
        project
    }

    /// A project whose only source is `chapter.md`.
    pub fn chapter(source: &str) -> Project {
        Project::new().file("chapter.md", source)
    }

    /// A copy of a folder of the repository, such as `tests/fixtures/book`.
    pub fn copy_of(folder: &str) -> Project {
        let project = Project::new();
        for (name, bytes) in files_below(&repository().join(folder)) {
            if !name.starts_with("_build/") {
                project.write(&name, bytes);
            }
        }
        project
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Project {
        self.write(name, contents);
        self
    }

    /// Copies a file of `tests/data` beside the chapter.
    pub fn data(self, name: &str) -> Project {
        self.file(name, fs::read(repository().join("tests/data").join(name)).unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_repgen"));
        command.args(arguments).current_dir(self.path("")).env_remove("GITHUB_ACTIONS");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Builds the book, or else `chapter.md`, to formats such as `html,json`.
    pub fn build(&self, formats: &str) -> Run {
        let target = if ["repgen.toml", "_quarto.yml"].iter().any(|settings| self.path(settings).exists()) {
            "."
        } else {
            "chapter.md"
        };
        self.run(&["build", target, "--to", formats])
    }

    /// What `results.json` says of `chapter.md`, after a build that must succeed.
    #[track_caller]
    pub fn results(&self) -> Value {
        self.build("json").succeeds();
        serde_json::from_str::<Value>(&self.read("_build/results.json")).unwrap()["chapters"]["chapter"].take()
    }

    /// The page of `chapter.md`, after a build that must succeed.
    #[track_caller]
    pub fn page(&self) -> String {
        self.build("html").succeeds();
        self.read("_build/chapter.html")
    }

    /// The diagnostics of a build that must fail.
    #[track_caller]
    pub fn errors(&self) -> Run {
        self.build("html,json").fails()
    }
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Run {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        // The engine reports a panic as an error, which must not pass for a refusal.
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }
}

/// Every file below a folder, by its relative path, sorted.
pub fn files_below(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        if path.is_dir() {
            files.extend(files_below(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.push((name, fs::read(path).unwrap()));
        }
    }
    files.sort();
    files
}

/// A page's words without tags, with runs of white space as one space.
pub fn text_of(html: &str) -> String {
    const SEPARATING: [&str; 8] = ["td", "th", "p", "li", "div", "br", "caption", "figcaption"];
    let mut text = String::new();
    for piece in html.split('<') {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        if SEPARATING.contains(&tag.split(' ').next().unwrap().trim_matches('/')) {
            text.push(' ');
        }
        text.push_str(after);
    }
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&#x27;", "'"), ("&amp;", "&")];
    let text = entities.iter().fold(text, |text, (entity, character)| text.replace(entity, character));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_close(actual: &Value, expected: f64, relative: f64) {
    let actual = actual.as_f64().unwrap_or_else(|| panic!("{actual} is not a number; expected {expected}"));
    let allowed = relative * if expected == 0.0 { 1.0 } else { expected.abs() };
    assert!((actual - expected).abs() <= allowed, "{actual} is not within {relative} of {expected}");
}
