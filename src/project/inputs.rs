//! The one door to input files. It remembers what each build read or missed, and keeps files between builds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::location::{Location, names_in};
use super::path::InputPath;
use super::sources::Sources;
use super::stamp::{DataFile, Stamp, digest, fingerprint, unreadable};
use crate::control::locked;
use crate::diagnostic::{Code, FileId, Result, Span, Spanned};

const LARGEST_TEXT: usize = 64_000_000;
/// Data files are streamed, and have no such limit.
const LARGEST_HELD: u64 = 1_000_000_000;
const DEEPEST_LISTING: usize = 8;

/// A decoded text file whose line ends are all `\n`. The same `Arc` comes back while the file is unchanged.
#[derive(Clone, Debug)]
pub struct Source {
    pub id: FileId,
    pub text: Arc<str>,
}

/// Whether a file is kept in memory, or read in pieces as data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Held,
    Streamed,
}

#[derive(Clone)]
struct Snapshot {
    file: DataFile,
    /// Whether the file was old enough that any later write must change its stamp.
    is_settled: bool,
    bytes: Bytes,
    /// The text, and where its first undecodable byte is.
    decoded: Option<(Arc<str>, Option<usize>)>,
}

#[derive(Default)]
struct State {
    ids: IndexSet<InputPath>,
    /// What this build asked for: it sees each file as it first found it.
    current: BTreeMap<(InputPath, Access), Result<Snapshot>>,
    previous: BTreeMap<(InputPath, Access), Result<Snapshot>>,
    listings: BTreeMap<InputPath, Vec<InputPath>>,
}

/// Its errors have no span: add the span of the path with `.at(span)`.
pub struct Inputs {
    location: Location,
    is_watching: bool,
    state: Mutex<State>,
}

