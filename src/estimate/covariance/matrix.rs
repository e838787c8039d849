//! A covariance matrix, and the combinations of parameters that it cannot speak for.

use crate::estimate::dense::{Matrix, dot, unit};
use crate::estimate::distribution::Reference;

/// Why the data cannot support a standard error for some combination of the coefficients.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unsupported {
    /// It rests on this row, whose leverage is 1.
    Row(usize),
    /// It rests on one cluster of this way of clustering: the one that holds `row`.
    Cluster { way: usize, row: usize },
    /// Its variance is rounding error, as in a perfect fit.
    Rounding,
    /// Its two-way or spatial variance is negative.
    Negative,
    /// Another program fitted the model, and did not report what it takes.
    Unreported,
    /// Some bootstrap samples leave it undetermined.
    Resamples,
    /// It is one unit's gap from its synthetic control.
    OneUnit,
}

#[derive(Clone, Debug)]
pub struct Covariance {
    /// What an estimate over its standard error is compared with.
    pub reference: Reference,
    /// The parameters that the small-sample factor counts.
    pub counted_parameters: usize,
    pub(super) matrix: Matrix,
    pub(super) root: Matrix,
    pub(super) meat: Matrix,
    /// The rows and clusters whose noise the residuals cannot show.
    pub(super) unseen: Vec<Unsupported>,
    /// A column for each of those: how its noise moves the coefficients.
    pub(super) influences: Matrix,
    /// An influence below this share of the whole is rounding error.
    pub(super) negligible: f64,
    /// A variance of an orthonormal column's coefficient below this is rounding error.
    pub(super) least_variance: f64,
    /// For each way of clustering, whether a few clusters hold much of some column.
    pub(super) is_concentrated: Vec<bool>,
}

impl Covariance {
    /// From each entry of a symmetric matrix with a row for each parameter, however it was estimated.
    pub fn from_entries(size: usize, reference: Reference, entry: impl Fn(usize, usize) -> f64) -> Covariance {
        Covariance::from_matrix(Matrix::from_entries(size, size, entry), reference)
    }

    pub(in crate::estimate) fn from_matrix(matrix: Matrix, reference: Reference) -> Covariance {
        let size = matrix.rows;
        // With correlations for meat, no test of rounding depends on the parameters' units.
        let (mut root, mut inverse_root) = (Matrix::zeros(size, size), Matrix::zeros(size, size));
        for (index, variance) in matrix.diagonal().into_iter().enumerate() {
            root[(index, index)] = if variance == 0.0 { 1.0 } else { variance.abs().sqrt() };
            inverse_root[(index, index)] = root[(index, index)].recip();
        }
        Covariance {
            reference,
            counted_parameters: size,
            meat: matrix.between(inverse_root.view()),
            matrix,
            root,
            unseen: Vec::new(),
            influences: Matrix::zeros(size, 0),
            negligible: 0.0,
            least_variance: 0.0,
            is_concentrated: Vec::new(),
        }
    }

    /// With another small-sample factor, `ratio` times its own.
    pub fn rescaled(&self, ratio: f64, reference: Reference) -> Covariance {
        let mut rescaled = Covariance { reference, ..self.clone() };
        rescaled.matrix.scale(ratio);
        rescaled.meat.scale(ratio);
        rescaled.least_variance *= ratio;
        rescaled
    }

    /// Refuses a variance to any combination that this parameter is in.
    pub fn withhold(&mut self, parameter: usize, reason: Unsupported) {
        self.unseen.push(reason);
        self.influences.push_column(unit(self.matrix.rows, parameter));
    }

    /// Of two coefficients; 0 if either was dropped.
    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.matrix[(row, column)]
    }

    /// The variance of a combination, or why the data cannot support one. More accurate than a sum over
    /// [`Self::at`] when the design is ill-conditioned.
    pub fn variance(&self, gradient: &[f64]) -> std::result::Result<f64, Unsupported> {
        let turned = self.root.dots(gradient);
        let whole = dot(&turned, &turned);
        if whole == 0.0 {
            return Ok(0.0);
        }
        let influences = self.influences.dots(gradient);
        let resting = influences.iter().position(|influence| influence.abs() > self.negligible * whole.sqrt());
        if let Some(index) = resting {
            return Err(self.unseen[index]);
        }
        let variance = match only_entry(gradient) {
            Some((column, value)) => value * value * self.at(column, column),
            None => dot(&self.meat.dots(&turned), &turned),
        };
        let gross: f64 = turned.iter().zip(self.meat.diagonal()).map(|(t, meat)| t.abs() * meat.abs().sqrt()).sum();
        if variance.abs() <= self.least_variance * whole + 1e-14 * gross * gross {
            Err(Unsupported::Rounding)
        } else if variance < 0.0 {
            Err(Unsupported::Negative)
        } else {
            Ok(variance)
        }
    }

    /// How far rounding alone may have moved a combination.
    pub fn rounding_error(&self, gradient: &[f64]) -> f64 {
        let turned = self.root.dots(gradient);
        100.0 * (self.least_variance * dot(&turned, &turned)).sqrt()
    }
}

/// A table asks for every coefficient in turn, and should not pay for a matrix product each time.
fn only_entry(gradient: &[f64]) -> Option<(usize, f64)> {
    let mut entries = gradient.iter().copied().enumerate().filter(|(_, value)| *value != 0.0);
    entries.next().filter(|_| entries.next().is_none())
}
