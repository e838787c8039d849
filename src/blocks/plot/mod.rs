//! `{plot}`: each kind adds panels of marks to a [`FigureBuilder`], which then gives them their ranges, reference lines,
//! notes and description.

mod acf;
mod alt;
mod annotations;
mod binned;
mod bins;
mod builder;
mod coefficients;
mod conversion;
mod curves;
mod data;
mod density;
mod designs;
mod diagnostics;
mod entries;
mod finish;
mod fitted;
mod fitted_line;
mod forecast;
mod frames;
mod groups;
mod guides;
mod histogram;
mod intervals;
mod keys;
mod kinds;
mod layer;
mod line;
mod markings;
mod names;
mod options;
mod overlay;
mod periods;
mod positions;
mod predictions;
mod quantity;
mod ranges;
mod region;
mod scatter;
mod shade;
mod stack;
mod sweep;
mod trend;
mod variables;
mod xy;

pub use self::builder::FigureBuilder;
pub use self::designs::{balance, discontinuity, synthetic_control};
use self::keys::{
    ACF, AT, BANDWIDTH, CUMULATIVE, DOTS, ENDS, FACET, FITS, FORECAST, FRAMES, HISTOGRAM, LAYERS, LEVEL, LINE, REGION,
    RIBBON, STAT, VARIABLES,
};
pub use self::keys::{ALT, FIGURE, SIMULTANEOUS};

pub use self::layer::{Datum, Layer, Shape};
pub use self::periods::event_study;
use super::keys::SELECTION_KEYS;
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::Result;

pub const KIND: Kind = Kind {
    name: "plot",
    bare_key: None,
    definer: None,
    show_keys: &[
        kinds::OF_ANY_KIND,
        &[&SIMULTANEOUS, &LAYERS, &REGION, &FACET, &AT, &FRAMES, &BANDWIDTH, &STAT, &LEVEL, &RIBBON],
        ENDS,
        ACF,
        FORECAST,
        &[&CUMULATIVE],
        FIGURE,
        VARIABLES,
        FITS,
        DOTS,
        HISTOGRAM,
        LINE,
        SELECTION_KEYS,
    ],
    show,
};

fn show(block: &Block, context: &Context) -> Result<Shown> {
    if let Some(layers) = LAYERS.field(&block.body) {
        return Ok(Shown::of([stack::figure(block, layers, context)?]));
    }
    let (name, kind) = kinds::of(&block.body)?;
    kinds::report_idle_keys(&block.body, name, context);
    let mut builder = FigureBuilder::new(block, context)?;
    (kind.draw)(&mut builder)?;
    Ok(Shown::of([builder.finish()?]))
}
