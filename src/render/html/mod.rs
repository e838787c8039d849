//! The web site.

use super::OutputFile;
use crate::book::tree::Book;
use crate::diagnostic::Diagnostic;
use crate::project::Templates;

/// Keeps pages and formulas between builds. A file that comes out the same is the same buffer.
#[derive(Default)]
pub struct Cache {}

impl Cache {
    /// Every file of the site.
    pub fn render(
        &mut self,
        _book: &Book,
        _templates: &Templates,
        _links_to_pdf: bool,
        _diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<OutputFile> {
        Vec::new()
    }
}
