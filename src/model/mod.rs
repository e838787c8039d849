//! Formula and frame → design → fitted model; predictions and contrasts.
//!
//! A [`Spec`] is compiled into a [`Plan`]. Fitting it selects the sample, codes the variables, lays out the design's
//! columns and hands them to an [`Estimator`], which returns a [`Fit`]. A [`CovarianceKind`] then gives that fit its
//! [`Uncertainty`].

mod average;
mod categories;
mod coding;
mod columns;
mod conventions;
mod covariance_kind;
mod covariance_kinds;
mod design;
pub mod designs;
mod dummies;
mod effects;
mod estimator;
pub mod estimators;
mod failures;
mod few_clusters;
mod fit;
mod fitted;
mod fitting;
mod formula;
mod imported;
mod in_expressions;
mod inference;
mod instruments;
mod layout;
mod matrix;
mod measures;
mod parameters;
mod plan;
mod predict;
mod redesign;
mod refusal;
mod research_design;
mod rowwise;
mod sample;
mod selection;
mod series;
mod simultaneous;
mod singletons;
mod spec;
mod uncertainty;
mod validity;
mod withheld;

pub use conventions::{CONVENTIONS, Convention, Rescaling, parse_convention};
pub use covariance_kind::{Computed, Correction, CovarianceKind, CovarianceLabels, Estimation, RFit};
pub use covariance_kinds::parse_covariance_kind;
pub use covariance_kinds::robust::HC1;
pub use estimator::{Estimator, Link, Method, OutcomeRange, RCall, RFunction, Scale};
pub use few_clusters::FewClusters;
pub use fit::{Findings, Fit};
pub use fitted::Model;
pub use formula::{Formula, GroupSlope, Grouping, NamedTerms, Term, joined, names_of_terms, sum, written_out};
pub use imported::{Reported, ReportedTerm};
pub use layout::{Coding, Coefficient, Part, Piece, Regressor};
pub use parameters::Dropped;
pub use plan::Plan;
pub use refusal::Refusal;
pub use research_design::ResearchDesign;
pub use sample::{Loss, Reason, Sample};
pub use series::{Feedback, Outlook, lag_of, lagged_columns};
pub use spec::Spec;
pub use uncertainty::{Extent, Uncertainty};
pub use withheld::ErrorFacts;
