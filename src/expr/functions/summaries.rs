//! Functions that reduce a column to a value, or each group of it to one. They skip missing values.

use std::sync::Arc;

use super::Function;
use super::Kind::Summary;
use crate::diagnostic::{At, Diagnostic, Result};
use crate::expr::call::Call;
use crate::expr::evaluate::{numbers_of, picked_rows};
use crate::expr::statistics::{self, correlation, covariance, quantile, ranks, standard_deviation, sum_over, variance};
use crate::expr::vector::{Numbers, concatenate, is_true, map, map_levels};
use crate::expr::{Env, Groups, Purpose, Value};
use crate::frame::{Column, MISSING, MISSING_CODE, is_missing};
use crate::syntax::{Expr, ExprKind};

/// A reported sum below this share of the sizes of its terms is rounding error.
const NOISE: f64 = 1e-11;

const X: &[&str] = &["x"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("mean", X, Summary, |call| {
        let noise = noise(call);
        Inputs::of(call, X)?.reduce_in_kind(|x| cleaned(statistics::mean(x), x, noise / x.len() as f64))
    }),
    Function::new("sum", &["..."], Summary, |call| {
        let noise = noise(call);
        Inputs::of_rest(call)?.reduce(|x| cleaned(statistics::sum(x[0]), x[0], noise))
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
        Inputs::of(call, X)?.coded().reduce(|x| Column::from_numbers(x[0].to_vec()).to_factor().levels.len() as f64)
    }),
];

/// A summary's arguments, evaluated.
struct Inputs<'a> {
    exprs: Vec<&'a Expr>,
    columns: Vec<Column>,
    /// The groups of the values, and of the rows that get their results. These differ after `x[condition]`.
    groups: Option<(Groups, Groups)>,
    skips_missing: bool,
}

impl<'a> Inputs<'a> {
    fn of(call: &Call<'a>, parameters: &[&str]) -> Result<Inputs<'a>> {
        let exprs = parameters.iter().map(|parameter| call.expr(parameter)).collect::<Result<_>>()?;
        let inputs = Inputs::unchecked(call, exprs)?.valid(call)?;
        match &inputs.columns[..] {
            [x, y] if x.len() != y.len() => {
                Err(call.misuse(&format!("cannot pair {} values with {}", x.len(), y.len())))
            }
            _ => Ok(inputs),
        }
    }

    /// All the arguments as one column.
    fn of_rest(call: &Call<'a>) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::unchecked(call, call.rest.iter().map(|part| &part.value).collect())?.valid(call)?;
        match inputs.columns.len() {
            0 => return Err(call.misuse("needs at least one value")),
            1 => {}
            _ if inputs.groups.is_some()
                || (call.env.purpose == Purpose::Data && inputs.columns.iter().any(|x| x.len() > 1)) =>
            {
                return Err(Diagnostic::error(format!(
                    "`{}` would pool all these rows into one value",
                    call.function.name
                ))
                .hint("to work row by row, use `pmin`, `pmax` or an operator; to pool them, wrap them in `c()`"));
            }
            _ => inputs.columns = vec![concatenate(&inputs.columns)?],
        }
        Ok(inputs)
    }

    fn unchecked(call: &Call<'a>, exprs: Vec<&'a Expr>) -> Result<Inputs<'a>> {
        let is_grouped = call.optional("by").is_some() || exprs.iter().any(|expr| call.env.reads_frame(expr));
        let mut groups = if is_grouped { call.groups()?.map(|groups| (groups.clone(), groups)) } else { None };
        let env = Env { is_summarised: groups.is_none(), ..call.env };
        let mut columns = Vec::with_capacity(exprs.len());
        for expr in &exprs {
            columns.push(match (&expr.kind, &mut groups) {
                (ExprKind::Index(target, condition), Some((of_values, of_rows))) => {
                    let whole = env.values(target)?;
                    of_rows.require_rows(whole.len()).at(target.span)?;
                    if !matches!(env.values(condition)?, Column::Logical(_)) {
                        return Err(Diagnostic::error("within groups, `[ ]` takes a condition").at(condition.span));
                    }
                    let rows = picked_rows(&env, condition, whole.len())?;
                    *of_values = of_rows.take(&rows);
                    whole.take(&rows)
                }
                _ => env.values(expr)?,
            });
        }
        Ok(Inputs { exprs, columns, groups, skips_missing: call.flag("na.rm", true)? })
    }

