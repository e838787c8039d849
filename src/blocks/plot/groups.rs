//! Bars and boxes: a summary of `y` for each group of `x`.

use std::sync::Arc;

use indexmap::IndexSet;

use super::alt;
use super::builder::FigureBuilder;
use super::data::{Group, PlotData, joined};
use super::intervals::Ends;
use super::keys::{self, STATISTICS, Statistic};
use super::layer::{Datum, Shape, Slot};
use super::quantity::Quantity;
use super::xy::{FacetMarks, draw_either_way};
use crate::diagnostic::{At, Code, Result};
use crate::estimate::Reference;
use crate::exhibit::Rich;
use crate::exhibit::figure::{Axis, BREAK, Color, Geom, Mark, Scale, Style};
use crate::expr::statistics::{mean, quantile, standard_deviation, sum};
use crate::frame::Frame;
use crate::syntax::{Expr, ExprKind};
use crate::words::{Phrase, plots as say};

/// A plot for each `y` and `x`. Where both are numbers, the values of `x` are the groups.
fn grouped(builder: &FigureBuilder, frame: &Arc<Frame>, xs: &[Expr], ys: &[Expr]) -> Result<Vec<PlotData>> {
    builder.require_room((xs.len() * ys.len()) as f64)?;
    let plot = |x: &Expr, y: &Expr| {
        let (mut across, up) = (Quantity::of(builder, 0, x, frame)?, Quantity::of(builder, 1, y, frame)?);
        if up.levels.is_none() {
            across = as_groups(builder, 0, across, frame)?;
        }
        Ok(PlotData::new(frame, across, up))
    };
    ys.iter().flat_map(|y| xs.iter().map(move |x| plot(x, y))).collect()
}

fn as_groups(builder: &FigureBuilder, side: usize, quantity: Quantity, frame: &Frame) -> Result<Quantity> {
    if quantity.axis.scale.has_levels() {
        Ok(quantity)
    } else {
        Quantity::as_levels(builder, side, &quantity.expr, frame)
    }
}

/// Begins the description with `phrase`, of something like "mean wage by region", whichever axis has the groups.
fn set_subject_by_group(builder: &mut FigureBuilder, phrase: &Phrase, plots: &[PlotData]) {
    let [groups, values] = [true, false].map(|has_levels| {
        let all = plots.iter().flat_map(|plot| [&plot.x, &plot.y]);
        let names = all.filter(|quantity| quantity.axis.scale.has_levels() == has_levels).map(Quantity::alt_name);
        builder.words.list(names.collect::<IndexSet<_>>())
    });
    let by_group = builder.words.fill(say::BY_GROUP, &[("y", &values), ("x", &groups)]);
    builder.set_subject(phrase, if groups.is_empty() { &values } else { &by_group });
}

/// The rows of a series at each level of `x`.
fn cells(plot: &PlotData, group: &Group) -> Vec<(f64, Vec<u32>)> {
    let level = |row: &u32| plot.x.values[*row as usize];
    let mut rows = group.rows.clone();
    rows.sort_by(|left, right| level(left).total_cmp(&level(right)));
    rows.chunk_by(|left, right| level(left) == level(right)).map(|rows| (level(&rows[0]), rows.to_vec())).collect()
}

