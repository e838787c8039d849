//! Where an expression is evaluated, and the ways to ask for its value.

use super::groups::Groups;
use super::random::Random;
use super::value::{Scope, Value};
use super::vector::{self, Numbers};
use crate::diagnostic::{At, Code, Result};
use crate::frame::{Column, Frame, MISSING_CODE, is_missing};
use crate::syntax::{Expr, ExprKind};

/// A name is a column first, then a name of the scope.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub scope: &'a dyn Scope,
    pub frame: Option<&'a Frame>,
    pub(super) random: Option<&'a Random>,
    /// The groups that summaries work within when they have no `by`.
    pub(super) groups: Option<&'a Groups>,
    pub(super) purpose: Purpose,
    /// Inside a summary, values need not belong to the frame's rows.
    pub(super) is_summarised: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Arithmetic is left as the processor does it.
    Data,
    /// A sum that cancels down to its rounding error is 0.
    Report,
    /// Comparisons allow for rounding error too.
    Claim,
}

impl<'a> Env<'a> {
    pub fn new(scope: &'a dyn Scope, frame: Option<&'a Frame>) -> Env<'a> {
        Env { scope, frame, random: None, groups: None, purpose: Purpose::Report, is_summarised: false }
    }

    /// Allows draws, which take one value for each row of the frame from `random`, in the order evaluated.
    pub fn with_random(self, random: &'a Random) -> Env<'a> {
        Env { random: Some(random), ..self }
    }

    /// Makes comparisons allow for rounding error.
    pub fn for_claims(self) -> Env<'a> {
        Env { purpose: Purpose::Claim, ..self }
    }

    pub(super) fn for_data(self) -> Env<'a> {
        Env { purpose: Purpose::Data, ..self }
    }

    pub(super) fn values(&self, expr: &Expr) -> Result<Column> {
        self.evaluate(expr)?.into_column().at(expr.span)
    }

    pub(super) fn valid_values(&self, expr: &Expr) -> Result<Column> {
        let column = self.values(expr)?;
        self.require_valid_column(&column, expr).map(|()| column)
    }

    /// One value for each row of the frame; a scalar is repeated. Numbers may be invalid.
    pub fn column(&self, expr: &Expr) -> Result<Column> {
        let column = self.for_data().values(expr)?;
        if let Column::Logical(values) = &column {
            self.require_valid(values, expr)?;
        }
        match self.frame {
            Some(frame) if column.len() != frame.row_count() => {
                let (count, rows) = (column.len(), frame.row_count());
                if count == 1 {
                    return Ok(vector::repeated(column, rows));
                }
                Err(Code::Expression
                    .error(format!("`{expr}` has {count} values, but `{}` has {rows} rows", frame.name))
                    .at(expr.span)
                    .hint("values are never recycled; to keep some rows' values, write `ifelse(condition, x, NA)`"))
            }
            _ => Ok(column),
        }
    }

    /// The rows where a condition is true.
    pub fn rows_where(&self, condition: &Expr) -> Result<Vec<u32>> {
        let column = self.column(condition)?;
        let is_flag = |value: &f64| *value == 0.0 || *value == 1.0 || is_missing(*value);
        match &column {
            Column::Logical(values) => Ok(vector::true_rows(values)),
            Column::Number(values) if values.iter().all(is_flag) => Ok(vector::true_rows(values)),
            _ => Err(Code::Expression
                .error(format!("expected a condition, but `{condition}` gives {}", column.kind()))
                .at(condition.span)
                .hint("compare it with something, as in `x > 0` or `x == \"yes\"`")),
        }
    }

    /// One value for each group, in linear time: summaries work within the groups.
    pub fn per_group(&self, expr: &Expr, groups: &Groups) -> Result<Column> {
        let column = Env { groups: Some(groups), ..*self }.column(expr)?;
        let firsts = groups.first_rows();
        let is_same = |row: usize, first: usize| match &column {
            Column::Factor(factor) => factor.codes[row] == factor.codes[first],
            other => other.numbers().is_some_and(|x| x[row] == x[first] || x[row].to_bits() == x[first].to_bits()),
        };
        if groups.ids().iter().enumerate().all(|(row, group)| is_same(row, firsts[*group as usize] as usize)) {
            return Ok(column.take(&firsts));
        }
        Err(Code::Expression
            .error(format!("`{expr}` has more than one value in a group"))
            .at(expr.span)
            .hint(format!("summarise it, as in `mean({expr})` or `first({expr})`")))
    }

    /// Fails when some of the values of `expr` are invalid, and says how many and where.
    pub fn require_valid(&self, values: &[f64], expr: &Expr) -> Result<()> {
        let Some(first) = values.iter().position(|value| vector::is_invalid(*value)) else { return Ok(()) };
        let rows = match values.iter().filter(|value| vector::is_invalid(**value)).count() {
            _ if values.len() == 1 => String::new(),
            1 => format!(" in {}", self.describe_row(first, values.len())),
            count => format!(" in {count} rows, first in {}", self.describe_row(first, values.len())),
        };
        Err(Code::NotFinite
            .error(format!("`{expr}` is infinite or undefined{rows}"))
            .at(expr.span)
            .hint("`log(0)`, `log(-1)` and `1/0` are not missing values")
            .hint("leave those rows out with `subset`, or guard them, as in `ifelse(x > 0, log(x), NA)`"))
    }

    pub(super) fn require_valid_column(&self, column: &Column, expr: &Expr) -> Result<()> {
        column.numbers().map_or(Ok(()), |values| self.require_valid(values, expr))
    }

    /// One of `count` values, as a row of the frame if they can be its rows.
    pub(super) fn describe_row(&self, row: usize, count: usize) -> String {
        match self.frame {
            Some(frame) if frame.row_count() == count => frame.rows().describe(row),
            _ => format!("row {}", row + 1),
        }
    }
}

