//! A `{compute}` value in R.

use super::expression::{DataFrame, Translator};
use super::script::{Attempt, RObject, Site};
use crate::blocks::{SubsetRecord, ValueRecord};
use crate::expr::Value;
use crate::frame::Column;
use crate::syntax::r::{self, call, number};

/// How many of a column's values are compared one by one.
const LONGEST_LISTED: usize = 100;

pub fn write(site: Site) -> Attempt<(String, RObject)> {
    let record = site.defined.recorded::<ValueRecord>().last().ok_or("is not a value")?;
    let mut code = String::new();
    let table = rows(site, record, &mut code)?;
    let value = Translator::new(site, table.as_ref()).standalone(&record.expr)?;
    Ok((format!("{code}{} <- {value}\n{}\n", site.name, check(site)?), RObject::default()))
}

/// The rows that the value was computed on. It adds the code that picks them.
fn rows(site: Site, record: &ValueRecord, code: &mut String) -> Attempt<Option<DataFrame>> {
    let Some(frame) = record.rows.clone() else { return Ok(None) };
    let subset = site.defined.recorded::<SubsetRecord>().last();
    let mut object = match site.need_data(subset.map_or(&frame, |subset| &subset.whole)) {
        // A value that reads none of the rows does not need them.
        Err(_)
            if Translator::new(site, None).value(&record.expr).is_some()
                && record.expr.names().iter().all(|name| frame.get(name).is_none()) =>
        {
            return Ok(None);
        }
        object => object?,
    };
    if let Some(SubsetRecord { condition, whole }) = subset {
        let table = DataFrame { frame: whole.clone(), object: object.clone() };
        let condition = Translator::new(site, Some(&table)).code(condition)?;
        *code += &format!("rows <- keep_rows({}, {condition})\n", object.name);
        object.name = "rows".into();
    }
    Ok(Some(DataFrame { frame, object }))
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
        _ => return Err("is not a value".into()),
    })
}

fn check_column(label: &str, name: &str, column: &Column) -> String {
    let cell = |row: usize| match column.numbers() {
        Some(numbers) => number(numbers[row]),
        None if column.is_missing(row) => "NA_character_".into(),
        None => r::text(&column.cell(row).to_string()),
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
