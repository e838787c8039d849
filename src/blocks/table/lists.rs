//! A list of terms whose coefficients are all hidden becomes one row of Yes and No.

use std::sync::Arc;

use indexmap::IndexMap;

use super::coefficients::Selection;
use super::panel::Columns;
use super::statistics::text_row;
use crate::blocks::keys::RENAME;
use crate::document::body::Map;
use crate::exhibit::table::Row;
use crate::exhibit::{Rich, label};
use crate::model::{Model, NamedTerms};
use crate::words::Words;

pub struct HiddenList {
    label: Rich,
    /// What it stood for in each model that names it. A picker finds other columns in other data.
    meanings: Vec<NamedTerms>,
}

impl HiddenList {
    /// The indices of its terms among the model's, if the model has them all.
    pub fn terms_in(&self, model: &Model) -> Option<Vec<usize>> {
        self.meanings.iter().find_map(|list| list.terms.iter().map(|term| model.term_index(term)).collect())
    }
}

/// Not those that only stand within another hidden list.
pub fn hidden(models: &[&Arc<Model>], selection: &Selection, body: &Map) -> Vec<HiddenList> {
    let mut by_name: IndexMap<&str, Vec<NamedTerms>> = IndexMap::new();
    for list in models.iter().flat_map(|model| &model.spec.formula.lists).filter(|list| !list.terms.is_empty()) {
        let meanings = by_name.entry(&list.name).or_default();
        if !meanings.contains(list) {
            meanings.push(list.clone());
        }
    }
    let is_shown_in = |list: &NamedTerms, model: &Model| {
        let terms: Vec<usize> = list.terms.iter().filter_map(|term| model.term_index(term)).collect();
        let mut coefficients = model.coefficients().iter().enumerate();
        coefficients
            .any(|(index, it)| it.term.is_some_and(|term| terms.contains(&term)) && selection.shows(model, index))
    };
    by_name.retain(|_, meanings| !meanings.iter().any(|list| models.iter().any(|model| is_shown_in(list, model))));
    let is_outermost = |list: &NamedTerms| list.parent.as_ref().is_none_or(|parent| !by_name.contains_key(&**parent));
    let renamed = RENAME.get(body).ok().flatten();
    let labelled = |(name, meanings): (&&str, &Vec<NamedTerms>)| {
        let typed = renamed.as_ref().and_then(|names| names.get(name)?.text().ok());
        HiddenList { label: typed.map_or_else(|| Rich::text(*name), Rich::markdown), meanings: meanings.clone() }
    };
    let lists = by_name.iter().filter(|(_, meanings)| meanings.iter().any(is_outermost)).map(labelled);
    lists.filter(|list| models.iter().any(|model| list.terms_in(model).is_some())).collect()
}

pub fn rows(columns: &Columns, lists: &[HiddenList], words: &Words) -> Vec<Row<Rich>> {
    let row = |list: &HiddenList| {
        text_row(list.label.clone(), columns, |model| label::yes_or_no(list.terms_in(model).is_some(), words).into())
    };
    lists.iter().map(row).collect()
}
