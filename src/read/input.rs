//! The bytes that a reader works on: a file, or what was unpacked from one.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use super::hints;
use crate::control::{Control, locked};
use crate::diagnostic::Result;
use crate::project::DataFile;

#[derive(Clone)]
pub enum Contents {
    File(DataFile),
    Memory(Bytes),
}

#[derive(Clone)]
pub struct Input {
    /// The path of the project's file, even if this was packed inside it.
    pub name: String,
    pub length: u64,
    pub contents: Contents,
}

/// Its clones share its position.
#[derive(Clone)]
pub enum Handle {
    File(Arc<File>),
    Memory(Arc<Mutex<Cursor<Bytes>>>),
}

impl Input {
    pub fn of(file: &DataFile) -> Input {
        Input { name: file.path.as_str().into(), length: file.length, contents: Contents::File(file.clone()) }
    }

    pub fn open(&self) -> Result<Handle> {
        Ok(match &self.contents {
            Contents::File(file) => Handle::File(Arc::new(file.open()?)),
            Contents::Memory(bytes) => Handle::Memory(Arc::new(Mutex::new(Cursor::new(bytes.clone())))),
        })
    }

    pub fn whole(&self, format: &str, control: &Control) -> Result<Bytes> {
        match &self.contents {
            Contents::Memory(bytes) => Ok(bytes.clone()),
            Contents::File(file) => {
                control.reserve(self.length as f64, || format!("reading {}", self.name))?;
                let mut bytes = Vec::new();
                file.open()?.read_to_end(&mut bytes).map_err(|cause| hints::damaged(&self.name, format, cause))?;
                Ok(bytes.into())
            }
        }
    }

    /// Adds what a decompressor gives to `bytes`, for as long as the memory budget allows.
    pub fn unpack(&self, mut stream: impl Read, bytes: &mut Vec<u8>, format: &str, control: &Control) -> Result<()> {
        const STEP: u64 = 1 << 20;
        let damaged = |cause| hints::damaged(&self.name, format, cause);
        while (&mut stream).take(STEP).read_to_end(bytes).map_err(damaged)? > 0 {
            control.proceed()?;
            self.reserve_unpacked(bytes.len() as f64, control)?;
        }
        Ok(())
    }

    /// A growing buffer takes up to twice its length.
    pub fn reserve_unpacked(&self, length: f64, control: &Control) -> Result<()> {
        control.reserve(2.0 * length, || format!("unpacking {}", self.name))
    }
}

impl Read for Handle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Handle::File(file) => file.read(buffer),
            Handle::Memory(cursor) => locked(cursor).read(buffer),
        }
    }
}

impl Seek for Handle {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Handle::File(file) => file.seek(position),
            Handle::Memory(cursor) => locked(cursor).seek(position),
        }
    }
}
