//! `{synth}`: a synthetic control, judged by placebos.

use std::sync::Arc;

use super::design::{self, Design, DesignBlock, Settings, TIME, TREATED, UNIT};
use super::{Block, Context, Kind, plot};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Map, takes};
use crate::exhibit::Exhibit;
use crate::model::Model;
use crate::model::designs::own_errors::PLACEBOS;
use crate::model::designs::synth::{Synth, SynthFindings};

const SE: Key<Field> = Key::new("se", takes::field("`placebos`"), "the only kind of inference").default("placebos");

pub const DESIGN: Design = Design { name: "synth", keys: &[&UNIT, &TIME, &TREATED, &SE], read };

pub const KIND: Kind = design::kind::<SynthFindings>();

fn read(body: &Map, context: &Context) -> Result<Settings> {
    if let Some(field) = SE.field(body).filter(|field| !["placebo", "placebos"].contains(&field.source())) {
        let error = Code::InvalidValue.error("one treated unit gives no standard error");
        return Err(error.at(field.span).hint("leave `se` out; p-values come from placebo units"));
    }
    Ok((Arc::new(Synth { variables: design::panel_variables(body, context)? }), Arc::new(PLACEBOS)))
}

impl DesignBlock for SynthFindings {
    const DESIGN: Design = DESIGN;

    fn figure(&self, model: &Arc<Model>, block: &Block, context: &Context) -> Result<Option<Exhibit>> {
        plot::synthetic_control(model, self, block, context).map(Some)
    }
}
