//! Functions that make factors.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::diagnostic::{Code, Result, Span, nearest};
use crate::expr::call::Kind::Calibrated;
use crate::expr::call::{Call, Function};
use crate::expr::constants::with_constants;
use crate::expr::vector::{as_factor, cells};
use crate::expr::{Value, digits};
use crate::frame::{Cell, Column, Factor, MISSING_CODE, compare_numbers};
use crate::syntax::Expr;

const MOST_BINS: i32 = 100_000;

pub const FUNCTIONS: &[Function] = &[
    Function::new("factor", &["x", "levels", "labels"], Calibrated(frozen_factor), factor),
    Function::new("as.factor", &["x"], Calibrated(frozen_factor), factor),
    Function::new("relevel", &["x", "ref"], Calibrated(|call, x| with_constants(call, x, &[])), relevel),
    Function::new("i", &["x", "ref"], Calibrated(frozen_indicators), indicators),
    Function::new(
        "cut",
        &["x", "breaks", "labels", "include.lowest", "right", "dig.lab"],
        Calibrated(|call, x| {
            let breaks = breaks(call, &call.valid_numbers("x")?)?;
            with_constants(call, x, &[("breaks", Column::from_numbers(breaks))])
        }),
        cut,
    ),
];

/// `indices` gives each old level's position among `levels`, of which equal ones merge.
fn recoded(codes: &[u32], indices: impl Iterator<Item = Option<usize>>, levels: Vec<Cell>) -> Value {
    let mut names = IndexSet::new();
    let merged: Vec<(usize, bool)> = levels.iter().map(|level| names.insert_full(level.to_string())).collect();
    let new_codes: Vec<u32> = indices.map(|index| index.map_or(MISSING_CODE, |index| merged[index].0 as u32)).collect();
    let codes = codes.iter().map(|code| new_codes.get(*code as usize).copied().unwrap_or(MISSING_CODE)).collect();
    let levels = levels.into_iter().zip(&merged).filter(|(_, (_, is_new))| *is_new).map(|(level, _)| level).collect();
    Value::Column(Column::Factor(Factor { codes: Arc::new(codes), levels: Arc::new(levels) }))
}

/// The `labels`, if given, of which there must be `count`.
fn labels(call: &Call, count: usize) -> Result<Option<Vec<Cell>>> {
    let Some(expr) = call.optional("labels") else { return Ok(None) };
    match call.env.valid_values(expr)? {
        labels if labels.len() == count && labels.missing_count() == 0 => Ok(Some(cells(&labels).collect())),
        labels => {
            let given = labels.len() - labels.missing_count();
            Err(Code::Expression.error(format!("there are {count} levels, but {given} labels")).at(expr.span))
        }
    }
}

fn factor(call: &Call) -> Result<Value> {
    let x = call.valid_column("x")?;
    if call.bound.len() == 1 {
        return Ok(Value::Column(Column::Factor(as_factor(&x))));
    }
    let found = x.to_factor();
    let levels: Vec<Cell> = match call.optional("levels") {
        Some(levels) => cells(&call.env.valid_values(levels)?).filter(|level| *level != Cell::Missing).collect(),
        None => found.levels.to_vec(),
    };
    let names: IndexSet<String> = levels.iter().map(Cell::to_string).collect();
    let span = call.optional("levels").map_or(Span::NOWHERE, |levels| levels.span);
    if names.len() < levels.len() {
        return Err(Code::Duplicate.error("a level is listed twice").at(span));
    }
    // Values that are not listed become missing, as in R, unless a listed level looks like a slip for one.
    let present: IndexSet<String> = found.levels.iter().map(Cell::to_string).collect();
    let unlisted: Vec<&str> = present.difference(&names).map(String::as_str).collect();
    let is_slip = |name: &&String| name.parse::<f64>().is_err() && nearest(name, unlisted.iter().copied()).is_some();
    if let Some(name) = names.difference(&present).find(is_slip).filter(|_| span != Span::NOWHERE) {
        return Err(Code::UnknownName
            .error(format!("`{}` is never `{name}`", call.expr("x")?))
            .suggest(name, unlisted)
            .at(span));
    }
    let indices = found.levels.iter().map(|level| names.get_index_of(&level.to_string()));
    Ok(recoded(&found.codes, indices, labels(call, levels.len())?.unwrap_or(levels)))
}

