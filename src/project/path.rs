//! Paths as users see them.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// A path relative to the project's folder, with `/` between its parts: fit to show to users.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InputPath(Arc<str>);

impl InputPath {
    /// The way from `folder` to `target`. Both are absolute, and `folder` has no `..` in it.
    pub fn between(folder: &Path, target: &Path) -> InputPath {
        let target = without_dots(target);
        let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
        let up = folder.components().skip(shared).map(|_| "..".into());
        let down = target.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        InputPath(up.chain(down).collect::<Vec<_>>().join("/").into())
    }

    pub(super) fn below(&self, folder: &Path) -> PathBuf {
        without_dots(&folder.join(self.as_str()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }

    /// In lower case, or empty.
    pub fn extension(&self) -> String {
        self.file_name().rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
    }

    pub fn is_markdown(&self) -> bool {
        matches!(self.extension().as_str(), "md" | "qmd")
    }
}

impl fmt::Display for InputPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
