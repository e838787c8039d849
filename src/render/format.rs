//! What an output format provides.

use bytes::Bytes;

use super::results::Tree;
use crate::book::FormatSpec;
use crate::book::tree::Book;
use crate::diagnostic::Diagnostic;
use crate::math::Formula;
use crate::project::Templates;

#[derive(Debug)]
pub struct Format {
    pub spec: FormatSpec,
    /// Called before the blocks run, so it may start on work of its own.
    pub renderer: fn() -> Box<dyn Renderer>,
    /// Whether `watch` makes it in the background, once the pages are out.
    pub is_slow: bool,
}

/// One lasts for all the builds of a `watch`, so it may keep what it can reuse.
pub trait Renderer: Send {
    /// Told, while the blocks run, of an inline formula that the book will probably show.
    fn foresee(&mut self, _: &Formula) {}

    /// Every file of the format. After an error they are not written.
    fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile>;
}

/// All that renderers see. Nothing in it is hidden, but what [`crate::book::tree::NodeKind::Only`] keeps for others.
pub struct RenderContext {
    pub book: Book,
    pub templates: Templates,
    pub results: Tree,
    /// The published values that an inline value could print. Empty unless LaTeX is written.
    pub values: Vec<PrintedValue>,
}

pub struct PrintedValue {
    /// Its stem.
    pub chapter: String,
    pub name: String,
    pub printed: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputFile {
    /// Below the output folder, with `/` between its parts.
    pub path: String,
    pub bytes: Bytes,
}

impl OutputFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> OutputFile {
        OutputFile { path: path.into(), bytes: bytes.into() }
    }
}
