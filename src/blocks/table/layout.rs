//! Where the values of `each` go in a table: over its columns, over its panels, or down its rows.

use std::sync::Arc;

use indexmap::IndexMap;

use super::panel::{Columns, Panel};
use super::style::{Stack, free_line};
use crate::blocks::Context;
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::document::body::{Binding, Key, Map, takes};
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, label};
use crate::model::Model;
use crate::syntax::{Expr, ExprKind, UnaryOp};

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Columns,
    Rows,
    Panels,
}

pub const LAYOUT: Key<Layout> = Key::new(
    "layout",
    takes::choice(&[("columns", Layout::Columns), ("rows", Layout::Rows), ("panels", Layout::Panels)]),
    "where the values of the first list in the models' `each` go",
)
.default("columns");

/// One panel, or one for each value of the first list.
pub fn panels(columns: Vec<Option<Arc<Model>>>, body: &Map, context: &Context) -> Result<Vec<Panel>> {
    let layout = LAYOUT.value(body)?;
    if layout == Layout::Columns {
        return Ok(vec![Panel::new(None, columns)]);
    }
    let mut panels: IndexMap<String, Panel> = IndexMap::new();
    for model in columns.into_iter().flatten() {
        let bindings = context.host.bindings(&model.name);
        let Some(first) = bindings.first() else {
            let message = format!("this layout goes by the first list of `each`, and `{}` has none", model.name);
            let error = Code::ConflictingKeys.error(message).at(LAYOUT.span(body));
            return Err(error.hint("`panels` in a `{table}` sets any models under one another"));
        };
        let new = || Panel { is_row: layout == Layout::Rows, ..Panel::new(Some(heading(first, &model)), Vec::new()) };
        panels.entry(first.label.clone()).or_insert_with(new).columns.push(Some(model));
    }
    Ok(panels.into_values().collect())
}

fn is_in_regressand(value: &Expr, model: &Model) -> bool {
    !value.names().is_empty() && model.spec.formula.regressand.parts().any(|part| part == value)
}

fn heading(binding: &Binding, model: &Model) -> Rich {
    let value = match binding.value.expr_or_text() {
        _ if binding.is_labelled => return Rich::markdown(Spanned::new(binding.label.clone(), Span::NOWHERE)),
        Ok(value) => value,
        Err(_) => return Rich::text(&binding.label),
    };
    Rich::text(match &value.kind {
        _ if is_in_regressand(&value, model) => label::with_units(&model.spec.formula.regressand, &model.frame),
        ExprKind::Text(text) => text.to_string(),
        ExprKind::Number(_) | ExprKind::Unary(UnaryOp::Minus, _) => {
            format!("{} = {}", binding.name, label::variable(&value, &model.frame))
        }
        _ => label::variable(&value, &model.frame),
    })
}

/// For each column, the headings of the values that nothing else in the table shows.
pub fn headings(columns: &Columns, body: &Map, context: &Context) -> Vec<Vec<Option<Rich>>> {
    let placed = usize::from(LAYOUT.value(body).is_ok_and(|layout| layout != Layout::Columns));
    let of_model = |model: &Arc<Model>| {
        let is_shown = |binding: &Binding| {
            let is_regressand = binding.value.expr().is_ok_and(|value| is_in_regressand(&value, model));
            binding.is_in_title || (is_regressand || binding.is_in_formula) && !binding.is_labelled
        };
        let bindings = context.host.bindings(&model.name);
        bindings.iter().skip(placed).map(|it| (!is_shown(it)).then(|| heading(it, model))).collect()
    };
    columns.iter().map(|model| model.as_ref().map_or_else(Vec::new, of_model)).collect()
}

/// The rows of a panel that `layout: rows` turns into one row.
pub struct Turned {
    pub heading: Rich,
    pub estimates: Vec<Row<Rich>>,
    /// The rows of Yes and No.
    pub specification: Vec<Row<Rich>>,
    pub fit: Vec<Row<Rich>>,
}

/// Each panel becomes a row, and each of its rows a column under each of `head`'s. Gives the number of columns too.
pub fn as_rows(mut panels: Vec<Turned>, head: &mut Vec<Row<Rich>>, width: usize) -> (Vec<Section<Rich>>, usize) {
    // What is the same for every row is said once, at the foot.
    let is_common = panels.iter().all(|panel| panel.specification == panels[0].specification);
    let mut foot = if is_common { panels[0].specification.clone() } else { Vec::new() };
    if is_common {
        panels.iter_mut().for_each(|panel| panel.specification.clear());
    }
    // Each new column: its label, and for each panel its cell and those beneath that.
    type NewColumns = IndexMap<(String, usize), (Cell<Rich>, Vec<Stack>)>;
    let mut groups: Vec<NewColumns> = vec![IndexMap::new(); width];
    type Part = fn(&Turned) -> &[Row<Rich>];
    let parts: [Part; 3] = [|it| &it.estimates, |it| &it.specification, |it| &it.fit];
    for (part, (index, panel)) in parts.iter().flat_map(|part| panels.iter().enumerate().map(move |it| (part, it))) {
        for stack in part(panel).chunk_by(|_, next| next.continues) {
            let label = &stack[0].cells[0];
            for (column, group) in groups.iter_mut().enumerate().filter(|(it, _)| !stack[0].cells[it + 1].is_empty()) {
                let new = || (label.clone(), vec![Vec::new(); panels.len()]);
                let cells = stack.iter().map(|row| row.cells[column + 1].clone());
                let key = free_line(group, label.plain(), |(_, stacks)| stacks[index].is_empty());
                group.entry(key).or_insert_with(new).1[index] = cells.collect();
            }
        }
    }
    for group in groups.iter_mut().filter(|group| group.is_empty()) {
        group.insert((String::new(), 0), (Cell::empty(), vec![Vec::new(); panels.len()]));
    }
    for row in head.iter_mut().chain(&mut foot) {
        let mut covered = groups.iter();
        for cell in &mut row.cells[1..] {
            cell.span = covered.by_ref().take(cell.span).map(IndexMap::len).sum();
        }
    }
    let columns: Vec<_> = groups.iter().flat_map(IndexMap::values).collect();
    head.push(Row::labelled(Cell::empty(), columns.iter().map(|(label, _)| label.clone())));
    let mut rows = Vec::new();
    for (index, panel) in panels.iter().enumerate() {
        let line = |depth| columns.iter().map(move |(_, it)| it[index].get(depth).cloned().unwrap_or_else(Cell::empty));
        let depth = columns.iter().map(|(_, stacks)| stacks[index].len()).max().unwrap_or(0);
        rows.push(Row::labelled(Cell::rich(panel.heading.clone()), line(0)));
        rows.extend((1..depth).map(|depth| Row::beneath(line(depth))));
    }
    (vec![Section::new(rows), Section::new(foot)], columns.len())
}
