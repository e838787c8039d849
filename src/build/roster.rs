//! A roster: a row for each edition, whose first cell names its folder.

use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use super::output::EXPORT_FOLDER;
use super::parameters::Student;
use super::portable::is_device;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Cell, Column, Frame};
use crate::project::{DataFile, ParamValue};
use crate::read::{self, Options, Request};

/// In the key's folder.
pub const ANSWERS_FILE: &str = "answers.csv";

const MOST_ROWS: usize = 5000;
const LONGEST_ID: usize = 100;
/// What an ordinary build has in the same folder.
const TAKEN: [&str; 6] = [ANSWERS_FILE, EXPORT_FOLDER, "assets", "files", "tables", "figures"];

pub struct Roster {
    pub students: Vec<Student>,
    /// The columns that cannot be read, which fail only a build that needs them.
    pub(super) unreadable: Vec<(String, Diagnostic)>,
}

/// The errors are about every id that cannot be used.
pub fn read_roster(file: &DataFile, control: &Control) -> std::result::Result<Roster, Vec<Diagnostic>> {
    let mut unreadable = Vec::new();
    let (frame, columns) = columns(file, control, &mut unreadable).map_err(|error| vec![error])?;
    let student = |row: usize| Student {
        id: columns[0].1[row].text(),
        roster: file.path.file_name().into(),
        cells: columns.iter().map(|(name, cells)| (name.clone(), cells[row].clone())).collect(),
    };
    let students = Vec::from_iter((0..frame.row_count()).map(student));
    let mut seen = FxHashMap::default();
    let mut errors = Vec::new();
    for (row, Student { id, .. }) in students.iter().enumerate() {
        let place = frame.rows().describe(row);
        // Some file systems ignore letter case.
        let first = *seen.entry(id.to_lowercase()).or_insert(row);
        if let Some(fault) = fault_of(id) {
            let what = if id.is_empty() { "the id".into() } else { format!("the id `{id}`") };
            let error = Code::InvalidValue.error(format!("{what} in {place} cannot name a folder: {fault}"));
            errors.push(error.hint("the first column names each edition's folder: put ids such as `s017` there"));
        } else if first != row {
            let other = format!("`{}` in {}", students[first].id, frame.rows().describe(first));
            let error = Code::Duplicate.error(format!("the id `{id}` in {place} repeats {other}"));
            errors.push(error.hint("each row needs an id of its own, which differs by more than letter case"));
        }
    }
    if errors.is_empty() { Ok(Roster { students, unreadable }) } else { Err(errors) }
}

type Columns = Vec<(String, Vec<ParamValue>)>;

fn columns(file: &DataFile, control: &Control, unreadable: &mut Vec<(String, Diagnostic)>) -> Result<(Frame, Columns)> {
    let read =
        |options: &Options| read::file(file, Request { options, is_wanted: &|_| false, control }).map_err(advised);
    // An id such as `x1` above `17` is no row of units.
    let mut options = Options::default();
    options.keeps_all_lines = true;
    let typed = read(&options)?;
    if !(1..=MOST_ROWS).contains(&typed.row_count()) || typed.variables().is_empty() {
        let (code, rows) = (if typed.row_count() > MOST_ROWS { Code::Limit } else { Code::NoRows }, typed.row_count());
        let error = code.error(format!("the roster `{}` has {rows} rows", file.path));
        return Err(error.hint(format!("it takes a header, and then from 1 to {MOST_ROWS} rows")));
    }
    options.text = typed.variables().iter().map(|variable| variable.name.to_string()).collect();
    let as_text = read(&options)?;
    let mut columns = Vec::new();
    for (index, (typed, text)) in typed.variables().iter().zip(as_text.variables()).enumerate() {
        match text.column().map_err(advised) {
            Ok(text) => columns.push((typed.name.to_string(), values(typed.column().ok(), &text, index == 0))),
            Err(error) if index == 0 => return Err(error),
            Err(error) => unreadable.push((typed.name.to_string(), error)),
        }
    }
    Ok((as_text, columns))
}

/// The readers advise keys of a `{data}` block, which a roster does not have.
fn advised(mut error: Diagnostic) -> Diagnostic {
    error.hints.retain(|hint| !hint.contains('`'));
    error.hint("a roster is one table with a line of distinct headings: save it as \"CSV UTF-8\" or as .xlsx")
}

/// A column stays as typed, unless it is all numbers or all `true` and `false`, and that loses nothing.
fn values(typed: Option<Column>, as_text: &Column, is_id: bool) -> Vec<ParamValue> {
    let text = |row| if as_text.is_missing(row) { String::new() } else { as_text.cell(row).to_string() };
    let value = |row: usize| {
        let text = text(row);
        let is_number = |text: &str| matches!(ParamValue::guess(text), ParamValue::Number(_));
        let is_code = text.bytes().all(|byte| byte.is_ascii_digit()) && !is_number(&text);
        match typed.as_ref()?.cell(row) {
            Cell::Number(_) if is_code => None,
            Cell::Number(_) if is_number(&text) => Some(ParamValue::Number(text)),
            Cell::Number(number) if !is_id => Some(ParamValue::Number(number.to_string())),
            Cell::Logical(flag) if !is_id => Some(ParamValue::Flag(flag)),
            Cell::Missing => Some(ParamValue::Text(text)),
            _ => None,
        }
    };
    let rows = 0..as_text.len();
    rows.clone().map(value).collect::<Option<_>>().unwrap_or_else(|| rows.map(text).map(ParamValue::Text).collect())
}

/// Why an id is no name for a folder on every system.
fn fault_of(id: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || is_combining_mark(c) || " -_.@+,'’()".contains(c);
    Some(match id.chars().find(|c| !is_allowed(*c)) {
        _ if id.is_empty() => "it is empty".into(),
        Some(character) => format!("it has `{}` in it", character.escape_debug()),
        None if !id.starts_with(|c: char| c.is_alphanumeric()) => "it must start with a letter or a digit".into(),
        None if id.ends_with(['.', ' ']) => "it ends in a full stop or a space".into(),
        None if id.len() > LONGEST_ID => format!("it is longer than {LONGEST_ID} bytes"),
        None if is_device(id) => "Windows keeps that name for a device".into(),
        None if TAKEN.contains(&id.to_lowercase().as_str()) => "repgen's own output has that name".into(),
        None => return None,
    })
}
