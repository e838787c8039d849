//! The numbers that expressions read from a model. What needs names in scope, or gives estimates, is in `ModelValue`.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::test::{Inference, Test};
use super::transform::Tangent;
use crate::diagnostic::Result;
use crate::frame::{Frame, Rows};
use crate::syntax::Expr;

/// Estimates and gradients have one entry for each parameter of the model, dropped ones included.
pub trait Fitted: Any + Debug + Send + Sync {
    fn name(&self) -> &str;

    /// The file that it was read from, if it was not computed.
    fn file(&self) -> Option<&str>;

    /// The whole data set, before any subset.
    fn data(&self) -> &Arc<Frame>;

    /// A dropped parameter's entry is never used.
    fn estimates(&self) -> &[f64];

    /// R's name: `(Intercept)`, `female:minority`, `IndustryEnergy`.
    fn parameter_name(&self, index: usize) -> &str;

    fn is_dropped(&self, index: usize) -> bool;

    /// The coefficients of a term as the formula has it, in any order within `a:b`. Empty when there is no such
    /// term. The intercept and coefficients' own names are looked up by the caller.
    fn coefficients_of(&self, term: &Expr) -> Vec<usize>;

    /// The coefficients of a term that only makes a factor of `variable`, such as `factor(year)` for `year`.
    fn coefficients_of_factor(&self, variable: &Expr) -> Vec<usize>;

    /// Whether the term is absorbed as a fixed effect.
    fn absorbs(&self, term: &Expr) -> bool;

    /// Whether the gradient is orthogonal to the design's null space.
    fn is_estimable(&self, gradient: &[f64]) -> bool;

    /// √(g′Vg), or the reason that there is none. V need not exist before the first call.
    fn standard_error(&self, gradient: &[f64]) -> Result<f64>;

    /// How far rounding alone may have moved an estimate with this gradient.
    fn rounding_error(&self, gradient: &[f64]) -> f64;

    /// The test of zero and the interval, at the model's own confidence level unless one is given. They need not be
    /// symmetric.
    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: Option<f64>) -> Result<Inference>;

    /// The p-value of a model that has placebos in place of standard errors.
    fn placebo_p(&self, _gradient: &[f64]) -> Option<f64> {
        None
    }

    /// Tests that all of `values` are zero. Redundant restrictions do not count.
    fn wald(&self, values: &[f64], gradients: &[&[f64]]) -> Result<Test>;

    /// `None` when this kind of model has no such measure.
    fn measure(&self, measure: Measure) -> Option<f64>;

    fn first_stage_f(&self, endogenous: Option<&Expr>) -> Result<f64>;

    /// The rows of the estimation sample.
    fn sample_rows(&self) -> &Rows;

    /// One for each row of the sample, on the scale of the regressand.
    fn fitted(&self) -> Result<Arc<Vec<f64>>>;

    /// The regressand less [`Fitted::fitted`].
    fn residuals(&self) -> Result<Arc<Vec<f64>>>;

    /// The columns of the data that a prediction reads, offsets and fixed effects included.
    fn predictors(&self) -> Vec<Arc<str>>;

    /// The prediction for each row of `at`, which holds [`Fitted::predictors`]. Missing where they are.
    fn predict(&self, at: &Frame) -> Result<Vec<f64>>;

    /// Whether its outcome is ordered categories.
    fn has_categories(&self) -> bool {
        false
    }

    /// The prediction at a value of x′b, and its slope. `None` where x′b is the prediction.
    fn inverse_link(&self) -> Option<fn(f64) -> Tangent>;

    /// The gradient of a weighted sum of predictions, for the rows of `at` or else of the sample. `None` with fixed
    /// effects, whose uncertainty is not estimated.
    fn gradient_of_sum(&self, at: Option<&Frame>, weights: &[f64]) -> Option<Vec<f64>>;

    /// The columns that the regressand reads.
    fn outcomes(&self) -> Vec<Arc<str>>;
}

/// A number that describes a whole model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Nobs,
    R2,
    AdjR2,
    WithinR2,
    PseudoR2,
    Sigma,
    /// The (weighted) sum of squared residuals.
    Rss,
    LogLikelihood,
    Aic,
    Bic,
    DfResidual,
    /// The smallest number of clusters.
    Clusters,
    /// Of a discontinuity.
    Bandwidth,
    /// The z statistic for a jump in the density of a discontinuity's running variable.
    DensityJump,
}
