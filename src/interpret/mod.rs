//! Predictive interpretations: choose the comparisons, compute them, word them.

/// One sentence or two about a model. It serialises as `results.json` shows it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Statement {
    pub text: String,
}
