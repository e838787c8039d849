//! Writes the output folder: all of a build or none of it, never over someone else's file, and with nothing left
//! of an earlier edition.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use rayon::prelude::*;

use super::manifest::{self, Manifest, WrittenFile, not_ours};
use super::portable::{check_cases, check_name};
use super::staging::{self, Staged, digest_on_disk, unwritable};
use crate::diagnostic::{Code, Result};
use crate::project::{Location, canonical};
use crate::render::OutputFile;

/// In the project's folder, unless `--out` names another.
pub const OUTPUT_FOLDER: &str = "_build";
/// In the output folder, for the R scripts.
pub const EXPORT_FOLDER: &str = "r";

/// Marks the name of a project that writes into another's `_build`.
const GUEST: char = '/';

/// Every file of one format.
#[derive(Clone, Debug, PartialEq)]
pub struct Rendered {
    pub format: &'static str,
    pub files: Vec<OutputFile>,
}

/// The state of a project's sources. Files made from another state may show what is now hidden.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edition {
    pub(super) fingerprint: u64,
    /// Of the chapters.
    pub(super) stems: Vec<String>,
}

impl Edition {
    fn name(&self) -> String {
        format!("{:016x}", self.fingerprint)
    }
}

pub struct Output {
    folder: PathBuf,
    location: Location,
    /// The formats that [`Output::write_deferred`] will bring. Their old files stay until then.
    deferred: Vec<&'static str>,
    /// That of the last write.
    edition: Option<Edition>,
    /// What is known to be on disk, so that a watcher need not read it all again at each save.
    known: BTreeMap<String, KnownFile>,
}

struct KnownFile {
    bytes: Bytes,
    digest: String,
}

#[derive(Default)]
struct Changes<'a> {
    writes: Vec<&'a OutputFile>,
    removals: BTreeSet<PathBuf>,
    /// Outdated, but changed since repgen wrote them.
    edited: BTreeSet<PathBuf>,
    /// Outdated files of the deferred formats, with their digests.
    awaiting_replacement: Vec<(PathBuf, String)>,
    manifest: Manifest,
}

