//! What a project consists of.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::credits::Credits;
use super::layout::LayoutSettings;
use super::metadata::{Header, Metadata};
use super::params::Declared;
use super::path::InputPath;
use crate::diagnostic::{Code, Spanned};

/// One line of the book's contents.
#[derive(Clone, Debug, PartialEq)]
pub enum ContentsEntry {
    /// The heading of the chapters that follow, as Markdown.
    Part(Spanned<String>),
    Chapter(Spanned<InputPath>),
    Appendix(Spanned<InputPath>),
    /// Slides that draw on the book without being a part of it. They come last.
    Deck(Spanned<InputPath>),
}

/// A project's settings. A project of one source file has the defaults, and that file as its only chapter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// The name of the project's folder or file, which the PDF takes.
    pub name: String,
    /// Whether it has chapters. Otherwise it is an article, whose files run on as one text.
    pub is_book: bool,
    /// Whether it is a source file with no `repgen.toml`.
    pub is_lone: bool,
    pub title: Option<Spanned<String>>,
    pub subtitle: Option<Spanned<String>>,
    pub credits: Credits,
    /// The abstract.
    pub summary: Option<Spanned<String>>,
    pub layout: LayoutSettings,
    pub date: Option<String>,
    pub lang: Option<String>,
    pub paper: Option<Spanned<String>>,
    pub contents: Vec<ContentsEntry>,
    /// The chapters that open a part, and give it their title.
    pub part_pages: Vec<InputPath>,
    /// The names of the pages whose sources share a stem.
    pub long_stems: BTreeMap<InputPath, String>,
    pub metadata: Arc<Metadata>,
    /// The profiles whose content is shown though the command does not name them.
    pub default_profiles: Vec<String>,
    pub headers: Vec<Header>,
    pub bibliography: Vec<Spanned<InputPath>>,
    /// The name of a built-in style, or the path of a `.csl` file.
    pub csl: Option<Spanned<String>>,
    pub macros: Option<Spanned<InputPath>>,
    /// Font files, or folders of them.
    pub fonts: Vec<Spanned<InputPath>>,
    /// The Word file that gives the styles.
    pub reference_doc: Option<Spanned<String>>,
    pub number_sections: Option<bool>,
    pub provenance: bool,
    /// The command whose conventions models follow.
    pub like: Option<Spanned<String>>,
    pub memory: Option<u64>,
    /// The warnings that are neither shown nor counted.
    pub allow: Vec<Code>,
    pub declared: Declared,
    /// The chapters and appendices that the profile puts between the ordinary ones, which keep their numbers.
    pub inserted: Vec<InputPath>,
    /// The kinds of theorem that are numbered in one series.
    pub shared_counter: Vec<Spanned<String>>,
}

impl Config {
    /// The chapters, appendices and decks, in order.
    pub fn sources(&self) -> Vec<Spanned<InputPath>> {
        let sources = self.contents.iter().filter_map(|entry| match entry {
            ContentsEntry::Part(_) => None,
            ContentsEntry::Chapter(path) | ContentsEntry::Appendix(path) | ContentsEntry::Deck(path) => {
                Some(path.clone())
            }
        });
        sources.collect()
    }

    /// The name of a source's page.
    pub fn stem_of<'a>(&'a self, source: &'a InputPath) -> &'a str {
        self.long_stems.get(source).map_or(source.stem(), String::as_str)
    }

    /// A book lists its decks, and a lone file asks to be one in its front matter.
    pub fn makes_deck(&self, path: &InputPath, asks_for_slides: bool) -> bool {
        let is_listed = |entry: &ContentsEntry| matches!(entry, ContentsEntry::Deck(deck) if deck.value == *path);
        if self.is_lone { asks_for_slides } else { self.contents.iter().any(is_listed) }
    }
}
