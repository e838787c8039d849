//! `params$name` in an expression, which is read as if its value were typed there.

use crate::diagnostic::{Result, Span};
use crate::project::ParamValue;
use crate::syntax::{Expr, ExprKind, UnaryOp};

/// The `name` of `params$name`.
pub fn param_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Member(target, name) if target.as_name().is_some_and(|target| &**target == "params") => Some(name),
        _ => None,
    }
}

/// The expression with each `params$name` replaced by what `find` gives.
pub fn with_params(expr: &Expr, find: impl Fn(&str) -> Result<ParamValue>) -> Result<Expr> {
    let mut failure = None;
    let filled = expr.rewrite(&mut |part| {
        let found = find(param_name(part)?).map_err(|error| failure = Some(error.at(part.span))).ok()?;
        Some(literal(&found, part.span))
    });
    failure.map_or(Ok(filled), Err)
}

pub fn literal(value: &ParamValue, span: Span) -> Expr {
    let kind = match value {
        ParamValue::Number(typed) => match typed.parse().unwrap_or(f64::NAN) {
            number if number < 0.0 => ExprKind::Unary(UnaryOp::Minus, Expr::number(-number).placed_at(span).into()),
            number => ExprKind::Number(number),
        },
        ParamValue::Flag(flag) => ExprKind::Logical(*flag),
        ParamValue::Text(text) => ExprKind::Text(text.as_str().into()),
        ParamValue::List(items) => Expr::call("c", items.iter().map(|item| literal(item, span))).kind,
    };
    Expr { kind, span }
}
