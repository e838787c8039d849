//! Compares each published row with its results.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::compared::{Compared, Pair, PublishedRow};
use super::differences::require_row;
use super::keys::{PUBLISHED, RENAME, WITHIN};
use super::published::{Printed, Published};
use crate::blocks::Role;
use crate::blocks::setting::{Setting, is_model};
use crate::blocks::table::{Columns, Outcome, evaluate_cell, miscount, statistic_label};
use crate::diagnostic::{At, Code, Result};
use crate::document::body::{Field, Map};
use crate::exhibit::{Rich, label, number};
use crate::expr::{Value, parameters_of};
use crate::frame::{MISSING, is_missing};
use crate::model::Model;
use crate::syntax::{Expr, ExprKind, parse};
use crate::words::Words;

pub fn rows(body: &Map, columns: &Columns, setting: Setting) -> Result<Vec<PublishedRow>> {
    let (context, within) = (setting.context, WITHIN.value(body)?);
    let published = PUBLISHED.entries(body)?;
    if let Some(field) = PUBLISHED.field(body).filter(|_| published.is_empty()) {
        return Err(Code::InvalidValue
            .error("`published` is empty")
            .at(field.span)
            .hint("a row is `model[x]: [1.42 (0.14)]`"));
    }
    let mut rows = context.all(published.iter().map(|(key, field)| {
        let expression = parse(&key.value, key.span)?;
        let cells = compare_row(&expression, field, columns, within, setting)?;
        Ok(PublishedRow { label: label_of(&expression, columns, context.words()), expression, cells, reason: None })
    }))?;
    context.all(RENAME.entries(body)?.into_iter().map(|(key, name)| {
        let (key, name) = (parse(&key.value, key.span)?, Rich::markdown(name.text()?));
        rows.iter_mut().filter(|row| row.expression == key).for_each(|row| row.label = name.clone());
        require_row(&key, &rows)
    }))?;
    Ok(rows)
}

fn compare_row(
    row: &Expr,
    field: &Field,
    columns: &Columns,
    within: usize,
    setting: Setting,
) -> Result<Vec<Option<Compared>>> {
    let items = field.texts()?;
    if items.len() != columns.len() {
        let error = match columns {
            [None] => Code::Check.error(format!("without `models` a row has one value, but this has {}", items.len())),
            _ => Code::Check.error(miscount(items.len(), ["value", "values"], columns)),
        };
        return Err(error.at(field.span).hint("`NA` skips a cell, and a number with commas goes in quotes"));
    }
    let published = setting.context.all(items.iter().map(Published::read))?;
    let compare = |column: usize, published: &Published| {
        let outcome = evaluate_cell(row, column, columns, setting)?;
        let (value, se) = results(outcome, published, row).at(items[column].span)?;
        let pair =
            |printed: Printed, result| Pair { printed, result, verdict: printed.verdict(result, within), reason: None };
        let expression = with_model_named(row, columns[column].as_ref());
        Ok(Compared {
            models: models_behind(&expression, setting),
            expression,
            value: pair(published.value, value),
            se: published.se.map(|printed| pair(printed, se.unwrap_or(MISSING))),
            own_se: se,
            span: items[column].span,
        })
    };
    let cells = published.iter().enumerate();
    cells
        .map(|(column, published)| published.as_ref().map(|published| compare(column, published)).transpose())
        .collect()
}

/// With the model's name in place of `model`.
pub fn with_model_named(expr: &Expr, model: Option<&Arc<Model>>) -> Expr {
    expr.rewrite(&mut |part| model.filter(|_| is_model(part)).map(|model| Expr::name(&*model.name)))
}

/// The models that an expression names, or whose estimates it does.
fn models_behind(expr: &Expr, setting: Setting) -> Vec<Arc<Model>> {
    let known = setting.context.host.names_of(&[Role::Model, Role::Value]);
    let mut models = BTreeMap::new();
    for name in expr.names().iter().filter(|name| known.iter().any(|known| **known == ***name)) {
        let model = match setting.context.scope().lookup(name) {
            Ok(Some(Value::Estimate(estimate))) => Model::of(estimate.model().clone()),
            Ok(Some(value)) => Model::from_value(&value),
            _ => None,
        };
        models.extend(model.map(|model| (model.name.clone(), model)));
    }
    models.into_values().collect()
}

/// The value, which is missing when there is none, and its standard error.
fn results(outcome: Outcome, published: &Published, row: &Expr) -> Result<(f64, Option<f64>)> {
    let Outcome::Found(value) = outcome else { return Ok((MISSING, None)) };
    let number = value.to_number().at(row.span)?;
    match value {
        _ if !number.is_finite() && !is_missing(number) => Err(number::not_finite().at(row.span)),
        Value::Estimate(estimate) => Ok((number, estimate.se().ok())),
        _ if published.se.is_some() => Err(Code::Check
            .error(format!("`{row}` has no standard error to compare"))
            .hint("only a function of a model's coefficients has one; otherwise check it in a row of its own")),
        _ => Ok((number, None)),
    }
}

/// A coefficient or a statistic reads as in a table of models, and anything else as it was typed.
fn label_of(row: &Expr, columns: &Columns, words: &Words) -> Rich {
    let known = match &row.kind {
        ExprKind::Index(target, term) if is_model(target) => columns.iter().flatten().find_map(|model| {
            Some(Rich::text(label::coefficient(model, *parameters_of(&**model, term).first()?, words)))
        }),
        ExprKind::Call(function, arguments) if arguments.len() == 1 && is_model(&arguments[0].value) => {
            statistic_label(function, words)
        }
        _ => None,
    };
    known.unwrap_or_else(|| Rich::code(row))
}
