//! What an expression evaluates to.

use std::sync::Arc;

use super::{Estimate, Fitted, ModelGroup, TermList, Test};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Cell, Column, Frame};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub enum Value {
    /// A scalar is a column of one row.
    Column(Column),
    Estimate(Estimate),
    Frame(Arc<Frame>),
    Model(Arc<dyn Fitted>),
    Test(Test),
    Terms(Arc<TermList>),
    Models(Arc<ModelGroup>),
}

impl Value {
    pub fn number(value: f64) -> Value {
        Value::numbers(vec![value])
    }

    pub fn numbers(values: impl Into<Arc<Vec<f64>>>) -> Value {
        Value::Column(Column::Number(values.into()))
    }

    pub fn logicals(values: impl Into<Arc<Vec<f64>>>) -> Value {
        Value::Column(Column::Logical(values.into()))
    }

    pub fn logical(value: bool) -> Value {
        Value::logicals(vec![f64::from(value)])
    }

    pub fn text(text: impl Into<Arc<str>>) -> Value {
        Value::Column(Column::from_cells(&[Cell::Text(text.into())]))
    }

    /// The value of a single number, logical or estimate. It may be missing, or not finite.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Estimate(estimate) => Some(estimate.value),
            Value::Column(Column::Number(values) | Column::Logical(values)) if values.len() == 1 => Some(values[0]),
            _ => None,
        }
    }

    pub fn to_number(&self) -> Result<f64> {
        self.as_number().ok_or_else(|| self.mismatch("one number"))
    }

    /// An estimate becomes its value.
    pub fn into_column(self) -> Result<Column> {
        match self {
            Value::Column(column) => Ok(column),
            Value::Estimate(estimate) => Ok(Column::from_numbers(vec![estimate.value])),
            other => Err(other.mismatch("values")),
        }
    }

    /// The error for finding this where `expected` should be.
    pub fn mismatch(&self, expected: &str) -> Diagnostic {
        let (found, hint) = match self {
            Value::Estimate(_) => ("a number".into(), None),
            Value::Column(column) if column.len() == 1 => (kind_of(column)[0].into(), None),
            Value::Column(column) => (
                format!("{} {}", column.len(), kind_of(column)[1]),
                expected
                    .starts_with("one ")
                    .then(|| "summarise them, as in `mean(x)`, or pick one, as in `x[1]`".into()),
            ),
            Value::Frame(frame) => {
                let name = &frame.name;
                (format!("the data set `{name}`"), Some(format!("a column is `{name}$x`, and its size `nrow({name})`")))
            }
            Value::Model(model) => {
                let name = model.name();
                (format!("the model `{name}`"), Some(format!("a coefficient is `{name}[x]`, and its fit `r2({name})`")))
            }
            Value::Terms(list) => (
                format!("the list of terms `{}`", list.name),
                Some(format!("it stands where a term does, as in `y ~ x + {}`, and not inside one", list.name)),
            ),
            Value::Models(group) => (
                format!("the {} models of `{}`", group.models.len(), group.name),
                Some(format!("name one, such as `{}`", group.models[0].name())),
            ),
            Value::Test(_) => ("a test".into(), Some("read a test with `pvalue(…)` or `statistic(…)`".into())),
        };
        Diagnostic {
            hints: Vec::from_iter(hint),
            ..Code::Expression.error(format!("expected {expected}, found {found}"))
        }
    }
}

/// What one of a column's values is called, and several.
fn kind_of(column: &Column) -> [&'static str; 2] {
    match column {
        Column::Number(_) => ["a number", "numbers"],
        Column::Logical(_) => ["a logical value", "logical values"],
        Column::Date(_) => ["a date", "dates"],
        Column::Factor(factor) if matches!(factor.levels.first(), Some(Cell::Text(_))) => ["text", "text values"],
        Column::Factor(_) => ["a factor's level", "values of a factor"],
    }
}
