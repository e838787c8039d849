//! Functions of numbers. Smooth ones pass an estimate's gradient on.

use std::f64::consts::{LN_2, LN_10};

use super::Function;
use super::Kind::Rowwise;
use crate::diagnostic::{At, Result};
use crate::estimate::{Reference, chi_squared_tail, f_tail, normal_cdf, normal_density, normal_quantile};
use crate::expr::call::Call;
use crate::expr::evaluate::numbers_of;
use crate::expr::vector::{Numbers, common_type, map, zip_all};
use crate::expr::{Value, arithmetic, digits, trace};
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
    Function::new("plogis", X, Rowwise, |call| smooth(call, logistic, |x| logistic(x) * logistic(-x))),
    Function::new("qlogis", X, Rowwise, |call| smooth(call, |p| (p / (1.0 - p)).ln(), |p| 1.0 / (p * (1.0 - p)))),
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
    Function::new("dnorm", &["x", "mean", "sd"], Rowwise, |call| {
        let (mean, sd) = normal(call)?;
        let density = |x: f64| normal_density((x - mean) / sd) / sd;
        smooth(call, density, |x| density(x) * (mean - x) / (sd * sd))
    }),
    Function::new("pnorm", &["x|q", "mean", "sd", "lower.tail"], Rowwise, |call| {
        let (mean, sd) = normal(call)?;
        let scale = sd * tail(call)?;
        smooth(call, |x| normal_cdf((x - mean) / scale), |x| normal_density((x - mean) / sd) / scale)
    }),
    Function::new("qnorm", &["x|p", "mean", "sd", "lower.tail"], Rowwise, |call| {
        let (mean, sd) = normal(call)?;
        let (scale, z) = (sd * tail(call)?, |p| of_probability(p, normal_quantile));
        smooth(call, |p| mean + scale * z(p), |p| scale / normal_density(z(p)))
    }),
    Function::new("pt", &["x|q", "df", ";", "lower.tail"], Rowwise, |call| {
        let (student, sign) = (Reference::Student(positive(call, "df")?), tail(call)?);
        stepped(call, |x| student.cdf(sign * x))
    }),
    Function::new("qt", &["x|p", "df", ";", "lower.tail"], Rowwise, |call| {
        let (student, sign) = (Reference::Student(positive(call, "df")?), tail(call)?);
        stepped(call, |p| sign * of_probability(p, |p| student.quantile(p)))
    }),
    Function::new("pchisq", &["x|q", "df", ";", "lower.tail"], Rowwise, |call| {
        let df = positive(call, "df")?;
        from_upper_tail(call, |x| chi_squared_tail(x, df))
    }),
    Function::new("pf", &["x|q", "df1", "df2", ";", "lower.tail"], Rowwise, |call| {
        let (numerator, denominator) = (positive(call, "df1")?, positive(call, "df2")?);
        from_upper_tail(call, |x| f_tail(x, numerator, denominator))
    }),
];

/// The slope in each row, if the function is a smooth one.
pub fn slopes_in_x(call: Call) -> Option<Numbers> {
    let call = Call { slopes: Some(Default::default()), ..call };
    (call.function.run)(&call).ok()?;
    call.slopes?.into_inner()
}

fn smooth(call: &Call, f: impl Fn(f64) -> f64 + Sync, slope: impl Fn(f64) -> f64) -> Result<Value> {
    if let Some(slopes) = &call.slopes {
        let values = call.numbers("x")?;
        slopes.get_or_init(|| values.iter().map(|x| slope(*x)).collect::<Vec<_>>().into());
    }
    smooth_in(call, "x", f, slope)
}

fn smooth_in(call: &Call, parameter: &str, f: impl Fn(f64) -> f64 + Sync, slope: impl Fn(f64) -> f64) -> Result<Value> {
    // The slope is in `x` alone, so it would give only a part of the uncertainty.
    let moves = |other: &&str| call.optional(other).is_some_and(|expr| trace::reads_coefficients(&call.env, expr));
    Ok(match call.value(parameter)? {
        Value::Estimate(x) if !["mean", "sd"].iter().any(moves) => Value::Estimate(x.chain(f(x.value), slope(x.value))),
        other => Value::Column(Column::Number(map(numbers_of(other, call.expr(parameter)?)?, f))),
    })
}

/// For functions whose result has no standard error. Invalid numbers stay as they are.
fn stepped(call: &Call, f: impl Fn(f64) -> f64 + Sync) -> Result<Value> {
    Ok(Value::Column(Column::Number(map(call.numbers("x")?, |x| if x.is_finite() { f(x) } else { x }))))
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

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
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

fn positive(call: &Call, parameter: &str) -> Result<f64> {
    let span = call.expr(parameter)?.span;
    Ok(call.number(parameter, "above 0", |value| value > 0.0).at(span)?.unwrap_or(1.0))
}

fn normal(call: &Call) -> Result<(f64, f64)> {
    let mean = call.number("mean", "a number", |_| true)?;
    Ok((mean.unwrap_or(0.0), call.number("sd", "above 0", |sd| sd > 0.0)?.unwrap_or(1.0)))
}

/// −1 for the upper tail of a symmetric distribution.
fn tail(call: &Call) -> Result<f64> {
    Ok(if call.flag("lower.tail", true)? { 1.0 } else { -1.0 })
}

fn of_probability(p: f64, quantile: impl Fn(f64) -> f64) -> f64 {
    if p > 0.0 && p < 1.0 { quantile(p) } else { f64::NAN }
}

fn from_upper_tail(call: &Call, upper: impl Fn(f64) -> f64 + Sync) -> Result<Value> {
    let is_lower = call.flag("lower.tail", true)?;
    stepped(call, |x| if is_lower { 1.0 - upper(x.max(0.0)) } else { upper(x.max(0.0)) })
}
