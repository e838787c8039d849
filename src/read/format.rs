//! What a file format provides.

use super::input::Input;
use super::options::Options;
use super::origin::Origin;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Frame, Made};

pub struct FileFormat {
    /// For messages: "a Stata file".
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub features: &'static [Feature],
    pub read: fn(&Input, Request) -> Result<Frame>,
}

/// An open file.
pub trait Reader: Send + Sync + 'static {
    fn origin(&self) -> &Origin;
    /// As [`crate::frame::Store::load`].
    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>>;
}

/// What some formats have and others lack. A key that is about a feature is refused where it would have no effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// Cells that a person laid out and typed: titles, notes, and numbers in a local notation.
    Grid,
    Delimiters,
    Sheets,
    Encoding,
    /// Several named tables.
    Objects,
}

/// How to read, and which columns to load at once. The others load when they are first used.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: &'a Options,
    pub is_wanted: &'a dyn Fn(&str) -> bool,
    pub control: &'a Control,
}

impl Request<'_> {
    /// The indices of the columns to load at once.
    pub fn wanted(&self, names: &[String]) -> Vec<usize> {
        (0..names.len()).filter(|index| (self.is_wanted)(&names[*index])).collect()
    }
}

/// In lower case, or empty.
pub fn extension_of(path: &str) -> String {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension).filter(|extension| !extension.contains('/'));
    extension.unwrap_or_default().to_lowercase()
}
