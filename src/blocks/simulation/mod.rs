//! An experiment and its replications. `{simulate}` defines one, and a figure may replay it.

mod experiment;
mod names;
mod replication;
mod run;

pub use experiment::{Failures, Simulation, Source};
pub use names::Snapshot;
