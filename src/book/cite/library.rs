//! The works in the bibliography files, each parsed when it is first cited.

use std::sync::Arc;

use hayagriva::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bibtex::{self, Parsed, Part};
use super::csl_json;
use super::fields::{FieldReader, Fields, Language};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::project::Source;

/// How far abbreviations and `crossref` may lead, so that a circle of them ends.
const DEEPEST: usize = 3;
const LONGEST_EXPANSION: usize = 10_000;

#[derive(Clone)]
pub struct File {
    pub source: Source,
    pub is_csl: bool,
}

#[derive(Default)]
pub struct Library {
    files: Vec<Source>,
    /// The errors of the files that gave no works.
    pub unreadable: Vec<Diagnostic>,
    language: Language,
    works: IndexMap<String, StoredWork, FxBuildHasher>,
    /// By name, in lower case.
    abbreviations: FxHashMap<String, Span>,
}

struct StoredWork {
    span: Span,
    /// The entry for a CSL item, whose span is only its id.
    converted: Option<String>,
    /// A later entry with the same key and other text.
    duplicate: Option<Span>,
    loaded: Option<Box<Loaded>>,
}

struct Loaded {
    entry: Option<Entry>,
    diagnostics: Vec<Diagnostic>,
}

impl Library {
    pub fn new(files: Vec<File>, language: &Language) -> Library {
        let sources = files.iter().map(|file| file.source.clone()).collect();
        let mut library = Library { files: sources, language: language.clone(), ..Library::default() };
        for File { source, is_csl } in &files {
            if *is_csl {
                let entries = csl_json::entries(source).map_err(|error| library.unreadable.push(error));
                for (key, entry) in entries.unwrap_or_default() {
                    library.add(&key.value, key.span, Some(entry));
                }
                continue;
            }
            for record in bibtex::records(&source.text) {
                let span = Span::new(source.id, record.range);
                match record.is_abbreviation {
                    true => _ = library.abbreviations.insert(record.key.to_lowercase(), span),
                    false => library.add(record.key, span, None),
                }
            }
        }
        library
    }

    fn add(&mut self, key: &str, span: Span, converted: Option<String>) {
        let work = StoredWork { span, converted, duplicate: None, loaded: None };
        let differs = self
            .works
            .get(key)
            .is_some_and(|first| !self.bibtex(first).split_whitespace().eq(self.bibtex(&work).split_whitespace()));
        let first = self.works.entry(key.into()).or_insert(work);
        first.duplicate = first.duplicate.or(differs.then_some(span));
    }

