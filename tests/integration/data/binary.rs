//! Stata, Excel and Parquet files.

use std::io::Cursor;
use std::sync::Arc;

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::dta_writer::DtaWriter;
use dta::stata::dta::header::Header;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::release::Release;
use dta::stata::dta::schema::Schema;
use dta::stata::dta::value::Value;

use dta::stata::dta::variable::Variable;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::missing_value::MissingValue;
use dta::stata::stata_double::StataDouble;
use dta::stata::stata_int::StataInt;
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::{last_table, reading, value};
use crate::harness::Project;

#[test]
fn a_stata_file_is_checked_for_totals_and_codes() {
    let file = |rows: &[(&str, f64)]| {
        let schema = Schema::builder()
            .add_variable(Variable::builder(VariableType::FixedString(8), "town"))
            .add_variable(Variable::builder(VariableType::Double, "y"));
        let header = Header::builder(Release::V118, ByteOrder::LittleEndian).build();
        let writer = DtaWriter::new().from_writer(Cursor::new(Vec::new())).write_header(header).unwrap();
        let mut records = writer.write_schema(schema.build().unwrap()).unwrap().into_record_writer().unwrap();
        for &(town, y) in rows {
            records.write_record(&[Value::string(town), Value::Double(StataDouble::Present(y))]).unwrap();
        }
        records.into_long_string_writer().unwrap().into_value_label_writer().unwrap().finish().unwrap().into_inner()
    };
    let with_last = |last| file(&[("Bern", 120.0), ("Chur", 45.0), ("Sion", 61.0), last]);
    assert_eq!(value("d.dta", with_last(("Zug", 30.0)), "", "sum(y)"), 256.0);
    let total = with_last(("Total", 226.0));
    reading("d.dta", &total, "")
        .errors()
        .says("row 4 of d.dta looks like a row of totals")
        .says("`filter: row() != 4`");
    assert_eq!(value("d.dta", &total, "keep_lines: all\nsteps:\n  - filter: row() != 4", "sum(y)"), 226.0);
    reading("d.dta", with_last(("Zug", 999_999_999.0)), "subset: y > 0").errors().says("`999999999` in column `y`");
}

fn stata(release: Release, order: ByteOrder) -> Vec<u8> {
    let is_long = release.supports_long_strings();
    let text_type = if is_long { VariableType::LongString } else { VariableType::FixedString(8) };
    let schema = Schema::builder()
        .add_variable(Variable::builder(VariableType::Int, "sex").label("Sex of the worker").value_label_name("sexes"))
        .add_variable(Variable::builder(VariableType::Double, "wage"))
        .add_variable(Variable::builder(VariableType::Int, "day").format("%td"))
        .add_variable(Variable::builder(text_type, "town"));
    let header =
        DtaWriter::new().from_writer(Cursor::new(Vec::new())).write_header(Header::builder(release, order).build());
    let mut records = header.unwrap().write_schema(schema.build().unwrap()).unwrap().into_record_writer().unwrap();
    let mut strings = LongStringTable::for_writing();
    let absent = if release >= Release::V113 { MissingValue::Z } else { MissingValue::System };
    let rows = [(0, StataDouble::Present(1.25), 0, "Basel"), (1, StataDouble::Missing(absent), 21_945, "Bern")];
    for ((sex, wage, day, town), row) in rows.into_iter().zip(1..) {
        let town =
            if is_long { Value::LongStringRef(strings.get_or_insert(4, row, town)) } else { Value::string(town) };
        let whole = |value| Value::Int(StataInt::Present(value));
        records.write_record(&[whole(sex), Value::Double(wage), whole(day), town]).unwrap();
    }
    let mut long_strings = records.into_long_string_writer().unwrap();
    long_strings.write_long_string_table(&strings).unwrap();
    long_strings.into_value_label_writer().unwrap().finish().unwrap().into_inner()
}

#[test]
fn stata_files_of_every_age_and_byte_order_agree() {
    for release in [Release::V104, Release::V110, Release::V114, Release::V117, Release::V118, Release::V119] {
        for order in [ByteOrder::LittleEndian, ByteOrder::BigEndian] {
            let shown = last_table(&reading("d.dta", stata(release, order), ""));
            assert_eq!(shown, "sex wage day town / 0 1.25 1960-01-01 Basel / 1 NA 2020-01-31 Bern", "{release}");
        }
    }
}

#[test]
fn stata_labels_fill_the_codebook() {
    let project = Project::chapter("```{data d}\nfile: d.dta\n```\n\n```{summary}\nby: sex\n```\n");
    // The writer cannot make a set of labels: its length, name, counts, offsets, values and text end the file.
    let integers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let set =
        [integers(&[34]), format!("{:\0<36}", "sexes").into(), integers(&[2, 10, 0, 4, 0, 1]), b"man\0woman\0".into()];
    let file = [stata(Release::V114, ByteOrder::LittleEndian), set.concat()].concat();
    let shown = last_table(&project.file("d.dta", file));
    assert_eq!(shown, "Sex of the worker N Percent / man 1 50.0 / woman 1 50.0 / Total 2 100.0");
}

