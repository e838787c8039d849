//! Reads one column of a Parquet file.

use std::sync::Arc;

use ::parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use ::parquet::column::page::Page;
use ::parquet::column::reader::get_typed_column_reader;
use ::parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type, Int96Type,
};
use ::parquet::errors::ParquetError;
use ::parquet::file::reader::FileReader;
use ::parquet::schema::types::ColumnDescPtr;

use super::arrow::ArrowType;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Column, MISSING, MISSING_CODE, Made, date, nan_as_missing};
use crate::read::cells::codes::is_long_identifier;
use crate::read::cells::dictionary::Dictionary;
use crate::read::cells::numbers::EXACT_LIMIT;
use crate::read::cells::words::Words;
use crate::read::cells::{infer, times};
use crate::read::hints::{self, quoted};
use crate::read::origin::{FileColumn, Origin};

/// A column that is no list.
pub struct Leaf {
    /// Among all the file's leaves.
    pub index: usize,
    pub descriptor: ColumnDescPtr,
    pub arrow_type: ArrowType,
}

pub struct ColumnReader<'a> {
    pub file: &'a dyn FileReader,
    pub leaf: &'a Leaf,
    pub source: FileColumn<'a>,
}

pub fn damaged(origin: &Origin, cause: impl std::fmt::Display) -> Diagnostic {
    hints::damaged(origin.title(), "a Parquet file", cause)
}

