//! Markdown, numbers, references and citations. Most tests read the finished book, spelled in a short notation.

mod bookdown;
mod caching;
mod citations;
mod csl_json;
mod exhibits;
mod faults;
mod formulas;
mod links;
mod notation;
mod papers;
mod properties;
mod prose;
mod quarto;
mod quarto_text;
mod references;
mod structure;
mod unsupported;
mod wrapping;

use repgen::book::tree::Book;
use repgen::build::{Builder, Options};
use repgen::control::Control;
use repgen::diagnostic::Severity;
use repgen::project::{Inputs, Location};

use crate::harness::Project;

const PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;

struct Assembled {
    book: Book,
    /// Each as `error file:line:column message`.
    reports: Vec<String>,
}

fn builder(project: &Project) -> Builder {
    let target =
        if project.path("chapter.md").exists() && !project.path("repgen.toml").exists() { "chapter.md" } else { "" };
    let location = Location::find(&project.path(target), None).unwrap();
    Builder::new(Inputs::of(location, true), Options::default(), Control::default())
}

fn rebuild(builder: &mut Builder) -> Assembled {
    builder.inputs.begin_build();
    let built = builder.build(|_, _| {});
    let shown = built.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Quiet);
    let reports = shown.map(|diagnostic| {
        let severity = if diagnostic.is_failure() { "error" } else { "warning" };
        let place = builder.inputs.sources().position(diagnostic.span);
        let place = place.map_or("nowhere".into(), |at| format!("{}:{}:{}", at.path, at.line, at.column));
        format!("{severity} {place} {}", diagnostic.message)
    });
    let reports: Vec<String> = reports.collect();
    Assembled { book: built.context.unwrap_or_else(|| panic!("{reports:?}")).book, reports }
}

fn assemble(project: &Project) -> Assembled {
    rebuild(&mut builder(project))
}

impl Assembled {
    #[track_caller]
    fn clean(self) -> Assembled {
        assert_eq!(self.reports, [""; 0]);
        self
    }

    fn text(&self, chapter: usize) -> String {
        notation::nodes(&self.book.chapters[chapter].body)
    }

    /// There is one report for each of `starts`, which it starts with.
    #[track_caller]
    fn reports(&self, starts: &[&str]) {
        let is_reported = |start: &&str| self.reports.iter().any(|report| report.starts_with(*start));
        assert!(starts.iter().all(is_reported) && starts.len() == self.reports.len(), "{:#?}", self.reports);
    }
}

fn article(source: &str) -> Project {
    Project::chapter(source).file("a.svg", PICTURE)
}

/// A book of these chapters, named `c1.md` and so on.
fn book(settings: &str, chapters: &[&str]) -> Project {
    let names: Vec<String> = (1..=chapters.len()).map(|number| format!("c{number}.md")).collect();
    let project = Project::new().file("a.svg", PICTURE);
    names.iter().zip(chapters).for_each(|(name, text)| project.write(name, text));
    project.file("repgen.toml", format!("title = 'Book'\nchapters = {names:?}\n{settings}"))
}

/// Each source, as an article, gives no report and this text.
#[track_caller]
fn spells(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let assembled = assemble(&article(source));
        assert_eq!((assembled.text(0).as_str(), &assembled.reports[..]), (*expected, &[][..]), "{source}");
    }
}
