//! The restricted wild cluster bootstrap-t, from sums by cluster (Roodman, MacKinnon, Nielsen and Webb, 2019).
//!
//! In orthonormal columns Q, an estimate is z′y for z = Qt, with t of length 1. If the null puts it δ lower, the
//! restricted residuals are e + δz. A draw multiplies each cluster's by a sign. The draw's estimate, and each cluster's
//! score in its regression, are then linear in the signs and in δ, so one pass over the draws serves every null.

use super::cluster_products::ClusterProducts;
use super::matrix::Covariance;
use super::wald::Wald;
use crate::control::Control;
use crate::estimate::basis::Basis;
use crate::estimate::dense::{Matrix, add_scaled, dot, unit, vectorised};
use crate::estimate::failure::{Failure, Result};
use crate::estimate::fitted::Fit;
use crate::estimate::groups::Factor;
use crate::estimate::inversion::{Draw, NullDistribution, TIE, Ties};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::Problem;

/// Draws are handled this many at a time.
const BATCH: usize = 128;

#[derive(Debug)]
pub enum Signs {
    /// Every pattern. A pattern and its opposite give one statistic, so the last cluster's sign is fixed.
    All,
    /// Random bits: for each cluster in turn, enough words for all the draws.
    Drawn { count: usize, words: Vec<u32> },
}

#[derive(Debug)]
pub struct WildBootstrap {
    sums: ClusterProducts,
    signs: Signs,
    /// Which of the signs each cluster takes, and how many there are. A cluster of singletons has none of its own.
    numbers: Vec<u32>,
    counted: usize,
}

impl WildBootstrap {
    /// With the clustered covariance, from the same pass over the rows. `fit` is of least squares in one stage, and
    /// every level of `clusters` has rows.
    pub fn new(
        fit: &Fit,
        problem: &Problem,
        clusters: Factor,
        signs: Signs,
        control: &Control,
    ) -> Result<(WildBootstrap, Covariance)> {
        if fit.residual_df() == 0 {
            return Err(Failure::NoDegreesOfFreedom);
        }
        let (numbers, counted) = problem.singletons.renumbered(clusters);
        if counted < 2 {
            return Err(Failure::OneCluster);
        }
        let sums = ClusterProducts::new(fit, problem, clusters, control)?;
        let covariance = fit.covariance(problem, &|scores| sums.meat(scores, clusters), control)?;
        Ok((WildBootstrap { sums, signs, numbers, counted }, covariance))
    }

    pub fn draw_count(&self) -> usize {
        match &self.signs {
            Signs::All => 1 << (self.counted - 1),
            Signs::Drawn { count, .. } => *count,
        }
    }

    /// For a combination of the coefficients. `covariance` is the fit's clustered one, and gave `se`.
    pub fn distribution(&self, covariance: &Covariance, gradient: &[f64], se: f64) -> NullDistribution {
        let mut direction = covariance.root.dots(gradient);
        let length = dot(&direction, &direction).sqrt();
        direction.iter_mut().for_each(|entry| *entry /= length);
        let along = self.sums.with(&direction);
        // In units of the standard error, so that δ is the t statistic.
        let mut residuals = self.sums.with(&unit(self.sums.rank + 1, self.sums.rank));
        residuals.scale(length / se);
        let (fixed, moving) = (Flip::new(&direction, &along, &residuals), Flip::new(&direction, &along, &along));
        let observed = dot(&fixed.own, &fixed.own);
        let (fixed, moving) = (Form::of(&fixed), Form::of(&moving));
        let bases = [(&fixed, &fixed), (&fixed, &moving), (&moving, &moving)].map(|(a, b)| dot(&a.base, &b.base));
        let mut draws = self.map_draws(&|signs| {
            let [shifts, slopes] = [&fixed, &moving].map(|form| Matrix::product(signs.view(), form.weights.view()));
            let [constant, linear, square] = fixed.quadratics(&shifts, &slopes);
            let draw = |at: usize| {
                let sums = [bases[0] + constant[at], 2.0 * bases[1] + linear[at], bases[2] + square[at]];
                Draw { shift: shifts[(at, 0)], slope: slopes[(at, 0)], variance: sums.map(|sum| sum / observed) }
            };
            (0..signs.rows).map(draw).collect()
        });
        if matches!(self.signs, Signs::All) {
            // The first pattern is the sample itself, which rounding must not make more extreme than it is.
            draws[0] = Draw { shift: 0.0, slope: 0.0, variance: [1.0, 0.0, 0.0] };
        }
        NullDistribution { draws, ties: Ties::Ignored }
    }

