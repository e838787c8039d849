//! The column headings: titles, regressands and numbers.

use std::sync::Arc;

use super::layout;
use super::panel::{Columns, Panel, all_models, miscount};
use crate::blocks::Context;
use crate::blocks::keys::RENAME;
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Map, takes};
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, Run, label};
use crate::model::Model;
use crate::syntax::parse;

pub const COLUMNS: Key<Field> = Key::new("columns", takes::field("a list of Markdown"), "a heading for each column")
    .otherwise("the models' titles");

type Rows = Vec<Row<Rich>>;
/// A heading for each column, if it has one.
type Headings = Vec<Option<Rich>>;

/// The table's head, and for each panel the headings that are its own.
pub fn rows(panels: &[Panel], body: &Map, context: &Context) -> Result<(Rows, Vec<Rows>)> {
    // The values of `each` have rows of their own.
    let typed = |model: &Option<Arc<Model>>| context.host.title(&model.as_ref()?.name).map(Rich::markdown);
    let titles = panels.iter().map(|panel| match COLUMNS.field(body) {
        Some(_) => titles(&panel.columns, body, context),
        None => Ok(panel.columns.iter().map(typed).collect()),
    });
    let titles = titles.collect::<Result<Vec<Headings>>>()?;
    let regressands: Vec<Headings> = panels.iter().map(|panel| regressands(panel, body)).collect();
    let (mut head, mut own) = (Vec::new(), vec![Vec::new(); panels.len()]);
    for by_panel in [regressands].into_iter().chain(values_of_each(panels, body, context)).chain([titles]) {
        match shared(&by_panel, panels) {
            Some(headings) => head.extend(merged(&headings)),
            None => own.iter_mut().zip(&by_panel).for_each(|(own, headings)| own.extend(merged(headings))),
        }
    }
    // The wider heading goes above the narrower.
    head.sort_by_key(|row| row.cells.len());
    let width = panels[0].columns.len();
    if width > 1 && !all_models(panels).is_empty() {
        head.push(Row::labelled(Cell::empty(), (1..=width).map(|number| Cell::text(format!("({number})")))));
    }
    Ok((head, own))
}

/// For each list of `each`, each panel's headings. `columns` takes their place.
fn values_of_each(panels: &[Panel], body: &Map, context: &Context) -> Vec<Vec<Headings>> {
    let by_panel: Vec<_> = panels.iter().map(|panel| layout::headings(&panel.columns, body, context)).collect();
    let lists = by_panel.iter().flatten().map(Vec::len).max().filter(|_| !COLUMNS.is_in(body)).unwrap_or(0);
    let of_list =
        |list: usize, columns: &[Headings]| columns.iter().map(|it| it.get(list).cloned().flatten()).collect();
    (0..lists).map(|list| by_panel.iter().map(|columns| of_list(list, columns)).collect()).collect()
}

/// The block's `columns`, or else the models' own titles.
pub fn titles(columns: &Columns, body: &Map, context: &Context) -> Result<Headings> {
    let Some(field) = COLUMNS.field(body) else {
        return Ok(columns.iter().map(|model| context.model_title(&model.as_ref()?.name)).collect());
    };
    let headings = field.texts()?;
    if headings.len() != columns.len() {
        let message = miscount(headings.len(), ["heading", "headings"], columns);
        return Err(Code::InvalidValue
            .error(message)
            .at(field.span)
            .hint("repeat a heading to make it span its neighbours"));
    }
    Ok(headings.into_iter().map(|heading| (!heading.value.is_empty()).then(|| Rich::markdown(heading))).collect())
}

/// Renaming a regressand to nothing leaves its heading out. Errors in `rename` are reported with the rows.
fn regressands(panel: &Panel, body: &Map) -> Headings {
    let renamed = RENAME.entries(body).unwrap_or_default();
    let name = |model: &Model| match renamed.iter().find(|(term, _)| is_regressand(term, model)) {
        Some((_, name)) => name.text().ok().filter(|name| !name.value.is_empty()).map(Rich::markdown),
        None => label::outcome(model).map(Rich::text),
    };
    let is_new = |name: &Rich| panel.heading.as_ref().is_none_or(|heading| !same_words(heading, name));
    panel.columns.iter().map(|model| model.as_deref().and_then(name).filter(is_new)).collect()
}

pub fn is_regressand(typed: &Spanned<String>, model: &Model) -> bool {
    parse(&typed.value, typed.span).is_ok_and(|expr| expr.to_string() == model.spec.formula.regressand.to_string())
}

/// The headings that serve every panel, if they agree. A model with no heading does not take another's.
fn shared(by_panel: &[Headings], panels: &[Panel]) -> Option<Headings> {
    let in_column = |column: usize| {
        let filled = by_panel
            .iter()
            .zip(panels)
            .filter(|(headings, panel)| headings[column].is_some() || panel.columns[column].is_some());
        let mut headings = filled.map(|(headings, _)| &headings[column]);
        let first = headings.next().cloned().flatten();
        let agrees = |other: &Option<Rich>| match (&first, other) {
            (Some(first), Some(other)) => same_words(first, other),
            _ => first == *other,
        };
        headings.all(agrees).then_some(first)
    };
    (0..by_panel[0].len()).map(in_column).collect()
}

/// Equal neighbours become one heading that spans them.
fn merged(headings: &Headings) -> Option<Row<Rich>> {
    let runs = headings.chunk_by(|a, b| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| same_words(a, b)));
    let cells = runs.map(|run| run[0].clone().map_or_else(Cell::empty, Cell::rich).spanning(run.len()));
    headings.iter().any(Option::is_some).then(|| Row::labelled(Cell::empty(), cells))
}

/// Whether two texts are the same, wherever each was typed.
pub fn same_words(a: &Rich, b: &Rich) -> bool {
    let is_same = |pair: (&Run, &Run)| match pair {
        (Run::Markdown(a), Run::Markdown(b)) => a.value == b.value,
        (a, b) => a == b,
    };
    a.0.len() == b.0.len() && a.0.iter().zip(&b.0).all(is_same)
}
