//! Stata's .dta files, formats 102 to 119.

mod clock;
mod lengths;

use std::io::{BufReader, Seek};
use std::ops::Range;
use std::sync::Arc;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::header::Header;
use dta::stata::dta::record_reader::RecordReader;
use dta::stata::dta::value::Value;
use dta::stata::dta::variable::Variable;
use dta::stata::dta::variable_type::VariableType;
use rustc_hash::FxHashMap;

use self::lengths::Section;
use super::cells::infer;
use super::cells::words::{Words, clean};
use super::format::{Feature, FileFormat, Reader, Request};
use super::hints::{self, ENCODING_KEY, add_key};
use super::input::{Handle, Input};
use super::origin::Origin;
use super::raw::{PART_SIZE, Raw, gather};
use super::store::{self, Metadata};
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Cell, Codebook, Column, Format, Frame, MISSING, Made, nan_as_missing};

pub const FORMAT: FileFormat =
    FileFormat { name: "a Stata file", extensions: &["dta"], features: &[Feature::Encoding], read };

/// Larger values in a set of labels stand for `.` and `.a` to `.z`.
const LARGEST_VALUE: i32 = 2_147_483_620;
/// Stands in a column of text for a string that cannot be decoded. It is not UTF-8.
const UNDECODABLE: &[u8] = b"\xff";

type Records = RecordReader<BufReader<Handle>>;

/// UTF-8 text by its [`long_key`].
type LongStrings = FxHashMap<Box<[u8]>, Box<[u8]>>;

struct Stata {
    origin: Origin,
    file: Input,
    variables: Vec<Variable>,
}

fn read(file: &Input, request: Request) -> Result<Frame> {
    let origin = Origin::new(Some(&file.name), request.options);
    let mut stata = Stata { origin, file: file.clone(), variables: Vec::new() };
    stata.refuse_false_lengths()?;
    let records = stata.records()?;
    let (header, encoding) = (records.header().clone(), records.encoding());
    stata.variables = records.schema().variables().to_vec();
    if header.observation_count().saturating_mul(stata.row_length()) > file.length {
        return Err(stata.too_short("rows"));
    }
    stata.origin.set_row_count(header.observation_count())?;
    stata.origin.set_names(stata.variables.iter().map(|variable| clean(variable.name())).collect(), None)?;
    let codebooks = stata.codebooks(records)?;
    let release = header.release() as u8;
    let description = format!("Stata format {release}, in {}", encoding.name());
    store::frame(stata, Metadata { format: Format::Stata { release }, description, encoding, codebooks }, request)
}

fn width(kind: VariableType) -> u64 {
    match kind {
        VariableType::Byte => 1,
        VariableType::Int => 2,
        VariableType::Long | VariableType::Float => 4,
        VariableType::Double | VariableType::LongString => 8,
        VariableType::FixedString(length) => length.into(),
    }
}

fn is_text(variable: &Variable) -> bool {
    matches!(variable.variable_type(), VariableType::FixedString(_) | VariableType::LongString)
}

impl Stata {
    fn damaged(&self, cause: DtaError) -> Diagnostic {
        if cause.to_string().contains("encoding") {
            let error =
                Code::DataFile.error(format!("{} has names or labels in another encoding", self.origin.title()));
            return error.hint(add_key("to name it", ENCODING_KEY));
        }
        hints::damaged(self.origin.title(), FORMAT.name, cause)
    }

    fn too_short(&self, part: &str) -> Diagnostic {
        hints::damaged(self.origin.title(), FORMAT.name, format!("it is too short for its {part}"))
    }

    fn library(&self) -> DtaReader {
        self.origin.options.encoding.map_or(DtaReader::new(), |encoding| DtaReader::new().encoding(encoding))
    }

    /// Walks the file unbuffered, so that a second handle, which shares its position, shows where each section starts.
    fn refuse_false_lengths(&self) -> Result<()> {
        let unreadable = |cause| hints::damaged(self.origin.title(), FORMAT.name, cause);
        let damaged = |cause| self.damaged(cause);
        let handle = self.file.open()?;
        let twin = handle.clone();
        let check = |section: Section, header: &Header| {
            let start = twin.clone().stream_position().map_err(unreadable)?;
            match section.longest_entry(self.file.open()?, start, header) {
                Ok(length) if length > self.file.length => Err(self.too_short(section.name())),
                _ => Ok(()),
            }
        };
        let schema = self.library().from_reader(handle).read_header().map_err(damaged)?;
        let header = schema.header().clone();
        if u64::from(header.variable_count()) > self.file.length {
            return Err(self.too_short("variables"));
        }
        let mut notes = schema.read_schema().map_err(damaged)?;
        check(Section::Notes, &header)?;
        let records = notes.skip_to_end().and_then(|()| notes.into_record_reader()).map_err(damaged)?;
        let labels = if header.release().supports_long_strings() {
            let strings = records.seek_long_strings().map_err(damaged)?;
            check(Section::LongStrings, &header)?;
            strings.seek_value_labels()
        } else {
            records.seek_value_labels()
        };
        labels.map_err(damaged)?;
        check(Section::Labels, &header)
    }

    fn records(&self) -> Result<Records> {
        let header = self.library().from_reader(BufReader::with_capacity(1 << 16, self.file.open()?));
        let notes = header.read_header().and_then(|schema| schema.read_schema());
        let records = notes.and_then(|mut notes| notes.skip_to_end().and_then(|()| notes.into_record_reader()));
        records.map_err(|cause| self.damaged(cause))
    }

