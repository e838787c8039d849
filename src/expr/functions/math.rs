//! Functions of numbers. Smooth ones pass an estimate's gradient on.

use std::f64::consts::{LN_2, LN_10};

use crate::diagnostic::Result;
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Call, Function};
use crate::expr::env::numbers_of;
use crate::expr::vector::{Numbers, common_type, map, zip_all};
use crate::expr::{Value, arithmetic, digits};
use crate::frame::{Column, MISSING, is_missing};
use crate::syntax::BinaryOp;

const X: &[&str] = &["x"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("log", &["x", "base"], Rowwise, log),
    Function::new("log10", X, Rowwise, |call| smooth(call, f64::log10, |x| 1.0 / (x * LN_10))),
    Function::new("log2", X, Rowwise, |call| smooth(call, f64::log2, |x| 1.0 / (x * LN_2))),
    Function::new("log1p", X, Rowwise, |call| smooth(call, f64::ln_1p, |x| 1.0 / (1.0 + x))),
    Function::new("exp", X, Rowwise, |call| smooth(call, f64::exp, f64::exp)),
    Function::new("expm1", X, Rowwise, |call| smooth(call, f64::exp_m1, f64::exp)),
    Function::new("sqrt", X, Rowwise, |call| smooth(call, f64::sqrt, |x| 0.5 / x.sqrt())),
    Function::new("abs", X, Rowwise, |call| smooth(call, f64::abs, f64::signum)),
    Function::new("sin", X, Rowwise, |call| smooth(call, f64::sin, f64::cos)),
    Function::new("cos", X, Rowwise, |call| smooth(call, f64::cos, |x| -x.sin())),
    Function::new("tan", X, Rowwise, |call| smooth(call, f64::tan, |x| x.cos().powi(-2))),
    Function::new("atan", X, Rowwise, |call| smooth(call, f64::atan, |x| 1.0 / (1.0 + x * x))),
    Function::new("tanh", X, Rowwise, |call| smooth(call, f64::tanh, |x| x.cosh().powi(-2))),
    Function::new("asinh", X, Rowwise, |call| smooth(call, libm::asinh, |x| 1.0 / x.hypot(1.0))),
    Function::new("sign", X, Rowwise, |call| stepped(call, |x| if x == 0.0 { 0.0 } else { x.signum() })),
    Function::new("floor", X, Rowwise, |call| stepped(call, f64::floor)),
    Function::new("ceiling", X, Rowwise, |call| stepped(call, f64::ceil)),
    Function::new("trunc", X, Rowwise, |call| stepped(call, f64::trunc)),
    Function::new("round", &["x", "digits"], Rowwise, |call| {
        let decimals = call.whole("digits", -300..=300)?.unwrap_or(0);
        stepped(call, |x| round(x, decimals))
    }),
    Function::new("signif", &["x", "digits"], Rowwise, |call| {
        let kept = call.whole("digits", 1..=22)?.unwrap_or(6);
        stepped(call, |x| round(x, kept - 1 - digits::exponent(x, 17)))
    }),
    Function::new("pmin", &["...", "na.rm"], Rowwise, |call| extreme(call, f64::min)),
    Function::new("pmax", &["...", "na.rm"], Rowwise, |call| extreme(call, f64::max)),
];

/// The slope in each row, if the function is a smooth one.
pub fn slopes_in_x(call: Call) -> Option<Numbers> {
    let call = Call { slopes: Some(Default::default()), ..call };
    (call.function.run)(&call).ok()?;
    call.slopes?.into_inner()
}

/// A function that an estimate can keep, to apply to the ends of its interval.
pub trait Smooth: Fn(f64) -> f64 + Send + Sync + 'static {}

impl<F: Fn(f64) -> f64 + Send + Sync + 'static> Smooth for F {}

pub fn smooth(call: &Call, f: impl Smooth, slope: impl Smooth) -> Result<Value> {
    if let Some(slopes) = &call.slopes {
        let values = call.numbers("x")?;
        slopes.get_or_init(|| values.iter().map(|x| slope(*x)).collect::<Vec<_>>().into());
    }
    smooth_in(call, "x", f, slope)
}

fn smooth_in(call: &Call, parameter: &str, f: impl Smooth, slope: impl Smooth) -> Result<Value> {
    // The slope is in `x` alone, so it would give only a part of the uncertainty.
    let moves = |other: &&str| call.optional(other).is_some_and(|expr| call.env.reads_coefficients(expr));
    Ok(match call.value(parameter)? {
        Value::Estimate(x) if !["mean", "sd"].iter().any(moves) => Value::Estimate(x.apply(move |x| (f(x), slope(x)))),
        other => Value::numbers(map(numbers_of(other, call.expr(parameter)?)?, f)),
    })
}

/// For functions whose result has no standard error. Invalid numbers stay as they are.
fn stepped(call: &Call, f: impl Fn(f64) -> f64 + Sync) -> Result<Value> {
    Ok(Value::numbers(map(call.numbers("x")?, |x| if x.is_finite() { f(x) } else { x })))
}

fn log(call: &Call) -> Result<Value> {
    let natural = |parameter| smooth_in(call, parameter, f64::ln, f64::recip);
    let Some(base) = call.optional("base") else { return smooth(call, f64::ln, f64::recip) };
    match call.env.evaluate(base)?.as_number() {
        Some(10.0) => smooth(call, f64::log10, |x| 1.0 / (x * LN_10)),
        Some(2.0) => smooth(call, f64::log2, |x| 1.0 / (x * LN_2)),
        _ => arithmetic::apply(&call.env, BinaryOp::Divide, [natural("x")?, natural("base")?], [call.expr("x")?, base]),
    }
}

/// As R 4 does it: the nearer of the two candidates as they are stored, and the even one in a tie.
fn round(x: f64, decimals: i32) -> f64 {
    let power = 10f64.powi(decimals.abs());
    let scaled = if decimals < 0 { x / power } else { x * power };
    if scaled.abs() >= 1e15 {
        return x;
    }
    let [down, up] =
        [scaled.floor(), scaled.ceil()].map(|whole| if decimals < 0 { whole * power } else { whole / power });
    if x - down < up - x || (x - down == up - x && scaled.floor() % 2.0 == 0.0) { down } else { up }
}

fn extreme(call: &Call, pick: fn(f64, f64) -> f64) -> Result<Value> {
    let skips = call.flag("na.rm", false)?;
    let columns = call.rest_columns()?;
    let variant = common_type(&columns).unwrap_or(Column::Number);
    let mut operands = columns.into_iter().zip(&call.rest).map(|(column, argument)| match column {
        Column::Date(days) => Ok(days),
        other => numbers_of(Value::Column(other), &argument.value),
    });
    let first = operands.next().unwrap_or_else(|| Ok(Default::default()))?;
    let pair = |a: f64, b: f64| match (is_missing(a), is_missing(b)) {
        (false, false) if a.is_nan() || b.is_nan() => f64::NAN,
        (false, false) => pick(a, b),
        (true, _) if skips => b,
        (_, true) if skips => a,
        _ => MISSING,
    };
    Ok(Value::Column(variant(operands.try_fold(first, |so_far, next| zip_all(so_far, next?, pair))?)))
}
