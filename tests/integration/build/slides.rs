//! Decks: where slides start, what a deck takes from its book, the speaker's notes, and slides that hold too much.

use std::process::Command;

use super::{DATA, MODEL};
use crate::harness::{Project, files_below, text_of};

/// Its text starts on line 6.
fn deck(text: &str) -> Project {
    Project::chapter(&format!("---\ntitle: Deck\nformat: revealjs\n---\n\n{text}"))
}

fn slide_ids(page: &str) -> Vec<&str> {
    page.split("<section class=\"slide").skip(1).map(|rest| rest.split('"').nth(2).unwrap()).collect()
}

/// The words of each page.
fn pdf_pages(project: &Project, path: &str) -> Vec<String> {
    let output = Command::new("pdftotext").arg(project.path(path)).arg("-").output().expect("poppler's pdftotext");
    let words = |page: &str| page.split_whitespace().collect::<Vec<_>>().join(" ");
    String::from_utf8(output.stdout).unwrap().split_terminator('\u{c}').map(words).collect()
}

fn files_with(project: &Project, folder: &str, text: &str) -> Vec<String> {
    let has_it = |(name, bytes): &(String, Vec<u8>)| {
        String::from_utf8_lossy(bytes).contains(text)
            || name.ends_with(".pdf") && pdf_pages(project, &format!("{folder}/{name}")).concat().contains(text)
    };
    files_below(&project.path(folder)).into_iter().filter(has_it).map(|(name, _)| name).collect()
}

#[test]
#[ignore = "needs poppler"]
fn headings_and_rules_start_slides_and_each_is_a_page() {
    let project = deck(
        "# Part\n\n## One\n\nA\n\n. . .\n\nB\n\n### Within\n\n---\n\nC\n\n---\n\n## Two {.smaller}\n\n\
         ::: columns\n::: column\n## Left\n:::\n:::\n\n## Gone {visibility=\"hidden\"}\n\nD\n\n---\n\nE^[F]\n",
    );
    project.run(&["build", "--strict"]).succeeds();
    let page = project.read("_build/chapter.html");
    assert_eq!(slide_ids(&page), ["slide:1", "part", "one", "slide:4", "two", "slide:6"]);
    assert!(page.contains("<div class=\"pause\">") && page.contains("class=\"slide smaller\""), "{page}");
    let pages = pdf_pages(&project, "_build/chapter.pdf");
    assert_eq!(pages.len(), 6, "{pages:?}");
    assert_eq!(pages[..5], ["Deck", "Part 2", "One A B Within 3", "C 4", "Two Left 5"]);
    assert!(pages[5].contains('E') && pages[5].contains('F') && !pages[5].contains('D'), "{pages:?}");
    let info = Command::new("pdfinfo").arg(project.path("_build/chapter.pdf")).output().unwrap();
    assert!(String::from_utf8_lossy(&info.stdout).contains("960 x 540"));
}

#[test]
#[ignore = "needs poppler"]
fn a_slide_may_be_for_one_format() {
    let project = deck(
        "## Both\n\n::: {.content-visible when-format=revealjs}\nShown\n:::\n\n\
         ## Web {.content-visible when-format=html}\n\nA\n\n## Paper {.content-visible when-format=pdf}\n\nB\n",
    );
    project.run(&["build", "--strict"]).succeeds();
    assert_eq!(slide_ids(&project.read("_build/chapter.html")), ["slide:1", "both", "web"]);
    assert_eq!(pdf_pages(&project, "_build/chapter.pdf"), ["Deck", "Both Shown 2", "Paper B 3"]);
}

#[test]
#[ignore = "needs poppler"]
fn notes_are_only_in_the_speakers_edition() {
    let project = deck(&format!(
        "## One\n\nOpen\n\n::: notes\nsecret words\n\n{DATA}```{{regress secret_model}}\ny ~ x\n```\n:::\n\n\
         ::: {{.notes .hidden}}\nnever said\n:::\n\n::: {{.content-hidden when-profile=speaker}}\nfor the room\n:::\n"
    ));
    project.run(&["build", "--profile", "speaker"]).succeeds();
    assert!(!project.path("_build").exists());
    assert_eq!(files_with(&project, "_build-speaker", "secret words"), ["chapter.html"]);
    assert_eq!(files_with(&project, "_build-speaker", "never said"), [""; 0]);
    assert_eq!(files_with(&project, "_build-speaker", "for the room"), [""; 0]);

    project.run(&["build"]).succeeds();
    assert_eq!(files_with(&project, "_build", "secret"), [""; 0]);
    assert_eq!(files_with(&project, "_build", "for the room").len(), 2);
    project.run(&["build", "--profile", "speaker", "--out", "_build/mine"]).fails().says("never written into");
    assert_eq!(project.run(&["build", "--profile", "../x"]).status, Some(2));

    // A folder that both editions are written to keeps nothing of the other's.
    project.run(&["build", "--profile", "speaker", "--out", "site"]).succeeds();
    project.run(&["build", "--to", "pdf", "--out", "site"]).succeeds();
    assert_eq!(files_with(&project, "site", "secret"), [""; 0]);
}

