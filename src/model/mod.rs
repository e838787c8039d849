//! Formula and frame → design → fitted model; predictions and contrasts.

mod formula;
mod layout;
mod sample;
mod spec;

use std::any::Any;
use std::sync::Arc;

pub use formula::{Formula, Term};
pub use layout::{Coding, Coefficient, Part, Piece, Regressor};
pub use sample::{Loss, Reason, Sample};
pub use spec::{Errors, Grouping, Method, Spec};

use crate::diagnostic::Result;
use crate::expr::{Estimate, Fitted, Scope, Value};
use crate::frame::{Column, Frame};
use crate::syntax::Expr;

/// A fitted model. Spans in its expressions are relative to the block that defined it.
#[derive(Debug)]
pub struct Model {
    pub name: Arc<str>,
    /// The whole data set, before any subset.
    pub frame: Arc<Frame>,
    pub spec: Arc<Spec>,
    pub sample: Sample,
}

/// Why a coefficient has no estimate.
#[derive(Clone, Debug, PartialEq)]
pub enum Dropped {
    /// A combination of these earlier coefficients' columns and, if `absorbed`, of the fixed effects.
    /// With neither, the column is all zeros.
    Collinear { with: Vec<usize>, absorbed: bool },
    /// It predicts some outcomes perfectly, so its estimate would be infinite.
    Separated,
}

/// What a table's note must say of the standard errors, besides their kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ErrorFacts {
    /// For each way of `Errors::Cluster`.
    pub clusters: Vec<usize>,
    /// Negative eigenvalues of a two-way matrix were set to zero.
    pub repaired: bool,
    /// Places in the model's data of the rows with a leverage of 1, for `frame.rows().describe`.
    pub unit_leverage: Vec<usize>,
}

impl Fitted for Model {}

impl Model {
    /// `Model::fit("trend", Spec::new(Formula::additive(y, [x])), frame, scope)`
    pub fn fit(_name: impl Into<Arc<str>>, _spec: Spec, _frame: Arc<Frame>, _scope: &dyn Scope) -> Result<Arc<Model>> {
        todo!()
    }

    pub fn from_value(value: &Value) -> Option<Arc<Model>> {
        let Value::Model(fitted) = value else { return None };
        (fitted.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// The variables of the terms that have coefficients.
    pub fn regressors(&self) -> &[Regressor] {
        todo!()
    }

    /// In R's order, dropped ones included.
    pub fn coefficients(&self) -> &[Coefficient] {
        todo!()
    }

    /// A coefficient by its place, or `None` when it was dropped.
    pub fn estimate(self: &Arc<Self>, _coefficient: usize) -> Option<Estimate> {
        todo!()
    }

    pub fn dropped(&self, _coefficient: usize) -> Option<Dropped> {
        todo!()
    }

    /// The places of the coefficients that `m[term]` names: one, all of a factor's, or none.
    pub fn find(&self, _term: &Expr) -> Vec<usize> {
        todo!()
    }

    pub fn nobs(&self) -> usize {
        self.sample.rows().len()
    }

    /// `None` for Poisson, logit and probit, like the next three.
    pub fn r2(&self) -> Option<f64> {
        todo!()
    }

    pub fn adj_r2(&self) -> Option<f64> {
        todo!()
    }

    /// Only with absorbed effects.
    pub fn within_r2(&self) -> Option<f64> {
        todo!()
    }

    pub fn sigma(&self) -> Option<f64> {
        todo!()
    }

    /// McFadden's, for Poisson, logit and probit.
    pub fn pseudo_r2(&self) -> Option<f64> {
        todo!()
    }

    /// `None` with instruments.
    pub fn log_likelihood(&self) -> Option<f64> {
        todo!()
    }

    /// Rows less parameters, absorbed ones included.
    pub fn residual_df(&self) -> f64 {
        todo!()
    }

    /// The degrees of freedom of t; `None` where the model uses the normal.
    pub fn df(&self) -> Option<f64> {
        todo!()
    }

    /// The number of groups of each absorbed effect.
    pub fn absorbed_groups(&self) -> Vec<usize> {
        todo!()
    }

    /// The first-stage F of each endogenous coefficient, by its place.
    pub fn first_stage_fs(&self) -> Vec<(usize, f64)> {
        todo!()
    }

    pub fn error_facts(&self) -> ErrorFacts {
        todo!()
    }

    /// For each row of the sample, on the scale of the regressand, with offsets and fixed effects.
    pub fn sample_fitted(&self) -> Arc<Vec<f64>> {
        todo!()
    }

    /// For each row of the sample: the regressand less the fitted value.
    pub fn sample_residuals(&self) -> Arc<Vec<f64>> {
        todo!()
    }

    /// For each row of the sample.
    pub fn sample_regressand(&self) -> Arc<Vec<f64>> {
        todo!()
    }

    /// For each row of the sample.
    pub fn sample_weights(&self) -> Option<Arc<Vec<f64>>> {
        todo!()
    }

    /// A coefficient's column of the design, for each row of the sample.
    pub fn design_column(&self, _coefficient: usize) -> Column {
        todo!()
    }

    /// The sample's rows of the data. Each part of the formula that is not a function of its own row (a lag, a group
    /// mean, a residual) is one more column here, named as it is spelled.
    pub fn sample_frame(&self) -> &Frame {
        todo!()
    }

    /// The regressand, a regressor's `expr`, an offset or an instrument as a row-wise function of the columns of
    /// [`Model::sample_frame`], with its constants frozen. It evaluates with an empty scope. Any other expression is
    /// returned as it is.
    pub fn frozen(&self, _variable: &Expr) -> Expr {
        todo!()
    }

    /// The columns of [`Model::sample_frame`] that a prediction needs: those that regressors and offsets read.
    pub fn inputs(&self) -> Vec<Arc<str>> {
        todo!()
    }

    /// x′b + offset for each row of `profiles`, which holds the [`Model::inputs`]. Fixed effects are left out, so with
    /// them only differences are estimable. A level that the sample lacks is an error.
    pub fn predict_link(self: &Arc<Self>, _profiles: &Frame) -> Result<Vec<Estimate>> {
        todo!()
    }

    /// The inverse link of [`Model::predict_link`].
    pub fn predict_response(self: &Arc<Self>, _profiles: &Frame) -> Result<Vec<Estimate>> {
        todo!()
    }
}
