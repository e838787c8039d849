//! `y` with `low` and `high` along `x`, as whiskers or a ribbon.

use super::builder::FigureBuilder;
use super::data::PlotData;
use super::layer::{Datum, Shape};
use super::quantity::Quantity;
use super::xy::{self, FacetMarks};
use super::{keys, line};
use crate::diagnostic::{Code, Result};
use crate::exhibit::figure::Geom;
use crate::exhibit::number;
use crate::words::plots as say;

const MOST_ROWS: usize = 5_000;
/// With more rows than this for each series, whiskers would run together.
const MOST_WHISKERS: usize = 120;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let frame = builder.rows(&builder.models()?)?;
    if frame.row_count() > MOST_ROWS {
        let [rows, most] = [frame.row_count(), MOST_ROWS].map(number::count);
        let error = Code::Limit.error(format!("these are {rows} intervals, and a figure can show at most {most}"));
        return Err(error.hint("keep some with `subset`, or summarise them with an `aggregate` step"));
    }
    let plots = xy::series_data(builder, &frame, &[])?;
    xy::set_subject(builder, say::INTERVAL_PLOT, &plots);
    xy::draw_either_way(builder, plots, intervals)
}

/// The columns of `low` and `high`.
pub struct Ends([Quantity; 2]);

impl Ends {
    pub fn read(builder: &FigureBuilder, plot: &PlotData) -> Result<Ends> {
        let [low, high] = [keys::LOW, keys::HIGH].map(|key| -> Result<Quantity> {
            let end = Quantity::of(builder, 1, &key.value(builder.body)?, &plot.frame)?;
            end.require_numbers(&format!("`{}`", key.name()))?;
            Ok(end)
        });
        Ok(Ends([low?, high?]))
    }

    /// A row's interval, unless it lacks an end.
    pub fn of(&self, row: u32, plot: &PlotData) -> Result<Option<[f64; 2]>> {
        let [low, high] = self.0.each_ref().map(|end| end.values[row as usize]);
        let refusal = |message: String| Err(Code::Plot.error(message).at(self.0[0].expr.span));
        let shown = number::plain;
        if low.is_nan() || high.is_nan() {
            Ok(None)
        } else if low > high {
            refusal(format!("`low` is above `high` in one row: {} against {}", shown(low), shown(high)))
        } else if !plot.y.axis.scale.can_show(low) {
            refusal(format!("a log axis cannot show an interval that starts at {}", shown(low)))
        } else {
            Ok(Some([low, high]))
        }
    }
}

fn intervals(builder: &mut FigureBuilder, plot: &PlotData) -> Result<FacetMarks> {
    plot.y.require_numbers("an interval")?;
    let ends = Ends::read(builder, plot)?;
    let mut facets = builder.facets(&plot.title, &plot.frame, &[&plot.x, &plot.y], Geom::Estimates)?;
    let longest = facets.iter().flat_map(|facet| &facet.groups).map(|group| group.rows.len()).max().unwrap_or(0);
    let is_ribbon = builder.flag(&keys::RIBBON, longest > MOST_WHISKERS && !plot.x.axis.scale.has_levels())?;
    if is_ribbon {
        // A row with no `y` breaks the line.
        builder.colors.entries.iter_mut().for_each(|entry| entry.geoms.retain(|geom| *geom != Geom::Estimates));
        facets = builder.facets(&plot.title, &plot.frame, &[&plot.x], Geom::Trace)?;
    }
    let mut panels = Vec::new();
    for facet in facets {
        let mut layers = Vec::new();
        for group in &facet.groups {
            let datum = |row: &u32| {
                let [x, y] = [&plot.x, &plot.y].map(|quantity| quantity.values[*row as usize]);
                Ok(Datum { x, y, interval: ends.of(*row, plot)? })
            };
            let mut data = group.rows.iter().map(datum).collect::<Result<Vec<_>>>()?;
            data.sort_by(|left, right| left.x.total_cmp(&right.x));
            if is_ribbon {
                line::warn_of_repeats(builder, plot, &Vec::from_iter(data.iter().map(|datum| [datum.x, datum.y])));
            }
            layers.push(builder.layer_of(group.series, if is_ribbon { Shape::Line } else { Shape::Estimates }, data));
        }
        builder.describe_layers(&layers, plot.y.alt_name(), &facet.title, [&plot.x.axis, &plot.y.axis]);
        panels.push((facet, builder.layer_marks(&layers, &plot.x.axis.scale)?));
    }
    Ok(panels)
}
