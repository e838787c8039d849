//! `download`: offers a data set to readers, without what its steps left out.

use super::spec::{Spec, Start};
use super::steps::Step;
use crate::blocks::keys::SUBSET;
use crate::blocks::{Block, Context, Download};
use crate::diagnostic::{At, Code, Result};
use crate::document::body::{Field, Key, Takes};
use crate::exhibit::spreadsheet;
use crate::frame::{Cell, Frame};

#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    Nothing,
    Rows,
    File,
}

pub const DOWNLOAD: Key<Offer> = Key::new(
    "download",
    Takes::Value("`true`, `false` or `file`", offer),
    "links to the rows as a CSV file, or with `file` to the whole file that they come from",
)
.default("false");

/// A workbook may have other sheets.
const SINGLE_TABLES: [&str; 5] = ["csv", "tsv", "txt", "dta", "parquet"];

fn offer(field: &Field) -> Result<Offer> {
    match field.flag() {
        Ok(is_offered) => Ok(if is_offered { Offer::Rows } else { Offer::Nothing }),
        Err(_) => field.choice(&[("true", Offer::Rows), ("false", Offer::Nothing), ("file", Offer::File)]),
    }
}

/// `first` gives the rows before any step.
pub fn downloads(
    block: &Block,
    frame: &Frame,
    context: &Context,
    first: impl FnOnce(&Spec) -> Result<Frame>,
) -> Result<Vec<Download>> {
    let offer = DOWNLOAD.value(&block.body)?;
    if offer == Offer::Nothing {
        return Ok(Vec::new());
    }
    let spec = Spec::parse(block, &frame.name, context)?;
    let rows = || csv(frame).map(|csv| Download::Rows { name: frame.name.to_string(), csv: csv.into() });
    let Start::File(written) = &spec.start else {
        if offer == Offer::File {
            let error =
                Code::ConflictingKeys.error("this data set has no `file` to offer").hint("write `download: true`");
            return Err(error).at(DOWNLOAD.span(&block.body));
        }
        return Ok(vec![rows()?]);
    };
    let path = context.data_file(written)?.path;
    if offer == Offer::File {
        return Ok(vec![Download::File(path)]);
    }
    let extension = path.extension();
    let is_whole = SINGLE_TABLES.contains(&extension.as_str())
        && !SUBSET.is_in(&block.body)
        && keeps_every_cell(&spec, &first(&spec)?);
    Ok(match is_whole {
        true if extension == "csv" && spec.steps.is_empty() => vec![Download::File(path)],
        true => vec![rows()?, Download::File(path)],
        false => vec![rows()?],
    })
}

/// Whether the steps only add to `first`, so that its file tells nothing that the result does not.
fn keeps_every_cell(spec: &Spec, first: &Frame) -> bool {
    let drops_lines = first.read_settings.as_ref().is_some_and(|reading| reading.leaves_out_lines());
    let adds_only = |step: &Step| matches!(step, Step::Derive((name, _)) if first.get(&name.value).is_none());
    !drops_lines && spec.steps.iter().all(|step| adds_only(&step.value))
}

fn csv(frame: &Frame) -> Result<Vec<u8>> {
    const IN_MEMORY: &str = "records are equally long, and go to memory";
    let columns = frame.variables().iter().map(|variable| variable.column()).collect::<Result<Vec<_>>>()?;
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = frame.variables().iter().map(|variable| spreadsheet::defused(variable.name.to_string()));
    writer.write_record(names).expect(IN_MEMORY);
    for row in 0..frame.row_count() {
        writer.write_record(columns.iter().map(|column| field(column.cell(row)))).expect(IN_MEMORY);
    }
    Ok(writer.into_inner().expect(IN_MEMORY))
}

fn field(cell: Cell) -> String {
    match cell {
        Cell::Missing => String::new(),
        // Every digit, so that readers get the same estimates.
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) => spreadsheet::defused(text.to_string()),
        other => other.to_string(),
    }
}