fn frozen_factor(call: &Call, x: Expr) -> Result<Expr> {
    if call.optional("labels").is_none() || call.optional("levels").is_some() {
        return with_constants(call, x, &[]);
    }
    with_constants(call, x, &[("levels", Column::from_cells(&call.column("x")?.to_factor().levels))])
}

fn relevel(call: &Call) -> Result<Value> {
    let factor = call.factor("x")?;
    let (span, wanted) = (call.expr("ref")?.span, call.required_text("ref")?);
    let names: Vec<String> = factor.levels.iter().map(Cell::to_string).collect();
    let Some(first) = names.iter().position(|name| *name == wanted) else {
        if span == Span::NOWHERE {
            // A frozen call meets rows that lack most levels.
            return Ok(Value::Column(Column::Factor(factor)));
        }
        let error = Code::UnknownName.error(format!("`{}` has no level `{wanted}`", call.expr("x")?));
        return Err(error.suggest(&wanted, names).at(span));
    };
    if span != Span::NOWHERE
        && let Column::Number(number) = call.column("ref")?
        && number[0].fract() == 0.0
        && let Some(counted) = (number[0] as usize).checked_sub(1).and_then(|index| names.get(index))
        && *counted != wanted
    {
        return Err(Code::Expression
            .error(format!(
                "`ref = {wanted}` could mean the level named {wanted}, or level number {wanted}, which is `{counted}`"
            ))
            .at(span)
            .hint(format!("name the level in quotes: `ref = \"{wanted}\"` or `ref = \"{counted}\"`")));
    }
    Ok(Value::Column(Column::Factor(factor.with_first(first))))
}

/// The references are checked here, since a frozen call no longer checks them.
fn frozen_indicators(call: &Call, x: Expr) -> Result<Expr> {
    indicators(call)?;
    with_constants(call, x, &[])
}

/// fixest's `i`: a factor whose first level stands for all the values in `ref`.
fn indicators(call: &Call) -> Result<Value> {
    let factor = call.factor("x")?;
    let Some(given) = call.optional("ref") else { return Ok(Value::Column(Column::Factor(factor))) };
    let references: Vec<Cell> = cells(&call.env.valid_values(given)?).collect();
    let names: Vec<String> = factor.levels.iter().map(Cell::to_string).collect();
    let wanted: IndexSet<String> = references.iter().map(Cell::to_string).collect();
    // A frozen call meets rows that lack most levels.
    if let Some(absent) = wanted.iter().find(|name| given.span != Span::NOWHERE && !names.contains(name)) {
        let error = Code::UnknownName.error(format!("`{}` is never `{absent}`", call.expr("x")?));
        return Err(error.suggest(absent, names).at(given.span));
    }
    let Some(first) = references.first() else { return Ok(Value::Column(Column::Factor(factor))) };
    let first = factor.levels.iter().find(|level| level.to_string() == wanted[0]).unwrap_or(first);
    let renamed =
        factor.levels.iter().zip(&names).map(|(level, name)| if wanted.contains(name) { first } else { level });
    Ok(recoded(&factor.codes, (1..=names.len()).map(Some), [first].into_iter().chain(renamed).cloned().collect()))
}

