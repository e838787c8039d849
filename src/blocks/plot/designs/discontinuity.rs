//! Binned means with each side's fit, and the number of rows in each bin.

use crate::blocks::plot::bins::lattice_step;
use crate::blocks::plot::builder::FigureBuilder;
use crate::blocks::plot::layer::{Datum, Layer, Shape};
use crate::blocks::plot::quantity::Quantity;
use crate::blocks::{Block, Context};
use crate::diagnostic::Result;
use crate::exhibit::figure::{Color, Scale, extent};
use crate::exhibit::{Exhibit, Rich, label, number};
use crate::model::Model;
use crate::model::designs::rd::RdFindings;
use crate::words::comparisons as say;

/// In bandwidths. A wider view would leave the fits too short to see.
const FARTHEST: f64 = 5.0;

#[derive(Clone, Copy, Default)]
struct Bin {
    rows: f64,
    weight: f64,
    /// The weighted sums of the running variable and of the outcome.
    sums: [f64; 2],
}

pub fn discontinuity(model: &Model, findings: &RdFindings, block: &Block, context: &Context) -> Result<Exhibit> {
    let (mut builder, words) = (FigureBuilder::new(block, context)?, context.words());
    let (settings, jump, frame) = (&findings.settings, &findings.jump, model.sample_frame());
    let running = Quantity::of(&builder, 0, &settings.variables[0], frame)?;
    let (cutoff, bandwidth) = (settings.cutoff_value(), jump.bandwidths[0]);
    let distances = || running.values.iter().map(|value| value - cutoff);
    let is_near = |distance: &f64| distance.abs() <= FARTHEST * bandwidth;
    let near = Vec::from_iter(distances().filter(is_near));
    let [low, high] = extent(near.iter().copied()).unwrap_or_default();

    // Bins start at the cutoff, so that none holds rows from both sides.
    let rough = (high - low) / (near.len() as f64).sqrt().clamp(8.0, 40.0);
    let step = lattice_step(&near).filter(|step| *step > 0.0);
    let width = step.map_or(rough, |step| step * (rough / step).round().max(1.0));
    let index = |distance: f64| {
        let index = (distance / width + 1e-9).floor();
        if distance < 0.0 { index.min(-1.0) } else { index }
    };
    let mut bins = vec![Bin::default(); (index(high) - index(low)) as usize + 1];
    let (outcome, weights) = (model.sample_regressand(), model.sample_weights());
    for (row, distance) in distances().enumerate().filter(|(_, distance)| is_near(distance)) {
        let (bin, weight) =
            (&mut bins[(index(distance) - index(low)) as usize], weights.as_ref().map_or(1.0, |it| it[row]));
        (bin.rows, bin.weight) = (bin.rows + 1.0, bin.weight + weight);
        bin.sums = [bin.sums[0] + weight * distance, bin.sums[1] + weight * outcome[row]];
    }

    let means = bins.iter().filter(|bin| bin.rows > 0.0);
    let means = means.map(|bin| Datum::new(cutoff + bin.sums[0] / bin.weight, bin.sums[1] / bin.weight));
    let fit = |side: usize, ends: [f64; 2]| {
        let points = Scale::Linear.steps(ends, 30).into_iter();
        Layer::new(Shape::Curve, points.map(|distance| Datum::new(cutoff + distance, jump.fitted(side, distance))))
    };
    let layers = [
        Layer::new(Shape::Estimates, means).colored(Color::Muted),
        fit(0, [low.max(-bandwidth), 0.0]),
        fit(1, [0.0, high.min(bandwidth)]),
    ];
    let counts =
        bins.iter().zip(0..).map(|(bin, at)| Datum::new(cutoff + (index(low) + f64::from(at) + 0.5) * width, bin.rows));
    let name = label::with_units(&model.spec.formula.regressand, frame);
    builder.set_subject(say::RD_PLOT, &name);
    builder.is_free[1] = true;
    let axes = [running.axis.clone(), builder.axis(1, name, Scale::Linear)?];
    builder.add_layers(Rich::text(words.get(say::MEANS_AND_FITS)), axes, &layers)?;
    let axes = [running.axis.clone(), builder.axis(1, words.get(say::ROW_COUNT).into(), Scale::Whole)?];
    builder.add_layers(
        Rich::text(words.get(say::ROWS_IN_BINS)),
        axes,
        &[Layer::new(Shape::Bars, counts).colored(Color::Muted)],
    )?;
    builder.add_rule(0, cutoff);
    builder.note(say::BINS_AND_LINES, &[]);
    if !model.spec.formula.terms.is_empty() {
        builder.note(say::UNADJUSTED, &[]);
    }
    if let far @ 1.. = outcome.len() - near.len() {
        builder.note_for_count(say::FAR_ROWS, far, &[("count", &number::count(far))]);
    }
    builder.finish()
}
