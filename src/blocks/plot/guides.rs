//! Reads what an author lays over a plot of any kind, and draws its reference lines.

use super::builder::FigureBuilder;
use super::conversion::{ARGUMENT, evaluate_at};
use super::markings::{Course, Curve, Guide};
use super::positions::{axis_values, entries, function, numbers};
use super::{alt, annotations, keys, shade};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, spellings};
use crate::exhibit::figure::{Color, Geom, Mark, Style};
use crate::syntax::{BinaryOp, Expr};
use crate::words::plots as say;

const MOST_LABELLED: usize = 24;
const MOST_CURVES: usize = 12;

type ReadCourse = fn(&FigureBuilder, usize, &Field) -> Result<Course>;

/// Adds those of the builder's body to its markings. In a layer, a curve is more than a reference.
pub fn read(builder: &mut FigureBuilder, is_layer: bool) -> Result<()> {
    let body = builder.body;
    // The name of a layer that draws no data is that of its line.
    let is_marking = || body.entries.iter().all(|(key, _)| !spellings(keys::VARIABLES).contains(&key.value.as_str()));
    let name = if is_layer && is_marking() && !keys::FIT.is_in(body) { keys::NAME.get(body)? } else { None };
    let has_curves = keys::CURVE.is_in(body) && (is_layer || builder.has_only_curves || keys::SHADE.is_in(body));
    if let Some(field) = keys::CURVE.field(body).filter(|_| has_curves) {
        read_curves(builder, field, name.clone())?;
    }
    for (key, field) in &body.entries {
        let readers: [(&str, ReadCourse); 4] = [
            (keys::VLINE.name(), |builder, panel, field| Ok(Course::Rules(0, axis_values(builder, panel, 0, field)?))),
            (keys::HLINE.name(), |builder, panel, field| Ok(Course::Rules(1, axis_values(builder, panel, 1, field)?))),
            (keys::ABLINE.name(), |builder, panel, field| sloped(builder, panel, field).map(Course::Function)),
            (keys::CURVE.name(), |builder, panel, field| function(builder, panel, field).map(Course::Function)),
        ];
        let is_it = |(name, _): &(&str, ReadCourse)| *name == key.value && !(has_curves && *name == keys::CURVE.name());
        let Some((key, read_course)) = readers.into_iter().find(is_it) else { continue };
        // A sloped line is itself a list or a map.
        let is_line: fn(&Field) -> bool =
            if key == keys::ABLINE.name() { |line| line.is_list() || line.is_map() } else { |_| true };
        for (label, field) in entries(field, is_line)? {
            let label = label.or(name.clone().filter(|_| !has_curves));
            if label.is_some()
                && builder.markings.guides.iter().filter(|guide| guide.label.is_some()).count() == MOST_LABELLED
            {
                let message = format!("a legend can name at most {MOST_LABELLED} reference lines");
                return Err(Code::Limit
                    .error(message)
                    .at(field.span)
                    .hint("give the others as a list, without labels"));
            }
            let label = label.map(|label| builder.context.with_values(label)).transpose()?;
            let courses =
                (0..builder.panels.len()).map(|panel| read_course(builder, panel, &field)).collect::<Result<_>>()?;
            builder.markings.guides.push(Guide { label, is_built_in: false, courses });
        }
    }
    let shade = shade::read(builder)?;
    builder.markings.shades.extend(shade);
    annotations::add(builder)
}

fn read_curves(builder: &mut FigureBuilder, field: &Field, name: Option<Spanned<String>>) -> Result<()> {
    let first = builder.markings.curves.len();
    let all = entries(field, |_| true)?;
    if first + all.len() > MOST_CURVES {
        return Err(Code::Limit.error(format!("a figure can tell at most {MOST_CURVES} curves apart")).at(field.span));
    }
    let name = name.filter(|_| all.len() == 1);
    for (label, field) in all {
        let label = label.or(name.clone()).map(|label| builder.context.with_values(label)).transpose()?;
        let functions =
            (0..builder.panels.len()).map(|panel| function(builder, panel, &field)).collect::<Result<_>>()?;
        builder.markings.curves.push(Curve { label, expr: field.expr()?, functions });
    }
    builder.markings.last_curves = first..builder.markings.curves.len();
    Ok(())
}

fn sloped(builder: &FigureBuilder, panel: usize, field: &Field) -> Result<Expr> {
    let refusal = || {
        Code::Plot
            .error("a sloped line is one intercept and one slope")
            .at(field.span)
            .hint("write `abline: [0, 1]` or `abline: { intercept: 0, slope: 1 }`; a model's line comes from `models`")
    };
    let [intercept, slope] = keys::two_parts(&keys::ABLINE, [&keys::INTERCEPT, &keys::SLOPE], field, refusal())?;
    let one = |expr: Expr| match numbers(builder, panel, &expr)?[..] {
        [value] => Ok(Expr::number(value)),
        _ => Err(refusal()),
    };
    let (intercept, slope) = (one(intercept)?, one(slope)?);
    Ok(Expr::binary(BinaryOp::Add, intercept, Expr::binary(BinaryOp::Multiply, slope, Expr::name(ARGUMENT))))
}

/// Adds the lines to panels whose ranges are settled.
pub fn draw(builder: &mut FigureBuilder, guides: &[Guide]) -> Result<()> {
    let has_plain = guides.iter().any(|guide| guide.label.is_none() && !guide.is_built_in);
    let mut pattern = usize::from(has_plain);
    for Guide { label, is_built_in, courses } in guides {
        pattern += usize::from(label.is_some());
        let style = match label {
            None if *is_built_in => Style::plain(Color::Muted),
            None => Style { color: Color::Ink, pattern: 1 },
            Some(_) => Style { color: Color::Ink, pattern },
        };
        for (panel, course) in builder.panels.iter_mut().zip(courses) {
            let [across, up] = &panel.axes;
            let lines = match course {
                Course::Rules(0, values) => values.iter().map(|x| up.range.map(|y| [*x, y]).into()).collect(),
                Course::Rules(_, values) => values.iter().map(|y| across.range.map(|x| [x, *y]).into()).collect(),
                Course::Function(function) => {
                    let xs = across.scale.steps(across.range, 201);
                    vec![xs.iter().zip(evaluate_at(function, &xs)?).map(|(x, y)| [*x, y]).collect()]
                }
            };
            panel.marks.extend(lines.into_iter().map(|points| Mark::new(Geom::Guide, style, points)));
        }
        let name = label.as_ref().map_or(String::new(), |label| format!(" ({})", label.plain()));
        match &courses[..] {
            [Course::Rules(side, values)] if values.len() == 1 => {
                let line = builder.words.get([say::A_VERTICAL_LINE, say::A_HORIZONTAL_LINE][builder.drawn_side(*side)]);
                let value = alt::value(values[0], &builder.panels[0].axes[*side]);
                builder.describe(say::MARKS, &[("subject", &format!("{line}{name}")), ("value", &value)]);
            }
            _ => builder.describe(
                say::FOR_COMPARISON,
                &[("subject", &format!("{}{name}", builder.words.get(say::A_REFERENCE_LINE)))],
            ),
        }
        if let Some(label) = label {
            builder.add_line_to_legend(label.clone(), style, Geom::Guide);
        }
    }
    Ok(())
}
