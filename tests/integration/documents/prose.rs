use super::{article, assemble, spells};

#[test]
fn punctuation_and_styles_are_pandocs() {
    spells(&[
        ("\"It's\" 1--2---so...  on", "“It’s” 1–2—so… on"),
        ("H~2~O, x^2^, ~~no~~", "HSubscript(2)O, xSuperscript(2), Strike(no)"),
        ("about ~5 or ~6, 2^a b^", "about ~5 or ~6, 2^a b^"),
        ("[a]{.smallcaps} [_b_]{.underline} [c]{#d .e}", "SmallCaps(a) Underline(Emphasis(b)) Span#d.e(c)"),
        ("on [0, 1) and {a, b} \\[sic\\] a\\ b", "on [0, 1) and {a, b} [sic] a b"),
        ("write to a@b.org, see C:\\Users\\me", "write to a@b.org, see C:\\Users\\me"),
        ("https://a.org/@b/~c/~d [e](https://a.org/@b$c$)", "https://a.org/@b/~c/~d [e→https://a.org/@b$c$]"),
        ("| one\n| two", "one ⏎two"),
    ]);
}

#[test]
fn lists_count_as_typed() {
    spells(&[
        ("- [ ] a\n- [x] b", "List(☐ a; ☒ b)"),
        ("3. a\n   a. b\n   b. c\n4. d", "Decimal3(a / LowerAlpha1(b; c); d)"),
        ("1. a\n2. b\n\nA.  c\nB.  d\n\n1. e", "Decimal1(a; b) / UpperAlpha1(c; d) / Decimal1(e)"),
        ("h. a\ni. b\nj. c", "LowerAlpha8(a; b; c)"),
        ("iv. a\nv. b\nvi. c", "LowerRoman4(a; b; c)"),
        ("(ii) a\n(iii) b", "LowerRoman2(a; b)"),
        ("B. Russell said\n(a) is wrong", "B. Russell said (a) is wrong"),
        ("Bias\n:   Mean error", "Term(Bias: Mean error)"),
    ]);
}

#[test]
fn footnotes_are_numbered_in_reading_order() {
    spells(&[
        (
            "\"A.\"[^z] b^[see [c] and *d*]\n\n[^z]: One.\n\n    Two $x$.",
            "“A.”Note1(One. / Two Math(x).) bNote2(see [c] and Emphasis(d))",
        ),
        ("a^[with [a link](https://b.org)]", "aNote1(with [a link→https://b.org])"),
    ]);
}

#[test]
fn a_block_may_open_on_the_line_of_any_marker() {
    spells(&[
        ("a[^n] $x$\n\n[^n]: ```r\n    d$a+d$b @k\n    ```\n\n$y$", "aNote1(Listing(r: d$a+d$b @k)) Math(x) / Math(y)"),
        ("a\n:   ```r\n    d$a+d$b\n    ```\n\n$y$", "Term(a: Listing(r: d$a+d$b)) / Math(y)"),
        ("a. ```r\n   d$a+d$b\n   ```\nb. $y$", "LowerAlpha1(Listing(r: d$a+d$b); Math(y))"),
        ("a[^n]\n\n[^n]: ::: box\n    b\n    :::", "aNote1(Div.box(b))"),
        ("a\n:   ::: box\n    b\n    :::", "Term(a: Div.box(b))"),
        ("a. ::: box\n   b\n   :::\nb. c", "LowerAlpha1(Div.box(b); c)"),
    ]);
}

#[test]
fn code_is_only_code() {
    spells(&[
        ("`{{{< meta a >}}}`", "Code({{< meta a >}})"),
        ("`$x$ @a` and `` `= x` ``", "Code($x$ @a) and Code(`= x`)"),
        ("````markdown\n```{regress}\ny ~ x\n```\n:::\n````", "Listing(markdown: ```{regress}\ny ~ x\n```\n:::)"),
        ("    a$b @c\n    d$ $$", "Listing(: a$b @c\nd$ $$)"),
        ("- a\n\n  ```{.python}\n  $$\n  ```", "List(a / Listing(python: $$))"),
        ("```{{r}}\n{{{< meta a >}}}\n```", "Listing(r: {{< meta a >}})"),
    ]);
}

