//! Functions of time series, and of their models.

use super::model_arguments::{model, model_in};
use super::panel::{groups_of, periods_of, shifted, timing};
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::estimate::{Deterministic, Failure, dickey_fuller};
use crate::expr::call::Kind::{Positional, Whole};
use crate::expr::call::{Call, Function};
use crate::expr::statistics::mean;
use crate::expr::vector::present;
use crate::expr::{Env, ForecastRequest, LONGEST_HORIZON, Test, TestKind, Timing, Value};
use crate::frame::{Column, MISSING, is_missing};

pub const FUNCTIONS: &[Function] = &[
    Function::new("acf", &["x", "k|lag", ";", "time", "by", "step"], Whole, acf),
    Function::new("adf", &["x", "lags", "trend", ";", "constant", "time", "step"], Whole, adf),
    Function::new("recursive", &["x", "...", "by"], Positional, recursive),
    Function::new("break_test", &["model", "at", "trim", ";", "time"], Whole, break_test),
    Function::new("break_date", &["x"], Whole, |call| match call.value("x")? {
        Value::Test(Test { kind: TestKind::SupF(last), .. }) => Ok(Value::Column(Column::from_cells(&[last]))),
        _ => Err(call.misuse("needs a `break_test` that has no `at`")),
    }),
    Function::new("forecast", &["the model", "h|horizon", "...=", "time", "step"], Whole, forecast),
    Function::new("cumulative", &["model", "x", "k"], Whole, |call| {
        model(call)?.cumulative(call.expr("x")?, call.whole("k", -10_000..=10_000)?).map(Value::Estimate)
    }),
];

impl Env<'_> {
    /// These of `count` rows, from earliest to latest. It is an error if they skip a period. Without a time, each row
    /// is one.
    pub fn unbroken(&self, mut rows: Vec<usize>, count: usize, timing: Timing) -> Result<Vec<usize>> {
        let periods = match timing.time {
            Some(time) => periods_of(self, time, timing.step, count)?,
            None => (0..count).map(|row| row as f64).collect(),
        };
        if let Some(row) = rows.iter().find(|row| is_missing(periods[**row])) {
            return Err(Code::NotFinite.error(format!("the time is missing in {}", self.describe_row(*row, count))));
        }
        rows.sort_by(|a, b| periods[*a].total_cmp(&periods[*b]));
        let Some(pair) = rows.windows(2).find(|pair| periods[pair[1]] - periods[pair[0]] > 1.5) else {
            return Ok(rows);
        };
        let [before, after] = [pair[0], pair[1]].map(|row| self.describe_row(row, count));
        Err(Code::Estimation
            .error(format!("the series has a gap between {before} and {after}"))
            .hint("every period needs a value; keep one unbroken stretch with `subset`"))
    }
}

/// As R's `acf` with `na.pass`: a pair with a missing value is skipped, and the rest keep their distance.
fn acf(call: &Call) -> Result<Value> {
    let (x, expr) = (call.valid_numbers("x")?, call.expr("x")?);
    let lag = call.whole("k", 0..=1_000_000)?.unwrap_or(1);
    let known = present(&x);
    if known.iter().all(|value| *value == known[0]) {
        let error = Code::Estimation.error(format!("an autocorrelation needs two different values of `{expr}`"));
        return Err(error.at(expr.span));
    }
    let middle = mean(&known);
    let variance = known.iter().map(|value| (value - middle).powi(2)).sum::<f64>() / known.len() as f64;
    let earlier = shifted(call, &Column::Number(x.clone()), -1)?;
    let pairs = x.iter().zip(earlier.numbers().into_iter().flat_map(|numbers| numbers.iter()));
    let products = pairs.map(|(now, before)| (now - middle) * (before - middle)).filter(|product| !product.is_nan());
    let (count, total) = products.fold((0.0, 0.0), |(count, total), product| (count + 1.0, total + product));
    if count == 0.0 {
        return Err(Code::NoRows.error(format!("no two values of `{expr}` are {lag} periods apart")).at(expr.span));
    }
    Ok(Value::number((total / (count + f64::from(lag)) / variance).clamp(-1.0, 1.0)))
}

