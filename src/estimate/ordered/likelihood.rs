//! The likelihood and its maximum, by Newton's method. The parameters are the columns' coefficients, and then the cuts.

use crate::control::Control;
use crate::estimate::dense::{Matrix, add_scaled, largest_size, norm};
use crate::estimate::failure::{Failure, Result, proceed};
use crate::estimate::parallel::{TASK_ROWS, map_parts};
use crate::estimate::problem::Problem;

const MOST_STEPS: usize = 100;

/// The symmetric distribution of the noise in the latent outcome.
#[derive(Clone, Copy, Debug)]
pub struct Latent {
    pub cdf_and_density: fn(f64) -> (f64, f64),
    pub quantile: fn(f64) -> f64,
    /// The density's slope over the density, given a point and the distribution function there.
    pub log_density_slope: fn(f64, f64) -> f64,
}

/// One end of a row's category, measured from its predictor.
#[derive(Default)]
struct End {
    /// The chance of falling beyond it, on the side away from zero.
    tail: f64,
    density: f64,
    slope: f64,
}

impl Latent {
    fn end(&self, point: f64) -> End {
        if point.is_infinite() {
            return End::default();
        }
        let (tail, density) = (self.cdf_and_density)(-point.abs());
        End { tail, density, slope: -point.signum() * (self.log_density_slope)(-point.abs(), tail) }
    }
}

pub struct Likelihood<'a> {
    /// Its outcomes number the categories from 0.
    pub problem: &'a Problem<'a>,
    /// Centred.
    pub columns: &'a Matrix,
    pub latent: Latent,
}

/// The weighted log-likelihood and its derivatives, at some parameters.
pub struct Derivatives {
    pub value: f64,
    pub gradient: Vec<f64>,
    /// Minus the Hessian.
    pub information: Matrix,
    /// Each row's scores for the cuts below and above its category.
    pub cut_scores: Vec<[f64; 2]>,
    /// Each row's score for its predictor.
    pub scores: Vec<f64>,
}

/// Where a likelihood with no maximum keeps rising, or else its maximum.
pub enum Reached {
    Maximum { parameters: Vec<f64>, value: f64 },
    Ridge { direction: Vec<f64> },
}

