//! A fitted ordered model, and its covariance.

use super::likelihood::{Derivatives, Latent, Likelihood, Reached};
use crate::control::Control;
use crate::diagnostic::Code;
use crate::estimate::covariance::{Covariance, EstimatingEquations, MeatOf};
use crate::estimate::dense::{Matrix, norm};
use crate::estimate::distribution::Reference;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::family::times_log;
use crate::estimate::fitted::Fit;
use crate::estimate::null_space::LinearDependency;
use crate::estimate::orthonormal::{Orthonormal, Scaled};
use crate::estimate::problem::{Fill, Problem, Source};

#[derive(Clone, Debug)]
pub struct OrderedFit {
    /// The coefficients, and then the cut points.
    pub estimates: Vec<f64>,
    pub dropped: Vec<LinearDependency>,
    pub residual_df: usize,
    pub log_likelihood: f64,
    /// McFadden's, against the cut points and the offset.
    pub pseudo_r_squared: Option<f64>,
    latent: Latent,
    /// The parameters of the centred orthonormal columns.
    turned: Vec<f64>,
}

/// The cut points stand in for a constant, so collinearity is judged with one.
fn with_constant<'a>(problem: &Problem<'a>) -> Problem<'a> {
    Problem { regressors: [&[Source::Ones], &problem.regressors[..]].concat(), offset: None, ..problem.clone() }
}

/// The centred orthonormal columns, what turns their parameters into the estimates, and the least-squares fit.
fn prepare(problem: &Problem, control: &Control) -> Result<(Matrix, Matrix, Fit)> {
    let Orthonormal { mut columns, back, regression } = Orthonormal::of(&with_constant(problem), None, control)?;
    columns.values.drain(..columns.rows);
    columns.columns -= 1;
    let (count, width, cuts) = (problem.regressors.len(), columns.columns, problem.categories.len() - 1);
    let back = Matrix::from_entries(count + cuts, width + cuts, |row, column| match (row < count, column < width) {
        (true, true) => back[(row + 1, column + 1)],
        (false, true) => -back[(0, column + 1)],
        (true, false) => 0.0,
        (false, false) => f64::from(row - count == column - width),
    });
    Ok((columns, back, regression))
}

impl OrderedFit {
    /// The problem has two or more `categories`, and no constant among its regressors.
    pub fn new(problem: &Problem, latent: Latent, control: &Control) -> Result<OrderedFit> {
        let (columns, back, regression) = prepare(problem, control).map_err(|failure| match failure {
            Failure::BeyondPrecision { column } => Failure::BeyondPrecision { column: column - 1 },
            other => other,
        })?;
        let likelihood = Likelihood { problem, columns: &columns, latent };
        let (weights, count) = (likelihood.category_weights(), problem.regressors.len());
        if let Some(empty) = weights.iter().position(|weight| *weight == 0.0) {
            let message = format!("no row of the sample is in the category `{}`", problem.categories[empty]);
            let hint = "a cut point needs rows on both sides; `factor(y)` leaves out the categories that have none";
            return Err(Code::Estimation.error(message).hint(hint).into());
        }
        let (turned, value) = match likelihood.maximise(control)? {
            Reached::Maximum { parameters, value } => (parameters, value),
            Reached::Ridge { direction } => {
                let (changes, slopes) = (back.combined(&direction), &direction[..columns.columns]);
                let size = |column: usize| changes[column].abs() * regression.solution.sizes[column + 1].squares.sqrt();
                let columns = (0..count).filter(|&column| size(column) > 1e-4 * norm(slopes)).collect();
                return Err(Failure::Separated { rows: Vec::new(), columns });
            }
        };
        let total: f64 = weights.iter().sum();
        let null = match problem.offset {
            None => Some(weights.iter().map(|weight| times_log(*weight, weight / total)).sum()),
            Some(_) => {
                match (Likelihood { columns: &Matrix::zeros(problem.rows(), 0), ..likelihood }).maximise(control) {
                    Ok(Reached::Maximum { value, .. }) => Some(value),
                    _ => None,
                }
            }
        };
        let estimates = back.combined(&turned);
        // A column that depends on the constant depends on every cut point, with the opposite sign.
        let shifted = |dependency: LinearDependency| {
            let on = dependency.on.iter().flat_map(|&(column, multiplier)| match column {
                0 => (count..estimates.len()).map(|cut| (cut, -multiplier)).collect(),
                _ => vec![(column - 1, multiplier)],
            });
            LinearDependency { column: dependency.column - 1, on: on.collect(), factors: Vec::new() }
        };
        Ok(OrderedFit {
            dropped: regression.dropped.into_iter().map(shifted).collect(),
            estimates,
            residual_df: problem.rows().saturating_sub(turned.len()),
            log_likelihood: value / problem.mean_weight(),
            pseudo_r_squared: null.map(|null: f64| (1.0 - value / null).max(0.0)),
            latent,
            turned,
        })
    }

    /// With the observed information.
    pub fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance> {
        let (columns, back, regression) = prepare(problem, control)?;
        let likelihood = Likelihood { problem, columns: &columns, latent: self.latent };
        let Derivatives { information, scores, cut_scores, .. } = likelihood.at(&self.turned);
        let mut inverse = information.inverse().ok_or(Failure::LikelihoodDiverged)?;
        let bread = Matrix::product(back.view(), inverse.view()).to_rows();
        inverse.scale(problem.mean_weight());
        let cut = |index: usize| CutScores { index, categories: problem.outcome, scores: &cut_scores };
        let cuts: Vec<CutScores> = (0..problem.categories.len() - 1).map(cut).collect();
        let scores = Scaled::each(&columns, &scores);
        let sources = scores.iter().map(|score| Source::Computed(score));
        let equations = EstimatingEquations {
            rows: problem.rows(),
            scores: sources.chain(cuts.iter().map(|cut| Source::Computed(cut))).collect(),
            bread,
            parameters: self.turned.len(),
            effects: problem.dummies.clone(),
            singletons: problem.singletons,
            uses_t: false,
            classical: Some(Covariance::around(inverse, &back, Reference::Normal)),
        };
        let covariance = equations.covariance(meat, control)?;
        let own = |change: &[f64]| [&change[1..], &vec![-change[0]; cuts.len()]].concat();
        Ok(covariance.withholding(&regression.covariance(&with_constant(problem), meat, control)?, own))
    }
}

/// Only the rows in the categories on either side of a cut have a score for it.
struct CutScores<'a> {
    index: usize,
    categories: &'a [f64],
    scores: &'a [[f64; 2]],
}

impl Fill for CutScores<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        for (row, out) in (start..).zip(out) {
            let side = (self.index + 1).wrapping_sub(self.categories[row] as usize);
            *out = self.scores[row].get(side).copied().unwrap_or(0.0);
        }
    }
}
