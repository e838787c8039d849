//! Regular expressions, which run once for each level.

use regex::{Regex, RegexBuilder};

use super::text::{rewrite, test_levels};
use crate::diagnostic::{At, Code, Result};
use crate::expr::Value;
use crate::expr::call::Kind::Rowwise;
use crate::expr::call::{Call, Function};
use crate::expr::picker::regex_fault;
use crate::syntax::ExprKind;

const REPLACING: &[&str] = &["pattern", "replacement", "x", "ignore.case", "perl", "fixed"];

pub const FUNCTIONS: &[Function] = &[
    Function::new("grepl", &["pattern", "x", "ignore.case", "perl", "fixed"], Rowwise, detect),
    Function::new("sub", REPLACING, Rowwise, |call| replace(call, 1)),
    Function::new("gsub", REPLACING, Rowwise, |call| replace(call, 0)),
    Function::new("str_extract", &["x|string", "pattern", "group"], Rowwise, extract),
    Function::new("str_split_i", &["x|string", "pattern", "i"], Rowwise, split),
];

/// In R these classes take in the letters of every alphabet.
const CLASSES: [(&str, &str); 4] =
    [("[:alpha:]", r"\p{L}"), ("[:alnum:]", r"\p{L}\p{N}"), ("[:lower:]", r"\p{Ll}"), ("[:upper:]", r"\p{Lu}")];

fn pattern(call: &Call) -> Result<Regex> {
    let expr = call.expr("pattern")?;
    if matches!(call.expr("x")?.kind, ExprKind::Text(_)) && call.env.variable_of(expr).is_some() {
        return Err(call.misuse("has its pattern and its text the wrong way round"));
    }
    let text = call.required_text("pattern")?;
    if text.is_empty() {
        return Err(Code::InvalidValue.error("the pattern is empty").at(expr.span));
    }
    let source = match call.flag("fixed", false)? {
        true => regex::escape(&text),
        false => CLASSES.iter().fold(text, |text, (posix, unicode)| text.replace(posix, unicode)),
    };
    RegexBuilder::new(&source).case_insensitive(call.flag("ignore.case", false)?).build().map_err(|error| {
        let error =
            Code::Syntax.error(format!("cannot use this regular expression: {}", regex_fault(&error))).at(expr.span);
        error.hint(r"a mark that stands for itself takes two backslashes, as in `\\(`")
    })
}

fn detect(call: &Call) -> Result<Value> {
    let pattern = pattern(call)?;
    test_levels(call, |text| pattern.is_match(text))
}

/// A `limit` of 0 replaces every match.
fn replace(call: &Call, limit: usize) -> Result<Value> {
    let (pattern, written) = (pattern(call)?, call.required_text("replacement")?);
    let template = match call.flag("fixed", false)? {
        true => written.replace('$', "$$"),
        false => template(&written, &pattern).at(call.expr("replacement")?.span)?,
    };
    rewrite(call, |text| Some(pattern.replacen(text, limit, template.as_str()).into_owned()))
}

/// R writes a group as `\1`, and the library as `${1}`.
fn template(replacement: &str, pattern: &Regex) -> Result<String> {
    let (mut template, mut letters) = (String::new(), replacement.chars());
    while let Some(letter) = letters.next() {
        let (is_escaped, letter) = if letter == '\\' { (true, letters.next()) } else { (false, Some(letter)) };
        match letter {
            Some(digit @ '0'..='9') if is_escaped => {
                if digit as usize - '0' as usize >= pattern.captures_len() {
                    return Err(Code::InvalidValue.error(format!("the pattern has no group {digit} in brackets")));
                }
                template += &format!("${{{digit}}}");
            }
            Some('U' | 'L' | 'E') if is_escaped => {
                let error = Code::InvalidValue.error("a replacement cannot change the case of letters");
                return Err(error.hint("use `toupper` or `tolower`"));
            }
            Some('$') => template += "$$",
            other => template.extend(other),
        }
    }
    Ok(template)
}

fn extract(call: &Call) -> Result<Value> {
    let pattern = pattern(call)?;
    let group = call.whole("group", 0..=pattern.captures_len() as i32 - 1)?.unwrap_or(0) as usize;
    rewrite(call, |text| Some(pattern.captures(text)?.get(group)?.as_str().into()))
}

fn split(call: &Call) -> Result<Value> {
    let pattern = pattern(call)?;
    let piece = call.number("i", "a whole number other than 0", |i| i.fract() == 0.0 && i != 0.0)?;
    let piece = piece.ok_or_else(|| call.lacks("i"))?;
    rewrite(call, |text| {
        let pieces: Vec<&str> = pattern.split(text).collect();
        let index = if piece > 0.0 { piece as usize - 1 } else { pieces.len().checked_sub(-piece as usize)? };
        pieces.get(index).map(|piece| (*piece).to_owned())
    })
}
