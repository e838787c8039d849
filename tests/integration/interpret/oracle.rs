//! A regression written from the textbook, sharing no code with repgen: Newton steps on the normal equations, and the
//! HC1 sandwich.

pub type Matrix = Vec<Vec<f64>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Identity,
    Log,
    Logit,
}

impl Link {
    /// The mean, and its slope, which for these links is the variance function too.
    pub fn mean(self, index: f64) -> (f64, f64) {
        let chance = 1.0 / (1.0 + (-index).exp());
        match self {
            Link::Identity => (index, 1.0),
            Link::Log => (index.exp(), index.exp()),
            Link::Logit => (chance, chance * (1.0 - chance)),
        }
    }
}

pub struct Row {
    pub x: Vec<f64>,
    pub offset: f64,
    pub y: f64,
    pub weight: f64,
}

pub struct Fit {
    pub coefficients: Vec<f64>,
    covariance: Matrix,
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The sum over rows of `weight · x x′`.
fn moments(rows: &[Row], weight: impl Fn(&Row) -> f64) -> Matrix {
    let mut sums = vec![vec![0.0; rows[0].x.len()]; rows[0].x.len()];
    for row in rows {
        let weight = weight(row);
        for (sums, left) in sums.iter_mut().zip(&row.x) {
            sums.iter_mut().zip(&row.x).for_each(|(sum, right)| *sum += weight * left * right);
        }
    }
    sums
}

/// By Gauss–Jordan elimination, which needs no pivoting on a positive definite matrix.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let size = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let lead: Vec<f64> = matrix[pivot].iter().map(|value| value / size).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&lead).for_each(|(value, lead)| *value -= factor * lead);
        }
        matrix[pivot] = lead;
    }
    matrix
}

impl Fit {
    /// The first column is the intercept, and the columns are independent.
    pub fn new(rows: &[Row], link: Link) -> Fit {
        let width = rows[0].x.len();
        let mut coefficients = vec![0.0; width];
        if link == Link::Log {
            coefficients[0] = (rows.iter().map(|row| row.y / row.offset.exp()).sum::<f64>() / rows.len() as f64).ln();
        }
        let mean = |row: &Row, coefficients: &[f64]| link.mean(dot(&row.x, coefficients) + row.offset);
        let bread = |coefficients: &[f64]| inverse(moments(rows, |row| row.weight * mean(row, coefficients).1));
        let score = |row: &Row, coefficients: &[f64]| row.weight * (row.y - mean(row, coefficients).0);
        for _ in 0..if link == Link::Identity { 2 } else { 12 } {
            let scores: Vec<f64> = rows.iter().map(|row| score(row, &coefficients)).collect();
            let sum = |column: usize| rows.iter().zip(&scores).map(|(row, score)| score * row.x[column]).sum();
            let step = times(&bread(&coefficients), &(0..width).map(sum).collect::<Vec<f64>>());
            coefficients.iter_mut().zip(step).for_each(|(coefficient, step)| *coefficient += step);
        }
        let correction = rows.len() as f64 / (rows.len() - width) as f64;
        let (bread, meat) = (bread(&coefficients), moments(rows, |row| correction * score(row, &coefficients).powi(2)));
        let covariance = bread.iter().map(|column| times(&bread, &times(&meat, column))).collect();
        Fit { coefficients, covariance }
    }

    pub fn standard_error(&self, gradient: &[f64]) -> f64 {
        dot(gradient, &times(&self.covariance, gradient)).sqrt()
    }
}
