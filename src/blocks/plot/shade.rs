//! `shade`: fills under curves or densities, or else the whole height, over stretches of the horizontal axis.

use super::builder::FigureBuilder;
use super::conversion::evaluate_at;
use super::layer::down_to_zero;
use super::markings::{Shade, Stretches, Under};
use super::{alt, keys, positions};
use crate::diagnostic::{Code, Result};
use crate::document::body::Field;
use crate::exhibit::figure::{Axis, Color, Geom, Mark, Point, Style, extent};
use crate::words::plots as say;

const MOST_STRETCHES: usize = 100;

/// It goes under the curves or densities of its own layer, or else under the last curves before it.
pub fn read(builder: &FigureBuilder) -> Result<Option<Shade>> {
    let curves = builder.markings.last_curves.clone();
    let Some(field) = keys::SHADE.field(builder.body) else { return Ok(None) };
    let has_densities = builder.sources.iter().any(|source| !source.outlines.is_empty());
    let under = if has_densities && !keys::CURVE.is_in(builder.body) {
        Under::Densities(builder.sources.iter().map(|source| source.outlines.clone()).collect())
    } else if curves.is_empty() {
        Under::Nothing
    } else {
        Under::Curves(curves)
    };
    let stretches = (0..builder.panels.len()).map(|panel| stretches(builder, panel, field)).collect::<Result<_>>()?;
    Ok(Some(Shade { span: field.span, stretches, under }))
}

fn stretches(builder: &FigureBuilder, panel: usize, field: &Field) -> Result<Stretches> {
    let refusal = |field: &Field| {
        Code::InvalidValue
            .error("`shade` takes two values, the lower first, or a condition")
            .at(field.span)
            .hint("write `[1.96, Inf]`, a list of such pairs, or `abs(x) > 1.96`")
    };
    if !field.is_list() {
        let condition = positions::function(builder, panel, field)?;
        let is_condition = evaluate_at(&condition, &[-1.5, 0.25, 2.5])?
            .iter()
            .all(|value| [0.0, 1.0].contains(value) || value.is_nan());
        return if is_condition && !condition.names().is_empty() {
            Ok(Stretches::Where(condition))
        } else {
            Err(refusal(field))
        };
    }
    let items = field.list()?;
    let pairs = if items.iter().all(Field::is_list) { items } else { vec![field.clone()] };
    let pair = |pair: &Field| {
        let [low, high] = <[Field; 2]>::try_from(pair.list()?).map_err(|_| refusal(pair))?;
        let end = |end: &Field, open: f64| match end.source() {
            "NA" => Ok(open),
            "Inf" => Ok(f64::INFINITY),
            "-Inf" => Ok(f64::NEG_INFINITY),
            _ => positions::one_value(builder, panel, 0, end),
        };
        let ends = [end(&low, f64::NEG_INFINITY)?, end(&high, f64::INFINITY)?];
        if ends[0] <= ends[1] { Ok(ends) } else { Err(refusal(pair)) }
    };
    pairs.iter().map(pair).collect::<Result<_>>().map(Stretches::Between)
}

impl Stretches {
    /// Those that the axis shows, cut to its ends.
    fn along(&self, axis: &Axis) -> Result<Vec<[f64; 2]>> {
        let [first, last] = extent(axis.range).unwrap_or_default();
        let condition = match self {
            Stretches::Where(condition) => condition,
            Stretches::Between(pairs) => {
                let cut = pairs.iter().map(|[low, high]| [low.max(first), high.min(last)]);
                return Ok(cut.filter(|[low, high]| low <= high).collect());
            }
        };
        let mut xs = axis.scale.steps([first, last], 2001);
        // A condition may hold at one whole number alone.
        xs.extend((0..600).map(|step| first.ceil() + f64::from(step)).take_while(|x| *x < last));
        xs.sort_by(f64::total_cmp);
        let holds: Vec<bool> = evaluate_at(condition, &xs)?.iter().map(|value| *value == 1.0).collect();
        // Each change, as a value where it holds and one where it does not.
        let changes = (1..xs.len()).filter(|index| holds[index - 1] != holds[*index]);
        let mut changes: Vec<[f64; 2]> = changes
            .map(|index| if holds[index] { [xs[index], xs[index - 1]] } else { [xs[index - 1], xs[index]] })
            .collect();
        for _ in 0..if changes.is_empty() { 0 } else { 30 } {
            let middles: Vec<f64> = changes.iter().map(|[inside, outside]| f64::midpoint(*inside, *outside)).collect();
            for ((change, value), middle) in changes.iter_mut().zip(evaluate_at(condition, &middles)?).zip(middles) {
                change[usize::from(value != 1.0)] = middle;
            }
        }
        let mut ends: Vec<f64> = changes.iter().map(|[inside, _]| *inside).collect();
        if holds[0] {
            ends.insert(0, first);
        }
        ends.push(last);
        Ok(ends.chunks_exact(2).map(|pair| [pair[0], pair[1]]).collect())
    }
}

