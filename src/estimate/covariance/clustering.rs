//! Clustering in two ways: the variance under each, less that under their intersection (Cameron, Gelbach and Miller 2011).

use crate::estimate::groups::Factor;

/// In one way or two.
pub struct Clustering<'a> {
    ways: &'a [Factor<'a>],
    intersection: Option<(Vec<u32>, usize)>,
}

impl<'a> Clustering<'a> {
    pub fn new(ways: &'a [Factor<'a>]) -> Clustering<'a> {
        let intersection = if let [first, second] = ways { Some(first.crossed(*second)) } else { None };
        Clustering { ways, intersection }
    }

    /// The groupings whose variances make up the whole, each with its sign. The ways come first.
    pub fn terms(&self) -> impl Iterator<Item = (Factor<'_>, f64)> {
        let intersection = self.intersection.iter().map(|(codes, levels)| (Factor { codes, levels: *levels }, -1.0));
        self.ways.iter().map(|way| (*way, 1.0)).chain(intersection)
    }
}
