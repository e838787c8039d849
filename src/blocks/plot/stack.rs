//! `layers`: several plots laid on each other. Each is drawn as if alone, and their panels are then merged.

use indexmap::IndexSet;

use super::builder::{FigureBuilder, PanelRows};
use super::entries::{self, LayerEntry};
use super::ranges::common_scale;
use super::{curves, guides, keys, kinds};
use crate::blocks::keys::{DATA, ROW_KEYS, SUBSET};
use crate::blocks::{Block, Context};
use crate::diagnostic::{Code, Result, Span};
use crate::document::body::{AnyKey, Field};
use crate::exhibit::figure::{Color, Geom, Mark, Panel, Scale, Style};
use crate::exhibit::{Exhibit, Rich, label};
use crate::words::plots as say;

/// What one layer drew.
struct Drawn<'a> {
    builder: FigureBuilder<'a>,
    /// Whether it has colours of its own in the legend.
    has_series: bool,
}

pub fn figure(block: &Block, field: &Field, context: &Context) -> Result<Exhibit> {
    let (whole, entries) = entries::read(block, field, context)?;
    let has_density = entries
        .iter()
        .any(|entry| entry.kind.is_some_and(|(name, _)| name == "density") || curves::has_density(&entry.block.body));
    let mut drawn = Vec::new();
    for LayerEntry { block, kind, .. } in &entries {
        let Some((_, kind)) = kind else { continue };
        let mut builder = FigureBuilder::new(block, context)?;
        builder.prefers_density = has_density;
        (kind.draw)(&mut builder)?;
        builder.require_panels()?;
        drawn.push(Drawn { has_series: !builder.colors.entries.is_empty(), builder });
    }
    let mut builder = FigureBuilder::new(&whole, context)?;
    drop_repeated_points(&mut drawn);
    recolor(&mut builder, &mut drawn)?;
    let mut own_sources = merge(&mut builder, drawn)?.into_iter();
    for entry in &entries {
        let mut sources =
            if entry.kind.is_some() { own_sources.next().unwrap_or_default() } else { builder.sources.clone() };
        if entry.kind.is_none() && entry.block.body.has_any(ROW_KEYS) {
            for source in &mut sources {
                let is_other = DATA.get(&entry.block.body)?.is_some_and(|name| *name.value != *source.frame.name);
                let frame = if is_other { context.data(&entry.block, &[])? } else { source.frame.clone().into() };
                source.frame = (*context.subset(&entry.block, frame)?).clone();
            }
        }
        if !entry.has_markings {
            continue;
        }
        let shared = std::mem::replace(&mut builder.sources, sources);
        builder.body = &entry.block.body;
        guides::read(&mut builder, true)?;
        (builder.body, builder.sources) = (&whole.body, shared);
    }
    builder.finish()
}

/// The value of a key in a layer, as typed.
fn typed(key: &dyn AnyKey, layer: &Drawn) -> Option<String> {
    Some(key.declaration().field(layer.builder.body)?.source().to_owned())
}

/// A row is shown once: not again under a second fit, nor as the outlier of a box.
fn drop_repeated_points(drawn: &mut [Drawn]) {
    let choosing: [&dyn AnyKey; 7] = [&keys::X, &keys::Y, &keys::COLOR, &keys::FACET, &keys::MODELS, &SUBSET, &DATA];
    let rows: Vec<_> = drawn.iter().map(|layer| choosing.map(|key| typed(key, layer))).collect();
    for (index, other) in (0..drawn.len()).flat_map(|index| (0..rows.len()).map(move |other| (index, other))) {
        let kind = |layer: usize| kinds::of(drawn[layer].builder.body).map_or("", |(name, _)| name);
        let is_covered =
            kind(other) == "scatter" && (kind(index) == "box" || kind(index) == "scatter" && other < index);
        if is_covered && rows[index] == rows[other] {
            let said = drawn[other].builder.findings.clone();
            let own = &mut drawn[index].builder;
            own.findings.retain(|finding| !said.contains(finding));
            own.panels.iter_mut().for_each(|panel| panel.marks.retain(|mark| mark.geom != Geom::Dots));
        }
    }
}

