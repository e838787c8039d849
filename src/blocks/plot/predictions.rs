//! A model's predictions along one variable, for some values of others.

use std::sync::Arc;

use super::builder::{FigureBuilder, PanelRows};
use super::data::{PlotData, joined, level_heading};
use super::fitted::ShownModel;
use super::keys::{self, MOST_PANELS};
use super::quantity::{Quantity, is_bare};
use super::sweep::{Settings, Sweep};
use super::variables::{detached, implied_variables, value_in_words};
use super::xy;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::Field;
use crate::exhibit::figure::{Color, MOST_SERIES, Mark, Panel, Scale};
use crate::exhibit::{Rich, label};
use crate::frame::{Cell, Column, Frame};
use crate::model::{self, Model};
use crate::syntax::Expr;
use crate::words::plots as say;

/// A variable and the values that it is set to.
type Choice = (Spanned<String>, Vec<Cell>);

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    let models = builder.required_models()?;
    let (xs, ys) = (builder.axis_exprs(0)?, builder.axis_exprs(1)?);
    let first = &models[0];
    let xs = if xs.is_empty() { vec![implied_x(builder, first)?] } else { xs };
    let ys = if ys.is_empty() { vec![detached(&first.predicted(&first.spec.formula.regressand))] } else { ys };
    builder.require_room((xs.len() * ys.len()) as f64)?;
    let mut shown = Vec::new();
    for (y, x) in ys.iter().flat_map(|y| xs.iter().map(move |x| (y, x))) {
        let first_panel = builder.panels.len();
        for number in 0..models.len() {
            let plot = plot_data(builder, &models[number], x, y)?;
            add_model(builder, &models, number, &plot, first_panel)?;
            shown.push(plot);
        }
    }
    let is_titled = shown.iter().all(|plot| plot.y.given_title.is_some());
    xy::set_subject(builder, if is_titled { say::TITLED_PREDICTION_PLOT } else { say::PREDICTION_PLOT }, &shown);
    Ok(())
}

fn implied_x(builder: &mut FigureBuilder, model: &Arc<Model>) -> Result<Expr> {
    let (x, second) = implied_variables(model)?;
    builder.implied_color = second.filter(|_| !keys::FACET.is_in(builder.body) && !keys::AT.is_in(builder.body));
    Ok(x)
}

fn plot_data(builder: &FigureBuilder, model: &Arc<Model>, x: &Expr, y: &Expr) -> Result<PlotData> {
    let frame = builder.context.sample(builder.block, model)?;
    let [x, y] = [x, y].map(|expr| {
        if frame.get(&expr.to_string()).is_some() {
            Expr { span: expr.span, ..Expr::name(expr.to_string()) }
        } else {
            expr.clone()
        }
    });
    let (x, mut y) = (Quantity::of(builder, 0, &x, &frame)?, Quantity::of(builder, 1, &y, &frame)?);
    let title = match (&y.levels, model.scale()) {
        (Some(levels), _) if levels.len() == 2 => {
            let level = label::level(&y.expr, &levels[1], &frame);
            builder.words.fill(say::PROBABILITY_THAT, &[("y", &y.name), ("level", &level)])
        }
        (_, Some(model::Scale::Probability)) => builder.words.fill(say::PROBABILITY_OF, &[("y", &y.name)]),
        _ => builder.words.fill(say::PREDICTED, &[("y", &label::with_units(&y.expr, &frame))]),
    };
    y.axis = builder.axis(1, title, Scale::Linear)?;
    Ok(PlotData::new(&frame, x, y))
}

/// The one column that `color` or `facet` sets.
fn column_name(expr: &Expr, frame: &Frame) -> Result<Spanned<String>> {
    let name = expr.without_plain_factor().as_name().ok_or_else(|| {
        Code::Plot
            .error(format!("predictions are made at values of a variable, which `{expr}` is not"))
            .at(expr.span)
            .hint("name the variable, and choose its values with `at: { age: [30, 60] }`")
    })?;
    Ok(Spanned::new(frame.find(name).at(expr.span)?.name.to_string(), expr.span))
}

