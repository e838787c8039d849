//! `repgen new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Result, in_backticks};
use crate::project::Templates;

pub struct Starter {
    noun: &'static str,
    /// Its folder in `templates/`. Any but the book's adds its files to the book's data and git settings.
    folder: &'static str,
}

pub const BOOK: Starter = Starter { noun: "book", folder: "starter" };
pub const DECK: Starter = Starter { noun: "deck", folder: "starter-deck" };
pub const PAPER: Starter = Starter { noun: "paper", folder: "starter-paper" };
pub const PROBLEM_SET: Starter = Starter { noun: "problem set", folder: "starter-problems" };

pub fn new(folder: &Path, kind: &Starter) -> Result<()> {
    // Stored as `dot-gitignore`, since cargo leaves hidden files out of a package.
    let target = |name: &str| folder.join(name.split_once('/').map_or(name, |(_, below)| below).replace("dot-", "."));
    let mut starter = Templates::embedded(BOOK.folder);
    if kind.folder != BOOK.folder {
        starter.retain(|(name, _)| {
            name.starts_with("starter/data/") || name.starts_with("starter/dot-git") && !name.contains("github")
        });
        starter.extend(Templates::embedded(kind.folder));
    }
    let files: Vec<(PathBuf, &[u8])> = starter.into_iter().map(|(name, bytes)| (target(name), bytes)).collect();
    let taken =
        Vec::from_iter(files.iter().filter_map(|(path, _)| path.symlink_metadata().ok().map(|_| path.display())));
    if !taken.is_empty() {
        let verb = if taken.len() == 1 { "exists" } else { "exist" };
        return Err(Code::Output
            .error(format!("{} already {verb}, and `repgen new` overwrites nothing", in_backticks(&taken)))
            .hint("choose a new or empty folder; nothing was written"));
    }
    for (path, bytes) in files {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            File::create_new(&path)?.write_all(bytes)
        };
        write().map_err(|error| Code::Output.error(format!("cannot write `{}`: {error}", path.display())))?;
    }
    let folder = folder.display().to_string();
    let quoted = if folder.contains(' ') { format!("\"{folder}\"") } else { folder.clone() };
    let what = kind.noun;
    anstream::println!(
        "Wrote a small {what} in `{folder}`. To see it change as you write:\n\n    repgen watch {quoted} --open"
    );
    Ok(())
}
