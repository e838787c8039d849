//! Follows a number back to the coefficients behind it, through columns too, so that an average of predictions or of
//! slopes keeps its standard error. Each step hands its operands the weight that each of their rows has in the result.

use super::arithmetic::slopes;
use super::call::Call;
use super::env::picked_rows;
use super::functions::{self, takes_model};
use super::vector::{Numbers, at};
use super::{Env, Estimate, Value};
use crate::frame::is_missing;
use crate::syntax::{Expr, ExprKind, UnaryOp};

/// Their results count as constants: they are steps, or they describe an estimate.
const FLAT: &str = "round signif floor ceiling trunc sign se low high confint pvalue statistic test count length";

/// `value`, which `expr` gave, as an estimate. `None` if it owes nothing to coefficients, or cannot be traced to them.
pub fn as_estimate(env: &Env, expr: &Expr, value: f64) -> Option<Estimate> {
    if !value.is_finite() || !env.reads_coefficients(expr) {
        return None;
    }
    // As data, nothing is traced a second time at each level.
    let mut trace = Trace { env: Env { is_summarised: true, ..env.for_data() }, sum: None };
    trace.follow(expr, &[1.0])?;
    // The delta method takes the rows as fixed, which the regressand is not.
    let outcomes = trace.sum.as_ref()?.model().outcomes();
    if reads_column(env, expr, &|name| outcomes.iter().any(|own| own.eq_ignore_ascii_case(name))) {
        return None;
    }
    let estimate = trace.sum?.chain(value, 1.0);
    Some(if averages_predictions(expr) { estimate.on_response_scale() } else { estimate })
}

/// Whether it is one prediction or a mean of some, and so has a prediction's bounds.
fn averages_predictions(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Parens(inner) | ExprKind::Index(inner, _) => averages_predictions(inner),
        ExprKind::Call(function, arguments) => match &**function {
            "mean" | "weighted.mean" => arguments.first().is_some_and(|first| averages_predictions(&first.value)),
            other => matches!(other, "predict" | "fitted"),
        },
        _ => false,
    }
}

impl Env<'_> {
    /// Whether the value moves when a model's coefficients do.
    pub(super) fn reads_coefficients(&self, expr: &Expr) -> bool {
        let reads = |part: &Expr| self.reads_coefficients(part);
        match &expr.kind {
            ExprKind::Name(name) if self.frame.is_some_and(|frame| frame.get(name).is_some()) => false,
            ExprKind::Name(name) => matches!(self.scope.lookup(name), Ok(Some(Value::Estimate(_)))),
            ExprKind::Index(target, _) => is_model(self, target) || reads(target),
            ExprKind::Parens(inner) | ExprKind::Unary(UnaryOp::Minus | UnaryOp::Plus, inner) => reads(inner),
            ExprKind::Binary(op, left, right) => op.is_smooth() && (reads(left) || reads(right)),
            ExprKind::Call(function, _) if takes_model(function) => {
                gives_estimate(function) || matches!(&**function, "fitted" | "predict")
            }
            ExprKind::Call(function, arguments) => {
                arguments.iter().any(|argument| reads(&argument.value))
                    && FLAT.split(' ').all(|flat| flat != &**function)
            }
            _ => false,
        }
    }
}

fn gives_estimate(function: &str) -> bool {
    matches!(function, "coef" | "slope" | "forecast" | "cumulative")
}

fn is_model(env: &Env, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(function, _) => matches!(&**function, "first_stage" | "reduced_form"),
        _ => expr.as_name().is_some_and(|name| matches!(env.scope.lookup(name), Ok(Some(Value::Model(_))))),
    }
}

/// Whether a part that moves with the coefficients is combined with such a column, row by row.
fn reads_column(env: &Env, expr: &Expr, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    fn names(part: &Expr, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        match &part.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) => is_wanted(name),
            ExprKind::Parens(inner) | ExprKind::Unary(_, inner) | ExprKind::Index(inner, _) => names(inner, is_wanted),
            ExprKind::Binary(_, left, right) => names(left, is_wanted) || names(right, is_wanted),
            ExprKind::Call(function, arguments) if functions::is_rowwise(function) => {
                arguments.iter().any(|argument| names(&argument.value, is_wanted))
            }
            _ => false,
        }
    }
    expr.parts().any(|part| names(part, is_wanted) && env.reads_coefficients(part))
}

struct Trace<'a> {
    env: Env<'a>,
    /// Only its gradient means anything.
    sum: Option<Estimate>,
}