    fn bibtex<'a>(&'a self, work: &'a StoredWork) -> &'a str {
        work.converted.as_deref().unwrap_or_else(|| self.text(work.span))
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn is_of(&self, files: &[File], language: &Language) -> bool {
        let is_same = |(own, File { source: file, .. }): (&Source, &File)| {
            own.id == file.id && (Arc::ptr_eq(&own.text, &file.text) || own.text == file.text)
        };
        self.language == *language && self.files.len() == files.len() && self.files.iter().zip(files).all(is_same)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.works.keys().map(String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.works.contains_key(key)
    }

    /// A work that has been loaded.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.works.get(key)?.loaded.as_ref()?.entry.as_ref()
    }

    /// The kind and the fields of a work, with those that it inherits.
    pub fn record(&self, key: &str) -> Option<(String, Fields)> {
        let parsed = bibtex::parse(self.bibtex(self.works.get(key)?)).ok()?;
        Some((parsed.kind.clone(), self.fields(&parsed, DEEPEST, &mut Vec::new())))
    }

    pub fn load(&mut self, keys: &IndexSet<&str>, diagnostics: &mut Vec<Diagnostic>) {
        for key in keys {
            let Some((index, _, work)) = self.works.get_full(*key) else { continue };
            if work.loaded.is_none() {
                self.works[index].loaded = Some(Box::new(self.parse(key, work)));
            }
            diagnostics.extend(self.works[index].loaded.iter().flat_map(|loaded| loaded.diagnostics.iter().cloned()));
        }
    }

    fn text(&self, span: Span) -> &str {
        self.files.iter().find(|file| file.id == span.file).map_or("", |file| &file.text[span.range()])
    }

    /// A field that cannot be read is left out with a warning, so that the work can still be cited.
    fn parse(&self, key: &str, work: &StoredWork) -> Loaded {
        let mut diagnostics = Vec::new();
        let start = work.span.slice(0..1);
        if let Some(duplicate) = work.duplicate {
            let warning =
                Code::DuplicateWork.warning(format!("two works have the key `{key}`, and the first is cited"));
            let warning = warning.at(duplicate.slice(0..1)).related(start, "the first");
            diagnostics.push(warning.hint("delete or rename one of them"));
        }
        let parsed = match bibtex::parse(self.bibtex(work)) {
            Ok(parsed) => parsed,
            Err(error) => {
                let is_at_end = error.span.start >= self.text(work.span).trim_end().len();
                let error = Code::Bibliography
                    .error(format!("cannot read the entry `{key}`: {}", error.kind))
                    .at(if is_at_end { start } else { work.span.slice(error.span) });
                diagnostics.push(error.hint("each field is `name = {value},` and the entry ends with `}`"));
                return Loaded { entry: None, diagnostics };
            }
        };
        let mut undefined = Vec::new();
        let fields = self.fields(&parsed, DEEPEST, &mut undefined);
        let mut reader = FieldReader::new(&fields, &self.language);
        let entry = reader.entry(key, &parsed.kind);
        let is_defined_here = |(name, _): &(String, String)| parsed.fields.iter().any(|field| field.name == *name);
        let left_out = reader.left_out.into_iter().map(|(name, problem)| (name.to_owned(), problem));
        for (name, problem) in undefined.into_iter().filter(is_defined_here).chain(left_out) {
            let field = parsed.fields.iter().find(|field| field.name == name);
            let warning = Code::UnreadableField.warning(format!("the `{name}` of `{key}` is left out: {problem}"));
            let span =
                field.filter(|_| work.converted.is_none()).map_or(start, |field| work.span.slice(field.range.clone()));
            diagnostics.push(warning.at(span).hint("correct the field, or delete it"));
        }
        Loaded { entry: Some(entry), diagnostics }
    }

    /// An entry's own fields, then those that it inherits. `undefined` gets those that use an unknown abbreviation.
    fn fields(&self, parsed: &Parsed, depth: usize, undefined: &mut Vec<(String, String)>) -> Fields {
        let mut fields = Fields::new();
        for field in &parsed.fields {
            match self.expand(&field.parts, DEEPEST) {
                Ok(tex) if tex.trim().is_empty() => {}
                Ok(tex) => drop(fields.entry(field.name.clone()).or_insert(tex)),
                // Every reference manager writes `month = jan`, and some `month = June`.
                Err(name) if field.name == "month" => drop(fields.insert(field.name.clone(), name)),
                Err(name) => undefined.push((field.name.clone(), format!("no `@string` defines `{name}`"))),
            }
        }
        for link in ["crossref", "xdata"].into_iter().filter(|_| depth > 0) {
            let parent = fields.get(link).and_then(|key| bibtex::parse(self.bibtex(self.works.get(key.trim())?)).ok());
            for (name, tex) in parent.map(|parent| self.fields(&parent, depth - 1, undefined)).unwrap_or_default() {
                let is_title = link == "crossref" && matches!(name.as_str(), "title" | "subtitle");
                fields.entry(if is_title { format!("book{name}") } else { name }).or_insert(tex);
            }
        }
        fields
    }

    /// Fails with the name of an abbreviation that is not defined.
    fn expand(&self, parts: &[Part], depth: usize) -> Result<String, String> {
        let mut tex = String::new();
        for part in parts {
            match part {
                Part::Tex(text) => tex += text,
                Part::Abbreviation(name) => {
                    let span = self.abbreviations.get(name).filter(|_| depth > 0 && tex.len() < LONGEST_EXPANSION);
                    let definition =
                        span.and_then(|span| bibtex::parse(self.text(*span)).ok()?.fields.into_iter().next());
                    tex += &self.expand(&definition.ok_or(name)?.parts, depth - 1)?;
                }
            }
        }
        Ok(tex)
    }
}
