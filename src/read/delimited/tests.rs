//! Properties of the parser: whatever is written is read back, in chunks of any size, and no input panics.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::control::Control;
use crate::frame::Cell;
use crate::read::Options;
use crate::read::line_set::LineSet;
use crate::read::shape::{Outline, Row};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

/// Every column's cells, and where each row stands.
fn read(bytes: &[u8], options: &Options, chunk_size: usize) -> Result<(Vec<Vec<Cell>>, Vec<String>)> {
    let request = Request { options, is_wanted: &|name| name == "x", control: &Control::default() };
    let frame =
        read_text(Source::Memory(bytes.to_vec().into()), Origin::new(Some("f"), options), UTF_8, chunk_size, request)?;
    let rows = || 0..frame.row_count();
    let columns = frame.variables().iter().map(|it| it.column().map(|it| rows().map(|row| it.cell(row)).collect()));
    Ok((columns.collect::<Result<_>>()?, rows().map(|row| frame.rows().describe(row)).collect()))
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn written_tables_come_back_with_their_lines(
        rows in prop::collection::vec((prop::option::of(-1e9..1e9_f64), "q[a-c,;\t\"\né ]{0,9}z", any::<bool>()), 1..150),
        delimiter in prop::sample::select(&b",;\t"[..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        chunk_size in prop_oneof![1..200_usize, 2000..4000_usize],
    ) {
        let mut text = format!("x{}word{line_end}", char::from(delimiter)).into_bytes();
        let (mut places, mut line) = (Vec::new(), 2);
        for (number, word, has_gap) in &rows {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record([&number.map_or("NA".into(), |number| number.to_string()), word]).unwrap();
            let record = String::from_utf8(writer.into_inner().unwrap()).unwrap() + if *has_gap { "\n" } else { "" };
            places.push(format!("row {} (line {line} of f)", places.len() + 1));
            line += record.matches('\n').count();
            text.extend(record.replace('\n', line_end).bytes());
        }
        let numbers = rows.iter().map(|(number, ..)| number.map_or(Cell::Missing, Cell::Number)).collect();
        let words = rows.iter().map(|(_, word, _)| Cell::Text(word.as_str().into())).collect();
        let options = Options { keeps_all_lines: true, ..Options::default() };
        prop_assert_eq!(read(&text, &options, chunk_size), Ok((vec![numbers, words], places)));
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn the_size_of_chunks_never_changes_the_outcome(
        body in "(x,y\n)?([0-9a.,;\"\n\r\t é\u{a0}/:-]|1,2\n|Total|sep=|2020-|\u{feff}){0,40}",
        chunk_size in 1..24_usize,
        dropped in 1..12_usize,
    ) {
        let options = Options { drop_lines: LineSet::default().with([dropped]), fill: dropped % 2 == 0, ..Options::default() };
        prop_assert_eq!(read(body.as_bytes(), &options, chunk_size), read(body.as_bytes(), &options, PART_SIZE));
    }
}

proptest! {
    #![proptest_config(config(300))]

    /// The library has no notion of padded quotes, so the text has no spaces.
    #[test]
    fn records_end_where_the_csv_library_ends_them(
        text in "((\"([a,\r\n]|\"\"){0,4}\"|(a[a\"]{0,2})?)(,|,|\n|\r\n|\r)){0,24}",
        chunk_size in 1..24_usize,
    ) {
        let (source, mut origin) = (Source::Memory(text.clone().into()), Origin::new(None, &Options::default()));
        origin.options.keeps_all_lines = true;
        let dialect = records::Dialect { delimiter: b',', has_quotes: true };
        let outline = Outline::of(vec![Row { line: 1, cells: vec!["x".into()], ..Row::default() }], Some(b','), &mut origin).unwrap();
        let scanner = chunks::Scanner { source: &source, parser: parser::Parser::new(&origin, &outline, dialect, &[]), chunk_size };
        let (mut ours, mut splitter) = (Vec::new(), records::Splitter::new(dialect));
        for chunk in scanner.run((0, 1), &Control::default()).unwrap().chunks {
            let records = records::Records::new(&text.as_bytes()[chunk.bytes], dialect, 1);
            ours.extend(records.map(|record| splitter.split(&record).clone()));
        }
        let library = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut theirs: Vec<_> = library.into_byte_records().map(|record| record.unwrap()).collect();
        for records in [&mut ours, &mut theirs] {
            records.retain(|record| record.as_slice().iter().any(|byte| !b",\"".contains(byte)));
        }
        prop_assert_eq!(ours, theirs);
    }
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn a_decimal_is_read_as_the_standard_library_reads_it(
        number in "-?[0-9]{1,18}(\\.0{0,8}[0-9]{0,19})?(e-?[0-9])?|-?[0-9]\\.[0-9]{15,18}|9007199[0-9]\\.[0-9]{7,9}5?",
        after in "[,;\n\r /:é][0-9,]{0,50}",
    ) {
        let text = format!("{number}{after}");
        let read = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => decimal::leading_number(simd, text.as_bytes())).map(|(value, length)| (value.to_bits(), length));
        let value: f64 = number.parse().unwrap();
        prop_assert_eq!(read, (value.abs() < 2_f64.powi(53)).then_some((value.to_bits(), number.len())));
    }
}
