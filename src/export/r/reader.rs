//! The R call that reads a file as repgen read it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::script::Attempt;
use crate::frame::{Cell, Column, Format, Frame, Layout, Packing, Variable};
use crate::model::joined;
use crate::read::{DateOrder, Options};
use crate::syntax::is_long_id;
use crate::syntax::r::{self, call, texts};

/// `typed` is the table of a block that has no file.
pub fn read(frame: &Frame, options: &Options, typed: &str) -> Attempt<String> {
    let settings = frame.read_settings.as_ref().ok_or("has a file that R cannot read")?;
    let file = settings.file.as_deref().map(|path| unpacked(path, &settings.packing));
    let encoding = (settings.encoding != "UTF-8").then(|| format!("encoding = \"{}\"", settings.encoding));
    let in_project = || format!("project_file({})", file.as_deref().unwrap_or_default());
    let mut arguments = Vec::new();
    let function = match &settings.format {
        Format::Delimited { delimiter, layout } => {
            let lines = || format!("lines = c(\n  {}\n)", joined(typed.lines().map(r::text), ",\n  "));
            arguments.push(file.clone().unwrap_or_else(lines));
            arguments.extend((*delimiter != ',').then(|| mark("delimiter", *delimiter)));
            arguments.extend((!layout.has_quotes).then(|| "quote = \"\"".to_owned()));
            arguments.extend(encoding);
            "read_text"
        }
        Format::Sheet { sheet, merged, is_ods, .. } => {
            arguments.extend(file.clone().into_iter().chain([format!("sheet = {}", r::text(sheet))]));
            if !merged.is_empty() {
                let corners = |corners: &[u32; 4]| call("c", corners.map(|index| (index + 1).to_string()));
                arguments.push(call("merged = list", merged.iter().map(corners)));
            }
            if *is_ods { "read_ods_sheet" } else { "read_sheet" }
        }
        Format::Stata { .. } => {
            arguments.push(call("haven::read_dta", [in_project()].into_iter().chain(encoding)));
            "plain_table"
        }
        Format::R { object, has_row_names } => {
            let object = object.as_deref().map(|name| format!("object = {}", r::text(name)));
            let row_names = has_row_names.then(|| "row_names = TRUE".to_owned());
            arguments.push(call("read_r", [in_project()].into_iter().chain(object).chain(row_names).chain(encoding)));
            "plain_table"
        }
        Format::Spss => {
            arguments.push(call("read_spss", [in_project()].into_iter().chain(encoding)));
            "plain_table"
        }
        Format::Parquet { zones } => {
            arguments.push(call("nanoparquet::read_parquet", [in_project()]));
            if !zones.is_empty() {
                let zone = |(name, zone): &(String, String)| format!("{} = {}", r::name(name), r::text(zone));
                arguments.push(call("zones = list", zones.iter().map(zone)));
            }
            "plain_table"
        }
    };
    // A column that fails to load here fails nothing that the document uses.
    _ = Variable::load_together(frame.variables());
    if let Some(layout) = settings.format.layout() {
        arguments.extend(layout_arguments(layout));
        arguments.extend(type_arguments(frame, options));
    } else {
        arguments.extend(stored_type_arguments(frame));
    }
    let named = |names: &[String]| -> Vec<&str> {
        names.iter().filter_map(|name| Some(&*frame.get_in_any_case(name)?.name)).collect()
    };
    arguments.extend(list("missing", settings.missing.iter().map(String::as_str)));
    arguments.extend(list("text", named(&options.text)));
    arguments.extend(list("ignore_case", named(&options.ignore_case)));
    Ok(call(function, arguments))
}

fn unpacked(path: &str, packing: &Packing) -> String {
    let mut file = r::text(path);
    if let Some(member) = &packing.member {
        file = call("unzipped", [file, r::text(member)]);
    }
    if packing.is_gzipped { call("gunzipped", [file]) } else { file }
}

