//! Delimited text. The first rows tell the layout; then the rows are found and parsed in parallel chunks.

mod chunks;
mod decimal;
mod parser;
mod records;
mod sample;
mod source;
mod stray_quotes;
mod text_file;

use encoding_rs::{Encoding, UTF_8};

use self::source::Source;
use self::text_file::TextFile;
use super::format::{Feature, FileFormat, Request};
use super::input::Input;
use super::origin::Origin;
use super::raw::PART_SIZE;
use super::store::{self, Metadata};
use crate::diagnostic::Result;
use crate::frame::{Format, Frame, describe_mark};

pub const FORMAT: FileFormat = FileFormat {
    name: "delimited text",
    extensions: &[],
    features: &[Feature::Grid, Feature::Delimiters, Feature::Encoding],
    read: read_file,
};

/// Those of a table typed into its block.
pub const TYPED_FEATURES: &[Feature] = &[Feature::Grid, Feature::Delimiters];

fn read_file(file: &Input, request: Request) -> Result<Frame> {
    let origin = Origin::new(Some(&file.name), request.options);
    let (source, encoding) = Source::open(file, &origin, request)?;
    read_text(source, origin, encoding, PART_SIZE, request)
}

pub fn read_typed(text: &str, request: Request) -> Result<Frame> {
    read_text(Source::Memory(text.to_owned().into()), Origin::new(None, request.options), UTF_8, PART_SIZE, request)
}

fn read_text(
    source: Source,
    origin: Origin,
    encoding: &'static Encoding,
    chunk_size: usize,
    request: Request,
) -> Result<Frame> {
    let file = TextFile::open(source, origin, chunk_size, request)?;
    let delimiter = char::from(file.dialect.delimiter);
    let description = format!("{} text separated by {}", encoding.name(), describe_mark(delimiter));
    let format = Format::Delimited { delimiter, layout: file.layout() };
    store::frame(file, Metadata { format, description, encoding, codebooks: Vec::new() }, request)
}

#[cfg(test)]
mod tests;
