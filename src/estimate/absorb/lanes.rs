//! A few columns side by side, so that one vector instruction serves them all.

use crate::estimate::problem::Abreast;

/// Rows are read for this many columns at a time, a *panel*, one in each lane of a vector. No lane affects another.
pub const LANES: usize = Abreast::COLUMNS;
pub type Lanes<const N: usize = LANES> = [f64; N];
pub const ZERO: Lanes = [0.0; LANES];

#[inline(always)]
pub fn lanes<const N: usize>(value: impl Fn(usize) -> f64) -> Lanes<N> {
    let mut lanes = [0.0; N];
    lanes.iter_mut().enumerate().for_each(|(lane, own)| *own = value(lane));
    lanes
}

#[inline(always)]
pub fn accumulate<const N: usize>(sum: &mut Lanes<N>, factor: f64, values: Lanes<N>) {
    *sum = lanes(|lane| sum[lane] + factor * values[lane]);
}

pub fn added<const N: usize>(mut total: Vec<Lanes<N>>, part: Vec<Lanes<N>>) -> Vec<Lanes<N>> {
    total.iter_mut().zip(part).for_each(|(total, part)| accumulate(total, 1.0, part));
    total
}

pub fn inner<const N: usize>(left: &[Lanes<N>], right: &[Lanes<N>]) -> Lanes<N> {
    left.iter().zip(right).fold([0.0; N], |sum, (left, right)| lanes(|lane| sum[lane] + left[lane] * right[lane]))
}
