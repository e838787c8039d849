//! What several steps need.

use std::sync::Arc;

use crate::control::Control;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Key, Map};
use crate::expr::Groups;
use crate::frame::{Frame, Rows, Variable};
use crate::syntax::Expr;

/// A column's name, and how to compute it.
pub type NewColumn = (Spanned<String>, Expr);

/// An old name and a new one.
pub type Renaming = (Spanned<String>, Spanned<String>);

pub fn new_columns(field: &Field) -> Result<Vec<NewColumn>> {
    field.map()?.entries.into_iter().map(|(name, value)| Ok((unticked(name), value.expr_or_text()?))).collect()
}

pub fn renamings(field: &Field) -> Result<Vec<Renaming>> {
    field.map()?.entries.into_iter().map(|(old, new)| Ok((unticked(old), unticked(new.text()?)))).collect()
}

/// A name without the backticks that it needs in an expression.
fn unticked(name: Spanned<String>) -> Spanned<String> {
    let bare = name.value.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    bare.map(|bare| Spanned::new(bare.to_owned(), name.span)).unwrap_or(name)
}

pub fn find<'a>(frame: &'a Frame, name: &Spanned<String>) -> Result<&'a Variable> {
    frame.find(&unticked(name.clone()).value).at(name.span)
}

/// Refuses a result that is too large before anything is allocated for it.
pub fn reserve(control: &Control, rows: f64, columns: usize, what: &str) -> Result<()> {
    control.reserve(8.0 * rows * columns as f64, || format!("{what}, with {rows} rows and {columns} columns,"))?;
    if rows >= f64::from(u32::MAX) {
        return Err(Code::Limit.error(format!("{what} would have {rows} rows, past the limit of 4 billion")));
    }
    Ok(())
}

/// Adds a column under a name that must be free.
pub fn add_new(frame: &mut Frame, variable: Variable, hint: &str) -> Result<()> {
    if frame.get(&variable.name).is_some() {
        return Err(Code::Duplicate.error(format!("there would be two columns named `{}`", variable.name)).hint(hint));
    }
    frame.insert(variable);
    Ok(())
}

/// A row's values in these columns: "state = Ohio, year = 1990".
pub fn describe_key(variables: &[&Variable], row: usize) -> Result<String> {
    let part = |variable: &&Variable| Ok(format!("{} = {}", variable.name, variable.column()?.cell(row)));
    Ok(variables.iter().map(part).collect::<Result<Vec<_>>>()?.join(", "))
}

/// New rows that take their values in `kept` from these old ones. They are no longer the same kind of observation.
pub fn regrouped(frame: &Frame, kept: &[&Variable], rows: Vec<u32>) -> Frame {
    let rows = Arc::new(rows);
    let mut frame = frame.rebuilt(Rows::new(rows.len()), kept.iter().map(|variable| variable.take(&rows)).collect());
    frame.observation = None;
    frame
}

/// The rows that agree in every key, numbered in the keys' order.
pub fn groups(frame: &Frame, keys: &[&Variable]) -> Result<Groups> {
    Variable::load_together(keys.iter().copied())?;
    let columns = keys.iter().map(|key| key.column()).collect::<Result<Vec<_>>>()?;
    Ok(Groups::of(&columns, frame.row_count()))
}

/// A prefix or a suffix, which is empty if it is left out.
pub fn affix(key: &Key<Spanned<String>>, map: &Map) -> Result<String> {
    Ok(key.get(map)?.map(|text| text.value).unwrap_or_default())
}