pub fn bars(builder: &mut FigureBuilder) -> Result<()> {
    if let Some(field) = keys::LOG.field(builder.body).filter(|_| builder.logs.contains(&true)) {
        let error = Code::Plot.error("bars start at zero, which a log axis cannot show").at(field.span);
        return Err(error.hint("use `kind: binned` or `kind: box`"));
    }
    let frame = builder.rows(&builder.models()?)?;
    let mut statistic = keys::STAT.get(builder.body)?;
    let mut sides = [builder.axis_exprs(0)?, builder.axis_exprs(1)?];
    for expr in sides.iter_mut().flatten() {
        *expr = without_statistic(builder, expr, &frame, &mut statistic)?;
    }
    let is_count = sides.iter().any(Vec::is_empty);
    let statistic = statistic.unwrap_or(if is_count { Statistic::Count } else { Statistic::Mean });
    let mut plots = match &sides {
        [xs, ys] if !is_count => grouped(builder, &frame, xs, ys)?,
        [_, ys] if matches!(statistic, Statistic::Count | Statistic::Share) => {
            let side = usize::from(!ys.is_empty());
            builder
                .required_exprs(side)?
                .iter()
                .map(|expr| counted(builder, side, expr, &frame))
                .collect::<Result<_>>()?
        }
        [xs, _] => return builder.required_exprs(usize::from(!xs.is_empty())).map(drop),
    };
    for plot in &mut plots {
        let is_flat = !plot.x.axis.scale.has_levels();
        let is_summary = has_repeats(builder, if is_flat { [&plot.y, &plot.x] } else { [&plot.x, &plot.y] }, &frame)?;
        retitle(builder, if is_flat { &mut plot.x } else { &mut plot.y }, statistic, is_summary);
    }
    set_subject_by_group(builder, say::BAR_CHART, &plots);
    draw_either_way(builder, plots, |builder, plot| bar_marks(builder, plot, statistic))
}

/// `mean(wage)` is `wage`, with the mean as the statistic. Any other summary would give every bar the same height.
fn without_statistic(
    builder: &FigureBuilder,
    expr: &Expr,
    frame: &Frame,
    statistic: &mut Option<Statistic>,
) -> Result<Expr> {
    if let ExprKind::Call(function, arguments) = &expr.kind
        && let [first, rest @ ..] = &arguments[..]
        && rest.iter().all(|argument| argument.name.as_deref() == Some("na.rm"))
        && let Some((_, named)) = STATISTICS.iter().find(|(name, _)| *name == &**function)
    {
        if statistic.replace(*named).is_some_and(|other| other != *named) {
            return Err(Code::ConflictingKeys.error("the bars of one figure show one statistic").at(expr.span));
        }
        return Ok(first.value.clone());
    }
    if frame.row_count() > 1 && builder.env(frame).evaluate(expr)?.into_column().at(expr.span)?.len() == 1 {
        let error = Code::Plot.error(format!("`{expr}` is one value for all the bars")).at(expr.span);
        return Err(
            error.hint("name a column, and choose its summary with `stat`; or compute it in an `aggregate` step")
        );
    }
    Ok(expr.clone())
}

/// A plot of groups alone, which lie along the axis of that side.
fn counted(builder: &FigureBuilder, side: usize, expr: &Expr, frame: &Arc<Frame>) -> Result<PlotData> {
    let groups = as_groups(builder, side, Quantity::of(builder, side, expr, frame)?, frame)?;
    let ones = Quantity::computed(builder, 1 - side, String::new(), Arc::new(vec![1.0; frame.row_count()]))?;
    let [x, y] = if side == 0 { [groups, ones] } else { [ones, groups] };
    Ok(PlotData::new(frame, x, y))
}

/// Whether some bar stands for several rows.
fn has_repeats(builder: &mut FigureBuilder, [groups, heights]: [&Quantity; 2], frame: &Arc<Frame>) -> Result<bool> {
    let facets = builder.facets(&Rich::default(), frame, &[groups, heights], Geom::Bars)?;
    let repeats = |group: &Group| {
        let mut seen = rustc_hash::FxHashSet::default();
        !groups.at(&group.rows).all(|level| seen.insert(level.to_bits()))
    };
    Ok(facets.iter().flat_map(|facet| &facet.groups).any(repeats))
}

