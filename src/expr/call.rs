//! Functions, and the calls whose arguments are matched to their parameters.

use std::cell::OnceCell;
use std::ops::Deref;

use super::vector::{Numbers, as_factor, common_length, repeated};
use super::{Env, Groups, Value};
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::frame::{Cell, Column, Factor};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub kind: Kind,
    pub run: Run,
}

type Run = fn(&Call) -> Result<Value>;

/// How a function's result depends on the rows, which decides how it is frozen.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Each row's result follows from that row's arguments.
    Rowwise,
    /// Row-wise in `x` once the constants that it takes from all rows are fixed, which this does.
    Calibrated(fn(&Call, Expr) -> Result<Expr>),
    /// Reduces a column to a value. It also takes `by` and `na.rm`.
    Summary,
    /// Takes its arguments whole.
    Whole,
    /// Depends on where a row stands.
    Positional,
    /// It also takes `by`, for one draw a group.
    Draw,
}

impl Function {
    /// A parameter lists its spellings, as in `k|n`. `...` takes further arguments, and `...=` named ones too.
    /// What follows these or `;` must be named.
    pub const fn new(name: &'static str, parameters: &'static [&'static str], kind: Kind, run: Run) -> Function {
        Function { name, parameters, kind, run }
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        let shared: &[&str] = match self.kind {
            Kind::Summary => &[";", "by", "na.rm"],
            Kind::Draw => &[";", "by"],
            _ => &[],
        };
        self.parameters.iter().chain(shared).copied()
    }
}

/// A call's arguments, matched to its function's parameters.
pub struct Arguments<'a> {
    pub function: &'static Function,
    /// By the parameters' first spellings.
    pub bound: Vec<(&'static str, &'a Expr)>,
    /// What `...` took.
    pub rest: Vec<&'a Argument>,
}

/// Arguments are evaluated only when a function asks for them, since some are terms and not values.
pub struct Call<'a> {
    pub env: Env<'a>,
    pub arguments: Arguments<'a>,
    /// If present, a smooth function leaves its slope in each row here.
    pub slopes: Option<OnceCell<Numbers>>,
}

impl<'a> Deref for Call<'a> {
    type Target = Arguments<'a>;

    fn deref(&self) -> &Arguments<'a> {
        &self.arguments
    }
}

fn first_spelling(parameter: &'static str) -> &'static str {
    parameter.bytes().position(|byte| byte == b'|').map_or(parameter, |end| &parameter[..end])
}

impl<'a> Arguments<'a> {
    /// Named arguments take their parameters first, and the others fill what is left in order.
    pub(super) fn bind(function: &'static Function, arguments: &'a [Argument]) -> Result<Arguments<'a>> {
        let mut call = Arguments { function, bound: Vec::with_capacity(arguments.len()), rest: Vec::new() };
        for argument in arguments {
            if let Some(name) = &argument.name {
                call.bind_named(name, argument)?;
            }
        }
        for argument in arguments.iter().filter(|argument| argument.name.is_none()) {
            let positional = function.parameters().take_while(|parameter| *parameter != ";");
            match positional.map(first_spelling).find(|parameter| call.optional(parameter).is_none()) {
                Some("..." | "...=") => call.rest.push(argument),
                Some(parameter) => call.bound.push((parameter, &argument.value)),
                None => return Err(call.misuse("has no place for this argument").at(argument.value.span)),
            }
        }
        Ok(call)
    }

    fn bind_named(&mut self, name: &str, argument: &'a Argument) -> Result<()> {
        let parameters = || self.function.parameters();
        let found = parameters().find(|parameter| parameter.split('|').any(|spelling| spelling == name));
        match found.map(first_spelling) {
            Some(parameter) if self.optional(parameter).is_some() => {
                return Err(self.misuse(&format!("is given `{name}` twice")).at(argument.value.span));
            }
            Some(parameter) => self.bound.push((parameter, &argument.value)),
            None if parameters().any(|parameter| parameter == "...=") => self.rest.push(argument),
            None => {
                let known = parameters().filter(|parameter| parameter.starts_with(char::is_alphabetic));
                return Err(Code::UnknownName
                    .error(format!("`{}` has no argument `{name}`", self.function.name))
                    .suggest(name, known.map(first_spelling))
                    .hint("to compare, write `==`")
                    .at(argument.value.span));
            }
        }
        Ok(())
    }

    /// An error that begins with the function's name, and shows how it is called.
    pub fn misuse(&self, complaint: &str) -> Diagnostic {
        let (mut shown, mut suffix) = (Vec::new(), "");
        for parameter in self.function.parameters() {
            match parameter {
                ";" => suffix = " =",
                "..." | "...=" => {
                    shown.push("…".into());
                    suffix = " =";
                }
                _ => shown.push(format!("{}{suffix}", first_spelling(parameter))),
            }
        }
        let name = self.function.name;
        Code::Expression
            .error(format!("`{name}` {complaint}"))
            .hint(format!("it is called as `{name}({})`", shown.join(", ")))
    }

    pub fn optional(&self, parameter: &str) -> Option<&'a Expr> {
        self.bound.iter().find(|(name, _)| *name == parameter).map(|(_, expr)| *expr)
    }

    pub fn expr(&self, parameter: &str) -> Result<&'a Expr> {
        self.optional(parameter).ok_or_else(|| self.lacks(parameter))
    }

    pub fn lacks(&self, parameter: &str) -> Diagnostic {
        self.misuse(&format!("needs the argument `{parameter}`"))
    }
}

