//! Arithmetic and logical operators.

use std::sync::Arc;

use super::calendar::MILLISECONDS_A_DAY;
use super::env::numbers_of;
use super::vector::{self, Numbers, is_invalid, is_true, map, zip, zip_all};
use super::{Env, Estimate, Purpose, Value};
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::frame::{Column, MISSING, MISSING_CODE};
use crate::syntax::{BinaryOp, Expr, UnaryOp};

/// A reported difference below this share of its operands is rounding error.
const NOISE: f64 = 1e-13;
/// Estimates have been through a whole fit.
const ESTIMATE_NOISE: f64 = 1e-11;

pub fn unary(env: &Env, op: UnaryOp, operand: &Expr) -> Result<Value> {
    Ok(Value::Column(match (op, env.evaluate(operand)?) {
        (UnaryOp::Tilde, _) => return Err(misplaced_formula()),
        (UnaryOp::Minus, Value::Estimate(estimate)) => return Ok(Value::Estimate(estimate.scaled(-1.0))),
        (UnaryOp::Plus, estimate @ Value::Estimate(_)) => return Ok(estimate),
        (UnaryOp::Minus, value) => Column::Number(map(numbers_of(value, operand)?, |x| -x)),
        (UnaryOp::Plus, value) => Column::Number(numbers_of(value, operand)?),
        (UnaryOp::Not, value) => Column::Logical(map(numbers_of(value, operand)?, |x| 1.0 - truth(x))),
    }))
}

/// 1 or 0, or undefined for an invalid number.
pub fn truth(value: f64) -> f64 {
    if value.is_finite() { f64::from(value != 0.0) } else { f64::NAN }
}

fn misplaced_formula() -> Diagnostic {
    Code::Expression
        .error("a formula has no value here")
        .hint("fit it in a `{regress}` block, and use the model's name")
}

pub fn binary(env: &Env, op: BinaryOp, left: &Expr, right: &Expr) -> Result<Value> {
    if op == BinaryOp::Tilde {
        return Err(misplaced_formula());
    }
    let operands = [env.evaluate(left)?, env.evaluate(right)?];
    apply(env, op, operands, [left, right])
}

/// `exprs` gave the `operands`.
pub fn apply(env: &Env, op: BinaryOp, operands: [Value; 2], exprs: [&Expr; 2]) -> Result<Value> {
    use BinaryOp::*;
    let [left, right] = operands;
    let is_date = |value: &Value| matches!(value, Value::Column(Column::Date(_)));
    let dates = [is_date(&left), is_date(&right)];
    let takes_dates = matches!((op, dates), (Add, [true, false] | [false, true]) | (Subtract, [true, _]));
    let numbers = |value: Value, expr| match value {
        Value::Column(Column::Date(days)) if takes_dates => Ok(days),
        other => numbers_of(other, expr),
    };
    let estimate = |value: &Value| if let Value::Estimate(estimate) = value { Some(estimate.clone()) } else { None };
    let estimates = (estimate(&left), estimate(&right));
    let (a, b) = (numbers(left, exprs[0])?, numbers(right, exprs[1])?);
    match op {
        And | Or => return Ok(Value::logicals(logic(op == Or, a, b)?)),
        Colon => return range(env, &a, &b, exprs),
        _ => {}
    }
    let scalars = (a.len() == 1 && b.len() == 1).then(|| (a[0], b[0]));
    let noise = match (env.purpose, &estimates) {
        (Purpose::Data, _) => 0.0,
        (_, (None, None)) => NOISE,
        _ => ESTIMATE_NOISE,
    };
    let result = calculate(op, a, b, noise)?;
    // To take such a number for a constant would give a standard error that is wrong.
    let is_constant = |side: usize| env.purpose == Purpose::Data || !env.reads_coefficients(exprs[side]);
    let with_result = |mut estimate: Estimate| {
        estimate.value = result[0];
        Value::Estimate(estimate)
    };
    Ok(match (estimates, scalars) {
        ((Some(left), Some(right)), Some(_)) => with_result(of_estimates(op, &left, &right)),
        ((Some(left), None), Some((_, b))) if is_constant(1) => {
            let f = move |a| (operate(op, a, b), slopes(op, a, b)[0]);
            with_result(if op == Power { left.apply(f) } else { left.apply_linear(f) })
        }
        ((None, Some(right)), Some((a, _))) if is_constant(0) => {
            let f = move |b| (operate(op, a, b), slopes(op, a, b)[1]);
            with_result(if matches!(op, Power | Divide) { right.apply(f) } else { right.apply_linear(f) })
        }
        _ if dates == [true, true] => Value::numbers(map(result, to_the_millisecond)),
        _ if dates[0] != dates[1] => Value::Column(Column::Date(map(result, to_the_millisecond))),
        _ => Value::numbers(result),
    })
}

fn of_estimates(op: BinaryOp, left: &Estimate, right: &Estimate) -> Estimate {
    let f = move |a, b| (operate(op, a, b), slopes(op, a, b));
    let is_linear =
        matches!(op, BinaryOp::Add | BinaryOp::Subtract) && !left.is_transformed() && !right.is_transformed();
    let transformed = if is_linear { None } else { left.apply_to_both(right, f) };
    let product = || match op {
        BinaryOp::Multiply => left.positive_product(right, 1.0),
        BinaryOp::Divide => left.positive_product(right, -1.0),
        _ => None,
    };
    let (value, slopes) = f(left.value, right.value);
    transformed.or_else(product).unwrap_or_else(|| left.combine(right, value, slopes))
}

/// Undefined for an operator that has no slope.
fn operate(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Power => a.powf(b),
        _ => f64::NAN,
    }
}