/// `at`: each value is a level's name or an expression.
fn given_values(builder: &FigureBuilder, frame: &Frame) -> Result<Vec<Choice>> {
    let entries = keys::AT.field(builder.body).map(Field::map).transpose()?.into_iter().flat_map(|map| map.entries);
    let choice = |(name, values): (Spanned<String>, Field)| {
        let variable = frame.find(&name.value).at(name.span)?;
        let levels = match variable.column()? {
            Column::Factor(factor) => factor.levels.iter().map(|level| (level.clone(), level.to_string())).collect(),
            _ => Vec::new(),
        };
        let cells = |field: &Field| {
            let text = field.text()?.value;
            if let Some((cell, _)) = variable.codebook.levels.iter().chain(&levels).find(|(_, name)| *name == text) {
                return Ok(vec![cell.clone()]);
            }
            let value = builder.env(frame).evaluate(&field.expr_or_text()?).and_then(|value| value.into_column());
            let column = value.map_err(|error| match levels.is_empty() {
                true => error,
                false => Code::UnknownName
                    .error(format!("`{}` is never `{text}`", variable.name))
                    .suggest(&text, levels.iter().map(|(_, name)| name)),
            });
            Ok(column.at(field.span)?.to_factor().levels.to_vec())
        };
        let cells = values.list()?.iter().map(cells).collect::<Result<Vec<_>>>()?.concat();
        if cells.is_empty() {
            return Err(Code::Plot.error(format!("`{}` needs a value", name.value)).at(values.span));
        }
        Ok((Spanned::new(variable.name.to_string(), name.span), cells))
    };
    entries.map(choice).collect()
}

/// The values of one model's other variables: those that vary by colour, by panel, and not at all.
struct Scenarios {
    color: Option<Choice>,
    facets: Vec<Choice>,
    fixed: Settings,
}

/// A variable with several values in `at` takes the colours if they are free, and otherwise makes panels.
fn scenarios(builder: &FigureBuilder, model: &Arc<Model>, plot: &PlotData) -> Result<(Sweep, Scenarios)> {
    let mut given = given_values(builder, &plot.frame)?;
    let color = builder.color()?.map(|expr| column_name(&expr, &plot.frame)).transpose()?;
    let facets =
        builder.facet_exprs()?.iter().map(|expr| column_name(expr, &plot.frame)).collect::<Result<Vec<_>>>()?;
    let names: Vec<&Spanned<String>> = color.iter().chain(&facets).chain(given.iter().map(|(name, _)| name)).collect();
    let varied: Vec<Arc<str>> = names.iter().map(|name| name.value.as_str().into()).collect();
    let sweep = Sweep::new(builder, model, plot, &varied).at(builder.models_span())?;
    let others = sweep.others();
    if let Some(name) = names.iter().find(|name| others.iter().all(|(other, _)| **other != name.value)) {
        let message = format!("`{}` is not another variable of `{}`", name.value, model.name);
        return Err(Code::Plot
            .error(message)
            .at(name.span)
            .suggest(&name.value, others.iter().map(|(other, _)| other)));
    }
    let mut choose = |name: Spanned<String>| match given.iter().position(|(other, _)| other.value == name.value) {
        Some(index) => Ok(given.remove(index)),
        None => sweep
            .predictor()
            .map_or(Ok(Vec::new()), |predictor| predictor.contrasting(&name))
            .map(|cells| (name, cells)),
    };
    let color = color.map(&mut choose).transpose()?;
    let mut scenarios =
        Scenarios { color, facets: facets.into_iter().map(choose).collect::<Result<_>>()?, fixed: Vec::new() };
    for (name, mut cells) in given {
        match cells.len() {
            1 => scenarios.fixed.push((name, cells.remove(0))),
            _ if scenarios.color.is_none() => scenarios.color = Some((name, cells)),
            _ => scenarios.facets.push((name, cells)),
        }
    }
    let sizes = scenarios
        .color
        .iter()
        .map(|choice| (choice, MOST_SERIES))
        .chain(scenarios.facets.iter().map(|choice| (choice, MOST_PANELS)));
    if let Some(((name, cells), most)) = sizes.into_iter().find(|((_, cells), most)| cells.len() > *most) {
        let message = format!("`{}` has {} values, and a figure can show at most {most}", name.value, cells.len());
        return Err(Code::Limit.error(message).at(name.span).hint("choose some with `at`"));
    }
    Ok((sweep, scenarios))
}

fn name_of(variable: &Spanned<String>, frame: &Frame) -> String {
    label::with_units(&Expr::name(variable.value.as_str()), frame)
}

