//! Keys with their values.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::advice::suggest_word;
use super::field::{Bindings, Field};
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::project::Params;

/// Keys in the order written, none twice.
#[derive(Clone, Debug)]
pub struct Map {
    pub span: Span,
    pub entries: Vec<(Spanned<String>, Field)>,
}

impl Map {
    pub(super) fn new(span: Span, entries: Vec<(Spanned<String>, Field)>) -> Result<Map> {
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

    pub fn empty(span: Span) -> Map {
        Map { span, entries: Vec::new() }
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
