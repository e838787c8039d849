//! Gives a running task what it asks for, and records each dependency.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use indexmap::IndexMap;

use super::cache::CachedFile;
use super::memo::Dependency;
use super::parsed::{self, fingerprint_of_bindings};
use super::results::Results;
use crate::blocks::{FileContents, Host, Part, Record, Role, Tally, compute};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, FileId, Result, Span, Spanned};
use crate::document::body::{Binding, Bindings, literal};
use crate::expr::{Env, Scope, SlopeFinder, TermList, Value};
use crate::interpret::average_slope;
use crate::model::Convention;
use crate::project::{DataFile, Param, ParamValue, Params, Templates, fingerprint};
use crate::syntax::Expr;

const ALL_ROLES: [Role; 6] = [Role::Data, Role::Simulation, Role::Model, Role::Value, Role::Terms, Role::Group];

/// Up to this size a watched file is loaded whole, so that no edit to a model has to read it again.
const LARGEST_LOADED_WHOLE: u64 = 250_000_000;

/// Ways to read one file that are kept at once, so that trying out options does not pile up copies.
const MOST_COPIES_OF_A_FILE: usize = 8;

/// Each suggestion reads every name, and far fewer errors than this are shown.
const MOST_WITH_SUGGESTIONS: usize = 300;

pub(super) struct TaskHost<'r, 'a> {
    results: &'r Results<'a>,
    chapter: usize,
    /// `None` for an inline value.
    site: Option<usize>,
    dependencies: RefCell<IndexMap<Dependency, u64>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
    records: RefCell<Vec<Record>>,
    loads_whole: Cell<bool>,
}

impl<'r, 'a> TaskHost<'r, 'a> {
    pub fn new(results: &'r Results<'a>, chapter: usize, site: Option<usize>) -> Self {
        TaskHost {
            results,
            chapter,
            site,
            dependencies: RefCell::default(),
            diagnostics: RefCell::default(),
            records: RefCell::default(),
            loads_whole: false.into(),
        }
    }

    /// What the task depended on, reported and recorded.
    pub fn finish(self) -> (Vec<(Dependency, u64)>, Vec<Diagnostic>, Vec<Record>) {
        (self.dependencies.into_inner().into_iter().collect(), self.diagnostics.into_inner(), self.records.into_inner())
    }

    /// A fingerprint of the dependency as it is in this build.
    pub fn fingerprint_of(&self, dependency: &Dependency) -> u64 {
        let catalog = &self.results.catalog;
        let revision = |found: Result<Option<usize>>| {
            fingerprint(found.and_then(|id| id.map(|id| Ok(self.results.define(id)?.revision)).transpose()))
        };
        match dependency {
            Dependency::Name(name) => revision(catalog.find(self.chapter, name)),
            Dependency::Names => *self.results.name_lists[self.chapter].get_or_init(|| {
                let by_role = ALL_ROLES.map(|role| catalog.names_of(self.chapter, &[role]));
                fingerprint((by_role, catalog.names_of(self.chapter, &ALL_ROLES)))
            }),
            Dependency::Role(name) => fingerprint(catalog.role_of(self.chapter, name).map(|role| role as u8)),
            Dependency::Bindings(model) => {
                let bindings = self.find_bindings(model);
                let marks =
                    Vec::from_iter(bindings.iter().map(|it| (it.is_labelled, it.is_in_formula, it.is_in_title)));
                fingerprint((fingerprint_of_bindings(&bindings), marks))
            }
            Dependency::OnlyData => revision(self.find_only_data()),
            Dependency::Title(model) => fingerprint(self.find_title(model)),
            Dependency::Listed(model, key) => fingerprint(self.find_listed(model, key)),
            Dependency::File(written) => fingerprint(self.find_file(written).map(|file| (file.path, file.version))),
            Dependency::Param(name) => match self.params().get(name) {
                Some(param) => fingerprint(&param.value),
                // A message suggests from the others.
                None => fingerprint(Vec::from_iter(self.params().names())),
            },
            Dependency::Templates => self.results.templates.fingerprint("prose/"),
            Dependency::Tally => fingerprint(self.results.tally(self.site)),
        }
    }

    fn depend_on(&self, dependency: Dependency) {
        if !self.dependencies.borrow().contains_key(&dependency) {
            let current = self.fingerprint_of(&dependency);
            self.dependencies.borrow_mut().insert(dependency, current);
        }
    }

    fn value_of(&self, found: Option<usize>) -> Result<Option<Value>> {
        found.map(|id| self.results.define(id)?.value.clone().ok_or_else(Diagnostic::quiet)).transpose()
    }

    fn find_only_data(&self) -> Result<Option<usize>> {
        let found = self.results.catalog.only_data(self.chapter)?;
        // A value that the data's own steps are waiting for is computed without that data. For a model it is a cycle.
        let is_value = self.site.is_some_and(|site| self.results.catalog.sites[site].parsed.role == Role::Value);
        Ok(found.filter(|id| !(is_value && self.results.is_running(*id))))
    }

    fn find_part(&self, name: &str) -> Option<&Part> {
        Some(self.results.catalog.part(self.results.find(self.chapter, name)?))
    }

    fn find_listed(&self, model: &str, key: &str) -> Option<Vec<String>> {
        let block = &self.find_part(model)?.block;
        Some(block.body.get(key)?.texts().ok()?.into_iter().map(|text| text.value).collect())
    }

    fn find_title(&self, model: &str) -> Option<Spanned<String>> {
        let (catalog, id) = (&self.results.catalog, self.results.find(self.chapter, model)?);
        let (site, title) = (catalog.definitions[id].site, parsed::title(catalog.part(id))?);
        Some(if Some(site) == self.site { title } else { Spanned::new(title.value, Span::NOWHERE) })
    }

