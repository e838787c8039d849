//! Puts results into the text; then citations; then numbers and references.

pub mod tree;

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::document::Document;
use crate::engine::Results;
use crate::project::{Config, Inputs};
use tree::Book;

/// Keeps chapters between builds. One that would come out the same is the same `Arc`.
#[derive(Default)]
pub struct Cache {}

impl Cache {
    /// `documents` are the chapters and appendices of `config.contents`, in order. Their own diagnostics, and the
    /// engine's, are not repeated here.
    pub fn assemble(
        &mut self,
        _config: &Config,
        _documents: &[Arc<Document>],
        _results: &Results,
        _inputs: &Inputs,
        _diagnostics: &mut Vec<Diagnostic>,
    ) -> Book {
        todo!()
    }
}
