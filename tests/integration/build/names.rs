use super::{DATA, MODEL, book, chapter};
use crate::harness::{Project, assert_close, text_of};

#[test]
fn order_in_the_file_does_not_matter() {
    let project = Project::chapter(&format!("The slope is `= m[x]`.\n\n{MODEL}{DATA}"));
    assert!(text_of(&project.page()).contains("The slope is 2"));
}

#[test]
fn a_column_wins_over_a_block_of_its_name() {
    let results = chapter("```{regress x}\ny ~ x\n```\n```{compute}\nvalues:\n  y: mean(y) + mean(x)\n```").results();
    assert_close(&results["values"]["y"]["value"], 5.5, 1e-12);
    assert_close(&results["models"]["x"]["terms"][1]["estimate"], 2.0, 1e-12);
}

#[test]
fn a_computed_constant_may_feed_the_data() {
    let source = "```{compute}\nvalues:\n  k: 2 * half\n  half: 1.5\n  total: sum(z)\n```\n\
                  ```{data d}\ncsv: |\n  x\n  1\n  2\nsteps:\n  - derive:\n      z: k * x\n```";
    assert_close(&Project::chapter(source).results()["values"]["total"]["value"], 9.0, 1e-12);
}

#[test]
fn a_table_may_quote_a_value_computed_from_its_own_model() {
    let blocks =
        "```{regress m}\nformula: y ~ x\nrows:\n  Tenfold: big\n```\n```{compute}\nvalues:\n  big: 10 * m[x]\n```";
    assert!(text_of(&chapter(blocks).page()).contains("Tenfold 20"));
}

#[test]
fn a_cycle_prints_its_chain() {
    let source = "```{data a}\nfrom: b\n```\n```{data b}\nfrom: c\n```\n```{data c}\nfrom: a\n```";
    Project::chapter(source).errors().says("a → b → c → a").says("1 error");
}

#[test]
fn a_chapter_sees_its_own_name_first_and_other_chapters_models_next() {
    let doubled = "```{regress m}\nformula: I(2 * y) ~ x\ndata: d\n```\n\nOwn: `= m[x]`.";
    let project = book(&[("a.md", &format!("{DATA}{MODEL}")), ("b.md", doubled)]);
    project.build("html").succeeds();
    assert!(text_of(&project.read("_build/b.html")).contains("Own: 4"));
}

#[test]
fn a_name_in_two_other_chapters_is_an_error_that_names_both() {
    let both = format!("{DATA}{MODEL}");
    book(&[("a.md", &both), ("b.md", &both), ("c.md", "`= m[x]`")])
        .errors()
        .says("c.md:3")
        .says("`a.md`")
        .says("`b.md`");
}

#[test]
fn a_name_defined_twice_shows_both_places() {
    chapter(&MODEL.repeat(2)).errors().says("`m` is defined twice").says("first defined here");
}

#[test]
fn two_data_sets_need_choosing_between() {
    chapter(&format!("```{{data e}}\nfrom: d\n```\n{MODEL}")).errors().says("one of `d`, `e`");
}