    fn valid(self, call: &Call) -> Result<Self> {
        for (column, expr) in self.columns.iter().zip(&self.exprs) {
            column.numbers().map_or(Ok(()), |values| call.env.require_valid(values, expr))?;
        }
        Ok(self)
    }

    /// Dates as days, and levels as their places.
    fn coded(mut self) -> Self {
        let mut place = -1.0;
        let mut next_place = |_: &_| {
            place += 1.0;
            place
        };
        self.columns[0] = Column::Number(match &self.columns[0] {
            Column::Factor(factor) => map_levels(factor, &mut next_place),
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => values.clone(),
        });
        self
    }

    fn reduce(self, summarise: impl Fn(&[&[f64]]) -> f64) -> Result<Value> {
        Ok(Value::Column(Column::Number(self.reduced(&summarise)?)))
    }

    /// For a summary whose result is a date when the values are.
    fn reduce_in_kind(self, summarise: impl Fn(&[f64]) -> f64) -> Result<Value> {
        match self.columns[0] {
            Column::Date(_) => Ok(Value::Column(Column::Date(self.coded().reduced(&|x| summarise(x[0]))?))),
            _ => self.reduce(|x| summarise(x[0])),
        }
    }

    /// For a summary whose result is one of the values, of whatever type.
    fn pick(self, pick: fn(&[f64]) -> Option<f64>) -> Result<Value> {
        let Column::Factor(mut factor) = self.columns[0].clone() else {
            return self.reduce_in_kind(|x| pick(x).unwrap_or(MISSING));
        };
        let places = self.coded().reduced(&|x| pick(x[0]).unwrap_or(MISSING))?;
        factor.codes = Arc::new(places.iter().map(|&x| if is_missing(x) { MISSING_CODE } else { x as u32 }).collect());
        Ok(Value::Column(Column::Factor(factor)))
    }

    /// `summarise` sees only the rows that are complete.
    fn reduced(self, summarise: &dyn Fn(&[&[f64]]) -> f64) -> Result<Numbers> {
        let numbers = |(column, expr): (Column, &&Expr)| numbers_of(Value::Column(column), expr);
        let columns = self.columns.into_iter().zip(&self.exprs).map(numbers).collect::<Result<Vec<_>>>()?;
        let is_complete = |row: &usize| columns.iter().all(|column| !is_missing(column[*row]));
        let mut kept = vec![Vec::new(); columns.len()];
        let mut of_rows = |rows: &mut dyn ExactSizeIterator<Item = usize>| {
            let count = rows.len();
            kept.iter_mut().for_each(Vec::clear);
            for row in rows.filter(is_complete) {
                kept.iter_mut().zip(&columns).for_each(|(kept, column)| kept.push(column[row]));
            }
            let slices = [&kept[0][..], &kept[kept.len() - 1]];
            if self.skips_missing || slices[0].len() == count { summarise(&slices) } else { MISSING }
        };
        let Some((of_values, of_results)) = self.groups else {
            let is_whole = columns.iter().all(|column| !column.iter().any(|value| is_missing(*value)));
            let slices = [&columns[0][..], &columns[columns.len() - 1]];
            return Ok(Arc::new(vec![if is_whole { summarise(&slices) } else { of_rows(&mut (0..slices[0].len())) }]));
        };
        of_values.require_rows(columns[0].len())?;
        let mut results = Vec::with_capacity(of_values.count());
        of_values.visit(|rows| Ok(results.push(of_rows(&mut rows.iter().map(|row| *row as usize)))))?;
        Ok(Arc::new(of_results.ids().iter().map(|id| results.get(*id as usize).copied().unwrap_or(MISSING)).collect()))
    }
}

