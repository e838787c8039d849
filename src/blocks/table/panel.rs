//! The models that stand side by side in a table.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::blocks::Context;
use crate::blocks::keys::{DROP, KEEP};
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::document::body::{Field, Key, Map, takes};
use crate::exhibit::Rich;
use crate::model::Model;

pub const MODELS: Key<Field> =
    Key::new("models", takes::field("names"), "the columns' models; `NA` leaves a column without one");

/// Each column's model, if it has one.
pub type Columns = [Option<Arc<Model>>];

/// A table has one, or several under one another with a heading each.
pub struct Panel {
    pub heading: Option<Rich>,
    pub columns: Vec<Option<Arc<Model>>>,
    /// Whether it is set as one row, under `layout: rows`.
    pub is_row: bool,
    /// Its own `keep` and `drop`.
    pub keys: Map,
}

impl Panel {
    pub fn new(heading: Option<Rich>, columns: Vec<Option<Arc<Model>>>) -> Panel {
        Panel { heading, columns, is_row: false, keys: Map::empty(Span::NOWHERE) }
    }

    pub fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.columns.iter().flatten()
    }

    /// An entry of `panels`: its models, or a map with them and its own keys.
    pub fn read(heading: Spanned<String>, field: &Field, context: &Context) -> Result<Panel> {
        let new = |models: &Field| read_models(models, context).map(|it| Panel::new(Some(Rich::markdown(heading)), it));
        if !field.is_map() {
            return new(field);
        }
        let keys = field.map()?;
        keys.only(&[&MODELS, &KEEP, &DROP])?;
        let panel = new(&MODELS.value(&keys)?)?;
        Ok(Panel { keys, ..panel })
    }
}

/// A model that fills two columns comes twice.
pub fn all_models(panels: &[Panel]) -> Vec<&Arc<Model>> {
    panels.iter().flat_map(Panel::models).collect()
}

pub fn distinct_models(panels: &[Panel]) -> Vec<&Arc<Model>> {
    let by_name: IndexMap<&str, _> = all_models(panels).into_iter().map(|model| (&*model.name, model)).collect();
    by_name.into_values().collect()
}

/// Those of `all` the rows that each panel shows, by its own `keep` and `drop` and the table's. `named` finds the rows
/// of some items among some models.
pub fn kept_rows<T: Clone + Eq + Hash>(
    body: &Map,
    panels: &[Panel],
    all: &IndexSet<T>,
    named: impl Fn(&[Spanned<String>], &[&Arc<Model>]) -> Result<IndexSet<T>>,
) -> Result<Vec<IndexSet<T>>> {
    let lists = |keys: &Map, panels: &[Panel]| -> Result<_> {
        let [kept, dropped] = [KEEP, DROP].map(|key| key.get(keys));
        let kept = kept?.map(|items| named(&items, &all_models(panels))).transpose()?;
        Ok((kept, named(&dropped?.unwrap_or_default(), &all_models(panels))?))
    };
    let (kept, dropped) = lists(body, panels)?;
    let of_panel = |panel: &Panel| {
        let (own, also_dropped) = lists(&panel.keys, std::slice::from_ref(panel))?;
        let rows = own.as_ref().or(kept.as_ref()).unwrap_or(all).iter();
        Ok(rows.filter(|row| !dropped.contains(*row) && !also_dropped.contains(*row)).cloned().collect())
    };
    panels.iter().map(of_panel).collect()
}

/// `NA` leaves a column without a model.
pub fn read_models(field: &Field, context: &Context) -> Result<Vec<Option<Arc<Model>>>> {
    let names = field.texts()?;
    if names.iter().all(|name| name.value == "NA") {
        return Err(Code::InvalidValue.error("this lists no model").at(field.span));
    }
    let columns = names.iter().map(|name| match name.value.as_str() {
        "NA" => Ok(vec![None]),
        _ => Ok(context.models(std::slice::from_ref(name))?.into_iter().map(Some).collect()),
    });
    Ok(context.all(columns)?.concat())
}

/// The message for a list that does not have one item for each column.
pub fn miscount(count: usize, [one, several]: [&str; 2], columns: &Columns) -> String {
    let (items, plural) = (if count == 1 { one } else { several }, if columns.len() == 1 { "" } else { "s" });
    format!("this lists {count} {items} for {} column{plural}", columns.len())
}
