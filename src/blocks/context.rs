//! What a running block may ask for. Every answer is recorded, which is how the engine knows when to run it again.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use super::Block;
use crate::diagnostic::{Diagnostic, Result, Spanned};
use crate::exhibit::Rich;
use crate::expr::{Scope, Value};
use crate::frame::Frame;
use crate::model::Model;
use crate::project::{DataFile, Templates};

/// The engine's side of a [`Context`].
pub trait Host: Scope {}

pub struct Context<'a> {
    pub host: &'a dyn Host,
}

impl Context<'_> {
    /// Not `Sync`: parallel work looks up its names first.
    pub fn scope(&self) -> &dyn Scope {
        self.host
    }

    /// Records a warning, or an error after which the block can go on to find more.
    pub fn report(&self, _diagnostic: Diagnostic) {
        todo!()
    }

    pub fn value(&self, _name: &Spanned<String>) -> Result<Value> {
        todo!()
    }

    pub fn model(&self, _name: &Spanned<String>) -> Result<Arc<Model>> {
        todo!()
    }

    /// The `title` that a model's block gives it.
    pub fn model_title(&self, _name: &str) -> Option<Rich> {
        todo!()
    }

    pub fn data_set(&self, _name: &Spanned<String>) -> Result<Arc<Frame>> {
        todo!()
    }

    /// The block's `data`; else the data of `models`; else the chapter's only data set, if it has one.
    pub fn implied_data(&self, _block: &Block, _models: &[Arc<Model>]) -> Result<Option<Arc<Frame>>> {
        todo!()
    }

    /// Like [`Context::implied_data`], for a block that cannot do without.
    pub fn data(&self, _block: &Block, _models: &[Arc<Model>]) -> Result<Arc<Frame>> {
        todo!()
    }

    /// The rows of `frame` that the block's `subset` keeps.
    pub fn subset(&self, _block: &Block, _frame: Arc<Frame>) -> Result<Arc<Frame>> {
        todo!()
    }

    /// A file named by this block.
    pub fn data_file(&self, _path: &Spanned<String>) -> Result<DataFile> {
        todo!()
    }

    /// Reads a file once for all blocks and builds, while the file and `options` stay the same.
    pub fn read_once<T: Any + Send + Sync>(
        &self,
        _file: &DataFile,
        _options: impl Hash,
        _read: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        todo!()
    }

    /// Whether any block or inline value may use a column of this name. It tells a reader what to load at once;
    /// other columns must still load on demand.
    pub fn may_use(&self, _column: &str) -> bool {
        todo!()
    }

    pub fn templates(&self) -> &Templates {
        todo!()
    }

    /// The sum over the book's `{check}` blocks that have cells or claims.
    pub fn tally(&self) -> Result<super::Tally> {
        todo!()
    }
}