/// The columns of a Parquet or R file whose ids are longer than R's numbers can hold.
pub fn long_ids(frame: &Frame) -> Vec<Arc<str>> {
    if !frame
        .read_settings
        .as_ref()
        .is_some_and(|settings| matches!(settings.format, Format::Parquet { .. } | Format::R { .. }))
    {
        return Vec::new();
    }
    let is_long = |level: &Cell| matches!(level, Cell::Text(id) if is_long_id(id));
    let has_long = |column| matches!(column, Column::Factor(ids) if ids.levels.iter().any(is_long));
    frame.variables().iter().filter(|it| it.column().is_ok_and(has_long)).map(|it| it.name.clone()).collect()
}

fn mark(key: &str, mark: char) -> String {
    format!("{key} = {}", r::text(&mark.to_string()))
}

fn list<'a>(key: &str, items: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let items: Vec<&str> = items.into_iter().collect();
    (!items.is_empty()).then(|| format!("{key} = {}", texts(items)))
}

fn layout_arguments(layout: &Layout) -> Vec<String> {
    let Layout { header_line, dropped_lines, columns, decimal, thousands, .. } = layout;
    let is_as_typed = |(index, (name, position)): (usize, &(String, usize))| {
        let is_numbered = name.rsplit_once('_').is_some_and(|(stem, count)| {
            count.parse::<u32>().is_ok() && columns.iter().any(|(other, _)| other == stem)
        });
        index == *position && r::is_plain(name) && *name != format!("column{}", position + 1) && !is_numbered
    };
    let positions = columns.iter().map(|(name, position)| format!("{} = {}", r::name(name), position + 1));
    let (tail, dropped): (Vec<_>, Vec<_>) = dropped_lines.iter().partition(|lines| *lines.end() == usize::MAX);
    let arguments = [
        (*header_line > 1).then(|| format!("header = {header_line}")),
        (!dropped.is_empty()).then(|| call("drop_lines = c", dropped.into_iter().map(line_range))),
        tail.first().map(|lines| format!("last_line = {}", lines.start() - 1)),
        (!columns.iter().enumerate().all(is_as_typed)).then(|| call("columns = c", positions)),
        (*decimal != '.').then(|| mark("decimal", *decimal)),
        thousands.map(|thousands| mark("thousands", thousands)),
    ];
    arguments.into_iter().flatten().collect()
}

fn line_range(lines: &RangeInclusive<usize>) -> String {
    if lines.start() == lines.end() { lines.start().to_string() } else { format!("{}:{}", lines.start(), lines.end()) }
}

/// The columns of a text file or a sheet that hold something other than numbers or logical values.
fn type_arguments(frame: &Frame, options: &Options) -> Vec<String> {
    let having = |test: fn(Option<Column>) -> bool| {
        frame.variables().iter().filter(move |variable| test(variable.column().ok())).map(|variable| &*variable.name)
    };
    let order = options.dates.map(|order| match order {
        DateOrder::DayMonthYear => "dmy",
        DateOrder::MonthDayYear => "mdy",
        DateOrder::YearMonthDay => "ymd",
    });
    let arguments = [
        list("labels", having(|column| matches!(column, None | Some(Column::Factor(_))))),
        list("dates", having(|column| matches!(column, Some(Column::Date(_))))),
        list("date_order", order),
    ];
    arguments.into_iter().flatten().collect()
}

/// The columns of a file with types of its own whose levels keep the file's order.
fn stored_type_arguments(frame: &Frame) -> Option<String> {
    let levels = frame.variables().iter().filter_map(|variable| match variable.column() {
        Ok(Column::Factor(factor)) if !factor.has_sorted_levels() => {
            Some(format!("{} = {}", r::name(&variable.name), texts(factor.levels.iter().map(Cell::to_string))))
        }
        _ => None,
    });
    let levels: Vec<String> = levels.collect();
    (!levels.is_empty()).then(|| call("levels = list", levels))
}
