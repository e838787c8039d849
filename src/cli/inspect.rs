//! `repgen inspect`.

use crate::control::Control;
use crate::diagnostic::Result;
use crate::project::DataFile;

#[derive(Debug, clap::Args)]
pub struct Options {}

/// The text to print.
pub fn report(_file: &DataFile, _options: &Options, _control: &Control) -> Result<String> {
    todo!()
}
