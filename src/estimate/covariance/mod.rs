//! The covariance of the coefficients, as R·M·R′.
//!
//! R turns the regressors into orthonormal columns, and the meat M is summed in those columns. Classical errors then
//! have M = σ²I, a leverage is a row's sum of squares, and no step squares the design's condition number.

mod cluster_products;
mod clustering;
mod correlated;
mod effect_count;
mod effective_clusters;
mod equations;
mod lone_clusters;
mod matrix;
mod meat;
mod neighbours;
mod replicates;
mod reweighting;
mod sandwich;
mod scores;
mod suspect_clusters;
mod wald;
mod wild;

pub(super) use clustering::Clustering;
pub use effect_count::{EffectCount, counted_parameters};
pub use equations::EstimatingEquations;
pub use matrix::{Covariance, Unsupported};
pub use meat::Meat;
pub use replicates::Replicate;
pub use reweighting::Reweighting;
pub use sandwich::MeatOf;
pub use scores::Scores;
pub use wald::Wald;
pub use wild::{Signs, WildBootstrap};
