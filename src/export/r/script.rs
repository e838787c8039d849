//! Puts a chapter's definitions, and those of other chapters that they need, in an order that R can run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::helpers;
use crate::blocks::Role;
use crate::engine::{Defined, Results};
use crate::expr::{Scope, Value};
use crate::frame::Frame;
use crate::project::Sources;
use crate::syntax::{Expr, r};

/// R code, or why there can be none, in words that can follow "it".
pub type Attempt<T> = Result<T, String>;

/// Gives a definition's code, and what that code leaves behind.
type Translate = fn(Site) -> Attempt<(String, RObject)>;

pub type Write<'a> = dyn Fn(Site) -> Attempt<(String, RObject)> + 'a;

/// The variables of a script's own code.
const TAKEN: [&str; 6] = ["rows", "eligible", "model", "project_folder", "old_options", "pi"];

/// Gives the id of what a name means in a chapter.
type Find<'a> = Box<dyn Fn(usize, &str) -> Option<usize> + 'a>;

/// What the engine has to tell of a book.
pub struct Book<'a> {
    /// Each chapter's stem, and the names that it sees.
    chapters: Vec<(&'a str, Box<dyn Scope + 'a>)>,
    /// The published ones by id, each with its chapter.
    definitions: BTreeMap<usize, (usize, Defined<'a>)>,
    find: Find<'a>,
    sources: &'a Sources,
}

impl<'a> Book<'a> {
    pub fn new(results: &'a Results, sources: &'a Sources) -> Book<'a> {
        let with_scope = |(chapter, stem)| (stem, Box::new(results.scope(chapter)) as Box<dyn Scope>);
        let chapters: Vec<_> = results.stems().enumerate().map(with_scope).collect();
        let of_chapter = |chapter| results.defined(chapter).map(move |defined| (defined.id, (chapter, defined)));
        let definitions = (0..chapters.len()).flat_map(of_chapter).collect();
        Book { chapters, definitions, find: Box::new(|chapter, name| results.find(chapter, name)), sources }
    }
}

/// A definition as the script has it.
#[derive(Clone, Default)]
pub struct RObject {
    pub name: String,
    /// A data set's columns that R cannot make.
    pub skipped_columns: BTreeSet<Arc<str>>,
    /// R's name for each of a model's coefficients.
    pub coefficient_names: Arc<[String]>,
    /// Whether R's `predict` can make each of a model's terms from the columns of the data.
    pub can_predict: bool,
    /// What stands for each of a model's variables in R's formula, by its name in ours.
    pub variables: Arc<IndexMap<String, Expr>>,
    /// An R formula of a model's regressors.
    pub regressors: String,
}

pub struct Script<'a> {
    book: &'a Book<'a>,
    chapter: usize,
    translate: Translate,
    /// `None` for one that is skipped.
    objects: RefCell<FxHashMap<usize, Option<RObject>>>,
    /// Those that have no definition, by their chapter and what they are called.
    unnamed: RefCell<FxHashMap<(usize, String), Attempt<RObject>>>,
    taken: RefCell<FxHashSet<String>>,
    code: RefCell<String>,
}

/// One definition, while its code is written.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    script: &'a Script<'a>,
    chapter: usize,
    pub defined: &'a Defined<'a>,
    /// The names that it saw.
    pub scope: &'a dyn Scope,
    /// Its name in R.
    pub name: &'a str,
    /// The R string that names it in the script's output.
    pub label: &'a str,
}

impl<'a> Script<'a> {
    pub fn write(book: &'a Book<'a>, chapter: usize, translate: Translate) -> String {
        let taken = RefCell::new(helpers::names().chain(TAKEN).map(String::from).collect());
        let (objects, unnamed, code) = Default::default();
        let script = Script { book, chapter, translate, objects, unnamed, taken, code };
        let mut own: Vec<_> = book.definitions.values().filter(|(own, _)| *own == chapter).collect();
        own.sort_by_key(|(_, defined)| defined.role != Role::Data);
        for (_, defined) in own {
            _ = script.need(defined.id);
        }
        script.code.take()
    }

    fn need(&self, id: usize) -> Attempt<RObject> {
        let (chapter, defined) = self.book.definitions.get(&id).ok_or("depends on hidden content")?;
        if !self.objects.borrow().contains_key(&id) {
            self.objects.borrow_mut().insert(id, None);
            let object = self.add(*chapter, defined, defined.name, &self.translate).ok();
            self.objects.borrow_mut().insert(id, object);
        }
        self.objects.borrow()[&id].clone().ok_or_else(|| format!("depends on {}, which is skipped", defined.name))
    }

    fn add(&self, chapter: usize, defined: &Defined, called: &str, write: &Write) -> Attempt<RObject> {
        let name = r::fresh_name(called, |name| self.taken.borrow().contains(name));
        self.taken.borrow_mut().insert(name.clone());
        let (stem, scope) = (self.book.chapters[chapter].0, &*self.book.chapters[chapter].1);
        let label = if chapter == self.chapter { called.to_owned() } else { format!("{called} (from {stem})") };
        let label = r::text(&label);
        let written = write(Site { script: self, chapter, defined, scope, name: &name, label: &label });
        let line = self.book.sources.position(defined.span).map(|at| format!(", at {}:{}", at.path, at.line));
        let mut script = self.code.borrow_mut();
        script.push_str(&r::comment(&format!("{called}{}", line.unwrap_or_default())));
        script.push_str(&match &written {
            Ok((section, _)) => format!("{section}\n"),
            Err(reason) => format!("skip({label}, {})\n\n", r::text(&format!("it {reason}"))),
        });
        written.map(|(_, object)| RObject { name, ..object })
    }
}

impl Site<'_> {
    /// Writes the code for what a name means here.
    pub fn need(&self, name: &str) -> Attempt<RObject> {
        let id = (self.script.book.find)(self.chapter, name.trim_matches('`'));
        self.script.need(id.ok_or_else(|| format!("uses {name}, which the script does not define"))?)
    }

    pub fn defines(&self, name: &str) -> bool {
        (self.script.book.find)(self.chapter, name.trim_matches('`')).is_some()
    }

    /// A model of another chapter may have data whose name means something else here.
    pub fn need_data(&self, frame: &Arc<Frame>) -> Attempt<RObject> {
        let mut definitions = self.script.book.definitions.values().map(|(_, defined)| defined);
        match definitions.find(|defined| matches!(defined.value, Value::Frame(own) if Arc::ptr_eq(own, frame))) {
            Some(defined) => self.script.need(defined.id),
            None => self.need(&frame.name),
        }
    }

    /// Writes, once, the code for something that this definition makes on its way, such as a first stage.
    pub fn need_unnamed(&self, called: &str, write: &Write) -> Attempt<RObject> {
        let (script, key) = (self.script, (self.chapter, called.to_owned()));
        if !script.unnamed.borrow().contains_key(&key) {
            let object = script.add(self.chapter, self.defined, called, write);
            let object = object.map_err(|_| format!("depends on {called}, which is skipped"));
            script.unnamed.borrow_mut().insert(key.clone(), object);
        }
        script.unnamed.borrow()[&key].clone()
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.script.taken.borrow().contains(name)
    }
}
