//! What the kinds that set a `y` against an `x` share.

use std::sync::Arc;

use indexmap::IndexSet;

use super::builder::{FigureBuilder, PanelRows};
use super::data::{Facet, PlotData};
use super::names::swap_axes;
use super::quantity::Quantity;
use super::sweep::Sweep;
use super::variables::{detached, implied_variables};
use super::{fitted, keys, trend};
use crate::diagnostic::Result;
use crate::exhibit::Rich;
use crate::exhibit::figure::{Color, Mark};
use crate::frame::Frame;
use crate::model::Model;
use crate::syntax::Expr;
use crate::words::{Phrase, plots as say};

/// Each facet of a plot, with the marks that it has so far.
pub type FacetMarks = Vec<(Facet, Vec<Mark>)>;

/// A whole figure of the block's rows and models. `phrase` begins its description.
pub fn draw_rows(
    builder: &mut FigureBuilder,
    phrase: &Phrase,
    add_marks: impl Fn(&mut FigureBuilder, &PlotData, Color) -> Result<FacetMarks>,
) -> Result<()> {
    let models = builder.models()?;
    let frame = builder.rows(&models)?;
    let plots = plot_data(builder, &frame, &models, &Rich::default())?;
    set_subject(builder, phrase, &plots);
    draw(builder, &plots, &models, add_marks)
}

/// Begins the description with `phrase`, of something like "wage against age and schooling".
pub fn set_subject(builder: &mut FigureBuilder, phrase: &Phrase, plots: &[PlotData]) {
    let listed = |names: IndexSet<&str>| builder.words.list(names);
    let x = listed(plots.iter().map(|plot| plot.x.alt_name()).collect());
    let y = listed(plots.iter().map(|plot| plot.y.alt_name()).collect());
    builder.set_subject(phrase, &builder.words.fill(say::AGAINST, &[("y", &y), ("x", &x)]));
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
    let plot =
        |x: &Quantity, y: &Quantity| PlotData { title: title.clone(), ..PlotData::new(frame, x.clone(), y.clone()) };
    Ok(ys.iter().flat_map(|y| xs.iter().map(|x| plot(x, y))).collect())
}

/// Like [`plot_data`], but with no `x` and no model the horizontal axis counts the rows.
pub fn series_data(builder: &mut FigureBuilder, frame: &Arc<Frame>, models: &[Arc<Model>]) -> Result<Vec<PlotData>> {
    if keys::X.is_in(builder.body) || !models.is_empty() {
        return plot_data(builder, frame, models, &Rich::default());
    }
    let noun = frame.observation.as_ref().map_or(builder.words.get(say::ROW), |noun| &noun.singular);
    let numbers = (1..=frame.row_count()).map(|row| row as f64).collect();
    let x = Quantity::computed(builder, 0, noun.into(), Arc::new(numbers))?;
    let plot = |y| Ok(PlotData::new(frame, x.clone(), Quantity::of(builder, 1, y, frame)?));
    builder.required_exprs(1)?.iter().map(plot).collect()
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

/// Adds the panels of each plot. Where `y` has the levels and `x` the numbers, `add_marks` gets them the other way
/// round, and its marks are turned.
pub fn draw_either_way(
    builder: &mut FigureBuilder,
    plots: Vec<PlotData>,
    add_marks: impl Fn(&mut FigureBuilder, &PlotData) -> Result<FacetMarks>,
) -> Result<()> {
    for mut plot in plots {
        let across = plot.x.expr.clone();
        let lies_flat = plot.y.axis.scale.has_levels() && !plot.x.axis.scale.has_levels();
        if lies_flat {
            std::mem::swap(&mut plot.x, &mut plot.y);
        }
        for (facet, marks) in add_marks(builder, &plot)? {
            let source = PanelRows::new(plot.frame.take(facet.rows()), Some(across.clone()));
            builder.add_panel(facet.title, [plot.x.axis.clone(), plot.y.axis.clone()], marks, source);
            if lies_flat && let Some(panel) = builder.panels.last_mut() {
                swap_axes(panel);
            }
        }
    }
    Ok(())
}
