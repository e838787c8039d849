//! Paths as users see them.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

/// A path relative to the project's folder, with `/` between its parts: fit to show to users.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InputPath(Arc<str>);

impl InputPath {
    /// The way from `folder` to `target`. Both are absolute, and `folder` has no `..` in it.
    pub fn between(folder: &Path, target: &Path) -> InputPath {
        let target = without_dots(target);
        let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
        // On another drive.
        if shared == 0 {
            return InputPath(target.to_string_lossy().replace('\\', "/").into());
        }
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

    /// With its last `/`, or empty.
    pub fn folder(&self) -> &str {
        &self.0[..self.0.len() - self.file_name().len()]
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

/// Where a file really is. On Windows that comes with `\\?\` before it, which no path that a user writes would match.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    let on_drive = || rest.get(1..)?.starts_with(':').then(|| rest.to_owned());
    rest.strip_prefix("UNC").map(|share| format!(r"\{share}")).or_else(on_drive)
}

/// The first name in `written` that is spelled in other letter case in `real`, as it can be on a Mac or on Windows.
pub(super) fn miscased<'a>(written: &'a Path, real: &'a Path) -> Option<(&'a str, &'a str)> {
    let names = |path: &'a Path| path.ancestors().map(|path| (path, path.file_name().and_then(|name| name.to_str())));
    names(written).zip(names(real)).find_map(|((path, typed), (_, own))| {
        let (typed, own) =
            typed.zip(own).filter(|(typed, own)| typed != own && typed.to_lowercase() == own.to_lowercase())?;
        // A link may have the very name.
        let mut neighbours = fs::read_dir(path.parent()?).ok()?.flatten();
        neighbours.all(|entry| entry.file_name() != typed).then_some((typed, own))
    })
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

/// No disk here ignores case, and no path starts with `\\?\`.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_prefix_goes() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\paper").as_deref(), Some(r"C:\paper"));
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\server\share").as_deref(), Some(r"\\server\share"));
        assert_eq!(without_verbatim_prefix(r"\\?\Volume{1}\paper"), None);
        assert_eq!(without_verbatim_prefix("/home/paper"), None);
    }

    #[test]
    fn a_name_in_other_case_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("Data")).unwrap();
        fs::write(path("Data/Wages.csv"), "").unwrap();
        let real = path("Data/Wages.csv");
        assert_eq!(miscased(&path("Data/wages.csv"), &real), Some(("wages.csv", "Wages.csv")));
        assert_eq!(miscased(&path("data/Wages.csv"), &real), Some(("data", "Data")));
        assert_eq!(miscased(&real, &real), None);
        assert_eq!(miscased(&real, &path("Data/WAGES.csv")), None);
    }
}
