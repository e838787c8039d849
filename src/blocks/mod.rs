//! The block kinds. Each says which keys it takes, which names it defines, and what it shows.

mod block;
pub mod check;
pub mod compute;
mod context;
pub mod data;
mod design;
pub mod diagram;
pub mod did;
mod each;
pub mod estimates;
mod inline;
pub mod interpret;
pub mod keys;
mod kind;
mod matching;
mod parts;
pub mod plot;
mod rd;
pub mod regress;
mod setting;
pub mod simulate;
pub mod simulation;
pub mod summary;
mod synth;
pub mod table;
mod tally;
pub mod terms;

pub use block::{Block, Download, Role, Shown};
pub use check::is_tallied;
pub use context::{Context, FileContents, Host, Record, SubsetRecord};
pub use each::{model_name, names_of_lists};
pub use kind::{Definer, Kind};
pub use parts::{Part, parts};
pub use setting::ValueRecord;
pub use tally::Tally;

pub const KINDS: &[&Kind] = &[
    &data::KIND,
    &regress::KIND,
    &did::KIND,
    &rd::KIND,
    &matching::KIND,
    &synth::KIND,
    &table::KIND,
    &summary::KIND,
    &interpret::KIND,
    &plot::KIND,
    &diagram::KIND,
    &compute::KIND,
    &simulate::KIND,
    &check::KIND,
    &terms::KIND,
    &estimates::KIND,
];
