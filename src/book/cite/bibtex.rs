//! Finds where each entry of a BibTeX file stands, so that only those that are cited need parsing.

use std::ops::Range;

pub struct Record<'a> {
    pub is_abbreviation: bool,
    pub key: &'a str,
    pub range: Range<usize>,
}

/// The type of the entry that `text` starts with, and what follows its opening bracket.
fn opening(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('@')?;
    let (kind, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    Some((kind, rest.trim_start().strip_prefix(['{', '('])?)).filter(|_| !kind.is_empty())
}

/// An entry ends where its brackets close, or else before the next, so that one slip spoils one entry.
pub fn records(text: &str) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    let mut at = 0;
    while let Some(start) = memchr::memchr2(b'@', b'%', &text.as_bytes()[at..]).map(|skipped| at + skipped) {
        at = start + 1;
        if text[start..].starts_with('%') {
            at = text[start..].find('\n').map_or(text.len(), |length| start + length);
        } else if let Some((kind, body)) = opening(&text[start..]) {
            at = text.len() - body.len() + length(body);
            let key = text[text.len() - body.len()..at].split([',', '=']).next().unwrap_or("").trim();
            if !kind.eq_ignore_ascii_case("comment") && !kind.eq_ignore_ascii_case("preamble") {
                records.push(Record { is_abbreviation: kind.eq_ignore_ascii_case("string"), key, range: start..at });
            }
        }
    }
    records
}

fn length(body: &str) -> usize {
    let mut depth = 1;
    for at in memchr::memchr3_iter(b'{', b'}', b'@', body.as_bytes()) {
        match body.as_bytes()[at] {
            _ if body[..at].ends_with('\\') => {}
            b'{' => depth += 1,
            b'}' if depth == 1 => return at + 1,
            b'}' => depth -= 1,
            _ if body[..at].trim_end_matches([' ', '\t']).ends_with('\n') && opening(&body[at..]).is_some() => {
                return at;
            }
            _ => {}
        }
    }
    body.len()
}

/// The fields of an entry: each name, and where `name = value` stands. `None` if it is malformed.
pub fn fields(entry: &str) -> Option<Vec<(String, Range<usize>)>> {
    let (_, body) = opening(entry)?;
    let offset = entry.len() - body.len();
    let (mut depth, mut in_quotes, mut in_comment, mut start) = (0, false, false, None);
    let mut fields = Vec::new();
    for (at, byte) in entry.bytes().enumerate().skip(offset).filter(|(at, _)| entry.as_bytes()[at - 1] != b'\\') {
        let is_outside = depth == 0 && !in_quotes;
        match byte {
            b'\n' if in_comment => in_comment = false,
            _ if in_comment => {}
            b'%' if is_outside => in_comment = true,
            b',' | b'}' | b')' if is_outside => {
                if let Some(field) = start.replace(at + 1).and_then(|start| uncommented(entry, start..at)) {
                    fields.push((entry[field.clone()].split_once('=')?.0.trim().to_lowercase(), field));
                }
                if byte != b',' {
                    return Some(fields);
                }
            }
            b'"' if depth == 0 => in_quotes = !in_quotes,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The range less the white space and comments that it starts with, if anything is left.
fn uncommented(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let mut rest = text[range.clone()].trim_start();
    while rest.starts_with('%') {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    (!rest.is_empty()).then(|| range.end - rest.len()..range.end)
}
