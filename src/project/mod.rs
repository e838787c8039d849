//! A project's settings, and the one door to its files.

mod config;
mod credits;
mod inputs;
mod layout;
mod listing;
mod load;
mod location;
mod metadata;
mod params;
mod path;
mod profiles;
mod quarto;
mod settings;
mod sources;
mod stamp;
mod templates;
mod yaml;

pub use config::{Config, ContentsEntry};
pub use credits::{Credit, Credits, name_of};
pub use inputs::{Inputs, Source};
pub use layout::{LayoutSettings, Margins, Placement, points_in};
pub use listing::{book_of, unlisted};
pub use location::{Location, working_folder};
pub use metadata::{Header, Metadata, PRINTED, VARIABLES_FILE, is_changing_date};
pub use params::{Assignments, Declared, Origin, Param, ParamValue, Parameters, Params};
pub use path::{InputPath, canonical};
pub use profiles::{KEY, SPEAKER};
pub use settings::parse_memory;
pub use sources::{Position, Sources};
pub use stamp::{DataFile, fingerprint};
pub use templates::Templates;
pub use yaml::{Yaml, boolean};
