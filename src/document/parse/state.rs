//! The state that lasts through a whole chapter.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::chunk_options::ChunkDisplay;
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::document::ast::Block;
use crate::document::attributes::Attributes;
use crate::document::fence::Fence;
use crate::document::shortcodes::fill_shortcodes;
use crate::document::unsupported;
use crate::project::{InputPath, Inputs, Metadata, Source};

/// How deeply lists, quotes, divs, includes and styles may nest.
pub const DEEPEST: usize = 32;

/// What is collected while a chapter and its includes are parsed.
#[derive(Default)]
pub struct ChapterState<'a> {
    pub inputs: Option<&'a Inputs>,
    pub metadata: Option<&'a Metadata>,
    pub is_deck: bool,
    pub fences: Vec<Fence>,
    pub inline_values: Vec<Spanned<String>>,
    pub notes: IndexMap<String, Spanned<Vec<Block>>>,
    pub called_notes: BTreeSet<String>,
    pub ids: BTreeSet<String>,
    /// How many items of example lists there have been, and the numbers of those with labels.
    pub example_count: u64,
    pub examples: BTreeMap<String, u64>,
    pub refers_to_sections: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub files: Vec<(InputPath, Result<Source>)>,
    /// The files being read, outermost first.
    pub chain: Vec<InputPath>,
    /// Those that have had their warning about code that is not run.
    pub warned_files: BTreeSet<InputPath>,
    pub chunk_display: ChunkDisplay,
    /// The classes and options that have had their warning.
    pub unsupported_names: BTreeSet<String>,
    pub depth: usize,
    /// Once a limit is passed, nothing more is read.
    pub refused: bool,
}

impl ChapterState<'_> {
    pub fn is_in_quarto(&self) -> bool {
        self.chain.last().is_some_and(|path| matches!(path.extension().as_str(), "qmd" | "rmd"))
    }

    /// Code with the project's variables filled in. Any other shortcode stays as typed.
    pub fn shown_code(&self, code: &str) -> String {
        fill_shortcodes(code, |name, key| self.metadata.filter(|_| name == "var")?.variables.quoted(key))
    }

    /// The number of the next example. A label that has one keeps it.
    pub fn example(&mut self, label: String) -> u64 {
        if let Some(number) = self.examples.get(&label) {
            return *number;
        }
        self.example_count += 1;
        if !label.is_empty() {
            self.examples.insert(label, self.example_count);
        }
        self.example_count
    }

    pub fn refuse(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.refused, true) {
            self.diagnostics.push(error);
        }
    }

    pub fn refuse_depth(&mut self, span: Span) {
        let error = Code::Limit.error(format!("the text is nested more than {DEEPEST} levels deep"));
        self.refuse(error.at(span).hint("look for a `:::` or a bracket that is never closed"));
    }

    pub fn descend(&mut self, span: Span) {
        self.depth += 1;
        if self.depth > DEEPEST {
            self.refuse_depth(span);
        }
    }

    pub fn record_attributes(&mut self, attributes: &Attributes, span: Span) {
        self.ids.extend(attributes.id.clone());
        for (name, warning) in unsupported::in_attributes(attributes, self.is_deck, span) {
            self.warn_once(name, warning);
        }
    }

    pub fn warn_once(&mut self, name: &str, warning: Diagnostic) {
        if self.unsupported_names.insert(name.into()) {
            self.diagnostics.push(warning);
        }
    }

    pub fn report_unused_notes(&mut self) {
        // The caption of a block may call a note too.
        let in_fence = |name: &str| self.fences.iter().any(|fence| fence.body.contains(&format!("[^{name}]")));
        let unused = self.notes.iter().filter(|(name, _)| !self.called_notes.contains(*name)).take(100);
        for (name, note) in unused.filter(|(name, _)| !self.refused && !in_fence(name)) {
            let warning = Code::UnusedFootnote.warning(format!("the footnote `{name}` is never used")).at(note.span);
            self.diagnostics.push(warning.hint(format!("call it with `[^{name}]`, or delete it")));
        }
    }
}
