//! Rewrites what the parser accepts and LaTeX does not. It also takes out what is said about numbers, which the book
//! has settled.

use unicode_normalization::UnicodeNormalization;

use crate::math::{hex, inner_environment, rgb};
use crate::render::tex::characters::{accent, is_invisible, math_symbol, symbol};
use crate::render::tex::escape::{code, escaped};
use crate::render::tex::pieces::{argument, begun, ended, group_length, is_space, joined, outermost, pieces, push};

const BLACKBOARD: [&str; 5] = ["\\mathbb", "\\Bbb", "\\mathbbm", "\\mathds", "\\symbb"];

const TEXT_ACCENTS: &str = "H c v u r \" ' ` ^ ~ = .";
/// Signs that LaTeX builds from several, and so takes as a script only in braces.
const COMPOSITE: &str = "Perp bowtie colon coloneqq cong ddots doteq dotsb dotsc int iint models oint vdots";

fn is_among(names: &str, piece: &str) -> bool {
    piece.strip_prefix('\\').is_some_and(|name| names.split(' ').any(|known| known == name))
}

pub fn is_row_end(piece: &str) -> bool {
    matches!(piece, "\\\\" | "\\cr")
}

pub fn formula(tex: &str) -> String {
    let tex = translated(tex, false);
    let has_rows = tex.contains("\\\\") && !outermost(&pieces(&tex), is_row_end).is_empty();
    if has_rows { format!("\\begin{{gathered}}\n{tex}\n\\end{{gathered}}") } else { tex }
}

/// A macro's definition, in which `#1` is a parameter.
pub fn definition(tex: &str) -> String {
    translated(tex, true)
}

fn translated(tex: &str, has_parameters: bool) -> String {
    let composed: String = if tex.is_ascii() { tex.into() } else { tex.nfc().collect() };
    let mut translator = Translator { has_parameters, ..Translator::default() };
    let all = pieces(&composed);
    let mut rest = &all[..];
    while let [piece, after @ ..] = rest {
        rest = after;
        translator.step(piece, &mut rest);
    }
    let end = translator.tex.trim_end().len();
    // A last `\ ` keeps its space.
    let is_escaped = translator.tex[..end].ends_with('\\') && !translator.tex[..end].ends_with("\\\\");
    translator.tex[..end].trim_start().to_owned() + if is_escaped { " {}" } else { "" }
}

#[derive(Default)]
struct Translator {
    tex: String,
    has_parameters: bool,
    is_text: bool,
    follows_text_command: bool,
    /// What `is_text` was outside each open group.
    groups: Vec<bool>,
    /// For each open environment, how many `&` its row has had, if it is an `eqnarray`.
    environments: Vec<Option<usize>>,
}

impl Translator {
    fn push(&mut self, tex: &str) {
        push(&mut self.tex, tex);
    }

    fn step(&mut self, piece: &str, rest: &mut &[&str]) {
        let follows_text_command = self.follows_text_command;
        if !is_space(piece) {
            self.follows_text_command = matches!(piece, "\\mbox" | "\\hbox" | "\\emph" | "\\fbox")
                || piece.starts_with("\\text") && !matches!(piece, "\\textcolor" | "\\textstyle");
        }
        match piece {
            "{" => {
                self.groups.push(self.is_text);
                self.is_text |= follows_text_command;
                self.push(piece);
            }
            "}" => {
                self.is_text = self.groups.pop().unwrap_or(false);
                self.push(piece);
            }
            "$" | "\\(" | "\\)" => {
                self.is_text = !self.is_text;
                self.push(piece);
            }
            "#" if self.has_parameters => self.push(piece),
            "_" | "#" | "&" | "^" if self.is_text => self.push(&escaped(piece)),
            "&" => self.tab(),
            "\\\\" | "\\cr" => self.row_end(rest),
            "\\label" | "\\tag" => {
                *rest = rest.strip_prefix(&["*"]).unwrap_or(rest);
                argument(rest);
            }
            "\\nonumber" | "\\notag" | "\\displaybreak" => {}
            "\\TeX" | "\\LaTeX" if !self.is_text => self.push(&format!("\\text{{{piece}}}")),
            _ if !self.is_text && is_among(TEXT_ACCENTS, piece) && !self.has_parameters => {
                self.push(&format!("\\text{{{piece}{{{}}}}}", argument(rest)));
            }
            _ if self.tex.ends_with(['^', '_']) && is_among(COMPOSITE, piece) => self.push(&format!("{{{piece}}}")),
            "\\color" | "\\textcolor" | "\\mathcolor" | "\\colorbox" => self.colored(piece, 1, rest),
            "\\fcolorbox" => self.colored(piece, 2, rest),
            "\\char" => self.numbered_character(rest),
            // The font has no double-struck 1, and would print another sign.
            _ if BLACKBOARD.contains(&piece) && argument(&mut &rest[..]).trim() == "1" => {
                argument(rest);
                self.push("\\mathbbone{}");
            }
            _ if let Some(name) = begun(piece) => self.begin(name, rest),
            _ if let Some(name) = ended(piece) => {
                self.environments.pop();
                self.tex.extend(environment(name).map(|name| format!("\\end{{{name}}}")));
            }
            _ if let Some(quoted) = piece.strip_prefix("\\verb").filter(|quoted| quoted.len() > 1) => {
                let mut characters = quoted.chars();
                characters.next().zip(characters.next_back());
                self.push(&code(characters.as_str()));
            }
            // A blank line would end the paragraph.
            "\n" if self.tex.trim_end_matches(' ').ends_with('\n') => {}
            "\n" => self.tex.push('\n'),
            _ if is_space(piece) => self.tex.push(' '),
            _ if piece.starts_with('\\') && piece.ends_with(char::is_whitespace) => self.push("\\ "),
            _ => match piece.chars().next() {
                Some(character) if !piece.starts_with('\\') => self.character(character, rest),
                _ => self.push(piece),
            },
        }
    }

