//! The state of the walk over one chapter. The other files of this folder each add its methods for one kind of content.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::numbers::Numbers;
use super::sections::Sections;
use crate::book::cite::ChapterCitations;
use crate::book::formats::{FormatSpec, Formats};
use crate::book::index::{Anchor, Index, Lookup, Outline};
use crate::book::plan::ChapterPlan;
use crate::book::tree::{Asset, NodeKind, Reference};
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::document::Document;
use crate::document::labels::LabelKind;
use crate::engine::Results;
use crate::math::{self, Macros};
use crate::project::{InputPath, Inputs, Param};

/// Where a chapter gets its inline values, its files and its formulas.
#[derive(Clone, Copy)]
pub struct Environment<'a, 'r> {
    pub results: &'a Results<'r>,
    pub inputs: &'a Inputs,
    /// Most chapters are resolved twice.
    pub formulas: &'a RefCell<math::Cache>,
}

impl Environment<'_, '_> {
    pub fn value(self, position: Option<usize>, expression: &Spanned<String>) -> Result<Arc<str>> {
        match position {
            Some(position) => self.results.inline(position, &expression.value, expression.span),
            None => Err(Code::Reference.error("an inline value can stand only in a chapter")),
        }
    }
}

/// The index of its document, its expression, and what it printed.
pub type InlineValue = (Option<usize>, Spanned<String>, Result<Arc<str>>);

/// All that a chapter looked up, with what it found.
#[derive(Default)]
pub struct Dependencies {
    pub values: Vec<InlineValue>,
    /// A document's index, a parameter's name, and the values that it had.
    pub params: Vec<(Option<usize>, String, Vec<Param>)>,
    /// If so, any new parameter may change what a link means.
    pub has_params_in_paths: bool,
    pub files: IndexMap<InputPath, Result<Arc<Asset>>>,
    pub anchors: Vec<(Lookup, Span, Option<Arc<Anchor>>)>,
    pub citations: Option<Arc<ChapterCitations>>,
    pub bibliography: Option<Arc<[Reference]>>,
}

/// The figure or table whose parts are being resolved.
pub struct Parent {
    pub kind: &'static LabelKind,
    pub number: String,
    pub parts: usize,
}

/// An element whose content is being left out. Its tags are separate inlines, which may lie in different blocks.
pub struct HiddenElement {
    pub name: String,
    /// How many elements of this name are open.
    pub depth: isize,
    pub opening: Span,
}

/// What encloses the content being resolved.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    /// In a callout, a list or the like, whose headings are not sections.
    pub is_boxed: bool,
    pub in_note: bool,
    /// The share of a slide's width that the columns around it have, if there are any.
    pub column_share: Option<f64>,
    /// In a figure's div, where each image is a figure of its own.
    pub in_layout: bool,
    /// How many `{{< meta >}}` are being expanded.
    pub meta_depth: usize,
}

pub struct Resolver<'a, 'r> {
    /// Of the file being resolved, which in an article may be a sequel of `whole`.
    pub plan: &'a ChapterPlan,
    pub whole: &'a ChapterPlan,
    pub document: Option<&'a Document>,
    pub index: &'a Index,
    pub environment: Environment<'a, 'r>,
    pub outline: Outline,
    pub dependencies: Dependencies,
    pub diagnostics: Vec<Diagnostic>,
    pub macros: Macros,
    pub nesting: Nesting,
    /// The formats that show the content being resolved.
    pub formats: Formats,
    /// By the kind's prefix.
    pub counts: FxHashMap<&'static str, usize>,
    pub sections: Sections,
    pub parent: Option<Parent>,
    /// The files to publish, by their paths in the output.
    pub assets: IndexMap<String, Arc<Asset>>,
    pub hidden_element: Option<HiddenElement>,
    pub numbers: Numbers,
    /// Whether it has met a profile or a parameter that the ordinary edition lacks.
    pub differs_by_edition: bool,
    pub in_speaker_notes: bool,
    /// The key of each cited work, and whether only the speaker's notes cite it.
    pub cited: FxHashMap<String, bool>,
    /// How many footnotes there would be in a style that puts citations in footnotes.
    pub notes_with_citations: usize,
    pub ends_in_citation_note: bool,
}

impl<'a, 'r> Resolver<'a, 'r> {
    pub fn new(plan: &'a ChapterPlan, index: &'a Index, environment: Environment<'a, 'r>) -> Self {
        Resolver {
            plan,
            whole: plan,
            document: plan.document(),
            index,
            environment,
            outline: Outline {
                stem: plan.stem.clone(),
                is_apart: plan.is_deck() && !plan.settings.is_lone,
                ..Outline::default()
            },
            dependencies: Dependencies {
                citations: index.citations(&plan.stem).cloned(),
                bibliography: index.bibliography(&plan.stem).cloned(),
                ..Dependencies::default()
            },
            diagnostics: Vec::new(),
            macros: plan.macros.clone(),
            nesting: Nesting::default(),
            formats: plan.settings.formats.known.filter(FormatSpec::has_text),
            counts: FxHashMap::default(),
            sections: Sections::default(),
            parent: None,
            assets: IndexMap::new(),
            hidden_element: None,
            numbers: Numbers::default(),
            differs_by_edition: false,
            in_speaker_notes: false,
            cited: FxHashMap::default(),
            notes_with_citations: 0,
            ends_in_citation_note: false,
        }
    }

    pub fn bibliography(&self) -> Option<NodeKind> {
        self.works_listed(false)
    }

    /// Those that only the speaker's notes cite, or else the rest.
    pub fn works_listed(&self, of_notes: bool) -> Option<NodeKind> {
        let is_of_notes =
            |work: &Reference| work.id.strip_prefix("ref-").and_then(|key| self.cited.get(key)) == Some(&true);
        let works = self.dependencies.bibliography.as_ref()?.iter().filter(|work| is_of_notes(work) == of_notes);
        Some(Vec::from_iter(works.cloned())).filter(|works| !works.is_empty()).map(NodeKind::Bibliography)
    }

    pub fn within<T>(&mut self, nesting: Nesting, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.nesting, nesting);
        let resolved = resolve(self);
        self.nesting = outer;
        resolved
    }

    pub fn only_in<T>(&mut self, formats: &Formats, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.formats, formats.clone());
        let resolved = resolve(self);
        self.formats = outer;
        resolved
    }

    /// Whether a format of this build shows the content being resolved.
    pub fn is_published(&self) -> bool {
        self.formats.overlaps(&self.plan.settings.formats.published)
    }

    pub fn word(&self, noun: &str) -> String {
        self.plan.settings.words.noun(noun)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
