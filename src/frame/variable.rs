//! A named column, made only when something asks for it.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::codebook::Codebook;
use super::column::Column;
use super::factor::Factor;
use super::pick::{MISSING_CODE, pick};
use super::picked::Picked;
use crate::control::Recomputable;
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Expr, composed};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub codebook: Arc<Codebook>,
    /// How each row follows from the same row of other columns of this frame, with any summary frozen to a
    /// number. Lags, group means, residuals and draws have none.
    pub derivation: Option<Arc<Expr>>,
    /// The columns whose lags or leads went into it.
    pub lagged: Vec<Arc<str>>,
    values: Arc<Lazy>,
}

/// A column that cannot be used as it stands, such as numbers with a stray word.
#[derive(Clone, Debug)]
pub struct Unusable {
    pub error: Diagnostic,
    /// Its cells as text, fit to be shown and for nothing else.
    pub as_typed: Option<Factor>,
    /// Whether it is text however the fault is mended.
    pub is_text: bool,
}

/// A column, or why it cannot be used.
pub type Made = std::result::Result<Column, Box<Unusable>>;

impl From<Diagnostic> for Box<Unusable> {
    fn from(error: Diagnostic) -> Self {
        Box::new(Unusable { error, as_typed: None, is_text: false })
    }
}

/// A file whose columns can be read later.
pub trait Store: Send + Sync {
    /// Reads the columns at these indices, which are sorted, in one pass.
    fn load(&self, indices: &[usize]) -> Result<Vec<Made>>;
}

/// No lock is held while a column is made: rayon may run another job that wants it on the same thread.
struct Lazy {
    made: OnceLock<Made>,
    recipe: Recipe,
    is_clean: OnceLock<bool>,
}

type Combine = dyn Fn(Vec<Column>) -> Result<Column> + Send + Sync;

enum Recipe {
    Given,
    Stored(Arc<dyn Store>, usize),
    /// With the copy, which stands in for `made`.
    Taken(Arc<Lazy>, Picked, Recomputable<Made>),
    Combined(Vec<Arc<Lazy>>, Box<Combine>),
}

impl Variable {
    pub fn new(name: impl Into<Arc<str>>, column: Column) -> Variable {
        Variable::of(name.into(), Lazy::new(Some(Ok(column)), Recipe::Given))
    }

    /// A column of a file, with its values if they have been read.
    pub fn stored(name: &str, store: Arc<dyn Store>, index: usize, read: Option<Made>) -> Variable {
        Variable::of(name.into(), Lazy::new(read, Recipe::Stored(store, index)))
    }

    /// A column that `combine` makes from the columns of `parts` when it is first used.
    pub fn combined(
        name: impl Into<Arc<str>>,
        parts: &[&Variable],
        combine: impl Fn(Vec<Column>) -> Result<Column> + Send + Sync + 'static,
    ) -> Variable {
        let recipe = Recipe::Combined(parts.iter().map(|part| part.values.clone()).collect(), Box::new(combine));
        Variable::of(name.into(), Lazy::new(None, recipe))
    }

    fn of(name: Arc<str>, values: Lazy) -> Variable {
        static BLANK: LazyLock<Arc<Codebook>> = LazyLock::new(Arc::default);
        let name = match composed(&name) {
            Cow::Owned(name) => name.into(),
            Cow::Borrowed(_) => name,
        };
        Variable { name, codebook: BLANK.clone(), derivation: None, lagged: Vec::new(), values: Arc::new(values) }
    }

    /// Fails for a column that cannot be used as it stands, such as numbers with a stray word.
    pub fn column(&self) -> Result<Column> {
        self.made().map_err(|unusable| unusable.error)
    }

    /// Like [`Variable::column`], for callers that only show the cells.
    pub fn made(&self) -> Made {
        self.values.known().unwrap_or_else(|| {
            Variable::load_together([self])?;
            self.values.column()
        })
    }

    /// As [`Column::is_clean`], which every model asks of each of its columns.
    pub fn is_clean(&self) -> bool {
        let is_clean = self.values.is_clean.get().copied();
        let is_clean = is_clean.unwrap_or_else(|| self.made().is_ok_and(|column| column.is_clean()));
        *self.values.is_clean.get_or_init(|| is_clean)
    }

