//! The numbers behind discontinuities, weighting, matching and synthetic control.

pub mod discontinuity;
mod nearest;
mod simplex;
mod synthetic;
mod weighting;

pub use nearest::Matches;
pub use synthetic::{Path, Synthetic};
pub use weighting::{Balance, Difference, Estimand, Weighting};
