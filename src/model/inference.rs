//! A model's standard errors and tests.

use super::conventions::{Convention, Rescaling};
use super::covariance_kind::{Computed, Correction, Estimation};
use super::design::Design;
use super::fit::Fit;
use super::fitted::Model;
use super::matrix::factor_of;
use super::uncertainty::{Extent, Uncertainty, as_test};
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::{self, Covariance, Failure, Problem, Unsupported};
use crate::expr::{Inference, Measure, Test};

impl Model {
    fn estimation<'a>(
        &'a self,
        design: &'a Design,
        fit: &'a dyn Fit,
        problem: &'a Problem,
        control: &'a Control,
    ) -> Estimation<'a> {
        Estimation {
            estimator: &*self.spec.estimator,
            fit,
            problem,
            clusters: design.clusters.iter().map(factor_of).collect(),
            columns: &design.covariance_columns,
            redesign: self,
            rows: self.sample_frame.rows(),
            control,
        }
    }

    fn compute_uncertainty(&self, estimation: &Estimation, like: Option<&Convention>) -> Computed {
        match like {
            Some(like) => like.compute(&*self.spec.errors, &self.spec.formula.absorbed, estimation),
            None => self.spec.errors.compute(estimation),
        }
    }

    /// What `like` has done to the covariance.
    pub fn rescaling(&self) -> Option<Rescaling> {
        let (spec, like, design) = (&self.spec, self.spec.errors_like()?, self.design());
        let (problem, control) = (design.problem(spec), Control::default());
        let estimation = self.estimation(&design, &*self.fit, &problem, &control);
        like.rescaling(&*spec.errors, &spec.formula.absorbed, &estimation, self.covariance().ok()?).ok()
    }

    /// Computed at the first call.
    pub(super) fn uncertainty_under(&self, control: &Control) -> std::result::Result<&dyn Uncertainty, Failure> {
        // No lock is held meanwhile: rayon may run another job that wants the same on this thread.
        let known = match self.uncertainty.get() {
            Some(known) => known,
            None => {
                let design = self.design();
                let problem = design.problem(&self.spec);
                let computed = self.compute_uncertainty(
                    &self.estimation(&design, &*self.fit, &problem, control),
                    self.spec.errors_like(),
                );
                let computed = computed.and_then(|computed| {
                    computed.require_level(self.spec.level)?;
                    Ok(computed)
                });
                self.uncertainty.get_or_init(|| computed)
            }
        };
        known.as_deref().map_err(Failure::clone)
    }

    pub(super) fn uncertainty(&self) -> Result<&dyn Uncertainty> {
        self.uncertainty_under(&Control::default()).map_err(|failure| self.explain(&failure))
    }

    pub(super) fn covariance(&self) -> Result<&Covariance> {
        Ok(self.uncertainty()?.covariance())
    }

    pub(super) fn explain(&self, failure: &Failure) -> Diagnostic {
        self.plan.explain(failure, &self.design()).detached()
    }

    /// The degrees of freedom of t; `None` where the model uses the normal.
    pub fn df(&self) -> Option<f64> {
        match self.covariance() {
            Ok(covariance) => covariance.reference.df(),
            Err(_) => self.spec.estimator.is_projection().then_some(0.0),
        }
    }

    pub fn extent(&self) -> Extent {
        self.uncertainty().map(|uncertainty| uncertainty.extent()).unwrap_or_default()
    }

    pub(super) fn standard_error_of(&self, gradient: &[f64]) -> Result<f64> {
        Ok((self.variance(gradient)? * self.effect_noise_ratio(gradient)? + self.future_variance(gradient)).sqrt())
    }

    pub(super) fn rounding_error_of(&self, gradient: &[f64]) -> f64 {
        self.covariance().map_or(0.0, |covariance| covariance.rounding_error(self.parameter_part(gradient)))
    }

    pub(super) fn inference(&self, value: f64, gradient: &[f64], se: f64, level: Option<f64>) -> Result<Inference> {
        let (uncertainty, level) = (self.uncertainty()?, level.unwrap_or(self.spec.level));
        if self.future_variance(gradient) > 0.0 {
            return Ok(Uncertainty::infer(uncertainty.covariance(), value, gradient, se, level));
        }
        uncertainty.require_level(level).map_err(Diagnostic::detached)?;
        let mut inference = uncertainty.infer(value, self.parameter_part(gradient), se, level);
        let is_alone = |&index: &usize| (0..gradient.len()).all(|other| (gradient[other] != 0.0) == (other == index));
        if let Some(index) = self.fit.positive_parameter().filter(is_alone) {
            let part = gradient[index] * self.fit.estimates()[index];
            let end = |end: f64| value + part * libm::expm1((end - value) / part);
            (inference.low, inference.high) = (end(inference.low), end(inference.high));
        }
        Ok(inference)
    }

    pub(super) fn test(&self, values: &[f64], gradients: &[&[f64]]) -> Result<Test> {
        if gradients.iter().any(|gradient| self.future_variance(gradient) > 0.0) {
            return Err(Code::NoStandardError.error("a forecast is no parameter, so it has no Wald test"));
        }
        gradients.iter().try_for_each(|gradient| self.variance(gradient).map(drop))?;
        let widened = |gradient: &&[f64]| {
            let factor = self.effect_noise_ratio(gradient)?.sqrt();
            Ok(self.parameter_part(gradient).iter().map(|slope| slope * factor).collect())
        };
        let gradients: Vec<Vec<f64>> = gradients.iter().map(widened).collect::<Result<_>>()?;
        let is_used = |index: usize| f64::from(gradients.iter().any(|gradient| gradient[index] != 0.0));
        if let Some(reason @ Unsupported::Unreported) =
            self.unsupported(&Vec::from_iter((0..self.parameter_count()).map(is_used)))
        {
            return Err(self.refusal(reason));
        }
        let wald = self.uncertainty()?.joint_test(values, &gradients).ok_or_else(|| {
            let hint = match self.spec.errors.clusters() {
                [] => "they may contradict each other, or the model may fit exactly",
                _ => "they may contradict each other, or outnumber the clusters",
            };
            Code::NoStandardError.error("these restrictions cannot be tested together").hint(hint)
        })?;
        Ok(as_test(wald))
    }

    /// The model's kind of standard errors, for another regression on its rows.
    pub(super) fn auxiliary_covariance<'a>(
        &'a self,
        control: &'a Control,
    ) -> impl Fn(&estimate::Fit, &Problem) -> std::result::Result<Covariance, Failure> + 'a {
        let like = self.spec.errors_like().map(Convention::for_first_stage);
        let design = self.design();
        move |fit: &estimate::Fit, problem: &Problem| {
            Ok(self.compute_uncertainty(&self.estimation(&design, fit, problem, control), like)?.covariance().clone())
        }
    }

    /// A test that uses only a covariance would quietly lose what resampling was chosen for.
    pub(super) fn require_sandwich(&self, function: &str) -> Result<()> {
        if self.spec.errors.correction().is_some() {
            return Ok(());
        }
        Err(self.lacks_form_for_errors(function))
    }

    pub(super) fn lacks_form_for_errors(&self, function: &str) -> Diagnostic {
        Code::NoStandardError
            .error(format!("`{function}` has no form for `se: {}`", self.spec.errors))
            .hint("test a model that has classical, robust or clustered standard errors")
    }

    pub(super) fn has_classical_errors(&self) -> bool {
        self.spec.errors.correction() == Some(Correction::Classical)
    }

    /// Whether its residuals are more than rounding error.
    pub(super) fn has_noise(&self) -> bool {
        self.residual_df() > 0.0 && self.measure(Measure::R2).is_some_and(|r2| r2 < 1.0)
    }
}
