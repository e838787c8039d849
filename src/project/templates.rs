//! The embedded templates, with a project's own files in front of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};

use super::inputs::{Inputs, Source};
use super::stamp::fingerprint;
use crate::control::guard::{ENDLESS_HINT, Job};
use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span, nearest};
use crate::words::Words;

static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The folders whose templates a project may override.
const KINDS: [&str; 4] = ["html", "prose", "tex", "typst"];

/// Rewords phrases of the catalogue.
const WORDS_FILE: &str = "words.toml";

/// The steps that one page or interpretation may take, where a project has templates of its own.
const FUEL: u64 = 20_000_000;

/// Names are paths below `templates/`, such as `html/page.html`.
#[derive(Clone, Debug, Default)]
pub struct Templates {
    overrides: Arc<BTreeMap<String, Source>>,
    words: Words,
    /// So that an endless loop runs once, and not for each page.
    out_of_fuel: Arc<OnceLock<Diagnostic>>,
}

impl Templates {
    /// Reads the project's `templates/` folder. `lang` is the book's language.
    pub fn load(inputs: &Inputs, lang: &str, diagnostics: &mut Vec<Diagnostic>) -> Result<Templates> {
        let built_in: Vec<&str> =
            KINDS.iter().flat_map(|kind| Templates::embedded(kind)).map(|(name, _)| name).chain([WORDS_FILE]).collect();
        let mut overrides = BTreeMap::new();
        for path in inputs.list(&inputs.resolve(FileId::NOWHERE, "templates")?)? {
            let Some(name) = path.as_str().strip_prefix("templates/") else { continue };
            // `page.html` alone stands for `html/page.html`, where only one template has that name.
            let mut namesakes = built_in.iter().filter(|known| known.ends_with(&format!("/{name}")));
            let name = namesakes.next().filter(|_| namesakes.next().is_none()).map_or(name, |known| known);
            let is_built_in = built_in.contains(&name);
            match inputs.source(&path) {
                Ok(source) => {
                    if let Some(meant) = nearest(name, built_in.iter().copied()).filter(|meant| is_slip(name, meant)) {
                        let message = format!("`{path}` replaces no template; did you mean `templates/{meant}`?");
                        diagnostics.push(Code::UnknownTemplate.warning(message).at(Span::new(source.id, 0..0)));
                    }
                    overrides.insert(name.to_owned(), source);
                }
                Err(error) if is_built_in => diagnostics.push(error),
                Err(_) => {}
            }
        }
        let mut words = Words::new(lang);
        if let Some(source) = overrides.get(WORDS_FILE) {
            diagnostics.extend(reword(&mut words, source));
        }
        Ok(Templates { overrides: Arc::new(overrides), words, out_of_fuel: Arc::default() })
    }

    pub fn words(&self) -> &Words {
        &self.words
    }

    /// The names and contents of the built-in files below a folder, sorted.
    pub fn embedded(folder: &str) -> Vec<(&'static str, &'static [u8])> {
        let entries = EMBEDDED.get_dir(folder).map(Dir::entries).unwrap_or_default();
        let files = entries.iter().flat_map(|entry| {
            let name = entry.path().to_str().unwrap_or_default();
            entry.as_file().map_or_else(|| Templates::embedded(name), |file| vec![(name, file.contents())])
        });
        files.collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.overrides.get(name) {
            Some(source) => Some(&source.text),
            None => EMBEDDED.get_file(name)?.contents_utf8(),
        }
    }

    /// The project's own template of that name.
    pub fn source(&self, name: &str) -> Option<&Source> {
        self.overrides.get(name)
    }

    /// The built-in templates below a folder, and the project's own, sorted.
    pub fn names(&self, folder: &str) -> BTreeSet<&str> {
        let own = self.overrides.keys().map(String::as_str).filter(|name| Path::new(name).starts_with(folder));
        Templates::embedded(folder).into_iter().map(|(name, _)| name).chain(own).collect()
    }

