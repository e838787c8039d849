//! Synthetic control: the mix of other units that best follows one unit's earlier outcomes, and the same for each of
//! them as a placebo (Abadie, Diamond and Hainmueller 2010).

use super::simplex::nearest_mix;
use crate::control::Control;
use crate::estimate::dense::{Matrix, add_scaled, dot};
use crate::estimate::failure::{Result, proceed};
use crate::estimate::parallel::map_tasks;

/// A unit's outcome in each period, and whatever else a mix must match.
#[derive(Clone, Debug)]
pub struct Path {
    pub outcomes: Vec<f64>,
    /// The earlier mean of each control.
    pub traits: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Synthetic {
    /// One for each donor.
    pub weights: Vec<f64>,
    /// A unit's outcome less its mix's, in each period: the treated unit's first, and then each donor's.
    pub gaps: Vec<Vec<f64>>,
    /// The root mean square of each one's earlier gaps; 0 where the mix matches them exactly.
    pub misfits: Vec<f64>,
    pub earlier: usize,
    /// How much each period counts. Their mean is 1 before the treatment, and again from then on.
    pub counts: Vec<f64>,
}

impl Synthetic {
    /// The treated unit comes first, and at least two donors follow. `earlier` counts the periods before treatment.
    pub fn new(paths: &[Path], earlier: usize, mut counts: Vec<f64>, control: &Control) -> Result<Synthetic> {
        for counts in <[_; 2]>::from(counts.split_at_mut(earlier)) {
            let mean = counts.iter().sum::<f64>() / counts.len() as f64;
            counts.iter_mut().for_each(|count| *count /= mean);
        }
        let points = points(paths, &counts[..earlier]);
        let work = |unit: usize| {
            proceed(control)?;
            // A placebo's mix leaves out the treated unit, whose later outcomes hold the effect.
            let donors = Vec::from_iter((1..paths.len()).filter(|&donor| donor != unit));
            let mut offsets = Matrix::zeros(points[0].len(), 0);
            for &donor in &donors {
                offsets.push_column(points[donor].iter().zip(&points[unit]).map(|(theirs, own)| theirs - own));
            }
            let (weights, mut gaps) = (nearest_mix(&offsets), paths[unit].outcomes.clone());
            donors
                .iter()
                .zip(&weights)
                .for_each(|(&donor, weight)| add_scaled(&mut gaps, -weight, &paths[donor].outcomes));
            let nearest =
                (0..donors.len()).map(|donor| root_mean_square(offsets.column(donor))).fold(f64::MAX, f64::min);
            let misfit = Some(root_mean_square(&stretched(&gaps, &counts[..earlier])))
                .filter(|misfit| nearest > 0.0 && *misfit > 1e-6 * nearest);
            Ok((if unit == 0 { weights } else { Vec::new() }, (gaps, misfit.unwrap_or(0.0))))
        };
        let fitted = map_tasks(paths.len(), paths.len().pow(2) * earlier.pow(2), &work);
        let (mut weights, (gaps, misfits)): (Vec<_>, (Vec<_>, Vec<_>)) = fitted.into_iter().collect::<Result<_>>()?;
        Ok(Synthetic { weights: weights.swap_remove(0), gaps, misfits, earlier, counts })
    }

    /// Of one unit's gaps, from the treatment on.
    pub fn later_mean(&self, gaps: &[f64]) -> f64 {
        dot(&gaps[self.earlier..], &self.counts[self.earlier..]) / (gaps.len() - self.earlier) as f64
    }

    /// Whether gaps are judged against each unit's earlier ones. A unit with none would make that ratio infinite.
    pub fn uses_ratios(&self) -> bool {
        !self.misfits.contains(&0.0)
    }

    /// How many units, the treated one included, have a `size` of gaps at least as great as its own.
    pub fn rank(&self, size: impl Fn(&[f64]) -> f64) -> usize {
        let uses_ratios = self.uses_ratios();
        let judged = |unit: usize| size(&self.gaps[unit]) / if uses_ratios { self.misfits[unit] } else { 1.0 };
        let own = judged(0) * (1.0 - 1e-9);
        (0..self.gaps.len()).filter(|&unit| judged(unit) >= own).count()
    }
}

/// As many values as there are counts, so that each one's square counts so much.
fn stretched(values: &[f64], counts: &[f64]) -> Vec<f64> {
    values.iter().zip(counts).map(|(value, count)| value * count.sqrt()).collect()
}

fn root_mean_square(values: &[f64]) -> f64 {
    (dot(values, values) / values.len() as f64).sqrt()
}

/// What a mix must match. A control counts as much as one period, whatever its units.
fn points(paths: &[Path], counts: &[f64]) -> Vec<Vec<f64>> {
    let earlier = counts.len();
    let variance = |value: &dyn Fn(&Path) -> f64| {
        let offsets = Vec::from_iter(paths.iter().map(|path| value(path) - value(&paths[0])));
        let mean = offsets.iter().sum::<f64>() / paths.len() as f64;
        offsets.iter().map(|offset| (offset - mean).powi(2)).sum::<f64>()
    };
    let usual = (0..earlier).map(|period| variance(&|path| path.outcomes[period])).sum::<f64>() / earlier as f64;
    let scale = |index: usize| Some((usual / variance(&|path| path.traits[index])).sqrt()).filter(|it| it.is_finite());
    let scales = Vec::from_iter((0..paths[0].traits.len()).map(|index| scale(index).unwrap_or(0.0)));
    let point = |path: &Path| {
        let traits = path.traits.iter().zip(&scales).map(|(value, scale)| value * scale);
        stretched(&path.outcomes, counts).into_iter().chain(traits).collect()
    };
    paths.iter().map(point).collect()
}
