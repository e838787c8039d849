//! Kernel densities.

use rustc_hash::FxHashMap;

use super::builder::{FigureBuilder, PanelRows};
use super::layer::{Datum, Shape};
use super::quantity::Quantity;
use super::{alt, keys};
use crate::diagnostic::{Code, Result};
use crate::estimate::normal_density;
use crate::exhibit::figure::{Geom, Scale, extent};
use crate::exhibit::{Rich, number};
use crate::expr::statistics::{quantile, standard_deviation};
use crate::frame::Frame;
use crate::words::plots as say;

/// The tints of more series would mix to grey.
const MOST_TINTED: usize = 3;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    if let Some(field) = keys::LOG.field(builder.body).filter(|_| builder.logs[1]) {
        return Err(Code::Plot.error("a density reaches zero, which a log axis cannot show").at(field.span));
    }
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let exprs = builder.required_exprs(0)?;
    builder.require_room(exprs.len() as f64)?;
    let is_overlaid = keys::OVERLAY.value(builder.body)?;
    builder.is_free[1] |= exprs.len() > 1 && !is_overlaid && !keys::SCALES.is_in(builder.body);
    let (mut names, mut bandwidths) = (Vec::new(), Vec::new());
    for expr in &exprs {
        let x = Quantity::of(builder, 0, expr, &frame)?;
        x.require_numbers("a density")?;
        bandwidths.extend(add_panels(builder, x.clone(), &frame)?);
        names.push(x.alt_name().to_owned());
    }
    builder.set_subject(say::DENSITY_PLOT, &builder.words.list(&names));
    let [low, high] = extent(bandwidths).unwrap_or_default().map(number::plain);
    let range = builder.words.fill(say::RANGE, &[("low", &low), ("high", &high)]);
    let phrase = if builder.logs[0] { say::KERNEL_OF_LOGS } else { say::KERNEL };
    builder.note(phrase, &[("bandwidth", if low == high { &low } else { &range })]);
    if is_overlaid { builder.overlay(0) } else { Ok(()) }
}

/// Gives the bandwidth of each curve.
fn add_panels(builder: &mut FigureBuilder, mut x: Quantity, frame: &Frame) -> Result<Vec<f64>> {
    if matches!(x.axis.scale, Scale::Whole | Scale::Levels(_)) {
        x.axis.scale = Scale::Linear;
    }
    let (scale, mut bandwidths) = (&x.axis.scale, Vec::new());
    let up = builder.axis(1, builder.words.get(say::DENSITY).into(), Scale::Linear)?;
    for facet in builder.facets(&Rich::default(), frame, &[&x], Geom::Curve)? {
        let rows = frame.take(facet.rows());
        let mut layers = Vec::new();
        for group in &facet.groups {
            let subject = builder.for_group(x.alt_name(), &facet.title, group.series);
            let mut values: Vec<f64> = x.at(&group.rows).map(|value| scale.forward(value)).collect();
            let Some([low, high]) = extent(values.iter().copied()).filter(|[low, high]| low < high) else {
                builder.note(say::NO_DENSITY, &[("subject", &subject)]);
                continue;
            };
            let bandwidth = match keys::BANDWIDTH.get(builder.body)? {
                Some(expr) => builder.number(&expr, &rows)?,
                None => rule_of_thumb(&mut values),
            };
            if !(bandwidth > 1e-12 * (high - low) && (1e-150..1e150).contains(&bandwidth)) {
                let span = keys::BANDWIDTH.field(builder.body).map_or(x.expr.span, |field| field.span);
                let error = Code::Plot.error(format!("a density of `{}` cannot be drawn with this bandwidth", x.expr));
                return Err(error.at(span).hint("it must be above 0, and not tiny beside the range of the values"));
            }
            let curve = smoothed(&values, [low, high], bandwidth);
            let curve: Vec<Datum> = curve.into_iter().map(|[at, height]| Datum::new(scale.back(at), height)).collect();
            let peak = curve.iter().max_by(|left, right| left.y.total_cmp(&right.y)).map_or(low, |datum| datum.x);
            let range = alt::range([low, high].map(|end| scale.back(end)), &x.axis, builder.words);
            let (peak, count) = (alt::value(peak, &x.axis), builder.counted(values.len(), frame));
            builder
                .describe(say::DENSEST, &[("subject", &subject), ("range", &range), ("peak", &peak), ("rows", &count)]);
            let shape = if builder.colors.entries.len() > MOST_TINTED { Shape::Curve } else { Shape::Area };
            layers.push(builder.layer_of(group.series, shape, curve));
            bandwidths.push(bandwidth);
        }
        let marks = builder.layer_marks(&layers, scale)?;
        let mut source = PanelRows::new(rows, Some(x.expr.clone()));
        source.outlines = marks.iter().filter(|mark| mark.geom == Geom::Curve).cloned().collect();
        builder.add_panel(facet.title, [x.axis.clone(), up.clone()], marks, source);
    }
    if bandwidths.is_empty() {
        return Err(Code::Plot.error(format!("a density needs two different values of `{}`", x.expr)).at(x.expr.span));
    }
    Ok(bandwidths)
}

/// Silverman's, which R calls `bw.nrd0`.
fn rule_of_thumb(values: &mut [f64]) -> f64 {
    let deviation = standard_deviation(values);
    let robust = (quantile(values, 0.75) - quantile(values, 0.25)) / 1.34;
    0.9 * if robust > 0.0 { robust.min(deviation) } else { deviation } * libm::pow(values.len() as f64, -0.2)
}

/// The Gaussian kernel estimate, to three bandwidths past the ends. Each value is first shared between its two nearest
/// points of a fine grid. Only points near some value are kept, so that an outlier costs the rest no detail.
fn smoothed(values: &[f64], [low, high]: [f64; 2], bandwidth: f64) -> Vec<[f64; 2]> {
    const STEPS: i64 = 16;
    const REACH: i64 = 5 * STEPS;
    let step = bandwidth / STEPS as f64;
    let mut weights: FxHashMap<i64, f64> = FxHashMap::default();
    for position in values.iter().map(|value| (value - low) / step) {
        *weights.entry(position as i64).or_default() += 1.0 - position.fract();
        *weights.entry(position as i64 + 1).or_default() += position.fract();
    }
    let mut weights = Vec::from_iter(weights);
    weights.sort_unstable_by_key(|(point, _)| *point);
    let unit = 1.0 / (bandwidth * values.len() as f64);
    let kernel = Vec::from_iter((0..=REACH).map(|steps| unit * normal_density(steps as f64 / STEPS as f64)));
    let last = ((high - low) / step).ceil() as i64 + 3 * STEPS;
    let (mut curve, mut next) = (Vec::new(), -3 * STEPS);
    for (occupied, _) in &weights {
        for point in next.max(occupied - REACH)..=last.min(occupied + REACH) {
            let near = &weights[weights.partition_point(|(other, _)| *other < point - REACH)..];
            let terms =
                near.iter().map_while(|(other, weight)| Some(weight * kernel.get(other.abs_diff(point) as usize)?));
            curve.push([low + point as f64 * step, terms.sum()]);
        }
        next = occupied + REACH + 1;
    }
    curve
}
