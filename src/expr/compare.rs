//! Comparisons and `%in%`.

use std::cmp::Ordering;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::periods::Periods;
use super::vector::{self, Numbers, as_factor, at, is_invalid, is_untyped, map_all, map_levels, text_of, zip};
use super::{Env, Purpose, Value};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, nearest};
use crate::frame::period::MONTHS;
use crate::frame::{Cell, Column, Factor, MISSING, as_written, compare_numbers, date, is_missing};
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// The relative error that a claim allows, as R's `all.equal` does.
const CLAIM_TOLERANCE: f64 = 1.5e-8;

pub fn comparison(env: &Env, op: BinaryOp, left: &Expr, right: &Expr) -> Result<Value> {
    if let [(ExprKind::Missing, other), _] | [_, (ExprKind::Missing, other)] =
        [(&left.kind, right), (&right.kind, left)]
        && !other.names().is_empty()
    {
        let not = if op == BinaryOp::NotEqual { "!" } else { "" };
        let error =
            Code::Expression.error("a comparison with `NA` is missing in every row").at(left.span.to(right.span));
        return Err(error.hint(format!("write `{not}is.na({other})`")));
    }
    let (a, b) = operands(env, left, right)?;
    let (a, b) = if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        (a, b)
    } else {
        let (a, b) = ranked(env, [a, b], [left, right])?;
        in_time_order(a, b).at(left.span.to(right.span))?
    };
    let (a, b) = (to_the_day(a, right), to_the_day(b, left));
    let a = conformed(env, a, &b, left, right)?;
    let b = conformed(env, b, &a, right, left)?;
    let answers = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| f64::from(holds(op, order)));
    let result = match (a.numbers(), b.numbers()) {
        (Some(a), Some(b)) => {
            let allows_infinity = [left, right].iter().any(|side| side.parts().any(is_infinity));
            let tolerance = if env.purpose == Purpose::Claim { tolerance(a, b) } else { 0.0 };
            zip(a.clone(), b.clone(), |a, b| match () {
                () if a.is_nan() || b.is_nan() || !(allows_infinity || a.is_finite() && b.is_finite()) => f64::NAN,
                () if (a - b).abs() <= tolerance => answers[1],
                () => compare_numbers(a, b).map_or(f64::NAN, |order| answers[(order as i8 + 1) as usize]),
            })?
        }
        _ => {
            if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
                require_levels(env, &a, left, &b, right)?;
                require_levels(env, &b, right, &a, left)?;
            } else {
                require_order(&a, &b)?;
            }
            env.require_valid_column(&a, left)?;
            env.require_valid_column(&b, right)?;
            compare_levels(&as_factor(&a), &as_factor(&b), answers)?
        }
    };
    Ok(Value::logicals(result))
}

/// An unknown name beside a column that has such a level has lost its quotes.
fn operands(env: &Env, left: &Expr, right: &Expr) -> Result<(Column, Column)> {
    let a = operand(env, left)?;
    let b = operand(env, right).map_err(|error| match (&a, right.as_name()) {
        (Column::Factor(factor), Some(name)) if factor.levels.contains(&Cell::Text(name.clone())) => {
            Diagnostic { hints: vec![format!("text goes in quotes: `\"{name}\"`")], ..error }
        }
        _ => error,
    })?;
    Ok((a, b))
}

fn operand(env: &Env, expr: &Expr) -> Result<Column> {
    match env.evaluate(expr)? {
        Value::Estimate(estimate) if env.purpose == Purpose::Claim => {
            Ok(Column::from_numbers(vec![estimate.without_noise()]))
        }
        other => other.into_column().at(expr.span),
    }
}

/// Where one side is a column whose levels have a declared order, both become positions in that order.
fn ranked(env: &Env, [a, b]: [Column; 2], exprs: [&Expr; 2]) -> Result<(Column, Column)> {
    let (Column::Factor(left), Column::Factor(right)) = (&a, &b) else { return Ok((a, b)) };
    let is_ordered = |side: &usize| env.variable_of(exprs[*side]).is_some_and(|variable| variable.codebook.is_ordered);
    let Some(side) = (0..2).find(is_ordered) else { return Ok((a, b)) };
    let order: IndexSet<String> = [left, right][side].levels.iter().map(Cell::to_string).collect();
    let positions = |factor: &Factor, expr: &Expr| {
        let factor = factor.without_unused_levels();
        if let Some(text) = factor.levels.iter().map(Cell::to_string).find(|text| !order.contains(text)) {
            let error = Code::UnknownName.error(format!("`{}` has no level `{text}`", exprs[side]));
            return Err(error.suggest(&text, &order).at(expr.span));
        }
        let position = |level: &Cell| order.get_index_of(&level.to_string()).map_or(MISSING, |index| index as f64);
        Ok(Column::Number(map_levels(&factor, position)))
    };
    Ok((positions(left, exprs[0])?, positions(right, exprs[1])?))
}

