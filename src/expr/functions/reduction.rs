//! Hands a summary the complete rows of its arguments, all at once or group by group.

use std::sync::Arc;

use crate::diagnostic::{At, Code, Result};
use crate::expr::call::Call;
use crate::expr::env::{numbers_of, picked_rows};
use crate::expr::vector::{Numbers, concatenate, map_levels};
use crate::expr::{Env, Groups, Purpose, Value};
use crate::frame::{Column, MISSING, MISSING_CODE, is_missing};
use crate::syntax::{Expr, ExprKind};

/// A summary's arguments, evaluated.
pub struct Inputs<'a> {
    pub exprs: Vec<&'a Expr>,
    pub columns: Vec<Column>,
    /// The groups of the values, and of the rows that get their results. These differ after `x[condition]`.
    pub groups: Option<(Groups, Groups)>,
    pub skips_missing: bool,
    /// The result where there are rows and every one is missing.
    pub of_no_values: f64,
}

impl<'a> Inputs<'a> {
    pub fn of(call: &Call<'a>, parameters: &[&str]) -> Result<Inputs<'a>> {
        let exprs = parameters.iter().map(|parameter| call.expr(parameter)).collect::<Result<_>>()?;
        let inputs = Inputs::unchecked(call, exprs)?.valid(call)?;
        match &inputs.columns[..] {
            [x, y] if x.len() != y.len() => {
                Err(call.misuse(&format!("cannot pair {} values with {}", x.len(), y.len())))
            }
            _ => Ok(inputs),
        }
    }

    /// All the arguments as one column.
    pub fn of_rest(call: &Call<'a>) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::unchecked(call, call.rest.iter().map(|part| &part.value).collect())?.valid(call)?;
        match inputs.columns.len() {
            0 => return Err(call.misuse("needs at least one value")),
            1 => {}
            _ if inputs.groups.is_some()
                || (call.env.purpose == Purpose::Data && inputs.columns.iter().any(|x| x.len() > 1)) =>
            {
                return Err(Code::Expression
                    .error(format!("`{}` would pool all these rows into one value", call.function.name))
                    .hint("to work row by row, use `pmin`, `pmax` or an operator; to pool them, wrap them in `c()`"));
            }
            _ => inputs.columns = vec![concatenate(&inputs.columns)?],
        }
        Ok(inputs)
    }

    pub fn unchecked(call: &Call<'a>, exprs: Vec<&'a Expr>) -> Result<Inputs<'a>> {
        let is_grouped = call.optional("by").is_some() || exprs.iter().any(|expr| call.env.reads_frame(expr));
        let mut groups = if is_grouped { call.groups()?.map(|groups| (groups.clone(), groups)) } else { None };
        let env = Env { is_summarised: groups.is_none(), ..call.env };
        let mut columns = Vec::with_capacity(exprs.len());
        for expr in &exprs {
            columns.push(match (&expr.kind, &mut groups) {
                (ExprKind::Index(target, condition), Some((of_values, of_rows))) => {
                    let whole = env.values(target)?;
                    of_rows.require_rows(whole.len()).at(target.span)?;
                    if !matches!(env.values(condition)?, Column::Logical(_)) {
                        return Err(Code::Expression
                            .error("within groups, `[ ]` takes a condition")
                            .at(condition.span));
                    }
                    let rows = picked_rows(&env, condition, whole.len())?;
                    *of_values = of_rows.take(&rows);
                    whole.take(&rows)
                }
                _ => env.values(expr)?,
            });
        }
        Ok(Inputs { exprs, columns, groups, skips_missing: call.flag("na.rm", true)?, of_no_values: MISSING })
    }

    fn valid(self, call: &Call) -> Result<Self> {
        for (column, expr) in self.columns.iter().zip(&self.exprs) {
            call.env.require_valid_column(column, expr)?;
        }
        Ok(self)
    }

    /// Dates as days, and levels as their positions.
    pub fn coded(mut self) -> Self {
        let mut index = -1.0;
        let mut next_index = |_: &_| {
            index += 1.0;
            index
        };
        self.columns[0] = Column::Number(match &self.columns[0] {
            Column::Factor(factor) => map_levels(factor, &mut next_index),
            Column::Number(values) | Column::Logical(values) | Column::Date(values) => values.clone(),
        });
        self
    }

    pub fn reduce(self, summarise: impl Fn(&[&[f64]]) -> f64) -> Result<Value> {
        Ok(Value::numbers(self.reduced(&summarise)?))
    }

    /// For a summary whose result is a date when the values are.
    pub fn reduce_in_kind(self, summarise: impl Fn(&[f64]) -> f64) -> Result<Value> {
        match self.columns[0] {
            Column::Date(_) => Ok(Value::Column(Column::Date(self.coded().reduced(&|x| summarise(x[0]))?))),
            _ => self.reduce(|x| summarise(x[0])),
        }
    }

    /// For a summary whose result is one of the values, of whatever type.
    pub fn pick(self, pick: fn(&[f64]) -> Option<f64>) -> Result<Value> {
        let Column::Factor(mut factor) = self.columns[0].clone() else {
            return self.reduce_in_kind(|x| pick(x).unwrap_or(MISSING));
        };
        let indices = self.coded().reduced(&|x| pick(x[0]).unwrap_or(MISSING))?;
        factor.codes = Arc::new(indices.iter().map(|&x| if is_missing(x) { MISSING_CODE } else { x as u32 }).collect());
        Ok(Value::Column(Column::Factor(factor)))
    }

    /// `summarise` sees only the rows that are complete.
    pub fn reduced(self, summarise: &dyn Fn(&[&[f64]]) -> f64) -> Result<Numbers> {
        let numbers = |(column, expr): (Column, &&Expr)| numbers_of(Value::Column(column), expr);
        let columns = self.columns.into_iter().zip(&self.exprs).map(numbers).collect::<Result<Vec<_>>>()?;
        let is_complete = |row: &usize| columns.iter().all(|column| !is_missing(column[*row]));
        let mut kept = vec![Vec::new(); columns.len()];
        let mut of_rows = |rows: &mut dyn ExactSizeIterator<Item = usize>| {
            let count = rows.len();
            kept.iter_mut().for_each(Vec::clear);
            for row in rows.filter(is_complete) {
                kept.iter_mut().zip(&columns).for_each(|(kept, column)| kept.push(column[row]));
            }
            let slices = [&kept[0][..], &kept[kept.len() - 1]];
            match slices[0].len() {
                present if present == count => summarise(&slices),
                _ if !self.skips_missing => MISSING,
                0 => self.of_no_values,
                _ => summarise(&slices),
            }
        };
        let Some((of_values, of_results)) = self.groups else {
            let is_whole = columns.iter().all(|column| !column.iter().any(|value| is_missing(*value)));
            let slices = [&columns[0][..], &columns[columns.len() - 1]];
            return Ok(Arc::new(vec![if is_whole { summarise(&slices) } else { of_rows(&mut (0..slices[0].len())) }]));
        };
        of_values.require_rows(columns[0].len())?;
        let mut results = Vec::with_capacity(of_values.count());
        of_values.visit(|rows| {
            results.push(of_rows(&mut rows.iter().map(|row| *row as usize)));
            Ok(())
        })?;
        Ok(Arc::new(of_results.ids().iter().map(|id| results.get(*id as usize).copied().unwrap_or(MISSING)).collect()))
    }
}
