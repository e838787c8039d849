//! Masks code, math, citations, attributes and shortcodes in running text.

use std::ops::Range;

use super::line::SourceLine;
use super::masker::Masker;
use super::money::is_money;
use super::tex::{self, code_span};
use super::token::{SIGN, TokenKind, WORD};
use crate::diagnostic::{Code, Spanned};
use crate::document::ast::{Citation, CitationItem, Inline};
use crate::document::attributes::Attributes;

impl Masker<'_> {
    /// Masks to the end of the line, or of a later one that a token reaches, and gives that end.
    pub(super) fn prose(&mut self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while at < bytes.len() && bytes[at] != b'\n' {
            let end = match bytes[at] {
                b'`' => Some(self.code(at)),
                b'$' if bytes.get(at + 1) == Some(&b'$') => Some(self.display_math(at)),
                b'$' => self.inline_math(at),
                b'\\' => self.backslash(at),
                b'@' => self.citation(at),
                b'<' => self.html(at),
                b'{' => self.shortcode(at).or_else(|| self.attributes(at)),
                b'[' => self.note_call(at),
                b'(' => self.bookdown_marker(at),
                b']' => self.destination(at),
                b':' => self.bare_address(at),
                b'~' if bytes.get(at + 1) == Some(&b'~') => Some(at + 2),
                b'~' => Some(self.put(at..at + 1, SIGN, TokenKind::Tilde)),
                _ => None,
            };
            at = end.unwrap_or(at + 1);
            if at > self.line.end {
                self.line.end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
            }
        }
        at
    }

    /// Whether code or math would reach out of its table row, heading or list item.
    fn overruns(&mut self, range: Range<usize>) -> bool {
        let later = SourceLine { start: range.start, ..self.line }.following(self.text);
        let overruns = range.end > self.line.end
            && (self.in_table
                || self.content().starts_with('#')
                || self.in_list && later.take_while(|line| line.start < range.end).any(|line| line.has_marker));
        if overruns {
            self.spend(range.len());
        }
        overruns
    }

    fn code(&mut self, at: usize) -> usize {
        let paragraph = self.paragraph_from(at);
        let ticks = paragraph.bytes().take_while(|byte| *byte == b'`').count();
        let found = self.search(paragraph, code_span).filter(|(_, length)| !self.overruns(at..at + length));
        let Some((inner, length)) = found else { return self.put(at..at + ticks, SIGN, TokenKind::Literal) };
        let inner = at + inner.start..at + inner.end;
        let mut code = self.unquoted(inner.clone());
        if self.in_table {
            code = code.replace("\\|", "|");
        }
        let inline = match code.strip_prefix("= ").or_else(|| code.strip_prefix("=\n")) {
            Some(expression) => {
                Inline::Value(Spanned::new(expression.replace('\n', " "), self.map.span(inner.start + 2..inner.end)))
            }
            None if code.contains('\n') => Inline::Code(code.lines().map(str::trim).collect::<Vec<_>>().join(" ")),
            None => Inline::Code(code),
        };
        self.inline(at..at + length, inline)
    }

    /// Pandoc's rule: no space just inside either `$`, and no digit after the second.
    fn inline_math(&mut self, at: usize) -> Option<usize> {
        let rest = &self.paragraph_from(at)[1..];
        if rest.starts_with(char::is_whitespace) || self.in_table && rest.starts_with(')') {
            return None;
        }
        let length = self.search(rest, |rest| tex::closing(rest, "$"))?;
        let (tex, after) = (&rest[..length], &rest[length + 1..]);
        let is_spaced = tex.ends_with(char::is_whitespace) && !tex.ends_with("\\ ");
        // `$|t|$` is a formula, but in `US$|US$` each sign ends a cell.
        let ends_cell = self.in_table
            && tex.starts_with('|')
            && (tex.starts_with("| ")
                || tex.matches('|').count() % 2 == 1
                || self.text[..at].ends_with(char::is_alphanumeric));
        if is_spaced || ends_cell || is_money(&self.text[..at], tex, after) || self.overruns(at..at + length + 2) {
            return None;
        }
        Some(self.math(at..at + length + 2, at + 1..at + 1 + length, false))
    }

    fn display_math(&mut self, at: usize) -> usize {
        let rest = &self.paragraph_from(at)[2..];
        let was_left_open = std::mem::take(&mut self.display_left_open);
        if let Some(length) = self.search(rest, |rest| tex::closing(rest, "$$")) {
            return self.math(at..at + length + 4, at + 2..at + 2 + length, true);
        }
        // The far end of a formula with a blank line in it is the same mistake.
        if was_left_open && (rest.trim().is_empty() || rest.trim_start().starts_with("{#")) {
            return self.put(at..at + 2, SIGN, TokenKind::Literal);
        }
        self.display_left_open = true;
        let error = Code::Unclosed
            .error("this `$$` is never closed")
            .hint("a formula ends with `$$` before the next blank line; write `\\$` for a dollar sign");
        self.problem(at..at + 2, error)
    }

    fn citation(&mut self, at: usize) -> Option<usize> {
        if self.text[..at].chars().next_back().is_some_and(char::is_alphanumeric) {
            return None;
        }
        let rest = &self.text[at + 1..self.line.end];
        let (key, length) = match rest.strip_prefix('{') {
            Some(braced) => {
                self.search(braced, |braced| braced.split_once('}')).map(|(key, _)| (key, key.len() + 2))?
            }
            None => Some(citation_key(rest)).map(|key| (key, key.len()))?,
        };
        if key.is_empty() || key.contains(' ') {
            return None;
        }
        let range = at..at + 1 + length;
        let key = Spanned::new(key.into(), self.map.span(range.clone()));
        let item = CitationItem { key, prefix: Vec::new(), suffix: Vec::new(), bare: false };
        Some(self.inline(range, Inline::Citation(Box::new(Citation { narrative: true, items: vec![item] }))))
    }

    fn attributes(&mut self, at: usize) -> Option<usize> {
        let paragraph = self.paragraph_from(at);
        let near = &paragraph[..paragraph.floor_char_boundary(4000)];
        // Braces that plainly hold no attributes are rejected first, so that they use none of the search budget.
        let first = near[1..].trim_start().split(|c: char| !c.is_alphanumeric() && !"#.-=_ ".contains(c)).next()?;
        if !first.starts_with(['#', '.', '-']) && !first.contains('=') {
            return None;
        }
        let (attributes, length) = self.search(near, Attributes::parse)?;
        let before = self.text[..at].trim_end_matches(' ');
        let is_attached = before.len() == at && before.ends_with([']', ')', '`']);
        let is_plain = attributes.id.is_none() && attributes.classes.is_empty();
        let may_end_line = before.ends_with("$$")
            || near[length..].trim_start_matches([' ', '#']).bytes().next().is_none_or(|byte| byte == b'\n');
        (is_attached || may_end_line || !is_plain)
            .then(|| self.put(at..at + length, SIGN, TokenKind::Attributes(attributes)))
    }

    fn shortcode(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..self.line.end];
        if let Some(escaped) = rest.strip_prefix("{{{<") {
            let end = at + self.search(escaped, |escaped| escaped.find(">}}}"))? + 8;
            return Some(self.inline(at..end, Inline::Text(self.text[at + 1..end - 1].into())));
        }
        let (inner, _) = self.search(rest.strip_prefix("{{<")?, |rest| rest.split_once(">}}"))?;
        let range = at..at + inner.len() + 6;
        if let Some(escaped) = inner.strip_prefix("/*").and_then(|inner| inner.strip_suffix("*/")) {
            return Some(self.inline(range, Inline::Text(["{{<", escaped, ">}}"].concat())));
        }
        let (name, argument) = inner.trim().split_once(' ').unwrap_or((inner.trim(), ""));
        let problem = match name {
            "pagebreak" => return Some(self.inline(range, Inline::PageBreak)),
            "meta" | "var" => {
                let key = Spanned::new(argument.trim_matches([' ', '"']).into(), self.map.span(range.clone()));
                return Some(self.inline(range, if name == "var" { Inline::Variable(key) } else { Inline::Meta(key) }));
            }
            "include" => Code::Syntax.error("an include must stand alone on its line, with a path"),
            _ => Code::UnknownShortcode
                .warning(format!("the shortcode `{name}` is unknown, and is shown as typed"))
                .suggest(name, ["include", "meta", "pagebreak", "var"]),
        };
        Some(self.problem(range, problem))
    }

    fn note_call(&mut self, at: usize) -> Option<usize> {
        let rest = self.text[at..self.line.end].strip_prefix("[^")?;
        let (name, after) = rest.split_at(rest.find(['[', ']', ' '])?);
        if name.is_empty() || !after.starts_with(']') {
            return None;
        }
        let range = at..at + name.len() + 3;
        if at == self.line.content && after.starts_with("]:") {
            return Some(range.end + 1);
        }
        let name = Spanned::new(name.into(), self.map.span(range.clone()));
        Some(self.put(range, SIGN, TokenKind::Inline(Inline::NoteCall(name))))
    }

    /// Passes over a link's destination, in which `$`, `@` and `~` mean nothing.
    fn destination(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at + 1..self.line.end];
        if let Some(defined) = rest
            .strip_prefix(':')
            .filter(|defined| defined.starts_with(' ') || defined.contains("://"))
            .filter(|_| self.content().starts_with('['))
        {
            let is_computed = self.computed_address(self.line.end - defined.len()..self.line.end);
            return (is_computed || !defined.trim().contains(' ')).then_some(self.line.end);
        }
        let length = self.search(rest.starts_with('(').then_some(rest)?, |rest| tex::balanced(rest, b'(', b')'))?;
        if self.computed_address(at + 2..at + length) {
            return Some(at + 1 + length);
        }
        let inner = rest[1..length - 1].trim_end();
        let is_file = inner.rsplit_once('.').is_some_and(|(_, extension)| {
            (1..=5).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
        });
        if is_file {
            // Pandoc allows spaces in a path, and CommonMark does not.
            let end = at + 2 + inner.len();
            self.replace(end - inner.trim_start().len()..end, b' ', WORD);
        } else if inner.trim_start().contains(' ') && !inner.ends_with(['"', '\'', '>']) {
            self.spend(length);
            return None;
        }
        Some(at + 1 + length)
    }

    /// Masks the spaces in an address's inline code and shortcodes, which would end it, and says whether it has any.
    fn computed_address(&mut self, range: Range<usize>) -> bool {
        let (mut at, mut is_computed) = (range.start, false);
        while let Some(start) = self.text[at..range.end].find(['`', '{']).map(|skipped| at + skipped) {
            let rest = &self.text[start..range.end];
            let length = match tex::foreign_language(rest) {
                Some(_) => self.search(rest, code_span).map(|(_, length)| length),
                None if rest.starts_with("{{<") => self.search(rest, |rest| Some(rest.find(">}}")? + 3)),
                None => None,
            };
            at = start + length.unwrap_or(1);
            is_computed |= length.is_some();
            self.replace(start..at, b' ', WORD);
        }
        is_computed
    }

    fn bare_address(&mut self, at: usize) -> Option<usize> {
        let address = self.text[at..self.line.end].strip_prefix("://")?;
        let length = address.find([' ', '\t', '[', ']', '|', '`', '<', '"', '*', '^']).unwrap_or(address.len());
        let length = address[..length].trim_end_matches(['.', ',', ';', ')', '_', '\'', '~', '\\']).len();
        Some(self.put(at..at + 3 + length, WORD, TokenKind::Literal))
    }
}

/// Punctuation belongs to a key only when a letter or digit follows.
fn citation_key(text: &str) -> &str {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_inner = |at: usize, c: char| at > 0 && ":.#$%&-+?/".contains(c) && text[at + 1..].starts_with(is_word);
    let end = text.char_indices().find(|&(at, c)| !is_word(c) && !is_inner(at, c)).map_or(text.len(), |(at, _)| at);
    text[..end].trim_end_matches('_')
}