fn workbook() -> Vec<u8> {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("About").unwrap().write(0, 0, "Made for a test").unwrap();
    let sheet = book.add_worksheet().set_name("Towns").unwrap();
    sheet.write(0, 1, "A title").unwrap().write_row(2, 1, ["town", " x ", "day", "big"]).unwrap();
    let (day, format) = (ExcelDateTime::from_ymd(2020, 1, 31).unwrap(), Format::new().set_num_format("dd/mm/yyyy"));
    sheet.write(3, 1, "Bern, \"BE\"").unwrap().write(3, 2, 1.234).unwrap().write(3, 4, true).unwrap();
    sheet.write_datetime_with_format(3, 3, &day, &format).unwrap();
    sheet.write(5, 1, "Chur").unwrap().write(5, 2, " 7.5").unwrap();
    let sheet = book.add_worksheet().set_name("Totals").unwrap();
    sheet.write_column(0, 0, ["town", "Old\nBern", "Chur", "Total"]).unwrap();
    sheet.write(0, 1, "x").unwrap().write_column(1, 1, [1, 2, 3]).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_gives_its_first_table_or_the_sheet_named() {
    let shown = last_table(&reading("d.XLSX", workbook(), ""));
    assert_eq!(shown, "town x day big / Bern, \"BE\" 1.23 2020-01-31 TRUE / Chur 7.50 NA NA");
    reading("d.xlsx", workbook(), "sheet: totals").errors().says("line 4 of d.xlsx").says("`drop_lines: [4]`");
    assert_eq!(last_table(&reading("d.xlsx", workbook(), "sheet: 3\ndrop_lines: 4")), "town x / Old Bern 1 / Chur 2");
    reading("d.xlsx", workbook(), "sheet: Town").errors().says("did you mean `Towns`");
}

#[test]
fn a_decimal_comma_typed_into_a_sheet_is_never_another_number() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["typed", "real"]).unwrap();
    sheet.write_column(1, 0, ["1,5", "2,126"]).unwrap().write_column(1, 1, [1.126, 7.0]).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    for keys in ["", "decimal: ,"] {
        assert_eq!(last_table(&reading("d.xlsx", &bytes, keys)), "typed real / 1.50 1.13 / 2.13 7.00");
    }
}

#[test]
fn a_point_typed_into_a_sheet_may_separate_thousands() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["real", "typed"]).unwrap();
    sheet.write_column(1, 0, [1.126, 7.0]).unwrap().write_column(1, 1, ["1.200", "30"]).unwrap();
    let bytes = book.save_to_buffer().unwrap();
    assert_eq!(last_table(&reading("d.xlsx", &bytes, "steps:\n  - select: [real]")), "real / 1.13 / 7.00");
    reading("d.xlsx", &bytes, "subset: typed > 0").errors().says("line 2").says("`thousands: .`");
    assert_eq!(last_table(&reading("d.xlsx", &bytes, "thousands: .")), "real typed / 1.13 1200 / 7.00 30");
}

#[test]
fn a_label_longer_than_its_file_is_refused_before_it_is_read() {
    let file = [stata(Release::V114, ByteOrder::LittleEndian), vec![0x70; 60]].concat();
    reading("d.dta", &file, "").errors().says("cut off or damaged").says("too short for its labels");
}

#[test]
fn long_strings_and_notes_longer_than_their_file_are_refused_too() {
    let whole = stata(Release::V118, ByteOrder::LittleEndian);
    let mut file = whole.clone();
    let length = 16 + file.windows(3).position(|tag| tag == b"GSO").unwrap();
    file[length..length + 4].fill(0xf0);
    reading("d.dta", &file, "").errors().says("too short for its long strings");
    let mut file = whole;
    let notes = 17 + file.windows(17).position(|tag| tag == b"<characteristics>").unwrap();
    file.splice(notes..notes, *b"<ch>\xf0\xf0\xf0\xf0");
    reading("d.dta", &file, "").errors().says("too short for its notes");
}

fn parquet() -> Vec<u8> {
    fn write<T: DataType>(group: &mut SerializedRowGroupWriter<Vec<u8>>, values: &[T::T], defined: Option<&[i16]>) {
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<T>().write_batch(values, defined, None).unwrap();
        column.close().unwrap();
    }
    let schema = "message m { optional double x; optional binary town (UTF8); required int32 day (DATE);
        required int32 price (DECIMAL(5,2)); required boolean big; required int64 id; }";
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    for (x, town) in [(1.5, "Bern"), (-99.0, "Chur")] {
        let mut group = writer.next_row_group().unwrap();
        write::<DoubleType>(&mut group, &[x], Some(&[0, 1]));
        write::<ByteArrayType>(&mut group, &[town.into()], Some(&[1, 0]));
        write::<Int32Type>(&mut group, &[0, 31], None);
        write::<Int32Type>(&mut group, &[125, -5], None);
        write::<BoolType>(&mut group, &[true, false], None);
        write::<Int64Type>(&mut group, &[1 << 54, (1 << 54) + 1], None);
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn parquet_keeps_types_and_nulls_across_row_groups() {
    let (odd, even) = ("1970-01-01 1.25 TRUE 18014398509481984", "1970-02-01 -0.05 FALSE 18014398509481985");
    let expected = format!("x town day price big id / NA Bern {odd} / 1.50 NA {even} / NA Chur {odd} / NA NA {even}");
    assert_eq!(last_table(&reading("d.parquet", parquet(), "missing: [-99]")), expected);
    reading("d.parquet", parquet(), "skip: 1").errors().says("`skip` does not apply to a Parquet file");
}

#[test]
fn cut_off_files_are_refused() {
    let dta = stata(Release::V118, ByteOrder::LittleEndian);
    for (name, bytes) in [("d.dta", dta), ("d.xlsx", workbook()), ("d.parquet", parquet())] {
        for length in [3, bytes.len() / 2, bytes.len() - 40] {
            reading(name, &bytes[..length], "").errors().says("is cut off or damaged");
        }
    }
}
