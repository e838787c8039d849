//! The columns of a least-squares problem, demeaned and weighted a chunk of rows at a time.

use super::absorb::Effects;
use super::dense::{Matrix, vectorised};
use super::failure::{Result, proceed};
use super::parallel::{CHUNK_ROWS, MOST_PARTS, VALUES_PER_TASK, map_tasks};
use super::problem::{Abreast, Problem, Source};
use super::sparse::SparseRows;
use crate::control::Control;

const COLUMNS: usize = Abreast::COLUMNS;

/// The regressors, then the instruments, then the response.
pub struct Design<'a> {
    pub problem: &'a Problem<'a>,
    pub columns: Vec<Source<'a>>,
    /// What the absorbed factors explain of each column.
    pub effects: &'a Effects,
    pub control: &'a Control,
}

impl<'a> Design<'a> {
    pub fn columns_of(problem: &'a Problem<'a>) -> Vec<Source<'a>> {
        [&problem.regressors[..], &problem.instruments, &[Source::Computed(problem)]].concat()
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn load(&self, start: usize, rows: usize, chunk: &mut Matrix) {
        chunk.reshape(rows, self.width());
        if self.problem.absorbed.is_empty() && self.problem.weights.is_none() {
            for (index, source) in self.columns.iter().enumerate() {
                source.fill(start, chunk.column_mut(index));
            }
            return;
        }
        let (mut abreast, mut spare) = (Abreast::default(), [[0.0; CHUNK_ROWS]; COLUMNS - 1]);
        let (explained, roots) = (&mut [[0.0; COLUMNS]; CHUNK_ROWS][..rows], &mut [1.0; CHUNK_ROWS][..rows]);
        let panels = self.columns.chunks(COLUMNS).zip(chunk.values.chunks_mut(COLUMNS * rows));
        vectorised(
            #[inline(always)]
            || {
                let weights = self.problem.weights.map_or(&[][..], |weights| &weights[start..]);
                roots.iter_mut().zip(weights).for_each(|(root, weight)| *root = weight.sqrt());
                for (panel, (sources, loaded)) in panels.enumerate() {
                    self.effects.explain(self.problem, panel, start, explained);
                    let mut loaded = loaded.chunks_exact_mut(rows).chain(spare.iter_mut().map(|it| &mut it[..]));
                    let [a, b, c, d] = [(); COLUMNS].map(|()| loaded.next().unwrap_or_default());
                    demean(abreast.read(sources, start, rows), explained, roots, a, b, c, d);
                }
            },
        );
    }

    /// Folds the chunks of each part into that part's state, then merges the states in order.
    pub fn fold<T: Send>(
        &self,
        most_parts: usize,
        begin: impl Fn() -> T + Sync,
        step: impl Fn(&mut T, usize, &Matrix) + Sync,
        merge: impl Fn(&mut T, T),
    ) -> Result<T> {
        let (rows, values) = (self.problem.rows(), self.problem.rows() * self.width());
        let parts = (values / VALUES_PER_TASK).min(rows / self.width()).min(most_parts).max(1);
        let part_rows = rows.div_ceil(1 << parts.ilog2()).next_multiple_of(CHUNK_ROWS);
        let states: Vec<Result<T>> = map_tasks(rows.div_ceil(part_rows), values, &|part| {
            let (mut state, mut chunk) = (begin(), Matrix::default());
            let end = rows.min((part + 1) * part_rows);
            for start in (part * part_rows..end).step_by(CHUNK_ROWS) {
                proceed(self.control)?;
                self.load(start, CHUNK_ROWS.min(end - start), &mut chunk);
                step(&mut state, start, &chunk);
            }
            Ok(state)
        });
        let mut states = states.into_iter();
        let mut total = states.next().unwrap_or_else(|| Ok(begin()))?;
        for state in states {
            merge(&mut total, state?);
        }
        Ok(total)
    }

    /// The cross-products of the columns, or of the given combinations of them.
    pub fn gram(&self, combinations: Option<&Matrix>) -> Result<Matrix> {
        let size = combinations.map_or(self.width(), |combinations| combinations.columns);
        let (gram, ..) = self.fold(
            MOST_PARTS,
            || (Matrix::zeros(size, size), Matrix::default(), SparseRows::default()),
            |(gram, combined, sparse), _, chunk| match combinations {
                None => match sparse.gather(chunk) {
                    Some(rows) => rows.add_cross_products(gram, |_| 1.0),
                    None => gram.add_outer(chunk.transposed()),
                },
                Some(combinations) => {
                    combined.set_product(chunk.view(), combinations.view());
                    gram.add_outer(combined.transposed());
                }
            },
            |total, part| total.0.add(1.0, &part.0),
        )?;
        Ok(gram.mirrored())
    }
}

/// Each column to write is an argument of its own, which tells the compiler that none overlaps another.
#[inline(always)]
fn demean(
    columns: [&[f64]; COLUMNS],
    explained: &[[f64; COLUMNS]],
    roots: &[f64],
    a: &mut [f64],
    b: &mut [f64],
    c: &mut [f64],
    d: &mut [f64],
) {
    let rows = explained.len();
    let (columns, roots) = (columns.map(|column| &column[..rows]), &roots[..rows]);
    let (a, b, c, d) = (&mut a[..rows], &mut b[..rows], &mut c[..rows], &mut d[..rows]);
    for row in 0..rows {
        let value = |index: usize| (columns[index][row] - explained[row][index]) * roots[row];
        (a[row], b[row], c[row], d[row]) = (value(0), value(1), value(2), value(3));
    }
}
