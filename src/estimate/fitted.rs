//! A fitted regression.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::dense::unit;
use super::linear::Solution;
use super::null_space::LinearDependency;
use super::problem::Problem;
use super::working::{Curvature, Working};

#[derive(Clone, Debug)]
pub struct Fit {
    /// One a regressor; 0 for a dropped one.
    pub coefficients: Vec<f64>,
    /// The dropped columns, in order.
    pub dropped: Vec<LinearDependency>,
    /// Each absorbed factor's effects and then each slope's, by level. Only their sum over a row's levels is identified.
    pub effects: Vec<Vec<f64>>,
    pub rows: usize,
    /// The rank of the absorbed factors' dummies and slopes.
    pub absorbed_parameters: usize,
    pub(super) parameters: usize,
    /// The weighted sum of squared residuals, or a generalised model's deviance.
    pub deviance: f64,
    /// For a generalised model, these two describe the weighted regression at the maximum.
    pub(super) solution: Solution,
    pub(super) working: Option<Working>,
    /// The outcome's sum of squares, which several measures need.
    pub(super) total_squares: OnceLock<f64>,
}

impl Fit {
    pub(super) fn new(
        problem: &Problem,
        solution: Solution,
        dropped: Vec<LinearDependency>,
        absorbed_parameters: usize,
    ) -> Fit {
        Fit {
            coefficients: solution.coefficients(),
            parameters: problem.regressors.len() - dropped.len() + absorbed_parameters,
            dropped,
            effects: solution.fixed_effects(),
            rows: problem.rows(),
            absorbed_parameters,
            deviance: solution.residual_squares,
            solution,
            working: None,
            total_squares: OnceLock::new(),
        }
    }

    /// Frees a generalised model's two values a row, once its covariance is known.
    pub fn forget_rows(&mut self) {
        self.working.iter_mut().for_each(|working| (working.residuals, working.weights) = Default::default());
    }

    /// A generalised model's weighted regression. Forgotten rows are computed again, to within the last step.
    pub(super) fn working(&self, problem: &Problem) -> Option<Cow<'_, Working>> {
        let working = self.working.as_ref()?;
        let Some(family) = problem.family.filter(|_| working.weights.is_empty()) else {
            return Some(Cow::Borrowed(working));
        };
        let is_observed = family.is_canonical() || problem.has_observed_information;
        let curvature = if is_observed { Curvature::Observed } else { Curvature::Expected };
        let predictors = problem.predictors(&self.coefficients, &self.effects);
        Some(Cow::Owned(Working::at(problem, family, &predictors, curvature)))
    }

    pub fn is_dropped(&self, column: usize) -> bool {
        !self.solution.is_kept(column)
    }

    /// Kept columns and absorbed parameters.
    pub fn parameters(&self) -> usize {
        self.parameters
    }

    /// Rows less parameters, or 0.
    pub fn residual_df(&self) -> usize {
        self.rows.saturating_sub(self.parameters())
    }

    /// A regressor less what the fixed effects explain of it, under a generalised model's final weights.
    pub fn within(&self, problem: &Problem, column: usize) -> Vec<f64> {
        self.solution.within(problem, &unit(self.coefficients.len(), column))
    }
}
