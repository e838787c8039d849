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

/// The fields of an entry: each name, and where `name = value` stands.
pub fn fields(entry: &str) -> Vec<(String, Range<usize>)> {
    let (mut depth, mut in_quotes, mut start) = (0, false, None);
    let mut fields = Vec::new();
    for (at, byte) in entry.bytes().enumerate().filter(|(at, _)| *at == 0 || entry.as_bytes()[at - 1] != b'\\') {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        in_quotes ^= byte == b'"' && depth == 1;
        if (byte == b',' && depth == 1 && !in_quotes || byte == b'}' && depth == 0)
            && let Some(start) = start.replace(at + 1)
            && let Some((name, _)) = entry[start..at].split_once('=')
        {
            fields.push((name.trim().to_lowercase(), start + name.len() - name.trim_start().len()..at));
        }
    }
    fields
}
