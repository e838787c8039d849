//! The absorbed factors' effects on each column.

use super::lanes::{LANES, Lanes, ZERO, accumulate, lanes};
use crate::control::Control;
use crate::estimate::dense::{Matrix, dot, vectorised};
use crate::estimate::failure::{Result, proceed};
use crate::estimate::parallel::CHUNK_ROWS;
use crate::estimate::problem::{Problem, Source};

/// What the factors explain of each column, by panel of columns, then by factor or slope, then by level.
#[derive(Clone, Debug, Default)]
pub struct Effects(pub(super) Vec<Vec<Vec<Lanes>>>);

/// All three are empty when nothing is absorbed.
#[derive(Default)]
pub struct Absorbed {
    pub effects: Effects,
    /// Each column's own weighted sum of squares.
    pub squares: Vec<f64>,
    /// For each column, a bound on the sum of squares of the errors that iteration left in it.
    pub error_squares: Vec<f64>,
}

impl Effects {
    /// Each column's are by factor or slope, and then by level.
    pub(super) fn of_columns(columns: &[&[Vec<f64>]]) -> Effects {
        let panel = |columns: &[&[Vec<f64>]]| {
            let mut panel: Vec<Vec<Lanes>> = columns[0].iter().map(|levels| vec![ZERO; levels.len()]).collect();
            for (lane, column) in (0..LANES).zip(columns) {
                for (levels, effects) in panel.iter_mut().zip(*column) {
                    levels.iter_mut().zip(effects).for_each(|(level, effect)| level[lane] = *effect);
                }
            }
            panel
        };
        Effects(columns.chunks(LANES).map(panel).collect())
    }

    /// One column's, by factor or slope, and then by level.
    pub fn column(&self, index: usize) -> Vec<Vec<f64>> {
        self.0[index / LANES].iter().map(|levels| levels.iter().map(|level| level[index % LANES]).collect()).collect()
    }

    /// Demeans a chunk whose first row is `start`.
    #[inline(always)]
    pub fn subtract(&self, problem: &Problem, start: usize, chunk: &mut Matrix) {
        for (panel, columns) in self.0.iter().zip(chunk.values.chunks_mut(LANES * chunk.rows)) {
            let sums = &mut [ZERO; CHUNK_ROWS][..chunk.rows];
            for (factor, effects) in problem.absorbed.iter().zip(panel) {
                for (sum, &code) in sums.iter_mut().zip(&factor.codes[start..]) {
                    accumulate(sum, 1.0, effects[code as usize]);
                }
            }
            for (slope, effects) in problem.slopes.iter().zip(&panel[problem.absorbed.len()..]) {
                let codes = problem.absorbed[slope.factor].codes;
                for (row, sum) in (start..).zip(sums.iter_mut()) {
                    accumulate(sum, slope.at(row), effects[codes[row] as usize]);
                }
            }
            for (lane, column) in (0..LANES).zip(columns.chunks_exact_mut(chunk.rows)) {
                column.iter_mut().zip(&*sums).for_each(|(value, sum)| *value -= sum[lane]);
            }
        }
    }

    /// The effects of a combination of the columns, by factor and level.
    pub fn combined(&self, combination: &[f64]) -> Vec<Vec<f64>> {
        let mut sums: Vec<_> = self.0.first().into_iter().flatten().map(|levels| vec![0.0; levels.len()]).collect();
        for (panel, multipliers) in self.0.iter().zip(combination.chunks(LANES)) {
            for (sum, effect) in sums.iter_mut().flatten().zip(panel.iter().flatten()) {
                *sum += dot(effect, multipliers);
            }
        }
        sums
    }
}

/// Visits the rows in chunks, with each row's values side by side.
pub fn for_each_chunk(
    problem: &Problem,
    sources: &[Source],
    control: &Control,
    mut visit: impl FnMut(usize, &mut [Lanes]),
) -> Result<()> {
    let (mut buffers, mut rows) = ([[0.0; CHUNK_ROWS]; LANES], [ZERO; CHUNK_ROWS]);
    for start in (0..problem.rows()).step_by(CHUNK_ROWS) {
        proceed(control)?;
        let count = CHUNK_ROWS.min(problem.rows() - start);
        let mut sources = sources.iter();
        let columns = buffers.each_mut().map(|buffer| match sources.next() {
            Some(source) => source.values(start, &mut buffer[..count]),
            None => &buffer[..],
        });
        vectorised(
            #[inline(always)]
            || {
                let columns = columns.map(|column| &column[..count]);
                for (index, row) in rows[..count].iter_mut().enumerate() {
                    *row = lanes(|lane| columns[lane][index]);
                }
                visit(start, &mut rows[..count]);
            },
        );
    }
    Ok(())
}
