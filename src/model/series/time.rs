//! The order in time of a model's sample.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::{Env, Scope, Timing, arguments_of};
use crate::frame::{Column, Frame, Variable};
use crate::model::covariance_kind::Correction;
use crate::model::fitted::Model;
use crate::syntax::Expr;

impl Model {
    /// `asked`, or else the time of the formula's lags or of its Newey–West errors.
    pub fn timing<'a>(&'a self, asked: Timing<'a>) -> Timing<'a> {
        let calls = self.spec.formula_variables().flat_map(Expr::parts).filter_map(|part| arguments_of(part)?.ok());
        let of_lags = calls.map(|call| Timing { time: call.optional("time"), step: call.optional("step") });
        let errors = &self.spec.errors;
        let of_errors = errors.variables().first().filter(|_| errors.correction() == Some(Correction::Serial));
        let mut all = [asked].into_iter().chain(of_lags);
        all.find(|timing| timing.time.is_some()).unwrap_or(Timing { time: of_errors, step: None })
    }

    /// An expression of the model's data, in the rows of its sample.
    pub(super) fn in_sample(&self, expr: &Expr, scope: &dyn Scope) -> Result<Column> {
        let column = Env::new(scope, Some(&self.frame)).column(expr).map_err(Diagnostic::detached)?;
        let column = column.take(&Vec::from_iter(self.sample.rows().map(|row| row as u32)));
        match (0..column.len()).find(|row| column.is_missing(*row)) {
            None => Ok(column),
            Some(row) => {
                Err(Code::NotFinite.error(format!("`{expr}` is missing in {}", self.sample_frame.rows().describe(row))))
            }
        }
    }

    /// The sample's rows from earliest to latest, with no period skipped.
    pub(super) fn unbroken_order(&self, timing: Timing, scope: &dyn Scope) -> Result<Vec<usize>> {
        let every = (0..self.nobs()).collect();
        let Some(time) = timing.time else {
            Env::new(scope, Some(&self.frame)).unbroken(
                self.sample.rows().collect(),
                self.frame.row_count(),
                timing,
            )?;
            return Ok(every);
        };
        let (name, mut frame) = (time.to_string(), Frame::with_rows("sample", self.sample_frame.rows().clone()));
        frame.put(Variable::new(name.as_str(), self.in_sample(time, scope)?));
        let time = Expr::name(name);
        let order = Env::new(scope, Some(&frame)).unbroken(every, self.nobs(), Timing { time: Some(&time), ..timing });
        order.map_err(Diagnostic::detached)
    }

    pub(super) fn require_least_squares(&self, function: &str) -> Result<()> {
        if self.spec.is_least_squares() {
            return Ok(());
        }
        Err(Code::InvalidValue.error(format!("`{function}` needs least squares, with no instruments")))
    }
}
