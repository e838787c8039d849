//! Anderson and Rubin's test, which holds however weak the instruments are, and the confidence set that inverts it.
//!
//! If the coefficient of d is b, the instruments do not predict y − b·d. Their coefficients in that regression are
//! linear in b and their covariance is quadratic, so three regressions serve for every b.

use std::f64::consts::{FRAC_PI_2, PI};

use super::auxiliary::{CovarianceOf, test_last};
use super::covariance::Wald;
use super::dense::add_scaled;
use super::distribution::f_tail;
use super::failure::Result;
use super::fitted::Fit;
use super::fitting::fit;
use super::problem::Problem;
use super::quadratic::inverse_form;
use crate::control::Control;

/// The test that every endogenous regressor has the coefficient `null`.
pub fn anderson_rubin_test(
    problem: &Problem,
    null: f64,
    covariance: &CovarianceOf,
    control: &Control,
) -> Result<Option<Wald>> {
    let mut outcome = problem.outcome.to_vec();
    for source in &problem.regressors[problem.endogenous.clone()] {
        add_scaled(&mut outcome, -null, &problem.values_of(source));
    }
    let reduced = Problem { offset: problem.offset, ..problem.on_instruments(&outcome) };
    test_last(&reduced, problem.regressors.len() - problem.endogenous.len(), covariance, control)
}

/// The test at every value of one coefficient.
#[derive(Debug)]
pub struct AndersonRubin {
    estimate: f64,
    /// About a standard error. The value at an angle is `estimate + scale · tan(angle)`.
    scale: f64,
    /// The instruments' coefficients for the two-stage residuals, and for the regressor.
    coefficients: [Vec<f64>; 2],
    /// The covariance of the first, twice that between them, and that of the second.
    covariances: [Vec<f64>; 3],
    df: f64,
}

impl AndersonRubin {
    /// For a problem with one endogenous regressor. `df` is infinite for a χ² test. `None` if the instruments' covariance
    /// is singular.
    pub fn new(
        problem: &Problem,
        two_stage: &Fit,
        covariance: &CovarianceOf,
        df: f64,
        control: &Control,
    ) -> Result<Option<AndersonRubin>> {
        let regress = |outcome: &[f64]| -> Result<(Vec<f64>, Vec<f64>)> {
            let stage = problem.on_instruments(outcome);
            let fit = fit(&stage, control)?;
            let matrix = covariance(&fit, &stage)?;
            let instruments = problem.regressors.len() - 1..stage.regressors.len();
            let kept: Vec<usize> = instruments.filter(|&column| !fit.is_dropped(column)).collect();
            let entries = kept.iter().flat_map(|&row| kept.iter().map(move |&column| (row, column)));
            let entries = entries.map(|(row, column)| matrix.at(row, column)).collect();
            Ok((kept.iter().map(|&column| fit.coefficients[column]).collect(), entries))
        };
        let index = problem.endogenous.start;
        let (mut outcome, regressor) = (problem.residuals(two_stage), problem.values_of(&problem.regressors[index]));
        let (mut of_residuals, mut first) = regress(&outcome)?;
        let (mut of_regressor, mut second) = regress(&regressor)?;
        // The two are added at a like size, so that neither is lost in the other's rounding.
        let ratio = (two_stage.deviance / two_stage.solution.within_squares[index]).sqrt();
        add_scaled(&mut outcome, ratio, &regressor);
        let (_, mut between) = regress(&outcome)?;
        for ((between, first), second) in between.iter_mut().zip(&first).zip(&second) {
            *between = (*between - first) / ratio - ratio * second;
        }
        let size = of_residuals.len();
        let units: Vec<f64> = first.iter().step_by(size + 1).map(|variance| variance.sqrt()).collect();
        for vector in [&mut of_residuals, &mut of_regressor] {
            vector.iter_mut().zip(&units).for_each(|(entry, unit)| *entry /= unit);
        }
        for matrix in [&mut first, &mut between, &mut second] {
            matrix.iter_mut().enumerate().for_each(|(at, entry)| *entry /= units[at / size] * units[at % size]);
        }
        let strength = inverse_form(&mut first.clone(), &mut of_regressor.clone());
        Ok(strength.map(|strength| AndersonRubin {
            estimate: two_stage.coefficients[index],
            scale: strength.sqrt().recip(),
            coefficients: [of_residuals, of_regressor],
            covariances: [first, between, second],
            df,
        }))
    }

    fn statistic_at(&self, angle: f64) -> f64 {
        let (along, across) = (libm::cos(angle), -self.scale * libm::sin(angle));
        let size = self.coefficients[0].len();
        let (mut vector, mut matrix) = (vec![0.0; size], vec![0.0; size * size]);
        for (part, factor) in self.coefficients.iter().zip([along, across]) {
            add_scaled(&mut vector, factor, part);
        }
        for (part, factor) in self.covariances.iter().zip([along * along, along * across, across * across]) {
            add_scaled(&mut matrix, factor, part);
        }
        // A value that cannot be tested is not rejected.
        inverse_form(&mut matrix, &mut vector).unwrap_or(0.0) / size as f64
    }

    /// The intervals of values that are not rejected, from left to right. There may be none, and the outer ends may be
    /// infinite.
    pub fn confidence_set(&self, level: f64) -> Vec<[f64; 2]> {
        const STEPS: u32 = 720;
        let count = self.coefficients[0].len() as f64;
        let is_below = |angle: f64| f_tail(libm::tan(angle), count, self.df) > 1.0 - level;
        let critical = libm::tan(edge(0.0, FRAC_PI_2, is_below));
        let is_kept = |angle: f64| self.statistic_at(angle) <= critical;
        let angle_at = |step: u32| PI * f64::from(step) / f64::from(STEPS) - FRAC_PI_2;
        let mut is_inside = is_kept(angle_at(0));
        let mut ends = if is_inside { vec![f64::NEG_INFINITY] } else { Vec::new() };
        for step in 1..=STEPS {
            if is_kept(angle_at(step)) != is_inside {
                let angle = edge(angle_at(step - 1), angle_at(step), |angle| is_kept(angle) == is_inside);
                ends.push(self.estimate + self.scale * libm::tan(angle));
                is_inside = !is_inside;
            }
        }
        ends.chunks(2).map(|pair| [pair[0], pair.get(1).copied().unwrap_or(f64::INFINITY)]).collect()
    }
}

/// Where a condition that holds at `low` stops holding, by bisection.
fn edge(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..54 {
        let middle = f64::midpoint(low, high);
        if holds(middle) { low = middle } else { high = middle }
    }
    low
}
