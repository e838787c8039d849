//! Markdown and block bodies as one tree with source spans.

pub mod body;
mod fence;

use std::sync::Arc;

pub use fence::Fence;

use crate::diagnostic::{Diagnostic, Spanned};
use crate::project::{InputPath, Inputs};

/// One chapter's source, with its includes in place.
#[derive(Debug)]
pub struct Document {
    pub path: InputPath,
    /// Every `{kind name}` fence but those of other languages, in order.
    pub fences: Vec<Fence>,
    /// The expression of every inline value in the prose.
    pub inline_values: Vec<Spanned<String>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Keeps parsed chapters between builds.
#[derive(Default)]
pub struct Cache {}

impl Cache {
    /// Parses the chapters. One whose files are unchanged comes back as the same `Arc`, though its files are
    /// still asked of `inputs`. One that cannot be read is empty, with a diagnostic.
    pub fn load(&mut self, _chapters: &[Spanned<InputPath>], _inputs: &Inputs) -> Vec<Arc<Document>> {
        todo!()
    }
}
