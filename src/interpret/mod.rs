//! Predictive interpretations: choose the comparisons, compute them, word them.

mod statement;

pub use statement::{Kind, Scale, Statement, WeightedProfile};
