//! The syntax of expressions and formulas, which share R's grammar.

mod tree;

pub use tree::{Argument, BinaryOp, Expr, ExprKind, UnaryOp};

use crate::diagnostic::{Result, Span};

/// Parses `text`, which stands at `span`.
pub fn parse(_text: &str, _span: Span) -> Result<Expr> {
    todo!()
}
