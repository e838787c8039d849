//! The rows that an author computes.

use std::sync::Arc;

use super::head::COLUMNS;
use super::panel::{Columns, Panel, miscount};
use super::statistics::is_statistic;
use super::style::{Stack, Style, dropped, stacked};
use crate::blocks::setting::{Setting, is_model, names_model};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Key, Map, mentions, substitute, takes};
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, label, number};
use crate::expr::{Estimate, ModelValue, Value, has_term, parameters_of};
use crate::frame::{self, Column};
use crate::model::Model;
use crate::syntax::{BinaryOp, Expr, ExprKind};
use crate::words::Words;

pub const ROWS: Key<Map> = Key::new("rows", takes::map("`label: expressions`"), "computed rows");

/// The rows that `rows` asks for.
#[derive(Default)]
pub struct Computed {
    pub by_panel: Vec<Vec<Row<Rich>>>,
    /// The groups of rows, and in a table with panels those that name no `model`.
    pub shared: Vec<Section<Rich>>,
    /// The estimates among them, for the note.
    pub estimates: Vec<Estimate>,
}

/// What one cell came to.
#[derive(Clone)]
pub enum Outcome {
    Blank,
    Dropped,
    Typed(Spanned<String>),
    Found(Value),
}

/// The number of columns of a table that has no models.
pub fn width(body: &Map) -> Result<usize> {
    let rows = ROWS.field(body).ok_or_else(|| {
        Code::MissingKey
            .error("this table has nothing to show")
            .hint("give it `models`, `panels`, or `columns` and `rows`")
    })?;
    let first = rows.map()?.entries.into_iter().next().map(|(_, first)| first);
    let first = first.ok_or_else(|| Code::InvalidValue.error("`rows` is empty").at(rows.span))?;
    let first = if first.is_map() { first.map()?.entries.pop().map_or(first, |(_, row)| row) } else { first };
    Ok(COLUMNS.field(body).unwrap_or(&first).list()?.len().max(1))
}

pub fn sections(panels: &[Panel], body: &Map, style: &Style, setting: Setting) -> Result<Computed> {
    let mut computed = Computed { by_panel: vec![Vec::new(); panels.len()], ..Computed::default() };
    let mut typed = Vec::new();
    for (label, field) in ROWS.entries(body)? {
        if field.is_map() {
            let heading = Rich::markdown(label);
            typed.extend(field.map()?.entries.into_iter().map(|row| (Some(heading.clone()), row)));
        } else {
            typed.push((None, (label, field)));
        }
    }
    setting.context.all(typed.into_iter().map(|(heading, row)| computed.add(heading, row, panels, style, setting)))?;
    Ok(computed)
}

impl Computed {
    /// `heading` is that of the group that the row is in.
    fn add(
        &mut self,
        heading: Option<Rich>,
        (label, field): (Spanned<String>, Field),
        panels: &[Panel],
        style: &Style,
        setting: Setting,
    ) -> Result<()> {
        let (width, has_panels) = (panels[0].columns.len(), panels.len() > 1);
        let is_by_panel = panels[0].is_row || has_panels && mentions_model(&field, panels, setting);
        let filled = if is_by_panel { panels } else { &panels[..1] };
        let columns: Vec<Option<Arc<Model>>> = filled.iter().flat_map(|panel| panel.columns.clone()).collect();
        let outcomes = outcomes(&field, &columns, width, setting)?;
        for outcome in &outcomes {
            if let Outcome::Found(Value::Estimate(estimate)) = outcome {
                self.estimates.push(estimate.clone());
            }
        }
        for (panel, outcomes) in outcomes.chunks(width).enumerate() {
            if has_panels && outcomes.iter().all(|outcome| matches!(outcome, Outcome::Blank)) {
                continue;
            }
            let stacks = stacks(outcomes, style, setting.context.words()).at(field.span)?;
            let rows = stacked(Rich::markdown(label.clone()), stacks);
            if is_by_panel || !has_panels && heading.is_none() && self.shared.is_empty() {
                self.by_panel[panel].extend(rows);
            } else if let Some(section) = self.shared.last_mut().filter(|section| section.heading == heading) {
                section.rows.extend(rows);
            } else {
                self.shared.push(Section { heading: heading.clone(), rows });
            }
        }
        Ok(())
    }
}

