//! Expressions as R code that means the same.

use std::sync::Arc;

use super::script::{Made, Site};
use super::{Attempt, spelling};
use crate::expr::{Env, Value};
use crate::frame::{Column, Frame, Variable};
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// A data set as repgen has it, and as the script does.
#[derive(Clone)]
pub struct Table {
    pub frame: Arc<Frame>,
    pub made: Made,
}

impl Table {
    pub fn usable(&self, column: &str) -> Attempt<()> {
        self.made.lost.get(column).map_or(Ok(()), |_| Err(format!("depends on the column {column}, which is skipped")))
    }
}

#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub site: Site<'a>,
    pub table: Option<&'a Table>,
    /// Whether the code runs on one group's rows at a time, whose numbers are `.rows`.
    pub is_grouped: bool,
    /// Parts that the script has already made into columns.
    pub columns: &'a [(Expr, String)],
}

impl<'a> Translator<'a> {
    pub fn new(site: Site<'a>, table: Option<&'a Table>) -> Translator<'a> {
        Translator { site, table, is_grouped: false, columns: &[] }
    }

    pub fn in_groups(self) -> Translator<'a> {
        Translator { is_grouped: true, ..self }
    }

    /// Only its type is used: no value computed here enters the script's own calculation.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        Env::new(self.site.context.scope(), self.table.map(|table| &*table.frame)).evaluate(expr).ok()
    }

    pub fn is_text(&self, expr: &Expr) -> bool {
        matches!(self.value(expr), Some(Value::Column(Column::Factor(_))))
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
        self.site.context.scope().lookup(name).ok().flatten()
    }

    /// The column that a name means, if it means one.
    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        let frame = &self.table?.frame;
        frame.get(name).or_else(|| frame.get_in_any_case(name).filter(|_| name != "pi" && self.outside(name).is_none()))
    }

    /// The table's name, for code that runs inside it.
    pub fn rows(&self) -> Attempt<String> {
        Ok(self.unhidden(&self.table.ok_or("counts or groups rows outside a data set")?.made.name))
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
            Some(table) if may_read => format!("with({}, {code})", table.made.name),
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
            ExprKind::Number(value) => spelling::number(*value),
            ExprKind::Text(text) => spelling::text(text),
            ExprKind::Logical(_) | ExprKind::Missing => expr.to_string(),
            ExprKind::Name(name) => self.name(expr, name)?,
            ExprKind::Parens(inner) => format!("({})", self.code(inner)?),
            ExprKind::Unary(op, operand) => format!("{}{}", op.symbol(), self.code(operand)?),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right)?,
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments)?,
            ExprKind::Index(target, index) => self.indexed(expr, target, index)?,
            ExprKind::Member(target, name) => self.in_group(expr, self.member(target, name)?),
        })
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

    /// Narrows values from outside the table to the rows of the group.
    pub fn in_group(&self, expr: &Expr, code: String) -> String {
        if self.is_grouped && self.fills_rows(expr) { format!("{code}[.rows]") } else { code }
    }

    fn name(&self, expr: &Expr, name: &str) -> Attempt<String> {
        if let (Some(table), Some(variable)) = (self.table, self.variable(name)) {
            return table.usable(&variable.name).map(|()| spelling::name(&variable.name));
        }
        Ok(match name {
            _ if self.outside(name).is_some() => self.in_group(expr, self.unhidden(&self.site.need(name)?.name)),
            "T" | "true" | "True" => "TRUE".into(),
            "F" | "false" | "False" => "FALSE".into(),
            _ => spelling::name(name),
        })
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Attempt<String> {
        use BinaryOp::*;
        let is_literal = |side: &Expr| matches!(side.kind, ExprKind::Text(_) | ExprKind::Number(_));
        let (left_code, right_code) = match op {
            Less | LessOrEqual | Greater | GreaterOrEqual if self.is_text(left) && self.is_text(right) => {
                return Err("orders text, which R does by the locale".into());
            }
            // R compares two factors only if their levels are the same.
            Equal | NotEqual if !is_literal(left) && !is_literal(right) => (self.labels(left)?, self.labels(right)?),
            In if matches!(self.value(left), Some(Value::Column(Column::Date(_)))) => {
                (self.code(left)?, format!("as.Date({})", self.code(right)?))
            }
            _ => (self.code(left)?, self.code(right)?),
        };
        let space = if matches!(op, Divide | Power | Colon | Modulo | FloorDivide) { "" } else { " " };
        Ok(format!("{left_code}{space}{}{space}{right_code}", op.symbol()))
    }

    fn member(&self, target: &Expr, name: &str) -> Attempt<String> {
        let (data, Some(Value::Frame(frame))) =
            (target.to_string(), target.as_name().and_then(|name| self.outside(name)))
        else {
            return Err(format!("reads a column of {target}, which is not a data set's name"));
        };
        let table = Table { frame, made: self.site.need(&data)? };
        let column = table.frame.get_in_any_case(name).map_or(name, |variable| &variable.name);
        table.usable(column)?;
        Ok(format!("{}${}", self.unhidden(&table.made.name), spelling::name(column)))
    }

    fn indexed(&self, expr: &Expr, target: &Expr, index: &Expr) -> Attempt<String> {
        if self.is_estimate(expr) {
            let owner = if let ExprKind::Call(_, arguments) = &target.kind { &arguments[0].value } else { target };
            return Ok(self.coefficients(owner, index)?.remove(0));
        }
        let is_condition = matches!(self.value(index), Some(Value::Column(Column::Logical(_))));
        let (target, index) = (self.operand(target)?, self.code(index)?);
        Ok(if is_condition { format!("{target}[which({index})]") } else { format!("{target}[{index}]") })
    }
}
