//! TeX cut into pieces that keep its spelling and its spaces.

/// Each is a character, a command, or `\begin{name}` or `\end{name}`. Comments are left out.
pub fn pieces(tex: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::with_capacity(tex.len() / 2), tex);
    while let Some(first) = rest.chars().next() {
        if first == '%' {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start_matches([' ', '\t']));
            continue;
        }
        let (piece, after) = rest.split_at(if first == '\\' { command_length(rest) } else { first.len_utf8() });
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// `tex` starts with a backslash.
pub fn command_length(tex: &str) -> usize {
    let letters = tex[1..].bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'@').count();
    let (word, rest) = tex.split_at(1 + letters);
    let delimited = |close: char, from: usize| rest[from..].find(close).map(|end| from + end + close.len_utf8());
    let more = match (word, rest.chars().next()) {
        ("\\", next) => next.map(char::len_utf8),
        ("\\begin" | "\\end", Some('{')) => delimited('}', 1),
        ("\\verb", Some(quote)) => delimited(quote, quote.len_utf8()),
        _ => None,
    };
    word.len() + more.unwrap_or(0)
}

pub fn begun(piece: &str) -> Option<&str> {
    piece.strip_prefix("\\begin{")?.strip_suffix('}')
}

pub fn ended(piece: &str) -> Option<&str> {
    piece.strip_prefix("\\end{")?.strip_suffix('}')
}

pub fn is_space(piece: &str) -> bool {
    piece.starts_with(char::is_whitespace)
}

/// How the piece changes the depth of braces and environments.
pub fn nesting(piece: &str) -> isize {
    isize::from(piece == "{" || begun(piece).is_some()) - isize::from(piece == "}" || ended(piece).is_some())
}

/// The positions of the pieces that stand in no group or environment and that `is_sought`.
pub fn outermost(pieces: &[&str], is_sought: impl Fn(&str) -> bool) -> Vec<usize> {
    let mut depth = 0;
    let found = pieces.iter().enumerate().filter(|(_, piece)| {
        depth += nesting(piece);
        depth == 0 && is_sought(piece)
    });
    found.map(|(at, _)| at).collect()
}

/// How many pieces the group or environment at the start takes, or 1 if there is none.
pub fn group_length(pieces: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |piece: &&str| {
        depth += nesting(piece);
        depth <= 0
    };
    pieces.iter().position(closes).map_or(pieces.len(), |last| last + 1)
}

/// The next argument without its braces, which is taken from `rest`.
pub fn argument(rest: &mut &[&str]) -> String {
    let start = &rest[rest.iter().take_while(|piece| is_space(piece)).count()..];
    let (taken, after) = start.split_at(group_length(start));
    *rest = after;
    match taken {
        ["{", inner @ .., "}"] => joined(inner),
        _ => joined(taken),
    }
}

/// Adds to `tex`, with a space where a letter would become part of the command before it.
pub fn push(tex: &mut String, more: &str) {
    if more.starts_with(char::is_alphabetic) {
        let before = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let slashes = before.len() - before.trim_end_matches('\\').len();
        if before.len() < tex.len() && slashes % 2 == 1 {
            tex.push(' ');
        }
    }
    *tex += more;
}

pub fn joined(pieces: &[&str]) -> String {
    let mut tex = String::new();
    pieces.iter().for_each(|piece| push(&mut tex, piece));
    tex
}
