//! The R calls that fit a model to `rows`, and that give its covariance.

use indexmap::IndexMap;

use super::script::Attempt;
use crate::model::{Correction, Formula, GroupSlope, Grouping, Model, RFit, Rescaling, Spec, Term};
use crate::syntax::r::{call, number, texts};
use crate::syntax::{BinaryOp, Expr};

pub fn uses_fixest(spec: &Spec) -> bool {
    !spec.formula.absorbed.is_empty() || spec.has_instruments()
}

pub fn is_glm(spec: &Spec) -> bool {
    spec.estimator.in_r().is_some_and(|call| call.family.is_some())
}

/// For each way of clustering, its columns of the data frame `rows`.
pub fn cluster_keys(spec: &Spec, rows: &str, variables: &IndexMap<String, Expr>) -> Vec<String> {
    let names = |way: &Grouping| texts(way.variables.iter().map(|key| variables[&key.to_string()].to_string()));
    spec.errors.clusters().iter().map(|way| format!("{rows}[{}]", names(way))).collect()
}

pub struct FitWriter<'a> {
    pub model: &'a Model,
    /// What stands for each variable in R's formula, by its name in ours.
    pub variables: &'a IndexMap<String, Expr>,
    /// A column of ones to add to the instruments.
    pub constant: Option<&'a str>,
}

