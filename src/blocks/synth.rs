//! `{synth}`: a synthetic control, judged by placebos.

use std::sync::Arc;

use super::design::{self, Design, Settings};
use super::did::{TIME, TREATED, UNIT};
use super::{Block, Context, Definer, Kind, Role, Shown, plot, table};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Map, takes};
use crate::expr::Value;
use crate::model::designs::own_errors::PLACEBOS;
use crate::model::designs::synth::Synth;

const SE: Key<Field> = Key::new("se", takes::field("`placebos`"), "the only kind of inference").default("placebos");

pub const DESIGN: Design = Design { name: "synth", keys: &[&UNIT, &TIME, &TREATED, &SE], read };

pub const KIND: Kind = Kind {
    name: DESIGN.name,
    bare_key: None,
    definer: Some(Definer { role: Role::Model, keys: &[design::KEYS, DESIGN.keys], names: design::names, define }),
    show_keys: &[design::SHOW_KEYS, table::KEYS, plot::FIGURE],
    show,
};

fn read(body: &Map, context: &Context) -> Result<Settings> {
    if let Some(field) = SE.field(body).filter(|field| !["placebo", "placebos"].contains(&field.source())) {
        let error = Code::InvalidValue.error("one treated unit gives no standard error");
        return Err(error.at(field.span).hint("leave `se` out; p-values come from placebo units"));
    }
    let [unit, time, treated] = [UNIT, TIME, TREATED].map(|key| context.noting(key.value(body)));
    Ok((Arc::new(Synth { variables: [unit?, time?, treated?] }), Arc::new(PLACEBOS)))
}

fn define(block: &Block, _: &str, context: &Context) -> Result<Value> {
    Ok(Value::Model(DESIGN.fit(block, context)?))
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    design::show(block, context, |model| {
        model.findings_of().map(|findings| plot::synthetic_control(model, findings, block, context)).transpose()
    })
}
