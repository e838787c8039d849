//! Builds the tree from pulldown-cmark's events and the tokens.

mod blocks;
mod brackets;
mod chunk;
mod chunk_options;
mod code;
mod front;
mod include;
mod inlines;
mod links;
mod parser;
mod state;
mod tables;

use chunk_options::ChunkDisplay;
pub use parser::parse_phrase;
use state::ChapterState;

use super::chapter::Document;
use crate::diagnostic::Spanned;
use crate::project::{Config, InputPath, Inputs};

pub(super) fn chapter(path: &Spanned<InputPath>, config: &Config, inputs: &Inputs) -> Document {
    let mut chapter = ChapterState { inputs: Some(inputs), chain: vec![path.value.clone()], ..ChapterState::default() };
    chapter.metadata = Some(&config.metadata);
    chapter.is_deck = config.makes_deck(&path.value, false);
    let source = inputs.source(&path.value);
    chapter.files.push((path.value.clone(), source.clone()));
    let (front, blocks) = match source {
        Ok(source) => {
            let (front, start) = front::read(&source, &path.value, config, &mut chapter);
            chapter.chunk_display = ChunkDisplay::of(&front);
            (front, chapter.file(&source, start))
        }
        Err(error) => {
            chapter.diagnostics.push(error.at(path.span));
            Default::default()
        }
    };
    chapter.report_unused_notes();
    Document {
        path: path.value.clone(),
        stem: config.stem_of(&path.value).into(),
        is_deck: chapter.is_deck,
        front,
        blocks,
        fences: chapter.fences,
        inline_values: chapter.inline_values,
        notes: chapter.notes,
        ids: chapter.ids,
        examples: chapter.examples,
        refers_to_sections: chapter.refers_to_sections,
        diagnostics: chapter.diagnostics,
        files: chapter.files,
        metadata: config.metadata.clone(),
    }
}
