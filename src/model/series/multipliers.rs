//! The cumulative multipliers of a distributed lag.

use std::cell::LazyCell;
use std::sync::Arc;

use super::histories::histories;
use super::patterns::{is_shifted_within, lag_between, shares_values};
use crate::diagnostic::{Code, Result};
use crate::estimate::Members;
use crate::expr::{Estimate, Groups, arguments_of};
use crate::frame::{Cell, Frame};
use crate::model::fitted::Model;
use crate::model::formula::identity;
use crate::model::layout::{Part, Piece};
use crate::model::matrix::factor_of;
use crate::syntax::{Expr, ExprKind, UnaryOp};

/// A call of `lag` or `lead`: its series, 1 for a lag or −1 for a lead, and its number of periods if it names one.
fn as_shift(expr: &Expr) -> Option<(&Expr, f64, Option<&Expr>)> {
    let call = arguments_of(expr.without_parens())?.ok()?;
    let sign = match call.function.name {
        "lag" => 1.0,
        "lead" => -1.0,
        _ => return None,
    };
    Some((call.optional("x")?, sign, call.optional("k")))
}

/// The series that an expression shifts, and by how many periods into the past. A computed number is not followed.
pub fn lag_of(expr: &Expr) -> (&Expr, f64) {
    let Some((series, sign, periods)) = as_shift(expr) else { return (expr, 0.0) };
    let periods = match periods.map(|periods| &periods.kind) {
        None => 1.0,
        Some(ExprKind::Number(periods)) => *periods,
        Some(ExprKind::Unary(UnaryOp::Minus, inner)) if let ExprKind::Number(periods) = inner.kind => -periods,
        Some(_) => return (expr, 0.0),
    };
    let (inner, earlier) = lag_of(series);
    (inner, sign * periods + earlier)
}

/// With each `lag` and `lead` in it replaced by its series.
fn unshifted(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| Some(unshifted(as_shift(part)?.0)))
}

/// The other columns whose lags or leads an expression for the column `name` reads, itself or through a column.
pub fn lagged_columns(expr: &Expr, name: &str, frame: &Frame) -> Vec<Arc<str>> {
    let variables = |expr: &Expr| expr.names().into_iter().filter_map(|name| frame.get_in_any_case(&name));
    let shifted = expr.parts().filter_map(as_shift).flat_map(|(series, ..)| variables(series));
    let mut names: Vec<Arc<str>> = shifted
        .map(|it| &it.name)
        .chain(variables(expr).flat_map(|it| &it.lagged))
        .filter(|it| ***it != *name)
        .cloned()
        .collect();
    names.sort();
    names.dedup();
    names
}

/// The coefficient of each lag of a series, from the shortest. Lags count from `series` itself.
fn lags(model: &Arc<Model>, series: &Expr) -> Result<Vec<(i32, Estimate)>> {
    let (series, start) = lag_of(series);
    let wanted = identity(series, &model.frame);
    let lag_in = |part: &Part| {
        let (own, lag) = lag_of(&model.regressors()[part.regressor].expr);
        (identity(own, &model.frame) == wanted).then_some((lag - start) as i32)
    };
    let mut found = Vec::new();
    for (index, coefficient) in model.coefficients().iter().enumerate() {
        let Some(lag) = coefficient.parts.iter().find_map(lag_in) else { continue };
        let is_plain = match &coefficient.parts[..] {
            [only] => matches!(only.piece, Piece::Whole | Piece::Level(Cell::Logical(true))),
            _ => false,
        };
        let estimate = model.estimate(index).filter(|estimate| is_plain && estimate.is_estimable());
        let error = || {
            Code::InvalidValue
                .error(format!("`{}` has no slope of its own to add to the other lags", coefficient.name))
                .hint("each lag must be a number, in no interaction, and not collinear with other terms")
        };
        found.push((lag, estimate.ok_or_else(error)?));
    }
    found.sort_by_key(|(lag, _)| *lag);
    Ok(found)
}

