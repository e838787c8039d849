//! A fitted model's parameters: finding them, and which of them and their combinations have a value.
//!
//! The *coefficients*, one for each column of the design, come first. Parameters that have only a name follow.

use std::sync::Arc;

use super::fitted::Model;
use super::formula::{Term, identity};
use super::layout::{Coefficient, Part, Regressor};
use crate::estimate::unit;
use crate::expr::Estimate;
use crate::syntax::Expr;

/// Why a coefficient has no estimate.
#[derive(Clone, Debug, PartialEq)]
pub enum Dropped {
    /// A combination of these earlier coefficients' columns and, if `absorbed`, of the fixed effects.
    /// With neither, the column is all zeros.
    Collinear { with: Vec<usize>, absorbed: bool },
    /// It predicts some outcomes perfectly, so its estimate would be infinite.
    Separated,
}

impl Model {
    /// A gradient without the entries that a prediction adds for fixed effects, or a forecast for future noise.
    pub(super) fn parameter_part<'a>(&self, gradient: &'a [f64]) -> &'a [f64] {
        &gradient[..self.parameter_count()]
    }

    /// The noise of a period after the sample, counted from 0. A gradient has an entry for each such period, after that
    /// of the hidden intercept.
    pub(super) fn future_noise(self: &Arc<Self>, period: usize, sigma: f64) -> Estimate {
        let mut gradient = vec![0.0; self.parameter_count() + 1 + period];
        gradient.push(sigma);
        Estimate::new(self.clone(), 0.0, gradient)
    }

    /// A number with no uncertainty.
    pub(super) fn known(self: &Arc<Self>, value: f64) -> Estimate {
        Estimate::new(self.clone(), value, vec![0.0; self.parameter_count()])
    }

    /// What the noise of future periods adds to the variance of a forecast. Any other estimate has none.
    pub fn future_variance(&self, gradient: &[f64]) -> f64 {
        // A model with absorbed effects makes no forecasts, and has its rows there.
        let periods = if self.plan.absorbed.is_empty() { gradient } else { &[] };
        periods.iter().skip(self.parameter_count() + 1).map(|entry| entry * entry).sum()
    }

    pub(super) fn unit(&self, index: usize) -> Vec<f64> {
        unit(self.parameter_count(), index)
    }

    pub(super) fn can_estimate(&self, gradient: &[f64]) -> bool {
        const ROUNDING: f64 = 1e-9;
        let slopes = self.parameter_part(gradient);
        let needs_level = gradient.get(slopes.len()).is_some_and(|level| {
            let size = slopes.iter().zip(self.fit.estimates()).map(|(slope, value)| (slope * value).abs()).sum::<f64>();
            level.abs() > ROUNDING * size.max(1e-3)
        });
        !needs_level && self.fit.is_estimable(slopes)
    }

    /// The variables of the terms that have coefficients.
    pub fn regressors(&self) -> &[Regressor] {
        let count = if self.spec.estimator.design().is_some() { 0 } else { self.plan.regressor_count };
        &self.layout.variables[..count]
    }

    /// In R's order, dropped ones included.
    pub fn coefficients(&self) -> &[Coefficient] {
        &self.layout.coefficients()[..self.parameter_count() - self.fit.named_parameters().len()]
    }

    /// What a column of the design is the product of.
    pub fn column_parts(&self, column: usize) -> &[Part] {
        &self.layout.coefficients()[column].parts
    }

    pub fn variable_of(&self, part: &Part) -> &Expr {
        &self.layout.variables[part.regressor].expr
    }

    pub fn parameter_count(&self) -> usize {
        self.fit.estimates().len()
    }

    /// R's name for a coefficient, or the estimator's own for another parameter.
    pub fn parameter_name(&self, index: usize) -> &Arc<str> {
        let coefficients = self.coefficients();
        coefficients.get(index).map_or_else(|| &self.fit.named_parameters()[index - coefficients.len()], |it| &it.name)
    }

    /// A parameter, or `None` when it was dropped.
    pub fn estimate(self: &Arc<Self>, coefficient: usize) -> Option<Estimate> {
        (!self.lacks(coefficient)).then(|| Estimate::coefficient(self.clone(), coefficient))
    }

    pub(super) fn lacks(&self, index: usize) -> bool {
        self.fit.dropped().iter().any(|dependency| dependency.column == index)
            || self.separated.contains(&index)
            || self.without_reference.contains(&index)
    }

    pub fn dropped(&self, coefficient: usize) -> Option<Dropped> {
        if self.separated.contains(&coefficient) {
            return Some(Dropped::Separated);
        }
        let dependency = self.fit.dropped().iter().find(|dependency| dependency.column == coefficient)?;
        let with = dependency.on.iter().map(|(index, _)| *index).collect();
        Some(Dropped::Collinear { with, absorbed: !dependency.factors.is_empty() })
    }

    /// Whether it lacks a coefficient or their standard errors, as an unlucky sample's model may.
    pub fn is_deficient(&self) -> bool {
        !self.fit.dropped().is_empty()
            || self.residual_df() == 0.0
            || self.cluster_counts.iter().any(|count| *count < 2)
    }

    /// Its index among [`super::Formula::regressor_terms`].
    pub fn term_index(&self, term: &Term) -> Option<usize> {
        let [_, exogenous, _] = self.plan.sections();
        self.find_set(&term.variables, &self.plan.terms[..exogenous.end])
    }

    /// The coefficients of one of [`super::Formula::regressor_terms`].
    pub(super) fn coefficients_in(&self, term: usize) -> Vec<usize> {
        let coefficients = self.coefficients();
        (0..coefficients.len()).filter(|&index| coefficients[index].term == Some(term)).collect()
    }

    /// Which of the plan's terms or groupings has just these variables, in any order.
    pub(super) fn find_set<'a>(
        &self,
        variables: impl IntoIterator<Item = &'a Expr>,
        sets: &[Vec<usize>],
    ) -> Option<usize> {
        let wanted: Vec<usize> =
            variables.into_iter().map(|variable| self.variable_index(variable)).collect::<Option<_>>()?;
        sets.iter().position(|set| set.len() == wanted.len() && set.iter().all(|variable| wanted.contains(variable)))
    }

    /// A variable's index in the plan.
    fn variable_index(&self, variable: &Expr) -> Option<usize> {
        let (variable, known) = (variable.without_parens(), &self.plan.variables);
        known.values().position(|other| other == variable).or_else(|| {
            let wanted = identity(variable, &self.frame);
            known.values().position(|other| identity(other, &self.frame) == wanted)
        })
    }
}
