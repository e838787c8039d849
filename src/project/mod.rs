//! A project's settings, and the one door to its files.

mod config;
mod inputs;
mod listing;
mod location;
mod path;
mod settings;
mod sources;
mod stamp;
mod templates;
mod yaml;

pub use config::{Config, ContentsEntry};
pub use inputs::{Inputs, Source};
pub use listing::{book_of, unlisted};
pub use location::{CONFIG_FILE, Location, working_folder};
pub use path::InputPath;
pub use settings::parse_memory;
pub use sources::{Position, Sources};
pub use stamp::{DataFile, fingerprint};
pub use templates::Templates;
pub use yaml::{Yaml, boolean};
