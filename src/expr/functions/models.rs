//! Functions of models, estimates and tests.

use std::sync::Arc;

use super::model_arguments::{in_rows, model};
use super::predict;
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, Spanned};
use crate::estimate::{Adjustment, chi_squared_tail};
use crate::expr::arithmetic::apply;
use crate::expr::call::Kind::{Positional, Whole};
use crate::expr::call::{Call, Function};
use crate::expr::events::pretrend;
use crate::expr::uncertain::mixed_models;
use crate::expr::vector::map;
use crate::expr::{
    ConfidenceSet, Env, Estimate, Fitted, Measure, ModelValue, Purpose, Test, TestKind, Value, has_term, parameters_of,
    parameters_of_several,
};
use crate::frame::MISSING;
use crate::syntax::{BinaryOp, Expr, ExprKind, parse};

const MODEL: &[&str] = &["model"];
const X: &[&str] = &["x"];
const AT_LEVEL: &[&str] = &["x", "level"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("nobs", MODEL, Whole, |call| measure(call, Measure::Nobs)),
    Function::new("r2", MODEL, Whole, |call| measure(call, Measure::R2)),
    Function::new("adj_r2", MODEL, Whole, |call| measure(call, Measure::AdjR2)),
    Function::new("within_r2", MODEL, Whole, |call| measure(call, Measure::WithinR2)),
    Function::new("pseudo_r2", MODEL, Whole, |call| measure(call, Measure::PseudoR2)),
    Function::new("sigma", MODEL, Whole, |call| measure(call, Measure::Sigma)),
    Function::new("rss", MODEL, Whole, |call| measure(call, Measure::Rss)),
    Function::new("log_likelihood", MODEL, Whole, |call| measure(call, Measure::LogLikelihood)),
    Function::new("aic", MODEL, Whole, |call| measure(call, Measure::Aic)),
    Function::new("bic", MODEL, Whole, |call| measure(call, Measure::Bic)),
    Function::new("df_residual", MODEL, Whole, |call| measure(call, Measure::DfResidual)),
    Function::new("clusters", MODEL, Whole, |call| measure(call, Measure::Clusters)),
    Function::new("first_stage_f", &["model", "term"], Whole, |call| {
        model(call)?.first_stage_f(call.optional("term")).map(Value::number)
    }),
    Function::new("bandwidth", MODEL, Whole, |call| measure(call, Measure::Bandwidth)),
    Function::new("density_test", MODEL, Whole, density_test),
    Function::new("pretrend", MODEL, Whole, |call| pretrend(&*model(call)?).map(Value::Test)),
    Function::new("has", &["model", "..."], Whole, has),
    Function::new("coef", &["model", "term"], Whole, coef),
    Function::new("fitted", MODEL, Positional, fitted),
    Function::new("residuals", MODEL, Positional, residuals),
    Function::new("resid", MODEL, Positional, residuals),
    // No variable is called `the model`, so one called `model` can be given a value.
    Function::new("predict", &["the model", "...=", "newdata"], Whole, predict::predict),
    Function::new("slope", &["model", "x", "level"], Whole, slope),
    Function::new("se", X, Whole, |call| estimate(call)?.se().map(Value::number)),
    Function::new("low", AT_LEVEL, Whole, |call| Ok(Value::number(ends(call)?[0]))),
    Function::new("high", AT_LEVEL, Whole, |call| Ok(Value::number(ends(call)?[1]))),
    Function::new("confint", AT_LEVEL, Whole, |call| Ok(Value::numbers(ends(call)?.to_vec()))),
    Function::new("interval", &["x", "digits", "level"], Whole, interval),
    Function::new("p.adjust", &["p", "method"], Whole, adjusted),
    Function::new("pvalue", X, Whole, |call| of_test(call, |test| test.p, Estimate::p_value)),
    Function::new("statistic", X, Whole, |call| {
        of_test(call, |test| test.statistic, |it| Ok(it.inference()?.statistic))
    }),
    Function::new("test", &["...="], Whole, test),
    Function::new("describe", &["model", "variable"], Whole, describe),
];

fn measure(call: &Call, measure: Measure) -> Result<Value> {
    measured(call, measure).map(Value::number)
}

