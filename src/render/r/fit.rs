//! The R calls that fit a model to `rows`, and that give its covariance.

use indexmap::IndexMap;

use super::spelling::{call, number};
use crate::model::{Errors, Grouping, Method, Model, Spec, Term, joined};
use crate::syntax::Expr;

pub fn uses_fixest(spec: &Spec) -> bool {
    !spec.formula.absorbed.is_empty()
        || !spec.formula.endogenous.is_empty()
        || matches!(spec.errors, Errors::Cluster(_))
}

pub struct Fit<'a> {
    pub model: &'a Model,
    pub name: &'a str,
    /// What R's formula says for each variable, by repgen's spelling.
    pub spelled: &'a IndexMap<String, String>,
}

impl Fit<'_> {
    pub fn code(&self) -> String {
        let (name, spec) = (self.name, &self.model.spec);
        let df = match &spec.errors {
            _ if spec.method != Method::Ols => "Inf".to_owned(),
            Errors::Cluster(_) => format!("fixest::degrees_freedom({name}, \"t\")"),
            _ if uses_fixest(spec) => format!("residual_df({name})"),
            _ => format!("df.residual({name})"),
        };
        let level = (spec.level != 0.95).then(|| format!("level = {}", number(spec.level)));
        let arguments = [name.to_owned(), "rows".into(), self.covariance(), format!("df = {df}")];
        format!("{name} <- {}\n{name} <- {}\n", self.call(), call("with_errors", arguments.into_iter().chain(level)))
    }

    fn variable(&self, variable: &Expr) -> &str {
        &self.spelled[&variable.to_string()]
    }

    fn terms(&self, terms: &[Term]) -> Vec<String> {
        let variable = |variable: &Expr| match self.variable(variable) {
            spelled if spelled == variable.to_string() => Term { variables: vec![variable.clone()] }.spelled(),
            spelled => spelled.to_owned(),
        };
        terms.iter().map(|term| joined(term.variables.iter().map(variable), ":")).collect()
    }

    fn groupings(&self, groupings: &[Grouping]) -> String {
        let grouping = |grouping: &Grouping| joined(grouping.variables.iter().map(|it| self.variable(it)), "^");
        joined(groupings.iter().map(grouping), " + ")
    }

    fn formula(&self) -> String {
        let formula = &self.model.spec.formula;
        let has_intercept = formula.intercept || !formula.absorbed.is_empty();
        let constant = (!has_intercept || formula.terms.is_empty()).then(|| u8::from(has_intercept).to_string());
        let offsets = formula.offsets.iter().map(|offset| self.variable(offset));
        let offset = (!formula.offsets.is_empty()).then(|| format!("offset({})", joined(offsets, " + ")));
        let right = constant.into_iter().chain(self.terms(&formula.terms)).chain(offset);
        let mut spelled = format!("{} ~ {}", self.variable(&formula.regressand), joined(right, " + "));
        if !formula.absorbed.is_empty() {
            spelled += &format!(" | {}", self.groupings(&formula.absorbed));
        }
        if !formula.endogenous.is_empty() {
            let [endogenous, instruments] =
                [&formula.endogenous, &formula.instruments].map(|it| self.terms(it).join(" + "));
            spelled += &format!(" | {endogenous} ~ {instruments}");
        }
        spelled
    }

    pub fn call(&self) -> String {
        let spec = &*self.model.spec;
        // The quasi families take any outcome and weights, and give the same estimates.
        let family = match spec.method {
            Method::Ols => None,
            Method::Poisson => Some("family = quasipoisson()"),
            Method::Logit => Some("family = quasibinomial(\"logit\")"),
            Method::Probit => Some("family = quasibinomial(\"probit\")"),
        };
        let mut arguments = vec![self.formula(), "data = rows".into()];
        let tilde = if uses_fixest(spec) { "~" } else { "" };
        arguments.extend(spec.weights.iter().map(|weights| format!("weights = {tilde}{}", self.variable(weights))));
        if !uses_fixest(spec) {
            arguments.extend(family.into_iter().flat_map(|family| [family.to_owned(), "method = fit_fully".into()]));
            arguments.extend(
                (family.is_none() && spec.tolerance != 1e-7).then(|| format!("tol = {}", number(spec.tolerance))),
            );
            return call(if family.is_some() { "glm" } else { "lm" }, arguments);
        }
        arguments.extend(family.map(|family| family.replace("quasi", "")));
        arguments.extend(self.fixest_errors());
        arguments.extend(family.map(|_| "glm.tol = 1e-12, glm.iter = 200".to_owned()));
        arguments.extend((spec.formula.absorbed.len() > 1).then(|| "fixef.tol = 1e-11".to_owned()));
        arguments.push("notes = FALSE".into());
        call(if family.is_some() { "fixest::feglm" } else { "fixest::feols" }, arguments)
    }

    fn fixest_errors(&self) -> Vec<String> {
        let spec = &self.model.spec;
        let (errors, is_adjusted) = match &spec.errors {
            Errors::Cluster(ways) => (format!("cluster = ~{}", self.groupings(ways)), true),
            Errors::Classical => ("vcov = \"iid\"".into(), spec.method == Method::Ols),
            Errors::Hc0 => ("vcov = \"hetero\"".into(), false),
            _ => ("vcov = \"hetero\"".into(), true),
        };
        let correction = match is_adjusted {
            false => Some("ssc = fixest::ssc(K.adj = FALSE)".to_owned()),
            // With clusters, `K.exact` would count the effects that are nested in them.
            true if matches!(spec.errors, Errors::Cluster(_)) => None,
            true => (spec.formula.absorbed.len() > 1).then(|| "ssc = fixest::ssc(K.exact = TRUE)".to_owned()),
        };
        [errors].into_iter().chain(correction).collect()
    }

    fn covariance(&self) -> String {
        let (name, spec) = (self.name, &self.model.spec);
        let power = if spec.errors == Errors::Hc2 { 1 } else { 2 };
        match &spec.errors {
            Errors::NeweyWest { time, lag } => {
                let time = self.variable(time);
                let plain =
                    format!("sandwich::NeweyWest({name}, lag = {lag}, order.by = rows${time}, prewhite = FALSE");
                match uses_fixest(spec) {
                    true => format!("{plain}) * nobs({name}) / residual_df({name})"),
                    false => format!("{plain}, adjust = TRUE)"),
                }
            }
            Errors::Hc2 | Errors::Hc3 if uses_fixest(spec) => format!("leverage_errors({name}, power = {power})"),
            _ if uses_fixest(spec) => format!("vcov({name})"),
            Errors::Classical if spec.method != Method::Ols => format!("vcov({name}, dispersion = 1)"),
            Errors::Classical => format!("vcov({name})"),
            Errors::Hc2 | Errors::Hc3 if !self.model.error_facts().unit_leverage.is_empty() => {
                format!("robust({name}, sandwich::vcovHC, omega = below_unit_leverage({power}))")
            }
            robust => format!("robust({name}, sandwich::vcovHC, type = \"{}\")", robust.to_string().to_uppercase()),
        }
    }
}
