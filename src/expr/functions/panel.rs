//! Functions of a row's position among the others: lags, running totals and ranks.

use std::sync::Arc;

use super::call_of;
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::expr::calendar::{Calendar, Series, times_of};
use crate::expr::call::Kind::Positional;
use crate::expr::call::{Call, Function};
use crate::expr::statistics::ranks;
use crate::expr::vector::Numbers;
use crate::expr::{Env, Groups, Timing, Value, arithmetic};
use crate::frame::{Cell, Column, MISSING, MISSING_CODE, is_missing};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

const SHIFT: &[&str] = &["x", "k|n|lag", ";", "time|order_by", "by", "step"];
const RUNNING: &[&str] = &["x", ";", "by"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("lag", SHIFT, Positional, |call| shifted(call, &call.column("x")?, -1).map(Value::Column)),
    Function::new("lead", SHIFT, Positional, |call| shifted(call, &call.column("x")?, 1).map(Value::Column)),
    Function::new("diff", SHIFT, Positional, |call| {
        let now = call.column("x")?;
        let before = shifted(call, &now, -1)?;
        arithmetic::apply(&call.env, BinaryOp::Subtract, [now, before].map(Value::Column), [call.expr("x")?; 2])
    }),
    Function::new("row", &[";", "by"], Positional, row),
    Function::new("row_number", &[";", "by"], Positional, row),
    Function::new("cumsum", RUNNING, Positional, |call| running(call, call.valid_numbers("x")?, |a, b| a + b)),
    Function::new("cumprod", RUNNING, Positional, |call| running(call, call.valid_numbers("x")?, |a, b| a * b)),
    Function::new("cummin", RUNNING, Positional, |call| running(call, call.valid_numbers("x")?, f64::min)),
    Function::new("cummax", RUNNING, Positional, |call| running(call, call.valid_numbers("x")?, f64::max)),
    Function::new("rank", RUNNING, Positional, rank),
    Function::new("ntile", &["x", "n", ";", "by", "ties"], Positional, ntile),
];

pub fn groups_of(call: &Call, rows: usize) -> Result<Groups> {
    let groups = call.groups()?.unwrap_or_else(|| Groups::of(&[], rows));
    groups.require_rows(rows).map(|()| groups)
}

pub fn timing<'a>(call: &Call<'a>) -> Result<Timing<'a>> {
    match (call.optional("time"), call.optional("step")) {
        (None, Some(_)) => Err(call.misuse("takes a `step` only with a `time`")),
        (time, step) => Ok(Timing { time, step }),
    }
}

fn row(call: &Call) -> Result<Value> {
    running(call, Arc::new(vec![1.0; call.row_count()?]), |a, b| a + b)
}

/// From a missing value on, the total is missing.
fn running(call: &Call, values: Numbers, add: fn(f64, f64) -> f64) -> Result<Value> {
    let groups = groups_of(call, values.len())?;
    let mut totals: Vec<Option<f64>> = vec![None; groups.count()];
    let mut values = Arc::unwrap_or_clone(values);
    for (value, group) in values.iter_mut().zip(groups.ids()) {
        *value = match totals.get_mut(*group as usize) {
            Some(total @ None) => *total.insert(*value),
            Some(Some(total)) => {
                *total = if is_missing(*total) || is_missing(*value) { MISSING } else { add(*total, *value) };
                *total
            }
            None => MISSING,
        };
    }
    Ok(Value::numbers(values))
}

fn rank(call: &Call) -> Result<Value> {
    let x = call.valid_numbers("x")?;
    let mut result = vec![MISSING; x.len()];
    groups_of(call, x.len())?.visit(|rows| {
        let present = || rows.iter().map(|row| *row as usize).filter(|row| !is_missing(x[*row]));
        let ranks = ranks(&present().map(|row| x[row]).collect::<Vec<_>>());
        present().zip(ranks).for_each(|(row, rank)| result[row] = rank);
        Ok(())
    })?;
    Ok(Value::numbers(result))
}

/// Numbers `n` groups of equal size from the smallest values up. Where they cannot be equal, the first are larger.
fn ntile(call: &Call) -> Result<Value> {
    let (x, expr) = (call.valid_numbers("x")?, call.expr("x")?);
    let count = call.whole("n", 1..=i32::MAX)?.ok_or_else(|| call.lacks("n"))? as usize;
    let ties = call.text("ties")?;
    if !matches!(ties.as_deref(), None | Some("together" | "first")) {
        return Err(Code::InvalidValue.error("`ties` must be \"together\" or \"first\"").at(call.expr("ties")?.span));
    }
    let (mut result, mut sorted) = (vec![MISSING; x.len()], Vec::new());
    groups_of(call, x.len())?.visit(|rows| {
        sorted.clear();
        sorted.extend(rows.iter().map(|row| (x[*row as usize] + 0.0, *row as usize)).filter(|(x, _)| !x.is_nan()));
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (size, larger) = (sorted.len() / count, sorted.len() % count);
        let tile = |rank: usize| if rank < larger * (size + 1) { rank / (size + 1) } else { (rank - larger) / size };
        let mut first = 0;
        for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
            if ties.is_none() && tile(first) != tile(first + tied.len() - 1) {
                let (rows, value) = (tied.len(), Cell::Number(tied[0].0));
                return Err(Code::Expression
                    .error(format!(
                        "`{expr}` is {value} in {rows} rows, which groups of equal size would have to split"
                    ))
                    .hint("to keep equal values in the lower group, add `ties = \"together\"`")
                    .hint("to split them by the order of the rows, as dplyr does, add `ties = \"first\"`"));
            }
            let step = usize::from(ties.as_deref() == Some("first"));
            for (index, (_, row)) in tied.iter().enumerate() {
                result[*row] = (tile(first + step * index) + 1) as f64;
            }
            first += tied.len();
        }
        Ok(())
    })?;
    Ok(Value::numbers(result))
}

