//! The files of `tex/`, as their editor reads them.

use super::{BOOK, PAPER, assert_has, built};
use crate::harness::{Project, files_below};

fn main_of(source: &str) -> String {
    built(Project::chapter(source)).read("_build/tex/main.tex")
}

#[test]
fn a_paper_is_a_folder_whose_bytes_repeat_and_that_keeps_no_secret() {
    let [files, again] = [(); 2].map(|()| files_below(&built(Project::copy_of(PAPER)).path("_build/tex")));
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(
        names.join(" "),
        "characters.tex figures/characters.pdf figures/fig-scatter.pdf main.tex references.bib references.bst \
         tables/tbl-m.tex tables/tbl-more.tex tables/tbl-rows.tex values.tex"
    );
    assert!(files == again);
    for (name, bytes) in &files {
        assert!(!String::from_utf8_lossy(bytes).to_lowercase().contains("secret"), "{name}");
        assert_eq!(name.ends_with(".pdf"), bytes.starts_with(b"%PDF-1.5"), "{name}");
    }
}

#[test]
fn it_is_not_made_by_default() {
    let project = Project::chapter("Words");
    project.run(&["build", "chapter.md"]).succeeds();
    assert!(!project.path("_build/tex").exists());
}

#[test]
fn references_and_citations_are_commands() {
    let main = built(Project::copy_of(PAPER)).read("_build/tex/main.tex");
    assert_has(&main, &["Section~\\ref{sec-model}; Table~\\ref{tbl-m}", "\\eqref{eq-first}", "\\input{tables/tbl-m}"]);
    assert_has(&main, &["K04 \\citet{ames:a} K05 \\citep[3]{ames:b} K06 \\citep[see][chap. 2]{three,five}"]);
    assert_has(&main, &["K08 \\citet[33]{three} K09 \\citeyearpar{five}", "\\newtheorem{lemma}{Lemma}", "\\appendix"]);
    // The web alone shows Equation 2 and Table 1.
    assert_has(&main, &["\\setcounter{equation}{2}", "\\setcounter{table}{1}", "\\thetable{A\\arabic{table}}"]);
}

#[test]
fn formulas_and_macros_keep_their_spelling() {
    let main = built(Project::copy_of(PAPER)).read("_build/tex/main.tex");
    assert_has(&main, &["\\newcommand{\\E}{\\mathbb{E}}", "\\DeclareMathOperator*{\\amin}{arg\\,min}"]);
    assert_has(
        &main,
        &["\\begin{equation}\\label{eq-ols}\n\\hat\\beta = \\amin_b \\sum_i (y_i - b x_i)^2\n\\end{equation}"],
    );
    assert_has(&main, &["a &= b \\label{eq-first} \\\\\n  &= c \\notag \\\\[2pt]", "\\text{course\\_eval é}"]);
    // LaTeX needs its own `\v` for Č.
    assert_has(&main, &["$\\E[y \\mid x] = \\alpha + \\myv{x}'\\beta \\in \\R$", "\\providecommand{\\argmax}"]);
}

#[test]
fn a_book_has_a_file_for_each_chapter_and_a_name_for_each_meaning_of_a_macro() {
    let project = built(Project::copy_of(BOOK));
    let read = |name: &str| project.read(&format!("_build/tex/{name}.tex"));
    assert_has(&read("main"), &["{report}", "\\part*{First part}", "\\input{chapters/one}\n\\input{chapters/two}"]);
    assert_has(
        &read("main"),
        &["\\newcommand{\\f}{g}\n\\newcommand{\\myf}{h}", "\\newtheorem{theorem}{Satz}[chapter]"],
    );
    assert_has(&read("chapters/one"), &["\\chapter{One}", "$\\f$\\setcounter{footnote}{1}\\footnote{Second note.}"]);
    assert_has(&read("chapters/two"), &["$\\myf$", "Abschnitt~\\ref{sec-later}"]);
}

#[test]
fn what_only_a_key_shows_leaves_the_other_numbers_alone() {
    let only = "::: {.content-visible when-profile=key}\n## Answer\n\n$$ a $$ {#eq-a}\n:::\n";
    let source = format!("# One\n\n## Task\n\n{only}\n## Next\n\n$$ b $$ {{#eq-b}}\n");
    let project = Project::new().file("repgen.toml", "chapters = ['a.md']\n[profiles.key]").file("a.md", source);
    project.run(&["build", "--to", "tex", "--profile", "key"]).succeeds();
    let chapter = project.read("_build-key/tex/chapters/a.tex");
    assert_has(
        &chapter,
        &["\\thesection{\\thechapter.S\\arabic{section}}%\n\\setcounter{section}{0}%\n\\section{Answer}"],
    );
    assert_has(&chapter, &["\\thesection{\\thechapter.\\arabic{section}}%\n\\section{Next}"]);
    assert_has(&chapter, &["\\theequation{\\thechapter.\\arabic{equation}}%\n\\setcounter{equation}{0}"]);
}

