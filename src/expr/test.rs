//! The results of tests, and confidence sets.

use std::sync::Arc;

use super::digits;
use crate::estimate::{AndersonRubin, Deterministic};
use crate::frame::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inference {
    pub se: f64,
    /// t or z, against the estimate's null value.
    pub statistic: f64,
    pub p: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub statistic: f64,
    pub p: f64,
    pub restrictions: usize,
    /// The denominator degrees of freedom of an F test; `None` for any other.
    pub df: Option<f64>,
    pub kind: TestKind,
}

#[derive(Clone, Debug)]
pub enum TestKind {
    /// F or χ².
    Joint,
    Sargan,
    Hansen,
    /// With one endogenous regressor it can be inverted, by default at this level.
    AndersonRubin(Option<(Arc<AndersonRubin>, f64)>),
    DickeyFuller {
        lags: usize,
        terms: Deterministic,
    },
    /// With the last period before the likeliest break.
    SupF(Cell),
}

/// The values that a test does not reject.
pub struct ConfidenceSet {
    /// From left to right. There may be none, and the outer ends may be infinite.
    pub intervals: Vec<[f64; 2]>,
}

impl Test {
    /// `None` unless it can be inverted.
    pub fn confidence_set(&self, level: Option<f64>) -> Option<ConfidenceSet> {
        let TestKind::AndersonRubin(Some((test, own_level))) = &self.kind else { return None };
        Some(ConfidenceSet { intervals: test.confidence_set(level.unwrap_or(*own_level)) })
    }
}

impl ConfidenceSet {
    /// Its least and greatest values; `None` if it is empty.
    pub fn ends(&self) -> Option<[f64; 2]> {
        Some([self.intervals.first()?[0], self.intervals.last()?[1]])
    }

    /// Such as `[0.02, 0.28]`, `(−∞, −1.20] ∪ [0.30, ∞)` or `∅`. By default each end has three significant digits.
    pub fn spelled(&self, decimals: Option<usize>) -> String {
        let write = |end: f64| decimals.map_or_else(|| digits::plain(end), |decimals| digits::fixed(end, decimals));
        let interval = |&[low, high]: &[f64; 2]| {
            let low = if low.is_finite() { format!("[{}", write(low)) } else { "(−∞".into() };
            let high = if high.is_finite() { format!("{}]", write(high)) } else { "∞)".into() };
            format!("{low},\u{a0}{high}")
        };
        if self.intervals.is_empty() {
            "∅".into()
        } else {
            Vec::from_iter(self.intervals.iter().map(interval)).join(" ∪ ")
        }
    }
}
