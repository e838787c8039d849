//! `repgen inspect`: how a file is read, and a `{data}` block to start from.

use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::exhibit::number::count;
use crate::frame::{Cell, Column, Format, Frame, Reading, Variable};
use crate::project::DataFile;
use crate::read::{self, Request};

const FIRST_ROWS: usize = 6;
const LINE_WIDTH: usize = 120;
/// Columns in the block to paste.
const MOST_ENTRIES: usize = 40;
const MOST_LEVELS: usize = 6;

/// Each flag is the `{data}` key of the same name.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The mark between cells, such as `;` or `tab`
    #[arg(long, value_name = "MARK")]
    delimiter: Option<String>,
    /// The decimal mark: `.` or `,`
    #[arg(long, value_name = "MARK")]
    decimal: Option<String>,
    /// The mark between thousands, such as `,` or `space`
    #[arg(long, value_name = "MARK")]
    thousands: Option<String>,
    /// The text's encoding, if it is not UTF-8, such as `windows-1252`
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How many lines stand above the header
    #[arg(long, value_name = "N")]
    skip: Option<String>,
    /// The sheet of a workbook, by name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Another cell that means a missing value; may be repeated
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The order of day, month and year: `dmy`, `mdy` or `ymd`
    #[arg(long, value_name = "ORDER")]
    dates: Option<String>,
    /// Columns to keep as typed
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    text: Vec<String>,
    /// Columns whose labels are one whatever their letter case
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore_case: Vec<String>,
    /// Lines to leave out, such as units or totals
    #[arg(long, value_name = "LINES", value_delimiter = ',')]
    drop_lines: Vec<String>,
    /// Lines that are data, though they look like totals or notes
    #[arg(long, value_name = "LINES", value_delimiter = ',')]
    keep_lines: Vec<String>,
    /// Call a second column `x` by the name `x_2`
    #[arg(long, num_args = 0, default_missing_value = "true")]
    number_repeats: Option<String>,
    /// Take the cells that a short row lacks for missing
    #[arg(long, num_args = 0, default_missing_value = "true")]
    fill: Option<String>,
}

impl Options {
    fn given(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let keys = [
            ("delimiter", self.delimiter.as_slice()),
            ("decimal", self.decimal.as_slice()),
            ("thousands", self.thousands.as_slice()),
            ("encoding", self.encoding.as_slice()),
            ("skip", self.skip.as_slice()),
            ("sheet", self.sheet.as_slice()),
            ("missing", &self.missing),
            ("dates", self.dates.as_slice()),
            ("text", &self.text),
            ("ignore_case", &self.ignore_case),
            ("drop_lines", &self.drop_lines),
            ("keep_lines", &self.keep_lines),
            ("number_repeats", self.number_repeats.as_slice()),
            ("fill", self.fill.as_slice()),
        ];
        keys.into_iter().filter(|(_, values)| !values.is_empty())
    }
}

/// The text to print.
pub fn report(file: &DataFile, flags: &Options, control: &Control) -> Result<String> {
    let mut options = read::Options::default();
    for (key, values) in flags.given() {
        values.iter().try_for_each(|value| options.set(key, value))?;
    }
    let frame = read::file(file, Request { options: &options, is_wanted: &|_| true, control }).map_err(|error| {
        let names_key = error.hints.iter().any(|hint| hint.contains("data block"));
        if names_key { error.hint("here each key is a flag: `skip: 2` is `--skip 2`") } else { error }
    })?;
    let columns: Vec<Result<Column>> = frame.variables().iter().map(Variable::column).collect();
    let size = format!("{}: {} rows, {} columns", file.path.as_str(), count(frame.row_count()), count(columns.len()));
    let parts = [
        [size].into_iter().chain(frame.reading.as_deref().map(how_read).unwrap_or_default()).collect(),
        column_list(&frame, &columns),
        columns.iter().filter_map(|column| column.as_ref().err()).flat_map(fault).collect(),
        first_rows(&frame),
        block(file, flags, &frame),
    ];
    let printable = |line: &String| format!("{}\n", line.trim_end().replace(char::is_control, " "));
    let paragraphs = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.iter().map(printable).collect());
    Ok(paragraphs.collect::<Vec<String>>().join("\n"))
}

fn how_read(reading: &Reading) -> Vec<String> {
    let mark = |mark: char| match mark {
        '\t' => "tabs".into(),
        ' ' => "spaces".into(),
        _ => format!("`{mark}`"),
    };
    let encoding = reading.encoding;
    let (format, layout) = match &reading.format {
        Format::Delimited { delimiter, layout } => {
            (format!("{encoding} text separated by {}", mark(*delimiter)), Some(layout))
        }
        Format::Excel { sheet, other_sheets, layout } => {
            let others =
                if other_sheets.is_empty() { String::new() } else { format!(" (others: {})", other_sheets.join(", ")) };
            (format!("Excel sheet {sheet}{others}"), Some(layout))
        }
        Format::Stata { release } => (format!("Stata format {release}, in {encoding}"), None),
        Format::Parquet => ("Parquet".into(), None),
    };
    let layout = layout.map_or(String::new(), |layout| {
        let thousands = layout.thousands.map_or(String::new(), |it| format!("; thousands separated by {}", mark(it)));
        format!("; names on line {}; decimal mark {}{thousands}", layout.header_line, mark(layout.decimal))
    });
    let absent = match reading.format {
        Format::Stata { .. } => "`.`, `.a` to `.z`, empty strings",
        Format::Parquet => "nulls, NaN, empty strings",
        _ => "empty cells",
    };
    let missing = reading.missing.iter().map(|word| format!(", `{word}`")).collect::<String>();
    vec![format!("Read as: {format}{layout}"), format!("Missing: {absent}{missing}")]
}

