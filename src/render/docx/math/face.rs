//! The typeface, colour and size in force at a point of a formula.

use crate::math::tree::{MathFont, Rgb, TextFace, TextFont};
use crate::render::docx::markup::Run;

/// What a node inherits from those around it.
#[derive(Clone, Copy, Default)]
pub struct Face {
    pub font: MathFont,
    pub words: TextFace,
    pub color: Option<Rgb>,
    pub half_points: Option<u32>,
    /// Whether limits stand over and under their operators.
    pub is_display: bool,
}

impl Face {
    pub fn with_text(self, font: TextFont) -> Face {
        Face { font: MathFont::Normal, words: self.words.with(font), ..self }
    }

    pub fn smaller(self) -> Face {
        Face { is_display: false, ..self }
    }

    /// The alphabet and the style of a symbol. Left to itself, Word sets every letter in italics.
    pub fn of_symbol(self, text: &str) -> (Option<&'static str>, Option<&'static str>) {
        let is_greek_capital = text.starts_with(|letter| matches!(letter, 'Α'..='Ω'));
        let is_letter = text.starts_with(char::is_alphabetic) && !is_greek_capital;
        // As in TeX, these typefaces leave small Greek letters and signs alone.
        let takes_face = is_greek_capital || text.starts_with(|first: char| first.is_ascii_alphanumeric());
        let (alphabet, style) = match self.font {
            MathFont::BoldSymbol => (None, if is_letter { "bi" } else { "b" }),
            MathFont::Normal if is_greek_capital => (None, "p"),
            MathFont::Normal => return (None, None),
            _ if !takes_face => return (None, None),
            MathFont::Roman => (None, "p"),
            MathFont::Bold => (None, "b"),
            MathFont::Italic => (None, "i"),
            MathFont::Sans => (Some("sans-serif"), "p"),
            MathFont::SansItalic => (Some("sans-serif"), "i"),
            MathFont::Typewriter => (Some("monospace"), "p"),
            MathFont::Blackboard => (Some("double-struck"), "p"),
            MathFont::Calligraphic | MathFont::Script => (Some("script"), "p"),
            MathFont::Fraktur => (Some("fraktur"), "p"),
        };
        (alphabet, Some(style))
    }

    pub fn look(self) -> Run {
        Run { color: self.color, half_points: self.half_points, ..Run::default() }
    }
}
