//! A fitted model. What can be asked of it is in `parameters`, `inference`, `measures` and `predict`.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock};

use super::design::Design;
use super::fit::{Findings, Fit};
use super::formula::Grouping;
use super::layout::Layout;
use super::plan::Plan;
use super::sample::Sample;
use super::selection::Selection;
use super::spec::Spec;
use super::uncertainty::Uncertainty;
use crate::control::{Control, Recomputable};
use crate::estimate::Failure;
use crate::expr::{Fitted, Measure, Value};
use crate::frame::{Cell, Frame};
use crate::syntax::Expr;

/// Spans in its expressions are relative to the block that defined it.
#[derive(Debug)]
pub struct Model {
    pub name: Arc<str>,
    /// The whole data set, before any subset.
    pub frame: Arc<Frame>,
    pub spec: Arc<Spec>,
    pub sample: Sample,
    pub(super) plan: Arc<Plan>,
    pub(super) sample_frame: Arc<Frame>,
    /// Each of the plan's variables with its constants; `None` for a plain column.
    pub(super) frozen: Vec<Option<Expr>>,
    pub(super) layout: Arc<Layout>,
    /// An ordered model's.
    pub(super) categories: Arc<Vec<Cell>>,
    pub(super) cluster_counts: Vec<usize>,
    /// The rows that their own dummies fit exactly.
    pub(super) singleton_count: usize,
    /// Everything with a value for each row is recomputable, so that many models take little more than one.
    pub(super) design: Recomputable<Design>,
    pub(super) fit: Box<dyn Fit>,
    /// The indices of the coefficients that would be infinite.
    pub(super) separated: Vec<usize>,
    /// The indices of those that would compare with a pinned reference level that no row has.
    pub(super) without_reference: Vec<usize>,
    pub(super) uncertainty: OnceLock<Result<Box<dyn Uncertainty>, Failure>>,
    pub(super) fitted: Recomputable<Vec<f64>>,
    /// What the fit has answered so far.
    pub(super) measures: Mutex<Vec<(Measure, Option<f64>)>>,
}

impl Model {
    /// The n of small-sample factors.
    pub fn counted_rows(&self) -> usize {
        self.nobs() - self.singleton_count
    }

    /// The effects and terms in whose groups the uncounted rows are alone. Empty if every row counts.
    pub fn singleton_groupings(&self) -> Vec<Grouping> {
        if self.singleton_count == 0 {
            return Vec::new();
        }
        let variables = |factor: &[usize]| factor.iter().map(|&it| self.plan.variable(it).1.clone()).collect();
        self.design().singletons.factors.iter().map(|factor| Grouping { variables: variables(factor) }).collect()
    }

    pub fn from_value(value: &Value) -> Option<Arc<Model>> {
        let Value::Model(fitted) = value else { return None };
        Model::of(fitted.clone())
    }

    pub fn of(fitted: Arc<dyn Fitted>) -> Option<Arc<Model>> {
        (fitted as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// Only a research design has any.
    pub fn findings(&self) -> Option<&dyn Findings> {
        self.fit.findings()
    }

    /// Those of one design.
    pub fn findings_of<F: Findings>(&self) -> Option<&F> {
        (self.findings()? as &dyn Any).downcast_ref()
    }

    pub(super) fn design(&self) -> Arc<Design> {
        self.design.get().unwrap_or_else(|| {
            let (design, bytes) = self.design_again();
            self.design.keep(design, bytes)
        })
    }

    pub(super) fn design_again(&self) -> (Design, usize) {
        let control = Control { memory_budget: u64::MAX, ..Control::default() };
        let sample = (&self.sample, &self.sample_frame);
        let again =
            Selection::restored(&self.plan, &self.frame, sample, &self.frozen, &control).and_then(|selection| {
                Ok((Design::new(&selection, &control)?, selection.restorable_bytes().unwrap_or_default()))
            });
        again.expect("a design that was made once can be made again")
    }
}
