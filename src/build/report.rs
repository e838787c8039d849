//! Diagnostics as people and CI read them: in order, once each, with the source line.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexSet;

use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::project::{InputPath, Position, Sources, working_folder};

const MOST_SHOWN: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub severity: Severity,
    /// The message and its hints.
    pub summary: String,
    pub position: Option<Position>,
    /// With colour codes.
    pub styled: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reports {
    /// At most [`MOST_SHOWN`], errors last so that they end up next to the prompt.
    pub shown: Vec<Report>,
    pub errors: usize,
    pub warnings: usize,
    notes: usize,
}

impl Reports {
    /// `folder` is the project's. Paths are given from the working directory, so that a terminal can open them.
    pub fn new(diagnostics: &[Diagnostic], sources: &Sources, folder: &Path) -> Reports {
        let distinct: IndexSet<&Diagnostic> =
            diagnostics.iter().filter(|found| found.severity != Severity::Quiet).collect();
        let mut sorted: Vec<&Diagnostic> = distinct.into_iter().collect();
        let unexplained =
            Code::Internal.error("the build stopped, and repgen cannot say why").hint("please report this");
        if diagnostics.iter().any(Diagnostic::is_failure) && !sorted.iter().any(|found| found.is_failure()) {
            sorted.push(&unexplained);
        }
        sorted.sort_by_key(|found| {
            (!found.is_failure(), sources.get(found.span.file).map(|(path, _)| path), found.span.start)
        });
        let errors = sorted.iter().filter(|found| found.is_failure()).count();
        let here = working_folder();
        let writer = Writer { sources, folder, here: &here };
        let mut shown: Vec<Report> = sorted.iter().take(MOST_SHOWN).map(|found| writer.report(found)).collect();
        shown.sort_by_key(|report| report.severity == Severity::Error);
        let notes = sorted.iter().filter(|found| found.severity == Severity::Note).count();
        Reports { shown, errors, warnings: sorted.len() - errors - notes, notes }
    }

    /// For failures that belong to no source.
    pub fn of(errors: &[Diagnostic]) -> Reports {
        Reports::new(errors, &Sources::default(), &working_folder())
    }

    pub fn styled(&self) -> String {
        let mut text: String = self.shown.iter().map(|report| format!("{}\n\n", report.styled)).collect();
        if let hidden @ 1.. = self.errors + self.warnings + self.notes - self.shown.len() {
            text += &format!("… and {hidden} more\n\n");
        }
        text
    }

    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.styled()).to_string()
    }
}

struct Writer<'a> {
    sources: &'a Sources,
    folder: &'a Path,
    here: &'a Path,
}

impl<'a> Writer<'a> {
    fn path(&self, in_project: &str) -> String {
        InputPath::between(self.here, &self.folder.join(in_project)).to_string()
    }

    fn report(&self, diagnostic: &Diagnostic) -> Report {
        let level = match diagnostic.severity {
            Severity::Error | Severity::Quiet => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut title = printable(&diagnostic.message);
        title.insert_str(title.find('\n').unwrap_or(title.len()), &format!(" [{}]", diagnostic.code.name()));
        let mut group = Group::with_title(level.primary_title(title));
        let (beside, elsewhere): (Vec<_>, Vec<_>) =
            diagnostic.related.iter().partition(|(span, _)| span.file == diagnostic.span.file);
        let span = self.focused(diagnostic).unwrap_or(diagnostic.span);
        let mut marks = vec![(AnnotationKind::Primary, span, "")];
        marks.extend(beside.iter().map(|(span, label)| (AnnotationKind::Context, *span, label.as_str())));
        group = group.elements(self.snippet(&marks));
        for (span, label) in elsewhere {
            group = group.elements(self.snippet(&[(AnnotationKind::Context, *span, label)]));
        }
        if let Some(position) = &diagnostic.data_position {
            let origin = Origin::path(self.path(&position.file));
            group = group.element(origin.line(position.line).char_column(position.column));
        }
        group = group.elements(diagnostic.hints.iter().map(|hint| Level::HELP.message(printable(hint))));
        let summary =
            Vec::from_iter([&diagnostic.message].into_iter().chain(&diagnostic.hints).map(|it| printable(it)));
        Report {
            severity: diagnostic.severity,
            summary: summary.join("\n"),
            position: self.sources.position(span),
            styled: Renderer::styled().render(&[group]),
        }
    }

    fn focused(&self, diagnostic: &Diagnostic) -> Option<Span> {
        let (focus, (_, text)) = (diagnostic.focus.as_deref()?, self.sources.get(diagnostic.span.file)?);
        let start = text.get(diagnostic.span.range())?.find(focus)?;
        Some(diagnostic.span.slice(start..start + focus.len()))
    }

    /// Marks in one file.
    fn snippet(&self, marks: &[(AnnotationKind, Span, &str)]) -> Option<Snippet<'a, Annotation<'a>>> {
        let (path, text) = self.sources.get(marks.first()?.1.file)?;
        let annotations = marks.iter().map(|(kind, span, label)| {
            let start = text.floor_char_boundary(span.start as usize);
            let marked = &text[start..text.floor_char_boundary(span.end as usize).max(start)];
            // The first line of a long span says where it is, without burying the hint.
            let end = start + marked.lines().next().unwrap_or_default().len();
            kind.span(start..end).label((!label.is_empty()).then(|| printable(label)))
        });
        Some(Snippet::source(text).path(self.path(path.as_str())).annotations(annotations))
    }
}

/// Text from a data file must neither drive the terminal nor flood it.
fn printable(text: &str) -> String {
    const LONGEST_LINE: usize = 600;
    let lines = text.lines().map(|line| {
        let (head, tail) = (line.floor_char_boundary(LONGEST_LINE / 2), line.len().saturating_sub(LONGEST_LINE / 2));
        let line = if line.len() > LONGEST_LINE {
            &format!("{} … {}", &line[..head], &line[line.floor_char_boundary(tail)..])
        } else {
            line
        };
        line.replace(char::is_control, "\u{fffd}")
    });
    lines.collect::<Vec<_>>().join("\n")
}