/// Removes the rounding error from a count of days, so that `time + 1/24` equals the next hour as a file has it.
fn to_the_millisecond(days: f64) -> f64 {
    let milliseconds = days * MILLISECONDS_A_DAY;
    if (milliseconds - milliseconds.round()).abs() < 0.002 { milliseconds.round() / MILLISECONDS_A_DAY } else { days }
}

/// Whether a sum of `terms` is below the share `noise` of their `size`. Whole numbers carry no rounding error, and
/// amounts with a few decimals carry it only in their last digit.
pub fn is_rounding_error(sum: f64, size: f64, noise: f64, terms: &[f64]) -> bool {
    sum.abs() < noise * size
        && terms.iter().any(|term| term.fract() != 0.0)
        && (sum.abs() < 2.0 * f64::EPSILON * size || terms.iter().any(|term| (term * 1e4).round() / 1e4 != *term))
}

fn calculate(op: BinaryOp, a: Numbers, b: Numbers, noise: f64) -> Result<Numbers> {
    let cleaned = |a: f64, b: f64| {
        let sum = a + b;
        if is_rounding_error(sum, a.abs(), noise, &[a, b]) { 0.0 } else { sum }
    };
    match op {
        BinaryOp::Add if noise == 0.0 => zip(a, b, |a, b| a + b),
        BinaryOp::Subtract if noise == 0.0 => zip(a, b, |a, b| a - b),
        BinaryOp::Add => zip(a, b, cleaned),
        BinaryOp::Subtract => zip(a, b, |a, b| cleaned(a, -b)),
        BinaryOp::Multiply => zip(a, b, |a, b| a * b),
        BinaryOp::Divide => zip(a, b, |a, b| a / b),
        BinaryOp::Modulo => zip(a, b, modulo),
        BinaryOp::FloorDivide => zip(a, b, |a, b| ((a - modulo(a, b)) / b).round()),
        _ if b[..] == [2.0] => Ok(map(a, |a| a * a)),
        _ => zip(a, b, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.powf(b) }),
    }
}

/// With the sign of the divisor, as in R.
fn modulo(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as i32, b as i32);
    // The integer remainder is several times quicker.
    let are_whole = f64::from(whole_a) == a && f64::from(whole_b) == b && whole_b > 0;
    let rest = if are_whole { f64::from(whole_a % whole_b) } else { a % b };
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

pub fn slopes(op: BinaryOp, a: f64, b: f64) -> [f64; 2] {
    match op {
        BinaryOp::Add => [1.0, 1.0],
        BinaryOp::Subtract => [1.0, -1.0],
        BinaryOp::Multiply => [b, a],
        BinaryOp::Divide => [1.0 / b, -a / b / b],
        BinaryOp::Power => [b * a.powf(b - 1.0), a.powf(b) * a.ln()],
        _ => [f64::NAN; 2],
    }
}

/// `|` when `decisive` is true, and `&` when it is false: one decisive operand settles it, whatever the other is.
fn logic(decisive: bool, a: Numbers, b: Numbers) -> Result<Numbers> {
    let decides = |x: f64| x.is_finite() && is_true(x) == decisive;
    zip_all(a, b, |a, b| match () {
        () if decides(a) || decides(b) => f64::from(decisive),
        () if is_invalid(a) || is_invalid(b) => f64::NAN,
        () if a.is_nan() || b.is_nan() => MISSING,
        () => f64::from(!decisive),
    })
}

fn range(env: &Env, from: &[f64], to: &[f64], exprs: [&Expr; 2]) -> Result<Value> {
    let (&[from], &[to]) = (from, to) else {
        return Err(Code::Expression
            .error("outside a formula, `:` counts from one number to another")
            .hint(format!("a product is `{} * {}`", exprs[0], exprs[1])));
    };
    sequence(env, from, to, if from <= to { 1.0 } else { -1.0 }).at(exprs[0].span.to(exprs[1].span))
}

pub fn sequence(env: &Env, from: f64, to: f64, step: f64) -> Result<Value> {
    let steps = ((to - from) / step + 1e-10).floor();
    if !steps.is_finite() || steps < 0.0 {
        return Err(Code::Expression.error("this sequence never reaches its end"));
    }
    env.scope.control().reserve(8.0 * steps, || "this sequence".into())?;
    let within = |value: f64| if step > 0.0 { value.min(to) } else { value.max(to) };
    Ok(Value::numbers(Vec::from_iter((0..=steps as usize).map(|index| within(from + index as f64 * step)))))
}

/// Each row's value from `yes` or `no`; missing where `test` is.
pub fn choose(test: &[f64], yes: Column, no: Column) -> Result<Column> {
    let count = vector::common_length([test.len(), yes.len(), no.len()])?;
    let branches = [yes, no];
    if let (Some(variant), Some(yes), Some(no)) =
        (vector::common_type(&branches), branches[0].numbers(), branches[1].numbers())
    {
        let pick = |row| match vector::at(test, row) {
            test if !test.is_finite() => test,
            test => vector::at(if test != 0.0 { yes } else { no }, row),
        };
        return Ok(variant(Arc::new((0..count).map(pick).collect())));
    }
    let index = |branch: &Column, row: usize| if branch.len() == 1 { 0 } else { row as u32 };
    let pick = |row| match vector::at(test, row) {
        test if test.is_nan() => MISSING_CODE,
        0.0 => branches[0].len() as u32 + index(&branches[1], row),
        _ => index(&branches[0], row),
    };
    Ok(vector::concatenate(&branches)?.take(&(0..count).map(pick).collect::<Vec<_>>()))
}
