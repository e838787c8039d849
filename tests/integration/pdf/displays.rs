//! Where a displayed formula and its number stand.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::layout::{RIGHT_EDGE, all, article, assert_within_margins, one};
use crate::harness::{Project, repository};

#[test]
fn each_row_has_its_number_flush_right_on_its_baseline() {
    let runs = article("\\begin{align} 11 &= \\frac12 \\\\ 22 &= 0 \\nonumber \\\\ 3 &= 0 \\tag{A} \\end{align}\n");
    let (first, tag) = (one(&runs, "(1)"), one(&runs, "(A)"));
    assert!((first.right - RIGHT_EDGE).abs() < 0.1 && (tag.right - RIGHT_EDGE).abs() < 0.1);
    let signs = all(&runs, "=");
    assert!(signs.iter().all(|sign| (sign.left - signs[0].left).abs() < 0.01));
    assert!((first.baseline - signs[0].baseline).abs() < 0.01 && (tag.baseline - signs[2].baseline).abs() < 0.01);
}

#[test]
fn a_wide_display_shrinks_clear_of_its_number() {
    let runs = article(&format!("$${}9$$ {{#eq-wide}}\n", "x+".repeat(30)));
    let (last, number) = (one(&runs, "9"), one(&runs, "(1)"));
    assert!(last.size < number.size && last.right < number.left);
    assert_within_margins(&runs);
}

#[test]
fn a_short_display_is_centred_on_the_page_with_its_number_on_its_baseline() {
    let runs = article("$$7 = \\frac12$$\n\n$$8 = \\frac{1}{\\frac12} = 9$$ {#eq-a}\n\n::: {.center}\n$$5$$\n:::\n");
    let (first, last, number, alone) = (one(&runs, "8"), one(&runs, "9"), one(&runs, "(1)"), one(&runs, "5"));
    assert!((first.left + last.right - 595.28).abs() < 0.1 && (alone.left + alone.right - 595.28).abs() < 0.1);
    assert!((number.right - RIGHT_EDGE).abs() < 0.1 && (number.baseline - first.baseline).abs() < 0.01);
}

#[test]
fn a_display_has_no_line_number_and_its_own_stays_on_the_right() {
    let runs = article("---\nline-numbers: true\nlang: he\n---\n\nOne\n\n$$x = 0$$ {#eq-a}\n\nTwo\n");
    assert!((one(&runs, "2").baseline - one(&runs, "Two").baseline).abs() < 0.01);
    let number = runs.iter().filter(|run| run.baseline == one(&runs, "=").baseline).map(|run| run.right);
    assert!((number.fold(0.0, f64::max) - RIGHT_EDGE).abs() < 0.1);
}

fn any_formula() -> impl Strategy<Value = String> {
    const LEAVES: &str =
        r"x 12 . + - = , ; ( ] | / ! ' {} \{ \# \$ \alpha \sum \log \, \! \infty \not= \ldots \big( ℝ é";
    const FORMS: &str = r"AB {A}B {A}^{B} {A}_{B}^{A} \frac{A}{B} \sqrt[{A}]{B} \left(A\middle|B\right. \hat{A}B
        \overset{A}{B} \underbrace{A}_{B} \mathbf{A}B \bm{A}B \text{a${A}$}B \textcolor{red}{A}B \binom{A}{B} \boxed{A}B
        \phantom{A}B \mathclap{A}B \smash{A}B \xrightarrow{A}B \operatorname*{A}_{B} {\scriptstyle{}A}B {A\atop{}B}
        \begin{cases}A&B\\{B}\end{cases} \begin{array}{r|l}\hline{}A&B\end{array} \not{A}B \mathop{A}\limits^{B}";
    let choice = |list: &'static str| prop::sample::select(list.split_whitespace().collect::<Vec<_>>());
    choice(LEAVES).prop_map(|leaf| format!("{leaf} ")).prop_recursive(3, 8, 2, move |inner| {
        (choice(FORMS), inner.clone(), inner).prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

/// Each is tagged (z).
fn random_displays() -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    let formulas = (0..300).map(|_| any_formula().new_tree(&mut runner).unwrap().current());
    let is_parsed = |tex: &String| repgen::math::plain_tex(&format!("{tex}{{}}")) != format!("{tex}{{}}");
    formulas.filter(is_parsed).map(|tex| format!("$${tex}{{}}\\tag{{z}}$$\n\n")).collect()
}

#[test]
fn typst_accepts_whatever_the_parser_does() {
    let displays = random_displays();
    assert!(displays.len() > 250);
    assert_eq!(all(&article(&displays.concat()), "(z)").len(), displays.len());
}

/// Typst measures each display that the writer gives a bound for, and fails the build if it is larger.
#[test]
fn no_display_takes_more_room_than_its_bound() {
    const CHECK: &str = r#"
#let display-math(_, ..rows) = context for row in rows.pos().filter(row => "at-most" in row) {
  let size = measure(math.equation(block: true, row.cells.first().body))
  let (width, height) = row.at-most.map(bound => (bound + 0.05em).to-absolute())
  assert(size.width <= width and size.height <= height, message: row.alt + " " + repr((size, width, height)))
  [#metadata(none)<bounded>]
}
"#;
    const WIDEST: &str = r"\bm{W} \mathbf{W} \bm{m} \mathbb{W} \mathscr{M} \mathfrak{M} \mathbf{0} \text{\textbf{W}} \text{—}
        \texttt{.} \Omega \% @ \iff \Longleftrightarrow \iiint \oiiint \bigoplus \cdots \ggg \Biggl( \qquad \left(\right)
        \widehat{i} \sqrt{} \binom{.}{.} \frac{.}{.} \underbrace{.} \overline{.} {}' \mathrel{.} \left\langle\frac12\right\rangle";
    let repeated = WIDEST.split_whitespace().map(|tex| format!("$${}$$\n\n", format!("{tex} ").repeat(12)));
    let source: String = repeated.chain(random_displays()).collect();
    let count = "```{=typst}\n#context assert(query(<bounded>).len() > 150)\n```\n";
    let prelude = std::fs::read_to_string(repository().join("templates/typst/prelude.typ")).unwrap() + CHECK;
    Project::chapter(&(source + count)).file("templates/typst/prelude.typ", prelude).build("pdf").succeeds();
}
