//! What an expression evaluates to, and the scope that names such values. The two are defined by each other: a value
//! may be a model, and a model needs a scope to fit its first stage or to forecast.

use std::sync::Arc;

use super::fitted::Fitted;
use super::forecast::{Forecast, ForecastRequest, Timing};
use super::test::Test;
use super::uncertain::Estimate;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::frame::{Cell, Column, Frame};
use crate::syntax::Expr;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub enum Value {
    /// A scalar is a column of one row.
    Column(Column),
    Estimate(Estimate),
    Frame(Arc<Frame>),
    Model(Arc<dyn ModelValue>),
    Test(Test),
    Terms(Arc<TermList>),
    Models(Arc<ModelGroup>),
}

/// An entry of a `{terms}` block.
#[derive(Debug)]
pub struct TermList {
    pub name: Arc<str>,
    /// As typed. Its spans count from that block's body.
    pub terms: Expr,
    /// The other lists that it names.
    pub nested: Vec<Arc<TermList>>,
    /// How many names it has once those are written out.
    pub size: usize,
}

/// The models that `each` makes.
#[derive(Debug)]
pub struct ModelGroup {
    pub name: Arc<str>,
    /// One or more.
    pub models: Vec<Arc<dyn ModelValue>>,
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

/// A model as a value.
pub trait ModelValue: Fitted + Instrumented + Serial {
    /// The terms that a list, a picker, a run or a range of lags stands for in its data. `None` for any other terms.
    fn written_out(&self, terms: &Expr, scope: &dyn Scope) -> Result<Option<Vec<Expr>>>;

    /// The prediction for the one row of `at`. `None` with fixed effects, whose uncertainty is not estimated.
    fn prediction(self: Arc<Self>, at: &Frame) -> Option<Estimate>;

    /// The chance of one of an ordered outcome's categories, for each row of `at`.
    fn chances(self: Arc<Self>, category: &str, at: &Frame) -> Result<Vec<Estimate>>;
}

/// What is asked of a model with instruments.
pub trait Instrumented {
    /// The regression of an endogenous regressor on all the exogenous variables, in the model's own sample.
    fn first_stage_model(&self, endogenous: Option<&Expr>, scope: &dyn Scope) -> Result<Arc<dyn ModelValue>>;

    /// The same for the regressand.
    fn reduced_form(&self, scope: &dyn Scope) -> Result<Arc<dyn ModelValue>>;

    fn overidentification(&self, scope: &dyn Scope) -> Result<Test>;

    fn anderson_rubin(&self, null: f64, scope: &dyn Scope) -> Result<Test>;
}

/// What is asked of a model of a time series.
pub trait Serial {
    /// Chow's test after the period or in the rows `at`, or else the largest such test.
    fn break_test(&self, at: Option<&Expr>, trim: f64, timing: Timing, scope: &dyn Scope) -> Result<Test>;

    fn forecast(self: Arc<Self>, request: &ForecastRequest, scope: &dyn Scope) -> Result<Forecast>;

    /// How much the regressand differs this many periods after a lasting rise of 1 in `x`, or else in the long run.
    fn cumulative(self: Arc<Self>, x: &Expr, periods: Option<i32>) -> Result<Estimate>;
}

/// Gives `slope(model, variable, level)`.
pub type SlopeFinder = fn(Arc<dyn Fitted>, &Spanned<String>, Option<&str>) -> Result<Estimate>;

/// The names that an expression sees besides the columns of its frame.
pub trait Scope {
    /// `None` when nothing has that name.
    fn lookup(&self, name: &str) -> Result<Option<Value>>;
    /// What `lookup` knows, for suggestions. Ask only on the way to an error.
    fn names(&self) -> Vec<String>;
    fn control(&self) -> &Control;
    /// Slopes need the variables behind a model's terms, which a higher layer finds.
    fn slope_finder(&self) -> Option<SlopeFinder> {
        None
    }
    /// A sentence on one variable of a model, or on its subject.
    fn describe(&self, _model: &Value, _variable: Option<Spanned<String>>) -> Result<String> {
        Err(Code::Expression.error("`describe` gives a sentence, so it can stand only in an inline value"))
    }
    /// The `{terms}` list of this name. Unlike `lookup`, it may be asked of any name without running what that means.
    fn terms(&self, name: &str) -> Result<Option<Arc<TermList>>> {
        Ok(if let Ok(Some(Value::Terms(list))) = self.lookup(name) { Some(list) } else { None })
    }
    /// The expression that a `{compute}` block gives this name.
    fn definition(&self, _name: &str) -> Option<Expr> {
        None
    }
}

/// A scope with no names.
impl Scope for Control {
    fn lookup(&self, _: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    fn control(&self) -> &Control {
        self
    }
}
