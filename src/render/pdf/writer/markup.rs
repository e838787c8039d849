//! The writer's state, and the pieces of markup that every part of a chapter uses.

use minijinja::{Value, context};
use rustc_hash::FxHashSet;

use super::labels::{self, Labels};
use crate::book::tree::{Inline, Node};
use crate::diagnostic::{Diagnostic, Span};
use crate::render::math::typst::string;
use crate::render::pdf::files::{Files, Mark};
use crate::render::pdf::spec::PDF;
use crate::render::plain;

/// How many levels of sections the contents list.
const CONTENTS_DEPTH: u8 = 2;

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// In the order that they end.
    pub marks: Vec<Mark>,
    pub images: Files,
    /// Entries for the table of contents.
    pub contents: Vec<Value>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How the float that is about to be written stands to the text.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Footing {
    #[default]
    Free,
    /// Some of the text after it must fit too, or the heading would move on without it.
    UnderHeading,
    /// It is all that its heading has to stand on.
    Fixed,
}

pub struct Writer<'a> {
    pub(super) written: Written,
    pub(super) labels: &'a Labels,
    pub(super) anchored: FxHashSet<String>,
    pub(super) stem: &'a str,
    /// Counts the chapters from 1, and keeps the names of their images apart.
    pub(super) file: usize,
    /// The node being written.
    pub(super) span: Span,
    /// How many nodes it is inside.
    pub(super) depth: usize,
    /// How many styles the text being written is inside.
    pub(super) styles: usize,
    /// The level of the chapter's own heading: 0 in an article, and 2 within a part.
    pub(super) level: u8,
    pub(super) lists_contents: bool,
    /// Set while a title is repeated elsewhere, without its notes, links and anchors.
    pub(super) is_echo: bool,
    /// A slide lists its footnotes itself, so that they are fitted with the rest.
    pub(super) is_on_slide: bool,
    /// What an article's tables and figures start their notes with.
    pub(super) notes_label: Option<&'a str>,
    /// How many levels lower than they are its headings are set.
    pub(super) demotion: u8,
    /// Whether a float may still be waiting for its page.
    pub(super) has_floats: bool,
    pub(super) footing: Footing,
}

pub fn optional(text: Option<&str>) -> String {
    text.map_or_else(|| "none".to_owned(), string)
}

pub fn bookmark(number: Option<&str>, title: &[Inline]) -> String {
    string(&plain::numbered(PDF, number, title))
}

impl<'a> Writer<'a> {
    pub fn new(stem: &'a str, labels: &'a Labels) -> Writer<'a> {
        Writer {
            written: Written::default(),
            labels,
            anchored: FxHashSet::default(),
            stem,
            file: 0,
            span: Span::NOWHERE,
            depth: 0,
            styles: 0,
            level: 0,
            lists_contents: false,
            is_echo: false,
            is_on_slide: false,
            notes_label: None,
            demotion: 0,
            has_floats: false,
            footing: Footing::Free,
        }
    }

    pub fn list_in_contents(&mut self, id: &str, depth: i8, number: Option<&str>, title: &[Inline]) {
        if self.lists_contents && depth <= CONTENTS_DEPTH as i8 {
            let target = format!("label({})", string(&labels::name(self.stem, id)));
            let entry = context! { target, depth, number => optional(number), title => self.echo(None, title) };
            self.written.contents.push(entry);
        }
    }

    /// A title as content for the contents or a running head.
    pub fn echo(&self, number: Option<&str>, title: &[Inline]) -> String {
        let mut writer = Writer { is_echo: true, ..Writer::new(self.stem, self.labels) };
        writer.inlines(title);
        let number = number.map(|number| format!("#{}", string(&format!("{number}\u{2002}")))).unwrap_or_default();
        format!("[{number}{}]", writer.written.text)
    }

    /// Like [`Writer::echo`], but cut short if it would not fit in a running head.
    pub fn running_head(&self, number: Option<&str>, title: &[Inline]) -> String {
        const LONGEST: usize = 120;
        let plain = plain::text(PDF, title);
        match plain.char_indices().nth(LONGEST) {
            Some((end, _)) => {
                let words = plain[..end].rsplit_once(' ').map_or(&plain[..end], |(words, _)| words);
                self.echo(number, &[Inline::Text(format!("{words}…"))])
            }
            None => self.echo(number, title),
        }
    }

    pub fn push(&mut self, markup: &str) {
        self.written.text.push_str(markup);
    }

    pub fn marked(&mut self, span: Span, is_raw: bool, write: impl FnOnce(&mut Self)) {
        let start = self.written.text.len();
        write(self);
        self.written.marks.push(Mark { range: start..self.written.text.len(), span, is_raw });
    }

    /// An expression that links can lead to, or `none`.
    pub fn anchor(&mut self, id: Option<&str>) -> String {
        let label = id.map(|id| labels::name(self.stem, id));
        self.anchor_named(label)
    }

    pub fn anchor_named(&mut self, label: Option<String>) -> String {
        let label = label.filter(|label| !self.is_echo && self.anchored.insert(label.clone()));
        label.map_or_else(|| "none".to_owned(), |label| format!("anchor({})", string(&label)))
    }

    /// `[…]`.
    pub fn content(&mut self, inlines: &[Inline]) {
        self.push("[");
        self.inlines(inlines);
        self.push("]");
    }

    pub fn body(&mut self, nodes: &[Node]) {
        self.push("[");
        self.nodes(nodes);
        self.push("]");
    }

    /// `name: […], `, unless there is nothing to say.
    pub fn argument(&mut self, name: &str, inlines: &[Inline]) {
        if !inlines.is_empty() {
            self.push(&format!("{name}: "));
            self.content(inlines);
            self.push(", ");
        }
    }
}
