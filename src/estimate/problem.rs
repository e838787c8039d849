//! What is to be estimated, as borrowed columns.

use std::ops::Range;

use super::dense::{add_scaled, vectorised};
use super::family::Family;
use super::groups::Factor;
use super::parallel::{CHUNK_ROWS, TASK_ROWS, map_parts, sum_rows};
use super::singletons::Singletons;

/// The share of a column's norm that must remain for it to be kept. Single precision rounds to a little less.
pub const DEFAULT_TOLERANCE: f64 = 1e-7;

/// A column that is computed a chunk at a time, such as a product of others.
pub trait Fill: Sync {
    /// Writes the values of rows `start..start + out.len()`.
    fn fill(&self, start: usize, out: &mut [f64]);

    /// The values of these rows, if they happen to be stored just so.
    fn stored(&self, _rows: Range<usize>) -> Option<&[f64]> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Ones,
    Values(&'a [f64]),
    Indicator { codes: &'a [u32], level: u32 },
    Computed(&'a dyn Fill),
}

impl Source<'_> {
    pub fn to_vec(&self, rows: usize) -> Vec<f64> {
        let mut values = vec![0.0; rows];
        self.fill(0, &mut values);
        values
    }

    /// Those of rows `start..start + buffer.len()`. They are written there unless they are stored.
    pub fn values<'b>(&'b self, start: usize, buffer: &'b mut [f64]) -> &'b [f64] {
        let rows = start..start + buffer.len();
        let stored = match self {
            Source::Values(values) => Some(&values[rows]),
            Source::Computed(column) => column.stored(rows),
            _ => None,
        };
        stored.unwrap_or_else(|| {
            self.fill(start, buffer);
            buffer
        })
    }

    /// Writes the values of rows `start..start + out.len()`.
    pub fn fill(&self, start: usize, out: &mut [f64]) {
        match *self {
            Source::Ones => out.fill(1.0),
            Source::Values(values) => out.copy_from_slice(&values[start..start + out.len()]),
            Source::Indicator { codes, level } => {
                out.iter_mut().zip(&codes[start..]).for_each(|(out, &code)| *out = f64::from(code == level));
            }
            Source::Computed(column) => match column.stored(start..start + out.len()) {
                Some(values) => out.copy_from_slice(values),
                None => column.fill(start, out),
            },
        }
    }
}

/// Reads a few columns together. Memory delivers them nearly twice as fast as it does one after another.
pub struct Abreast([[f64; CHUNK_ROWS]; Abreast::COLUMNS]);

impl Default for Abreast {
    fn default() -> Self {
        Abreast([[0.0; CHUNK_ROWS]; Abreast::COLUMNS])
    }
}

impl Abreast {
    pub const COLUMNS: usize = 4;

    /// At most a chunk of rows. Where there are too few `sources`, zeros stand in.
    #[inline(always)]
    pub fn read<'b>(&'b mut self, sources: &'b [Source], start: usize, rows: usize) -> [&'b [f64]; Abreast::COLUMNS] {
        let mut sources = sources.iter();
        self.0.each_mut().map(|buffer| match sources.next() {
            Some(source) => source.values(start, &mut buffer[..rows]),
            None => &[0.0; CHUNK_ROWS][..rows],
        })
    }
}

/// A variable on which each group of an absorbed factor has a slope of its own.
#[derive(Clone, Copy)]
pub struct Slope<'a> {
    /// An index among the absorbed factors.
    pub factor: usize,
    pub values: &'a [f64],
}

impl Slope<'_> {
    /// Measured from the first row's value, so that a year or a timestamp costs no digits.
    #[inline(always)]
    pub fn at(&self, row: usize) -> f64 {
        self.values[row] - self.values[0]
    }
}

