//! A paper's title block and page, and where floats land.

use super::layout::{Run, all, article, one};

fn lines(name: &str, count: usize) -> String {
    (0..count).map(|line| format!("{name}{line}\n\n")).collect()
}

fn table(name: &str, rows: usize) -> String {
    format!("| Head{name} |\n|---|\n{}\n: Words {{#tbl-{name}}}\n\n", format!("| row{name} |\n").repeat(rows))
}

#[track_caller]
fn place(runs: &[Run], text: &str) -> (usize, f64) {
    let run = all(runs, text)[0];
    (run.page, run.baseline)
}

#[test]
fn a_float_that_fits_stays_where_it_is_written() {
    let source = format!("## First\n\nBefore\n\n## Second\n\n{}{}After^[Foot]\n", table("a", 2), table("b", 2));
    let runs = article(&source);
    let order = ["First", "Before", "Second", "Heada", "Headb", "After", "Foot"].map(|text| place(&runs, text));
    assert!(order.is_sorted() && order[6].0 == 1, "{order:?}");
    assert!(order[5].1 - all(&runs, "rowb")[1].baseline < 50.0);
}

#[test]
fn text_fills_the_page_that_has_no_room_for_a_float() {
    let source = lines("a", 36) + &table("a", 14) + &table("b", 1) + &lines("b", 30);
    let runs = article(&source);
    let last = runs.iter().filter(|run| run.page == 1 && run.text.starts_with('b')).map(|run| run.baseline);
    assert!(last.fold(0.0, f64::max) > 735.0);
    let order = ["b0", "Heada", "Headb", "b29"].map(|text| place(&runs, text));
    assert!(order.is_sorted() && order[1].0 == 2 && order[1].1 < 140.0, "{order:?}");

    let runs = article(&format!("---\nfloats: here\n---\n{source}"));
    assert!(["Heada", "Headb", "b0"].map(|text| place(&runs, text)).is_sorted());
}

#[test]
fn floats_keep_their_order_and_follow_their_heading() {
    for count in [26, 29, 32, 35, 38, 44] {
        let boxed = format!("::: {{.callout-note}}\n{}:::\n\n", table("c", 1));
        let parts = [lines("a", count), "## Results\n\n".into(), table("a", 8), lines("b", 2), table("b", 60)];
        let runs = article(&(parts.concat() + &table("x", 20) + &boxed));
        let order = ["Results", "Heada", "Headb", "Headx", "Headc"].map(|text| place(&runs, text));
        assert!(order.is_sorted(), "after {count} lines: {order:?}");
        assert!(all(&runs, "Headb").len() > 1 && all(&runs, "rowb").len() == 60);
        assert_eq!(place(&runs, "Results").0, place(&runs, "b0").0, "after {count} lines");
    }
}

#[test]
fn the_page_is_as_the_front_matter_says() {
    let pitch = |runs: &[Run]| one(runs, "a1").baseline - one(runs, "a0").baseline;
    let single = article(&format!("---\nfontsize: 12pt\n---\n{}", lines("a", 3)));
    let settings = "fontsize: 12pt\nlinestretch: 2\nmargin: 1in\nline-numbers: true";
    let double = article(&format!("---\n{settings}\n---\na0\n\na1\n\n{}a2\n", table("a", 2)));
    assert!((pitch(&double) / pitch(&single) - 2.0).abs() < 0.01);
    assert_eq!((one(&double, "a0").left, one(&double, "a0").size), (72.0, 12.0));
    let numbers: Vec<_> = double.iter().filter(|run| run.right < 72.0).collect();
    assert_eq!(numbers.iter().map(|run| run.text.as_str()).collect::<Vec<_>>(), ["1", "2", "3"]);
    assert!((numbers[2].baseline - one(&double, "a2").baseline).abs() < 1.0);
}

#[test]
fn affiliations_and_thanks_are_footnotes_that_take_no_number() {
    let authors = "[{name: Ann, affiliation: North}, {name: Bo, affiliation: North}, {name: Cy, affiliation: South}]";
    let runs = article(&format!("---\ntitle: T\nthanks: Grant\nauthor: {authors}\njel: C1\n---\nText^[Foot]\n"));
    let order = ["Ann", "JEL codes:", "Text", "Grant", "North.", "South.", "Foot"].map(|text| place(&runs, text));
    assert!(order.is_sorted() && order[3].1 > 650.0, "{order:?}");
    assert_eq!(["∗", "†", "‡"].map(|mark| all(&runs, mark).len()), [2, 3, 2]);
}

#[test]
fn a_table_takes_its_turned_page_to_the_end() {
    let turned = format!("::: {{.landscape}}\n{}:::\n\n", table("b", 1));
    let runs = article(&format!("---\nfloats: end\n---\n{}{turned}After\n", table("a", 1)));
    assert_eq!(["After", "Heada", "Headb"].map(|text| place(&runs, text).0), [1, 2, 3]);
    assert!(one(&runs, "Headb").left > 380.0);
}