fn column_list(frame: &Frame, columns: &[Result<Column>]) -> Vec<String> {
    let mut rows = vec![["column", "type", "missing", "values", "label"].map(String::from).to_vec()];
    for (variable, column) in frame.variables().iter().zip(columns) {
        let (kind, missing, values) = match column {
            Ok(column) => {
                (column.kind().trim_end_matches(" values"), count(column.missing_count()), values(variable, column))
            }
            Err(_) => ("unclear", String::new(), "see below".into()),
        };
        let label = variable.codebook.label.clone().unwrap_or_default();
        rows.push(vec![variable.name.to_string(), kind.into(), missing, values, label]);
    }
    if rows[1..].iter().all(|row| row[4].is_empty()) {
        rows[0][4].clear();
    }
    aligned(&rows)
}

/// The labels of a coded column or of text, or else the range.
fn values(variable: &Variable, column: &Column) -> String {
    let listed = |total: usize, names: &mut dyn Iterator<Item = String>| {
        let more = if total > MOST_LEVELS { format!(", … ({} in all)", count(total)) } else { String::new() };
        names.take(MOST_LEVELS).collect::<Vec<_>>().join(", ") + &more
    };
    let coded = &variable.codebook.levels;
    match column {
        Column::Factor(factor) => listed(factor.levels.len(), &mut factor.levels.iter().map(shown)),
        _ if !coded.is_empty() => {
            listed(coded.len(), &mut coded.iter().map(|(cell, name)| format!("{cell} = {}", short(name))))
        }
        Column::Number(values) | Column::Logical(values) | Column::Date(values) => {
            let rows = || (0..values.len()).filter(|row| !values[*row].is_nan());
            let order = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
            let ends = rows().min_by(order).zip(rows().max_by(order));
            ends.map_or(String::new(), |(low, high)| {
                format!("{} to {}", shown(&column.cell(low)), shown(&column.cell(high)))
            })
        }
    }
}

/// Whole numbers in full, and others to seven significant digits.
fn shown(cell: &Cell) -> String {
    match cell {
        Cell::Number(value) if value.fract() == 0.0 && value.abs() < 1e16 => value.to_string(),
        Cell::Number(value) if value.abs() >= 1e5 && value.abs() < 1e16 => format!("{value:.2}"),
        Cell::Number(value) => Cell::Number(format!("{value:.6e}").parse().unwrap_or(*value)).to_string(),
        _ => short(&cell.to_string()),
    }
}

fn short(text: &str) -> String {
    const LONGEST: usize = 24;
    if text.chars().nth(LONGEST).is_some() {
        text.chars().take(LONGEST - 1).chain(['…']).collect()
    } else {
        text.into()
    }
}

fn fault(error: &Diagnostic) -> Vec<String> {
    let hints = error.hints.iter().map(|hint| format!("  help: {hint}"));
    [format!("An error if used: {}", error.message)].into_iter().chain(hints).collect()
}

/// As many columns as fit a line.
fn first_rows(frame: &Frame) -> Vec<String> {
    let mut rows = vec![Vec::new(); 1 + frame.row_count().min(FIRST_ROWS)];
    let mut width = 0;
    for variable in frame.variables() {
        let column = variable.made().map_or_else(|unusable| unusable.as_typed.map(Column::Factor), Some);
        let cells =
            (1..rows.len()).map(|row| column.as_ref().map_or("?".into(), |column| shown(&column.cell(row - 1))));
        let cells: Vec<String> = [short(&variable.name)].into_iter().chain(cells).collect();
        width += 2 + cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        if width > LINE_WIDTH {
            rows.iter_mut().for_each(|row| row.push("…".into()));
            break;
        }
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    aligned(&rows)
}

fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    const WIDEST: usize = 48;
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0).min(WIDEST);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    rows.iter().map(|row| row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect()).collect()
}

fn block(file: &DataFile, flags: &Options, frame: &Frame) -> Vec<String> {
    let stem = file.path.stem().to_lowercase();
    let name = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let is_usable = name.starts_with(char::is_alphabetic) && crate::syntax::spell_name(&name) == name;
    let name = if is_usable { name } else { format!("data_{name}") };
    let mut lines = vec![format!("```{{data {name}}}"), format!("file: {}", literal(file.path.as_str()))];
    for (key, values) in flags.given() {
        let values = values.iter().map(|value| literal(value)).collect::<Vec<_>>().join(", ");
        lines.push(if read::Options::LIST_KEYS.contains(&key) {
            format!("{key}: [{values}]")
        } else {
            format!("{key}: {values}")
        });
    }
    if let (None, Some(Format::Excel { sheet, other_sheets, .. })) =
        (&flags.sheet, frame.reading.as_ref().map(|it| &it.format))
        && !other_sheets.is_empty()
    {
        lines.push(format!("sheet: {}", literal(sheet)));
    }
    lines.extend(["# observation: person", "# variables:"].map(String::from));
    let entry =
        |variable: &Variable| format!("#   {}: {{ label: {} }}", literal(&variable.name), literal(variable.label()));
    lines.extend(frame.variables().iter().take(MOST_ENTRIES).map(entry));
    lines.push("```".into());
    lines
}

/// In quotes, unless a block's body would take it as it is.
fn literal(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.trim() == text && text.chars().all(|c| c.is_alphanumeric() || " ._-/".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', "''")) }
}
