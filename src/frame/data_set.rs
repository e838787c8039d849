//! A data set.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::codebook::{Observation, Provenance};
use super::picked::Picked;
use super::read_settings::ReadSettings;
use super::rows::Rows;
use super::variable::Variable;
use crate::diagnostic::{Code, Result};
use crate::syntax::composed;

/// Clones share their columns.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The name of the block that made it.
    pub name: Arc<str>,
    pub observation: Option<Observation>,
    pub source: Option<Arc<Provenance>>,
    /// How its block's own `file` or `csv` was read.
    pub read_settings: Option<Arc<ReadSettings>>,
    /// What its block's steps have to tell readers, such as the rows that a join left unmatched.
    pub remarks: Vec<String>,
    /// Whatever else its block keeps with it. [`Frame::take`] carries it along.
    pub attachment: Option<Arc<dyn Any + Send + Sync>>,
    rows: Rows,
    variables: Vec<Variable>,
    indices: FxHashMap<Arc<str>, usize>,
    /// The names that derivations have read, once a column has been replaced. Replacing any other changes no derivation.
    read: Option<FxHashSet<Arc<str>>>,
}

impl Frame {
    /// `rows` new rows, with no columns yet.
    pub fn new(name: impl Into<Arc<str>>, rows: usize) -> Frame {
        Frame::with_rows(name, Rows::new(rows))
    }

    pub fn with_rows(name: impl Into<Arc<str>>, rows: Rows) -> Frame {
        Frame {
            name: name.into(),
            observation: None,
            source: None,
            read_settings: None,
            remarks: Vec::new(),
            attachment: None,
            rows,
            variables: Vec::new(),
            indices: FxHashMap::default(),
            read: None,
        }
    }

    /// The same data set with other contents. Derivations that read a column which is not there are forgotten.
    pub fn rebuilt(&self, rows: Rows, variables: Vec<Variable>) -> Frame {
        let indices = variables.iter().enumerate().map(|(index, variable)| (variable.name.clone(), index)).collect();
        let mut frame = Frame {
            name: self.name.clone(),
            observation: self.observation.clone(),
            source: self.source.clone(),
            read_settings: self.read_settings.clone(),
            remarks: self.remarks.clone(),
            attachment: self.attachment.clone(),
            rows,
            variables,
            indices,
            read: None,
        };
        for variable in &mut frame.variables {
            variable.forget_derivation_if(|name| !frame.indices.contains_key(name));
        }
        frame
    }

    pub fn row_count(&self) -> usize {
        self.rows.count()
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The variable of exactly this name, however its accents are encoded.
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.indices.get(&*composed(name)).map(|index| &self.variables[*index])
    }

    /// The variable of this name, else the only one that has it in another letter case.
    pub fn get_in_any_case(&self, name: &str) -> Option<&Variable> {
        self.get(name).or_else(|| match self.alike_but_for_case(name)[..] {
            [only] => Some(only),
            _ => None,
        })
    }

    /// That name, else the one variable with it in another letter case, else an error with a suggestion.
    pub fn find(&self, name: &str) -> Result<&Variable> {
        self.get_in_any_case(name).ok_or_else(|| {
            let mut error = Code::UnknownName.error(format!("`{}` has no column `{name}`", self.name));
            error.hints.extend(self.read_settings.as_ref().and_then(|settings| settings.doubt()));
            match self.alike_but_for_case(name)[..] {
                [first, second, ..] => error.hint(format!("it could mean `{}` or `{}`", first.name, second.name)),
                _ => error.suggest(name, self.variables.iter().map(|variable| &variable.name)),
            }
        })
    }

    fn alike_but_for_case(&self, name: &str) -> Vec<&Variable> {
        let name = composed(name);
        let is_alike = |other: &str| {
            other.eq_ignore_ascii_case(&name) || (!other.is_ascii() && other.to_lowercase() == name.to_lowercase())
        };
        self.variables.iter().filter(|variable| is_alike(&variable.name)).collect()
    }

    /// Adds a variable, or replaces the one of its name. Derivations that read the old one are forgotten.
    pub fn insert(&mut self, variable: Variable) {
        let name = variable.name.clone();
        let all_read = |variables: &[Variable]| variables.iter().flat_map(Variable::sources).collect();
        if self.put(variable) && self.read.get_or_insert_with(|| all_read(&self.variables)).remove(&name) {
            for other in &mut self.variables {
                other.forget_derivation_if(|read| *read == *name);
            }
        }
    }

    /// Like [`Frame::insert`], for a variable whose values are unchanged. Says whether it replaced one.
    pub fn put(&mut self, variable: Variable) -> bool {
        let count = self.variables.len();
        if let Some(read) = &mut self.read {
            read.extend(variable.sources());
        }
        let index = *self.indices.entry(variable.name.clone()).or_insert(count);
        match self.variables.get_mut(index) {
            Some(old) => *old = variable,
            None => self.variables.push(variable),
        }
        index < count
    }

    /// The given rows, in that order. No column is copied until it is used.
    pub fn take(&self, rows: Vec<u32>) -> Frame {
        self.at(&Picked::new(rows))
    }

    pub fn at(&self, rows: &Picked) -> Frame {
        self.rebuilt(self.rows.at(rows), self.variables.iter().map(|variable| variable.at(rows)).collect())
    }
}
