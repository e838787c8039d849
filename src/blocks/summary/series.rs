//! A column or an expression to summarise, with its wording.

use std::sync::Arc;

use crate::blocks::Context;
use crate::diagnostic::{At, Code, Result};
use crate::document::body::Field;
use crate::exhibit::{label, number};
use crate::expr::{Env, Scope, statistics};
use crate::frame::{Cell, Codebook, Column, Frame, MISSING, MISSING_CODE, Unusable, Variable};
use crate::model::written_out;
use crate::syntax::{BinaryOp, Expr};

/// Text with more labels than this is counted, not listed.
pub const MOST_LEVELS: usize = 20;

#[derive(Clone)]
pub struct Series {
    /// As typed.
    pub name: String,
    /// From the codebook, with any units.
    pub label: String,
    pub column: Column,
    pub codebook: Arc<Codebook>,
    /// Whether the column could not be read, and holds the file's raw text. Its labels are then not listed.
    pub is_as_typed: bool,
}

impl Series {
    /// Reports every item that fails.
    pub fn list(field: &Field, frame: &Frame, context: &Context) -> Result<Vec<Series>> {
        let items = field.list()?;
        if items.is_empty() {
            return Err(Code::InvalidValue.error("expected at least one variable").at(field.span));
        }
        let exprs = context.all(items.iter().map(|item| Series::expressions(item, frame, context.scope())))?.concat();
        Variable::load_together(exprs.iter().flat_map(Expr::names).filter_map(|name| frame.get_in_any_case(&name)))?;
        context.all(exprs.into_iter().map(|expr| Series::of(&expr, frame, context.scope()).at(expr.span)))
    }

    /// Several, for a list of terms, a picker or a run. An interaction among them is a product.
    fn expressions(item: &Field, frame: &Frame, scope: &dyn Scope) -> Result<Vec<Expr>> {
        // A column's name needs no backticks here.
        let is_column = |name: &String| frame.get(name).is_some();
        let expr = match item.text().ok().map(|text| text.value).filter(is_column) {
            Some(name) => Expr { span: item.span, ..Expr::name(name) },
            None => item.expr()?,
        };
        let product = |term: &Expr| {
            let variables = term.operands(BinaryOp::Colon).into_iter().cloned();
            variables.reduce(|left, right| Expr::binary(BinaryOp::Multiply, left, right))
        };
        Ok(written_out(&expr, frame, scope)?.map_or(vec![expr], |terms| terms.iter().filter_map(product).collect()))
    }

    fn of(expr: &Expr, frame: &Frame, scope: &dyn Scope) -> Result<Series> {
        let env = Env::new(scope, Some(frame));
        let column = env.column(expr)?;
        column.numbers().map_or(Ok(()), |values| env.require_valid(values, expr))?;
        let name = expr.as_name().map_or(expr.to_string(), |name| name.to_string());
        let codebook = label::column_of(expr, frame).map(|it| it.codebook.clone()).unwrap_or_default();
        Ok(Series { name, label: label::with_units(expr, frame), column, codebook, is_as_typed: false })
    }

    fn named(variable: &Variable, column: Column, frame: &Frame) -> Series {
        let label = label::with_units(&Expr::name(variable.name.clone()), frame);
        let (name, codebook) = (variable.name.to_string(), variable.codebook.clone());
        Series { name, label, column, codebook, is_as_typed: false }
    }

    /// The first `most` columns. One that cannot be used is taken as typed if `will_do` says so.
    pub fn all(frame: &Frame, most: usize, will_do: fn(&Unusable) -> bool) -> Result<Vec<Series>> {
        let variables = frame.variables().iter().take(most);
        Variable::load_together(variables.clone())?;
        let series = |variable: &Variable| match variable.made() {
            Ok(column) => Ok(Series::named(variable, column, frame)),
            Err(unusable) => match unusable.as_typed.clone().filter(|_| will_do(&unusable)) {
                Some(typed) => {
                    Ok(Series { is_as_typed: true, ..Series::named(variable, Column::Factor(typed), frame) })
                }
                None => Err(unusable.error.hint("or list the columns to show in `of`")),
            },
        };
        variables.map(series).collect()
    }

    /// Text becomes a 0 or 1 for each of its labels, whose mean is the label's share.
    pub fn numeric(series: Vec<Series>) -> Result<Vec<Series>> {
        let mut numeric = Vec::new();
        for one in series {
            if one.column.numbers().is_some() {
                numeric.push(one);
                continue;
            }
            let factor = one.column.to_factor();
            if factor.levels.len() > MOST_LEVELS {
                let error = format!("`{}` holds text with {} labels, so it has no mean", one.name, factor.levels.len());
                return Err(Code::InvalidValue.error(error).hint("to count the rows with each label, put it in `by`"));
            }
            for (level, cell) in (0..).zip(factor.levels.iter()) {
                let dummy = |code: &u32| if *code == MISSING_CODE { MISSING } else { f64::from(*code == level) };
                let column = Column::Logical(Arc::new(factor.codes.iter().map(dummy).collect()));
                numeric.push(Series {
                    label: format!("{}: {}", one.label, one.level_name(cell)),
                    column,
                    ..one.clone()
                });
            }
        }
        Ok(numeric)
    }

    pub fn level_name(&self, level: &Cell) -> String {
        match (self.codebook.level_name(level), level) {
            (Some(name), _) => name.into(),
            (None, Cell::Number(value)) => number::fixed(*value, exact_decimals(*value)),
            (None, _) => level.to_string(),
        }
    }

    /// Empty for text.
    pub fn values(&self) -> &[f64] {
        self.column.numbers().map_or(&[], |values| values)
    }

    /// Four significant digits of its mean or spread, or three for a share.
    pub fn decimals(&self) -> usize {
        let present = Vec::from_iter(self.values().iter().copied().filter(|value| !value.is_nan()));
        let size = statistics::mean(&present).abs().max(statistics::standard_deviation(&present));
        if size.is_normal() {
            number::decimals_for(size, 4).min(number::decimals_for(size, 3).max(3)).min(12)
        } else {
            0
        }
    }
}

/// The fewest decimals that spell a value, allowing for its having been stored in single precision.
pub fn exact_decimals(value: f64) -> usize {
    let spelled = if f64::from(value as f32) == value && value.fract() != 0.0 {
        (value as f32).to_string()
    } else {
        format!("{value:.12}").trim_end_matches('0').into()
    };
    spelled.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(12))
}
