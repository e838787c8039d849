//! TeX as tokens, and a stream of them that macros can be expanded into.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Result, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    /// With its backslash. A whole `\verb|…|` is one command.
    Command(Arc<str>),
    /// Any run of white space is one `' '`.
    Char(char),
}

/// A token, and the author's text that it came from: for a macro's body, the macro's name.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
}

impl Lexeme {
    pub fn is(&self, character: char) -> bool {
        self.token == Token::Char(character)
    }

    pub fn command(&self) -> Option<&str> {
        match &self.token {
            Token::Command(name) => Some(name),
            Token::Char(_) => None,
        }
    }

    /// How the token changes the depth of braces.
    pub fn nesting(&self) -> isize {
        isize::from(self.is('{')) - isize::from(self.is('}'))
    }
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '@'
}

fn is_word(command: &str) -> bool {
    command.chars().skip(1).all(is_letter)
}

/// Tokens get their own spans only when `span` covers exactly `tex`.
pub fn tokenize(tex: &str, span: Span) -> Vec<Lexeme> {
    let is_exact = span.range().len() == tex.len();
    let located = |range: Range<usize>| if is_exact { span.slice(range) } else { span };
    let mut tokens: Vec<Lexeme> = Vec::with_capacity(tex.len());
    let mut start = 0;
    let mut skips_space = true;
    while let Some(first) = tex[start..].chars().next() {
        let rest = &tex[start..];
        let length = match first {
            '\\' => command_length(rest),
            '%' => rest.find('\n').map_or(rest.len(), |end| end + 1),
            _ => first.len_utf8(),
        };
        let token = match first {
            '\\' if rest[1..].starts_with(char::is_whitespace) => Some(Token::Command("\\ ".into())),
            '\\' => Some(Token::Command(rest[..length].into())),
            '%' | '\u{200b}' | '\u{feff}' => None,
            _ if first.is_whitespace() => (!skips_space).then_some(Token::Char(' ')),
            _ => Some(Token::Char(first)),
        };
        skips_space = match &token {
            Some(Token::Command(name)) => is_word(name),
            Some(Token::Char(character)) => *character == ' ',
            None => skips_space || first == '%',
        };
        tokens.extend(token.map(|token| Lexeme { token, span: located(start..start + length) }));
        start += length;
    }
    tokens
}

/// `text` starts with a backslash.
pub fn command_length(text: &str) -> usize {
    let name = &text[1..];
    let letters = name.find(|character| !is_letter(character)).unwrap_or(name.len());
    if letters == 0 {
        return 1 + name.chars().next().map_or(0, char::len_utf8);
    }
    let mut quoted = name[letters..].trim_start_matches('*').chars();
    if &name[..letters] == "verb"
        && let Some(quote) = quoted.next()
        && let Some((_, after)) = quoted.as_str().split_once(quote)
    {
        return text.len() - after.len();
    }
    1 + letters
}

/// TeX that reads back as the same tokens.
pub fn to_tex(tokens: &[Lexeme]) -> String {
    let mut tex = String::with_capacity(tokens.len() * 2);
    let mut after_word = false;
    for lexeme in tokens {
        match &lexeme.token {
            Token::Command(name) => tex.push_str(name),
            Token::Char(character) if after_word && (is_letter(*character) || character.is_alphabetic()) => {
                tex.extend([' ', *character])
            }
            Token::Char(character) => tex.push(*character),
        }
        after_word = lexeme.command().is_some_and(is_word);
    }
    tex
}

/// Tokens still to be read.
pub struct Stream {
    reversed: Vec<Lexeme>,
}

impl Iterator for Stream {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        self.reversed.pop()
    }
}

impl Stream {
    pub fn new(mut tokens: Vec<Lexeme>) -> Stream {
        tokens.reverse();
        Stream { reversed: tokens }
    }

    pub fn prepend(&mut self, tokens: Vec<Lexeme>) {
        self.reversed.extend(tokens.into_iter().rev());
    }

    pub fn peek(&self) -> Option<&Lexeme> {
        self.reversed.last()
    }

    pub fn skip_spaces(&mut self) {
        while self.reversed.pop_if(|next| next.is(' ')).is_some() {}
    }

    /// Takes `character` if nothing but spaces stands before it.
    pub fn eat(&mut self, character: char) -> bool {
        let found = self.reversed.iter().rposition(|next| !next.is(' ')).filter(|&at| self.reversed[at].is(character));
        found.inspect(|&at| self.reversed.truncate(at)).is_some()
    }

    /// One token, or a group without its braces.
    pub fn argument(&mut self, of: &Lexeme) -> Result<Vec<Lexeme>> {
        self.skip_spaces();
        match self.next() {
            Some(first) if first.is('{') => self.until(&[Token::Char('}')], of),
            Some(first) if !first.is('}') => Ok(vec![first]),
            _ => Err(Code::Math.error(format!("`{}` is missing an argument", name_of(of))).at(of.span)),
        }
    }

    /// An argument as text.
    pub fn word(&mut self, of: &Lexeme) -> Result<String> {
        Ok(to_tex(&self.argument(of)?).trim().to_owned())
    }

    /// An argument in square brackets, if one is next.
    pub fn optional(&mut self, of: &Lexeme) -> Result<Option<Vec<Lexeme>>> {
        if self.eat('[') { self.until(&[Token::Char(']')], of).map(Some) } else { Ok(None) }
    }

    /// The tokens before the first `end` outside braces, which is taken too.
    pub fn until(&mut self, end: &[Token], of: &Lexeme) -> Result<Vec<Lexeme>> {
        let mut taken = Vec::new();
        let mut depth = 0;
        loop {
            let ahead = self.reversed.iter().rev().take(end.len()).map(|next| &next.token);
            if depth == 0 && ahead.eq(end) {
                self.reversed.truncate(self.reversed.len() - end.len());
                return Ok(taken);
            }
            let Some(next) = self.next().filter(|next| depth + next.nesting() >= 0) else {
                return Err(Code::Unclosed
                    .error(format!("an argument of `{}` never ends", name_of(of)))
                    .at(of.span)
                    .hint("check that its braces and brackets are closed"));
            };
            depth += next.nesting();
            taken.push(next);
        }
    }
}

fn name_of(lexeme: &Lexeme) -> String {
    to_tex(std::slice::from_ref(lexeme))
}
