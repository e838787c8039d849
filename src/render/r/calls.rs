//! Calls of the functions of columns, as R code.

use super::Attempt;
use super::expression::Translator;
use super::spelling;
use crate::expr::{Value, follows_rows, takes_model};
use crate::frame::Column;
use crate::model::joined;
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind};

/// Smooth functions that R has under the same name, with the same arguments.
const SMOOTH: &str = "log log10 log2 log1p exp expm1 sqrt abs sin cos tan atan tanh asinh plogis qlogis dnorm pnorm qnorm \
                      pt qt pchisq pf I";
/// The others that it has.
const SAME: &str = "sign floor ceiling trunc round signif pmin pmax is.finite is.infinite is.nan as.logical as.character \
                    seq cut poly tolower toupper trimws substr cumsum cumprod cummin cummax length";
/// Those that skip missing values only when told to.
const SUMMARIES: &str = "mean sum prod sd var median IQR any all";
const DISTRIBUTIONS: &str = "pnorm qnorm pt qt pchisq pf";

fn is_among(list: &str, function: &str) -> bool {
    list.split(' ').any(|name| name == function)
}

/// A call's arguments, apart from `by`.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Argument]);

impl<'a> Arguments<'a> {
    pub fn named(self, names: &[&str]) -> Option<&'a Expr> {
        let is_it = |argument: &&Argument| argument.name.as_deref().is_some_and(|name| names.contains(&name));
        self.0.iter().find(is_it).map(|argument| &argument.value)
    }

    pub fn unnamed(self) -> impl Iterator<Item = &'a Expr> {
        self.0.iter().filter(|argument| argument.name.is_none()).map(|argument| &argument.value)
    }

    /// The argument for each parameter, which lists its spellings.
    pub fn bind<const N: usize>(self, parameters: [&[&str]; N]) -> [Option<&'a Expr>; N] {
        let mut unnamed = self.unnamed();
        parameters.map(|names| self.named(names).or_else(|| unnamed.next()))
    }
}

pub fn untranslatable(function: &str) -> String {
    format!("uses {function}() in a way that has no translation to R")
}

