//! What the writer holds, and the smallest pieces that it writes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::book::tree::Node;
use crate::diagnostic::{Diagnostic, Span};
use crate::render::html::escape::push_escaped;
use crate::render::html::fragments::{Fragment, FragmentKey, Fragments};
use crate::render::html::search::SearchIndex;
use crate::words::Words;

/// A line of the page's outline.
pub struct OutlineEntry {
    pub level: u8,
    pub id: String,
    pub number: Option<String>,
    pub html: String,
}

pub struct Writer<'a> {
    /// The page being written, or `None` for the book's front matter, which may share a page with a chapter.
    pub(super) stem: Option<&'a str>,
    fragments: &'a Fragments,
    pub(super) words: &'a Words,
    pub(super) html: String,
    /// Set while writing a copy of some text for use inside a link, which cannot hold links, footnotes or ids.
    pub(super) is_label: bool,
    pub(super) is_in_link: bool,
    pub(super) pending_footnotes: BTreeMap<usize, &'a [Node]>,
    pub(super) seen_footnotes: BTreeSet<usize>,
    pub(super) listed_references: BTreeSet<&'a str>,
    pub outline: Vec<OutlineEntry>,
    pub index: SearchIndex,
    pub shown: Vec<Arc<Fragment>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Writer<'a> {
    pub fn new(stem: Option<&'a str>, fragments: &'a Fragments, words: &'a Words, index: SearchIndex) -> Self {
        Writer {
            stem,
            fragments,
            words,
            html: String::new(),
            is_label: false,
            is_in_link: false,
            pending_footnotes: BTreeMap::new(),
            seen_footnotes: BTreeSet::new(),
            listed_references: BTreeSet::new(),
            outline: Vec::new(),
            index,
            shown: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// What `write` writes, kept out of the page.
    pub fn capture(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let page = std::mem::take(&mut self.html);
        write(self);
        self.index.separate();
        std::mem::replace(&mut self.html, page)
    }

    /// Keeps what `write` writes out of the search index.
    pub fn unsearched(&mut self, write: impl FnOnce(&mut Self)) {
        let was_paused = std::mem::replace(&mut self.index.is_paused, true);
        write(self);
        self.index.is_paused = was_paused;
    }

    /// Makes what `write` writes a search result of its own, if it has an id to lead to.
    pub(super) fn passage(&mut self, id: Option<&str>, heading: String, write: impl FnOnce(&mut Self)) {
        let Some(id) = id else {
            self.index.push(&heading);
            self.index.separate();
            return write(self);
        };
        let outer = self.index.start_inner(id, heading);
        write(self);
        self.index.resume(outer);
    }

    pub(super) fn markup(&mut self, html: &str) {
        self.html.push_str(html);
    }

    /// Closes an element that no word runs across.
    pub(super) fn end_block(&mut self, tag: &str) {
        self.html.extend(["</", tag, ">\n"]);
        self.index.separate();
    }

    pub(super) fn text(&mut self, text: &str) {
        push_escaped(&mut self.html, text);
        self.index.push(text);
    }

    /// Text in a span of one of the stylesheet's classes, and a space.
    pub(super) fn tag(&mut self, class: &str, text: &str) {
        self.html.extend(["<span class=\"", class, "\">"]);
        self.text(text);
        self.markup("</span>");
        self.text(" ");
    }

    pub(super) fn fragment(&mut self, key: &FragmentKey, span: Span) {
        let fragment = self.fragments.get(key);
        match &*fragment {
            Ok((html, plain_text)) => {
                self.markup(html);
                self.index.push(plain_text);
            }
            Err(error) => self.diagnostics.push(error.clone().at(span)),
        }
        self.shown.push(fragment);
    }
}
