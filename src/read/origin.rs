//! What every reader knows of its file, and the errors that point into it.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::hints::{add_key, list_key, quoted};
use super::line_set::spell_range;
use super::options::{ColumnCodes, Options};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::RowLines;

pub struct Origin {
    /// `None` for a table typed into its block.
    pub file: Option<String>,
    pub names: Vec<String>,
    /// The line with the names, in a file that has lines.
    header_line: Option<usize>,
    pub row_count: usize,
    pub lines: RowLines,
    pub options: Options,
}

/// One column of a file.
#[derive(Clone, Copy)]
pub struct FileColumn<'a> {
    pub origin: &'a Origin,
    pub index: usize,
}

impl Origin {
    pub fn new(file: Option<&str>, options: &Options) -> Origin {
        let (file, options) = (file.map(String::from), options.clone());
        Origin { file, names: Vec::new(), header_line: None, row_count: 0, lines: RowLines::default(), options }
    }

    pub fn title(&self) -> &str {
        self.file.as_deref().unwrap_or("the table")
    }

    pub fn column(&self, index: usize) -> FileColumn<'_> {
        FileColumn { origin: self, index }
    }

    /// "line 4 of data.csv", followed by `what`.
    pub fn error_on_line(&self, line: usize, what: impl Display) -> Diagnostic {
        self.located(Code::DataFile.error(format!("line {line} of {} {what}", self.title())), Some(line), 0)
    }

    /// The error for a header on `line`, whose titles start on `start`, below the header on `first`.
    pub fn second_table(&self, first: usize, start: usize, line: usize) -> Diagnostic {
        let key = |first, last| format!("lines: {}", spell_range(first, last));
        self.error_on_line(line, "starts a second table")
            .hint(add_key("to read the table above it", key(first, start - 1)))
            .hint(add_key("to read this one", key(line, self.options.last_line())))
    }

    /// The hint for an odd line that could also be the header of another table.
    pub fn lines_hint(&self, line: usize) -> Option<String> {
        let first = self.header_line.filter(|_| self.lines.of(0) < Some(line))?;
        Some(add_key("if another table starts here", format!("lines: {}", spell_range(first, line - 1))))
    }

    fn located(&self, error: Diagnostic, line: Option<usize>, index: usize) -> Diagnostic {
        match (&self.file, line) {
            (Some(file), Some(line)) => error.in_data(file, line, index + 1),
            _ => error,
        }
    }

    pub fn set_row_count(&mut self, count: u64) -> Result<()> {
        let fitting = u32::try_from(count).ok().filter(|count| *count < u32::MAX);
        let too_many = || Code::Limit.error(format!("{} has {count} rows, past the limit of 4 billion", self.title()));
        self.row_count = fitting.ok_or_else(too_many)? as usize;
        Ok(())
    }

    /// Refuses names that repeat, and keys that name a column which is not there.
    pub fn set_names(&mut self, mut names: Vec<String>, line: Option<usize>) -> Result<()> {
        let mut uses: FxHashMap<String, usize> = names.iter().map(|name| (name.clone(), 0)).collect();
        for (index, name) in names.iter_mut().enumerate() {
            let mut number = uses[name] + 1;
            if number > 1 && !self.options.number_repeats {
                let header = line.map_or(self.title().into(), |line| format!("line {line} of {}", self.title()));
                let error = Code::DataFile.error(format!("{header} repeats the column name {}", quoted(name)));
                let condition = format!("to call the second one {}", quoted(&format!("{name}_2")));
                return Err(self.located(error, line, index).hint(add_key(&condition, "number_repeats: true")));
            }
            while number > 1 && uses.contains_key(&format!("{name}_{number}")) {
                number += 1;
            }
            uses.insert(name.clone(), number);
            if number > 1 {
                *name = format!("{name}_{number}");
            }
        }
        let mut listed = self.options.text.iter().chain(&self.options.numbers).chain(&self.options.ignore_case);
        if let Some(unknown) = listed.find(|listed| !names.iter().any(|name| is_same_name(name, listed))) {
            let error = Code::UnknownName.error(format!("{} has no column `{unknown}`", self.title()));
            return Err(error.suggest(unknown, &names));
        }
        (self.names, self.header_line) = (names, line);
        Ok(())
    }
}

fn is_same_name(left: &str, right: &str) -> bool {
    left.to_lowercase() == right.to_lowercase()
}

impl FileColumn<'_> {
    pub fn name(&self) -> &str {
        &self.origin.names[self.index]
    }

    pub fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| is_same_name(name, self.name()))
    }

    /// Whether the author listed it in `text`.
    pub fn is_text(&self) -> bool {
        self.is_among(&self.origin.options.text)
    }

    /// Whether the author listed it in `numbers`.
    pub fn is_numbers(&self) -> bool {
        self.is_among(&self.origin.options.numbers)
    }

    /// The hint to list it in `text`.
    pub fn text_hint(&self, condition: &str) -> String {
        add_key(condition, list_key("text", &self.origin.options.text, [self.name()]))
    }

    /// The hint to list it in `numbers`.
    pub fn numbers_hint(&self, condition: &str) -> String {
        add_key(condition, list_key("numbers", &self.origin.options.numbers, [self.name()]))
    }

    /// As in [`crate::frame::Frame::find`], another letter case will do unless it is another column's name.
    pub fn codes(&self) -> Option<&ColumnCodes> {
        let is_meant = |name: &String| {
            name == self.name() || (is_same_name(name, self.name()) && !self.origin.names.contains(name))
        };
        self.origin.options.column_codes.iter().find(|codes| is_meant(&codes.column))
    }

    /// What the author calls missing, in all columns or in this one.
    pub fn missing_words(&self) -> impl Iterator<Item = &String> {
        self.origin.options.missing.iter().chain(self.codes().into_iter().flat_map(|codes| &codes.missing))
    }

    /// "line 5", or "row 4" in a file that has no lines.
    pub fn position(&self, row: usize) -> String {
        self.origin.lines.of(row).map_or(format!("row {}", row + 1), |line| format!("line {line}"))
    }

    /// "line 5 of data.csv has `abc` in column `x`", followed by `fault`.
    pub fn error(&self, row: usize, cell: &str, fault: impl Display) -> Diagnostic {
        self.error_about(row, &quoted(cell), fault)
    }

    pub fn error_about(&self, row: usize, what: &str, fault: impl Display) -> Diagnostic {
        let (position, file, name) = (self.position(row), self.origin.title(), quoted(self.name()));
        let error = Code::DataFile.error(format!("{position} of {file} has {what} in column {name}, {fault}"));
        self.origin.located(error, self.origin.lines.of(row), self.index)
    }
}
