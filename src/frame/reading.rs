//! How a file was read, once everything left unsaid has been worked out: enough for another program to do the same.

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// As shown to users, relative to the project. `None` for a table typed into its block.
    pub file: Option<String>,
    pub format: Format,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Stata { release: u8 },
    Parquet,
}
