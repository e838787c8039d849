//! `{did}`: differences in differences, with an event study.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::design::{self, Design, DesignBlock, Settings, TIME, TREATED, UNIT};
use super::{Block, Context, Kind, plot, table};
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};
use crate::estimate::did::Comparison;
use crate::exhibit::Exhibit;
use crate::expr::event_time;
use crate::model::Model;
use crate::model::designs::did::{Did, DidFindings, DidMethod};
use crate::syntax::Expr;

/// With fewer treated clusters, standard errors tend to be far too small.
const ENOUGH_TREATED: usize = 6;

const METHOD: Key<DidMethod> =
    Key::new("method", takes::choice(&DidMethod::NAMES), "the estimator").default("callaway_santanna");
const COMPARISON: Key<Comparison> = Key::new(
    "comparison",
    takes::choice(&Did::COMPARISONS),
    "whether units serve for comparison until they are treated, or only if they never are",
)
.otherwise("`not_yet`, but `never` for `sun_abraham`");
const WINDOW: Key<RangeInclusive<i32>> = Key::new(
    "window",
    Takes::Value("`[first, last]`, or one number for both sides", window),
    "the event times to report. It changes no estimate",
)
.otherwise("all");
const SE: Key<Expr> = Key::new("se", Takes::Value("`cluster(group)`", Field::expr), "the standard errors")
    .otherwise("clustered by `unit`");

pub const DESIGN: Design =
    Design { name: "did", keys: &[&UNIT, &TIME, &TREATED, &METHOD, &COMPARISON, &WINDOW, &SE], read };

pub const KIND: Kind = design::kind::<DidFindings>();

fn window(field: &Field) -> Result<RangeInclusive<i32>> {
    let ends: Option<Vec<i32>> = match field.source().split_once(':') {
        Some((first, last)) => [first, last].iter().map(|end| end.trim().parse().ok()).collect(),
        None => field.list()?.iter().map(|end| end.source().parse().ok()).collect(),
    };
    match ends.as_deref() {
        Some(&[reach @ 0..=i32::MAX]) => Ok(-reach..=reach),
        Some(&[first, last]) if first <= 0 && 0 <= last => Ok(first..=last),
        _ => Err(Code::InvalidValue
            .error("a window runs from an event time before the treatment to one after it")
            .at(field.span)
            .hint("write `[-5, 3]`, or `4` for `[-4, 4]`")),
    }
}

fn read(body: &Map, context: &Context) -> Result<Settings> {
    let variables = design::panel_variables(body, context);
    let (method, comparison) = (METHOD.value(body)?, COMPARISON.get(body)?);
    if let Some((field, comparison)) = COMPARISON.field(body).zip(comparison)
        && !method.comparisons().contains(&comparison)
    {
        let message = format!("`method: {}` cannot take `comparison: {}`", method.name(), field.source());
        return Err(Code::ConflictingKeys.error(message).at(field.span).hint("`callaway_santanna` takes either"));
    }
    let settings = Did { variables: variables?, method, comparison, window: WINDOW.get(body)? };
    let by_unit = || Expr::call("cluster", [settings.variables[0].clone()]);
    let errors = design::errors(&SE.get(body)?.unwrap_or_else(by_unit), &[], context)?;
    Ok((Arc::new(settings), errors))
}

fn has_events(model: &Model) -> bool {
    (0..model.parameter_count()).any(|index| event_time(model.parameter_name(index)).is_some())
}

impl DesignBlock for DidFindings {
    const DESIGN: Design = DESIGN;
    const SHOW_KEYS: &'static [Keys] = &[design::SHOW_KEYS, table::KEYS, plot::FIGURE, &[&plot::SIMULTANEOUS]];

    fn warn(&self, model: &Model, context: &Context) {
        let (name, span) = (&model.name, self.settings.variables[2].span);
        if let count @ 2..ENOUGH_TREATED = self.treated_clusters {
            let warning = Code::FewEffectiveClusters.warning(format!("in `{name}`, only {count} clusters are treated"));
            context.report(warning.at(span).hint("its standard errors are then likely to be far too small"));
        }
        if let Some(example) = &self.uncertain_example {
            let units = match self.uncertain_units {
                1 => format!("{example} has"),
                count => format!("{count} units, such as {example}, have"),
            };
            let message = format!("in `{name}`, {units} no row just before the first treated one");
            let hint =
                "the treatment is taken to start at that row; to date it sooner, add the rows with the outcome missing";
            context.report(Code::UncertainTiming.warning(message).at(span).hint(hint));
        }
        if self.settings.method == DidMethod::TwoWay && self.untreated_units == 0 && !has_events(model) {
            let message = format!("`{name}` has no event study, since every unit is treated in the end");
            let hint = "two-way effects then cannot tell event time from calendar time; the other methods can";
            context.report(Code::NoEventStudy.warning(message).at(span).hint(hint));
        }
    }

    fn figure(&self, model: &Arc<Model>, block: &Block, context: &Context) -> Result<Option<Exhibit>> {
        has_events(model).then(|| plot::event_study(model, block, context)).transpose()
    }
}
