//! An edition for each row of a roster. One builder makes them all, so whatever they share is computed once.

use indexmap::IndexMap;

use super::answers::Answers;
use super::output::Rendered;
use super::parameters::{Student, normalised};
use super::pipeline::{Analysis, Builder, Built};
use super::roster::Roster;
use crate::diagnostic::{Code, Diagnostic, Severity, Span, in_backticks};
use crate::engine::Results;
use crate::project::{KEY, Origin, Params, fingerprint};
use crate::render::OutputFile;

impl Builder {
    /// Like [`Builder::build`], with each edition's files in a folder of its own.
    pub fn build_each(
        &mut self,
        Roster { students, unreadable }: &Roster,
        mut inspect: impl FnMut(&Analysis, &mut Vec<Diagnostic>),
    ) -> Built {
        let (mut all, mut answers, mut found) = (Built::default(), Answers::default(), Findings::default());
        for student in students {
            self.inputs.begin_build();
            self.choice.student = Some(student.clone());
            let built = self.build(|analysis, diagnostics| {
                answers.add(student, analysis.tree);
                let Analysis { results, .. } = analysis;
                let has_failed = diagnostics.iter().any(|found| found.is_failure() && found.code == Code::UnknownName);
                let is_declared = |name: &str| {
                    chapters(results).any(|(_, own)| own.names().any(|it| normalised(it) == normalised(name)))
                };
                let needed = unreadable.iter().filter(|(name, _)| has_failed || is_declared(name));
                diagnostics.extend(needed.map(|(_, error)| error.clone()));
                if students.len() > 1 && !diagnostics.iter().any(Diagnostic::is_failure) && !uses_roster(results) {
                    diagnostics.push(unused(student));
                }
                inspect(analysis, diagnostics);
            });
            found.add(&student.id, built.diagnostics);
            all.rendered.extend(built.rendered.into_iter().map(|group| in_folder(&student.id, group)));
            all.edition.fingerprint = fingerprint((all.edition.fingerprint, built.edition.fingerprint));
            (all.edition.stems, all.unlisted) = (built.edition.stems, built.unlisted);
        }
        if self.choice.profile.as_deref() == Some(KEY) {
            all.rendered.push(answers.rendered());
        }
        Built { diagnostics: found.into_diagnostics(students.len()), ..all }
    }
}

fn chapters<'a>(results: &'a Results) -> impl Iterator<Item = (usize, &'a Params)> {
    results.parameters.chapters.iter().map(|params| &**params).enumerate()
}

fn uses_roster(results: &Results) -> bool {
    chapters(results).any(|(chapter, params)| {
        let mut cells = params.iter().filter(|(_, param)| param.origin == Origin::Roster);
        cells.any(|(name, _)| results.publishes_param(chapter, name) || results.computes_with(name))
    })
}

fn unused(student: &Student) -> Diagnostic {
    let headings = in_backticks(student.cells.iter().map(|(name, _)| name));
    Code::UnusedRoster
        .warning(format!("nothing uses a column of `{}`, so its editions are all the same", student.roster))
        .hint(format!("its first line is read as the names of parameters: {headings}"))
}

fn in_folder(folder: &str, group: Rendered) -> Rendered {
    let files = group.files.into_iter().map(|file| OutputFile::new(format!("{folder}/{}", file.path), file.bytes));
    Rendered { format: group.format, files: files.collect() }
}

/// Each edition puts its own numbers in a message. So the same fault is known by its severity, its code, its span, and
/// how many such came before it.
#[derive(Default)]
struct Findings<'s>(IndexMap<((Severity, Code, Span), usize), Finding<'s>>);

struct Finding<'s> {
    first: Diagnostic,
    ids: Vec<&'s str>,
    is_same_in_all: bool,
}

impl<'s> Findings<'s> {
    fn add(&mut self, id: &'s str, diagnostics: Vec<Diagnostic>) {
        let mut counts = IndexMap::new();
        for found in diagnostics {
            let kind = (found.severity, found.code, found.span);
            let earlier = *counts.entry(kind).and_modify(|count| *count += 1).or_insert(0);
            let finding = self.0.entry((kind, earlier)).or_insert_with(|| Finding {
                first: found.clone(),
                ids: Vec::new(),
                is_same_in_all: true,
            });
            finding.is_same_in_all &= finding.first == found;
            finding.ids.push(id);
        }
    }

    fn into_diagnostics(self, editions: usize) -> Vec<Diagnostic> {
        let named = |Finding { first, ids, is_same_in_all }| match ids.len() {
            count if count == editions && is_same_in_all => first,
            1 => first.hint(format!("this is in the edition for `{}`", ids[0])),
            count => first.hint(format!("this is in the edition for `{}`, and the like in {} more", ids[0], count - 1)),
        };
        self.0.into_values().map(named).collect()
    }
}
