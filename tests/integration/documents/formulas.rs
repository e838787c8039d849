use super::{article, assemble, book, notation, spells};

#[test]
fn dollars_follow_pandocs_rules() {
    spells(&[
        ("$5-$10, or $20 and $30", "$5-$10, or $20 and $30"),
        ("$ x$ and \\$y\\$", "$ x$ and $y$"),
        ("$a_1$'s *$b*c$* $d\n+ e$", "Math(a_1)’s Emphasis(Math(b*c)) Math(d+e)"),
        ("costs $5, see `a$b`", "costs $5, see Code(a$b)"),
        ("- $5\n- US$", "List($5; US$)"),
        ("$a \\text{ if $b$}$", "Math(a\\text{if$b$})"),
        ("\\(s\\) and \\[a = b\\] but \\[1\\]", "Math(s) and Display(a=b) but [1]"),
    ]);
}

#[test]
fn a_math_environment_needs_no_dollars() {
    for name in ["aligned", "gathered", "pmatrix"] {
        let tex = format!("\\begin{{{name}}}a\\end{{{name}}}");
        spells(&[(&tex, &format!("Display({tex})"))]);
    }
}

#[test]
fn money_is_not_math() {
    for money in [
        "35$, or 40$.",
        "10$-20$ a day",
        "35$/h or 40$/h",
        "prices (US$) and wages (CA$)",
        "$5 million (in US$)",
        "price ($) per kg ($)",
        "pay ($/h) and rent ($, real)",
    ] {
        spells(&[(money, money)]);
    }
    spells(&[
        ("**35$** then **40$**", "Strong(35$) then Strong(40$)"),
        ("_35$_ then _40$_", "Emphasis(35$) then Emphasis(40$)"),
        ("**$35** for ($x$)", "Strong($35) for (Math(x))"),
        ("$`= 1`–$`= 2`", "$1–$2"),
        (
            "10$^3$, CO$_2$, 2$\\times 3$, 0.3$^{**}$, $5 x y$",
            "10Math(^3), COMath(_2), 2Math(\\times3), 0.3Math(^{**}), Math(5xy)",
        ),
    ]);
}

#[test]
fn a_display_is_not_markdown() {
    spells(&[
        ("so\n$$\na\n+ b\n=\nc\n$$\nhence", "so Display(a+b=c) hence"),
        ("> $$\n> a\n> > b\n> $$ {#eq-a}", "Quote(Display(a>b)(1))"),
        ("1. so\n   $$\n   - a\n   $$\n2. b", "Decimal1(so Display(-a); b)"),
    ]);
}

#[test]
fn rows_take_labels_tags_and_numbers() {
    let source = "$$a$$ {#eq-a}\n\n\\begin{align}\nb \\label{b}\\\\ c \\nonumber\\\\ d \\tag{*}\\label{d}\\\\ e\n\\end{align}\n\n\
                  $$\\begin{eqnarray} f &=& g\\\\ &=& h\\end{eqnarray}$$ {#eq-f}\n\n@eq-a \\eqref{b} \\ref{d} [-@eq-f]";
    let expected =
        "Display(a)(1) / Display(rows)(2)(*)(3) / Display(rows)(4) / [Equation 1→#eq-a] [(2)→#b] [*→#d] [4→#eq-f]";
    spells(&[(source, expected), ("$\\eqref{eq-a}$ $$a$$\n{#eq-a}", "Math(\\text{(1)}) Display(a)(1)")]);
}

#[test]
fn macros_come_from_wherever_quarto_authors_put_them() {
    spells(&[
        ("\\newcommand{\\f}[1]{g(#1)}\n\\def\\k#1{#1!} \\let\\a\\alpha\n\n$\\f{\\k\\a}$", "Math(g(\\alpha!))"),
        ("::: {.hidden}\n$$\\newcommand{\\f}{g}$$\n:::\n\n$\\f$", "Math(g)"),
        ("```{=tex}\n% ours\n\\newcommand\\f{g}\n```\n\n$\\f$", "Math(g)"),
    ]);
    let titled = assemble(&article("---\ntitle: On $\\f$\n---\n\\newcommand{\\f}{g}")).clean();
    assert_eq!(notation::inlines(&titled.book.front.title), "On Math(g)");
}

#[test]
fn the_macros_file_serves_every_chapter_and_the_text_its_own() {
    let project = book("macros = 'm.tex'", &["\\renewcommand{\\f}{h} $\\f$", "$\\f$"]).file("m.tex", "\\def\\f{g}");
    let assembled = assemble(&project).clean();
    assert_eq!([assembled.text(0), assembled.text(1)], ["Math(h)", "Math(g)"]);
}

#[test]
fn latex_outside_math_is_never_dropped_silently() {
    let assembled = assemble(&article("a \\textbf{b}\n\n```{=latex}\n\\def\\f{g}\n\\vspace{1em}\n```\n\n$\\f$"));
    assembled.reports(&["warning chapter.md:1:3 LaTeX outside math", "warning chapter.md:5:1 LaTeX outside math"]);
    assert_eq!(assembled.text(0), "a \\textbf{b} / RawTex(\\vspace{1em}) / Math(g)");
}
