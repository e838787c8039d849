//! Joint tests of linear restrictions.

use super::{Covariance, Errors};
use crate::control::Control;
use crate::estimate::basis::Basis;
use crate::estimate::dense::{Matrix, add_scaled, dot};
use crate::estimate::failure::Result;
use crate::estimate::{Problem, Reference, chi_squared_tail, f_tail, fit};

#[derive(Clone, Copy, Debug)]
pub struct Wald {
    /// F, or χ² where the reference is the normal.
    pub statistic: f64,
    /// The number of independent restrictions.
    pub restrictions: usize,
    pub p: f64,
}

impl Covariance {
    /// Tests that all `values` are zero. Redundant restrictions count once. `None` when they contradict each other or
    /// their covariance is singular, as with more restrictions than clusters.
    pub fn wald(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        let independent = self.independent(values, gradients)?;
        let (restrictions, rank, last) = (independent.columns, self.root.columns, independent.rows - 1);
        let mut covariance = self.meat.between(independent.transposed().subcols(0, rank));
        covariance.add_outer(independent.transposed().subcols(rank, last - rank));
        let floor = 1e-12 * self.meat.diagonal().into_iter().fold(0.0, f64::max);
        let basis = Basis::of_gram(covariance.mirrored(), &vec![floor; restrictions]);
        if restrictions == 0 || basis.kept.contains(&false) {
            return None;
        }
        let values: Vec<f64> = (0..restrictions).map(|index| independent[(last, index)]).collect();
        let standardised = basis.orthonormal().dots(&values);
        let (sum, count) = (dot(&standardised, &standardised), restrictions as f64);
        let (statistic, p) = match self.reference {
            Reference::Normal => (sum, chi_squared_tail(sum, count)),
            Reference::Student(df) => (sum / count, f_tail(sum / count, count, df)),
        };
        Some(Wald { statistic, restrictions, p })
    }

    /// Equivalent restrictions that are orthonormal under classical errors. Each column holds a gradient times the
    /// root, then times the repair, then the value.
    fn independent(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Matrix> {
        let (rank, last) = (self.root.columns, self.root.columns + self.repair.columns);
        let norm = |column: &[f64]| dot(&column[..rank], &column[..rank]).sqrt();
        let mut independent = Matrix::zeros(last + 1, 0);
        for (&value, gradient) in values.iter().zip(gradients) {
            let mut column = [self.root.dots(gradient), self.repair.dots(gradient), vec![value]].concat();
            let mut gross = value.abs() + self.variance(gradient).sqrt();
            let whole = norm(&column);
            for earlier in (0..independent.columns).map(|index| independent.column(index)) {
                let overlap = dot(&earlier[..rank], &column[..rank]);
                add_scaled(&mut column, -overlap, earlier);
                gross += (overlap * earlier[last]).abs();
            }
            let rest = norm(&column);
            if rest > 1e-11 * whole {
                independent.push_column(column.iter().map(|entry| entry / rest));
            } else if column[last].is_nan() || column[last].abs() > 1e-7 * gross {
                return None;
            }
        }
        Some(independent)
    }
}

/// The F test of the excluded instruments in the first stage of the endogenous regressor `column`. `None` if their
/// covariance is singular, or if it rests on a row with a leverage of 1.
pub fn first_stage_f(problem: &Problem, column: usize, errors: &Errors, control: &Control) -> Result<Option<Wald>> {
    let mut outcome = vec![0.0; problem.rows()];
    problem.regressors[column].fill(0, &mut outcome);
    let mut regressors = problem.regressors.clone();
    regressors.drain(problem.endogenous.clone());
    let exogenous = regressors.len();
    regressors.extend(&problem.instruments);
    let (absorbed, weights, tolerance) = (problem.absorbed.clone(), problem.weights, problem.tolerance);
    let first = Problem { absorbed, weights, tolerance, ..Problem::new(&outcome, regressors) };
    let fit = fit(&first, control)?;
    let covariance = fit.covariance(&first, errors, control)?;
    let count = fit.coefficients.len();
    let unit = |index: usize| (0..count).map(|other| f64::from(other == index)).collect();
    let gradients: Vec<Vec<f64>> = (exogenous..count).map(unit).collect();
    let is_seen = gradients.iter().all(|gradient| covariance.rests_on(gradient).is_none());
    Ok(covariance.wald(&fit.coefficients[exogenous..], &gradients).filter(|_| is_seen))
}
