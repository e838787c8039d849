//! A book's blocks once they have run: what each defined and showed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use super::cache::Cache;
use super::catalog::Catalog;
use super::memo::{BlockOutput, Memo};
use super::mentions::Mentions;
use super::repeats;
use crate::blocks::{Block, Record, Role, Shown};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Value;
use crate::model::Convention;
use crate::project::{Inputs, Parameters, Templates};
use crate::words::Words;

/// A name and its value.
#[derive(Clone)]
pub struct Defined<'a> {
    /// Tells it from every other name in the book.
    pub id: usize,
    pub name: &'a str,
    pub role: Role,
    pub value: &'a Value,
    /// Where the name is written.
    pub span: Span,
    pub block: &'a Block,
    /// What the spans in `block` and `value` are relative to.
    pub body_span: Span,
    pub is_published: bool,
    /// Whether it is computed from something that is not published.
    pub has_hidden_source: bool,
    records: &'a [Record],
}

impl<'a> Defined<'a> {
    /// What its block recorded of this type, in order. There is nothing without `Control::keeps_records`.
    pub fn recorded<T: 'static>(&self) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.records.iter().filter_map(|record| record.downcast_ref())
    }
}

/// What may be written to the output folder.
pub(super) struct Publication {
    /// By site.
    pub blocks: Vec<bool>,
    /// By definition.
    pub definitions: Vec<bool>,
    /// By definition: whether it is computed, at any remove, from one that is not published.
    pub has_hidden_source: Vec<bool>,
    /// By chapter: the parameters that its pages and published results use.
    pub params: Vec<BTreeSet<String>>,
}

/// A book's blocks, all run. Not `Sync`.
pub struct Results<'a> {
    pub(super) catalog: Catalog<'a>,
    pub(super) inputs: &'a Inputs,
    pub(super) templates: &'a Templates,
    pub parameters: &'a Parameters,
    /// Each chapter's `like`.
    pub(super) conventions: Vec<Option<&'static Convention>>,
    pub(super) control: &'a Control,
    pub(super) cache: RefCell<&'a mut Cache>,
    pub(super) definitions: Vec<OnceCell<Arc<Memo<Value>>>>,
    pub(super) shows: Vec<OnceCell<Arc<Memo<Arc<BlockOutput>>>>>,
    pub(super) outputs: Vec<Arc<BlockOutput>>,
    /// The definitions that are being computed, outermost first.
    pub(super) running: RefCell<Vec<usize>>,
    /// By site: how many of its definitions have failed.
    pub(super) failures: Vec<Cell<usize>>,
    /// How many tasks have failed with a message of their own.
    pub(super) failed_tasks: Cell<usize>,
    /// By chapter: the fingerprint of the names in reach.
    pub(super) name_lists: Vec<OnceCell<u64>>,
    pub(super) mentions: OnceCell<Mentions>,
    pub(super) publication: OnceCell<Publication>,
}

impl<'a> Results<'a> {
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.catalog.diagnostics.clone();
        for (index, site) in self.catalog.sites.iter().enumerate() {
            let (mut found, mut of_each) = (Vec::new(), Vec::new());
            for (id, memo) in self.catalog.defined_at(index).filter_map(|id| Some((id, self.definitions[id].get()?))) {
                if self.catalog.part(id).block.bindings.is_empty() {
                    found.extend(memo.diagnostics.iter().cloned());
                } else {
                    of_each.push((&*self.catalog.definitions[id].name, &memo.diagnostics[..]));
                }
            }
            all.extend(found.into_iter().chain(repeats::merged(&of_each)).map(|diagnostic| site.locate(diagnostic)));
        }
        for (site, memo) in self.catalog.sites.iter().zip(&self.shows) {
            all.extend(
                memo.get().into_iter().flat_map(|memo| memo.diagnostics.clone()).map(|found| site.locate(found)),
            );
        }
        all
    }

    pub fn words(&self) -> &Words {
        self.templates.words()
    }

    /// The chapters' stems, in order.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        (0..self.catalog.documents.len()).map(|chapter| self.catalog.stem(chapter))
    }

    /// The id of what a name means in this chapter.
    pub fn find(&self, chapter: usize, name: &str) -> Option<usize> {
        self.catalog.find(chapter, name).ok().flatten()
    }

    /// The chapter's published names that did not fail, in the order written.
    pub fn defined(&self, chapter: usize) -> impl Iterator<Item = Defined<'_>> {
        self.defined_with_hidden(chapter).filter(|defined| defined.is_published)
    }

    /// Not for anything that is written to the output folder.
    pub fn defined_with_hidden(&self, chapter: usize) -> impl Iterator<Item = Defined<'_>> {
        let publication = self.publication.get();
        let results = self.catalog.defined_in(chapter).filter(|id| self.catalog.definitions[*id].role.is_result());
        results.filter_map(move |id| {
            let (definition, site) = (&self.catalog.definitions[id], self.catalog.site_of(id));
            Some(Defined {
                id,
                records: &self.definitions[id].get()?.records,
                name: &definition.name,
                role: definition.role,
                value: self.definitions[id].get()?.value.as_ref()?,
                span: definition.span,
                block: &self.catalog.part(id).block,
                body_span: site.fence.body_span,
                is_published: publication.is_some_and(|publication| publication.definitions[id]),
                has_hidden_source: publication.is_none_or(|publication| publication.has_hidden_source[id]),
            })
        })
    }

    /// One for each of the chapter's `Document::fences`. An unchanged result is the same `Arc` as in the last build.
    pub fn outputs(&self, chapter: usize) -> &[Arc<BlockOutput>] {
        &self.outputs[self.catalog.chapters[chapter].clone()]
    }

    /// What the chapter's blocks show, but for the hidden ones.
    pub fn shown(&self, chapter: usize) -> impl Iterator<Item = &Shown> {
        let is_published = |site: &usize| self.publication.get().is_some_and(|publication| publication.blocks[*site]);
        self.catalog.chapters[chapter].clone().filter(is_published).filter_map(|site| self.outputs[site].shown.as_ref())
    }
}
