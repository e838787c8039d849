//! A model in R, and its comparison with our results.

use std::sync::Arc;

use super::fit::{self, FitWriter};
use super::sample::SampleWriter;
use super::script::{Attempt, RObject, Site};
use crate::model::{Dropped, Model, joined};
use crate::syntax::r::{self, call, number};

pub fn write(site: Site, model: &Arc<Model>) -> Attempt<(String, RObject)> {
    if let Some(file) = model.file() {
        return Err(format!("was read from {file}, and not computed"));
    }
    let mut writer = SampleWriter::new(site, model)?;
    let constant = writer.constant_instrument()?;
    let fit = FitWriter { model, variables: &writer.variables, constant: constant.as_deref() };
    let regressors = fit.regressors();
    let fit = match model.findings() {
        Some(findings) => fit.design(site.name, findings)?,
        None => fit.code(site.name)?,
    };
    let coefficients = (0..model.coefficients().len()).map(|index| writer.coefficient_name(index));
    let named =
        (model.coefficients().len()..model.parameter_count()).map(|index| model.parameter_name(index).to_string());
    let names: Arc<[String]> = coefficients.chain(named).collect();
    let code = [writer.code.as_str(), &fit, &check(site, model, &names), &check_tests(site, model, &names)].concat();
    let is_lm_or_glm = !fit::uses_fixest(&model.spec) && model.spec.estimator.r_function().is_none();
    let can_predict = is_lm_or_glm && !model.regressors().iter().any(|it| writer.is_added(&it.expr));
    let variables = Arc::new(writer.variables);
    Ok((code, RObject { coefficient_names: names, can_predict, variables, regressors, ..RObject::default() }))
}

fn check(site: Site, model: &Arc<Model>, names: &[String]) -> String {
    let terms = names.iter().enumerate().filter_map(|(index, name)| {
        let estimate = model.estimate(index)?;
        let se = number(estimate.se().unwrap_or(f64::NAN));
        Some(format!("\n  {} = c({}, {se})", r::text(name), number(estimate.value)))
    });
    let separated = names.iter().enumerate().filter(|(index, _)| model.dropped(*index) == Some(Dropped::Separated));
    let infinite: Vec<&String> = separated.map(|(_, name)| name).collect();
    let infinite = if infinite.is_empty() { String::new() } else { format!(", infinite = {}", r::texts(infinite)) };
    let (label, name, rows, terms) = (site.label, site.name, model.nobs(), joined(terms, ","));
    format!("check_model({label}, {name}, rows = {rows}, terms = list({terms}\n){infinite})\n")
}

/// A standard error does not settle the tests that come from resampling, and placebos have none.
fn check_tests(site: Site, model: &Arc<Model>, names: &[String]) -> String {
    let is_resampled = model.extent().count > 0 && model.spec.errors.suits_few_clusters();
    let test = |(index, name): (usize, &String)| {
        let estimate = model.estimate(index)?;
        let numbers = match estimate.placebo_p() {
            Some(p) => vec![p],
            None => estimate.inference().ok().filter(|_| is_resampled).map(|it| vec![it.p, it.low, it.high])?,
        };
        Some(format!("\n  {} = {}", r::text(name), call("c", numbers.into_iter().map(number))))
    };
    match joined(names.iter().enumerate().filter_map(test), ",") {
        tests if tests.is_empty() => tests,
        tests => format!("check_tests({}, {}, list({tests}\n))\n", site.label, site.name),
    }
}