fn noise(call: &Call) -> f64 {
    if call.env.purpose == Purpose::Data { 0.0 } else { NOISE }
}

/// 0 when `result` is below `noise` times the sizes of the `terms`, unless they are whole and so exact.
fn cleaned(result: f64, terms: &[f64], noise: f64) -> f64 {
    let is_noise = noise > 0.0 && result.abs() < noise * sum_over(0..terms.len(), &|row| terms[row].abs());
    if is_noise && terms.iter().any(|term| term.fract() != 0.0) { 0.0 } else { result }
}

fn quantiles(call: &Call) -> Result<Value> {
    let probabilities = match call.optional("probs") {
        Some(probs) => call.env.numbers(probs)?,
        None => Arc::new(vec![0.0, 0.25, 0.5, 0.75, 1.0]),
    };
    if probabilities.is_empty() || !probabilities.iter().all(|p| (0.0..=1.0).contains(p)) {
        let error =
            Diagnostic::error("a quantile's probability must be from 0 to 1").hint("the 90th percentile is `0.9`");
        return Err(error.at(call.expr("probs")?.span));
    }
    let inputs = Inputs::of(call, X)?;
    if let [only] = probabilities[..] {
        return inputs.reduce_in_kind(|x| quantile(&mut x.to_vec(), only));
    }
    if inputs.groups.is_some() {
        return Err(call.misuse("takes one probability when it works by group"));
    }
    let mut values = numbers_of(Value::Column(inputs.columns[0].clone()), inputs.exprs[0])?.to_vec();
    values.retain(|value| !is_missing(*value));
    Ok(Value::Column(Column::from_numbers(probabilities.iter().map(|p| quantile(&mut values, *p)).collect())))
}

fn weighted_mean(call: &Call) -> Result<Value> {
    let (inputs, noise) = (Inputs::of(call, &["x", "w"])?, noise(call));
    if inputs.columns[1].numbers().is_some_and(|weights| weights.iter().any(|weight| *weight < 0.0)) {
        return Err(Diagnostic::error("weights cannot be negative").at(inputs.exprs[1].span));
    }
    inputs.reduce(|x| {
        let terms: Vec<f64> = x[0].iter().zip(x[1]).map(|(value, weight)| value * weight).collect();
        let total = statistics::sum(x[1]);
        if total > 0.0 { cleaned(statistics::sum(&terms), &terms, noise) / total } else { MISSING }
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
    Ok(Value::Column(Column::Logical(Inputs::of_rest(call)?.reduced(&|x| f64::from(holds(x[0])))?)))
}

/// The rows of a data set or a group, the true values of a condition, or the values of a column that are not missing.
fn count(call: &Call) -> Result<Value> {
    let Some(x) = call.optional("x") else {
        let Some(groups) = call.groups()? else { return Ok(Value::number(call.row_count()? as f64)) };
        let columns = vec![Column::from_numbers(vec![0.0; groups.ids().len()])];
        let (rows, groups) = (Expr::number(0.0), Some((groups.clone(), groups)));
        return Inputs { exprs: vec![&rows], columns, groups, skips_missing: true }.reduce(|x| x[0].len() as f64);
    };
    let wants_data = call.function.name == "nrow";
    let may_be_data = x.as_name().is_some() && !call.env.reads_frame(x);
    match (wants_data || may_be_data)
        .then(|| if wants_data { call.env.object(x) } else { call.env.evaluate(x) })
        .transpose()?
    {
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
    Inputs { skips_missing: true, ..inputs }.coded().reduce(|x| x[0].len() as f64)
}
