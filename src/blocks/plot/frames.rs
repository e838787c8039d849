//! A simulation's first replications, drawn again one by one.

use std::sync::Arc;

use super::builder::FigureBuilder;
use super::keys::{FRAMES, MODELS, X, Y};
use super::sweep::Sweep;
use super::{histogram, scatter, xy};
use crate::blocks::Role;
use crate::blocks::keys::DATA;
use crate::blocks::simulation::Simulation;
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::exhibit::{Rich, label, number};
use crate::frame::{Column, Frame};
use crate::model::Model;
use crate::words::plots as say;

pub fn draw(builder: &mut FigureBuilder) -> Result<()> {
    builder.is_sequence = true;
    let (results, simulation) = simulation(builder)?;
    let chosen = chosen_models(builder, &simulation)?;
    let replications = replications(builder, results)?;
    let is_histogram = X.is_in(builder.body) && !Y.is_in(builder.body) && !MODELS.is_in(builder.body);
    if let Some(field) = [X, Y].iter().filter_map(|key| key.field(builder.body)).find(|field| field.is_list()) {
        return Err(Code::Plot.error("a frame is one panel, so this cannot be a list").at(field.span));
    }
    let control = builder.context.scope().control();
    let rows: usize = replications.iter().map(|(size, _)| size).sum();
    control
        .reserve(100.0 * rows as f64, || "these frames".into())
        .map_err(|error| error.hint("show fewer with `frames`"))?;
    let is_mixed = replications.iter().any(|(size, _)| *size != replications[0].0);
    let mut samples = Vec::new();
    for &(size, number) in &replications {
        let replication = simulation.replay(size, number, control)?;
        let of_size = if is_mixed { format!(", n = {}", number::count(size)) } else { String::new() };
        let title = Rich::text(builder.words.fill(say::SAMPLE, &[("number", &number)]) + &of_size);
        if is_histogram {
            let x = builder.required_exprs(0)?.remove(0);
            let name = builder.given_title(0, Some(&x)).unwrap_or_else(|| label::variable(&x, &replication.data));
            builder.set_subject(say::HISTOGRAMS, &name);
            samples.extend(histogram::samples(builder, &title, &replication.data, &x)?);
            continue;
        }
        let models: Vec<Arc<Model>> = chosen.iter().filter_map(|index| replication.models[*index].clone()).collect();
        add_scatter(builder, &replication.data, &models, models.len() == chosen.len(), &title)?;
    }
    if is_histogram {
        histogram::add_panels(builder, &samples)?;
    }
    let count = builder.panels.len();
    builder.subject = builder.words.fill(say::IN_SAMPLES, &[("subject", &builder.subject), ("count", &count)]);
    builder.findings.truncate(3);
    let (phrase, sizes) =
        if is_mixed { (say::SAMPLES_SHOWN, simulation.sizes.len()) } else { (say::SAMPLES_OF_SIZE_SHOWN, 1) };
    let [all, size] = [simulation.reps * sizes, replications[0].0].map(number::count);
    builder.note(phrase, &[("count", &count), ("all", &all), ("size", &size)]);
    Ok(())
}

fn add_scatter(
    builder: &mut FigureBuilder,
    data: &Arc<Frame>,
    models: &[Arc<Model>],
    is_complete: bool,
    title: &Rich,
) -> Result<()> {
    let is_sound = |model: &Arc<Model>| (0..model.coefficients().len()).all(|index| model.dropped(index).is_none());
    let has_lines = is_complete && models.iter().all(is_sound);
    if !has_lines {
        builder.note(say::NO_LINE_IN_SAMPLE, &[]);
        if models.is_empty() && !(X.is_in(builder.body) && Y.is_in(builder.body)) {
            return Ok(());
        }
    }
    let plots = xy::plot_data(builder, data, models, title)?;
    xy::set_subject(builder, say::SCATTER_PLOTS, &plots);
    // A model that was not asked for is drawn only if it fits the axes.
    let is_asked = MODELS.is_in(builder.body);
    let fits = |model: &&Arc<Model>| has_lines && (is_asked || Sweep::new(builder, model, &plots[0], &[]).is_ok());
    let models: Vec<Arc<Model>> = models.iter().filter(fits).cloned().collect();
    xy::draw(builder, &plots, &models, scatter::dots)
}

/// The block's `data`, or else the only simulation in reach.
fn simulation(builder: &FigureBuilder) -> Result<(Arc<Frame>, Arc<Simulation>)> {
    let named = DATA.get(builder.body)?;
    let known = if named.is_none() { builder.context.host.names_of(&[Role::Simulation]) } else { Vec::new() };
    let name = match (named, &known[..]) {
        (Some(name), _) => name,
        (None, [only]) => Spanned::new(only.clone(), Span::NOWHERE),
        _ => {
            return Err(Code::MissingKey
                .error("frames need a simulation")
                .hint("add `data:` with the name of a `{simulate}` block"));
        }
    };
    let results = builder.context.data_set(&name)?;
    let simulation = Simulation::of(&results).ok_or_else(|| {
        Code::Plot
            .error(format!("`{}` is not a simulation", name.value))
            .at(name.span)
            .hint("frames replay a `{simulate}` block; for groups of data, use `facet`")
    })?;
    Ok((results, simulation))
}

/// Indices among the simulation's own models.
fn chosen_models(builder: &FigureBuilder, simulation: &Simulation) -> Result<Vec<usize>> {
    let Some(names) = MODELS.get(builder.body)? else { return Ok((0..simulation.model_names().count()).collect()) };
    let index = |name: &Spanned<String>| {
        simulation.model_names().position(|known| known == name.value).ok_or_else(|| {
            let error = Code::UnknownName.error(format!("`{}` has no model `{}`", simulation.name, name.value));
            error.at(name.span).suggest(&name.value, simulation.model_names())
        })
    };
    names.iter().map(index).collect()
}

/// The size and number of the first replications that `subset` keeps.
fn replications(builder: &FigureBuilder, results: Arc<Frame>) -> Result<Vec<(usize, usize)>> {
    let wanted = FRAMES.value(builder.body)?;
    let results = builder.context.subset(builder.block, results)?;
    let [sizes, numbers] = ["n", "rep"].map(|name| results.find(name).and_then(|variable| variable.column()));
    let (sizes, numbers) = (sizes?, numbers?);
    let whole = |column: &Column, row| column.cell(row).number().map(|value| value as usize);
    let rows = (0..results.row_count().min(wanted)).filter_map(|row| whole(&sizes, row).zip(whole(&numbers, row)));
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() { Err(Code::NoRows.error("`subset` keeps no replication")) } else { Ok(rows) }
}
