//! Which results may be published: not those that belong to hidden content, or that only it uses.

use std::collections::BTreeSet;

use super::memo::Dependency;
use super::results::{Publication, Results};
use crate::blocks::{Role, Shown};
use crate::diagnostic::Span;
use crate::exhibit::Exhibit;
use crate::syntax;

/// The parts of a chapter that are not hidden.
#[derive(Default)]
pub struct OnPage<'a> {
    /// Indices into `Document::fences`.
    pub fences: Vec<usize>,
    /// Their expressions.
    pub inline_values: Vec<&'a str>,
    /// Those that its conditions, links and `{{< meta >}}` use.
    pub params: Vec<&'a str>,
}

impl Results<'_> {
    /// Settles what is published, given each chapter's page. Until then nothing is.
    /// An answer sheet lists every computed value, and students do not get it, so it counts as hidden content.
    pub fn publish(&self, pages: &[OnPage], has_answer_sheet: bool) {
        self.publication.get_or_init(|| self.publication(pages, has_answer_sheet));
    }

    fn publication(&self, pages: &[OnPage], has_answer_sheet: bool) -> Publication {
        let catalog = &self.catalog;
        let mut blocks = vec![false; catalog.sites.len()];
        let (mut shown_uses, mut hidden_uses) = (Vec::new(), Vec::new());
        for (chapter, page) in pages.iter().enumerate() {
            page.fences.iter().for_each(|fence| blocks[catalog.chapters[chapter].start + fence] = true);
            for expression in &page.inline_values {
                shown_uses.extend(
                    self.definitions_among(chapter, &self.inline_memo(chapter, expression, Span::NOWHERE).dependencies),
                );
            }
            hidden_uses.extend(self.hidden_inline_uses(chapter, page));
        }
        for (index, site) in catalog.sites.iter().enumerate() {
            let Some(memo) = self.shows[index].get() else { continue };
            let uses = self.definitions_among(site.chapter, &memo.dependencies);
            if !blocks[index] {
                hidden_uses.extend(uses);
            } else if self.outputs[index].shown.as_ref().is_some_and(shows_results) {
                shown_uses.extend(uses);
            }
        }

        let ids = 0..catalog.definitions.len();
        let sources: Vec<Vec<usize>> = ids.clone().map(|id| self.sources_of(id)).collect();
        let is_open = |id: usize| blocks[catalog.definitions[id].site];
        let is_answer = |id: usize| has_answer_sheet && catalog.definitions[id].role == Role::Value;
        hidden_uses.extend(ids.clone().filter(|id| !is_open(*id) || is_answer(*id)));
        let for_shown = reachable(shown_uses, &sources, is_open);
        let for_hidden = reachable(hidden_uses, &sources, |_| true);
        let is_kept = |id: usize| for_shown[id] || !for_hidden[id];
        // A result that stays because nothing uses it keeps its data.
        let is_data = |id: usize| is_open(id) && catalog.definitions[id].role == Role::Data;
        let kept = ids.clone().filter(|id| is_kept(*id)).collect();
        let definitions = reachable(kept, &sources, |id| is_kept(id) || is_data(id));

        let mut users = vec![Vec::new(); ids.len()];
        for (id, sources) in sources.iter().enumerate() {
            sources.iter().for_each(|source| users[*source].push(id));
        }
        let has_hidden_source = reachable(ids.filter(|id| !definitions[*id]).collect(), &users, |_| true);
        let params =
            pages.iter().enumerate().map(|(chapter, page)| self.params_used(chapter, page, |id| definitions[id]));
        let params = params.collect();
        Publication { params, blocks, definitions, has_hidden_source }
    }

    /// Whether any definition, hidden or not, uses the parameter.
    pub fn computes_with(&self, name: &str) -> bool {
        let mut chapters = 0..self.catalog.documents.len();
        chapters.any(|chapter| self.params_used(chapter, &OnPage::default(), |_| true).contains(name))
    }

    /// Whether something that the chapter publishes uses the parameter.
    pub fn publishes_param(&self, chapter: usize, name: &str) -> bool {
        self.publication.get().is_some_and(|publication| publication.params[chapter].contains(name))
    }

    /// The parameters that a page uses, and those that some of its chapter's definitions do.
    fn params_used(&self, chapter: usize, page: &OnPage, counts: impl Fn(usize) -> bool) -> BTreeSet<String> {
        let (catalog, params) = (&self.catalog, self.parameters.of(Some(chapter)));
        if params.names().next().is_none() {
            return BTreeSet::new();
        }
        let (mut texts, mut dependencies) = (Vec::new(), Vec::new());
        for id in catalog.defined_in(chapter).filter(|id| counts(*id)) {
            texts.extend(catalog.part(id).block.body.entries.iter().map(|(_, field)| field.source()));
            dependencies.extend(self.definitions[id].get().into_iter().flat_map(|memo| memo.dependencies.clone()));
        }
        for site in page.fences.iter().map(|fence| catalog.chapters[chapter].start + fence) {
            texts.extend(catalog.defined_at(site).is_empty().then_some(&*catalog.sites[site].fence.body));
            dependencies.extend(self.shows[site].get().into_iter().flat_map(|memo| memo.dependencies.clone()));
        }
        for expression in &page.inline_values {
            dependencies.extend(self.inline_memo(chapter, expression, Span::NOWHERE).dependencies.clone());
        }
        let mentioned = texts.into_iter().flat_map(|text| params.mentioned_in(text)).chain(page.params.iter().copied());
        let looked_up = dependencies.into_iter().filter_map(|(dependency, _)| match dependency {
            Dependency::Param(name) => Some(name),
            _ => None,
        });
        mentioned.map(String::from).chain(looked_up).collect()
    }

    /// The definitions that this one looked up.
    fn sources_of(&self, id: usize) -> Vec<usize> {
        let chapter = self.catalog.site_of(id).chapter;
        self.definitions[id].get().map(|memo| self.definitions_among(chapter, &memo.dependencies)).unwrap_or_default()
    }

    fn definitions_among(&self, chapter: usize, dependencies: &[(Dependency, u64)]) -> Vec<usize> {
        let found = dependencies.iter().filter_map(|(dependency, _)| match dependency {
            Dependency::Name(name) => self.find(chapter, name),
            Dependency::OnlyData => self.catalog.only_data(chapter).ok().flatten(),
            _ => None,
        });
        found.collect()
    }

    /// Hidden inline values are never evaluated, so this goes by the names in them.
    fn hidden_inline_uses(&self, chapter: usize, page: &OnPage) -> Vec<usize> {
        let document = &self.catalog.documents[chapter];
        let in_prose = document.inline_values.iter().map(|expression| expression.value.as_str());
        let in_captions = document.fences.iter().flat_map(|fence| fence.body.split("`= ").skip(1));
        let shown: rustc_hash::FxHashSet<&str> = page.inline_values.iter().map(|shown| shown.trim()).collect();
        let written = in_prose.chain(in_captions.filter_map(|rest| rest.split('`').next()));
        let hidden = written.filter(|expression| !shown.contains(expression.trim()));
        let names =
            hidden.filter_map(|expression| syntax::parse(expression, Span::NOWHERE).ok()).flat_map(|expr| expr.names());
        let only_data = self.catalog.only_data(chapter).ok().flatten();
        names.filter_map(|name| self.find(chapter, &name).or(only_data)).collect()
    }
}

/// A remark on how the data was read is no result.
fn shows_results(shown: &Shown) -> bool {
    !shown.downloads.is_empty() || shown.exhibits.iter().any(|exhibit| !matches!(exhibit, Exhibit::Note(_)))
}

/// For each node, whether `edges` lead to it from one of `starts` through admitted nodes alone.
fn reachable(mut starts: Vec<usize>, edges: &[Vec<usize>], admits: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; edges.len()];
    while let Some(node) = starts.pop() {
        if admits(node) && !std::mem::replace(&mut is_reached[node], true) {
            starts.extend(&edges[node]);
        }
    }
    is_reached
}
