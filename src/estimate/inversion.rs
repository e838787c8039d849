//! A resampling test of one estimate against any null, and the interval of the nulls that it does not reject.
//!
//! A null is named by its t statistic: the estimate's distance above it, in standard errors.

use std::borrow::Cow;

use super::parallel::both;

/// Statistics that differ by less than this share are equal but for rounding.
pub const TIE: f64 = 1e-8;

/// Under the null t, a draw's statistic is `shift + slope·t` over the root of a quadratic in t.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub shift: f64,
    pub slope: f64,
    /// The quadratic's constant comes first.
    pub variance: [f64; 3],
}

/// Whether a draw that equals the observed statistic counts as extreme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ties {
    Counted,
    Ignored,
}

pub struct NullDistribution {
    pub draws: Vec<Draw>,
    pub ties: Ties,
}

/// Whether a p-value puts its null outside an interval of this level. 1 − 0.95 is a little over 0.05.
pub fn rejects(p: f64, level: f64) -> bool {
    p < (1.0 - level) * (1.0 - 1e-12)
}

impl NullDistribution {
    /// Two-sided, and never below one draw's share.
    pub fn p_value(&self, t: f64) -> f64 {
        self.share(self.extreme(&self.draws, t))
    }

    /// How many standard errors the interval reaches below the estimate and above it; perhaps infinitely many. It
    /// holds the null `t` exactly if the test of that null does not reject.
    pub fn reach(&self, t: f64, level: f64) -> [f64; 2] {
        both(20 * self.draws.len(), || self.end(1.0, t, level), || self.end(-1.0, -t, level)).into()
    }

    fn share(&self, extreme: usize) -> f64 {
        extreme.max(1) as f64 / self.draws.len() as f64
    }

    fn is_extreme(&self, draw: &Draw, t: f64) -> bool {
        // Those that are ignored need less room: the one sure tie, with the sample itself, is never among the draws.
        let margin = if self.ties == Ties::Counted { -TIE } else { TIE / 100.0 };
        let (reach, estimate) = ((t.abs() + margin * (1.0 + t.abs())).max(0.0), draw.shift + draw.slope * t);
        estimate * estimate >= reach * reach * (draw.variance[0] + t * (draw.variance[1] + t * draw.variance[2]))
    }

    fn extreme(&self, draws: &[Draw], t: f64) -> usize {
        draws.iter().filter(|draw| self.is_extreme(draw, t)).count()
    }

    /// The p-value need not fall all the way out, so the search is made to keep the null at `tested` on its right side.
    fn end(&self, side: f64, tested: f64, level: f64) -> f64 {
        const FARTHEST: f64 = 1e6;
        const NARROW: f64 = 0.25;
        let is_rejected = |distance: f64| rejects(self.p_value(side * distance), level);
        let is_outside = tested > 0.0 && is_rejected(tested);
        let mut inner = if is_outside { 0.0 } else { tested.max(0.0) };
        let mut outer = inner + 2.0;
        while !((is_outside && outer >= tested) || is_rejected(outer)) {
            if outer > FARTHEST {
                return f64::INFINITY;
            }
            (inner, outer) = (outer, 2.0 * outer);
        }
        if is_outside {
            outer = outer.min(tested);
        }
        // In a narrow bracket, only the few draws that differ at its two ends need be looked at again.
        let (mut open, mut settled) = (Cow::from(&self.draws), 0);
        while outer - inner > 1e-12 * (1.0 + outer) {
            if outer - inner <= NARROW {
                let differs = |draw: &&Draw| {
                    let (near, far) = (self.is_extreme(draw, side * inner), self.is_extreme(draw, side * outer));
                    settled += usize::from(near & far);
                    near != far
                };
                open = open.iter().filter(differs).copied().collect();
            }
            let middle = (inner + outer) / 2.0;
            if rejects(self.share(settled + self.extreme(&open, side * middle)), level) {
                outer = middle;
            } else {
                inner = middle;
            }
        }
        inner
    }
}
