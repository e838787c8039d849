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

#[test]
fn a_cell_may_span_columns_and_a_line_some_of_them() {
    let array = r"\begin{array}{l|cc} & \multicolumn{2}{r:}{y} \\ \cline{2-3} a & b & c \\ \cline{1-1} \end{array}";
    let project = Project::chapter(&format!("$${array}$$\n"));
    project.build("html,pdf").succeeds();
    let page = project.read("_build/chapter.html");
    let places = |class: &str| {
        let opening = format!("class=\"{class}\" style=\"grid-area:");
        let items = page.split(&opening).skip(1);
        items.map(|item| item.split(';').next().unwrap().replace("/auto/span ", "+")).collect::<Vec<_>>()
    };
    assert_eq!(places("katex-cell"), ["1/1+1", "1/2+2", "2/1+1", "2/2+1", "2/3+1"]);
    assert_eq!(places("katex-line"), ["1/2/3/2", "1/4/2/4", "2/2/2/4", "3/1/3/2"]);
    assert_eq!(page.matches("<mtr>").count(), 2);
}

#[test]
fn a_span_or_a_partial_line_out_of_place_is_an_error_in_each_format() {
    for tex in [
        r"\multicolumn{2}{c}{a}",
        r"\begin{matrix} a \multicolumn{2}{c}{a} \end{matrix}",
        r"\begin{matrix} \multicolumn{0}{c}{a} \end{matrix}",
        r"\begin{matrix} \multicolumn{2}{cc}{a} \end{matrix}",
        r"\begin{matrix} a & \cline{1-2} b \end{matrix}",
        r"\begin{matrix} a \\ \cline{2} b \end{matrix}",
        r"\begin{align} a &= b \\ \cline{1-2} c &= d \end{align}",
    ] {
        for format in ["html", "pdf"] {
            Project::chapter(&format!("$${tex}$$\n")).build(format).fails().says("chapter.md:1:").says("`\\cline`");
        }
    }
}

#[test]
fn what_mathjax_takes_is_rewritten_as_latex() {
    let cases = [
        (r"\hat\mathbf{x}_i", r"\hat{\mathbf{x}}_i"),
        (r"\def\b{\boldsymbol\beta}\tilde\b y", r"\tilde{\boldsymbol\beta}y"),
        (r"x_\max^\bar\mathrm a", r"x_{\max}^{\bar{\mathrm a}}"),
        (r"\sum_\limits{i}", r"\sum\limits_{i}"),
        (r"\buildrel d\over\to", r"\stackrel{d}{\to}"),
        (r"\pmatrix{a\\b}", r"\begin{pmatrix}a\\b\end{pmatrix}"),
        (r"a\unicode{x2264}b", "a≤b"),
        (r"\begin{array}{@{}*{2}{c|}p{2cm}}a\end{array}", r"\begin{array}{c|c|l}a\end{array}"),
    ];
    let project = Project::chapter(&cases.map(|(typed, _)| format!("${typed}$\n\n")).concat());
    project.build("html,pdf").succeeds();
    let page = project.read("_build/chapter.html");
    for (_, tex) in cases {
        assert!(page.contains(&format!(">{tex}</annotation>")), "{tex}");
    }
}
