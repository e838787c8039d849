//! Styled text: its width, and how it breaks into lines.

use std::sync::LazyLock;

use ttf_parser::Face;

use crate::exhibit::{Rich, Run};
use crate::math::{self, Baseline};
use crate::render::fonts::embedded_font;

/// The font size that the layout leaves room for. The stylesheet enlarges all text to it on a phone.
pub const LAYOUT_SIZE: f64 = 14.0;
pub const LINE_HEIGHT: f64 = 14.5;
/// The size of subscripts and superscripts, as a share of the text's.
pub const SCRIPT_SCALE: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FontStyle {
    pub is_italic: bool,
    pub is_bold: bool,
    pub baseline: Baseline,
}

type Letter = (char, FontStyle);

#[derive(Clone, Debug, Default)]
pub struct Text(Vec<Letter>);

impl Text {
    pub fn plain(text: &str) -> Text {
        let mut plain = Text::default();
        plain.push(text, FontStyle::default());
        plain
    }

    /// The book has already resolved any markup, so what is left of Markdown is literal.
    pub fn of(rich: &Rich) -> Text {
        let (mut text, roman) = (Text::default(), FontStyle::default());
        for run in &rich.0 {
            match run {
                Run::Text(words) | Run::Code(words) => text.push(words, roman),
                Run::Markdown(source) => text.push(&source.value, roman),
                Run::Emphasis(words) => text.push(words, FontStyle { is_italic: true, ..roman }),
                Run::Strong(words) => text.push(words, FontStyle { is_bold: true, ..roman }),
                Run::Math(tex) => {
                    for piece in math::pieces(tex) {
                        text.push(
                            &piece.text,
                            FontStyle { is_italic: piece.is_italic, baseline: piece.baseline, ..roman },
                        );
                    }
                }
            }
        }
        text
    }

    fn push(&mut self, words: &str, style: FontStyle) {
        self.0.extend(words.chars().map(|character| (character, style)));
    }

    /// The stretches that each have one style.
    pub fn spans(&self) -> impl Iterator<Item = (String, FontStyle)> {
        let spans = self.0.chunk_by(|left, right| left.1 == right.1);
        spans.map(|letters| (letters.iter().map(|letter| letter.0).collect(), letters[0].1))
    }

    /// At [`LAYOUT_SIZE`].
    pub fn width(&self) -> f64 {
        width(&self.0)
    }

    fn words(&self) -> impl Iterator<Item = &[Letter]> {
        self.0.split(|letter| letter.0.is_ascii_whitespace()).filter(|word| !word.is_empty())
    }

    pub fn widest_word(&self) -> f64 {
        self.words().map(width).fold(0.0, f64::max)
    }

    /// All of the text, in lines no wider than `room`. A word is broken only if it is wider than that alone.
    pub fn wrap(&self, room: f64) -> Paragraph {
        const SPACE: Letter = (' ', FontStyle { is_italic: false, is_bold: false, baseline: Baseline::Normal });
        let mut paragraph = Paragraph::default();
        let mut used = 0.0;
        for mut word in self.words() {
            let added = width(&[SPACE]) + width(word);
            if let Some(line) = paragraph.lines.last_mut().filter(|_| used + added <= room) {
                line.0.push(SPACE);
                line.0.extend(word);
                used += added;
                continue;
            }
            while !word.is_empty() {
                let (head, rest) = word.split_at(break_point(word, room));
                paragraph.has_broken_word |= !rest.is_empty();
                paragraph.lines.push(Text(head.to_vec()));
                (used, word) = (width(head), rest);
            }
        }
        paragraph
    }
}

/// How many letters of a word go on a line: all that fit, or those up to a hyphen or the like among them.
fn break_point(word: &[Letter], room: f64) -> usize {
    let mut used = 0.0;
    let overflows = |letter: &Letter| {
        used += width(&[*letter]);
        used > room + 0.01
    };
    let Some(fitting) = word.iter().position(overflows) else { return word.len() };
    let joint = word[..fitting].iter().rposition(|letter| "-–/_.,:".contains(letter.0));
    joint.filter(|joint| 2 * joint > fitting).map_or(fitting.max(1), |joint| joint + 1)
}

/// Text that has been broken into lines.
#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    pub lines: Vec<Text>,
    has_broken_word: bool,
}

impl Paragraph {
    pub fn width(&self) -> f64 {
        self.lines.iter().map(Text::width).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        LINE_HEIGHT * self.lines.len() as f64
    }

    /// Its height with a gap beside it, or 0 if it is empty.
    pub fn height_with(&self, gap: f64) -> f64 {
        if self.lines.is_empty() { 0.0 } else { self.height() + gap }
    }

    /// Whether more room would make it much easier to read.
    pub fn is_cramped(&self) -> bool {
        self.has_broken_word || self.lines.len() > 3
    }
}

static FACE: LazyLock<Option<Face<'static>>> =
    LazyLock::new(|| Face::parse(embedded_font("LibertinusSerif-Regular")?, 0).ok());

static ASCII_ADVANCES: LazyLock<Vec<f64>> = LazyLock::new(|| ('\0'..='~').map(advance).collect());

/// In ems. A character that the font lacks counts as a square.
fn advance(character: char) -> f64 {
    let Some(face) = FACE.as_ref() else { return 1.0 };
    let units = face.glyph_index(character).and_then(|glyph| face.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f64::from(units) / f64::from(face.units_per_em()))
}

fn width(letters: &[Letter]) -> f64 {
    let ems = letters.iter().map(|(character, style)| {
        let weight = if style.is_bold { 1.1 } else { 1.0 };
        let scale = if style.baseline == Baseline::Normal { 1.0 } else { SCRIPT_SCALE };
        weight * scale * ASCII_ADVANCES.get(*character as usize).copied().unwrap_or_else(|| advance(*character))
    });
    LAYOUT_SIZE * ems.sum::<f64>()
}
