//! The part of a row's leverage that is due to the absorbed factors.

use super::cells::Cells;
use super::elimination::REDUNDANT;
use super::lanes::{LANES, ZERO};
use super::solve::absorb;
use super::system::{SparseSum, System};
use crate::control::Control;
use crate::diagnostic::Code;
use crate::estimate::basis::Basis;
use crate::estimate::dense::Matrix;
use crate::estimate::failure::{Failure, Result, proceed};
use crate::estimate::groups::Members;
use crate::estimate::problem::{Fill, Problem, Source};

/// The system is inverted as a dense matrix.
const MOST_LEVELS: usize = 3000;

/// For every row: its share of its group, plus w·b′S⁻b, where b is its other dummies less their means in the group.
pub fn all_leverages(problem: &Problem, control: &Control) -> Result<Vec<f64>> {
    if !problem.slopes.is_empty() {
        let error = Code::NoStandardError.error("HC2 and HC3 errors cannot be computed with absorbed slopes");
        return Err(error
            .hint("use `hc1` or `cluster(…)`, or write the slopes as regressors: `factor(firm):year`")
            .into());
    }
    let cells = Cells::of(problem);
    let system = System::new(problem, &cells);
    let inverse = inverse_root(&system)?.outer();
    let mut leverages = vec![0.0; problem.rows()];
    let (mut sum, mut pulled) = (SparseSum::new(system.size), vec![0.0; system.size]);
    for (rows, inverse_weight) in Members::of(system.largest).iter().zip(&system.inverse_weights) {
        proceed(control)?;
        let means = system.dummy_means(rows, *inverse_weight, &mut sum);
        for &(unknown, _) in &means {
            pulled[unknown] = means.iter().map(|&(other, mean)| inverse[(other, unknown)] * mean).sum();
        }
        let shared = inverse_weight + means.iter().map(|&(unknown, mean)| mean * pulled[unknown]).sum::<f64>();
        for row in rows.iter().map(|&row| row as usize) {
            let term = |a: usize| system.unknowns(row).map(|b| inverse[(a, b)]).sum::<f64>() - 2.0 * pulled[a];
            leverages[row] = problem.weight(row) * (shared + system.unknowns(row).map(term).sum::<f64>());
        }
    }
    Ok(leverages)
}

/// Times its transpose, a generalised inverse of the system.
pub(super) fn inverse_root(system: &System) -> Result<Matrix> {
    let rows = if system.size > MOST_LEVELS { None } else { system.lower_rows(usize::MAX, usize::MAX) };
    let rows = rows.ok_or(Failure::TooManyLevelsForLeverage { limit: MOST_LEVELS })?;
    let mut matrix = Matrix::zeros(system.size, system.size);
    for (index, row) in rows.into_iter().enumerate() {
        row.into_iter().for_each(|(other, value)| matrix[(index, other as usize)] = value);
    }
    let floors: Vec<f64> = system.linked_weights().iter().map(|weight| REDUNDANT * weight).collect();
    Ok(Basis::of_gram(matrix.mirrored(), &floors).orthonormal())
}

/// A column that is 1 in one row.
struct Spike(usize);

impl Fill for Spike {
    fn fill(&self, start: usize, out: &mut [f64]) {
        (start..).zip(out).for_each(|(row, value)| *value = f64::from(row == self.0));
    }
}

/// For a few rows, with factors of any size: a row's leverage is the fitted value of its own indicator.
pub fn leverages_of(problem: &Problem, rows: &[usize], control: &Control) -> Result<Vec<f64>> {
    const AT_ONCE: usize = 16;
    let mut leverages = Vec::new();
    for rows in rows.chunks(AT_ONCE) {
        let spikes: Vec<Spike> = rows.iter().map(|&row| Spike(row)).collect();
        let columns: Vec<Source> = spikes.iter().map(|spike| Source::Computed(spike)).collect();
        let effects = absorb(problem, &columns, control)?.effects;
        for (index, &row) in rows.iter().enumerate() {
            let mut fitted = [ZERO];
            effects.explain(problem, index / LANES, row, &mut fitted);
            leverages.push(fitted[0][index % LANES]);
        }
    }
    Ok(leverages)
}
