//! A simulation's models: regressions, and research designs.

use std::sync::Arc;

use crate::blocks::design::{self, Design};
use crate::blocks::keys::SUBSET;
use crate::blocks::regress::{self, FORMULA, model_keys};
use crate::blocks::{Block, Context, did, matching, rd, synth};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{AnyKey, Field, Key, takes};
use crate::frame::Frame;
use crate::model::Plan;

pub const DESIGNS: [(&str, &Design); 4] =
    [named(&did::DESIGN), named(&rd::DESIGN), named(&matching::DESIGN), named(&synth::DESIGN)];

pub const DESIGN: Key<&Design> =
    Key::new("design", takes::choice(&DESIGNS), "in place of `formula`: the block whose keys a model takes");

const fn named(design: &'static Design) -> (&'static str, &'static Design) {
    (design.name, design)
}

/// Those that only a model reads, with any design or none.
pub fn all_keys() -> Vec<&'static dyn AnyKey> {
    let mut keys = [&model_keys()[..], &[&DESIGN], design::KEYS].concat();
    keys.extend(DESIGNS.iter().flat_map(|(_, design)| design.keys));
    keys
}

/// An entry of `models`, with the block's keys beneath its own.
pub fn plan(
    block: &Block,
    name: Spanned<String>,
    field: &Field,
    drawn: &Frame,
    context: &Context,
) -> Result<Arc<Plan>> {
    let own = field.map_or_key(FORMULA.name())?;
    let entry = Block::layered(name.clone(), vec![own.clone(), block.body.clone()]);
    let is_regression = FORMULA.is_in(&own) && !DESIGN.is_in(&own);
    if let Some(design) = DESIGN.get(&entry.body)?.filter(|_| !is_regression) {
        own.only(&[design::KEYS, design.keys, &[&DESIGN, &SUBSET]].concat())?;
        return design.plan(&entry, SUBSET.field(&own), drawn, context);
    }
    if design::Y.is_in(&entry.body) && !FORMULA.is_in(&entry.body) {
        let error = Code::MissingKey.error(format!("`{}` does not say which design it is", name.value));
        return Err(error.at(name.span).hint("add `design: did`, `rd`, `match` or `synth`; or a `formula`"));
    }
    own.only(&[&model_keys()[..], &[&SUBSET]].concat())?;
    regress::plan(&entry, &name, SUBSET.field(&own), drawn, context)
}
