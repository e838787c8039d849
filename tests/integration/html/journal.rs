use super::{DOT, assert_has, book, built};
use crate::harness::{Project, text_of};

/// Cells full of other languages' syntax, and each as LaTeX must have it.
const CELLS: [(&str, &str); 9] = [
    ("<script>f(\"&amp;\")</script>", r"\textless{}script\textgreater{}f(\texttt{\char34}\&amp;"),
    ("#let x = $a_b$", r"\#let x = \$a\_b\$"),
    (r"\input{x} 5% ^^M ~", r"\textbackslash{}input\{x\} 5\% \textasciicircum{}\textasciicircum{}M \textasciitilde{}"),
    ("*a* `b` a|b --- @c", r"{}*a* \textasciigrave{}b\textasciigrave{} a\textbar{}b -{}-{}- @c"),
    ("[2cm](x) {{ page }}", r"{}[2cm](x) \{\{ page \}\}"),
    ("=SUM(A1,A2)", "=SUM(A1,A2)"),
    ("+A1", "+A1"),
    ("-2+A1", "-2+A1"),
    ("@SUM(A1)", "@SUM(A1)"),
];

fn awkward_table() -> Project {
    let rows: String = CELLS.iter().map(|(cell, _)| format!("\"{}\",-1.5\n", cell.replace('"', "\"\""))).collect();
    let source = "```{data cells}\nfile: cells.csv\n```\n\n```{summary}\nhead: 9\nlabel: tbl-cells\n```\n";
    built(Project::chapter(source).file("cells.csv", format!("<b>name</b>,value\n{rows}")))
}

fn records(project: &Project, name: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(project.path(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn text_from_data_stays_literal_in_the_page_and_the_search_index() {
    let project = awkward_table();
    let page = project.read("_build/chapter.html");
    assert_has(&text_of(&page), &CELLS.map(|(cell, _)| cell));
    assert!(!page.contains("<script>f") && !page.contains("<b>"));
    assert!(!project.read("_build/assets/search/chapter.js").contains('<'));
}

#[test]
fn text_from_data_stays_literal_in_latex() {
    assert_has(&awkward_table().read("_build/tables/tbl-cells.tex"), &CELLS.map(|(_, tex)| tex));
}

#[test]
fn a_spreadsheet_gets_numbers_as_numbers_and_no_formulas() {
    let records = records(&awkward_table(), "_build/tables/tbl-cells.csv");
    assert_eq!(records.len(), CELLS.len() + 1);
    for (position, (record, (cell, _))) in records[1..].iter().zip(CELLS).enumerate() {
        let [.., text, number] = &record[..] else { panic!("{record:?}") };
        assert_eq!(*text, if position < 5 { cell.to_owned() } else { format!("'{cell}") });
        assert_eq!(number.parse(), Ok(-1.5));
    }
}

#[test]
fn a_regression_table_has_booktabs_rules_spanning_heads_and_notes() {
    let project = built(book());
    let tex = project.read("_build/tables/tbl-solow.tex");
    assert_has(&tex, &["\\caption{Income in 1985, with and without schooling}\n\\label{tbl-solow}", "\\toprule"]);
    assert_has(&tex, &["\\multicolumn{2}{c}{Non-oil}", "\\cmidrule(lr){2-3}", "\\bottomrule", "\\footnotesize"]);
    assert!(tex.is_ascii() && tex.matches('{').count() == tex.matches('}').count(), "{tex}");
    // Mankiw, Romer and Weil (1992), Table I: 1.42 on saving, in a sample of 98.
    assert_has(&tex, &["1.42", "$-$", "98"]);
    let records = records(&project, "_build/tables/tbl-solow.csv");
    assert_eq!(records[1], ["", "Non-oil", "", "Intermediate", "", "OECD", ""]);
    assert!(records.iter().any(|record| record[1].starts_with("1.42")));
}

#[test]
fn only_labelled_tables_and_figures_get_files() {
    let source = "![A dot](dot.svg){#fig-dot}\n\n\
        | A |\n|---|\n| no label |\n\n::: {#tbl-wrapped}\n| $x^2$ |\n|---|\n| *one* |\n\nA caption\n:::\n";
    let project = built(Project::chapter(source).file("dot.svg", DOT));
    assert_eq!(project.read("_build/figures/fig-dot.svg"), DOT);
    assert_has(&project.read("_build/tables/tbl-wrapped.tex"), &["\\caption{A caption}", "$x^2$", "\\emph{one}"]);
    assert_eq!(project.path("_build/tables").read_dir().unwrap().count(), 2);
}