    /// The clustered Wald statistic, with its p-value among the draws under all the restrictions together.
    pub fn wald(&self, covariance: &Covariance, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        let (wald, independent) = (covariance.wald(values, gradients)?, covariance.independent(values, gradients)?);
        let (rank, count) = (self.sums.rank, independent.columns);
        let restrictions = || (0..count).map(|index| independent.column(index).split_at(rank));
        let mut restricted = unit(rank + 1, rank);
        restrictions().for_each(|(direction, value)| add_scaled(&mut restricted, value[0], direction));
        let residuals = self.sums.with(&restricted);
        let alongs: Vec<Matrix> = restrictions().map(|(direction, _)| self.sums.with(direction)).collect();
        let flips: Vec<Flip> = restrictions()
            .zip(&alongs)
            .map(|((direction, _), along)| Flip::new(direction, along, &residuals))
            .collect();
        let statistics = |signs: &Matrix| -> Vec<f64> {
            let fitted: Vec<_> = flips.iter().map(|flip| (flip, flip.fitted(signs))).collect();
            (0..signs.rows).map(|draw| wald_statistic(&fitted, signs, draw)).collect()
        };
        let clusters = self.sums.clusters;
        let observed = statistics(&Matrix { rows: 1, columns: clusters, values: vec![1.0; clusters] })[0];
        let beyond = self.map_draws(&statistics).into_iter().filter(|drawn| *drawn > observed * (1.0 + TIE)).count();
        Some(Wald { p: beyond.max(1) as f64 / self.draw_count() as f64, ..wald })
    }

    /// Gives `work` the signs, with a row for each draw of a batch.
    fn map_draws<T: Send>(&self, work: &(dyn Fn(&Matrix) -> Vec<T> + Sync)) -> Vec<T> {
        let (count, clusters) = (self.draw_count(), self.sums.clusters);
        let batches = map_tasks(count.div_ceil(BATCH), count * clusters, &|batch| {
            let first = batch * BATCH;
            let mut signs = Matrix::zeros(BATCH.min(count - first), clusters);
            vectorised(
                #[inline(always)]
                || {
                    let sign = |bits: u32| f64::from_bits(1.0_f64.to_bits() | u64::from(bits) << 63);
                    for (cluster, &number) in self.numbers.iter().enumerate() {
                        let (column, number) = (signs.column_mut(cluster), number as usize);
                        let Signs::Drawn { words, .. } = &self.signs else {
                            (first as u32..).zip(column).for_each(|(draw, out)| *out = sign(draw >> number));
                            continue;
                        };
                        for (run, word) in column.chunks_mut(32).zip(&words[number * count.div_ceil(32) + first / 32..])
                        {
                            run.iter_mut().enumerate().for_each(|(bit, out)| *out = sign(word >> bit));
                        }
                    }
                },
            );
            work(&signs)
        });
        let mut all = Vec::with_capacity(count);
        batches.into_iter().for_each(|mut batch| all.append(&mut batch));
        all
    }
}

/// What flipping the signs of some residuals does to one estimate, and to each cluster's score for it.
struct Flip<'a> {
    /// Each cluster's part of the estimate.
    own: Vec<f64>,
    along: &'a Matrix,
    residuals: &'a Matrix,
    /// The product of those two, where it is the smaller to multiply by.
    refit: Option<Matrix>,
}

