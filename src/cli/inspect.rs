//! `repgen inspect`: how a file is read, and a `{data}` block to start from.

use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::document::body::AnyKey;
use crate::exhibit::number::count;
use crate::frame::{Cell, Column, Format, Frame, ReadSettings, Variable, describe_mark};
use crate::project::DataFile;
use crate::read::{self, READ_KEYS, ReadKey, Request};

const FIRST_ROWS: usize = 6;
const LINE_WIDTH: usize = 120;
/// Columns in the block to paste.
const MOST_ENTRIES: usize = 40;
const MOST_LEVELS: usize = 6;

/// A flag for each key of `{data}` that says how to read a file. It holds the values of each of [`READ_KEYS`].
#[derive(Debug)]
pub struct Options(Vec<Vec<String>>);

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.args(READ_KEYS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Options::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Options, clap::Error> {
        let values =
            |key: &ReadKey| matches.get_many::<String>(key.key.name()).into_iter().flatten().cloned().collect();
        Ok(Options(READ_KEYS.iter().map(values).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Options::from_arg_matches(matches).map(|options| *self = options)
    }
}

fn flag(key: &ReadKey) -> Arg {
    static LONG_NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| READ_KEYS.iter().map(|key| key.key.name().replace('_', "-")).collect());
    let name = key.key.name();
    let long = LONG_NAMES.iter().find(|long| long.replace('-', "_") == name).map_or(name, String::as_str);
    let help = key.key.declaration().help;
    let help = if key.is_off_by_default() { help.into() } else { format!("{help} [takes {}]", key.key.takes()) };
    let flag = Arg::new(name).long(long).help(help).value_name("VALUE");
    match key.is_list {
        // A word for missing may start with a minus or hold a comma.
        true if name == "missing" => flag.action(ArgAction::Append).allow_hyphen_values(true),
        true => flag.action(ArgAction::Append).value_delimiter(','),
        false if key.is_off_by_default() => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        false => flag,
    }
}

impl Options {
    fn given(&self) -> impl Iterator<Item = (&'static ReadKey, &Vec<String>)> {
        READ_KEYS.iter().zip(&self.0).filter(|(_, values)| !values.is_empty())
    }
}

/// The text to print.
pub fn report(file: &DataFile, flags: &Options, control: &Control) -> Result<String> {
    let mut options = read::Options::default();
    for (key, values) in flags.given() {
        values.iter().try_for_each(|value| key.set(&mut options, value))?;
    }
    let frame = read::file(file, Request { options: &options, is_wanted: &|_| true, control }).map_err(|error| {
        let may_name_key = error.code == Code::DataFile && error.data_position.is_some();
        if may_name_key { error.hint("here each key is a flag: `skip: 2` is `--skip 2`") } else { error }
    })?;
    let columns: Vec<Result<Column>> = frame.variables().iter().map(Variable::column).collect();
    let size = format!("{}: {} rows, {} columns", file.path.as_str(), count(frame.row_count()), count(columns.len()));
    let parts = [
        [size].into_iter().chain(frame.read_settings.as_deref().map(how_read).unwrap_or_default()).collect(),
        column_list(&frame, &columns),
        columns.iter().filter_map(|column| column.as_ref().err()).flat_map(fault).collect(),
        first_rows(&frame),
        block(file, flags, &frame),
    ];
    let printable = |line: &String| format!("{}\n", line.trim_end().replace(char::is_control, " "));
    let paragraphs = parts.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.iter().map(printable).collect());
    Ok(paragraphs.collect::<Vec<String>>().join("\n"))
}

fn how_read(settings: &ReadSettings) -> Vec<String> {
    let (mut read_as, mut missing) = (settings.description.clone(), "the format's own missing values, empty strings");
    if settings.packing.is_gzipped {
        read_as += "; compressed with gzip";
    }
    read_as.extend(settings.packing.member.as_ref().map(|member| format!("; the member {member}")));
    if let Some(layout) = settings.format.layout() {
        read_as += &format!("; names on line {}; decimal mark {}", layout.header_line, describe_mark(layout.decimal));
        read_as.extend(layout.thousands.map(|mark| format!("; thousands separated by {}", describe_mark(mark))));
        missing = "empty cells";
    }
    let words: String = settings.missing.iter().map(|word| format!(", `{word}`")).collect();
    let in_numbers = match settings.missing_in_numbers {
        [] => "",
        _ => "; among numbers also `n/a`, `null`, `#DIV/0!` and the like",
    };
    vec![format!("Read as: {read_as}"), format!("Missing: {missing}{words}{in_numbers}")]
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
    // Both extensions of wages.csv.gz.
    let stem =
        stem.rsplit_once('.').filter(|_| matches!(&*file.path.extension(), "gz" | "zip")).map_or(&*stem, |it| it.0);
    let name = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let is_usable = name.starts_with(char::is_alphabetic) && crate::syntax::spell_name(&name) == name;
    let name = if is_usable { name } else { format!("data_{name}") };
    let mut lines = vec![format!("```{{data {name}}}"), format!("file: {}", literal(file.path.as_str()))];
    for (key, values) in flags.given() {
        let values = values.iter().map(|value| literal(value)).collect::<Vec<_>>().join(", ");
        let name = key.key.name();
        lines.push(if key.is_list { format!("{name}: [{values}]") } else { format!("{name}: {values}") });
    }
    if let Some(Format::Sheet { sheet, other_sheets, .. }) =
        frame.read_settings.as_ref().map(|settings| &settings.format)
        && !other_sheets.is_empty()
        && !flags.given().any(|(key, _)| key.key.name() == "sheet")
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