impl Translator<'_> {
    pub fn call(&self, expr: &Expr, function: &str, arguments: &[Argument]) -> Attempt<String> {
        let given = Arguments(arguments);
        if takes_model(function) || is_among("se low high confint pvalue statistic test", function) {
            return self.result(expr, function, given);
        }
        if is_among("lag lead diff", function) {
            return self.shifted(function, given);
        }
        if let Some(by) = given.named(&["by"]) {
            let rest: Vec<Argument> = arguments.iter().filter(|it| it.name.as_deref() != Some("by")).cloned().collect();
            let whole = Translator { is_grouped: false, ..*self };
            let inner = self.in_groups().of_columns(expr, function, Arguments(&rest))?;
            return Ok(self.in_group(expr, format!("by_group({}, {}, {inner})", self.rows()?, whole.keys(by)?)));
        }
        if !self.is_estimate(expr) {
            return self.of_columns(expr, function, given);
        }
        match is_among(SMOOTH, function) {
            true if function == "I" => self.operand(&arguments[0].value),
            true => Ok(format!("smoothly({function}, {})", self.arguments(function, given)?)),
            false => Err(format!("takes a standard error through {function}(), which the script cannot do")),
        }
    }

    fn keys(&self, by: &Expr) -> Attempt<String> {
        let keys = by.elements().into_iter().map(|key| self.code(key)).collect::<Attempt<Vec<_>>>()?;
        Ok(format!("list({})", keys.join(", ")))
    }

    fn arguments(&self, function: &str, given: Arguments) -> Attempt<String> {
        let argument = |argument: &Argument| {
            let code = self.code(&argument.value)?;
            Ok(match (function, argument.name.as_deref()) {
                (_, Some("x")) if is_among(DISTRIBUTIONS, function) => code,
                ("weighted.mean", Some("weights")) => format!("w = {code}"),
                (_, Some(name)) => format!("{} = {code}", spelling::name(name)),
                (_, None) => code,
            })
        };
        Ok(joined(given.0.iter().map(argument).collect::<Attempt<Vec<_>>>()?, ", "))
    }

    fn shifted(&self, function: &str, given: Arguments) -> Attempt<String> {
        let [Some(x), periods] = given.bind([&["x"], &["k", "n", "lag"]]) else { return Err(untranslatable(function)) };
        let mut arguments = vec![self.code(x)?];
        arguments.extend(match (function, periods) {
            ("lead", Some(periods)) => Some(format!("-{}", self.operand(periods)?)),
            ("lead", None) => Some("-1".into()),
            (_, periods) => periods.map(|periods| self.code(periods)).transpose()?,
        });
        if let Some(time) = given.named(&["time", "order_by"]) {
            arguments.push(format!("time = {}", self.code(time)?));
        }
        if let Some(by) = given.named(&["by"]) {
            arguments.push(format!("by = {}", self.keys(by)?));
        }
        let lagged = format!("lagged({})", arguments.join(", "));
        Ok(if function == "diff" { format!("as.numeric({} - {lagged})", self.operand(x)?) } else { lagged })
    }

    fn of_columns(&self, expr: &Expr, function: &str, given: Arguments) -> Attempt<String> {
        let all = || self.arguments(function, given);
        let [x, second] = given.bind([&["x"], &["ref", "part", "prefix", "suffix"]]);
        let x = || x.ok_or_else(|| untranslatable(function));
        let second = || second.ok_or_else(|| untranslatable(function));
        let are_numbers = || !matches!(self.value(expr), Some(Value::Column(Column::Factor(_) | Column::Date(_))));
        let each = |code: &dyn Fn(&Expr) -> Attempt<String>| {
            given.0.iter().map(|argument| code(&argument.value)).collect::<Attempt<Vec<_>>>().map(|it| it.join(", "))
        };
        Ok(match function {
            _ if is_among(SMOOTH, function) || is_among(SAME, function) => format!("{function}({})", all()?),
            "ifelse" | "if_else" => {
                let branches = given.bind([&["test", "condition"], &["yes", "true"], &["no", "false"]]);
                let branches = branches.into_iter().flatten().map(|branch| self.code(branch));
                let function = if are_numbers() { "ifelse" } else { "choose_value" };
                format!("{function}({})", joined(branches.collect::<Attempt<Vec<_>>>()?, ", "))
            }
            "case_when" => self.cases(given)?,
            "c" => format!("c({})", each(&|element| self.labels(element))?),
            "coalesce" => format!("first_present({})", all()?),
            "between" => format!("is_between({})", all()?),
            "is.na" if x()?.as_name().is_some() => format!("is.na({})", all()?),
            "is.na" => format!("is_missing({})", all()?),
            "as.numeric" | "nchar" | "as.Date" => format!("{function}({})", self.labels(x()?)?),
            "as.integer" => format!("trunc(as.numeric({}))", self.labels(x()?)?),
            "startsWith" | "endsWith" => {
                format!("{function}(as.character({}), {})", self.code(x()?)?, self.labels(second()?)?)
            }
            "contains" => format!("has_part({}, {})", self.code(x()?)?, self.labels(second()?)?),
            "paste" => format!("paste_present({})", all()?),
            "paste0" => format!("paste_present({}, sep = \"\")", all()?),
            "year" | "quarter" | "month" | "day" => format!("date_part({}, \"{function}\")", self.code(x()?)?),
            "factor" | "as.factor" if given.0.len() == 1 && self.is_text(x()?) => format!("as_factor({})", all()?),
            "factor" if given.named(&["labels"]).is_some() && given.0.len() == 2 => {
                format!(
                    "factor(as_factor({}), labels = {})",
                    self.code(x()?)?,
                    self.code(given.named(&["labels"]).unwrap_or(expr))?
                )
            }
            "factor" | "as.factor" => format!("{function}({})", all()?),
            "relevel" => format!("with_reference({}, as.character({}))", self.code(x()?)?, self.code(second()?)?),
            "scale" => format!("as.vector(scale({}))", all()?),
            "rank" => format!("rank({}, na.last = \"keep\")", all()?),
            "row" | "row_number" if self.is_grouped => "seq_along(.rows)".into(),
            "row" | "row_number" => format!("seq_len(nrow({}))", self.rows()?),
            _ if follows_rows(function) => {
                return Err("draws random numbers, and R has no copy of repgen's streams".into());
            }
            _ => self.summary(function, given)?,
        })
    }

    fn cases(&self, given: Arguments) -> Attempt<String> {
        let case = |argument: &Argument| match (&argument.name, &argument.value.kind) {
            (None, ExprKind::Binary(BinaryOp::Tilde, condition, value)) => {
                Ok(format!("{}, {}", self.code(condition)?, self.code(value)?))
            }
            _ => Ok(format!(".default = {}", self.code(&argument.value)?)),
        };
        Ok(spelling::call("first_case", given.0.iter().map(case).collect::<Attempt<Vec<_>>>()?))
    }

    fn summary(&self, function: &str, given: Arguments) -> Attempt<String> {
        let all = || self.arguments(function, given);
        let skips = given.named(&["na.rm"]).is_none();
        let removal = if skips { ", na.rm = TRUE" } else { "" };
        let [x] = given.bind([&["x"]]);
        let data = x.and_then(Expr::as_name).filter(|name| {
            (function == "nrow" || self.variable(name).is_none()) && matches!(self.outside(name), Some(Value::Frame(_)))
        });
        Ok(match (function, data) {
            ("count" | "n" | "nrow", Some(data)) => format!("nrow({})", self.unhidden(&self.site.need(data)?.name)),
            ("count" | "n" | "nrow", _) if x.is_none() && self.is_grouped => "length(.rows)".into(),
            ("count" | "n" | "nrow", _) if x.is_none() => format!("nrow({})", self.rows()?),
            _ if is_among(SUMMARIES, function) => format!("{function}({}{removal})", all()?),
            ("min" | "max", _) => format!("extreme({function}, {})", all()?),
            ("quantile", _) => format!("quantile({}{removal}, names = FALSE)", all()?),
            ("weighted.mean", _) => format!("weighted_mean({})", all()?),
            ("cov" | "cor", _) if skips && given.named(&["use"]).is_none() => {
                format!("{function}({}, use = \"na.or.complete\")", all()?)
            }
            ("cov" | "cor", _) if skips => format!("{function}({})", all()?),
            ("count" | "nrow", _) if skips => format!("count_of({})", all()?),
            ("first", _) if skips => format!("present({})[1]", all()?),
            ("last", _) if skips => format!("rev(present({}))[1]", all()?),
            ("n_distinct", _) if skips => format!("length(unique(present({})))", all()?),
            _ => return Err(untranslatable(function)),
        })
    }
}