impl ColumnReader<'_> {
    pub fn read(&self) -> Made {
        let descriptor = &self.leaf.descriptor;
        let converted = descriptor.converted_type();
        let is_unsigned = matches!(converted, ConvertedType::UINT_32 | ConvertedType::UINT_64);
        let is_decimal = converted == ConvertedType::DECIMAL;
        Ok(match descriptor.physical_type() {
            Type::BOOLEAN => Column::Logical(self.numbers::<BoolType>(|value| f64::from(*value))?),
            Type::FLOAT => Column::Number(self.numbers::<FloatType>(|value| f64::from(*value))?),
            Type::DOUBLE => Column::Number(self.numbers::<DoubleType>(|value| *value)?),
            Type::INT32 if is_unsigned => self.integers::<Int32Type>(|value| value.cast_unsigned().into())?,
            Type::INT32 => self.integers::<Int32Type>(|value| (*value).into())?,
            Type::INT64 if is_unsigned => self.integers::<Int64Type>(|value| value.cast_unsigned().into())?,
            Type::INT64 => self.integers::<Int64Type>(|value| (*value).into())?,
            Type::INT96 => self.timestamps::<Int96Type>(|value| value.to_micros())?,
            Type::BYTE_ARRAY if is_decimal => self.big_integers::<ByteArrayType>(|bytes| bytes.data())?,
            Type::BYTE_ARRAY => self.strings()?,
            Type::FIXED_LEN_BYTE_ARRAY if is_decimal => {
                self.big_integers::<FixedLenByteArrayType>(|bytes| bytes.data())?
            }
            Type::FIXED_LEN_BYTE_ARRAY if descriptor.logical_type_ref() == Some(&LogicalType::Float16) => {
                return Err(self.unreadable("half-precision numbers", "save it in single or double precision").into());
            }
            Type::FIXED_LEN_BYTE_ARRAY => self.spelled::<FixedLenByteArrayType>(|bytes| {
                bytes.data().iter().map(|byte| format!("{byte:02x}")).collect()
            })?,
        })
    }

    fn unreadable(&self, what: &str, advice: &str) -> Diagnostic {
        let (name, file) = (quoted(self.source.name()), self.source.origin.title());
        Code::DataFile.error(format!("column {name} of {file} holds {what}")).hint(advice)
    }

    /// Decimals, as big-endian digits in two's complement. Past 38 digits they are only rounded.
    fn big_integers<T: DataType>(&self, bytes: fn(&T::T) -> &[u8]) -> Made {
        let descriptor = &self.leaf.descriptor;
        if descriptor.type_precision() > 38 {
            let rounded = self.numbers::<T>(|value| rounded_big_endian(bytes(value)))?;
            if descriptor.type_scale() > 38 || rounded.iter().any(|value| value.abs() > 1e38) {
                let divisor = 10_f64.powi(descriptor.type_scale());
                return Ok(Column::from_numbers(rounded.iter().map(|value| nan_as_missing(value / divisor)).collect()));
            }
        }
        self.integers::<T>(|value| big_endian(bytes(value)))
    }

    /// Integers store dates, times and decimals too.
    fn integers<T: DataType>(&self, integer: impl Fn(&T::T) -> i128) -> Made {
        let descriptor = &self.leaf.descriptor;
        let converted = descriptor.converted_type();
        let (is_timestamp, is_time, unit) = match (descriptor.logical_type_ref(), converted) {
            (Some(LogicalType::Timestamp(stamp)), _) => (true, false, stamp.unit),
            (Some(LogicalType::Time(time)), _) => (false, true, time.unit),
            (_, ConvertedType::TIMESTAMP_MILLIS) => (true, false, TimeUnit::MILLIS),
            (_, ConvertedType::TIMESTAMP_MICROS) => (true, false, TimeUnit::MICROS),
            (_, ConvertedType::TIME_MILLIS) => (false, true, TimeUnit::MILLIS),
            _ => (false, converted == ConvertedType::TIME_MICROS, TimeUnit::MICROS),
        };
        let microseconds = |value: &T::T| match (integer(value) as i64, unit) {
            (ticks, TimeUnit::MILLIS) => ticks.saturating_mul(1000),
            (ticks, TimeUnit::MICROS) => ticks,
            (ticks, TimeUnit::NANOS) => ticks.div_euclid(1000),
        };
        if is_timestamp {
            self.timestamps::<T>(microseconds)
        } else if is_time {
            self.spelled::<T>(|value| date::spell_clock(microseconds(value) as f64))
        } else if let ArrowType::Duration { ticks_per_second } = self.leaf.arrow_type {
            Ok(Column::Number(self.numbers::<T>(|value| to_float(integer(value)) / ticks_per_second as f64)?))
        } else if converted == ConvertedType::DATE {
            Ok(Column::Date(self.numbers::<T>(|days| to_float(integer(days)))?))
        } else {
            self.decimals::<T>(integer, if converted == ConvertedType::DECIMAL { descriptor.type_scale() } else { 0 })
        }
    }

    /// Identifiers that a float would round are read as text, so that no two become one.
    fn decimals<T: DataType>(&self, integer: impl Fn(&T::T) -> i128, scale: i32) -> Made {
        let unit = 10_i128.pow(scale.clamp(0, 38) as u32);
        let divisor = unit as f64;
        let (mut are_whole, mut has_long) = (true, false);
        let values = self.values::<T, f64>(MISSING, |value| {
            let digits = integer(value);
            let number = to_float(digits);
            are_whole = are_whole && (scale == 0 || digits % unit == 0);
            if number.abs() < EXACT_LIMIT && scale <= 22 {
                return number / divisor;
            }
            has_long = has_long || is_long_identifier(&(digits / unit).to_string());
            format!("{digits}e-{scale}").parse().unwrap_or(number / divisor)
        })?;
        if are_whole && ((has_long && !self.source.is_numbers()) || self.source.is_text()) {
            return self.spelled::<T>(|value| (integer(value) / unit).to_string());
        }
        Ok(Column::from_numbers(values))
    }

    /// The time on the clock in the file's own zone.
    fn timestamps<T: DataType>(&self, microseconds: impl Fn(&T::T) -> i64) -> Made {
        let name = if let ArrowType::Timestamp { zone } = &self.leaf.arrow_type { zone.as_str() } else { "" };
        let zone = times::zone(name, self.source)?;
        Ok(Column::Date(self.numbers::<T>(|value| times::on_the_clock(microseconds(value), zone.as_ref()))?))
    }

    /// A factor's levels stand in their order in the column's dictionary pages.
    fn strings(&self) -> Made {
        let is_factor = matches!(self.leaf.arrow_type, ArrowType::Dictionary { .. });
        let mut texts = Dictionary::default();
        for group in (0..self.file.num_row_groups()).filter(|_| is_factor) {
            let pages = self.file.get_row_group(group).and_then(|group| group.get_column_page_reader(self.leaf.index));
            let first = pages.and_then(|mut pages| pages.get_next_page()).map_err(|cause| self.damaged(cause))?;
            let Some(Page::DictionaryPage { buf, .. }) = first else { continue };
            let mut rest = &buf[..];
            while let Some((length, after)) = rest.split_first_chunk()
                && let Some((level, after)) = after.split_at_checked(u32::from_le_bytes(*length) as usize)
            {
                texts.code(level);
                rest = after;
            }
        }
        let codes = self.values::<ByteArrayType, u32>(MISSING_CODE, |bytes| texts.code(bytes.data()))?;
        let words = Words::new(self.source, codes, texts.into_texts());
        infer::stored_text(if is_factor { words.in_given_order() } else { words })
    }

    fn spelled<T: DataType>(&self, spell: impl Fn(&T::T) -> String) -> Made {
        let mut texts = Dictionary::default();
        let codes = self.values::<T, u32>(MISSING_CODE, |value| texts.code(spell(value).as_bytes()))?;
        infer::stored_text(Words::new(self.source, codes, texts.into_texts()))
    }

    fn numbers<T: DataType>(&self, number: impl Fn(&T::T) -> f64) -> Result<Arc<Vec<f64>>> {
        self.values::<T, f64>(MISSING, |value| nan_as_missing(number(value))).map(Arc::new)
    }

    fn damaged(&self, cause: ParquetError) -> Diagnostic {
        damaged(self.source.origin, cause)
    }

    fn values<T: DataType, V: Copy>(&self, absent: V, mut convert: impl FnMut(&T::T) -> V) -> Result<Vec<V>> {
        const BATCH: usize = 1 << 13;
        let row_count = self.source.origin.row_count;
        let failed = |cause| self.damaged(cause);
        let (mut values, mut levels, mut batch) = (Vec::with_capacity(row_count), Vec::new(), Vec::new());
        for group in 0..self.file.num_row_groups() {
            let column = self.file.get_row_group(group).and_then(|group| group.get_column_reader(self.leaf.index));
            let mut column = get_typed_column_reader::<T>(column.map_err(failed)?);
            while values.len() <= row_count
                && column.read_records(BATCH, Some(&mut levels), None, &mut batch).map_err(failed)?.0 > 0
            {
                let mut present = batch.iter().map(&mut convert);
                match self.leaf.descriptor.max_def_level() {
                    0 => values.extend(present),
                    defined => values.extend(
                        levels
                            .iter()
                            .map(|level| if *level == defined { present.next().unwrap_or(absent) } else { absent }),
                    ),
                }
                levels.clear();
                batch.clear();
            }
        }
        if values.len() != row_count {
            return Err(damaged(self.source.origin, "a column does not have the file's number of rows"));
        }
        Ok(values)
    }
}

/// The processor converts 64 bits itself, and 128 only slowly.
fn to_float(integer: i128) -> f64 {
    i64::try_from(integer).map_or_else(|_| integer as f64, |integer| integer as f64)
}

fn rounded_big_endian(bytes: &[u8]) -> f64 {
    let is_negative = bytes.first().is_some_and(|first| *first >= 0x80);
    let digits = bytes.iter().map(|byte| if is_negative { !byte } else { *byte });
    let size = digits.fold(0.0, |size, digit| size * 256.0 + f64::from(digit));
    if is_negative { -size - 1.0 } else { size }
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|first| *first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |integer, byte| integer << 8 | i128::from(*byte))
}
