//! Results and data as TeX that shows them unchanged.

use std::fmt::Write;

/// TeX that shows `text` literally, in math mode.
pub fn literal(text: &str) -> String {
    let mut tex = String::from("\\text{");
    for character in unicode_normalization::UnicodeNormalization::nfc(text) {
        match character {
            '{' | '}' | '$' | '&' | '#' | '%' | '_' => tex.extend(['\\', character]),
            '\\' => tex.push_str("\\textbackslash{}"),
            '^' => tex.push_str("\\textasciicircum{}"),
            '~' => tex.push_str("\\textasciitilde{}"),
            // Kept from joining into dashes and quotation marks.
            '-' | '`' | '\'' if tex.ends_with(character) => tex.extend(['{', '}', character]),
            _ if character.is_whitespace() || character.is_control() => tex.push(' '),
            // The parser would take these for accents, or refuse them.
            '\u{300}'..='\u{36f}' | '\u{e000}'..='\u{f8ff}' => {
                let _ = write!(tex, "{{\\char\"{:X}}}", character as u32);
            }
            _ => tex.push(character),
        }
    }
    tex + "}"
}

/// TeX for what an inline value printed: a number as a number, anything else as literal text.
pub fn inline_value(printed: &str) -> String {
    let digits = printed.trim_start_matches(['-', '−', '+', '<', '>', ' ']).trim_end_matches('%');
    let is_number = digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.chars().all(|character| character.is_ascii_digit() || matches!(character, '.' | ','));
    if !is_number {
        return literal(printed);
    }
    // The braces keep the number whole as a superscript, and its minus unary.
    format!("{{{}}}", printed.replace(',', "{,}").replace('%', "\\%"))
}
