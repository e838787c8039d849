//! A parsed chapter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::ast;
use super::fence::Fence;
use super::front::Front;
use crate::diagnostic::{Diagnostic, FileId, Result, Spanned};
use crate::project::{InputPath, Inputs, Metadata, Source};

/// One chapter's source, with its includes in place.
#[derive(Debug)]
pub struct Document {
    pub path: InputPath,
    /// The name of its page.
    pub stem: String,
    pub is_deck: bool,
    pub front: Front,
    pub blocks: Vec<ast::Block>,
    /// Every `{kind name}` fence but those of other languages, in order.
    pub fences: Vec<Fence>,
    /// The expression of every inline value in the prose.
    pub inline_values: Vec<Spanned<String>>,
    /// The footnotes that `[^name]` calls.
    pub notes: IndexMap<String, Spanned<Vec<ast::Block>>>,
    /// The ids that the author wrote, which automatic ones must avoid.
    pub ids: BTreeSet<String>,
    /// The number of each `(@label)`.
    pub examples: BTreeMap<String, u64>,
    pub refers_to_sections: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// Each file that was asked for, the chapter's own first, and the answer.
    pub(super) files: Vec<(InputPath, Result<Source>)>,
    pub(super) metadata: Arc<Metadata>,
}

impl Document {
    /// Whether its own file could be read.
    pub fn was_read(&self) -> bool {
        self.files.first().is_some_and(|(_, source)| source.is_ok())
    }

    /// Its own file and those that it includes.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().filter_map(|(_, source)| Some(source.as_ref().ok()?.id))
    }

    pub(super) fn is_current(&self, inputs: &Inputs) -> bool {
        self.was_read()
            && self.files.iter().all(|(path, then)| match (then, &inputs.source(path)) {
                (Ok(then), Ok(now)) => {
                    then.id == now.id && (Arc::ptr_eq(&then.text, &now.text) || then.text == now.text)
                }
                (Err(then), Err(now)) => then == now,
                _ => false,
            })
    }
}
