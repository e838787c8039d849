//! The algebra that tests on a few columns share.

use super::dense::{add_scaled, dot, norm};

/// v′M⁻¹v for a symmetric matrix, or `None` unless it is positive definite. Both are overwritten.
pub fn inverse_form(matrix: &mut [f64], vector: &mut [f64]) -> Option<f64> {
    let size = vector.len();
    let floor = 1e-12 * matrix.iter().step_by(size + 1).fold(0.0, |most, entry| entry.max(most));
    let mut sum = 0.0;
    for index in 0..size {
        let (done, rest) = matrix.split_at_mut((index + 1) * size);
        let (row, value) = (&done[index * size..], vector[index]);
        if row[index].is_nan() || row[index] <= floor {
            return None;
        }
        sum += value * value / row[index];
        for (later, entry) in rest.chunks_exact_mut(size).zip(&mut vector[index + 1..]) {
            let factor = later[index] / row[index];
            add_scaled(later, -factor, row);
            *entry -= factor * value;
        }
    }
    Some(sum)
}

/// Adds `factor` times vv′.
#[inline]
pub fn add_square(matrix: &mut [f64], factor: f64, vector: &[f64]) {
    for (row, entry) in matrix.chunks_exact_mut(vector.len()).zip(vector) {
        add_scaled(row, factor * entry, vector);
    }
}

/// An orthonormal basis of columns that span `rank` dimensions. It takes the longest remainder first.
pub fn orthonormal(mut columns: Vec<Vec<f64>>, rank: usize) -> Vec<Vec<f64>> {
    let mut basis = Vec::new();
    while basis.len() < rank {
        let lengths = columns.iter().map(|column| norm(column)).enumerate();
        let Some((index, length)) = lengths.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let mut longest = columns.swap_remove(index);
        longest.iter_mut().for_each(|value| *value /= length);
        for column in &mut columns {
            // The second pass takes out what rounding left of the first.
            for _ in 0..2 {
                let overlap = dot(column, &longest);
                add_scaled(column, -overlap, &longest);
            }
        }
        basis.push(longest);
    }
    basis
}
