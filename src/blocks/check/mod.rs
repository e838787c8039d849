//! `{check}`: published values beside reproduced ones, and claims that must hold.

mod alternatives;
mod claims;
mod compared;
mod comparison;
mod differences;
mod excuse;
mod keys;
mod layout;
mod published;
mod terminal;

use std::sync::Arc;

use self::differences::Faults;
use self::keys::{CLAIMS, DIFFERS, MODELS, PUBLISHED, SHOW, SOURCE, Showing, TALLY, WITHIN};
use super::setting::Setting;
use super::table::read_models;
use super::tally::{Check, Tally};
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::{Code, Result};
use crate::exhibit::{Exhibit, Rich, Run, Table, label};
use crate::words::tables as phrase;

pub const KIND: Kind = Kind { name: "check", bare_key: None, definer: None, show_keys: &[keys::ALL], show };

/// Whether a block has something for the report's tally to count.
pub fn is_tallied(block: &Block) -> bool {
    PUBLISHED.is_in(&block.body) || CLAIMS.is_in(&block.body)
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let (body, words) = (&block.body, context.words());
    let showing = SHOW.value(body)?;
    if showing == Showing::Tally || !is_tallied(block) {
        if let Some(stray) = MODELS.field(body).or(DIFFERS.field(body)).or(WITHIN.field(body)) {
            return Err(Code::MissingKey
                .error("there is nothing to check")
                .at(stray.span)
                .hint("add `published` or `claims`"));
        }
        return show_tally(context);
    }
    let columns = MODELS.field(body).map_or(Ok(vec![None]), |field| read_models(field, context))?;
    let setting = Setting::of(block, context);
    let rows = context.noting(comparison::rows(body, &columns, setting));
    let claims = claims::verified(body, &columns, setting);
    let (mut rows, claims) = (rows?, claims?);
    let faults = differences::explain(&mut rows, body, &columns, context)?;

    let values = rows.iter().flat_map(|row| row.cells.iter().flatten()).map(|cell| cell.for_tally()).collect();
    let tally = Tally(vec![Arc::new(Check {
        values,
        claims: claims.iter().filter(|claim| claim.holds).count(),
        is_counted: TALLY.get(body)?,
    })]);

    let mut source = SOURCE.get(body)?.map(|source| {
        let stop = if source.value.ends_with('.') { "" } else { "." };
        Rich::fill(words.get(phrase::SOURCE), &[("source", Rich::markdown(source))]).then(Run::Text(stop.into()))
    });
    let mut tables = Vec::new();
    if !rows.is_empty() {
        tables.push(layout::comparison(&rows, &columns, source.take(), body, context)?);
    }
    report(faults, tables.first(), setting);
    if !claims.is_empty() {
        tables.push(claims::table(claims, source, words));
    }
    let with_math = |text: &Rich| label::with_math(text, columns.iter().flatten().map(|model| &*model.frame));
    let shown = tables.iter().filter(|_| showing != Showing::Nothing);
    Ok(Shown { exhibits: shown.map(|table| Exhibit::Table(table.map(with_math))).collect(), tally, ..Shown::default() })
}

/// These errors fail the build. Since no page is then written, the last one prints the whole comparison.
fn report(Faults { unexplained, stale }: Faults, comparison: Option<&Table<Rich>>, setting: Setting) {
    let hints = alternatives::hints(&Vec::from_iter(unexplained.iter().map(|(cell, _)| cell)), setting);
    let mut errors = stale;
    for ((_, mut error), hint) in unexplained.into_iter().zip(hints) {
        error.hints.splice(0..0, hint);
        errors.push(error);
    }
    if let Some((last, table)) = errors.iter_mut().max_by_key(|error| error.span.start).zip(comparison) {
        last.hints.push(format!("the whole comparison:\n{}", terminal::text(table)));
    }
    errors.into_iter().for_each(|error| setting.context.report(error));
}

fn show_tally(context: &Context) -> Result<Shown> {
    let tally = context.host.tally()?;
    for [first, second] in tally.0.iter().filter_map(|check| tally.second_try(check)) {
        let message = format!(
            "the published {} differs from `{}`, so the block that compares it with `{}` is not counted",
            first.published, first.expression, second.expression
        );
        let hint = "give that block `tally: false` if it tries another formula, or `tally: true` if these are two published values";
        context.report(Code::CheckedTwice.warning(message).hint(hint));
    }
    Ok(Shown::of([layout::tally(tally.counts(), context.words())]))
}
