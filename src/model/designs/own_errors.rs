//! The kinds of standard error that only one design has. The design computes them, and these name them.

use std::fmt;

use crate::estimate::Meat;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, Estimation};
use crate::words::{Phrase, Words, comparisons as phrase};

pub const NEIGHBOURS: OwnErrors = OwnErrors("neighbours", phrase::FROM_NEIGHBOURS);
pub const PLACEBOS: OwnErrors = OwnErrors("placebos", phrase::FROM_PLACEBOS);

#[derive(Debug)]
pub struct OwnErrors(&'static str, &'static Phrase);

impl fmt::Display for OwnErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl CovarianceKind for OwnErrors {
    fn compute(&self, estimation: &Estimation) -> Computed {
        estimation.sandwich(&Meat::classical)
    }

    fn describe(&self, words: &Words, _: &CovarianceLabels) -> String {
        words.get(self.1).into()
    }
}
