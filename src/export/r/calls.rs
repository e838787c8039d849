//! Calls of the functions of columns, as R code.

use super::expression::Translator;
use super::script::Attempt;
use crate::expr::{Arguments, Calendar, FunctionKind, TimeUnit, Value, arguments_of, columns_in_row, takes_model};
use crate::frame::Column;
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind, r};

/// Smooth functions that R has under the same name, with the same arguments.
const SMOOTH: &str = "log log10 log2 log1p exp expm1 sqrt abs sin cos tan atan tanh asinh dlogis plogis qlogis dnorm pnorm qnorm \
                      pt qt pchisq pf I";
/// The others that it has.
const SAME: &str = "sign floor ceiling trunc round signif pmin pmax is.finite is.infinite is.nan as.logical seq poly \
                    cumsum cumprod cummin cummax length dt dchisq qchisq df qf dbinom pbinom qbinom dpois \
                    ppois qpois dunif punif qunif dexp pexp qexp p.adjust";
/// Those that it has, and that take a number as it is written.
const OF_TEXT: &str = "as.character tolower toupper trimws substr";

fn is_among(list: &str, function: &str) -> bool {
    list.split(' ').any(|name| name == function)
}

pub fn untranslatable(function: &str) -> String {
    format!("uses {function}() in a way that has no translation to R")
}

pub fn required<'a>(call: &Arguments<'a>, parameter: &str) -> Attempt<&'a Expr> {
    call.optional(parameter).ok_or_else(|| untranslatable(call.function.name))
}

/// A call's arguments as they were written, and as they were matched to its parameters.
#[derive(Clone, Copy)]
struct Written<'a> {
    expr: &'a Expr,
    arguments: &'a [Argument],
    call: &'a Arguments<'a>,
}

