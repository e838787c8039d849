//! Functions that reduce a column to a value, or each group of it to one. They skip missing values.

use std::sync::Arc;

use super::reduction::Inputs;
use crate::diagnostic::{Code, Result};
use crate::expr::arithmetic::is_rounding_error;
use crate::expr::call::Kind::Summary;
use crate::expr::call::{Call, Function};
use crate::expr::env::numbers_of;
use crate::expr::statistics::{self, correlation, covariance, quantile, ranks, standard_deviation, sum_over, variance};
use crate::expr::vector::{is_true, map, present};
use crate::expr::{Purpose, Value};
use crate::frame::{Column, MISSING};
use crate::syntax::Expr;

/// A reported sum below this share of the sizes of its terms is rounding error.
const NOISE: f64 = 1e-9;

const X: &[&str] = &["x"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("mean", X, Summary, |call| {
        let noise = noise(call);
        Inputs::of(call, X)?.reduce_in_kind(|x| cleaned(statistics::mean(x), x.len() as f64, x, noise))
    }),
    Function::new("sum", &["..."], Summary, |call| {
        let noise = noise(call);
        Inputs::of_rest(call)?.reduce(|x| cleaned(statistics::sum(x[0]), 1.0, x[0], noise))
    }),
    Function::new("prod", &["..."], Summary, |call| Inputs::of_rest(call)?.reduce(|x| x[0].iter().product())),
    Function::new("min", &["..."], Summary, |call| Inputs::of_rest(call)?.pick(|x| x.iter().copied().reduce(f64::min))),
    Function::new("max", &["..."], Summary, |call| Inputs::of_rest(call)?.pick(|x| x.iter().copied().reduce(f64::max))),
    Function::new("first", X, Summary, |call| Inputs::of(call, X)?.pick(|x| x.first().copied())),
    Function::new("last", X, Summary, |call| Inputs::of(call, X)?.pick(|x| x.last().copied())),
    Function::new("sd", X, Summary, |call| Inputs::of(call, X)?.reduce(|x| standard_deviation(x[0]))),
    Function::new("var", X, Summary, |call| Inputs::of(call, X)?.reduce(|x| variance(x[0]))),
    Function::new("median", X, Summary, |call| Inputs::of(call, X)?.reduce_in_kind(|x| quantile(&mut x.to_vec(), 0.5))),
    Function::new("quantile", &["x", "probs|p"], Summary, quantiles),
    Function::new("IQR", X, Summary, |call| {
        Inputs::of(call, X)?.reduce(|x| quantile(&mut x[0].to_vec(), 0.75) - quantile(&mut x[0].to_vec(), 0.25))
    }),
    Function::new("weighted.mean", &["x", "w|weights"], Summary, weighted_mean),
    Function::new("cov", &["x", "y", ";", "use"], Summary, |call| {
        let noise = noise(call);
        let is_noise = |x: &[&[f64]]| correlation(x[0], x[1]).abs() < noise;
        Inputs::of(call, &["x", "y"])?.reduce(|x| if is_noise(x) { 0.0 } else { covariance(x[0], x[1]) })
    }),
    Function::new("cor", &["x", "y", ";", "use", "method"], Summary, cor),
    Function::new("any", &["..."], Summary, |call| verdict(call, |x| x.iter().any(|value| is_true(*value)))),
    Function::new("all", &["..."], Summary, |call| verdict(call, |x| x.iter().all(|value| is_true(*value)))),
    Function::new("count", X, Summary, count),
    Function::new("n", &[], Summary, count),
    Function::new("nrow", X, Summary, count),
    Function::new("length", X, Summary, |call| {
        let mut inputs = Inputs::unchecked(call, vec![call.expr("x")?])?;
        inputs.columns[0] = Column::from_numbers(vec![0.0; inputs.columns[0].len()]);
        inputs.reduce(|x| x[0].len() as f64)
    }),
    Function::new("n_distinct", X, Summary, |call| {
        let inputs = Inputs { of_no_values: 0.0, ..Inputs::of(call, X)? };
        inputs.coded().reduce(|x| Column::from_numbers(x[0].to_vec()).to_factor().levels.len() as f64)
    }),
];

fn noise(call: &Call) -> f64 {
    if call.env.purpose == Purpose::Data { 0.0 } else { NOISE }
}

/// 0 when `result`, the sum of the `terms` over `divisor`, is only rounding error.
fn cleaned(result: f64, divisor: f64, terms: &[f64], noise: f64) -> f64 {
    let size = || sum_over(0..terms.len(), &|row| terms[row].abs());
    if noise > 0.0 && is_rounding_error(result * divisor, size(), noise, terms) { 0.0 } else { result }
}