#[test]
fn the_preamble_has_only_the_packages_that_are_used() {
    let packages = |source: &str| {
        let main = main_of(source);
        let lines = main.lines().filter(|line| line.starts_with("\\usepackage"));
        lines.map(|line| line.rsplit(['{', '}']).nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(packages("Words and $x$."), "iftex lmodern geometry");
    assert_eq!(packages("$\\mathbb{R} \\bm{x}$\n\n| A |\n|---|\n| b |"), "iftex lmodern geometry amssymb bm booktabs");
}

#[test]
fn the_page_and_the_title_follow_the_front_matter() {
    let front = "title: T\nauthor: [{ name: Ann Ames, affiliations: [R&D] }]\nthanks: Funded.\n";
    let settings = "fontsize: 12pt\nlinestretch: 1.5\nmargin: 1.25in\nline-numbers: true\npapersize: letter\n";
    let main = main_of(&format!("---\n{front}{settings}---\nWords"));
    assert_has(&main, &["[12pt]{article}", "[letterpaper,margin=1.25in]", "\\setstretch{1.5}", "\\linenumbers"]);
    assert_has(&main, &["\\title{T\\thanks{Funded.}}", "\\author{Ann Ames\\thanks{R\\&D.}}"]);
    let main = main_of(&format!("---\n{front}anonymous: true\n---\nWords"));
    assert!(!main.contains("Ames") && !main.contains("thanks"), "{main}");
}

#[test]
fn each_value_has_a_macro_that_no_other_can_take() {
    let values = built(Project::copy_of(PAPER)).read("_build/tex/values.tex");
    assert_has(&values, &["\\newcommand{\\valAlpha}{0.25} % alpha", "{50\\% of a\\_b}} % label", "\\valBetaOneA}"]);
    assert_has(&values, &["\\newcommand{\\valBetaOneB}{\\ensuremath{-}1{,}234{,}567} % beta1"]);

    let chapter = |value: u8| format!("```{{compute}}\nvalues:\n  n: {value}\n```\n");
    let hidden = "::: {.hidden}\n```{compute}\nvalues:\n  secret: 3\n```\n:::\n";
    let project = Project::new().file("repgen.toml", "chapters = ['a.md', 'b.md']");
    let values =
        built(project.file("a.md", chapter(1)).file("b.md", chapter(2) + hidden)).read("_build/tex/values.tex");
    assert_has(&values, &["{\\valAN}{1}", "{\\valBN}{2}"]);
    assert_eq!(values.matches("\\newcommand").count(), 2);
}

#[test]
fn the_entries_have_their_fields_as_text() {
    let bib = built(Project::copy_of(PAPER)).read("_build/tex/references.bib");
    assert_eq!(bib.matches("\n@").count(), 6);
    assert_has(&bib, &["title = {Zebras and {OLS} at 100\\% of $\\beta$}", "journal = {Journal of Examples}"]);
    assert_has(&bib, &["title = {Apples \\& ", "@misc{five,", "year = {2010}", "natbib = {{Ames}(2001b)}"]);
}

#[test]
fn an_entry_from_csl_json_becomes_bibtex() {
    let works = r#"[{"id": "a", "type": "book", "title": "R&D at 5%", "author": [{"family": "Ames", "given": "Ann"}],
        "issued": {"date-parts": [[2001]]}}]"#;
    let project = built(Project::chapter("---\nbibliography: w.json\n---\n\n@a").file("w.json", works));
    assert_has(&project.read("_build/tex/references.bib"), &["@book{a,", "R\\&D", "natbib = {{Ames}(2001)}"]);
    assert_has(&project.read("_build/tex/main.tex"), &["\\citet{a}"]);
}

#[test]
fn conditions_and_raw_blocks_choose_what_latex_gets() {
    let only = |format: &str| format!("[for-{format}]{{.content-visible when-format={format}}}\n\n");
    let main = main_of(&["tex", "latex", "pdf", "typst", "html"].map(only).concat());
    assert_has(&main, &["for-tex\n\nfor-latex\n\nfor-pdf\n\n\\end{document}"]);

    let project =
        Project::chapter("\\newcommand{\\E}{e}\n\n```{=latex}\n\\fbox{$\\E$}\n```\n\n```{=typst}\n#v(1em)\n```\n");
    assert!(!project.build("tex").succeeds().stderr.contains("warning"));
    assert_has(&project.read("_build/tex/main.tex"), &["\\providecommand{\\E}{e}%\n\\fbox{$\\E$}\n\n\\end{document}"]);
    project.build("html,tex").succeeds().says("is left out");
}

#[test]
fn what_latex_cannot_have_is_said() {
    Project::chapter("$x^a^b$").build("tex").fails().says("double superscript").says("chapter.md:1");
    Project::chapter("$\\blueA{x}$").build("tex").succeeds().says("LaTeX has no `\\blueA`");
    Project::chapter("中").build("tex").succeeds().says("U+4E2D");
    Project::chapter("![](a.svg)").file("a.svg", "<svg").build("tex").fails().says("chapter.md:1");
    Project::chapter("---\nformat: revealjs\n---\n## A").build("tex").succeeds().says("a deck has no LaTeX form");
}
