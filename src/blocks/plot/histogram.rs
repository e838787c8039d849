//! Histograms, with a normal curve to compare.

use std::sync::Arc;

use super::alt;
use super::bins::{self, Bins};
use super::builder::{FigureBuilder, PanelRows};
use super::data::Facet;
use super::keys;
use super::quantity::Quantity;
use crate::diagnostic::{Code, Result};
use crate::document::body::Field;
use crate::estimate::normal_density;
use crate::exhibit::figure::{Color, Geom, Mark, Point, Scale, Style, extent};
use crate::exhibit::{Rich, number};
use crate::expr::statistics::{mean, quantile, standard_deviation};
use crate::frame::Frame;
use crate::syntax::Expr;
use crate::words::plots as say;

#[derive(Clone, Copy, PartialEq)]
enum Height {
    Count,
    Share,
    Density,
}

const HEIGHTS: [(&str, Height); 3] = [("count", Height::Count), ("share", Height::Share), ("density", Height::Density)];

/// The rows of one panel.
pub struct Sample {
    frame: Arc<Frame>,
    x: Quantity,
    facet: Facet,
    geom: Geom,
}

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let exprs = builder.required_exprs(0)?;
    builder.require_room(exprs.len() as f64)?;
    builder.is_free[1] |= exprs.len() > 1 && !keys::SCALES.is_in(builder.body);
    let mut names = Vec::new();
    for expr in &exprs {
        let samples = samples(builder, &Rich::default(), &frame, expr)?;
        names.push(samples[0].x.alt_name().to_owned());
        add_panels(builder, &samples)?;
    }
    builder.set_subject(say::HISTOGRAM, &builder.words.list(&names));
    Ok(())
}

pub fn samples(builder: &mut FigureBuilder, title: &Rich, frame: &Arc<Frame>, expr: &Expr) -> Result<Vec<Sample>> {
    let x = Quantity::of(builder, 0, expr, frame)?;
    // Filled bars on top of each other would mix into colours that the legend does not have.
    let geom = if builder.color()?.is_some() && !x.axis.scale.has_levels() { Geom::Steps } else { Geom::Bars };
    let facets = builder.facets(title, frame, &[&x], geom.clone())?;
    Ok(facets
        .into_iter()
        .map(|facet| Sample { frame: frame.clone(), x: x.clone(), facet, geom: geom.clone() })
        .collect())
}

impl Sample {
    /// On the scale where bins are equally wide.
    fn scaled_values(&self, rows: &[u32]) -> Vec<f64> {
        self.x.at(rows).map(|value| self.x.axis.scale.forward(value)).collect()
    }
}

/// Samples of one variable share their bins, unless their axes differ or densities make them comparable anyway.
pub fn add_panels(builder: &mut FigureBuilder, samples: &[Sample]) -> Result<()> {
    let normal = keys::NORMAL.field(builder.body).filter(|field| field.flag() != Ok(false));
    let usual = if builder.flag(&keys::DENSITY, normal.is_some() || builder.prefers_density)? {
        Height::Density
    } else {
        Height::Count
    };
    let choice =
        |field: &Field| field.choice(&HEIGHTS).map_err(|error| error.hint("a histogram shows the values of `x`"));
    let height = keys::Y.field(builder.body).map(choice).transpose()?.unwrap_or(usual);
    let title = builder.words.get(match height {
        Height::Count => say::COUNT,
        Height::Share => say::SHARE,
        Height::Density => say::DENSITY,
    });
    let up = builder.axis(1, title.into(), if height == Height::Count { Scale::Whole } else { Scale::Linear })?;
    let is_shared = builder.is_sequence || (!builder.is_free[0] && height != Height::Density);
    for family in samples.chunks(if is_shared { samples.len().max(1) } else { 1 }) {
        let values: Vec<Vec<f64>> = family.iter().map(|sample| sample.scaled_values(&sample.facet.rows())).collect();
        let series = family.iter().map(|sample| sample.facet.groups.len()).sum();
        let bins = bins::choose(builder, &values, series, &family[0].x.axis.scale, &family[0].frame)?;
        for sample in family {
            let mut marks = Vec::new();
            for group in &sample.facet.groups {
                let values = sample.scaled_values(&group.rows);
                let unit = match height {
                    Height::Count => 1.0,
                    Height::Share => 1.0 / values.len() as f64,
                    Height::Density => 1.0 / (values.len() as f64 * bins.width),
                };
                let style = group.style(Color::Series(0));
                let heights = Heights {
                    counts: bins.counts(&values),
                    unit,
                    floor: if builder.logs[1] { unit / 2.0 } else { 0.0 },
                };
                let scale = &sample.x.axis.scale;
                let points = match sample.geom {
                    Geom::Steps => heights.outline(bins, scale),
                    _ => heights.bars(bins, scale, group.series.unwrap_or(0), builder.colors.entries.len().max(1)),
                };
                marks.push(Mark::new(sample.geom.clone(), style, points));
                if let Some(field) = normal {
                    let area = unit * values.len() as f64 * bins.width;
                    marks.extend(normal_curve(builder, field, sample, &values, area, group.style(Color::Series(1)))?);
                }
                describe(builder, sample, group.series, &group.rows);
            }
            let source = PanelRows::new(sample.frame.take(sample.facet.rows()), Some(sample.x.expr.clone()));
            builder.add_panel(sample.facet.title.clone(), [sample.x.axis.clone(), up.clone()], marks, source);
        }
    }
    Ok(())
}

