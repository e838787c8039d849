//! Runs a book's blocks, each when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use super::cache::Cache;
use super::catalog::Catalog;
use super::host::TaskHost;
use super::memo::{BlockOutput, Memo};
use super::mentions::Mentions;
use super::parsed::ParsedBlock;
use super::results::Results;
use super::task::Task;
use crate::blocks::{Context, Part, Role, Shown, Tally, is_tallied};
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span, Spanned};
use crate::document::Document;
use crate::expr::{ModelGroup, ModelValue, Value};
use crate::model::Convention;
use crate::project::{Inputs, Parameters, Templates, fingerprint};

/// How many names may wait on one another. Each takes stack space.
const LONGEST_CHAIN: usize = 200;

/// After this many models of one `each` have failed, the rest are not tried.
const MOST_FAILURES: usize = 20;

impl<'a> Results<'a> {
    pub fn run(
        documents: &'a [Arc<Document>],
        inputs: &'a Inputs,
        templates: &'a Templates,
        parameters: &'a Parameters,
        conventions: Vec<Option<&'static Convention>>,
        control: &'a Control,
        cache: &'a mut Cache,
    ) -> Results<'a> {
        // A data set may be called `params` too, and then `params$x` is its column.
        let mut names = documents.iter().flat_map(|document| &document.fences).flat_map(|fence| &fence.name);
        let reads_params = names.all(|name| name.value != "params");
        let catalog = Catalog::new(documents, |chapter, fence, lists| {
            let params = reads_params.then(|| parameters.of(Some(chapter)));
            cache.parsed.get(ParsedBlock::key(fence, &lists, params)).unwrap_or_else(|| {
                let parsed = Arc::new(ParsedBlock::new(fence, lists, params));
                cache.parsed.insert(parsed.fingerprint, parsed.clone());
                parsed
            })
        });
        let mut results = Results {
            definitions: catalog.definitions.iter().map(|_| OnceCell::new()).collect(),
            shows: catalog.sites.iter().map(|_| OnceCell::new()).collect(),
            name_lists: documents.iter().map(|_| OnceCell::new()).collect(),
            failures: catalog.sites.iter().map(|_| Cell::new(0)).collect(),
            catalog,
            inputs,
            templates,
            parameters,
            conventions,
            control,
            cache: RefCell::new(cache),
            outputs: Vec::new(),
            running: RefCell::default(),
            failed_tasks: Cell::new(0),
            mentions: OnceCell::new(),
            publication: OnceCell::new(),
        };
        // Data first, so that a value which the data's own steps use is computed without that data.
        let mut order: Vec<usize> = (0..results.definitions.len()).collect();
        order.sort_by_key(|id| results.catalog.definitions[*id].role != Role::Data);
        for id in order {
            _ = results.define(id);
        }
        results.outputs = (0..results.shows.len()).map(|site| results.show(site)).collect();
        results
    }

    /// The cache key. It has the memory budget, because a smaller one might have refused the result.
    fn key(&self, chapter: usize, text: u64) -> u64 {
        let like = self.conventions[chapter].map(|like| like.name);
        fingerprint((self.catalog.stem(chapter), like, self.control.memory_budget, text))
    }

    pub(super) fn is_running(&self, definition: usize) -> bool {
        self.running.borrow().contains(&definition)
    }

    pub(super) fn mentions(&self) -> &Mentions {
        self.mentions.get_or_init(|| Mentions::of(self.catalog.documents))
    }

    /// Fails only for a cycle or too long a chain. The definition's own failure is in its memo.
    pub(super) fn define(&self, id: usize) -> Result<&Memo<Value>> {
        if let Some(memo) = self.definitions[id].get() {
            return Ok(memo);
        }
        self.refuse_cycle(id)?;
        let (definition, site) = (&self.catalog.definitions[id], self.catalog.site_of(id));
        if self.failures[definition.site].get() >= MOST_FAILURES && !self.catalog.part(id).block.bindings.is_empty() {
            return Ok(self.definitions[id].get_or_init(|| Arc::new(Memo::failed())));
        }
        let key = self.key(site.chapter, site.parsed.definition_fingerprint(self.catalog.part(id)));
        let blamed = (subject_of(definition.role), definition.span);
        let task = Task { key, text: site.parsed.fingerprint, blamed, store: |cache| &mut cache.definitions };
        self.running.borrow_mut().push(id);
        let memo = self.complete(task, TaskHost::new(self, site.chapter, Some(definition.site)), |context| {
            let definer = site.parsed.runnable()?.0.definer.as_ref().ok_or_else(Diagnostic::quiet)?;
            if definition.role == Role::Group {
                return group(self.catalog.part(id), context);
            }
            let value = (definer.define)(&*self.catalog.extended(id, context)?, &definition.name, context)?;
            self.count(definition.role);
            Ok(value)
        });
        self.running.borrow_mut().pop();
        self.failures[definition.site].update(|count| count + usize::from(memo.value.is_none()));
        Ok(self.definitions[id].get_or_init(|| memo))
    }

    fn count(&self, role: Role) {
        let work = &mut self.cache.borrow_mut().work;
        *match role {
            Role::Data => &mut work.data_sets,
            Role::Simulation => &mut work.simulations,
            Role::Model => &mut work.models,
            Role::Value => &mut work.values,
            Role::Terms | Role::Group => return,
        } += 1;
    }

    fn refuse_cycle(&self, id: usize) -> Result<()> {
        let running = self.running.borrow();
        let name = |id: &usize| &*self.catalog.definitions[*id].name;
        if let Some(first) = running.iter().position(|other| *other == id) {
            let chain: Vec<&str> = running[first..].iter().chain([&id]).map(name).collect();
            let error = Code::Cycle.error(format!("a cycle: `{}` needs itself: {}", name(&id), chain.join(" → ")));
            if running[first..].iter().all(|id| self.catalog.definitions[*id].role != Role::Data) {
                return Err(error);
            }
            return Err(error.hint("to add a model's results to its data, make a second data set with `from:`, and name each block's `data`"));
        }
        if running.len() >= LONGEST_CHAIN {
            return Err(Code::Limit
                .error(format!("more than {LONGEST_CHAIN} names wait on one another here"))
                .hint("define each name above the ones that use it"));
        }
        Ok(())
    }

    fn show(&self, index: usize) -> Arc<BlockOutput> {
        let site = &self.catalog.sites[index];
        let output = |shown| Arc::new(BlockOutput { shown, framing: site.parsed.framing.clone() });
        let memo = self.shows[index].get_or_init(|| {
            let text = site.parsed.fingerprint;
            let blamed = ("this block", site.fence.header);
            let task = Task { key: self.key(site.chapter, text), text, blamed, store: |cache| &mut cache.shows };
            self.complete(task, TaskHost::new(self, site.chapter, Some(index)), |context| {
                let shown = self.shown_by(index, context)?;
                self.cache.borrow_mut().work.exhibits += shown.exhibits.len();
                Ok(output(Some(shown)))
            })
        });
        memo.value.clone().unwrap_or_else(|| output(None))
    }

    fn shown_by(&self, site: usize, context: &Context) -> Result<Shown> {
        let parsed = &self.catalog.sites[site].parsed;
        let (kind, block) = parsed.runnable()?;
        if parsed.role != Role::Model || kind.definer.is_none() || kind.lists_models() {
            return (kind.show)(block, context);
        }
        let mut all = Shown::default();
        for id in self.catalog.defined_at(site).filter(|id| self.catalog.definitions[*id].role == Role::Model) {
            let shown = (kind.show)(&*self.catalog.extended(id, context)?, context)?;
            all.exhibits.extend(shown.exhibits);
            all.statements.extend(shown.statements);
        }
        Ok(all)
    }

    /// The sum over the checks, for the block `asker`, which must not be one of them.
    pub(super) fn tally(&self, asker: Option<usize>) -> Result<Tally> {
        let mut sum = Tally::default();
        for (index, site) in self.catalog.sites.iter().enumerate() {
            if !site.parsed.runnable.as_ref().is_some_and(|(_, block)| is_tallied(block)) {
                continue;
            }
            if asker == Some(index) {
                return Err(Code::Check.error("the report's tally needs a `{check}` block of its own"));
            }
            sum += &self.show(index).shown.as_ref().ok_or_else(Diagnostic::quiet)?.tally;
        }
        Ok(sum)
    }

    /// What the inline value `= expression` prints, as literal text. It is cached, so ask on every build.
    pub fn inline(&self, chapter: usize, expression: &str, span: Span) -> Result<Arc<str>> {
        let memo = self.inline_memo(chapter, expression, span);
        let failure = || memo.diagnostics.first().cloned().unwrap_or_else(Diagnostic::quiet).at(span).within(span);
        memo.value.clone().ok_or_else(failure)
    }

    pub(super) fn inline_memo(&self, chapter: usize, expression: &str, span: Span) -> Arc<Memo<Arc<str>>> {
        let text = fingerprint(expression);
        let blamed = ("this value", span);
        let task = Task { key: self.key(chapter, text), text, blamed, store: |cache| &mut cache.inline_values };
        self.complete(task, TaskHost::new(self, chapter, None), |context| {
            let (_, printed) = context.inline_value(expression, Span::new(FileId::BLOCK, 0..expression.len()))?;
            Ok(printed.into())
        })
    }
}

fn subject_of(role: Role) -> &'static str {
    match role {
        Role::Data => "this data set",
        Role::Simulation => "this simulation",
        Role::Model => "this model",
        Role::Value => "this value",
        Role::Terms | Role::Group => "this block",
    }
}

fn group(part: &Part, context: &Context) -> Result<Value> {
    let member = |name: &String| {
        let model: Arc<dyn ModelValue> = context.model(&Spanned::new(name.clone(), part.name.span))?;
        Ok(model)
    };
    let models = part.members.iter().map(member).collect::<Result<_>>()?;
    Ok(Value::Models(Arc::new(ModelGroup { name: part.name.value.as_str().into(), models })))
}
