//! Formulas through the binary, in both formats.

use crate::harness::{Project, text_of};

#[test]
fn a_wide_range_of_tex_converts_in_both_formats() {
    let project = Project::copy_of("tests/fixtures/math");
    project.run(&["build", "chapter.md", "--strict"]).succeeds();
    let page = project.read("_build/chapter.html");
    assert_eq!(page.matches("<math").count(), page.matches("class=\"katex-html\"").count());
    assert_eq!(page.matches("<math display=\"block\"").count(), 9);
    assert!(project.path("_build/chapter.pdf").exists());
}

#[test]
fn the_macros_file_serves_every_chapter_and_a_chapter_may_override_it() {
    let project = Project::new()
        .file("repgen.toml", "title = \"Book\"\nchapters = [\"a.md\", \"b.md\"]\nmacros = \"macros.tex\"\n")
        .file("macros.tex", "\\newcommand{\\est}{\\hat\\theta}\n\\DeclareMathOperator{\\Var}{Var}\n")
        .file("a.md", "# A\n\n$\\Var(\\est)$\n")
        .file("b.md", "# B\n\n\\renewcommand{\\est}{\\tilde\\theta}\n\n$\\est$\n");
    project.build("html,pdf").succeeds();
    assert!(project.read("_build/a.html").contains(r"\operatorname{Var}(\hat\theta)</annotation>"));
    assert!(project.read("_build/b.html").contains(r"\tilde\theta</annotation>"));
}

#[test]
fn each_row_can_be_referred_to() {
    let source = "\\begin{align}\na &= b \\label{eq-one} \\\\\nc &= d \\label{eq-two}\n\\end{align}\n\nSee @eq-two.\n";
    let page = Project::chapter(source).page();
    assert!(page.contains("id=\"eq-one\">(1)<") && page.contains("id=\"eq-two\">(2)<"));
    assert!(text_of(&page).contains("See Equation 2."));
}

#[test]
fn every_bad_formula_is_reported_once_at_its_line() {
    let project = Project::chapter("$x^a^b$\n\n$$\na +\n\\bata\n$$\n\n$\\left( x$\n\n$\\overlinesegment{AB}$\n");
    let run = project.build("html,pdf").fails();
    assert_eq!(run.stderr.matches("double superscript").count(), 1);
    run.says("chapter.md:1:")
        .says("did you mean `\\beta`?")
        .says("chapter.md:5:1")
        .says("`\\left` has no `\\right`")
        .says("chapter.md:8:")
        .says("the PDF cannot show `\\overlinesegment`")
        .says("chapter.md:10:");
}

#[test]
fn deep_nesting_is_refused() {
    let source = format!("${}x{}$\n", "\\frac{1}{".repeat(2000), "}".repeat(2000));
    Project::chapter(&source).build("html,pdf").fails().says("nesting is too deep");
}
