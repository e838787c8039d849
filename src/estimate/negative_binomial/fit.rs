//! A fitted negative binomial model, and its covariance.

use std::borrow::Cow;

use super::likelihood::{KnownTheta, ThetaSlopes, best_theta, first_theta, log_likelihood, mean_at};
use crate::control::Control;
use crate::diagnostic::Code;
use crate::estimate::covariance::{Covariance, EstimatingEquations, MeatOf};
use crate::estimate::dense::{Matrix, unit};
use crate::estimate::distribution::Reference;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::fitting::fit;
use crate::estimate::likelihood::descend;
use crate::estimate::linear::solve;
use crate::estimate::linearised::Linearised;
use crate::estimate::null_space::LinearDependency;
use crate::estimate::orthonormal::{Orthonormal, Scaled};
use crate::estimate::parallel::{TASK_ROWS, map_parts};
use crate::estimate::problem::{Problem, Source};
use crate::estimate::singletons::Singletons;
use crate::estimate::steps::Steps;
use crate::estimate::working::{Curvature, Point, Working};

const MOST_STEPS: usize = 300;

#[derive(Clone, Debug)]
pub struct NegativeBinomialFit {
    /// The coefficients, and then θ.
    pub estimates: Vec<f64>,
    pub dropped: Vec<LinearDependency>,
    pub effects: Vec<Vec<f64>>,
    /// θ is not counted.
    pub residual_df: usize,
    pub log_likelihood: f64,
    kept: Vec<bool>,
}

fn means_at(predictors: &[f64]) -> Vec<f64> {
    let mut means = predictors.to_vec();
    map_parts(means.chunks_mut(TASK_ROWS).collect(), |_, part: &mut [f64]| {
        part.iter_mut().for_each(|value| *value = mean_at(*value));
    });
    means
}

fn no_overdispersion() -> Failure {
    Code::Estimation
        .error("the outcome varies no more than a Poisson count would, so `theta` has no finite estimate")
        .hint("use `method: poisson`, which is the limit of the negative binomial as `theta` grows")
        .into()
}

impl NegativeBinomialFit {
    /// The problem's family is the Poisson. That fit is the start, and is separated just when this one would be.
    pub fn new(problem: &Problem, control: &Control) -> Result<NegativeBinomialFit> {
        let poisson = fit(problem, control)?;
        let kept: Vec<bool> = (0..problem.regressors.len()).map(|column| !poisson.is_dropped(column)).collect();
        let (residual_df, predictors) =
            (poisson.residual_df(), problem.predictors(&poisson.coefficients, &poisson.effects));
        let mut point = Point { coefficients: poisson.coefficients, effects: poisson.effects, predictors };
        let mut means = means_at(&point.predictors);
        let mut theta = first_theta(problem, &means).ok_or_else(no_overdispersion)?;
        let (steps, mut previous) = (Steps::new(problem, control), f64::INFINITY);
        for _ in 0..MOST_STEPS {
            theta = best_theta(problem, &means, theta, (1e3 * previous).clamp(1e-4, 1.0))?;
            let family = KnownTheta(theta);
            let working = Working::at(problem, &family, &point.predictors, Curvature::Observed);
            let step = Point::of(problem, &steps.exact(&working.problem(problem), &kept)?);
            let size = step.largest();
            if size < 0.1 {
                point.advance(1.0, &step);
            } else {
                descend(problem, &family, &mut point, &step, &working)?;
            }
            means = means_at(&point.predictors);
            if size < 1e-8 || (size < 1e-6 && size >= previous) {
                theta = best_theta(problem, &means, theta, 1e-4)?;
                return Ok(NegativeBinomialFit {
                    estimates: [point.coefficients, vec![theta]].concat(),
                    dropped: poisson.dropped,
                    effects: point.effects,
                    residual_df,
                    log_likelihood: log_likelihood(problem, &means, theta),
                    kept,
                });
            }
            previous = size;
        }
        Err(Failure::LikelihoodDiverged)
    }

    /// Of the model with only a constant, the offset and a θ of its own, if that has a maximum.
    pub fn null_log_likelihood(problem: &Problem) -> Option<f64> {
        let problem = &Problem { singletons: Singletons::default(), ..problem.clone() };
        if problem.offset.is_some() {
            return Some(NegativeBinomialFit::new(&problem.null_model(), &Control::default()).ok()?.log_likelihood);
        }
        let means = vec![problem.weighted_mean(|row| problem.outcome[row]); problem.rows()];
        let theta = best_theta(problem, &means, first_theta(problem, &means)?, 1e-3).ok()?;
        Some(log_likelihood(problem, &means, theta))
    }

