//! Chooses a histogram's bins.

use super::builder::FigureBuilder;
use super::keys::{self, count_up_to};
use super::quantity::{distinct, least_gap};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{Scale, extent, round_step};
use crate::frame::Frame;

const MOST_BINS: usize = 500;

/// Bins of one width on the scale of the axis. Each holds its right edge, and the first its left one too, as in R.
#[derive(Clone, Copy)]
pub struct Bins {
    pub start: f64,
    pub width: f64,
    pub count: usize,
}

impl Bins {
    /// Where the bin with this index starts.
    pub fn edge(self, index: f64) -> f64 {
        self.start + index * self.width
    }

    /// How many of the values each bin holds.
    pub fn counts(self, values: &[f64]) -> Vec<usize> {
        const ROUNDING: f64 = 1e-7;
        let mut counts = vec![0; self.count];
        for value in values {
            let bin = ((value - self.start) / self.width - ROUNDING).ceil() - 1.0;
            counts[(bin.max(0.0) as usize).min(self.count - 1)] += 1;
        }
        counts
    }
}

/// Bins for the values of some panels, which hold that many series in all.
pub fn choose(
    builder: &FigureBuilder,
    samples: &[Vec<f64>],
    series: usize,
    scale: &Scale,
    frame: &Frame,
) -> Result<Bins> {
    let [low, high] = extent(samples.iter().flatten().copied()).unwrap_or_default();
    let covering =
        |start: f64, width: f64| Bins { start, width, count: (((high - start) / width - 1e-7).ceil() as usize).max(1) };
    // Values on a lattice, such as counts or shares of n, would make a comb of bins that are not a whole number of steps.
    let lattice = samples
        .iter()
        .map(|sample| lattice_step(sample))
        .collect::<Option<Vec<f64>>>()
        .and_then(|steps| steps.into_iter().reduce(f64::max));
    let on_lattice = |step: f64, width: f64| covering(low - step / 2.0, step * (width / step).round().max(1.0));
    let asked = keys::BINS.field(builder.body).map(|field| count_up_to(field, MOST_BINS)).transpose()?;
    if scale.has_levels() {
        return Ok(on_lattice(scale.level_gap().max((high - low) / 1e5), 0.0));
    }
    if let Some(field) = keys::BINWIDTH.field(builder.body) {
        let width = builder.number(&field.expr()?, frame)?;
        if asked.is_some() || !(width > 0.0 && width < 1e150 && (high - low) / width <= MOST_BINS as f64) {
            let hint = format!("give either `bins`, or a `binwidth` above 0 that makes at most {MOST_BINS} bins");
            return Err(Code::Plot.error("these bins cannot be drawn").at(field.span).hint(hint));
        }
        let is_step = lattice.is_some_and(|step| (width / step - 1.0).abs() < 1e-6);
        return Ok(if is_step { on_lattice(width, width) } else { covering((low / width).floor() * width, width) });
    }
    if high - low <= (1e-12 * high.abs()).max(1e-150) {
        return Ok(on_lattice(
            if low.fract() == 0.0 { f64::max(1.0, 1e-6 * low.abs()) } else { (0.1 * low.abs()).max(1e-140) },
            0.0,
        ));
    }
    if let Some(count) = asked {
        return Ok(Bins { start: low, width: (high - low) / count as f64, count });
    }
    let rows = samples.iter().map(Vec::len).sum::<usize>() / series;
    let rough = (high - low) / (2.6 * libm::cbrt(rows as f64)).clamp(5.0, 60.0);
    Ok(match lattice.filter(|step| rough < 8.0 * step) {
        Some(step) if high - low <= 30.5 * step => on_lattice(step, step),
        Some(step) => on_lattice(step, rough),
        None => covering((low / round_step(rough)).floor() * round_step(rough), round_step(rough)),
    })
}

/// The distance of which all differences between the values are multiples, if there is one. It is 0 for one value.
pub fn lattice_step(sample: &[f64]) -> Option<f64> {
    let values = distinct(sample.iter().copied(), MOST_BINS)?;
    let Some(step) = least_gap(&values) else { return Some(0.0) };
    let is_multiple = |value: &f64| ((value - values[0]) / step + 0.01).fract() < 0.02;
    (values.iter().all(is_multiple) && values.len() < sample.len()).then_some(step)
}
