//! Which sources a book lists.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::inputs::Inputs;
use super::location::{Location, is_book, sources_in};
use super::path::{InputPath, canonical};

/// The folder of the book that has `file` as a chapter.
pub fn book_of(file: &Path, root: Option<&Path>) -> Option<PathBuf> {
    let file = canonical(file).ok().filter(|file| file.is_file())?;
    let folder = file.ancestors().skip(1).find(|folder| is_book(folder))?;
    let config = Config::load(&Inputs::of(Location::find(folder, root).ok()?, false), None, &mut Vec::new()).ok()?;
    let chapter = InputPath::between(folder, &file);
    config.sources().iter().any(|source| source.value == chapter).then(|| folder.to_owned())
}

/// The sources beside a book's settings that the last build did not read.
pub fn unlisted(inputs: &Inputs) -> Vec<InputPath> {
    let location = inputs.location();
    let mut sources = if location.lone_file.is_none() { sources_in(&location.folder) } else { Vec::new() };
    let read = inputs.sources();
    sources.retain(|source| read.0.values().all(|(path, _)| path != source));
    sources
}
