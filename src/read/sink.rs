//! Fills columns from the parts of a file in parallel, each part writing straight into its own rows.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::cells::codes::is_padded;
use crate::diagnostic::Result;
use crate::frame::MISSING_CODE;

/// Gives each distinct text a code, in order of appearance.
#[derive(Default)]
pub struct Dictionary(IndexSet<Box<[u8]>, FxBuildHasher>);

impl Dictionary {
    pub fn code(&mut self, text: &[u8]) -> u32 {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0) as u32
    }

    pub fn into_texts(self) -> Vec<Box<[u8]>> {
        self.0.into_iter().collect()
    }
}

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
    #[inline]
    pub fn note(&mut self, cell: &[u8], value: f64) {
        self.lengths |= 1 << (cell.len() % 64);
        self.has_padding |= is_padded(cell);
        if !self.has_final_zero {
            self.has_final_zero = (cell.last() == Some(&b'0')) & (value != value as i64 as f64);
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

/// One part's rows of one column.
pub enum Sink<'a> {
    Numbers { values: &'a mut [f64], doubts: Doubts },
    Texts { codes: &'a mut [u32], texts: Dictionary },
}

impl Raw {
    pub fn new(is_text: bool, rows: usize) -> Raw {
        if is_text {
            Raw::Texts { codes: vec![0; rows], texts: Dictionary::default() }
        } else {
            Raw::Numbers { values: vec![0.0; rows], doubts: Doubts::default() }
        }
    }
}

/// Runs `read` on each part, whose rows `part_sizes` counts. Of several errors, the first in the file is returned.
pub fn fill<Scratch: Default>(
    columns: &mut [Raw],
    part_sizes: &[usize],
    read: impl Fn(usize, &mut [Sink], &mut Scratch) -> Result<()> + Sync,
) -> Result<()> {
    let mut parts: Vec<Vec<Sink>> = part_sizes.iter().map(|_| Vec::with_capacity(columns.len())).collect();
    let mut totals = Vec::new();
    for column in columns {
        let parts = parts.iter_mut();
        totals.push(match column {
            Raw::Numbers { values, doubts } => {
                let pieces = parts.zip(split(values, part_sizes));
                pieces.for_each(|(sinks, values)| sinks.push(Sink::Numbers { values, doubts: Doubts::default() }));
                Total::Doubts(doubts)
            }
            Raw::Texts { codes, texts } => {
                let pieces = parts.zip(split(codes, part_sizes));
                pieces.for_each(|(sinks, codes)| sinks.push(Sink::Texts { codes, texts: Dictionary::default() }));
                Total::Texts(texts)
            }
        });
    }
    // Working in batches bounds the memory that the parts' own dictionaries take.
    let batch_size = 16 * rayon::current_num_threads();
    for (batch, parts) in parts.chunks_mut(batch_size).enumerate() {
        let numbered = parts.par_iter_mut().enumerate();
        let outcomes = numbered
            .map_init(Scratch::default, |scratch, (part, sinks)| read(batch * batch_size + part, sinks, scratch));
        outcomes.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        for sinks in parts {
            totals.iter_mut().zip(std::mem::take(sinks)).for_each(|(total, sink)| total.add(sink));
        }
    }
    Ok(())
}

fn split<'a, T>(mut whole: &'a mut [T], sizes: &[usize]) -> impl Iterator<Item = &'a mut [T]> {
    sizes.iter().map_while(move |size| whole.split_off_mut(..*size))
}

/// What a column gathers from its parts, besides their rows.
enum Total<'a> {
    Doubts(&'a mut Doubts),
    Texts(&'a mut Dictionary),
}

impl Total<'_> {
    fn add(&mut self, sink: Sink) {
        match (self, sink) {
            (Total::Doubts(all), Sink::Numbers { doubts, .. }) => all.add(doubts),
            (Total::Texts(all), Sink::Texts { codes, texts }) => {
                let shared: Vec<u32> = texts.0.into_iter().map(|text| all.0.insert_full(text).0 as u32).collect();
                for code in codes {
                    *code = shared.get(*code as usize).copied().unwrap_or(MISSING_CODE);
                }
            }
            _ => {}
        }
    }
}
