//! A table's note: whatever a reader needs in order to trust its numbers.

use indexmap::{IndexMap, IndexSet};

use super::coefficients::Selection;
use super::estimator::method_note;
use super::facts::{MOST_NAMED, ModelColumns, some_of};
use super::lists::HiddenList;
use super::panel::Panel;
use super::statistics::have_one_method;
use super::style::Style;
use super::uncertainty;
use crate::document::body::{Key, takes};
use crate::exhibit::{Rich, Run, label, number};
use crate::expr::Estimate;
use crate::model::{Dropped, Model, Term};
use crate::words::{Words, designs, tables as phrase};

pub const AUTOMATIC_NOTE: Key<bool> =
    Key::new("automatic_note", takes::FLAG, "whether repgen writes its own note; without it, `notes` stands alone")
        .default("true");

pub fn write(
    panels: &[Panel],
    selection: &Selection,
    lists: &[HiddenList],
    style: &Style,
    computed: &[Estimate],
    words: &Words,
) -> Vec<Rich> {
    let columns = ModelColumns::of(panels, words);
    let has_estimates = !selection.is_empty() || !computed.is_empty();
    let mut sentences = Vec::new();
    let is_method_named = have_one_method(&columns.models(), words);
    sentences.extend(columns.sentences(|model| {
        // A likelihood's own note would call the numbers its coefficients.
        let scale = style.scale.describe(model, is_method_named, words);
        let is_true = is_method_named && (scale.is_none() || model.spec.estimator.family().is_none());
        method_note(model, words).filter(|_| is_true).into_iter().chain(scale)
    }));
    if has_estimates {
        sentences.extend(uncertainty::sentences(&columns, style, computed));
    }
    sentences.extend(columns.sentences(|model| {
        let parameters = (0..model.parameter_count()).filter(|index| selection.shows(model, *index));
        uncertainty::missing_errors(model, parameters.filter_map(|index| model.estimate(index)), words)
    }));
    sentences.extend(columns.sentences(|model| design(model, words)));
    sentences.extend(references(&columns, selection));
    if has_estimates {
        sentences.extend(hidden(&columns, selection, lists));
    }
    sentences.extend(columns.sentences(|model| dropped(model, selection, words)));
    sentences.extend(rows_left_out(&columns));
    let mut notes: Vec<Rich> = sentences.into_iter().map(Rich::text).collect();
    notes.extend(star_legend(&style.stars).filter(|_| has_estimates));
    notes
}

/// The indices of the model's coefficients that have a row.
fn shown<'a>(model: &'a Model, selection: &'a Selection) -> impl Iterator<Item = usize> + 'a {
    (0..model.coefficients().len()).filter(|index| selection.shows(model, *index))
}

/// Weights, offsets and instruments; what a research design compared; or the file that it was read from.
fn design(model: &Model, words: &Words) -> Vec<String> {
    let (formula, frame) = (&model.spec.formula, &*model.frame);
    let listed = |terms: &[Term]| some_of(terms.iter().map(|term| label::product(&term.variables, frame)), words);
    let mut clauses = Vec::from_iter(model.file().map(|file| words.fill(phrase::READ_FROM_FILE, &[("file", &file)])));
    if let Some(weights) = &model.spec.weights {
        clauses.push(words.fill(phrase::WEIGHTED, &[("weights", &label::variable(weights, frame))]));
    }
    if let Some(findings) = model.findings() {
        if !formula.terms.is_empty() {
            clauses.push(words.fill(designs::CONTROLS, &[("terms", &listed(&formula.terms))]));
        }
        clauses.extend(findings.notes(words));
    }
    for offset in &formula.offsets {
        clauses.push(words.fill(phrase::OFFSET, &[("offset", &label::variable(offset, frame))]));
    }
    if !formula.endogenous.is_empty() {
        let (endogenous, instruments) = (listed(&formula.endogenous), listed(&formula.instruments));
        clauses.push(words.fill_for_count(
            phrase::INSTRUMENTS,
            formula.instruments.len(),
            &[("endogenous", &endogenous), ("instruments", &instruments)],
        ));
    }
    clauses
}

/// A reference level names its columns only when the models disagree on it.
fn references(columns: &ModelColumns, selection: &Selection) -> Option<String> {
    let references = columns.facts(|model| -> IndexMap<String, String> {
        let parts = shown(model, selection).flat_map(|index| &model.coefficients()[index].parts);
        let regressors: IndexSet<usize> = parts.map(|part| part.regressor).collect();
        regressors.into_iter().filter_map(|regressor| label::reference(model, regressor)).collect()
    });
    let levels = columns.list(references.iter().map(|((name, level), columns)| {
        let is_disputed = references.keys().filter(|(other, _)| other == name).count() > 1;
        (format!("{name} = {level}"), columns.clone().filter(|_| is_disputed))
    }))?;
    Some(columns.words.fill_for_count(phrase::REFERENCE_LEVELS, references.len(), &[("levels", &levels)]))
}

