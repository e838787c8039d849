//! The rows of coefficients: which are shown, in what order, and under what names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::head::{is_regressand, same_words};
use super::identity::{Identity, all_identities, identities_of, identity, kept_by, level_names};
use super::panel::{Columns, Panel, all_models, distinct_models, kept_rows};
use super::scale::Scale;
use super::style::{Style, dropped, stacked};
use crate::blocks::keys::RENAME;
use crate::blocks::{Context, Role};
use crate::diagnostic::Result;
use crate::document::body::Map;
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, Run, label};
use crate::expr::Estimate;
use crate::model::{Model, Part};
use crate::words::Words;

/// `keep`, `drop` and `rename`.
pub struct Selection {
    /// For each panel, the rows to show, in order.
    shown: Vec<IndexSet<Identity>>,
    /// The panels that each model is in, by its name.
    panels: IndexMap<Arc<str>, Vec<usize>>,
    names: IndexMap<Identity, Rich>,
}

impl Selection {
    pub fn read(body: &Map, panels: &[Panel], context: &Context) -> Result<Selection> {
        let models = &all_models(panels)[..];
        let shown = kept_rows(body, panels, &all_identities(models), |items, models| {
            let found = items.iter().map(|item| kept_by(item, models, context)).collect::<Result<Vec<_>>>()?;
            Ok(found.into_iter().flatten().collect())
        })?;
        let mut names = IndexMap::new();
        for (term, name) in RENAME.entries(body)? {
            let identities = match identities_of(&term, models) {
                Err(_) if models.iter().any(|model| is_regressand(&term, model)) => continue,
                Err(_) if context.host.role_of(&term.value) == Some(Role::Terms) => continue,
                identities => identities?,
            };
            let name = Rich::markdown(name.text()?);
            if identities.len() == 1 {
                names.insert(identities[0].clone(), name);
                continue;
            }
            for identity in identities {
                let levels = level_names(&identity, models);
                names.entry(identity).or_insert_with(|| name.clone().then(Run::Text(format!(": {levels}"))));
            }
        }
        Ok(Selection { shown, panels: panels_by_model(panels), names })
    }

    /// The coefficients behind each panel's `variables`, for the note of a table of slopes.
    pub fn of_variables(panels: &[Panel], variables: &[IndexSet<Arc<str>>]) -> Selection {
        let of_panel = |(panel, variables): (&Panel, &IndexSet<Arc<str>>)| {
            let mut shown = IndexSet::new();
            for model in panel.models() {
                let is_shown = |part: &Part| {
                    model.regressors()[part.regressor].expr.names().iter().any(|name| variables.contains(name))
                };
                let coefficients =
                    model.coefficients().iter().enumerate().filter(|(_, it)| it.parts.iter().any(is_shown));
                shown.extend(coefficients.map(|(index, _)| identity(model, index)));
            }
            shown
        };
        let shown = panels.iter().zip(variables).map(of_panel).collect();
        Selection { shown, panels: panels_by_model(panels), names: IndexMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.iter().all(IndexSet::is_empty)
    }

    pub fn shows(&self, model: &Model, index: usize) -> bool {
        let identity = identity(model, index);
        self.panels.get(&model.name).into_iter().flatten().any(|&panel| self.shown[panel].contains(&identity))
    }

    /// The estimates that have a row, each once, but for intercepts.
    pub fn tested(&self, panels: &[Panel], scale: Scale) -> Vec<Estimate> {
        let mut estimates = Vec::new();
        for model in distinct_models(panels) {
            let is_tested = |index: &usize| self.shows(model, *index) && !identity(model, *index).is_empty();
            estimates.extend(
                (0..model.parameter_count()).filter(is_tested).filter_map(|index| scale.estimate(model, index)),
            );
        }
        estimates
    }
}

fn panels_by_model(panels: &[Panel]) -> IndexMap<Arc<str>, Vec<usize>> {
    let mut by_model: IndexMap<Arc<str>, Vec<usize>> = IndexMap::new();
    for (index, panel) in panels.iter().enumerate() {
        panel.models().for_each(|model| by_model.entry(model.name.clone()).or_default().push(index));
    }
    by_model
}

/// A row's name, and its coefficient's index in each model that has it.
pub type CoefficientRow = (Rich, Vec<Option<usize>>);

/// The coefficients that a block's `keep`, `drop` and `rename` choose.
pub fn coefficient_rows(body: &Map, models: &[Arc<Model>], context: &Context) -> Result<Vec<CoefficientRow>> {
    let panels = [Panel::new(None, models.iter().cloned().map(Some).collect())];
    Ok(chosen(&panels[0].columns, 0, &Selection::read(body, &panels, context)?, context.words()))
}

fn chosen(columns: &Columns, panel: usize, selection: &Selection, words: &Words) -> Vec<CoefficientRow> {
    let indices_in =
        |model: &Arc<Model>| (0..model.parameter_count()).map(|index| (identity(model, index), index)).collect();
    let indices: Vec<IndexMap<Identity, usize>> =
        columns.iter().map(|model| model.as_ref().map(indices_in).unwrap_or_default()).collect();
    let mut chosen: Vec<CoefficientRow> = Vec::new();
    for identity in &selection.shown[panel] {
        let found: Vec<Option<usize>> = indices.iter().map(|indices| indices.get(identity).copied()).collect();
        let Some((model, index)) = columns.iter().zip(&found).find_map(|(model, index)| model.as_ref().zip(*index))
        else {
            continue;
        };
        let Some(name) = selection.names.get(identity) else {
            chosen.push((Rich::text(label::coefficient(model, index, words)), found));
            continue;
        };
        // Terms of different models that are given one name share a row.
        let fits = |(other, taken): &&mut CoefficientRow| {
            same_words(name, other) && taken.iter().zip(&found).all(|(a, b)| a.is_none() || b.is_none())
        };
        match chosen.iter_mut().find(fits) {
            Some((_, taken)) => taken.iter_mut().zip(found).for_each(|(taken, found)| *taken = taken.or(found)),
            None => chosen.push((name.clone(), found)),
        }
    }
    chosen
}

pub fn rows(columns: &Columns, panel: usize, selection: &Selection, style: &Style, words: &Words) -> Vec<Row<Rich>> {
    let chosen = chosen(columns, panel, selection, words);
    let style_of = |(column, model): (usize, &Option<Arc<Model>>)| {
        style.among(chosen.iter().filter_map(|(_, indices)| style.scale.estimate(model.as_ref()?, indices[column]?)))
    };
    let styles: Vec<Style> = columns.iter().enumerate().map(style_of).collect();
    let stack = |(column, index): (usize, Option<usize>)| match columns[column].as_ref().zip(index) {
        Some((model, index)) => style
            .scale
            .estimate(model, index)
            .map_or_else(|| dropped(words), |estimate| styles[column].estimate(&estimate, words)),
        None => vec![Cell::empty()],
    };
    chosen
        .into_iter()
        .flat_map(|(name, indices)| stacked(name, indices.into_iter().enumerate().map(stack).collect()))
        .collect()
}
