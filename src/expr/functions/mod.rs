//! The functions of the language. Each file lists its own in a table.

mod dates;
mod distributions;
mod draws;
mod factors;
mod instruments;
mod math;
mod model_arguments;
mod models;
mod panel;
mod patterns;
mod predict;

mod reduction;
mod rows;
mod series;
mod standardise;
mod summaries;
mod text;
mod values;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use math::slopes_in_x;
pub use models::coefficient;
pub use panel::calendar_of;
pub use predict::sum_of_predictions;
pub use rows::columns_in_row;
pub use standardise::polynomial_columns;

use super::call::{Arguments, Call, Function, Kind};
use super::{Env, Value};
use crate::diagnostic::{At, Code, Diagnostic, Result, nearest};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

const TABLES: &[&[Function]] = &[
    math::FUNCTIONS,
    distributions::FUNCTIONS,
    values::FUNCTIONS,
    text::FUNCTIONS,
    patterns::FUNCTIONS,
    dates::FUNCTIONS,
    rows::FUNCTIONS,
    factors::FUNCTIONS,
    standardise::FUNCTIONS,
    panel::FUNCTIONS,
    summaries::FUNCTIONS,
    draws::FUNCTIONS,
    models::FUNCTIONS,
    instruments::FUNCTIONS,
    series::FUNCTIONS,
];

/// What other languages call our functions, where the arguments differ or a second name would only confuse.
const ELSEWHERE: &[(&str, &str)] = &[
    ("ln", "log(x)"),
    ("avg average", "mean(x)"),
    ("std stdev", "sd(x)"),
    ("corr", "cor(x, y)"),
    ("ceil", "ceiling(x)"),
    ("isna missing isnull is.null", "is.na(x)"),
    ("if cond", "ifelse(condition, yes, no)"),
    ("C", "factor(x)"),
    ("inlist", "x %in% c(1, 2)"),
    ("inrange", "between(x, low, high)"),
    ("complete.cases", "!is.na(x) & !is.na(y)"),
    ("L shift", "lag(x, time = year, by = firm)"),
    ("str_detect regexm grep", "grepl(pattern, x)"),
    ("str_replace str_remove regexr", "sub(pattern, replacement, x)"),
    ("str_replace_all str_remove_all subinstr", "gsub(pattern, replacement, x)"),
    ("regmatches regexpr regexs str_match", "str_extract(x, pattern, group)"),
    ("strsplit str_split word", "str_split_i(x, pattern, 1)"),
    ("xtile qcut", "ntile(x, 4, ties = \"together\")"),
    ("rowmean", "rowMeans(a, b, na.rm = TRUE)"),
    ("rowtotal", "rowSums(a, b, na.rm = TRUE)"),
    ("ave", "mean(x, by = group)"),
    ("AIC", "aic(m)"),
    ("BIC", "bic(m)"),
    ("avg_slopes margins", "slope(m, x)"),
    ("dfuller adf.test ur.df", "adf(x, lags = 2, trend = TRUE)"),
    ("rnorm", "normal(mean, sd)"),
    ("runif", "uniform(low, high)"),
    ("rbinom", "binomial(size, p)"),
    ("rt", "student(df)"),
    ("rchisq", "chisq(df)"),
    ("rexp", "exponential(rate)"),
    ("rlnorm", "lognormal(meanlog, sdlog)"),
    ("rpois", "poisson(mean)"),
    ("sprintf format formatC", "fixed(x, 2)"),
];

fn all() -> impl Iterator<Item = &'static Function> {
    TABLES.iter().copied().flatten()
}

/// Every function that expressions can call.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    all().map(|function| function.name)
}

fn get(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| all().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

fn find(name: &str) -> Result<&'static Function> {
    get(name).ok_or_else(|| {
        let error = Code::UnknownName.error(format!("no function `{name}`"));
        match ELSEWHERE.iter().find(|(names, _)| names.split(' ').any(|other| other == name)) {
            Some((_, ours)) => error.hint(format!("write `{ours}`")),
            None if nearest(name, function_names()).is_some() => error.suggest(name, function_names()),
            None => error.hint("the manual's page on expressions lists the functions"),
        }
    })
}

/// A call's arguments, matched to its function's parameters. `None` for anything but a call.
pub fn arguments_of(expr: &Expr) -> Option<Result<Arguments<'_>>> {
    let ExprKind::Call(name, arguments) = &expr.kind else { return None };
    Some(find(name).at(expr.span.slice(0..name.len())).and_then(|function| Arguments::bind(function, arguments)))
}

pub fn call_of<'a>(env: &Env<'a>, expr: &'a Expr) -> Option<Result<Call<'a>>> {
    Some(arguments_of(expr)?.map(|arguments| Call { env: *env, arguments, slopes: None }))
}

pub fn is_draw(name: &str) -> bool {
    get(name).is_some_and(|function| matches!(function.kind, Kind::Draw))
}

pub fn is_rowwise(name: &str) -> bool {
    get(name).is_some_and(|function| matches!(function.kind, Kind::Rowwise))
}

/// Whether the function gives a value for each row of the frame, even when its arguments name no column.
pub fn follows_rows(name: &str) -> bool {
    get(name).is_some_and(|function| matches!(function.kind, Kind::Draw | Kind::Positional))
}

pub fn call(env: &Env, expr: &Expr) -> Result<Value> {
    env.scope.control().proceed()?;
    let call = call_of(env, expr).ok_or_else(Diagnostic::quiet)??;
    (call.function.run)(&call)
}

/// Whether the function's first argument is a model.
pub fn takes_model(name: &str) -> bool {
    get(name).is_some_and(|function| function.parameters.first().is_some_and(|first| first.ends_with("model")))
}

/// `1 - pnorm(x)` as `pnorm(x, lower.tail = FALSE)`, since the subtraction would turn a small tail into 0.
pub fn as_other_tail(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    let ExprKind::Call(function, arguments) = &right.without_parens().kind else { return None };
    if op != BinaryOp::Subtract || left.kind != ExprKind::Number(1.0) || !function.starts_with('p') {
        return None;
    }
    let before_tail = get(function)?.parameters().filter(|name| *name != ";").position(|name| name == "lower.tail")?;
    let is_option = |argument: &Argument| matches!(argument.name.as_deref(), Some("lower.tail" | "log.p"));
    if arguments.len() > before_tail || arguments.iter().any(is_option) {
        return None;
    }
    let upper = Argument { name: Some("lower.tail".into()), value: Expr::detached(ExprKind::Logical(false)) };
    Some(Expr { kind: ExprKind::Call(function.clone(), [&arguments[..], &[upper]].concat()), span: right.span })
}