    /// Changes when the words do, or an override whose name starts with `prefix`.
    pub fn fingerprint(&self, prefix: &str) -> u64 {
        let overrides = self.overrides.iter().filter(|(name, _)| name.starts_with(prefix));
        fingerprint((&self.words, overrides.map(|(name, source)| (name, &source.text)).collect::<Vec<_>>()))
    }

    /// Loads templates on first use. It escapes only in `.html` files.
    pub fn environment(&self) -> Environment<'static> {
        let mut environment = Environment::new();
        environment.set_fuel((!self.overrides.is_empty()).then_some(FUEL));
        let templates = self.clone();
        environment.set_loader(move |name| Ok(templates.text(name).map(str::to_owned)));
        environment.add_global("words", Value::from(Serde(self.words.by_area())));
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment
            .set_auto_escape_callback(|name| if name.ends_with(".html") { AutoEscape::Html } else { AutoEscape::None });
        environment
    }

    /// Runs the templates of a folder, and stops any of the project's own that does not end.
    pub fn run<T>(&self, folder: &str, render: impl FnOnce() -> std::result::Result<T, minijinja::Error>) -> Result<T> {
        let own = self.overrides.iter().filter(|(name, _)| Path::new(name).starts_with(folder) || !name.contains('/'));
        let loops = own.filter_map(|(_, source)| {
            let start = ["for ", "macro ", "set "].iter().find_map(|word| first_tag(&source.text, word))?;
            Some(Span::new(source.id, start..source.text.len()))
        });
        let places: Vec<Span> = loops.collect();
        let job = (!places.is_empty()).then(|| {
            let key = fingerprint((folder, self.fingerprint(folder)));
            Job { key, subject: "this template", places, allowance: Some(Duration::ZERO) }.start()
        });
        job.iter().try_for_each(|job| job.proceed())?;
        if let Some(error) = self.out_of_fuel.get() {
            return Err(error.clone());
        }
        render().map_err(|error| self.diagnostic(&error))
    }

    /// Points at the line of the project's template that failed.
    fn diagnostic(&self, error: &minijinja::Error) -> Diagnostic {
        let mut error = error;
        while let Some(cause) = std::error::Error::source(error).and_then(|cause| cause.downcast_ref()) {
            error = cause;
        }
        let name = error.name().unwrap_or_default();
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        let span = self.overrides.get(name).map(|source| Span::new(source.id, error.range().unwrap_or(0..0)));
        if error.kind() == ErrorKind::OutOfFuel {
            let message = format!("the template `{name}` was stopped, since it had not ended after {FUEL} steps");
            let stopped = Code::Limit.error(message).hint(ENDLESS_HINT);
            return self.out_of_fuel.get_or_init(|| stopped.at(span.unwrap_or(Span::NOWHERE))).clone();
        }
        Code::Template
            .error(format!("in the template `{name}`: {}{detail}", error.kind()))
            .at(span.unwrap_or(Span::NOWHERE))
    }
}

/// Where the first `{% word` starts.
fn first_tag(text: &str, word: &str) -> Option<usize> {
    let mut tags = text.match_indices("{%").map(|(start, _)| start);
    tags.find(|start| text[start + 2..].trim_start_matches(['-', '+', ' ', '\n']).starts_with(word))
}

/// Applies `words.toml`, and gives its errors.
fn reword(words: &mut Words, source: &Source) -> Vec<Diagnostic> {
    let areas: BTreeMap<String, BTreeMap<toml::Spanned<String>, String>> = match toml::from_str(&source.text) {
        Ok(areas) => areas,
        Err(error) => {
            let span = Span::new(source.id, error.span().unwrap_or(0..0));
            return vec![Code::Syntax.error(error.message().trim()).at(span).hint("`repgen words` prints a model")];
        }
    };
    let mut errors = Vec::new();
    for (area, phrases) in &areas {
        for (key, text) in phrases {
            if let Err(error) = words.set(area, key.get_ref(), text) {
                errors.push(error.at(Span::new(source.id, key.span())));
            }
        }
    }
    errors
}

/// A file of another name may be the project's own, for its templates to include.
fn is_slip(name: &str, meant: &str) -> bool {
    name != meant && strsim::osa_distance(&name.to_lowercase(), meant) <= 1
}
