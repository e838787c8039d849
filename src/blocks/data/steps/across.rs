//! `across`: one expression for many columns.

use std::sync::Arc;

use super::columns::chosen;
use super::keys::{ACROSS_COLUMNS, ACROSS_PREFIX, ACROSS_SUFFIX, ACROSS_VALUE};
use super::shared::{NewColumn, affix, reserve};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::Map;
use crate::expr::Env;
use crate::frame::{Frame, Variable};
use crate::model::lagged_columns;
use crate::syntax::Expr;

/// Stands for each column in turn.
const COLUMN: &str = ".x";

#[derive(Clone, Debug)]
pub struct Across {
    /// As in `select`.
    pub columns: Vec<Spanned<String>>,
    value: Expr,
    prefix: String,
    suffix: String,
}

impl Across {
    pub fn parse(map: &Map) -> Result<Across> {
        let (columns, value) = (ACROSS_COLUMNS.value(map)?, ACROSS_VALUE.value(map)?);
        if !value.names().iter().any(|name| &**name == COLUMN) {
            let error = Code::DataStep.error(format!("`value` must use `{COLUMN}`, which stands for each column"));
            return Err(error.at(value.span).hint(format!("write it as in `value: log({COLUMN})`")));
        }
        Ok(Across { columns, value, prefix: affix(&ACROSS_PREFIX, map)?, suffix: affix(&ACROSS_SUFFIX, map)? })
    }

    /// One for each of [`Across::columns`].
    pub fn new_columns(&self, frame: &Frame) -> Result<Vec<NewColumn>> {
        let new_column = |variable: &Variable| {
            let name = format!("{}{}{}", self.prefix, variable.name, self.suffix);
            if *name != *variable.name && frame.get(&name).is_some() {
                let error = Code::Duplicate.error(format!("there would be two columns named `{name}`"));
                return Err(error.hint("choose another `prefix` or `suffix`"));
            }
            let value = self.value.rewrite(&mut |part| {
                let is_column = part.as_name().is_some_and(|name| &**name == COLUMN);
                is_column.then(|| Expr { span: part.span, ..Expr::name(variable.name.clone()) })
            });
            Ok((Spanned::new(name, value.span), value))
        };
        chosen(frame, &self.columns)?.into_iter().map(new_column).collect()
    }

    /// Every value is computed before any column is replaced.
    pub fn run(&self, frame: &Frame, env: Env) -> Result<Frame> {
        let (sources, columns) = (chosen(frame, &self.columns)?, self.new_columns(frame)?);
        reserve(env.scope.control(), frame.row_count() as f64, columns.len(), "the result of `across`")?;
        Variable::load_together(sources.iter().copied())?;
        let replaces = self.prefix.is_empty() && self.suffix.is_empty();
        let mut result = frame.clone();
        for ((name, expr), source) in columns.iter().zip(&sources) {
            let column = env.column(expr).map_err(|error| error.hint(format!("`{COLUMN}` is `{}`", source.name)));
            let mut variable = Variable::new(name.value.as_str(), column.at(expr.span)?);
            variable.lagged = lagged_columns(expr, &name.value, frame);
            // What reads a column that is gone cannot be followed back.
            if !replaces {
                variable.derivation = env.freeze(expr).at(expr.span)?.map(Arc::new);
            }
            result.insert(variable);
        }
        Ok(result)
    }
}
