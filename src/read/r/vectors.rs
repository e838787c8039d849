//! The values of R's vectors, and what their classes and attributes make of them.

use std::sync::Arc;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::object::{Object, Text, Value, text};
use crate::frame::{Cell, Codebook, Column, DurationUnit, MISSING, MISSING_CODE, Made, nan_as_missing};
use crate::read::binary::Scanner;
use crate::read::cells::dictionary::Dictionary;
use crate::read::cells::numbers::EXACT_LIMIT;
use crate::read::cells::words::{Words, clean};
use crate::read::cells::{infer, times};
use crate::read::origin::FileColumn;
use crate::syntax::deparse_number;

pub struct Vectors {
    pub bytes: Bytes,
    /// Of strings that do not name their own.
    pub encoding: &'static Encoding,
}

impl Vectors {
    /// None for what holds no numbers. As in R's `is.na`, `NaN` is missing.
    pub fn numbers(&self, value: &Value) -> Vec<f64> {
        let integer = |bytes: &[u8; 4]| match i32::from_be_bytes(*bytes) {
            i32::MIN => MISSING,
            integer => f64::from(integer),
        };
        let real = |bytes: &[u8; 8]| nan_as_missing(f64::from_be_bytes(*bytes));
        match value {
            Value::Logicals(range) | Value::Integers(range) => {
                self.bytes[range.clone()].as_chunks().0.iter().map(integer).collect()
            }
            Value::Reals(range) => self.bytes[range.clone()].as_chunks().0.iter().map(real).collect(),
            Value::Sequence { count, first, step } => (0..*count).map(|index| first + step * index as f64).collect(),
            _ => Vec::new(),
        }
    }

    /// Visits each string as UTF-8, if it is in the encoding that it should be in. A missing one is empty.
    fn each_text(&self, value: &Value, mut visit: impl FnMut(&[u8])) {
        match value {
            Value::Strings { start, count } => {
                let mut scanner = Scanner { bytes: &self.bytes, position: *start, is_big_endian: true, file: ("", "") };
                for _ in 0..*count {
                    let (bytes, encoding) = match text(&mut scanner) {
                        Ok(Text::Native(bytes)) => (bytes, self.encoding),
                        Ok(Text::Latin1(bytes)) => (bytes, WINDOWS_1252),
                        Ok(Text::Utf8(bytes)) => (bytes, UTF_8),
                        Ok(Text::Missing) | Err(_) => (&[][..], UTF_8),
                    };
                    let decoded = encoding.decode_without_bom_handling_and_without_replacement(bytes);
                    visit(decoded.as_deref().map_or(bytes, str::as_bytes));
                }
            }
            Value::Spelled(numbers) => {
                let is_real = matches!(**numbers, Value::Reals(_));
                for number in self.numbers(numbers) {
                    let spelled = match number {
                        _ if number.is_nan() => String::new(),
                        _ if is_real => deparse_number(number),
                        _ => number.to_string(),
                    };
                    visit(spelled.as_bytes());
                }
            }
            _ => {}
        }
    }

