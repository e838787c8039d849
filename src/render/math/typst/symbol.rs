//! Single characters, words and delimiters, in their typefaces.

use katex::build_html::DomType;
use katex::parser::parse_node::AnyParseNode as Node;
use katex::symbols::Atom;
use katex::types::Mode;
use unicode_normalization::UnicodeNormalization;

use super::piece::Piece;
use super::string;
use crate::render::math::{accent_mark, characters, delimiter};

/// The typeface in force, for symbols and for `\text`.
#[derive(Clone, Copy, Default)]
pub struct Face {
    /// KaTeX's name for it, such as `mathbf`; empty for the usual italic.
    pub math: &'static str,
    family: Family,
    is_bold: bool,
    is_italic: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Family {
    #[default]
    Serif,
    Sans,
    Mono,
}

/// Each math typeface with the Typst functions that give it, and whether letters in it run together as words.
const MATH_FACES: [(&str, &[&str], bool); 11] = [
    ("mathrm", &["upright"], true),
    ("mathbf", &["bold", "upright"], true),
    ("mathsf", &["sans", "upright"], true),
    ("mathtt", &["mono"], true),
    ("mathit", &["italic"], true),
    ("mathsfit", &["sans", "italic"], false),
    ("mathbb", &["bb"], false),
    ("mathcal", &["cal"], false),
    ("mathscr", &["scr"], false),
    ("mathfrak", &["frak"], false),
    ("boldsymbol", &["bold"], false),
];

impl Face {
    pub fn with_math(self, name: &str) -> Face {
        Face { math: MATH_FACES.iter().find(|(known, ..)| *known == name).map_or("", |(known, ..)| known), ..self }
    }

    pub fn with_text(self, command: &str) -> Face {
        let face = Face { math: "", ..self };
        match command {
            "\\textrm" => Face { family: Family::Serif, ..face },
            "\\textsf" => Face { family: Family::Sans, ..face },
            "\\texttt" => Face { family: Family::Mono, ..face },
            "\\textnormal" => Face::default(),
            "\\textbf" | "\\textmd" => Face { is_bold: command == "\\textbf", ..face },
            "\\textit" | "\\textup" => Face { is_italic: command == "\\textit", ..face },
            "\\emph" => Face { is_italic: !face.is_italic, ..face },
            _ => face,
        }
    }

    fn entry(self) -> (&'static [&'static str], bool) {
        let entry = MATH_FACES.iter().find(|(known, ..)| *known == self.math);
        entry.map_or((&[], false), |(_, functions, joins)| (functions, *joins))
    }

    fn apply(self, code: String) -> String {
        self.entry().0.iter().fold(code, |code, function| format!("{function}({code})"))
    }

    /// The characters of `node`, if it can be part of a word.
    pub fn letters(self, node: &Node) -> Option<String> {
        match (node, node.mode()) {
            (Node::Spacing(space), _) if space.text.ends_with("break") => None,
            (Node::Accent(accent), Mode::Text) => Some(
                self.letters(&accent.base)?
                    .replace('ı', "i")
                    .chars()
                    .chain([accent_mark(&accent.label)?])
                    .nfc()
                    .collect(),
            ),
            (Node::OrdGroup(group), Mode::Text) => group.body.iter().map(|inner| self.letters(inner)).collect(),
            (_, Mode::Text) => node.text().map(|name| characters(name, Mode::Text)),
            (Node::MathOrd(letter), _) if self.entry().1 && letter.text.len() == 1 => Some(letter.text.to_string()),
            _ => None,
        }
    }

    /// Letters that [`Face::letters`] gave.
    pub fn word(self, text: &str, mode: Mode) -> Piece {
        let quoted = string(&text.replace(' ', "\u{a0}"));
        if self.math == "mathit" {
            return Piece::ordinary(format!("words({quoted}, style: \"italic\")"));
        } else if mode == Mode::Math && text.len() == 1 {
            return Piece::inert(self.apply(text.to_owned()), DomType::Mord);
        } else if mode == Mode::Math || self.entry().1 {
            return Piece::ordinary(self.apply(quoted));
        }
        let is_bold = self.is_bold || self.math == "boldsymbol";
        let (mut code, mut options) = (quoted, String::new());
        for (is_set, function, option) in
            [(is_bold, "bold", ", weight: \"bold\""), (self.is_italic, "italic", ", style: \"italic\"")]
        {
            match self.family {
                Family::Serif if is_set => options.push_str(option),
                _ if is_set => code = format!("{function}({code})"),
                _ => {}
            }
        }
        Piece::ordinary(match self.family {
            Family::Serif => format!("words({code}{options})"),
            Family::Sans => format!("sans({code})"),
            Family::Mono => format!("mono({code})"),
        })
    }

    pub fn symbol(self, node: &Node) -> Piece {
        let class = match node {
            Node::Atom(atom) => match atom.family {
                Atom::Bin => DomType::Mbin,
                Atom::Rel => DomType::Mrel,
                Atom::Open => DomType::Mopen,
                Atom::Close => DomType::Mclose,
                Atom::Punct => DomType::Mpunct,
                Atom::Inner => DomType::Minner,
            },
            _ => DomType::Mord,
        };
        let text = characters(node.text().unwrap_or_default(), node.mode());
        let text = if class == DomType::Mrel { text } else { text.replace('∣', "|").replace('∥', "‖") };
        // As in TeX, the text typefaces leave small Greek letters alone.
        let has_face = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c.is_uppercase());
        let code = match self.math {
            "boldsymbol" if !text.starts_with(char::is_alphanumeric) => format!("heavy({})", escape(&text)),
            "boldsymbol" => self.apply(escape(&text)),
            _ if has_face => self.apply(escape(&text)),
            // The font's own ellipses are narrower than TeX's.
            _ if text == "…" => r"\. thin \. thin \.".to_owned(),
            _ if text == "⋯" => [r#"class("normal", \⋅)"#; 3].join(" thin "),
            _ => escape(&text),
        };
        let is_inert = text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, 'Α'..='ω' | '(' | ')' | '.'));
        Piece { code, class: Some(class), is_inert }
    }
}

/// Characters as Typst math that is neither a name nor syntax.
pub fn escape(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '0'..='9' | 'a'..='z' | 'A'..='Z' | 'α'..='ω' => character.to_string(),
        _ if character.is_whitespace() || character.is_control() => format!("\\u{{{:x}}}", character as u32),
        _ => format!("\\{character}"),
    });
    escaped.collect::<Vec<_>>().join(" ")
}

/// What follows `\left`, `\right` or `\big`, as something that Typst will stretch.
pub fn fence(name: &str) -> String {
    match delimiter(name) {
        None => Piece::space(0.12).code,
        Some(text) if "()[]{}|‖⟨⟩⌊⌋⌈⌉".contains(&text) => escape(&text),
        Some(text) => format!("class(\"fence\", {})", escape(&text)),
    }
}

/// `\not` with the symbol that follows it.
pub fn negate(piece: Piece) -> Piece {
    let composed: Vec<char> = piece.code.trim_start_matches('\\').chars().chain(['\u{338}']).nfc().collect();
    let code = match composed.as_slice() {
        [single] => escape(&single.to_string()),
        _ => format!("negated({})", piece.code),
    };
    Piece::new(code, DomType::Mrel)
}
