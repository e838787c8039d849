//! Data files as frames.
//!
//! A fault in a file's shape fails the read. A fault in one column's cells fails only what uses that column.

mod binary;
mod cells;
mod delimited;
mod format;
mod hints;
mod input;
mod keys;
mod line_set;
mod options;
mod origin;
mod packed;
mod parquet;
mod r;
mod raw;
mod shape;
mod sheet;
mod spss;
mod stata;
mod store;
mod workbook;

use std::sync::Arc;

pub use format::Request;
pub use keys::{KEYS, READ_KEYS, ReadKey};
pub use options::{ColumnCodes, DateOrder, Options};
pub use store::without_codes;

use self::format::FileFormat;
use self::input::Input;
use self::packed::{Unpacked, unpack};
use crate::diagnostic::{Code, Result};
use crate::frame::Frame;
use crate::project::DataFile;

/// A file with any other extension is delimited text.
const FORMATS: &[FileFormat] =
    &[parquet::FORMAT, r::FORMAT, spss::FORMAT, stata::FORMAT, workbook::ODS, workbook::XLS, workbook::XLSX];

fn format_of(extension: &str) -> Option<&'static FileFormat> {
    FORMATS.iter().find(|format| format.extensions.contains(&extension))
}

/// Reads a file in the format that its extension names.
pub fn file(file: &DataFile, request: Request) -> Result<Frame> {
    let name = file.path.as_str();
    if file.length == 0 {
        return Err(hints::empty(name));
    }
    let Unpacked { input, extension, packing } = unpack(Input::of(file), |it| format_of(it).is_some(), request)?;
    if let Some(advice) = advice_for_unsupported(&extension) {
        let name = packing.member.map_or(name.into(), |member| format!("{} in {name}", hints::quoted(&member)));
        return Err(Code::DataFile.error(format!("cannot read the format of {name}")).hint(advice));
    }
    let format = format_of(&extension).unwrap_or(&delimited::FORMAT);
    keys::refuse_others(request.options, format.features, format.name)?;
    let mut frame = (format.read)(&input, request)?;
    if let Some(settings) = &mut frame.read_settings {
        Arc::make_mut(settings).packing = packing;
    }
    Ok(frame)
}

fn advice_for_unsupported(extension: &str) -> Option<&'static str> {
    match extension {
        "xlsb" | "numbers" => Some("save it as .xlsx or CSV"),
        "gz" | "zip" | "tar" | "tgz" | "bz2" | "xz" | "zst" | "7z" => Some("unpack it first"),
        "por" | "sas7bdat" | "xpt" | "feather" | "arrow" | "json" => {
            Some("save it as CSV, Stata .dta, .xlsx or Parquet")
        }
        _ => None,
    }
}

/// Reads a table typed into a document.
pub fn text(table: &str, request: Request) -> Result<Frame> {
    if request.options.member.is_some() {
        return Err(packed::needs_zip());
    }
    keys::refuse_others(request.options, delimited::TYPED_FEATURES, "a table typed into the block")?;
    delimited::read_typed(table, request)
}
