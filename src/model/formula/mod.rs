//! R's formulas, with the `|` parts for fixed effects and instruments.

use std::fmt;

use super::Grouping;
use super::spec::joined;
use crate::diagnostic::Result;
use crate::frame::Frame;
use crate::syntax::Expr;

/// A formula with `.` and every operator expanded. `Display` spells it so that R and fixest read the same model.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub regressand: Expr,
    /// As written. Absorbed effects stand in for it, and then it has no coefficient.
    pub intercept: bool,
    /// The exogenous terms, in R's order.
    pub terms: Vec<Term>,
    /// The arguments of `offset()`.
    pub offsets: Vec<Expr>,
    pub absorbed: Vec<Grouping>,
    pub endogenous: Vec<Term>,
    /// The excluded instruments.
    pub instruments: Vec<Term>,
}

/// A variable, or an interaction of several. `Display` gives R's label, such as `female:log(age)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub variables: Vec<Expr>,
}

impl Formula {
    /// Expands a parsed `y ~ …`. The frame gives `.` its meaning.
    pub fn new(_written: &Expr, _frame: &Frame) -> Result<Formula> {
        todo!()
    }

    /// An intercept and one term for each regressor, whatever operators it holds.
    pub fn additive(regressand: Expr, regressors: impl IntoIterator<Item = Expr>) -> Formula {
        Formula {
            regressand,
            intercept: true,
            terms: regressors.into_iter().map(|variable| Term { variables: vec![variable] }).collect(),
            offsets: Vec::new(),
            absorbed: Vec::new(),
            endogenous: Vec::new(),
            instruments: Vec::new(),
        }
    }

    /// The terms that have coefficients, in their order: the endogenous ones, then the exogenous.
    pub fn regressor_terms(&self) -> impl Iterator<Item = &Term> {
        self.endogenous.iter().chain(&self.terms)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, _f: &mut fmt::Formatter<'_>) -> fmt::Result {
        todo!()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.variables, ":"))
    }
}