/// Every column covers exactly the estimation sample, with finite values.
#[derive(Clone)]
pub struct Problem<'a> {
    pub outcome: &'a [f64],
    /// The names of an ordered outcome's categories, which `outcome` numbers from 0.
    pub categories: Vec<String>,
    /// In the order of the coefficients. With `absorbed`, leave the intercept out.
    pub regressors: Vec<Source<'a>>,
    /// Which of `regressors` are instrumented. Only for least squares.
    pub endogenous: Range<usize>,
    /// The excluded instruments.
    pub instruments: Vec<Source<'a>>,
    pub absorbed: Vec<Factor<'a>>,
    pub slopes: Vec<Slope<'a>>,
    /// Factors whose dummies are among the regressors. Clustered errors count them as they would absorbed ones.
    pub dummies: Vec<Factor<'a>>,
    pub singletons: Singletons<'a>,
    /// Analytic, and above zero.
    pub weights: Option<&'a [f64]>,
    pub offset: Option<&'a [f64]>,
    /// `None` for least squares.
    pub family: Option<&'a dyn Family>,
    /// Whether a likelihood's covariance inverts the observed information, and not the expected.
    pub has_observed_information: bool,
    /// A column is dropped when what remains of it is below this share of its own norm.
    pub tolerance: f64,
}

impl<'a> Problem<'a> {
    /// Plain least squares.
    pub fn new(outcome: &'a [f64], regressors: Vec<Source<'a>>) -> Self {
        Problem {
            outcome,
            categories: Vec::new(),
            regressors,
            endogenous: 0..0,
            instruments: Vec::new(),
            absorbed: Vec::new(),
            slopes: Vec::new(),
            dummies: Vec::new(),
            singletons: Singletons::default(),
            weights: None,
            offset: None,
            family: None,
            has_observed_information: false,
            tolerance: DEFAULT_TOLERANCE,
        }
    }

    pub fn rows(&self) -> usize {
        self.outcome.len()
    }

    #[inline]
    pub(super) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The weights of at least a chunk of rows, from `start` on.
    pub(super) fn weights_from(&self, start: usize) -> &[f64] {
        self.weights.map_or(&[1.0; CHUNK_ROWS], |weights| &weights[start..])
    }

    pub fn mean_weight(&self) -> f64 {
        self.weights.map_or(1.0, |weights| weights.iter().sum::<f64>() / weights.len() as f64)
    }

    /// The n of small-sample factors.
    pub fn counted_rows(&self) -> usize {
        self.rows() - self.singletons.count()
    }

    pub(super) fn mean_counted_weight(&self) -> f64 {
        let mean = |weights| self.singletons.others(weights).iter().sum::<f64>() / self.counted_rows() as f64;
        self.weights.map_or(1.0, mean)
    }

    #[inline]
    pub(super) fn offset_at(&self, row: usize) -> f64 {
        self.offset.map_or(0.0, |offset| offset[row])
    }

    pub(super) fn weighted_sum(&self, value: impl Fn(usize) -> f64 + Sync) -> f64 {
        sum_rows(self.rows(), |row| self.weight(row) * value(row))
    }

    /// Exact for a constant.
    pub(super) fn weighted_mean(&self, value: impl Fn(usize) -> f64 + Sync) -> f64 {
        let first = value(0);
        let total = self.weights.map_or(self.rows() as f64, |weights| weights.iter().sum());
        first + self.weighted_sum(|row| value(row) - first) / total
    }

    /// The index of the absorbed factor with the most levels.
    pub(super) fn largest_factor(&self) -> Option<usize> {
        (0..self.absorbed.len()).max_by_key(|&index| self.absorbed[index].levels)
    }

    /// Whether the constant is a regressor, or is absorbed.
    pub fn has_constant(&self) -> bool {
        !self.absorbed.is_empty() || self.regressors.iter().any(|source| matches!(source, Source::Ones))
    }

    /// −1 if only a predictor of −∞ fits this row perfectly, 1 for +∞, and otherwise 0.
    pub(super) fn bound(&self, row: usize) -> f64 {
        self.family.map_or(0.0, |family| family.bound(self.outcome[row]))
    }

