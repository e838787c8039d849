//! Styles, lists, notes, numbers and the page.

use super::reading::{all, attribute, words};
use super::{assert_has, built, file, of, paper, text};
use crate::build::{DATA, book};
use crate::harness::Project;

#[test]
fn a_paper_is_set_in_the_styles_that_word_and_pandoc_know() {
    let docx = built(&paper());
    assert_eq!(docx.styled("Title"), ["Schooling and wages*"]);
    assert_eq!(docx.styled("Author"), ["First Author", "Second Author"]);
    assert_eq!(docx.styled("Affiliation"), ["A University", "first@example.org"]);
    assert_eq!(docx.styled("Keywords")[0], "Keywords: wages, schooling");
    assert_eq!(docx.styled("Heading1"), ["1 Model", "2 Results", "References", "A Proofs"]);
    assert_eq!(docx.styled("Heading2"), ["1.1 Lists"]);
    assert_eq!(docx.styled("Compact"), ["3. Third", "4. Fourth", "– inner", "– another", "1. A list in a box."]);
    assert_eq!(docx.styled("BlockText"), ["A quotation."]);
    assert_eq!(docx.styled("SourceCode"), ["lm(y ~ x) # a comment"]);
    assert_eq!(docx.styled("TableCaption"), ["Table 1. Wages on schooling", "Table A1. Groups"]);
    assert_eq!(docx.styled("Theorem"), ["Theorem 1 (Gauss and Markov). The estimator β is the best."]);
    assert_eq!(docx.styled("FootnoteText"), ["* We thank the readers.", " See the site, and xi2."]);
    assert!(docx.styled("Bibliography")[0].starts_with("Mincer"));
    assert_has(
        &docx.text(),
        &[
            "Mincer (1974), the model is Equation 1, which Table 1 estimates and Figure 1 shows",
            "Table A1 say",
            "Then (3) follows",
        ],
    );
    assert_has(docx.part("word/_rels/footnotes.xml.rels"), &["https://example.org/a?b=1&amp;c=%C3%A9"]);
    assert_has(
        docx.part("docProps/core.xml"),
        &["<dc:title>Schooling and wages<", "<dc:creator>First Author; Second Author<"],
    );

    let document = docx.document();
    let fields: Vec<&str> = all(document.root(), "instrText").filter_map(|field| field.text()).collect();
    let count = |start: &str| fields.iter().filter(|field| field.trim().starts_with(start)).count();
    assert_eq!(
        ["REF", "SEQ Equation", "SEQ Table ", "SEQ Table_A", "SEQ Figure", "SEQ Theorem"].map(count),
        [7, 3, 1, 1, 1, 1]
    );
}

#[test]
fn it_is_made_only_when_asked_for_and_its_bytes_repeat() {
    let [one, other] = [paper(), paper()];
    one.run(&["build", "chapter.md"]).succeeds();
    assert!(!one.path("_build/chapter.docx").exists());
    one.build("docx").succeeds();
    crate::harness::Run::of(other.command(&["build", "chapter.md", "--to", "docx"]).env("RAYON_NUM_THREADS", "1"))
        .succeeds();
    assert!(file(&one) == file(&other));
}

fn table(id: &str) -> String {
    format!("| a |\n|---|\n| 1 |\n\n: Of {id} {{#tbl-{id}}}\n\n")
}

#[test]
fn a_book_counts_by_chapter_and_its_fields_agree() {
    let chapter =
        |name: &str| format!("Text.^[Note.]\n\n## Part {{#sec-{name}}}\n\n{}{}", table(name), table(&name.repeat(2)));
    let last = chapter("c") + "See @tbl-aa, @tbl-b, @tbl-cc, @sec-b and @sec-c.\n";
    let project = book(&[("a.md", &chapter("a")), ("b.md", &chapter("b"))]).file("c.md", format!("# More\n\n{last}"));
    project.write("repgen.toml", project.read("repgen.toml") + "appendices = [\"c.md\"]\n");
    let docx = built(&project);
    assert_eq!(docx.styled("Heading1"), ["1 a.md", "2 b.md", "A More"]);
    assert_eq!(docx.styled("TOC2"), ["1.1\u{2002}Part", "2.1\u{2002}Part", "A.1\u{2002}Part"]);
    assert_has(
        &docx.text(),
        &["See Table 1.2, Table 2.1, Table A.2, Section 2.1 and Section A.1.", "Table 2.2. Of bb"],
    );
    assert_eq!(docx.part("word/document.xml").matches("STYLEREF").count(), 6);
    // Each chapter's first note is Word's own number 1.
    assert!(!docx.part("word/document.xml").contains("customMarkFollows"));
    assert_has(docx.part("word/document.xml"), &["<w:numRestart w:val=\"eachSect\"/>"]);
}

#[test]
fn numbers_that_another_format_takes_are_passed_over() {
    let source = format!(
        "---\nnumber-sections: true\n---\n\n## One\n\n::: {{.content-visible when-format=html}}\n## Two\n\nA^[Web.]\n\n{}:::\n\n\
         ## Three {{#sec-c}}\n\nB^[Both.] @sec-c, @tbl-b, @tbl-c.\n\n{}{}$$x \\tag{{7a}}$$\n\n$$y$$ {{#eq-y}}\n",
        table("a"),
        table("b"),
        table("c")
    );
    let text = of(&source).text();
    assert_has(&text, &["1 One", "3 Three", "B2 Section 3, Table 2, Table 3.", "2 Both.", "(7a)", "(1)"]);
    assert!(!text.contains("Web"));
}

