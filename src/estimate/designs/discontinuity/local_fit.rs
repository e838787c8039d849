//! A polynomial through one side's rows, with more weight near the cutoff.

use super::side::Side;
use crate::estimate::basis::Basis;
use crate::estimate::dense::{Matrix, dot, polynomial};
use crate::estimate::groups::Factor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Triangular,
    Uniform,
    Epanechnikov,
}

impl Kernel {
    /// At a distance of at most 1, in bandwidths.
    fn weight(self, distance: f64) -> f64 {
        match self {
            Kernel::Triangular => 1.0 - distance.abs(),
            Kernel::Uniform => 1.0,
            Kernel::Epanechnikov => 1.0 - distance * distance,
        }
    }
}

/// What measures a row's noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    Neighbours,
    /// HC0.
    Residuals,
    /// HC1, or its like for clusters.
    CorrectedResiduals,
}

/// Why a discontinuity has no estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    /// A polynomial of this degree cannot be fitted within this distance.
    TooFewValues {
        is_above: bool,
        degree: usize,
        bandwidth: f64,
    },
    OneCluster {
        is_above: bool,
    },
    /// The outcome has no noise near the cutoff, from which to choose a bandwidth.
    NoNoise,
    NoFirstStage,
}

pub struct LocalFit<'a> {
    side: &'a Side,
    kernel: Kernel,
    bandwidth: f64,
    /// How many rows have weight.
    pub rows: usize,
    /// The weighted sums of the powers of the distance, in bandwidths.
    moments: Vec<f64>,
    inverse: Matrix,
    /// A column for each of the side's, on those powers.
    coefficients: Matrix,
    /// The columns' weighted cross-products, and those of their residuals.
    pub products: [Matrix; 2],
}

