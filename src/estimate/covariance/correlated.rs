//! The meat where rows are correlated across a panel in time, or in space.

use super::lone_clusters::lone_clusters;
use super::matrix::Unsupported;
use super::meat::{Meat, bartlett_sum};
use super::neighbours::sum_over_pairs;
use super::scores::{Scores, Sums};
use crate::estimate::dense::Matrix;
use crate::estimate::failure::Result;
use crate::estimate::groups::Factor;

impl Meat {
    /// Newey and West's, on each period's summed scores. `periods` are numbered from earliest to latest.
    pub fn driscoll_kraay(scores: &Scores, periods: Factor, lag: usize) -> Result<Meat> {
        let mut meat = Meat::of_groups(scores, periods, |series| Ok(bartlett_sum(series, lag)))?;
        let (count, rows) = (periods.levels as f64, scores.design.problem.counted_rows() as f64);
        meat.matrix.scale(count / (count - 1.0) * (rows - 1.0) / rows);
        meat.fewest_clusters = Some(periods.levels);
        Ok(meat)
    }

    /// Every pair of rows within `km` counts in full. `degrees` holds the latitude and longitude of each of `places`.
    pub fn conley(scores: &Scores, places: Factor, degrees: &[[f64; 2]], km: f64) -> Result<Meat> {
        Meat::of_groups(scores, places, |sums| sum_over_pairs(sums, degrees, km, scores.design.control))
    }

    /// What `combine` makes of each group's summed scores, times n / (n − k). As with clusters, the residuals
    /// cannot show the noise of a group that alone determines an estimate.
    fn of_groups(scores: &Scores, groups: Factor, combine: impl FnOnce(&Matrix) -> Result<Matrix>) -> Result<Meat> {
        let Sums { by_group, leverages, exact_rows, .. } = scores.sum(None, &[groups], 1)?;
        let mut meat = Meat::new(combine(&by_group[0])?, exact_rows).for_degrees_of_freedom(scores);
        let lone = lone_clusters(scores, groups, &leverages[0])?;
        meat.unseen.extend(lone.into_iter().map(|(row, direction)| (Unsupported::Cluster { way: 0, row }, direction)));
        Ok(meat)
    }
}
