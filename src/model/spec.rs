//! Everything that says which model to fit.

use std::fmt;

use super::Formula;
use crate::syntax::Expr;

#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub formula: Formula,
    pub subset: Option<Expr>,
    /// Analytic weights.
    pub weights: Option<Expr>,
    pub method: Method,
    pub errors: Errors,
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
            method: Method::Ols,
            errors: Errors::Hc1,
            level: 0.95,
            tolerance: 1e-7,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Least squares, in two stages when the formula has instruments.
    Ols,
    Poisson,
    Logit,
    Probit,
}

impl Method {
    pub const NAMES: [(&str, Method); 4] =
        [("ols", Method::Ols), ("poisson", Method::Poisson), ("logit", Method::Logit), ("probit", Method::Probit)];
}

/// As the `method` key spells it.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Method::NAMES[*self as usize].0)
    }
}

/// The kind of standard errors. `Display` spells it as the `se` key does.
#[derive(Clone, Debug, PartialEq)]
pub enum Errors {
    Classical,
    Hc0,
    Hc1,
    Hc2,
    Hc3,
    /// One or two ways.
    Cluster(Vec<Grouping>),
    NeweyWest {
        time: Expr,
        lag: usize,
    },
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Errors::Classical => f.write_str("classical"),
            Errors::Hc0 => f.write_str("hc0"),
            Errors::Hc1 => f.write_str("hc1"),
            Errors::Hc2 => f.write_str("hc2"),
            Errors::Hc3 => f.write_str("hc3"),
            Errors::Cluster(ways) => write!(f, "cluster({})", joined(ways, ", ")),
            Errors::NeweyWest { time, lag } => write!(f, "newey_west({time}, lag = {lag})"),
        }
    }
}

/// A fixed effect or a way of clustering: one group for each combination of these variables, as in `state^year`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub variables: Vec<Expr>,
}

impl fmt::Display for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.variables, "^"))
    }
}

pub(super) fn joined(items: impl IntoIterator<Item = impl fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