/// As a χ² test, whose statistic is the square of z.
fn density_test(call: &Call) -> Result<Value> {
    let statistic = measured(call, Measure::DensityJump)?.powi(2);
    Ok(Value::Test(Test {
        statistic,
        p: chi_squared_tail(statistic, 1.0),
        restrictions: 1,
        df: None,
        kind: TestKind::Joint,
    }))
}

fn measured(call: &Call, measure: Measure) -> Result<f64> {
    let model = model(call)?;
    model.measure(measure).ok_or_else(|| {
        Code::Expression.error(format!("`{}` has no `{}`", model.name(), call.function.name)).hint(match measure {
            _ if model.file().is_some() => "it was fitted elsewhere; its block's `stats` can give it",
            Measure::WithinR2 => "only a least-squares model with fixed effects has one",
            Measure::PseudoR2 => "only a model fitted by maximum likelihood has one; use `r2`",
            Measure::LogLikelihood | Measure::Aic | Measure::Bic => {
                "instruments, for one, leave a model without a likelihood"
            }
            Measure::Bandwidth => "only an `{rd}` model has one",
            Measure::DensityJump => "it takes an `{rd}` model, with five distinct values on each side",
            Measure::Clusters => "its standard errors are not clustered",
            _ => "it is not a least-squares model; `pseudo_r2` and `log_likelihood` describe its fit",
        })
    })
}

fn has(call: &Call) -> Result<Value> {
    let model = model(call)?;
    let mut terms = call.rest.iter().flat_map(|argument| argument.value.operands(BinaryOp::Add)).peekable();
    terms.peek().ok_or_else(|| call.misuse("needs a term"))?;
    let mut has_all = true;
    for term in terms.filter(|term| !has_term(&*model, term)) {
        has_all &= match model.written_out(term, call.env.scope) {
            Ok(terms) => terms.is_some_and(|terms| terms.iter().all(|term| has_term(&*model, term))),
            // The list picks columns that this model's data lacks.
            Err(error) if error.code == Code::UnknownName && is_list(term, call) => false,
            Err(error) => return Err(error),
        };
    }
    Ok(Value::logical(has_all))
}

fn is_list(term: &Expr, call: &Call) -> bool {
    term.as_name().is_some_and(|name| matches!(call.env.scope.terms(name), Ok(Some(_))))
}

/// The coefficients of `model[term]`, of which there is at least one.
fn find(model: &dyn Fitted, term: &Expr) -> Result<Vec<usize>> {
    let indices = parameters_of(model, term);
    if !indices.is_empty() {
        return Ok(indices);
    }
    let typed = if let ExprKind::Text(name) = &term.kind { name.to_string() } else { term.to_string() };
    let error = Code::UnknownName.error(format!("`{}` has no term `{typed}`", model.name()));
    if model.absorbs(term) {
        return Err(
            error.hint(format!("it is absorbed as a fixed effect; `factor({term})` as a regressor has coefficients"))
        );
    }
    let estimated = (0..model.estimates().len()).filter(|index| !model.is_dropped(*index));
    Err(error.suggest(&typed, estimated.map(|index| as_typed(model, index))))
}

/// What to type between the brackets for this coefficient.
fn as_typed(model: &dyn Fitted, index: usize) -> String {
    match model.parameter_name(index) {
        "(Intercept)" => "intercept".into(),
        name if parse(name, Span::NOWHERE).is_ok_and(|term| model.coefficients_of(&term) == [index]) => name.into(),
        name => Expr::detached(ExprKind::Text(name.into())).to_string(),
    }
}

fn dropped(model: &dyn Fitted, index: usize) -> Diagnostic {
    let (name, model) = (model.parameter_name(index), model.name());
    Code::Expression
        .error(format!("`{name}` was dropped from `{model}`, so it has no estimate"))
        .hint("the data cannot separate it from the model's other terms, or it predicts the outcome perfectly")
}

