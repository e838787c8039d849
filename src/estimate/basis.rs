//! Gram–Schmidt from left to right, through cross-products.
//!
//! We look for a unit upper triangular U such that the columns of A·U are orthogonal. Eliminating in A′A gives one,
//! with an error that grows as the square of the condition number. Where that is too much, the next pass forms the
//! cross-products of A·U from the rows, which are far better conditioned, and eliminates again. So an easy design takes
//! one pass, and a hard one reaches the accuracy of a Householder QR in two or three.

use super::dense::{Matrix, add_scaled, vectorised};
use super::failure::{Failure, Result};

/// A pass is final when rounding was magnified by no more than this.
const SAFE_GROWTH: f64 = 1e4;
/// What remains of a column cannot be told from rounding below this share of the squares that made it.
const ROUNDING: f64 = 1e-12;
const MOST_PASSES: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Basis {
    /// Column j combines column j with the kept ones before it into what remains of column j.
    pub remainders: Matrix,
    /// The sum of squares of each remainder.
    pub squares: Vec<f64>,
    pub kept: Vec<bool>,
    /// The most that a pass magnified rounding in the kept columns, if one pass was not enough.
    pub growth: Option<f64>,
}

/// One elimination, and how far it can be trusted.
struct Pass {
    basis: Basis,
    /// The largest magnification of rounding among the kept columns, and among the rest.
    kept_growth: f64,
    other_growth: f64,
    /// Whether rounding hid if some column is above its floor.
    in_doubt: bool,
}

impl Pass {
    fn is_steady(&self) -> bool {
        !self.in_doubt && self.kept_growth <= SAFE_GROWTH
    }
}

impl Basis {
    /// Orthogonalises some columns, or `start`'s combinations of them, whose cross-products are `gram`. `gram_of` gives
    /// those of any combinations, from the rows.
    /// A column is kept if its remainder's sum of squares exceeds its floor, so an infinite floor marks a response.
    /// The floors may depend on the basis that the pass before found.
    pub fn of(
        gram_of: &dyn Fn(Option<&Matrix>) -> Result<Matrix>,
        start: Option<&Matrix>,
        gram: Matrix,
        floors_after: &dyn Fn(Option<&Basis>) -> Vec<f64>,
    ) -> Result<Basis> {
        let first = eliminate(gram, &floors_after(None));
        if first.is_steady() && first.other_growth <= SAFE_GROWTH {
            return Ok(first.basis);
        }
        let (mut basis, mut growth, mut was_accurate) =
            (first.basis, first.kept_growth, first.kept_growth <= SAFE_GROWTH);
        let mut floors = floors_after(Some(&basis));
        for _ in 1..MOST_PASSES {
            let mixed = start.map(|start| Matrix::product(start.view(), basis.remainders.view()));
            let pass = eliminate(gram_of(Some(mixed.as_ref().unwrap_or(&basis.remainders)))?, &floors);
            let remainders = Matrix::product(basis.remainders.view(), pass.basis.remainders.view());
            let (is_steady, is_same) = (pass.is_steady(), pass.basis.kept == basis.kept);
            growth = if is_same { growth.max(pass.kept_growth) } else { f64::INFINITY };
            basis = Basis { remainders, growth: Some(growth), ..pass.basis };
            let is_steady = !basis.withdraw_dropped() && is_steady;
            floors = floors_after(Some(&basis));
            let is_settled = |column: usize| basis.kept[column] == (basis.squares[column] > floors[column]);
            let is_steady = is_steady && (0..floors.len()).all(is_settled);
            // A remainder that is truly zero never stops shrinking, so two accurate passes are enough for it.
            if is_steady && (pass.other_growth <= SAFE_GROWTH || (was_accurate && is_same)) {
                return Ok(basis);
            }
            was_accurate = is_steady;
        }
        Err(Failure::OutOfRange)
    }

    /// One pass, for cross-products that have no rows behind them.
    pub fn of_gram(gram: Matrix, floors: &[f64]) -> Basis {
        eliminate(gram, floors).basis
    }

    /// Whether sums of the columns' own cross-products can be orthogonalised afterwards, with no loss that matters.
    pub fn is_well_conditioned(&self) -> bool {
        self.growth.is_none_or(|growth| growth <= SAFE_GROWTH)
    }

    /// A column for each kept one: the combinations that are orthonormal. Times its transpose, it inverts A′A.
    pub fn orthonormal(&self) -> Matrix {
        let mut combinations = Matrix::zeros(self.remainders.rows, 0);
        for index in (0..self.kept.len()).filter(|&index| self.kept[index]) {
            let norm = self.squares[index].sqrt();
            combinations.push_column(self.remainders.column(index).iter().map(|value| value / norm));
        }
        combinations
    }

    /// Takes out of later remainders any column that an earlier pass used and this one dropped.
    fn withdraw_dropped(&mut self) -> bool {
        let mut changed = false;
        for dropped in (0..self.kept.len()).filter(|&index| !self.kept[index]) {
            for later in dropped + 1..self.kept.len() {
                let (remainder, later) = self.remainders.column_pair(dropped, later);
                if later[dropped] != 0.0 {
                    add_scaled(later, -later[dropped], remainder);
                    changed = true;
                }
            }
        }
        changed
    }
}

impl Matrix {
    /// Of a symmetric matrix. `None` unless it is positive definite beyond rounding.
    pub fn inverse(&self) -> Option<Matrix> {
        let largest = self.diagonal().into_iter().fold(0.0, f64::max);
        let basis = Basis::of_gram(self.clone(), &vec![1e-20 * largest; self.rows]);
        (!basis.kept.contains(&false)).then(|| basis.orthonormal().outer())
    }
}

/// Works in place: above the diagonal a column turns into its remainder's combination, and from the diagonal down into
/// that remainder's cross-products. Pivots go in blocks that stay in cache.
fn eliminate(mut gram: Matrix, floors: &[f64]) -> Pass {
    const BLOCK: usize = 32;
    let (size, diagonal) = (gram.rows, gram.diagonal());
    let (mut squares, mut kept) = (vec![0.0; size], vec![false; size]);
    let (mut kept_growth, mut other_growth, mut in_doubt) = (1.0_f64, 1.0_f64, false);
    for first in (0..size).step_by(BLOCK) {
        for index in first..size {
            let pivots = first..index.min(first + BLOCK);
            vectorised(
                #[inline(always)]
                || {
                    for pivot in pivots {
                        let (source, column) = gram.column_pair(pivot, index);
                        let factor = if kept[pivot] { -source[index] / squares[pivot] } else { 0.0 };
                        if factor != 0.0 {
                            add_scaled(column, factor, source);
                        }
                        column[pivot] = factor;
                    }
                },
            );
            if index >= first + BLOCK {
                continue;
            }
            let (above, square) = (&gram.column(index)[..index], gram[(index, index)].max(0.0));
            let gross = diagonal[index] + above.iter().zip(&diagonal).map(|(u, square)| u * u * square).sum::<f64>();
            squares[index] = square;
            kept[index] = square > floors[index].max(ROUNDING * gross);
            if kept[index] {
                kept_growth = kept_growth.max(gross / square);
            } else if ROUNDING * gross > floors[index] {
                in_doubt = true;
            } else {
                other_growth = other_growth.max(gross / square);
            }
        }
    }
    for index in 0..size {
        gram.column_mut(index)[index..].fill(0.0);
        gram[(index, index)] = 1.0;
    }
    Pass { basis: Basis { remainders: gram, squares, kept, growth: None }, kept_growth, other_growth, in_doubt }
}
