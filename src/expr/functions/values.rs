//! Functions that choose, test, convert and collect values.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::arithmetic::{choose, sequence, truth};
use crate::expr::call::Kind::{Rowwise, Whole};
use crate::expr::call::{Call, Function};
use crate::expr::compare::number_in;
use crate::expr::vector::{Numbers, concatenate, is_invalid, is_true, map, map_levels};
use crate::expr::{Env, Value};
use crate::frame::{Cell, Column, MISSING, is_missing};
use crate::syntax::{BinaryOp, Expr, ExprKind, is_long_id};

const X: &[&str] = &["x"];
const BRANCHES: &[&str] = &["test|condition", "yes|true", "no|false"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("I", X, Rowwise, |call| call.value("x")),
    Function::new("ifelse", BRANCHES, Rowwise, ifelse),
    Function::new("if_else", BRANCHES, Rowwise, ifelse),
    Function::new("case_when", &["...", ".default"], Rowwise, case_when),
    Function::new("coalesce", &["..."], Rowwise, coalesce),
    Function::new("between", &["x", "left", "right"], Rowwise, between),
    Function::new("is.na", X, Rowwise, |call| Ok(Value::logicals(missing_flags(&call.column("x")?)))),
    Function::new("is.finite", X, Rowwise, |call| number_test(call, f64::is_finite)),
    Function::new("is.infinite", X, Rowwise, |call| number_test(call, f64::is_infinite)),
    Function::new("is.nan", X, Rowwise, |call| number_test(call, |x| x.is_nan() && is_invalid(x))),
    Function::new("as.numeric", X, Rowwise, |call| Ok(Value::numbers(as_numbers(call)?))),
    Function::new("as.integer", X, Rowwise, |call| Ok(Value::numbers(map(as_numbers(call)?, f64::trunc)))),
    Function::new("as.logical", X, Rowwise, |call| Ok(Value::logicals(map(call.numbers("x")?, truth)))),
    Function::new("c", &["..."], Whole, combine),
    Function::new("seq", &["from", "to", "by", "length.out"], Whole, seq),
];

fn missing_flags(column: &Column) -> Numbers {
    Arc::new((0..column.len()).map(|row| f64::from(column.is_missing(row))).collect())
}

fn number_test(call: &Call, test: fn(f64) -> bool) -> Result<Value> {
    Ok(Value::logicals(Arc::new(call.numbers("x")?.iter().map(|value| f64::from(test(*value))).collect())))
}

/// Text has no invalid value to pass on, so there an invalid condition is an error at once.
fn branch(env: &Env, test: &[f64], test_expr: &Expr, yes: Column, no: Column) -> Result<Column> {
    if yes.numbers().is_none() || no.numbers().is_none() {
        env.require_valid(test, test_expr)?;
    }
    choose(test, yes, no)
}

fn ifelse(call: &Call) -> Result<Value> {
    let test = call.numbers("test")?;
    let (yes, no) = (call.expr("yes")?, call.expr("no")?);
    match test[..] {
        // One condition evaluates one branch, so the other may name a term that the model lacks.
        [only] if only.is_finite() => call.env.evaluate(if is_true(only) { yes } else { no }),
        _ => {
            branch(&call.env, &test, call.expr("test")?, call.env.values(yes)?, call.env.values(no)?).map(Value::Column)
        }
    }
}

fn case_when(call: &Call) -> Result<Value> {
    let otherwise = call.optional(".default").map(|default| call.env.values(default)).transpose()?;
    let mut result = otherwise.unwrap_or_else(|| Column::from_cells(&[Cell::Missing]));
    for case in call.rest.iter().rev() {
        let ExprKind::Binary(BinaryOp::Tilde, condition, value) = &case.value.kind else {
            return Err(Code::Expression.error("each case is written `condition ~ value`").at(case.value.span));
        };
        let test = call.env.numbers(condition)?;
        let test: Vec<f64> = test.iter().map(|&test| if is_missing(test) { 0.0 } else { test }).collect();
        result = branch(&call.env, &test, condition, call.env.values(value)?, result)?;
    }
    Ok(Value::Column(result))
}

fn coalesce(call: &Call) -> Result<Value> {
    let mut columns = call.rest_columns()?.into_iter();
    let first = columns.next().ok_or_else(Diagnostic::quiet)?;
    let fill = |so_far: Column, next: Column| match so_far.missing_count() {
        0 => Ok(so_far),
        _ => choose(&missing_flags(&so_far), next, so_far),
    };
    columns.try_fold(first, fill).map(Value::Column)
}

fn between(call: &Call) -> Result<Value> {
    let bound =
        |op, parameter| call.expr("x").and_then(|x| Ok(Expr::binary(op, x.clone(), call.expr(parameter)?.clone())));
    let (above, below) = (bound(BinaryOp::GreaterOrEqual, "left")?, bound(BinaryOp::LessOrEqual, "right")?);
    call.env.evaluate(&Expr::binary(BinaryOp::And, above, below))
}

fn as_numbers(call: &Call) -> Result<Numbers> {
    let x = call.expr("x")?;
    if x.factor_argument().is_some() || x.is_call_of("cut") {
        return Err(Code::Expression
            .error("a factor's numbers could be its values or the positions of its levels")
            .hint("use the column itself; `cut(x, breaks, labels = FALSE)` numbers the bins"));
    }
    let factor = match call.env.values(x)? {
        Column::Factor(factor) => factor.without_unused_levels(),
        Column::Number(values) | Column::Logical(values) | Column::Date(values) => return Ok(values),
    };
    if let Some(id) = factor.levels.iter().find(|level| matches!(level, Cell::Text(text) if is_long_id(text))) {
        return Err(Code::Expression
            .error(format!("`{x}` holds {id}, which has more digits than a number can keep"))
            .hint("leave an id as text: it can be compared, joined on and grouped by as it is"));
    }
    let number = |level: &Cell| level.number().or_else(|| number_in(&level.to_string()));
    match factor.levels.iter().find(|level| number(level).is_none()) {
        None => Ok(map_levels(&factor, |level| number(level).unwrap_or(MISSING))),
        Some(level) => Err(Code::Expression
            .error(format!("`{x}` holds \"{level}\", which is not a number"))
            .hint(format!("a 0/1 column is `as.numeric({x} == \"{level}\")`"))),
    }
}

fn combine(call: &Call) -> Result<Value> {
    let columns = call.rest.iter().map(|argument| call.env.values(&argument.value)).collect::<Result<Vec<_>>>()?;
    let count: usize = columns.iter().map(Column::len).sum();
    call.env.scope.control().reserve(8.0 * count as f64, || "these values".into())?;
    concatenate(&columns).map(Value::Column)
}

fn seq(call: &Call) -> Result<Value> {
    let end = |parameter| call.number(parameter, "a number", |_| true)?.ok_or_else(|| call.lacks(parameter));
    let (from, to) = (end("from")?, end("to")?);
    let step = match (call.number("by", "a number", |_| true)?, call.whole("length.out", 2..=1_000_000_000)?) {
        (Some(_), Some(_)) => return Err(call.misuse("takes `by` or `length.out`, and not both")),
        (Some(step), None) => step,
        (None, Some(count)) => (to - from) / f64::from(count - 1),
        (None, None) => 1f64.copysign(to - from),
    };
    sequence(&call.env, from, to, step)
}
