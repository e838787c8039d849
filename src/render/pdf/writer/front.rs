//! Titles, authors and abstracts, as the arguments of the functions in `titles.typ`.

use super::markup::{Writer, optional};
use crate::book::tree::{Author, FrontMatter, Inline, Inlines};
use crate::render::math::typst::string;
use crate::render::pdf::spec::PDF;
use crate::render::plain;
use crate::words::Words;

const ASTERISK: &str = "∗";

/// A title slide has room for the names alone.
pub fn for_slide(front: &FrontMatter) -> FrontMatter {
    let authors = front.names().into_iter().map(|name| Author { name: name.into(), ..Author::default() }).collect();
    FrontMatter { authors, thanks: Vec::new(), keywords: Vec::new(), jel: Vec::new(), ..front.clone() }
}

/// A long title up to its colon or question mark, for an article's running head.
pub fn short_title(title: &[Inline]) -> Inlines {
    const LONGEST: usize = 60;
    let text = plain::text(PDF, title);
    let end = [(": ", 0), ("? ", 1), (" — ", 0)].iter().filter_map(|(sign, kept)| Some(text.find(sign)? + kept)).min();
    match end.filter(|_| text.chars().count() > LONGEST) {
        Some(end) => vec![Inline::Text(text[..end].into())],
        None => title.to_vec(),
    }
}

impl Writer<'_> {
    pub(super) fn front(&mut self, front: &FrontMatter, words: &Words) {
        let mut notes = Vec::new();
        if !front.title.is_empty() || !front.thanks.is_empty() {
            self.push("title: [");
            self.inlines(&front.title);
            self.symbol_note(front.thanks.clone(), &mut notes);
            self.push("], ");
        }
        self.argument("subtitle", &front.subtitle);
        self.push("authors: (");
        for author in &front.authors {
            match author.footnote() {
                note if note.is_empty() => self.push(&string(&author.name)),
                note => {
                    self.push(&format!("[#{}", string(&author.name)));
                    self.symbol_note(note, &mut notes);
                    self.push("]");
                }
            }
            self.push(", ");
        }
        self.push(&format!("), date: {}", optional(front.date.as_deref())));
        if !front.summary.is_empty() {
            self.push(", summary: ");
            self.body(&front.summary);
        }
        let subjects = front.subjects(words);
        if !subjects.is_empty() {
            let lines = subjects.iter().map(|(label, text)| format!("({}, {}), ", string(label), string(text)));
            self.push(&format!(", subjects: ({})", lines.collect::<String>()));
        }
    }

    /// Authors of whom the same is said share a note.
    fn symbol_note(&mut self, text: Inlines, earlier: &mut Vec<Inlines>) {
        if let Some(index) = earlier.iter().position(|note| *note == text) {
            self.push(&format!("#super({})", string(&plain::note_mark(index, ASTERISK))));
        } else if !text.is_empty() {
            self.push(&format!("#note({})", string(&plain::note_mark(earlier.len(), ASTERISK))));
            self.content(&text);
            earlier.push(text);
        }
    }
}
