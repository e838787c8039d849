//! Block bodies: written like YAML, without its traps. A value is text until its key asks for a type.
//!
//! Every span here is relative to the body ([`crate::diagnostic::FileId::BLOCK`]).

mod advice;
mod binding;
mod field;
mod flow;
mod indented;
mod key;
mod params;
#[cfg(test)]
mod tests;
mod typed;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use advice::suggest_word;
pub use binding::{Binding, Bindings, mentions, replace_words, substitute};
pub use field::Field;
pub use key::{Absent, AnyKey, Declaration, Key, Keys, Takes, spellings, takes};
pub use params::{literal, param_name, with_params};

use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::project::Params;

/// Keys in the order written, none twice.
#[derive(Clone, Debug)]
pub struct Map {
    pub span: Span,
    pub entries: Vec<(Spanned<String>, Field)>,
}

/// Lines before the first key stand for the value of `bare_key`.
pub fn parse(body: &str, bare_key: Option<&str>) -> Result<Map> {
    indented::body(&Field::whole(body), bare_key)
}

impl Map {
    fn new(span: Span, entries: Vec<(Spanned<String>, Field)>) -> Result<Map> {
        let mut seen: FxHashMap<&str, Span> = FxHashMap::default();
        for (key, _) in &entries {
            if let Some(first) = seen.insert(&key.value, key.span) {
                return Err(Code::Duplicate
                    .error(format!("`{}` is given twice", key.value))
                    .at(key.span)
                    .related(first, "first given here")
                    .hint("keep one of the two"));
            }
        }
        Ok(Map { span, entries })
    }

    /// With [`Field::bound`] values.
    pub fn bound(&self, bindings: &Bindings) -> Map {
        let entries = self.entries.iter().map(|(key, field)| (key.clone(), field.bound(bindings)));
        Map { span: self.span, entries: entries.collect() }
    }

    /// With values that read `params$name` as that parameter.
    pub fn with_params(mut self, params: Option<&Arc<Params>>) -> Map {
        self.entries.iter_mut().for_each(|(_, field)| field.params = params.cloned());
        self
    }

    pub fn get(&self, key: &str) -> Option<&Field> {
        self.entries.iter().find(|(name, _)| name.value == key).map(|(_, field)| field)
    }

    pub fn require(&self, key: &str) -> Result<&Field> {
        self.get(key).ok_or_else(|| {
            Code::MissingKey.error(format!("`{key}` is missing")).at(self.span).hint(format!("add `{key}: …`"))
        })
    }

    /// `map.read("digits", Field::count)?`
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Field) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// An unknown key is an error that suggests the nearest one. The engine does this for a block's own keys.
    pub fn allow(&self, keys: &[&str]) -> Result<()> {
        self.unknown_keys(keys).next().map_or(Ok(()), Err)
    }

    pub fn unknown_keys(&self, keys: &[&str]) -> impl Iterator<Item = Diagnostic> {
        let unknown = self.entries.iter().map(|(key, _)| key).filter(|key| !keys.contains(&key.value.as_str()));
        unknown.map(move |key| {
            suggest_word(Code::UnknownKey.error(format!("unknown key `{}`", key.value)).at(key.span), &key.value, keys)
        })
    }
}