impl Translator<'_> {
    pub fn call(&self, expr: &Expr, function: &str, arguments: &[Argument]) -> Attempt<String> {
        let call = &arguments_of(expr).and_then(Result::ok).ok_or_else(|| untranslatable(function))?;
        let written = Written { expr, arguments, call };
        if let Some(code) = self.of_series(expr, call) {
            return code;
        }
        match function {
            "slope" => return self.slope(call),
            "overid" => return self.overidentification(expr, call),
            "anderson_rubin" => return self.anderson_rubin(expr, call),
            _ => {}
        }
        if takes_model(function) || is_among("se low high confint pvalue statistic test", function) {
            return self.result(expr, call);
        }
        if is_among("lag lead diff", function) {
            return self.shifted(expr, call);
        }
        if let Some(by) = grouping(call) {
            let whole = Translator { is_grouped: false, ..*self };
            let inner = self.in_groups().of_columns(written)?;
            return Ok(self.in_group(expr, format!("by_group({}, {}, {inner})", self.rows()?, whole.keys(by)?)));
        }
        match function {
            _ if !self.is_estimate(expr) => self.of_columns(written),
            "I" => self.operand(required(call, "x")?),
            "sum" if arguments.iter().all(|it| it.name.is_none() && self.is_estimate(&it.value)) => {
                Ok(format!("Reduce(`+`, list({}))", self.arguments(written, Self::code)?))
            }
            _ if is_among(SMOOTH, function) => {
                Ok(format!("smoothly({function}, {})", self.arguments(written, Self::code)?))
            }
            _ => Err(format!("takes a standard error through {function}(), which the script cannot do")),
        }
    }

    fn keys(&self, by: &Expr) -> Attempt<String> {
        let keys = by.elements().into_iter().flat_map(|key| key.operands(BinaryOp::Colon));
        Ok(format!("list({})", self.each(keys)?.join(", ")))
    }

    /// All but the groups, under R's names for them. R's names for `x` vary, so it goes first and has none.
    fn arguments(&self, written: Written, translate: fn(&Self, &Expr) -> Attempt<String>) -> Attempt<String> {
        let mut all = Vec::new();
        for Argument { name, value } in written.arguments {
            let parameter = written.call.bound.iter().find(|(_, bound)| std::ptr::eq(*bound, value));
            match parameter.map(|(parameter, _)| *parameter) {
                Some("by") if grouping(written.call).is_some() => {}
                Some("x") => all.insert(0, translate(self, value)?),
                Some(parameter) if name.is_some() => all.push(format!("{parameter} = {}", translate(self, value)?)),
                _ => all.push(translate(self, value)?),
            }
        }
        Ok(all.join(", "))
    }

    pub fn shifted(&self, expr: &Expr, call: &Arguments) -> Attempt<String> {
        let (function, x) = (call.function.name, required(call, "x")?);
        let mut arguments = vec![self.code(x)?];
        arguments.extend(match (function, call.optional("k")) {
            ("lead", Some(periods)) => Some(format!("-{}", self.operand(periods)?)),
            ("lead", None) => Some("-1".into()),
            _ => self.optional(call, "k")?,
        });
        if let Some(time) = call.optional("time") {
            let calendar = self.env().calendar(expr).ok_or_else(|| untranslatable(function))?;
            arguments.extend(time_arguments(self.code(time)?, calendar));
        }
        if let Some(by) = call.optional("by") {
            arguments.push(format!("by = {}", self.keys(by)?));
        }
        let lagged = format!("lagged({})", arguments.join(", "));
        Ok(if function == "diff" { format!("as.numeric({} - {lagged})", self.operand(x)?) } else { lagged })
    }

    fn of_columns(&self, written: Written) -> Attempt<String> {
        let Written { expr, call, .. } = written;
        let function = call.function.name;
        let all = || self.arguments(written, Self::code);
        let as_written = || self.arguments(written, Self::as_written);
        let x = || required(call, "x");
        Ok(match function {
            _ if is_among(SMOOTH, function) || is_among(SAME, function) => format!("{function}({})", all()?),
            _ if is_among(OF_TEXT, function) => format!("{function}({})", as_written()?),
            "ifelse" | "if_else" => {
                let branches = ["test", "yes", "no"].into_iter().map(|branch| self.code(required(call, branch)?));
                let are_numbers = !matches!(self.column_of(expr), Some(Column::Factor(_) | Column::Date(_)));
                let function = if are_numbers { "ifelse" } else { "choose_value" };
                format!("{function}({})", branches.collect::<Attempt<Vec<_>>>()?.join(", "))
            }
            "recursive" => format!("autoregression({})", all()?),
            "case_when" => self.cases(written.arguments)?,
            "c" => format!("c({})", self.arguments(written, Self::labels)?),
            "coalesce" => format!("first_present({})", all()?),
            "between" => {
                let above = self.comparison(BinaryOp::GreaterOrEqual, x()?, required(call, "left")?)?;
                format!("({above} & {})", self.comparison(BinaryOp::LessOrEqual, x()?, required(call, "right")?)?)
            }
            "is.na" if x()?.as_name().is_some() => format!("is.na({})", all()?),
            "is.na" => format!("is_missing({})", all()?),
            "as.numeric" => format!("as.numeric({})", self.labels(x()?)?),
            "as.integer" => format!("trunc(as.numeric({}))", self.labels(x()?)?),
            "nchar" => format!("nchar(as.character({}))", as_written()?),
            "as.Date" if let Some(origin) = call.optional("origin") => {
                format!("as_day(as.Date({}) + {})", self.code(origin)?, self.operand(x()?)?)
            }
            "as.Date" => format!("as_day({})", self.dates(x()?)?),
            "as.POSIXct" => format!("as_time({})", self.dates(x()?)?),
            "startsWith" | "endsWith" | "contains" => {
                let function = if function == "contains" { "has_part" } else { function };
                let part = self.code(required(call, "part")?)?;
                format!("{function}(as.character({}), as.character({part}))", self.as_written(x()?)?)
            }
            "grepl" | "sub" | "gsub" | "str_extract" | "str_split_i" => {
                let others = call.bound.iter().filter(|(name, _)| !matches!(*name, "x" | "perl"));
                let others = others.map(|(name, value)| Ok(format!("{name} = {}", self.labels(value)?)));
                let others = others.collect::<Attempt<Vec<_>>>()?.join(", ");
                format!("by_pattern(\"{function}\", as.character({}), {others})", self.as_written(x()?)?)
            }
            "rowSums" | "rowMeans" => {
                let columns =
                    columns_in_row(&self.env(), call).ok().flatten().ok_or_else(|| untranslatable(function))?;
                let columns = self.each(&columns)?;
                let skips = self.optional(call, "na.rm")?.unwrap_or_else(|| "FALSE".into());
                format!("along_rows({function}, {}, na.rm = {skips})", r::call("cbind", columns))
            }
            "ntile" => format!("equal_groups({})", all()?),
            "as.yearmon" => format!("as_period({}, 12)", all()?),
            "as.yearqtr" => format!("as_period({}, 4)", all()?),
            "paste" => format!("paste_present({})", as_written()?),
            "paste0" => format!("paste_present({}, sep = \"\")", as_written()?),
            "year" | "quarter" | "month" | "day" => format!("date_part({}, \"{function}\")", self.dates(x()?)?),
            "cut" if self.has_long_breaks(expr) => format!("cut_in_full({})", as_written()?),
            "factor" | "as.factor" if call.bound.len() == 1 && self.is_text(x()?) => format!("as_factor({})", all()?),
            "factor" if call.bound.len() == 2 && call.optional("labels").is_some() => {
                format!("factor(as_factor({}), labels = {})", self.code(x()?)?, self.code(required(call, "labels")?)?)
            }
            "cut" | "factor" | "as.factor" => format!("{function}({})", as_written()?),
            "i" => match call.optional("ref") {
                Some(reference) => format!("indicators({}, {})", self.as_written(x()?)?, self.code(reference)?),
                None => format!("as_factor({})", self.as_written(x()?)?),
            },
            "relevel" => {
                let reference = self.code(required(call, "ref")?)?;
                format!("with_reference({}, as.character({reference}))", self.as_written(x()?)?)
            }
            "scale" => format!("as.vector(scale({}))", all()?),
            "rank" => format!("rank({}, na.last = \"keep\")", all()?),
            "row" | "row_number" if self.is_grouped => "seq_along(.rows)".into(),
            "row" | "row_number" => format!("seq_len(nrow({}))", self.rows()?),
            _ if matches!(call.function.kind, FunctionKind::Draw) => {
                return Err("draws random numbers, and R has no copy of repgen's streams".into());
            }
            _ => self.summary(written)?,
        })
    }

    /// Whether R would label these bins with an exponent, as it does from four digits on.
    fn has_long_breaks(&self, cut: &Expr) -> bool {
        let Some(Column::Factor(bins)) = self.column_of(cut) else { return false };
        let is_long = |label: String| label.split(|sign: char| !sign.is_ascii_digit()).any(|digits| digits.len() > 3);
        bins.levels.iter().any(|level| is_long(level.to_string()))
    }

    fn cases(&self, arguments: &[Argument]) -> Attempt<String> {
        let case = |argument: &Argument| match (&argument.name, &argument.value.kind) {
            (None, ExprKind::Binary(BinaryOp::Tilde, condition, value)) => {
                Ok(format!("{}, {}", self.code(condition)?, self.code(value)?))
            }
            _ => Ok(format!(".default = {}", self.code(&argument.value)?)),
        };
        Ok(r::call("first_case", arguments.iter().map(case).collect::<Attempt<Vec<_>>>()?))
    }

    fn summary(&self, written: Written) -> Attempt<String> {
        let (call, function) = (written.call, written.call.function.name);
        let all = || self.arguments(written, Self::code);
        let skips = call.optional("na.rm").is_none();
        let removal = if skips { ", na.rm = TRUE" } else { "" };
        let x = call.optional("x");
        let data = x.and_then(Expr::as_name).filter(|name| {
            (function == "nrow" || self.variable(name).is_none()) && matches!(self.outside(name), Some(Value::Frame(_)))
        });
        Ok(match (function, data) {
            ("count" | "n" | "nrow", Some(data)) => format!("nrow({})", self.unhidden(&self.site.need(data)?.name)),
            ("count" | "n" | "nrow", _) if x.is_none() && self.is_grouped => "length(.rows)".into(),
            ("count" | "n" | "nrow", _) if x.is_none() => format!("nrow({})", self.rows()?),
            ("mean" | "sd" | "var" | "median" | "IQR", _) => format!("{function}({}{removal})", all()?),
            ("sum" | "prod" | "any" | "all", _) => format!("total({function}, {})", all()?),
            ("min" | "max", _) => format!("extreme({function}, {})", all()?),
            ("quantile", _) => format!("quantile({}{removal}, names = FALSE)", all()?),
            ("weighted.mean", _) => format!("weighted_mean({})", all()?),
            ("cov" | "cor", _) if skips && call.optional("use").is_none() => {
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

/// The argument that names groups. The `by` of `seq` is a step.
pub fn grouping<'a>(call: &Arguments<'a>) -> Option<&'a Expr> {
    call.optional("by").filter(|_| !matches!(call.function.kind, FunctionKind::Whole))
}

/// Tells `lagged` how repgen counted the periods.
fn time_arguments(time: String, calendar: Calendar) -> Vec<String> {
    let time = if calendar.is_yyyymmdd { format!("as.Date(as.character({time}), \"%Y%m%d\")") } else { time };
    let time = calendar.periods_per_year.map_or(time.clone(), |per_year| format!("period_counts({time}, {per_year})"));
    let mut arguments = vec![match calendar.unit {
        TimeUnit::Number => format!("time = {time}"),
        TimeUnit::YearAndPart { base, parts } => format!("time = {parts} * (({time}) %/% {base}) + ({time}) %% {base}"),
        TimeUnit::Millisecond => format!("time = round(86400000 * as.numeric({time}))"),
        TimeUnit::Day => format!("time = as_day({time})"),
        TimeUnit::OpenDay { closed } => {
            let days = (1..=7).zip(closed).filter(|(_, is_closed)| *is_closed).map(|(day, _)| day.to_string());
            format!("time = open_days({time}, closed = {})", r::call("c", days))
        }
        TimeUnit::Spell { days } => format!("time = {time}, spell = {}", r::number(days)),
        TimeUnit::Observed => format!("time = match({time}, sort(unique({time})))"),
    }];
    if calendar.step != 1.0 {
        arguments.push(format!("step = {}", calendar.step));
    }
    arguments
}
