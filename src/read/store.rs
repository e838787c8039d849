//! Makes a frame of any reader, whose columns are read when they are first used.

use std::sync::Arc;

use encoding_rs::Encoding;
use rayon::prelude::*;

use super::cells::{missing, missing_codes, numbers, serial_dates};
use super::format::{Reader, Request};
use super::origin::FileColumn;
use super::shape;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::{
    Cell, Codebook, Column, Factor, Format, Frame, MISSING, MISSING_CODE, Made, ReadSettings, Rows, Store, Unusable,
    Variable,
};

/// What a reader found besides the values.
pub struct Metadata {
    pub format: Format,
    /// The format and its settings, as `repgen inspect` prints them.
    pub description: String,
    pub encoding: &'static Encoding,
    /// One for each column, or none.
    pub codebooks: Vec<Codebook>,
}

pub fn frame(reader: impl Reader, metadata: Metadata, request: Request) -> Result<Frame> {
    let is_grid = metadata.format.layout().is_some();
    if !is_grid {
        shape::refuse_totals(&reader, &metadata.codebooks, request.control)?;
    }
    let control = Control { cancelled: Arc::default(), ..request.control.clone() };
    let codebooks: Vec<Arc<Codebook>> = metadata.codebooks.into_iter().map(Arc::new).collect();
    let store = Arc::new(OpenFile { reader, codebooks, control });
    let origin = store.reader.origin();
    let wanted = request.wanted(&origin.names);
    let mut loaded = wanted.iter().zip(store.read(&wanted, request.control)?).peekable();

    let rows = Rows::in_file(origin.row_count, origin.file.clone(), origin.lines.clone());
    let mut frame = Frame::with_rows(origin.title(), rows);
    for (index, name) in origin.names.iter().enumerate() {
        let column = loaded.next_if(|(at, _)| **at == index).map(|(_, column)| column);
        let mut variable = Variable::stored(name, store.clone(), index, column);
        if let Some(codebook) = store.codebooks.get(index) {
            variable.codebook = codebook.clone();
        }
        frame.insert(variable);
    }
    let (words, in_numbers) = if is_grid { (missing::WORDS, missing::WORDS_IN_NUMBERS) } else { (&[][..], &[][..]) };
    let own_codes = |index| {
        let column = origin.column(index);
        column.codes().filter(|codes| !codes.missing.is_empty()).map(|it| (column.name().into(), it.missing.clone()))
    };
    frame.read_settings = Some(Arc::new(ReadSettings {
        file: origin.file.clone(),
        format: metadata.format,
        packing: Default::default(),
        description: metadata.description,
        encoding: metadata.encoding.name(),
        missing: words.iter().map(|word| word.to_string()).chain(origin.options.missing.clone()).collect(),
        missing_in_numbers: in_numbers,
        column_missing: (0..origin.names.len()).filter_map(own_codes).collect(),
    }));
    Ok(frame)
}

struct OpenFile<R> {
    reader: R,
    codebooks: Vec<Arc<Codebook>>,
    /// For later loads, which may outlive the build that could be cancelled.
    control: Control,
}

impl<R: Reader> OpenFile<R> {
    fn read(&self, indices: &[usize], control: &Control) -> Result<Vec<Made>> {
        let origin = self.reader.origin();
        let (rows, columns) = (origin.row_count, indices.len());
        control.reserve(8.0 * rows as f64 * columns as f64, || {
            format!("reading {columns} columns of {rows} rows from {}", origin.title())
        })?;
        let columns = self.reader.read(indices, control)?.into_par_iter().zip(indices);
        let labels = |index: usize| self.codebooks.get(index).map_or(&[][..], |codebook| &codebook.levels);
        Ok(columns.map(|(column, index)| finished(origin.column(*index), column?, labels(*index))).collect())
    }
}

impl<R: Reader> Store for OpenFile<R> {
    fn load(&self, indices: &[usize]) -> Result<Vec<Made>> {
        self.read(indices, &self.control)
    }
}

/// What holds for a column in any format: `missing`, `text`, and the check for codes that nobody has explained.
fn finished(source: FileColumn, column: Column, labels: &[(Cell, String)]) -> Made {
    if let Column::Factor(_) = column {
        return Ok(column);
    }
    let decimal = source.origin.options.stated_decimal().unwrap_or(b'.');
    let column = without_codes(column, &source.missing_words().cloned().collect::<Vec<_>>(), decimal);
    if source.is_text() {
        let factor = column.to_factor();
        let labels = factor.levels.iter().map(|level| Cell::Text(level.to_string().into())).collect();
        return Ok(Column::Factor(Factor::sorted(Arc::unwrap_or_clone(factor.codes), labels)));
    }
    if let Column::Number(values) = &column
        && let Err(error) =
            missing_codes::refuse(source, values, labels).and_then(|()| serial_dates::refuse(source, values))
    {
        return Err(Box::new(Unusable { error, as_typed: Some(column.to_factor()), is_text: false }));
    }
    Ok(column)
}

/// Makes these values missing. A number such as -99 is found however it is spelled.
pub fn without_codes(column: Column, codes: &[String], decimal: u8) -> Column {
    let number = |code: &String| numbers::parse(code, decimal, None).or_else(|| code.parse().ok());
    let numbers: Vec<f64> = codes.iter().filter_map(number).collect();
    match column {
        _ if codes.is_empty() => column,
        Column::Number(mut values) => {
            let is_code = |value: f64| numbers.iter().any(|code| value == *code || value == f64::from(*code as f32));
            Arc::make_mut(&mut values).iter_mut().filter(|value| is_code(**value)).for_each(|code| *code = MISSING);
            Column::Number(values)
        }
        _ => {
            let factor = column.to_factor();
            let is_code: Vec<bool> = factor.levels.iter().map(|level| codes.contains(&level.to_string())).collect();
            let kept =
                |(row, code): (u32, &u32)| if is_code.get(*code as usize) == Some(&true) { MISSING_CODE } else { row };
            column.take(&(0..).zip(factor.codes.iter()).map(kept).collect::<Vec<_>>())
        }
    }
}
