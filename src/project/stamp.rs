//! Telling whether a file has changed, and streaming the large ones.

use std::fs::{self, File, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::Xxh3;

use super::path::InputPath;
use crate::control::locked;
use crate::diagnostic::{Code, Diagnostic, Result};

/// What the file system says of a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
    /// Catches a replacement that keeps the old length and date.
    identity: (u64, i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Stamp {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0, 0);
        Stamp { length: metadata.len(), modified: metadata.modified().ok(), identity }
    }

    /// Whether any further write must change the stamp. Some file systems keep time only to two seconds.
    pub fn is_settled(&self) -> bool {
        let age = |time: SystemTime| time.elapsed().unwrap_or_else(|future| future.duration());
        self.modified.is_some_and(|time| age(time) > Duration::from_secs(2))
    }
}

fn stream(file: impl Read, mut consume: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 18, file);
    while !reader.fill_buf()?.is_empty() {
        consume(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(())
}

/// Tells values apart, for the keys of caches.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn digest(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    stream(File::open(path)?, |chunk| hasher.update(chunk))?;
    Ok(hasher.digest())
}

/// A data file that readers stream, in parallel if they like, instead of holding it in memory.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub path: InputPath,
    pub length: u64,
    /// The same while the contents are.
    pub version: u64,
    pub(super) on_disk: PathBuf,
    /// Shared, so that a column loaded on demand survives a `touch`.
    stamp: Arc<Mutex<Stamp>>,
    sha256: Arc<OnceLock<Result<String>>>,
    opening_digest: Arc<OnceLock<u64>>,
}

impl DataFile {
    pub(super) fn new(path: InputPath, on_disk: PathBuf, stamp: Stamp, version: u64) -> DataFile {
        let (sha256, opening_digest) = Default::default();
        DataFile { path, length: stamp.length, version, on_disk, stamp: Arc::new(stamp.into()), sha256, opening_digest }
    }

    /// A new handle with its own position. Fails if the file has changed since it was first seen.
    pub fn open(&self) -> Result<File> {
        if !fs::metadata(&self.on_disk).is_ok_and(|metadata| self.has_stamp(Stamp::of(&metadata))) {
            return Err(Code::File
                .error(format!("`{}` changed while it was being read", self.path))
                .hint("build again"));
        }
        File::open(&self.on_disk).map_err(|error| unreadable(&self.path, &error))
    }

    pub(super) fn has_stamp(&self, stamp: Stamp) -> bool {
        *locked(&self.stamp) == stamp
    }

    pub(super) fn restamp(&self, stamp: Stamp) {
        *locked(&self.stamp) = stamp;
    }

    /// Of the first 16 MB, so that it stays quick for a file of which only a few columns are read.
    pub(super) fn opening_digest(&self) -> u64 {
        *self.opening_digest.get_or_init(|| {
            let mut hasher = Xxh3::new();
            if let Ok(file) = self.open() {
                _ = stream(file.take(16_000_000), |chunk| hasher.update(chunk));
            }
            hasher.digest()
        })
    }

    pub fn sha256(&self) -> Result<String> {
        let compute = || {
            let mut hasher = Sha256::new();
            stream(self.open()?, |chunk| hasher.update(chunk)).map_err(|error| unreadable(&self.path, &error))?;
            Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
        };
        self.sha256.get_or_init(compute).clone()
    }
}

pub(super) fn unreadable(path: &InputPath, error: &io::Error) -> Diagnostic {
    Code::File.error(format!("cannot read `{path}`: {error}"))
}
