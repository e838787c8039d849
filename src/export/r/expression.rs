//! Expressions as R code that means the same.

use std::sync::Arc;

use super::script::{Attempt, RObject, Site};
use crate::expr::{Arguments, Env, Periods, Value, as_other_tail, is_typed_day, literal};
use crate::frame::period::MONTHS;
use crate::frame::{Column, Frame, Variable, as_written};
use crate::syntax::{BinaryOp, Expr, ExprKind, r};

/// A data set as repgen has it, and as the script does.
#[derive(Clone)]
pub struct DataFrame {
    pub frame: Arc<Frame>,
    pub object: RObject,
}

impl DataFrame {
    /// Writes the code for it, if that is not yet in the script.
    pub fn needed(frame: &Arc<Frame>, site: Site) -> Attempt<DataFrame> {
        Ok(DataFrame { frame: frame.clone(), object: site.need_data(frame)? })
    }

    pub fn usable(&self, column: &str) -> Attempt<()> {
        if self.object.skipped_columns.contains(column) {
            return Err(format!("depends on the column {column}, which is skipped"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub site: Site<'a>,
    pub table: Option<&'a DataFrame>,
    /// Whether the code runs on one group's rows at a time, whose numbers are `.rows`.
    pub is_grouped: bool,
    /// Parts that the script has already made into columns.
    pub columns: &'a [(Expr, String)],
}

impl<'a> Translator<'a> {
    pub fn new(site: Site<'a>, table: Option<&'a DataFrame>) -> Translator<'a> {
        Translator { site, table, is_grouped: false, columns: &[] }
    }

    pub fn in_groups(self) -> Translator<'a> {
        Translator { is_grouped: true, ..self }
    }

    /// Where repgen evaluated the expressions.
    pub fn env(&self) -> Env<'a> {
        Env::new(self.site.scope, self.table.map(|table| &*table.frame))
    }

    /// Only its type is used: no value computed here enters the script's own calculation.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        self.env().evaluate(expr).ok()
    }

    pub fn column_of(&self, expr: &Expr) -> Option<Column> {
        self.value(expr)?.into_column().ok()
    }

    pub fn is_text(&self, expr: &Expr) -> bool {
        matches!(self.column_of(expr), Some(Column::Factor(_)))
    }

    /// How many a year has, if it holds months or quarters. Any that are left open count as `default`.
    fn periods_per_year(&self, expr: &Expr, default: u8) -> Option<u8> {
        let column = self.column_of(expr)?;
        Some(Periods::of(&column).or_else(|_| Periods::with_default(&column, Some(default))).ok()??.per_year)
    }

    /// Months and quarters as their first days, and anything else as it is.
    pub fn dates(&self, expr: &Expr) -> Attempt<String> {
        self.first_days(expr, self.periods_per_year(expr, MONTHS))
    }

    fn first_days(&self, expr: &Expr, per_year: Option<u8>) -> Attempt<String> {
        let code = self.code(expr)?;
        Ok(per_year.map_or(code.clone(), |per_year| format!("period_starts({code}, {per_year})")))
    }

    fn is_date(&self, expr: &Expr) -> bool {
        matches!(self.column_of(expr), Some(Column::Date(_)))
    }

    fn has_time_of_day(&self, expr: &Expr) -> bool {
        matches!(self.column_of(expr), Some(Column::Date(days)) if days.iter().any(|days| days.fract().abs() > 0.0))
    }

    pub fn is_estimate(&self, expr: &Expr) -> bool {
        matches!(self.value(expr), Some(Value::Estimate(_)))
    }

    /// Whether it has a value for each row of the table.
    pub fn fills_rows(&self, expr: &Expr) -> bool {
        let count = self.table.map(|table| table.frame.row_count()).filter(|count| *count > 1);
        matches!(self.value(expr), Some(Value::Column(column)) if Some(column.len()) == count)
    }

    /// What the script or the book calls `name`, where it is not a column.
    pub fn outside(&self, name: &str) -> Option<Value> {
        self.site.scope.lookup(name).ok().flatten()
    }

