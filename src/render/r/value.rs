//! A `{compute}` value in R.

use std::sync::Arc;

use super::Attempt;
use super::data::failed;
use super::expression::{Table, Translator};
use super::script::{Made, Site};
use super::spelling::{self, call, number};
use crate::blocks::compute;
use crate::document::body::Field;
use crate::expr::{Env, Value};
use crate::frame::{Column, Frame};
use crate::model::Model;
use crate::syntax::{Expr, ExprKind};

/// How many of a column's values are compared one by one.
const LONGEST_LISTED: usize = 100;

pub fn write(site: Site) -> Attempt<(String, Made)> {
    let expr = compute::expression(site.defined.block, site.defined.name).map_err(failed)?;
    let mut code = String::new();
    let table = table(site, &expr, &mut code)?;
    let value = Translator::new(site, table.as_ref()).standalone(&expr)?;
    Ok((format!("{code}{} <- {value}\n{}\n", site.name, check(site)?), Made::default()))
}

/// The rows that the value is computed on, with the code that picks them.
fn table(site: Site, expr: &Expr, code: &mut String) -> Attempt<Option<Table>> {
    let Some(whole) = data(site, expr).filter(|frame| !site.is_awaited_by(frame)) else { return Ok(None) };
    let block = site.defined.block;
    let frame = site.context.subset(block, whole.clone()).map_err(failed)?;
    let length =
        |frame: Option<&Frame>| Env::new(site.context.scope(), frame).evaluate(expr).ok().map(|it| length(&it));
    // A value wins over a column of its name, where the column would give no single result.
    if length(Some(&frame)) != Some(self::length(site.defined.value)) {
        return Ok(None);
    }
    let mut made = match site.need_data(&whole) {
        Err(_) if length(None).is_some() && expr.names().iter().all(|name| frame.get(name).is_none()) => {
            return Ok(None);
        }
        made => made?,
    };
    if let Some(subset) = block.body.read("subset", Field::expr).map_err(failed)? {
        let table = Table { frame: whole, made: made.clone() };
        *code += &format!("rows <- keep_rows({}, {})\n", made.name, Translator::new(site, Some(&table)).code(&subset)?);
        made.name = "rows".into();
    }
    Ok(Some(Table { frame, made }))
}

fn length(value: &Value) -> usize {
    if let Value::Column(column) = value { column.len() } else { 1 }
}

/// The block's `data`, or that of the models in `expr`, or the chapter's.
fn data(site: Site, expr: &Expr) -> Option<Arc<Frame>> {
    let owners = expr.parts().filter_map(|part| match &part.kind {
        ExprKind::Index(target, _) => target.as_name(),
        ExprKind::Call(_, arguments) => arguments.first()?.value.as_name(),
        _ => None,
    });
    let models: Vec<_> =
        owners.filter_map(|name| Model::from_value(&site.context.scope().lookup(name).ok()??)).collect();
    let implied = |models| site.context.implied_data(site.defined.block, models).ok().flatten();
    implied(&models).or_else(|| implied(&[]))
}

fn check(site: Site) -> Attempt<String> {
    let (label, name) = (site.label, site.name);
    Ok(match site.defined.value {
        Value::Estimate(estimate) => {
            let error = estimate.se().map(|se| format!(", error = {}", number(se))).unwrap_or_default();
            format!("check_value({label}, {name}, {}{error})", number(estimate.value))
        }
        Value::Test(test) => format!("check_test({label}, {name}, {}, p = {})", number(test.statistic), number(test.p)),
        Value::Column(column) => check_column(label, name, column),
        Value::Frame(_) | Value::Model(_) => return Err("is not a value".into()),
    })
}

fn check_column(label: &str, name: &str, column: &Column) -> String {
    let cell = |row: usize| match column.numbers() {
        Some(numbers) => number(numbers[row]),
        None if column.is_missing(row) => "NA_character_".into(),
        None => spelling::text(&column.cell(row).to_string()),
    };
    let first = (0..column.len().min(LONGEST_LISTED)).map(cell);
    match column.numbers() {
        _ if column.len() == 1 => format!("check_value({label}, {name}, {})", cell(0)),
        Some(numbers) if column.len() > LONGEST_LISTED => {
            let size = numbers.iter().filter(|value| !value.is_nan()).map(|value| value.abs()).sum::<f64>();
            let ours = call("c", [column.len().to_string(), number(size)].into_iter().chain(first));
            let values = format!("as.numeric({name})");
            let theirs = format!("c(length({name}), sum(abs({values}), na.rm = TRUE), {values}[1:{LONGEST_LISTED}])");
            format!(
                "# Its length, the sum of its sizes, and its first values.\ncheck_value({label}, {theirs},\n  {ours})"
            )
        }
        _ => format!("check_value({label}, head({name}, {LONGEST_LISTED}), {})", call("c", first)),
    }
}
