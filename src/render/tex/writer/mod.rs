//! The text of the book as LaTeX, with the files that it brings in.

mod floats;
mod inlines;
mod lists;
mod nodes;
mod titles;

use bytes::Bytes;
use indexmap::{IndexMap, IndexSet};

use super::citations::Citations;
use super::counters::Counters;
use super::labels::{Label, Labels, Names};
use super::math::Macros;
use crate::book::tree::Book;
use crate::diagnostic::Span;
use crate::math::Formula;

/// A file for `figures/`, still as SVG or as the author's image.
pub struct Picture {
    pub path: String,
    pub bytes: Bytes,
    pub span: Span,
}

pub struct Writer<'b> {
    book: &'b Book,
    labels: &'b Labels,
    pub citations: Citations<'b>,
    pub macros: Macros,
    counters: Counters,
    /// The path and text of each table and chapter.
    pub inputs: Vec<(String, String)>,
    pub pictures: Vec<Picture>,
    /// The path of each image that has been stored, by its asset's.
    images: IndexMap<String, String>,
    files: Names,
    /// The noun of each theorem's environment, and of `table` and `figure`.
    pub nouns: IndexMap<String, String>,
    /// The level in [`super::counters::HEADINGS`] of the deepest heading with a number.
    pub numbered_depth: Option<usize>,
    has_bibliography: bool,
    /// How many tables and figures of the chapter have had no id to name their files.
    unnamed: usize,
    stem: &'b str,
    span: Span,
    /// What is added to a heading's level.
    level: usize,
    tex: String,
    nesting: Nesting,
}

/// What encloses the text being written.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// In a command's argument, where there can be no `verbatim`, float or displayed heading.
    is_argument: bool,
    /// In a caption or a title, where LaTeX would lose a footnote or a displayed formula.
    is_phrase: bool,
    is_in_float: bool,
    /// How many lists and quotations are open, and how many of them are bulleted and numbered lists.
    lists: usize,
    bulleted: usize,
    numbered: usize,
}

impl<'b> Writer<'b> {
    pub fn new(book: &'b Book, labels: &'b Labels, formulas: &IndexSet<&Formula>) -> Writer<'b> {
        let mut files = Names::default();
        files.claim("figures/characters", "/");
        Writer {
            book,
            labels,
            citations: Citations::of(book),
            macros: Macros::new(formulas),
            counters: Counters::new(!book.is_article),
            inputs: Vec::new(),
            pictures: Vec::new(),
            images: IndexMap::new(),
            files,
            nouns: IndexMap::new(),
            numbered_depth: None,
            has_bibliography: false,
            unnamed: 0,
            stem: book.chapters.first().map_or("", |chapter| &chapter.stem),
            span: Span::NOWHERE,
            level: 0,
            tex: String::new(),
            nesting: Nesting::default(),
        }
    }

    fn push(&mut self, tex: &str) {
        self.tex += tex;
    }

    /// Puts `tex` on lines of its own.
    fn line(&mut self, tex: &str) {
        if tex.is_empty() {
            return;
        }
        self.tex.truncate(self.tex.trim_end_matches(' ').len());
        if !self.tex.is_empty() && !self.tex.ends_with('\n') {
            self.tex.push('\n');
        }
        self.tex.extend([tex.trim_end_matches('\n'), "\n"]);
    }

    fn end_paragraph(&mut self) {
        if !self.tex.is_empty() {
            self.tex.truncate(self.tex.trim_end_matches([' ', '\n']).len());
            self.push("\n\n");
        }
    }

    fn within(&mut self, nesting: Nesting, write: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.nesting, nesting);
        write(self);
        self.nesting = outer;
    }

    /// What `write` writes, which is kept out of the text.
    fn captured(&mut self, nesting: Nesting, write: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.tex);
        self.within(nesting, write);
        std::mem::replace(&mut self.tex, outer)
    }

    fn environment(&mut self, name: &str, arguments: &str, write: impl FnOnce(&mut Self)) {
        self.line(&format!("\\begin{{{name}}}{arguments}"));
        write(self);
        self.tex.truncate(self.tex.trim_end_matches('\n').len());
        self.line(&format!("\\end{{{name}}}"));
    }

    fn find(&self, id: Option<&str>) -> Option<&'b Label> {
        self.labels.find(self.stem, Some(id?))
    }

    /// The `\label` of what LaTeX has just counted. For anything else, a target if a link needs one.
    fn label(&self, id: Option<&str>) -> String {
        match self.find(id) {
            Some(Label { name, number: Some(_), .. }) => format!("\\label{{{name}}}"),
            Some(Label { name, is_used: true, .. }) => format!("\\phantomsection\\label{{{name}}}"),
            _ => String::new(),
        }
    }
}
