//! Articles: the title block, appendices, several files, and where floats go.

use repgen::book::tree::{Margins, NodeKind};

use super::notation::inlines;
use super::{Assembled, PICTURE, article, assemble, book, builder, rebuild, spells};
use crate::harness::{Project, files_below};

const WORKS: &str = "@book{k, author = {Keynes, J. M.}, title = {Probability}, year = {1921}}";

fn front(yaml: &str) -> Assembled {
    assemble(&article(&format!("---\n{yaml}\n---\n\nText.\n")))
}

fn credits(assembled: Assembled) -> Vec<String> {
    let authors = assembled.clean().book.front.authors;
    authors.iter().map(|author| format!("{}: {}", author.name, inlines(&author.footnote()))).collect()
}

fn paper(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new().file("a.svg", PICTURE).file("works.bib", WORKS);
    files.iter().for_each(|(name, text)| project.write(name, text));
    project.file("repgen.toml", format!("type = 'article'\nbibliography = 'works.bib'\n{settings}"))
}

#[test]
fn affiliations_come_in_each_of_quartos_spellings() {
    for yaml in [
        "author: {name: Ann, affiliation: 'Physics, North'}",
        "authors: [{name: Ann, affiliations: [{name: North, department: Physics}]}]",
        "author: [{name: Ann, affiliations: [{ref: n}]}]\naffiliations: [{id: n, name: 'Physics, North'}]",
        "author: [{name: Ann, affiliation: 2}]\naffiliation: [{id: 1, name: South}, {id: 2, name: 'Physics, North'}]",
        "author: Ann\ninstitute: Physics, North",
        "author: 'Ann^[Physics, North.]'",
        r"author: Ann\thanks{Physics, North.}",
    ] {
        assert_eq!(credits(front(yaml)), ["Ann: Physics, North."], "{yaml}");
    }
    assert_eq!(credits(front("author: Ann\nemail: a@b.org")), ["Ann: [a@b.org→mailto:a@b.org]."]);
    let shared = "author:\n- {name: Ann, affiliations: [{id: n, name: North}, South], email: a@b.org, corresponding: true}\n\
        - {name: Bo, affiliations: {ref: n}, orcid: 'https://orcid.org/0000-0002-1825-0097', note: On *leave*.}";
    let expected = [
        "Ann: North; South, [a@b.org→mailto:a@b.org]. Corresponding author.",
        "Bo: North, [ORCID 0000-0002-1825-0097→https://orcid.org/0000-0002-1825-0097]. On Emphasis(leave).",
    ];
    assert_eq!(credits(front(shared)), expected);
}

#[test]
fn the_projects_settings_have_the_same_shapes_and_win() {
    let settings = "chapters = ['p.md']\nthanks = 'To *all*'\njel = 'C1, C2'\nabstract = \"One.\\n\\nTwo.\"\nfontsize = 12\n\
        line_numbers = true\nmargin.left = '2in'\n[[authors]]\nname = 'Ann'\naffiliations = [{ name = 'North' }]\n";
    let source = "---\ntitle: T\nauthor: Bo\nkeywords: [a, 'b, c']\nfontsize: 10pt\nmargin: 1in\n---\n\nText.\n";
    let assembled = assemble(&paper(settings, &[("p.md", source)]));
    let (front, layout) = (&assembled.book.front, assembled.book.layout);
    assert_eq!((inlines(&front.title), inlines(&front.thanks)), ("T".into(), "To Emphasis(all)".into()));
    let subjects = [("Keywords:".into(), "a; b, c".into()), ("JEL codes:".into(), "C1, C2".into())];
    assert_eq!((front.subjects(&assembled.book.words), front.summary.len()), (subjects.to_vec(), 2));
    assert_eq!((layout.font_size, layout.line_numbers), (Some(12.0), true));
    assert_eq!((layout.margins.left, layout.margins.top), (Some(144.0), Some(72.0)));
    assert_eq!(credits(assembled), ["Ann: North."]);
}

#[test]
fn margins_come_in_each_spelling() {
    let expected = Margins { top: Some(72.0), right: Some(72.0), bottom: Some(72.0), left: Some(36.0) };
    for yaml in [
        "margin: {left: 36pt, x: 1in, y: 72pt}",
        "geometry: margin=1in, left=0.5in",
        "format: {pdf: {geometry: [margin=1in, lmargin=0.5in, heightrounded]}}",
        "margin: 1in\nmargin-left: 0.5in",
    ] {
        assert_eq!(front(yaml).clean().book.layout.margins, expected, "{yaml}");
    }
}