/// Months or quarters become their first days, beside others of their kind or beside dates.
fn in_time_order(a: Column, b: Column) -> Result<(Column, Column)> {
    if b.len() > a.len() {
        return in_time_order(b, a).map(|(b, a)| (a, b));
    }
    // What does not show whether it holds months or quarters has the same order either way.
    let periods = Periods::of(&a).or_else(|_| Periods::with_default(&a, Some(MONTHS)))?;
    let Some(periods) = periods else { return Ok((a, b)) };
    let other = match (Periods::with_default(&b, Some(periods.per_year))?, &b) {
        (Some(other), _) if other.per_year == periods.per_year => Column::Date(other.first_days()),
        (Some(_), _) => {
            return Err(Code::Expression
                .error("months cannot be compared with quarters")
                .hint("make both alike with `as.yearmon(…)` or `as.yearqtr(…)`"));
        }
        (None, Column::Date(_)) if a.len() > 1 => b.clone(),
        (None, Column::Factor(factor)) => match dates_of(factor) {
            Ok(dates) => dates,
            Err(_) => return Ok((a, b)),
        },
        (None, _) => return Ok((a, b)),
    };
    Ok((Column::Date(periods.first_days()), other))
}

/// Times lose their time of day beside a typed date that has none, so that `t <= "2020-03-31"` keeps all of that day.
fn to_the_day(column: Column, other: &Expr) -> Column {
    match column {
        Column::Date(days) if is_typed_day(other) => Column::Date(vector::map(days, f64::floor)),
        other => other,
    }
}

/// Whether it is text with no time of day, or `c()` of such.
pub fn is_typed_day(expr: &Expr) -> bool {
    let is_day = |part: &&Expr| matches!(&part.kind, ExprKind::Text(text) if !text.contains(':'));
    expr.without_parens().elements().iter().all(is_day)
}

fn is_infinity(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Number(value) if value.is_infinite())
}

fn holds(op: BinaryOp, order: Ordering) -> bool {
    match op {
        BinaryOp::Equal => order.is_eq(),
        BinaryOp::NotEqual => order.is_ne(),
        BinaryOp::Less => order.is_lt(),
        BinaryOp::LessOrEqual => order.is_le(),
        BinaryOp::Greater => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// Columns are measured by their typical size, so that a residual near zero is not held to more digits.
fn tolerance(a: &[f64], b: &[f64]) -> f64 {
    let finite = || a.iter().chain(b).filter(|value| value.is_finite());
    if finite().all(|value| value.fract() == 0.0) {
        return 0.0;
    }
    CLAIM_TOLERANCE * finite().map(|value| value.abs()).sum::<f64>() / finite().count() as f64
}

fn is_text(column: &Column) -> bool {
    matches!(column, Column::Factor(factor) if matches!(factor.levels.first(), Some(Cell::Text(_))))
}

/// Reads text as what it is compared with: a date, a number, or the name of a coded value.
fn conformed(env: &Env, column: Column, other: &Column, expr: &Expr, other_expr: &Expr) -> Result<Column> {
    let mismatch = |what: &str| Code::Expression.error(format!("`{other_expr}` holds {what}")).at(expr.span);
    match (&column, other) {
        (Column::Number(_), Column::Date(_)) => Err(mismatch("dates, which cannot be compared with a number")
            .hint(format!("compare with a date such as `\"2020-01-31\"`, or use `year({other_expr})`"))),
        (Column::Factor(factor), Column::Date(_)) if is_text(&column) => dates_of(factor).at(expr.span),
        (Column::Factor(factor), Column::Number(_) | Column::Logical(_))
            if is_text(&column) && is_constant(expr) && !is_untyped(other) =>
        {
            let codebook = env.variable_of(other_expr).map(|variable| variable.codebook).unwrap_or_default();
            match factor.levels.iter().map(Cell::to_string).find(|text| number_in(text).is_none()) {
                None => Ok(Column::Number(map_levels(factor, |cell| number_in(&cell.to_string()).unwrap_or(MISSING)))),
                Some(text) => {
                    let hint = match codebook.levels.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text)) {
                        Some((code, _)) => format!("\"{text}\" is the name of its value {code}: compare with `{code}`"),
                        None => "write a number or `TRUE` without quotes; missing values are found by `is.na()`".into(),
                    };
                    Err(mismatch(&format!("{}, which cannot be compared with text", other.kind())).hint(hint))
                }
            }
        }
        _ => Ok(column),
    }
}