impl<'a> Flip<'a> {
    /// `along` and `residuals` are the clusters' products with z and with the residuals.
    fn new(direction: &[f64], along: &'a Matrix, residuals: &'a Matrix) -> Flip<'a> {
        let refit = (along.columns <= 2 * along.rows).then(|| Matrix::product(residuals.transposed(), along.view()));
        Flip { own: residuals.dots(direction), along, residuals, refit }
    }

    /// For each draw and cluster, what the draw's fit takes out of the cluster's score.
    fn fitted(&self, signs: &Matrix) -> Matrix {
        match &self.refit {
            Some(refit) => Matrix::product(signs.view(), refit.view()),
            None => {
                Matrix::product(Matrix::product(signs.view(), self.residuals.transposed()).view(), self.along.view())
            }
        }
    }
}

/// A flip's sum of squared scores, as a quadratic form in the signs: `base`·`base` + u·z.
struct Form {
    /// The signs times its columns give the draw's estimate, then u, and then z if that is not u itself.
    weights: Matrix,
    /// The length of u.
    width: usize,
    base: Vec<f64>,
}

impl Form {
    /// With many clusters and few columns, the scores themselves are never made. Cluster c's is s·own − a·u, where a is
    /// its column of `along`, and u the signed sum of the `residuals`.
    fn of(flip: &Flip) -> Form {
        let Flip { own, along, residuals, .. } = flip;
        let (mut weights, clusters) = (Matrix::zeros(own.len(), 0), 0..own.len());
        weights.push_column(own.iter().copied());
        if let Some(refit) = &flip.refit {
            for score in clusters.clone() {
                weights.push_column(clusters.clone().map(|at| f64::from(at == score) * own[at] - refit[(at, score)]));
            }
            return Form { weights, width: own.len(), base: Vec::new() };
        }
        let squared = Matrix::product(along.outer().view(), residuals.view());
        (0..along.rows).for_each(|row| weights.push_column(clusters.clone().map(|at| residuals[(row, at)])));
        for row in 0..along.rows {
            weights.push_column(clusters.clone().map(|at| squared[(row, at)] - 2.0 * own[at] * along[(row, at)]));
        }
        Form { weights, width: along.rows, base: own.clone() }
    }

    /// For each draw of a batch, u·z as a quadratic in δ, where the signs times the weights are `fixed` + δ·`moving`.
    fn quadratics(&self, fixed: &Matrix, moving: &Matrix) -> [[f64; BATCH]; 3] {
        let (rows, first_z) = (fixed.rows.min(BATCH), fixed.columns - self.width);
        vectorised(
            #[inline(always)]
            || {
                let [mut constant, mut linear, mut square] = [[0.0; BATCH]; 3];
                for index in 0..self.width {
                    let (u, z) = (&fixed.column(1 + index)[..rows], &fixed.column(first_z + index)[..rows]);
                    let (du, dz) = (&moving.column(1 + index)[..rows], &moving.column(first_z + index)[..rows]);
                    for at in 0..rows {
                        constant[at] += u[at] * z[at];
                        linear[at] += u[at] * dz[at] + du[at] * z[at];
                        square[at] += du[at] * dz[at];
                    }
                }
                [constant, linear, square]
            },
        )
    }
}

/// Of one draw, from each restriction's flip and what it fitted. Infinite if its covariance is singular.
fn wald_statistic(flips: &[(&Flip, Matrix)], signs: &Matrix, draw: usize) -> f64 {
    let (mut estimates, mut scores) = (vec![0.0; flips.len()], Matrix::zeros(flips.len(), signs.columns));
    for cluster in 0..signs.columns {
        for (index, (flip, fitted)) in flips.iter().enumerate() {
            let own = signs[(draw, cluster)] * flip.own[cluster];
            estimates[index] += own;
            scores[(index, cluster)] = own - fitted[(draw, cluster)];
        }
    }
    let basis = Basis::of_gram(scores.outer(), &vec![0.0; flips.len()]);
    if basis.kept.contains(&false) {
        return f64::INFINITY;
    }
    let standardised = basis.orthonormal().dots(&estimates);
    dot(&standardised, &standardised)
}