/// The terms that `keep` and `drop` leave out of sight, but for those that have a row of Yes and No.
fn hidden(columns: &ModelColumns, selection: &Selection, lists: &[HiddenList]) -> Option<String> {
    let hidden = columns.facts(|model| -> IndexSet<String> {
        let mut seen: IndexSet<_> = shown(model, selection).map(|index| model.coefficients()[index].term).collect();
        seen.extend(lists.iter().filter_map(|list| list.terms_in(model)).flatten().map(Some));
        let terms = model.spec.formula.regressor_terms().enumerate();
        let terms = terms.filter(|(index, _)| !seen.contains(&Some(*index)) && !model.coefficients().is_empty());
        terms.map(|(_, term)| label::product(&term.variables, &model.frame)).collect()
    });
    let mut by_columns: IndexMap<Option<String>, Vec<String>> = IndexMap::new();
    for (term, numbers) in hidden {
        by_columns.entry(numbers).or_default().push(term);
    }
    by_columns.sort_by_key(|numbers, _| numbers.is_some());
    let terms =
        columns.list(by_columns.into_iter().map(|(numbers, terms)| (some_of(terms, columns.words), numbers)))?;
    Some(columns.words.fill(phrase::NOT_SHOWN, &[("terms", &terms)]))
}

fn dropped(model: &Model, selection: &Selection, words: &Words) -> Vec<String> {
    let name = |index: &usize| match model.coefficients().get(*index).map(|coefficient| coefficient.term) {
        Some(None) => words.get(phrase::THE_INTERCEPT).to_owned(),
        _ => label::coefficient(model, *index, words),
    };
    let mut by_reason: IndexMap<String, Vec<String>> = IndexMap::new();
    for index in shown(model, selection) {
        let reason = match model.dropped(index) {
            None => continue,
            Some(Dropped::Separated) => words.get(phrase::FOR_SEPARATION).into(),
            Some(Dropped::Collinear { with, absorbed: false }) if with.is_empty() => words.get(phrase::AS_ZERO).into(),
            Some(Dropped::Collinear { with, absorbed }) => {
                let effects = absorbed.then(|| words.get(phrase::THE_FIXED_EFFECTS).to_owned());
                let terms = some_of(effects.into_iter().chain(with.iter().map(name)), words);
                words.fill(phrase::AS_COLLINEAR, &[("terms", &terms)])
            }
        };
        by_reason.entry(reason).or_default().push(label::coefficient(model, index, words));
    }
    let clause = |(reason, names): (String, Vec<String>)| {
        words.fill_for_count(
            phrase::TERMS_DROPPED,
            names.len(),
            &[("terms", &some_of(names, words)), ("reason", &reason)],
        )
    };
    by_reason.into_iter().take(MOST_NAMED).map(clause).collect()
}

/// Many different losses are given as a range.
fn rows_left_out(columns: &ModelColumns) -> Option<String> {
    const MOST_LOSSES: usize = 6;
    let (words, facts) = (columns.words, columns.facts(|model| losses(model, columns.words)));
    if facts.len() <= MOST_LOSSES {
        return Some(words.fill(phrase::ROWS_LEFT_OUT, &[("losses", &columns.list(facts)?)]));
    }
    let lost: Vec<usize> = columns.models().iter().map(|model| model.frame.row_count() - model.nobs()).collect();
    let [fewest, most] = [*lost.iter().min()?, *lost.iter().max()?].map(number::count);
    Some(words.fill(phrase::LOSSES_VARY, &[("fewest", &fewest), ("most", &most)]))
}

fn losses(model: &Model, words: &Words) -> Option<String> {
    let losses = model.sample.losses.iter().map(|loss| loss.describe(words));
    Some(words.list(losses)).filter(|losses| !losses.is_empty())
}

pub fn star_legend(limits: &[f64]) -> Option<Rich> {
    let mut runs = Vec::new();
    for (count, limit) in (1..).zip(limits) {
        let ending = if count == limits.len() { "." } else { ", " };
        runs.push(Run::Text(format!("{}\u{a0}", "*".repeat(count))));
        runs.extend([Run::Emphasis("p".into()), Run::Text(format!("\u{a0}<\u{a0}{limit}{ending}"))]);
    }
    (!runs.is_empty()).then_some(Rich(runs))
}
