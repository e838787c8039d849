//! `{regress}`: fits one model or several, and shows them.

mod entry;
mod keys;
mod sample;
mod warnings;

pub(super) use self::entry::{is_none, plan, unless_none};
pub(super) use self::keys::{FORMULA, LEVEL, WEIGHTS, model_keys, with_model_keys};
use self::keys::{SHOW, Showing};
pub(super) use self::sample::note as sample_note;
pub(super) use self::warnings::warn;
use super::each::EACH;
use super::keys::{DATA, EXTENDS, LABEL, MODELS, SUBSET, TITLE};
use super::parts::parts;
use super::{Block, Context, Definer, Kind, Role, Shown, interpret, table};
use crate::diagnostic::{Code, Result, Spanned};
use crate::expr::Value;

/// `each` may be wanted for a figure or a data set, so past this many columns a table must be asked for.
const MOST_COLUMNS_UNASKED: usize = 40;

pub const KIND: Kind = Kind {
    name: "regress",
    bare_key: Some(FORMULA.name()),
    definer: Some(Definer { role: Role::Model, keys: &with_model_keys(&[&MODELS]), names, define }),
    show_keys: &[&[&SHOW, &TITLE], table::KEYS],
    show,
};

fn names(block: &Block) -> Result<Vec<Spanned<String>>> {
    match (MODELS.get(&block.body)?, &block.name) {
        (Some(models), _) if models.entries.is_empty() => Err(Code::InvalidValue
            .error("`models` is empty")
            .at(models.span)
            .hint("add an entry such as `short: y ~ x`")),
        (Some(models), _) => Ok(models.entries.into_iter().map(|(name, _)| name).collect()),
        (None, Some(name)) => Ok(vec![name.clone()]),
        (None, None) => Err(Code::MissingKey
            .error("this model has no name")
            .hint("open the block with `{regress NAME}`, or name several models under `models`")),
    }
}

fn define(block: &Block, _: &str, context: &Context) -> Result<Value> {
    if let Some(entry) = block.entry() {
        entry.only(&[&model_keys()[..], &[&DATA, &SUBSET, &TITLE, &EACH, &EXTENDS]].concat())?;
    }
    let frame = context.data(block, &[])?;
    let plan = plan(block, &names(block)?[0], SUBSET.field(&block.body), &frame, context)?;
    let model = plan.fit(frame.clone(), context.scope()).or_else(|error| {
        context.refuse(plan.faults(&frame, context.scope()))?;
        Err(error)
    })?;
    warn(&model, context)?;
    Ok(Value::Model(model))
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let (models, groups): (Vec<_>, Vec<_>) =
        parts(&KIND, block)?.into_iter().partition(|part| part.role == Role::Model);
    if let (Some(name), Some(models), []) = (&block.name, MODELS.field(&block.body), &groups[..]) {
        let warning =
            Code::UnusedName.warning(format!("`{}` names nothing, since this block has `models`", name.value));
        context.report(
            warning.related(models.span, "each model has its own name").hint("open the block with `{regress}`"),
        );
    }
    let names: Vec<_> = models.into_iter().map(|part| part.name).collect();
    let is_too_wide = !groups.is_empty() && names.len() > MOST_COLUMNS_UNASKED && !table::LAYOUT.is_in(&block.body);
    let showings = match SHOW.get(&block.body)? {
        Some(chosen) => chosen,
        None if is_too_wide && !LABEL.is_in(&block.body) => Vec::new(),
        None if names.len() == 1 => vec![Showing::Table, Showing::Interpretation],
        None => vec![Showing::Table],
    };
    let models = context.all(names.iter().map(|name| context.model(name)))?;
    let mut shown = Shown::default();
    for showing in &showings {
        match showing {
            Showing::Table => shown.exhibits.push(table::of_models(&models, block, context)?),
            Showing::Sample => shown.exhibits.push(sample::table(&models, block, context)?),
            Showing::Equation => shown.exhibits.extend(interpret::equations(&models)?),
            Showing::Interpretation => {
                models.iter().try_for_each(|model| interpret::show_interpretation(model, context, &mut shown))?;
            }
        }
    }
    let is_prose = |showing: &Showing| matches!(showing, Showing::Equation | Showing::Interpretation);
    if !showings.is_empty() && showings.iter().all(is_prose) {
        shown.exhibits.extend(models.iter().filter_map(|model| sample::note(model, models.len() > 1, context.words())));
    }
    Ok(shown)
}
