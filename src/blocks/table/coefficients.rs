//! The rows of coefficients: which are shown, in what order, and under what names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::head::{is_regressand, same_words};
use super::panel::{Columns, Panel};
use super::scale::Scale;
use super::style::{Style, alone, dropped, stacked};
use crate::blocks::keys::{DROP, KEEP, RENAME};
use crate::blocks::{Context, Role};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Key, Map, substitute};
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, Run, label};
use crate::expr::{Estimate, Fitted, parameters_of, parameters_of_several};
use crate::model::{Coding, Model, Part, Piece};
use crate::syntax::{BinaryOp, Expr, ExprKind, parse};
use crate::words::Words;

/// What makes coefficients of two models the same row, whatever the order within `a:b`.
type Identity = Vec<(Arc<str>, String)>;

fn identity(model: &Model, index: usize) -> Identity {
    let Some(coefficient) = model.coefficients().get(index) else {
        return vec![(model.parameter_name(index).clone(), String::new())];
    };
    let parts = coefficient.parts.iter().map(|part| {
        let piece = match &part.piece {
            Piece::Whole => String::new(),
            Piece::Degree(degree) => degree.to_string(),
            Piece::Level(level) => level.to_string(),
        };
        (model.regressors()[part.regressor].name.clone(), piece)
    });
    let mut identity: Identity = parts.collect();
    identity.sort();
    identity
}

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
        let models: &[&Arc<Model>] = &Vec::from_iter(panels.iter().flat_map(|panel| panel.columns.iter().flatten()));
        let kept = listed(&KEEP, body, models, context)?.unwrap_or_else(|| all_identities(models));
        let dropped = listed(&DROP, body, models, context)?.unwrap_or_default();
        let mut shown = Vec::new();
        for panel in panels {
            let own: Vec<&Arc<Model>> = panel.columns.iter().flatten().collect();
            let own_list = |key| panel.keys.as_ref().map_or(Ok(None), |keys| listed(key, keys, &own, context));
            let mut rows = own_list(&KEEP)?.unwrap_or_else(|| kept.clone());
            let also_dropped = own_list(&DROP)?.unwrap_or_default();
            rows.retain(|identity| !dropped.contains(identity) && !also_dropped.contains(identity));
            shown.push(rows);
        }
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
            for model in panel.columns.iter().flatten() {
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
    pub fn tested(&self, models: &[&Arc<Model>], scale: Scale) -> Vec<Estimate> {
        let distinct: IndexMap<&str, &Arc<Model>> = models.iter().map(|model| (&*model.name, *model)).collect();
        let mut estimates = Vec::new();
        for model in distinct.into_values() {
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
        panel.columns.iter().flatten().for_each(|model| by_model.entry(model.name.clone()).or_default().push(index));
    }
    by_model
}

/// The rows that `keep` or `drop` names.
fn listed(
    key: &Key<Vec<Spanned<String>>>,
    keys: &Map,
    models: &[&Arc<Model>],
    context: &Context,
) -> Result<Option<IndexSet<Identity>>> {
    let Some(terms) = key.get(keys)? else { return Ok(None) };
    let of_item = |term| identities_of_several(term, models, context)?.map_or_else(|| identities_of(term, models), Ok);
    Ok(Some(terms.iter().map(of_item).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()))
}

/// In order of first appearance, with the intercept first and each term's coefficients together.
fn all_identities(models: &[&Arc<Model>]) -> IndexSet<Identity> {
    let mut by_term: IndexMap<Vec<Arc<str>>, IndexSet<Identity>> = IndexMap::from([Default::default()]);
    for identity in models.iter().flat_map(|model| (0..model.parameter_count()).map(|index| identity(model, index))) {
        by_term.entry(identity.iter().map(|(name, _)| name.clone()).collect()).or_default().insert(identity);
    }
    by_term.into_values().flatten().collect()
}

/// The coefficients that `keep` means by a term; none if this model lacks it.
pub fn coefficients_of(typed: &Spanned<String>, model: &Arc<Model>, context: &Context) -> Vec<usize> {
    let identities = kept_by(typed, &[model], context).unwrap_or_default();
    (0..model.coefficients().len()).filter(|&index| identities.contains(&identity(model, index))).collect()
}

/// The rows of an item of `keep` or `drop`.
fn kept_by(typed: &Spanned<String>, models: &[&Arc<Model>], context: &Context) -> Result<IndexSet<Identity>> {
    identities_of_several(typed, models, context)?.map_or_else(|| identities_of(typed, models), Ok)
}

/// The rows of a list, a picker, a run, a range of lags, or a name of the models' `each`. `None` for any other term.
fn identities_of_several(
    typed: &Spanned<String>,
    models: &[&Arc<Model>],
    context: &Context,
) -> Result<Option<IndexSet<Identity>>> {
    let Ok(terms) = parse(&typed.value, typed.span) else { return Ok(None) };
    let (mut identities, mut is_several, mut failure) = (IndexSet::new(), false, None);
    for model in models {
        let own = substitute(&terms, &context.host.bindings(&model.name)).unwrap_or_else(|_| terms.clone());
        // The models' data may differ, so a picker need find columns in only one.
        let indices = match parameters_of_several(&***model, &own, context.scope()) {
            Ok(Some(indices)) => indices,
            Ok(None) if own == terms => continue,
            Ok(None) => {
                let of_term = |term| [parameters_of(&***model, term), model.coefficients_of_factor(term)].concat();
                own.operands(BinaryOp::Add).into_iter().flat_map(of_term).collect()
            }
            Err(error) => {
                failure.get_or_insert(error);
                continue;
            }
        };
        is_several = true;
        identities.extend(indices.into_iter().map(|index| identity(model, index)));
    }
    match failure {
        _ if !identities.is_empty() => Ok(Some(identities)),
        Some(error) => Err(error.at(typed.span)),
        None if is_several => {
            Err(Code::UnknownName.error(format!("no model here has a term of `{terms}`")).at(typed.span))
        }
        None => Ok(None),
    }
}

/// The rows of a term as the formula has it, of a coefficient by R's name, or of a column under `factor()`.
fn identities_of(typed: &Spanned<String>, models: &[&Arc<Model>]) -> Result<IndexSet<Identity>> {
    let name = Expr::detached(ExprKind::Text(typed.value.as_str().into()));
    let in_all = |find: &dyn Fn(&Model) -> Vec<usize>| -> IndexSet<Identity> {
        models.iter().flat_map(|model| find(model).into_iter().map(|index| identity(model, index))).collect()
    };
    let mut identities = in_all(&|model| parameters_of(model, &name));
    if identities.is_empty()
        && let Ok(column) = parse(&typed.value, typed.span)
    {
        identities = in_all(&|model| model.coefficients_of_factor(&column));
    }
    if !identities.is_empty() {
        return Ok(identities);
    }
    let terms = models.iter().flat_map(|model| model.spec.formula.regressor_terms()).map(ToString::to_string);
    let known: IndexSet<String> =
        ["intercept".to_owned()].into_iter().chain(terms).filter(|term| *term != typed.value).collect();
    Err(Code::UnknownName
        .error(format!("no model here has the term `{}`", typed.value))
        .suggest(&typed.value, known)
        .at(typed.span))
}

/// What tells a coefficient from the others of its term.
fn level_names(identity: &Identity, models: &[&Arc<Model>]) -> String {
    let name = |(regressor, piece): &(Arc<str>, String)| {
        let owners = models.iter().flat_map(|model| model.regressors().iter().map(move |each| (model, each)));
        let found = owners.filter(|(_, each)| each.name == *regressor).find_map(|(model, each)| {
            let Coding::Factor { levels } = &each.coding else { return None };
            Some(label::level(&each.expr, levels.iter().find(|level| level.to_string() == *piece)?, &model.frame))
        });
        found.unwrap_or_else(|| piece.clone())
    };
    identity.iter().filter(|(_, piece)| !piece.is_empty()).map(name).collect::<Vec<_>>().join(", ")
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
        None => alone(Cell::empty()),
    };
    chosen
        .into_iter()
        .flat_map(|(name, indices)| stacked(name, indices.into_iter().enumerate().map(stack).collect()))
        .collect()
}