/// Whether it names `model`, or a list of the models' `each`.
fn mentions_model(field: &Field, panels: &[Panel], setting: Setting) -> bool {
    let mut bindings = panels[0].models().map(|model| setting.context.host.bindings(&model.name));
    if bindings.any(|bindings| bindings.iter().any(|binding| mentions(field, &binding.name))) {
        return true;
    }
    field.list().into_iter().flatten().any(|item| item.expr().is_ok_and(|expr| names_model(&expr)))
}

/// One for each of `columns`, which may be several panels of `width`.
fn outcomes(field: &Field, columns: &Columns, width: usize, setting: Setting) -> Result<Vec<Outcome>> {
    let items = field.list()?;
    let has_models = columns.iter().any(Option::is_some);
    if items.len() != width && (field.is_list() || !has_models) {
        let message = miscount(items.len(), ["entry", "entries"], &columns[..width]);
        return Err(Code::InvalidValue
            .error(message)
            .at(field.span)
            .hint("list one for each column; `NA` leaves a cell blank"));
    }
    let cells = setting.context.all(items.iter().map(read_cell))?;
    let outcome = |(column, cell): (usize, &TypedCell)| match cell {
        TypedCell::Computed(expr) => evaluate_cell(expr, column, columns, setting),
        TypedCell::Literal(literal) => Ok(literal.clone()),
    };
    let outcomes = (0..columns.len()).zip(cells.iter().cycle()).map(outcome);
    // One expression that fails in every column is one error.
    if field.is_list() { setting.context.all(outcomes) } else { outcomes.collect() }
}

/// What an author typed for a cell.
enum TypedCell {
    Computed(Expr),
    Literal(Outcome),
}

fn read_cell(field: &Field) -> Result<TypedCell> {
    let text = if field.source().is_empty() { Spanned::new(String::new(), field.span) } else { field.text()? };
    let is_answer = ["yes", "no"].iter().any(|word| text.value.eq_ignore_ascii_case(word));
    let is_attached = |bracket: char| text.value.contains(bracket) && !text.value.contains(&format!(" {bracket}"));
    Ok(match field.expr() {
        _ if text.value.is_empty() => TypedCell::Literal(Outcome::Blank),
        // Quotes make words, such as "full-time", unless they hold what only an expression has.
        Ok(expr) if !is_answer && (!field.is_quoted() || "[($".chars().any(is_attached)) => TypedCell::Computed(expr),
        Err(error) if !field.is_quoted() => return Err(error.hint("words for a cell go in quotes")),
        _ => TypedCell::Literal(Outcome::Typed(text)),
    })
}

/// An expression in one of the `columns`, with `model` as that column's model. The cell is blank when its model lacks
/// a term or a statistic that another column's has.
pub fn evaluate_cell(expr: &Expr, column: usize, columns: &Columns, setting: Setting) -> Result<Outcome> {
    let model = columns[column].as_ref();
    if model.is_none() && names_model(expr) && columns.iter().any(Option::is_some) {
        return Ok(Outcome::Blank);
    }
    let bindings = model.map(|model| setting.context.host.bindings(&model.name)).unwrap_or_default();
    let expr = &substitute(expr, &bindings)?;
    require_known_terms(expr, columns, setting)?;
    let (error, model) = match (setting.with_model(model).evaluate(expr), model) {
        (Ok(value), _) => return Ok(Outcome::Found(value)),
        (Err(error), None) => return Err(error),
        (Err(error), Some(model)) => (error, model),
    };
    let others = || columns.iter().flatten();
    for part in expr.parts().filter(|part| part.span.start <= error.span.start && error.span.end <= part.span.end) {
        match &part.kind {
            ExprKind::Index(target, term) if is_model(target) => match parameters_of(&**model, term)[..] {
                [] if others().any(|other| !parameters_of(&**other, term).is_empty()) => return Ok(Outcome::Blank),
                [index] if model.dropped(index).is_some() => return Ok(Outcome::Dropped),
                _ => {}
            },
            ExprKind::Call(function, arguments)
                if is_statistic(function)
                    && arguments.first().is_some_and(|first| is_model(&first.value))
                    && others().any(|other| setting.with_model(Some(other)).evaluate(part).is_ok()) =>
            {
                return Ok(Outcome::Blank);
            }
            _ => {}
        }
    }
    Err(error)
}

