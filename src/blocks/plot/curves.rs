//! Functions of the horizontal axis that are a figure's subject, and not just a reference.

use std::sync::Arc;

use super::builder::{FigureBuilder, PanelRows};
use super::conversion::{ARGUMENT, evaluate_at};
use super::data::joined;
use super::layer::{Datum, Layer, Shape, Slot};
use super::markings::Curve;
use super::{alt, keys, positions};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Map};
use crate::exhibit::figure::{BREAK, Color, Mark, Point, Scale, Style, extent};
use crate::exhibit::{Rich, label};
use crate::expr::statistics::quantile;
use crate::frame::Frame;
use crate::syntax::{Expr, ExprKind};
use crate::words::plots as say;

const STEPS: usize = 2001;
const DENSITIES: [&str; 7] = ["dnorm", "dt", "dchisq", "df", "dunif", "dexp", "dlogis"];
const MASSES: [&str; 2] = ["dbinom", "dpois"];

fn typed(body: &Map) -> Result<Vec<Expr>> {
    let entries = keys::CURVE.field(body).map(|field| positions::entries(field, |_| true)).transpose()?;
    entries.iter().flatten().map(|(_, field)| Field::expr(field)).collect()
}

fn calls(expr: &Expr, functions: &[&str]) -> bool {
    matches!(&expr.without_parens().kind, ExprKind::Call(function, _) if functions.contains(&&**function))
}

/// Whether the body has a curve that is a density.
pub fn has_density(body: &Map) -> bool {
    typed(body).is_ok_and(|exprs| exprs.iter().any(|expr| calls(expr, &DENSITIES) || calls(expr, &MASSES)))
}

/// `kind: curve`: a panel with nothing in it but the curves, which are added last.
pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let field = keys::CURVE.value(builder.body)?;
    let exprs = typed(builder.body)?;
    let first = exprs.first().ok_or_else(|| Code::InvalidValue.error("`curve` is empty").at(field.span))?;
    let frame = match builder.context.implied_data(builder.block, &[])? {
        Some(frame) => builder.context.subset(builder.block, frame)?,
        None => Arc::new(Frame::new("", 1)),
    };
    let names: Vec<Arc<str>> = exprs.iter().flat_map(plain_names).collect();
    let is_free = |name: &&Arc<str>| &***name != "pi" && matches!(builder.context.scope().lookup(name), Ok(None));
    let free = names.iter().filter(is_free).min_by_key(|name| (&***name != "x", frame.get(name).is_some()));
    let argument = Expr::name(free.map_or("x", |name| &**name));
    let up = match &exprs[..] {
        _ if exprs.iter().all(|expr| calls(expr, &DENSITIES)) => builder.words.get(say::DENSITY).into(),
        _ if exprs.iter().all(|expr| calls(expr, &MASSES)) => builder.words.get(say::PROBABILITY).into(),
        [_] if !field.is_map() => {
            Some(label::variable(first, &frame)).filter(|name| name.len() < 60).unwrap_or_default()
        }
        _ => String::new(),
    };
    let across = if exprs.iter().all(|expr| is_discrete(expr, &argument)) { Scale::Whole } else { Scale::Linear };
    let axes = [builder.axis(0, label::with_units(&argument, &frame), across)?, builder.axis(1, up, Scale::Linear)?];
    let frame = positions::with_column(&frame, &argument.to_string());
    builder.add_panel(Rich::default(), axes, Vec::new(), PanelRows::new(frame, Some(argument)));
    builder.has_only_curves = true;
    Ok(())
}

/// Without the terms and columns that it looks up in models and data sets.
fn plain_names(expr: &Expr) -> Vec<Arc<str>> {
    let is_look_up = |part: &Expr| matches!(part.kind, ExprKind::Index(..) | ExprKind::Member(..));
    expr.rewrite(&mut |part| is_look_up(part).then(|| Expr::number(0.0))).names()
}

/// Whether it is the probability of a count, which is 0 between whole numbers.
fn is_discrete(expr: &Expr, argument: &Expr) -> bool {
    expr.parts().any(|part| match &part.kind {
        ExprKind::Call(_, arguments) if calls(part, &MASSES) => {
            let named = arguments.iter().find(|given| given.name.as_deref() == Some("x"));
            named.or(arguments.iter().find(|given| given.name.is_none())).is_some_and(|count| count.value == *argument)
        }
        _ => false,
    })
}

