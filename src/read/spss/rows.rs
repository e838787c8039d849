//! The rows of an SPSS file.

use bytes::Bytes;
use flate2::bufread::ZlibDecoder;

use super::dictionary::{Dictionary, SLOT};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::read::binary::Scanner;
use crate::read::input::Input;

pub const FORMAT_NAME: &str = "an SPSS file";
/// What SPSS stores for a number that was never given.
pub const SYSTEM_MISSING: f64 = f64::MIN;

pub struct Rows {
    file: String,
    bytes: Bytes,
    is_big_endian: bool,
    /// `None` where rows are stored as they are.
    bias: Option<f64>,
    slot_count: usize,
}

impl Rows {
    /// `scanner` stands after the dictionary of `whole`.
    pub fn new(
        whole: &Bytes,
        mut scanner: Scanner,
        about: &Dictionary,
        input: &Input,
        control: &Control,
    ) -> Result<Rows> {
        let bytes = match about.compression {
            0 | 1 => whole.slice(scanner.position..),
            2 => {
                let (_, end, _) = (scanner.long()?, scanner.long()?, scanner.long()?);
                let mut blocks = scanner.take((end as usize).wrapping_sub(scanner.position))?;
                let mut bytes = Vec::new();
                while !blocks.is_empty() {
                    input.unpack(ZlibDecoder::new(&mut blocks), &mut bytes, FORMAT_NAME, control)?;
                }
                bytes.into()
            }
            _ => return Err(scanner.damaged("its compression is unknown")),
        };
        let (file, is_big_endian, slot_count) = (input.name.clone(), scanner.is_big_endian, about.slot_count);
        Ok(Rows { file, bytes, is_big_endian, bias: (about.compression != 0).then_some(about.bias), slot_count })
    }

    pub fn number(&self, slot: &[u8]) -> f64 {
        let slot = slot.first_chunk().copied().unwrap_or_default();
        if self.is_big_endian { f64::from_be_bytes(slot) } else { f64::from_le_bytes(slot) }
    }

    /// Visits up to `most` rows, and says how many there were.
    pub fn each(&self, most: usize, control: &Control, mut visit: impl FnMut(&[u8])) -> Result<usize> {
        let is_big_endian = self.is_big_endian;
        let mut scanner = Scanner { bytes: &self.bytes, position: 0, is_big_endian, file: (&self.file, FORMAT_NAME) };
        let stored = |number: f64| if is_big_endian { number.to_be_bytes() } else { number.to_le_bytes() };
        let (mut row, mut codes) = (vec![[0; SLOT]; self.slot_count], &[][..]);
        for index in 0..most {
            if index % 4096 == 0 {
                control.proceed()?;
            }
            for (filled, slot) in row.iter_mut().enumerate() {
                let code = if self.bias.is_some() { next_code(&mut codes, &mut scanner)? } else { STORED };
                *slot = match code {
                    END if filled == 0 => return Ok(index),
                    END => return Err(scanner.damaged("it ends within a row")),
                    STORED if filled == 0 && self.bias.is_none() && scanner.rest().is_empty() => return Ok(index),
                    STORED => scanner.array()?,
                    SPACES => [b' '; SLOT],
                    ABSENT => stored(SYSTEM_MISSING),
                    _ => stored(f64::from(code) - self.bias.unwrap_or_default()),
                };
            }
            visit(row.as_flattened());
        }
        Ok(most)
    }
}

// The bytecodes that are not small numbers.
const PADDING: u8 = 0;
const END: u8 = 252;
const STORED: u8 = 253;
const SPACES: u8 = 254;
const ABSENT: u8 = 255;

/// Codes come eight at a time, and then the slots that they say are stored.
fn next_code<'a>(codes: &mut &'a [u8], scanner: &mut Scanner<'a>) -> Result<u8> {
    loop {
        match codes.split_off_first() {
            Some(&PADDING) => {}
            Some(code) => return Ok(*code),
            None if scanner.rest().is_empty() => return Ok(END),
            None => *codes = scanner.take(8)?,
        }
    }
}
