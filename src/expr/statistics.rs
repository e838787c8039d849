//! Descriptive statistics of values with none missing. Too few values give [`MISSING`].

use crate::frame::MISSING;

/// Pairwise, so that the error grows with the logarithm of the count, in an order that nothing else affects.
pub fn sum_over(rows: std::ops::Range<usize>, term: &impl Fn(usize) -> f64) -> f64 {
    if rows.len() > 128 {
        let middle = rows.start + rows.len() / 2;
        return sum_over(rows.start..middle, term) + sum_over(middle..rows.end, term);
    }
    let mut lanes = [0.0; 4];
    let whole = rows.end - rows.len() % 4;
    for start in (rows.start..whole).step_by(4) {
        (0..4).for_each(|lane| lanes[lane] += term(start + lane));
    }
    (whole..rows.end).fold((lanes[0] + lanes[1]) + (lanes[2] + lanes[3]), |sum, row| sum + term(row))
}

pub fn sum(values: &[f64]) -> f64 {
    sum_over(0..values.len(), &|row| values[row])
}

/// A second pass corrects the first, so the mean of equal values is exactly that value.
pub fn mean(values: &[f64]) -> f64 {
    if values.is_empty() {
        return MISSING;
    }
    let count = values.len() as f64;
    let rough = sum(values) / count;
    if values.iter().all(|value| *value == *value as i32 as f64) {
        return rough;
    }
    rough + sum_over(0..values.len(), &|row| values[row] - rough) / count
}

pub fn covariance(x: &[f64], y: &[f64]) -> f64 {
    if x.len() < 2 {
        return MISSING;
    }
    covariance_about((x, mean(x)), (y, mean(y)))
}

fn covariance_about((x, x_mean): (&[f64], f64), (y, y_mean): (&[f64], f64)) -> f64 {
    sum_over(0..x.len(), &|row| (x[row] - x_mean) * (y[row] - y_mean)) / (x.len() - 1) as f64
}

pub fn variance(values: &[f64]) -> f64 {
    covariance(values, values)
}

pub fn standard_deviation(values: &[f64]) -> f64 {
    if values.len() < 2 { MISSING } else { variance(values).sqrt() }
}

/// Missing when either does not vary, as in R.
pub fn correlation(x: &[f64], y: &[f64]) -> f64 {
    Moments::of(x).correlation(&Moments::of(y))
}

/// What a variable brings to each of its correlations.
pub struct Moments<'a> {
    centred: (&'a [f64], f64),
    deviation: f64,
}

impl<'a> Moments<'a> {
    pub fn of(values: &'a [f64]) -> Self {
        let centred = (values, mean(values));
        Moments {
            centred,
            deviation: if values.len() < 2 { MISSING } else { covariance_about(centred, centred).sqrt() },
        }
    }

    pub fn correlation(&self, other: &Moments) -> f64 {
        let spread = self.deviation * other.deviation;
        if spread > 0.0 { (covariance_about(self.centred, other.centred) / spread).clamp(-1.0, 1.0) } else { MISSING }
    }
}

/// R's default (type 7), in linear time. It reorders `values`.
pub fn quantile(values: &mut [f64], probability: f64) -> f64 {
    if values.is_empty() {
        return MISSING;
    }
    let position = (values.len() - 1) as f64 * probability;
    let (_, &mut below, rest) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    match rest.iter().copied().reduce(f64::min) {
        Some(above) if above != below => (1.0 - position.fract()) * below + position.fract() * above,
        _ => below,
    }
}

/// From 1, with ties sharing their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    ranks_in_order(values, &ascending(values))
}

/// The rows that have a value, from the least to the greatest.
pub fn ascending(values: &[f64]) -> Vec<u32> {
    // As integers in the same order, which sort faster.
    let key = |value: f64| value.to_bits() as i64 ^ ((value.to_bits() as i64 >> 63) as u64 >> 1) as i64;
    let present = values.iter().zip(0..).filter(|(value, _)| !value.is_nan());
    let mut order: Vec<(i64, u32)> = present.map(|(value, row)| (key(*value), row)).collect();
    order.sort_unstable_by_key(|(key, _)| *key);
    order.iter().map(|(_, row)| *row).collect()
}

/// The ranks among some [`ascending`] rows. The other rows' are missing.
pub fn ranks_in_order(values: &[f64], order: &[u32]) -> Vec<f64> {
    let (mut ranks, mut before) = (vec![MISSING; values.len()], 0.0);
    for tied in order.chunk_by(|a, b| values[*a as usize] == values[*b as usize]) {
        tied.iter().for_each(|row| ranks[*row as usize] = before + (tied.len() + 1) as f64 / 2.0);
        before += tied.len() as f64;
    }
    ranks
}

/// Here and below there is a weight above zero for each value.
pub fn weighted_mean(values: &[f64], weights: &[f64]) -> f64 {
    let centre = mean(values);
    centre + sum_over(0..values.len(), &|row| weights[row] * (values[row] - centre)) / sum(weights)
}

/// With the weights scaled to a mean of 1, over n − 1.
pub fn weighted_covariance(x: &[f64], y: &[f64], weights: &[f64]) -> f64 {
    let (mean_x, mean_y) = (weighted_mean(x, weights), weighted_mean(y, weights));
    let products = sum_over(0..x.len(), &|row| weights[row] * (x[row] - mean_x) * (y[row] - mean_y));
    if x.len() < 2 { MISSING } else { products / mean(weights) / (x.len() - 1) as f64 }
}

/// The first value at which the share of weight passes `probability`, or halfway to the next if it just reaches it.
pub fn weighted_quantile(values: &[f64], weights: &[f64], probability: f64) -> f64 {
    let mut pairs: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (goal, mut reached) = (probability * sum(weights), 0.0);
    for pair in pairs.windows(2).filter(|_| probability < 1.0) {
        reached += pair[0].1;
        if (reached - goal).abs() <= 1e-12 * goal {
            return f64::midpoint(pair[0].0, pair[1].0);
        } else if reached > goal {
            return pair[0].0;
        }
    }
    pairs.last().map_or(MISSING, |last| last.0)
}