#[test]
fn the_front_matter_sets_the_page() {
    let docx = of(
        "---\npapersize: letter\nfontsize: 12pt\nlinestretch: 2\nmargin: { x: 1.5in }\nline-numbers: true\nlang: de\n---\n\nText.",
    );
    let page = [
        "w:w=\"12240\" w:h=\"15840\"",
        "w:top=\"1440\" w:right=\"2160\"",
        "<w:lnNumType w:countBy=\"1\" w:restart=\"continuous\"",
    ];
    assert_has(docx.part("word/document.xml"), &page);
    let styles = docx.xml("word/styles.xml");
    let body = all(styles.root(), "style").find(|style| attribute(*style, "styleId") == "BodyText").unwrap();
    assert_eq!(attribute(all(body, "spacing").next().unwrap(), "line"), "480");
    assert_has(docx.part("word/styles.xml"), &["<w:sz w:val=\"24\"/><w:szCs w:val=\"24\"/><w:lang w:val=\"de-DE\"/>"]);
}

#[test]
fn an_anonymous_paper_names_nobody_in_any_part() {
    let project = paper();
    project.write("chapter.md", project.read("chapter.md").replacen("---\n", "---\nanonymous: true\n", 1));
    for (path, bytes) in built(&project).parts {
        let text = String::from_utf8_lossy(&bytes);
        assert!(["First Author", "University", "first@", "We thank"].iter().all(|name| !text.contains(name)), "{path}");
    }
}

#[test]
fn text_from_data_stays_text() {
    let odd = ["</w:t><w:br/>", "a & b", "bell\u{7}\u{b}\u{ffff}end", "{ SEQ x }", "Style w:val='x'", "$x^2$ *y*"];
    let rows: String = odd.iter().enumerate().map(|(at, name)| format!("{name},{at}\n{name},9\n")).collect();
    let source =
        "```{data d}\nfile: d.csv\n```\n\n```{regress m}\ny ~ g\n```\n\n```{plot}\nkind: bar\nx: g\ny: y\n```\n";
    let project = Project::chapter(source).file("d.csv", format!("g,y\n!,1\n!,2\n{rows}"));
    let docx = built(&project);
    assert_has(&text(&file(&project)), &[odd[0], odd[1], "bell", odd[3], odd[4], odd[5]]);
    assert!(!docx.part("word/document.xml").contains("<w:br/>"));
    docx.parts.keys().filter(|path| path.ends_with(".svg")).for_each(|path| drop(docx.xml(path)));
}

#[test]
fn raw_blocks_conditions_and_custom_styles_are_pandocs() {
    let docx = of(&format!(
        "---\nformat: docx\n---\n\n{DATA}```{{=openxml}}\n<w:p><w:r><w:t>Raw</w:t></w:r></w:p>\n```\n\n\
         A`<w:r><w:t>b</w:t></w:r>`{{=openxml}}[c]{{.content-visible when-format=docx}}[d]{{.content-hidden when-format=docx}}\n\n\
         ::: {{custom-style=\"My Poem\"}}\nVerse\n:::\n"
    ));
    assert!(docx.text().starts_with("Raw\nAbc\nVerse\n"));
    assert_eq!(docx.styled("MyPoem"), ["Verse"]);
    let broken = Project::chapter("Text.\n\n```{=openxml}\n<w:p/>\n```\n\n```{=openxml}\n<w:p><w:r></w:p>\n```\n");
    broken.build("docx").fails().says("not well formed").says("chapter.md:7");
    Project::chapter("---\nformat: revealjs\n---\n\n## One\n").build("docx").fails().says("slides have no Word file");
}

#[test]
fn blocks_nest_in_any_order() {
    let blocks = [
        &table("t")[..],
        "$$x$$ {#eq-x}\n",
        "- a\n",
        "> a\n",
        "```\na\n```\n",
        "::: {.callout-note}\n:::\n",
        "a^[$$y$$ {#eq-y}]\n",
    ];
    let mut source = String::new();
    for (index, block) in blocks.iter().enumerate() {
        let own = |place: &str, indent: &str| {
            block
                .replace("tbl-", &format!("tbl-{place}"))
                .replace("eq-", &format!("eq-{place}"))
                .replace('\n', &format!("\n{indent}"))
        };
        source += &format!("1. {}\n\nText.\n\n> {}\n\n", own("a", "   "), own("b", "> "));
        source +=
            &format!(":::: {{.callout-tip}}\n{}\n::::\n\n:::: {{.proof}}\n{}\n::::\n\n", own("c", ""), own("d", ""));
        if !block.contains("^[") {
            source += &format!("Note[^{index}].\n\n[^{index}]: Text.\n\n    {}\n\n", own("e", "    "));
        }
    }
    let docx = of(&source);
    assert_eq!(docx.lines().iter().filter(|line| line.label.as_deref() == Some("1.")).count(), blocks.len());
    assert_eq!(words(docx.document().root()).matches('□').count(), blocks.len());
}

#[test]
fn columns_share_the_line_as_their_fractional_widths_say() {
    let docx =
        of("::::: columns\n::: {.column width=\"74.9%\"}\na\n:::\n::: {.column width=\"25.1%\"}\nb\n:::\n:::::\n");
    let document = docx.document();
    let widths: Vec<f64> =
        all(document.root(), "gridCol").map(|column| attribute(column, "w").parse().unwrap()).collect();
    assert!((widths[0] / widths[1] - 3.0).abs() < 0.05, "{widths:?}");
}
