//! A project's settings, and the one door to its files.

mod config;
mod inputs;
mod templates;

pub use config::{Config, Entry};
pub use inputs::{DataFile, InputPath, Inputs, Source};
pub use templates::Templates;
