//! The web site.

mod assets;
mod content;
mod escape;
mod fragments;
mod listing;
mod search;
mod site;
mod spec;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::format::{Format, OutputFile, RenderContext, Renderer};
use super::math;
use crate::book::tree::{Book, Chapter, FrontMatter, Inline};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::math::Formula;
use crate::project::Templates;
use crate::words::Words;
use content::PageContent;
use fragments::Fragments;
use site::{HOME, Site};

pub const FORMAT: Format = Format { spec: spec::SPEC, renderer: || Box::new(Cache::default()), is_slow: false };

impl Renderer for Cache {
    fn foresee(&mut self, formula: &Formula) {
        self.fragments.foresee(formula);
    }

    fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        self.site_files(&context.book, &context.templates, diagnostics)
    }
}

/// Keeps pages and formulas between builds. A file that comes out the same is the same buffer.
#[derive(Default)]
pub struct Cache {
    fragments: Fragments,
    /// By stem; the book's front matter has the empty one.
    contents: BTreeMap<String, Arc<PageContent>>,
    site: Option<Site>,
    /// The last build's files, by path.
    files: BTreeMap<String, Bytes>,
}

impl Cache {
    fn site_files(&mut self, book: &Book, templates: &Templates, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        if self.site.as_ref().is_some_and(|site| site.words != book.words) {
            self.contents.clear();
        }
        let sources: Vec<_> =
            book.chapters.iter().chain(&book.decks).cloned().chain([self.front_matter(book)]).collect();
        let contents = self.contents_of(&sources, &book.words);
        let (shown, front) = (&contents[..sources.len() - 1], &contents[sources.len() - 1]);
        let (chapters, decks) = shown.split_at(book.chapters.len());
        let site = Site {
            is_article: book.is_article,
            lang: book.lang.clone(),
            words: book.words.clone(),
            pdf: book.formats.contains("pdf").then(|| format!("{}.pdf", book.name)),
            front: front.variables.clone(),
            entries: chapters.iter().map(|content| content.entry.clone()).collect(),
            templates: templates.fingerprint("html/"),
        };
        let mut problems: IndexSet<_> = contents.iter().flat_map(|content| content.diagnostics.clone()).collect();
        let mut files = Vec::new();
        for page in self.pages(&site, chapters, decks, templates) {
            match page {
                Ok(page) => files.push(page),
                Err(error) => drop(problems.insert(error)),
            }
        }
        self.site = Some(site);
        self.contents = contents.iter().map(|content| (content.chapter.stem.clone(), content.clone())).collect();
        self.fragments.sweep();

        files.extend(self.supporting_files(shown, templates));
        let files = self.keep(files, &mut problems);
        diagnostics.extend(problems);
        files
    }

    /// The book's front matter as a chapter of its own: the last build's, if it is unchanged.
    fn front_matter(&self, book: &Book) -> Arc<Chapter> {
        let mut front = if book.is_article { FrontMatter::default() } else { book.front.clone() };
        if front.title.is_empty() {
            front.title.push(Inline::Text(book.name.clone()));
        }
        match self.contents.get("") {
            Some(known) if known.chapter.front == front => known.chapter.clone(),
            _ => Arc::new(Chapter { front, ..Chapter::default() }),
        }
    }

    fn known_content(&self, chapter: &Arc<Chapter>) -> Option<&Arc<PageContent>> {
        self.contents.get(&chapter.stem).filter(|known| Arc::ptr_eq(&known.chapter, chapter))
    }

    fn contents_of(&mut self, chapters: &[Arc<Chapter>], words: &Words) -> Vec<Arc<PageContent>> {
        let changed: Vec<_> = chapters.iter().filter(|chapter| self.known_content(chapter).is_none()).collect();
        self.fragments.prepare(changed.into_iter().map(Arc::as_ref));
        let content = |chapter| match self.known_content(chapter) {
            Some(known) => known.clone(),
            None => Arc::new(PageContent::of(chapter, &self.fragments, words)),
        };
        chapters.par_iter().map(content).collect()
    }

    fn pages(
        &self,
        site: &Site,
        chapters: &[Arc<PageContent>],
        decks: &[Arc<PageContent>],
        templates: &Templates,
    ) -> Vec<Result<OutputFile>> {
        let is_same_site = self.site.as_ref() == Some(site);
        let (environment, variables) = (templates.environment(), site.variables());
        let page = |stem: &str, is_same_content: bool, chapter| {
            let path = format!("{stem}.html");
            match self.files.get(&path) {
                Some(known) if is_same_site && is_same_content => Ok(OutputFile::new(path, known.clone())),
                _ => Ok(OutputFile::new(path, templates.run("html", || site.page(&environment, &variables, chapter))?)),
            }
        };
        let chapter_pages = chapters.par_iter().enumerate().map(|(position, content)| {
            let is_same_content = self.known_content(&content.chapter).is_some();
            page(&content.chapter.stem, is_same_content, Some((position, &content.variables)))
        });
        let mut pages: Vec<_> = chapter_pages.collect();
        if site.needs_title_page() {
            pages.push(page(HOME, true, None));
        }
        pages.extend(decks.iter().map(|deck| {
            let html = templates.run("html", || site.deck(&environment, &variables, deck))?;
            Ok(OutputFile::new(format!("{}.html", deck.chapter.stem), html))
        }));
        pages
    }

    fn supporting_files(&self, chapters: &[Arc<PageContent>], templates: &Templates) -> Vec<OutputFile> {
        let has_decks = chapters.iter().any(|content| content.chapter.is_deck);
        let mut files: Vec<_> = assets::bundles(templates, has_decks).chain(assets::text_fonts()).collect();
        if self.fragments.has_math() {
            files.extend(math::web_fonts());
        }
        for content in chapters {
            if !content.chapter.is_deck {
                files.push(OutputFile::new(search::path(&content.chapter.stem), content.search_script.clone()));
            }
            files.extend(content.chapter.assets.iter().map(|asset| OutputFile::new(&asset.path, asset.bytes.clone())));
        }
        files
    }

    /// Drops repeated files, and reuses the last build's buffer for an unchanged one, so that later stages can skip it.
    fn keep(&mut self, files: Vec<OutputFile>, problems: &mut IndexSet<Diagnostic>) -> Vec<OutputFile> {
        let is_same = |one: &Bytes, other: &Bytes| std::ptr::eq(&one[..], &other[..]) || one == other;
        let mut last_build = std::mem::take(&mut self.files);
        for OutputFile { path, bytes } in files {
            match self.files.get(&path) {
                Some(first) if is_same(first, &bytes) => {}
                Some(_) => {
                    let error = Code::Output.error(format!("the site has a file `{path}` of its own"));
                    problems.insert(error.hint("rename the project's file that the text shows or links to"));
                }
                None => {
                    let known = last_build.remove(&path).filter(|known| is_same(known, &bytes));
                    self.files.insert(path, known.unwrap_or(bytes));
                }
            }
        }
        self.files.iter().map(|(path, bytes)| OutputFile::new(path, bytes.clone())).collect()
    }
}