    /// Each row's linear predictor, with the offset.
    pub fn predictors(&self, coefficients: &[f64], effects: &[Vec<f64>]) -> Vec<f64> {
        let mut values = self.combine(coefficients, effects);
        add_scaled(&mut values, 1.0, self.offset.unwrap_or_default());
        values
    }

    /// What the absorbed factors' `effects` add to one row, slopes included.
    pub fn effect_at(&self, effects: &[Vec<f64>], row: usize) -> f64 {
        let own = self.absorbed.iter().zip(effects).map(|(factor, effects)| effects[factor.codes[row] as usize]);
        own.sum::<f64>() + self.slope_effect(effects, row)
    }

    fn slope_effect(&self, effects: &[Vec<f64>], row: usize) -> f64 {
        let slopes = self.slopes.iter().zip(effects.iter().skip(self.absorbed.len()));
        slopes.map(|(slope, effects)| slope.at(row) * effects[self.absorbed[slope.factor].codes[row] as usize]).sum()
    }

    /// The regressors times `coefficients`, plus the absorbed factors' `effects`, for every row.
    pub(super) fn combine(&self, coefficients: &[f64], effects: &[Vec<f64>]) -> Vec<f64> {
        let terms = self.regressors.iter().zip(coefficients).filter(|(_, coefficient)| **coefficient != 0.0);
        let (sources, mut coefficients): (Vec<Source>, Vec<f64>) = terms.map(|(source, by)| (*source, *by)).unzip();
        coefficients.resize(sources.len().next_multiple_of(Abreast::COLUMNS), 0.0);
        let mut sums = vec![0.0; self.rows()];
        map_parts(sums.chunks_mut(TASK_ROWS).collect(), |first, sums: &mut [f64]| {
            let mut abreast = Abreast::default();
            for (start, sums) in (first..).step_by(CHUNK_ROWS).zip(sums.chunks_mut(CHUNK_ROWS)) {
                for (sources, by) in sources.chunks(Abreast::COLUMNS).zip(coefficients.as_chunks().0) {
                    let columns = abreast.read(sources, start, sums.len());
                    vectorised(
                        #[inline(always)]
                        || {
                            let (columns, by): (_, [f64; Abreast::COLUMNS]) =
                                (columns.map(|it| &it[..sums.len()]), *by);
                            for (row, sum) in sums.iter_mut().enumerate() {
                                *sum = columns.iter().zip(by).fold(*sum, |sum, (column, by)| sum + by * column[row]);
                            }
                        },
                    );
                }
                for (factor, effects) in self.absorbed.iter().zip(effects) {
                    sums.iter_mut().zip(&factor.codes[start..]).for_each(|(sum, &code)| *sum += effects[code as usize]);
                }
                if effects.len() > self.absorbed.len() {
                    (start..).zip(sums).for_each(|(row, sum)| *sum += self.slope_effect(effects, row));
                }
            }
        });
        sums
    }
}

/// What least squares explains: the outcome less the offset.
impl Fill for Problem<'_> {
    fn fill(&self, start: usize, out: &mut [f64]) {
        Source::Values(self.outcome).fill(start, out);
        if let Some(offset) = self.offset {
            add_scaled(out, -1.0, &offset[start..]);
        }
    }

    fn stored(&self, rows: Range<usize>) -> Option<&[f64]> {
        self.offset.is_none().then(|| &self.outcome[rows])
    }
}

/// About the most memory that a fit and its covariance take, beside the data. `columns` counts regressors and
/// instruments; `levels` counts the levels of all absorbed factors and clusters, and also the rows for two-way or
/// Newey–West errors.
pub fn bytes_needed(rows: usize, columns: f64, levels: usize) -> f64 {
    8.0 * (24.0 * columns * columns + (3.0 * levels as f64 + 4096.0) * columns + 8.0 * rows as f64)
}