    /// The column that a name means, if it means one.
    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        self.env().variable(name).ok().flatten()
    }

    /// The table's name, for code that runs inside it.
    pub fn rows(&self) -> Attempt<String> {
        Ok(self.unhidden(&self.table.ok_or("counts or groups rows outside a data set")?.object.name))
    }

    /// Inside a table, a column hides a variable of its name.
    pub fn unhidden(&self, name: &str) -> String {
        match self.table.and_then(|table| table.frame.get(name)) {
            Some(_) => format!("get(\"{name}\", environment(conclude))"),
            None => name.to_owned(),
        }
    }

    /// Code that runs outside the table.
    pub fn standalone(&self, expr: &Expr) -> Attempt<String> {
        let code = self.code(expr)?;
        let is_column = |word: &str| self.table.is_some_and(|table| table.frame.get(word).is_some());
        // Every other piece between quotes is text.
        let mut words =
            code.split('"').step_by(2).flat_map(|bare| bare.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)));
        let may_read = code.contains(['`', '\\']) || !self.columns.is_empty() || words.any(is_column);
        Ok(match self.table {
            Some(table) if may_read => format!("with({}, {code})", table.object.name),
            _ => code,
        })
    }

    /// Like [`Translator::standalone`], for values that become a column.
    pub fn column(&self, expr: &Expr) -> Attempt<String> {
        let code = self.standalone(expr)?;
        Ok(if self.is_estimate(expr) { format!("as.numeric({code})") } else { code })
    }

    /// Code that runs inside the table.
    pub fn code(&self, expr: &Expr) -> Attempt<String> {
        if let Some((_, column)) = self.columns.iter().find(|(part, _)| part == expr) {
            return Ok(column.clone());
        }
        Ok(match &expr.kind {
            ExprKind::Number(value) => r::number(*value),
            ExprKind::Text(text) => r::text(text),
            ExprKind::Logical(_) | ExprKind::Missing => expr.to_string(),
            ExprKind::Name(name) => self.name(expr, name)?,
            ExprKind::Parens(inner) => format!("({})", self.code(inner)?),
            ExprKind::Unary(op, operand) => format!("{}{}", op.symbol(), self.code(operand)?),
            ExprKind::Binary(op, left, right) => self.binary(expr, *op, left, right)?,
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments)?,
            ExprKind::Index(target, index) => self.indexed(expr, target, index)?,
            ExprKind::Member(target, name) => self.in_group(expr, self.member(target, name)?),
        })
    }

    /// For an argument that may be left out.
    pub fn optional(&self, call: &Arguments, parameter: &str) -> Attempt<Option<String>> {
        call.optional(parameter).map(|value| self.code(value)).transpose()
    }

    pub fn each<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Attempt<Vec<String>> {
        exprs.into_iter().map(|expr| self.code(expr)).collect()
    }

    /// Code that can stand beside any operator.
    pub fn operand(&self, expr: &Expr) -> Attempt<String> {
        let code = self.code(expr)?;
        Ok(if matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Unary(..)) { format!("({code})") } else { code })
    }

    /// A factor as its labels, and anything else as it is.
    pub fn labels(&self, expr: &Expr) -> Attempt<String> {
        let code = self.code(expr)?;
        let is_factor = !matches!(expr.kind, ExprKind::Text(_)) && self.is_text(expr);
        Ok(if is_factor { format!("as.character({code})") } else { code })
    }

    /// Numbers that were stored in single precision as they were written, and anything else as it is.
    pub fn as_written(&self, expr: &Expr) -> Attempt<String> {
        let code = self.code(expr)?;
        let is_single = |value: &f64| !value.is_nan() && as_written(*value) != *value;
        Ok(match self.column_of(expr) {
            Some(Column::Number(values)) if values.iter().any(is_single) => format!("as_written({code})"),
            _ => code,
        })
    }

    /// Narrows values from outside the table to the rows of the group.
    pub fn in_group(&self, expr: &Expr, code: String) -> String {
        if self.is_grouped && self.fills_rows(expr) { format!("{code}[.rows]") } else { code }
    }

    fn name(&self, expr: &Expr, name: &str) -> Attempt<String> {
        if let (Some(table), Some(variable)) = (self.table, self.variable(name)) {
            return table.usable(&variable.name).map(|()| r::name(&variable.name));
        }
        Ok(match name {
            // A parameter, which no block defines.
            _ if let Some(Value::Column(column)) = self.outside(name)
                && !self.site.defines(name) =>
            {
                let mut cells = Vec::from_iter((0..column.len()).map(|row| literal(column.cell(row))));
                let value = if cells.len() == 1 { cells.remove(0) } else { Expr::call("c", cells) };
                self.code(&Expr::detached(ExprKind::Parens(value.into())))?
            }
            _ if self.outside(name).is_some() => self.in_group(expr, self.unhidden(&self.site.need(name)?.name)),
            "T" | "true" | "True" => "TRUE".into(),
            "F" | "false" | "False" => "FALSE".into(),
            _ => r::name(name),
        })
    }

    fn binary(&self, expr: &Expr, op: BinaryOp, left: &Expr, right: &Expr) -> Attempt<String> {
        use BinaryOp::*;
        if let Some(tail) = as_other_tail(op, left, right) {
            return self.code(&tail);
        }
        if op.is_comparison() || op == In {
            return self.comparison(op, left, right);
        }
        let (left_code, symbol, right_code) = (self.code(left)?, op.symbol(), self.code(right)?);
        let is_transformed = |expr| matches!(self.value(expr), Some(Value::Estimate(it)) if it.is_transformed());
        Ok(match op {
            Multiply | Divide if [left, right, expr].into_iter().all(is_transformed) => {
                format!("positive_product(`{symbol}`, {left_code}, {right_code})")
            }
            Subtract if self.is_date(left) && self.is_date(right) => {
                format!("as.numeric(as_time(as.numeric({left_code} - {right_code})))")
            }
            Add | Subtract if self.has_time_of_day(expr) => format!("as_time({left_code} {symbol} {right_code})"),
            // A negative parameter stands here without parentheses.
            Power => format!("{}^{right_code}", self.operand(left)?),
            Divide | Colon | Modulo | FloorDivide => format!("{left_code}{symbol}{right_code}"),
            _ => format!("{left_code} {symbol} {right_code}"),
        })
    }

    pub fn comparison(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Attempt<String> {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::In);
        if !is_equality && self.is_text(left) && self.is_text(right) {
            let is_ordered = |side: &Expr| {
                side.as_name().and_then(|name| self.variable(name)).is_some_and(|it| it.codebook.is_ordered)
            };
            if is_ordered(left) && matches!(right.kind, ExprKind::Text(_)) {
                return Ok(format!("as.ordered({}) {} {}", self.code(left)?, op.symbol(), self.code(right)?));
            }
            let [ours, theirs] = [left, right].map(|side| self.periods_per_year(side, MONTHS));
            if ours.is_some() && theirs.is_some() {
                let per_year = if self.fills_rows(left) { ours } else { theirs };
                let (left, right) = (self.first_days(left, per_year)?, self.first_days(right, per_year)?);
                return Ok(format!("{left} {} {right}", op.symbol()));
            }
            return Err("orders text, which R does by the locale".into());
        }
        let side = |own: &Expr, other: &Expr| match self.is_text(own) {
            true if self.is_date(other) => Ok(format!("as_time({})", self.dates(own)?)),
            // R compares two factors only if their levels are the same.
            true if !matches!(other.kind, ExprKind::Text(_) | ExprKind::Number(_)) => self.labels(own),
            false if is_typed_day(other) && self.has_time_of_day(own) => Ok(format!("as_day({})", self.code(own)?)),
            _ => self.as_written(own),
        };
        Ok(format!("{} {} {}", side(left, right)?, op.symbol(), side(right, left)?))
    }

    fn member(&self, target: &Expr, name: &str) -> Attempt<String> {
        let (data, Some(Value::Frame(frame))) =
            (target.to_string(), target.as_name().and_then(|name| self.outside(name)))
        else {
            return Err(format!("reads a column of {target}, which is not a data set's name"));
        };
        let table = DataFrame { frame, object: self.site.need(&data)? };
        let column = table.frame.get_in_any_case(name).map_or(name, |variable| &variable.name);
        table.usable(column)?;
        Ok(format!("{}${}", self.unhidden(&table.object.name), r::name(column)))
    }

    fn indexed(&self, expr: &Expr, target: &Expr, index: &Expr) -> Attempt<String> {
        if self.is_estimate(expr) {
            let owner = match &target.kind {
                ExprKind::Call(function, arguments) if &**function == "coef" => &arguments[0].value,
                _ => target,
            };
            return Ok(self.coefficients(owner, index)?.remove(0));
        }
        let is_condition = matches!(self.value(index), Some(Value::Column(Column::Logical(_))));
        let (target, index) = (self.operand(target)?, self.code(index)?);
        Ok(if is_condition { format!("{target}[which({index})]") } else { format!("{target}[{index}]") })
    }
}
