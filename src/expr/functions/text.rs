//! Functions of text, and those that format numbers.

use crate::diagnostic::Result;
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Call, Function};
use crate::expr::digits::{self, MOST_DECIMALS};
use crate::expr::vector::{common_length, map_levels};
use crate::expr::{Groups, Value};
use crate::frame::{Cell, Column, Factor};

const X: &[&str] = &["x"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("paste", &["...", "sep"], Rowwise, |call| paste(call, &call.text("sep")?.unwrap_or(" ".into()))),
    Function::new("paste0", &["..."], Rowwise, |call| paste(call, "")),
    Function::new("as.character", X, Rowwise, |call| rewrite(call, |text| Some(text.into()))),
    Function::new("tolower", X, Rowwise, |call| rewrite(call, |text| Some(text.to_lowercase()))),
    Function::new("toupper", X, Rowwise, |call| rewrite(call, |text| Some(text.to_uppercase()))),
    Function::new("trimws", X, Rowwise, |call| rewrite(call, |text| Some(text.trim().into()))),
    Function::new("substr", &["x", "start", "stop"], Rowwise, |call| {
        let index = |name| call.whole(name, 0..=1_000_000_000)?.ok_or_else(|| call.lacks(name));
        let (start, stop) = (index("start")? as usize, index("stop")? as usize);
        rewrite(call, |text| Some(text.chars().take(stop).skip(start.saturating_sub(1)).collect()))
    }),
    Function::new("nchar", X, Rowwise, |call| {
        Ok(Value::numbers(map_levels(&call.factor("x")?, |level| level.to_string().chars().count() as f64)))
    }),
    Function::new("startsWith", &["x", "part|prefix"], Rowwise, |call| {
        finds(call, |text, part| text.starts_with(part))
    }),
    Function::new("endsWith", &["x", "part|suffix"], Rowwise, |call| finds(call, |text, part| text.ends_with(part))),
    Function::new("contains", &["x", "part"], Rowwise, |call| finds(call, |text, part| text.contains(part))),
    Function::new("fixed", &["x", "digits"], Rowwise, |call| {
        let decimals = call.whole("digits", 0..=MOST_DECIMALS as i32)?.unwrap_or(2);
        formatted(call, |value| digits::fixed(value, decimals as usize))
    }),
    Function::new("percent", &["x", "digits"], Rowwise, |call| {
        let decimals = call.whole("digits", 0..=MOST_DECIMALS as i32)?;
        let write = |value| decimals.map_or_else(|| digits::plain(value), |count| digits::fixed(value, count as usize));
        formatted(call, |value| write(100.0 * value) + "%")
    }),
];

/// `None` is a missing value.
fn with_levels(factor: &Factor, write: impl Fn(&Cell) -> Option<String>) -> Value {
    let level = |old| write(old).map_or(Cell::Missing, |text| Cell::Text(text.into()));
    Value::Column(Column::Factor(Factor::sorted(factor.codes.to_vec(), factor.levels.iter().map(level).collect())))
}

pub fn rewrite(call: &Call, change: impl Fn(&str) -> Option<String>) -> Result<Value> {
    Ok(with_levels(&call.factor("x")?, |level| change(&level.to_string())))
}

pub fn test_levels(call: &Call, test: impl Fn(&str) -> bool) -> Result<Value> {
    Ok(Value::logicals(map_levels(&call.factor("x")?, |level| f64::from(test(&level.to_string())))))
}

fn formatted(call: &Call, write: impl Fn(f64) -> String) -> Result<Value> {
    let values = match call.value("x")? {
        Value::Estimate(estimate) if estimate.value.is_finite() => vec![estimate.without_noise()].into(),
        _ => call.valid_numbers("x")?,
    };
    Ok(with_levels(&Column::Number(values).to_factor(), |level| level.number().map(&write)))
}

fn finds(call: &Call, test: fn(&str, &str) -> bool) -> Result<Value> {
    let part = call.required_text("part")?;
    test_levels(call, |text| test(text, &part))
}

/// Writes each distinct combination once. A missing part makes the whole missing, and not the letters "NA".
fn paste(call: &Call, separator: &str) -> Result<Value> {
    let parts = call.rest.iter().map(|part| call.env.valid_values(&part.value)).collect::<Result<Vec<_>>>()?;
    let count = common_length(parts.iter().map(Column::len))?;
    let varying: Vec<Column> = parts.iter().filter(|part| part.len() == count).cloned().collect();
    let groups = Groups::of(&varying, count);
    let mean_length = |part: &Column| match part {
        Column::Factor(Factor { levels, .. }) => {
            let lengths = levels.iter().map(|level| if let Cell::Text(text) = level { text.len() } else { 8 });
            lengths.sum::<usize>() as f64 / levels.len().max(1) as f64
        }
        _ => 8.0,
    };
    // A text is copied twice on its way.
    let length: f64 = parts.iter().map(|part| mean_length(part) + separator.len() as f64).sum();
    call.env.scope.control().reserve(length * (groups.count() + 2) as f64, || "this text".into())?;
    let write = |row: u32| {
        let cells = parts.iter().map(|part| part.cell(if part.len() == 1 { 0 } else { row as usize }));
        let texts: Option<Vec<String>> = cells.map(|cell| (cell != Cell::Missing).then(|| cell.to_string())).collect();
        texts.map_or(Cell::Missing, |texts| Cell::Text(texts.join(separator).into()))
    };
    let levels = groups.first_rows().into_iter().map(write).collect();
    Ok(Value::Column(Column::Factor(Factor::sorted(groups.ids().to_vec(), levels))))
}
