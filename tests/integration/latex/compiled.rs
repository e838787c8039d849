//! What TeX Live makes of the output.

use super::{ENGINES, PAPER, assert_shows, built, compile};
use crate::harness::{Project, files_below};

#[test]
#[ignore = "needs TeX Live and poppler"]
fn the_course_and_the_reports_compile() {
    for name in ["card-schooling", "mankiw-romer-weil", "course"] {
        let project = built(Project::copy_of(&format!("analyses/{name}")));
        for engine in ENGINES {
            assert_shows(&compile(&project, engine, "main"), &["Table", "References"]);
        }
    }
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn a_manuscript_of_ones_own_takes_each_file_with_the_packages_that_it_names() {
    let project = built(Project::copy_of(PAPER));
    let tables = files_below(&project.path("_build/tex/tables")).into_iter().map(|(name, _)| format!("tables/{name}"));
    for name in tables.chain(["values.tex".into()]) {
        let text = project.read(&format!("_build/tex/{name}"));
        let notes = text.lines().take_while(|line| line.starts_with('%'));
        let needs = notes
            .filter_map(|line| Some(&line[line.find('\\')?..=line.find('}')?]))
            .filter(|need| !need.contains("\\val"));
        let (needs, input) = (needs.collect::<String>(), format!("\\input{{{name}}}"));
        let (preamble, body, shown) = match &*name {
            "values.tex" => (
                format!("{needs}{input}\\usepackage{{graphicx}}"),
                "\\valAlpha{} and $\\valBetaOneB$, $\\valLabel$ \\includegraphics{figures/fig-scatter}",
                vec!["0.25 and −1,234,567, 50% of a", "Москва"],
            ),
            "tables/tbl-rows.tex" => (needs, &*input, vec!["Table 1: Rows", "Москва"]),
            _ => (needs, &*input, vec!["Table 1"]),
        };
        let own = format!("\\documentclass{{article}}{preamble}\\begin{{document}}{body}\\end{{document}}");
        for engine in ENGINES {
            let only_for_pdflatex = if engine == "pdflatex" { "" } else { "\\usepackage[T1]{fontenc}" };
            project.write("_build/tex/own.tex", own.replace(only_for_pdflatex, ""));
            assert_shows(&compile(&project, engine, "own"), &shown);
        }
    }
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn the_bibliography_takes_a_new_entry_or_another_style() {
    let project = built(Project::copy_of(PAPER));
    let entry = "@article{cox, author = {Cox, Cy and Day, Di}, title = {Added}, journal = {Notes}, year = 2020}";
    project.write("_build/tex/references.bib", project.read("_build/tex/references.bib") + entry);
    let main = project.read("_build/tex/main.tex").replace("K13", "K13 \\citet{cox}");
    project.write("_build/tex/main.tex", &main);
    assert_shows(
        &compile(&project, "pdflatex", "main"),
        &["K13 Cox and Day (2020)", "Cox, Cy, and Di Day. 2020. Added. Notes. Eck"],
    );

    let source = "---\nbibliography: works.bib\n---\n\n@ames:a, @ames:b, @three, @five";
    let project = built(Project::chapter(source).file("works.bib", project.read("works.bib")));
    let main = project.read("_build/tex/main.tex").replace("style{references}", "style{plainnat}");
    project.write("_build/tex/main.tex", main);
    assert_shows(&compile(&project, "pdflatex", "main"), &["Bell et al. (1992)", "Zebras and OLS at 100% of"]);
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn what_only_the_parser_knows_is_defined_or_rewritten() {
    let formulas = include_str!("../../fixtures/latex/formulas.md");
    let project = built(Project::chapter(formulas));
    ENGINES.iter().for_each(|engine| assert_shows(&compile(&project, engine, "main"), &["End"]));
}

#[test]
#[ignore = "needs TeX Live and poppler"]
fn awkward_shapes_and_page_settings_compile() {
    let rows: String = (1..=90).map(|row| format!("| row {row} | {row}.5 |\n")).collect();
    let wide = format!("{}|\n{}|\n{}|\n", "| Heading ".repeat(25), "|---".repeat(25), "| 1234.5 ".repeat(25));
    let nested: String = (0..9).map(|depth| format!("{}- level {depth}\n", "  ".repeat(depth))).collect();
    let source = format!(
        "---\ntitle: T\nfontsize: 13pt\nlinestretch: 2\nline-numbers: true\nfloats: end\ntoc: true\n---\n\n\
         # Notes^[In a heading.]\n\n{nested}\n| A | B |\n|---|---|\n{rows}\n: Long {{#tbl-long}}\n\n\
         | A | B |\n|---|---|\n{rows}\n{wide}\n: Wide {{#tbl-wide}}\n\n\
         Text^[With code:\n`a%b`.] and @tbl-wide, @fig-b.[^n]\n\n[^n]: A listing:\n\n    ```\n    \\end{{verbatim}} %\n    ```\n\n\
         ::: {{#fig-both layout-ncol=2}}\n![Left](a.svg){{#fig-a}}\n\n![Right](a.svg){{#fig-b}}\n\nBoth\n:::\n"
    );
    let dot = "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='90'><text y='50'>Drawn</text></svg>";
    let project = built(Project::chapter(&source).file("a.svg", dot));
    for engine in ENGINES {
        let shown = ["level 8", "row 90 90.5", "Table 2. Wide", "Table 2, Figure 1 (b)", "Drawn", "\\end{verbatim} %"];
        assert_shows(&compile(&project, engine, "main"), &shown);
    }
}