impl Trace<'_> {
    fn add(&mut self, part: Estimate) {
        self.sum = Some(self.sum.as_ref().map_or_else(|| part.clone(), |sum| sum + &part));
    }

    fn numbers(&self, expr: &Expr) -> Option<Numbers> {
        self.env.numbers(expr).ok()
    }

    /// Adds the gradient of Σ weight × value, over the values of `expr`.
    fn follow(&mut self, expr: &Expr, weights: &[f64]) -> Option<()> {
        if !self.env.reads_coefficients(expr) || weights.iter().all(|weight| *weight == 0.0) {
            return Some(());
        }
        match &expr.kind {
            ExprKind::Parens(inner) | ExprKind::Unary(UnaryOp::Plus, inner) => self.follow(inner, weights),
            ExprKind::Unary(_, inner) => self.follow_scaled(inner, weights, |_| -1.0),
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self.numbers(left)?, self.numbers(right)?);
                self.follow_scaled(left, weights, |row| slopes(*op, at(&a, row), at(&b, row))[0])?;
                self.follow_scaled(right, weights, |row| slopes(*op, at(&a, row), at(&b, row))[1])
            }
            ExprKind::Call(function, _) if !gives_estimate(function) => self.follow_call(expr, weights),
            _ => match (self.env.evaluate(expr).ok()?, &expr.kind) {
                (Value::Estimate(estimate), _) => {
                    self.add(estimate.scaled(weights.iter().sum()));
                    Some(())
                }
                (_, ExprKind::Index(target, index)) => {
                    let mut spread = vec![0.0; self.numbers(target)?.len()];
                    for (row, weight) in picked_rows(&self.env, index, spread.len()).ok()?.iter().zip(weights) {
                        spread.get_mut(*row as usize).into_iter().for_each(|sum| *sum += weight);
                    }
                    self.follow(target, &spread)
                }
                _ => None,
            },
        }
    }

    /// For an operand on which each row depends with this slope. One that is a single number serves all the rows.
    fn follow_scaled(&mut self, operand: &Expr, weights: &[f64], slope: impl Fn(usize) -> f64) -> Option<()> {
        let scaled =
            weights.iter().enumerate().map(|(row, &weight)| if weight == 0.0 { 0.0 } else { weight * slope(row) });
        let weights = if self.numbers(operand)?.len() == 1 { vec![scaled.sum()] } else { scaled.collect() };
        self.follow(operand, &weights)
    }

    fn follow_call(&mut self, expr: &Expr, weights: &[f64]) -> Option<()> {
        let env = self.env;
        let call = functions::call_of(&env, expr)?.ok().filter(|call| call.optional("by").is_none())?;
        let mut arguments =
            call.bound.iter().map(|(_, argument)| *argument).chain(call.rest.iter().map(|it| &it.value));
        match call.function.name {
            "predict" | "fitted" => self.add(functions::sum_of_predictions(&call, weights)?),
            "mean" | "weighted.mean" => self.follow_mean(&call, weights[0])?,
            "sum" => call.rest.iter().try_for_each(|term| {
                let shares: Vec<f64> = presence(&self.numbers(&term.value)?).map(|share| share * weights[0]).collect();
                self.follow(&term.value, &shares)
            })?,
            "c" => {
                arguments.try_fold(weights, |rest, element| {
                    let (own, rest) = rest.split_at_checked(self.numbers(element)?.len())?;
                    self.follow(element, own).map(|()| rest)
                })?;
            }
            "ifelse" => {
                let test = call.numbers("test").ok()?;
                self.follow_scaled(call.optional("yes")?, weights, |row| f64::from(at(&test, row) != 0.0))?;
                self.follow_scaled(call.optional("no")?, weights, |row| f64::from(at(&test, row) == 0.0))?;
            }
            _ if arguments.filter(|argument| env.reads_coefficients(argument)).count() == 1 => {
                let x = call.optional("x").filter(|x| env.reads_coefficients(x))?;
                let slopes = functions::slopes_in_x(call)?;
                self.follow_scaled(x, weights, |row| at(&slopes, row))?;
            }
            _ => return None,
        }
        Some(())
    }

    fn follow_mean(&mut self, call: &Call, weight: f64) -> Option<()> {
        if call.optional("w").is_some_and(|own| self.env.reads_coefficients(own)) {
            return None;
        }
        let (values, own) = (call.numbers("x").ok()?, call.numbers_or("w", 1.0).ok()?);
        let share =
            |(row, present): (usize, f64)| if is_missing(at(&own, row)) { 0.0 } else { present * at(&own, row) };
        let shares: Vec<f64> = presence(&values).enumerate().map(share).collect();
        let total: f64 = shares.iter().sum();
        self.follow_scaled(call.optional("x")?, &shares, |_| weight / total)
    }
}

/// 1 for each value that a summary counts, and 0 for a missing one.
fn presence(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().map(|value| f64::from(!is_missing(*value)))
}