impl<'a> LocalFit<'a> {
    pub fn new(side: &'a Side, kernel: Kernel, bandwidth: f64, degree: usize) -> Result<LocalFit<'a>, Unfit> {
        let is_inside = |value: &f64| value.abs() <= bandwidth && kernel.weight(value / bandwidth) > 0.0;
        let (rows, size, count) = (side.running.partition_point(is_inside), degree + 1, side.columns.len());
        let (mut moments, mut powers) = (vec![0.0; 2 * size], vec![0.0; 2 * size]);
        let (mut cross, mut products) = (Matrix::zeros(size, count), Matrix::zeros(count, count));
        for (row, value) in side.running[..rows].iter().enumerate() {
            let distance = value / bandwidth;
            let mut power = kernel.weight(distance) * side.weights.as_ref().map_or(1.0, |weights| weights[row]);
            for (sum, slot) in moments.iter_mut().zip(&mut powers) {
                (*sum, *slot) = (*sum + power, power);
                power *= distance;
            }
            for (index, column) in side.columns.iter().enumerate() {
                let own = column[row];
                cross.column_mut(index).iter_mut().zip(&powers).for_each(|(sum, power)| *sum += power * own);
                let others = products.column_mut(index).iter_mut().zip(&side.columns).skip(index);
                others.for_each(|(sum, other)| *sum += powers[0] * own * other[row]);
            }
        }
        let gram = Vec::from_iter(moments.windows(size).take(size).flatten().copied());
        let basis = Basis::of_gram(Matrix { rows: size, columns: size, values: gram }, &vec![0.0; size]);
        if basis.kept.contains(&false) || rows <= size {
            let is_above = side.running.first().is_some_and(|value| *value >= 0.0);
            return Err(Unfit::TooFewValues { is_above, degree, bandwidth });
        }
        let (inverse, products) = (basis.orthonormal().outer(), products.mirrored());
        let coefficients = Matrix::product(inverse.view(), cross.view());
        let mut residual = products.clone();
        residual.add(-1.0, &Matrix::product(cross.transposed(), coefficients.view()));
        Ok(LocalFit { side, kernel, bandwidth, rows, moments, inverse, coefficients, products: [products, residual] })
    }

    /// Each column's coefficient on this power of the running variable.
    pub fn coefficients(&self, power: usize) -> Vec<f64> {
        let unit = self.bandwidth.powi(power as i32);
        (0..self.coefficients.columns).map(|column| self.coefficients[(power, column)] / unit).collect()
    }

    /// What the first power that the polynomial lacks adds to this one's coefficient, for each unit of its own.
    pub fn bias(&self, power: usize) -> f64 {
        let size = self.inverse.rows;
        dot(self.inverse.column(power), &self.moments[size..]) * self.bandwidth.powi((size - power) as i32)
    }

    /// A coefficient is the sum of the values times these. Rows beyond the bandwidth get zeros.
    pub fn loadings(&self, power: usize, rows: usize) -> Vec<f64> {
        let (factors, unit) = (self.inverse.column(power), self.bandwidth.powi(-(power as i32)));
        let mut loadings = Vec::from_iter(self.side.running[..self.rows].iter().enumerate().map(|(row, value)| {
            let distance = value / self.bandwidth;
            let weight = self.kernel.weight(distance) * self.side.weights.as_ref().map_or(1.0, |weights| weights[row]);
            unit * weight * polynomial(factors, distance)
        }));
        loadings.resize(rows, 0.0);
        loadings
    }

    /// The independent parts of the error in a sum of `loadings` times a `mix` of the columns: one for each row, or
    /// for each cluster.
    pub fn errors(&self, loadings: &[f64], mix: &[f64], noise: Noise) -> Result<Vec<f64>, Unfit> {
        let (side, rows) = (self.side, loadings.len() as f64);
        let mut errors = side.combined(mix, loadings.len());
        if noise == Noise::Neighbours {
            errors = side.less_neighbours(&errors);
        } else {
            let line = self.coefficients.to_transposed().dots(mix);
            errors
                .iter_mut()
                .zip(&side.running)
                .for_each(|(value, at)| *value -= polynomial(&line, at / self.bandwidth));
        }
        errors.iter_mut().zip(loadings).for_each(|(error, loading)| *error *= loading);
        let mut factor =
            if noise == Noise::CorrectedResiduals { rows / (rows - self.inverse.rows as f64) } else { 1.0 };
        if let Some((codes, levels)) = &side.clusters {
            errors = Factor { codes, levels: *levels }.sums(&errors);
            if errors.len() < 2 {
                return Err(Unfit::OneCluster { is_above: side.running[0] >= 0.0 });
            }
            factor *= (rows - 1.0) / rows * errors.len() as f64 / (errors.len() - 1) as f64;
        }
        let scale = factor.sqrt();
        errors.iter_mut().for_each(|error| *error *= scale);
        Ok(errors)
    }

    /// Of this power's coefficient, for a `mix` of the columns.
    pub fn variance(&self, power: usize, mix: &[f64], noise: Noise) -> Result<f64, Unfit> {
        self.errors(&self.loadings(power, self.rows), mix, noise).map(|errors| dot(&errors, &errors))
    }
}

/// For each of the first `responses` columns, the mix of all that takes the controls out of it. The fits share the
/// controls' coefficients (Calonico, Cattaneo, Farrell and Titiunik 2019).
pub fn adjustments(fits: &[&LocalFit], responses: usize) -> Vec<Vec<f64>> {
    let [mut whole, mut residual] = fits[0].products.clone();
    for fit in &fits[1..] {
        whole.add(1.0, &fit.products[0]);
        residual.add(1.0, &fit.products[1]);
    }
    let floor = |(index, squares): (usize, &f64)| if index < responses { f64::INFINITY } else { 1e-11 * squares };
    let floors = Vec::from_iter(whole.diagonal().iter().enumerate().map(floor));
    let inverse = Basis::of_gram(residual.clone(), &floors).orthonormal().outer();
    let adjusted = |response: usize| {
        let slopes = inverse.dots(residual.column(response));
        slopes.iter().enumerate().map(|(index, slope)| f64::from(index == response) - slope).collect()
    };
    (0..responses).map(adjusted).collect()
}

/// The mix whose error is about that of the outcome's `estimates` over the treatment's, if there is a treatment.
pub fn linearised(adjustments: &[Vec<f64>], estimates: &[f64]) -> Vec<f64> {
    let [outcome, treatment] = adjustments else { return adjustments[0].clone() };
    let (above, below) = (dot(outcome, estimates), dot(treatment, estimates));
    outcome.iter().zip(treatment).map(|(outcome, treatment)| (outcome - treatment * above / below) / below).collect()
}