    fn character(&mut self, character: char, rest: &mut &[&str]) {
        if is_invisible(character) || character.is_control() {
            return;
        }
        let mark = rest.first().and_then(|next| accent(next.chars().next()?));
        if character.is_ascii() && mark.is_none() {
            return self.push(character.encode_utf8(&mut [0; 4]));
        }
        *rest = &rest[usize::from(mark.is_some())..];
        let math = if self.is_text { symbol(character) } else { math_symbol(character) };
        let plain = if character.is_ascii() || self.is_text && mark.is_none() {
            character.to_string()
        } else {
            format!("\\text{{{character}}}")
        };
        let mut tex = match math {
            // Two in a row must not be a double script.
            Some(script) if script.starts_with(['^', '_']) => format!("{{}}{script}"),
            Some(math) => math.to_owned(),
            None => plain,
        };
        if let Some(accent) = mark {
            tex = format!("{accent}{{{tex}}}");
        }
        // A macro's argument may end up in either mode.
        let is_unsure = self.is_text || !self.groups.is_empty();
        if is_unsure && math.or(mark).is_some() {
            tex = format!("\\ensuremath{{{tex}}}");
        }
        self.push(&if self.tex.ends_with(['^', '_']) { format!("{{{tex}}}") } else { tex });
    }

    /// An `eqnarray` becomes `aligned`, which has one column fewer.
    fn tab(&mut self) {
        if let Some(Some(count)) = self.environments.last_mut() {
            *count += 1;
            if *count == 2 {
                return;
            }
        }
        self.push("&");
    }

    fn row_end(&mut self, rest: &[&str]) {
        if let Some(Some(count)) = self.environments.last_mut() {
            *count = 0;
        }
        self.push("\\\\");
        if rest.first().is_some_and(|next| is_space(next)) && starts_with_bracket(rest) {
            self.push("{}");
        }
    }

    fn begin(&mut self, name: &str, rest: &mut &[&str]) {
        self.environments.push(name.starts_with("eqnarray").then_some(0));
        let Some(name) = environment(name) else { return };
        if let ["[", "t" | "b" | "c", "]", after @ ..] = rest {
            *rest = after;
        }
        self.push(&format!("\\begin{{{name}}}"));
        if name == "array" {
            let mut columns = argument(rest).replace(':', "|");
            // The parser adds the columns that a row lacks.
            let has = columns.matches(['l', 'c', 'r']).count();
            columns += &"c".repeat(most_cells(rest).saturating_sub(has));
            self.push(&format!("{{{columns}}}"));
        } else if !name.ends_with('*') && starts_with_bracket(rest) {
            self.push("{}");
        }
    }

    fn colored(&mut self, command: &str, count: usize, rest: &mut &[&str]) {
        let colors: Vec<String> = (0..count).map(|_| argument(rest)).collect();
        let is_named = colors.iter().all(|color| !color.bytes().all(|byte| byte.is_ascii_hexdigit()));
        self.push(if command == "\\mathcolor" { "\\textcolor" } else { command });
        self.push(if is_named { "" } else { "[HTML]" });
        for color in colors {
            let color = if is_named { color } else { hex(rgb(&color).unwrap_or_default()) };
            self.push(&format!("{{{color}}}"));
        }
        self.follows_text_command = command.ends_with("box");
    }

    fn numbered_character(&mut self, rest: &mut &[&str]) {
        let (radix, digits) = if let ["\"", digits @ ..] = rest { (16, digits) } else { (10, *rest) };
        let count = digits.iter().take_while(|piece| piece.chars().all(|digit| digit.is_digit(radix))).count();
        match u32::from_str_radix(&joined(&digits[..count]), radix).ok().and_then(char::from_u32) {
            Some(character) => {
                *rest = &digits[count..];
                self.push(&format!("\\text{{{}}}", escaped(&character.to_string())));
            }
            None => self.push("\\char"),
        }
    }
}

fn starts_with_bracket(pieces: &[&str]) -> bool {
    pieces.iter().find(|piece| !is_space(piece)) == Some(&"[")
}

/// In a row of the environment whose body `pieces` start with.
fn most_cells(pieces: &[&str]) -> usize {
    let whole = [&["{"], pieces].concat();
    let body = &pieces[..group_length(&whole).saturating_sub(2)];
    let signs = outermost(body, |piece| piece == "&" || is_row_end(piece));
    signs.split(|at| body[*at] != "&").map(|tabs| tabs.len() + 1).max().unwrap_or(1)
}

/// The environment that sets the same rows inside any formula. None for one that only says "this is a display".
pub fn environment(name: &str) -> Option<&str> {
    match name.trim_end_matches('*') {
        "eqnarray" => Some("aligned"),
        "multline" => Some("multlined"),
        "darray" => Some("array"),
        _ => inner_environment(name),
    }
}