/// The legend's name for each layer without colours of its own: its `name`, or else what tells it from the others.
fn names(drawn: &[Drawn]) -> Result<Vec<Option<Rich>>> {
    let telling: [&dyn AnyKey; 8] =
        [&keys::Y, &keys::X, &SUBSET, &DATA, &keys::MODELS, &keys::FIT, &keys::SPAN, &keys::BANDWIDTH];
    let plain = || drawn.iter().filter(|layer| !layer.has_series);
    let tells = |key: &&&dyn AnyKey| plain().filter_map(|layer| typed(**key, layer)).collect::<IndexSet<_>>().len() > 1;
    let telling = telling.iter().find(tells).or_else(|| {
        // Or some layers show all the rows, and others a part.
        Some(&telling[2]).filter(|key| {
            plain().any(|layer| typed(**key, layer).is_some()) && plain().any(|layer| typed(**key, layer).is_none())
        })
    });
    let name = |layer: &Drawn| {
        if let Some(name) = keys::NAME.get(layer.builder.body)? {
            if layer.has_series {
                return Err(Code::ConflictingKeys
                    .error("this layer's series are named already, by `color`")
                    .at(name.span));
            }
            return layer.builder.context.with_values(name).map(Some);
        }
        let Some(key) = telling.filter(|_| !layer.has_series) else { return Ok(None) };
        if key.declaration().name == SUBSET.name() {
            let frame = &layer.builder.sources[0].frame;
            return Ok(SUBSET.get(layer.builder.body)?.map(|condition| Rich::text(label::variable(&condition, frame))));
        }
        let side = keys::AXES.iter().position(|axis| axis.name() == key.declaration().name);
        Ok(typed(*key, layer)
            .map(|typed| side.map_or(Rich::text(typed), |side| layer.builder.panels[0].axes[side].title.clone())))
    };
    drawn.iter().map(name).collect()
}

/// Gives all the layers one legend, and tells apart those that are not in it.
fn recolor(builder: &mut FigureBuilder, drawn: &mut [Drawn]) -> Result<()> {
    let names = names(drawn)?;
    let all_notes: Vec<String> = drawn.iter().flat_map(|layer| &layer.builder.notes).cloned().collect();
    let has_legend = names.iter().any(Option::is_some) || drawn.iter().any(|layer| layer.has_series);
    let shows_points =
        |layer: &Drawn| layer.builder.panels.iter().flat_map(|panel| &panel.marks).any(|mark| mark.geom == Geom::Dots);
    let has_own_points = drawn.iter().filter(|layer| shows_points(layer)).count() > 1;
    for (index, (Drawn { builder: own, .. }, name)) in drawn.iter_mut().zip(names).enumerate() {
        let mut series = Vec::new();
        for entry in &own.colors.entries {
            let index = builder.series(entry.label.clone(), entry.geoms[0].clone())?;
            entry.geoms.iter().for_each(|geom| builder.add_to_swatch(index, geom.clone()));
            series.push(index);
        }
        if builder.colors.title.is_empty() {
            builder.colors.title = own.colors.title.clone();
        }
        let has_line = own.panels.iter().flat_map(|panel| &panel.marks).any(|mark| mark.geom == Geom::Curve);
        let outlines = own.sources.iter_mut().flat_map(|source| &mut source.outlines);
        for Mark { geom, style, .. } in own.panels.iter_mut().flat_map(|panel| &mut panel.marks).chain(outlines) {
            let Color::Series(old) = style.color else { continue };
            let is_background = *geom == Geom::Dots && has_line && !has_own_points;
            *style = match &name {
                _ if old < series.len() => Style::series(series[old]),
                Some(name) if !is_background => Style::series(builder.series(name.clone(), geom.clone())?),
                _ if has_legend => {
                    Style::plain(if matches!(geom, Geom::Dots | Geom::Bars) { Color::Muted } else { Color::Ink })
                }
                _ => Style { color: Color::Series(old.max(index)), ..*style },
            };
        }
        if let Some(name) = name {
            own.findings.iter_mut().for_each(|finding| *finding = format!("{}: {finding}", name.plain()));
            let is_own = |note: &String| all_notes.iter().filter(|other| *other == note).count() == 1;
            let named = |note: &String| {
                if is_own(note) { label::capitalized(&format!("{}: {note}", name.plain())) } else { note.clone() }
            };
            own.notes = own.notes.iter().map(named).collect();
        }
    }
    builder
        .colors
        .entries
        .iter_mut()
        .for_each(|entry| entry.geoms.retain(|geom| !matches!(geom, Geom::Band | Geom::Whiskers)));
    Ok(())
}