/// Each row takes the value of `k` periods on, or of `k` rows on when there is no `time`.
pub fn shifted(call: &Call, x: &Column, direction: i32) -> Result<Column> {
    let shift = direction * periods(call)?;
    let groups = groups_of(call, x.len())?;
    let mut sources = vec![MISSING_CODE; x.len()];
    let Some(time) = timing(call)?.time else {
        groups.visit(|rows| {
            for (index, row) in rows.iter().enumerate() {
                let source = index.checked_add_signed(shift as isize).and_then(|index| rows.get(index));
                sources[*row as usize] = source.copied().unwrap_or(MISSING_CODE);
            }
            Ok(())
        })?;
        return Ok(x.take(&sources));
    };
    let Timeline { order, is_first, counts, calendar } = Timeline::of(call, time, &groups, shift)?;
    let mut start = 0;
    for length in is_first.chunk_by(|_, is_first| !is_first).map(<[bool]>::len) {
        let mut candidates = (start..start + length).peekable();
        for index in start..start + length {
            let wanted = counts[index] + f64::from(shift) * calendar.step;
            while candidates.next_if(|candidate| counts[*candidate] < wanted).is_some() {}
            let found = candidates.next_if(|found| counts[*found] == wanted);
            sources[order[index]] = found.map_or(MISSING_CODE, |found| order[found] as u32);
        }
        start += length;
    }
    Ok(x.take(&sources))
}

/// The rows that have a time, by series and then in order of time.
struct Timeline {
    order: Vec<usize>,
    /// Whether each is the first of its series.
    is_first: Vec<bool>,
    /// Each one's time, in the units of the calendar.
    counts: Vec<f64>,
    calendar: Calendar,
}

impl Timeline {
    fn of(call: &Call, time: &Expr, groups: &Groups, shift: i32) -> Result<Timeline> {
        let times = call.env.for_data().valid_values(time)?;
        groups.require_rows(times.len()).at(time.span)?;
        let (values, periods_per_year) = times_of(&times).at(time.span)?;
        let (mut order, mut is_first) = (Vec::with_capacity(values.len()), Vec::with_capacity(values.len()));
        groups.visit(|rows| {
            let start = order.len();
            order.extend(rows.iter().map(|row| *row as usize).filter(|row| !is_missing(values[*row])));
            order[start..].sort_by(|a: &usize, b: &usize| values[*a].total_cmp(&values[*b]));
            is_first.extend((start..order.len()).map(|index| index == start));
            Ok(())
        })?;
        let refuse_repeats = |counts: &[f64]| {
            let Some(index) = (1..order.len()).find(|index| !is_first[*index] && counts[*index] == counts[index - 1])
            else {
                return Ok(());
            };
            let [first, second] = [index - 1, index].map(|index| call.env.describe_row(order[index], values.len()));
            Err(Code::Duplicate
                .error(format!("`{time}` is {} in both {first} and {second}", times.cell(order[index])))
                .at(time.span)
                .hint("a time can occur once in each series; in a panel, name the unit with `by = firm`"))
        };
        let sorted: Vec<f64> = order.iter().map(|row| values[*row]).collect();
        refuse_repeats(&sorted)?;
        let series = Series::new(sorted, is_first.clone(), matches!(times, Column::Date(_)), periods_per_year);
        let (series, calendar) = calendar(call, series, shift).at(time.span)?;
        let counts = series.counts(calendar.unit);
        refuse_repeats(&counts)?;

        Ok(Timeline { order, is_first, counts, calendar })
    }
}

pub fn calendar_of(env: &Env, expr: &Expr) -> Option<Calendar> {
    let call = call_of(env, expr)?.ok()?;
    let groups = groups_of(&call, call.column("x").ok()?.len()).ok()?;
    Some(Timeline::of(&call, call.optional("time")?, &groups, periods(&call).ok()?).ok()?.calendar)
}

/// The number of each row's period in one series, as `lag` counts them.
pub fn periods_of(env: &Env, time: &Expr, step: Option<&Expr>, rows: usize) -> Result<Vec<f64>> {
    let arguments = step.map(|step| Argument { name: Some("step".into()), value: step.clone() });
    let lag = Expr { kind: ExprKind::Call("lag".into(), Vec::from_iter(arguments)), span: time.span };
    let call = call_of(env, &lag).ok_or_else(Diagnostic::quiet)??;
    let Timeline { order, counts, calendar, .. } = Timeline::of(&call, time, &Groups::of(&[], rows), 1)?;
    let mut periods = vec![MISSING; rows];
    order.into_iter().zip(counts).for_each(|(row, count)| periods[row] = count / calendar.step);
    Ok(periods)
}

fn periods(call: &Call) -> Result<i32> {
    Ok(call.whole("k", -1_000_000..=1_000_000)?.unwrap_or(1))
}

/// The calendar that `step` names, or else the one that the times show. A numeric step takes numbers as they are.
fn calendar(call: &Call, series: Series, shift: i32) -> Result<(Series, Calendar)> {
    let step = call.optional("step");
    if step.is_some() && call.column("step")?.numbers().is_some() {
        let calendar = series.calendar_of_step(call.whole("step", 1..=i32::MAX)?.map_or(1.0, f64::from));
        return Ok((series, calendar));
    }
    let series = series.with_coded_dates();
    let calendar = match step.zip(call.text("step")?) {
        Some((step, name)) => series.named_calendar(&name).at(step.span)?,
        None => series.detect_calendar(shift)?,
    };
    Ok((series, calendar))
}
