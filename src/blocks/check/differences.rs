//! Holds the author to the list of known differences.

use super::compared::{Compared, Pair, PublishedRow};
use super::excuse::{Excuse, Ours};
use super::keys::{DIFFERS, Part};
use crate::blocks::Context;
use crate::blocks::table::Columns;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::document::body::Map;
use crate::exhibit::table::Verdict;
use crate::syntax::{Expr, parse};
use crate::words::Words;

#[derive(Default)]
pub struct Faults {
    /// The values that differ for no reason, or by more than a reason covers.
    pub unexplained: Vec<(Compared, Diagnostic)>,
    /// The excuses that no longer hold.
    pub stale: Vec<Diagnostic>,
}

/// Gives each value that differs its reason, and finds what must fail the build.
pub fn explain(rows: &mut [PublishedRow], body: &Map, columns: &Columns, context: &Context) -> Result<Faults> {
    let (mut by_row, mut shared): (Vec<(Expr, Vec<Excuse>)>, Vec<Excuse>) = Default::default();
    match DIFFERS.field(body) {
        Some(field) if field.is_map() || field.source().is_empty() => {
            by_row = context.all(field.map()?.entries.iter().map(|(key, excuses)| {
                let row = parse(&key.value, key.span)?;
                require_row(&row, rows)?;
                Ok((row, Excuse::list(excuses, key.span, columns)?))
            }))?;
        }
        Some(field) => shared = Excuse::list(field, field.span, columns)?,
        None => {}
    }
    let mut faults = Faults::default();
    let mut shared_uses = vec![0; shared.len()];
    for row in rows {
        let Some((_, own)) = by_row.iter().find(|(key, _)| *key == row.expression) else {
            explain_row(row, &shared, &mut shared_uses, columns, &mut faults);
            continue;
        };
        let mut uses = vec![0; own.len()];
        explain_row(row, own, &mut uses, columns, &mut faults);
        faults.add_unused(own, &uses, &format!("`{}` is listed in `differs`, but no longer differs", row.expression));
    }
    faults.add_unused(&shared, &shared_uses, "`differs` gives a reason, but nothing differs");
    Ok(faults)
}

pub fn require_row(key: &Expr, rows: &[PublishedRow]) -> Result<()> {
    if rows.iter().any(|row| row.expression == *key) {
        return Ok(());
    }
    let error = Code::Check.error(format!("`published` has no row `{key}`")).at(key.span);
    Err(error.suggest(&key.to_string(), rows.iter().map(|row| row.expression.to_string())))
}

impl Faults {
    fn add_unused(&mut self, excuses: &[Excuse], uses: &[usize], message: &str) {
        for (excuse, _) in excuses.iter().zip(uses).filter(|(_, uses)| **uses == 0) {
            let hint = "every value that this covers matches, is close or has another reason, so remove it";
            self.stale.push(Code::Check.error(message).at(excuse.span).hint(hint));
        }
    }
}

/// `uses` counts the values that each excuse is needed for.
fn explain_row(row: &mut PublishedRow, excuses: &[Excuse], uses: &mut [usize], columns: &Columns, faults: &mut Faults) {
    for (column, cell) in row.cells.iter_mut().enumerate() {
        let Some(cell) = cell else { continue };
        let whose = columns[column].as_ref().map(|model| format!(" in `{}`", model.name)).unwrap_or_default();
        let subject = format!("`{}`{whose}", row.expression);
        let yardstick = cell.se.as_ref().and_then(|se| se.printed.number()).or(cell.own_se);
        let (mut lacks_reason, mut is_large) = (false, false);
        for (part, pair) in [(Part::Estimate, Some(&mut cell.value)), (Part::Se, cell.se.as_mut())] {
            let Some(pair) = pair else { continue };
            // The narrowest excuse speaks, so one for a single value can stand beside one for its row.
            let covering = excuses.iter().enumerate().filter(|(_, excuse)| excuse.covers(column, part));
            let excuse = covering.min_by_key(|(_, it)| (it.ours(column, part).is_none(), it.is_for_whole_row()));
            let ours = excuse.and_then(|(_, excuse)| excuse.ours(column, part));
            faults.stale.extend(ours.and_then(|ours| changed(ours, pair, part, &subject)));
            if pair.verdict != Verdict::Differs {
                continue;
            }
            let is_small = pair.printed.is_near(pair.result, yardstick.filter(|_| part == Part::Estimate));
            is_large |= !is_small && ours.is_none();
            match excuse {
                None => lacks_reason = true,
                Some((index, excuse)) => {
                    uses[index] += 1;
                    let reason = if excuse.is_for_whole_row() { &mut row.reason } else { &mut pair.reason };
                    *reason = Some(excuse.reason.clone());
                }
            }
        }
        if lacks_reason || is_large {
            let error = mismatch(cell, &subject);
            let expression = &row.expression;
            let which = if columns.len() > 1 { format!("column: {}, ", column + 1) } else { String::new() };
            let hint = match is_large {
                true => format!(
                    "a reason alone covers only a small difference; if this one is known, write under `differs`\n\
                     `{expression}: {{ {which}ours: {}, reason: … }}`",
                    as_ours(cell)
                ),
                false => format!("if that is known, say why under `differs`, as `{expression}: the reason`"),
            };
            faults.unexplained.push((cell.clone(), error.hint(hint)));
        }
    }
}

fn mismatch(cell: &Compared, subject: &str) -> Diagnostic {
    let published = cell.formatted(|pair| pair.printed.formatted(&Words::default()).replace('−', "-"));
    let result = cell.formatted(Pair::spelt_result);
    Code::Check.error(format!("{subject} is {result}, but the published value is {published}")).at(cell.span)
}

/// The result as `ours` takes it.
fn as_ours(cell: &Compared) -> String {
    let spell = |pair: &Pair| pair.spelt_result().replace(',', "");
    match &cell.se {
        _ if cell.value.result.is_nan() => "none".into(),
        Some(se) if se.result.is_nan() => "none, of: se".into(),
        _ => cell.formatted(spell),
    }
}

/// The error for a result that is no longer what `ours` says.
fn changed(ours: &Ours, pair: &Pair, part: Part, subject: &str) -> Option<Diagnostic> {
    let subject = if part == Part::Se { format!("the standard error of {subject}") } else { subject.to_owned() };
    let error = match ours.value {
        None if pair.result.is_nan() => return None,
        Some(typed) if typed.is_coarser_than(pair.printed) => {
            Code::Check.error("our value needs at least as many decimals as the published one")
        }
        Some(typed) if typed.verdict(pair.result, 0) == Verdict::Matches => return None,
        _ => Code::Check.error(format!("{subject} has changed since `differs` recorded it")),
    };
    Some(error.at(ours.span).hint(format!("it is now {}", pair.spelt_result())))
}
