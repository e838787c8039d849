//! The jump at a cutoff, and the same less its estimated bias (Calonico, Cattaneo and Titiunik 2014).

use super::bandwidth::Selector;
use super::density::DensityTest;
use super::local_fit::{Kernel, LocalFit, Noise, Unfit, adjustments, linearised};
use super::side::Side;
use crate::estimate::dense::{add_scaled, dot, largest_size, polynomial};
use crate::estimate::groups::Factor;

pub struct Discontinuity<'a> {
    pub outcome: &'a [f64],
    pub running: &'a [f64],
    pub cutoff: f64,
    /// For a fuzzy design.
    pub treated: Option<&'a [f64]>,
    pub controls: Vec<&'a [f64]>,
    pub weights: Option<&'a [f64]>,
    pub clusters: Option<Factor<'a>>,
    pub noise: Noise,
    pub kernel: Kernel,
    pub degree: usize,
    /// For the jump, and for its bias. `None` leaves them to the data.
    pub bandwidths: Option<[f64; 2]>,
}

/// Pairs are below the cutoff, then at or above it.
#[derive(Clone, Debug)]
pub struct Jump {
    /// The jump, the corrected jump and, if treatment is not sharp, the jump in that.
    pub estimates: Vec<f64>,
    pub covariance: Vec<Vec<f64>>,
    /// For the jump, and for its bias.
    pub bandwidths: [f64; 2],
    pub rows: [usize; 2],
    /// Those within the bandwidth.
    pub near: [usize; 2],
    /// Of those rows, if there are clusters.
    pub clusters: Option<[usize; 2]>,
    /// In the distance from the cutoff, with no controls.
    polynomials: [Vec<f64>; 2],
    pub density: Option<DensityTest>,
}

impl Jump {
    /// The outcome that one side's polynomial gives at a signed distance from the cutoff.
    pub fn fitted(&self, side: usize, distance: f64) -> f64 {
        polynomial(&self.polynomials[side], distance)
    }
}

impl Discontinuity<'_> {
    /// Each side must have a row.
    pub fn estimate(&self) -> Result<Jump, Unfit> {
        let all = [self.outcome].into_iter().chain(self.treated).chain(self.controls.iter().copied());
        // Less a value of its own, a column loses no digits to a large mean, and a constant is exactly zero.
        let nearest = (0..self.running.len()).min_by_key(|&row| (self.running[row] - self.cutoff).abs().to_bits());
        let columns = Vec::from_iter(all.map(|column| (column, column[nearest.unwrap_or(0)])));
        let sides = Side::both((self.running, self.cutoff), &columns, self.weights, self.clusters);
        let Discontinuity { kernel, noise, degree, .. } = *self;
        let has_treatment = self.treated.is_some();
        let centres = columns.iter().map(|(_, centre)| *centre).collect();
        let chosen = || Selector { sides: &sides, kernel, noise, has_treatment, centres }.choose(degree);
        let bandwidths = self.bandwidths.map_or_else(chosen, Ok)?;

        let fit = |side: usize, more: usize| LocalFit::new(&sides[side], kernel, bandwidths[more], degree + more);
        let (fits, higher) = ([fit(0, 0)?, fit(1, 0)?], [fit(0, 1)?, fit(1, 1)?]);
        let (mut jumps, mut biases) = (vec![0.0; columns.len()], vec![0.0; columns.len()]);
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            add_scaled(&mut jumps, sign, &fits[side].coefficients(0));
            add_scaled(&mut biases, sign * fits[side].bias(0), &higher[side].coefficients(degree + 1));
        }
        let adjustments = adjustments(&[&fits[0], &fits[1]], 1 + usize::from(has_treatment));
        let first_stage = adjustments.get(1).map_or(1.0, |treatment| dot(treatment, &jumps));
        if first_stage.abs() < 1e-9 {
            return Err(Unfit::NoFirstStage);
        }
        let (jump, mix) = (dot(&adjustments[0], &jumps) / first_stage, linearised(&adjustments, &jumps));
        let mut estimates = vec![jump, jump - dot(&mix, &biases)];
        let varies =
            |(side, fit): (&Side, &LocalFit)| side.columns[1][..fit.rows].iter().any(|it| *it != side.columns[1][0]);
        let is_fuzzy = has_treatment && sides.iter().zip(&fits).any(varies);
        estimates.extend(is_fuzzy.then_some(first_stage));

        let mut covariance = vec![vec![0.0; estimates.len()]; estimates.len()];
        for (fit, higher) in fits.iter().zip(&higher) {
            let rows = fit.rows.max(higher.rows);
            let plain = fit.loadings(0, rows);
            let mut corrected = plain.clone();
            add_scaled(&mut corrected, -fit.bias(0), &higher.loadings(degree + 1, rows));
            let mut errors = vec![fit.errors(&plain, &mix, noise)?, higher.errors(&corrected, &mix, noise)?];
            if is_fuzzy {
                errors.push(fit.errors(&plain, &adjustments[1], noise)?);
            }
            for (row, own) in covariance.iter_mut().zip(&errors) {
                row.iter_mut().zip(&errors).for_each(|(sum, other)| *sum += dot(own, other));
            }
        }
        // An outcome that the polynomials fit exactly leaves only rounding error.
        let sizes = [0, 1].map(|side| largest_size(&sides[side].columns[0][..fits[side].rows]));
        if covariance[0][0].sqrt() <= 1e-12 * largest_size(&sizes) {
            return Err(Unfit::NoNoise);
        }
        let polynomials = [0, 1].map(|side| {
            let mut line = Vec::from_iter((0..=degree).map(|power| fits[side].coefficients(power)[0]));
            line[0] += columns[0].1;
            line
        });
        let (rows, near) = ([0, 1].map(|side| sides[side].running.len()), [fits[0].rows, fits[1].rows]);
        let count = |side: usize| {
            let (codes, levels) = sides[side].clusters.as_ref()?;
            Some(Factor { codes: &codes[..near[side]], levels: *levels }.levels_in_use())
        };
        let clusters = count(0).zip(count(1)).map(<[usize; 2]>::from);
        if let Some(side) = clusters.and_then(|counts| counts.iter().position(|count| *count < 2)) {
            return Err(Unfit::OneCluster { is_above: side == 1 });
        }
        Ok(Jump {
            estimates,
            covariance,
            bandwidths,
            rows,
            near,
            clusters,
            polynomials,
            density: DensityTest::of(sides),
        })
    }
}
