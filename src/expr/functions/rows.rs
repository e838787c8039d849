//! Sums and means along each row.

use crate::diagnostic::{Code, Result};
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Arguments, Call, Function};
use crate::expr::vector::{at, common_length};
use crate::expr::{Env, Picker, Value, picked_columns};
use crate::frame::{MISSING, Variable, is_missing};
use crate::syntax::{BinaryOp, Expr, ExprKind};

const PARAMETERS: &[&str] = &["...", "na.rm"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("rowSums", PARAMETERS, Rowwise, |call| along_rows(call, |sum, _| sum)),
    Function::new("rowMeans", PARAMETERS, Rowwise, |call| along_rows(call, |sum, count| sum / count)),
];

/// What `rowSums` or `rowMeans` adds up, with pickers, runs and lists written out. `None` for any other call.
pub fn columns_in_row(env: &Env, call: &Arguments) -> Result<Option<Vec<Expr>>> {
    if FUNCTIONS.iter().all(|function| function.name != call.function.name) {
        return Ok(None);
    }
    let mut columns = Vec::new();
    call.rest.iter().try_for_each(|argument| write_out(env, &argument.value, &mut columns))?;
    if columns.is_empty() {
        return Err(call.misuse("needs at least one column"));
    }
    Ok(Some(columns))
}

fn write_out(env: &Env, expr: &Expr, columns: &mut Vec<Expr>) -> Result<()> {
    match &expr.kind {
        ExprKind::Call(function, arguments) if matches!(&**function, "c" | "cbind" | "across" | "pick") => {
            return arguments.iter().try_for_each(|argument| write_out(env, &argument.value, columns));
        }
        ExprKind::Binary(BinaryOp::Colon, first, last) => {
            return Err(Code::Expression.error(format!("a run of columns is written `{first}..{last}`")).at(expr.span));
        }
        ExprKind::Name(name) if env.frame.is_none_or(|frame| frame.get(name).is_none()) => {
            if let Some(list) = env.scope.terms(name)? {
                let terms = list.terms.placed_at(expr.span);
                if terms.parts().any(|part| matches!(part.kind, ExprKind::Binary(op, ..) if op != BinaryOp::Add)) {
                    return Err(Code::Expression
                        .error(format!("`{name}` is not a plain list of columns"))
                        .at(expr.span));
                }
                let mut terms = terms.operands(BinaryOp::Add).into_iter();
                return terms.try_for_each(|term| write_out(env, term.without_parens(), columns));
            }
        }
        ExprKind::Call(..) if env.frame.is_none() && Picker::of(expr)?.is_some() => {
            let error = Code::MissingKey.error("picking columns needs a data set").at(expr.span);
            return Err(error.hint("give the block a `data` key"));
        }
        _ => {}
    }
    match env.frame.map(|frame| picked_columns(expr, frame)).transpose()?.flatten() {
        Some(names) => columns.extend(names.into_iter().map(|name| Expr { span: expr.span, ..Expr::name(name) })),
        None => columns.push(expr.clone()),
    }
    Ok(())
}

/// A row with no values has no sum.
fn along_rows(call: &Call, result: fn(f64, f64) -> f64) -> Result<Value> {
    let (columns, skips_missing) = (columns_in_row(&call.env, call)?.unwrap_or_default(), call.flag("na.rm", false)?);
    if let Some(frame) = call.env.frame {
        Variable::load_together(columns.iter().filter_map(|column| frame.get(column.as_name()?)))?;
    }
    let mut totals = vec![(0.0, 0_usize)];
    for column in &columns {
        let values = call.env.numbers(column)?;
        totals.resize(common_length([totals.len(), values.len()])?, totals.first().copied().unwrap_or_default());
        for (row, (sum, count)) in totals.iter_mut().enumerate().filter(|(row, _)| !is_missing(at(&values, *row))) {
            *sum += at(&values, row);
            *count += 1;
        }
    }
    let fewest = if skips_missing { 1 } else { columns.len() };
    let value = |(sum, count): (f64, usize)| if count < fewest { MISSING } else { result(sum, count as f64) };
    Ok(Value::numbers(Vec::from_iter(totals.into_iter().map(value))))
}
