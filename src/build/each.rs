//! An edition for each row of a roster. One builder makes them all, so whatever they share is computed once.

use indexmap::IndexMap;

use super::answers::Answers;
use super::output::Rendered;
use super::parameters::Student;
use super::pipeline::{Analysis, Builder, Built};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::project::{KEY, fingerprint};
use crate::render::OutputFile;

impl Builder {
    /// Like [`Builder::build`], with each edition's files in a folder of its own.
    pub fn build_each(
        &mut self,
        students: &[Student],
        mut inspect: impl FnMut(&Analysis, &mut Vec<Diagnostic>),
    ) -> Built {
        let (mut all, mut answers, mut found) = (Built::default(), Answers::default(), Findings::default());
        for student in students {
            self.inputs.begin_build();
            self.choice.student = Some(student.clone());
            let built = self.build(|analysis, diagnostics| {
                answers.add(student, analysis.tree);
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

fn in_folder(folder: &str, group: Rendered) -> Rendered {
    let files = group.files.into_iter().map(|file| OutputFile::new(format!("{folder}/{}", file.path), file.bytes));
    Rendered { format: group.format, files: files.collect() }
}

/// Editions word one fault with their own numbers, so a fault is known by its kind, its place and its turn there.
#[derive(Default)]
struct Findings<'s>(IndexMap<(Severity, Code, Span, usize), Finding<'s>>);

struct Finding<'s> {
    first: Diagnostic,
    ids: Vec<&'s str>,
    is_same_in_all: bool,
}

impl<'s> Findings<'s> {
    fn add(&mut self, id: &'s str, diagnostics: Vec<Diagnostic>) {
        let mut turns = IndexMap::new();
        for found in diagnostics {
            let turn =
                *turns.entry((found.severity, found.code, found.span)).and_modify(|turn| *turn += 1).or_insert(0);
            let finding = self.0.entry((found.severity, found.code, found.span, turn)).or_insert_with(|| Finding {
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
