//! The list, kept in the output folder, of the files that repgen wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use crate::diagnostic::{Code, Diagnostic, Result};

pub(super) const FILE_NAME: &str = ".repgen-files";
const HEADER: &str = "# The files that repgen wrote here. It replaces and deletes no others.\n";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WrittenFile {
    pub path: String,
    pub digest: String,
    pub format: String,
    /// A lone file's stem, or empty for a book.
    pub project: String,
    /// The fingerprint of the sources that it was made from.
    pub edition: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Manifest(pub BTreeSet<WrittenFile>);

impl WrittenFile {
    fn parse(line: &str) -> Option<WrittenFile> {
        let mut fields = line.split('\t');
        let (digest, (format, project), path) = (fields.next()?, fields.next()?.split_once(' ')?, fields.next()?);
        check_path(path).ok()?;
        let [path, digest, format, project, edition] =
            [path, digest, format, project, fields.next().unwrap_or_default()].map(String::from);
        Some(WrittenFile { path, digest, format, project, edition })
    }
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Manifest> {
        let path = folder.join(FILE_NAME);
        let Ok(bytes) = fs::read(&path) else { return Ok(Manifest::default()) };
        let text = String::from_utf8_lossy(&bytes);
        if !text.starts_with(HEADER.trim_end()) {
            return Err(not_ours(&path));
        }
        Ok(Manifest(text.lines().filter_map(WrittenFile::parse).collect()))
    }

    pub fn text(&self) -> String {
        let lines = self.0.iter().map(|WrittenFile { path, digest, format, project, edition }| {
            format!("{digest}\t{format} {project}\t{path}\t{edition}\n")
        });
        [HEADER.to_owned()].into_iter().chain(lines).collect()
    }

    pub fn about<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a WrittenFile> {
        let first = WrittenFile { path: path.to_owned(), ..WrittenFile::default() };
        self.0.range(first..).take_while(move |file| file.path == path)
    }

    /// Whether repgen wrote exactly these bytes there.
    pub fn vouches_for(&self, path: &str, digest: &str) -> bool {
        self.about(path).any(|file| file.digest == digest)
    }

    /// Whether it wrote them at a path that differs only by letter case.
    pub fn vouches_for_respelled(&self, path: &str, digest: &str) -> bool {
        self.0.iter().any(|file| file.digest == digest && file.path.to_lowercase() == path.to_lowercase())
    }
}

pub(super) fn check_path(path: &str) -> Result<()> {
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    if stays_inside && !path.is_empty() && !path.contains(char::is_control) {
        return Ok(());
    }
    Err(Code::Output.error(format!("`{path}` cannot name a file in the output folder")))
}

pub(super) fn not_ours(path: &Path) -> Diagnostic {
    Code::Output
        .error(format!("`{}` is in the way: repgen did not write it, or it has been edited since", path.display()))
        .hint("move or delete it, or choose another folder with `--out DIR`; nothing was changed")
}
