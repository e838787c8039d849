//! Chow's test of a break at a known date, and the largest such test over all dates.

use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::estimate::{Wald, chow, classical_breaks, sup_wald_tail};
use crate::expr::{Env, Scope, Test, TestKind, Timing};
use crate::frame::{Cell, Column};
use crate::model::fitted::Model;
use crate::model::uncertainty::as_test;
use crate::syntax::{BinaryOp, Expr};

/// With other than classical errors the search refits the model at each date.
const MOST_REFITTED_ROWS: usize = 5000;

pub fn test(model: &Model, at: Option<&Expr>, trim: f64, timing: Timing, scope: &dyn Scope) -> Result<Test> {
    model.require_least_squares("break_test")?;
    model.require_sandwich("break_test")?;
    if !model.has_noise() {
        return Err(Code::NoStandardError.error(format!("`{}` fits exactly, so there is nothing to test", model.name)));
    }
    let time = model.timing(timing).time;
    let Some(at) = at else { return search(model, time, trim, scope) };
    let is_after = rows_after(model, at, time, scope).at(at.span)?;
    let after = is_after.iter().sum::<f64>() as usize;
    require_rows(model, after.min(model.nobs() - after)).at(at.span)?;
    chow_test(model, &is_after, scope)?.map(as_test).ok_or_else(untestable)
}

/// `at` is a condition, or else the last period before the break.
fn rows_after(model: &Model, at: &Expr, time: Option<&Expr>, scope: &dyn Scope) -> Result<Vec<f64>> {
    let value = Env::new(scope, Some(&model.frame)).evaluate(at)?;
    let condition = match (value.clone().into_column()?, time) {
        (Column::Logical(_), _) => at.clone(),
        (column, _) if column.len() != 1 => return Err(value.mismatch("a period or a condition")),
        (_, Some(time)) => Expr::binary(BinaryOp::Greater, time.clone(), at.clone()),
        (_, None) => {
            let Some(last) = value.as_number().filter(|last| (1.0..model.nobs() as f64).contains(last)) else {
                return Err(Code::InvalidValue
                    .error(format!("`{}` has no time, so `at` counts its {} rows", model.name, model.nobs()))
                    .hint("add `time = year`, or write a condition, as in `at = year >= 1980`"));
            };
            return Ok((1..=model.nobs()).map(|row| f64::from(row as f64 > last)).collect());
        }
    };
    Ok(model.in_sample(&condition, scope)?.numbers().ok_or_else(Diagnostic::quiet)?.to_vec())
}

fn coefficient_count(model: &Model) -> usize {
    (0..model.coefficients().len()).filter(|&index| !model.lacks(index)).count()
}

fn require_rows(model: &Model, shorter_side: usize) -> Result<()> {
    let needed = coefficient_count(model) + 1;
    if shorter_side >= needed {
        return Ok(());
    }
    Err(Code::Estimation
        .error(format!("each side of a break in `{}` needs {needed} rows, but one has {shorter_side}", model.name)))
}

fn chow_test(model: &Model, is_after: &[f64], scope: &dyn Scope) -> Result<Option<Wald>> {
    let control = scope.control();
    chow(&model.design().problem(&model.spec), is_after, &model.auxiliary_covariance(control), control)
        .map_err(|it| model.explain(&it))
}

fn untestable() -> Diagnostic {
    Code::NoStandardError
        .error("the coefficients cannot all be estimated on both sides of this break")
        .hint("a regressor may be constant on one side, or rest there on a single row or cluster")
}

fn search(model: &Model, time: Option<&Expr>, trim: f64, scope: &dyn Scope) -> Result<Test> {
    let (rows, restrictions) = (model.nobs(), coefficient_count(model));
    let Some(fit) = model.fit.regression().filter(|_| model.spec.formula.absorbed.is_empty() && restrictions > 0)
    else {
        let error = Code::InvalidValue.error("the search for a break needs one series, with no fixed effects");
        return Err(error.hint("name the date with `at`"));
    };
    let times = time.map(|time| model.in_sample(time, scope)).transpose()?;
    let order = time_order(model, time.zip(times.as_ref()))?;
    let first = (trim * rows as f64 + 1e-9) as usize;
    require_rows(model, first).map_err(|error| error.hint("use a larger `trim`, or fewer terms"))?;
    let before = first..=rows - first;
    let statistics = if model.has_classical_errors() {
        classical_breaks(&model.design().problem(&model.spec), fit, &order, before, scope.control())
            .map_err(|it| model.explain(&it))?
    } else if rows > MOST_REFITTED_ROWS {
        return Err(Code::Limit
            .error(format!("with `se: {}`, a break is sought in at most {MOST_REFITTED_ROWS} rows", model.spec.errors))
            .hint("name the date with `at`, or use `se: classical`"));
    } else {
        let (mut is_after, mut statistics) = (vec![1.0; rows], Vec::new());
        for count in before {
            order[..count].iter().for_each(|&row| is_after[row] = 0.0);
            let wald = chow_test(model, &is_after, scope)?.filter(|wald| wald.restrictions == restrictions);
            statistics.push(wald.map(Wald::sum_of_squares));
        }
        statistics
    };
    let period = |index: usize| match &times {
        Some(times) => times.cell(order[first + index - 1]),
        None => Cell::Number((first + index) as f64),
    };
    let (mut statistic, mut last) = (0.0, period(0));
    for (index, found) in statistics.into_iter().enumerate() {
        let failed = || untestable().hint(format!("the break is after period {}; try a larger `trim`", period(index)));
        let found = found.filter(|found| found.is_finite()).ok_or_else(failed)?;
        if found > statistic {
            (statistic, last) = (found, period(index));
        }
    }
    let p = sup_wald_tail(statistic, restrictions, trim);
    Ok(Test { statistic, p, restrictions, df: None, kind: TestKind::SupF(last) })
}

/// Gaps do no harm here, but a time that repeats has no order.
fn time_order(model: &Model, times: Option<(&Expr, &Column)>) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = (0..model.nobs()).collect();
    let Some((time, column)) = times else { return Ok(order) };
    let values = column.numbers().ok_or_else(|| Code::Expression.error("a time must be numbers or dates"))?;
    order.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
    match order.windows(2).find(|pair| values[pair[0]] == values[pair[1]]) {
        None => Ok(order),
        Some(pair) => Err(Code::Duplicate
            .error(format!("`{time}` is {} in more than one row", column.cell(pair[0])))
            .hint("the search for a break needs one series; in a panel, name the date with `at`")),
    }
}
