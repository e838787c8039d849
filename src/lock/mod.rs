//! `repgen.lock`: each data file's checksum and every result, so that CI notices when a number changes.
//!
//! The ordinary edition is at the top. Others have the same shape, below `profiles.NAME` and `students.ID`.

mod compare;
mod contents;
mod text;

use serde_json::{Value as Json, json};

use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span};
use crate::engine::Results;
use crate::project::{InputPath, Inputs, Source};
pub use text::FILE_NAME;
use text::{PROFILES, STUDENTS};

/// Which edition a part of the lock is about.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    pub profile: Option<&'a str>,
    pub student: Option<&'a str>,
}

impl<'a> Edition<'a> {
    fn keys(self) -> impl Iterator<Item = &'a str> {
        let steps = [(PROFILES, self.profile), (STUDENTS, self.student)];
        steps.into_iter().filter_map(|(table, name)| Some([table, name?])).flatten()
    }

    /// What the lock has of this edition of the project. Lone files in one folder share the lock.
    fn find(self, lock: &Json, lone_stem: Option<&str>) -> Option<Json> {
        let table = self.keys().fold(lock, |outer, key| &outer[key]);
        match lone_stem {
            Some(stem) => table["chapters"].get(stem).map(|own| json!({ "chapters": { stem: own } })),
            None => {
                let parts =
                    contents::PARTS.iter().filter_map(|part| Some((part.to_string(), table.get(part)?.clone())));
                let parts: serde_json::Map<_, _> = parts.collect();
                (!parts.is_empty()).then(|| parts.into())
            }
        }
    }

    fn command(self) -> String {
        let profile = self.profile.map(|profile| format!(" --profile {profile}")).unwrap_or_default();
        format!("repgen lock{profile}{}", if self.student.is_some() { " --each ROSTER" } else { "" })
    }
}

/// A lock that takes in one edition, or those of a roster. It keeps the others that it had.
pub struct Update {
    old: Json,
    new: Json,
}

impl Update {
    /// `edition` is the first. A roster's students replace those that the lock had.
    pub fn begin(inputs: &Inputs, edition: Edition) -> Result<Update> {
        let old = match stored(inputs)? {
            None => json!({}),
            Some(source) => replaceable(&source, inputs)?,
        };
        let mut new = old.clone();
        if edition.student.is_some() {
            let students = table_at(&mut new, Edition { student: None, ..edition }.keys().chain([STUDENTS]));
            for student in students.as_object_mut().into_iter().flat_map(|students| students.values_mut()) {
                match lone_stem(inputs) {
                    Some(stem) => table_at(student, ["chapters"])[stem] = Json::Null,
                    None => *student = Json::Null,
                }
            }
        }
        Ok(Update { old, new })
    }

    /// Numbers that differ only by noise keep their old digits, so that the lock's diff shows real changes.
    pub fn record(&mut self, edition: Edition, results: &Results, tree: &Json, inputs: &Inputs) -> Result<()> {
        let mut own = contents::of(results, tree, inputs, true)?;
        compare::keep_old_digits(&edition.find(&self.old, lone_stem(inputs)).unwrap_or_default(), &mut own);
        let table = table_at(&mut self.new, edition.keys());
        match lone_stem(inputs) {
            Some(stem) => table_at(table, ["chapters"])[stem] = own["chapters"][stem].take(),
            None => contents::PARTS.iter().for_each(|part| table[part] = own[part].take()),
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        text::write(&self.new)
    }
}

fn replaceable(source: &Source, inputs: &Inputs) -> Result<Json> {
    if !text::is_ours(&source.text) {
        return Err(Code::Lock
            .error(format!("`{FILE_NAME}` is in the way: repgen did not write it"))
            .at(Span::new(source.id, 0..0))
            .hint("move or delete it"));
    }
    match (text::parse(source), lone_stem(inputs)) {
        (Ok(old), _) => text::check_format(&old, source).map(|()| old),
        // Locking again is how a book's merge conflict is settled.
        (Err(_), None) => Ok(json!({})),
        (Err(error), Some(_)) => Err(error),
    }
}

/// Makes the tables on the way.
fn table_at<'j, 'k>(mut table: &'j mut Json, keys: impl IntoIterator<Item = &'k str>) -> &'j mut Json {
    let mut keys = keys.into_iter();
    loop {
        if !table.is_object() {
            *table = json!({});
        }
        let Some(key) = keys.next() else { return table };
        table = &mut table[key];
    }
}

/// Compares editions with the lock, which it parses once.
#[derive(Default)]
pub struct Verifier(Option<Result<Json>>);

impl Verifier {
    /// An error for each data file, parameter, model or value that is not as the lock has it.
    pub fn verify(
        &mut self,
        edition: Edition,
        results: &Results,
        tree: &Json,
        inputs: &Inputs,
    ) -> Result<Vec<Diagnostic>> {
        let advice = format!("run `{}`", edition.command());
        let source = stored(inputs)?.ok_or_else(|| {
            Code::Lock.error(format!("`--locked` needs a `{FILE_NAME}`")).hint(format!("{advice}, and commit the file"))
        })?;
        let lock = self.0.get_or_insert_with(|| text::parse(&source)).as_ref().map_err(Diagnostic::clone)?;
        text::check_format(lock, &source)?;
        // The lock has hidden results too, so it serves a profile that only shows more of them.
        let own = edition.find(lock, lone_stem(inputs));
        let new = contents::of(results, tree, inputs, own.is_some())?;
        let old = match own.or_else(|| Edition { profile: None, ..edition }.find(lock, lone_stem(inputs))) {
            None if edition.student.is_some() => {
                let error = Code::Lock.error(format!("`{FILE_NAME}` lacks this row of the roster"));
                return Err(error.hint(format!("{advice}, and commit the file")));
            }
            old => old.unwrap_or_default(),
        };
        let changes = compare::changes(&old, &new).into_iter().map(|change| {
            let chapter = results.stems().position(|stem| Some(stem) == change.chapter.as_deref());
            let defined = chapter
                .filter(|_| change.is_result)
                .and_then(|chapter| results.defined_with_hidden(chapter).find(|defined| defined.name == change.name));
            let span = defined.map_or_else(|| text::find(&source, &change.name), |defined| defined.span);
            change.into_diagnostic().at(span).hint(format!("if this is intended, {advice} and commit {FILE_NAME}"))
        });
        Ok(changes.collect())
    }
}

fn lone_stem(inputs: &Inputs) -> Option<&str> {
    inputs.location().lone_file.as_ref().map(InputPath::stem)
}

pub fn exists(inputs: &Inputs) -> bool {
    inputs.resolve(FileId::NOWHERE, FILE_NAME).and_then(|path| inputs.list(&path)).is_ok_and(|files| !files.is_empty())
}

fn stored(inputs: &Inputs) -> Result<Option<Source>> {
    let path = inputs.resolve(FileId::NOWHERE, FILE_NAME)?;
    if inputs.list(&path)?.is_empty() { Ok(None) } else { inputs.source(&path).map(Some) }
}
