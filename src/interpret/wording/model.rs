//! The model and its design, as templates see them.

use serde::Serialize;

use super::conditions::Condition;
use super::terms::Term;
use super::viewer::Viewer;
use crate::frame::Cell;
use crate::interpret::claim::{Claim, Form, Reach, Role};
use crate::interpret::outline::Outline;
use crate::interpret::variables::{Design, Effect, Measure, Subject, is_zero_or_one, tidy};

#[derive(Default, Serialize)]
pub struct ModelView {
    /// What a row is.
    singular: Option<String>,
    plural: Option<String>,
    outcome: Term,
    /// The regressand as the formula has it.
    regressand: Term,
    measure: &'static str,
    /// What a 1 means, for a 0/1 regressand.
    event: Option<Condition>,
    method: String,
    /// What the linear index is called, such as "log odds".
    index: &'static str,
    /// The percentile that a quantile regression predicts.
    percentile: Option<String>,
    /// The confidence level in percent.
    level: String,
    within: Vec<Vec<Term>>,
    weights: Option<Term>,
    is_instrumented: bool,
    variable_count: usize,
    /// Whether comparisons hold only at a profile, which the opening has stated.
    at_profile: bool,
}

#[derive(Serialize)]
pub struct DesignView {
    /// `panel`, `crossed`, `effects` or `trend`.
    kind: &'static str,
    /// The unit and the time, the two crossed effects, or the trend.
    terms: Vec<Term>,
    /// The absorbed effects that are not among those.
    others: Vec<Vec<Term>>,
}

impl Viewer<'_> {
    pub(super) fn model(&self, outline: &Outline) -> ModelView {
        self.model_stating(&Vec::from_iter(outline.claims()))
    }

    pub(super) fn model_stating(&self, claims: &[&Claim]) -> ModelView {
        let (model, outcome) = (&self.variables.model, &self.variables.outcome);
        let is_averaged = claims.iter().any(|claim| claim.reach == Reach::Average);
        let measure = match outcome.measure {
            Measure::Units => "units",
            Measure::Log(_) => "log",
            Measure::Mean => "mean",
            Measure::Index if !is_averaged => "index",
            Measure::Probability | Measure::Index if is_zero_or_one(model) => "probability",
            Measure::Probability | Measure::Index => "share",
        };
        let event = match &outcome.written {
            _ if !matches!(measure, "probability" | "index") => None,
            Subject::Column(name, codebook) => Some(self.equal_to(name, codebook, &Cell::Number(1.0))),
            Subject::Formula(expr) => self.test(expr, true),
            Subject::Ratio(_) => None,
        };
        let states_profile = claims.iter().any(|it| matches!(it.form, Form::Prediction(Role::Typical | Role::Chosen)));
        let observation = model.frame.observation.as_ref();
        ModelView {
            singular: observation.map(|names| names.singular.clone()),
            plural: observation.map(|names| names.plural.clone()),
            outcome: self.subject(&outcome.subject),
            regressand: self.subject(&outcome.written),
            measure,
            event,
            method: model.spec.estimator.to_string(),
            index: model.link().map_or("", |link| link.index),
            percentile: model.spec.estimator.quantile().map(|tau| self.plain(tidy(100.0 * tau, 10))),
            level: self.plain(tidy(100.0 * model.spec.level, 10)),
            within: (0..model.spec.formula.absorbed.len()).map(|effect| self.absorbed(effect)).collect(),
            weights: model.spec.weights.as_ref().map(|expr| self.expression(expr)),
            is_instrumented: !model.spec.formula.instruments.is_empty(),
            variable_count: self.variables.len(),
            at_profile: self.variables.needs_profile() && self.variables.len() > 1 && states_profile && !is_averaged,
        }
    }

    pub(super) fn absorbed(&self, effect: usize) -> Vec<Term> {
        self.variables.model.spec.formula.absorbed[effect].variables.iter().map(|expr| self.expression(expr)).collect()
    }

    pub(super) fn design(&self, design: Design) -> Option<DesignView> {
        let (kind, effects) = match design {
            Design::Alike => return None,
            Design::Panel { unit, time } => ("panel", vec![unit, time]),
            Design::Crossed(effects) => ("crossed", effects.into()),
            Design::Effects => ("effects", Vec::new()),
            Design::Trend(trend) => ("trend", vec![Effect::Variable(trend)]),
        };
        let absorbed = &self.variables.model.spec.formula.absorbed;
        let term = |effect: &Effect| match *effect {
            Effect::Variable(index) => self.variable(index),
            Effect::Absorbed(index) => {
                let columns = &absorbed[index].variables;
                self.expression(self.variables.time_in(columns).unwrap_or(&columns[0]))
            }
        };
        let is_other =
            |index: &usize| !effects.contains(&Effect::Absorbed(*index)) || absorbed[*index].variables.len() > 1;
        let others = (0..absorbed.len()).filter(is_other).map(|effect| self.absorbed(effect)).collect();
        Some(DesignView { kind, terms: effects.iter().map(term).collect(), others })
    }
}
