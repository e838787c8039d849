//! Rewrites one expression as a function of another, so that a model's line fits what the axes show.

use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::Env;
use crate::frame::{Column, Frame, Variable};
use crate::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

/// The name of a function's argument.
pub const ARGUMENT: &str = "·";

/// With each derived column replaced by what it was derived from; `None` once there is none.
pub fn expand(expr: &Expr, frame: &Frame) -> Option<Expr> {
    const LARGEST: usize = 400;
    let expanded = expr.rewrite(&mut |part| frame.get(part.as_name()?)?.derivation.as_deref().cloned());
    Some(expanded).filter(|expanded| expanded != expr && expanded.parts().nth(LARGEST).is_none())
}

/// The expression, and then each step of its expansion.
pub fn expansions(expr: &Expr, frame: &Frame) -> impl Iterator<Item = Expr> {
    std::iter::successors(Some(expr.clone()), |expr| expand(expr, frame)).take(32)
}

/// A frozen expression in terms of columns that are not derived, with no parentheses or `I()`.
pub fn normalize(expr: &Expr, frame: &Frame) -> Expr {
    fn bare(expr: &Expr) -> Expr {
        expr.rewrite(&mut |part| match &part.kind {
            ExprKind::Parens(inner) => Some(bare(inner)),
            ExprKind::Call(function, arguments) if &**function == "I" => Some(bare(&arguments.first()?.value)),
            _ => None,
        })
    }
    bare(&expansions(expr, frame).last().unwrap_or_else(|| expr.clone()))
}

/// `expr` with [`ARGUMENT`] for `inner`, if it reads nothing else.
fn substituted(expr: &Expr, inner: &Expr, value: &Expr) -> Option<Expr> {
    let rewritten = expr.rewrite(&mut |part| (part == inner).then(|| value.clone()));
    Some(rewritten).filter(|rewritten| rewritten.names().iter().all(|name| &**name == ARGUMENT))
}

/// `target` as a function of [`ARGUMENT`], which stands for `known`. It undoes `known` a step at a time, so `wage` is
/// `exp(·)` of `log(wage)`. Both are [`normalize`]d.
pub fn as_function_of(target: &Expr, known: &Expr) -> Option<Expr> {
    let mut steps =
        std::iter::successors(Some((known, Expr::name(ARGUMENT))), |(outer, value)| undo(outer, value.clone()));
    steps.find_map(|(inner, value)| substituted(target, inner, &value))
}

/// Given the value of `outer`: its one operand that varies, and that operand's value.
fn undo(outer: &Expr, value: Expr) -> Option<(&Expr, Expr)> {
    use BinaryOp::{Add, Divide, Multiply, Power, Subtract};
    let (number, binary) = (Expr::number, Expr::binary);
    match &outer.kind {
        ExprKind::Unary(UnaryOp::Minus, inner) => Some((inner, binary(Subtract, number(0.0), value))),
        ExprKind::Call(function, arguments) => {
            let inverse = match (&**function, &arguments[..]) {
                ("log", [_]) => Expr::call("exp", [value]),
                ("log", [_, base]) if base.value.names().is_empty() => binary(Power, base.value.clone(), value),
                ("log10", [_]) => binary(Power, number(10.0), value),
                ("log2", [_]) => binary(Power, number(2.0), value),
                ("log1p", [_]) => binary(Subtract, Expr::call("exp", [value]), number(1.0)),
                ("exp", [_]) => Expr::call("log", [value]),
                // The square, written so that it is undefined for a negative value, which no square root is.
                ("sqrt", [_]) => binary(Power, Expr::call("sqrt", [value]), number(4.0)),
                ("scale", [_, center, scale])
                    if center.name.as_deref() == Some("center")
                        && is_number(&center.value)
                        && is_number(&scale.value) =>
                {
                    binary(Add, binary(Multiply, value, scale.value.clone()), center.value.clone())
                }
                _ => return None,
            };
            Some((&arguments[0].value, inverse))
        }
        ExprKind::Binary(op, left, right) => {
            let is_left = right.names().is_empty();
            let (inner, constant) = if is_left { (&**left, (**right).clone()) } else { (&**right, (**left).clone()) };
            let inverse = match op {
                _ if !constant.names().is_empty() => return None,
                Add => binary(Subtract, value, constant),
                Multiply => binary(Divide, value, constant),
                Subtract if is_left => binary(Add, value, constant),
                Divide if is_left => binary(Multiply, value, constant),
                Subtract | Divide => binary(*op, constant, value),
                _ => return None,
            };
            Some((inner, inverse))
        }
        _ => None,
    }
}

fn is_number(expr: &Expr) -> bool {
    expr.parts().all(|part| matches!(part.kind, ExprKind::Number(_) | ExprKind::Unary(UnaryOp::Minus, _)))
}

/// A frame of one column.
pub fn lone_column(name: &str, column: Column) -> Frame {
    let mut frame = Frame::new("", column.len());
    frame.insert(Variable::new(name, column));
    frame
}

/// A function of [`ARGUMENT`] at each of `arguments`. Where it is undefined, the value is not finite.
pub fn evaluate_at(function: &Expr, arguments: &[f64]) -> Result<Vec<f64>> {
    let frame = lone_column(ARGUMENT, Column::from_numbers(arguments.into()));
    let column = Env::new(&Control::default(), Some(&frame)).column(function).map_err(Diagnostic::detached)?;
    column
        .numbers()
        .map(|values| values.to_vec())
        .ok_or_else(|| Code::Plot.error("a line needs numbers, but this gives text"))
}
