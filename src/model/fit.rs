//! What an estimator returns: named parameters and their covariance, and whatever else it has.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use crate::control::Control;
use crate::estimate::{self, Covariance, Failure, LinearDependency, Linearised, MeatOf, Problem};
use crate::expr::Measure;
use crate::frame::Cell;
use crate::words::Words;

/// What a research design has learned besides its estimates.
pub trait Findings: Any + Debug + Send + Sync {
    /// Clauses for a table's note.
    fn notes(&self, words: &Words) -> Vec<String>;

    /// The R export's function for it, and the arguments that follow its data. An error is a clause that follows "it".
    fn in_r(&self) -> Result<(&'static str, Vec<String>), &'static str>;

    /// A panel's periods, each with its position on the axis that event times count along.
    fn calendar(&self) -> Option<&[(Cell, i32)]> {
        None
    }

    fn measure(&self, _measure: Measure) -> Option<f64> {
        None
    }

    /// The p-value of a combination of the estimates, where placebos stand in for standard errors.
    fn placebo_p(&self, _gradient: &[f64]) -> Option<f64> {
        None
    }
}

/// A fit keeps no rows. Whatever needs them is given the [`Problem`] that it was fitted to.
pub trait Fit: Debug + Send + Sync {
    /// A coefficient for each regressor, or for none, and then the [`Fit::named_parameters`].
    fn estimates(&self) -> &[f64];

    /// Rows less parameters, absorbed ones included.
    fn residual_df(&self) -> usize;

    /// Of all the estimates. `meat` is the kind of standard errors that the author chose.
    fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance, Failure>;

    /// Frees any rows that it kept only to make its covariance quick.
    fn forget_rows(&mut self) {}

    /// The names of the parameters that are no column of the design, such as `theta`.
    fn named_parameters(&self) -> &[Arc<str>] {
        &[]
    }

    /// The index of a parameter that can only be above zero. Its interval is found on the scale of logarithms.
    fn positive_parameter(&self) -> Option<usize> {
        None
    }

    fn measure(&self, _measure: Measure, _problem: &Problem) -> Option<f64> {
        None
    }

    /// The collinear regressors, whose estimates are 0.
    fn dropped(&self) -> &[LinearDependency] {
        &[]
    }

    /// Each absorbed factor's effects, by level.
    fn effects(&self) -> &[Vec<f64>] {
        &[]
    }

    /// A regressor less what the fixed effects explain of it, under a generalised model's final weights.
    fn within(&self, problem: &Problem, column: usize) -> Option<Vec<f64>> {
        Some(self.regression()?.within(problem, column))
    }

    /// The file that it was read from, if another program fitted it. It then has only the measures that it gives.
    fn file(&self) -> Option<&str> {
        None
    }

    /// The covariance that follows from the outcome's density at each fitted value, if the fit can estimate that.
    fn density_covariance(&self, _problem: &Problem, _: &Control) -> Option<Result<Covariance, Failure>> {
        None
    }

    fn findings(&self) -> Option<&dyn Findings> {
        None
    }

    /// The regression behind it, for the diagnostics that only a regression has.
    fn regression(&self) -> Option<&estimate::Fit> {
        None
    }

    /// Only a generalised linear model can be.
    fn linearised<'a>(&'a self, problem: &'a Problem<'a>, _: &Control) -> Result<Option<Linearised<'a>>, Failure> {
        Ok(self.regression().and_then(|regression| regression.linearised(problem)))
    }
}

impl dyn Fit {
    /// Whether a combination of the estimates is the same whichever collinear regressors had been dropped.
    pub fn is_estimable(&self, gradient: &[f64]) -> bool {
        self.dropped().iter().all(|dependency| dependency.holds_for(gradient))
    }
}

impl Fit for estimate::Fit {
    fn estimates(&self) -> &[f64] {
        &self.coefficients
    }

    fn residual_df(&self) -> usize {
        self.residual_df()
    }

    fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance, Failure> {
        self.covariance(problem, meat, control)
    }

    fn forget_rows(&mut self) {
        self.forget_rows();
    }

    fn measure(&self, measure: Measure, problem: &Problem) -> Option<f64> {
        let df = self.residual_df() as f64;
        match measure {
            Measure::R2 => self.r_squared(problem),
            Measure::AdjR2 => {
                let total_df = self.rows as f64 - f64::from(problem.has_constant());
                Some(1.0 - (1.0 - self.r_squared(problem)?) * (total_df / df))
            }
            Measure::WithinR2 => self.within_r_squared(),
            Measure::PseudoR2 => self.pseudo_r_squared(problem),
            Measure::Sigma => Some((self.residual_squares()? / df).sqrt()),
            Measure::Rss => self.residual_squares(),
            Measure::LogLikelihood => self.log_likelihood(problem),
            _ => None,
        }
    }

    fn dropped(&self) -> &[LinearDependency] {
        &self.dropped
    }

    fn effects(&self) -> &[Vec<f64>] {
        &self.effects
    }

    fn regression(&self) -> Option<&estimate::Fit> {
        Some(self)
    }
}
