//! The steps that tidy a data set.

mod across;
mod aggregate;
mod append;
mod columns;
mod join;
mod keys;
mod reshape;
mod shared;
mod sort;
mod stack;

use std::sync::Arc;

pub use across::Across;
pub use aggregate::Aggregate;
pub use columns::chosen;
pub use join::Join;
pub use keys::STEP_KEYS;
pub use reshape::{Longer, Wider};
pub use shared::{NewColumn, Renaming};
pub(super) use shared::{add_new, reserve};
pub use sort::SortKey;

use self::keys::{ACROSS, AGGREGATE, APPEND, DERIVE, FILTER, JOIN, LONGER, RENAME, SELECT, SORT, WIDER};
use crate::blocks::Context;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Map};
use crate::expr::{Env, Random};
use crate::frame::{Frame, Variable};
use crate::model::lagged_columns;
use crate::syntax::Expr;

#[derive(Clone, Debug)]
pub enum Step {
    Filter(Expr),
    Derive(NewColumn),
    Across(Across),
    /// Names, ranges such as `a..b`, and `-name` to leave a column out.
    Select(Vec<Spanned<String>>),
    Rename(Vec<Renaming>),
    Sort(Vec<SortKey>),
    Join(Join),
    Append(Vec<Spanned<String>>),
    Longer(Longer),
    Wider(Wider),
    Aggregate(Aggregate),
}

/// A step as it ran.
pub struct StepRecord {
    pub step: Step,
    pub before: Arc<Frame>,
    pub after: Arc<Frame>,
}

impl Step {
    /// An item of `steps`. Several keys in one item run in the order written.
    pub(super) fn parse(item: &Field) -> Result<Vec<Spanned<Step>>> {
        let map = item.map().map_err(|error| error.hint("a step is written like `- filter: year > 1990`"))?;
        let mut steps = Vec::new();
        for (key, field) in &map.entries {
            Map { span: map.span, entries: vec![(key.clone(), field.clone())] }.only(STEP_KEYS)?;
            if field.source().trim().is_empty() {
                let error = Code::DataStep.error(format!("`{}` has nothing to do", key.value)).at(key.span);
                return Err(error.hint("indent its lines further than its name"));
            }
            steps
                .extend(Step::of(&key.value, field).at(key.span)?.into_iter().map(|step| Spanned::new(step, key.span)));
        }
        Ok(steps)
    }

    /// Each condition of a `filter` is a step of its own, and so is each column of a `derive`.
    fn of(name: &str, field: &Field) -> Result<Vec<Step>> {
        let step = match name {
            _ if name == FILTER.name() => {
                return FILTER.read(field)?.iter().map(|condition| condition.expr().map(Step::Filter)).collect();
            }
            _ if name == DERIVE.name() => return Ok(DERIVE.read(field)?.into_iter().map(Step::Derive).collect()),
            _ if name == ACROSS.name() => Step::Across(Across::parse(&ACROSS.inner_map(field)?)?),
            _ if name == SELECT.name() => Step::Select(SELECT.read(field)?),
            _ if name == RENAME.name() => Step::Rename(RENAME.read(field)?),
            _ if name == SORT.name() => {
                Step::Sort(SORT.read(field)?.iter().map(SortKey::parse).collect::<Result<_>>()?)
            }
            _ if name == JOIN.name() => Step::Join(Join::parse(&JOIN.inner_map(field)?)?),
            _ if name == APPEND.name() => Step::Append(append::parse(field)?),
            _ if name == LONGER.name() => Step::Longer(Longer::parse(&LONGER.inner_map(field)?)?),
            _ if name == WIDER.name() => Step::Wider(Wider::parse(&WIDER.inner_map(field)?)?),
            _ => Step::Aggregate(Aggregate::parse(&AGGREGATE.inner_map(field)?)?),
        };
        Ok(vec![step])
    }

    pub(super) fn run(&self, frame: Frame, context: &Context, random: &Random) -> Result<Frame> {
        let mut step = self.clone();
        for names in step.lists_of_columns() {
            *names = columns::write_out(names, &frame, context.scope())?;
        }
        if !context.scope().control().keeps_records {
            return step.apply(frame, context, random);
        }
        let after = step.apply(frame.clone(), context, random)?;
        context.record(|| StepRecord { step, before: Arc::new(frame), after: Arc::new(after.clone()) });
        Ok(after)
    }

    fn lists_of_columns(&mut self) -> Vec<&mut Vec<Spanned<String>>> {
        match self {
            Step::Select(names) => vec![names],
            Step::Across(across) => vec![&mut across.columns],
            Step::Longer(longer) => vec![&mut longer.columns],
            Step::Wider(wider) => [&mut wider.values].into_iter().chain(&mut wider.by).collect(),
            Step::Aggregate(aggregate) => vec![&mut aggregate.by],
            _ => Vec::new(),
        }
    }

    fn apply(&self, mut frame: Frame, context: &Context, random: &Random) -> Result<Frame> {
        let scope = context.scope();
        let env = Env::new(scope, Some(&frame)).with_random(random);
        match self {
            Step::Filter(condition) => Ok(frame.take(env.rows_where(condition).at(condition.span)?)),
            Step::Derive((name, expr)) => {
                let mut variable = Variable::new(name.value.as_str(), env.column(expr).at(expr.span)?);
                variable.derivation = env.freeze(expr).at(expr.span)?.map(Arc::new);
                variable.lagged = lagged_columns(expr, &name.value, &frame);
                frame.insert(variable);
                Ok(frame)
            }
            Step::Across(across) => across.run(&frame, env),
            Step::Select(names) => columns::select(&frame, names),
            Step::Rename(names) => columns::rename(&frame, names),
            Step::Sort(keys) => sort::run(&frame, keys, env),
            Step::Join(join) => join.run(frame, &*context.data_set(&join.data)?, context),
            Step::Append(names) => {
                let others = names.iter().map(|name| context.data_set(name)).collect::<Result<Vec<_>>>()?;
                append::run(&frame, &others, context)
            }
            Step::Longer(longer) => longer.run(&frame, scope.control()),
            Step::Wider(wider) => wider.run(&frame, scope.control()),
            Step::Aggregate(aggregate) => aggregate.run(&frame, scope),
        }
    }
}
