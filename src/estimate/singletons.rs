//! Rows that their own dummies fit exactly.

use std::borrow::Cow;

use super::groups::Factor;

/// In rising order. They say nothing about the other coefficients, and absorbing the same effects would leave them
/// out. So standard errors count neither them, nor the clusters and periods that hold nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Singletons<'a>(pub &'a [usize]);

impl Singletons<'_> {
    pub fn count(self) -> usize {
        self.0.len()
    }

    pub fn contains(self, row: usize) -> bool {
        self.0.binary_search(&row).is_ok()
    }

    /// The values of the other rows.
    pub(super) fn others<T: Copy>(self, values: &[T]) -> Cow<'_, [T]> {
        if self.0.is_empty() {
            return Cow::Borrowed(values);
        }
        let mut skipped = self.0.iter().peekable();
        values.iter().enumerate().filter(|(row, _)| skipped.next_if_eq(&row).is_none()).map(|(_, it)| *it).collect()
    }

    /// The levels that some other row has, in rising order.
    pub fn counted_levels(self, factor: Factor) -> Vec<usize> {
        let used = Factor { codes: &self.others(factor.codes), ..factor }.used();
        (0..factor.levels).filter(|&level| used[level]).collect()
    }

    /// Each level's number among the counted ones, and their count. Any other level gets 0, which does no harm where
    /// scores are summed, since its own are zero.
    pub fn renumbered(self, factor: Factor) -> (Vec<u32>, usize) {
        let (counted, mut numbers) = (self.counted_levels(factor), vec![0; factor.levels]);
        (0..).zip(&counted).for_each(|(number, &level)| numbers[level] = number);
        (numbers, counted.len())
    }
}
