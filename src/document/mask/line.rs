//! What the start of a line says about it.

use crate::document::ast::Numbering;

#[derive(Clone, Copy)]
pub struct SourceLine {
    pub start: usize,
    /// After indentation, `>` and list markers.
    pub content: usize,
    /// At the line break.
    pub end: usize,
    pub quotes: usize,
    pub has_marker: bool,
}

impl SourceLine {
    pub fn at(text: &str, start: usize) -> SourceLine {
        let bytes = text.as_bytes();
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(text.len(), |length| start + length);
        let mut line = SourceLine { start, content: start, end, quotes: 0, has_marker: false };
        loop {
            let rest = &bytes[line.content..end];
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            match (digits, &rest[digits..]) {
                (0, [b' ' | b'\t', ..]) => {}
                (0, [b'>', ..]) => line.quotes += 1,
                (0, [b'-' | b'+' | b'*', b' ' | b'\t', ..]) | (1..=9, [b'.' | b')', b' ' | b'\t', ..]) => {
                    line.has_marker = true;
                }
                _ => return line,
            }
            line.content += digits + 1;
        }
    }

    pub fn following(self, text: &str) -> impl Iterator<Item = SourceLine> {
        let next = move |line: &SourceLine| (line.end < text.len()).then(|| SourceLine::at(text, line.end + 1));
        std::iter::successors(next(&self), next)
    }

    pub fn content(self, text: &str) -> &str {
        &text[self.content..self.end]
    }

    pub fn is_blank(self) -> bool {
        self.content == self.end && !self.has_marker
    }

    pub fn is_indented(self, text: &str) -> bool {
        let lead = text[self.start..self.content].rsplit('>').next().unwrap_or("");
        lead.starts_with('\t') || lead.starts_with("  ")
    }

    pub fn is_code(self, text: &str) -> bool {
        text[self.start..].starts_with("    ") || text[self.start..].starts_with('\t')
    }

    /// What follows its `#` signs, if it is a heading.
    pub fn heading(self, text: &str) -> Option<&str> {
        let words = self.content(text).strip_prefix('#')?.trim_start_matches('#');
        (words.is_empty() || words.starts_with([' ', '\t'])).then_some(words)
    }

    /// Whether it has words, and is not so far indented that it may be a listing inside a list.
    pub fn may_be_prose(self, text: &str) -> bool {
        let is_rule = self.content(text).bytes().all(|byte| b"-=*_ ".contains(&byte));
        !is_rule && (self.has_marker || !text[self.start..].starts_with("      "))
    }

    /// Of a footnote or a term.
    pub fn opens_definition(self, text: &str) -> bool {
        let content = self.content(text);
        content.starts_with(": ") || content.starts_with(":\t") || content.starts_with("[^")
    }

    /// Where the `[^name]:` of a footnote ends, or the `:` below a term.
    pub fn definition_marker_end(self, text: &str) -> Option<usize> {
        let (before, _) = self.content(text).split_once(':').filter(|_| self.opens_definition(text))?;
        let is_marker = before.is_empty() || before.ends_with(']') && !before.contains(' ');
        is_marker.then_some(self.content + before.len() + 1)
    }

    /// The backticks or tildes with which it opens a listing.
    pub fn fence(self, text: &str) -> Option<&str> {
        let content = self.content(text);
        let sign = content.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
        let (fence, info) = content.split_at(content.len() - content.trim_start_matches(sign).len());
        (fence.len() >= 3 && !(sign == '`' && info.contains('`'))).then_some(fence)
    }

    pub fn ends_paragraph(self, text: &str) -> bool {
        self.is_blank() || self.content(text).starts_with(":::") || self.fence(text).is_some()
    }

    /// Whether it is the head of a pipe table.
    pub fn starts_table(self, text: &str) -> bool {
        self.content(text).contains('|')
            && self.following(text).next().map(|next| next.content(text)).is_some_and(|rule| {
                rule.bytes().all(|byte| b"|-:+ \t".contains(&byte)) && rule.contains('-') && rule.contains('|')
            })
    }
}

/// Turns up to `quotes` signs at the start of each later line into spaces.
pub fn unquote(text: &str, quotes: usize) -> String {
    if quotes == 0 {
        return text.into();
    }
    let unquoted = text.split_inclusive('\n').enumerate().map(|(index, line)| {
        let (lead, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '\t', '>']).len());
        lead.replacen('>', " ", if index == 0 { 0 } else { quotes }) + rest
    });
    unquoted.collect()
}

/// The length, numbering and value of one of Pandoc's list markers: `a.`, `(b)`, `iv)`, `(1)`, `#.`.
pub fn lettered_marker(content: &str) -> Option<(usize, Numbering, u64)> {
    const ROMAN: [&str; 20] = [
        "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii",
        "xviii", "xix", "xx",
    ];
    let (marker, rest) = content.split_at(content.bytes().take(8).position(|byte| matches!(byte, b' ' | b'\t'))?);
    let name = match marker.strip_prefix('(') {
        Some(inner) => inner.strip_suffix(')')?,
        None => marker.strip_suffix(['.', ')'])?,
    };
    let is_upper = name.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_initial =
        is_upper && name.len() == 1 && marker.ends_with('.') && rest.starts_with(' ') && !rest.starts_with("  ");
    if is_initial || marker == "p." && rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let roman = ROMAN.iter().position(|roman| *roman == name || is_upper && roman.eq_ignore_ascii_case(name));
    let (numbering, value) = match (name.as_bytes(), roman) {
        (b"#", _) => (Numbering::Decimal, 1),
        ([b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'], _) => (Numbering::Decimal, name.parse().ok()?),
        ([b'i' | b'I'] | [_, _, ..], Some(index)) => {
            (if is_upper { Numbering::UpperRoman } else { Numbering::LowerRoman }, index as u64 + 1)
        }
        ([letter @ b'a'..=b'z'], _) => (Numbering::LowerAlpha, u64::from(letter - b'a') + 1),
        ([letter @ b'A'..=b'Z'], _) => (Numbering::UpperAlpha, u64::from(letter - b'A') + 1),
        _ => return None,
    };
    Some((marker.len(), numbering, value))
}
