//! `{table}`: models side by side, or any table of computed numbers.

mod beneath;
mod coefficients;
mod computed;
mod estimator;
mod facts;
mod foot;
mod head;
mod identity;
mod layout;
mod lists;
mod notes;
mod panel;
mod scale;
mod slopes;
mod statistics;
mod style;
mod uncertainty;

use std::sync::Arc;

pub(super) use self::beneath::{ADJUST, AdjustedTests, SQUARE};
use self::coefficients::Selection;
pub(super) use self::coefficients::{CoefficientRow, coefficient_rows};
pub(super) use self::computed::{Outcome, evaluate_cell, plain_cell};
pub(super) use self::estimator::describe_errors;
pub(super) use self::head::{COLUMNS, titles};
pub(super) use self::identity::coefficients_of;
pub(super) use self::layout::LAYOUT;
use self::layout::Turned;
pub(super) use self::notes::{AUTOMATIC_NOTE, star_legend};
pub(super) use self::panel::{Columns, miscount, read_models};
use self::panel::{MODELS, Panel, all_models};
use self::scale::Scale;
use self::slopes::Slopes;
pub(super) use self::statistics::statistic_label;
use self::style::Style;
pub(super) use self::style::{DIGITS, STARS, stars_for};
pub(super) use self::uncertainty::source_of;
use super::keys::{DROP, KEEP, RENAME};
use super::setting::Setting;
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Key, Keys, Map, takes};
use crate::exhibit::table::Section;
use crate::exhibit::{Exhibit, Table, label};
use crate::model::Model;

pub const KIND: Kind =
    Kind { name: "table", bare_key: Some(MODELS.name()), definer: None, show_keys: &[&[&MODELS, &PANELS], KEYS], show };

const PANELS: Key<Map> = Key::new(
    "panels",
    takes::map("`heading: [models]`, or `heading:` with `models`, `keep` and `drop`"),
    "one panel under another, in place of `models`",
);

/// The keys that shape a table of models, here and in `{regress}`.
pub const KEYS: Keys = &[
    &KEEP,
    &DROP,
    &RENAME,
    &DIGITS,
    &beneath::BELOW,
    &ADJUST,
    &scale::SCALE,
    &AUTOMATIC_NOTE,
    &STARS,
    &statistics::STATS,
    &computed::ROWS,
    &COLUMNS,
    &LAYOUT,
];

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let body = &block.body;
    if let Some(layout) = LAYOUT.field(body).filter(|_| !MODELS.is_in(body)) {
        return Err(Code::ConflictingKeys.error("`layout` arranges `models`, and this table has none").at(layout.span));
    }
    let panels = match (MODELS.field(body), PANELS.get(body)?) {
        (Some(models), None) => layout::panels(read_models(models, context)?, body, context)?,
        (None, Some(panels)) => {
            context.all(panels.entries.into_iter().map(|(heading, field)| Panel::read(heading, &field, context)))?
        }
        (Some(models), Some(_)) => {
            return Err(Code::ConflictingKeys.error("a table has `models` or `panels`, and not both").at(models.span));
        }
        (None, None) => vec![Panel::new(None, vec![None; computed::width(body)?])],
    };
    if panels.is_empty() {
        return Err(Code::InvalidValue.error("`panels` is empty").hint("each is `heading: [m1, m2]`"));
    }
    Ok(Shown::of([build(panels, block, Setting::of(block, context))?]))
}

/// The models side by side, as the block's [`KEYS`] ask.
pub fn of_models(models: &[Arc<Model>], block: &Block, context: &Context) -> Result<Exhibit> {
    let panels = layout::panels(models.iter().cloned().map(Some).collect(), &block.body, context)?;
    // Here `data` and `subset` have already chosen the models' samples.
    build(panels, block, Setting::without_block(context))
}

