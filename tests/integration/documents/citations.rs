//! The expected Chicago text is that of Pandoc's citeproc.

use super::notation::{inlines, keys};
use super::{Assembled, article, assemble, book, builder, rebuild};
use crate::harness::Project;
use repgen::book::tree::{Inline, NodeKind, Style};

pub const WORKS: &str = r#"
@string{j = "Journal of Tests"}
% @article{commented, out}
@article{ab, author = {Ames, Ann and Bell, Bo}, title = {On means}, journal = j, year = 2005, volume = 2, pages = {1--9}}
@book{ab2, author = {Ames, Ann and Bell, Bo}, title = {Variances}, publisher = {Press}, year = {2005}}
@techreport{c, author = {Cole, Cy and others}, title = {On \emph{slopes}}, institution = {The Bureau}, year = {forthcoming}}
@incollection{d, author = {D{\"u}rr, Di}, title = {Ranks}, booktitle = {Handbook}, publisher = {Press}, year = 1995}
@article{broken, title = {Never closed, year = 2000
@phdthesis{e, author = {Eck, Ed}, title = {Essays}, school = {The Institute}, year = 2001}
"#;

fn cite(settings: &str, text: &str) -> Assembled {
    assemble(&article(&format!("---\nbibliography: r.bib\n{settings}\n---\n{text}")).file("r.bib", WORKS))
}

fn first_paragraph(settings: &str, text: &str) -> String {
    cite(settings, text).clean().text(0).split(" / H1").next().unwrap().into()
}

#[test]
fn every_form_of_citation_is_pandocs() {
    for (source, expected) in [
        ("@ab says", "Ames and Bell (2005) says"),
        ("@ab [p. 3; @d]", "Ames and Bell (2005, 3; Dürr 1995)"),
        ("[-@ab, 12]", "(2005, 12)"),
        (
            "[see @d, pp. 3-5, and *passim*; also @e, chap. 1]",
            "(see Dürr 1995, 3–5, and Emphasis(passim); also Eck 2001, chap. 1)",
        ),
        ("[@ab; @ab2]", "(Ames and Bell 2005a, 2005b)"),
        ("@ab2 and @ab", "Ames and Bell (2005b) and Ames and Bell (2005a)"),
        ("[@e; @d] [@ab; @ab2; @d]", "(Eck 2001; Dürr 1995) (Ames and Bell 2005a, 2005b; Dürr 1995)"),
        ("[@c] [@{d}, Table I].", "(Cole et al. forthcoming) (Dürr 1995, Table I)."),
    ] {
        assert_eq!(first_paragraph("", source), expected);
    }
}

#[test]
fn the_bibliography_prints_what_the_entries_say() {
    let assembled = cite("nocite: '@c, @d, @e'", "@ab").clean();
    assert_eq!(assembled.text(0), "Ames and Bell (2005) / H1(References #references) / Works(ab c d e)");
    let NodeKind::Bibliography(works) = &assembled.book.chapters[0].body[2].kind else { panic!() };
    let works: Vec<String> = works.iter().map(|work| inlines(&work.text)).collect();
    assert_eq!(works[0], "Ames, Ann, and Bo Bell. 2005. “On Means.” Emphasis(Journal of Tests) 2: 1–9.");
    assert!(works[1].ends_with(" The Bureau.") && works[3].ends_with(" The Institute."), "{works:?}");
    assert_eq!(works[2], "Dürr, Di. 1995. “Ranks.” In Emphasis(Handbook). Press.");
}

#[test]
fn other_styles_number_or_make_footnotes() {
    assert_eq!(first_paragraph("csl: ieee", "[@e] and @d, not [@e, p. 2]"), "[1] and Dürr [2], not [1, p. 2]");
    assert_eq!(first_paragraph("csl: apa", "[@ab] and @d"), "(Ames & Bell, 2005) and Dürr (1995)");
    assert_eq!(first_paragraph("csl: mla", "@d and @e [p. 2]"), "Dürr and Eck (2)");
    let noted = first_paragraph("csl: chicago-notes", "So [@ab2]. Then");
    assert!(noted.starts_with("So.Note1(Ann Ames and Bo Bell, ") && noted.ends_with(" Then"), "{noted}");
}

#[test]
fn a_csl_file_is_read() {
    let style = r#"<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
        <info><title>Titles</title><id>titles</id><updated>2020-01-01T00:00:00+00:00</updated></info>
        <citation><layout prefix="«" suffix="»"><text variable="title"/></layout></citation></style>"#;
    let project = article("---\nbibliography: r.bib\ncsl: t.csl\n---\n[@e]").file("r.bib", WORKS).file("t.csl", style);
    assert_eq!(assemble(&project).clean().text(0), "«Essays»");
    project.write("t.csl", "<style>");
    assemble(&project).reports(&["error chapter.md:3:6 this file is not a CSL style"]);
}

/// Italics are between asterisks.
fn starred(text: &[Inline]) -> String {
    let piece = |inline: &Inline| match inline {
        Inline::Styled(Style::Emphasis, inner) => format!("*{}*", starred(inner)),
        Inline::Styled(_, inner) | Inline::Link(_, inner) => starred(inner),
        other => inlines(std::slice::from_ref(other)),
    };
    text.iter().map(piece).collect::<String>().replace("**", "")
}

/// The works are made up. Each text file is what Pandoc 3.12 prints for `cites.md`, a line a paragraph or entry.
#[test]
fn varied_works_are_cited_and_listed_as_by_pandoc() {
    for style in ["chicago-author-date", "apa"] {
        let project = Project::copy_of("tests/fixtures/citations");
        project.write(
            "chapter.md",
            format!("---\nbibliography: works.bib\ncsl: {style}\n---\n{}", project.read("cites.md")),
        );
        let assembled = assemble(&project).clean();
        let lines = assembled.book.chapters[0].body.iter().flat_map(|node| match &node.kind {
            NodeKind::Paragraph(text) => vec![starred(text)],
            NodeKind::Bibliography(works) => works.iter().map(|work| starred(&work.text)).collect(),
            _ => Vec::new(),
        });
        let (lines, expected) = (lines.collect::<Vec<_>>(), project.read(&format!("{style}.txt")));
        lines.iter().zip(expected.lines()).for_each(|(line, expected)| assert_eq!(line, expected));
        assert_eq!(lines.len(), expected.lines().count());
    }
}

fn listed(entries: &str, settings: &str) -> Vec<String> {
    let project = article(&format!("---\nbibliography: r.bib\nnocite: '@*'\n{settings}\n---\n")).file("r.bib", entries);
    let assembled = assemble(&project).clean();
    let NodeKind::Bibliography(works) = &assembled.book.chapters[0].body[1].kind else { panic!() };
    works.iter().map(|work| starred(&work.text)).collect()
}

/// Pandoc prints "r&d in the u.s.", "forthcoming" twice, a doubled DOI, and no year for "2005a".
#[test]
fn what_pandoc_garbles_is_kept() {
    let entries = r"@book{a, author = {A, Al}, title = {R\&D in the U.S.}, year = {forthcoming}, doi = {https://doi.org/10.1/9999}}
        @book(b, author = {B, Bo},
            % year = 1,
            % note = {no},
            title = {Trade}, year = {2005a})";
    assert_eq!(
        listed(entries, ""),
        ["A, Al. forthcoming. *R&D in the U.S.* https://doi.org/10.1/9999.", "B, Bo. 2005a. *Trade*."]
    );
}

#[test]
fn a_title_keeps_its_capitals_in_another_language() {
    let entry = "@phdthesis{a, author = {Abt, Al}, title = {Die Kosten der Arbeit}, year = 2000}";
    assert_eq!(listed(entry, "lang: de"), ["Abt, Al. 2000. „Die Kosten der Arbeit“. Dissertation."]);
}

#[test]
fn one_authors_works_of_a_year_all_get_their_own_letters() {
    let entry = |number| format!("@book{{w{number}, author = {{Ames, Ann}}, title = {{T{number:03}}}, year = 2000}}\n");
    let works = listed(&(1..=260).map(entry).collect::<String>(), "");
    assert_eq!([&works[26], &works[259]], ["Ames, Ann. 2000aa. *T027*.", "Ames, Ann. 2000iz. *T260*."]);
}

#[test]
fn works_are_listed_in_the_order_of_the_alphabet_and_not_of_their_bytes() {
    let works =
        ["Abel T", "Åberg T", "Adams ant", "Adams Bee", "Adams cat", "Éluard T", "Eng T", "eXist T", "Fox T", "Zed T"];
    let entry = |index: usize| {
        let (name, title) = works[index].split_once(' ').unwrap();
        format!("@book{{w{index}, author = {{{name}, Al}}, title = {{{{{title}}}}}, year = 2000}}\n")
    };
    let lines = listed(&[9, 4, 7, 1, 3, 8, 0, 5, 2, 6].map(entry).concat(), "");
    let found = lines.iter().map(|line| [line.split(',').next().unwrap(), line.split('*').nth(1).unwrap()].join(" "));
    assert_eq!(found.collect::<Vec<_>>(), works);
}

#[test]
fn an_author_typed_in_two_ways_is_one_author() {
    let entries = "@book{a, author = {Ames, Ann E., and Bo C. Bell}, title = {One}, year = 1980}
        @book{b, author = {Ames, Ann E and Bell, Bo C}, title = {Two}, year = 1980}";
    let assembled = assemble(&article("---\nbibliography: r.bib\n---\n@a; @b").file("r.bib", entries)).clean();
    let text = assembled.text(0);
    assert!(text.contains("Ames and Bell (1980a)") && text.contains("Ames and Bell (1980b)"), "{text}");
}

#[test]
fn a_new_citation_reletters_the_old_ones_in_a_rebuild() {
    let project = article("---\nbibliography: r.bib\n---\n@ab2").file("r.bib", WORKS);
    let mut builder = builder(&project);
    assert!(rebuild(&mut builder).text(0).starts_with("Ames and Bell (2005) /"));
    project.write("chapter.md", "---\nbibliography: r.bib\n---\n@ab2 @ab");
    assert!(rebuild(&mut builder).text(0).starts_with("Ames and Bell (2005b) Ames and Bell (2005a) /"));
}

#[test]
fn a_books_bibliography_goes_where_it_is_asked_for_or_else_last() {
    let assembled =
        |last: &str| assemble(&book("bibliography = 'r.bib'", &["@e", "@d", last]).file("r.bib", WORKS)).clean();
    let unplaced = assembled("# End");
    assert_eq!((unplaced.book.chapters[3].stem.as_str(), unplaced.text(3).as_str()), ("references", "Works(d e)"));
    assert_eq!(keys(&unplaced.book.chapters[0].cited), "e");
    for (last, expected) in
        [("# Works\n::: {#refs}\n:::\nafter", "Div#refs(Works(d e)) / after"), ("# References {-}", "Works(d e)")]
    {
        let placed = assembled(last);
        assert_eq!((placed.book.chapters.len(), placed.text(2).as_str()), (3, expected));
    }
}

#[test]
fn only_what_is_cited_must_be_sound() {
    cite("", "[@ab3] @broken @commented").reports(&[
        "error chapter.md:5:2 the bibliography has no `ab3`; did you mean `ab`?",
        "error r.bib:8:1 cannot read the entry `broken`",
        "error chapter.md:5:16 the bibliography has no `commented`",
    ]);
    assemble(&article("---\nbibliography: gone.bib\n---\nNothing cited.")).clean();
    assemble(&article("---\nbibliography: gone.bib\n---\n@a @b")).reports(&["error chapter.md:2:15"]);
    assemble(&article("@handle [@key]")).reports(&["warning chapter.md:1:1 `@handle`", "error chapter.md:1:10 `@key`"]);
}
