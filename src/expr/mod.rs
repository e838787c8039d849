//! Evaluates expressions over frames. Names and models come through [`Scope`] and [`Fitted`].

mod uncertain;
mod value;

pub use uncertain::{Estimate, Inference};
pub use value::{Fitted, Test, Value};

use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Column, Frame};
use crate::syntax::Expr;

/// The names that are not columns.
pub trait Scope {
    /// `None` when nothing has that name.
    fn lookup(&self, name: &str) -> Result<Option<Value>>;
    /// What `lookup` knows, for suggestions. Ask only on the way to an error.
    fn names(&self) -> Vec<String>;
    fn control(&self) -> &Control;
}

/// A scope with no names.
impl Scope for Control {
    fn lookup(&self, _: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn control(&self) -> &Control {
        self
    }
}

/// Where an expression is evaluated: a name is a column first, then a name of the scope.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub scope: &'a dyn Scope,
    pub frame: Option<&'a Frame>,
}

impl<'a> Env<'a> {
    pub fn new(scope: &'a dyn Scope, frame: Option<&'a Frame>) -> Env<'a> {
        Env { scope, frame }
    }

    pub fn evaluate(&self, _expr: &Expr) -> Result<Value> {
        todo!()
    }

    /// One value for each row of the frame; a scalar is repeated.
    pub fn column(&self, _expr: &Expr) -> Result<Column> {
        todo!()
    }

    /// The rows where a condition is true.
    pub fn rows_where(&self, _condition: &Expr) -> Result<Vec<u32>> {
        todo!()
    }

    /// An equivalent row-wise expression of the frame's columns alone, spelled as the frame spells them: summaries,
    /// outside names and the constants of `scale`, `poly` and `cut` are frozen at their values here. It can be
    /// evaluated on other rows with an empty scope. `None` for lags, group summaries, residuals and draws.
    pub fn freeze(&self, _expr: &Expr) -> Result<Option<Expr>> {
        todo!()
    }
}
