//! Functions of dates, months and quarters.

use crate::diagnostic::{At, Code, Result};
use crate::expr::Value;
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Call, Function};
use crate::expr::compare::dates_of;
use crate::expr::periods::{Periods, no_quarter};
use crate::expr::vector::{Numbers, map};
use crate::frame::period::{MONTHS, Period, QUARTERS};
use crate::frame::{Cell, Column, Factor, date};

const X: &[&str] = &["x"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("as.Date", &["x", ";", "origin"], Rowwise, as_date),
    Function::new("as.POSIXct", X, Rowwise, |call| Ok(Value::Column(Column::Date(days(call)?)))),
    Function::new("year", X, Rowwise, year),
    Function::new("quarter", X, Rowwise, |call| calendar(call, |(_, month, _)| month.div_ceil(3).into())),
    Function::new("month", X, Rowwise, |call| calendar(call, |(_, month, _)| month.into())),
    Function::new("day", X, Rowwise, |call| calendar(call, |(_, _, day)| day.into())),
    Function::new("as.yearmon", X, Rowwise, |call| as_period(call, MONTHS)),
    Function::new("as.yearqtr", X, Rowwise, |call| as_period(call, QUARTERS)),
];

/// With an `origin`, the numbers count days from it.
fn as_date(call: &Call) -> Result<Value> {
    let days = match call.text("origin")? {
        Some(origin) => {
            let origin = date::parse(&origin).ok_or_else(|| call.misuse("needs an `origin` like \"1899-12-30\""))?;
            map(call.valid_numbers("x")?, move |days| origin + days)
        }
        None => days(call)?,
    };
    Ok(Value::Column(Column::Date(map(days, f64::floor))))
}

fn days(call: &Call) -> Result<Numbers> {
    days_with_default(call, None)
}

/// Days since 1970, with the time of day as a fraction. A month or a quarter gives its first day.
fn days_with_default(call: &Call, per_year: Option<u8>) -> Result<Numbers> {
    let x = call.expr("x")?;
    let column = call.env.valid_values(x)?;
    if let Some(periods) = Periods::with_default(&column, per_year).at(x.span)? {
        return Ok(periods.first_days());
    }
    match column {
        Column::Date(days) => Ok(days),
        Column::Factor(factor) => Ok(dates_of(&factor).at(x.span)?.numbers().cloned().unwrap_or_default()),
        _ => Err(Code::Expression
            .error(format!("expected dates, but `{x}` holds numbers"))
            .at(x.span)
            .hint("build a date from its parts with `as.Date(paste(year, month, 1, sep = \"-\"))`")
            .hint(format!("if they are like 202003, write `as.yearmon({x})`"))
            .hint(format!("if they are a spreadsheet's, like 45292, write `as.Date({x}, origin = \"1899-12-30\")`"))),
    }
}

fn calendar(call: &Call, part: fn((i32, u8, u8)) -> f64) -> Result<Value> {
    Ok(Value::numbers(map(days(call)?, |days| date::to_calendar(days).map_or(f64::NAN, part))))
}

/// `1957:01` has a year, whether it is a month or a quarter.
fn year(call: &Call) -> Result<Value> {
    let year = |days| date::to_calendar(days).map_or(f64::NAN, |(year, ..)| year.into());
    Ok(Value::numbers(map(days_with_default(call, Some(MONTHS))?, year)))
}

/// Text such as `2020M03` or `2020Q1`. A part that the value leaves open is one of `per_year`.
fn as_period(call: &Call, per_year: u8) -> Result<Value> {
    let x = call.expr("x")?;
    let factor = call.env.valid_values(x)?.to_factor();
    let month_of = |days| date::to_calendar(days).map(|(year, part, _)| Period { year, part, per_year: Some(MONTHS) });
    let respell = |level: &Cell| {
        let period = match level {
            Cell::Date(days) => month_of(*days),
            Cell::Number(code) => Period::of_code(*code),
            Cell::Text(text) => Period::parse(text)
                .or_else(|| Period::of_code(text.parse().ok()?))
                .or_else(|| month_of(date::parse(text)?)),
            _ => None,
        };
        let Some(period) = period else {
            let error = Code::Expression.error(format!("`{x}` holds {level}, which is no date, month or quarter"));
            return Err(error.hint("these are written like `2020-03`, `2020m3`, `202003`, `2010Q4` or `1957:01`"));
        };
        if period.per_year.is_none() && period.part > per_year {
            return Err(no_quarter(level));
        }
        let (year, month) = Period { per_year: period.per_year.or(Some(per_year)), ..period }.start();
        let text =
            if per_year == MONTHS { format!("{year}M{month:02}") } else { format!("{year}Q{}", month.div_ceil(3)) };
        Ok(Cell::Text(text.into()))
    };
    let levels = factor.levels.iter().map(respell).collect::<Result<Vec<_>>>().at(x.span)?;
    Ok(Value::Column(Column::Factor(Factor::sorted(factor.codes.to_vec(), levels))))
}