impl Output {
    pub fn new(folder: PathBuf, location: &Location) -> Output {
        Output { folder, location: location.clone(), deferred: Vec::new(), edition: None, known: BTreeMap::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn has_been_written(&self) -> bool {
        self.folder.join(manifest::FILE_NAME).exists()
    }

    pub fn defer(&mut self, format: &'static str) {
        self.deferred.push(format);
    }

    /// Replaces the files of these formats, and removes the project's files of other editions. It gives those that
    /// it had to leave, because someone has edited them.
    pub fn write(&mut self, rendered: &[Rendered], edition: &Edition) -> Result<BTreeSet<PathBuf>> {
        let mut awaiting_replacement = staging::begin_writing();
        let mut changes = self.update(rendered, edition)?;
        *awaiting_replacement = changes.awaiting_replacement;
        let scripts = self.folder.join(EXPORT_FOLDER);
        if scripts.join(manifest::FILE_NAME).exists() {
            changes.edited.extend(Output::new(scripts, &self.location).update(&[], edition)?.edited);
        }
        Ok(changes.edited)
    }

    /// Adds the formats that took longer than the rest, unless a newer edition has been written meanwhile.
    pub fn write_deferred(&mut self, rendered: &[Rendered], edition: &Edition) -> Result<()> {
        if self.edition.as_ref() == Some(edition) {
            self.write(rendered, edition)?;
        }
        Ok(())
    }

    fn update<'a>(&mut self, rendered: &'a [Rendered], edition: &Edition) -> Result<Changes<'a>> {
        fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, &error))?;
        // Keeps a `build` and a `watch` from interleaving, where the system can lock a folder.
        let _exclusive = File::open(&self.folder).ok().filter(|folder| folder.lock().is_ok());
        let before = Manifest::read(&self.folder)?;
        if self.edition.replace(edition.clone()).is_none() {
            before.0.iter().for_each(|file| Staged::clear(&self.folder.join(&file.path)));
        }
        let changes = self.changes(rendered, edition, &before);
        let applied = changes.and_then(|changes| self.apply(&changes, &before).map(|()| changes));
        applied.inspect_err(|_| self.known.clear())
    }

    /// Whether this is the project's own `_build`; `None` for a folder of another name.
    fn is_home(&self) -> Option<bool> {
        let folder = canonical(&self.folder).ok().filter(|folder| folder.ends_with(OUTPUT_FOLDER))?;
        Some(folder.parent() == Some(&self.location.folder))
    }

    /// Its name in the manifest. Lone files that share a folder share its `_build` too.
    fn project(&self) -> String {
        let mut name = self.location.lone_file.as_ref().map_or(String::new(), |file| manifest_name(file.stem()));
        if self.is_home() == Some(false) {
            name.push(GUEST);
        }
        name
    }

    /// The other projects in the manifest whose source was renamed or deleted, or has become a chapter of this one.
    fn vanished_projects<'m>(&self, manifest: &'m Manifest, edition: &Edition) -> BTreeSet<&'m str> {
        let own = self.project();
        let mut others: BTreeSet<&str> = manifest.0.iter().map(|file| file.project.as_str()).collect();
        others.retain(|name| *name != own && !name.ends_with(GUEST));
        let is_scripts =
            canonical(&self.folder).ok() == Some(self.location.folder.join(OUTPUT_FOLDER).join(EXPORT_FOLDER));
        if others.is_empty() || self.is_home() != Some(true) && !is_scripts {
            return BTreeSet::new();
        }
        for source in self.location.markdown_files() {
            if !edition.stems.iter().any(|stem| stem == source.stem()) {
                others.remove(manifest_name(source.stem()).as_str());
            }
        }
        if self.location.holds_book() {
            others.remove("");
        }
        others
    }

    fn changes<'a>(&mut self, rendered: &'a [Rendered], edition: &Edition, before: &Manifest) -> Result<Changes<'a>> {
        let mut changes = Changes::default();
        let mut wanted: BTreeMap<&str, &Bytes> = BTreeMap::new();
        let own = WrittenFile { project: self.project(), edition: edition.name(), ..WrittenFile::default() };
        for group in rendered {
            let owner = WrittenFile { format: group.format.to_owned(), ..own.clone() };
            for file in &group.files {
                match wanted.insert(&file.path, &file.bytes) {
                    None => self.add_file(file, &owner, before, &mut changes)?,
                    Some(other) if *other == file.bytes => {}
                    Some(_) => {
                        let error = Code::Output.error(format!("two different files would both be `{}`", file.path));
                        return Err(error.hint("rename the file that the text links to"));
                    }
                }
            }
        }
        check_cases(wanted.keys().copied())?;
        let vanished = self.vanished_projects(before, edition);
        let mut dropped = Vec::new();
        for old in &before.0 {
            let is_own = old.project == own.project;
            let is_replaced = is_own && rendered.iter().any(|group| group.format == old.format);
            let is_outdated = is_own && old.edition != own.edition || vanished.contains(old.project.as_str());
            let is_deferred = is_own && self.deferred.contains(&old.format.as_str());
            if is_replaced || is_outdated && !is_deferred {
                dropped.push(old);
            } else if !wanted.contains_key(old.path.as_str()) || changes.manifest.vouches_for(&old.path, &old.digest) {
                changes.manifest.0.insert(old.clone());
                if is_outdated {
                    changes.awaiting_replacement.push((self.folder.join(&old.path), old.digest.clone()));
                }
            }
        }
        for old in dropped {
            if !wanted.contains_key(old.path.as_str()) && changes.manifest.about(&old.path).next().is_none() {
                let target = self.folder.join(&old.path);
                self.known.remove(&old.path);
                match digest_on_disk(&target) {
                    Some(found) if before.vouches_for(&old.path, &found) => changes.removals.insert(target),
                    Some(_) => changes.edited.insert(target),
                    None => false,
                };
            }
        }
        Ok(changes)
    }

    /// `owner` has the file's format, project and edition.
    fn add_file<'a>(
        &mut self,
        file: &'a OutputFile,
        owner: &WrittenFile,
        before: &Manifest,
        changes: &mut Changes<'a>,
    ) -> Result<()> {
        manifest::check_path(&file.path)?;
        if cfg!(windows) {
            check_name(&file.path)?;
        }
        let target = self.folder.join(&file.path);
        let known = self.known.get(&file.path).filter(|known| std::ptr::eq::<[u8]>(&*known.bytes, &*file.bytes));
        let digest = known.map_or_else(|| staging::digest(&file.bytes), |known| known.digest.clone());
        let is_in_place = |metadata: &fs::Metadata| {
            known.is_some() && metadata.len() == file.bytes.len() as u64 && before.vouches_for(&file.path, &digest)
        };
        match target.symlink_metadata() {
            Err(_) => changes.writes.push(file),
            Ok(metadata) if is_in_place(&metadata) => {}
            Ok(_) => match digest_on_disk(&target) {
                Some(found) if found == digest && before.vouches_for(&file.path, &found) => {}
                Some(found) if before.vouches_for(&file.path, &found) => changes.writes.push(file),
                // On a disk that ignores case, our own file under the name that it had before.
                Some(found) if before.vouches_for_respelled(&file.path, &found) => changes.writes.push(file),
                // Someone's own copy, such as an image when the output goes beside the sources. It stays theirs.
                Some(found) if found == digest => return Ok(()),
                _ => return Err(not_ours(&target)),
            },
        }
        changes.manifest.0.insert(WrittenFile { path: file.path.clone(), digest: digest.clone(), ..owner.clone() });
        self.known.insert(file.path.clone(), KnownFile { bytes: file.bytes.clone(), digest });
        Ok(())
    }

    fn apply(&self, changes: &Changes, before: &Manifest) -> Result<()> {
        if changes.writes.is_empty() && changes.manifest == *before {
            return Ok(());
        }
        let list = self.folder.join(manifest::FILE_NAME);
        let old_list = Staged::tagged(&list, "old", before.text().as_bytes())?;
        let new_list = Staged::new(&list, changes.manifest.text().as_bytes())?;
        // While files move, the manifest lists old and new alike, so that a build that is killed leaves none unlisted.
        let both = Manifest(before.0.union(&changes.manifest.0).cloned().collect());
        Staged::tagged(&list, "both", both.text().as_bytes())?.commit()?;
        let staged = self.stage(&changes.writes).inspect_err(|_| _ = old_list.commit())?;
        // These go first: on a disk that ignores case, a new file may be at the same path.
        for stale in &changes.removals {
            fs::remove_file(stale).map_err(|error| unwritable(stale, &error))?;
            // A folder's name can tell too. One that is not empty stays.
            let mut folders = stale.ancestors().skip(1).take_while(|folder| *folder != self.folder);
            _ = folders.try_for_each(fs::remove_dir);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        new_list.commit()
    }

    /// A roster's editions have the same fonts, which are most of their bytes and which nobody edits: those are linked.
    fn stage(&self, files: &[&OutputFile]) -> Result<Vec<Staged>> {
        let (mut firsts, mut fonts, mut repeats) = (Vec::new(), BTreeMap::new(), Vec::new());
        for file in files {
            let is_font = file.path.split_once('/').is_some_and(|(_, below)| below.starts_with("assets/fonts/"));
            let first = is_font.then(|| *fonts.entry((file.bytes.as_ptr(), file.bytes.len())).or_insert(firsts.len()));
            match first.filter(|first| *first < firsts.len()) {
                Some(first) => repeats.push((file, first)),
                None => firsts.push(file),
            }
        }
        let write = |file: &OutputFile| Staged::new(&self.folder.join(&file.path), &file.bytes);
        // Collected whole, so that the error is always that of the first file.
        let staged: Vec<Result<Staged>> = firsts.into_par_iter().map(|file| write(file)).collect();
        let mut staged: Vec<Staged> = staged.into_iter().collect::<Result<_>>()?;
        for (file, first) in repeats {
            staged.push(staged[first].linked(&self.folder.join(&file.path)).map_or_else(|| write(file), Ok)?);
        }
        Ok(staged)
    }
}

fn manifest_name(stem: &str) -> String {
    stem.escape_debug().to_string()
}
