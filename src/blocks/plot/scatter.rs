//! Scatter plots: a point for each row, with any jitter and labels.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::alt;
use super::builder::FigureBuilder;
use super::data::{Facet, PlotData};
use super::keys;
use super::quantity::{Quantity, distinct, least_gap};
use super::xy::{self, FacetMarks};
use crate::diagnostic::{At, Result};
use crate::exhibit::figure::{Color, FEW_LABELS, Geom, Mark, Style, extent};
use crate::exhibit::{label, number};
use crate::expr::Random;
use crate::expr::statistics::mean;
use crate::frame::Cell;
use crate::words::plots as say;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    xy::draw_rows(builder, say::SCATTER_PLOT, dots)
}

/// A point for each row.
pub fn dots(builder: &mut FigureBuilder, plot: &PlotData, color: Color) -> Result<FacetMarks> {
    let facets = builder.facets(&plot.title, &plot.frame, &[&plot.x, &plot.y], Geom::Dots)?;
    let shown = jittered(builder, plot)?;
    let rows: Vec<u32> = facets.iter().flat_map(Facet::rows).collect();
    if let Some((across, up)) = extent(plot.x.at(&rows)).zip(extent(plot.y.at(&rows))).filter(|_| !builder.is_sequence)
    {
        let (x, y) = (&plot.x, &plot.y);
        let (across, up) = (alt::range(across, &x.axis, builder.words), alt::range(up, &y.axis, builder.words));
        let rows = builder.counted(rows.len(), &plot.frame);
        builder.describe(
            say::RANGES,
            &[("rows", &rows), ("x", &x.alt_name()), ("across", &across), ("y", &y.alt_name()), ("up", &up)],
        );
    }
    let panel = |facet: Facet| {
        let marks =
            facet.groups.iter().map(|group| Mark::new(Geom::Dots, group.style(color), shown.points(&group.rows)));
        let marks = marks.chain(labels(builder, &shown, &facet)?).collect();
        Ok((facet, marks))
    };
    facets.into_iter().map(panel).collect()
}

/// The plot with its points moved a little. The same values always move the same way.
fn jittered(builder: &mut FigureBuilder, plot: &PlotData) -> Result<PlotData> {
    const RESOLUTION: usize = 1 << 24;
    let mut moved = [plot.x.clone(), plot.y.clone()];
    let amounts = jitter_amounts(builder, &moved)?;
    for (side, (quantity, amount)) in moved.iter_mut().zip(amounts).enumerate().filter(|(_, (_, amount))| *amount > 0.0)
    {
        let (values, scale) = (&quantity.values, &quantity.axis.scale);
        let content: Vec<u8> = values.iter().take(1000).flat_map(|value| value.to_le_bytes()).collect();
        let draws = Random::new(xxh3_64(&content), values.len(), side).rows(values.len(), RESOLUTION);
        let shifted = values.iter().zip(draws).map(|(value, draw)| {
            scale.back(scale.forward(*value) + amount * (2.0 * f64::from(draw) / RESOLUTION as f64 - 1.0))
        });
        quantity.values = Arc::new(shifted.collect());
        builder.is_jittered[side] = true;
    }
    let [x, y] = moved;
    Ok(PlotData::new(&plot.frame, x, y))
}

/// How far a point may move along each axis: by default, a fifth of the way to the next value.
fn jitter_amounts(builder: &FigureBuilder, quantities: &[Quantity; 2]) -> Result<[f64; 2]> {
    let Some(field) = keys::JITTER.field(builder.body) else { return Ok([0.0; 2]) };
    let usual = |side: usize, most: usize| {
        let Quantity { values, axis, .. } = &quantities[side];
        let scaled = values.iter().filter(|value| axis.scale.can_show(**value)).map(|value| axis.scale.forward(*value));
        distinct(scaled, most).map_or(0.0, |scaled| 0.2 * least_gap(&scaled).unwrap_or(1.0))
    };

    if let Ok(is_wanted) = field.flag() {
        let across = usual(0, 500);
        return Ok(if is_wanted { [across, usual(1, if across > 0.0 { 12 } else { 500 })] } else { [0.0; 2] });
    }
    if field.is_map() {
        let map = keys::JITTER.inner_map(field)?;
        return Ok([keys::JITTER_X.value(&map)?, keys::JITTER_Y.value(&map)?]);
    }
    if field.number().is_ok() {
        return Ok([keys::distance(field)?, 0.0]);
    }
    let sides =
        keys::sides(field).map_err(|error| error.hint("`true`, a distance, or `{ x: 0.1, y: 0.5 }` will do too"))?;
    Ok([0, 1].map(|side| if sides[side] { usual(side, 500) } else { 0.0 }))
}

/// The words of `labels`, with the points farthest from the middle first.
fn labels(builder: &mut FigureBuilder, plot: &PlotData, facet: &Facet) -> Result<Option<Mark>> {
    const MOST_LABELS: usize = 300;
    let Some(expr) = keys::LABELS.get(builder.body)? else { return Ok(None) };
    let column = builder.env(&plot.frame).column(&expr).at(expr.span)?;
    let mut rows = facet.rows();
    let remoteness = [&plot.x, &plot.y].map(|quantity| {
        let scaled: Vec<f64> = quantity.at(&rows).map(|value| quantity.axis.scale.forward(value)).collect();
        let (middle, width) = (mean(&scaled), extent(scaled).map_or(1.0, |[low, high]| (high - low).max(1e-300)));
        move |row: u32| ((quantity.axis.scale.forward(quantity.values[row as usize]) - middle) / width).powi(2)
    });
    rows.retain(|row| !column.is_missing(*row as usize));
    rows.sort_by_cached_key(|row| std::cmp::Reverse((remoteness[0](*row) + remoteness[1](*row)).to_bits()));
    rows.truncate(MOST_LABELS);
    let words = rows.iter().map(|row| match column.cell(*row as usize) {
        Cell::Number(value) if value.fract() != 0.0 => number::plain(value),
        cell => label::level(&expr, &cell, &plot.frame),
    });
    if rows.len() > FEW_LABELS {
        builder.note(say::SOME_LABELS, &[]);
    }
    Ok(Some(Mark::new(Geom::Labels(words.collect()), Style::plain(Color::Ink), plot.points(&rows))))
}
