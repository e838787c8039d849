//! `{simulate}`: Monte Carlo experiments and the bootstrap.

mod keys;
mod models;
mod read;
mod summary;

use std::sync::Arc;

use self::keys::{DIGITS, DRAW, MODELS, N, RECORD, REPS, SAMPLE, SEED, SHOW};
use self::models::{DESIGN, DESIGNS};
use super::regress::with_model_keys;
use super::simulation::Simulation;
use super::{Block, Context, Definer, Kind, Role, Shown, design};
use crate::diagnostic::Result;
use crate::document::body::Keys;
use crate::expr::Value;

const WITHOUT_DESIGNS: &[Keys] = &with_model_keys(&[&N, &REPS, &SEED, &SAMPLE, &DRAW, &MODELS, &RECORD, &DESIGN]);
const KEYS: [Keys; WITHOUT_DESIGNS.len() + DESIGNS.len() + 1] = {
    let mut keys = [design::KEYS; WITHOUT_DESIGNS.len() + DESIGNS.len() + 1];
    let (first, rest) = keys.split_at_mut(WITHOUT_DESIGNS.len());
    first.copy_from_slice(WITHOUT_DESIGNS);
    let mut index = 0;
    while index < DESIGNS.len() {
        rest[index] = DESIGNS[index].1.keys;
        index += 1;
    }
    keys
};

const NAME: &str = "simulate";

pub const KIND: Kind = Kind {
    name: NAME,
    bare_key: None,
    definer: Some(Definer {
        role: Role::Simulation,
        keys: &KEYS,
        names: |block| Ok(vec![block.required_name(NAME)?]),
        define,
    }),
    show_keys: &[&[&SHOW, &DIGITS]],
    show,
};

fn define(block: &Block, name: &str, context: &Context) -> Result<Value> {
    let mut simulation = read::simulation(block, name, context)?;
    simulation.pin_references(context.scope().control());
    simulation.rehearse(context)?;
    let (mut frame, failures) = simulation.run(context)?;
    simulation.failures = failures;
    frame.attachment = Some(Arc::new(simulation));
    Ok(Value::Frame(Arc::new(frame)))
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let (is_shown, digits) = (SHOW.value(&block.body)?, DIGITS.get(&block.body)?);
    let results = context.data_set(&block.required_name(NAME)?)?;
    let simulation = Simulation::of(&results).filter(|simulation| !simulation.records.is_empty() && is_shown);
    let table = simulation.map(|simulation| summary::table(&simulation, &results, digits, context.words()));
    Ok(Shown::of(table.transpose()?))
}
