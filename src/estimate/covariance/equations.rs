//! The sandwich of an estimator that is no regression, from each row's scores.
//!
//! In a regression of a column of ones on the scores, every residual is 1. That regression's own scores are therefore
//! the estimator's, so every kind of meat works on it unchanged, and only the bread differs.

use std::cell::Cell;

use super::matrix::Covariance;
use super::sandwich::MeatOf;
use super::scores::Scores;
use crate::control::Control;
use crate::diagnostic::Code;
use crate::estimate::dense::{Matrix, unit};
use crate::estimate::distribution::Reference;
use crate::estimate::failure::Result;
use crate::estimate::fitted::Fit;
use crate::estimate::groups::Factor;
use crate::estimate::linear::solve;
use crate::estimate::problem::{DEFAULT_TOLERANCE, Problem, Source};
use crate::estimate::singletons::Singletons;

/// The estimates' error is about the bread times the sum of the rows' scores.
pub struct EstimatingEquations<'a> {
    pub rows: usize,
    /// A column for each equation, weights included. They may be collinear.
    pub scores: Vec<Source<'a>>,
    /// A row for each estimate, with an entry for each equation.
    pub bread: Vec<Vec<f64>>,
    /// The k of the small-sample factors n / (n − k) and (n − 1) / (n − k).
    pub parameters: usize,
    /// Factors whose effects are among those parameters. Clustered errors do not count the nested ones.
    pub effects: Vec<Factor<'a>>,
    /// Their scores are zero, and each accounts for one of those parameters.
    pub singletons: Singletons<'a>,
    /// Whether tests use t and F, rather than z and χ².
    pub uses_t: bool,
    /// The covariance that `se: classical` gives, if there is one.
    pub classical: Option<Covariance>,
}

impl EstimatingEquations<'_> {
    pub fn covariance(self, meat: &MeatOf, control: &Control) -> Result<Covariance> {
        let (ones, count) = (vec![1.0; self.rows], self.scores.len());
        // Above the default, the tolerance is a plain threshold, with no search for powers of a year.
        let tolerance = 2.0 * DEFAULT_TOLERANCE;
        let problem = Problem {
            dummies: self.effects,
            singletons: self.singletons,
            tolerance,
            ..Problem::new(&ones, self.scores)
        };
        let mut solution = solve(&problem, None, control)?;
        // Scores need not sum to exactly zero, and what they explain of the ones must stay in the residuals.
        solution.basis.remainders.column_mut(count).copy_from_slice(&unit(count + 1, count));
        solution.residual_squares = self.rows as f64;
        let fit = Fit { parameters: self.parameters, ..Fit::new(&problem, solution, Vec::new(), 0) };
        let is_classical = Cell::new(false);
        let checked = |scores: &Scores| {
            let meat = meat(scores)?;
            if meat.uses_leverage || (meat.is_classical && self.classical.is_none()) {
                let kind = if meat.uses_leverage { "HC2 or HC3" } else { "classical" };
                let error = Code::NoStandardError.error(format!("this estimator has no {kind} standard errors"));
                return Err(error.hint("leave `se` out, or use `hc1` or `cluster(…)`").into());
            }
            is_classical.set(meat.is_classical);
            Ok(meat)
        };
        let inner = fit.covariance(&problem, &checked, control)?;
        if let Some(classical) = self.classical.filter(|_| is_classical.get()) {
            return Ok(Covariance { counted_parameters: self.parameters, ..classical });
        }
        // That regression's bread is the inverse of the scores' cross-products.
        let gram = fit.solution.design(&problem, control).gram(None)?;
        let bread = Matrix { rows: count, columns: self.bread.len(), values: self.bread.concat() };
        let turn = Matrix::product(bread.transposed(), gram.view().submatrix(0, 0, count, count));
        let root = Matrix::product(turn.view(), inner.root.view());
        Ok(Covariance {
            reference: if self.uses_t { inner.reference } else { Reference::Normal },
            matrix: inner.meat.between(root.view()),
            influences: Matrix::product(turn.view(), inner.influences.view()),
            root,
            ..inner
        })
    }
}

impl Covariance {
    /// `bread` times `middle` times its transpose. The middle may be far better conditioned than the whole.
    pub(in crate::estimate) fn around(middle: Matrix, bread: &Matrix, reference: Reference) -> Covariance {
        let inner = Covariance::from_matrix(middle, reference);
        let (matrix, root) = (inner.matrix.between(bread.view()), Matrix::product(bread.view(), inner.root.view()));
        Covariance { matrix, root, influences: Matrix::zeros(bread.rows, 0), ..inner }
    }

    /// Withholds just what rests on one row or cluster in a `regression` on the same design, since that depends on
    /// the design alone. `own` turns a change in that regression's coefficients into one in these estimates.
    pub(in crate::estimate) fn withholding(
        mut self,
        regression: &Covariance,
        own: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Covariance {
        let sizes = self.root.row_norms().into_iter().zip(own(&regression.root.row_norms()));
        let scale = sizes.filter(|(_, other)| *other > 0.0).map(|(size, other)| size / other).fold(0.0, f64::max);
        (self.unseen, self.influences) = (regression.unseen.clone(), Matrix::zeros(self.root.rows, 0));
        for index in 0..regression.unseen.len() {
            self.influences.push_column(own(regression.influences.column(index)).iter().map(|value| scale * value));
        }
        self
    }
}
