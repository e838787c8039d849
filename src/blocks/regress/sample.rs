//! Shows how a data set's rows became a model's sample.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::blocks::table::titles;
use crate::blocks::{Block, Context};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table, number};
use crate::model::{Loss, Model, Reason};

const REASONS: [(&str, Reason); 5] = [
    ("Outside the subset", Reason::Subset),
    ("With a missing value", Reason::Missing(Vec::new())),
    ("With a weight of zero", Reason::ZeroWeight),
    ("Alone in a fixed-effect group", Reason::Singleton),
    ("Predicted perfectly", Reason::Separated),
];

/// One column a model.
pub fn table(models: &[Arc<Model>], block: &Block, context: &Context) -> Result<Exhibit> {
    let row = |label: &str, count: &dyn Fn(&Model) -> usize| {
        Row::labelled(Cell::text(label), models.iter().map(|model| Cell::count(count(model))))
    };
    let reasons = REASONS.into_iter().filter(|(_, reason)| models.iter().any(|model| lost(model, reason) > 0));
    let losses: Vec<_> = reasons.map(|(label, reason)| row(label, &|model| lost(model, &reason))).collect();
    let gappy: IndexSet<&Arc<str>> = models.iter().flat_map(|model| gaps(model)).map(|(name, _)| name).collect();
    let missing_in = |model: &Model, name| gaps(model).iter().find(|gap| gap.0 == name).map_or(0, |gap| gap.1);
    let by_variable = gappy.iter().map(|&name| row(name, &|model| missing_in(model, name.clone())));
    let sections = [
        (None, vec![row("In the data", &|model| model.frame.row_count())]),
        (Some("Left out"), losses),
        (None, vec![row("In the sample", &Model::nobs)]),
        (Some("Missing values, by variable"), by_variable.collect()),
    ];
    let sections = sections.map(|(heading, rows)| Section { heading: heading.map(Rich::text), rows });
    let titles = titles(&models.iter().cloned().map(Some).collect::<Vec<_>>(), &block.body, context)?;
    let headings = titles.into_iter().zip(1..).map(|(title, number)| match title {
        Some(title) => Cell::rich(title),
        None if models.len() == 1 => Cell::text("Rows"),
        None => Cell::text(format!("({number})")),
    });
    let head = vec![Row::labelled(Cell::empty(), headings)];
    let notes = (gappy.len() > 1).then(|| Rich::text("A row may lack several variables."));
    Ok(Exhibit::Table(Table::labelled(models.len(), head, sections.into(), notes.into_iter().collect())))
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
    let (used, all) = (number::count(model.nobs()), number::count(model.frame.row_count()));
    let text = format!("The sample{whose} has {used} of the {all} rows. Left out: {}.", losses.join("; "));
    (!losses.is_empty()).then(|| Exhibit::Note(Rich::text(text)))
}
