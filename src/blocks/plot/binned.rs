//! The means of `y` in bins of `x`.

use super::builder::FigureBuilder;
use super::data::PlotData;
use super::quantity::distinct;
use super::xy::{self, FacetMarks};
use super::{alt, keys};
use crate::diagnostic::Result;
use crate::exhibit::figure::{Color, Geom, Mark, Point};
use crate::expr::statistics::mean;
use crate::words::plots as say;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    xy::draw_rows(builder, say::BINNED_PLOT, bin_means)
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
