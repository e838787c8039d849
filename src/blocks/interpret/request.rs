//! Reads what an `{interpret}` block asks of one model.

use std::sync::Arc;

use super::keys::{AT, COMPARE, FROM, TO, VARIABLES};
use crate::blocks::keys::{DATA, KEEP, SUBSET};
use crate::blocks::{Block, Context, table};
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::document::body::{Field, Map};
use crate::expr::{Env, Value};
use crate::frame::{Cell, Frame};
use crate::interpret::{Assignment, Request, Typed};
use crate::model::Model;

/// The coefficients that the table of the model's own block keeps.
pub fn kept(model: &Arc<Model>, context: &Context) -> Vec<usize> {
    let terms = context.host.listed_for(&model.name, KEEP.name());
    terms
        .into_iter()
        .flat_map(|term| table::coefficients_of(&Spanned::new(term, Span::NOWHERE), model, context))
        .collect()
}

pub fn request(block: &Block, context: &Context, model: &Arc<Model>) -> Result<Request> {
    let rows = rows(block, context, model)?;
    let env = Env::new(context.scope(), Some(rows.as_deref().unwrap_or(model.sample_frame())));
    let compare = |field: &Field| -> Result<_> {
        let sides = COMPARE.inner_map(field)?;
        let [from, to] = [FROM, TO].map(|side| assignments(side.value(&sides)?, env));
        Ok(Spanned::new([from?, to?], field.span))
    };
    Ok(Request {
        variables: VARIABLES.get(&block.body)?,
        at: AT.get(&block.body)?.map(|at| assignments(at, env)).transpose()?.unwrap_or_default(),
        compare: COMPARE.field(&block.body).map(compare).transpose()?,
        rows: rows.clone(),
        kept: kept(model, context),
    })
}

/// The part of the model's sample that `subset` keeps.
fn rows(block: &Block, context: &Context, model: &Arc<Model>) -> Result<Option<Arc<Frame>>> {
    if let Some(field) = DATA.field(&block.body)
        && context.data_set(&field.text()?)?.name != model.frame.name
    {
        let message = format!("`{}` was fitted to `{}`, and is interpreted there", model.name, model.frame.name);
        return Err(Code::InvalidValue
            .error(message)
            .at(field.span)
            .hint("to compare other values, use `at` or `compare`"));
    }
    SUBSET.is_in(&block.body).then(|| context.sample(block, model)).transpose()
}

fn assignments(values: Map, env: Env) -> Result<Vec<Assignment>> {
    let typed = |value: &Field| Ok(Typed { text: value.text()?, evaluated: evaluate(value, env) });
    let assignment = |(name, values): (Spanned<String>, Field)| {
        Ok(Assignment { name, values: values.list()?.iter().map(typed).collect::<Result<_>>()? })
    };
    values.entries.into_iter().map(assignment).collect()
}

fn evaluate(field: &Field, env: Env) -> Result<Cell> {
    match env.evaluate(&field.expr_or_text()?)? {
        Value::Column(column) if column.len() == 1 => Ok(column.cell(0)),
        Value::Estimate(estimate) => Ok(Cell::Number(estimate.value)),
        _ => {
            Err(Code::InvalidValue.error("this must be a single value").hint("a summary such as `mean(age)` gives one"))
        }
    }
}