impl Likelihood<'_> {
    pub fn category_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.problem.categories.len()];
        self.problem.outcome.iter().enumerate().for_each(|(row, &y)| weights[y as usize] += self.problem.weight(row));
        weights
    }

    pub fn at(&self, parameters: &[f64]) -> Derivatives {
        let (problem, width) = (self.problem, self.columns.columns);
        let ends = [&[f64::NEG_INFINITY], &parameters[width..], &[f64::INFINITY]].concat();
        // Each part turns its predictors into their scores.
        let mut scores = self.columns.combined(&parameters[..width]);
        let (mut cut_scores, mut curvatures) = (vec![[0.0; 2]; problem.rows()], vec![0.0; problem.rows()]);
        let parts = scores.chunks_mut(TASK_ROWS).zip(cut_scores.chunks_mut(TASK_ROWS));
        let parts =
            map_parts(parts.zip(curvatures.chunks_mut(TASK_ROWS)).collect(), |first, ((scores, cuts), bends)| {
                // For each end: its information with each column, with itself and with the next end, and its score.
                let (mut value, mut by_end) = (0.0, Matrix::zeros(width + 3, ends.len()));
                for (row, ((score, cut_scores), curvature)) in (first..).zip(scores.iter_mut().zip(cuts).zip(bends)) {
                    let (category, weight) = (problem.outcome[row] as usize, problem.weight(row));
                    let predictor = *score + problem.offset_at(row);
                    let (from, to) = (ends[category] - predictor, ends[category + 1] - predictor);
                    let (low, high) = (self.latent.end(from), self.latent.end(to));
                    let chance = match (from.is_sign_negative(), to.is_sign_negative()) {
                        (true, true) => high.tail - low.tail,
                        (false, false) => low.tail - high.tail,
                        _ => 1.0 - low.tail - high.tail,
                    };
                    let (down, up) = (low.density / chance, high.density / chance);
                    let own = [weight * down * (down + low.slope), weight * up * (up - high.slope)];
                    let shared = -weight * down * up;
                    value += weight * libm::log(chance);
                    (*score, *cut_scores) = (weight * (down - up), [-weight * down, weight * up]);
                    *curvature = (own[0] + own[1] + 2.0 * shared).max(0.0);
                    let (lower, upper) = by_end.values[category * (width + 3)..].split_at_mut(width + 3);
                    for column in 0..width {
                        lower[column] -= (own[0] + shared) * self.columns[(row, column)];
                        upper[column] -= (own[1] + shared) * self.columns[(row, column)];
                    }
                    add_scaled(&mut lower[width..], 1.0, &[own[0], shared, cut_scores[0]]);
                    add_scaled(&mut upper[width..], 1.0, &[own[1], 0.0, cut_scores[1]]);
                }
                (value, by_end)
            });
        let (mut value, mut by_end) = (0.0, Matrix::zeros(width + 3, ends.len()));
        for (part_value, part) in parts {
            value += part_value;
            by_end.add(1.0, &part);
        }
        let (gram, size) = (self.columns.weighted_gram(&curvatures), parameters.len());
        let lower_triangle = |row: usize, column: usize| match row.checked_sub(width) {
            _ if column > row => 0.0,
            None => gram[(row, column)],
            Some(cut) if column < width => by_end[(column, cut + 1)],
            Some(cut) if column == row => by_end[(width, cut + 1)],
            Some(cut) if column + 1 == row => by_end[(width + 1, cut)],
            Some(_) => 0.0,
        };
        let mut gradient = self.columns.weighted_sums(&scores);
        gradient.extend((1..ends.len() - 1).map(|end| by_end[(width + 2, end)]));
        let information = Matrix::from_entries(size, size, lower_triangle).mirrored();
        Derivatives { value, gradient, information, cut_scores, scores }
    }

    pub fn maximise(&self, control: &Control) -> Result<Reached> {
        let (width, weights) = (self.columns.columns, self.category_weights());
        let (total, mut below) = (weights.iter().sum::<f64>(), 0.0);
        let shift = self.problem.weighted_mean(|row| self.problem.offset_at(row));
        let mut parameters = vec![0.0; width];
        for weight in &weights[..weights.len() - 1] {
            below += weight;
            parameters.push(shift + (self.latent.quantile)(below / total));
        }
        let longest_row = largest_size(&self.columns.row_norms());
        let mut here = self.at(&parameters);
        for round in 0..MOST_STEPS {
            proceed(control)?;
            let step = here.information.inverse().ok_or(Failure::LikelihoodDiverged)?.dots(&here.gradient);
            // No row's distance from a cut changes by more than this, and the next step would be about its square.
            if longest_row * norm(&step[..width]) + largest_size(&step[width..]) < 1e-6 {
                add_scaled(&mut parameters, 1.0, &step);
                return Ok(Reached::Maximum { parameters, value: here.value });
            }
            if round >= 8 && self.only_improves(&step) {
                return Ok(Reached::Ridge { direction: step });
            }
            (parameters, here) = self.ascend(&parameters, &step, here.value - 1e-11 * (here.value.abs() + total))?;
        }
        Err(Failure::LikelihoodDiverged)
    }

    /// Takes the step, and halves it until the cuts are in order and the likelihood is at least `least`.
    fn ascend(&self, from: &[f64], step: &[f64], least: f64) -> Result<(Vec<f64>, Derivatives)> {
        for halvings in 0..50 {
            let mut trial = from.to_vec();
            add_scaled(&mut trial, 0.5_f64.powi(halvings), step);
            if trial[self.columns.columns..].is_sorted_by(|low, high| low < high) {
                let there = self.at(&trial);
                if there.value >= least {
                    return Ok((trial, there));
                }
            }
        }
        Err(Failure::LikelihoodDiverged)
    }

    /// Whether a direction widens some rows' categories and narrows none, which proves separation.
    fn only_improves(&self, direction: &[f64]) -> bool {
        let (slopes, cuts) = direction.split_at(self.columns.columns);
        let (mut least, mut most) = (0.0_f64, 0.0_f64);
        for (change, &category) in self.columns.combined(slopes).into_iter().zip(self.problem.outcome) {
            let below = (category as usize).checked_sub(1).map(|cut| change - cuts[cut]);
            for gain in below.into_iter().chain(cuts.get(category as usize).map(|cut| cut - change)) {
                (least, most) = (least.min(gain), most.max(gain));
            }
        }
        most > 1e-3 && least >= -1e-8 * most
    }
}