impl Inputs {
    /// Only a watcher pays for digests of data files.
    pub fn of(location: Location, is_watching: bool) -> Inputs {
        Inputs { location, is_watching, state: Mutex::default() }
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn is_watching(&self) -> bool {
        self.is_watching
    }

    pub fn begin_build(&self) {
        let mut state = locked(&self.state);
        let State { current, previous, .. } = &mut *state;
        // A data file's digest is small to keep and slow to make, so it outlasts builds that stop early.
        previous.retain(|(_, access), _| *access == Access::Streamed);
        previous.append(current);
        state.listings.clear();
    }

    /// The path that `written` means in the file `from`. [`FileId::NOWHERE`] stands for the project's folder.
    pub fn resolve(&self, from: FileId, written: &str) -> Result<InputPath> {
        if written.contains("://") {
            return Err(Code::File
                .error("a document opens no connection, so it cannot read a URL")
                .hint("download the file into the project, and give its path"));
        }
        let folder = &self.location.folder;
        let file = locked(&self.state).ids.get_index(from.0 as usize).map(|path| path.below(folder));
        let beside = file.as_deref().and_then(Path::parent).unwrap_or(folder);
        Ok(InputPath::between(folder, &beside.join(written.trim().replace('\\', "/"))))
    }

    /// Like [`Inputs::resolve`], for a path in a document. As in Quarto, `/` stands for the project's folder.
    pub fn resolve_link(&self, written: &Spanned<String>) -> Result<InputPath> {
        match written.value.strip_prefix('/') {
            Some(from_project) => self.resolve(FileId::NOWHERE, from_project),
            None => self.resolve(written.span.file, &written.value),
        }
    }

    pub fn source(&self, path: &InputPath) -> Result<Source> {
        let snapshot = self.snapshot(path, Access::Held)?;
        if snapshot.bytes.len() > LARGEST_TEXT {
            return Err(Code::Limit.error(format!("`{path}` is past the limit of 64 MB for a text file")));
        }
        let (text, malformed) = snapshot.decoded.unwrap_or_else(|| decode(&snapshot.bytes));
        let mut state = locked(&self.state);
        let id = FileId(state.ids.insert_full(path.clone()).0 as u32);
        if let Some(Ok(kept)) = state.current.get_mut(&(path.clone(), Access::Held)) {
            kept.decoded = Some((text.clone(), malformed));
        }
        match malformed {
            None => Ok(Source { id, text }),
            Some(offset) => Err(Code::File
                .error(format!("`{path}` is not in UTF-8"))
                .at(Span::new(id, offset..offset + char::REPLACEMENT_CHARACTER.len_utf8()))
                .hint("save it again with the encoding UTF-8")),
        }
    }

    /// Like [`Inputs::source`], for a file that need not exist. A watcher sees it come.
    pub fn optional_source(&self, path: &InputPath) -> Result<Option<Source>> {
        let exists = || path.below(&self.location.folder).exists();
        self.source(path).map(Some).or_else(|error| if exists() { Err(error) } else { Ok(None) })
    }

    /// The same buffer comes back while the file is unchanged.
    pub fn bytes(&self, path: &InputPath) -> Result<Bytes> {
        Ok(self.snapshot(path, Access::Held)?.bytes)
    }

    pub fn data_file(&self, path: &InputPath) -> Result<DataFile> {
        Ok(self.snapshot(path, Access::Streamed)?.file)
    }

    /// The data files of this build, sorted.
    pub fn data_files(&self) -> Vec<DataFile> {
        let state = locked(&self.state);
        let streamed = state.current.iter().filter(|((_, access), _)| *access == Access::Streamed);
        streamed.filter_map(|(_, snapshot)| Some(snapshot.as_ref().ok()?.file.clone())).collect()
    }

    /// A fingerprint of the files that this build has read so far, the same wherever the project is.
    pub fn fingerprint(&self) -> u64 {
        let state = locked(&self.state);
        let files = state.current.iter().filter_map(|((path, access), snapshot)| {
            let file = &snapshot.as_ref().ok()?.file;
            Some((path, file.length, if *access == Access::Held { file.version } else { file.opening_digest() }))
        });
        fingerprint(files.collect::<Vec<_>>())
    }

    /// Every file below a folder, sorted; a file gives itself, and a missing path nothing.
    pub fn list(&self, path: &InputPath) -> Result<Vec<InputPath>> {
        let files = self.files_below(path, 0);
        locked(&self.state).listings.insert(path.clone(), files.clone());
        if path.below(&self.location.folder).exists() {
            self.location.admit(path)?;
        }
        Ok(files)
    }

    fn files_below(&self, path: &InputPath, depth: usize) -> Vec<InputPath> {
        let folder = &self.location.folder;
        let written = path.below(folder);
        if !written.is_dir() {
            return if written.exists() { vec![path.clone()] } else { Vec::new() };
        }
        if depth == DEEPEST_LISTING || self.location.admit(path).is_err() {
            return Vec::new();
        }
        let inner = names_in(&written).into_iter().map(|name| InputPath::between(folder, &written.join(name)));
        inner.flat_map(|inner| self.files_below(&inner, depth + 1)).collect()
    }

    /// The text files that this build has read so far.
    pub fn sources(&self) -> Sources {
        let state = locked(&self.state);
        let texts = state.current.iter().filter_map(|((path, _), snapshot)| {
            let (text, _) = snapshot.as_ref().ok()?.decoded.clone()?;
            Some((FileId(state.ids.get_index_of(path)? as u32), (path.clone(), text)))
        });
        Sources(texts.collect())
    }

    /// Every file that this build read or missed, every folder that it listed, and where links among them lead.
    pub fn followed(&self) -> Vec<PathBuf> {
        let state = locked(&self.state);
        let listed = state.listings.iter().flat_map(|(folder, files)| files.iter().chain([folder]));
        let written = state.current.keys().map(|(path, _)| path).chain(listed);
        let real = state.current.values().flatten().map(|snapshot| snapshot.file.on_disk.clone());
        written.map(|path| path.below(&self.location.folder)).chain(real).collect()
    }

    /// The first file whose contents are no longer what this build saw.
    pub fn first_change(&self) -> Option<InputPath> {
        let (seen, listings) = {
            let state = locked(&self.state);
            (state.current.clone(), state.listings.clone())
        };
        for (key, before) in seen {
            match (&before, self.read_now(&key.0, key.1, before.as_ref().ok())) {
                (Ok(before), Ok(now)) if before.file.version == now.file.version => {
                    if let Some(Ok(kept)) = locked(&self.state).current.get_mut(&key) {
                        kept.is_settled |= now.is_settled && kept.file.version == now.file.version;
                    }
                }
                (Err(before), Err(now)) if *before == now => {}
                _ => return Some(key.0),
            }
        }
        listings.into_iter().find(|(folder, files)| self.files_below(folder, 0) != *files).map(|(folder, _)| folder)
    }

    fn snapshot(&self, path: &InputPath, access: Access) -> Result<Snapshot> {
        let key = (path.clone(), access);
        let before = {
            let state = locked(&self.state);
            if let Some(seen) = state.current.get(&key) {
                return seen.clone();
            }
            state.previous.get(&key).cloned().and_then(Result::ok)
        };
        let now = self.read_now(path, access, before.as_ref());
        locked(&self.state).current.entry(key).or_insert(now).clone()
    }

    /// The file as it is now, sharing everything with `before` if its contents are the same.
    fn read_now(&self, path: &InputPath, access: Access, before: Option<&Snapshot>) -> Result<Snapshot> {
        let on_disk = self.location.admit(path)?;
        let failed = |error| unreadable(path, &error);
        let metadata = fs::metadata(&on_disk).map_err(failed)?;
        if !metadata.is_file() {
            return Err(Code::File.error(format!("`{path}` is not a file")).hint("name a file, not a folder"));
        }
        let stamp = Stamp::of(&metadata);
        let before = before.filter(|before| before.file.on_disk == on_disk);
        let is_settled = stamp.is_settled();
        if let Some(before) = before.filter(|before| before.is_settled && before.file.has_stamp(stamp)) {
            return Ok(before.clone());
        }
        let (version, bytes) = match access {
            Access::Held if stamp.length > LARGEST_HELD => {
                return Err(Code::Limit.error(format!("`{path}` is past the limit of 1 GB for anything but data")));
            }
            Access::Held => fs::read(&on_disk).map(|bytes| (xxh3_64(&bytes), bytes.into())).map_err(failed)?,
            Access::Streamed if self.is_watching => (digest(&on_disk).map_err(failed)?, Bytes::new()),
            Access::Streamed => (0, Bytes::new()),
        };
        if let Some(before) = before.filter(|before| before.file.version == version) {
            before.file.restamp(stamp);
            return Ok(Snapshot { is_settled, ..before.clone() });
        }
        let file = DataFile::new(path.clone(), on_disk, stamp, version);
        Ok(Snapshot { file, is_settled, bytes, decoded: None })
    }
}

fn decode(bytes: &[u8]) -> (Arc<str>, Option<usize>) {
    let (mut text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    (text.as_ref().into(), is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten())
}
