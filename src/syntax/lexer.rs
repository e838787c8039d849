//! Splits an expression into tokens.

use unicode_normalization::char::is_combining_mark;

use super::{BinaryOp, ExprKind, composed};
use crate::diagnostic::{Code, Result, Span, Spanned};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A literal or a name.
    Atom(ExprKind),
    Operator(BinaryOp),
    /// One of `( ) [ ] , $ = !`.
    Mark(char),
    End,
}

/// Longer spellings come first.
const OPERATORS: &[(&str, BinaryOp)] = &[
    ("%in%", BinaryOp::In),
    ("%/%", BinaryOp::FloorDivide),
    ("%%", BinaryOp::Modulo),
    ("==", BinaryOp::Equal),
    ("!=", BinaryOp::NotEqual),
    ("<=", BinaryOp::LessOrEqual),
    (">=", BinaryOp::GreaterOrEqual),
    ("&&", BinaryOp::And),
    ("||", BinaryOp::Or),
    ("**", BinaryOp::Power),
    ("<", BinaryOp::Less),
    (">", BinaryOp::Greater),
    ("&", BinaryOp::And),
    ("|", BinaryOp::Or),
    ("+", BinaryOp::Add),
    ("-", BinaryOp::Subtract),
    ("−", BinaryOp::Subtract),
    ("*", BinaryOp::Multiply),
    ("/", BinaryOp::Divide),
    ("^", BinaryOp::Power),
    (":", BinaryOp::Colon),
    ("~", BinaryOp::Tilde),
];

/// What people bring from other languages and from word processors.
const SLIPS: &[(&[&str], &str)] = &[
    (&["%>%", "|>"], "there are no pipes: put the first call inside the second"),
    (&["::"], "functions need no package name"),
    (&["=>", "≥"], "write `>=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["<>", "~=", "≠"], "write `!=`"),
    (&["%"], "the operators with `%` are `%in%`, `%%` and `%/%`; 5% is `0.05`"),
    (&["“", "”", "‘", "’"], "use straight quotes: `\"text\"`"),
    (&["–", "—"], "write a minus as `-`"),
    (&["×", "·"], "write a product with `*`"),
    (&["#"], "a comment takes a line of its own, and an interaction is `a:b` or `a * b`"),
    (&["{", "}"], "group with parentheses"),
];

pub fn is_name_start(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '.') && !is_number_start(text)
}

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.') || is_combining_mark(character)
}

fn is_number_start(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}

pub fn keyword(word: &str) -> Option<ExprKind> {
    match word {
        "TRUE" => Some(ExprKind::Logical(true)),
        "FALSE" => Some(ExprKind::Logical(false)),
        "NA" | "NA_real_" | "NA_integer_" | "NA_character_" => Some(ExprKind::Missing),
        "Inf" => Some(ExprKind::Number(f64::INFINITY)),
        _ => None,
    }
}

/// The tokens of `text`, ending in [`Token::End`].
pub fn tokens(text: &str, span: Span) -> Result<Vec<Spanned<Token>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (length, token) = next_token(rest);
        let token_span = span.slice(start..start + length);
        tokens.push(Spanned::new(token.map_err(|error| error.at(token_span))?, token_span));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push(Spanned::new(Token::End, span.slice(end..end)));
    Ok(tokens)
}

/// The first token's length, and what it is.
fn next_token(text: &str) -> (usize, Result<Token>) {
    let first = text.chars().next().unwrap_or_default();
    if is_number_start(text) {
        return number(text);
    }
    if is_name_start(text) {
        let word = &text[..word_length(text)];
        return (word.len(), Ok(Token::Atom(keyword(word).unwrap_or_else(|| ExprKind::Name(composed(word).into())))));
    }
    if matches!(first, '"' | '\'' | '`') {
        return quoted(text, first);
    }
    let operator = OPERATORS.iter().find(|(symbol, _)| text.starts_with(symbol));
    let known = operator.map_or(0, |(symbol, _)| symbol.len());
    let mut slips = SLIPS.iter().flat_map(|(symbols, hint)| symbols.iter().map(move |symbol| (*symbol, *hint)));
    if let Some((symbol, hint)) = slips.find(|(symbol, _)| symbol.len() > known && text.starts_with(symbol)) {
        return (symbol.len(), Err(Code::Syntax.error(format!("unexpected `{symbol}`")).hint(hint)));
    }
    match operator {
        Some((_, op)) => (known, Ok(Token::Operator(*op))),
        None if "()[],$=!".contains(first) => (1, Ok(Token::Mark(first))),
        None => {
            let error = Code::Syntax.error(format!("unexpected `{}`", first.escape_debug()));
            (first.len_utf8(), Err(error.hint("an odd column name goes in backticks, and text in quotes")))
        }
    }
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_name_part(character)).unwrap_or(text.len())
}

fn number(text: &str) -> (usize, Result<Token>) {
    let mut length = word_length(text);
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    let typed = &text[..length];
    let token = match typed.strip_suffix('L').unwrap_or(typed).parse::<f64>() {
        Ok(_) if is_long_id(typed) => Ok(Token::Atom(ExprKind::Text(typed.into()))),
        Ok(value) if value.is_finite() => Ok(Token::Atom(ExprKind::Number(value))),
        Ok(_) => Err(Code::Syntax.error(format!("`{typed}` is too large a number"))),
        Err(_) => Err(Code::Syntax
            .error(format!("`{typed}` is not a number"))
            .hint("a product needs its `*`, and a name that starts with a digit goes in backticks")),
    };
    (length, token)
}

/// Whether it is a whole number with more digits than a number can hold, so that only text keeps it distinct.
pub fn is_long_id(text: &str) -> bool {
    let digits = text.trim_matches('0');
    digits.len() > 15
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && !text.parse::<u64>().is_ok_and(|whole| whole <= 1 << f64::MANTISSA_DIGITS)
}

fn quoted(text: &str, quote: char) -> (usize, Result<Token>) {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == quote {
            let kind = if quote == '`' { ExprKind::Name } else { ExprKind::Text };
            return (index + 1, Ok(Token::Atom(kind(composed(&content).into()))));
        }
        if character != '\\' {
            content.push(character);
            continue;
        }
        match characters.next().map(|(_, escaped)| escaped) {
            Some('n') => content.push('\n'),
            Some('r') => content.push('\r'),
            Some('t') => content.push('\t'),
            Some(escaped @ ('\\' | '"' | '\'' | '`')) => content.push(escaped),
            other => content.extend(['\\'].into_iter().chain(other)),
        }
    }
    (1, Err(Code::Unclosed.error("this quote is never closed").hint(format!("add a closing {quote}"))))
}