/// Lags of the regressand carry each period's difference on to the next.
pub fn cumulative(model: &Arc<Model>, x: &Expr, periods: Option<i32>) -> Result<Estimate> {
    let (direct, own) = (lags(model, x)?, lags(model, &model.spec.formula.regressand)?);
    let Some((first, shortest)) = direct.first() else {
        let names = model.regressors().iter().map(|regressor| lag_of(&regressor.expr).0.to_string());
        let error = Code::UnknownName.error(format!("`{}` has neither `{x}` nor a lag of it", model.name));
        return Err(error.suggest(&x.to_string(), names).at(x.span));
    };
    refuse_hidden_lags(model, x, shortest)?;
    if !own.is_empty() && (own[0].0 < 1 || !model.spec.estimator.is_projection()) {
        return Err(Code::InvalidValue.error("multipliers can follow only earlier values of a linear regressand"));
    }
    let sum = |terms: &[(i32, Estimate)], last: i32| {
        terms.iter().filter(|(lag, _)| *lag <= last).fold(model.known(0.0), |sum, (_, term)| &sum + term)
    };
    let Some(last) = periods else {
        let (total, carried) = (sum(&direct, i32::MAX), sum(&own, i32::MAX));
        if !is_stable(&own) {
            return Err(Code::Estimation
                .error(format!("the regressand of `{}` never settles, so it has no long-run multiplier", model.name))
                .hint(format!("name a number of periods, as in `cumulative({}, {x}, 12)`", model.name)));
        }
        let rest = 1.0 - carried.value;
        return Ok(total.combine(&carried, total.value / rest, [rest.recip(), total.value / (rest * rest)]));
    };
    let mut path: Vec<Estimate> = Vec::new();
    for period in *first..=last {
        let mut step = sum(&direct, period);
        for (lag, slope) in own.iter().filter(|(lag, _)| *lag as usize <= path.len()) {
            let earlier = &path[path.len() - *lag as usize];
            step = &step + &slope.combine(earlier, slope.value * earlier.value, [earlier.value, slope.value]);
        }
        path.push(step);
    }
    path.pop().ok_or_else(|| Code::InvalidValue.error(format!("the lags of `{x}` start at {first}")))
}

/// A lag that was made in a step or in the file, or is written as in `log(lag(x))`, would be left out of the sum.
/// `shortest` is the first lag of `x`.
fn refuse_hidden_lags(model: &Model, x: &Expr, shortest: &Estimate) -> Result<()> {
    let values = |index: usize| model.design_column(index).numbers().cloned().unwrap_or_default();
    let shortest = shortest.gradient()?.iter().position(|entry| *entry != 0.0).map(values).unwrap_or_default();
    let sources = [(x, shortest), (&model.spec.formula.regressand, model.sample_regressand())];
    let spelling = |expr: &Expr| identity(lag_of(expr).0, &model.frame);
    let variables = |expr: &Expr| expr.names().into_iter().filter_map(|name| model.frame.get_in_any_case(&name));
    // A panel's units are most likely among these.
    let (design, all_rows) = (model.design(), Groups::of(&[], model.nobs()));
    let groupings = design.absorbed.iter().chain(&design.clusters).chain([&all_rows]);
    let groupings: Vec<Members> = groupings.map(|groups| Members::of(factor_of(groups))).collect();
    // For rows that are out of order. It reads more columns, so only a likely lag asks for it.
    let histories = LazyCell::new(|| histories(&model.sample_frame));
    for (index, coefficient) in model.coefficients().iter().enumerate() {
        let [Part { regressor, piece: Piece::Whole | Piece::Level(Cell::Logical(true)), .. }] = &coefficient.parts[..]
        else {
            continue;
        };
        let own = &model.regressors()[*regressor].expr;
        if sources.iter().any(|(source, _)| spelling(source) == spelling(own)) {
            continue;
        }
        let column = values(index);
        let is_lag = |(source, series): &&(&Expr, Arc<Vec<f64>>)| {
            spelling(unshifted(source).unfactored()) == spelling(unshifted(own).unfactored())
                || variables(own).any(|it| variables(source).any(|source| it.lagged.contains(&source.name)))
                || lag_between(series, &column).is_some()
                || groupings.iter().any(|groups| is_shifted_within(series, &column, groups))
                || shares_values(series, &column)
                    && histories.iter().any(|units| is_shifted_within(series, &column, units))
        };
        if let Some((source, _)) = sources.iter().find(is_lag) {
            return Err(Code::InvalidValue
                .error(format!("`{}` repeats earlier values of `{source}`, but is not its `lag()`", coefficient.name))
                .hint(format!("so that the multipliers count it, write it in the formula as `lag({source}, 2)`")));
        }
    }
    Ok(())
}

/// Whether an autoregression dies away: each partial autocorrelation that it implies lies between −1 and 1.
fn is_stable(own: &[(i32, Estimate)]) -> bool {
    let mut weights = vec![0.0; own.last().map_or(0, |(lag, _)| *lag as usize)];
    own.iter().for_each(|(lag, slope)| weights[*lag as usize - 1] += slope.value);
    while let Some(last) = weights.pop() {
        if last.abs() >= 1.0 {
            return false;
        }
        weights = weights.iter().zip(weights.iter().rev()).map(|(a, b)| (a + last * b) / (1.0 - last * last)).collect();
    }
    true
}