#[test]
#[ignore = "needs poppler"]
fn a_deck_draws_on_its_book_and_changes_nothing_in_it() {
    const SETTINGS: &str = "title = \"Book\"\nchapters = [\"one.md\"]\nbibliography = \"works.bib\"\n";
    const TABLE: &str = "```{table}\nmodels: [m]\nlabel: tbl-fit\ncaption: Fit\n```\n\n";
    let works =
        "@book{a, author={Ames, A.}, title={First}, year=2001}\n@book{b, author={Boyd, B.}, title={Second}, year=2002}";
    let project = Project::new()
        .file("repgen.toml", SETTINGS)
        .file("works.bib", works)
        .file("one.md", format!("# One {{#sec-one}}\n\n{DATA}{MODEL}{TABLE}See @tbl-fit and @a.\n"))
        .file(
            "week.md",
            format!("---\ntitle: Week\n---\n\n## Slope\n\nIt is `= m[x]`: @tbl-fit, @sec-one, @b.\n\n{TABLE}"),
        );
    let book = || {
        project.run(&["build", "--strict"]).succeeds();
        let paths = ["one.html", "references.html", "project.pdf"];
        paths.map(|path| std::fs::read(project.path("_build").join(path)).unwrap())
    };
    let without = book();
    project.write("repgen.toml", format!("{SETTINGS}slides = [\"week.md\"]\n"));
    assert!(book() == without);

    let page = project.read("_build/week.html");
    assert_eq!(slide_ids(&page), ["slide:1", "slope", "references"]);
    let text = text_of(&page).replace('\u{a0}', " ");
    assert!(text.contains("It is 2") && text.contains("Table 1, Chapter 1, Boyd (2002)"), "{text}");
    assert!(page.contains("href=\"one.html\"") && text.contains("Second") && !text.contains("Ames"), "{page}");
    assert_eq!(pdf_pages(&project, "_build/week.pdf").len(), 3);
}

#[test]
#[ignore = "needs poppler"]
fn what_cannot_fit_is_a_warning_and_is_still_all_on_its_page() {
    let table = |rows: usize| {
        "| a | b |\n|---|---|\n".to_owned() + &(1..=rows).map(|row| format!("| row{row} | x |\n")).collect::<String>()
    };
    let project = deck(&format!("## Long\n\n{}\n## Short\n\n{}", table(40), table(13)));
    for formats in ["html", "pdf"] {
        let run = project.build(formats).succeeds().says("chapter.md:6:1").says("slide 2 holds too much");
        assert_eq!(run.stderr.matches("[crowded-slide]").count(), 1, "{}", run.stderr);
    }
    let pages = pdf_pages(&project, "_build/chapter.pdf");
    assert!(pages.len() == 3 && pages[1].contains("row40") && pages[2].contains("row13"), "{pages:?}");
}

#[test]
#[ignore = "needs poppler"]
fn a_wide_table_and_a_tall_figure_cannot_fit_either() {
    let wide = format!("{}|\n{}|\n{}|\n", "| heading ".repeat(20), "|---".repeat(20), "| 1 ".repeat(20));
    let rows: String = (0..80).map(|row| format!("  g{},{row}\n", row / 2)).collect();
    let figures = format!(
        "```{{data d}}\ncsv: |\n  g,x\n{rows}```\n\n```{{plot}}\nkind: box\nx: x\ny: g\n```\n\n\
         ## Plain\n\n```{{plot}}\nkind: histogram\nx: x\n```\n"
    );
    let project = deck(&format!("## Wide\n\n{wide}\n## Tall\n\n{figures}"));
    let run = project.build("pdf").succeeds().says("slide 2 holds too much").says("slide 3 holds too much");
    assert!(!run.stderr.contains("slide 4"), "{}", run.stderr);
    assert_eq!(pdf_pages(&project, "_build/chapter.pdf")[1].matches("heading").count(), 20);
}

#[test]
fn what_is_for_slides_draws_a_warning_elsewhere() {
    Project::chapter("::: incremental\n- a\n:::\n").build("html").says("the class `incremental` has no effect");
    let book = super::book(&[("one.md", "")]).file("one.md", "---\nformat: revealjs\n---\n# One\n");
    book.build("html").says("a book lists its decks under `slides`");
    let options = "---\nformat:\n  revealjs:\n    incremental: true\n    transition: fade\n---\n\n## One\n";
    let project = Project::chapter(options);
    let run = project.build("html").says("`transition` has no effect");
    assert_eq!(run.stderr.matches("warning: ").count(), 1, "{}", run.stderr);
    assert!(project.read("_build/chapter.html").contains("class=\"slide incremental\""));
}

#[test]
#[ignore = "needs poppler"]
fn a_new_deck_builds() {
    let project = Project::new();
    project.run(&["new", "talk", "--slides"]).succeeds();
    project.run(&["build", "talk", "--strict"]).succeeds();
    assert_eq!(pdf_pages(&project, "talk/_build/slides.pdf").len(), 5);
}

#[test]
fn a_diagram_is_drawn_for_its_column_and_one_too_large_is_named() {
    let in_column = |lines: &str| {
        let project = deck(&format!(
            "## One\n\n:::: columns\n::: column\n```{{diagram}}\n{lines}\n```\n:::\n::: column\nWords\n:::\n::::\n"
        ));
        project.build("html").succeeds().stderr
    };
    assert_eq!(in_column("schooling -> wage\n(ability) -> schooling, wage"), "");
    let chain = Vec::from_iter((1..=9).map(|number| format!("variable number {number}"))).join(" -> ");
    assert!(in_column(&format!("{chain}\ndirection: right")).contains("[crowded-slide]"));
}
