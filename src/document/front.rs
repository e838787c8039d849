//! A chapter's front matter. Keys that neither Quarto nor repgen acts on are the author's own.

use std::ops::Range;

use super::ast::{Block, Heading, Inlines};
use crate::diagnostic::{Code, Diagnostic, Spanned};
use crate::project::{Credits, Declared, Header, LayoutSettings, Yaml};

#[derive(Debug, Default)]
pub struct Front {
    /// With any attributes that end it, as in `title: "Data {#sec-data}"`.
    pub title: Option<Spanned<Heading>>,
    pub subtitle: Inlines,
    pub credits: Credits,
    pub layout: LayoutSettings,
    pub date: Option<String>,
    pub summary: Vec<Block>,
    pub lang: Option<String>,
    pub paper: Option<Spanned<String>>,
    pub bibliography: Vec<Spanned<String>>,
    pub csl: Option<Spanned<String>>,
    pub macros: Vec<Spanned<String>>,
    pub reference_doc: Option<Spanned<String>>,
    pub headers: Vec<Header>,
    pub toc: bool,
    pub provenance: bool,
    /// Whether a deck's lists come an item at a time.
    pub incremental: bool,
    /// Whether all of a deck's slides have smaller type.
    pub smaller: bool,
    pub number_sections: Option<bool>,
    /// Keys of works to list though they are not cited; `*` is all of them.
    pub nocite: Vec<Spanned<String>>,
    /// The warnings that this chapter accepts.
    pub allow: Vec<Code>,
    /// The command whose conventions this chapter's models follow.
    pub like: Option<Spanned<String>>,
    /// The kinds of theorem that are numbered in one series.
    pub shared_counter: Vec<Spanned<String>>,
    /// With those that it inherits from the project.
    pub(super) values: Yaml,
}

/// Where the YAML stands, and where the text after it starts.
pub(super) fn locate(text: &str) -> Option<(Range<usize>, usize)> {
    let mut start = text.len() - text.trim_start_matches('\n').len();
    let mut lines = text[start..].split_inclusive('\n').peekable();
    start += lines.next().filter(|line| line.trim_end() == "---")?.len();
    // As in Pandoc, `---` before a blank line is a rule, unless a key follows.
    let first = text[start..].lines().find(|line| !line.trim().is_empty())?;
    let is_key = first.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    if lines.peek()?.trim().is_empty() && !is_key {
        return None;
    }
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return Some((start..end, end + line.len()));
        }
        end += line.len();
    }
    is_key.then_some((start..text.len(), text.len()))
}

/// What `format` and `when-format` call a deck.
pub const DECK_FORMATS: [&str; 2] = ["revealjs", "slides"];

/// Whether the first format named is a deck.
pub(super) fn asks_for_slides(values: &Yaml) -> bool {
    let Some(format) = values.get("format").items().first() else { return false };
    let name = format.text().map(|name| name.value.as_str()).or(format.keys().first().copied());
    name.is_some_and(|name| DECK_FORMATS.contains(&name))
}

impl Front {
    pub(super) fn asks_for_slides(&self) -> bool {
        asks_for_slides(&self.values)
    }

    /// The Markdown of `{{< meta a.b >}}`.
    pub fn meta(&self, path: &str) -> Option<String> {
        self.values.quoted(path)
    }

    pub fn declared(&self, diagnostics: &mut Vec<Diagnostic>) -> Declared {
        Declared::of_front_matter(&self.values, diagnostics)
    }

    pub fn keys(&self) -> Vec<&str> {
        self.values.keys()
    }
}