impl Scenarios {
    /// The variables that are the same all over the figure, with their values.
    fn held(&self, sweep: &Sweep) -> Vec<(Arc<str>, Cell)> {
        let mut held = sweep.others();
        held.retain(|(name, _)| self.color.iter().chain(&self.facets).all(|(varied, _)| varied.value != **name));
        for (name, cell) in &mut held {
            self.fixed.iter().filter(|(fixed, _)| fixed.value == **name).for_each(|(_, value)| *cell = value.clone());
        }
        held
    }

    /// The heading and the settings of each panel.
    fn panels(&self, frame: &Frame) -> Vec<(Rich, Settings)> {
        self.facets.iter().fold(vec![(Rich::default(), self.fixed.clone())], |panels, (name, cells)| {
            let refine = |(title, settings): &(Rich, Settings), cell: &Cell| {
                let words = value_in_words(&name.value, cell, frame);
                let words = if is_bare(&words) { level_heading(&name_of(name, frame), &words) } else { words };
                (joined(title.clone(), words), [settings.clone(), vec![(name.clone(), cell.clone())]].concat())
            };
            panels.iter().flat_map(|panel| cells.iter().map(|cell| refine(panel, cell))).collect()
        })
    }

    /// The setting of each line in a panel.
    fn colors(&self) -> Vec<Option<(Spanned<String>, Cell)>> {
        let Some((name, cells)) = &self.color else { return vec![None] };
        cells.iter().map(|cell| Some((name.clone(), cell.clone()))).collect()
    }
}

/// Adds one model's lines to the panels from `first_panel` on, and makes those that are not there yet.
fn add_model(
    builder: &mut FigureBuilder,
    models: &[Arc<Model>],
    number: usize,
    plot: &PlotData,
    first_panel: usize,
) -> Result<()> {
    let (shown_model, frame) = (ShownModel::new(builder, &models[number], models, true)?, &*plot.frame);
    let (mut sweep, scenarios) = scenarios(builder, &models[number], plot)?;
    sweep.explain(builder, plot, |noun, words| shown_model.subject(noun, words), &scenarios.held(&sweep));
    builder.faceted_by = scenarios.facets.iter().map(|(name, _)| name_of(name, frame)).collect();
    builder.colors.title =
        scenarios.color.as_ref().map(|(name, _)| Rich::text(name_of(name, frame))).unwrap_or_default();
    let known = if number == 0 { 0 } else { builder.panels.len() - first_panel };
    builder
        .require_room(scenarios.facets.iter().map(|(_, cells)| cells.len() as f64).product::<f64>() - known as f64)?;
    let (colors, rows) = (scenarios.colors(), Vec::from_iter(0..frame.row_count() as u32));
    for (heading, settings) in scenarios.panels(frame) {
        let mut marks: Vec<Mark> = Vec::new();
        for (index, color) in colors.iter().enumerate() {
            let mut line = sweep.line(plot, &rows, &settings.iter().chain(color).cloned().collect())?;
            let words = color.as_ref().map(|(name, cell)| Rich::text(value_in_words(&name.value, cell, frame)));
            let series = words.map(|words| builder.series(words, line.geom())).transpose()?;
            let style = shown_model.style(series, Color::Series(number));
            shown_model.explain(builder, style, line.geom(), series.is_some());
            if line.predictions.iter().any(|prediction| prediction.y.is_nan()) {
                builder.note(say::NO_PREDICTION, &[]);
            }
            let subject = builder.for_group(&shown_model.subject(say::THE_PREDICTION, builder.words), &heading, series);
            line.describe(builder, &subject, plot);
            shown_model.dodge(&mut line, index, colors.len());
            marks.extend(line.marks(builder, style, shown_model.level));
        }
        let is_same =
            |panel: &&mut Panel| panel.title == heading && panel.axes[0].scale.is_compatible(&plot.x.axis.scale);
        if let Some(panel) = builder.panels[first_panel..].iter_mut().find(is_same) {
            panel.marks.extend(marks);
        } else {
            let source = PanelRows::new(frame.clone(), Some(plot.x.expr.clone()));
            builder.add_panel(heading, [plot.x.axis.clone(), plot.y.axis.clone()], marks, source);
        }
    }
    Ok(())
}
