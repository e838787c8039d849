//! `scale` and `poly`, which take constants from all the rows.
//!
//! Orthogonal polynomials follow pₖ₊₁ = (x − αₖ) pₖ − (‖pₖ‖² / ‖pₖ₋₁‖²) pₖ₋₁, each divided by its norm, as in R.

use std::sync::Arc;

use super::call_of;
use crate::diagnostic::{Code, Result};
use crate::expr::call::Kind::Calibrated;
use crate::expr::call::{Call, Function};
use crate::expr::constants::with_constants;
use crate::expr::statistics::{mean, sum_over};
use crate::expr::vector::{Numbers, map, present, zip};
use crate::expr::{Env, Value};
use crate::frame::{Column, MISSING, is_missing};
use crate::syntax::{BinaryOp, Expr};

const MOST_DEGREE: i32 = 50;

pub const FUNCTIONS: &[Function] = &[
    Function::new("scale", &["x", "center", "scale", ";", "by"], Calibrated(frozen_scale), scale),
    Function::new("poly", &["x", "degree", ";", "raw", "alpha", "norm2"], Calibrated(frozen_poly), poly),
];

/// `center` or `scale`: `None` when it is to come from the data.
fn given(call: &Call, parameter: &str, neutral: f64) -> Result<Option<f64>> {
    match call.optional(parameter).map(|expr| call.env.values(expr)).transpose()? {
        None | Some(Column::Logical(_)) => Ok((!call.flag(parameter, true)?).then_some(neutral)),
        Some(_) => call.number(parameter, "a number", |_| true),
    }
}

/// What to subtract from `values`, and what to divide by then.
fn moments(values: &[f64], given: [Option<f64>; 2]) -> [f64; 2] {
    let values = present(values);
    let centre = given[0].unwrap_or_else(|| mean(&values));
    let squares = || sum_over(0..values.len(), &|row| (values[row] - centre).powi(2));
    [centre, given[1].unwrap_or_else(|| (squares() / (values.len().max(2) - 1) as f64).sqrt())]
}

fn given_moments(call: &Call) -> Result<[Option<f64>; 2]> {
    Ok([given(call, "center", 0.0)?, given(call, "scale", 1.0)?])
}

fn scale(call: &Call) -> Result<Value> {
    let (x, given) = (call.valid_numbers("x")?, given_moments(call)?);
    let Some(groups) = call.groups()? else {
        let [centre, spread] = moments(&x, given);
        if spread == 0.0 && !centre.is_nan() {
            return Err(Code::Expression.error(format!("`{}` does not vary, so it cannot be scaled", call.expr("x")?)));
        }
        return Ok(Value::numbers(map(x, |x| (x - centre) / spread)));
    };
    groups.require_rows(x.len())?;
    let mut scaled = vec![MISSING; x.len()];
    groups.visit(|rows| {
        let [centre, spread] = moments(&rows.iter().map(|row| x[*row as usize]).collect::<Vec<_>>(), given);
        for row in rows.iter().map(|row| *row as usize).filter(|row| !is_missing(x[*row])) {
            scaled[row] = (x[row] - centre) / spread;
        }
        Ok(())
    })?;
    Ok(Value::numbers(scaled))
}

fn frozen_scale(call: &Call, x: Expr) -> Result<Expr> {
    let [centre, spread] = moments(&call.valid_numbers("x")?, given_moments(call)?).map(Expr::number);
    Ok(Expr::binary(BinaryOp::Divide, Expr::binary(BinaryOp::Subtract, x, centre), spread))
}

fn poly(call: &Call) -> Result<Value> {
    match &polynomials(call)?[..] {
        [only] => Ok(Value::Column(only.clone())),
        _ => Err(Code::Expression.error("`poly` gives several columns, so it can only be a term of a formula")),
    }
}

/// `None` for anything but a call of `poly`.
pub fn polynomial_columns(env: &Env, expr: &Expr) -> Option<Result<Vec<Column>>> {
    if !expr.is_call_of("poly") {
        return None;
    }
    Some(call_of(env, expr)?.and_then(|call| polynomials(&call)))
}

fn degree(call: &Call) -> Result<usize> {
    Ok(call.whole("degree", 1..=MOST_DEGREE)?.unwrap_or(1) as usize)
}

/// α₀ … and ‖p₀‖² …, the latter with one entry more.
struct Recurrence {
    alpha: Numbers,
    norm2: Numbers,
}

impl Recurrence {
    fn of(call: &Call, x: &[f64]) -> Result<Recurrence> {
        let degree = degree(call)?;
        if call.optional("alpha").is_some() {
            let given = Recurrence { alpha: call.numbers("alpha")?, norm2: call.numbers("norm2")? };
            let fits = given.alpha.len() == degree && given.norm2.len() == degree + 1;
            return if fits {
                Ok(given)
            } else {
                Err(call.misuse("needs an `alpha` for each degree, and one more `norm2`"))
            };
        }
        let x = present(x);
        let mut distinct = Vec::new();
        for value in &x {
            if distinct.len() <= degree && !distinct.contains(value) {
                distinct.push(*value);
            }
        }
        if distinct.len() <= degree {
            let (name, count) = (call.expr("x")?, distinct.len());
            return Err(Code::Expression
                .error(format!("`{name}` has {count} distinct values, too few for a degree of {degree}")));
        }
        let (mut alpha, mut norm2) = (Vec::new(), vec![x.len() as f64]);
        let (mut before, mut current) = (vec![0.0; x.len()], vec![1.0; x.len()]);
        for k in 0..degree {
            alpha.push(sum_over(0..x.len(), &|row| x[row] * current[row] * current[row]) / norm2[k]);
            let ratio = norm2[k] / norm2[k.saturating_sub(1)];
            (0..x.len()).for_each(|row| before[row] = (x[row] - alpha[k]) * current[row] - ratio * before[row]);
            std::mem::swap(&mut before, &mut current);
            norm2.push(sum_over(0..x.len(), &|row| current[row] * current[row]));
        }
        Ok(Recurrence { alpha: alpha.into(), norm2: norm2.into() })
    }

    /// The polynomial of this degree at `x`.
    fn at(&self, x: f64, degree: usize) -> f64 {
        let step = |(before, current): (f64, f64), k: usize| {
            (current, (x - self.alpha[k]) * current - self.norm2[k] / self.norm2[k.saturating_sub(1)] * before)
        };
        (0..degree).fold((0.0, 1.0), step).1 / self.norm2[degree].sqrt()
    }
}

fn polynomials(call: &Call) -> Result<Vec<Column>> {
    let (x, degree) = (call.valid_numbers("x")?, degree(call)?);
    call.env.scope.control().reserve(8.0 * x.len() as f64 * degree as f64, || "this polynomial".into())?;
    if call.flag("raw", false)? {
        let power = |degree| zip(x.clone(), Arc::new(vec![degree as f64]), f64::powf).map(Column::Number);
        return (1..=degree).map(power).collect();
    }
    let recurrence = Recurrence::of(call, &x)?;
    Ok((1..=degree).map(|degree| Column::Number(map(x.clone(), |x| recurrence.at(x, degree)))).collect())
}

fn frozen_poly(call: &Call, x: Expr) -> Result<Expr> {
    if call.flag("raw", false)? {
        return with_constants(call, x, &[]);
    }
    let Recurrence { alpha, norm2 } = Recurrence::of(call, &call.valid_numbers("x")?)?;
    with_constants(call, x, &[("alpha", Column::Number(alpha)), ("norm2", Column::Number(norm2))])
}
