//! Ways to name several columns at once: `starts_with("reg_")` and its like, and the run `a..b`.

use std::sync::Arc;

use regex::Regex;

use crate::diagnostic::{At, Code, Result};
use crate::frame::Frame;
use crate::syntax::{Expr, ExprKind};

const MOST_NUMBERED: usize = 10_000;

/// Each function, what it asks of a name, and what goes around its text to make a pattern.
const PICKERS: [(&str, &str, Option<[&str; 2]>); 4] = [
    ("starts_with", "starts with", Some(["^", ""])),
    ("ends_with", "ends with", Some(["", "$"])),
    ("contains", "contains", Some(["", ""])),
    ("matches", "matches", None),
];

/// A test of names.
pub struct Picker {
    patterns: Vec<Regex>,
    /// Such as `starts with "reg_"`.
    description: String,
}

impl Picker {
    /// `None` for any other expression. With a column for its first argument, such a call tests text.
    pub fn of(expr: &Expr) -> Result<Option<Picker>> {
        let ExprKind::Call(function, arguments) = &expr.kind else { return Ok(None) };
        let Some((_, verb, anchors)) = PICKERS.iter().find(|(name, ..)| **name == **function) else { return Ok(None) };
        let (mut patterns, mut texts) = (Vec::new(), Vec::new());
        for argument in arguments {
            let ExprKind::Text(text) = &argument.value.kind else { break };
            let pattern = anchors.map_or(text.to_string(), |[start, end]| [start, &regex::escape(text), end].concat());
            patterns.push(Regex::new(&pattern).map_err(|error| {
                let reason = regex_fault(&error);
                Code::Syntax.error(format!("this is not a regular expression: {reason}")).at(argument.value.span)
            })?);
            texts.push(argument.value.to_string());
        }
        match (patterns.len(), arguments.len()) {
            (0, 0 | 1) => Err(Code::Expression
                .error(format!("`{function}` picks columns by text in quotes"))
                .at(expr.span)
                .hint(format!("write it as in `{function}(\"age\")`"))),
            (read, all) if read < all => Ok(None),
            _ => Ok(Some(Picker { patterns, description: format!("{verb} {}", texts.join(" or ")) })),
        }
    }

    pub fn picks(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.is_match(name))
    }

    fn columns(&self, frame: &Frame) -> Result<Vec<Arc<str>>> {
        let names = || frame.variables().iter().map(|variable| &variable.name);
        let picked: Vec<Arc<str>> = names().filter(|name| self.picks(name)).cloned().collect();
        if !picked.is_empty() {
            return Ok(picked);
        }
        let error = Code::UnknownName.error(format!("no column of `{}` {}", frame.name, self.description));
        Err(match names().find(|name| self.picks(&name.to_lowercase()) || self.picks(&name.to_uppercase())) {
            Some(name) => error.hint(format!("letter case counts here, and there is a `{name}`")),
            None => error.suggest("", names()),
        })
    }
}

/// The library's message, without its drawing of the pattern.
pub(super) fn regex_fault(error: &regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
}

/// The columns that a picker or a run stands for, of which there is at least one. `None` for any other expression.
pub fn picked_columns(expr: &Expr, frame: &Frame) -> Result<Option<Vec<Arc<str>>>> {
    match expr.as_name() {
        Some(name) => run_of_columns(name, frame),
        None => Picker::of(expr)?.map(|picker| picker.columns(frame)).transpose(),
    }
    .at(expr.span)
}

/// `a..b`: the numbered names between the two if every one is a column, and else the columns that stand between them.
pub fn run_of_columns(text: &str, frame: &Frame) -> Result<Option<Vec<Arc<str>>>> {
    let is_run = |(first, last): &(&str, &str)| !first.is_empty() && !last.is_empty();
    let Some((first, last)) = text.split_once("..").filter(is_run) else { return Ok(None) };
    if frame.get_in_any_case(text).is_some() {
        return Ok(None);
    }
    let (first, last) = (&frame.find(first.trim())?.name, &frame.find(last.trim())?.name);
    let numbered = numbered_names(&format!("{first}..{last}")).ok().flatten();
    if let Some(names) = numbered.filter(|names| names.iter().all(|name| frame.get(name).is_some())) {
        return Ok(Some(names));
    }
    let index = |name| frame.variables().iter().position(|variable| variable.name == name).unwrap_or(0);
    let (first, last) = (index(first.clone()), index(last.clone()));
    let run = &frame.variables()[first.min(last)..=first.max(last)];
    Ok(Some(run.iter().map(|variable| variable.name.clone()).collect()))
}

/// `x1..x50` stands for `x1`, `x2` and so on; `None` for any other name.
pub fn numbered_names(range: &str) -> Result<Option<Vec<Arc<str>>>> {
    fn stem_and_digits(name: &str) -> (&str, &str) {
        name.split_at(name.trim_end_matches(|character: char| character.is_ascii_digit()).len())
    }
    let Some((first, last)) = range.split_once("..") else { return Ok(None) };
    let ((stem, first), (last_stem, last)) = (stem_and_digits(first), stem_and_digits(last));
    if stem.is_empty() || first.is_empty() || last.is_empty() {
        return Ok(None);
    }
    match (first.parse::<usize>(), last.parse::<usize>()) {
        (Ok(from), Ok(to)) if stem == last_stem && from <= to && to - from < MOST_NUMBERED => {
            Ok(Some((from..=to).map(|number| format!("{stem}{number:0width$}", width = first.len()).into()).collect()))
        }
        _ => Err(Code::Formula
            .error(format!("`{range}` is not a range of up to {MOST_NUMBERED} names"))
            .hint("both ends have one stem, and the numbers ascend: `x1..x50`")),
    }
}
