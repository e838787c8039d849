//! Dense matrices, and the only calls into faer. Every call is sequential, so no bit depends on the thread count.

use std::ops::{Index, IndexMut};

use faer::linalg::matmul::triangular::BlockStructure;
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, MatMut, MatRef, Par};

/// Stored by column.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Matrix {
        Matrix { rows, columns, values: vec![0.0; rows * columns] }
    }

    pub fn identity(size: usize) -> Matrix {
        let mut matrix = Matrix::zeros(size, size);
        matrix.values.iter_mut().step_by(size + 1).for_each(|value| *value = 1.0);
        matrix
    }

    pub fn from_entries(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
        Matrix { rows, columns, values: (0..rows * columns).map(|index| entry(index % rows, index / rows)).collect() }
    }

    pub fn to_rows(&self) -> Vec<Vec<f64>> {
        (0..self.rows).map(|row| (0..self.columns).map(|column| self[(row, column)]).collect()).collect()
    }

    pub fn product(left: MatRef<f64>, right: MatRef<f64>) -> Matrix {
        let mut product = Matrix::default();
        product.set_product(left, right);
        product
    }

    /// Changes the shape and keeps the allocation. Any new values are zeros, and the old ones lose their places.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.values.resize(rows * columns, 0.0);
    }

    pub fn push_column(&mut self, column: impl IntoIterator<Item = f64>) {
        self.values.extend(column);
        self.reshape(self.rows, self.columns + 1);
    }

    #[inline]
    pub fn column(&self, index: usize) -> &[f64] {
        &self.values[index * self.rows..][..self.rows]
    }

    #[inline]
    pub fn column_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.values[index * self.rows..][..self.rows]
    }

    /// A column to read, and a later one to change.
    #[inline]
    pub fn column_pair(&mut self, earlier: usize, later: usize) -> (&[f64], &mut [f64]) {
        let (before, after) = self.values.split_at_mut(later * self.rows);
        (&before[earlier * self.rows..][..self.rows], &mut after[..self.rows])
    }

    pub fn diagonal(&self) -> Vec<f64> {
        self.values.iter().step_by(self.rows + 1).copied().collect()
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.rows, self.columns)
    }

    pub fn transposed(&self) -> MatRef<'_, f64> {
        self.view().transpose()
    }

    pub fn to_transposed(&self) -> Matrix {
        let values = (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| self[(row, column)])).collect();
        Matrix { rows: self.columns, columns: self.rows, values }
    }

    fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_mut(&mut self.values, self.rows, self.columns)
    }

    pub fn scale(&mut self, factor: f64) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    pub fn add(&mut self, factor: f64, other: &Matrix) {
        add_scaled(&mut self.values, factor, &other.values);
    }

    #[inline]
    pub fn add_squares(&mut self, column: usize, values: &[f64]) {
        self.column_mut(column).iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
    }

    pub fn set_product(&mut self, left: MatRef<f64>, right: MatRef<f64>) {
        self.reshape(left.nrows(), right.ncols());
        matmul(self.view_mut(), Accum::Replace, left, right, 1.0, Par::Seq);
    }

    /// Adds `matrix` times its transpose to the lower triangle. [`Self::mirrored`] completes the sum.
    pub fn add_outer(&mut self, matrix: MatRef<f64>) {
        let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        triangular::matmul(self.view_mut(), lower, Accum::Add, matrix, full, matrix.transpose(), full, 1.0, Par::Seq);
    }

    /// With the lower triangle copied to the upper.
    pub fn mirrored(mut self) -> Matrix {
        for column in 1..self.columns {
            for row in 0..column {
                self[(row, column)] = self[(column, row)];
            }
        }
        self
    }

    /// This matrix times its transpose.
    pub fn outer(&self) -> Matrix {
        let mut outer = Matrix::zeros(self.rows, self.rows);
        outer.add_outer(self.view());
        outer.mirrored()
    }

    /// `bread` times this matrix times the transpose of `bread`.
    pub fn between(&self, bread: MatRef<f64>) -> Matrix {
        Matrix::product(Matrix::product(bread, self.view()).view(), bread.transpose()).mirrored()
    }

    /// The dot product of `vector`, which is often mostly zeros, with each column.
    pub fn dots(&self, vector: &[f64]) -> Vec<f64> {
        let used: Vec<usize> = (0..self.rows.min(vector.len())).filter(|&row| vector[row] != 0.0).collect();
        (0..self.columns).map(|column| used.iter().map(|&row| self[(row, column)] * vector[row]).sum()).collect()
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[column * self.rows + row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[column * self.rows + row]
    }
}

/// Runs `work` with the widest vector instructions that this machine has. Only inlined code gains from them.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

#[inline(always)]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// As [`dot`], in eight sums that need not wait for each other.
#[inline(always)]
pub fn long_dot(left: &[f64], right: &[f64]) -> f64 {
    let ((lefts, left_over), (rights, _)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let add = |sums: [f64; 8], (left, right): (&[f64; 8], &[f64; 8])| {
        std::array::from_fn(|at| sums[at] + left[at] * right[at])
    };
    lefts.iter().zip(rights).fold([0.0; 8], add).iter().sum::<f64>() + dot(left_over, &right[8 * lefts.len()..])
}

pub fn norm(values: &[f64]) -> f64 {
    dot(values, values).sqrt()
}

/// The largest absolute value, or 0.
pub fn largest_size(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// The lowest power's coefficient comes first.
pub fn polynomial(coefficients: &[f64], at: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * at + coefficient)
}

/// A vector that is 1 at `index` and 0 elsewhere.
pub fn unit(size: usize, index: usize) -> Vec<f64> {
    (0..size).map(|other| f64::from(other == index)).collect()
}

/// Between 1 and 2 in size, of either sign, and always the same for the same arguments.
pub fn pseudo_random(stream: usize, index: usize) -> f64 {
    let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&(index as u64).to_le_bytes(), stream as u64);
    f64::from_bits(1.0_f64.to_bits() | bits >> 12 | bits << 63)
}
