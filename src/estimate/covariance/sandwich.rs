//! A regression's covariance, from its bread and some meat.

use super::matrix::Covariance;
use super::meat::Meat;
use super::scores::Scores;
use crate::control::Control;
use crate::estimate::dense::Matrix;
use crate::estimate::distribution::Reference;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::fitted::Fit;
use crate::estimate::problem::Problem;

pub type MeatOf<'a> = dyn Fn(&Scores) -> Result<Meat> + 'a;

impl Fit {
    /// `meat` is the kind of standard errors, such as [`Meat::classical`].
    pub fn covariance(&self, problem: &Problem, meat: &MeatOf, control: &Control) -> Result<Covariance> {
        if self.residual_df() == 0 {
            return Err(Failure::NoDegreesOfFreedom);
        }
        let working = self.working(problem);
        let working = working.as_ref().map(|working| working.problem(problem));
        let orthonormal = self.solution.basis.orthonormal();
        let scores = Scores::new(self, problem, working.as_ref(), &orthonormal, control);
        let meat = meat(&scores)?;
        let mut root = Matrix::zeros(self.coefficients.len(), 0);
        for index in 0..orthonormal.columns {
            root.push_column(self.solution.positions.iter().map(|&position| orthonormal[(position, index)]));
        }
        let matrix = meat.matrix.between(root.view());
        if !matrix.values.iter().all(|value| value.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        let (mut unseen, mut directions) = (Vec::new(), Matrix::zeros(scores.rank, 0));
        for (source, direction) in meat.unseen {
            unseen.push(source);
            directions.push_column(direction);
        }
        let df = meat.fewest_clusters.map_or(self.residual_df(), |fewest| fewest - 1);
        Ok(Covariance {
            reference: if working.is_some() { Reference::Normal } else { Reference::Student(df as f64) },
            counted_parameters: self.parameters() - meat.uncounted_parameters,
            matrix,
            unseen,
            influences: Matrix::product(root.view(), directions.view()),
            negligible: 100.0 * scores.accuracy,
            least_variance: self.least_variance(),
            is_concentrated: meat.is_concentrated,
            root,
            meat: meat.matrix,
        })
    }

    /// The mean square of the residuals' rounding errors, and what is left when sums of true residuals cancel.
    fn least_variance(&self) -> f64 {
        let unconverged = self.working.as_ref().map_or(0.0, |working| 1e-22 * working.total_weight);
        let errors = self.solution.residual_error_squares() + unconverged;
        (errors + 1e-16 * self.solution.residual_squares) / self.residual_df() as f64
    }
}