pub fn number_in(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

pub fn dates_of(factor: &Factor) -> Result<Column> {
    let factor = factor.without_unused_levels();
    let days = |cell: &Cell| date::parse(&cell.to_string());
    match factor.levels.iter().find(|cell| days(cell).is_none()) {
        Some(cell) => {
            Err(Code::Expression.error(format!("\"{cell}\" is not a date")).hint("write dates as `\"2020-01-31\"`"))
        }
        None => Ok(Column::Date(map_levels(&factor, |cell| days(cell).unwrap_or(MISSING)))),
    }
}

/// Whether it is a literal, or `c()` of literals.
fn is_constant(expr: &Expr) -> bool {
    let is_literal = |part: &&Expr| matches!(part.kind, ExprKind::Text(_) | ExprKind::Number(_) | ExprKind::Logical(_));
    expr.without_parens().elements().iter().all(is_literal)
}

/// A typed value that a column never takes is most likely a slip. Frozen expressions meet rows that lack most levels,
/// so theirs, which have no span, are let through.
fn require_levels(env: &Env, column: &Column, expr: &Expr, typed: &Column, typed_expr: &Expr) -> Result<()> {
    let Column::Factor(factor) = column else { return Ok(()) };
    if typed_expr.span == Span::NOWHERE || !is_constant(typed_expr) || env.variable_of(expr).is_none() {
        return Ok(());
    }
    let wanted: Vec<Cell> = vector::cells(typed).collect();
    let has = |cell: &Cell| factor.levels.iter().any(|level| order(level, cell).is_eq());
    let absent: Vec<String> = wanted.iter().filter(|cell| !has(cell)).map(Cell::to_string).collect();
    if absent.is_empty() || factor.levels.is_empty() {
        return Ok(());
    }
    let levels: Vec<String> = factor.levels.iter().map(Cell::to_string).collect();
    // A list may name values that this data happens to lack, so there only a near miss counts.
    let is_slip = |text: &&String| {
        let is_word = text.chars().count() > 4 && !text.contains(|character: char| character.is_ascii_digit());
        let near = nearest(text, levels.iter().map(String::as_str));
        absent.len() == wanted.len() || near.is_some_and(|level| is_word || level.eq_ignore_ascii_case(text))
    };
    let Some(text) = absent.iter().find(is_slip) else { return Ok(()) };
    Err(Code::UnknownName.error(format!("`{expr}` is never `{text}`")).suggest(text, &levels).at(typed_expr.span))
}

fn require_order(a: &Column, b: &Column) -> Result<()> {
    let is_sorted = |column: &Column| match column {
        Column::Factor(factor) => factor.levels.is_sorted_by(|a, b| a.level_order(b).is_le()),
        _ => true,
    };
    if is_untyped(a) || is_untyped(b) || (is_text(a) == is_text(b) && is_sorted(a) && is_sorted(b)) {
        return Ok(());
    }
    Err(Code::Expression
        .error("these values have no order between them")
        .hint("use `==` or `%in%` for a factor's levels, or `as.numeric()` for text that holds numbers"))
}

/// Beside text, anything else is compared as it is spelled.
fn order(a: &Cell, b: &Cell) -> Ordering {
    match (a, b) {
        (Cell::Text(_), _) | (_, Cell::Text(_)) => text_of(a).level_order(&text_of(b)),
        _ => a.level_order(b),
    }
}

/// `answers` are those for less, equal and greater.
fn compare_levels(a: &Factor, b: &Factor, answers: [f64; 3]) -> Result<Numbers> {
    let answer = |a: &Cell, b: &Cell| answers[(order(a, b) as i8 + 1) as usize];
    let level = |factor: &'_ Factor, row: usize| factor.levels.get(at(&factor.codes, row) as usize).cloned();
    let count = vector::common_length([a.codes.len(), b.codes.len()])?;
    Ok(match (a.codes.len(), b.codes.len()) {
        (_, 1) => map_levels(a, |a| level(b, 0).map_or(MISSING, |b| answer(a, &b))),
        (1, _) => map_levels(b, |b| level(a, 0).map_or(MISSING, |a| answer(&a, b))),
        _ => {
            let in_row = |row| level(a, row).zip(level(b, row)).map_or(MISSING, |(a, b)| answer(&a, &b));
            Arc::new((0..count).map(in_row).collect())
        }
    })
}

/// As in R, a missing value is in a set only if the set has one.
pub fn membership(env: &Env, left: &Expr, right: &Expr) -> Result<Value> {
    let values = to_the_day(env.values(left)?, right);
    let set = conformed(env, env.values(right)?, &values, right, left)?;
    require_levels(env, &values, left, &set, right)?;
    let has_missing = f64::from(set.missing_count() > 0);
    let found = match (values.numbers(), set.numbers()) {
        (Some(values), Some(set)) => {
            // Whole numbers differ only in their high bits, which the hasher mixes least.
            let key = |value: f64| (as_written(value) + 0.0).to_bits().swap_bytes();
            let keys: FxHashSet<u64> = set.iter().map(|value| key(*value)).collect();
            map_all(values.clone(), |value| match value {
                _ if is_missing(value) => has_missing,
                _ if is_invalid(value) => f64::NAN,
                _ => f64::from(keys.contains(&key(value))),
            })
        }
        _ => {
            env.require_valid_column(&values, left)?;
            let names: FxHashSet<String> = set.to_factor().levels.iter().map(Cell::to_string).collect();
            let found = map_levels(&as_factor(&values), |level| f64::from(names.contains(&level.to_string())));
            map_all(found, |found| if is_missing(found) { has_missing } else { found })
        }
    };
    Ok(Value::logicals(found))
}
