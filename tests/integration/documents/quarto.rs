//! Projects whose settings are Quarto's.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{assemble, builder, notation, rebuild};
use crate::harness::{Project, text_of};

/// A book of `a.qmd`, with more lines at the end of its settings.
fn book(settings: &str, text: &str) -> Project {
    let settings = format!("project:\n  type: book\nbook:\n  title: Notes\n  chapters:\n    - a.qmd\n{settings}");
    Project::new().file("_quarto.yml", settings).file("a.qmd", format!("# A\n\n{text}\n"))
}

const CONTENTS: &str = "\
project: { type: book }
book:
  title: 'Notes on *OLS*'
  author: [Ann Ames, { name: { given: Bo, family: Bell } }]
  date: 2024-05-01
  chapters:
    - index.qmd
    - part: First steps
      chapters: [one/index.qmd, '---', { href: two/index.qmd, text: Two }]
    - part: models.qmd
      chapters:
        - three.Rmd
  references: references.qmd
  appendices: [proofs.qmd]
bibliography: [a.bib]
";

fn whole_book() -> Project {
    Project::new()
        .file("_quarto.yml", CONTENTS)
        .file("index.qmd", "# Preface {.unnumbered}\n\n[1](one/index.qmd) [2](two/index.html) [home](/) @k\n")
        .file("one/index.qmd", "# One\n\n[2](../two/index.qmd)\n")
        .file("two/index.qmd", "# Two\n")
        .file("models.qmd", "# Models {#sec-models}\n\nThis part has one chapter.\n")
        .file("three.Rmd", "# Three\n\n@sec-models\n")
        .file("references.qmd", "# References {.unnumbered}\n\n::: {#refs}\n:::\n")
        .file("proofs.qmd", "# Proofs\n")
        .file("a.bib", "@book{k, author = {Kay, K.}, title = {T}, year = 2000}")
}

/// The numbers are those that Quarto 1.9 gives this book.
#[test]
fn a_book_has_its_chapters_parts_and_appendices() {
    let assembled = assemble(&whole_book()).clean();
    let contents = assembled.book.chapters.iter().map(|chapter| {
        let part = chapter.opens_part.as_ref().map(|part| format!("[{}] ", notation::inlines(part)));
        format!("{}{} {}", part.unwrap_or_default(), chapter.number.as_deref().unwrap_or("-"), chapter.stem)
    });
    let expected = "- index, [First steps] 1 one-index, 2 two-index, [Models] - models, 3 three, - references, \
                    [Appendices] A proofs";
    assert_eq!(Vec::from_iter(contents).join(", "), expected);
    assert_eq!(assembled.book.front.names(), ["Ann Ames", "Bo Bell"]);
    assert_eq!(assembled.book.front.date.as_deref(), Some("2024-05-01"));
}

#[test]
fn a_chapter_or_the_settings_stand_for_the_book() {
    let project = whole_book();
    project.run(&["build", "one/index.qmd", "--strict"]).succeeds().says("whole book");
    let page = project.read("_build/index.html");
    for link in ["one-index.html\">1<", "two-index.html\">2<", "index.html\">home<", "models.html\">Models</a></li>"] {
        assert!(page.contains(link), "{link}");
    }
    project.run(&["lock", "_quarto.yml"]).succeeds();
    project.run(&["build", "--locked", "--to", "json"]).succeeds();
    assert!(project.read("repgen.lock").contains("format = 1"));
}

#[test]
fn what_is_ignored_is_said_once() {
    let settings = "  date: today\n  repo-url: x\n  search: true\neditor: visual\nexecute: { freeze: auto }\nmine: 1\n\
                    format:\n  html: { theme: cosmo, toc: true }\n  pdf: { fontsize: large, theme: x }\n  epub: default\n";
    let expected =
        "warning _quarto.yml:8:3 repgen ignores these settings: `repo-url`, `today`, `large`, `theme`, `epub`";
    assert_eq!(assemble(&book(settings, "")).reports, [expected]);
    assemble(&book(&format!("{settings}allow: [unsupported]\n"), "")).clean();
}

#[test]
fn a_mistake_is_reported_where_it_stands_in_the_settings() {
    for (settings, place, message) in [
        ("    - b.qmd\n", "7:7", "no file `b.qmd`"),
        ("    - a.qmd\n", "7:7", "would both become `a.html`"),
        ("    - prat: x\n", "7:7", "expected a file or a part"),
        ("    - b.pdf\n", "7:7", "is not a source file"),
        ("  subtitle: a: b\n", "7:14", "this file is not YAML"),
        ("bibliography: a.bib\n", "7:15", "no file `a.bib`"),
        ("include-in-header:\n  - file: m.tex\n", "8:11", "no file `m.tex`"),
        ("metadata-files: [m.yml]\n", "7:18", "no file `m.yml`"),
    ] {
        book(settings, "@k").build("json").fails().says(&format!("_quarto.yml:{place}")).says(message);
    }
    Project::new().file("_quarto.yml", "project: { type: book }").build("json").fails().says("has no chapters");
    let site = Project::new().file("_quarto.yml", "project: { type: website }").file("a.qmd", "").file("b.qmd", "");
    site.build("json").fails().says("is not a book");
}

#[test]
fn macros_come_from_a_preamble() {
    let preamble = r"\usepackage[margin=1in]{geometry}\usepackage{amsmath,mine}
        \setlength{\parskip}{1em} % \newcommand{\a}{wrong}
        \makeatletter\@ifundefined{Shaded}{}{\renewenvironment{Shaded}{\begin{x}}{\end{x}}}\makeatother
        \newcommand{}{}\let\mathbb\relax\input{tex/more}\AtBeginDocument{\renewcommand{\c}{\mathbb C}}";
    let settings = "allow: [unsupported]\nformat:\n  pdf:\n    include-in-header:\n      - p.tex\n      - text: |\n          \\def\\d{4}\n";
    let project = book(settings, r"$\a\b\c\d$")
        .file("p.tex", preamble)
        .file("mine.sty", r"\newcommand\a{1}")
        .file("tex/more.tex", r"\input{tex/more.tex}\newcommand\b{2}");
    assert_eq!(assemble(&project).clean().text(0), r"Math(12\mathbbC4)");
}

