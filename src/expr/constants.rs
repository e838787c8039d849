//! Writes values back as expressions.

use super::call::Call;
use super::vector;
use crate::diagnostic::Result;
use crate::frame::{Cell, Column, date};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

/// An expression that gives these values.
pub fn constant(column: &Column) -> Expr {
    if column.len() == 1 { literal(column.cell(0)) } else { Expr::call("c", vector::cells(column).map(literal)) }
}

pub fn literal(cell: Cell) -> Expr {
    Expr::detached(match cell {
        Cell::Missing => ExprKind::Missing,
        Cell::Number(value) => ExprKind::Number(value),
        Cell::Logical(value) => ExprKind::Logical(value),
        Cell::Text(text) => ExprKind::Text(text),
        Cell::Date(days) => {
            let day = Expr::call("as.Date", [literal(Cell::Text(date::spell(days.floor()).into()))]);
            return if days.fract() == 0.0 {
                day
            } else {
                Expr::binary(BinaryOp::Add, day, Expr::number(days - days.floor()))
            };
        }
    })
}

/// The call on the frozen `x`, with the `fitted` arguments, and the values of those others that were given.
pub fn with_constants(call: &Call, x: Expr, fitted: &[(&str, Column)]) -> Result<Expr> {
    let named = |name: &str, column: &Column| Argument { name: Some(name.into()), value: constant(column) };
    let mut arguments = vec![Argument { name: None, value: x }];
    for (name, expr) in &call.bound {
        if *name != "x" && fitted.iter().all(|(replaced, _)| replaced != name) {
            arguments.push(named(name, &call.env.values(expr)?));
        }
    }
    arguments.extend(fitted.iter().map(|(name, column)| named(name, column)));
    Ok(Expr::detached(ExprKind::Call(call.function.name.into(), arguments)))
}
