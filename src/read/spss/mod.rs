//! SPSS's .sav and .zsav files.

mod dictionary;
mod rows;

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::Encoding;

use self::dictionary::{Dictionary, Variable};
use self::rows::{FORMAT_NAME, Rows, SYSTEM_MISSING};
use super::binary::Scanner;
use super::cells::words::{Words, clean};
use super::cells::{infer, times};
use super::format::{Feature, FileFormat, Reader, Request};
use super::input::Input;
use super::origin::{FileColumn, Origin};
use super::raw::Raw;
use super::store::{self, Metadata};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{Cell, Codebook, Column, Format, Frame, MISSING, Made, date};

pub const FORMAT: FileFormat =
    FileFormat { name: FORMAT_NAME, extensions: &["sav", "zsav"], features: &[Feature::Encoding], read };

/// SPSS counts from 14 October 1582.
const SECONDS_BEFORE_1970: f64 = 12_219_379_200.0;
/// DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS.
const DATE_FORMATS: [u8; 10] = [20, 22, 23, 24, 28, 29, 30, 38, 39, 41];
/// TIME, DTIME and MTIME.
const CLOCK_FORMATS: [u8; 3] = [21, 25, 40];

struct Spss {
    origin: Origin,
    rows: Rows,
    encoding: &'static Encoding,
    columns: Vec<Stored>,
}

/// How to read one variable from a row.
struct Stored {
    pieces: Vec<Range<usize>>,
    is_text: bool,
    format: u8,
    missing_values: Vec<Cell>,
    missing_range: Option<[f64; 2]>,
}

fn read(input: &Input, request: Request) -> Result<Frame> {
    let (whole, control) = (input.whole(FORMAT_NAME, request.control)?, request.control);
    let mut scanner = Scanner { bytes: &whole, position: 0, is_big_endian: false, file: (&input.name, FORMAT_NAME) };
    let dictionary = dictionary::read(&mut scanner)?;
    let rows = Rows::new(&whole, scanner, &dictionary, input, control)?;
    let row_count = rows.each(dictionary.row_count.unwrap_or(usize::MAX), control, |_| {})?;
    if dictionary.row_count.is_some_and(|stated| stated != row_count) {
        return Err(scanner.damaged("it is too short for its rows"));
    }
    let encoding = request.options.encoding.unwrap_or(dictionary.encoding);
    let mut spss =
        Spss { origin: Origin::new(Some(&input.name), request.options), rows, encoding, columns: Vec::new() };
    let variables = &dictionary.variables;
    spss.origin.set_row_count(row_count as u64)?;
    spss.origin.set_names(variables.iter().map(|variable| spss.text(variable.name)).collect(), None)?;
    spss.columns = variables.iter().map(|variable| spss.stored(variable)).collect();
    // Variables may share one long set of labels.
    let label_count: usize = variables.iter().filter_map(|it| Some(dictionary.label_sets[it.label_set?].len())).sum();
    control.reserve(100.0 * label_count as f64, || format!("the labels of {}", input.name))?;
    let codebooks = (0..variables.len()).map(|index| spss.codebook(&dictionary, index)).collect();
    let mut description = format!("SPSS, in {}", encoding.name());
    if let Some(weight) = variables.iter().find(|variable| Some(variable.slot) == dictionary.weight_slot) {
        description += &format!("; SPSS weighted it by {}, which here needs `weights`", spss.text(weight.name));
    }
    store::frame(spss, Metadata { format: Format::Spss, description, encoding, codebooks }, request)
}

impl Stored {
    fn is_missing(&self, value: f64) -> bool {
        let is_in = |[low, high]: [f64; 2]| (low..=high).contains(&value);
        value == SYSTEM_MISSING
            || value.is_nan()
            || self.missing_range.is_some_and(is_in)
            || self.missing_values.iter().any(|code| code.number() == Some(value))
    }
}

