//! Finds the macros in a LaTeX preamble, or in the HTML that configures MathJax or KaTeX.

use std::sync::Arc;

use super::macros::{Definition, Macros};
use super::token::{Stream, Token, tokenize};
use crate::diagnostic::Span;

/// So that files which bring each other in come to an end.
const MOST_FILES: usize = 200;

impl Macros {
    /// Passes over all else, and over a definition that it cannot read. `file` gives the text of a file of the project.
    pub fn define_from_header(&mut self, text: &str, file: &mut dyn FnMut(&str) -> Option<Arc<str>>) {
        let addresses = text.split("src=").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
        let scripts =
            addresses.filter(|name| name.ends_with(".js")).filter_map(|name| file(name.trim_start_matches('/')));
        for script in scripts.chain([text.into()]) {
            configured(&script).iter().for_each(|definition| _ = self.define(definition, Span::NOWHERE));
        }
        let (mut stream, mut files) = (Stream::new(tokenize(text, Span::NOWHERE)), Vec::new());
        while let Some(next) = stream.next() {
            let extension = match next.command() {
                Some("\\input" | "\\include") => ".tex",
                Some("\\usepackage" | "\\RequirePackage") => ".sty",
                _ => {
                    _ = self.read_definition(&next, &mut stream);
                    continue;
                }
            };
            let names = stream.optional(&next).and_then(|_| stream.word(&next)).unwrap_or_default();
            for name in
                names.split(',').rev().map(|name| format!("{}{extension}", name.trim().trim_end_matches(extension)))
            {
                if files.len() < MOST_FILES && !files.contains(&name) {
                    stream.prepend(tokenize(&file(&name).unwrap_or_default(), Span::NOWHERE));
                    files.push(name);
                }
            }
        }
        // `\let\mathbb\relax` makes way for a package's own, which a formula has anyway.
        let is_cleared = |name: &&str| match self.get(name).map(AsRef::as_ref) {
            Some(Definition::Builtin(Token::Command(target))) => {
                &**target == "\\relax" || target.ends_with("undefined")
            }
            _ => false,
        };
        let cleared: Vec<String> = self.names().filter(is_cleared).map(String::from).collect();
        cleared.iter().for_each(|name| self.set(name, None));
    }
}

/// As much of JavaScript as an object of macros needs.
enum Word {
    /// A string, a name or a number.
    Text(String),
    Sign(char),
}

/// The definitions, in TeX, of each `macros: { name: "body", other: ["body", 2, "default"] }`.
fn configured(script: &str) -> Vec<String> {
    let mut definitions = Vec::new();
    let mut rest = script;
    while let Some(at) = rest.find("acros") {
        rest = &rest[at + "acros".len()..];
        let opened = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '=']).map(str::trim_start);
        let Some(inside) = opened.and_then(|opened| opened.strip_prefix('{')) else { continue };
        rest = inside;
        let (mut entry, mut depth) = (Vec::new(), 0);
        while let Some(word) = next_word(&mut rest) {
            match word {
                Word::Sign('[' | '{') => depth += 1,
                Word::Sign(']' | '}') if depth > 0 => depth -= 1,
                Word::Sign(end @ (',' | '}')) if depth == 0 => {
                    definitions.extend(definition(&std::mem::take(&mut entry)));
                    if end == '}' {
                        break;
                    }
                }
                Word::Sign('+')
                    if let Some(last) = entry.last_mut()
                        && let Some(Word::Text(more)) = next_word(&mut rest) =>
                {
                    String::push_str(last, &more);
                }
                Word::Text(text) => entry.push(text),
                Word::Sign(_) => {}
            }
        }
    }
    definitions
}

/// From a name, a body, and perhaps the number of arguments and the default of the first.
fn definition(entry: &[String]) -> Option<String> {
    let [name, body, options @ ..] = entry else { return None };
    // KaTeX counts the arguments itself.
    let used = (1..=9).rev().find(|number| body.contains(&format!("#{number}"))).unwrap_or(0);
    let count = options.first().and_then(|count| count.parse().ok()).unwrap_or(used);
    let default = options.get(1).map(|default| format!("[{default}]")).unwrap_or_default();
    Some(format!("\\newcommand{{\\{}}}[{count}]{default}{{{body}}}", name.trim_start_matches('\\')))
}

fn next_word(rest: &mut &str) -> Option<Word> {
    *rest = rest.trim_start();
    while let Some(end) = [("//", "\n"), ("/*", "*/")].iter().find(|(start, _)| rest.starts_with(start)).map(|it| it.1)
    {
        *rest = rest.split_once(end)?.1.trim_start();
    }
    if let Some(raw) = rest.strip_prefix("String.raw`") {
        let (text, after) = raw.split_once('`')?;
        *rest = after;
        return Some(Word::Text(text.into()));
    }
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
    if !name.is_empty() {
        *rest = after;
        return Some(Word::Text(name.into()));
    }
    let mut characters = rest.chars();
    let word = match characters.next()? {
        quote @ ('"' | '\'' | '`') => {
            let mut text = String::new();
            while let Some(next) = characters.next().filter(|next| *next != quote) {
                text.push(if next == '\\' { characters.next()? } else { next });
            }
            Word::Text(text)
        }
        sign => Word::Sign(sign),
    };
    *rest = characters.as_str();
    Some(word)
}
