//! Scatter plots, of rows or of the means of bins.

use std::sync::Arc;

use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::builder::{FigureBuilder, PanelRows};
use super::data::{Facet, PlotData};
use super::keys;
use super::quantity::{Quantity, distinct, least_gap};
use super::sweep::Sweep;
use super::variables::{detached, implied_variables};
use super::{alt, fitted, trend};
use crate::diagnostic::{At, Result};
use crate::exhibit::figure::{Color, FEW_LABELS, Geom, Mark, Point, Style, extent};
use crate::exhibit::{Rich, label, number};
use crate::expr::Random;
use crate::expr::statistics::mean;
use crate::frame::{Cell, Frame};
use crate::model::Model;
use crate::syntax::Expr;
use crate::words::{Phrase, plots as say};

/// Each facet of a plot, with the marks that it has so far.
pub type FacetMarks = Vec<(Facet, Vec<Mark>)>;

pub fn scatter(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let plots = plot_data(builder, &frame, &models, &Rich::default())?;
    set_subject(builder, say::SCATTER_PLOT, &plots);
    draw(builder, &plots, &models, dots)
}

pub fn binned(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let plots = plot_data(builder, &frame, &models, &Rich::default())?;
    set_subject(builder, say::BINNED_PLOT, &plots);
    draw(builder, &plots, &models, bin_means)
}

/// Begins the description with `phrase`, of something like "wage against age and schooling".
pub fn set_subject(builder: &mut FigureBuilder, phrase: &Phrase, plots: &[PlotData]) {
    let listed = |names: IndexSet<&str>| builder.words.list(names);
    let x = listed(plots.iter().map(|plot| plot.x.alt_name()).collect());
    let y = listed(plots.iter().map(|plot| plot.y.alt_name()).collect());
    builder.set_subject(phrase, &builder.words.fill(say::AGAINST, &[("y", &y), ("x", &x)]));
}

/// Like [`set_subject`], of something like "mean wage by region", whichever axis has the groups.
pub fn set_subject_by_group(builder: &mut FigureBuilder, phrase: &Phrase, plots: &[PlotData]) {
    let [groups, values] = [true, false].map(|has_levels| {
        let all = plots.iter().flat_map(|plot| [&plot.x, &plot.y]);
        let names = all.filter(|quantity| quantity.axis.scale.has_levels() == has_levels).map(Quantity::alt_name);
        builder.words.list(names.collect::<IndexSet<_>>())
    });
    let by_group = builder.words.fill(say::BY_GROUP, &[("y", &values), ("x", &groups)]);
    builder.set_subject(phrase, if groups.is_empty() { &values } else { &by_group });
}

/// One for each `y` and `x`. Where either is not given, the first model implies it.
pub fn plot_data(
    builder: &mut FigureBuilder,
    frame: &Arc<Frame>,
    models: &[Arc<Model>],
    title: &Rich,
) -> Result<Vec<PlotData>> {
    let xs = match models.first().filter(|_| !keys::X.is_in(builder.body)) {
        Some(model) => {
            let (x, second) = implied_variables(model)?;
            builder.implied_color = second.filter(|_| models.len() == 1 && !keys::FACET.is_in(builder.body));
            vec![x]
        }
        None => builder.required_exprs(0)?,
    };
    let ys = match models.first().filter(|_| !keys::Y.is_in(builder.body)) {
        Some(model) => vec![detached(&model.spec.formula.regressand)],
        None => builder.required_exprs(1)?,
    };
    builder.require_room((xs.len() * ys.len()) as f64)?;
    // A model is drawn over the values that it was fitted on.
    let quantity = |side, expr: &Expr| match side == 0 && models.is_empty() {
        true => Quantity::along_time(builder, expr, frame),
        false => Quantity::of(builder, side, expr, frame),
    };
    let quantities = |side, exprs: &[Expr]| builder.context.all(exprs.iter().map(|expr| quantity(side, expr)));
    let (xs, ys) = (quantities(0, &xs), quantities(1, &ys));
    let (xs, ys) = (xs?, ys?);
    let plot = |x: &Quantity, y: &Quantity| PlotData {
        title: title.clone(),
        frame: frame.clone(),
        x: x.clone(),
        y: y.clone(),
    };
    Ok(ys.iter().flat_map(|y| xs.iter().map(|x| plot(x, y))).collect())
}

