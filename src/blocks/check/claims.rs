//! Statements about the results that must be true.

use indexmap::IndexMap;

use super::comparison::with_model_named;
use super::keys::CLAIMS;
use crate::blocks::setting::{Setting, names_model};
use crate::blocks::table::Columns;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::document::body::{Field, Map};
use crate::exhibit::table::{Align, Cell, Row, Section, Verdict};
use crate::exhibit::{Rich, Run, Table, number};
use crate::expr::Value;
use crate::frame::{Column, is_missing};
use crate::syntax::{BinaryOp, Expr, ExprKind};
use crate::words::{Words, tables as phrase};

pub struct Claim {
    pub holds: bool,
    label: Rich,
    /// Each computed side of its comparisons, and what it came to.
    found: IndexMap<String, f64>,
}

/// A claim is a condition, or `its wording: a condition`. One that names `model` must hold for each of the `columns`.
pub fn verified(body: &Map, columns: &Columns, setting: Setting) -> Result<Vec<Claim>> {
    let mut typed: Vec<(Option<Rich>, Field)> = Vec::new();
    for item in CLAIMS.get(body)?.unwrap_or_default() {
        match item.is_map() {
            true => {
                typed.extend(item.map()?.entries.into_iter().map(|(words, field)| (Some(Rich::markdown(words)), field)))
            }
            false => typed.push((None, item)),
        }
    }
    setting.context.all(typed.into_iter().map(|(label, field)| {
        let claim = field.expr()?;
        let is_for_each = names_model(&claim) && columns.iter().any(Option::is_some);
        let models = if is_for_each { columns.iter().flatten().map(Some).collect() } else { vec![None] };
        let found = models.into_iter().map(|model| verify(&claim, Setting { is_claim: true, model, ..setting }));
        let found = setting.context.all(found)?;
        let holds = found.iter().all(|(holds, _)| *holds);
        let found = found.into_iter().flat_map(|(_, sides)| sides).collect();
        Ok(Claim { holds, label: label.unwrap_or_else(|| Rich::code(&claim)), found })
    }))
}

/// Whether it holds, and its sides. A false claim is reported, and keeps its row.
fn verify(claim: &Expr, setting: Setting) -> Result<(bool, Vec<(String, f64)>)> {
    let value = setting.evaluate(claim)?;
    let sides = sides(claim, setting);
    let named = |&(side, value): &(&Expr, f64)| (with_model_named(side, setting.model).to_string(), value);
    let found = sides.iter().map(named).collect();
    let whose = setting.model.map(|model| format!(" for `{}`", model.name)).unwrap_or_default();
    let error = match &value {
        Value::Column(Column::Logical(answers)) => match answers[..] {
            [1.0] => return Ok((true, found)),
            [0.0] => Code::Check.error(format!("the claim `{claim}` is false{whose}")),
            [answer] if is_missing(answer) => Code::Check.error(format!("this claim rests on a missing value{whose}")),
            [_] => number::not_finite(),
            _ => Code::Check
                .error(format!("this claim has {} answers", answers.len()))
                .hint("wrap it in `all(…)` or `any(…)`"),
        },
        other => other.mismatch("a condition").hint("a claim compares things, as in `m[x] > 0`"),
    };
    let hints =
        sides.iter().map(|(side, value)| format!("`{side}` is {}", number::significant(*value, 10).replace('−', "-")));
    setting.context.report(hints.fold(error.at(claim.span), Diagnostic::hint));
    Ok((false, found))
}

/// The sides of the claim's comparisons that are computed numbers.
fn sides<'a>(claim: &'a Expr, setting: Setting) -> Vec<(&'a Expr, f64)> {
    let ExprKind::Binary(op, left, right) = &claim.without_parens().kind else { return Vec::new() };
    if matches!(op, BinaryOp::And | BinaryOp::Or) {
        return [sides(left, setting), sides(right, setting)].concat();
    }
    let value = |side: &'a Expr| {
        let number = match setting.evaluate(side).ok()? {
            Value::Estimate(estimate) => estimate.without_noise(),
            other => other.as_number()?,
        };
        number.is_finite().then_some((side, number))
    };
    [&**left, right]
        .into_iter()
        .filter(|side| op.is_comparison() && !side.names().is_empty())
        .filter_map(value)
        .collect()
}

/// A row for each side that was computed.
fn rows(claim: Claim, words: &Words) -> Vec<Row<Rich>> {
    let mut found = claim.found.into_iter().map(|(side, value)| {
        Cell::rich(Rich(vec![Run::Code(side), Run::Text(format!("\u{a0}=\u{a0}{}", number::plain(value)))]))
    });
    let (verdict, word) =
        if claim.holds { (Verdict::Matches, phrase::HOLDS) } else { (Verdict::Differs, phrase::FAILS) };
    let verdict = Cell { verdict: Some(verdict), ..Cell::text(words.get(word)) };
    let first = Row::labelled(Cell::rich(claim.label), [found.next().unwrap_or_else(Cell::empty), verdict]);
    [first].into_iter().chain(found.map(|side| Row::beneath([side, Cell::empty()]))).collect()
}

pub fn table(claims: Vec<Claim>, source: Option<Rich>, words: &Words) -> Table<Rich> {
    Table {
        columns: vec![Align::Left, Align::Left, Align::Center],
        head: vec![Row::new(
            [phrase::CLAIM, phrase::FOUND, phrase::VERDICT].map(|heading| Cell::text(words.get(heading))).into(),
        )],
        sections: vec![Section::new(claims.into_iter().flat_map(|claim| rows(claim, words)).collect())],
        notes: source.into_iter().collect(),
    }
}
