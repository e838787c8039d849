//! A two-stage model's stages as models, and the tests of its instruments.

use std::sync::Arc;

use super::conventions::Convention;
use super::covariance_kind::Correction;
use super::fitted::Model;
use super::formula::{Formula, joined};
use super::layout::{Part, Piece};
use super::matrix::factor_of;
use super::plan::Plan;
use super::spec::Spec;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::{
    AndersonRubin, Overidentification, anderson_rubin_test, chi_squared_tail, f_tail, first_stage_f,
};
use crate::expr::{Instrumented, ModelValue, Scope, Test, TestKind, literal, parameters_of};
use crate::syntax::{BinaryOp, Expr, ExprKind};

impl Model {
    fn require_instruments(&self, what: &str) -> Result<()> {
        if self.spec.has_instruments() {
            return Ok(());
        }
        Err(Code::InvalidValue.error(format!("`{}` has no instruments, and so no {what}", self.name)))
    }

    /// The coefficient of the endogenous regressor that `term` names, or of the only one.
    pub(super) fn endogenous_index(&self, term: Option<&Expr>) -> Result<usize> {
        self.require_instruments("first stage")?;
        let all = self.layout.endogenous.clone();
        let indices = term.map_or_else(|| all.clone().collect(), |term| parameters_of(self, term));
        match indices[..] {
            [index] if all.contains(&index) => Ok(index),
            _ => {
                let names = all.map(|index| format!("`{}`", self.parameter_name(index)));
                Err(Code::InvalidValue
                    .error(format!("name one endogenous regressor of `{}`", self.name))
                    .hint(format!("choose from {}", joined(names, ", "))))
            }
        }
    }

    /// The first-stage F of each endogenous coefficient that has one, by its index.
    pub fn first_stage_fs(&self) -> Vec<(usize, f64)> {
        self.layout.endogenous.clone().filter_map(|index| Some((index, self.first_stage(index).ok()?))).collect()
    }

    pub(super) fn first_stage(&self, index: usize) -> Result<f64> {
        let control = Control::default();
        let covariance = self.auxiliary_covariance(&control);
        let f = first_stage_f(&self.design().problem(&self.spec), index, &covariance, &control);
        let name = &self.coefficients()[index].name;
        f.map_err(|failure| self.explain(&failure))?.ok_or_else(|| {
            Code::NoStandardError
                .error(format!("the first stage of `{name}` has no F statistic"))
                .hint("it may fit exactly, rest on a single row or cluster, or have more instruments than clusters")
        })
    }

    /// An expression for a coefficient's column.
    fn column_expr(&self, index: usize) -> Option<Expr> {
        let of_part = |part: &Part| {
            let expr = self.regressors()[part.regressor].expr.clone();
            match &part.piece {
                Piece::Whole => Some(expr),
                Piece::Level(level) => {
                    let expr = if matches!(expr.kind, ExprKind::Binary(..)) { Expr::call("I", [expr]) } else { expr };
                    Some(Expr::call("I", [Expr::binary(BinaryOp::Equal, expr, literal(level.clone()))]))
                }
                Piece::Degree(_) => None,
            }
        };
        let parts = self.coefficients()[index].parts.iter().map(of_part).collect::<Option<Vec<_>>>()?;
        parts.into_iter().reduce(|left, right| Expr::call("I", [Expr::binary(BinaryOp::Multiply, left, right)]))
    }

    fn stage(
        &self,
        name: String,
        regressand: Expr,
        offsets: Vec<Expr>,
        scope: &dyn Scope,
    ) -> Result<Arc<dyn ModelValue>> {
        let own = &self.spec.formula;
        let mut terms = [&own.instruments[..], &own.terms].concat();
        terms.sort_by_key(|term| term.variables.len());
        let formula =
            Formula { regressand, terms, offsets, endogenous: Vec::new(), instruments: Vec::new(), ..own.clone() };
        let spec = Spec { formula, like: self.spec.like.map(Convention::for_first_stage), ..Spec::clone(&self.spec) };
        let mut plan = Plan::new(name, spec)?;
        // A row that lacks any of the model's variables is no part of its stages.
        for (name, expr) in &self.plan.variables {
            let variables = &mut Arc::get_mut(&mut plan).expect("the plan is new").variables;
            variables.entry(name.clone()).or_insert_with(|| expr.clone());
        }
        Ok(plan.fit(self.frame.clone(), scope).map_err(Diagnostic::detached)?)
    }