/// Panels with the same heading become one, and a layer with no heading goes in all. Gives each layer's rows in each
/// panel.
fn merge(builder: &mut FigureBuilder, drawn: Vec<Drawn>) -> Result<Vec<Vec<PanelRows>>> {
    let (mut subjects, mut owners) = (IndexSet::new(), Vec::new());
    let count = drawn.len();
    for (index, Drawn { builder: mut own, .. }) in drawn.into_iter().enumerate() {
        let span = own.body.entries.first().map_or(Span::NOWHERE, |(name, _)| name.span);
        if own.panels.iter().map(|panel| panel.title.plain()).collect::<IndexSet<_>>().len() < own.panels.len() {
            let error = Code::Plot.error("a list of variables makes panels, but a layer goes in one").at(span);
            return Err(error.hint("give each variable a layer"));
        }
        let kind = |scale: &Scale| (scale.has_levels(), *scale == Scale::Date);
        for (side, (first, axis)) in
            builder.panels.iter().take(1).flat_map(|panel| panel.axes.iter().zip(&own.panels[0].axes)).enumerate()
        {
            if kind(&first.scale) != kind(&axis.scale) {
                let message =
                    format!("this layer's `{}` is not of the same type as the first layer's", keys::AXES[side].name());
                return Err(Code::Plot.error(message).at(span).hint("an axis shows numbers, dates or levels"));
            }
        }
        owners.extend(own.panels.iter().map(|_| index));
        builder.panels.append(&mut own.panels);
        builder.sources.append(&mut own.sources);
        builder.absorb(&mut own);
        subjects.insert(own.subject);
    }
    let subjects = Vec::from_iter(subjects);
    builder.subject = subjects[0].clone();
    if subjects.len() > 1 {
        builder.subject =
            builder.words.fill(say::WITH, &[("first", &subjects[0]), ("rest", &builder.words.list(&subjects[1..]))]);
    }
    for side in [0, 1] {
        let titles =
            builder.panels.iter().map(|panel| panel.axes[side].title.plain()).filter(|title| !title.is_empty());
        let title = builder.shared_title(titles.collect());
        builder.panels.iter_mut().for_each(|panel| panel.axes[side].title = title.clone());
        builder.align_levels(side);
    }
    let (parts, sources) = (std::mem::take(&mut builder.panels), std::mem::take(&mut builder.sources));
    let has_headings = parts.iter().any(|part| !part.title.is_empty());
    for (part, source) in parts.iter().zip(&sources) {
        if part.title.is_empty() != has_headings && builder.panels.iter().all(|panel| panel.title != part.title) {
            builder.require_room(1.0)?;
            builder.add_panel(
                part.title.clone(),
                part.axes.clone(),
                Vec::new(),
                PanelRows::new(source.frame.clone(), source.x.clone()),
            );
        }
    }
    let mut own_sources = vec![builder.sources.clone(); count];
    for ((part, source), owner) in parts.iter().zip(&sources).zip(owners) {
        let is_its = |(_, panel): &(usize, &mut Panel)| part.title.is_empty() || panel.title == part.title;
        for (number, panel) in builder.panels.iter_mut().enumerate().filter(is_its) {
            for (axis, other) in panel.axes.iter_mut().zip(&part.axes) {
                axis.scale = common_scale(&axis.scale, [&other.scale].into_iter());
            }
            panel.marks.extend(part.marks.iter().cloned());
            builder.sources[number].outlines.extend(source.outlines.iter().cloned());
            own_sources[owner][number] = source.clone();
        }
    }
    Ok(own_sources)
}
