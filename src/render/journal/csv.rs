//! A table's cells as printed, for a spreadsheet.

use crate::book::tree::Inlines;
use crate::exhibit::spreadsheet;
use crate::exhibit::table::{Content, Row, Table};
use crate::render::plain;

pub fn table(format: &str, table: &Table<Inlines>) -> Vec<u8> {
    let mut records: Vec<_> = table.head.iter().map(|row| record(format, row)).collect();
    for section in &table.sections {
        records.extend(section.heading.as_ref().map(|heading| vec![text(format, heading)]));
        records.extend(section.rows.iter().map(|row| record(format, row)));
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut record in records {
        record.resize(table.columns.len(), String::new());
        writer.write_record(record).expect("records are equally long, and go to memory");
    }
    writer.into_inner().expect("records go to memory")
}

/// A cell that spans columns is in the first of them.
fn record(format: &str, row: &Row<Inlines>) -> Vec<String> {
    let mut fields = Vec::new();
    for cell in &row.cells {
        fields.push(match &cell.content {
            Content::Empty => String::new(),
            Content::Text(inlines) => text(format, inlines),
            Content::Number(numeral) => {
                let printed = numeral.text().replace('−', "-");
                if is_accountants_negative(&printed) { format!("'{printed}") } else { printed }
            }
        });
        fields.resize(fields.len() + cell.span.saturating_sub(1), String::new());
    }
    fields
}

fn text(format: &str, inlines: &Inlines) -> String {
    let text = plain::text(format, inlines).replace('−', "-");
    if is_accountants_negative(&text) { format!("'{text}") } else { spreadsheet::defused(text) }
}

/// Spreadsheets read a standard error such as `(0.14)` as −0.14.
fn is_accountants_negative(text: &str) -> bool {
    let inner = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.is_some_and(|inner| inner.replace([',', '%'], "").trim().parse::<f64>().is_ok())
}
