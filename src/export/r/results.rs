//! Calls of the functions of models and estimates, as R code.

use std::sync::Arc;

use super::calls::{required, untranslatable};
use super::expression::Translator;
use super::script::{Attempt, RObject};
use super::{fit, model};
use crate::expr::{Arguments, Value, event_time, parameters_of, parameters_of_several};
use crate::model::Model;
use crate::syntax::{BinaryOp, Expr, ExprKind, r};

impl Translator<'_> {
    /// The model, and what the script calls it here.
    pub fn model(&self, owner: &Expr) -> Attempt<(Arc<Model>, RObject)> {
        let found = owner.as_name().map_or_else(|| self.value(owner), |name| self.outside(name));
        let model = found.and_then(|found| Model::from_value(&found));
        let model = model.ok_or_else(|| format!("takes a model from {owner}, which is not one"))?;
        let object = match owner.as_name() {
            Some(name) => self.site.need(name)?,
            None => self.site.need_unnamed(&model.name, &|site| model::write(site, &model))?,
        };
        Ok((model, RObject { name: self.unhidden(&object.name), ..object }))
    }

    /// Each estimated coefficient that `owner[term]` names. There is at least one.
    pub fn coefficients(&self, owner: &Expr, term: &Expr) -> Attempt<Vec<String>> {
        let (model, object) = self.model(owner)?;
        let several = parameters_of_several(&*model, term, self.site.scope).ok().flatten().filter(|it| !it.is_empty());
        let indices = several
            .unwrap_or_else(|| parameters_of(&*model, term))
            .into_iter()
            .filter(|index| model.dropped(*index).is_none());
        let code = |index: usize| coefficient(&object.name, &object.coefficient_names[index]);
        Some(indices.map(code).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
            .ok_or_else(|| format!("uses {owner}[{term}], which has no estimate"))
    }

    pub fn result(&self, expr: &Expr, call: &Arguments) -> Attempt<String> {
        let function = call.function.name;
        let x = || self.code(required(call, "x")?);
        let interval = || {
            let level = self.optional(call, "level")?;
            Attempt::Ok(r::call("interval", [x()?].into_iter().chain(level)))
        };
        Ok(match (function, call.optional("term")) {
            ("test", _) => self.test(call)?,
            ("se", _) => format!("se({})", x()?),
            ("low", _) => interval()? + "[1]",
            ("high", _) => interval()? + "[2]",
            ("confint", _) => interval()?,
            ("pvalue", _) => self.test_of(required(call, "x")?)? + "$p",
            ("statistic", _) => self.test_of(required(call, "x")?)? + "$statistic",
            ("coef", Some(term)) => self.coefficients(required(call, "model")?, term)?.remove(0),
            ("predict", _) if self.is_estimate(expr) => self.prediction(call)?,
            ("fitted" | "residuals" | "resid", _) => self.each_row(expr, function, required(call, "model")?)?,
            (_, term) => self.measure(function, required(call, "model")?, term)?,
        })
    }

    fn test_of(&self, x: &Expr) -> Attempt<String> {
        let against = match self.value(x) {
            Some(Value::Estimate(it)) if it.null_value() != 0.0 => {
                format!(", against = {}", r::number(it.null_value()))
            }
            _ => String::new(),
        };
        Ok(format!("test_of({}{against})", self.code(x)?))
    }

    fn each_row(&self, expr: &Expr, function: &str, owner: &Expr) -> Attempt<String> {
        let (model, object) = self.model(owner)?;
        let rows = match self.fills_rows(expr) {
            true => self.rows()?,
            false => self.unhidden(&self.site.need_data(&model.frame)?.name),
        };
        let function = if function == "fitted" { "fitted_in" } else { "residuals_in" };
        Ok(self.in_group(expr, format!("{function}({}, {rows})", object.name)))
    }

    fn measure(&self, function: &str, owner: &Expr, term: Option<&Expr>) -> Attempt<String> {
        let (model, RObject { name, coefficient_names, .. }) = self.model(owner)?;
        let (spec, formula) = (&model.spec, &model.spec.formula);
        let centring = if formula.intercept || !formula.absorbed.is_empty() { "" } else { ", centred = FALSE" };
        Ok(match function {
            "nobs" => format!("nobs({name})"),
            "clusters" => format!("{name}$cluster_count"),
            "coef" if !fit::uses_fixest(spec) => format!("unname(coef({name}))"),
            "bandwidth" => format!("{name}$bandwidth"),
            "density_test" => format!("density_test({name})"),
            "pretrend" => {
                let is_lead = |index: &usize| event_time(model.parameter_name(*index)).is_some_and(|time| time < 0);
                let has_error = |index: &usize| model.estimate(*index).is_some_and(|estimate| estimate.se().is_ok());
                let leads = (0..model.parameter_count()).filter(is_lead).filter(has_error);
                r::call("wald_test", leads.map(|lead| coefficient(&name, &coefficient_names[lead])))
            }
            _ if spec.estimator.design().is_some() => return Err(untranslatable(function)),
            "pseudo_r2" | "log_likelihood" if spec.estimator.r_function().is_some() => format!("{name}${function}"),
            "r2" => format!("r_squared({name}{centring})"),
            "adj_r2" => format!("r_squared({name}{centring}, adjusted = TRUE)"),
            "within_r2" if formula.endogenous.is_empty() => format!("fixest::r2({name}, \"wr2\")"),
            "pseudo_r2" => format!("mcfadden({name})"),
            "rss" => format!("squared_residuals({name})"),
            "sigma" => format!("sqrt(squared_residuals({name}) / residual_df({name}))"),
            "df_residual" => format!("residual_df({name})"),
            "log_likelihood" if fit::is_glm(spec) => format!("likelihood_of({name})"),
            "log_likelihood" if !fit::uses_fixest(spec) || spec.weights.is_none() => {
                format!("as.numeric(logLik({name}))")
            }
            "aic" | "bic" => {
                let penalty = if function == "aic" { "2".into() } else { format!("log(nobs({name}))") };
                // Least squares also estimates a variance, and the negative binomial its theta.
                let variance = u8::from(spec.estimator.is_projection());
                let more = if spec.estimator.r_function().is_some() {
                    format!("sum({name}$uncounted)")
                } else {
                    variance.to_string()
                };
                let fit = self.measure("log_likelihood", owner, None)?;
                format!("({penalty} * (nobs({name}) - residual_df({name}) + {more}) - 2 * {fit})")
            }
            // R's first stage would lack the command's own count of parameters.
            "first_stage_f" if spec.like.is_some() && spec.row_variables().count() > spec.weights.iter().count() => {
                return Err(untranslatable(function));
            }
            "first_stage_f" => {
                let index = term.and_then(|term| parameters_of(&*model, term).pop());
                let named = index.map(|index| r::text(&coefficient_names[index]));
                r::call("first_stage_f", [name].into_iter().chain(named))
            }
            _ => return Err(untranslatable(function)),
        })
    }

    fn test(&self, call: &Arguments) -> Attempt<String> {
        let side = |side: &Expr| match &side.without_parens().kind {
            ExprKind::Index(owner, term) if self.model(owner).is_ok() => self.coefficients(owner, term),
            _ => Ok(vec![self.operand(side)?]),
        };
        let mut zeros = Vec::new();
        for restriction in call.rest.iter().flat_map(|argument| argument.value.operands(BinaryOp::And)) {
            match &restriction.without_parens().kind {
                ExprKind::Binary(BinaryOp::Equal, left, right) if right.kind == ExprKind::Number(0.0) => {
                    zeros.extend(side(left)?);
                }
                ExprKind::Binary(BinaryOp::Equal, left, right) => {
                    let rights = side(right)?;
                    for left in side(left)? {
                        zeros.extend(rights.iter().map(|right| format!("{left} - {right}")));
                    }
                }
                _ => zeros.extend(side(restriction)?),
            }
        }
        Ok(r::call("wald_test", zeros))
    }

    fn prediction(&self, call: &Arguments) -> Attempt<String> {
        let (model, object) = self.model(required(call, "the model")?)?;
        if !object.can_predict || call.optional("newdata").is_some() {
            return Err(untranslatable("predict"));
        }
        let inputs = model.inputs().into_iter().map(|input| {
            let value = stated(&model, &input, call).ok_or_else(|| untranslatable("predict"))?;
            Ok(format!("{} = {}", r::name(&input), self.code(&value)?))
        });
        Ok(format!("prediction({}, list({}))", object.name, inputs.collect::<Attempt<Vec<_>>>()?.join(", ")))
    }
}

fn coefficient(model: &str, name: &str) -> String {
    format!("coefficient({model}, {})", r::text(name))
}

/// A column's value in a prediction: as given, or as it is derived from those that are.
fn stated(model: &Model, column: &str, call: &Arguments) -> Option<Expr> {
    let names_it = |name: &str| model.frame.get_in_any_case(name).is_some_and(|variable| &*variable.name == column);
    if let Some(argument) = call.rest.iter().find(|argument| argument.name.as_deref().is_some_and(names_it)) {
        return Some(argument.value.clone());
    }
    let derivation = model.frame.get(column)?.derivation.as_ref()?;
    let mut is_complete = true;
    let value = derivation.rewrite(&mut |part| {
        let value = stated(model, part.as_name()?, call);
        is_complete &= value.is_some();
        Some(Expr::detached(ExprKind::Parens(Box::new(value?))))
    });
    is_complete.then_some(value)
}