#[test]
fn macros_come_from_the_scripts_of_a_page_and_win() {
    let head = r#"<style>p { width: 50% }</style><script src="katex.js"></script><script>
        window.MathJax = { loader: { load: ['[tex]/x'] }, tex: { macros: {
          a: "\\alpha", // a: "wrong",
          'b': ['#1' + "^#2", 2], /* } */ c: [String.raw`\bar{#1}`, 1, "x"],
        }, tags: "ams" } };
        MathJax.Hub.Config({ TeX: { Macros: { d: ["\\delta"] } } });</script>
        <div hidden>\(\newcommand{\f}{6}\)</div>"#;
    let settings =
        "allow: [unsupported]\nformat:\n  html: { include-in-header: h.html }\n  pdf: { header-includes: \\def\\a+ }\n";
    let project = book(settings, r"$\a\b12\c\d\e5\f$")
        .file("h.html", head)
        .file("katex.js", r##"const macros = { "\\e": "[#1]" };"##);
    assert_eq!(assemble(&project).clean().text(0), r"Math(\alpha1^2\bar{x}\delta[5]6)");
}

#[test]
fn chapters_inherit_what_hides_their_content() {
    let text = "```{r}\nsecret()\n```\n\n::: {.content-hidden unless-meta=\"key\"}\nanswer\n:::\n\n{{< meta term >}}\n";
    let project = book("    - sub/b.qmd\nexecute: { echo: false }\nkey: false\nterm: autumn\n", text)
        .file("sub/b.qmd", format!("---\nterm: spring\n---\n\n# B\n\n{text}"))
        .file("sub/_metadata.yml", "execute: { echo: true }\nkey: true\n");
    project.build("html").succeeds();
    for (page, shown) in [("a", [false, false, true, false]), ("b", [true, true, false, true])] {
        let page = text_of(&project.read(&format!("_build/{page}.html")));
        assert_eq!(["secret", "answer", "autumn", "spring"].map(|word| page.contains(word)), shown);
    }
}

#[test]
fn a_profile_has_a_file_of_its_own_and_may_be_the_default() {
    let text = "::: {.content-hidden when-profile=\"student\"}\nanswer\n:::\n";
    let project = book("profile: { group: [[student, teacher]] }\n", text)
        .file("_quarto-teacher.yml", "book:\n  chapters: [a.qmd, b.qmd]\n")
        .file("b.qmd", "# B\n");
    project.build("html").succeeds();
    assert!(!project.read("_build/a.html").contains("answer") && !project.path("_build/b.html").exists());
    project.run(&["build", "--to", "html", "--profile", "teacher"]).succeeds();
    assert!(project.read("_build-teacher/a.html").contains("answer") && project.path("_build-teacher/b.html").exists());
}

#[test]
fn a_lone_file_inherits_every_setting_and_a_manuscript_is_its_article() {
    let project = Project::new()
        .file("_quarto.yml", "project: { type: manuscript }\nauthor: Ann Ames\nlang: de\nbibliography: a.bib\n")
        .file("a.bib", "@book{k, author = {Kay, K.}, title = {T}, year = 2000}")
        .file("index.qmd", "---\nlang: fr\n---\n\n@k\n")
        .file("notes/n.qmd", "@k\n")
        .file("other.qmd", "");
    let book = assemble(&project).clean().book;
    assert_eq!((book.is_article, &*book.lang, book.front.names()), (true, "fr", vec!["Ann Ames"]));
    project.run(&["build", "notes/n.qmd", "--root", ".", "--to", "html"]).succeeds();
    assert!(text_of(&project.read("notes/_build/n.html")).contains("Kay (2000)"));
}

#[test]
fn a_watcher_sees_each_file_of_the_settings_change_or_come() {
    let project = book("term: autumn\n", "{{< meta term >}} `{{< var x >}}`");
    let mut builder = builder(&project);
    assert_eq!(rebuild(&mut builder).text(0), "autumn Code({{< var x >}})");
    for (file, text, expected) in [
        ("_variables.yml", "x: 1", "autumn Code(1)"),
        ("_quarto.yml", "book: { chapters: [a.qmd] }\nterm: spring\n", "spring Code(1)"),
        ("_metadata.yml", "term: winter", "winter Code(1)"),
        ("repgen.toml", "chapters = ['a.qmd']", "Code(1)"),
    ] {
        project.write(file, text);
        assert_eq!(builder.inputs.first_change().unwrap().as_str(), file);
        assert_eq!(rebuild(&mut builder).text(0), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_header_keeps_a_last_definition_from_being_read(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "macros: {", "}", "[", "]", "\"", "'", "\\", "é", "+", ",", "a:", "/*", "//", "String.raw`", "\\def", "\\let",
            "\\newcommand", "\\input", "{", "src=\"a.js\"", "#1", "%", "\n",
        ]), 0..20)
    ) {
        let mut macros = repgen::math::Macros::default();
        macros.define_from_header(&pieces.concat(), &mut |_| Some(pieces.concat().into()));
        macros.define_from_header(r"\def\last{1}", &mut |_| None);
        prop_assert!(repgen::math::prepare(r"\last", repgen::diagnostic::Span::NOWHERE, false, &mut macros).is_ok());
    }
}
