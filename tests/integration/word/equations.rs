//! Formulas as Office Math.

use roxmltree::Node;

use super::reading::{all, attribute, words};
use super::{built, of, paper};
use crate::harness::Project;

/// Elements as `name(argument,…)`, with their characters in brackets.
fn outline(node: Node) -> String {
    let inner = || node.children().filter(|child| !child.tag_name().name().ends_with("Pr")).map(outline);
    match node.tag_name().name() {
        "r" => words(node),
        "oMath" | "e" | "sub" | "sup" | "num" | "den" | "deg" | "lim" | "fName" => inner().collect(),
        name => {
            let signs = node
                .first_child()
                .unwrap()
                .children()
                .filter(|own| own.tag_name().name().to_lowercase().ends_with("chr"));
            let signs: String = signs.map(|sign| attribute(sign, "val")).collect();
            format!("{name}{signs}<{}>", inner().collect::<Vec<_>>().join(","))
        }
    }
}

#[test]
fn formulas_have_the_structure_that_words_editor_gives_them() {
    let cases = [
        (r"\frac{a}{b} + \sqrt[3]{x}", "f<a,b>+rad<3,x>"),
        (r"x_i^2 y'", "sSubSup<x,i,2>sSup<y,′>"),
        (r"(a + b)^2 [0, 1)", "sSup<d()<a+b>,2>d[)<0,1>"),
        (r"\sum_{i=1}^n a_i (b - c) + 1", "nary∑<i=1,n,sSub<a,i>d()<b−c>>+1"),
        (r"\log x + \max_k f", "func<log,x>+func<limLow<max,k>,f>"),
        (r"\left\{ x \middle| y \right.", "d{|<x,y>"),
        (r"\begin{pmatrix} a & b \\ c \end{pmatrix}", "d()<m<mr<a,b>,mr<c,>>>"),
        (r"\left[\begin{array}{c|c} a & b \end{array}\right]", "d[]<d|<m<mr<a>>,m<mr<b>>>>"),
        (r"\underbrace{\hat x}_{\text{a b}}", "limLow<groupChr⏟<acc\u{302}<x>>,a b>"),
        (r"\binom{n}{k} n!", "d()<f<n,k>>n!"),
        (r"a \not\in B) < c", "a∉B)<c"),
    ];
    let docx = of(&cases.map(|(tex, _)| format!("$${tex}$$\n\n")).concat());
    let found: Vec<String> = all(docx.document().root(), "oMath").map(outline).collect();
    assert_eq!(found, cases.map(|(_, expected)| expected));
}

#[test]
fn letters_keep_their_alphabets() {
    let docx = of(r"$\mathbb{E} \mathbf{X} \boldsymbol\beta \Sigma \mathcal{N} x$");
    let document = docx.document();
    let face = |run: Node| {
        format!(
            "{}:{}",
            words(run),
            ["scr", "sty"].map(|name| super::reading::value(run, name).unwrap_or_default()).join(" ").trim()
        )
    };
    let runs: Vec<String> = all(all(document.root(), "oMath").next().unwrap(), "r").map(face).collect();
    assert_eq!(runs, ["E:double-struck p", "X:b", "β:bi", "Σ:p", "N:script p", "x:"]);
}

#[test]
fn each_numbered_row_has_its_number_and_a_ruled_array_its_rules() {
    let docx = built(&paper());
    let document = docx.document();
    let rows: Vec<Node> = all(document.root(), "tr").filter(|row| all(*row, "oMathPara").next().is_some()).collect();
    let numbers: Vec<String> = rows.iter().map(|row| words(row.last_child().unwrap())).collect();
    assert_eq!(numbers, ["(1)", "(2)", "(3)", "", "", ""]);
    let spanner = all(rows[3], "tc").find(|cell| words(*cell) == "y").unwrap();
    assert_eq!((all(spanner, "gridSpan").count(), all(spanner, "bottom").count()), (1, 1));
}

#[test]
fn every_formula_of_the_fixture_converts() {
    let docx = built(&Project::copy_of("tests/fixtures/math"));
    let document = docx.document();
    assert!(all(document.root(), "oMath").count() > 20);
    assert!(all(document.root(), "e").all(|argument| argument.has_children()));
}

#[test]
fn what_word_cannot_show_is_said() {
    let nested = Project::chapter("Text.\n\n$$\\left(\\begin{array}{c} a \\\\ \\hline b \\end{array}\\right)$$\n");
    nested.build("docx").succeeds().says("array-rules").says("chapter.md:3");
    Project::chapter("Text.\n\n$x^a^b$\n").build("docx").fails().says("double superscript").says("chapter.md:3");
}