    fn codebooks(&self, records: Records) -> Result<Vec<Codebook>> {
        let mut sets: FxHashMap<String, Vec<(Cell, String)>> = FxHashMap::default();
        let mut labels = records.seek_value_labels().map_err(|cause| self.damaged(cause))?;
        while let Some(set) = labels.read_value_label_set().map_err(|cause| self.damaged(cause))? {
            let entries = set.entries().iter().filter(|entry| entry.value() <= LARGEST_VALUE);
            let levels = entries.map(|entry| (Cell::Number(entry.value().into()), clean(entry.label())));
            sets.insert(set.name().into(), levels.filter(|(_, name)| !name.is_empty()).collect());
        }
        let codebook = |variable: &Variable| Codebook {
            label: Some(clean(variable.label())).filter(|label| !label.is_empty()),
            levels: sets.get(variable.value_label_name()).cloned().unwrap_or_default(),
            ..Codebook::default()
        };
        Ok(self.variables.iter().map(codebook).collect())
    }

    fn row_length(&self) -> u64 {
        self.variables.iter().map(|variable| width(variable.variable_type())).sum()
    }

    fn empty_columns(&self, indices: &[usize]) -> Vec<Raw> {
        indices.iter().map(|index| Raw::new(is_text(&self.variables[*index]))).collect()
    }

    fn read_part(&self, rows: &Range<usize>, indices: &[usize]) -> Result<Vec<Raw>> {
        let (mut records, mut columns) = (self.records()?, self.empty_columns(indices));
        columns.iter_mut().for_each(|column| column.reserve(rows.len()));
        records.seek_to_record(rows.start as u64).map_err(|cause| self.damaged(cause))?;
        for _ in rows.clone() {
            let record = records.read_lazy_record().map_err(|cause| self.damaged(cause))?;
            let record = record.ok_or_else(|| self.too_short("rows"))?;
            for (index, column) in indices.iter().zip(&mut columns) {
                match (column, record.value(*index)) {
                    (Raw::Numbers { values, .. }, value) => {
                        values.push(value.ok().and_then(number).map_or(MISSING, nan_as_missing))
                    }
                    (Raw::Texts { codes, texts }, value) => codes.push(match value {
                        Ok(Value::String(text)) => texts.code(text.as_bytes()),
                        Ok(Value::LongStringRef(key)) => texts.code(&long_key(key.variable(), key.observation())),
                        _ => texts.code(UNDECODABLE),
                    }),
                }
            }
        }
        Ok(columns)
    }

    fn long_strings(&self) -> Result<LongStrings> {
        let mut strings = self.records()?.seek_long_strings().map_err(|cause| self.damaged(cause))?;
        let (encoding, mut texts) = (strings.encoding(), FxHashMap::default());
        while let Some(string) = strings.read_long_string().map_err(|cause| self.damaged(cause))? {
            let text = string.data_str(encoding).map_or(UNDECODABLE.into(), |text| text.as_bytes().into());
            texts.insert(long_key(string.variable(), string.observation()).into(), text);
        }
        Ok(texts)
    }

    fn numbers(&self, mut values: Vec<f64>, index: usize) -> Column {
        let is_date = clock::to_dates(&mut values, self.variables[index].format());
        if is_date { Column::Date(Arc::new(values)) } else { Column::from_numbers(values) }
    }
}

fn number(value: Value) -> Option<f64> {
    Some(match value {
        Value::Byte(value) => value.present()?.into(),
        Value::Int(value) => value.present()?.into(),
        Value::Long(value) => value.present()?.into(),
        Value::Float(value) => value.present()?.into(),
        Value::Double(value) => value.present()?,
        Value::String(_) | Value::LongStringRef(_) => return None,
    })
}

/// What stands for a long string until the rows have been read.
fn long_key(variable: u32, observation: u64) -> [u8; 16] {
    (u128::from(variable) << 64 | u128::from(observation)).to_le_bytes()
}

impl Reader for Stata {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        // Each part reads the list of variables again, so none is short.
        let (rows, size) = (self.origin.row_count, (PART_SIZE / self.row_length().max(1) as usize).max(1024));
        let parts: Vec<Range<usize>> = (0..rows).step_by(size).map(|start| start..rows.min(start + size)).collect();
        let read = |rows: &Range<usize>, (): &mut ()| self.read_part(rows, indices);
        let columns = gather(self.empty_columns(indices), &parts, &self.origin, control, read)?;

        let is_long = |index: &usize| self.variables[*index].variable_type() == VariableType::LongString;
        let long_strings = indices.iter().any(is_long).then(|| self.long_strings()).transpose()?;
        let column = |(raw, index): (Raw, &usize)| match raw {
            Raw::Numbers { values, .. } => Ok(self.numbers(values, *index)),
            Raw::Texts { codes, texts } => {
                let mut texts = texts.into_texts();
                if let Some(strings) = long_strings.as_ref().filter(|_| is_long(index)) {
                    texts = texts.iter().map(|key| strings.get(key).cloned().unwrap_or_default()).collect();
                }
                infer::stored_text(Words::new(self.origin.column(*index), codes, texts))
            }
        };
        Ok(columns.into_iter().zip(indices).map(column).collect())
    }
}
