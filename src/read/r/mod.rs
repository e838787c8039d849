//! R's data frames, from `saveRDS` or `save`. Columns that are lists or matrices are left out.

mod object;
mod vectors;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use rayon::prelude::*;

use self::object::{Object, Pairs, Value};
use self::vectors::Vectors;
use super::binary::Scanner;
use super::format::{Feature, FileFormat, Reader, Request};
use super::hints::{self, ENCODING_KEY, add_key, listed, literal};
use super::input::Input;
use super::origin::Origin;
use super::store::{self, Metadata};
use crate::control::Control;
use crate::diagnostic::{Code, Result};
use crate::frame::{Format, Frame, Made};

pub const FORMAT: FileFormat = FileFormat {
    name: "an R data file",
    extensions: &["rds", "rda", "rdata"],
    features: &[Feature::Encoding, Feature::Objects],
    read,
};

/// The column that takes a data frame's row names, if they are text.
const ROW_NAMES: &str = "rowname";

struct DataFrame {
    origin: Origin,
    vectors: Vectors,
    columns: Vec<Object>,
}

fn read(input: &Input, request: Request) -> Result<Frame> {
    let bytes = decompressed(input, request.control)?;
    let mut scanner = Scanner { bytes: &bytes, position: 0, is_big_endian: true, file: (&input.name, FORMAT.name) };
    let (is_workspace, encoding) = header(&mut scanner)?;
    let whole = object::parse(scanner, request.control)?;
    let encoding = request.options.encoding.unwrap_or(encoding);
    let vectors = Vectors { bytes, encoding };
    let (name, table) = match whole.value {
        Value::Pairs(objects) if is_workspace => {
            let (name, table) = choose(objects, &vectors, input, request)?;
            (Some(name), table)
        }
        _ if request.options.object.is_some() => {
            let error = format!("`object` does not apply to {}, which holds one object with no name", input.name);
            return Err(Code::ConflictingKeys.error(error).hint("remove it"));
        }
        _ => (None, whole),
    };
    if !vectors.is_a(&table, "data.frame") {
        let what = name.map_or(input.name.clone(), |name| format!("`{name}` in {}", input.name));
        return Err(Code::DataFile.error(format!("{what} is not a data frame")).hint(AS_DATA_FRAME));
    }

    let mut origin = Origin::new(Some(&input.name), request.options);
    let row_count = row_count(&table, &vectors);
    origin.set_row_count(row_count as u64)?;
    let (mut names, mut columns, mut codebooks) = (Vec::new(), Vec::new(), Vec::new());
    let all_names = vectors.texts_of(&table, "names");
    // Where the package foreign puts the labels of Stata and of SPSS.
    let labels = [vectors.texts_of(&table, "var.labels"), vectors.texts_of(&table, "variable.labels")].concat();
    let has_labels = labels.len() == all_names.len();
    let is_named = table.attribute("row.names").is_some_and(|it| matches!(it.value, Value::Strings { .. }));
    let has_row_names = is_named && !all_names.iter().any(|name| name == ROW_NAMES);
    if has_row_names {
        names.push(ROW_NAMES.into());
        columns.extend(table.attributes.into_iter().find(|(key, _)| &**key == "row.names").map(|(_, names)| names));
        codebooks.push(Default::default());
    }
    let all_columns = if let Value::List(columns) = table.value { columns } else { Vec::new() };
    if all_columns.len() != all_names.len() {
        return Err(hints::damaged(&input.name, FORMAT.name, "its columns and their names differ in number"));
    }
    if all_names.iter().any(|name| name.contains('\u{fffd}')) {
        let error = Code::DataFile.error(format!("{} has names in another encoding", input.name));
        return Err(error.hint(add_key("to name it", ENCODING_KEY)));
    }
    for (index, (name, column)) in all_names.into_iter().zip(all_columns).enumerate() {
        match column.value.length() {
            Some(length) if length == row_count => {}
            Some(_) if column.attribute("dim").is_none() => {
                return Err(hints::damaged(&input.name, FORMAT.name, "its columns differ in length"));
            }
            _ => continue,
        }
        let mut codebook = vectors.codebook(&column);
        if has_labels && !labels[index].is_empty() {
            codebook.label.get_or_insert_with(|| labels[index].clone());
        }
        names.push(if name.is_empty() { format!("column{}", index + 1) } else { name });
        columns.push(column);
        codebooks.push(codebook);
    }
    origin.set_names(names, None)?;
    let description = name.as_ref().map_or("R data frame".into(), |name| format!("R data frame {name}"));
    let metadata = Metadata { format: Format::R { object: name, has_row_names }, description, encoding, codebooks };
    store::frame(DataFrame { origin, vectors, columns }, metadata, request)
}