impl Call<'_> {
    pub fn value(&self, parameter: &str) -> Result<Value> {
        self.env.evaluate(self.expr(parameter)?)
    }

    pub fn column(&self, parameter: &str) -> Result<Column> {
        self.env.values(self.expr(parameter)?)
    }

    /// Like [`Call::column`], but invalid numbers are an error.
    pub fn valid_column(&self, parameter: &str) -> Result<Column> {
        self.env.valid_values(self.expr(parameter)?)
    }

    pub fn factor(&self, parameter: &str) -> Result<Factor> {
        Ok(as_factor(&self.valid_column(parameter)?))
    }

    pub fn numbers(&self, parameter: &str) -> Result<Numbers> {
        self.env.numbers(self.expr(parameter)?)
    }

    pub fn numbers_or(&self, parameter: &str, default: f64) -> Result<Numbers> {
        self.optional(parameter).map_or_else(|| Ok(vec![default].into()), |expr| self.env.numbers(expr))
    }

    pub fn valid_numbers(&self, parameter: &str) -> Result<Numbers> {
        let values = self.numbers(parameter)?;
        self.env.require_valid(&values, self.expr(parameter)?).map(|()| values)
    }

    /// One number, which must be `what`, as `is_fit` judges.
    pub fn number(&self, parameter: &str, what: &str, is_fit: impl Fn(f64) -> bool) -> Result<Option<f64>> {
        let Some(expr) = self.optional(parameter) else { return Ok(None) };
        match self.env.evaluate(expr)?.to_number().at(expr.span)? {
            number if number.is_finite() && is_fit(number) => Ok(Some(number)),
            _ => Err(Code::InvalidValue.error(format!("`{parameter}` must be {what}")).at(expr.span)),
        }
    }

    pub fn whole(&self, parameter: &str, range: std::ops::RangeInclusive<i32>) -> Result<Option<i32>> {
        let Some(number) = self.number(parameter, "a whole number", |number| number.fract() == 0.0)? else {
            return Ok(None);
        };
        if range.contains(&(number as i32)) {
            return Ok(Some(number as i32));
        }
        let error =
            Code::InvalidValue.error(format!("`{parameter}` must be from {} to {}", range.start(), range.end()));
        Err(error.at(self.expr(parameter)?.span))
    }

    pub fn flag(&self, parameter: &str, default: bool) -> Result<bool> {
        let flag = self.number(parameter, "`TRUE` or `FALSE`", |number| number == 0.0 || number == 1.0)?;
        Ok(flag.map_or(default, |flag| flag == 1.0))
    }

    /// One value, as it is spelled.
    pub fn text(&self, parameter: &str) -> Result<Option<String>> {
        let Some(expr) = self.optional(parameter) else { return Ok(None) };
        match self.env.values(expr)? {
            column if column.len() == 1 && column.cell(0) != Cell::Missing => Ok(Some(column.cell(0).to_string())),
            other => Err(Value::Column(other).mismatch("one text").at(expr.span)),
        }
    }

    pub fn required_text(&self, parameter: &str) -> Result<String> {
        self.text(parameter)?.ok_or_else(|| self.lacks(parameter))
    }

    pub fn rest_columns(&self) -> Result<Vec<Column>> {
        if self.rest.is_empty() {
            return Err(self.misuse("needs at least one value"));
        }
        self.rest.iter().map(|argument| self.env.values(&argument.value)).collect()
    }

    /// Those of `by`, or else those being aggregated.
    pub fn groups(&self) -> Result<Option<Groups>> {
        match self.optional("by") {
            Some(by) => Groups::by(&self.env, by).map(Some),
            None => Ok(self.env.groups.cloned()),
        }
    }

    pub fn row_count(&self) -> Result<usize> {
        let error = || Code::MissingKey.error(format!("`{}` needs a data set here", self.function.name));
        self.env.frame.map(|frame| frame.row_count()).ok_or_else(|| error().hint("give the block a `data` key"))
    }
}

impl Groups {
    /// The groups of `by = firm` or `by = c(firm, year)`. A row with a missing key is in none.
    pub(super) fn by(env: &Env, by: &Expr) -> Result<Groups> {
        let exprs: Vec<&Expr> = by.elements().into_iter().flat_map(|key| key.operands(BinaryOp::Colon)).collect();
        let key = |expr: &&Expr| {
            if let ExprKind::Text(name) = &expr.kind {
                return Err(Code::Expression.error(format!("write `by = {name}`, without quotes")).at(expr.span));
            }
            env.for_data().valid_values(expr)
        };
        let keys = exprs.iter().map(key).collect::<Result<Vec<_>>>()?;
        let rows = common_length(keys.iter().map(Column::len)).at(by.span)?;
        Ok(Groups::of_complete(&Vec::from_iter(keys.into_iter().map(|key| repeated(key, rows))), rows))
    }
}
