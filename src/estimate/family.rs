//! What Newton's method needs to know of a generalised linear model.

use super::dense::vectorised;
use super::parallel::CHUNK_ROWS;

/// A link and a likelihood. A *predictor* is the linear one: x′b, plus the offset and the fixed effects.
///
/// The first three methods default to those of the log link. Any other link overrides them all.
pub trait Family: Sync {
    /// The link.
    fn predictor_for(&self, mean: f64) -> f64 {
        libm::log(mean)
    }

    /// A mean whose link is finite. The first guesses lie halfway between it and the outcomes.
    fn starting_mean(&self, mean_outcome: f64) -> f64 {
        if mean_outcome > 0.0 { mean_outcome } else { 1.0 }
    }

    /// −1 for an outcome that only a predictor of −∞ fits perfectly, 1 for +∞, and 0 for the rest.
    fn bound(&self, outcome: f64) -> f64 {
        if outcome == 0.0 { -1.0 } else { 0.0 }
    }

    /// The log-likelihood of a perfect fit.
    fn saturated(&self, outcome: f64) -> f64;

    /// One that is inlined, and has no branch or call, is computed for several rows at once.
    fn contribution(&self, outcome: f64, predictor: f64) -> Contribution;

    /// For at most a chunk of rows.
    fn contributions(&self, outcomes: &[f64], predictors: &[f64], chunk: &mut Contribution<[f64; CHUNK_ROWS]>) {
        vectorised(
            #[inline(always)]
            || {
                for row in 0..outcomes.len().min(predictors.len()).min(CHUNK_ROWS) {
                    let own = self.contribution(outcomes[row], predictors[row]);
                    (chunk.deviance[row], chunk.score[row]) = (own.deviance, own.score);
                    (chunk.curvature[row], chunk.information[row]) = (own.curvature, own.information);
                }
            },
        );
    }

    /// Whether the curvature always equals the information, as with a canonical link.
    fn is_canonical(&self) -> bool;

    /// The best amount to add to all the predictors of a group of rows, given Newton's step for it, if that has a
    /// closed form.
    fn exact_shift(&self) -> Option<fn(f64) -> f64> {
        None
    }
}

/// What one row adds to a step of Newton's method.
pub struct Contribution<T = f64> {
    pub deviance: T,
    /// The derivative of the log-likelihood by the predictor.
    pub score: T,
    /// Minus the second derivative.
    pub curvature: T,
    /// The curvature's expected value.
    pub information: T,
}

impl Contribution<[f64; CHUNK_ROWS]> {
    pub(super) fn zeros() -> Self {
        let zeros = [0.0; CHUNK_ROWS];
        Contribution { deviance: zeros, score: zeros, curvature: zeros, information: zeros }
    }
}

/// `factor` × log(`value`), where 0 × log(0) is 0.
pub fn times_log(factor: f64, value: f64) -> f64 {
    if factor == 0.0 { 0.0 } else { factor * libm::log(value) }
}

/// `function` of the outcome, for so many rows. Most outcomes are small counts, and those are worked out once.
pub(super) fn tabulated<T: Copy>(rows: usize, function: impl Fn(f64) -> T) -> impl Fn(f64) -> T {
    let table: Vec<T> = (0..(rows / 16).min(256)).map(|count| function(count as f64)).collect();
    move |outcome| looked_up(&table, outcome).unwrap_or_else(|| function(outcome))
}

/// The entry for an outcome that is a whole number.
pub(super) fn looked_up<T: Copy>(table: &[T], outcome: f64) -> Option<T> {
    table.get(outcome as u32 as usize).copied().filter(|_| f64::from(outcome as u32) == outcome)
}
