//! Where a numeric variable lies, and which values and steps are round for it.

use std::ops::RangeInclusive;
use std::sync::Arc;

/// With this few distinct values, only values that occur are quoted.
const FEW: usize = 12;

/// The numbers that may be years.
pub const YEARS: RangeInclusive<f64> = 1500.0..=2200.0;

pub struct Spread {
    pub values: Arc<Vec<f64>>,
    /// The values in the probe's rows, so whatever lies between them lies within the data.
    pub sorted: Vec<f64>,
    /// The standard deviation, or the interquartile range if outliers make that the smaller.
    pub width: f64,
    /// The least distance between distinct values.
    gap: f64,
    has_few_values: bool,
}

impl Spread {
    pub fn new(values: &Arc<Vec<f64>>, probe: &[usize]) -> Spread {
        let mut sorted: Vec<f64> = probe.iter().map(|&row| values[row]).filter(|value| value.is_finite()).collect();
        if sorted.iter().all(|value| *value == sorted[0]) {
            let (min, max) = range_of(values);
            sorted.extend(if min <= max { [min, max] } else { [0.0; 2] });
        }
        sorted.sort_unstable_by(f64::total_cmp);
        let count = sorted.len() as f64;
        let mean = sorted.iter().sum::<f64>() / count;
        let sd = (sorted.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let gaps = || sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0);
        let (gap, has_few_values) = (gaps().reduce(f64::min).unwrap_or(0.0), gaps().count() < FEW);
        let mut spread = Spread { values: values.clone(), sorted, width: sd, gap, has_few_values };
        let middle = spread.quantile(0.75) - spread.quantile(0.25);
        spread.width = [sd.min(middle), sd, 1.0].into_iter().find(|width| width.is_normal()).unwrap_or(1.0);
        spread
    }

    /// Always a value that occurs.
    pub fn quantile(&self, share: f64) -> f64 {
        self.sorted[((self.sorted.len() - 1) as f64 * share).round() as usize]
    }

    /// Of the probe's rows, as is [`Spread::max`].
    pub fn min(&self) -> f64 {
        self.quantile(0.0)
    }

    pub fn max(&self) -> f64 {
        self.quantile(1.0)
    }

    /// The least and the greatest value of all. It reads the whole column.
    pub fn range(&self) -> (f64, f64) {
        range_of(&self.values)
    }

    pub fn share_above(&self, value: f64) -> f64 {
        1.0 - self.sorted.partition_point(|other| *other <= value) as f64 / self.sorted.len() as f64
    }

    pub fn round_quantile(&self, share: f64) -> f64 {
        self.rounded(self.quantile(share), 0)
    }

    /// A value rounded by the spread, with `finer` more digits, as far as keeps it within the data and near its size.
    pub fn rounded(&self, value: f64, finer: i32) -> f64 {
        if self.has_few_values {
            return self.nearest(value);
        }
        let (min, max) = (self.min(), self.max());
        let is_fair = |round: &f64| (min..=max).contains(round) && (min < 0.0 || (round - value).abs() <= 0.2 * value);
        // Whole numbers stay whole.
        let finest = if self.gap >= 1.0 { 0 } else { i32::MIN };
        let coarsest = (self.width / 2.0).log10().floor() as i32 - finer;
        (0..6).map(|finer| round_to(value, (coarsest - finer).max(finest))).find(is_fair).unwrap_or(value)
    }

    fn nearest(&self, value: f64) -> f64 {
        let above = self.sorted.partition_point(|other| *other < value).min(self.sorted.len() - 1);
        let (low, high) = (self.sorted[above.saturating_sub(1)], self.sorted[above]);
        if value - low < high - value { low } else { high }
    }

    /// Whether the variable can take this value: any within its range, unless it has only a few.
    pub fn allows(&self, value: f64) -> bool {
        let is_inside = self.min() <= value && value <= self.max();
        is_inside && (!self.has_few_values || (self.nearest(value) - value).abs() <= 1e-6 * self.width)
    }

    pub fn low_and_high(&self) -> [f64; 2] {
        let pair = |tail: f64| [self.round_quantile(tail), self.round_quantile(1.0 - tail)];
        [0.1, 0.02].into_iter().map(pair).find(|[low, high]| low < high).unwrap_or(pair(0.0))
    }

    /// The power of ten at or below one and a half widths, but no finer than the values and no wider than their range.
    pub fn round_step(&self) -> f64 {
        let span = self.max() - self.min();
        let step = power_of_ten((1.5 * self.width).min(span).max(f64::MIN_POSITIVE).log10().floor() as i32);
        if self.gap > step * 1.001 { tidy(self.gap, 6).min(span) } else { step }
    }

    pub fn looks_like_years(&self) -> bool {
        self.sorted.iter().all(|value| YEARS.contains(value) && value.fract() == 0.0)
    }
}

/// The smaller and the larger, if there are just two. Stops at a third.
pub fn two_values(values: &[f64]) -> Option<[f64; 2]> {
    let first = *values.first()?;
    let second = *values.iter().find(|value| **value != first)?;
    values.iter().all(|value| *value == first || *value == second).then_some([first.min(second), first.max(second)])
}

fn range_of(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), value| (min.min(*value), max.max(*value)))
}

/// The rows that typical values come from: all of a small sample, else a few thousand that follow no period.
pub fn probe_rows(rows: usize, columns: usize) -> Vec<usize> {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    let size = (200_000 / columns.max(1)).clamp(200, 5_000);
    if rows <= size {
        return (0..rows).collect();
    }
    let mut probe: Vec<usize> = (0..size).map(|step| ((step as f64 * GOLDEN).fract() * rows as f64) as usize).collect();
    probe.sort_unstable();
    probe.dedup();
    probe
}

fn power_of_ten(exponent: i32) -> f64 {
    if exponent < 0 { 1.0 / 10f64.powi(-exponent) } else { 10f64.powi(exponent) }
}

/// The nearest multiple of a power of ten, as the float that its decimal spelling gives.
pub fn round_to(value: f64, exponent: i32) -> f64 {
    let unit = 10f64.powi(exponent.abs());
    let round = if exponent < 0 { (value * unit).round() / unit } else { (value / unit).round() * unit };
    if round.is_finite() { round + 0.0 } else { value }
}

/// Rounded to significant digits, which removes the dust that sums of decimals leave.
pub fn tidy(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

pub fn roundest_between(low: f64, high: f64) -> f64 {
    let coarsest = low.abs().max(high.abs()).log10().ceil() as i32 + 1;
    let mut rounded = (0..17).map(|finer| round_to(low.midpoint(high), coarsest.saturating_sub(finer)));
    rounded.find(|round| (low..=high).contains(round)).unwrap_or(low)
}
