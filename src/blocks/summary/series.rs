//! A column or an expression to summarise, with its wording.

use std::sync::Arc;

use crate::blocks::Context;
use crate::diagnostic::{At, Diagnostic, Result};
use crate::document::body::Field;
use crate::exhibit::number;
use crate::expr::{Env, statistics};
use crate::frame::{Cell, Codebook, Column, Frame, MISSING, MISSING_CODE, Unusable, Variable};
use crate::syntax::{Expr, ExprKind};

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
    /// Whether its labels are in doubt, and so must not be counted one by one.
    pub is_as_typed: bool,
}

impl Series {
    /// Reports every item that fails.
    pub fn list(field: &Field, env: Env, context: &Context) -> Result<Vec<Series>> {
        let results = field.list()?.into_iter().map(|item| Series::of(&item, env).at(item.span));
        let series: Vec<Option<Series>> = results.map(|it| it.map_err(|error| context.report(error)).ok()).collect();
        if series.is_empty() {
            return Err(Diagnostic::error("expected at least one variable").at(field.span));
        }
        series.into_iter().collect::<Option<_>>().ok_or_else(Diagnostic::quiet)
    }

    fn of(item: &Field, env: Env) -> Result<Series> {
        // A column's name needs no backticks here.
        let is_column = |name: &String| env.frame.is_some_and(|frame| frame.get(name).is_some());
        let expr = match item.text().ok().map(|text| text.value).filter(is_column) {
            Some(name) => Expr { span: item.span, ..Expr::name(name) },
            None => item.expr()?,
        };
        let column = env.column(&expr)?;
        column.numbers().map_or(Ok(()), |values| env.require_valid(values, &expr))?;
        let named = match &expr.kind {
            ExprKind::Call(function, arguments)
                if matches!(&**function, "factor" | "as.factor") && arguments.len() == 1 =>
            {
                arguments[0].value.as_name()
            }
            _ => expr.as_name(),
        };
        Ok(match named.and_then(|name| env.frame?.get_in_any_case(name)) {
            Some(variable) => Series::named(variable, column),
            None => Series {
                name: expr.to_string(),
                label: expr.to_string(),
                column,
                codebook: Arc::default(),
                is_as_typed: false,
            },
        })
    }

    fn named(variable: &Variable, column: Column) -> Series {
        let units = variable.codebook.units.as_ref().map_or(String::new(), |units| format!(" ({units})"));
        let label = format!("{}{units}", variable.label());
        Series {
            name: variable.name.to_string(),
            label,
            column,
            codebook: variable.codebook.clone(),
            is_as_typed: false,
        }
    }

    /// The first `most` columns. One that cannot be used is taken as typed if `will_do` says so.
    pub fn all(frame: &Frame, most: usize, will_do: fn(&Unusable) -> bool) -> Result<Vec<Series>> {
        let variables = frame.variables().iter().take(most);
        Variable::load_together(variables.clone())?;
        let series = |variable: &Variable| match variable.made() {
            Ok(column) => Ok(Series::named(variable, column)),
            Err(unusable) => match unusable.as_typed.clone().filter(|_| will_do(&unusable)) {
                Some(typed) => Ok(Series { is_as_typed: true, ..Series::named(variable, Column::Factor(typed)) }),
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
                return Err(Diagnostic::error(error).hint("to count the rows with each label, put it in `by`"));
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

    pub fn present(&self) -> Vec<f64> {
        self.values().iter().copied().filter(|value| !value.is_nan()).collect()
    }

    /// Four significant digits of its mean or spread, or three for a share.
    pub fn decimals(&self) -> usize {
        let present = self.present();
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