    fn untestable(&self) -> Diagnostic {
        Code::NoStandardError
            .error(format!("the instruments of `{}` cannot be tested", self.name))
            .hint("it may fit exactly, rest on a single row or cluster, or have as many instruments as clusters")
    }
}

impl Instrumented for Model {
    fn first_stage_model(&self, endogenous: Option<&Expr>, scope: &dyn Scope) -> Result<Arc<dyn ModelValue>> {
        let index = self.endogenous_index(endogenous)?;
        let name = format!("first_stage({}, {})", self.name, self.parameter_name(index));
        let regressand = self.column_expr(index).ok_or_else(|| {
            Code::Formula.error("a column of `poly()` cannot be a regressand").hint("write the powers as `d + I(d^2)`")
        })?;
        self.stage(name, regressand, Vec::new(), scope)
    }

    fn reduced_form(&self, scope: &dyn Scope) -> Result<Arc<dyn ModelValue>> {
        self.require_instruments("reduced form")?;
        let formula = &self.spec.formula;
        self.stage(format!("reduced_form({})", self.name), formula.regressand.clone(), formula.offsets.clone(), scope)
    }

    fn overidentification(&self, scope: &dyn Scope) -> Result<Test> {
        self.require_instruments("overidentifying restrictions")?;
        if matches!(self.spec.errors.correction(), None | Some(Correction::Serial)) {
            return Err(self.lacks_form_for_errors("overid"));
        }
        let fit = self.fit.regression().filter(|_| self.has_noise()).ok_or_else(|| self.untestable())?;
        let design = self.design();
        let test = Overidentification::new(&design.problem(&self.spec), fit, scope.control())
            .map_err(|it| self.explain(&it))?;
        let restrictions = test.restrictions();
        if restrictions == 0 {
            return Err(Code::NoStandardError
                .error(format!("`{}` is just identified, so it has no overidentifying restrictions", self.name))
                .hint("the test needs more instruments than endogenous regressors"));
        }
        let (statistic, kind) = if self.has_classical_errors() {
            (Some(test.sargan()), TestKind::Sargan)
        } else {
            let clusters: Vec<_> = design.clusters.iter().map(factor_of).collect();
            let instruments = restrictions + self.layout.endogenous.len();
            let has_enough = self.cluster_counts().iter().all(|count| *count > instruments);
            (test.hansen(&clusters).filter(|_| has_enough), TestKind::Hansen)
        };
        let statistic = statistic.ok_or_else(|| self.untestable())?;
        Ok(Test { statistic, p: chi_squared_tail(statistic, restrictions as f64), restrictions, df: None, kind })
    }

    fn anderson_rubin(&self, null: f64, scope: &dyn Scope) -> Result<Test> {
        self.require_instruments("Anderson–Rubin test")?;
        self.require_sandwich("anderson_rubin")?;
        let design = self.design();
        let (problem, control) = (design.problem(&self.spec), scope.control());
        let covariance = self.auxiliary_covariance(control);
        let wald = anderson_rubin_test(&problem, null, &covariance, control).map_err(|it| self.explain(&it))?;
        let wald = wald.ok_or_else(|| self.untestable())?;
        let df = wald.reference.df().filter(|_| !self.has_classical_errors());
        let count = wald.restrictions as f64;
        let statistic = wald.sum_of_squares() / count;
        let inversion = match self.fit.regression().filter(|_| problem.endogenous.len() == 1) {
            Some(fit) => {
                let test = AndersonRubin::new(&problem, fit, &covariance, df.unwrap_or(f64::INFINITY), control);
                let test = test.map_err(|it| self.explain(&it))?.filter(|_| self.has_noise());
                Some((Arc::new(test.ok_or_else(|| self.untestable())?), self.spec.level))
            }
            None => None,
        };
        let p = f_tail(statistic, count, df.unwrap_or(f64::INFINITY));
        Ok(Test { statistic, p, restrictions: wald.restrictions, df, kind: TestKind::AndersonRubin(inversion) })
    }
}