/// Adds the curves to panels whose horizontal range is settled. Gives each curve's mark in each panel.
pub fn add_marks(builder: &mut FigureBuilder) -> Result<Vec<Vec<Mark>>> {
    let curves = std::mem::take(&mut builder.markings.curves);
    let is_discrete = |function: &Expr| is_discrete(function, &Expr::name(ARGUMENT));
    let bars: Vec<bool> = curves.iter().map(|curve| is_discrete(&curve.functions[0])).collect();
    let mut limits: Vec<[f64; 2]> = builder.panels.iter().map(|panel| panel.axes[0].range).collect();
    if builder.has_only_curves {
        let names = Vec::from_iter(curves.iter().map(|curve| curve.expr.to_string()));
        builder.set_subject(say::GRAPH, &builder.words.list(&names));
        limits[0] = positions::limits(builder, 0, 0, [f64::NAN; 2])?;
        if limits[0].iter().any(|end| end.is_nan()) {
            let span = keys::XLIM.field(builder.body).map_or(curves[0].expr.span, |field| field.span);
            let error = Code::MissingKey.error("a curve with no data needs both ends of the horizontal axis").at(span);
            return Err(error.hint("add `xlim: [-4, 4]`"));
        }
        let margin =
            if bars.contains(&true) && !builder.logs[0] { 0.6_f64.copysign(limits[0][1] - limits[0][0]) } else { 0.0 };
        builder.panels[0].axes[0].range = [limits[0][0] - margin, limits[0][1] + margin];
    }
    let mut all = Vec::new();
    for (index, Curve { label, expr, functions }) in curves.iter().enumerate() {
        let shape = if bars[index] { Shape::Bars } else { Shape::Curve };
        let name = label.clone().or_else(|| Some(Rich::text(expr.to_string())).filter(|_| curves.len() > 1));
        let style = match name.clone() {
            Some(name) if builder.has_only_curves => Style::series(builder.series(name, shape.geom())?),
            Some(name) => {
                let style = Style { color: Color::Ink, pattern: index };
                builder.add_line_to_legend(name, style, shape.geom());
                style
            }
            None => Style::plain(if builder.has_only_curves { Color::Series(0) } else { Color::Ink }),
        };
        let count = |bars: &[bool]| bars.iter().filter(|is_bar| **is_bar).count();
        let slot = Slot { index: count(&bars[..index]), count: count(&bars), gap: 1.0 };
        let mut marks = Vec::new();
        for (number, function) in functions.iter().enumerate() {
            let [across, up] = builder.panels[number].axes.clone();
            let ends = extent(limits[number]).unwrap_or_default();
            let points = if bars[index] {
                counts(function, ends).map(|points| (points, false))
            } else {
                sampled(function, ends, &across.scale)
            };
            let (points, has_pole) = points.map_err(|error| error.at(expr.span))?;
            if !points.iter().any(|point| up.scale.can_show(point[1])) {
                let error = Code::Plot.error(format!("`{expr}` has no value that can be drawn between the limits"));
                return Err(error.at(expr.span));
            }
            let layer = Layer::new(shape, points.iter().map(|[x, y]| Datum::new(*x, *y)));
            let group =
                joined(builder.panels[number].title.clone(), name.as_ref().map(Rich::plain).unwrap_or_default());
            let subject = builder.for_group(
                builder.words.get(if bars[index] { say::THE_HEIGHT } else { say::THE_CURVE }),
                &group,
                None,
            );
            if bars[index] {
                layer.describe(builder, &subject, [&across, &up]);
            } else {
                describe(builder, &subject, &points, number);
            }
            if has_pole {
                builder.describe(say::NEAR_POLE, &[]);
            }
            let mark = layer.marks(style, if bars[index] { slot } else { Slot::WHOLE }, &across.scale).swap_remove(0);
            builder.panels[number].marks.push(mark.clone());
            marks.push(mark);
        }
        all.push(marks);
    }
    Ok(all)
}

/// A single peak is worth locating.
fn describe(builder: &mut FigureBuilder, subject: &str, points: &[Point], panel: usize) {
    let [across, up] = builder.panels[panel].axes.clone();
    let known: Vec<Point> = points.iter().copied().filter(|point| point[1].is_finite()).collect();
    let top = (0..known.len()).max_by(|left, right| known[*left][1].total_cmp(&known[*right][1])).unwrap_or(0);
    let (first, last) = (known[0], known[known.len() - 1]);
    let is_hill = known[..=top].is_sorted_by_key(|point| point[1]) && known[top..].is_sorted_by_key(|point| -point[1]);
    if is_hill && known[top][1] > first[1].max(last[1]) && known[top][1] > known[top - 1][1] {
        let at = if known[top][0].abs() < 1e-9 * (last[0] - first[0]) { 0.0 } else { known[top][0] };
        let (y, x) = (alt::value(known[top][1], &up), alt::value(at, &across));
        let range = alt::range([first[0], last[0]], &across, builder.words);
        return builder.describe(say::ONE_PEAK, &[("subject", &subject), ("range", &range), ("y", &y), ("x", &x)]);
    }
    alt::describe_shape(builder, subject, known.iter().map(|point| point[1]), &up);
}

fn counts(function: &Expr, [low, high]: [f64; 2]) -> Result<Vec<Point>> {
    const MOST_BARS: f64 = 500.0;
    if high - low > MOST_BARS {
        let error =
            Code::Limit.error(format!("this has a bar for each whole number, and a panel has room for {MOST_BARS}"));
        return Err(error.hint("bring the ends of `xlim` closer"));
    }
    let xs = Vec::from_iter((low.ceil() as i64..=high.floor() as i64).map(|count| count as f64));
    Ok(xs.iter().zip(evaluate_at(function, &xs)?).map(|(x, y)| [*x, y]).collect())
}

/// The line breaks at a pole, and stops short of it so that the rest is not flattened. The flag says if it has one.
fn sampled(function: &Expr, ends: [f64; 2], scale: &Scale) -> Result<(Vec<Point>, bool)> {
    let xs = scale.steps(ends, STEPS);
    let ys = evaluate_at(function, &xs)?;
    let mut finite: Vec<f64> = ys.iter().copied().filter(|y| y.abs() < 1e150).collect();
    if finite.is_empty() {
        return Ok((Vec::new(), false));
    }
    let [low, high] = [0.02, 0.98].map(|share| quantile(&mut finite, share));
    let is_typical = |y: f64| (low - (high - low) / 2.0..=high + (high - low) / 2.0).contains(&y);
    let leaps = |pair: &[f64]| pair[0] * pair[1] < 0.0 && !is_typical(pair[0]) && !is_typical(pair[1]);
    let has_pole = ys.iter().any(|y| y.abs() >= 1e150) || ys.windows(2).any(leaps);
    let point = |(x, y): (&f64, &f64)| if y.abs() < 1e150 && (!has_pole || is_typical(*y)) { [*x, *y] } else { BREAK };
    Ok((xs.iter().zip(&ys).map(point).collect(), has_pole))
}
