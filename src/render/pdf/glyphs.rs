//! Finds the characters that no font has, which Typst would draw as empty boxes without a word.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use typst::layout::{Frame, FrameItem};
use typst::text::is_default_ignorable;
use typst_layout::PagedDocument;

use super::files::{File, Files};
use super::fonts::Fonts;
use super::origin::locate;
use crate::diagnostic::{Diagnostic, Span};
use crate::render::fonts::missing_glyphs;

/// A chapter in another script would otherwise get a warning for every paragraph.
const MOST_WARNINGS: usize = 10;

pub fn missing(document: &PagedDocument, files: &Files, fonts: &Fonts) -> Vec<Diagnostic> {
    let mut undrawn = BTreeSet::new();
    document.pages().iter().for_each(|page| collect(&page.frame, &mut undrawn));
    undrawn.retain(|character| !fonts.cover(*character));

    let mut by_span: IndexMap<Span, IndexSet<char>> = IndexMap::new();
    for file in files.values() {
        if let File::Image { bytes, span } = file {
            // The words of a drawing are not among the page's glyphs.
            let svg = str::from_utf8(bytes).ok().filter(|text| text.contains("</text>")).unwrap_or_default();
            let is_missing = |c: &char| !c.is_ascii() && !is_default_ignorable(*c) && !fonts.cover(*c);
            let words = svg.split("<text").skip(1).filter_map(|rest| rest.split("</text>").next());
            for character in words.flat_map(str::chars).filter(is_missing) {
                by_span.entry(*span).or_default().insert(character);
            }
        }
        let text = file.text().filter(|_| !undrawn.is_empty()).unwrap_or_default();
        for (at, character) in text.char_indices().filter(|(_, character)| undrawn.contains(character)) {
            if let Some(origin) = locate(file, at..at + character.len_utf8()) {
                by_span.entry(origin.span).or_default().insert(character);
            }
        }
    }
    undrawn.retain(|character| by_span.values().all(|located| !located.contains(character)));
    if !undrawn.is_empty() {
        by_span.entry(Span::NOWHERE).or_default().extend(undrawn);
    }

    let mut warnings: Vec<_> =
        by_span.iter().take(MOST_WARNINGS).map(|(span, lacking)| warning(lacking).at(*span)).collect();
    if let Some(last) = warnings.last_mut().filter(|_| by_span.len() > MOST_WARNINGS) {
        last.hints.push(format!("glyphs are missing in {} more places", by_span.len() - MOST_WARNINGS));
    }
    warnings
}

fn collect(frame: &Frame, undrawn: &mut BTreeSet<char>) {
    for (_, item) in frame.items() {
        match item {
            FrameItem::Group(group) => collect(&group.frame, undrawn),
            FrameItem::Text(text) => {
                let boxes = text.glyphs.iter().filter(|glyph| glyph.id == 0);
                undrawn.extend(boxes.filter_map(|glyph| text.text.get(glyph.range())).flat_map(str::chars));
            }
            _ => {}
        }
    }
}

fn warning(lacking: &IndexSet<char>) -> Diagnostic {
    let lacking = Vec::from_iter(lacking.iter().copied());
    missing_glyphs("the PDF", &lacking).on_text(String::from_iter(lacking.first()))
}