/// Ascending. One number asks for that many equal bins, with the outer ones a little wider.
fn breaks(call: &Call, x: &[f64]) -> Result<Vec<f64>> {
    let mut breaks = call.numbers("breaks")?.to_vec();
    if breaks.len() == 1 {
        let bins = call.whole("breaks", 2..=MOST_BINS)?.unwrap_or(2);
        let (low, high) = x.iter().fold((f64::NAN, f64::NAN), |(low, high), x| (low.min(*x), high.max(*x)));
        let margin = [high - low, low.abs(), 1.0].into_iter().find(|width| *width != 0.0).unwrap_or(1.0) / 1000.0;
        let (from, to) = if low == high { (low - margin, high + margin) } else { (low, high) };
        let inner = (1..bins).map(|index| from + f64::from(index) * ((to - from) / f64::from(bins)));
        breaks = [low - margin].into_iter().chain(inner).chain([high + margin]).collect();
    }
    breaks.sort_by(f64::total_cmp);
    if breaks.len() < 2 || !breaks.is_sorted_by(|a, b| a < b) {
        return Err(Code::Expression
            .error("the breaks must be distinct numbers")
            .at(call.expr("breaks")?.span)
            .hint("quantiles repeat when many rows share a value: ask for fewer"));
    }
    Ok(breaks)
}

fn cut(call: &Call) -> Result<Value> {
    let x = call.valid_numbers("x")?;
    let breaks = breaks(call, &x)?;
    let (closes_right, closes_ends) = (call.flag("right", true)?, call.flag("include.lowest", false)?);
    let bins = breaks.len() - 1;
    let is_past =
        |value, edge| compare_numbers(value, edge).is_some_and(|order| order.is_gt() || !closes_right && order.is_eq());
    let is_on_end = |value, edge| closes_ends && compare_numbers(value, edge).is_some_and(|order| order.is_eq());
    let bin = |&value: &f64| match breaks.partition_point(|&edge| is_past(value, edge)) {
        passed if (1..=bins).contains(&passed) => passed as u32 - 1,
        _ if is_on_end(value, breaks[0]) => 0,
        _ if is_on_end(value, breaks[bins]) => bins as u32 - 1,
        _ => MISSING_CODE,
    };
    let codes: Vec<u32> = x.iter().map(bin).collect();
    if call.optional("labels").is_some() && matches!(call.column("labels")?, Column::Logical(flag) if flag[..] == [0.0])
    {
        return Ok(Value::Column(Column::from_numbers((1..=bins).map(|bin| bin as f64).collect()).take(&codes)));
    }
    let least_digits = call.whole("dig.lab", 1..=17)?.unwrap_or(3) as usize;
    let levels = labels(call, bins)?.unwrap_or_else(|| intervals(&breaks, least_digits, closes_right, closes_ends));
    Ok(recoded(&codes, (0..bins).map(Some), levels))
}

/// Labels such as `(0,10]`, with as many digits as it takes to tell the breaks apart.
fn intervals(breaks: &[f64], least_digits: usize, closes_right: bool, closes_ends: bool) -> Vec<Cell> {
    let spelled = |digits| breaks.iter().map(|edge| break_label(*edge, digits)).collect::<Vec<_>>();
    let are_distinct = |edges: &Vec<String>| edges.windows(2).all(|pair| pair[0] != pair[1]);
    let mut edges = (least_digits..17).map(spelled).find(are_distinct).unwrap_or_else(|| spelled(17));
    let last = edges.len() - 1;
    if edges[0] == "-Inf" && edges[last] == "Inf" {
        edges[last].insert(0, ' ');
    }
    let interval = |bin: usize| {
        let opening = if !closes_right || (closes_ends && bin == 0) { '[' } else { '(' };
        let closing = if closes_right || (closes_ends && bin + 1 == last) { ']' } else { ')' };
        Cell::Text(format!("{opening}{},{}{closing}", edges[bin], edges[bin + 1]).into())
    };
    (0..last).map(interval).collect()
}

/// That many significant digits and every digit before the point, with no zeros at the end.
fn break_label(value: f64, significant: usize) -> String {
    let rounded = format!("{value:.*}", digits::decimals_for(value, significant));
    Cell::Number(rounded.parse().unwrap_or(value)).to_string()
}
