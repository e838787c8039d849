//! A data set.

use std::sync::Arc;

use super::{Observation, Rows, Variable};
use crate::diagnostic::Result;

/// Clones share their columns.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The name of the block that made it.
    pub name: Arc<str>,
    pub observation: Option<Observation>,
}

impl Frame {
    /// `rows` new rows, with no columns yet.
    pub fn new(_name: impl Into<Arc<str>>, _rows: usize) -> Frame {
        todo!()
    }

    pub fn row_count(&self) -> usize {
        todo!()
    }

    pub fn rows(&self) -> &Rows {
        todo!()
    }

    pub fn variables(&self) -> &[Variable] {
        todo!()
    }

    /// The variable of exactly this name.
    pub fn get(&self, _name: &str) -> Option<&Variable> {
        todo!()
    }

    /// That name, else the one variable with it in another letter case, else an error with a suggestion.
    pub fn find(&self, _name: &str) -> Result<&Variable> {
        todo!()
    }

    /// Adds a variable, or replaces the one of its name. Derivations that read the old one are forgotten.
    pub fn insert(&mut self, _variable: Variable) {
        todo!()
    }

    /// The given rows, in that order. No column is copied until it is used.
    pub fn take(&self, _rows: Vec<u32>) -> Frame {
        todo!()
    }
}
