//! What newcomers from Quarto, R and Stata type, and what they are told.

use crate::harness::{Project, text_of};

const DATA: &str = "```{data d}\ncsv: |\n  x,y,g\n  1,2,a\n  2,3,b\n  3,7,a\n  4,8,b\n```\n\n";

fn chapter(rest: &str) -> Project {
    Project::chapter(&format!("{DATA}{rest}\n"))
}

fn block(opening: &str, body: &str) -> Project {
    chapter(&format!("```{opening}\n{body}\n```"))
}

#[test]
fn what_was_meant_to_run_is_never_shown_in_silence() {
    for (source, warning) in [
        ("```regress m\ny ~ x\n```", "write ```{regress m} to run it"),
        ("``{regress m}\ny ~ x\n``", "three backticks"),
        ("`=nrow(d)`", "write `= nrow(d)`"),
        ("`r nrow(d)`", "an inline value is written"),
        ("```text\nnotes\n\n```{regress m}\ny ~ x\n```", "not closed before the next one opens"),
    ] {
        chapter(source).build("html").succeeds().says(warning);
    }
    let listings = "`=SUM(A1)`, ``=f(x)``, `r squared`\n\n````markdown\n```{regress m}\ny ~ x\n```\n````";
    chapter(listings).run(&["build", "chapter.md", "--to", "html", "--strict"]).succeeds();
}

#[test]
fn a_forgotten_closing_fence_is_the_only_error() {
    let source =
        "```{regress a}\ny ~ x\n\nSome text.\n\n```{regress b}\nformula: y ~ g\n```\n\n`= nobs(a)` `= nobs(b)`";
    chapter(source).errors().says("not closed before the next one opens").says("chapter.md:10:1").says("1 error");
}

#[test]
fn other_programs_words_are_translated() {
    for (opening, body, advice) in [
        ("{regress, m}", "y ~ x", "write `{regress m}`"),
        ("{lm m}", "y ~ x", "here that is `regress`"),
        ("{regress m}", "reg y x g, robust", "write `y ~ x + g`"),
        ("{regress m}", "y ~ x g", "write `y ~ x + g`"),
        ("{regress m}", "y ~ i.g##c.x", "`factor(g) * x`"),
        ("{regress m}", "y ~ i.g", "write `factor(g)`"),
        ("{regress m}", "y ~ x if x > 1", "the key `subset`"),
        ("{regress m}", "lm(y ~ x, data = d)", "write only the formula"),
        ("{regress m}", "formula = y ~ x", "write a colon"),
        ("{regress m}", "formula: y ~ x\nvce: robust", "here that is `se`"),
        ("{regress m}", "formula: y ~ x\nsubset: x != NA", "write `!is.na(x)`"),
        ("{data e}", "from: d\nfilter: x > 1", "under `steps:`"),
        ("{data e}", "from: d\nsteps:\n  - mutate: { z: x }", "here that is `derive`"),
        ("{data e}", "from: d\nsteps:\n  - derive:\n    z: x", "indent its lines"),
        ("{data e}", "from: d\nsteps:\n  - select: x, y", "`[x, y]`"),
        ("{summary}", "of: x, y", "`[x, y]`"),
        ("{compute}", "a: 1", "under `values:`"),
        ("{plot}", "x: x\ntitle: A plot", "here that is `caption`"),
        ("{plot}", "x: x\nlabel: fig_a", "write `label: fig-a`"),
    ] {
        block(opening, body).errors().says(advice);
    }
}

#[test]
fn habits_with_one_meaning_just_work() {
    assert!(text_of(&chapter("@fig-a\n\n```{plot fig-a}\nx: x\n```").page()).contains("Figure 1"));
    assert!(!block("{regress m}", "formula: y ~ x\nshow: false").page().contains("<table"));
    assert_eq!(block("{plot}", "x: x\ny: y\nfacet: ~ g").page(), block("{plot}", "x: x\ny: y\nfacet: g").page());
    chapter("").run(&["render", "chapter.md", "--to", "json"]).succeeds();
}

#[test]
fn bars_in_a_cells_formula_do_not_end_the_cell() {
    let project = chapter("| $|t| > 2$ | $E[y|x]$ |\n|--|--|\n|US$|US$|");
    project.run(&["build", "chapter.md", "--to", "html", "--strict"]).succeeds();
    let page = project.read("_build/chapter.html");
    assert_eq!((page.matches("<math").count(), page.matches("US$").count()), (2, 2));
}

#[test]
fn a_missing_file_is_looked_for_nearby() {
    block("{data e}", "file: e.csv").file("data/e.csv", "x\n1\n").errors().says("the project has `data/e.csv`");
    block("{data e}", "file: wages").file("wages.csv", "x\n1\n").errors().says("did you mean `wages.csv`?");
}

#[test]
fn a_chapter_is_built_with_its_book_and_an_unlisted_one_is_mentioned() {
    let project = Project::new()
        .file("repgen.toml", "chapters = [\"one.md\", \"more/two.md\"]")
        .file("one.md", DATA)
        .file("more/two.md", "There are `= nrow(d)` rows.")
        .file("three.md", "A draft.")
        .file("README.md", "About.");
    let run = project.run(&["build", "more/two.md", "--to", "html", "--strict"]).succeeds();
    assert!(text_of(&project.read("_build/two.html")).contains("There are 4 rows."));
    assert!(run.stdout.contains("the book's `chapters`: three.md\n"), "{}", run.stdout);
}
