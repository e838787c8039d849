//! The one door to input files.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;

use crate::diagnostic::{FileId, Result, Span};

/// A path relative to the project's folder, with `/` between its parts: fit to show to users.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InputPath(Arc<str>);

impl InputPath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        todo!()
    }

    /// In lower case, or empty.
    pub fn extension(&self) -> String {
        todo!()
    }
}

/// A decoded text file whose line ends are all `\n`. The same `Arc` comes back while the file is unchanged.
#[derive(Clone, Debug)]
pub struct Source {
    pub id: FileId,
    pub text: Arc<str>,
}

/// A data file that readers stream, in parallel if they like, instead of holding it in memory.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub path: InputPath,
    pub length: u64,
}

impl DataFile {
    /// A new handle with its own position. Fails if the file has changed since it was first seen.
    pub fn open(&self) -> Result<File> {
        todo!()
    }
}

/// Errors have no place: add the span of the path with `.at(span)`.
pub struct Inputs {}

impl Inputs {
    /// Paths are shown relative to `folder`, and nothing outside `root` is read.
    pub fn new(_folder: PathBuf, _root: PathBuf) -> Inputs {
        todo!()
    }

    /// The path that `written` means in the file `from`. [`FileId::NOWHERE`] stands for the project's folder.
    pub fn resolve(&self, _from: FileId, _written: &str) -> Result<InputPath> {
        todo!()
    }

    pub fn source(&self, _path: &InputPath) -> Result<Source> {
        todo!()
    }

    /// The same buffer comes back while the file is unchanged.
    pub fn bytes(&self, _path: &InputPath) -> Result<Bytes> {
        todo!()
    }

    pub fn data_file(&self, _path: &InputPath) -> Result<DataFile> {
        todo!()
    }

    /// Every file below a folder, sorted; a file gives itself, and a missing path nothing.
    pub fn list(&self, _path: &InputPath) -> Result<Vec<InputPath>> {
        todo!()
    }

    /// The file, line and column where a span starts.
    pub fn position(&self, _span: Span) -> Option<(InputPath, usize, usize)> {
        todo!()
    }
}
