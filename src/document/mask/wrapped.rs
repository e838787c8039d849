//! Lines that only the wrapping of a paragraph has made to start like a list, a quote or a heading.
//!
//! In Pandoc none of those can interrupt a paragraph, and in CommonMark all can. Authors write both ways, so the text
//! around the line decides, and what stays in doubt gets a warning.

use super::line::SourceLine;
use super::masker::{Masker, Paragraph};
use super::token::{SIGN, TokenKind};
use crate::diagnostic::Code;

#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Bullet(u8),
    Number(u64),
    Quote,
    Heading,
}

impl Opener {
    /// What `text` starts like, and the length of its marker.
    fn of(text: &str) -> Option<(Opener, usize)> {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let (opener, length) = match *text.as_bytes().get(digits)? {
            b'.' | b')' if (1..=9).contains(&digits) => (Opener::Number(text[..digits].parse().ok()?), digits + 1),
            _ if digits > 0 => return None,
            b'>' => return Some((Opener::Quote, 1)),
            b'#' => (Opener::Heading, text.len() - text.trim_start_matches('#').len()),
            sign @ (b'-' | b'+' | b'*') => (Opener::Bullet(sign), 1),
            _ => return None,
        };
        (text.len() == length || text[length..].starts_with([' ', '\t'])).then_some((opener, length))
    }

    fn noun(self) -> &'static str {
        match self {
            Opener::Bullet(_) | Opener::Number(_) => "list",
            Opener::Quote => "quote",
            Opener::Heading => "heading",
        }
    }
}

enum Verdict {
    Text,
    Block,
    Doubtful,
}

/// Where a line's own text starts, after its indentation and the signs of `quotes` enclosing quotes.
fn own_start(text: &str, line: SourceLine, quotes: usize) -> usize {
    let mut rest = text[line.start..line.end].trim_start();
    for _ in 0..quotes {
        rest = rest.strip_prefix('>').unwrap_or(rest).trim_start();
    }
    line.end - rest.len()
}

/// Whether a line ends as a sentence, a lead-in or a title would.
fn is_finished(line: &str) -> bool {
    let line = line.trim();
    let is_bold_title = line.starts_with("**") && line.ends_with("**");
    let words = line.trim_end_matches(['*', '_', '"', '\'', '”', '’', ')', ']']);
    is_bold_title || words.ends_with(['.', ':', '?', '!', '>', '}', '\\']) || words.ends_with("$$")
}

fn starts_with_value(text: &str) -> bool {
    let text = text.trim_start_matches(['=', '-', '−', '$', '€', '£', '.', ' ']);
    text.starts_with(|c: char| c.is_ascii_digit()) || text.starts_with("`= ")
}

impl Masker<'_> {
    /// If the line goes on with `paragraph`, masks its marker and gives where the rest of it starts.
    pub(super) fn wrapped_line(&mut self, paragraph: Paragraph) -> Option<usize> {
        let start = own_start(self.text, self.line, paragraph.quotes);
        let (opener, length) = Opener::of(&self.text[start..self.line.end])?;
        let marker = start..start + length;
        match self.judge(opener, self.text[marker.end..self.line.end].trim(), paragraph) {
            Verdict::Block => None,
            Verdict::Doubtful => {
                let sign = &self.text[marker.clone()];
                let escaped = format!("{}\\{}", &sign[..length - 1], &sign[length - 1..]);
                let warning = Code::WrappedLine
                    .warning(format!(
                        "this `{sign}` starts a {}, but Pandoc would go on with the paragraph",
                        opener.noun()
                    ))
                    .hint(format!("put a blank line above it, or write `{escaped}` for the sign itself"));
                self.warn(marker, warning);
                None
            }
            Verdict::Text => {
                self.line = SourceLine { content: start, quotes: paragraph.quotes, has_marker: false, ..self.line };
                Some(self.put(marker, SIGN, TokenKind::Literal))
            }
        }
    }

    fn judge(&self, opener: Opener, words: &str, paragraph: Paragraph) -> Verdict {
        let is_cut_off = !is_finished(paragraph.last.content(self.text));
        let (is_value, is_lowercase) = (starts_with_value(words), words.starts_with(char::is_lowercase));
        let is_rule = !words.is_empty() && words.bytes().all(|byte| b"-* ".contains(&byte));
        match opener {
            // A year is no list's next number. Outside a list, only a 1 can start one here.
            Opener::Number(number) if number >= 1000 && is_cut_off && !self.has_sibling(opener, paragraph) => {
                Verdict::Text
            }
            Opener::Number(number) if number != 1 => Verdict::Block,
            Opener::Bullet(_) | Opener::Number(_) if self.in_list || is_rule => Verdict::Block,
            Opener::Bullet(b'-') | Opener::Quote if words.is_empty() => Verdict::Block,
            _ if self.has_sibling(opener, paragraph) && is_cut_off && is_value => Verdict::Doubtful,
            _ if self.has_sibling(opener, paragraph) => Verdict::Block,
            Opener::Number(_) if is_cut_off => Verdict::Text,
            Opener::Quote if is_cut_off && is_value => Verdict::Text,
            Opener::Bullet(_) | Opener::Heading if is_cut_off && (is_value || is_lowercase) => Verdict::Text,
            Opener::Heading if is_lowercase => Verdict::Doubtful,
            Opener::Bullet(_) | Opener::Quote if is_value => Verdict::Doubtful,
            _ if is_cut_off => Verdict::Doubtful,
            _ => Verdict::Block,
        }
    }

    /// Whether another item of the same list, or another line of the same quote, comes soon after.
    fn has_sibling(&self, opener: Opener, paragraph: Paragraph) -> bool {
        /// Enough for an item of any usual length, and few enough to keep the time linear.
        const REACH: usize = 30;
        let (sibling, reach) = match opener {
            Opener::Heading => return false,
            Opener::Quote => (opener, 1),
            Opener::Bullet(_) => (opener, REACH),
            Opener::Number(number) => (Opener::Number(number + 1), REACH),
        };
        let mut after_blank = false;
        for line in self.line.following(self.text).take(reach) {
            let own = &self.text[own_start(self.text, line, paragraph.quotes)..line.end];
            if Opener::of(own).is_some_and(|(next, _)| next == sibling || next == opener) {
                return true;
            }
            if after_blank && !own.is_empty() && !line.is_indented(self.text) {
                break;
            }
            after_blank = own.is_empty();
        }
        false
    }
}
