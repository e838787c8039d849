//! Where a model's standard errors, tests and intervals come from.

use std::cell::Cell;
use std::fmt::Debug;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::{Covariance, NullDistribution, Reference, Unsupported, Wald};
use crate::expr::{Inference, Test, TestKind};

/// A covariance matrix alone gives symmetric t or z inference. One that has replicates overrides the other methods.
pub trait Uncertainty: Debug + Send + Sync {
    fn covariance(&self) -> &Covariance;

    /// Of a combination of the parameters, or why there is none.
    fn variance(&self, gradient: &[f64]) -> std::result::Result<f64, Unsupported> {
        self.covariance().variance(gradient)
    }

    /// The test that a combination of the parameters is zero, and its interval.
    fn infer(&self, value: f64, _gradient: &[f64], se: f64, level: f64) -> Inference {
        symmetric(self.covariance().reference, value, se, level)
    }

    /// The test that several are all zero, if there is one.
    fn joint_test(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        self.covariance().wald(values, gradients)
    }

    /// An error if it has too few replicates for an interval of this level.
    fn require_level(&self, _level: f64) -> Result<()> {
        Ok(())
    }

    fn extent(&self) -> Extent {
        Extent::default()
    }
}

/// How many resamples or periods an uncertainty rests on, for a table's note.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub count: usize,
    /// Whether they are all that there could be.
    pub is_exhaustive: bool,
}

/// A covariance matrix, and the count of its [`Extent`].
#[derive(Debug)]
pub struct Counted(pub Covariance, pub usize);

impl Uncertainty for Counted {
    fn covariance(&self) -> &Covariance {
        &self.0
    }

    fn extent(&self) -> Extent {
        Extent { count: self.1, is_exhaustive: false }
    }
}

/// The t or z test of zero, and its interval.
pub fn symmetric(reference: Reference, value: f64, se: f64, level: f64) -> Inference {
    let (statistic, reach) = (value / se, se * critical_value(reference, level));
    Inference { se, statistic, p: reference.p_value(statistic), low: value - reach, high: value + reach }
}

pub fn as_test(Wald { statistic, restrictions, p, reference }: Wald) -> Test {
    Test { statistic, p, restrictions, df: reference.df(), kind: TestKind::Joint }
}

/// A resampling test of zero, and the interval of all the values that the same test does not reject.
pub fn by_inversion(distribution: &NullDistribution, value: f64, se: f64, level: f64) -> Inference {
    let statistic = value / se;
    let [below, above] = distribution.reach(statistic, level);
    Inference { se, statistic, p: distribution.p_value(statistic), low: value - below * se, high: value + above * se }
}

/// For [`Uncertainty::require_level`].
pub fn too_few_for(replicates: &str, smallest_p: f64, level: f64) -> Diagnostic {
    let [percent, smallest_p] = [100.0 * level, smallest_p].map(|number| (1e7 * number).round() / 1e7);
    let message = format!("{replicates} are too few for a {percent}% interval: no p-value can be below {smallest_p}");
    Code::NoStandardError.error(message)
}

impl Uncertainty for Covariance {
    fn covariance(&self) -> &Covariance {
        self
    }
}

/// A simulation asks for the same quantile in every replication, and it costs as much as a small fit.
fn critical_value(reference: Reference, level: f64) -> f64 {
    thread_local!(static LAST: Cell<Option<((Reference, f64), f64)>> = const { Cell::new(None) });
    let known = LAST.get().filter(|(asked, _)| *asked == (reference, level));
    let value = known.map_or_else(|| reference.critical_value(level), |(_, value)| value);
    LAST.set(Some(((reference, level), value)));
    value
}
