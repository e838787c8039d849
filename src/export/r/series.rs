//! The functions of time series, as R code.

use super::calls::{required, untranslatable};
use super::expression::{DataFrame, Translator};
use super::script::{Attempt, RObject};
use crate::expr::{Arguments, Env, Estimate, Fitted, ForecastRequest, Timing};
use crate::frame::Column;
use crate::model::{Feedback, Model, Outlook, lag_of};
use crate::syntax::{BinaryOp, Expr, r};

impl Translator<'_> {
    /// `None` for any other function.
    pub fn of_series(&self, expr: &Expr, call: &Arguments) -> Option<Attempt<String>> {
        Some(match call.function.name {
            "acf" => self.autocorrelation(expr, call),
            "adf" => self.named_call("dickey_fuller", call, &["lags", "trend", "constant", "time"]),
            "break_test" => self.break_test(call),
            "break_date" => required(call, "x").and_then(|test| Ok(self.code(test)? + "$date")),
            "forecast" => self.forecast(call),
            "cumulative" => self.multiplier(call),
            _ => return None,
        })
    }

    fn named_call(&self, function: &str, call: &Arguments, names: &[&str]) -> Attempt<String> {
        let mut arguments = vec![self.code(required(call, "x")?)?];
        for (name, value) in call.bound.iter().filter(|(name, _)| names.contains(name)) {
            arguments.push(format!("{name} = {}", self.code(value)?));
        }
        Ok(r::call(function, arguments))
    }

    fn autocorrelation(&self, expr: &Expr, call: &Arguments) -> Attempt<String> {
        let lag = self.optional(call, "k")?;
        let pair = [self.code(required(call, "x")?)?, self.shifted(expr, call)?];
        Ok(r::call("autocorrelation", pair.into_iter().chain(lag)))
    }

    /// An expression of a model's data, in the rows of its sample.
    fn in_sample(&self, model: &Model, name: &str, code: impl Fn(&Translator) -> Attempt<String>) -> Attempt<String> {
        let table = DataFrame::needed(&model.frame, self.site)?;
        let values = code(&Translator::new(self.site, Some(&table)))?;
        Ok(format!("in_sample({name}, {}, {values})", self.unhidden(&table.object.name)))
    }

    fn break_test(&self, call: &Arguments) -> Attempt<String> {
        let (model, RObject { name, .. }) = self.model_to_test(call)?;
        let time = model.timing(timing_of(call)).time;
        let Some(at) = call.optional("at") else {
            let trim = self.optional(call, "trim")?.unwrap_or_else(|| "0.15".into());
            let time = time.map(|time| self.in_sample(&model, &name, |rows| rows.code(time))).transpose()?;
            return Ok(r::call("largest_break", [name, trim].into_iter().chain(time)));
        };
        let is_condition = matches!(Env::new(self.site.scope, Some(&model.frame)).column(at), Ok(Column::Logical(_)));
        let after = match time {
            _ if is_condition => self.in_sample(&model, &name, |rows| rows.code(at))?,
            Some(time) => self.in_sample(&model, &name, |rows| rows.comparison(BinaryOp::Greater, time, at))?,
            None => format!("seq_len(nobs({name})) > {}", self.operand(at)?),
        };
        Ok(format!("chow_test({name}, {after})"))
    }

    /// R is told the regressors' future values, and which columns follow from the regressand.
    fn forecast(&self, call: &Arguments) -> Attempt<String> {
        let (model, object) = self.model(required(call, "the model")?)?;
        let horizon = call.optional("h").and_then(|horizon| self.value(horizon)?.as_number()).unwrap_or(1.0) as usize;
        let given = call.rest.iter().filter_map(|it| Some((it.name.clone()?, self.column_of(&it.value)?))).collect();
        let request = ForecastRequest { horizon, timing: timing_of(call), given };
        let outlook = Outlook::new(&model, &request, self.site.scope).map_err(|_| untranslatable("forecast"))?;
        let rows = outlook.links.iter().map(Estimate::gradient).collect::<Result<Vec<_>, _>>();
        let rows = rows.map_err(|_| untranslatable("forecast"))?;
        let mut parts = ["ahead = list", "lags = c", "changes = c", "levels = c"].map(|start| (start, Vec::new()));
        for index in (0..model.coefficients().len()).filter(|index| model.dropped(*index).is_none()) {
            let (part, value) = match outlook.feedback(index) {
                None => (0, r::call("c", rows.iter().map(|row| r::number(row[index])))),
                Some(Feedback::Lag(lag)) => (1, lag.to_string()),
                Some(Feedback::Change(lag)) => (2, lag.to_string()),
                Some(Feedback::Level(lag)) => (3, lag.to_string()),
            };
            parts[part].1.push(format!("{} = {value}", r::text(&object.coefficient_names[index])));
        }
        let mut arguments = vec![object.name.clone(), horizon.to_string()];
        arguments.extend(parts.into_iter().filter(|(_, all)| !all.is_empty()).map(|(start, all)| r::call(start, all)));
        if !model.spec.formula.offsets.is_empty() {
            let offset = |(link, row): (&Estimate, &&[f64])| {
                link.value - row.iter().zip(model.estimates()).map(|(value, slope)| value * slope).sum::<f64>()
            };
            arguments.push(r::call("offset = c", outlook.links.iter().zip(&rows).map(offset).map(r::number)));
        }
        if let Some(time) = model.timing(request.timing).time {
            arguments.push(format!("time = {}", self.in_sample(&model, &object.name, |rows| rows.dates(time))?));
        }
        Ok(r::call("forecast_of", arguments))
    }

    fn multiplier(&self, call: &Arguments) -> Attempt<String> {
        let owner = required(call, "model")?;
        let (model, _) = self.model(owner)?;
        let lags_of = |x: &Expr| {
            let ((x, start), mut terms) = (lag_of(x), Vec::new());
            for regressor in model.regressors() {
                let (series, lag) = lag_of(&regressor.expr);
                if series.to_string().eq_ignore_ascii_case(&x.to_string()) {
                    terms.push(format!("`{}` = {}", lag - start, self.coefficients(owner, &regressor.expr)?.remove(0)));
                }
            }
            Attempt::Ok(r::call("list", terms))
        };
        let last = self.optional(call, "k")?;
        let lags = [lags_of(required(call, "x")?)?, lags_of(&model.spec.formula.regressand)?];
        Ok(r::call("multiplier", lags.into_iter().chain(last)))
    }
}

fn timing_of<'a>(call: &Arguments<'a>) -> Timing<'a> {
    Timing { time: call.optional("time"), step: call.optional("step") }
}
