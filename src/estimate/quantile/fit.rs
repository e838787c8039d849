//! A fitted quantile regression, and its covariance.

use super::programme::{Programme, check_slope, mean_size, weighted_quantile};
use super::reduce::minimise;
use crate::control::Control;
use crate::diagnostic::Code;
use crate::estimate::covariance::{Covariance, EstimatingEquations, MeatOf};
use crate::estimate::dense::Matrix;
use crate::estimate::distribution::{Reference, normal_density, normal_quantile};
use crate::estimate::failure::{Failure, Result};
use crate::estimate::fitted::Fit;
use crate::estimate::null_space::LinearDependency;
use crate::estimate::orthonormal::{Orthonormal, Scaled};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::{Problem, Source};

#[derive(Clone, Debug)]
pub struct QuantileFit {
    /// One a regressor; 0 for a dropped one.
    pub coefficients: Vec<f64>,
    pub dropped: Vec<LinearDependency>,
    pub residual_df: usize,
    tau: f64,
    /// The coefficients of the orthonormal columns.
    turned: Vec<f64>,
    /// The weighted sum of the check function.
    loss: f64,
}

/// The weighted rows in orthonormal columns, how to turn coefficients back, and the least-squares fit.
fn prepare(problem: &Problem, control: &Control) -> Result<(Programme, Matrix, Fit)> {
    let Orthonormal { mut columns, back, regression } = Orthonormal::of(problem, None, control)?;
    if let Some(weights) = problem.weights {
        for column in columns.values.chunks_mut(problem.rows()) {
            column.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight);
        }
    }
    let outcome = (0..problem.rows()).map(|row| problem.weight(row) * problem.response(row));
    Ok((Programme::new(columns, outcome.collect()), back, regression))
}

impl QuantileFit {
    pub fn new(problem: &Problem, tau: f64, control: &Control) -> Result<QuantileFit> {
        let (programme, back, regression) = prepare(problem, control)?;
        let response: Vec<f64> = (0..problem.rows()).map(|row| problem.response(row)).collect();
        let turned = minimise(&programme, tau, &programme.columns.weighted_sums(&response), control)?;
        let loss = programme.residuals(&turned).iter().map(|residual| residual * check_slope(tau, *residual)).sum();
        let (mut coefficients, size) = (back.combined(&turned), programme.size(&turned));
        // With a discrete outcome many are exactly zero, and should not show their rounding.
        for (coefficient, norm) in coefficients.iter_mut().zip(back.row_norms()) {
            if coefficient.abs() <= 1e-13 * norm * size {
                *coefficient = 0.0;
            }
        }
        let residual_df = regression.residual_df();
        Ok(QuantileFit { coefficients, dropped: regression.dropped, residual_df, tau, turned, loss })
    }

    /// Koenker and Machado's: the share of the loss about the outcome's own quantile that the regressors remove.
    pub fn pseudo_r_squared(&self, problem: &Problem) -> f64 {
        let mut rows = Vec::from_iter((0..problem.rows()).map(|row| (problem.response(row), problem.weight(row))));
        let wanted = self.tau * problem.weighted_sum(|_| 1.0);
        let quantile = weighted_quantile(&mut rows, wanted, |a, b| a.0.total_cmp(&b.0), |row| row.1);
        let quantile = quantile.map_or(0.0, |row| row.0);
        let loss =
            |row: usize| (problem.response(row) - quantile) * check_slope(self.tau, problem.response(row) - quantile);
        (1.0 - self.loss / problem.weighted_sum(loss)).max(0.0)
    }

    /// The sandwich of Hendricks and Koenker (1992). Without a `meat` the rows are independent, and each one's score has
    /// the variance τ(1 − τ) that it has when the model is right.
    pub fn covariance(&self, problem: &Problem, meat: Option<&MeatOf>, control: &Control) -> Result<Covariance> {
        if self.residual_df == 0 {
            return Err(Failure::NoDegreesOfFreedom);
        }
        let (programme, back, regression) = prepare(problem, control)?;
        let information = programme.columns.weighted_gram(&self.densities(&programme, problem, control)?);
        let inverse = information.inverse().ok_or_else(no_density)?;
        let bread = Matrix::product(back.view(), inverse.view());
        let Some(meat) = meat else {
            let middle = programme.columns.weighted_gram(&vec![self.tau * (1.0 - self.tau); problem.rows()]);
            return Ok(Covariance::around(middle, &bread, Reference::Student(self.residual_df as f64)));
        };
        // The rows that the fit passes through are on neither side of it.
        let size = programme.size(&self.turned);
        let slope = |(residual, norm): (f64, &f64)| match residual.abs() <= 1e-12 * norm * size {
            true => self.tau - 0.5,
            false => check_slope(self.tau, residual),
        };
        let slopes: Vec<f64> = programme.residuals(&self.turned).into_iter().zip(&programme.norms).map(slope).collect();
        let scores = Scaled::each(&programme.columns, &slopes);
        let equations = EstimatingEquations {
            rows: problem.rows(),
            scores: scores.iter().map(|score| Source::Computed(score)).collect(),
            bread: bread.to_rows(),
            parameters: regression.parameters(),
            effects: problem.dummies.clone(),
            singletons: problem.singletons,
            uses_t: true,
            classical: None,
        };
        Ok(equations
            .covariance(meat, control)?
            .withholding(&regression.covariance(problem, meat, control)?, <[_]>::to_vec))
    }

    /// The outcome's density at each row's quantile, from the gap between two neighbouring fits. It is zero where they
    /// cross or touch.
    fn densities(&self, programme: &Programme, problem: &Problem, control: &Control) -> Result<Vec<f64>> {
        let width = bandwidth(self.tau, problem.rows());
        let neighbour = |side: usize| minimise(programme, self.tau + [-width, width][side], &self.turned, control);
        let fits = map_tasks(2, programme.columns.values.len(), &neighbour).into_iter().collect::<Result<Vec<_>>>()?;
        let difference: Vec<f64> = fits[1].iter().zip(&fits[0]).map(|(high, low)| high - low).collect();
        let gaps = programme.columns.combined(&difference);
        let (typical, size) = (mean_size(&gaps), programme.size(&self.turned));
        // quantreg takes this margin off each gap. Ours shrinks with a very small outcome, so that units do not matter.
        let margin = f64::EPSILON.sqrt().min(1e-6 * typical);
        let density = |(gap, norm): (&f64, &f64)| match *gap > 2.0 * margin + 1e-12 * norm * size {
            true => 2.0 * width / (gap - margin),
            false => 0.0,
        };
        Ok(gaps.iter().zip(&programme.norms).map(density).collect())
    }
}

/// Hall and Sheather's (1988) for a 95 percent interval, halved until both neighbours are quantiles.
fn bandwidth(tau: f64, rows: usize) -> f64 {
    let (point, critical) = (normal_quantile(tau), normal_quantile(0.975));
    let shape = 1.5 * normal_density(point).powi(2) / (2.0 * point * point + 1.0);
    let mut width = libm::cbrt(critical * critical * shape / rows as f64);
    while width >= tau.min(1.0 - tau) {
        width /= 2.0;
    }
    width
}

fn no_density() -> Failure {
    Code::NoStandardError
        .error("these standard errors need the outcome's density at the quantile, which the sample does not show")
        .hint("the outcome may have too many ties, or a group too few rows, or `tau` may be too extreme; `se: bootstrap` needs no density")
        .into()
}
