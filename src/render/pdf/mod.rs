//! The PDF, through Typst.

use super::OutputFile;
use crate::book::tree::Book;
use crate::diagnostic::Diagnostic;
use crate::project::Templates;

/// Keeps fonts and Typst's work between builds.
#[derive(Default)]
pub struct Cache {}

impl Cache {
    /// `None` after an error.
    pub fn render(
        &mut self,
        _book: &Book,
        _templates: &Templates,
        _diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<OutputFile> {
        None
    }
}
