use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::book::tree::EquationRow;
use crate::diagnostic::Span;
use crate::math::{Formula, Macros, literal, plain_text, prepare};

fn formula(tex: &str, is_display: bool) -> Formula {
    prepare(tex, Span::NOWHERE, is_display, &mut Macros::default()).unwrap().formula.unwrap()
}

/// The math of a one-row display.
fn typst_math(tex: &str) -> String {
    let markup = typst::display(&formula(tex, true), &[String::new()]).unwrap();
    markup.split('$').nth(1).unwrap().to_owned()
}

#[test]
fn plain_text_reads_as_the_formula() {
    let cases = [
        (r"\hat\beta_1 = \frac{a+b}{c}", "β̂₁ = (a + b)/c"),
        (r"R^2_{adj} \neq -1", "R_adj² ≠ −1"),
        (r"\sum_{i=1}^n \log x_i'", "∑_(i = 1)^n log x_i′"),
        (r"\text{course_eval} \in ℝ", "course_eval ∈ ℝ"),
        (r"\begin{pmatrix}a&b\\c&d\end{pmatrix}", "(a b; c d)"),
    ];
    for (tex, expected) in cases {
        assert_eq!(plain_text(&formula(tex, false)), expected);
    }
}

/// The expected spaces are those of the table in chapter 18 of The TeXbook.
#[test]
fn typst_gets_the_spacing_of_tex() {
    let cases = [
        ("a+b=-c", r"a med \+ med b thick \= thick \− tight c"),
        ("f(x,y)", r"f \( x tight \, thin y \)"),
        (r"\log x\log(y)", r#""log" thin x thin "log" tight \( y \)"#),
        ("1{,}000", r"1 tight \, tight 000"),
        ("x_{t+1}", r"attach(x, br: t tight \+ tight 1)"),
        (r"a\not\equiv b", r"a thick \≢ thick b"),
    ];
    for (tex, expected) in cases {
        assert_eq!(typst_math(tex), expected);
    }
}

#[test]
fn limits_follow_the_style() {
    assert!(typst_math(r"\sum_i").contains("limits"));
    for beside in [r"\textstyle\sum_i", r"\frac{\sum_i}{n}", r"\int_0", r"\sum\nolimits_i", r"\operatorname{f}_i"] {
        assert!(!typst_math(beside).contains("limits"), "{beside}");
    }
    assert!(typst_math(r"\textstyle\int\limits_0").contains("limits"));
}

#[test]
fn what_the_pdf_cannot_draw_is_an_error() {
    let error = typst::inline(&formula(r"\overlinesegment{AB}", false)).unwrap_err();
    assert_eq!(error.message, r"the PDF cannot show `\overlinesegment`");
}

#[test]
fn numbers_and_ids_are_escaped_and_stand_outside_the_hidden_part() {
    let rows = [
        EquationRow { id: Some("eq-a".into()), number: Some("(<b>)".into()) },
        EquationRow::default(),
        EquationRow { id: None, number: Some("(2)".into()) },
    ];
    let (markup, _) = html(&formula(r"\begin{align}a\\b\\c\end{align}", true), &rows).unwrap();
    let (formula, numbers) = markup.split_once("katex-tag").unwrap();
    assert!(formula.contains("<math") && formula.contains("aria-hidden"));
    let slots: Vec<_> = numbers.split("eqn-num\"").skip(1).map(|slot| slot.split('<').next().unwrap()).collect();
    assert_eq!(slots, [" id=\"eq-a\">(&lt;b&gt;)", ">", ">(2)"]);
}

#[test]
fn the_stylesheet_names_only_fonts_that_are_served() {
    let served: Vec<String> = web_fonts().into_iter().map(|file| file.path).collect();
    let sheet = crate::project::Templates::default().text("html/math.css").unwrap().to_owned();
    let named: Vec<_> = sheet.split("url(\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(named.len() + 1, served.len());
    assert!(named.iter().all(|name| served.contains(&format!("assets/{name}"))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Quotation marks are left out, since text curls them.
    #[test]
    fn literal_text_comes_back_unchanged(text in r##"[a-z0-9\\{}$&#%_^~<>"@|*/.,()\[\]é中-]{1,12}"##) {
        let formula = formula(&literal(&text), false);
        prop_assert_eq!(plain_text(&formula), text);
        prop_assert!(html(&formula, &[]).is_ok() && typst::inline(&formula).is_ok());
    }
}
