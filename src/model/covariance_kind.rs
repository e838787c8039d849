//! What a kind of standard errors provides. Each is a file in `covariance_kinds/`, and nothing else asks which one a
//! model has.

use std::fmt::{Debug, Display};
use std::sync::Arc;

use super::estimator::Estimator;
use super::fit::Fit;
use super::formula::Grouping;
use super::uncertainty::{Extent, Uncertainty};
use crate::control::Control;
use crate::diagnostic::{Code, Result};
use crate::estimate::{self, Factor, Failure, MeatOf, Problem};
use crate::expr::Scope;
use crate::frame::{Column, Rows};
use crate::syntax::{Argument, Expr};
use crate::words::Words;

/// Some values of the `se` key.
pub struct CovarianceSyntax {
    /// In lower case.
    pub names: &'static [&'static str],
    pub read: ReadKind,
}

/// Reads one of the names and its arguments.
pub type ReadKind = fn(&str, &[Argument], &dyn Scope) -> Result<Arc<dyn CovarianceKind>>;

pub type Computed = std::result::Result<Box<dyn Uncertainty>, Failure>;

/// `Display` spells it as the `se` key does.
pub trait CovarianceKind: Debug + Display + Send + Sync {
    fn compute(&self, estimation: &Estimation) -> Computed;

    /// What can follow "standard errors are".
    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String;

    /// R code for the matrix, in terms of the fitted `model` and its `rows`. `None` if R has no call for it.
    fn in_r(&self, _fit: &RFit) -> Option<String> {
        None
    }

    /// `None` if `like` leaves it as it is.
    fn correction(&self) -> Option<Correction> {
        None
    }

    /// The ways of clustering. They are counted in tables, and draw the warnings about few clusters.
    fn clusters(&self) -> &[Grouping] {
        &[]
    }

    /// Whether its tests hold their level with few clusters, so that it draws no such warning.
    fn suits_few_clusters(&self) -> bool {
        false
    }

    /// The other variables that it reads, such as a time. A row that lacks one is left out.
    fn variables(&self) -> &[Expr] {
        &[]
    }
}

/// Which of a convention's factors a kind of standard errors takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    Classical,
    /// HC1.
    Robust,
    /// Newey–West.
    Serial,
    Clustered,
    /// The kind's name fixes its factor, as HC3's does. Only the reference distribution can change.
    Named,
}

/// A fit, and all that it would take to fit it again.
pub struct Estimation<'a> {
    pub estimator: &'a dyn Estimator,
    pub fit: &'a dyn Fit,
    pub problem: &'a Problem<'a>,
    /// One for each of [`CovarianceKind::clusters`].
    pub clusters: Vec<Factor<'a>>,
    /// One for each of [`CovarianceKind::variables`].
    pub columns: &'a [Column],
    pub redesign: &'a dyn Redesign,
    /// For messages.
    pub rows: &'a Rows,
    pub control: &'a Control,
}

impl<'a> Estimation<'a> {
    /// The fit's own bread around this meat.
    pub fn sandwich(&self, meat: &MeatOf) -> Computed {
        Ok(Box::new(self.fit.covariance(self.problem, meat, self.control)?))
    }

    /// The fit, if it is of least squares in one stage.
    pub fn least_squares(&self) -> Option<&'a estimate::Fit> {
        self.fit.regression().filter(|_| self.estimator.is_projection() && self.problem.endogenous.is_empty())
    }

    /// One of the `columns`, which must be numeric in its `role`, such as "the time".
    pub fn numbers(&self, index: usize, written: &Expr, role: &str) -> Result<&'a Arc<Vec<f64>>> {
        let error =
            || Code::Estimation.error(format!("{role} must be numeric, but `{written}` is not")).at(written.span);
        self.columns[index].numbers().ok_or_else(error)
    }
}

/// The design with other values in one column of the data.
pub trait Redesign: Sync {
    /// The regressors that would change. An error if there are none, or if anything else would.
    fn columns_reading(&self, name: &Arc<str>) -> Result<Vec<usize>>;

    fn columns_under(&self, name: &Arc<str>, values: Column, columns: &[usize]) -> Result<Vec<Vec<f64>>>;
}

/// What readers see for its clusters and variables.
pub struct CovarianceLabels {
    /// Each with its count, as in "state (50 clusters)".
    pub clusters: Vec<String>,
    pub variables: Vec<String>,
    /// Those that small-sample factors count.
    pub rows: usize,
    pub extent: Extent,
    /// The extent's count, with its thousands marked.
    pub count: String,
}

/// A model as the R export has fitted it.
pub struct RFit<'a> {
    pub uses_fixest: bool,
    pub is_glm: bool,
    /// An R formula of its regressors; `None` if some were computed beforehand from [`CovarianceKind::variables`].
    pub regressors: Option<&'a str>,
    pub has_unit_leverage: bool,
    /// Whether some rows are alone in a dummy's group, and so are not counted.
    pub has_singletons: bool,
    /// An R list with a data frame of keys for each way of clustering.
    pub clusters: &'a str,
    /// How many parameters the clusters' small-sample factor does not count.
    pub nested_parameters: usize,
    /// The column of `rows` for each of [`CovarianceKind::variables`].
    pub variables: Vec<String>,
}

impl RFit<'_> {
    /// R code that numbers each row's cluster in the first way, or else the rows.
    pub fn units(&self, is_clustered: bool) -> String {
        if is_clustered { format!("cluster_ids({})[[1]]", self.clusters) } else { "seq_len(nrow(rows))".into() }
    }

    /// R code for the n of small-sample factors.
    pub fn counted_rows(&self) -> &'static str {
        if self.has_singletons { "sum(is_counted(model))" } else { "nobs(model)" }
    }
}
