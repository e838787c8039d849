//! The book's blocks and the names they define.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::parsed::{Lists, ParsedBlock};
use crate::blocks::keys::MODELS;
use crate::blocks::terms::plain_terms;
use crate::blocks::{Part, Role};
use crate::control::guard::Job;
use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span};
use crate::document::{Document, Fence};

/// A block where it stands in the book.
pub(super) struct Site<'a> {
    pub chapter: usize,
    pub fence: &'a Fence,
    pub parsed: Arc<ParsedBlock>,
}

impl Site<'_> {
    /// Turns the spans of a block's diagnostic into spans in the file.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.fence.header).within(self.fence.body_span)
    }
}

pub(super) struct Definition {
    pub name: Arc<str>,
    pub role: Role,
    pub site: usize,
    /// Its index among the block's parts.
    part: usize,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Catalog<'a> {
    pub documents: &'a [Arc<Document>],
    pub sites: Vec<Site<'a>>,
    /// Each chapter's part of `sites`.
    pub chapters: Vec<Range<usize>>,
    pub definitions: Vec<Definition>,
    by_name: FxHashMap<Arc<str>, Vec<usize>>,
    /// Each chapter's data sets.
    data_sets: Vec<Vec<usize>>,
    /// Of all the broken blocks.
    guessed_names: FxHashSet<String>,
    guessed_stems: FxHashSet<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Catalog<'a> {
    pub fn new(
        documents: &'a [Arc<Document>],
        mut parse: impl FnMut(usize, &Fence, Lists) -> Arc<ParsedBlock>,
    ) -> Catalog<'a> {
        let first = Catalog::of(documents, |chapter, _, fence| parse(chapter, fence, Lists::new()));
        if first.sites.iter().all(|site| site.parsed.wanted_lists.is_empty()) {
            return first;
        }
        // A block whose `each` runs over a list can name its models only now that the lists are known.
        Catalog::of(documents, |chapter, site, fence| parse(chapter, fence, first.lists_for(&first.sites[site])))
    }

    fn lists_for(&self, site: &Site) -> Lists {
        let find = |name: &str| {
            let id = self.find(site.chapter, name).ok()??;
            (self.definitions[id].role == Role::Terms).then(|| &self.part(id).block)
        };
        site.parsed.wanted_lists.iter().filter_map(|name| Some((name.clone(), plain_terms(name, &find)?))).collect()
    }

    fn of(
        documents: &'a [Arc<Document>],
        mut parse: impl FnMut(usize, usize, &Fence) -> Arc<ParsedBlock>,
    ) -> Catalog<'a> {
        let mut catalog = Catalog { documents, ..Catalog::default() };
        for (chapter, document) in documents.iter().enumerate() {
            let first = catalog.sites.len();
            for fence in &document.fences {
                let _job = Job::at(0, "this block", fence.header).start();
                catalog.add(Site { chapter, fence, parsed: parse(chapter, catalog.sites.len(), fence) });
            }
            catalog.chapters.push(first..catalog.sites.len());
            catalog.data_sets.push(catalog.data_sets_of(chapter));
        }
        catalog
    }

    fn add(&mut self, site: Site<'a>) {
        self.diagnostics.extend(site.parsed.errors.iter().map(|error| site.locate(error.clone())));
        for (part, Part { name, role, .. }) in site.parsed.parts.iter().enumerate() {
            let span = match name.span.file {
                FileId::NOWHERE => site.fence.name.as_ref().map_or(site.fence.header, |name| name.span),
                _ => name.span.within(site.fence.body_span),
            };
            let in_chapter =
                |other: &&Definition| self.sites.get(other.site).is_none_or(|other| other.chapter == site.chapter);
            if let Some(first) = self.namesakes(&name.value).last().map(|id| &self.definitions[*id]).filter(in_chapter)
            {
                let error = Code::Duplicate.error(format!("`{}` is defined twice in this chapter", name.value));
                self.diagnostics
                    .push(error.at(span).related(first.span, "first defined here").hint("rename one of them"));
                continue;
            }
            let name: Arc<str> = name.value.as_str().into();
            self.by_name.entry(name.clone()).or_default().push(self.definitions.len());
            self.definitions.push(Definition { name, role: *role, site: self.sites.len(), part, span });
        }
        self.guessed_names.extend(site.parsed.guessed_names.iter().cloned());
        self.guessed_stems.extend(site.parsed.guessed_stems.iter().cloned());
        self.sites.push(site);
    }

    fn namesakes(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn site_of(&self, definition: usize) -> &Site<'a> {
        &self.sites[self.definitions[definition].site]
    }

    pub fn part(&self, definition: usize) -> &Part {
        &self.site_of(definition).parsed.parts[self.definitions[definition].part]
    }

    /// The definitions that a block makes.
    pub fn defined_at(&self, site: usize) -> Range<usize> {
        self.first_from(site)..self.first_from(site + 1)
    }

    fn first_from(&self, site: usize) -> usize {
        self.definitions.partition_point(|definition| definition.site < site)
    }

    pub fn stem(&self, chapter: usize) -> &str {
        &self.documents[chapter].stem
    }

    /// A name in this chapter, else a data set or model elsewhere in the book.
    pub fn find(&self, chapter: usize, name: &str) -> Result<Option<usize>> {
        let namesakes = self.namesakes(name).iter().copied();
        if let Some(own) = namesakes.clone().find(|id| self.site_of(*id).chapter == chapter) {
            return Ok(Some(own));
        }
        let has_guessed_stem = || name.match_indices('_').any(|(end, _)| self.guessed_stems.contains(&name[..end]));
        match namesakes.filter(|id| self.definitions[*id].role != Role::Value).collect::<Vec<_>>().as_slice() {
            [] if self.guessed_names.contains(name) || has_guessed_stem() => Err(Diagnostic::quiet()),
            [] => Ok(None),
            [only] => Ok(Some(*only)),
            several => {
                let path = |id: &usize| format!("`{}`", self.documents[self.site_of(*id).chapter].path);
                let paths: Vec<String> = several.iter().map(path).collect();
                Err(Code::Duplicate
                    .error(format!("`{name}` could be the one in {}", paths.join(" or the one in ")))
                    .hint("give the one that you mean a name of its own"))
            }
        }
    }

    /// What kind of thing a name means, or would if it were not ambiguous.
    pub fn role_of(&self, chapter: usize, name: &str) -> Option<Role> {
        let mut namesakes = self.namesakes(name).iter().map(|id| &self.definitions[*id]);
        let own = namesakes.clone().find(|definition| self.sites[definition.site].chapter == chapter);
        own.or_else(|| namesakes.find(|definition| definition.role != Role::Value)).map(|definition| definition.role)
    }

    /// This chapter's names first.
    pub fn names_of(&self, chapter: usize, roles: &[Role]) -> Vec<String> {
        let is_own = |definition: &Definition| self.sites[definition.site].chapter == chapter;
        let mut reachable: Vec<&Definition> = self.definitions.iter().collect();
        reachable.retain(|definition| {
            roles.contains(&definition.role) && (definition.role != Role::Value || is_own(definition))
        });
        reachable.sort_by_key(|definition| !is_own(definition));
        let names: indexmap::IndexSet<&str> = reachable.iter().map(|definition| &*definition.name).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    /// The definitions that stand in a chapter.
    pub fn defined_in(&self, chapter: usize) -> Range<usize> {
        self.first_from(self.chapters[chapter].start)..self.first_from(self.chapters[chapter].end)
    }

    /// Those that hold models' results count only where there is no other, since the models need data too.
    fn data_sets_of(&self, chapter: usize) -> Vec<usize> {
        let all = self.defined_in(chapter).filter(|id| self.definitions[*id].role == Role::Data);
        let (results, others): (Vec<_>, Vec<_>) = all.partition(|id| MODELS.is_in(&self.part(*id).block.body));
        if others.is_empty() { results } else { others }
    }

    /// The chapter's data set, if it has one `{data}` block.
    pub fn only_data(&self, chapter: usize) -> Result<Option<usize>> {
        let mut data = self.data_sets[chapter].iter().copied();
        let is_unknown = |site: &Site| {
            site.parsed.runnable.is_none() && !matches!(site.fence.kind.value.as_str(), "regress" | "plot")
        };
        match (data.next(), data.next()) {
            (Some(only), None) => Ok(Some(only)),
            // The data may be in a block whose opening line is wrong.
            (None, _) if self.sites[self.chapters[chapter].clone()].iter().any(is_unknown) => Err(Diagnostic::quiet()),
            _ => Ok(None),
        }
    }
}
