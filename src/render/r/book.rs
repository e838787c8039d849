//! A finished book's names, as a place in which its data steps can be run again.

use rustc_hash::FxHashMap;

use crate::blocks::{Host, Reading, Role, Tally};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result, Spanned};
use crate::engine::{Defined, Results};
use crate::expr::{Scope, Value};
use crate::project::{DataFile, Inputs, Sources, Templates};

pub struct Book<'a> {
    pub stems: Vec<&'a str>,
    /// Each with its chapter.
    pub definitions: Vec<(usize, Defined<'a>)>,
    pub sources: Sources,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    inputs: &'a Inputs,
    templates: &'a Templates,
    control: Control,
}

impl<'a> Book<'a> {
    pub fn new(results: &'a Results, inputs: &'a Inputs, templates: &'a Templates) -> Book<'a> {
        let stems: Vec<&str> = results.stems().collect();
        let of_chapter = |chapter| results.defined(chapter).map(move |defined| (chapter, defined));
        let definitions: Vec<_> = (0..stems.len()).flat_map(of_chapter).collect();
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (id, (_, defined)) in definitions.iter().enumerate() {
            by_name.entry(defined.name).or_default().push(id);
        }
        // Every step has already kept to the project's budget.
        let control = Control { memory_budget: u64::MAX, ..Control::default() };
        Book { stems, definitions, sources: inputs.sources(), by_name, inputs, templates, control }
    }

    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = usize> {
        self.by_name.get(name).map_or(&[][..], Vec::as_slice).iter().copied()
    }

    /// A name in the chapter, else a data set or model elsewhere.
    pub fn find(&self, chapter: usize, name: &str) -> Option<usize> {
        let own = self.namesakes(name).find(|id| self.definitions[*id].0 == chapter);
        own.or_else(|| self.namesakes(name).find(|id| self.definitions[*id].1.role != Role::Value))
    }
}

/// The book as one definition sees it.
pub struct View<'a> {
    pub book: &'a Book<'a>,
    pub id: usize,
}

impl View<'_> {
    fn chapter(&self) -> usize {
        self.book.definitions[self.id].0
    }
}

impl Scope for View<'_> {
    fn lookup(&self, name: &str) -> Result<Option<Value>> {
        Ok(self.book.find(self.chapter(), name).map(|id| self.book.definitions[id].1.value.clone()))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn control(&self) -> &Control {
        &self.book.control
    }
}

/// Diagnostics were reported by the build, and nothing is shown, so most questions have empty answers.
impl Host for View<'_> {
    fn report(&self, _: Diagnostic) {}

    fn names_of(&self, _: &[Role]) -> Vec<String> {
        Vec::new()
    }

    fn only_data(&self) -> Result<Option<Value>> {
        let definitions = self.book.definitions.iter();
        let mut data =
            definitions.filter(|(chapter, defined)| *chapter == self.chapter() && defined.role == Role::Data);
        Ok(data.next().filter(|_| data.next().is_none()).map(|(_, defined)| defined.value.clone()))
    }

    fn title(&self, _: &str) -> Option<Spanned<String>> {
        None
    }

    fn data_file(&self, written: &str) -> Result<DataFile> {
        let inputs = self.book.inputs;
        inputs.data_file(&inputs.resolve(self.book.definitions[self.id].1.body_span.file, written)?)
    }

    fn read_once(&self, _: &DataFile, _: u64, read: Box<dyn FnOnce() -> Result<Reading> + '_>) -> Result<Reading> {
        read()
    }

    fn may_use(&self, _: &str) -> bool {
        true
    }

    fn templates(&self) -> &Templates {
        self.book.templates
    }

    fn tally(&self) -> Result<Tally> {
        Ok(Tally::default())
    }
}
