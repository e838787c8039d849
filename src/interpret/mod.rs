//! Predictive interpretations: choose the comparisons, compute them, word them.
//!
//! Every statement is a weighted sum of predictions at profiles of the original variables. `variables` finds those
//! and their support in the sample, `choose` picks the profiles, `compute` gives the numbers, `outline` orders them, and
//! `wording` hands them to `templates/prose/`.

mod choose;
mod claim;
mod compute;
mod equation;
mod interpreter;
mod outline;
mod predictor;
mod request;
mod slope;
mod statement;
mod variables;
mod wording;

pub use equation::fitted_equation;
pub use interpreter::Interpreter;
pub use predictor::Predictor;
pub use request::{Assignment, Request, Typed};
pub use slope::{AverageSlope, Variation, average_slope, average_slopes, variation};
pub use statement::{Kind, Paragraphs, Scale, Statement, WeightedProfile};
