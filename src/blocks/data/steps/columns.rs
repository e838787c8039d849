//! `select` and `rename`.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::shared::{Renaming, add_new, find};
use crate::diagnostic::{At, Result, Span, Spanned};
use crate::expr::{Scope, run_of_columns};
use crate::frame::{Frame, Variable, composed};
use crate::model::written_out;
use crate::syntax::{Expr, ExprKind, parse};

/// The columns that a list names, each once. `-x` leaves `x` out; a list that starts so starts from every column.
pub fn chosen<'a>(frame: &'a Frame, names: &[Spanned<String>]) -> Result<Vec<&'a Variable>> {
    let mut chosen: IndexMap<&str, &Variable> = IndexMap::new();
    for (at, name) in names.iter().enumerate() {
        let (is_left_out, text) = without_minus(&name.value, frame);
        let variable = find(frame, &Spanned::new(text.to_owned(), name.span))?;
        if !is_left_out {
            chosen.insert(&variable.name, variable);
            continue;
        }
        if at == 0 {
            chosen.extend(frame.variables().iter().map(|variable| (&*variable.name, variable)));
        }
        chosen.shift_remove(&*variable.name);
    }
    Ok(chosen.into_values().collect())
}

fn without_minus<'t>(text: &'t str, frame: &Frame) -> (bool, &'t str) {
    text.strip_prefix('-').filter(|_| frame.get(text).is_none()).map_or((false, text), |rest| (true, rest.trim()))
}

/// The same list, with the names of its columns in place of each picker, run and list of terms.
pub fn write_out(names: &[Spanned<String>], frame: &Frame, scope: &dyn Scope) -> Result<Vec<Spanned<String>>> {
    let mut all = Vec::new();
    for name in names {
        let (is_left_out, text) = without_minus(&name.value, frame);
        // Here a column's name needs no backticks, even at the end of a run.
        let columns = match parse(text, name.span) {
            _ if frame.get(text).is_some() => None,
            Ok(expr) if expr.as_name().is_some() || matches!(expr.kind, ExprKind::Call(..)) => {
                written_out(&expr, frame, scope)?.map(|terms| terms.iter().flat_map(Expr::names).collect())
            }
            _ => run_of_columns(text, frame).at(name.span)?,
        };
        let signed =
            |column: Arc<str>| Spanned::new(format!("{}{column}", if is_left_out { "-" } else { "" }), name.span);
        all.extend(columns.map_or_else(|| vec![name.clone()], |columns| columns.into_iter().map(signed).collect()));
    }
    Ok(all)
}

pub fn select(frame: &Frame, names: &[Spanned<String>]) -> Result<Frame> {
    Ok(frame.rebuilt(frame.rows().clone(), chosen(frame, names)?.into_iter().cloned().collect()))
}

/// All at once, so that two columns can swap names.
pub fn rename(frame: &Frame, names: &[Renaming]) -> Result<Frame> {
    let mut new_names = FxHashMap::default();
    for (old, new) in names {
        let variable = find(frame, old).map_err(|error| match frame.get(&new.value) {
            Some(_) => error.hint(format!("the old name comes first: `{}: {}`", new.value, old.value)),
            None => error,
        })?;
        new_names.insert(variable.name.clone(), Arc::from(composed(&new.value)));
    }
    let mut renamed = frame.rebuilt(frame.rows().clone(), Vec::new());
    for variable in frame.variables() {
        let variable = with_names(variable, &new_names);
        let cause = names.iter().find(|(_, new)| *new.value == *variable.name).map(|(_, new)| new.span);
        let added = add_new(&mut renamed, variable, "drop the other with `select` first, or choose another name");
        added.at(cause.unwrap_or(Span::NOWHERE))?;
    }
    Ok(renamed)
}

/// The variable with its own name, and those in its derivation, replaced.
pub fn with_names(variable: &Variable, new_names: &FxHashMap<Arc<str>, Arc<str>>) -> Variable {
    let mut variable = variable.clone();
    for name in variable.lagged.iter_mut().chain([&mut variable.name]) {
        *name = new_names.get(name).unwrap_or(name).clone();
    }
    variable.derivation = variable.derivation.map(|derivation| {
        Arc::new(derivation.rewrite(&mut |part| Some(Expr::name(new_names.get(part.as_name()?)?.clone()))))
    });
    variable
}