const AS_DATA_FRAME: &str = "in R, save one table, such as `as.data.frame(x)`";

/// Whatever the file's name, its first bytes say how R compressed it.
fn decompressed(input: &Input, control: &Control) -> Result<Bytes> {
    let (file, mut bytes) = (input.whole(FORMAT.name, control)?, Vec::new());
    let stream: Box<dyn std::io::Read + '_> = match &file[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(&file[..])),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2_rs::DecoderReader::new(&file[..])),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            let kilobytes = u32::try_from(control.memory_budget / 1024).unwrap_or(u32::MAX);
            Box::new(lzma_rust2::XzReader::new_mem_limit(&file[..], true, kilobytes))
        }
        _ => return Ok(file.clone()),
    };
    input.unpack(stream, &mut bytes, FORMAT.name, control)?;
    Ok(bytes.into())
}

/// Whether it comes from `save`, and the encoding of the session that wrote it.
fn header(scanner: &mut Scanner) -> Result<(bool, &'static Encoding)> {
    let is_workspace = scanner.rest().starts_with(b"RD");
    if is_workspace {
        scanner.take("RDX3\n".len())?;
    }
    let start = scanner.take(2)?;
    // Text, the machine's own byte order, and zstd.
    if matches!(start, [b'A' | b'B', b'\n'] | [0x28, 0xb5]) {
        let error = format!("{} is not in the form that R's `saveRDS` and `save` write by default", scanner.file.0);
        return Err(Code::DataFile.error(error).hint("in R, save it again without `ascii` or `compress`"));
    }
    if start != b"X\n" {
        return Err(scanner.damaged("it does not start as one does"));
    }
    let version = scanner.integer()?;
    scanner.take(8)?;
    match version {
        2 => Ok((is_workspace, UTF_8)),
        3 => Ok((is_workspace, Encoding::for_label_no_replacement(scanner.counted()?).unwrap_or(UTF_8))),
        _ => Err(scanner.damaged("its version is unknown")),
    }
}

fn choose(mut objects: Pairs, vectors: &Vectors, input: &Input, request: Request) -> Result<(String, Object)> {
    let names: Vec<String> = objects.iter().map(|(name, _)| name.to_string()).collect();
    let tables: Vec<usize> = (0..objects.len()).filter(|at| vectors.is_a(&objects[*at].1, "data.frame")).collect();
    let index = match (&request.options.object, &tables[..]) {
        (Some(wanted), _) => names.iter().position(|name| name == wanted).ok_or_else(|| {
            Code::DataFile.error(format!("{} has no object `{wanted}`", input.name)).suggest(wanted, &names)
        })?,
        (None, [only]) => *only,
        (None, []) => {
            let error = format!("{} holds no data frame, only {}", input.name, listed(&names));
            return Err(Code::DataFile.error(error).hint(AS_DATA_FRAME));
        }
        (None, several) => {
            let names: Vec<&String> = several.iter().map(|index| &names[*index]).collect();
            return Err(Code::DataFile
                .error(format!("{} holds several data frames: {}", input.name, listed(&names)))
                .hint(add_key("to choose one", format!("object: {}", literal(names[0])))));
        }
    };
    Ok((names[index].clone(), objects.swap_remove(index).1))
}

/// Rows that are only numbered have `c(NA, -count)` for their names.
fn row_count(table: &Object, vectors: &Vectors) -> usize {
    let Some(names) = table.attribute("row.names") else { return 0 };
    match names.value.length() {
        Some(2) => match vectors.numbers(&names.value)[..] {
            [first, count] if first.is_nan() => count.abs() as usize,
            _ => 2,
        },
        length => length.unwrap_or(0),
    }
}

impl Reader for DataFrame {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], _: &Control) -> Result<Vec<Made>> {
        Ok(indices.par_iter().map(|at| self.vectors.column(&self.columns[*at], self.origin.column(*at))).collect())
    }
}
