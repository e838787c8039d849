//! A model that was fitted elsewhere. It has coefficients and their uncertainty, and no rows.

mod names;
mod reported;

use std::sync::{Arc, Mutex, OnceLock};

use self::reported::{Described, ReportedErrors};
pub use self::reported::{Reported, ReportedTerm};
use super::fitted::Model;
use super::formula::Formula;
use super::matrix::DesignMatrix;
use super::plan::Plan;
use super::sample::Sample;
use super::spec::Spec;
use super::uncertainty::Uncertainty;
use crate::control::Recomputable;
use crate::diagnostic::{Diagnostic, Result};
use crate::expr::Scope;
use crate::frame::{Column, Frame, Variable, is_missing};
use crate::syntax::Expr;

impl Model {
    /// `frame` gives the terms their labels, and tells which are levels of a factor.
    pub fn import(name: &str, reported: Reported, frame: Arc<Frame>, scope: &dyn Scope) -> Result<Arc<Model>> {
        let (terms, layout) = names::layout(reported.terms.iter().map(|term| &term.name), &frame);
        let regressand = reported.outcome.clone().unwrap_or_else(|| Expr::name(""));
        let intercept = layout.columns.iter().any(|coefficient| coefficient.term.is_none());
        let formula = Formula { intercept, terms, ..Formula::additive(regressand, []) };
        let reported = Arc::new(reported);
        let described = Arc::new(Described(reported.clone()));
        let spec =
            Spec { estimator: described.clone(), errors: described, level: reported.level, ..Spec::new(formula) };
        let plan = Plan::new(name, spec)?;

        let mut model = placeholder(name, scope)?;
        let unread = vec![vec![Column::from_numbers(vec![0.0; model.nobs()])]; layout.variables.len()];
        let (mut design, _) = model.design_again();
        design.matrix = DesignMatrix::new(&layout.columns, unread, |_| None);
        design.layout = Arc::new(layout);
        (model.layout, model.design) = (design.layout.clone(), Recomputable::held(design));
        let errors: Box<dyn Uncertainty> = Box::new(ReportedErrors::new(reported.clone()));
        Ok(Arc::new(Model {
            spec: plan.spec.clone(),
            frozen: vec![None; plan.variables.len()],
            plan,
            sample: Sample::whole(0),
            sample_frame: Arc::new(Frame::new(name, 0)),
            frame,
            without_reference: (0..reported.terms.len())
                .filter(|it| is_missing(reported.terms[*it].estimate))
                .collect(),
            uncertainty: OnceLock::from(Ok(errors)),
            fit: Box::new(reported.fit()),
            measures: Mutex::default(),
            ..model
        }))
    }

    /// The file that it was read from, if it was not computed.
    pub fn file(&self) -> Option<&str> {
        self.fit.file()
    }
}

/// A mean of two rows, which stands in for the design that the file does not have. Nothing reports it.
fn placeholder(name: &str, scope: &dyn Scope) -> Result<Model> {
    let mut rows = Frame::new(name, 2);
    rows.insert(Variable::new("y", Column::from_numbers(vec![0.0, 1.0])));
    let model = Model::fit(name, Spec::new(Formula::additive(Expr::name("y"), [])), Arc::new(rows), scope)?;
    Arc::into_inner(model).ok_or_else(Diagnostic::quiet)
}
