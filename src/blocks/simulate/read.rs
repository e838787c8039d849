//! Reads a `{simulate}` block, and refuses one that is too large before anything is drawn.

use std::sync::Arc;

use indexmap::IndexSet;

use super::keys::{DRAW, MODELS, N, RECORD, REPS, SAMPLE, SEED};
use super::models;
use crate::blocks::keys::{DATA, SUBSET};
use crate::blocks::simulation::{Failures, Simulation, Snapshot, Source};
use crate::blocks::{Block, Context};
use crate::control::DEFAULT_MEMORY_BUDGET;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Key, Map};
use crate::expr::numbered_names;
use crate::syntax::Expr;

/// How many values may be drawn in all, for each byte of the memory budget.
const VALUES_PER_BYTE: f64 = 25.0;

pub fn simulation(block: &Block, name: &str, context: &Context) -> Result<Simulation> {
    let body = &block.body;
    let rows = source(block, context)?;
    let (draws, records) =
        (expressions(block, &DRAW, draw_names, context), expressions(block, &RECORD, record_name, context));
    let mut simulation = Simulation {
        name: name.into(),
        seed: context.seed(&SEED.value(body)?)?,
        sizes: sizes(block, &rows)?,
        reps: REPS.value(body)?,
        filter: SUBSET.get(body)?.filter(|_| rows.frame().is_none()),
        rows,
        draws: draws?,
        models: Vec::new(),
        records: records?,
        outside: Snapshot::default(),
        failures: Failures::default(),
    };
    if simulation.rows.frame().is_none() && simulation.draws.is_empty() {
        return Err(Code::MissingKey
            .error("this simulation draws nothing")
            .hint("add `draw:` with a line such as `x: normal(0, 1)`, or `sample:` with the name of a data set"));
    }
    simulation.check_size(block, context)?;
    let columns = simulation.look_up_for_draws(context);
    simulation.add_models(block, context)?;
    simulation.look_up_for_results(&columns, context);
    Ok(simulation)
}

fn source(block: &Block, context: &Context) -> Result<Source> {
    let population = |field: &Field| {
        let frame = context.subset(block, context.data_set(&field.text()?)?)?;
        match frame.row_count() {
            0 => Err(Code::NoRows.error(format!("`{}` has no rows to draw from", frame.name)).at(field.span)),
            _ => Ok(frame),
        }
    };
    match (SAMPLE.field(&block.body), DATA.field(&block.body)) {
        (None, None) => Ok(Source::Empty),
        (Some(sample), None) => population(sample).map(Source::Resampled),
        (None, Some(data)) => population(data).map(Source::Fixed),
        (Some(_), Some(data)) => Err(Code::ConflictingKeys
            .error("a simulation takes `sample` or `data`, not both")
            .at(data.span)
            .hint("`sample` draws rows with replacement; `data` starts each replication from the same rows")),
    }
}

fn sizes(block: &Block, rows: &Source) -> Result<Vec<usize>> {
    let all_rows = rows.frame().map(|frame| frame.row_count());
    let Some(field) = N.field(&block.body) else {
        let error =
            || Code::MissingKey.error("this simulation has no sample size").hint("add `n: 100`, or `n: [50, 200]`");
        return all_rows.map(|count| vec![count]).ok_or_else(error);
    };
    let sizes = N.read(field)?;
    if matches!(rows, Source::Fixed(frame) if sizes != [frame.row_count()]) {
        return Err(Code::InvalidValue
            .error("with `data`, each replication has all of its rows")
            .at(field.span)
            .hint("leave out `n`, or write `sample` for `data` to draw `n` rows with replacement"));
    }
    Ok(sizes)
}

/// Each entry's expression, under each of the names that its key stands for.
fn expressions(
    block: &Block,
    key: &Key<Map>,
    names_of: fn(&str) -> Result<Vec<Arc<str>>>,
    context: &Context,
) -> Result<Vec<(Arc<str>, Expr)>> {
    let read = |(key, field): (Spanned<String>, Field)| {
        Ok((names_of(key.value.trim_matches('`')).at(key.span)?, field.expr_or_text()?))
    };
    let named = context.all(key.entries(&block.body)?.into_iter().map(read))?;
    Ok(named.into_iter().flat_map(|(names, expr)| names.into_iter().map(move |name| (name, expr.clone()))).collect())
}