fn build(mut panels: Vec<Panel>, block: &Block, setting: Setting) -> Result<Exhibit> {
    let mut width = panels.iter().map(|panel| panel.columns.len()).max().unwrap_or(0);
    panels.iter_mut().for_each(|panel| panel.columns.resize(width, None));
    let panels = &panels[..];
    let (body, context, words) = (&block.body, setting.context, setting.context.words());
    let models = all_models(panels);
    let style = context.noting(Style::read(body, &models));
    let has_slopes = style.as_ref().is_ok_and(|style| style.scale == Scale::Slopes);
    let slopes = has_slopes.then(|| Slopes::read(body, panels, context)).transpose()?;
    let selection = match &slopes {
        Some(slopes) => Ok(Selection::of_variables(panels, &slopes.shown)),
        None => context.noting(Selection::read(body, panels, context)),
    };
    let chosen = context.noting(statistics::STATS.get(body));
    let head = context.noting(head::rows(panels, body, context));
    let computed = computed::sections(panels, body, &style.clone().unwrap_or_default(), setting);
    let usual = if panels[0].is_row { statistics::fewest } else { statistics::usual };
    let (mut style, selection, chosen, (mut head, subheads), mut computed) =
        (style?, selection?, chosen?.unwrap_or_else(usual), head?, computed?);
    if let Some(method) = ADJUST.get(body)? {
        let shown = slopes.as_ref().map_or_else(|| selection.tested(panels, style.scale), Slopes::estimates);
        let estimates = [shown, computed.estimates].concat();
        let p_values = estimates.iter().filter_map(|estimate| Some(estimate.inference().ok()?.p));
        style.adjusted = Some(Arc::new(AdjustedTests::new(method, p_values.collect())));
        // The computed rows are among the tests, and so can be set only now.
        computed = computed::sections(panels, body, &style, setting)?;
    }
    let is_mixed = !statistics::have_one_method(&models, words);
    let lists = lists::hidden(&models, &selection, body);

    let (mut sections, mut turned) = (Vec::new(), Vec::new());
    let specification = |panel: &Panel| {
        [lists::rows(&panel.columns, &lists, words), statistics::specification(&panel.columns, is_mixed, words)]
            .concat()
    };
    let mut specifications: Vec<_> = panels.iter().map(specification).collect();
    let mut common = Vec::new();
    if !panels[0].is_row {
        common = [foot::take_common(&mut computed.by_panel), foot::take_common(&mut specifications)].concat();
    }
    for (index, (panel, subhead)) in panels.iter().zip(subheads).enumerate() {
        let coefficients = match &slopes {
            Some(slopes) => slopes.rows(&panel.columns, index, &style, words),
            None => coefficients::rows(&panel.columns, index, &selection, &style, words),
        };
        let effects = std::mem::take(&mut specifications[index]);
        let fit = statistics::rows(&panel.columns, &chosen, &style, words);
        let rows = std::mem::take(&mut computed.by_panel[index]);
        match &panel.heading {
            Some(heading) if panel.is_row => {
                let estimates = [coefficients, rows].concat();
                turned.push(Turned { heading: heading.clone(), estimates, specification: effects, fit });
            }
            Some(heading) => {
                let rows = [subhead, coefficients, rows, effects, fit].concat();
                sections.push(Section { heading: Some(heading.clone()), rows });
            }
            None => sections.extend([coefficients, rows, [effects, fit].concat()].map(Section::new)),
        }
    }
    if !turned.is_empty() {
        (sections, width) = layout::as_rows(turned, &mut head, width);
    }
    match computed.shared.first_mut().filter(|section| section.heading.is_none()) {
        Some(section) => section.rows.extend(common),
        None => sections.push(Section::new(common)),
    }
    sections.extend(computed.shared);
    let notes = match AUTOMATIC_NOTE.value(body)? {
        true => notes::write(panels, &selection, &lists, &style, &computed.estimates, words),
        false => Vec::new(),
    };
    let table = Table::labelled(width, head, sections, notes);
    Ok(Exhibit::Table(table.map(|text| label::with_math(text, models.iter().map(|model| &*model.frame)))))
}