/// A misspelt name in `has` would otherwise print a confident "No" in every column.
fn require_known_terms(expr: &Expr, columns: &Columns, setting: Setting) -> Result<()> {
    let Some(first) = columns.iter().flatten().next() else { return Ok(()) };
    for part in expr.parts() {
        let ExprKind::Call(function, arguments) = &part.kind else { continue };
        let of_model = arguments.first().is_some_and(|first| is_model(&first.value));
        let terms = arguments.iter().skip(1).flat_map(|argument| argument.value.operands(BinaryOp::Add));
        for term in terms.filter(|_| &**function == "has" && of_model) {
            if !matches!(first.written_out(term, &setting), Ok(None)) {
                continue;
            }
            let is_known = |name: &str| {
                columns
                    .iter()
                    .flatten()
                    .any(|model| has_term(&**model, term) || model.frame.get_in_any_case(name).is_some())
            };
            if let Some(name) = term.names().iter().find(|name| !is_known(name) && &***name != "intercept") {
                first.frame.find(name).at(term.span)?;
            }
        }
    }
    Ok(())
}

fn stacks(outcomes: &[Outcome], style: &Style, words: &Words) -> Result<Vec<Stack>> {
    let plain = outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::Found(value @ Value::Column(Column::Number(_))) => {
            value.as_number().filter(|number| number.is_finite())
        }
        _ => None,
    });
    let are_years = number::are_years(plain.clone());
    let are_counts = plain.clone().all(|number| number.fract() == 0.0 && number >= 0.0);
    let stack = |outcome: &Outcome| match outcome {
        Outcome::Blank => Ok(vec![Cell::empty()]),
        Outcome::Dropped => Ok(dropped(words)),
        Outcome::Typed(text) => Ok(vec![Cell::rich(Rich::markdown(text.clone()))]),
        Outcome::Found(Value::Estimate(estimate)) if estimate.value.is_finite() => Ok(style.estimate(estimate, words)),
        Outcome::Found(value) => match (plain_cell(value, style.digits.filter(|_| !are_counts), words)?, value) {
            (_, Value::Column(Column::Number(years))) if are_years && !years[0].is_nan() => {
                Ok(vec![Cell::text(number::fixed(years[0], 0))])
            }
            // Counts are centred, like the number of observations.
            (cell, Value::Column(Column::Number(_))) if are_counts => Ok(vec![cell.centred()]),
            (cell, _) => Ok(vec![cell]),
        },
    };
    outcomes.iter().map(stack).collect()
}

/// A value that has no standard error. Without `digits`, a whole number is set as one.
pub fn plain_cell(value: &Value, digits: Option<usize>, words: &Words) -> Result<Cell<Rich>> {
    let column = value.clone().into_column()?;
    if column.len() != 1 {
        return Err(value.mismatch("one value"));
    }
    Ok(match column.cell(0) {
        frame::Cell::Missing => Cell::empty(),
        _ if value.as_number().is_some_and(|number| !number.is_finite()) => return Err(number::not_finite()),
        frame::Cell::Logical(holds) => Cell::text(label::yes_or_no(holds, words)),
        frame::Cell::Number(value) => {
            let suited = if value.fract() == 0.0 { 0 } else { number::table_decimals(value, None) };
            Cell::number(&number::tabular(value, digits.unwrap_or(suited)))
        }
        // What `fixed` and `percent` give lines up with other numbers.
        frame::Cell::Text(text) if text.replace([',', '%', '−'], "").parse::<f64>().is_ok_and(f64::is_finite) => {
            Cell::number(&text)
        }
        other => Cell::text(other.to_string()),
    })
}