    /// An attribute's values. A sequence takes no room in the file, so one that is longer than the file is left out.
    fn attribute<'a>(&self, object: &'a Object, name: &str) -> &'a Value {
        let value = object.attribute(name).map(|attribute| &attribute.value);
        value.filter(|value| value.length() <= Some(self.bytes.len())).unwrap_or(&Value::Other)
    }

    pub fn texts_of(&self, object: &Object, attribute: &str) -> Vec<String> {
        let mut texts = Vec::new();
        self.each_text(self.attribute(object, attribute), |text| texts.push(clean(&String::from_utf8_lossy(text))));
        texts
    }

    pub fn numbers_of(&self, object: &Object, attribute: &str) -> Vec<f64> {
        self.numbers(self.attribute(object, attribute))
    }

    pub fn is_a(&self, object: &Object, class: &str) -> bool {
        self.texts_of(object, "class").iter().any(|own| own == class)
    }

    /// With the labels that haven and Hmisc attach.
    pub fn codebook(&self, object: &Object) -> Codebook {
        let numbers = self.numbers_of(object, "labels").into_iter().map(Cell::Number);
        let values = numbers.chain(self.texts_of(object, "labels").into_iter().map(|text| Cell::Text(text.into())));
        let names = object.attribute("labels").map(|labels| self.texts_of(labels, "names")).unwrap_or_default();
        let is_missing = self.missing_test(object);
        let is_level = |(value, name): &(Cell, String)| !name.is_empty() && !value.number().is_some_and(&is_missing);
        let mut codebook = Codebook {
            label: self.texts_of(object, "label").into_iter().next().filter(|label| !label.is_empty()),
            levels: values.zip(names).filter(is_level).collect(),
            is_ordered: self.is_a(object, "ordered"),
            ..Codebook::default()
        };
        if self.is_a(object, "difftime") && !self.is_a(object, "hms") {
            match self.texts_of(object, "units").first().map(String::as_str) {
                Some("secs") => codebook.duration_unit = Some(DurationUnit::Seconds),
                Some("days") => codebook.duration_unit = Some(DurationUnit::Days),
                units => codebook.units = units.map(String::from),
            }
        }
        codebook
    }

    /// Knows the codes that came from SPSS through haven.
    fn missing_test(&self, object: &Object) -> impl Fn(f64) -> bool + use<> {
        let (codes, range) = (self.numbers_of(object, "na_values"), self.numbers_of(object, "na_range"));
        move |value| {
            value.is_nan()
                || codes.contains(&value)
                || matches!(range[..], [low, high] if (low..=high).contains(&value))
        }
    }

    pub fn column(&self, object: &Object, source: FileColumn) -> Made {
        if let Value::Strings { .. } | Value::Spelled(_) = object.value {
            let (mut texts, mut codes) = (Dictionary::default(), Vec::new());
            self.each_text(&object.value, |text| codes.push(texts.code(text)));
            let mut words = Words::new(source, codes, texts.into_texts());
            words.make_missing(&self.texts_of(object, "na_values").iter().map(String::as_str).collect::<Vec<_>>());
            return infer::stored_text(words);
        }
        if let (Value::Reals(range), true) = (&object.value, self.is_a(object, "integer64")) {
            return long_integers(self.bytes[range.clone()].as_chunks().0, source);
        }
        let (mut values, is_missing) = (self.numbers(&object.value), self.missing_test(object));
        values.iter_mut().filter(|value| is_missing(**value)).for_each(|value| *value = MISSING);
        if self.is_a(object, "factor") {
            let mut levels = Vec::new();
            self.each_text(self.attribute(object, "levels"), |level| levels.push(level.into()));
            let is_level = |code: f64| (1.0..=levels.len() as f64).contains(&code);
            if let Some(row) = values.iter().position(|code| !code.is_nan() && !is_level(*code)) {
                return Err(source.error_about(row, "a code", "which is not one of the factor's levels").into());
            }
            let codes = values.iter().map(|code| if code.is_nan() { MISSING_CODE } else { *code as u32 - 1 }).collect();
            infer::stored_text(Words::new(source, codes, levels).in_given_order())
        } else if self.is_a(object, "POSIXct") {
            let zone = times::zone(self.texts_of(object, "tzone").first().map_or("", String::as_str), source)?;
            for seconds in values.iter_mut().filter(|seconds| seconds.is_finite()) {
                *seconds = times::on_the_clock((*seconds * 1e6).round() as i64, zone.as_ref());
            }
            Ok(Column::Date(Arc::new(values)))
        } else if self.is_a(object, "hms") {
            times::of_day(&values, source)
        } else if self.is_a(object, "Date") {
            Ok(Column::Date(Arc::new(values)))
        } else if let Value::Logicals(_) = object.value {
            values.iter_mut().filter(|value| !value.is_nan()).for_each(|value| *value = f64::from(*value != 0.0));
            Ok(Column::Logical(Arc::new(values)))
        } else {
            Ok(Column::from_numbers(values))
        }
    }
}

/// bit64 keeps them in the bytes of doubles. Identifiers that a float would round are read as text.
fn long_integers(bytes: &[[u8; 8]], source: FileColumn) -> Made {
    let integers = || bytes.iter().map(|bytes| Some(i64::from_be_bytes(*bytes)).filter(|it| *it != i64::MIN));
    if !source.is_numbers() && integers().flatten().any(|integer| (integer as f64).abs() >= EXACT_LIMIT) {
        return infer::spelled(integers().map(|integer| integer.map(|it| it.to_string())), source);
    }
    Ok(Column::from_numbers(integers().map(|integer| integer.map_or(MISSING, |it| it as f64)).collect()))
}
