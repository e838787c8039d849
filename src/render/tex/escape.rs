//! Text as LaTeX that prints it literally, whatever the engine and font encoding.

use unicode_normalization::UnicodeNormalization;

use super::characters::{accent, is_greek, is_invisible, symbol};

pub fn escaped(text: &str) -> String {
    let mut tex = String::new();
    push_escaped(&mut tex, text);
    tex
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

pub fn push_escaped(tex: &mut String, text: &str) {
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
