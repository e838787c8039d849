//! Which columns a design has, and what they are called.

use std::sync::Arc;

use crate::frame::Cell;
use crate::syntax::Expr;

/// A variable of the formula's terms, such as `log(age)` or `factor(year)`.
#[derive(Clone, Debug)]
pub struct Regressor {
    /// As R spells it.
    pub name: Arc<str>,
    pub expr: Expr,
    pub coding: Coding,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Coding {
    Number,
    /// The columns of `poly()`.
    Polynomial {
        degree: usize,
    },
    /// The levels in the sample. The first is the reference, wherever a term leaves one out.
    Factor {
        levels: Arc<Vec<Cell>>,
    },
}

/// A column of the design.
#[derive(Clone, Debug)]
pub struct Coefficient {
    /// R's name: `(Intercept)`, `education:gendermale`, `poly(x, 2)1`.
    pub name: Arc<str>,
    /// Its place among [`super::Formula::regressor_terms`]; `None` for the intercept.
    pub term: Option<usize>,
    /// The column is the product of these. The intercept has none.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Its place in [`super::Model::regressors`].
    pub regressor: usize,
    pub piece: Piece,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// The number itself.
    Whole,
    /// A column of `poly()`, from 1.
    Degree(usize),
    /// 1 at this level, and 0 elsewhere.
    Level(Cell),
}