    /// A regressor less what the fixed effects explain of it, under the observed information.
    pub fn within(&self, problem: &Problem, column: usize) -> Result<Vec<f64>> {
        let (coefficients, theta) = (&self.estimates[..self.kept.len()], self.estimates[self.kept.len()]);
        let mut weights = means_at(&problem.predictors(coefficients, &self.effects));
        for (row, mean) in weights.iter_mut().enumerate() {
            *mean *= problem.weight(row) * (theta + problem.outcome[row]) / (theta + *mean).powi(2);
        }
        let (values, regressors) = (problem.values_of(&problem.regressors[column]), Vec::new());
        let on_effects = Problem {
            outcome: &values,
            regressors,
            weights: Some(&weights),
            offset: None,
            family: None,
            ..problem.clone()
        };
        Ok(on_effects.residuals(&fit(&on_effects, &Control::default())?))
    }

    /// With θ held at its estimate.
    pub fn linearised<'a>(&self, problem: &'a Problem<'a>, control: &Control) -> Result<Linearised<'a>> {
        let (coefficients, theta) = self.estimates.split_at(self.kept.len());
        let predictors = problem.predictors(coefficients, &self.effects);
        let working = Working::at(problem, &KnownTheta(theta[0]), &predictors, Curvature::Observed);
        let solution = Cow::Owned(solve(&working.problem(problem), Some(&self.kept), control)?);
        Ok(Linearised { problem, working, solution })
    }

    /// Without fixed effects the coefficients have their expected information, which does not involve θ, as in
    /// `glm.nb`. With them, all the parameters share the observed information, as in `fenegbin`.
    pub fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance> {
        let (count, is_joint) = (self.kept.len(), !problem.absorbed.is_empty());
        let theta = self.estimates[count];
        let means = means_at(&problem.predictors(&self.estimates[..count], &self.effects));
        let (slopes, mut theta_information) = (ThetaSlopes::at(theta), 0.0);
        let [mut scores, mut theta_scores, mut weights, mut crossed] = [(); 4].map(|_| vec![0.0; problem.rows()]);
        for (row, (&outcome, &mean)) in problem.outcome.iter().zip(&means).enumerate() {
            let [score, information] =
                if problem.singletons.contains(row) { [0.0; 2] } else { slopes.of(outcome, mean) };
            let (weight, total) = (problem.weight(row), theta + mean);
            (scores[row], theta_scores[row]) = (weight * theta * (outcome - mean) / total, weight * score);
            weights[row] = weight * theta * mean / total * if is_joint { (theta + outcome) / total } else { 1.0 };
            // The observed information between θ and the predictor, over the predictor's own.
            crossed[row] = (mean - outcome) / (theta * (theta + outcome));
            theta_information += weight * information;
        }
        let working = Problem { outcome: &crossed, weights: Some(&weights), offset: None, ..problem.clone() };
        let Orthonormal { columns, back, regression } = Orthonormal::of(&working, Some(&self.kept), control)?;
        let rank = columns.columns;
        // How the other parameters follow θ, and the information on θ that is left once they have.
        let mut path = unit(rank + 1, rank);
        if is_joint {
            let weighted: Vec<f64> = crossed.iter().zip(&weights).map(|(value, weight)| -value * weight).collect();
            path[..rank].copy_from_slice(&columns.weighted_sums(&weighted));
            theta_information -= working.weighted_sum(|row| crossed[row].powi(2)) - regression.deviance;
        }
        if theta_information <= 0.0 || regression.dropped.len() > self.dropped.len() {
            return Err(Failure::LikelihoodDiverged);
        }
        let entry = |a: usize, b: usize| f64::from(a == b && a < rank) + path[a] * path[b] / theta_information;
        let mut inverse = Matrix::from_entries(rank + 1, rank + 1, entry);
        let back = Matrix::from_entries(count + 1, rank + 1, |row, column| match (row < count, column < rank) {
            (true, true) => back[(row, column)],
            (is_coefficient, is_column) => f64::from(is_coefficient == is_column),
        });
        let (bread, scores) = (Matrix::product(back.view(), inverse.view()).to_rows(), Scaled::each(&columns, &scores));
        inverse.scale(problem.mean_counted_weight());
        let equations = EstimatingEquations {
            rows: problem.rows(),
            scores: scores.iter().map(|score| Source::Computed(score)).chain([Source::Values(&theta_scores)]).collect(),
            bread,
            parameters: regression.parameters(),
            effects: [&problem.absorbed[..], &problem.dummies].concat(),
            singletons: problem.singletons,
            uses_t: false,
            classical: Some(Covariance::around(inverse, &back, Reference::Normal)),
        };
        let covariance = equations.covariance(meat, control)?;
        Ok(covariance.withholding(&regression.covariance(&working, meat, control)?, |change| [change, &[0.0]].concat()))
    }
}