#[test]
fn chunks_are_listings_with_one_warning_and_keep_their_labels() {
    let source = "```{r}\n#| label: fig-a\n#| fig-cap: \"A *plot*\"\nplot(x)\n```\n\n```{python}\nx\n```\n\n@fig-a";
    let assembled = assemble(&article(source));
    assembled.reports(&["warning chapter.md:1:1 `{r}` code is never run"]);
    let expected = "Float(Figure 1 A Emphasis(plot): 1× Listing(r: plot(x))) / Listing(python: x) / [Figure 1→#fig-a]";
    assert_eq!(assembled.text(0), expected);
}

#[test]
fn html_passes_through_around_markdown() {
    spells(&[
        ("a <!-- $$ @b\n\n::: --> c", "a c"),
        ("<div class=\"a\">\n*b*\n</div>", "RawHtml(<div class=\"a\">) / Emphasis(b) / RawHtml(</div>)"),
        ("x<sub>1</sub><br><file> <img src=\"a.svg\">", "xSubscript(1)⏎<file> Image(files/a.svg)"),
        ("<script>\na[$i$]\n\n</script>", "RawHtml(<script>\na[$i$]\n\n</script>)"),
        ("`\\newpage`{=latex}", "PageBreak"),
        ("`<b>`{=html}`#h(1em)`{=typst}`x`{=rtf}", "RawHtml(<b>)RawPdf(#h(1em))"),
        (
            "```{=typst}\n#v(1em)\n```\n\n\\newpage\n\na {{< pagebreak >}} b",
            "RawPdf(#v(1em)) / PageBreak / a / PageBreak / b",
        ),
    ]);
}

#[test]
fn divs_become_what_their_classes_say() {
    spells(&[
        ("::: {.callout-tip}\n## Try\na\n:::", "Tip(Try: a)"),
        ("::: callout-warning\n- a\n:::", "Warning(Warning: List(a))"),
        (":::: {.a\n  #b}\ntext\n::: c\nd\n:::\n::::", "Div#b.a(text / Div.c(d))"),
        ("- a\n\n  ::: proof\n  b\n  :::", "List(a / Proof(b))"),
        ("::: hidden\na @fig-no\n:::\n\nb", "b"),
        ("::: {.content-visible when-format=\"html\"}\na\n:::", "Html(a)"),
        ("::: {.content-hidden unless-format=\"pdf\"}\na\n:::", "PdfTex(a)"),
        ("::: {.content-visible when-format=\"revealjs\"}\n\\pause\n:::", ""),
        ("a [b]{.content-hidden when-format=\"html\"}", "a PdfDocxTex(b)"),
    ]);
}

#[test]
fn tables_keep_bars_in_math_and_code_and_align_numbers() {
    spells(&[
        (
            "| a | b |\n|---|---|\n| $E(Y|X)$ | `a|b` |\n: Cap {#tbl-a}",
            "Float(Table 1 Cap: a, b; Math(E(Y|X)), Code(a|b))",
        ),
        (
            "Table: Cap\n\n| a ($) | b ($) |\n|---|--:|\n| -1.5** | 2 |\n| (10) | 3 |",
            "Float(Cap: a ($), b ($); −1‸.5**, 2; (10‸), 3)",
        ),
        ("| a | b |\n|---+---|\n| c | d |\nSource: *e*\nand f", "Float(: a, b; c, d) / Source: Emphasis(e) and f"),
        ("| a |\n|---|\n| 1990-95 |\n| 2 |", "Float(: a; 1990-95; 2)"),
        ("a    b\n---  ---\né    *y*\n\n: Cap", "Float(Cap: a, b; é, Emphasis(y))"),
        ("+---+---+\n| a | b |\n+===+===+\n| x | y |\n| z |   |\n+---+---+", "Float(: a, b; x z, y)"),
        ("--------\na    b\n---  ---\nx    y\n     z\n\nv    w\n--------", "Float(: a, b; x, y z; v, w)"),
    ]);
}
