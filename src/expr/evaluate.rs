//! Walks the tree: literals, names, `$` and `[ ]`.

use super::calendar::Calendar;
use super::call::Call;
use super::env::{numbers_of, picked_rows};
use super::functions::{self, function_names};
use super::vector::Numbers;
use super::{Env, Purpose, Value, arithmetic, compare, digits, trace};
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::frame::{Column, MISSING, Variable};
use crate::syntax::{BinaryOp, Expr, ExprKind, spell_name};

fn evaluate(env: &Env, expr: &Expr) -> Result<Value> {
    match &expr.kind {
        ExprKind::Number(value) => Ok(Value::number(*value)),
        ExprKind::Text(text) => Ok(Value::text(text.clone())),
        ExprKind::Logical(value) => Ok(Value::logical(*value)),
        ExprKind::Missing => Ok(Value::logicals(vec![MISSING])),
        ExprKind::Name(name) => named(env, name),
        ExprKind::Parens(inner) => env.evaluate(inner),
        ExprKind::Unary(op, operand) => arithmetic::unary(env, *op, operand),
        ExprKind::Binary(BinaryOp::In, left, right) => compare::membership(env, left, right),
        ExprKind::Binary(op, left, right) if op.is_comparison() => compare::comparison(env, *op, left, right),
        ExprKind::Binary(op, left, right) => match functions::as_other_tail(*op, left, right) {
            Some(tail) => env.evaluate(&tail),
            None => arithmetic::binary(env, *op, left, right),
        },
        ExprKind::Call(..) => functions::call(env, expr).map(|value| traced(env, expr, value)),
        ExprKind::Index(target, index) => indexed(env, target, index).map(|value| traced(env, expr, value)),
        ExprKind::Member(target, name) => member(env, target, name).and_then(|variable| column_of(&variable)),
    }
}

/// A single number to report gets back the uncertainty that it lost on its way through a column.
fn traced(env: &Env, expr: &Expr, value: Value) -> Value {
    match &value {
        Value::Column(Column::Number(numbers)) if numbers.len() == 1 && env.purpose != Purpose::Data => {
            trace::as_estimate(env, expr, numbers[0]).map_or(value, Value::Estimate)
        }
        _ => value,
    }
}

impl<'a> Env<'a> {
    /// A value to report: a sum or difference that is only rounding error comes out as 0.
    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        evaluate(self, expr).at(expr.span)
    }

    /// Like [`Env::column`], for a formula's variable: `poly(x, 3)`, frozen or not, gives three columns.
    /// Anything else gives one.
    pub fn columns(&self, expr: &Expr) -> Result<Vec<Column>> {
        match functions::polynomial_columns(&self.for_data(), expr) {
            Some(columns) => columns.at(expr.span),
            None => Ok(vec![self.column(expr)?]),
        }
    }

    /// How a call of `lag`, `lead` or `diff` counts periods here. `None` if it has no `time`.
    pub fn calendar(&self, expr: &Expr) -> Option<Calendar> {
        functions::calendar_of(self, expr)
    }

    /// Whether any name in it may be a column of the frame.
    pub(super) fn reads_frame(&self, expr: &Expr) -> bool {
        let is_column = |name| self.frame.is_some_and(|frame| frame.get_in_any_case(name).is_some());
        expr.parts().any(|part| match &part.kind {
            ExprKind::Name(name) => is_column(name),
            ExprKind::Call(function, _) => functions::follows_rows(function),
            _ => false,
        })
    }

    /// What to print for an expression that gave `value`. An end of a test's interval may rightly be no number.
    pub fn printable(&self, expr: &Expr, value: Value) -> Value {
        let is_end =
            |call: Call| matches!(call.function.name, "low" | "high") && matches!(call.value("x"), Ok(Value::Test(_)));
        match value.as_number() {
            Some(end)
                if !end.is_finite() && functions::call_of(self, expr).and_then(Result::ok).is_some_and(is_end) =>
            {
                Value::text(if end.is_nan() { "∅".into() } else { digits::fixed(end, 0) })
            }
            _ => value,
        }
    }

    /// The column of the frame that a name means, if it means one.
    pub fn variable(&self, name: &str) -> Result<Option<&'a Variable>> {
        let Some(frame) = self.frame else { return Ok(None) };
        match frame.get(name) {
            None if name != "pi" && self.scope.lookup(name)?.is_none() => Ok(frame.get_in_any_case(name)),
            exact => Ok(exact),
        }
    }

    /// The column that the expression is, as opposed to one that it computes.
    pub(super) fn variable_of(&self, expr: &Expr) -> Option<Variable> {
        match &expr.without_parens().kind {
            ExprKind::Name(name) => self.variable(name).ok()?.cloned(),
            ExprKind::Member(target, name) => member(self, target, name).ok(),
            _ => None,
        }
    }

    /// For where only a model or a data set will do, so that a column of the same name does not hide it.
    pub(super) fn object(&self, expr: &Expr) -> Result<Value> {
        let Some(name) = expr.as_name() else { return self.evaluate(expr) };
        match self.scope.lookup(name).at(expr.span)? {
            Some(value) => Ok(value),
            None if self.variable(name)?.is_some() => self.evaluate(expr),
            None => Err(Code::UnknownName
                .error(format!("no model or data set is named `{name}`"))
                .suggest(name, self.scope.names())
                .at(expr.span)),
        }
    }

    pub(super) fn numbers(&self, expr: &Expr) -> Result<Numbers> {
        numbers_of(self.evaluate(expr)?, expr)
    }
}

