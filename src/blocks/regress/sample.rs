//! Shows how a data set's rows became a model's sample.

use std::sync::Arc;

use indexmap::IndexSet;

use super::cells;
use crate::blocks::Context;
use crate::exhibit::table::{Align, Cell, Content, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table};
use crate::model::{Loss, Model, Reason};

const REASONS: [(&str, Reason); 5] = [
    ("Outside the subset", Reason::Subset),
    ("With a missing value", Reason::Missing(Vec::new())),
    ("With a weight of zero", Reason::ZeroWeight),
    ("Alone in a fixed-effect group", Reason::Singleton),
    ("Predicted perfectly", Reason::Separated),
];

/// One column a model.
pub fn table(models: &[Arc<Model>], context: &Context) -> Exhibit {
    let row = |label: &str, count: &dyn Fn(&Model) -> usize| {
        let counts = models.iter().map(|model| cells::count(count(model)));
        Row::new([cells::text(label)].into_iter().chain(counts).collect())
    };
    let reasons = REASONS.into_iter().filter(|(_, reason)| models.iter().any(|model| lost(model, reason) > 0));
    let losses: Vec<_> = reasons.map(|(label, reason)| row(label, &|model| lost(model, &reason))).collect();
    let gappy: IndexSet<&Arc<str>> = models.iter().flat_map(|model| gaps(model)).map(|(name, _)| name).collect();
    let missing_in = |model: &Model, name| gaps(model).iter().find(|gap| gap.0 == name).map_or(0, |gap| gap.1);
    let by_variable = gappy.iter().map(|&name| row(name, &|model| missing_in(model, name.clone())));
    let sections = [
        (None, vec![row("Rows in the data", &|model| model.frame.row_count())]),
        (Some("Left out"), losses),
        (None, vec![row("Rows in the sample", &Model::nobs)]),
        (Some("Missing values, by variable"), by_variable.collect()),
    ];
    let sections = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
    let title = |model: &Arc<Model>| context.model_title(&model.name).unwrap_or_else(|| Rich::text(&*model.name));
    let head = [Content::Empty].into_iter().chain(models.iter().map(title).map(Content::Text));
    Exhibit::Table(Table {
        columns: [Align::Left].into_iter().chain(models.iter().map(|_| Align::Center)).collect(),
        head: vec![Row::new(head.map(Cell::new).collect())],
        sections: sections.map(|(heading, rows)| Section { heading: heading.map(Rich::text), rows }).collect(),
        notes: (gappy.len() > 1).then(|| Rich::text("A row may lack several variables.")).into_iter().collect(),
    })
}

fn lost(model: &Model, reason: &Reason) -> usize {
    let losses = model.sample.losses.iter().filter(|loss| loss.reason.is_like(reason));
    losses.map(|loss| loss.rows).sum()
}

fn gaps(model: &Model) -> &[(Arc<str>, usize)] {
    let missing = model.sample.losses.iter().find_map(|loss| match &loss.reason {
        Reason::Missing(variables) => Some(&variables[..]),
        _ => None,
    });
    missing.unwrap_or_default()
}

/// For a model that lost rows, and is shown with no table to say so.
pub fn note(model: &Model, is_one_of_several: bool) -> Option<Exhibit> {
    let losses: Vec<String> = model.sample.losses.iter().map(Loss::describe).collect();
    let whose = if is_one_of_several { format!(" of {}", model.name) } else { String::new() };
    let (used, all) = (model.nobs(), model.frame.row_count());
    let text = format!("The sample{whose} has {used} of the {all} rows. Left out: {}.", losses.join("; "));
    (!losses.is_empty()).then(|| Exhibit::Note(Rich::text(text)))
}