fn describe(builder: &mut FigureBuilder, sample: &Sample, series: Option<usize>, rows: &[u32]) {
    let (x, mut values) = (&sample.x, sample.x.at(rows).collect::<Vec<f64>>());
    let subject = builder.for_group(x.alt_name(), &sample.facet.title, series);
    let rows = builder.counted(rows.len(), &sample.frame);
    if let Scale::Levels(levels) = &x.axis.scale {
        let mode = levels.iter().max_by_key(|(level, _)| values.iter().filter(|value| *value == level).count());
        let level = mode.map_or(String::new(), |(_, name)| name.plain());
        return builder.describe(say::MOST_OFTEN, &[("subject", &subject), ("level", &level), ("rows", &rows)]);
    }
    let range = alt::range(extent(values.iter().copied()).unwrap_or_default(), &x.axis, builder.words);
    let median = alt::value(quantile(&mut values, 0.5), &x.axis);
    builder
        .describe(say::DISTRIBUTION, &[("subject", &subject), ("range", &range), ("median", &median), ("rows", &rows)]);
}

/// One series' height in each bin.
struct Heights {
    counts: Vec<usize>,
    /// The height of one row.
    unit: f64,
    /// What bars stand on. A log axis has no zero.
    floor: f64,
}

impl Heights {
    /// Opposite corners. The bars of a level stand apart from other levels', and side by side for its series.
    fn bars(&self, bins: Bins, scale: &Scale, series: usize, series_count: usize) -> Vec<Point> {
        let edges = match scale.has_levels() {
            true => [0.0, 1.0].map(|edge| 0.1 + 0.8 / series_count as f64 * (series as f64 + edge)),
            false => [0.0, 1.0],
        };
        let corners = |(bin, count): (usize, &usize)| {
            let [left, right] = edges.map(|edge| scale.back(bins.edge(bin as f64 + edge)));
            [[left, self.floor], [right, *count as f64 * self.unit]]
        };
        self.counts.iter().enumerate().filter(|(_, count)| **count > 0).flat_map(corners).collect()
    }

    /// A line along the tops of the bars, from the first that has rows to the last.
    fn outline(&self, bins: Bins, scale: &Scale) -> Vec<Point> {
        let first = self.counts.iter().position(|count| *count > 0).unwrap_or(0);
        let end = self.counts.iter().rposition(|count| *count > 0).map_or(0, |last| last + 1);
        let top = |bin: Option<usize>| match bin.and_then(|bin| self.counts.get(bin)) {
            Some(count) if *count > 0 => *count as f64 * self.unit,
            _ => self.floor,
        };
        let step =
            |edge: usize| [edge.checked_sub(1), Some(edge)].map(|bin| [scale.back(bins.edge(edge as f64)), top(bin)]);
        (first..=end).flat_map(step).collect()
    }
}

/// A curve with that area under it: of the sample's mean and standard deviation, or of those given.
fn normal_curve(
    builder: &mut FigureBuilder,
    field: &Field,
    sample: &Sample,
    values: &[f64],
    area: f64,
    style: Style,
) -> Result<Option<Mark>> {
    sample.x.require_numbers("`normal`")?;
    let [middle, spread] = if field.flag().is_ok() {
        builder.note(if builder.logs[0] { say::NORMAL_OF_LOGS } else { say::NORMAL_OF_SAMPLE }, &[]);
        [mean(values), standard_deviation(values)]
    } else {
        let given = parameters(builder, field, &sample.frame.take(sample.facet.rows()))?;
        let [middle, spread] = given.map(number::plain);
        // Parameters that call a function may differ between panels.
        let panel = if field.source().contains('(') { &sample.facet.title } else { &Rich::default() };
        let subject = builder.for_group(builder.words.get(say::THE_CURVE), panel, None);
        builder.note(say::NORMAL_GIVEN, &[("subject", &subject), ("mean", &middle), ("sd", &spread)]);
        given
    };
    let Some([low, high]) = extent(values.iter().copied()).filter(|_| spread > 0.0) else { return Ok(None) };
    let ends = [low.min(middle - 3.0 * spread), high.max(middle + 3.0 * spread)];
    // Fine steps near the peak, however long the tails.
    let mut steps = Scale::Linear.steps([ends[0].max(middle - 5.0 * spread), ends[1].min(middle + 5.0 * spread)], 161);
    steps.insert(0, ends[0]);
    steps.push(ends[1]);
    let lowest = if builder.logs[1] { area / values.len() as f64 / spread / 50.0 } else { 0.0 };
    let points =
        steps.iter().map(|x| [sample.x.axis.scale.back(*x), area * normal_density((x - middle) / spread) / spread]);
    Ok(Some(Mark::new(Geom::Curve, style, points.filter(|point| point[1] >= lowest).collect())))
}

fn parameters(builder: &FigureBuilder, field: &Field, frame: &Frame) -> Result<[f64; 2]> {
    let refusal = Code::Plot.error("`normal` takes `true`, or a mean and a standard deviation above 0").at(field.span);
    let refusal = refusal.hint("write `normal: [0, 1]` or `normal: { mean: 0, sd: 1 }`");
    let [middle, spread] = keys::two_parts(&keys::NORMAL, [&keys::MEAN, &keys::SD], field, refusal.clone())?;
    let [middle, spread] = [builder.number(&middle, frame)?, builder.number(&spread, frame)?];
    if middle.abs() < 1e150 && (1e-150..1e150).contains(&spread) { Ok([middle, spread]) } else { Err(refusal) }
}