/// `model[term]`.
pub fn coefficient(model: &Arc<dyn ModelValue>, term: &Expr) -> Result<Estimate> {
    match find(&**model, term)?[..] {
        [index] if model.is_dropped(index) => Err(dropped(&**model, index)),
        [index] => Ok(Estimate::coefficient(model.clone(), index)),
        ref several => {
            let (name, first) = (model.name(), as_typed(&**model, several[0]));
            Err(Code::Expression
                .error(format!("`{term}` has {} coefficients in `{name}`", several.len()))
                .hint(format!("name one, as in `{name}[{first}]`, or test them all with `test({name}[{term}] == 0)`")))
        }
    }
}

fn coef(call: &Call) -> Result<Value> {
    let model = model(call)?;
    if let Some(term) = call.optional("term") {
        return coefficient(&model, term).map(Value::Estimate).at(term.span);
    }
    let values = model.estimates().iter().enumerate();
    let values = values.map(|(index, value)| if model.is_dropped(index) { MISSING } else { *value });
    Ok(Value::numbers(Vec::from_iter(values)))
}

fn fitted(call: &Call) -> Result<Value> {
    let model = model(call)?;
    in_rows(&call.env, &*model, model.fitted()?)
}

fn residuals(call: &Call) -> Result<Value> {
    let model = model(call)?;
    let mut residuals = model.residuals()?;
    if call.env.purpose != Purpose::Data && model.measure(Measure::R2) == Some(1.0) {
        // An exact fit leaves only rounding error.
        let noise = 1e-13 * model.fitted()?.iter().fold(0.0, |most, fitted| fitted.abs().max(most));
        residuals = map(residuals, |residual| if residual.abs() < noise { 0.0 } else { residual });
    }
    in_rows(&call.env, &*model, residuals)
}

fn require_estimate(value: Value, expr: &Expr) -> Result<Estimate> {
    match value {
        Value::Estimate(estimate) => Ok(estimate),
        Value::Column(_) => Err(Code::NoStandardError
            .error(format!("`{expr}` has no standard error"))
            .at(expr.span)
            .hint("only a smooth function of one model's coefficients has one, or a sum or mean of such")
            .hint("for a column's mean, fit `y ~ 1`; for a prediction, write fixed effects as `factor()` terms")),
        other => Err(other.mismatch("an estimate").at(expr.span)),
    }
}

fn estimate(call: &Call) -> Result<Estimate> {
    require_estimate(call.value("x")?, call.expr("x")?)
}

fn confidence_set(call: &Call) -> Result<ConfidenceSet> {
    let level = call.number("level", "between 0 and 1, such as 0.9", |level| level > 0.0 && level < 1.0)?;
    match call.value("x")? {
        Value::Test(test) => test.confidence_set(level).ok_or_else(|| {
            Code::NoStandardError
                .error("this test has no interval")
                .hint("only `anderson_rubin` has one, for a model with one endogenous regressor")
        }),
        other => {
            let found = require_estimate(other, call.expr("x")?)?.inference_at(level)?;
            Ok(ConfidenceSet { intervals: vec![[found.low, found.high]] })
        }
    }
}

fn ends(call: &Call) -> Result<[f64; 2]> {
    Ok(confidence_set(call)?.ends().unwrap_or([MISSING; 2]))
}

fn interval(call: &Call) -> Result<Value> {
    let decimals = call.whole("digits", 0..=20)?.map(|decimals| decimals as usize);
    Ok(Value::text(confidence_set(call)?.spelled(decimals)))
}

fn adjusted(call: &Call) -> Result<Value> {
    let p_values = call.valid_numbers("p")?;
    if p_values.iter().any(|p| *p < 0.0 || *p > 1.0) {
        return Err(call.misuse("needs p-values, from 0 to 1"));
    }
    let adjustment = match call.text("method")?.as_deref() {
        None | Some("holm") => Adjustment::Holm,
        Some("bonferroni") => Adjustment::Bonferroni,
        Some("BH" | "fdr") => Adjustment::BenjaminiHochberg,
        Some("none") => return Ok(Value::numbers(p_values)),
        Some(_) => return Err(call.misuse("takes the methods \"holm\", \"bonferroni\", \"BH\" and \"none\"")),
    };
    Ok(Value::numbers(adjustment.apply(&p_values)))
}

