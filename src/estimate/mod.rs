//! Numbers only: least squares, absorption, instruments, generalised models, covariances and distributions.
//!
//! A [`Problem`] borrows its columns and [`fit`] reads them in chunks, so the data are never copied. A [`Fit`] keeps no
//! columns either: whatever needs them again, such as a [`Covariance`], takes the same problem a second time.
//! A *gradient* is a linear combination of coefficients, with one entry a regressor, dropped ones included.

mod absorb;
mod adjust;
mod anderson_rubin;
mod auxiliary;
mod basis;
mod collinearity;
mod covariance;
mod dense;
mod design;
pub mod designs;
pub mod did;
mod distribution;
mod distribution_families;
pub mod elementary;
mod failure;
mod family;
mod first_stage;
mod fitted;
mod fitting;
mod groups;
mod inversion;
mod likelihood;
mod linear;
mod linearised;
mod loess;
mod measures;
mod negative_binomial;
mod normal_equations;
mod null_space;
mod ordered;
mod orthonormal;
mod overidentification;
mod parallel;
mod partialled;
mod problem;
mod prune;
mod quadratic;
mod quantile;
mod refine;
mod separation;
mod singletons;
mod sparse;
mod steps;
mod structural_break;
mod subsample;
mod unit_root;
mod working;

pub use adjust::Adjustment;
pub use anderson_rubin::{AndersonRubin, anderson_rubin_test};
pub use covariance::{
    Covariance, EffectCount, EstimatingEquations, Meat, MeatOf, Replicate, Reweighting, Scores, Signs, Unsupported,
    Wald, WildBootstrap, counted_parameters,
};
pub use dense::{dot, largest_size, unit};
pub use distribution::{
    Reference, chi_squared_tail, chi_squared_tails, f_tail, f_tails, normal_cdf, normal_density, normal_quantile,
};
pub use distribution_families::Distribution;
pub use failure::Failure;
pub use family::{Contribution, Family, times_log};
pub use first_stage::first_stage_f;
pub use fitted::Fit;
pub use fitting::fit;
pub use groups::{Factor, Members};
pub use inversion::{Draw, NullDistribution, TIE, Ties, rejects};
pub use linearised::Linearised;
pub use loess::Loess;
pub use negative_binomial::NegativeBinomialFit;
pub use null_space::LinearDependency;
pub use ordered::{Latent, OrderedFit};
pub use overidentification::Overidentification;
pub use parallel::map_tasks;
pub use partialled::Partialled;
pub use problem::{DEFAULT_TOLERANCE, Fill, Problem, Slope, Source, bytes_needed};
pub use prune::{Pruned, prune, prune_separated};
pub use quantile::QuantileFit;
pub use singletons::Singletons;
pub use structural_break::{chow, classical_breaks, sup_wald_tail};
pub use subsample::fit_rows;
pub use unit_root::{Deterministic, dickey_fuller};
