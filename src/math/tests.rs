use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::FileId;

fn whole(tex: &str) -> Span {
    Span::new(FileId(0), 0..tex.len())
}

fn display(tex: &str) -> Result<Prepared> {
    prepare(tex, whole(tex), true, &mut Macros::default())
}

fn expanded(tex: &str) -> String {
    display(tex).unwrap().formula.unwrap().tex().to_owned()
}

/// The error's message, and the text that it points at.
fn refusal(tex: &str) -> (String, &str) {
    let error = display(tex).unwrap_err();
    (error.message, &tex[error.span.range()])
}

#[test]
fn every_form_of_definition_expands() {
    let cases = [
        (r"\newcommand{\E}{\mathbb{E}}\E X", r"\mathbb{E}X"),
        (r"\newcommand*\pair[2]{(#1,#2)}\pair a{bc}", "(a,bc)"),
        (r"\newcommand{\norm}[2][2]{|#2|_#1}\norm{x}\norm[1]{y}", "|x|_2|y|_1"),
        (r"\renewcommand{\vec}[1]{\mathbf{#1}}\vec x", r"\mathbf{x}"),
        (r"\providecommand{\alpha}{a}\providecommand{\R}{r}\providecommand{\R}{s}\alpha\R", r"\alpha r"),
        (r"\def\range#1..#2;{[#1,#2]}\range a..b;", "[a,b]"),
        (r"\let\oldphi\phi\let\phi=\varphi\let\varphi\oldphi\phi\varphi", r"\varphi\phi"),
        (r"\def\x{1}\let\y\x\def\x{2}\x\y", "21"),
        (r"\DeclareMathOperator*{\am}{arg\,min}\am_b", r"\operatorname*{arg\,min}_b"),
        (r"\DeclarePairedDelimiter\abs{|}{|}\abs*{x}\abs[\big]{y}", r"\left|x\right|\bigl|y\bigr|"),
        (r"\newenvironment{v}{\begin{pmatrix}}{\end{pmatrix}}\begin{v}a\end{v}", r"\begin{pmatrix}a\end{pmatrix}"),
        (r"\def\make#1{\def\inner##1{#1##1}}\make a\inner b", "ab"),
        (r"\definecolor{ink}{RGB}{1,2,255}\color{ink}\color{red!50!black}", r"\color{0102ff}\color{800000}"),
    ];
    for (tex, expected) in cases {
        assert_eq!(expanded(tex), expected, "{tex}");
    }
}

#[test]
fn a_macros_file_keeps_the_definitions_after_a_slip() {
    let file = "% notes\n\\usepackage[x]{bm}\n\\newcommand{\\a}{1}\nstray\n\\def\\b{2}\n";
    let mut macros = Macros::default();
    assert_eq!(&file[macros.define(file, whole(file)).unwrap_err().span.range()], "s");
    assert_eq!(prepare(r"\a\b", Span::NOWHERE, false, &mut macros).unwrap().formula.unwrap().tex(), "12");
}

#[test]
fn row_stretch_set_in_a_formula_ends_with_it() {
    let mut macros = Macros::default();
    let stretched = r"\renewcommand{\arraystretch}{2}\begin{matrix}a\end{matrix}";
    let formula = prepare(stretched, Span::NOWHERE, true, &mut macros).unwrap().formula.unwrap();
    assert!(matches!(formula.parse().unwrap().last(), Some(tree::Node::Array(array)) if array.stretch == 2.0));
    assert_eq!(macros, Macros::default());
}

#[test]
fn a_cached_formula_follows_its_macros() {
    let (mut cache, mut macros) = (Cache::default(), Macros::default());
    let shown = [r"\def\a{1}\a", r"\a", r"\a", r"\def\a{2}\a", r"\a", r"\def\a{1}\a", r"\a"]
        .map(|tex| cache.prepare(tex, Span::NOWHERE, false, &mut macros).unwrap().formula.unwrap().tex().to_owned());
    assert_eq!(shown.concat(), "1112211");
}

