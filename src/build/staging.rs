//! Replacing a file in one step, and leaving none half written after an interrupt.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_128;

use crate::control::locked;
use crate::diagnostic::{Code, Diagnostic, Result};

/// Held while files are written, so that an interrupt waits for a whole output. It lists the outdated files whose
/// replacements are still being made, each with its digest: they must not outlive the process.
static WRITING: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

pub(super) fn begin_writing() -> MutexGuard<'static, Vec<(PathBuf, String)>> {
    locked(&WRITING)
}

pub fn finish_writing_and_exit(status: i32) -> ! {
    let _writing = finish_writing();
    std::process::exit(status)
}

/// Nothing more is written until the result is dropped.
pub fn finish_writing() -> impl Sized {
    let outdated = begin_writing();
    for (path, digest) in outdated.iter() {
        if digest_on_disk(path).as_ref() == Some(digest) {
            _ = fs::remove_file(path);
        }
    }
    outdated
}

pub fn write_atomically(target: &Path, bytes: &[u8]) -> Result<()> {
    let _writing = begin_writing();
    Staged::new(target, bytes)?.commit()
}

/// A file written beside its target. Unless it is committed, it is removed.
pub(super) struct Staged {
    temporary: TempPath,
    target: PathBuf,
}

impl Staged {
    pub fn new(target: &Path, bytes: &[u8]) -> Result<Staged> {
        Staged::tagged(target, "new", bytes)
    }

    /// Versions of one target that are staged at once have different tags.
    pub fn tagged(target: &Path, tag: &str, bytes: &[u8]) -> Result<Staged> {
        let path = staging_path(target, tag);
        let write = || -> io::Result<TempPath> {
            fs::create_dir_all(target.parent().unwrap_or(target))?;
            #[cfg(windows)]
            wait_until_closed(target)?;
            _ = fs::remove_file(&path);
            let temporary = TempPath::try_from_path(&path)?;
            File::create_new(&temporary)?.write_all(bytes)?;
            Ok(temporary)
        };
        Ok(Staged { temporary: write().map_err(|error| unwritable(target, &error))?, target: target.to_owned() })
    }

    /// The same contents for another target, in the same place on disk where the system can link files.
    pub fn linked(&self, target: &Path) -> Option<Staged> {
        let path = staging_path(target, "new");
        fs::create_dir_all(target.parent()?).and_then(|()| fs::hard_link(&self.temporary, &path)).ok()?;
        Some(Staged { temporary: TempPath::try_from_path(&path).ok()?, target: target.to_owned() })
    }

    pub fn commit(self) -> Result<()> {
        // A virus scanner opens each new file.
        #[cfg(windows)]
        wait_until_closed(&self.temporary).map_err(|error| unwritable(&self.target, &error))?;
        // Unlike `persist`, this takes a long path on Windows, and a target that is being read.
        fs::rename(&self.temporary, &self.target).map_err(|error| unwritable(&self.target, &error))
    }

    /// Removes what a build that was killed had staged for `target`.
    pub fn clear(target: &Path) {
        _ = fs::remove_file(staging_path(target, "new"));
    }
}

/// Windows's number for a file that another program holds open.
const SHARING_VIOLATION: i32 = 32;

/// Such a file cannot be moved or replaced. Finding out while files are staged keeps the output whole.
#[cfg(windows)]
fn wait_until_closed(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const RIGHT_TO_DELETE: u32 = 0x1_0000;
    let is_held = || {
        let opened = File::options().access_mode(RIGHT_TO_DELETE).open(path);
        opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for _ in 0..20 {
        if !is_held() {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    Err(io::Error::from_raw_os_error(SHARING_VIOLATION))
}

fn staging_path(target: &Path, tag: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    target.with_file_name(format!(".repgen-{tag}-{}", &digest(name)[..16]))
}

pub(super) fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

/// `None` for anything but a plain, readable file.
pub(super) fn digest_on_disk(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok().map(|bytes| digest(&bytes))
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let hint = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space, and build again",
        _ if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => "close it, and build again",
        _ => "check the folder's permissions, or choose another with `--out DIR`",
    };
    Code::Output.error(format!("cannot write `{}`: {error}", path.display())).hint(hint)
}
