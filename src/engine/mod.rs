//! Names, the graph of blocks, and the cache between builds.

use std::sync::Arc;

use crate::blocks::Shown;
use crate::diagnostic::{Result, Span, Spanned};

/// What a fence puts in its chapter. Spans inside are relative to the fence's body: see `Span::within`.
#[derive(Debug)]
pub struct Placed {
    /// Empty when the block failed.
    pub shown: Arc<Shown>,
    pub failed: bool,
    pub label: Option<Spanned<String>>,
    pub caption: Option<Spanned<String>>,
    pub notes: Option<Spanned<String>>,
    pub echo: bool,
}

/// A book's blocks, all run. Not `Sync`.
pub struct Results<'a> {
    _build: &'a (),
}

impl Results<'_> {
    /// One for each of the chapter's `Document::fences`. An unchanged result is the same `Arc` as in the last build.
    pub fn placed(&self, _chapter: usize) -> &[Arc<Placed>] {
        todo!()
    }

    /// What the inline value `= expression` prints, as literal text. It is cached, so ask on every build.
    pub fn inline(&self, _chapter: usize, _expression: &str, _span: Span) -> Result<Arc<str>> {
        todo!()
    }
}
