//! What each chapter defines, gathered so that any chapter can look it up.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::appendix::Listed;
use super::cite::{ChapterCitations, Citations, Cluster};
use super::tree::{Formats, Reference};
use crate::diagnostic::{Code, Diagnostic, Span, Spanned};
use crate::document::labels;

/// Something with an id.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub stem: String,
    /// `None` for the chapter itself.
    pub id: Option<String>,
    pub label: Option<Label>,
    /// The formats that have it.
    pub formats: Formats,
}

/// What a reference to it says.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Numbered {
        noun: String,
        number: String,
    },
    /// A heading with no number.
    Titled(String),
}

/// Where a chapter could hold the bibliography. It goes in the last marked slot, or else in the last of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BibliographySlot {
    AtEnd,
    Marked,
}

/// What a chapter defines and cites.
#[derive(Default)]
pub struct Outline {
    pub stem: String,
    /// A deck in a book. It may refer to the book, but its own ids and cited works are no part of that.
    pub is_apart: bool,
    pub anchors: Anchors,
    pub listed: Vec<Listed>,
    /// The indices of the fences that are published, each after that of its document.
    pub fences: Vec<(Option<usize>, usize)>,
    /// The expressions of the inline values that are.
    pub inline_values: Vec<(Option<usize>, String)>,
    /// The parameters that its published text uses, each with the index of its document.
    pub params: Vec<(Option<usize>, String)>,
    /// The profiles that its conditions name.
    pub profiles: Vec<String>,
    pub clusters: Vec<Cluster>,
    /// Each cited key, and whether it stands in brackets.
    pub keys: Vec<(Spanned<String>, bool)>,
    pub slot: Option<BibliographySlot>,
}

pub type Anchors = Arc<IndexMap<String, Definition, FxBuildHasher>>;

#[derive(Clone)]
pub struct Definition {
    pub anchor: Arc<Anchor>,
    pub span: Span,
    /// Whether no other chapter may have this id.
    pub is_book_wide: bool,
}

#[derive(Clone, Debug)]
pub enum Lookup {
    /// `@fig-x` or `\ref{x}`.
    Label(String),
    /// `#id`, in the chapter with this stem, or else anywhere.
    Anchor { stem: Option<String>, id: String },
    /// The same in raw HTML, where a script may yet make the id.
    HtmlAnchor { stem: String, id: String },
}

#[derive(Default)]
pub struct Index {
    pub chapters: FxHashMap<String, Anchors>,
    /// The first definition of each id.
    pub anchors: IndexMap<String, Definition, FxBuildHasher>,
    citations: Arc<Citations>,
    /// The stem of the chapter that holds the bibliography.
    holder: Option<String>,
    /// The book's bibliography.
    works: Arc<[Reference]>,
    /// The bibliographies of the decks that stand apart, by stem.
    works_apart: FxHashMap<String, Arc<[Reference]>>,
}

impl Index {
    /// `uncited` are the keys under `nocite`.
    pub fn new(
        outlines: &[&Outline],
        citations: Arc<Citations>,
        uncited: &[&str],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Index {
        let (apart, within): (Vec<&Outline>, Vec<&Outline>) =
            outlines.iter().copied().partition(|outline| outline.is_apart);
        let mut anchors = IndexMap::<String, Definition, _>::default();
        for (id, definition) in within.iter().flat_map(|outline| outline.anchors.iter()) {
            match anchors.entry(id.clone()) {
                Entry::Vacant(entry) => drop(entry.insert(definition.clone())),
                Entry::Occupied(first) if definition.is_book_wide && first.get().is_book_wide => {
                    diagnostics.push(repeated(id, definition.span, first.get().span));
                }
                Entry::Occupied(mut first) if definition.is_book_wide => drop(first.insert(definition.clone())),
                Entry::Occupied(_) => {}
            }
        }
        let holder = within.iter().filter(|outline| outline.slot.is_some()).max_by_key(|outline| outline.slot);
        let cited_in = |outline: &Outline| citations.chapters.get(&outline.stem).map_or(&[][..], |own| &own.works[..]);
        let ids_in = |outlines: &[&Outline]| -> FxHashSet<String> {
            outlines.iter().flat_map(|outline| cited_in(outline)).map(|work| work.id.clone()).collect()
        };
        let (of_decks, of_chapters) = (ids_in(&apart), ids_in(&within));
        let is_of_book = |work: &&Reference| {
            let is_asked_for = |key: &&str| *key == "*" || work.id.strip_prefix("ref-") == Some(*key);
            !of_decks.contains(&work.id) || of_chapters.contains(&work.id) || uncited.iter().any(is_asked_for)
        };
        let works = if of_decks.is_empty() {
            citations.works.clone()
        } else {
            citations.works.iter().filter(is_of_book).cloned().collect()
        };
        let works_apart = apart.iter().map(|deck| (deck.stem.clone(), Arc::from(cited_in(deck)))).collect();
        Index {
            works,
            works_apart,
            chapters: outlines.iter().map(|outline| (outline.stem.clone(), outline.anchors.clone())).collect(),
            anchors,
            citations,
            holder: holder.map(|outline| outline.stem.clone()),
        }
    }

    /// `from` is the stem of the chapter that asks.
    pub fn find(&self, lookup: &Lookup, from: &str) -> Option<&Arc<Anchor>> {
        let within = |stem: &str, id: &str| self.chapters.get(stem)?.get(id);
        let definition = match lookup {
            Lookup::Anchor { stem: Some(stem), id } | Lookup::HtmlAnchor { stem, id } => within(stem, id),
            Lookup::Anchor { stem: None, id } => within(from, id).or_else(|| self.anchors.get(id)),
            Lookup::Label(label) => labels::meanings(label).iter().find_map(|id| {
                [within(from, id), self.anchors.get(id)]
                    .into_iter()
                    .flatten()
                    .find(|found| found.anchor.label.is_some())
            }),
        };
        definition.map(|definition| &definition.anchor)
    }

    pub fn citations(&self, stem: &str) -> Option<&Arc<ChapterCitations>> {
        self.citations.chapters.get(stem)
    }

    /// The book's bibliography, if it goes in this chapter, or a deck's own.
    pub fn bibliography(&self, stem: &str) -> Option<&Arc<[Reference]>> {
        let of_book = Some(&self.works).filter(|_| self.holder.as_deref() == Some(stem));
        of_book.or(self.works_apart.get(stem)).filter(|works| !works.is_empty())
    }

    pub fn unplaced_bibliography(&self) -> Option<&[Reference]> {
        Some(&*self.works).filter(|works| !works.is_empty() && self.holder.is_none())
    }
}

pub fn repeated(id: &str, span: Span, first: Span) -> Diagnostic {
    Code::Duplicate
        .error(format!("the id `{id}` is used twice"))
        .at(span)
        .related(first, "first used here")
        .hint("rename one of them")
}
