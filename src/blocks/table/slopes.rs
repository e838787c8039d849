//! `scale: slopes`: a row for each variable's average slope, in place of the coefficients.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::head::is_regressand;
use super::panel::{Columns, Panel, distinct_models, kept_rows};
use super::style::{Stack, Style, free_line, stacked};
use crate::blocks::keys::RENAME;
use crate::blocks::{Context, Role};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::Map;
use crate::exhibit::table::Row;
use crate::exhibit::{Rich, Run, label};
use crate::expr::Estimate;
use crate::interpret::average_slopes;
use crate::model::{Model, written_out};
use crate::syntax::{Expr, parse};
use crate::words::Words;

type Variables = IndexSet<Arc<str>>;

/// Here `keep`, `drop` and `rename` name variables, and not terms.
pub struct Slopes {
    /// For each panel, in order.
    pub shown: Vec<Variables>,
    /// Those that have a row, by their model's name.
    by_model: IndexMap<Arc<str>, Vec<Slope>>,
    names: IndexMap<String, Rich>,
}

struct Slope {
    variable: Arc<str>,
    /// The name of the level that is compared with the reference.
    level: Option<String>,
    estimate: Estimate,
}

impl Slopes {
    pub fn read(body: &Map, panels: &[Panel], context: &Context) -> Result<Slopes> {
        let models = distinct_models(panels);
        let found = context.all(models.iter().map(|model| average_slopes(model)))?;
        let all: Variables = found.iter().flatten().map(|slope| slope.variable.clone()).collect();
        let shown = kept_rows(body, panels, &all, |items, _| {
            let named = context.all(items.iter().map(|item| variables_of(item, &all, &models, context)))?;
            Ok(named.into_iter().flatten().collect())
        })?;
        let mut by_model = IndexMap::new();
        for (model, slopes) in models.iter().zip(found) {
            let has_model = |panel: &Panel| panel.models().any(|other| other.name == model.name);
            let own = panels.iter().zip(&shown).filter(|(panel, _)| has_model(panel)).flat_map(|(_, shown)| shown);
            let own: Variables = own.cloned().collect();
            let slopes = slopes.into_iter().filter(|slope| own.contains(&slope.variable)).map(|slope| {
                let level =
                    slope.level.map(|level| label::level(&Expr::name(slope.variable.clone()), &level, &model.frame));
                let hint = format!("`drop: {}` leaves it out of the table", slope.variable);
                Ok(Slope {
                    estimate: slope.estimate.map_err(|error| error.hint(hint))?,
                    variable: slope.variable,
                    level,
                })
            });
            by_model.insert(model.name.clone(), context.all(slopes)?);
        }
        let mut names = IndexMap::new();
        for (typed, name) in RENAME.entries(body)? {
            let is_list = context.host.role_of(&typed.value) == Some(Role::Terms);
            if !is_list && !models.iter().any(|model| is_regressand(&typed, model)) {
                let name = Rich::markdown(name.text()?);
                names.extend(
                    variables_of(&typed, &all, &models, context)?.iter().map(|it| (it.to_string(), name.clone())),
                );
            }
        }
        Ok(Slopes { shown, by_model, names })
    }

    pub fn estimates(&self) -> Vec<Estimate> {
        self.by_model.values().flatten().map(|slope| slope.estimate.clone()).collect()
    }

    pub fn rows(&self, columns: &Columns, panel: usize, style: &Style, words: &Words) -> Vec<Row<Rich>> {
        let mut rows = Vec::new();
        for variable in &self.shown[panel] {
            let mut by_level: IndexMap<_, (Rich, Vec<Stack>)> = IndexMap::new();
            for (column, model) in columns.iter().enumerate() {
                let Some(model) = model else { continue };
                for slope in self.by_model[&model.name].iter().filter(|slope| slope.variable == *variable) {
                    let new = || (self.label(slope, model), vec![Vec::new(); columns.len()]);
                    let key = free_line(&by_level, &slope.level, |(_, stacks)| stacks[column].is_empty());
                    by_level.entry(key).or_insert_with(new).1[column] = style.estimate(&slope.estimate, words);
                }
            }
            rows.extend(by_level.into_values().flat_map(|(label, stacks)| stacked(label, stacks)));
        }
        rows
    }

    fn label(&self, slope: &Slope, model: &Model) -> Rich {
        let own = || Rich::text(label::with_units(&Expr::name(slope.variable.clone()), &model.frame));
        let name = self.names.get(&*slope.variable).cloned().unwrap_or_else(own);
        match &slope.level {
            Some(level) => name.then(Run::Text(format!(": {level}"))),
            None => name,
        }
    }
}

/// The variables behind a term, a list or a picker. The intercept has none.
fn variables_of(
    typed: &Spanned<String>,
    all: &Variables,
    models: &[&Arc<Model>],
    context: &Context,
) -> Result<Variables> {
    let term = parse(&typed.value, typed.span)?;
    let mut names = term.names();
    for model in models {
        names.extend(
            written_out(&term, &model.frame, context.scope()).at(typed.span)?.iter().flatten().flat_map(Expr::names),
        );
    }
    let found: Variables = names.into_iter().filter(|name| all.contains(name)).collect();
    if found.is_empty() && typed.value != "intercept" {
        let error = Code::UnknownName.error(format!("no model here has a slope in `{}`", typed.value));
        return Err(error.suggest(&typed.value, all).at(typed.span));
    }
    Ok(found)
}
