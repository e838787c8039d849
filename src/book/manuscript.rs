//! What a book is made from.

use std::sync::Arc;

use super::formats::BuildFormats;
use super::macros::StartingMacros;
use crate::document::Document;
use crate::engine::Results;
use crate::project::{Config, Inputs};

pub struct Manuscript<'a, 'r> {
    pub config: &'a Config,
    /// The chapters and appendices of `config.contents`, in order.
    pub documents: &'a [Arc<Document>],
    pub macros: &'a StartingMacros,
    pub results: &'a Results<'r>,
    pub inputs: &'a Inputs,
    pub formats: &'a BuildFormats,
    pub profile: Option<&'a str>,
    /// Whether it is the edition for a row of a roster.
    pub is_of_roster: bool,
}