#[test]
fn runaway_macros_are_refused() {
    for tex in [r"\def\a{\a}\a", r"\def\a{\a\a}\a", r"\def\a#1{\a{#1#1}}\a x", r"\renewcommand{\phi}{\phi_1}\phi"] {
        assert!(refusal(tex).0.contains("expands without end"), "{tex}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    assert_eq!(refusal(r"a + \alpah"), (r"unknown command `\alpah`; did you mean `\alpha`?".into(), r"\alpah"));
    assert!(refusal(r"\fracc12").0.ends_with(r"`\frac`?"));
    assert!(refusal(r"\def\betahat{b}\betaht").0.ends_with(r"`\betahat`?"));
    assert!(refusal(r"\begin{alinged}a\end{alinged}").0.ends_with("`aligned`?"));
    assert!(refusal(r"\color{gren}a").0.ends_with("`green`?"));
    assert_eq!(refusal(r"\def\a{\nope} x \a").1, r"\a");
    assert_eq!(refusal(r"\frac{a}{b").1, "{");
    assert_eq!(refusal(r"a &= b").1, "&");
    assert_eq!(refusal(r"\begin{cases}a\end{array}").1, r"\end");
    assert_eq!(refusal(r"a\tag{1}\tag{2}").1, r"\tag");
    assert!(refusal(r"\message{hello}").0.contains("cannot be used"));
}

#[test]
fn a_percent_sign_never_hides_anything_unnoticed() {
    assert!(display("p = 5 % + x").is_err());
    assert!(display("\n95% CI\n").is_err());
    assert_eq!(expanded("a % why\n+ 5\\%"), "a + 5\\%");
}

#[test]
fn rows_get_their_own_marks() {
    let summary = |tex: &str| {
        let row = |row: RowMarks| {
            format!("{}{}{}", u8::from(row.numbered), row.label.unwrap_or_default(), row.tag.unwrap_or_default())
        };
        display(tex).unwrap().rows.into_iter().map(row).collect::<Vec<_>>().join(" ")
    };
    let cases = [
        (r"a", "0"),
        (r"\begin{equation}\label{x}\begin{split}a\\b\end{split}\end{equation}", "1x"),
        (r"\begin{align}a\label{x}\\[2pt]b\nonumber\\c\tag{$\star$}\\\end{align}", "1x 0 1⋆"),
        (r"\begin{align*}\begin{cases}a\\b\end{cases}\\\sum_{\substack{i\\j}}\end{align*}", "0 0"),
        (r"\begin{eqnarray}a&=&b\\&&c\end{eqnarray}.", "1 1"),
        (r"\begin{eqnarray}a&=&b\\&&c\end{eqnarray} \tag{2.1}", "12.1"),
        (r"\begin{multline}a\\b\end{multline}", "1"),
        (r"\begin{aligned}a\\b\end{aligned}\tag{2}", "02"),
        (r"\begin{aligned}a\tag{1}\\b\tag{2}\end{aligned}", "01 02"),
        (r"\begin{align}a\\\intertext{so}b\end{align}", "1 0 1"),
    ];
    for (tex, expected) in cases {
        assert_eq!(summary(tex), expected, "{tex}");
    }
}

#[test]
fn inline_values_keep_numbers_whole() {
    assert_eq!(inline_value("−1,234.5"), "{−1{,}234.5}");
    assert_eq!(inline_value("12%"), r"{12\%}");
    assert_eq!(inline_value("a_b"), r"\text{a\_b}");
}

/// Pieces of TeX, to be strung together at random.
const PIECES: &str = r"a 1 { } { } ^ _ & \\ # #1 [ ] $ é \a \def\a \let\a \newcommand \begin{align} \end{align} \label{x}
    \begin{gather} \end{gather} \begin{equation} \end{equation} \tag \nonumber \text \frac \left( \right) \color \verb| | \";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_tex_is_prepared_or_refused_with_a_span(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), 0..10),
    ) {
        let tex = pieces.join(" ");
        match display(&tex) {
            Ok(prepared) => drop(prepared.formula.map(|formula| formula.parse())),
            Err(error) => prop_assert!(tex.get(error.span.range()).is_some()),
        }
    }

    #[test]
    fn an_alignment_has_as_many_marks_as_rows(
        rows in prop::collection::vec(prop::sample::select(vec!["", "a", "&b", r"\tag{1}", r"\nonumber", "{}"]), 1..5),
    ) {
        let prepared = display(&format!(r"\begin{{align}}{}\end{{align}}", rows.join(r"\\"))).unwrap();
        let tree = prepared.formula.unwrap().parse().unwrap();
        prop_assert!(matches!(tree.as_slice(), [tree::Node::Array(array)] if array.rows.len() == prepared.rows.len()));
    }
}
