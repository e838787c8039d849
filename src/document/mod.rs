//! Markdown and block bodies as one tree with source spans.
//!
//! `mask` hides what CommonMark does not know, keeping every offset; pulldown-cmark reads the rest;
//! and `parse` puts the two together.

pub mod ast;
mod attributes;
pub mod body;
mod chapter;
pub mod conditional;
mod fence;
mod front;
pub mod labels;
mod mask;
mod parse;
mod shortcodes;
mod source_map;
mod unsupported;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use attributes::Attributes;
pub use chapter::Document;
pub use fence::Fence;
pub use front::{DECK_FORMATS, Front};
pub use mask::{Substitution, foreign_code_in, substitutions_in};
pub use parse::parse_phrase;
pub use shortcodes::fill_shortcodes;
pub use unsupported::ignored_in_project;

pub use crate::project::boolean;
use crate::project::{Config, InputPath, Inputs};

/// Keeps parsed chapters between builds.
#[derive(Default)]
pub struct Cache {
    documents: FxHashMap<InputPath, Arc<Document>>,
}

impl Cache {
    /// Parses the chapters. One whose files are unchanged comes back as the same `Arc`, though its files are
    /// still asked of `inputs`. One that cannot be read is empty, with a diagnostic.
    pub fn load(&mut self, config: &Config, inputs: &Inputs) -> Vec<Arc<Document>> {
        let chapters = config.sources();
        let is_current = |document: &&Arc<Document>| {
            document.is_current(inputs)
                && document.metadata == config.metadata
                && document.stem == config.stem_of(&document.path)
                && document.is_deck == config.makes_deck(&document.path, document.front.asks_for_slides())
        };
        let kept = |path: &InputPath| self.documents.get(path).filter(is_current).cloned();
        let kept: Vec<_> = chapters.iter().map(|path| (path, kept(&path.value))).collect();
        let finish =
            |(path, kept): (_, Option<_>)| kept.unwrap_or_else(|| Arc::new(parse::chapter(path, config, inputs)));
        // Starting threads costs more than parsing one chapter.
        let documents: Vec<Arc<Document>> = if kept.iter().filter(|(_, kept)| kept.is_none()).count() > 1 {
            kept.into_par_iter().map(finish).collect()
        } else {
            kept.into_iter().map(finish).collect()
        };
        self.documents = documents.iter().map(|document| (document.path.clone(), document.clone())).collect();
        documents
    }
}