/// Adds the panels of each plot: the marks that `add_marks` makes, under any fitted lines.
pub fn draw(
    builder: &mut FigureBuilder,
    plots: &[PlotData],
    models: &[Arc<Model>],
    add_marks: impl Fn(&mut FigureBuilder, &PlotData, Color) -> Result<FacetMarks>,
) -> Result<()> {
    let mut sweeps: Vec<Vec<Sweep>> = plots.iter().map(|_| Vec::new()).collect();
    // A model is drawn in each panel whose axes it fits, and must fit one.
    for model in models {
        let attempts: Vec<Result<Sweep>> = plots.iter().map(|plot| Sweep::new(builder, model, plot, &[])).collect();
        if let Some(Err(error)) = attempts.first().filter(|_| attempts.iter().all(Result::is_err)) {
            return Err(error.clone().at(builder.models_span()));
        }
        sweeps.iter_mut().zip(attempts).for_each(|(sweeps, attempt)| sweeps.extend(attempt));
    }
    for (plot, sweeps) in plots.iter().zip(&mut sweeps) {
        let mut panels = add_marks(builder, plot, if models.len() > 1 { Color::Muted } else { Color::Series(0) })?;
        for sweep in sweeps {
            fitted::add_model(builder, sweep, models, plot, &mut panels)?;
        }
        for (facet, mut marks) in panels {
            trend::add_trends(builder, plot, &facet, &mut marks)?;
            let source = PanelRows::new(plot.frame.take(facet.rows()), Some(plot.x.expr.clone()));
            builder.add_panel(facet.title, [plot.x.axis.clone(), plot.y.axis.clone()], marks, source);
        }
    }
    Ok(())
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
    Ok(PlotData { title: Rich::default(), frame: plot.frame.clone(), x, y })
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

/// A point for each bin of about as many rows as the next. Rows with the same `x` stay together.
fn bin_means(builder: &mut FigureBuilder, plot: &PlotData, color: Color) -> Result<FacetMarks> {
    let bins = keys::BINS.field(builder.body).map(|field| keys::count_up_to(field, 1000)).transpose()?.unwrap_or(20);
    plot.y.require_numbers("a mean")?;
    let facets = builder.facets(&plot.title, &plot.frame, &[&plot.x, &plot.y], Geom::Estimates)?;
    let (mut panels, mut has_bins) = (Vec::new(), false);
    for facet in facets {
        let mut marks = Vec::new();
        for group in &facet.groups {
            let few = distinct(plot.x.at(&group.rows), if plot.x.axis.scale.has_levels() { usize::MAX } else { bins });
            let means = means(plot.points(&group.rows), if few.is_some() { group.rows.len() } else { bins });
            let subject = builder.for_group(builder.words.get(say::THE_MEAN), &facet.title, group.series);
            alt::describe_shape(builder, &subject, means.iter().map(|mean| mean[1]), &plot.y.axis);
            has_bins |= few.is_none();
            marks.push(Mark::new(Geom::Estimates, group.style(color), means));
        }
        panels.push((facet, marks));
    }
    builder.note(
        if has_bins { say::MEANS_IN_BINS } else { say::MEANS_AT_VALUES },
        &[("bins", &bins), ("x", &plot.x.name)],
    );
    Ok(panels)
}

fn means(mut points: Vec<Point>, bins: usize) -> Vec<Point> {
    points.sort_by(|left, right| left[0].total_cmp(&right[0]));
    let (mut means, mut start) = (Vec::new(), 0);
    while start < points.len() {
        let bin = start * bins / points.len();
        let last = points[((bin + 1) * points.len()).div_ceil(bins) - 1][0];
        let end = points.partition_point(|point| point[0] <= last);
        means.push([0, 1].map(|side| mean(&points[start..end].iter().map(|point| point[side]).collect::<Vec<_>>())));
        start = end;
    }
    means
}
