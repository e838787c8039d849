//! Text as LaTeX that prints it literally, whatever the engine and font encoding.

use unicode_normalization::UnicodeNormalization;

use super::characters::{accent, is_greek, is_invisible, symbol};
use super::math;
use crate::book::tree::{Inline, Node, NodeKind, Style};

/// With references and citations as plain words and macros expanded, so that it stands in any document.
pub fn inlines(format: &str, text: &[Inline]) -> String {
    let mut tex = String::new();
    text.iter().for_each(|inline| push_inline(format, &mut tex, inline));
    tex
}

pub fn escaped(text: &str) -> String {
    let mut tex = String::new();
    push_escaped(&mut tex, text);
    tex
}

fn push_inline(format: &str, tex: &mut String, inline: &Inline) {
    match inline {
        Inline::Text(text) => push_escaped(tex, text),
        Inline::Styled(style, inner) => *tex += &styled(*style, &inlines(format, inner)),
        Inline::Code(code) => *tex += &self::code(code),
        Inline::Math(formula) => *tex += &math::inline(formula.value.tex()),
        Inline::Equation(equation) => *tex += &math::inline(equation.formula.value.tex()),
        Inline::Link(_, inner) | Inline::Span(_, inner) => *tex += &inlines(format, inner),
        Inline::Only(formats, inner) if formats.contains(format) => *tex += &inlines(format, inner),
        Inline::Image(image) => push_escaped(tex, &image.alt),
        // LaTeX loses a footnote inside a table.
        Inline::Footnote { body, .. } => tex.extend([" (", &paragraphs(format, body), ")"]),
        Inline::LineBreak => tex.push(' '),
        Inline::Raw(formats, raw) if !formats.taking("latex").is_empty() => super::pieces::push(tex, raw),
        Inline::Only(..) | Inline::Raw(..) => {}
    }
}

/// A long word may break after a sign, as a path or an address must.
pub fn code(code: &str) -> String {
    const LONGEST_UNBROKEN: usize = 20;
    let word = |word: &str| {
        let parts = word.split_inclusive(|c| word.len() > LONGEST_UNBROKEN && "/_.,(:=".contains(c));
        parts.map(|part| escaped(part).replace('\'', "\\textquotesingle{}")).collect::<Vec<_>>().join("\\allowbreak{}")
    };
    format!("\\texttt{{{}}}", code.split(' ').map(word).collect::<Vec<_>>().join(" "))
}

fn paragraphs(format: &str, body: &[Node]) -> String {
    let paragraph = |node: &Node| match &node.kind {
        NodeKind::Paragraph(text) | NodeKind::Plain(text) => Some(inlines(format, text)),
        _ => None,
    };
    body.iter().filter_map(paragraph).collect::<Vec<_>>().join(" ")
}

pub fn styled(style: Style, tex: &str) -> String {
    let command = match style {
        Style::Emphasis => "emph",
        Style::Strong => "textbf",
        Style::Strike => "sout",
        Style::Underline => "underline",
        Style::SmallCaps => "textsc",
        Style::Superscript => "textsuperscript",
        Style::Subscript => "textsubscript",
    };
    // A line cannot break inside these two.
    let is_by_word = matches!(style, Style::Strike | Style::Underline) && !tex.contains(['{', '$']);
    let parts = tex.split(|c| c == ' ' && is_by_word).map(|part| format!("\\{command}{{{part}}}"));
    parts.collect::<Vec<_>>().join(" ")
}

fn push_escaped(tex: &mut String, text: &str) {
    const SHORTEST_GREEK_WORD: usize = 3;
    if text.is_ascii() {
        return text.chars().for_each(|character| push_character(tex, character));
    }
    let characters: Vec<char> = text.nfc().filter(|character| !is_invisible(*character)).collect();
    for run in characters.chunk_by(|one, next| is_greek(*one) && is_greek(*next) || accent(*next).is_some()) {
        match *run {
            [letter, mark] if let Some((accent, letter)) = accent(mark).zip(math_letter(letter)) => {
                *tex += &format!("${accent}{{{letter}}}$");
            }
            [first, ..] if is_greek(first) && run.len() >= SHORTEST_GREEK_WORD => tex.extend(run),
            _ => run.iter().for_each(|character| push_character(tex, *character)),
        }
    }
}

fn math_letter(letter: char) -> Option<String> {
    symbol(letter).map(String::from).or_else(|| letter.is_ascii_alphabetic().then(|| letter.into()))
}

fn push_character(tex: &mut String, character: char) {
    match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => tex.extend(['\\', character]),
        '\\' => *tex += "\\textbackslash{}",
        '^' => *tex += "\\textasciicircum{}",
        '~' => *tex += "\\textasciitilde{}",
        '`' => *tex += "\\textasciigrave{}",
        '<' => *tex += "\\textless{}",
        '>' => *tex += "\\textgreater{}",
        '|' => *tex += "\\textbar{}",
        '"' => *tex += "\\texttt{\\char34}",
        // Doubled, these would join into a dash or a quotation mark.
        '-' | '\'' | ',' if tex.ends_with(character) => tex.extend(['{', '}', character]),
        '\u{a0}' | '\u{202f}' => tex.push('~'),
        _ if character.is_control() || character.is_whitespace() => tex.push(' '),
        _ => match symbol(character) {
            Some(symbol) => tex.extend(["$", symbol, "$"]),
            None => tex.push(character),
        },
    }
}
