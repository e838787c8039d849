//! The kinds of plot, and the keys that each takes.

use super::builder::FigureBuilder;
use super::keys::{
    ACF, AT, BAND, BANDWIDTH, BINS, COLOR, CUMULATIVE, CURVE, DOTS, ENDS, FACET, FITS, FORECAST, FRAMES, GROUP,
    HISTOGRAM, LABELS, LEVEL, LINE, LOW, MODELS, OVERLAY, REGION, RIBBON, SIMULTANEOUS, STAT, TIME, VARIABLES, X, Y,
};
use super::{
    acf, binned, coefficients, curves, density, diagnostics, forecast, frames, groups, histogram, intervals, line,
    predictions, region, scatter,
};
use crate::blocks::Context;
use crate::blocks::keys::SELECTION_KEYS;
use crate::diagnostic::{Code, Result};
use crate::document::body::{AnyKey, Key, Keys, Map, spellings, takes};

pub const KIND: Key<PlotKind> = Key::new("kind", takes::choice(&KINDS), "what is drawn")
    .otherwise("`histogram` for an `x` alone, `curve` for a `curve` alone, `region` or `intervals` with their keys, or else `scatter`");

pub const OF_ANY_KIND: Keys = &[&KIND, &MODELS];

pub type NamedKind = (&'static str, PlotKind);

#[derive(Clone, Copy)]
pub struct PlotKind {
    /// Besides those that every kind takes.
    pub keys: &'static [Keys],
    pub draw: fn(&mut FigureBuilder) -> Result<()>,
}

const KINDS: [(&str, PlotKind); 17] = [
    ("scatter", PlotKind { keys: &[VARIABLES, FITS, DOTS, &[&FACET]], draw: scatter::draw }),
    ("histogram", PlotKind { keys: &[VARIABLES, HISTOGRAM, &[&FACET]], draw: histogram::draw }),
    ("line", PlotKind { keys: &[VARIABLES, FITS, LINE, &[&FACET]], draw: line::draw }),
    ("binned", PlotKind { keys: &[VARIABLES, FITS, &[&FACET, &BINS]], draw: binned::draw }),
    ("density", PlotKind { keys: &[&[&X, &COLOR, &FACET, &BANDWIDTH, &OVERLAY]], draw: density::draw }),
    ("bar", PlotKind { keys: &[VARIABLES, ENDS, &[&FACET, &STAT, &BAND, &LEVEL]], draw: groups::bars }),
    ("box", PlotKind { keys: &[VARIABLES, &[&FACET]], draw: groups::boxes }),
    ("intervals", PlotKind { keys: &[VARIABLES, ENDS, &[&FACET, &RIBBON]], draw: intervals::draw }),
    ("acf", PlotKind { keys: &[ACF, &[&X, &FACET, &GROUP, &LEVEL]], draw: acf::draw }),
    ("curve", PlotKind { keys: &[], draw: curves::draw }),
    ("coefficients", PlotKind { keys: &[SELECTION_KEYS, &[&X, &CUMULATIVE, &SIMULTANEOUS]], draw: coefficients::draw }),
    ("region", PlotKind { keys: &[&[&REGION, &LEVEL]], draw: region::draw }),
    ("forecast", PlotKind { keys: &[FORECAST, &[&TIME, &AT]], draw: forecast::draw }),
    ("predictions", PlotKind { keys: &[VARIABLES, &[&FACET, &AT, &BAND]], draw: predictions::draw }),
    ("partial", PlotKind { keys: &[VARIABLES, &[&BAND, &LABELS]], draw: diagnostics::partial }),
    ("residuals", PlotKind { keys: &[VARIABLES, FITS, DOTS, &[&FACET]], draw: diagnostics::residuals }),
    ("frames", PlotKind { keys: &[VARIABLES, FITS, DOTS, HISTOGRAM, &[&FRAMES]], draw: frames::draw }),
];

/// The keys of all the kinds. Some come more than once.
pub fn all_keys() -> Vec<&'static dyn AnyKey> {
    KINDS.iter().flat_map(|(_, kind)| kind.keys).chain(&[OF_ANY_KIND]).flat_map(|keys| keys.iter().copied()).collect()
}

pub fn of(body: &Map) -> Result<NamedKind> {
    if let Some(field) = KIND.field(body) {
        return field.choice(&KINDS.map(|named| (named.0, named)));
    }
    let has_points = body.has_any(FITS) || body.has_any(DOTS);
    let name = match (X.is_in(body), Y.is_in(body) || MODELS.is_in(body) || has_points) {
        _ if REGION.is_in(body) => "region",
        _ if LOW.is_in(body) => "intervals",
        (true, false) => "histogram",
        (false, false) if CURVE.is_in(body) => "curve",
        _ => "scatter",
    };
    Ok(KINDS.into_iter().find(|(own, _)| *own == name).unwrap_or(KINDS[0]))
}

/// Reports each key that only other kinds take.
pub fn report_idle_keys(body: &Map, name: &str, context: &Context) {
    for (key, _) in &body.entries {
        let takes_key = |(_, kind): &&(&str, PlotKind)| {
            spellings(kind.keys.iter().copied().flatten()).contains(&key.value.as_str())
        };
        let takers: Vec<&str> = KINDS.iter().filter(takes_key).map(|(name, _)| *name).collect();
        if !takers.is_empty() && !takers.contains(&name) {
            let error = Code::ConflictingKeys.error(format!("`{}` does nothing in a plot of kind `{name}`", key.value));
            context.report(error.at(key.span).hint(format!("it is for `kind: {}`", takers.join("`, `"))));
        }
    }
}
