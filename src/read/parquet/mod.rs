//! Parquet files. Lists and maps are left out.

mod arrow;
mod column;

use ::parquet::file::reader::{FileReader, SerializedFileReader};
use encoding_rs::UTF_8;
use rayon::prelude::*;

use self::arrow::{ArrowType, Schema};
use self::column::{ColumnReader, Leaf, damaged};
use super::cells::words::clean;
use super::format::{FileFormat, Reader, Request};
use super::input::{Contents, Input};
use super::origin::Origin;
use super::store::{self, Metadata};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Codebook, DurationUnit, Format, Frame, Made};

pub const FORMAT: FileFormat =
    FileFormat { name: "a Parquet file", extensions: &["parquet", "pq"], features: &[], read };

struct Parquet {
    origin: Origin,
    file: Input,
    leaves: Vec<Leaf>,
}

fn read(file: &Input, request: Request) -> Result<Frame> {
    let mut origin = Origin::new(Some(&file.name), request.options);
    let reader = open(file, &origin)?;
    let footer = reader.metadata().file_metadata();
    let entry = footer.key_value_metadata().into_iter().flatten().find(|entry| entry.key == arrow::KEY);
    let schema = entry.and_then(|entry| Schema::decode(entry.value.as_ref()?));
    let mut leaves = Vec::new();
    for (index, descriptor) in footer.schema_descr().columns().iter().enumerate() {
        if descriptor.max_rep_level() == 0 {
            let arrow_type = schema.as_ref().and_then(|schema| schema.type_of(descriptor.path().parts(), index));
            leaves.push(Leaf { index, descriptor: descriptor.clone(), arrow_type: arrow_type.unwrap_or_default() });
        }
    }
    let row_count = u64::try_from(footer.num_rows()).map_err(|cause| damaged(&origin, cause))?;
    origin.set_row_count(row_count)?;
    origin.set_names(leaves.iter().map(|leaf| clean(&leaf.descriptor.path().string())).collect(), None)?;
    let codebook = |leaf: &Leaf| Codebook {
        is_ordered: matches!(leaf.arrow_type, ArrowType::Dictionary { is_ordered: true }),
        duration_unit: matches!(leaf.arrow_type, ArrowType::Duration { .. }).then_some(DurationUnit::Seconds),
        ..Codebook::default()
    };
    let codebooks = leaves.iter().map(codebook).collect();
    let zone = |leaf: &Leaf| match &leaf.arrow_type {
        ArrowType::Timestamp { zone } if !zone.is_empty() => {
            Some((clean(&leaf.descriptor.path().string()), zone.clone()))
        }
        _ => None,
    };
    let format = Format::Parquet { zones: leaves.iter().filter_map(zone).collect() };
    let metadata = Metadata { format, description: "Parquet".into(), encoding: UTF_8, codebooks };
    store::frame(Parquet { origin, file: file.clone(), leaves }, metadata, request)
}

fn open(file: &Input, origin: &Origin) -> Result<Box<dyn FileReader>> {
    let damaged = |cause| damaged(origin, cause);
    Ok(match &file.contents {
        Contents::File(file) => Box::new(SerializedFileReader::new(file.open()?).map_err(damaged)?),
        Contents::Memory(bytes) => Box::new(SerializedFileReader::new(bytes.clone()).map_err(damaged)?),
    })
}

impl Reader for Parquet {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        let progress = control.progress(&format!("reading {}", self.origin.title()), indices.len() as u64);
        // Each share of the columns has its own handle, and reads the file's footer again.
        let read_share = |indices: &[usize]| {
            let (file, mut columns) = (open(&self.file, &self.origin)?, Vec::new());
            for &index in indices {
                control.proceed()?;
                columns.push(
                    ColumnReader { file: &*file, leaf: &self.leaves[index], source: self.origin.column(index) }.read(),
                );
                progress.advance(1);
            }
            Ok(columns)
        };
        let shares = indices.par_chunks(indices.len().div_ceil(2 * rayon::current_num_threads()).max(1));
        Ok(shares.map(read_share).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
