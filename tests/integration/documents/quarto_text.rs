//! What Quarto's books have in their text.

use super::{PICTURE, article, assemble, spells};
use crate::harness::Project;

fn qmd(text: &str) -> Project {
    Project::new().file("a.qmd", text)
}

#[test]
fn code_in_an_address_or_a_formula_draws_one_warning() {
    let text = "[a](`r url`) [b](`r paste0(\"x y\", f(z))` \"title\") [c](`r base`page.html) [d] ![e](`{python} p`)\n\n\
                $x = `r round(fit$a_b_c, 2)`$\n\n[d]: `r url`\n";
    let assembled = assemble(&qmd(text));
    assembled.reports(&["warning a.qmd:1:1 `{r}` code is never run"]);
    let text = assembled.text(0);
    assert!(text.starts_with("a ") && !text.contains('→') && text.contains(r"fit\$a\_b\_c"), "{text}");
}

#[test]
fn variables_are_markdown_in_prose_and_text_elsewhere() {
    let text = "{{< var who.name >}} [x]({{< var site >}}/a) $n={{< var n >}}$ `{{< var n >}} {{{< var n >}}}`";
    let project = qmd(text).file("_variables.yml", "who: { name: '*Ann*' }\nsite: https://example.org\nn: 12\n");
    let text = assemble(&project).clean().text(0);
    assert!(text.starts_with("Emphasis(Ann) ") && text.contains("https://example.org/a"), "{text}");
    assert!(text.ends_with("Math(n=12) Code(12 {{< var n >}})"), "{text}");

    project.write("a.qmd", "{{< var sit >}}\n\n[x]({{< var nothing >}})\n");
    assemble(&project).reports(&[
        "error a.qmd:1:1 _variables.yml has no `sit`; did you mean `site`?",
        "error a.qmd:3:5 _variables.yml has no `nothing`",
    ]);
}

/// The numbers are Pandoc's.
#[test]
fn examples_are_numbered_through_the_chapter() {
    let text =
        "See (@last) and [@good].\n\n(@) a\n(@good) *b*\n\n    c\n\nText.\n\n(@x) d\n\n1) e\n\n(@last) f, as @x\n";
    let page = Project::chapter(text).page().replace('\n', "");
    assert!(page.contains("See (4) and (2)."), "{page}");
    let lists = Vec::from_iter(page.split("<ol").skip(1).filter_map(|list| list.split_once("</ol>")).map(|it| it.0));
    let spelled = lists.iter().map(|list| list.replace("<p>", "").replace("</p>", " ").replace(" <", "<"));
    let expected =
        ["><li>a</li><li><em>b</em> c</li>", " start=\"3\"><li>d</li>", "><li>e</li>", " start=\"4\"><li>f, as 3</li>"];
    assert_eq!(Vec::from_iter(spelled), expected);
    spells(&[("Mail (@) to me", "Mail (@) to me")]);
}

#[test]
fn the_parts_of_a_chunks_figure_can_be_referred_to() {
    let text = "@fig-a-2\n\n```{r}\n#| label: fig-a\n#| fig-subcap:\n#|   - One, two\n#|   - Three\n```\n\n@fig-a-3\n";
    let assembled = assemble(&qmd(text));
    assembled.reports(&[
        "warning a.qmd:3:1",
        "warning a.qmd:5:15 `fig-subcap`",
        "error a.qmd:10:1 nothing has the label `fig-a-3`",
    ]);
    assert!(assembled.text(0).starts_with("[Figure 1 (b)→a#fig-a]"), "{}", assembled.text(0));
}

#[test]
fn a_chunk_may_have_any_language_but_a_misspelt_block_is_an_error() {
    assemble(&qmd("```{cpp11, eval = FALSE}\nx\n```\n\n```{mata}\nx\n```\n"))
        .reports(&["warning a.qmd:1:1 `{cpp11}` code"]);
    assemble(&qmd("```{regres m}\ny ~ x\n```\n")).reports(&["error a.qmd:1:1 unknown kind of block"]);
}

#[test]
fn latex_that_prints_nothing_is_left_out_with_one_warning_a_command() {
    let assembled = assemble(&qmd("\\noindent A\\index{a@{b}} and\\index[f]{c} b.\n\n\\vspace*{-1em}\n"));
    assembled.reports(&[
        "warning a.qmd:1:1 `\\noindent`",
        "warning a.qmd:1:12 `\\index`",
        "warning a.qmd:3:1 `\\vspace`",
    ]);
    assert_eq!(assembled.text(0), "A and b.");
}

#[test]
fn a_definition_may_have_any_parameters_and_a_link_no_space() {
    spells(&[("\\def\\x1n{x_n}\n\n$\\x1n$", "Math(x_n)")]);
    assert!(assemble(&article("[a][b]\n\n[b]:https://example.org/a_b\n")).clean().text(0).contains("example.org/a_b"));
}

#[test]
fn a_table_in_latex_keeps_its_number_and_a_video_is_a_link() {
    let text = "Table \\ref{t:a}\n\n\\begin{table}\\caption{A}\\label{t:a}\\end{table}\n\n![Film](a.mp4)\n";
    let project = Project::chapter(text).file("a.mp4", "");
    project.build("html,pdf").succeeds().says("[raw-latex]");
    let page = project.read("_build/chapter.html");
    assert!(page.contains("#t:a\">1<") && page.contains("id=\"t:a\"") && page.contains("files/a.mp4\""), "{page}");
}

#[test]
fn an_image_needs_no_extension() {
    assert!(assemble(&article("![](a)")).clean().book.chapters[0].assets[0].path.ends_with("a.svg"));
    assemble(&qmd("![](b)").file("a.svg", PICTURE)).reports(&["error a.qmd:1:5 no file `b`"]);
}
