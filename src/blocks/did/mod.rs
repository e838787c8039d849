//! `{did}`: differences in differences, with an event study.

mod keys;

use std::sync::Arc;

use self::keys::{COMPARISON, METHOD, SE, WINDOW};
pub(super) use self::keys::{TIME, TREATED, UNIT};
use super::design::{self, Design, Settings};
use super::{Block, Context, Definer, Kind, Role, Shown, plot, table};
use crate::diagnostic::{Code, Result};
use crate::document::body::Map;
use crate::expr::{Value, event_time};
use crate::model::Model;
use crate::model::designs::did::{Did, DidFindings, DidMethod};
use crate::syntax::Expr;

/// With fewer treated clusters, standard errors tend to be far too small.
const ENOUGH_TREATED: usize = 6;

pub const DESIGN: Design = Design { name: "did", keys: keys::KEYS, read };

pub const KIND: Kind = Kind {
    name: DESIGN.name,
    bare_key: None,
    definer: Some(Definer { role: Role::Model, keys: &[design::KEYS, DESIGN.keys], names: design::names, define }),
    show_keys: &[design::SHOW_KEYS, table::KEYS, plot::FIGURE, &[&plot::SIMULTANEOUS]],
    show,
};

fn define(block: &Block, _: &str, context: &Context) -> Result<Value> {
    let model = DESIGN.fit(block, context)?;
    if let Some(findings) = model.findings_of::<DidFindings>() {
        warn(&model, findings, context);
    }
    Ok(Value::Model(model))
}

fn read(body: &Map, context: &Context) -> Result<Settings> {
    let [unit, time, treated] = [UNIT, TIME, TREATED].map(|key| context.noting(key.value(body)));
    let (method, comparison) = (METHOD.value(body)?, COMPARISON.get(body)?);
    if let Some((field, comparison)) = COMPARISON.field(body).zip(comparison)
        && !method.comparisons().contains(&comparison)
    {
        let message = format!("`method: {}` cannot take `comparison: {}`", method.name(), field.source());
        return Err(Code::ConflictingKeys.error(message).at(field.span).hint("`callaway_santanna` takes either"));
    }
    let settings = Did { variables: [unit?, time?, treated?], method, comparison, window: WINDOW.get(body)? };
    let by_unit = || Expr::call("cluster", [settings.variables[0].clone()]);
    let errors = design::errors(&SE.get(body)?.unwrap_or_else(by_unit), &[], context)?;
    Ok((Arc::new(settings), errors))
}

fn warn(model: &Model, findings: &DidFindings, context: &Context) {
    let (name, span) = (&model.name, findings.settings.variables[2].span);
    if let count @ 2..ENOUGH_TREATED = findings.treated_clusters {
        let warning = Code::FewEffectiveClusters.warning(format!("in `{name}`, only {count} clusters are treated"));
        context.report(warning.at(span).hint("its standard errors are then likely to be far too small"));
    }
    if let Some(example) = &findings.uncertain_example {
        let units = match findings.uncertain_units {
            1 => format!("{example} has"),
            count => format!("{count} units, such as {example}, have"),
        };
        let message = format!("in `{name}`, {units} no row just before the first treated one");
        let hint =
            "the treatment is taken to start at that row; to date it sooner, add the rows with the outcome missing";
        context.report(Code::UncertainTiming.warning(message).at(span).hint(hint));
    }
    if findings.settings.method == DidMethod::TwoWay && findings.untreated_units == 0 && !has_events(model) {
        let message = format!("`{name}` has no event study, since every unit is treated in the end");
        let hint = "two-way effects then cannot tell event time from calendar time; the other methods can";
        context.report(Code::NoEventStudy.warning(message).at(span).hint(hint));
    }
}

fn has_events(model: &Model) -> bool {
    (0..model.parameter_count()).any(|index| event_time(model.parameter_name(index)).is_some())
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    design::show(block, context, |model| {
        has_events(model).then(|| plot::event_study(model, block, context)).transpose()
    })
}
