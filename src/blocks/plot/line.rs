//! Lines through data, from left to right.

use super::alt;
use super::builder::FigureBuilder;
use super::data::PlotData;
use super::keys;
use super::quantity::Split;
use super::xy::{self, FacetMarks};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::{BREAK, Color, Geom, Mark, Point};
use crate::frame::MISSING_CODE;
use crate::words::plots as say;

const MOST_GROUPS: usize = 500;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let plots = xy::series_data(builder, &frame, &models)?;
    xy::set_subject(builder, say::LINE_CHART, &plots);
    xy::draw(builder, &plots, &models, traces)?;
    if keys::OVERLAY.value(builder.body)? {
        plots.iter().try_for_each(|plot| plot.y.require_numbers("`overlay`"))?;
        builder.overlay(1)?;
    }
    Ok(())
}

fn traces(builder: &mut FigureBuilder, plot: &PlotData, color: Color) -> Result<FacetMarks> {
    let group = keys::GROUP.get(builder.body)?;
    let split = group.map(|expr| Split::of(builder, &expr, &plot.frame, MOST_GROUPS, "`group`")).transpose()?;
    let has_points = keys::POINTS.value(builder.body)?;
    let facets = builder.facets(&plot.title, &plot.frame, &[&plot.x], Geom::Trace)?;
    let mut panels = Vec::new();
    let mut gaps = 0;
    for facet in facets {
        let mut marks = Vec::new();
        for group in &facet.groups {
            let member = |row: &u32| split.as_ref().map_or(0, |split| split.codes[*row as usize]);
            let mut rows = group.rows.clone();
            rows.sort_by(|a, b| {
                member(a).cmp(&member(b)).then(plot.x.values[*a as usize].total_cmp(&plot.x.values[*b as usize]))
            });
            for rows in rows.chunk_by(|a, b| member(a) == member(b)) {
                let is_shown = |point: &Point| plot.y.axis.scale.can_show(point[1]) && member(&rows[0]) != MISSING_CODE;
                let points: Vec<Point> =
                    plot.points(rows).into_iter().map(|point| if is_shown(&point) { point } else { BREAK }).collect();
                gaps += points.iter().filter(|point| point[1].is_nan()).count();
                warn_of_repeats(builder, plot, &points);
                if split.is_none() {
                    let subject = builder.words.fill(say::THE_LINE_OF, &[("y", &plot.y.alt_name())]);
                    let subject = builder.for_group(&subject, &facet.title, group.series);
                    alt::describe_shape(builder, &subject, points.iter().map(|point| point[1]), &plot.y.axis);
                }
                // A value between two gaps would otherwise not show.
                let dotted = points.split(|point| point[1].is_nan()).filter(|run| has_points || run.len() == 1);
                let dots: Vec<Point> = dotted.flatten().copied().collect();
                if !dots.is_empty() {
                    marks.push(Mark::new(Geom::Dots, group.style(color), dots));
                }
                marks.push(Mark::new(Geom::Trace, group.style(color), points));
            }
            if has_points && let Some(series) = group.series {
                builder.add_to_swatch(series, Geom::Dots);
            }
        }
        panels.push((facet, marks));
    }
    let what = if builder.logs[1] { "missing, zero or negative" } else { "missing" };
    if gaps == panels.iter().map(|(facet, _)| facet.rows().len()).sum::<usize>() {
        let y = &plot.y.expr;
        return Err(Code::Plot.error(format!("there is nothing to plot: `{y}` is always {what}")).at(y.span));
    }
    if gaps > 0 {
        let phrase = if builder.logs[1] { say::GAPS_ON_LOG } else { say::GAPS };
        builder.note(phrase, &[("rows", &builder.counted(gaps, &plot.frame)), ("y", &plot.y.name)]);
    }
    if let Some(split) = split {
        builder.describe(say::LINE_FOR_EACH, &[("name", &split.name)]);
    }
    Ok(panels)
}

/// Several values at one `x` nearly always mean that the rows of several lines were joined.
pub fn warn_of_repeats(builder: &mut FigureBuilder, plot: &PlotData, points: &[Point]) {
    let Some(pair) = points.windows(2).find(|pair| pair[0][0] == pair[1][0] && pair[0][1] != pair[1][1]) else {
        return;
    };
    if !std::mem::replace(&mut builder.has_warned_of_repeats, true) {
        let (x, value) = (&plot.x.expr, alt::value(pair[0][0], &plot.x.axis));
        let warning =
            Code::TangledLine.warning(format!("one line has several values where `{x}` is {value}")).at(x.span);
        let hint = "name what tells the lines apart in `color`, `group` or `facet`, or show means with `kind: binned`";
        builder.context.report(warning.hint(hint));
    }
}