    /// Reads whatever these still need from files, in one pass a file. Call it before using many columns that the
    /// document does not name one by one.
    pub fn load_together<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> Result<()> {
        let mut open: Vec<&Lazy> = variables.into_iter().map(|variable| &*variable.values).collect();
        let mut seen = FxHashSet::default();
        let mut by_store = IndexMap::new();
        while let Some(lazy) = open.pop() {
            match &lazy.recipe {
                _ if lazy.made.get().is_some() || !seen.insert(std::ptr::from_ref(lazy)) => {}
                Recipe::Given => {}
                Recipe::Stored(store, index) => {
                    let entry = by_store.entry(Arc::as_ptr(store).cast::<()>()).or_insert((store, Vec::new()));
                    entry.1.push((*index, lazy));
                }
                Recipe::Taken(whole, ..) => open.push(whole),
                Recipe::Combined(parts, _) => open.extend(parts.iter().map(|part| &**part)),
            }
        }
        for (store, mut wanted) in by_store.into_values() {
            wanted.sort_by_key(|(index, _)| *index);
            let indices: Vec<usize> = wanted.iter().map(|(index, _)| *index).collect();
            for ((_, lazy), column) in wanted.into_iter().zip(store.load(&indices)?) {
                lazy.made.get_or_init(|| column);
            }
        }
        Ok(())
    }

    pub fn label(&self) -> &str {
        self.codebook.label.as_deref().unwrap_or(&self.name)
    }

    /// The columns that its derivation reads.
    pub(super) fn sources(&self) -> Vec<Arc<str>> {
        self.derivation.as_deref().map(Expr::names).unwrap_or_default()
    }

    pub fn forget_derivation_if(&mut self, is_gone: impl Fn(&str) -> bool) {
        self.derivation.take_if(|derivation| derivation.names().iter().any(|name| is_gone(name)));
    }

    /// The given rows, as [`Column::take`] would pick them when they are first used.
    pub fn take(&self, rows: &Arc<Vec<u32>>) -> Variable {
        self.at(&Picked::Listed(rows.clone()))
    }

    pub(super) fn at(&self, rows: &Picked) -> Variable {
        let recipe = Recipe::Taken(self.values.clone(), rows.clone(), Recomputable::default());
        Variable { values: Arc::new(Lazy::new(None, recipe)), ..self.clone() }
    }
}

impl Lazy {
    fn new(made: Option<Made>, recipe: Recipe) -> Lazy {
        Lazy { made: made.map_or_else(OnceLock::new, OnceLock::from), recipe, is_clean: OnceLock::new() }
    }

    fn known(&self) -> Option<Made> {
        match &self.recipe {
            Recipe::Taken(_, _, copy) => copy.get().as_deref().cloned(),
            _ => self.made.get().cloned(),
        }
    }

    /// Whatever it needs from files must have been loaded.
    fn column(&self) -> Made {
        if let Some(made) = self.known() {
            return made;
        }
        let column = match &self.recipe {
            Recipe::Taken(whole, rows, copy) => {
                return Made::clone(&copy.keep(whole.take(&rows.list()), 8 * rows.count()));
            }
            Recipe::Combined(parts, combine) => {
                let columns = parts.iter().map(|part| part.column().map_err(|unusable| unusable.error));
                columns.collect::<Result<_>>().and_then(combine).map_err(Box::from)
            }
            Recipe::Given | Recipe::Stored(..) => unreachable!("given and loaded columns are already made"),
        };
        self.made.get_or_init(|| column).clone()
    }

    /// Picks straight from the nearest column that exists, so a chain of filters copies once.
    fn take(&self, rows: &[u32]) -> Made {
        let (mut lazy, mut rows) = (self, Cow::Borrowed(rows));
        while let (None, Recipe::Taken(whole, picked, _)) = (lazy.known(), &lazy.recipe) {
            (lazy, rows) = (whole, Cow::Owned(pick(&picked.list(), &rows, MISSING_CODE)));
        }
        lazy.column().map(|column| column.take(&rows)).map_err(|mut unusable| {
            unusable.as_typed = unusable.as_typed.map(|typed| typed.take(&rows));
            unusable
        })
    }
}

impl fmt::Debug for Lazy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.made.fmt(f)
    }
}