fn draw_names(key: &str) -> Result<Vec<Arc<str>>> {
    Ok(numbered_names(key)?.unwrap_or_else(|| vec![key.into()]))
}

fn record_name(key: &str) -> Result<Vec<Arc<str>>> {
    match key {
        "n" | "rep" => {
            Err(Code::Duplicate.error(format!("the results already have a column `{key}`")).hint("pick another name"))
        }
        _ => Ok(vec![key.into()]),
    }
}

impl Simulation {
    fn check_size(&self, block: &Block, context: &Context) -> Result<()> {
        const AT_ONCE: f64 = 4.0;
        let control = context.scope().control();
        let (reps_span, size_span) = (REPS.span(&block.body), N.span(&block.body));
        let (largest, reps) = (self.largest_size(), self.reps as f64);
        let results = 8.0 * reps * self.sizes.len() as f64 * (2 + self.records.len()) as f64;
        control.reserve(results, || format!("the results of {} replications", self.reps)).at(reps_span)?;
        control
            .reserve(8.0 * AT_ONCE * self.work(largest), || format!("drawing samples of {largest} rows"))
            .at(size_span)?;
        let values = reps * self.sizes.iter().map(|&size| self.work(size)).sum::<f64>();
        let most = VALUES_PER_BYTE * control.memory_budget.max(DEFAULT_MEMORY_BUDGET) as f64;
        if values > most {
            let (values, most) = ((values / 1e9).round(), (most / 1e9).round());
            return Err(Code::Limit
                .error(format!(
                    "this simulation would draw about {values} billion values, past the limit of {most} billion"
                ))
                .at(reps_span)
                .hint("lower `reps` or `n`; the limit rises in step with the memory budget, as with `--memory 16GB`"));
        }
        Ok(())
    }

    /// Gives the names that a replication has of its own once it is drawn.
    fn look_up_for_draws(&mut self, context: &Context) -> IndexSet<Arc<str>> {
        let given = self.rows.frame().into_iter().flat_map(|frame| frame.variables());
        let mut own: IndexSet<Arc<str>> = given.map(|variable| variable.name.clone()).collect();
        own.extend(["n".into(), "rep".into()]);
        for (name, expr) in &self.draws {
            self.outside.add(expr, &|name| own.contains(name), &|_| false, context.scope());
            own.insert(name.clone());
        }
        if let Some(filter) = &self.filter {
            self.outside.add(filter, &|name| own.contains(name), &|_| false, context.scope());
        }
        own
    }

    fn add_models(&mut self, block: &Block, context: &Context) -> Result<()> {
        let listed = MODELS.entries(&block.body)?;
        if listed.is_empty() {
            let stray = models::all_keys().iter().find_map(|key| key.declaration().field(&block.body));
            let error = Code::ConflictingKeys.error("this key is for `models`, and the simulation has none");
            return stray.map_or(Ok(()), |field| {
                Err(error.at(field.span).hint("add `models:` with a line such as `fit: y ~ x`"))
            });
        }
        let smallest = self.sizes.iter().copied().min().unwrap_or(1);
        let drawn = self.draw(&self.locals(smallest, 1, context.scope().control()))?;
        self.models = context.all(listed.into_iter().map(|(name, field)| {
            Ok((name.value.as_str().into(), models::plan(block, name, &field, &drawn, context)?))
        }))?;
        Ok(())
    }

    fn look_up_for_results(&mut self, columns: &IndexSet<Arc<str>>, context: &Context) {
        let is_model = |name: &str| self.models.iter().any(|(model, _)| **model == *name);
        for expr in self.models.iter().flat_map(|(_, plan)| plan.expressions()) {
            self.outside.add(expr, &|name| columns.contains(name), &is_model, context.scope());
        }
        for (index, (_, expr)) in self.records.iter().enumerate() {
            let is_own =
                |name: &str| columns.contains(name) || self.records[..index].iter().any(|(own, _)| **own == *name);
            self.outside.add(expr, &is_own, &is_model, context.scope());
        }
    }
}
