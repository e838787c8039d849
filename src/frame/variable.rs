//! A named column, made only when something asks for it.

use std::sync::Arc;

use super::{Codebook, Column};
use crate::diagnostic::Result;
use crate::syntax::Expr;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub codebook: Arc<Codebook>,
    /// How each row follows from the same row of other columns of this frame, with any summary frozen to a
    /// number. Lags, group means, residuals and draws have none.
    pub derivation: Option<Arc<Expr>>,
}

impl Variable {
    pub fn new(_name: impl Into<Arc<str>>, _column: Column) -> Variable {
        todo!()
    }

    /// Fails for a column that cannot be used as it stands, such as numbers with a stray word.
    pub fn column(&self) -> Result<Column> {
        todo!()
    }

    pub fn label(&self) -> &str {
        self.codebook.label.as_deref().unwrap_or(&self.name)
    }
}