/// Names the heights after their statistic, unless each is just the value of one row.
fn retitle(builder: &FigureBuilder, heights: &mut Quantity, statistic: Statistic, is_summary: bool) {
    let phrase = match statistic {
        Statistic::Count => say::COUNT,
        Statistic::Share => say::SHARE,
        Statistic::Sd => say::SD_OF,
        _ if !is_summary => return,
        Statistic::Mean => say::MEAN_OF,
        Statistic::Median => say::MEDIAN_OF,
        Statistic::Sum => say::SUM_OF,
    };
    heights.given_title.get_or_insert(builder.words.fill(phrase, &[("y", &heights.name)]));
    let title = builder.words.fill(phrase, &[("y", &heights.axis.title.plain())]);
    heights.axis =
        Axis::new(Rich::text(title), if statistic == Statistic::Count { Scale::Whole } else { Scale::Linear });
}

fn bar_marks(builder: &mut FigureBuilder, plot: &PlotData, statistic: Statistic) -> Result<FacetMarks> {
    plot.y.require_numbers("a bar")?;
    let is_given = keys::LOW.is_in(builder.body) || keys::HIGH.is_in(builder.body);
    let given = if is_given { Some(Ends::read(builder, plot)?) } else { None };
    let has_intervals = builder.flag(&keys::BAND, true)?;
    let level = keys::LEVEL.value(builder.body)?;
    let mut panels = Vec::new();
    for facet in builder.facets(&plot.title, &plot.frame, &[&plot.x, &plot.y], Geom::Bars)? {
        let mut layers = Vec::new();
        for group in &facet.groups {
            let bar = |(x, rows): (f64, Vec<u32>)| {
                let mut values: Vec<f64> = plot.y.at(&rows).collect();
                let count = values.len() as f64;
                let y = match statistic {
                    Statistic::Mean => mean(&values),
                    Statistic::Median => quantile(&mut values, 0.5),
                    Statistic::Sum => sum(&values),
                    Statistic::Sd => standard_deviation(&values),
                    Statistic::Count => count,
                    Statistic::Share => count / group.rows.len() as f64,
                };
                let interval = match (&given, &rows[..]) {
                    (Some(ends), [row]) => ends.of(*row, plot)?,
                    (Some(_), _) => {
                        let message =
                            format!("`{}` has several rows, and so several intervals", alt::value(x, &plot.x.axis));
                        let hint =
                            "`low` and `high` need one row for each bar; without them, a mean gets its own interval";
                        return Err(Code::Plot.error(message).at(plot.x.expr.span).hint(hint));
                    }
                    (None, [_, _, ..]) if statistic == Statistic::Mean => {
                        let error = standard_deviation(&values) / count.sqrt();
                        let reach = Reference::Student(count - 1.0).critical_value(level) * error;
                        Some([y - reach, y + reach])
                    }
                    (None, _) => None,
                };
                Ok(Datum { x, y, interval: interval.filter(|_| has_intervals) })
            };
            let bars = cells(plot, group).into_iter().map(bar).collect::<Result<_>>()?;
            let layer = builder.layer_of(group.series, Shape::Bars, bars);
            layers.push(if is_given { layer } else { layer.at_level(level) });
        }
        builder.describe_layers(&layers, plot.y.alt_name(), &facet.title, [&plot.x.axis, &plot.y.axis]);
        panels.push((facet, builder.layer_marks(&layers, &plot.x.axis.scale)?));
    }
    Ok(panels)
}

pub fn boxes(builder: &mut FigureBuilder) -> Result<()> {
    let frame = builder.rows(&builder.models()?)?;
    let (xs, ys) = (builder.axis_exprs(0)?, builder.axis_exprs(1)?);
    let plots = if xs.is_empty() || ys.is_empty() {
        let side = usize::from(xs.is_empty());
        let exprs = builder.required_exprs(side)?;
        builder.require_room(exprs.len() as f64)?;
        exprs.iter().map(|expr| ungrouped(builder, side, expr, &frame)).collect::<Result<_>>()?
    } else {
        grouped(builder, &frame, &xs, &ys)?
    };
    set_subject_by_group(builder, say::BOX_PLOT, &plots);
    draw_either_way(builder, plots, box_marks)?;
    builder.note(say::BOXES, &[]);
    Ok(())
}