#[test]
fn a_bad_value_is_reported_where_it_stands() {
    for (yaml, report) in [
        ("fontsize: huge", "error chapter.md:2:11 expected a size"),
        ("linestretch: 0", "error chapter.md:2:14 expected a number from"),
        ("linestretch: NaN", "error chapter.md:2:14 expected a number from"),
        ("margin: 1", "error chapter.md:2:9 expected a length"),
        ("margin: 4in", "error chapter.md:2:9 these margins leave"),
        ("margin: {side: 1in}", "error chapter.md:2:10 a page has no side `side`"),
        ("geometry: landscape", "warning chapter.md:2:11 the geometry `landscape`"),
        ("floats: top", "error chapter.md:2:9 `floats` cannot be `top`"),
        ("anonymous: maybe", "error chapter.md:2:12 expected `true` or `false`"),
        ("keywords: [a, {b: c}]", "error chapter.md:2:16 expected text"),
        ("author: {email: a@b.org}", "error chapter.md:2:10 this author has no `name`"),
        ("author: {name: A, orcid: 12}", "error chapter.md:2:26 `12` is not an ORCID iD"),
        ("author: {name: A, afiliation: B}", "warning chapter.md:2:19 an author's `afiliation`"),
        ("author: {name: A, affiliation: {ref: x}}", "error chapter.md:2:38 no affiliation has the id `x`"),
        ("paper: letter", "warning chapter.md:2:1 `paper` has no effect"),
        ("format: {html: {fontsize: 1em}}", "warning chapter.md:2:17 `fontsize` has no effect"),
    ] {
        front(yaml).reports(&[report]);
    }
    assemble(&book("floats = 'top'", &["# A"])).reports(&["error repgen.toml:3:10 `floats` cannot be"]);
    assemble(&book("", &["---\nfloats: end\n---\n# A\n\n## B {.appendix}"]))
        .reports(&["warning c1.md:2:9 one file of a project", "warning c1.md:6:1 the class `appendix`"]);
    assemble(&book("", &["---\npapersize: letter\n---\n# A"])).reports(&["warning c1.md:2:12 one file of a project"]);
    assemble(&book("", &["---\nfonts: [Noto.otf]\n---\n# A"])).reports(&["warning c1.md:2:1 `fonts`"]);
    assemble(&book("paper = 'letter'", &["---\npapersize: letter\npaper: Card (1995)\n---\n# A"])).clean();
    book("type = 'artcle'", &["# A"]).run(&["build"]).fails().says("repgen.toml:3:9").says("`book` or `article`");
}

#[test]
fn appendices_count_from_a1() {
    spells(&[
        (
            "## M\n\n![a](a.svg){#fig-a}\n\n@sec-p @fig-c\n\n# P {#sec-p .appendix}\n\n## Q\n\n![b](a.svg){#fig-b}\n\n\
             $$x$$ {#eq-x}\n\n# R\n\n![c](a.svg){#fig-c}\n\n::: {#lem-l}\nL\n:::\n\n# S {-}",
            "H1(1 M #m) / Float(Figure 1 a: files/a.svg) / [Appendix A→#sec-p] [Figure B1→#fig-c] / H1(A P #sec-p) / \
             H2(A.1 Q #q) / Float(Figure A1 b: files/a.svg) / Display(x)(A1) / H1(B R #r) / \
             Float(Figure B1 c: files/a.svg) / Lemma B1(L) / H1(S #s)",
        ),
        (
            "## M\n\n### P {.appendix}\n\n### Online appendix",
            "H1(M #m) / H1(Appendix A. P #p) / H1(Online appendix #online-appendix)",
        ),
    ]);
}

#[test]
fn references_come_before_the_appendices_unless_placed() {
    let text = |source: &str| assemble(&paper("chapters = ['p.md']\ntitle = 'T'", &[("p.md", source)])).clean().text(0);
    let files = [("p.md", "[-@k]"), ("r.md", "---\ntitle: References\n---\n")];
    let apart = assemble(&paper("chapters = ['p.md', 'r.md']", &files)).clean().text(0);
    assert_eq!(apart, "(1921) / H1(References #references) / Works(k)");
    assert_eq!(
        text("# Literature\n\n[-@k]\n\n{{< pagebreak >}}\n\n# P {.appendix}"),
        "H1(1 Literature #literature) / (1921) / H1(References #references) / Works(k) / PageBreak / H1(A P #p)"
    );
    assert_eq!(
        text("[-@k]\n\n# Bibliography\n\n# P {.appendix}"),
        "(1921) / H1(Bibliography #bibliography) / Works(k) / H1(A P #p)"
    );
    assert_eq!(
        text("# P {.appendix}\n\n[-@k]\n\n# References"),
        "H1(A P #p) / (1921) / H1(References #references) / Works(k)"
    );
}

