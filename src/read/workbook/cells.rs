//! Fills a sheet from the cells that calamine reads.

use calamine::{DataRef, ExcelDateTime};

use crate::control::Control;
use crate::diagnostic::Result;
use crate::frame::date;
use crate::read::hints;
use crate::read::sheet::{Position, Sheet, Value};

const LAST_CELL: Position = (1 << 20, 1 << 14);

pub struct Filling<'a> {
    file: &'a str,
    control: &'a Control,
    sheet: Sheet,
    /// What each formula with an empty or zero result is, if no formula has another.
    placeholders: Vec<(Position, Value)>,
    is_computed: bool,
}

impl<'a> Filling<'a> {
    pub fn new(file: &'a str, control: &'a Control) -> Self {
        Filling { file, control, sheet: Sheet::default(), placeholders: Vec::new(), is_computed: false }
    }

    /// Cells come row by row.
    pub fn push(&mut self, position: Position, cell: &DataRef, has_formula: bool) -> Result<()> {
        let damaged = |cause| hints::damaged(self.file, "a workbook", cause);
        if position.0 > LAST_CELL.0 || position.1 > LAST_CELL.1 {
            return Err(damaged("a cell is out of place"));
        }
        let mut value = value_of(cell, &mut self.sheet);
        let unsaved = |has_zero| (position, Value::Unsaved { has_zero });
        match cell {
            _ if !has_formula => {}
            DataRef::Empty => value = Some(Value::Unsaved { has_zero: false }),
            DataRef::String(text) if text.is_empty() => self.placeholders.push(unsaved(false)),
            DataRef::Float(0.0) => self.placeholders.push(unsaved(true)),
            DataRef::DateTime(moment) if moment.as_f64() == 0.0 => self.placeholders.push(unsaved(true)),
            _ => self.is_computed = true,
        }
        let Some(value) = value else { return Ok(()) };
        let previous = self.sheet.cells.last().map(|(position, _)| *position);
        if previous >= Some(position) {
            return Err(damaged("a cell is out of order"));
        }
        if previous.is_some_and(|(row, _)| row < position.0) {
            self.control.proceed()?;
            self.control
                .reserve(2.0 * size_of_val(&self.sheet.cells[..]) as f64, || format!("reading {}", self.file))?;
        }
        self.sheet.cells.push((position, value));
        Ok(())
    }

    pub fn finish(mut self) -> Sheet {
        // Libraries that write formulas do not compute them, and some save 0 or an empty text for each.
        if !self.is_computed && !self.placeholders.is_empty() {
            self.sheet.cells.splice(..0, self.placeholders);
            self.sheet.sort();
        }
        self.sheet
    }
}

fn value_of(value: &DataRef, sheet: &mut Sheet) -> Option<Value> {
    match value {
        DataRef::Int(value) => Some(Value::Number(*value as f64)),
        DataRef::Float(value) => Some(if value.is_nan() { Value::Error } else { Value::Number(*value) }),
        DataRef::Bool(value) => sheet.text(if *value { "TRUE" } else { "FALSE" }),
        DataRef::SharedString(text) => sheet.text(text),
        DataRef::String(text) => sheet.text(text),
        DataRef::DateTimeIso(text) => {
            sheet.day_zero = sheet.day_zero.or_else(|| date::from_calendar(1899, 12, 30));
            date::parse(text).map(Value::Date).or_else(|| sheet.text(text))
        }
        DataRef::DurationIso(text) => sheet.text(&clock_of(text).unwrap_or_else(|| text.clone())),
        DataRef::Error(_) => Some(Value::Error),
        DataRef::DateTime(moment) => moment_of(moment, sheet),
        DataRef::Empty => None,
    }
}

fn moment_of(moment: &ExcelDateTime, sheet: &mut Sheet) -> Option<Value> {
    let serial = moment.as_f64();
    if moment.is_duration() {
        return Some(Value::Duration(serial));
    }
    if !(0.0..3e6).contains(&serial) {
        return Some(Value::Number(serial));
    }
    // A sheet's clock has milliseconds.
    let microseconds = (serial.fract() * 1e3 * date::SECONDS_A_DAY).round() * 1e3;
    if serial < 1.0 {
        return sheet.text(&date::spell_clock(microseconds));
    }
    let (year, month, day, hour, ..) = moment.to_ymd_hms_milli();
    // The library may have rounded up to the next midnight already.
    let microseconds = if hour == 0 && serial.fract() > 0.5 { 0.0 } else { microseconds };
    match date::from_calendar(year.into(), month, day) {
        Some(days) => {
            // Excel counts a 29 February 1900.
            if serial > 61.0 && serial.fract() < 0.99 {
                sheet.day_zero = Some(days - serial.floor());
            }
            Some(Value::Date(date::with_clock(days, microseconds)))
        }
        None => sheet.text(&format!("{year}-{month:02}-{day:02}")),
    }
}

/// `PT08H30M00S` as `08:30:00`.
fn clock_of(duration: &str) -> Option<String> {
    let (hours, rest) = duration.strip_prefix("PT")?.strip_suffix('S')?.split_once('H')?;
    let (minutes, seconds) = rest.split_once('M')?;
    let seconds =
        3600.0 * hours.parse::<f64>().ok()? + 60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?;
    Some(date::spell_clock((seconds * 1e6).round()))
}