fn quantiles(call: &Call) -> Result<Value> {
    let probabilities = match call.optional("probs") {
        Some(probs) => call.env.numbers(probs)?,
        None => Arc::new(vec![0.0, 0.25, 0.5, 0.75, 1.0]),
    };
    if probabilities.is_empty() || !probabilities.iter().all(|p| (0.0..=1.0).contains(p)) {
        let error =
            Code::Expression.error("a quantile's probability must be from 0 to 1").hint("the 90th percentile is `0.9`");
        return Err(error.at(call.expr("probs")?.span));
    }
    let inputs = Inputs::of(call, X)?;
    if let [only] = probabilities[..] {
        return inputs.reduce_in_kind(|x| quantile(&mut x.to_vec(), only));
    }
    if inputs.groups.is_some() {
        return Err(call.misuse("takes one probability when it works by group"));
    }
    let mut values = present(&numbers_of(Value::Column(inputs.columns[0].clone()), inputs.exprs[0])?);
    if !inputs.skips_missing && values.len() < inputs.columns[0].len() {
        values.clear();
    }
    Ok(Value::numbers(Vec::from_iter(probabilities.iter().map(|p| quantile(&mut values, *p)))))
}

fn weighted_mean(call: &Call) -> Result<Value> {
    let (inputs, noise) = (Inputs::of(call, &["x", "w"])?, noise(call));
    if inputs.columns[1].numbers().is_some_and(|weights| weights.iter().any(|weight| *weight < 0.0)) {
        return Err(Code::Expression.error("weights cannot be negative").at(inputs.exprs[1].span));
    }
    inputs.reduce(|x| {
        let terms: Vec<f64> = x[0].iter().zip(x[1]).map(|(value, weight)| value * weight).collect();
        let total = statistics::sum(x[1]);
        if total > 0.0 { cleaned(statistics::sum(&terms) / total, total, &terms, noise) } else { MISSING }
    })
}

fn cor(call: &Call) -> Result<Value> {
    let by_ranks = match call.text("method")?.as_deref() {
        None | Some("pearson") => false,
        Some("spearman") => true,
        Some(_) => return Err(call.misuse("knows the methods \"pearson\" and \"spearman\"")),
    };
    let noise = noise(call);
    Inputs::of(call, &["x", "y"])?.reduce(|x| {
        let r = if by_ranks { correlation(&ranks(x[0]), &ranks(x[1])) } else { correlation(x[0], x[1]) };
        if r.abs() < noise { 0.0 } else { r }
    })
}

fn verdict(call: &Call, holds: fn(&[f64]) -> bool) -> Result<Value> {
    Ok(Value::logicals(Inputs::of_rest(call)?.reduced(&|x| f64::from(holds(x[0])))?))
}

/// The rows of a data set or a group, the true values of a condition, or the values of a column that are not missing.
fn count(call: &Call) -> Result<Value> {
    let Some(x) = call.optional("x") else {
        let Some(groups) = call.groups()? else { return Ok(Value::number(call.row_count()? as f64)) };
        let columns = vec![Column::from_numbers(vec![0.0; groups.ids().len()])];
        let (rows, groups) = (Expr::number(0.0), Some((groups.clone(), groups)));
        return Inputs { exprs: vec![&rows], columns, groups, skips_missing: true, of_no_values: 0.0 }
            .reduce(|x| x[0].len() as f64);
    };
    let wants_data = call.function.name == "nrow";
    let may_be_data = x.as_name().is_some() && !call.env.reads_frame(x);
    let value =
        if wants_data { Some(call.env.object(x)?) } else { may_be_data.then(|| call.env.evaluate(x)).transpose()? };
    match value {
        Some(Value::Frame(frame)) if call.optional("by").is_none() => {
            return Ok(Value::number(frame.row_count() as f64));
        }
        Some(other) if wants_data => {
            return Err(other.mismatch("a data set").hint("`count(x)` counts values").at(x.span));
        }
        _ => {}
    }
    let mut inputs = Inputs::of(call, X)?;
    if let Column::Logical(values) = &inputs.columns[0] {
        inputs.columns[0] = Column::Number(map(values.clone(), |value| if is_true(value) { 1.0 } else { MISSING }));
    }
    Inputs { skips_missing: true, of_no_values: 0.0, ..inputs }.coded().reduce(|x| x[0].len() as f64)
}
