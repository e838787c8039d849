//! Shows how a data set's rows became a model's sample.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::blocks::table::titles;
use crate::blocks::{Block, Context};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table, number};
use crate::model::{Model, Reason, joined};
use crate::words::{Phrase, Words, models as phrase};

const REASONS: [(&Phrase, Reason); 5] = [
    (phrase::OUTSIDE_THE_SUBSET, Reason::Subset),
    (phrase::WITH_A_MISSING_VALUE, Reason::Missing(Vec::new())),
    (phrase::WITH_ZERO_WEIGHT, Reason::ZeroWeight),
    (phrase::SINGLETONS, Reason::Singleton),
    (phrase::PREDICTED_PERFECTLY, Reason::Separated),
];

/// It has a column for each model.
pub fn table(models: &[Arc<Model>], block: &Block, context: &Context) -> Result<Exhibit> {
    let words = context.words();
    let row = |label: &str, count: &dyn Fn(&Model) -> usize| {
        Row::labelled(Cell::text(label), models.iter().map(|model| Cell::count(count(model))))
    };
    let reasons = REASONS.into_iter().filter(|(_, reason)| models.iter().any(|model| lost(model, reason) > 0));
    let losses: Vec<_> = reasons.map(|(label, reason)| row(words.get(label), &|model| lost(model, &reason))).collect();
    let incomplete: IndexSet<&Arc<str>> =
        models.iter().flat_map(|model| missing_counts(model)).map(|(name, _)| name).collect();
    let missing_in = |model: &Model, name| missing_counts(model).iter().find(|it| it.0 == name).map_or(0, |it| it.1);
    let by_variable = incomplete.iter().map(|&name| row(name, &|model| missing_in(model, name.clone())));
    let sections = [
        (None, vec![row(words.get(phrase::IN_THE_DATA), &|model| model.frame.row_count())]),
        (Some(words.get(phrase::LEFT_OUT)), losses),
        (None, vec![row(words.get(phrase::IN_THE_SAMPLE), &Model::nobs)]),
        (Some(words.get(phrase::MISSING_BY_VARIABLE)), by_variable.collect()),
    ];
    let sections = sections.map(|(heading, rows)| Section { heading: heading.map(Rich::text), rows });
    let titles = titles(&models.iter().cloned().map(Some).collect::<Vec<_>>(), &block.body, context)?;
    let headings = titles.into_iter().zip(1..).map(|(title, number)| match title {
        Some(title) => Cell::rich(title),
        None if models.len() == 1 => Cell::text(words.get(phrase::ROWS)),
        None => Cell::text(format!("({number})")),
    });
    let head = vec![Row::labelled(Cell::empty(), headings)];
    let notes = (incomplete.len() > 1).then(|| Rich::text(words.get(phrase::SEVERAL_MISSING)));
    Ok(Exhibit::Table(Table::labelled(models.len(), head, sections.into(), notes.into_iter().collect())))
}

fn lost(model: &Model, reason: &Reason) -> usize {
    let losses = model.sample.losses.iter().filter(|loss| loss.reason.is_like(reason));
    losses.map(|loss| loss.rows).sum()
}

fn missing_counts(model: &Model) -> &[(Arc<str>, usize)] {
    let missing = model.sample.losses.iter().find_map(|loss| match &loss.reason {
        Reason::Missing(variables) => Some(&variables[..]),
        _ => None,
    });
    missing.unwrap_or_default()
}

/// For a model that lost rows, and is shown with no table to say so.
pub fn note(model: &Model, is_one_of_several: bool, words: &Words) -> Option<Exhibit> {
    if model.sample.losses.is_empty() {
        return None;
    }
    let losses = joined(model.sample.losses.iter().map(|loss| loss.describe(words)), "; ");
    let (used, all) = (number::count(model.nobs()), number::count(model.frame.row_count()));
    let sentence = if is_one_of_several { phrase::NAMED_SAMPLE_NOTE } else { phrase::SAMPLE_NOTE };
    let text = words.fill(sentence, &[("model", &model.name), ("used", &used), ("all", &all), ("losses", &losses)]);
    Some(Exhibit::Note(Rich::text(text)))
}
