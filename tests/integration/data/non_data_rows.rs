//! Rows that are not data are all named at once, wherever they stand, and rows that only resemble them are kept.

use crate::harness::Project;

const HEADER: &str = "firm,year,x,y\n";

/// `x` runs through 1.25, 2.25 and so on, and `y` through 2, 4 and so on, up to the tenth row and then again.
fn rows(count: usize) -> String {
    (0..count)
        .map(|row| format!("f{},{},{}.25,{}\n", row % 7, 1990 + row % 3, 1 + row % 10, 2 + row % 10 * 2))
        .collect()
}

fn project(text: &str, keys: &str) -> Project {
    let source = format!("```{{data d}}\nfile: d.csv\n{keys}\n```\n\n```{{compute}}\nvalues:\n  a: sum(y)\n```\n");
    Project::chapter(&source).file("d.csv", text)
}

#[track_caller]
fn sums_to(text: &str, keys: &str, sum: usize) {
    assert_eq!(project(text, keys).results()["values"]["a"]["value"], sum as f64);
}

/// Ten rows of data sum to 110.
#[track_caller]
fn drops(body: &str, lines: &str, row_count: usize) {
    let (text, key) = (format!("{HEADER}{body}"), format!("drop_lines: [{lines}]"));
    project(&text, "").errors().says(&format!("`{key}`"));
    sums_to(&text, &key, 11 * row_count);
}

#[test]
fn subtotals_are_found_anywhere() {
    let ten = rows(10);
    drops(&format!("{ten}North Total,,57.5,110\n{ten}South Total,,57.5,110\nGrand Total,,115,220\n"), "12, 23, 24", 20);
    drops(&format!("{ten}Total,1990,57.5,110\n{ten}Total,1991,57.5,110\n"), "12, 23", 20);
    drops(&format!("{}TOTAL,1990,230000,440000\n{}", rows(40_000), rows(100)), "40002", 40_100);
}

#[test]
fn summaries_are_found_at_either_end() {
    let ten = rows(10);
    drops(&format!("World,,57.5,110\n{ten}"), "2", 10);
    drops(&format!("{ten},1990.9,5.75,11\n"), "12", 10);
    drops(&format!("{ten}Mean,,5.75,11\nStd. dev.,,3.03,6.06\n"), "12, 13", 10);
    drops(&format!("{ten}Total,,57.5,110\n\n1. Some are provisional,,,\n2. Rounded,,,\n"), "12, 14, 15", 10);
}

#[test]
fn units_and_repeated_headers_name_their_lines() {
    let ten = rows(10);
    drops(&format!(",,(1000),%\n{ten}"), "2", 10);
    drops(&format!("Which firm?,When?,How much?,How many?\nQ1,Q2,Q3,Q4\n{ten}"), "2, 3", 10);
    drops(&format!("{ten}{HEADER}{ten}{HEADER}{ten}"), "12, 23", 30);
}

#[test]
fn very_many_subtotals_are_left_to_a_filter() {
    let text = format!("{HEADER}{}", format!("{}Total,,57.5,110\n", rows(10)).repeat(70));
    project(&text, "").errors().says("line 12").says("`keep_lines: all`");
    sums_to(&text, "keep_lines: all\nsubset: firm != \"Total\"", 7700);
}

#[test]
fn a_category_that_sums_the_others_is_refused() {
    let text = format!("sex,y\n{}", "men,1\nwomen,2\ntotal,3\n".repeat(70));
    project(&text, "").errors().says("line 4").says("`keep_lines: all` and `subset: sex != \"total\"`");
    sums_to(&text, "keep_lines: all\nsubset: sex != \"total\"", 210);
}

#[test]
fn subtotals_need_no_label() {
    let ten = rows(10);
    drops(&format!("{ten},,57.5,110\n{ten},,57.5,110\n"), "12, 23", 20);
    drops(&format!("{ten}North,,57.5,110\n{}South,,2300,4400\n", rows(400)), "12, 413", 410);
    drops(&format!("{ten}North,1990,57.5,110\n{}South,1991,115,220\n", rows(20)), "12, 33", 30);
    let sorted: String = (0..60).map(|row| format!("{row}.5,{},{}\n", row / 10, (row / 10_u32).pow(3))).collect();
    sums_to(&format!("x,y,big\n{sorted}"), "", 150);
    sums_to(&format!("t,y\n{}", "1,1\n2,2\n3,3\n".repeat(5)), "", 30);
}

