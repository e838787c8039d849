//! What is to be estimated, as borrowed columns.

use std::ops::Range;

/// A column that is computed a chunk at a time, such as a product of others.
pub trait Fill: Sync {
    /// Writes the values of rows `start..start + out.len()`.
    fn fill(&self, start: usize, out: &mut [f64]);
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Ones,
    Values(&'a [f64]),
    Indicator { codes: &'a [u32], level: u32 },
    Computed(&'a dyn Fill),
}

impl Source<'_> {
    /// Writes the values of rows `start..start + out.len()`.
    pub fn fill(&self, start: usize, out: &mut [f64]) {
        match *self {
            Source::Ones => out.fill(1.0),
            Source::Values(values) => out.copy_from_slice(&values[start..start + out.len()]),
            Source::Indicator { codes, level } => {
                out.iter_mut().zip(&codes[start..]).for_each(|(out, &code)| *out = f64::from(code == level));
            }
            Source::Computed(column) => column.fill(start, out),
        }
    }
}

/// Each row's group, below `levels`. Levels that no row has are allowed, and are not counted.
#[derive(Clone, Copy, Debug)]
pub struct Factor<'a> {
    pub codes: &'a [u32],
    pub levels: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    #[default]
    Gaussian,
    /// The outcome must not be negative.
    Poisson,
    /// The outcome must lie between 0 and 1, as for `Probit`.
    Logit,
    Probit,
}

/// Every column covers exactly the estimation sample, with finite values.
#[derive(Clone)]
pub struct Problem<'a> {
    pub outcome: &'a [f64],
    /// In the order of the coefficients. With `absorbed`, leave the intercept out.
    pub regressors: Vec<Source<'a>>,
    /// Which of `regressors` are instrumented. Only for `Family::Gaussian`.
    pub endogenous: Range<usize>,
    /// The excluded instruments.
    pub instruments: Vec<Source<'a>>,
    pub absorbed: Vec<Factor<'a>>,
    /// Analytic, and above zero.
    pub weights: Option<&'a [f64]>,
    pub offset: Option<&'a [f64]>,
    pub family: Family,
    /// A column is dropped when what remains of it is below this share of its own norm.
    pub tolerance: f64,
}

impl<'a> Problem<'a> {
    /// Plain least squares.
    pub fn new(outcome: &'a [f64], regressors: Vec<Source<'a>>) -> Self {
        Problem {
            outcome,
            regressors,
            endogenous: 0..0,
            instruments: Vec::new(),
            absorbed: Vec::new(),
            weights: None,
            offset: None,
            family: Family::Gaussian,
            tolerance: 1e-7,
        }
    }

    pub fn rows(&self) -> usize {
        self.outcome.len()
    }
}

/// About the most memory that a fit and its covariance take, beside the data. `columns` counts regressors and
/// instruments; `levels` counts the levels of all absorbed factors and clusters.
pub fn bytes_needed(rows: usize, columns: f64, levels: usize) -> f64 {
    8.0 * (24.0 * columns * columns + (2.0 * levels as f64 + 4096.0) * columns + 8.0 * rows as f64)
}