/// A plot of values alone, which lie along the axis of that side.
fn ungrouped(builder: &FigureBuilder, side: usize, expr: &Expr, frame: &Arc<Frame>) -> Result<PlotData> {
    let values = Quantity::of(builder, side, expr, frame)?;
    values.require_numbers("a box")?;
    let mut all = Quantity::computed(builder, 1 - side, String::new(), Arc::new(vec![0.0; frame.row_count()]))?;
    all.axis.scale = Scale::Levels(vec![(0.0, Rich::default())]);
    let [x, y] = if side == 0 { [values, all] } else { [all, values] };
    Ok(PlotData::new(frame, x, y))
}

fn box_marks(builder: &mut FigureBuilder, plot: &PlotData) -> Result<FacetMarks> {
    plot.y.require_numbers("a box")?;
    let scale = &plot.x.axis.scale;
    let mut panels = Vec::new();
    for facet in builder.facets(&plot.title, &plot.frame, &[&plot.x, &plot.y], Geom::Bars)? {
        let series: Vec<_> = facet.groups.iter().map(|group| (group, cells(plot, group))).collect();
        let levels: Vec<f64> = series.iter().flat_map(|(_, cells)| cells).map(|(level, _)| *level).collect();
        let is_shared = (1..levels.len()).any(|index| levels[..index].contains(&levels[index]));
        let mut marks = Vec::new();
        for (group, cells) in series {
            let mut slot = Slot { gap: scale.level_gap(), ..Slot::WHOLE };
            if let Some(index) = group.series.filter(|_| is_shared) {
                (slot.index, slot.count) = (index, builder.colors.entries.len());
            }
            let [mut boxes, mut medians, mut whiskers, mut outliers] = [const { Vec::new() }; 4];
            for (x, rows) in cells {
                let mut values: Vec<f64> = plot.y.at(&rows).collect();
                values.sort_unstable_by(f64::total_cmp);
                let [least, lower, median, upper, most] = box_numbers(&values);
                let ([left, right], middle) = (slot.sides(x, 0.8, scale), slot.middle(x, slot.bar_width(), scale));
                boxes.extend([[left, lower], [right, upper]]);
                medians.extend([[left, median], [right, median], BREAK]);
                whiskers.extend([[middle, least], [middle, lower], BREAK, [middle, upper], [middle, most], BREAK]);
                outliers.extend(values.iter().filter(|y| **y < least || **y > most).map(|y| [middle, *y]));
                let panel = joined(facet.title.clone(), alt::value(x, &plot.x.axis));
                let subject = builder.for_group(plot.y.alt_name(), &panel, group.series);
                let [median, low, high] = [median, lower, upper].map(|value| alt::value(value, &plot.y.axis));
                builder
                    .describe(say::BOX, &[("subject", &subject), ("median", &median), ("low", &low), ("high", &high)]);
            }
            let style = group.style(Color::Series(0));
            marks.extend([
                Mark::new(Geom::Bars, style, boxes),
                Mark::new(Geom::Curve, Style::plain(style.color), medians),
                Mark::new(Geom::Whiskers, style, whiskers),
                Mark::new(Geom::Dots, style, outliers),
            ]);
        }
        panels.push((facet, marks));
    }
    Ok(panels)
}

/// The ends of the whiskers, Tukey's hinges and the median of ascending values, from low to high.
fn box_numbers(sorted: &[f64]) -> [f64; 5] {
    let median = |values: &[f64]| (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0;
    // The middle value of an odd number belongs to both halves.
    let [lower, upper] = [&sorted[..sorted.len().div_ceil(2)], &sorted[sorted.len() / 2..]].map(median);
    let reach = 1.5 * (upper - lower);
    let first = sorted.partition_point(|value| *value < lower - reach);
    let end = sorted.partition_point(|value| *value <= upper + reach);
    [sorted[first], lower, median(sorted), upper, sorted[end - 1]]
}
