//! What a sheet knows of its cells, and text does not.

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use super::{last_table, reading, value};

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    fill(book.add_worksheet());
    book.save_to_buffer().unwrap()
}

#[test]
fn codes_typed_as_text_stay_text() {
    let bytes = workbook(|sheet| {
        sheet.write_column(0, 0, ["isco", "0110", "110", "220"]).unwrap();
        sheet.write_column(0, 1, ["part", "1.1", "1.10", "2.05"]).unwrap();
        sheet.write_column(0, 2, ["amount", "1.5", "2", "n/a"]).unwrap();
    });
    let shown = last_table(&reading("d.xlsx", bytes, ""));
    assert_eq!(shown, "isco part amount / 0110 1.1 1.50 / 110 1.10 2.00 / 220 2.05 NA");
}

#[test]
fn merged_cells_hold_their_value_in_every_row() {
    let bytes = workbook(|sheet| {
        sheet.merge_range(0, 0, 0, 2, "Sales by region", &Format::new()).unwrap();
        sheet.write_row(1, 0, ["region", "year", "sales"]).unwrap();
        sheet.merge_range(2, 0, 4, 0, "North", &Format::new()).unwrap();
        sheet.merge_range(5, 0, 7, 0, "South", &Format::new()).unwrap();
        sheet.write_column(2, 1, [2019, 2020, 2021, 2019, 2020, 2021]).unwrap();
        sheet.write_column(2, 2, [10, 20, 60, 12, 5, 4]).unwrap();
    });
    let steps = "steps:\n  - aggregate: { by: [region], values: { sales: mean(sales) } }";
    assert_eq!(last_table(&reading("d.xlsx", bytes, steps)), "region sales / North 30 / South 7");
}

#[test]
fn a_date_that_lost_its_format_is_read_among_dates_or_with_an_origin() {
    // Excel shows 45292 as 1 January 2024.
    let bytes = workbook(|sheet| {
        let date = Format::new().set_num_format("yyyy-mm-dd");
        sheet.write_row(0, 0, ["day", "plain", "stray"]).unwrap();
        for (row, serial) in (1..).zip([45292, 45300, 45323]) {
            let own = if row == 3 { Format::new() } else { date.clone() };
            sheet.write_with_format(row, 0, serial, &own).unwrap().write(row, 1, serial).unwrap();
            sheet.write_with_format(row, 2, if row == 3 { 2024 } else { serial }, &own).unwrap();
        }
    });
    assert_eq!(value("d.xlsx", &bytes, "", "sum(day == \"2024-02-01\")"), 1.0);
    assert_eq!(value("d.xlsx", &bytes, "", "sum(day == as.Date(plain, origin = \"1899-12-30\"))"), 3.0);
    reading("d.xlsx", &bytes, "subset: year(plain) > 0").errors().says("`as.Date(plain, origin = \"1899-12-30\")`");
    let text = "date,y\n45292,1\n45300,2\n";
    reading("d.csv", text, "subset: date > 0").errors().says("has lost its format").says("`numbers: [date]`");
    assert_eq!(value("d.csv", text, "numbers: [date]", "max(date)"), 45300.0);
    reading("d.xlsx", &bytes, "subset: year(stray) > 0").errors().says("line 4 of d.xlsx has `2024`");
}

#[test]
fn formulas_that_were_never_computed_are_refused() {
    let with_results = |results: [&str; 2]| {
        workbook(|sheet| {
            sheet.write_row(0, 0, ["x", "twice"]).unwrap().write_column(1, 0, [0, 4]).unwrap();
            for (row, result) in (1..).zip(results) {
                sheet.write_formula(row, 1, Formula::new(format!("=2*A{}", row + 1)).set_result(result)).unwrap();
            }
        })
    };
    assert_eq!(value("d.xlsx", with_results(["0", "8"]), "", "sum(twice)"), 8.0);
    assert_eq!(value("d.xlsx", with_results(["#DIV/0!", "8"]), "", "sum(is.na(twice))"), 1.0);
    let zeros = with_results(["0", "0"]);
    reading("d.xlsx", &zeros, "subset: twice > 0")
        .errors()
        .says("line 2 of d.xlsx has a formula")
        .says("`numbers: [twice]`");
    assert_eq!(value("d.xlsx", &zeros, "", "sum(x)"), 4.0);
    assert_eq!(value("d.xlsx", &zeros, "numbers: [twice]", "sum(twice)"), 0.0);
    let unsaved = workbook(|sheet| {
        sheet.set_formula_result_default("").write_row(0, 0, ["x", "twice"]).unwrap();
        sheet.write(1, 0, 4).unwrap().write_formula(1, 1, "=2*A2").unwrap();
    });
    reading("d.xlsx", unsaved, "subset: twice > 0").errors().says("whose value the file does not hold");
}

#[test]
fn a_second_table_in_a_sheet_is_refused() {
    let bytes = workbook(|sheet| {
        sheet.write_row(0, 0, ["x", "y"]).unwrap().write_row(1, 0, [1, 2]).unwrap().write_row(2, 0, [5, 4]).unwrap();
        sheet.write(4, 0, "Second wave").unwrap().write_row(5, 0, ["u", "v"]).unwrap().write_row(6, 0, [7, 8]).unwrap();
    });
    reading("d.xlsx", &bytes, "")
        .errors()
        .says("line 6 of d.xlsx starts a second")
        .says("`lines: 1-4`")
        .says("`lines: 6-`");
    assert_eq!(last_table(&reading("d.xlsx", &bytes, "lines: 1-4")), "x y / 1 2 / 5 4");
    assert_eq!(last_table(&reading("d.xlsx", &bytes, "lines: 6-")), "u v / 7 8");
}

#[test]
fn times_of_day_are_as_in_a_text_file() {
    let bytes = workbook(|sheet| {
        sheet.write_row(0, 0, ["start", "at"]).unwrap();
        sheet.write_with_format(1, 0, 8.5 / 24.0, &Format::new().set_num_format("hh:mm")).unwrap();
        sheet
            .write_with_format(1, 1, 43_861.0 + 1.0 / 24.0, &Format::new().set_num_format("yyyy-mm-dd hh:mm"))
            .unwrap();
    });
    assert_eq!(last_table(&reading("d.xlsx", &bytes, "")), "start at / 08:30:00 2020-01-31 01:00:00");
    assert_eq!(value("d.xlsx", &bytes, "", "sum(at == \"2020-01-31 01:00\")"), 1.0);
}