fn adf(call: &Call) -> Result<Value> {
    const FEWEST_SPARE_ROWS: usize = 10;
    let (x, expr) = (call.valid_numbers("x")?, call.expr("x")?);
    let lags = call.whole("lags", 0..=500)?.unwrap_or(2) as usize;
    let constant = call.flag("constant", true)?;
    let terms = match (constant, call.flag("trend", constant)?) {
        (true, true) => Deterministic::Trend,
        (true, false) => Deterministic::Constant,
        (false, false) => Deterministic::Zero,
        (false, true) => return Err(call.misuse("takes a trend only with a constant")),
    };
    let rows = (0..x.len()).filter(|row| !is_missing(x[*row])).collect();
    let series: Vec<f64> = call.env.unbroken(rows, x.len(), timing(call)?)?.iter().map(|row| x[*row]).collect();
    let needed = 2 * (lags + 1) + FEWEST_SPARE_ROWS;
    if series.len() < needed {
        return Err(Code::Estimation
            .error(format!("with `lags = {lags}` this test needs {needed} values, but `{expr}` has {}", series.len()))
            .at(expr.span));
    }
    let control = call.env.scope.control();
    let statistic = match dickey_fuller(&series, lags, terms, control) {
        Ok(Some(statistic)) => statistic,
        Err(Failure::Cancelled) => return Err(Diagnostic::quiet()),
        Err(Failure::OutOfRange) => {
            return Err(Code::Estimation.error(format!("`{expr}` has values too large or too small to be squared")));
        }
        _ => return Err(Code::Estimation.error(format!("`{expr}` follows an exact rule, with no noise to test"))),
    };
    let kind = TestKind::DickeyFuller { lags, terms };
    Ok(Value::Test(Test { statistic, p: terms.p_value(statistic), restrictions: 1, df: None, kind }))
}

/// As R's recursive `filter`: it starts from zeros, and is missing from a missing value on.
fn recursive(call: &Call) -> Result<Value> {
    let mut weights = Vec::new();
    for argument in &call.rest {
        let values = call.env.numbers(&argument.value)?;
        let is_column = values.len() > 1 && call.env.reads_frame(&argument.value);
        if is_column || values.iter().any(|value| !value.is_finite()) {
            return Err(Code::InvalidValue.error("each coefficient must be one finite number").at(argument.value.span));
        }
        weights.extend(values.iter().copied());
    }
    if weights.is_empty() {
        return Err(call.misuse("needs a coefficient for each lag"));
    }
    let shocks = call.valid_numbers("x")?;
    let mut values = vec![MISSING; shocks.len()];
    groups_of(call, shocks.len())?.visit(|rows| {
        for (index, &row) in rows.iter().enumerate().take_while(|(_, row)| !is_missing(shocks[**row as usize])) {
            let earlier = rows[..index].iter().rev().zip(&weights);
            let carried: f64 = earlier.map(|(before, weight)| weight * values[*before as usize]).sum();
            values[row as usize] = shocks[row as usize] + carried;
        }
        Ok(())
    })?;
    Ok(Value::numbers(values))
}

fn break_test(call: &Call) -> Result<Value> {
    let trim = call.number("trim", "from 0.01 to 0.49", |trim| (0.01..=0.49).contains(&trim))?;
    if trim.is_some() && call.optional("at").is_some() {
        return Err(call.misuse("takes a `trim` only when it searches for the date"));
    }
    model(call)?.break_test(call.optional("at"), trim.unwrap_or(0.15), timing(call)?, call.env.scope).map(Value::Test)
}

fn forecast(call: &Call) -> Result<Value> {
    let model = model_in(&call.env, call.expr("the model")?)?;
    let horizon = call.whole("h", 1..=LONGEST_HORIZON as i32)?.unwrap_or(1) as usize;
    let mut given = Vec::new();
    for argument in &call.rest {
        let unnamed = || Code::Prediction.error("future values need their variable's name, as in `x = c(1, 2)`");
        let name = argument.name.clone().ok_or_else(unnamed).at(argument.value.span)?;
        given.push((name, call.env.valid_values(&argument.value)?));
    }
    let request = ForecastRequest { horizon, timing: timing(call)?, given };
    Ok(Value::Estimate(model.forecast(&request, call.env.scope)?.steps.swap_remove(horizon - 1)))
}
