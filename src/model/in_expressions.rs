//! A model as expressions see it.

use std::sync::Arc;

use super::estimator::Scale;
use super::fitted::Model;
use super::formula::{Grouping, Term, identity, written_out};
use crate::diagnostic::Result;
use crate::expr::{Estimate, Fitted, Inference, Measure, ModelValue, Scope, Test};
use crate::frame::{Frame, Rows};
use crate::syntax::{BinaryOp, Expr};

impl Fitted for Model {
    fn name(&self) -> &str {
        &self.name
    }

    fn file(&self) -> Option<&str> {
        self.file()
    }

    fn data(&self) -> &Arc<Frame> {
        &self.frame
    }

    fn estimates(&self) -> &[f64] {
        self.fit.estimates()
    }

    fn parameter_name(&self, index: usize) -> &str {
        self.parameter_name(index)
    }

    fn is_dropped(&self, index: usize) -> bool {
        self.lacks(index)
    }

    fn coefficients_of(&self, term: &Expr) -> Vec<usize> {
        let variables: Vec<&Expr> = term.without_parens().operands(BinaryOp::Colon);
        self.find_set(variables, &self.plan.terms).map_or(Vec::new(), |term| self.coefficients_in(term))
    }

    fn coefficients_of_factor(&self, variable: &Expr) -> Vec<usize> {
        let wanted = identity(variable.unfactored(), &self.frame);
        let is_wanted = |term: &Term| {
            matches!(&term.variables[..], [only]
                if only.factor_argument().is_some() && identity(only.unfactored(), &self.frame) == wanted)
        };
        self.spec.formula.regressor_terms().position(is_wanted).map_or(Vec::new(), |term| self.coefficients_in(term))
    }

    fn absorbs(&self, term: &Expr) -> bool {
        Grouping::one(term).is_ok_and(|effect| self.find_set(&effect.variables, &self.plan.absorbed).is_some())
    }

    fn is_estimable(&self, gradient: &[f64]) -> bool {
        self.can_estimate(gradient)
    }

    fn standard_error(&self, gradient: &[f64]) -> Result<f64> {
        self.standard_error_of(gradient)
    }

    fn rounding_error(&self, gradient: &[f64]) -> f64 {
        self.rounding_error_of(gradient)
    }

    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: Option<f64>) -> Result<Inference> {
        self.inference(value, gradient, se, level)
    }

    fn placebo_p(&self, gradient: &[f64]) -> Option<f64> {
        self.findings()?.placebo_p(self.parameter_part(gradient))
    }

    fn wald(&self, values: &[f64], gradients: &[&[f64]]) -> Result<Test> {
        self.test(values, gradients)
    }

    fn measure(&self, measure: Measure) -> Option<f64> {
        self.measure(measure)
    }

    fn first_stage_f(&self, endogenous: Option<&Expr>) -> Result<f64> {
        self.first_stage(self.endogenous_index(endogenous)?)
    }

    fn sample_rows(&self) -> &Rows {
        self.sample_frame.rows()
    }

    fn fitted(&self) -> Result<Arc<Vec<f64>>> {
        self.link()?;
        Ok(self.sample_fitted())
    }

    fn residuals(&self) -> Result<Arc<Vec<f64>>> {
        self.link()?;
        Ok(self.sample_residuals())
    }

    fn predictors(&self) -> Vec<Arc<str>> {
        let groups = self.plan.absorbed.iter().flatten().flat_map(|&index| self.frozen_at(index).names());
        self.inputs().into_iter().chain(groups).collect()
    }

    fn predict(&self, at: &Frame) -> Result<Vec<f64>> {
        self.predictions(at)
    }

    fn has_categories(&self) -> bool {
        !self.categories().is_empty()
    }

    fn inverse_link(&self) -> Option<fn(f64) -> (f64, f64)> {
        self.spec.estimator.link().filter(|link| link.scale != Scale::Outcome).map(|link| link.inverse)
    }

    fn gradient_of_sum(&self, at: Option<&Frame>, weights: &[f64]) -> Option<Vec<f64>> {
        if !self.plan.absorbed.is_empty() {
            return None;
        }
        self.gradient_over(at.unwrap_or(&self.sample_frame), weights).ok()
    }

    fn outcomes(&self) -> Vec<Arc<str>> {
        self.spec.formula.regressand.names()
    }
}

impl ModelValue for Model {
    fn written_out(&self, terms: &Expr, scope: &dyn Scope) -> Result<Option<Vec<Expr>>> {
        written_out(terms, &self.frame, scope)
    }

    fn prediction(self: Arc<Self>, at: &Frame) -> Option<Estimate> {
        if !self.plan.absorbed.is_empty() {
            return None;
        }
        Some(self.response(self.predict_link(at).ok()?.first()?))
    }

    fn chances(self: Arc<Self>, category: &str, at: &Frame) -> Result<Vec<Estimate>> {
        self.chances_of(category, at)
    }
}