    fn find_bindings(&self, model: &str) -> Bindings {
        let Some(part) = self.find_part(model) else { return Bindings::default() };
        let detached = |binding: &Binding| Binding { value: binding.value.clone().detached(), ..binding.clone() };
        part.block.bindings.iter().map(detached).collect()
    }

    fn find_file(&self, written: &str) -> Result<DataFile> {
        let from = self.site.map_or(FileId::NOWHERE, |site| self.results.catalog.sites[site].fence.header.file);
        self.results.inputs.data_file(&self.results.inputs.resolve(from, &self.params().in_path(written)?.0)?)
    }

    fn params(&self) -> &Params {
        self.results.parameters.of(Some(self.chapter))
    }
}

impl Scope for TaskHost<'_, '_> {
    fn lookup(&self, name: &str) -> Result<Option<Value>> {
        self.depend_on(Dependency::Name(name.to_owned()));
        if let Some(value) = self.value_of(self.results.catalog.find(self.chapter, name)?)? {
            return Ok(Some(value));
        }
        self.depend_on(Dependency::Param(name.to_owned()));
        let value = |param: &Param| Env::new(self.control(), None).evaluate(&literal(&param.value, Span::NOWHERE));
        self.params().get(name).map(value).transpose()
    }

    fn names(&self) -> Vec<String> {
        if self.results.failed_tasks.get() > MOST_WITH_SUGGESTIONS {
            return Vec::new();
        }
        self.names_of(&ALL_ROLES).into_iter().chain(self.params().names().map(String::from)).collect()
    }

    fn control(&self) -> &Control {
        self.results.control
    }

    fn slope_finder(&self) -> Option<SlopeFinder> {
        Some(average_slope)
    }

    fn terms(&self, name: &str) -> Result<Option<Arc<TermList>>> {
        if self.role_of(name) != Some(Role::Terms) {
            return Ok(None);
        }
        Ok(if let Some(Value::Terms(list)) = self.lookup(name)? { Some(list) } else { None })
    }

    fn definition(&self, name: &str) -> Option<Expr> {
        self.depend_on(Dependency::Name(name.to_owned()));
        let part = self.find_part(name)?;
        compute::expression(&part.block, name).ok().filter(|_| part.role == Role::Value)
    }
}

impl Host for TaskHost<'_, '_> {
    fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    fn keep(&self, record: Record) {
        self.records.borrow_mut().push(record);
    }

    fn names_of(&self, roles: &[Role]) -> Vec<String> {
        self.depend_on(Dependency::Names);
        self.results.catalog.names_of(self.chapter, roles)
    }

    fn role_of(&self, name: &str) -> Option<Role> {
        self.depend_on(Dependency::Role(name.to_owned()));
        self.results.catalog.role_of(self.chapter, name)
    }

    fn bindings(&self, model: &str) -> Bindings {
        self.depend_on(Dependency::Bindings(model.to_owned()));
        self.find_bindings(model)
    }

    fn only_data(&self) -> Result<Option<Value>> {
        self.depend_on(Dependency::OnlyData);
        self.value_of(self.find_only_data()?)
    }

    fn title(&self, model: &str) -> Option<Spanned<String>> {
        self.depend_on(Dependency::Title(model.to_owned()));
        self.find_title(model)
    }

    fn listed_for(&self, model: &str, key: &'static str) -> Vec<String> {
        self.depend_on(Dependency::Listed(model.to_owned(), key));
        self.find_listed(model, key).unwrap_or_default()
    }

    fn param(&self, name: &str) -> Result<ParamValue> {
        self.depend_on(Dependency::Param(name.to_owned()));
        self.params().value(name)
    }

    fn data_file(&self, written: &str) -> Result<DataFile> {
        self.depend_on(Dependency::File(written.to_owned()));
        let names = self.params().in_path(written).into_iter().flat_map(|(_, names)| names);
        names.for_each(|name| self.depend_on(Dependency::Param(name)));
        self.find_file(written)
    }

    fn read_once(
        &self,
        file: &DataFile,
        options: u64,
        read: Box<dyn FnOnce() -> Result<FileContents> + '_>,
    ) -> Result<FileContents> {
        {
            let files = &mut self.results.cache.borrow_mut().files;
            files.retain(|cached| cached.path != file.path || cached.version == file.version);
            if let Some(cached) = files.iter().find(|cached| cached.path == file.path && cached.options == options) {
                return Ok(cached.contents.clone());
            }
            let of_file: Vec<usize> = (0..files.len()).filter(|index| files[*index].path == file.path).collect();
            if of_file.len() >= MOST_COPIES_OF_A_FILE {
                files.remove(of_file[0]);
            }
        }
        self.loads_whole.set(self.results.inputs.is_watching() && file.length <= LARGEST_LOADED_WHOLE);
        let contents = read()?;
        let mut cache = self.results.cache.borrow_mut();
        cache.work.files += 1;
        cache.files.push(CachedFile {
            path: file.path.clone(),
            version: file.version,
            options,
            contents: contents.clone(),
        });
        Ok(contents)
    }

    fn may_use(&self, column: &str) -> bool {
        self.loads_whole.get() || self.results.mentions().includes(column)
    }

    fn templates(&self) -> &Templates {
        self.depend_on(Dependency::Templates);
        self.results.templates
    }

    fn like(&self) -> Option<&'static Convention> {
        self.results.conventions[self.chapter]
    }

    fn tally(&self) -> Result<Tally> {
        self.depend_on(Dependency::Tally);
        self.results.tally(self.site)
    }
}

impl Results<'_> {
    /// The names that the chapter's expressions see.
    pub fn scope(&self, chapter: usize) -> impl Scope {
        TaskHost::new(self, chapter, None)
    }
}
