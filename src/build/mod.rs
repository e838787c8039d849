//! Runs the stages in order, and writes the outputs.

mod allowed;
mod answers;
mod each;
mod manifest;
mod output;
mod parameters;
mod pipeline;
mod portable;
mod renderers;
mod report;
mod roster;
mod staging;

pub use allowed::Allowed;
pub use output::{EXPORT_FOLDER, Edition, OUTPUT_FOLDER, Output, Rendered};
pub use parameters::{Choice, Student};
pub use pipeline::{Analysis, Builder, Built, Options};
pub use renderers::Renderers;
pub use report::{Report, Reports};
pub use roster::{ANSWERS_FILE, Roster, read_roster};
pub use staging::{finish_writing, finish_writing_and_exit, write_atomically};