/// The numbers or logical values that `expr` gave.
pub fn numbers_of(value: Value, expr: &Expr) -> Result<Numbers> {
    let (kind, hint) = match value.into_column().at(expr.span)? {
        Column::Number(values) | Column::Logical(values) => return Ok(values),
        Column::Date(_) => ("a date", "use `year()`, `month()`, or `as.numeric()` for days since 1970"),
        Column::Factor(_) if matches!(expr.kind, ExprKind::Text(_)) => ("text", "a column's name takes no quotes"),
        Column::Factor(_) => ("text or a factor", "compare it with one of its values, as in `x == \"yes\"`"),
    };
    Err(Code::Expression.error(format!("expected numbers, but `{expr}` is {kind}")).at(expr.span).hint(hint))
}

/// The rows that `index` picks out of `count`. A missing condition picks nothing, as in a subset.
pub fn picked_rows(env: &Env, index: &Expr, count: usize) -> Result<Vec<u32>> {
    let rows = env.for_data().values(index)?;
    let is_condition = matches!(rows, Column::Logical(_));
    let rows = numbers_of(Value::Column(rows), index)?;
    env.require_valid(&rows, index)?;
    if is_condition {
        if rows.len() != count {
            return Err(Code::Expression
                .error(format!("this condition has {} values, to pick among {count}", rows.len()))
                .hint("both must come from the same data set"));
        }
        return Ok(vector::true_rows(&rows));
    }
    let position = |&row: &f64| match row {
        _ if is_missing(row) => Ok(MISSING_CODE),
        _ if row.fract() == 0.0 && (1.0..=count as f64).contains(&row) => Ok(row as u32 - 1),
        _ => Err(Code::Expression
            .error(format!("there is no row {row}: rows run from 1 to {count}"))
            .hint("to pick rows by a 0/1 column, compare it: `x[d == 1]`")),
    };
    rows.iter().map(position).collect()
}
