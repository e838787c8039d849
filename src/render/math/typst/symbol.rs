//! Single characters, words and delimiters, in their typefaces.

use unicode_normalization::UnicodeNormalization;

use super::escape::{escape, string};
use super::piece::Piece;
use crate::math::tree::{Class, Family, MathFont, Node, TextFace, TextFont};

/// The typeface in force, for symbols and for `\text`.
#[derive(Clone, Copy, Default)]
pub struct Face {
    math: MathFont,
    words: TextFace,
}

impl Face {
    pub fn with_math(self, math: MathFont) -> Face {
        Face { math, ..self }
    }

    pub fn with_text(self, font: TextFont) -> Face {
        Face { math: MathFont::Normal, words: self.words.with(font) }
    }

    /// Whether letters run together as words.
    fn joins_letters(self) -> bool {
        matches!(self.math, MathFont::Roman | MathFont::Bold | MathFont::Sans | MathFont::Typewriter | MathFont::Italic)
    }

    fn apply(self, code: String) -> String {
        let functions: &[&str] = match self.math {
            MathFont::Normal => &[],
            MathFont::Roman => &["upright"],
            MathFont::Bold => &["bold", "upright"],
            MathFont::Sans => &["sans", "upright"],
            MathFont::Typewriter => &["mono"],
            MathFont::Italic => &["italic"],
            MathFont::SansItalic => &["sans", "italic"],
            MathFont::Blackboard => &["bb"],
            MathFont::Calligraphic => &["cal"],
            MathFont::Script => &["scr"],
            MathFont::Fraktur => &["frak"],
            MathFont::BoldSymbol => &["bold"],
        };
        functions.iter().fold(code, |code, function| format!("{function}({code})"))
    }

    /// The letter that `node` is, if it can be part of a word.
    pub fn letter(self, node: &Node) -> Option<&str> {
        let Node::Symbol(text, Class::Ordinary) = node else { return None };
        let is_letter = text.len() == 1 && text.starts_with(char::is_alphabetic);
        (is_letter && self.joins_letters()).then_some(text)
    }

    /// Letters that [`Face::letter`] gave.
    pub fn word(self, letters: &str) -> Piece {
        if letters.len() == 1 && self.math != MathFont::Italic {
            return Piece::inert(self.apply(letters.to_owned()), Class::Ordinary);
        }
        self.text(letters)
    }

    pub fn text(self, text: &str) -> Piece {
        let quoted = string(&text.replace(' ', "\u{a0}"));
        if self.math == MathFont::Italic {
            return Piece::ordinary(format!("words({quoted}, style: \"italic\")"));
        } else if self.joins_letters() {
            return Piece::ordinary(self.apply(quoted));
        }
        let is_bold = self.words.is_bold || self.math == MathFont::BoldSymbol;
        let (mut code, mut options) = (quoted, String::new());
        for (is_set, function, option) in
            [(is_bold, "bold", ", weight: \"bold\""), (self.words.is_italic, "italic", ", style: \"italic\"")]
        {
            match self.words.family {
                Family::Serif if is_set => options.push_str(option),
                _ if is_set => code = format!("{function}({code})"),
                _ => {}
            }
        }
        Piece::ordinary(match self.words.family {
            Family::Serif => format!("words({code}{options})"),
            Family::Sans => format!("sans({code})"),
            Family::Mono => format!("mono({code})"),
        })
    }

    pub fn symbol(self, text: &str, class: Class) -> Piece {
        // As in TeX, the text typefaces leave small Greek letters alone.
        let has_face = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c.is_uppercase());
        let code = match self.math {
            MathFont::BoldSymbol if !text.starts_with(char::is_alphanumeric) => format!("heavy({})", escape(text)),
            MathFont::BoldSymbol => self.apply(escape(text)),
            _ if has_face => self.apply(escape(text)),
            // The font's own ellipses are narrower than TeX's.
            _ if text == "…" => r"\. thin \. thin \.".to_owned(),
            _ if text == "⋯" => [r#"class("normal", \⋅)"#; 3].join(" thin "),
            _ => escape(text),
        };
        let is_inert = text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, 'Α'..='ω' | '(' | ')' | '.'));
        Piece { code, class: Some(class), is_inert }
    }
}

/// A delimiter, as something that Typst will stretch.
pub fn fence(delimiter: &Option<String>) -> String {
    match delimiter {
        None => Piece::space(0.12).code,
        Some(text) if "()[]{}|‖⟨⟩⌊⌋⌈⌉".contains(text) => escape(text),
        Some(text) => format!("class(\"fence\", {})", escape(text)),
    }
}

/// `\not` with the symbol that follows it.
pub fn negate(piece: Piece) -> Piece {
    let composed: Vec<char> = piece.code.trim_start_matches('\\').chars().chain(['\u{338}']).nfc().collect();
    let code = match composed.as_slice() {
        [single] => escape(&single.to_string()),
        _ => format!("negated({})", piece.code),
    };
    Piece::new(code, Class::Relation)
}
