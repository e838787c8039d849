//! Puts results into the text; then citations; then numbers and references.
//!
//! A chapter is resolved against an [`Index`] of the whole book, and records what it looked up there. What a chapter
//! defines never depends on those look-ups. So one pass over the chapters yields the true index, and only those
//! whose look-ups then differ are resolved again.

mod appendix;
mod broken;
mod cite;
mod figure_text;
mod foresight;
mod formats;
mod front;
mod index;
mod layout;
mod macros;
mod manuscript;
mod naming;
mod plan;
mod profiles;
mod resolve;
mod title;
pub mod tree;

use std::cell::RefCell;
use std::sync::Arc;

pub use appendix::{Appendix, AppendixPart, Listed};
pub use foresight::prepare_formulas;
pub use formats::{BuildFormats, FormatSpec, Formats};
pub use macros::StartingMacros;
pub use manuscript::Manuscript;
pub use naming::{free_name, letters};
pub use plan::language;
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::math;
use crate::project::KEY;
use index::Index;
use plan::{ChapterPlan, Planner};
use profiles::Profiles;
use resolve::{Environment, ResolvedChapter};
use tree::{Book, Chapter};

/// Keeps chapters between builds. One that would come out the same is the same `Arc`.
#[derive(Default)]
pub struct Cache {
    /// By stem.
    resolved: FxHashMap<String, ResolvedChapter>,
    /// The last build's, which the first pass of this one is resolved against.
    index: Index,
    citations: cite::Cache,
    chapters: Vec<Arc<Chapter>>,
}

/// Writes one more appendix, given the book's tables and figures.
pub type AppendixWriter<'a> = &'a dyn Fn(&[Listed]) -> Appendix;

impl Cache {
    /// Also tells the results what the pages show. The diagnostics of the documents and of the engine are not
    /// repeated here. A generated `appendix` comes after the others.
    pub fn assemble(
        &mut self,
        manuscript @ &Manuscript { config, documents, results, inputs, formats, profile, is_of_roster, .. }: &Manuscript,
        formulas: math::Cache,
        appendix: Option<AppendixWriter>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Book {
        let environment = Environment { results, inputs, formulas: &RefCell::new(formulas) };
        let (layout, paper) = layout::settle(config, documents, diagnostics);
        let mut planner = Planner::new(manuscript, diagnostics);
        let plans = planner.chapters(manuscript);
        let mut chapters: Vec<ResolvedChapter> =
            plans.into_iter().map(|plan| self.first_pass(plan, environment)).collect();
        let profiles = Profiles::of(results.parameters, &chapters);
        diagnostics.extend(profile.and_then(|profile| profiles.refusal(profile)));
        let has_answer_sheet = is_of_roster && profiles.has_key() && profile != Some(KEY);
        results.publish(&chapters.iter().flat_map(ResolvedChapter::on_pages).collect::<Vec<_>>(), has_answer_sheet);
        if let Some(write) = appendix {
            let listed: Vec<Listed> = chapters
                .iter()
                .filter(|chapter| !chapter.outline.is_apart)
                .flat_map(|chapter| chapter.outline.listed.iter().cloned())
                .collect();
            chapters.push(self.first_pass(planner.generated(write(&listed)), environment));
        }

        let outlines: Vec<_> = chapters.iter().map(|chapter| &chapter.outline).collect();
        let clusters: Vec<_> = outlines.iter().map(|outline| (&*outline.stem, &*outline.clusters)).collect();
        let language = cite::Language { tag: planner.settings.lang.clone(), words: planner.settings.words.clone() };
        let citations = self.citations.settle(config, documents, &clusters, &language, inputs, diagnostics);
        let uncited: Vec<&str> =
            documents.iter().flat_map(|document| &document.front.nocite).map(|key| key.value.as_str()).collect();
        self.index = Index::new(&outlines, citations, &uncited, diagnostics);
        for resolved in &mut chapters {
            if !resolved.agrees_with(&self.index) {
                *resolved = ResolvedChapter::new(resolved.plan.clone(), &self.index, environment);
            }
            diagnostics.extend(resolved.diagnostics.iter().cloned());
        }
        if documents.iter().all(|document| document.was_read()) {
            self.index.report_broken(&chapters, &self.citations, diagnostics);
        }

        let references = self.index.unplaced_bibliography().map(|works| Arc::new(planner.references(works)));
        self.keep_chapters(chapters.iter().map(|chapter| chapter.chapter.clone()).chain(references).collect());
        for (resolved, chapter) in chapters.iter_mut().zip(&self.chapters) {
            resolved.chapter = chapter.clone();
        }
        self.resolved = chapters.into_iter().map(|chapter| (chapter.plan.stem.clone(), chapter)).collect();

        let article = self.chapters.first().filter(|_| !config.is_book);
        let (decks, chapters) = self.chapters.iter().cloned().partition(|chapter| chapter.is_deck);
        Book {
            name: config.name.clone(),
            is_article: !config.is_book,
            front: match article {
                Some(chapter) => chapter.front.clone(),
                None => resolve::title_page(&planner.title_page(), &self.index, environment, diagnostics),
            },
            lang: planner.settings.lang.clone(),
            words: planner.settings.words.clone(),
            paper,
            layout,
            formats: formats.published.clone(),
            chapters,
            decks,
            works: if formats.published.taking("latex").is_empty() { Vec::new() } else { self.citations.works() },
            fonts: plan::fonts(config, inputs, diagnostics),
            reference_doc: plan::reference_doc(config, documents, inputs),
        }
    }

    /// The cached chapter, if it is still current.
    fn first_pass(&mut self, plan: ChapterPlan, environment: Environment) -> ResolvedChapter {
        match self.resolved.remove(&plan.stem) {
            Some(resolved) if resolved.plan == plan && resolved.is_current(environment) => resolved,
            _ => ResolvedChapter::new(plan, &self.index, environment),
        }
    }

    /// Keeps the old `Arc` of each chapter that is unchanged, so that renderers can reuse their work.
    fn keep_chapters(&mut self, chapters: Vec<Arc<Chapter>>) {
        let old: FxHashMap<&str, &Arc<Chapter>> = self.chapters.iter().map(|old| (old.stem.as_str(), old)).collect();
        let same =
            |new: &Arc<Chapter>| old.get(new.stem.as_str()).copied().filter(|old| Arc::ptr_eq(old, new) || *old == new);
        self.chapters = chapters.iter().map(|new| same(new).unwrap_or(new).clone()).collect();
    }
}