#[test]
fn several_files_run_on_as_one_text() {
    let files = [
        ("p.md", "---\ntitle: T\n---\n# Data\n\n![a](a.svg){#fig-a}\n\nx^[one] [see](r.md#data-1)"),
        (
            "q.md",
            "# Data\n\n```{compute}\nvalues:\n  two: 1 + 1\nshow: none\n```\n\n![b](a.svg){#fig-b}\n\n`= two`^[two]",
        ),
        ("r.md", "---\ntitle: Proofs\n---\n![c](a.svg){#fig-c}\n\n@fig-b"),
    ];
    let project = paper("chapters = ['p.md', 'q.md']\nappendices = ['r.md']", &files);
    let mut builder = builder(&project);
    let assembled = rebuild(&mut builder).clean();
    let expected = "H1(1 Data #data) / Float(Figure 1 a: files/a.svg) / xNote1(one) [see→p#data-1] / H1(2 Data #data-1) / \
        Float(Figure 2 b: files/a.svg) / 2Note2(two) / H1(A Proofs #proofs) / Float(Figure A1 c: files/a.svg) / [Figure 2→p#fig-b]";
    assert_eq!((assembled.book.chapters.len(), assembled.text(0).as_str()), (1, expected));
    project.write("q.md", files[1].1.replace("1 + 1", "1 + 20"));
    assert!(rebuild(&mut builder).text(0).contains("21Note2"));
}

const FLOATS: &str = "![a](a.svg){#fig-a}\n\n| h |\n|---|\n| c |\n\n: t {#tbl-t}\n\n![plain](a.svg)\n\n\
    ::: {.callout-note}\n![b](a.svg){#fig-b}\n:::\n";

#[test]
fn only_numbered_floats_in_the_open_text_move() {
    let floating = |yaml: &str| -> Vec<bool> {
        let book = assemble(&article(&format!("---\n{yaml}\n---\n{FLOATS}"))).clean().book;
        let kinds = book.chapters[0].body.iter().map(|node| match &node.kind {
            NodeKind::Callout { body, .. } => &body[0].kind,
            kind => kind,
        });
        kinds.map(|kind| matches!(kind, NodeKind::Float(float) if float.may_float)).collect()
    };
    assert_eq!(floating("lang: en"), [true, true, false, false]);
    assert_eq!(floating("floats: here"), [false; 4]);
    spells(&[(
        &format!("---\nfloats: end\n---\n{FLOATS}"),
        "Div.center([[Figure 1 about here]→#fig-a]) / Div.center([[Table 1 about here]→#tbl-t]) / Float(plain: files/a.svg) / \
         Note(Note: Float(Figure 2 b: files/a.svg)) / PageBreak / H1(Tables and figures #tables-and-figures) / \
         Float(Table 1 t: h; c) / PageBreak / Float(Figure 1 a: files/a.svg)",
    )]);
}

#[test]
fn the_starter_has_a_signed_and_an_anonymous_version() {
    let project = Project::new();
    project.run(&["new", ".", "--paper"]).succeeds();
    project.run(&["build", "--strict"]).succeeds();
    project.run(&["build", "--strict", "--profile", "review"]).succeeds();
    let [signed, blind] = ["_build", "_build-review"].map(|folder| project.read(&format!("{folder}/paper.html")));
    assert!(signed.contains("Your university") && signed.contains("Table A1") && !signed.contains("about here"));
    assert!(
        !blind.contains("Your ") && blind.contains("[Table 1 about here]") && blind.contains("[Table A1 about here]")
    );
}

#[test]
fn an_anonymous_paper_names_nobody_in_any_file() {
    let source = "---\ntitle: T^[Secret grant]\nauthor: [{name: Secret Ann, affiliation: Secret U, email: secret@b.org}]\n\
        thanks: Secret friends\n---\n\n{{< meta title >}} by {{< meta author >}} of {{< meta author.1.affiliation >}}.\n\n\
        ::: {.content-hidden when-meta=\"anonymous\"}\nSecret help.\n:::\n";
    let telling = |is_anonymous: bool| -> Vec<String> {
        let settings = format!("chapters = ['p.md']\nprovenance = true\nanonymous = {is_anonymous}");
        let project = paper(&settings, &[("p.md", source)]);
        project.run(&["build", "--strict"]).succeeds();
        let tells = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_lowercase().contains("secret");
        files_below(&project.path("_build"))
            .into_iter()
            .filter(|(_, bytes)| tells(bytes))
            .map(|(name, _)| name)
            .collect()
    };
    let signed = telling(false);
    assert!(signed.contains(&"p.html".into()) && signed.contains(&"project.pdf".into()), "{signed:?}");
    assert_eq!(telling(true), [""; 0]);
}