impl FitWriter<'_> {
    /// Fits the model, and keeps its covariance with it.
    pub fn code(&self, name: &str) -> Attempt<String> {
        let (model, spec) = (self.model, &self.model.spec);
        let (facts, own) = (model.error_facts(), self.own_call());
        let parameters = model.nobs() - model.residual_df() as usize;
        let estimated = (0..model.coefficients().len()).filter(|index| self.is_estimated(*index)).count();
        let clusters = call("list", cluster_keys(spec, "rows", self.variables));
        let regressors = self.regressors();
        let fit = RFit {
            uses_fixest: uses_fixest(spec) && own.is_none(),
            is_glm: is_glm(spec) && own.is_none(),
            regressors: self.follows_treatment().then_some(&regressors),
            has_unit_leverage: facts.has_unit_leverage,
            has_singletons: model.counted_rows() < model.nobs(),
            clusters: &clusters,
            nested_parameters: parameters.saturating_sub(facts.counted_parameters),
            variables: spec.errors.variables().iter().map(|variable| self.variable(variable).to_string()).collect(),
        };
        let mut covariance =
            spec.errors.in_r(&fit).ok_or_else(|| format!("uses `se: {}`, which R has no call for", spec.errors))?;
        let rescaling = model.rescaling();
        if rescaling.is_some_and(|rescaling| rescaling.corrects_each_way) {
            covariance = format!("clustered_each_way(model, {clusters}, nested = {})", fit.nested_parameters);
        }
        let covariance = self.with_observed_information(covariance)?;
        let is_refined = uses_fixest(spec)
            && !is_glm(spec)
            && !spec.has_instruments()
            && spec.errors.correction().is_some()
            && estimated > 1
            && spec.formula.slopes.is_empty();
        let fitted = if is_refined { format!("refined({name})") } else { name.to_owned() };
        let mut arguments = vec![fitted, "rows".into(), format!("function(model, rows) {covariance}")];
        if !spec.formula.absorbed.is_empty() {
            arguments.push(format!("absorbed = {}", parameters - estimated));
        }
        if !spec.errors.clusters().is_empty() {
            let singletons = if fit.has_singletons { ", rows$.singleton" } else { "" };
            arguments.push(format!("clusters = cluster_count({clusters}{singletons})"));
        }
        if !spec.formula.absorbed.is_empty() && is_glm(spec) {
            if spec.errors.correction() == Some(Correction::Classical) {
                arguments.push("noise_by = NULL".into());
            } else if !spec.errors.clusters().is_empty() {
                arguments.push(format!("noise_by = cluster_ids({clusters})"));
            }
        }
        if let Some(Rescaling { ratio, reference, .. }) = rescaling {
            let df = reference.df().map_or("Inf".into(), number);
            arguments.push(format!("like = list(ratio = {}, df = {df})", number(ratio)));
        }
        if spec.level != 0.95 {
            arguments.push(format!("level = {}", number(spec.level)));
        }
        Ok(format!(
            "{name} <- {}\n{name} <- {}\n",
            own.map_or_else(|| self.call(), Ok)?,
            call("with_errors", arguments)
        ))
    }

    /// R's covariances invert the expected information, which is the observed one only under a canonical link.
    fn with_observed_information(&self, covariance: String) -> Attempt<String> {
        let spec = &self.model.spec;
        let is_canonical = spec.estimator.family().is_none_or(|family| family.is_canonical());
        if is_canonical || !spec.like.is_some_and(|like| like.has_observed_information) {
            return Ok(covariance);
        }
        let function = spec.estimator.in_r().and_then(|call| call.observed_information).filter(|_| !uses_fixest(spec));
        match function.zip(spec.errors.correction()) {
            None | Some((_, Correction::Named)) => {
                Err("inverts the observed information, which R has no call for".into())
            }
            Some((function, Correction::Classical)) => Ok(format!("{function}(model, {covariance}, sandwich = FALSE)")),
            Some((function, _)) => Ok(format!("{function}(model, {covariance}, sandwich = TRUE)")),
        }
    }

    fn is_estimated(&self, coefficient: usize) -> bool {
        self.model.dropped(coefficient).is_none()
    }

    pub fn variable(&self, variable: &Expr) -> Expr {
        self.variables[&variable.to_string()].clone()
    }

    pub fn column(&self, variable: &Expr) -> String {
        format!("rows${}", self.variable(variable))
    }

    /// The argument that gives them to a function of the export's own.
    pub fn weights(&self) -> Option<String> {
        Some(format!("weights = {}", self.column(self.model.spec.weights.as_ref()?)))
    }

    /// Whether R's formula reads the errors' first variable wherever ours does.
    fn follows_treatment(&self) -> bool {
        let Some(name) = self.model.spec.errors.variables().first().and_then(Expr::as_name) else { return false };
        let mut reading = self.model.regressors().iter().filter(|regressor| regressor.expr.names().contains(name));
        reading.all(|regressor| self.variable(&regressor.expr).names().contains(name))
    }

    /// A formula for `model.matrix`, with the endogenous terms and the offset.
    pub fn regressors(&self) -> String {
        let own = self.formula();
        let terms = [&own.endogenous[..], &own.terms].concat();
        let intercept = own.intercept || self.model.spec.estimator.is_ordered();
        let (absorbed, slopes, endogenous, instruments) = Default::default();
        let plain = Formula { terms, intercept, absorbed, slopes, endogenous, instruments, ..own };
        plain.to_string()[plain.regressand.to_string().len() + 1..].to_owned()
    }

    pub fn formula(&self) -> Formula {
        let ours = &self.model.spec.formula;
        let all = |variables: &[Expr]| variables.iter().map(|variable| self.variable(variable)).collect::<Vec<_>>();
        let terms =
            |terms: &[Term]| terms.iter().map(|term| Term { variables: all(&term.variables) }).collect::<Vec<_>>();
        let constant = self.constant.map(|name| Term { variables: vec![Expr::name(name)] });
        // fixest takes one offset.
        let offset = all(&ours.offsets).into_iter().reduce(|sum, offset| Expr::binary(BinaryOp::Add, sum, offset));
        Formula {
            lists: Vec::new(),
            regressand: self.variable(&ours.regressand),
            intercept: ours.intercept || !ours.absorbed.is_empty(),
            terms: terms(&ours.terms),
            offsets: offset.into_iter().collect(),
            absorbed: ours.absorbed.iter().map(|effect| Grouping { variables: all(&effect.variables) }).collect(),
            slopes: ours.slopes.iter().map(|it| GroupSlope { variable: self.variable(&it.variable), ..*it }).collect(),
            endogenous: terms(&ours.endogenous),
            instruments: terms(&ours.instruments).into_iter().chain(constant).collect(),
        }
    }

    /// For an estimator that has a function of the export's own.
    fn own_call(&self) -> Option<String> {
        let function = self.model.spec.estimator.r_function()?;
        let arguments = [self.formula().to_string(), "data = rows".into()].into_iter().chain(function.setting);
        Some(call(function.name, arguments.chain(self.weights())))
    }

    pub fn call(&self) -> Attempt<String> {
        let spec = &*self.model.spec;
        let no_call = || format!("uses `method: {}`, which R has no call for", spec.estimator);
        let family = spec.estimator.in_r().ok_or_else(no_call)?.family;
        let mut arguments = vec![self.formula().to_string(), "data = rows".into()];
        let tilde = if uses_fixest(spec) { "~" } else { "" };
        arguments.extend(spec.weights.iter().map(|weights| format!("weights = {tilde}{}", self.variable(weights))));
        let function = match (family, uses_fixest(spec)) {
            (None, false) => {
                arguments.extend(self.tolerance().map(|tolerance| format!("tol = {}", number(tolerance))));
                "lm"
            }
            (Some(family), false) => {
                // The quasi families take any outcome and weights, and give the same estimates.
                arguments.extend([format!("family = quasi{family}"), "method = fit_fully".into()]);
                "glm"
            }
            (None, true) => "fixest::feols",
            (Some(family), true) => {
                arguments.extend([format!("family = {family}"), "glm.tol = 1e-12, glm.iter = 200".into()]);
                "fixest::feglm"
            }
        };
        if spec.formula.absorbed.len() + spec.formula.slopes.len() > 1 {
            arguments.push("fixef.tol = 1e-11".into());
        }
        if !spec.formula.absorbed.is_empty() && spec.like.is_some_and(|like| like.keeps_singletons) {
            arguments.push("fixef.rm = \"infinite_coef\"".into());
        }
        if uses_fixest(spec) {
            arguments.push("notes = FALSE".into());
        }
        Ok(call(function, arguments))
    }

    /// By its own threshold, `lm` drops columns that are only nearly collinear, such as the cube of a year.
    fn tolerance(&self) -> Option<f64> {
        let count = self.model.coefficients().len();
        if count > 2 && (0..count).all(|index| self.is_estimated(index)) {
            return Some(1e-14);
        }
        Some(self.model.spec.tolerance).filter(|tolerance| *tolerance != 1e-7)
    }
}
