//! Columns as a file gives them. The parts of a file are read in parallel, and joined a batch at a time.

use std::hint::cold_path;

use rayon::prelude::*;

use super::cells::codes::is_padded;
use super::cells::dictionary::Dictionary;
use super::origin::Origin;
use crate::control::Control;
use crate::diagnostic::Result;

/// What a column's cells show of being more than plain numbers.
#[derive(Clone, Copy, Default)]
pub struct Doubts {
    /// Whether some cell was no plain number.
    pub has_text: bool,
    /// Whether some cell is like `1.10`.
    pub has_final_zero: bool,
    has_padding: bool,
    /// A bit for each length of cell.
    lengths: u64,
}

impl Doubts {
    #[inline(always)]
    pub fn note(&mut self, cell: &[u8], value: f64) {
        self.lengths |= 1 << (cell.len() % 64);
        if is_padded(cell) {
            cold_path();
            self.has_padding = true;
        }
        if !self.has_final_zero && cell.last() == Some(&b'0') {
            cold_path();
            self.has_final_zero = value != value as i64 as f64;
        }
    }

    /// Cells such as `01` could then be other codes than `1`.
    pub fn has_uneven_padding(&self) -> bool {
        self.has_padding && self.lengths.count_ones() > 1
    }

    fn add(&mut self, other: Doubts) {
        self.has_text |= other.has_text;
        self.has_final_zero |= other.has_final_zero;
        self.has_padding |= other.has_padding;
        self.lengths |= other.lengths;
    }
}

pub enum Raw {
    Numbers { values: Vec<f64>, doubts: Doubts },
    Texts { codes: Vec<u32>, texts: Dictionary },
}

impl Raw {
    pub fn new(is_text: bool) -> Raw {
        if is_text {
            Raw::Texts { codes: Vec::new(), texts: Dictionary::default() }
        } else {
            Raw::Numbers { values: Vec::new(), doubts: Doubts::default() }
        }
    }

    /// Makes room for about this many rows in all.
    pub fn reserve(&mut self, rows: usize) {
        fn reserve<T>(values: &mut Vec<T>, rows: usize) {
            if values.capacity() < rows {
                values.reserve(rows + rows / 16 - values.len());
            }
        }
        match self {
            Raw::Numbers { values, .. } => reserve(values, rows),
            Raw::Texts { codes, .. } => reserve(codes, rows),
        }
    }

    fn append(&mut self, part: &Raw) {
        match (self, part) {
            (Raw::Numbers { values, doubts }, Raw::Numbers { values: more, doubts: own }) => {
                values.extend_from_slice(more);
                doubts.add(*own);
            }
            (Raw::Texts { codes, texts }, Raw::Texts { codes: more, texts: own }) => {
                let shared = texts.merge(own);
                codes.extend(more.iter().map(|code| shared[*code as usize]));
            }
            _ => unreachable!("a column is of one kind in all its parts"),
        }
    }
}

/// The bytes in a part: few enough to stay in cache between being read and being parsed.
pub const PART_SIZE: usize = 1 << 18;

/// Enough parts to keep the threads busy.
pub fn batch_size() -> usize {
    16 + 8 * rayon::current_num_threads()
}

/// Each of `parts` has its own rows of all the columns.
pub fn append(columns: &mut [Raw], parts: &[Vec<Raw>]) {
    columns.par_iter_mut().enumerate().for_each(|(at, column)| parts.iter().for_each(|part| column.append(&part[at])));
}

/// Adds what `read` makes of each part to the empty `columns`. Of several errors, the first in the file is returned.
pub fn gather<Part: Sync, Scratch: Default>(
    mut columns: Vec<Raw>,
    parts: &[Part],
    origin: &Origin,
    control: &Control,
    read: impl Fn(&Part, &mut Scratch) -> Result<Vec<Raw>> + Sync,
) -> Result<Vec<Raw>> {
    columns.iter_mut().for_each(|column| column.reserve(origin.row_count));
    let progress = control.progress(&format!("reading {}", origin.title()), parts.len() as u64);
    for batch in parts.chunks(batch_size()) {
        let read = |scratch: &mut Scratch, part: &Part| control.proceed().and_then(|()| read(part, scratch));
        let outcomes: Vec<Result<Vec<Raw>>> = batch.par_iter().map_init(Scratch::default, read).collect();
        append(&mut columns, &outcomes.into_iter().collect::<Result<Vec<_>>>()?);
        progress.advance(batch.len() as u64);
    }
    Ok(columns)
}
