//! The embedded templates, with a project's own files in front of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

use super::Source;
use crate::diagnostic::{Diagnostic, Span};

static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Names are paths below `templates/`, such as `html/page.html`.
#[derive(Clone, Debug, Default)]
pub struct Templates {
    overrides: Arc<BTreeMap<String, Source>>,
}

impl Templates {
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.overrides.get(name) {
            Some(source) => Some(&source.text),
            None => EMBEDDED.get_file(name)?.contents_utf8(),
        }
    }

    /// Changes when an override whose name starts with `prefix` does.
    pub fn fingerprint(&self, prefix: &str) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for (name, source) in self.overrides.iter().filter(|(name, _)| name.starts_with(prefix)) {
            std::hash::Hash::hash(&(name, &source.text), &mut hasher);
        }
        hasher.digest()
    }

    /// Loads templates on first use. It escapes only in `.html` files.
    pub fn environment(&self) -> Environment<'static> {
        let mut environment = Environment::new();
        let templates = self.clone();
        environment.set_loader(move |name| Ok(templates.text(name).map(str::to_owned)));
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment
            .set_auto_escape_callback(|name| if name.ends_with(".html") { AutoEscape::Html } else { AutoEscape::None });
        environment
    }

    /// Points at the line of the project's template that failed.
    pub fn diagnostic(&self, error: &minijinja::Error) -> Diagnostic {
        let mut error = error;
        while let Some(cause) = std::error::Error::source(error).and_then(|cause| cause.downcast_ref()) {
            error = cause;
        }
        let name = error.name().unwrap_or_default();
        let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        let span = self.overrides.get(name).map(|source| Span::new(source.id, error.range().unwrap_or(0..0)));
        Diagnostic::error(format!("in the template `{name}`: {}{detail}", error.kind()))
            .at(span.unwrap_or(Span::NOWHERE))
    }
}
