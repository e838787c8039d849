//! The expression tree.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::Span;

/// Equality ignores spans. `Display` spells the expression as R's `deparse` does, which gives terms their names.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(f64),
    Text(Arc<str>),
    Logical(bool),
    Missing,
    /// Without its backticks. A formula's `.` is a name too.
    Name(Arc<str>),
    Parens(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Call(Arc<str>, Vec<Argument>),
    /// `m[term]` or `x[rows]`.
    Index(Box<Expr>, Box<Expr>),
    /// `ratings$beauty`.
    Member(Box<Expr>, Arc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: Option<Arc<str>>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Not,
    Tilde,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Tilde,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    In,
    Modulo,
    FloorDivide,
    Colon,
    Power,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.kind == other.kind
    }
}

impl Expr {
    /// An expression that no author wrote.
    pub fn detached(kind: ExprKind) -> Expr {
        Expr { kind, span: Span::NOWHERE }
    }

    /// The names it reads, each once, in order of appearance. Not functions' names, nor what follows `$`.
    pub fn names(&self) -> Vec<Arc<str>> {
        todo!()
    }

    /// A copy in which each outermost part that `replace` answers for is replaced.
    pub fn rewrite(&self, _replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        todo!()
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}