impl Spss {
    /// SPSS cuts a text to its width even within a letter, and what is left of that letter is dropped.
    fn text(&self, bytes: &[u8]) -> String {
        clean(self.encoding.decode_without_bom_handling(bytes.trim_ascii_end()).0.trim_end_matches('\u{fffd}'))
    }

    fn cell(&self, variable: &Variable, bytes: &[u8]) -> Cell {
        if variable.width == 0 { Cell::Number(self.rows.number(bytes)) } else { Cell::Text(self.text(bytes).into()) }
    }

    fn stored(&self, variable: &Variable) -> Stored {
        Stored {
            pieces: variable.pieces().collect(),
            is_text: variable.width > 0,
            format: variable.format,
            missing_values: variable.missing_values.iter().map(|value| self.cell(variable, value)).collect(),
            missing_range: variable.missing_range,
        }
    }

    fn codebook(&self, dictionary: &Dictionary, index: usize) -> Codebook {
        let (variable, stored) = (&dictionary.variables[index], &self.columns[index]);
        let labels = variable.label_set.into_iter().flat_map(|set| &dictionary.label_sets[set]);
        let levels = labels.map(|(value, label)| (self.cell(variable, value), self.text(label)));
        let is_missing = |value: &Cell| {
            stored.missing_values.contains(value) || value.number().is_some_and(|it| stored.is_missing(it))
        };
        Codebook {
            label: Some(self.text(variable.label)).filter(|label| !label.is_empty()),
            levels: levels.filter(|(value, name)| !name.is_empty() && !is_missing(value)).collect(),
            ..Codebook::default()
        }
    }

    fn column(&self, raw: Raw, source: FileColumn) -> Made {
        let stored = &self.columns[source.index];
        match raw {
            Raw::Numbers { mut values, .. } if DATE_FORMATS.contains(&stored.format) => {
                for seconds in values.iter_mut().filter(|seconds| !seconds.is_nan()) {
                    // This far from 1582, a float is exact only to the millisecond.
                    *seconds = date::from_microseconds(1e3 * (1e3 * (*seconds - SECONDS_BEFORE_1970)).round());
                }
                Ok(Column::Date(Arc::new(values)))
            }
            Raw::Numbers { values, .. } if CLOCK_FORMATS.contains(&stored.format) && !source.is_numbers() => {
                times::of_day(&values, source)
            }
            Raw::Numbers { values, .. } => Ok(Column::from_numbers(values)),
            Raw::Texts { codes, texts } => {
                let decoded = |bytes: Box<[u8]>| -> Box<[u8]> {
                    match self.text(&bytes) {
                        text if stored.missing_values.contains(&Cell::Text(text.as_str().into())) => Box::default(),
                        // Left as it is, so that the error names the key `encoding`.
                        text if text.contains('\u{fffd}') => bytes,
                        text => text.into_bytes().into(),
                    }
                };
                infer::stored_text(Words::new(source, codes, texts.into_texts().into_iter().map(decoded).collect()))
            }
        }
    }
}

impl Reader for Spss {
    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        let row_count = self.origin.row_count;
        let mut raws: Vec<Raw> = indices.iter().map(|at| Raw::new(self.columns[*at].is_text)).collect();
        raws.iter_mut().for_each(|raw| raw.reserve(row_count));
        let mut text = Vec::new();
        self.rows.each(row_count, control, |row| {
            for (raw, stored) in raws.iter_mut().zip(indices.iter().map(|at| &self.columns[*at])) {
                match raw {
                    Raw::Numbers { values, .. } => {
                        let value = self.rows.number(&row[stored.pieces[0].clone()]);
                        values.push(if stored.is_missing(value) { MISSING } else { value });
                    }
                    Raw::Texts { codes, texts } => {
                        text.clear();
                        stored.pieces.iter().for_each(|piece| text.extend_from_slice(&row[piece.clone()]));
                        codes.push(texts.code(text.trim_ascii_end()));
                    }
                }
            }
        })?;
        Ok(raws.into_iter().zip(indices).map(|(raw, index)| self.column(raw, self.origin.column(*index))).collect())
    }
}
