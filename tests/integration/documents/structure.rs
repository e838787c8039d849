use repgen::book::tree::{FloatContent, Length, NodeKind};

use super::notation::{inlines, nodes};
use super::{PICTURE, article, assemble, book, spells};

#[test]
fn front_matter_takes_quartos_shapes_and_the_authors_own_keys() {
    let source = "---\ntitle: 1984\nsubtitle: \"On *time*\"\nauthor:\n  - A. One^1^\n  - name: B. Two\n    orcid: 0000-0002-1825-0097\n  \
                  - name: {given: C., family: Three}\ndate: 2020-01-02\nlang: de\nversion: 1.10\nabstract: |\n  One.\n\n  \
                  See @fig-a.\nexecute: {echo: !expr FALSE}\nformat:\n  pdf: {toc: true}\n---\n\
                  ![{{< meta version >}} {{{< meta a >}}}](a.svg){#fig-a}";
    let assembled = assemble(&article(source)).clean();
    let front = &assembled.book.front;
    assert_eq!([inlines(&front.title), inlines(&front.subtitle)], ["1984", "On Emphasis(time)"]);
    assert_eq!(front.names(), ["A. One", "B. Two", "C. Three"]);
    assert_eq!(front.date.as_deref(), Some("2020-01-02"));
    assert_eq!(nodes(&front.summary), "One. / See [Abbildung 1→#fig-a].");
    assert_eq!(assembled.text(0), "Float(Abbildung 1 1.10 {{< meta a >}}: files/a.svg)");
    assert!(assembled.book.chapters[0].shows_contents);
}

#[test]
fn headings_get_pandocs_ids() {
    spells(&[
        // The examples of Pandoc's manual.
        ("## Maître d'hôtel", "H1(Maître d’hôtel #maître-dhôtel)"),
        ("## *Dogs*?--in *my* house?", "H1(Emphasis(Dogs)?–in Emphasis(my) house? #dogsin-my-house)"),
        ("## 3. Applications\n## 33", "H1(3. Applications #applications) / H1(33 #section)"),
        ("## A\n## A\n## B {#a-1}", "H1(A #a) / H1(A #a-2) / H1(B #a-1)"),
        ("## The set {a, b}", "H1(The set {a, b} #the-set-a-b)"),
    ]);
}

#[test]
fn an_articles_sections_are_numbered_when_asked_or_referred_to() {
    spells(&[
        ("# Title\n## A", "H1(A #a)"),
        ("# A\n# B", "H1(A #a) / H1(B #b)"),
        ("## A {#sec-a}\n@sec-a", "H1(1 A #sec-a) / [Section 1→#sec-a]"),
        (
            "---\ntitle: T\nnumber-sections: true\n---\n# A\n### B\n# C {- .unlisted}\n# D",
            "H1(1 A #a) / H2(1.1 B #b) / H1(C #c unlisted) / H1(2 D #d)",
        ),
    ]);
}

#[test]
fn a_book_numbers_chapters_and_appendices() {
    let chapters =
        ["# Preface {.unnumbered}\n## P", "---\ntitle: \"Data {#sec-data}\"\n---\n## S\n@sec-data @sec-x @sec-y"];
    let project = book("appendices = ['x.md']", &chapters).file("x.md", "# Extra {#sec-x}\n## Y {#sec-y}");
    let assembled = assemble(&project).clean();
    let heads = assembled.book.chapters.iter().map(|chapter| {
        format!(
            "{:?} {:?} {}",
            chapter.opens_part.as_deref().map(inlines),
            chapter.number,
            inlines(&chapter.front.title)
        )
    });
    assert!(heads.eq(["None None Preface", "None Some(\"1\") Data", "Some(\"Appendices\") Some(\"A\") Extra"]));
    assert_eq!(assembled.text(0), "H1(P #p)");
    assert_eq!(assembled.text(1), "H1(1.1 S #s) / [Chapter 1→c2] [Appendix A→x] [Section A.1→x#sec-y]");
}

#[test]
fn an_included_file_reads_paths_from_its_own_folder() {
    let project = article("a[^n]\n\n{{< include parts/_one.md >}}\n\n```{.r}\n{{< include parts/x.R >}}\n```")
        .file("parts/_one.md", "---\ntitle: no\n---\n![](b.svg) ![](a.svg)\n{{< include _two.md >}}")
        .file("parts/_two.md", "two\n\n[^n]: note")
        .file("parts/x.R", "x <- 1\n")
        .file("parts/b.svg", PICTURE);
    let expected = "aNote1(note) / Image(files/parts/b.svg) Image(files/a.svg) / two / Listing(r: x <- 1)";
    assert_eq!(assemble(&project).clean().text(0), expected);
}

#[test]
fn images_take_their_attributes() {
    let project = article("![Cap](my plot.svg){width=2in height=50% fig-alt=\"Dots\"}").file("my plot.svg", PICTURE);
    let assembled = assemble(&project).clean();
    let NodeKind::Float(float) = &assembled.book.chapters[0].body[0].kind else { panic!() };
    let FloatContent::Image(image) = &float.content else { panic!() };
    assert_eq!((image.width, image.height), (Some(Length::Points(144.0)), Some(Length::Percent(50.0))));
    assert_eq!((image.alt.as_str(), &image.asset.bytes[..]), ("Dots", PICTURE.as_bytes()));
}
