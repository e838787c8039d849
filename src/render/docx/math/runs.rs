//! Characters and words, in their typefaces.

use super::Math;
use super::face::Face;
use crate::math::tree::{Family, MathFont, Node};
use crate::render::docx::markup::{Run, put};
use crate::render::xml::Escaped;

const RUN_END: &str = "</m:t></m:r>";

impl Math<'_> {
    fn run(&mut self, text: &str, own: &str, look: &Run) {
        let mut properties = if own.is_empty() { String::new() } else { format!("<m:rPr>{own}</m:rPr>") };
        look.properties(&mut properties);
        // LibreOffice would take the letters of a product such as `gt` for one of its commands.
        let is_variable = !own.contains("<m:lit/>") && text.starts_with(char::is_alphabetic);
        if self.last_run.0 == self.out.len() && self.last_run.1 == properties && !is_variable {
            self.out.truncate(self.out.len() - RUN_END.len());
        } else {
            self.out.extend(["<m:r>", &properties, "<m:t xml:space=\"preserve\">"]);
        }
        put!(*self.out, "{}{RUN_END}", Escaped(text));
        self.last_run = (self.out.len(), properties);
    }

    /// A literal sign is only a character, so no editor looks for its operands or for its other bracket.
    pub(super) fn symbol(&mut self, text: &str, is_literal: bool, face: Face) {
        let (alphabet, style) = face.of_symbol(text);
        // LibreOffice sets upright only what is literal.
        let is_word = matches!(face.font, MathFont::Roman | MathFont::Sans | MathFont::Typewriter);
        let is_literal = is_literal || is_word && style.is_some() && text.is_ascii();
        let style = style.or(is_literal.then_some("p"));
        let mut own = String::from(if is_literal { "<m:lit/>" } else { "" });
        alphabet.into_iter().for_each(|alphabet| put!(own, "<m:scr m:val=\"{alphabet}\"/>"));
        style.into_iter().for_each(|style| put!(own, "<m:sty m:val=\"{style}\"/>"));
        self.run(text, &own, &face.look());
    }

    /// Other programs know the commonest functions by name, if that is not literal.
    pub(super) fn function_name(&mut self, node: &Node, face: Face) {
        match node {
            Node::Function(name) if ["log", "ln", "exp", "sin", "cos", "tan"].contains(&name.as_str()) => {
                self.run(name, "<m:sty m:val=\"p\"/>", &face.look());
            }
            _ => self.atom(node, face),
        }
    }

    pub(super) fn words(&mut self, text: &str, face: Face) {
        let font = match face.words.family {
            Family::Serif => None,
            Family::Sans => Some("Arial"),
            Family::Mono => Some("Consolas"),
        };
        let is_bold = face.words.is_bold || matches!(face.font, MathFont::Bold | MathFont::BoldSymbol);
        let look = Run { font, is_bold, is_italic: face.words.is_italic, ..face.look() };
        self.run(&text.replace('\u{a0}', " "), "<m:nor/>", &look);
    }

    /// An operand that takes no room.
    pub(super) fn nothing(&mut self, face: Face) {
        self.run("\u{200b}", "", &face.look());
    }

    /// Word has no negative spaces, and LibreOffice keeps only those of words.
    pub(super) fn space(&mut self, ems: f64, face: Face) {
        const WORD_SPACE: f64 = 0.25;
        if ems >= WORD_SPACE {
            self.words(&" ".repeat((ems / WORD_SPACE).round() as usize), face);
        } else if ems > 0.0 {
            self.run("\u{2009}", "", &face.look());
        }
    }
}
