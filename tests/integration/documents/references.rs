use super::{article, assemble, book, spells};

#[test]
fn a_reference_has_quartos_forms() {
    let expected =
        "Float(Figure 1 A: files/a.svg) / [Figure 1→#fig-a]’s, ([Figure 1→#fig-a]), [1→#fig-a], [Fig. 1→#fig-a].";
    spells(&[("![A](a.svg){#fig-a}\n\n@fig-a's, (@Fig-a), [-@fig-a], [Fig. @fig-a].", expected)]);
}

#[test]
fn each_theorem_like_kind_counts_for_itself_across_chapters() {
    let kinds = [
        ("thm", "Theorem"),
        ("lem", "Lemma"),
        ("cor", "Corollary"),
        ("prp", "Proposition"),
        ("cnj", "Conjecture"),
        ("def", "Definition"),
        ("exm", "Example"),
        ("exr", "Exercise"),
        ("sol", "Solution"),
        ("rem", "Remark"),
        ("alg", "Algorithm"),
        ("asm", "Assumption"),
    ];
    let each = |spell: fn(&str, &str) -> String| kinds.map(|(prefix, noun)| spell(prefix, noun));
    let references = each(|prefix, _| format!("@{prefix}-a")).join(" ");
    let divs = each(|prefix, _| format!("::: {{#{prefix}-a}}\nx\n:::\n")).concat();
    let assembled = assemble(&book("", &[&references, &divs])).clean();
    assert_eq!(assembled.text(0), each(|prefix, noun| format!("[{noun} 2.1→c2#{prefix}-a]")).join(" "));
    assert_eq!(assembled.text(1), each(|_, noun| format!("{noun} 2.1(x)")).join(" / "));
}

#[test]
fn theorems_and_callouts_take_titles() {
    spells(&[
        (
            "::: {#thm-a}\n## Gauss--Markov\nx\n:::\n::: {.theorem name=\"Of $y$\"}\nz\n:::",
            "Theorem 1 Gauss–Markov(x) / Theorem 2 Of Math(y)(z)",
        ),
        ("::: assumption\nx\n:::\n::: remark\ny\n:::", "Assumption 1(x) / Remark(y)"),
        ("::: {#tip-a .callout-tip title=\"Do\"}\nx\n:::\n@tip-a", "Tip(Tip 1: Do: x) / [Tip 1→#tip-a]"),
    ]);
}

#[test]
fn divs_make_figures_tables_and_their_parts() {
    spells(&[
        (
            "::: {#fig-a layout-ncol=2}\n![B](a.svg){#fig-b}\n![C](a.svg){#fig-c}\n\nBoth\n:::\n@fig-c",
            "Float(Figure 1 Both: 2× Float((a) B: files/a.svg) / Float((b) C: files/a.svg)) / [Figure 1 (b)→#fig-c]",
        ),
        ("::: {#tbl-a}\n| a |\n|---|\n| b |\n\nCap\n:::", "Float(Table 1 Cap: a; b)"),
        (
            "```{#lst-a .sql lst-cap=\"Query\"}\nx\n```\n@lst-a",
            "Float(Listing 1 Query: 1× Listing(sql: x)) / [Listing 1→#lst-a]",
        ),
    ]);
}

#[test]
fn a_figure_drawn_once_for_each_format_has_one_number() {
    let only = |format: &str| format!("::: {{.content-visible when-format=\"{format}\"}}\n![](a.svg){{#fig-a}}\n:::\n");
    let figure = "Float(Figure 1: files/a.svg)";
    spells(&[
        (
            &(only("html") + &only("pdf") + "@fig-a"),
            &format!("Html({figure}) / PdfTex({figure}) / HtmlPdfTex([Figure 1→#fig-a])Docx(Figure 1)"),
        ),
        (&(only("html") + "@fig-a"), &format!("Html({figure}) / Html([Figure 1→#fig-a])PdfDocxTex(Figure 1)")),
    ]);
}

#[test]
fn links_reach_chapters_anchors_and_files() {
    let links = "# One\n[a](c2.md) [b](c2.qmd#part) [c](c2.html#here) [d](#here) [e](#one) [f](data/my%20x.csv)";
    let assembled = assemble(&book("", &[links, "# Two\n## Part\n[]{#here}"]).file("data/my x.csv", "x\n")).clean();
    assert_eq!(assembled.text(0), "[a→c2] [b→c2#part] [c→c2#here] [d→c2#here] [e→c1] [f→files/data/my x.csv]");
    assert_eq!(&assembled.book.chapters[0].assets[0].bytes[..], b"x\n");
}

#[test]
fn both_formats_build_and_the_page_has_the_numbers() {
    let project = article("# T\n\n![A](a.svg){#fig-a}\n\n$$a$$ {#eq-a}\n\nSee @fig-a and @eq-a.^[Note.]");
    project.run(&["build", "chapter.md", "--strict"]).succeeds();
    assert!(crate::harness::text_of(&project.read("_build/chapter.html")).contains("See Figure 1 and Equation 1."));
}