fn column_of(variable: &Variable) -> Result<Value> {
    variable.column().map(Value::Column)
}

fn named(env: &Env, name: &str) -> Result<Value> {
    if let Some(variable) = env.frame.and_then(|frame| frame.get(name)) {
        return column_of(variable);
    }
    if let Some(value) = env.scope.lookup(name)? {
        return Ok(value);
    }
    match (name, env.frame.and_then(|frame| frame.get_in_any_case(name))) {
        ("pi", _) => Ok(Value::number(std::f64::consts::PI)),
        (_, Some(variable)) => column_of(variable),
        ("T" | "true" | "True", _) => Ok(Value::logical(true)),
        ("F" | "false" | "False", _) => Ok(Value::logical(false)),
        _ => Err(unknown_name(env, name)),
    }
}

fn unknown_name(env: &Env, name: &str) -> Diagnostic {
    let columns = env.frame.iter().flat_map(|frame| frame.variables()).map(|variable| variable.name.to_string());
    let known: Vec<String> = columns.chain(env.scope.names()).collect();
    if let Some(advice) = advice_on(name, &known) {
        return Code::UnknownName.error(format!("no column `{name}`")).hint(advice);
    }
    let mut error = match env.frame {
        Some(_) => Code::UnknownName.error(format!("no column `{name}`")).suggest(name, &known),
        None => Code::UnknownName
            .error(format!("nothing is named `{name}`"))
            .suggest(name, &known)
            .hint(format!("outside a data set, a column is written `DATA${}`", spell_name(name))),
    };
    error.hints.extend(env.frame.and_then(|frame| frame.read_settings.as_ref()?.doubt()));
    let is_level = |variable: &Variable| variable.codebook.levels.iter().any(|(_, level)| level == name);
    if function_names().any(|function| function == name) {
        error.hint(format!("the function is called as `{name}(…)`"))
    } else if env.frame.is_some_and(|frame| frame.variables().iter().any(is_level)) {
        error.hint("a coded column is compared with its numbers, and not with their names")
    } else {
        error
    }
}

/// For Stata's prefixes and system variables, and for a name that a hyphen has cut short.
fn advice_on(name: &str, known: &[String]) -> Option<String> {
    let prefixed = name.split_once('.').filter(|(_, column)| known.iter().any(|other| other == column));
    Some(match (name, prefixed) {
        (_, Some(("i", column))) => format!("write `factor({column})`"),
        (_, Some(("c", column))) => format!("write `{column}`: numbers are continuous unless they are in `factor()`"),
        (_, Some(("L" | "l", column))) => format!("write `lag({column}, time = year, by = firm)`"),
        (_, Some(("F" | "f", column))) => format!("write `lead({column}, time = year, by = firm)`"),
        (_, Some(("D" | "d", column))) => format!("write `I({column} - lag({column}, time = year, by = firm))`"),
        ("_n", _) => "write `row()`".into(),
        ("_N", _) => "write `count()`".into(),
        ("_b" | "_se", _) => "a coefficient of the model `m` is `m[x]`, and its standard error `se(m[x])`".into(),
        (".", _) => "a missing value is found by `is.na(x)`".into(),
        _ => {
            let whole =
                known.iter().find(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('-')))?;
            format!("a hyphen subtracts: put `{whole}` in backticks, or rename it with `_`")
        }
    })
}

fn member(env: &Env, target: &Expr, name: &str) -> Result<Variable> {
    match env.object(target)? {
        Value::Frame(frame) => frame.find(name).cloned(),
        other => Err(other.mismatch("a data set before `$`").at(target.span)),
    }
}

fn indexed(env: &Env, target: &Expr, index: &Expr) -> Result<Value> {
    let is_column = target.as_name().is_some_and(|name| env.frame.is_some_and(|frame| frame.get(name).is_some()));
    let picks_rows = || env.values(index).is_ok_and(|rows| matches!(rows, Column::Logical(_)) || rows.len() == 1);
    let value = match &target.kind {
        ExprKind::Call(function, arguments) if &**function == "coef" && arguments.len() == 1 => match index.kind {
            ExprKind::Number(_) => env.evaluate(target)?,
            _ => env.object(&arguments[0].value)?,
        },
        // A model may share its name with a column, such as that of its fitted values.
        _ if is_column && (matches!(index.kind, ExprKind::Text(_)) || !picks_rows()) => env.object(target)?,
        _ => env.evaluate(target)?,
    };
    let column = match value {
        Value::Model(model) => return functions::coefficient(&model, index).map(Value::Estimate).at(index.span),
        other => other.into_column().at(target.span)?,
    };
    if let Some(groups) = env.groups.filter(|_| env.reads_frame(target)) {
        return groups.only_where(&column, &env.values(index)?).map(Value::Column);
    }
    Ok(Value::Column(column.take(&picked_rows(env, index, column.len()).at(index.span)?)))
}