fn slope(call: &Call) -> Result<Value> {
    let find = call.env.scope.slope_finder().ok_or_else(|| call.misuse("cannot be used here"))?;
    let variable = variable_name(call.expr("x")?);
    find(model(call)?, &variable, call.text("level")?.as_deref()).map(Value::Estimate)
}

fn describe(call: &Call) -> Result<Value> {
    let model = call.env.object(call.expr("model")?)?;
    call.env.scope.describe(&model, call.optional("variable").map(variable_name)).map(Value::text)
}

/// With or without quotes.
fn variable_name(expr: &Expr) -> Spanned<String> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Text(name) => Spanned::new(name.to_string(), expr.span),
        _ => Spanned::new(expr.to_string(), expr.span),
    }
}

fn of_test(call: &Call, joint: fn(Test) -> f64, single: fn(&Estimate) -> Result<f64>) -> Result<Value> {
    Ok(Value::number(match call.value("x")? {
        Value::Test(test) => joint(test),
        other => single(&require_estimate(other, call.expr("x")?)?)?,
    }))
}

fn test(call: &Call) -> Result<Value> {
    let mut zeros = Vec::new();
    for argument in &call.rest {
        if argument.name.is_some() {
            return Err(Code::Expression.error("a restriction is written with `==`").at(argument.value.span));
        }
        for restriction in argument.value.operands(BinaryOp::And) {
            zeros.extend(restricted(&call.env, restriction.without_parens()).at(restriction.span)?);
        }
    }
    let first = zeros.first().ok_or_else(|| call.misuse("needs a restriction, such as `m[x] == 0`"))?;
    if let Some(other) = zeros.iter().find(|other| !other.shares_model_with(first)) {
        return Err(mixed_models(first.model().name(), other.model().name()));
    }
    let gradients = zeros.iter().map(Estimate::gradient).collect::<Result<Vec<_>>>()?;
    let values: Vec<f64> = zeros.iter().map(|zero| zero.value).collect();
    if !values.iter().chain(gradients.iter().copied().flatten()).all(|number| number.is_finite()) {
        return Err(Code::NotFinite.error("a restriction is infinite or undefined at the estimates"));
    }
    first.model().wald(&values, &gradients).map(Value::Test)
}

/// The quantities that a restriction says are zero.
fn restricted(env: &Env, restriction: &Expr) -> Result<Vec<Estimate>> {
    let zero = Expr::number(0.0);
    let (left, right) = match &restriction.kind {
        ExprKind::Binary(BinaryOp::Equal, left, right) => (&**left, &**right),
        ExprKind::Binary(op, ..) if op.is_comparison() => {
            return Err(Code::Expression.error("a Wald test's restriction is an equality").hint("write it with `==`"));
        }
        _ => (restriction, &zero),
    };
    let (lefts, rights) = (side(env, left)?, side(env, right)?);
    if lefts.len() > 1 && rights.len() > 1 {
        return Err(Code::Expression.error("only one side of a restriction can stand for several coefficients"));
    }
    let difference = |(a, b): (&Value, &Value)| {
        a.to_number().at(left.span)?;
        b.to_number().at(right.span)?;
        let operands = [a.clone(), b.clone()];
        require_estimate(apply(&env.for_data(), BinaryOp::Subtract, operands, [left, right])?, restriction)
            .map(Estimate::restriction)
    };
    lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))).map(difference).collect()
}

/// Here a term stands for all of its coefficients that were estimated.
fn side(env: &Env, expr: &Expr) -> Result<Vec<Value>> {
    let ExprKind::Index(target, term) = &expr.without_parens().kind else { return Ok(vec![env.evaluate(expr)?]) };
    let Ok(Value::Model(model)) = env.object(target) else { return Ok(vec![env.evaluate(expr)?]) };
    let indices = match parameters_of_several(&*model, term, env.scope).at(term.span)? {
        Some(indices) if !indices.is_empty() => indices,
        _ => find(&*model, term).at(term.span)?,
    };
    let kept = indices.iter().filter(|index| !model.is_dropped(**index));
    let estimates: Vec<Value> =
        kept.map(|index| Value::Estimate(Estimate::coefficient(model.clone(), *index))).collect();
    if estimates.is_empty() { Err(dropped(&*model, indices[0]).at(term.span)) } else { Ok(estimates) }
}