impl Shade {
    /// If so, it is drawn once the vertical range is settled.
    pub fn fills_height(&self) -> bool {
        matches!(self.under, Under::Nothing)
    }

    /// `curves` has each curve's mark in each panel.
    pub fn draw(&self, builder: &mut FigureBuilder, curves: &[Vec<Mark>]) -> Result<()> {
        let mut is_seen = false;
        for (number, stretches) in self.stretches.iter().enumerate() {
            let [across, up] = builder.panels[number].axes.clone();
            let stretches = stretches.along(&across)?;
            if stretches.len() > MOST_STRETCHES {
                return Err(Code::Limit
                    .error(format!("a panel can shade at most {MOST_STRETCHES} stretches"))
                    .at(self.span));
            }
            if !self.fills_height() && !up.scale.can_show(0.0) {
                return Err(Code::Plot
                    .error("shading reaches down to zero, which a log axis cannot show")
                    .at(self.span));
            }
            let outlines: Vec<&Mark> = match &self.under {
                Under::Curves(indices) => curves[indices.clone()].iter().map(|marks| &marks[number]).collect(),
                Under::Densities(marks) => marks[number].iter().collect(),
                Under::Nothing => Vec::new(),
            };
            let has_bars = !outlines.is_empty() && outlines.iter().all(|outline| outline.geom == Geom::Bars);
            let marks = &mut builder.panels[number].marks;
            for &[low, high] in &stretches {
                for outline in &outlines {
                    let areas = areas_under(outline, [low, high]).into_iter();
                    marks.extend(areas.map(|area| Mark::new(Geom::Shade, outline.style, area)));
                }
                if self.fills_height() {
                    let corners =
                        vec![[low, up.range[0]], [low, up.range[1]], [high, up.range[1]], [high, up.range[0]]];
                    marks.push(Mark::new(Geom::Band, Style::plain(Color::Muted), corners));
                }
            }
            if !stretches.is_empty() && !std::mem::replace(&mut is_seen, true) {
                self.describe(builder, &stretches, &across, has_bars);
            }
        }
        if is_seen { Ok(()) } else { Err(Code::Plot.error("this shades nothing between the limits").at(self.span)) }
    }

    fn describe(&self, builder: &mut FigureBuilder, stretches: &[[f64; 2]], axis: &Axis, has_bars: bool) {
        let [first, last] = extent(axis.range).unwrap_or_default();
        // An end that was searched for is exact to about twelve digits.
        let rounded = |end: f64| {
            format!("{:.8e}", if end.abs() < 1e-9 * (last - first) { 0.0 } else { end }).parse().unwrap_or(end)
        };
        let words = builder.words;
        let in_words = |&[low, high]: &[f64; 2]| {
            let [from, to] = if has_bars { [low.ceil(), high.floor()] } else { [low, high].map(rounded) };
            match (low == first, high == last) {
                (true, false) => words.fill(say::BELOW, &[("value", &alt::value(to, axis))]),
                (false, true) => words.fill(say::ABOVE, &[("value", &alt::value(from, axis))]),
                _ => alt::range([from, to], axis, words),
            }
        };
        let ranges = words.list(stretches.iter().map(in_words));
        builder.describe(if self.fills_height() { say::SHADED } else { say::SHADED_UNDER }, &[("ranges", &ranges)]);
    }
}

/// The outlines of what lies between a curve, or the tops of bars, and zero.
fn areas_under(mark: &Mark, [low, high]: [f64; 2]) -> Vec<Vec<Point>> {
    if mark.geom == Geom::Bars {
        let bars = mark
            .points
            .chunks_exact(2)
            .filter(|bar| (low..=high).contains(&f64::midpoint(bar[0][0], bar[1][0]).round()));
        return bars.map(|bar| down_to_zero(&[[bar[0][0], bar[1][1]], bar[1]])).collect();
    }
    let cut = |run: &[Point]| {
        let mut kept = Vec::new();
        for pair in run.windows(2).filter(|pair| pair[1][0] > low && pair[0][0] < high) {
            let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
            kept.extend([x0.max(low), x1.min(high)].map(|x| [x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)]));
        }
        down_to_zero(&kept)
    };
    mark.points.split(|point| !point[1].is_finite()).map(cut).filter(|area| !area.is_empty()).collect()
}
