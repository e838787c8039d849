//! Numbers only: least squares, absorption, instruments, generalised models, covariances and distributions.
//!
//! A [`Problem`] borrows its columns and [`fit`] reads them in chunks, so the data are never copied. A [`Fit`] holds no
//! rows either: whatever needs them again, such as a [`Covariance`], takes the same problem a second time.
//! A *gradient* is a linear combination of coefficients, with one entry a regressor, dropped ones included.

mod covariance;
mod distribution;
mod failure;
mod fitted;
mod problem;
mod prune;

pub use covariance::{Covariance, Errors, Wald, first_stage_f};
pub use distribution::{Reference, chi_squared_tail, f_tail, normal_cdf, normal_density, normal_quantile};
pub use failure::Failure;
pub use fitted::{Dependency, Fit, fit};
pub use problem::{Factor, Family, Fill, Problem, Source, bytes_needed};
pub use prune::{Pruned, prune};
