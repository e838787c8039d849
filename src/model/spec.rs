//! Everything that says which model to fit.

use std::sync::Arc;

use super::conventions::Convention;
use super::covariance_kind::{Correction, CovarianceKind};
use super::covariance_kinds::cluster::Cluster;
use super::covariance_kinds::robust::HC1;
use super::estimator::Estimator;
use super::estimators::ols::Ols;
use super::formula::Formula;
use crate::estimate::DEFAULT_TOLERANCE;
use crate::syntax::Expr;

#[derive(Clone, Debug)]
pub struct Spec {
    pub formula: Formula,
    pub subset: Option<Expr>,
    /// Analytic weights.
    pub weights: Option<Expr>,
    pub estimator: Arc<dyn Estimator>,
    pub errors: Arc<dyn CovarianceKind>,
    /// The command whose conventions it follows. Set it with [`Spec::following`].
    pub like: Option<&'static Convention>,
    /// The confidence level.
    pub level: f64,
    /// A column is dropped when what remains of it is below this share of its norm.
    pub tolerance: f64,
}

impl Spec {
    /// Least squares with HC1 errors, on every row.
    pub fn new(formula: Formula) -> Spec {
        Spec {
            formula,
            subset: None,
            weights: None,
            estimator: Arc::new(Ols),
            errors: Arc::new(HC1),
            like: None,
            level: 0.95,
            tolerance: DEFAULT_TOLERANCE,
        }
    }

    /// With the conventions of `like`, or of its program's command for this estimator.
    pub fn following(mut self, like: Option<&Convention>) -> Spec {
        self.like = like.and_then(|like| like.for_estimator(&*self.estimator));
        if self.like.is_some_and(|like| like.clusters_robust_errors)
            && self.errors.correction() == Some(Correction::Robust)
            && let Some(panel) = self.formula.absorbed.first()
        {
            self.errors = Arc::new(Cluster(vec![panel.clone()]));
        }
        self
    }

    /// The command whose small-sample factor the standard errors have. Resampled ones have none.
    pub fn errors_like(&self) -> Option<&'static Convention> {
        self.like.filter(|_| self.errors.correction().is_some())
    }

    /// The estimator as the author would name it, unless it is the default.
    pub fn method(&self) -> Option<String> {
        Some(self.estimator.to_string()).filter(|method| *method != Ols.to_string())
    }

    pub fn has_instruments(&self) -> bool {
        !self.formula.endogenous.is_empty()
    }

    /// In one stage.
    pub fn is_least_squares(&self) -> bool {
        self.estimator.is_projection() && !self.has_instruments()
    }

    /// The regressand, the variables of the terms and instruments, and the offsets. Some may repeat.
    pub fn formula_variables(&self) -> impl Iterator<Item = &Expr> {
        let terms = self.formula.regressor_terms().chain(&self.formula.instruments).flat_map(|term| &term.variables);
        [&self.formula.regressand].into_iter().chain(terms).chain(&self.formula.offsets)
    }

    /// The rest of the variables, which group, weight or order the rows.
    pub fn row_variables(&self) -> impl Iterator<Item = &Expr> {
        let groupings = self.formula.absorbed.iter().chain(self.errors.clusters());
        let slopes = self.formula.slopes.iter().map(|slope| &slope.variable);
        let others = self.weights.iter().chain(self.errors.variables()).chain(self.design_variables());
        groupings.flat_map(|grouping| &grouping.variables).chain(slopes).chain(others)
    }

    /// What a research design reads besides the formula.
    pub fn design_variables(&self) -> &[Expr] {
        self.estimator.design().map_or(&[][..], |design| design.variables())
    }

    /// Every expression that a fit evaluates.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.subset.iter().chain(self.formula_variables()).chain(self.row_variables())
    }
}
