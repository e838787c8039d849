//! Turns an expression into a function of one row, by fixing whatever it takes from elsewhere.

use super::call::Kind;
use super::constants::{constant, literal};
use super::functions::{call_of, columns_in_row, is_draw};
use super::{Env, Value};
use crate::diagnostic::{At, Result};
use crate::frame::{Cell, Column};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

impl Env<'_> {
    /// An equivalent row-wise expression of the frame's columns alone, spelled as the frame spells them: summaries,
    /// outside names and the constants of `scale`, `poly` and `cut` are frozen at their values here. It can be
    /// evaluated on other rows with an empty scope. `None` for lags, group summaries, residuals and draws.
    /// It has no spans, since it outlives the block that wrote it.
    pub fn freeze(&self, expr: &Expr) -> Result<Option<Expr>> {
        if expr.parts().any(|part| matches!(&part.kind, ExprKind::Call(function, _) if is_draw(function))) {
            return Ok(None);
        }
        frozen(&self.for_data(), expr)
    }
}

fn frozen(env: &Env, expr: &Expr) -> Result<Option<Expr>> {
    let kind = match &expr.kind {
        ExprKind::Name(name) => match env.variable(name).at(expr.span)? {
            Some(variable) => Some(ExprKind::Name(variable.name.clone())),
            None => return scalar(env, expr),
        },
        ExprKind::Parens(inner) => frozen(env, inner)?.map(|inner| ExprKind::Parens(Box::new(inner))),
        ExprKind::Unary(op, inner) => frozen(env, inner)?.map(|inner| ExprKind::Unary(*op, Box::new(inner))),
        ExprKind::Binary(BinaryOp::Colon, ..) | ExprKind::Index(..) | ExprKind::Member(..) => return scalar(env, expr),
        ExprKind::Binary(op, left, right) => {
            let right = if *op == BinaryOp::In { Some(set(&env.values(right)?)) } else { frozen(env, right)? };
            return Ok(frozen(env, left)?.zip(right).map(|(left, right)| Expr::binary(*op, left, right)));
        }
        ExprKind::Call(_, arguments) => return frozen_call(env, expr, arguments).at(expr.span),
        literal => Some(literal.clone()),
    };
    Ok(kind.map(Expr::detached))
}

fn frozen_call(env: &Env, expr: &Expr, arguments: &[Argument]) -> Result<Option<Expr>> {
    let Some(call) = call_of(env, expr).transpose()? else { return Ok(None) };
    match call.function.kind {
        _ if call.optional("by").is_some() => Ok(None),
        Kind::Positional | Kind::Draw => Ok(None),
        Kind::Summary | Kind::Whole => scalar(env, expr),
        Kind::Calibrated(freeze) => frozen(env, call.expr("x")?)?.map(|x| freeze(&call, x)).transpose(),
        Kind::Rowwise => {
            let written_out: Option<Vec<Argument>> = columns_in_row(env, &call)?.map(|columns| {
                let named = arguments.iter().filter(|argument| argument.name.is_some()).cloned();
                columns.into_iter().map(|value| Argument { name: None, value }).chain(named).collect()
            });
            let arguments = written_out.as_deref().unwrap_or(arguments);
            let argument =
                |old: &Argument| Ok(frozen(env, &old.value)?.map(|value| Argument { name: old.name.clone(), value }));
            let arguments = arguments.iter().map(argument).collect::<Result<Option<Vec<_>>>>()?;
            Ok(arguments.map(|arguments| Expr::detached(ExprKind::Call(call.function.name.into(), arguments))))
        }
    }
}

fn scalar(env: &Env, expr: &Expr) -> Result<Option<Expr>> {
    Ok(match env.evaluate(expr)? {
        Value::Estimate(estimate) => Some(Expr::number(estimate.value)),
        Value::Column(column) if column.len() == 1 => Some(constant(&column)),
        _ => None,
    })
}

fn set(column: &Column) -> Expr {
    let missing = (column.missing_count() > 0).then_some(Cell::Missing);
    Expr::call("c", column.to_factor().levels.iter().cloned().chain(missing).map(literal))
}
