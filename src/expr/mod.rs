//! Evaluates expressions over frames. Names and models come through [`Scope`] and [`Fitted`].

mod fitted;
mod random;
mod uncertain;
mod value;

pub use fitted::{Fitted, Measure};
pub use random::Random;
pub use uncertain::{Estimate, Inference};
pub use value::{Test, Value};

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
    random: Option<&'a Random>,
}

impl<'a> Env<'a> {
    pub fn new(scope: &'a dyn Scope, frame: Option<&'a Frame>) -> Env<'a> {
        Env { scope, frame, random: None }
    }

    /// Allows draws, which take one value for each row of the frame from `random`, in the order evaluated.
    pub fn with_random(self, random: &'a Random) -> Env<'a> {
        Env { random: Some(random), ..self }
    }

    pub fn evaluate(&self, _expr: &Expr) -> Result<Value> {
        todo!()
    }

    /// One value for each row of the frame; a scalar is repeated.
    pub fn column(&self, _expr: &Expr) -> Result<Column> {
        todo!()
    }

    /// Like [`Env::column`], for a formula's variable: `poly(x, 3)`, frozen or not, gives three columns, which R names
    /// by appending 1, 2 and 3 (a lone one gets no number). Anything else gives one.
    pub fn columns(&self, _expr: &Expr) -> Result<Vec<Column>> {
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
