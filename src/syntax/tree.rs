//! The expression tree.

use std::sync::Arc;

use indexmap::IndexSet;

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

    pub fn name(name: impl Into<Arc<str>>) -> Expr {
        Expr::detached(ExprKind::Name(name.into()))
    }

    pub fn number(value: f64) -> Expr {
        Expr::detached(ExprKind::Number(value))
    }

    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        Expr { kind: ExprKind::Binary(op, Box::new(left), Box::new(right)), span }
    }

    /// A call with no named arguments.
    pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let arguments = arguments.into_iter().map(|value| Argument { name: None, value });
        Expr::detached(ExprKind::Call(function.into(), arguments.collect()))
    }

    pub fn as_name(&self) -> Option<&Arc<str>> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn is_call_of(&self, name: &str) -> bool {
        matches!(&self.kind, ExprKind::Call(function, _) if &**function == name)
    }

    pub fn without_parens(&self) -> &Expr {
        if let ExprKind::Parens(inner) = &self.kind { inner.without_parens() } else { self }
    }

    /// The `x` of a call that only makes a factor of it: `factor(x, …)`, `as.factor(x)`, `relevel(x, …)` or `i(x, …)`.
    pub fn factor_argument(&self) -> Option<&Expr> {
        let ExprKind::Call(function, arguments) = &self.kind else { return None };
        let makes_factor = matches!(&**function, "factor" | "as.factor" | "relevel" | "i");
        arguments.first().map(|first| &first.value).filter(|_| makes_factor)
    }

    /// Whether it is fixest's `i(x)`, and if so whether it names a reference.
    pub fn indicators(&self) -> Option<bool> {
        let ExprKind::Call(function, arguments) = &self.kind else { return None };
        (&**function == "i").then_some(arguments.len() > 1)
    }

    /// Without brackets, `I()` and the calls that only make a factor of it.
    pub fn unfactored(&self) -> &Expr {
        self.formula_wrapper().map_or(self.without_parens(), |(inner, _)| inner.unfactored())
    }

    /// Like [`Expr::unfactored`], but it stops at a call that chooses levels, labels or a reference.
    pub fn without_plain_factor(&self) -> &Expr {
        match self.formula_wrapper() {
            Some((inner, 1)) => inner.without_plain_factor(),
            _ => self.without_parens(),
        }
    }

    /// The first argument of `I()` or of a call that makes a factor, and how many arguments there are.
    fn formula_wrapper(&self) -> Option<(&Expr, usize)> {
        let call = self.without_parens();
        let ExprKind::Call(function, arguments) = &call.kind else { return None };
        let inner = if &**function == "I" { &arguments.first()?.value } else { call.factor_argument()? };
        Some((inner, arguments.len()))
    }

    /// Itself and everything inside it, in order of appearance.
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            match &part.kind {
                ExprKind::Parens(inner) | ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => waiting.push(inner),
                ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => waiting.extend([&**right, left]),
                ExprKind::Call(_, arguments) => waiting.extend(arguments.iter().rev().map(|argument| &argument.value)),
                _ => {}
            }
            Some(part)
        })
    }

    /// `a + b + c` gives `a`, `b` and `c`; anything else gives itself.
    pub fn operands(&self, op: BinaryOp) -> Vec<&Expr> {
        let mut operands = Vec::new();
        let mut rest = self;
        while let ExprKind::Binary(found, left, right) = &rest.kind
            && *found == op
        {
            operands.push(&**right);
            rest = left;
        }
        operands.push(rest);
        operands.reverse();
        operands
    }

    /// `c(a, b)` gives `a` and `b`; anything else gives itself.
    pub fn elements(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Call(function, parts) if &**function == "c" => parts.iter().map(|part| &part.value).collect(),
            _ => vec![self],
        }
    }

    /// The names it reads, each once, in order of appearance. Not functions' names, nor what follows `$`.
    pub fn names(&self) -> Vec<Arc<str>> {
        self.parts().filter_map(Expr::as_name).collect::<IndexSet<_>>().into_iter().cloned().collect()
    }

    /// A copy whose parts all point at `span`: for an expression that was written somewhere else.
    pub fn placed_at(&self, span: Span) -> Expr {
        let mut is_whole = true;
        let placed =
            self.rewrite(&mut |part| if std::mem::take(&mut is_whole) { None } else { Some(part.placed_at(span)) });
        Expr { span, ..placed }
    }

    /// A copy in which each outermost part that `replace` answers for is replaced.
    pub fn rewrite(&self, replace: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        if let Some(replaced) = replace(self) {
            return replaced;
        }
        let mut inside = |part: &Expr| Box::new(part.rewrite(replace));
        let kind = match &self.kind {
            ExprKind::Parens(inner) => ExprKind::Parens(inside(inner)),
            ExprKind::Unary(op, inner) => ExprKind::Unary(*op, inside(inner)),
            ExprKind::Binary(op, left, right) => ExprKind::Binary(*op, inside(left), inside(right)),
            ExprKind::Index(target, index) => ExprKind::Index(inside(target), inside(index)),
            ExprKind::Member(target, name) => ExprKind::Member(inside(target), name.clone()),
            ExprKind::Call(function, arguments) => {
                let rewrite = |old: &Argument| Argument { name: old.name.clone(), value: *inside(&old.value) };
                ExprKind::Call(function.clone(), arguments.iter().map(rewrite).collect())
            }
            leaf => leaf.clone(),
        };
        Expr { kind, span: self.span }
    }
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOp::Minus => "-",
            UnaryOp::Plus => "+",
            UnaryOp::Not => "!",
            UnaryOp::Tilde => "~",
        }
    }

    /// On the scale of [`BinaryOp::precedence`].
    pub(super) fn precedence(self) -> u8 {
        match self {
            UnaryOp::Tilde => 1,
            UnaryOp::Not => 4,
            UnaryOp::Minus | UnaryOp::Plus => 10,
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Tilde => "~",
            BinaryOp::Or => "|",
            BinaryOp::And => "&",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::Less => "<",
            BinaryOp::LessOrEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterOrEqual => ">=",
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::In => "%in%",
            BinaryOp::Modulo => "%%",
            BinaryOp::FloorDivide => "%/%",
            BinaryOp::Colon => ":",
            BinaryOp::Power => "^",
        }
    }

    pub fn is_comparison(self) -> bool {
        self.precedence() == BinaryOp::Equal.precedence()
    }

    /// Whether it is one of `+ - * / ^`, which have a slope in each operand.
    pub fn is_smooth(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Subtract | Multiply | Divide | Power)
    }

    /// Higher binds tighter.
    pub(super) fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Tilde => 1,
            Or => 2,
            And => 3,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => 5,
            Add | Subtract => 6,
            Multiply | Divide => 7,
            In | Modulo | FloorDivide => 8,
            Colon => 9,
            Power => 11,
        }
    }
}