#[test]
fn one_subtotal_is_found_by_its_digits() {
    let (north, south) = ("Leeds,12.5,311\nYork,40.1,127\nHull,7.3,205\n", "Bath,9.9,150\nKent,31.2,98\n");
    for (body, line) in [(format!("{north}North,59.9,643\n{south}"), 5), (format!("{south}North,59.9,643\n{north}"), 4)]
    {
        let (text, key) = (format!("town,x,y\n{body}"), format!("drop_lines: [{line}]"));
        project(&text, "").errors().says(&format!("`{key}`"));
        sums_to(&text, &key, 891);
    }
    let late =
        format!("{HEADER}{}f1,1990,812.25,3107\nf2,1991,97.5,2211\nBoth,1990,909.75,5318\n{}", rows(900), rows(50));
    project(&late, "").errors().says("`drop_lines: [904]`");
    project("town,y\nLeeds,1251\nYork,4013\nHull,732\nNorth,5996\nBath,412\nKent,977\n", "").errors().says("[5]`");
    // Hourly wages, of which one is the sum of two others by chance.
    sums_to("age,x,y\n30,15,12\n29,13.46153831,12\n30,12.98076916,13\n30,26.44230843,16\n29,9.6153851,13\n", "", 66);
    let fibonacci = std::iter::successors(Some((1, 2)), |(a, b): &(usize, usize)| Some((*b, a + b))).take(25);
    let text: String = fibonacci.map(|(a, b)| format!("{b},{a}\n")).collect();
    sums_to(&format!("x,y\n{text}"), "", 317_809);
}

#[test]
fn headings_are_no_rows() {
    let ten = rows(10);
    drops(&format!("North,,,\n{ten}South,,,\n{ten}"), "2, 13", 20);
    drops(&format!("North,,,\n{}South,,,\n{ten}East,,,\n{ten}", rows(5000)), "2, 5003, 5014", 5020);
    drops(&format!("{ten}Other firms,,,\n{ten}"), "12", 20);
    let towns =
        |first: &str, second: &str| format!("town,x,y\n{first},,\nBern,1,2\nChur,4,3\n{second},,\nSion,2,4\nZug,7,8\n");
    project(&towns("North", "South"), "").errors().says("line 2 of d.csv looks like a heading").says("[2, 5]`");
    project(&towns("2019", "2020"), "").errors().says("`drop_lines: [2, 5]`");
    sums_to(&towns("North", "South"), "keep_lines: [2, 5]", 17);
    project("town,y\nLeeds,1\nYork,3\nHull,1\nSouth,\nBath,5\nKent,7\n", "").errors().says("`drop_lines: [5]`");
    // These keep their place in the alphabet.
    sums_to(&towns("Aarau", "Genf"), "", 17);
    sums_to("pupil,x,y\nZoe,1,2\nBen,,\nAda,4,3\nKim,,\nLu,2,4\nEd,7,8\n", "", 17);
}

#[test]
fn a_short_footnote_is_no_row() {
    let ten = rows(10);
    for note in ["Provisional,,,", "n = 10,,,", ",,rounded,", "Source,Census,,"] {
        drops(&format!("{ten}{note}\n"), "12", 10);
    }
    project("town,y\nBern,1\nChur,5\nProvisional,\n", "").errors().says("`drop_lines: [4]`");
    for note in ["Estimates", "p = early", "a) Early", "in tonnes", "Unchecked."] {
        project(&format!("town,y\nBern,1\nChur,5\nZug,\nSion,3\nBiel,4\n{note},\n"), "")
            .errors()
            .says("`drop_lines: [7]`");
    }
    sums_to("town,y\nBern,1\nChur,5\nSion,\n", "subset: !is.na(y)", 6);
    // These have labels like any other row's.
    sums_to(&format!("{HEADER}{ten}f3,,,\n"), "subset: !is.na(y)", 110);
    sums_to(&format!("{HEADER}f8,,,\n{ten}f9,,,\n"), "subset: !is.na(y)", 110);
}

#[test]
fn rows_that_only_resemble_totals_are_data() {
    let ten = rows(10);
    sums_to(&format!("{HEADER}{ten}Total,1990,3.5,7\n{ten}"), "", 227);
    sums_to(&format!("{HEADER}{ten}Total Energies,1990,3.5,7\nMax,1991,2.5,1\n"), "", 118);
    sums_to(&format!("{HEADER},1990,Inf,7\n{ten}"), "", 117);
    sums_to(&format!("sex,y\n{}", "men,1\nwomen,4\ntotal,2\n".repeat(30)), "", 210);
}

#[test]
fn a_file_that_stops_inside_its_last_cell_is_refused() {
    let numbers = format!("y,x\n{}", "1,2.25\n".repeat(30));
    let labels = format!("y,x\n{}", "1,female\n".repeat(30));
    for text in [numbers, labels] {
        sums_to(text.trim_end(), "", 30);
        for cut in [2, 3, 5].map(|lost| &text[..text.len() - lost]) {
            project(cut, "").errors().says("line 31 of d.csv looks cut off").says("`keep_lines: [31]`");
        }
        sums_to(&text[..text.len() - 2], "keep_lines: [31]", 30);
    }
}
