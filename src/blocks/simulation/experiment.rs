//! What a `{simulate}` block describes.

use std::sync::Arc;

use super::names::Snapshot;
use crate::frame::Frame;
use crate::model::Plan;
use crate::syntax::Expr;

/// An experiment, from which any replication can be made again. It hangs on the data set of its results.
pub struct Simulation {
    pub name: Arc<str>,
    pub seed: u64,
    pub sizes: Vec<usize>,
    /// For each size.
    pub reps: usize,
    pub rows: Source,
    /// Keeps some of each replication's rows, once they are drawn.
    pub filter: Option<Expr>,
    pub draws: Vec<(Arc<str>, Expr)>,
    pub models: Vec<(Arc<str>, Arc<Plan>)>,
    pub records: Vec<(Arc<str>, Expr)>,
    pub outside: Snapshot,
    pub failures: Failures,
}

/// What a replication starts from.
pub enum Source {
    Empty,
    /// Rows drawn with replacement.
    Resampled(Arc<Frame>),
    /// The same rows each time, as for fixed regressors.
    Fixed(Arc<Frame>),
}

impl Source {
    pub fn frame(&self) -> Option<&Arc<Frame>> {
        match self {
            Source::Empty => None,
            Source::Resampled(frame) | Source::Fixed(frame) => Some(frame),
        }
    }
}

impl Simulation {
    /// The simulation whose results a data set holds.
    pub fn of(frame: &Frame) -> Option<Arc<Simulation>> {
        frame.attachment.clone()?.downcast().ok()
    }

    /// About how many values one replication of this size makes, with an allowance for its fixed costs.
    pub fn work(&self, size: usize) -> f64 {
        let resampled = self.rows.frame().map_or(0, |frame| frame.variables().len().min(10));
        (size as f64 + 100.0) * (self.draws.len() + resampled) as f64
    }

    pub fn largest_size(&self) -> usize {
        self.sizes.iter().copied().max().unwrap_or(1)
    }

    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        self.models.iter().map(|(name, _)| &**name)
    }
}

/// The replications in which a model or a record failed.
#[derive(Default)]
pub struct Failures {
    pub count: usize,
    /// Its size, its number and the reason.
    pub first: Option<(usize, usize, String)>,
}
