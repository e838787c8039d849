//! TeX among the prose: where it ends, and what it is.

use std::ops::Range;

use super::bookdown;
use super::masker::Masker;
use super::token::{SIGN, TokenKind, WORD};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{Inline, Inlines, Math, ReferenceForm};

#[rustfmt::skip]
const MATH_ENVIRONMENTS: &[&str] = &[
    "align", "alignat", "aligned", "alignedat", "array", "Bmatrix", "bmatrix", "cases", "CD", "dcases", "displaymath",
    "eqnarray", "equation", "flalign", "gather", "gathered", "matrix", "multline", "pmatrix", "smallmatrix", "split",
    "subequations", "Vmatrix", "vmatrix",
];

/// With their numbers of arguments.
const DEFINITIONS: &[(&str, usize)] = &[
    ("\\newcommand", 2),
    ("\\renewcommand", 2),
    ("\\providecommand", 2),
    ("\\DeclareRobustCommand", 2),
    ("\\DeclareMathOperator", 2),
    ("\\DeclarePairedDelimiter", 3),
    ("\\newenvironment", 3),
    ("\\renewenvironment", 3),
    ("\\definecolor", 3),
    ("\\colorlet", 2),
    ("\\usepackage", 1),
    ("\\let", 2),
];

/// Commands that print nothing where they stand, with their numbers of arguments.
#[rustfmt::skip]
const UNSEEN: &[(&str, usize)] = &[
    ("\\index", 1), ("\\vspace", 1), ("\\thispagestyle", 1), ("\\pagestyle", 1), ("\\pagenumbering", 1), ("\\setcounter", 2),
    ("\\setlength", 2), ("\\markboth", 2), ("\\addcontentsline", 3), ("\\noindent", 0), ("\\centering", 0), ("\\bigskip", 0),
    ("\\medskip", 0), ("\\smallskip", 0), ("\\vfill", 0), ("\\FloatBarrier", 0), ("\\frontmatter", 0), ("\\mainmatter", 0),
    ("\\backmatter", 0), ("\\printindex", 0),
];

enum Command {
    Definition,
    Math,
    /// With the range of the label.
    Reference(Range<usize>, ReferenceForm),
    PageBreak,
    /// One of [`UNSEEN`].
    Unseen,
    Unclosed,
    Other,
}

/// The length of the group that `text` starts with.
pub fn balanced(text: &str, open: u8, close: u8) -> Option<usize> {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0usize, 0);
    bytes.first().filter(|first| **first == open)?;
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 1,
            byte if byte == open => depth += 1,
            byte if byte == close && depth == 1 => return Some(at + 1),
            byte if byte == close => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// Where the formula that `text` starts with meets `delimiter`, outside inline values and `\text{…}`.
pub fn closing(text: &str, delimiter: &str) -> Option<usize> {
    /// How far to look for the end of those, which keeps the search linear when they have none.
    const REACH: usize = 1000;
    let mut at = 0;
    loop {
        at += memchr::memchr3(b'$', b'\\', b'`', &text.as_bytes()[at..])?;
        let rest = &text[at..text.floor_char_boundary(at + REACH)];
        if rest.starts_with(delimiter) {
            return Some(at);
        }
        let name = control_sequence(rest);
        let ticks = rest.bytes().take_while(|byte| *byte == b'`').count();
        at += match ticks {
            0 if holds_text(name) => name.len() + balanced(&rest[name.len()..], b'{', b'}').unwrap_or(0),
            0 => name.len().max(1),
            _ if starts_value(rest) => code_span(rest).map_or(ticks, |(_, length)| length),
            1 if delimiter == "$" && is_code(rest) => return None,
            _ => ticks,
        };
    }
}

/// The inside of the code span that `text` starts with, and its whole length.
pub fn code_span(text: &str) -> Option<(Range<usize>, usize)> {
    let ticks_at = |at: usize| text[at..].bytes().take_while(|byte| *byte == b'`').count();
    let ticks = ticks_at(0);
    let mut end = ticks;
    loop {
        end += text[end..].find('`')?;
        match ticks_at(end) {
            run if run == ticks => break,
            run => end += run,
        }
    }
    let inner = &text[ticks..end];
    let padding = usize::from(inner.starts_with(' ') && inner.ends_with(' ') && !inner.trim().is_empty());
    Some((ticks + padding..end - padding, end + ticks))
}

fn holds_text(command: &str) -> bool {
    command.starts_with("\\text") || command.ends_with("box") || command == "\\tag"
}

fn starts_value(text: &str) -> bool {
    let inside = text.trim_start_matches('`');
    inside.starts_with("= ") || inside.starts_with(" = ") || foreign_language(text).is_some()
}

/// The language of the inline code that `text` starts with, if it is one that Quarto would run.
pub fn foreign_language(text: &str) -> Option<&'static str> {
    const OPENINGS: [(&str, &str); 4] =
        [("`r ", "r"), ("`{r} ", "r"), ("`{python} ", "python"), ("`{julia} ", "julia")];
    OPENINGS.iter().find(|(opening, _)| text.starts_with(opening)).map(|(_, language)| *language)
}

/// The language of the first such code in an address.
pub fn foreign_code_in(address: &str) -> Option<&'static str> {
    address.match_indices('`').find_map(|(at, _)| foreign_language(&address[at..]))
}

/// A `$` inside code, as in "costs $5, see `a$b`", closes no formula.
fn is_code(text: &str) -> bool {
    text[1..].split_once('`').is_some_and(|(inside, _)| inside.contains('$'))
}

/// The `\name` or `\,` that `text` starts with, or nothing.
fn control_sequence(text: &str) -> &str {
    let Some(rest) = text.strip_prefix('\\') else { return "" };
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    &text[..1 + if letters > 0 { letters } else { rest.chars().next().map_or(0, char::len_utf8) }]
}

fn reference(text: &str) -> Option<(Range<usize>, ReferenceForm)> {
    let name = control_sequence(text);
    let form = match name {
        "\\@" => return bookdown::reference(text),
        "\\ref" => ReferenceForm::Number,
        "\\eqref" => ReferenceForm::Parenthesised,
        "\\autoref" | "\\cref" | "\\Cref" => ReferenceForm::Named,
        _ => return None,
    };
    let argument = text[name.len()..].strip_prefix('{')?;
    let length = argument.find(['{', '}', '\\']).filter(|end| argument[*end..].starts_with('}'))?;
    Some((name.len() + 1..name.len() + 1 + length, form))
}

/// The length of a definition after its command. Parameters, options and `=` do not count as arguments.
fn definition(text: &str, arguments: usize) -> Option<usize> {
    let mut rest = text.trim_start_matches('*');
    let mut left = arguments;
    while left > 0 {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || "=#".contains(c));
        let length = match rest.chars().next()? {
            '[' => balanced(rest, b'[', b']')?,
            '{' => balanced(rest, b'{', b'}')?,
            sign => sign.len_utf8().max(control_sequence(rest).len()),
        };
        left -= usize::from(!rest.starts_with('['));
        rest = &rest[length..];
    }
    Some(text.len() - rest.len())
}

fn environment(text: &str) -> Option<(Command, usize)> {
    let (name, _) = text.strip_prefix("\\begin{")?.split_once('}')?;
    let (begin, end) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
    let mut depth = 0;
    for (at, _) in text.match_indices('\\') {
        depth += i32::from(text[at..].starts_with(&begin)) - i32::from(text[at..].starts_with(&end));
        if depth == 0 {
            let is_math = MATH_ENVIRONMENTS.contains(&name.trim_end_matches('*'));
            return Some((if is_math { Command::Math } else { Command::Other }, at + end.len()));
        }
    }
    None
}

/// The command that `text` starts with, and its length with its arguments.
fn command(text: &str) -> (Command, usize) {
    let name = control_sequence(text);
    let rest = &text[name.len()..];
    let found = match name {
        // Any text may stand between its name and its body, as in `\def\x1n{…}`.
        "\\def" | "\\gdef" if rest.trim_start_matches(' ').starts_with('\\') => {
            let named = rest.trim_start_matches(' ');
            let body =
                named[control_sequence(named).len()..].trim_start_matches(|c| c != '{' && c != '\n').trim_start();
            balanced(body, b'{', b'}').map(|length| (Command::Definition, text.len() - body.len() + length))
        }
        _ if let Some((_, arguments)) = DEFINITIONS.iter().find(|(known, _)| *known == name)
            && rest.trim_start_matches(['*', ' ']).starts_with(['{', '[', '\\']) =>
        {
            definition(rest, *arguments).map(|length| (Command::Definition, name.len() + length))
        }
        _ if let Some((_, arguments)) = UNSEEN.iter().find(|(known, _)| *known == name)
            && (*arguments == 0 || rest.starts_with(['{', '[', '*'])) =>
        {
            let length = if *arguments == 0 { Some(0) } else { definition(rest, *arguments) };
            length.map(|length| (Command::Unseen, name.len() + length))
        }
        "\\begin" if rest.starts_with('{') => environment(text),
        "\\newpage" | "\\clearpage" | "\\cleardoublepage" | "\\pagebreak" => {
            Some((Command::PageBreak, name.len() + if rest.starts_with("{}") { 2 } else { 0 }))
        }
        _ => Some(match reference(text) {
            Some((label, form)) => (Command::Reference(label.clone(), form), label.end + 1),
            None => (Command::Other, name.len()),
        }),
    };
    found.unwrap_or((Command::Unclosed, name.len()))
}

impl Masker<'_> {
    pub(super) fn backslash(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        match *rest.as_bytes().get(1)? {
            b'(' | b'[' => self.bracketed_math(at).or(Some(at + 2)),
            b' ' => Some(self.put(at..at + 2, SIGN, TokenKind::Inline(Inline::Text("\u{a0}".into())))),
            b'@' if bookdown::reference(rest).is_some() => self.command(at),
            byte if byte.is_ascii_punctuation() => Some(at + 2),
            byte if byte.is_ascii_alphabetic() && self.search_budget > 0 => self.command(at),
            _ => None,
        }
    }

    fn command(&mut self, at: usize) -> Option<usize> {
        let (command, length) = command(&self.text[at..]);
        let range = at..at + length;
        let source = Spanned::new(self.unquoted(range.clone()), self.map.span(range.clone()));
        let inline = match command {
            Command::Math => return Some(self.math(range.clone(), range, true)),
            Command::Definition => Inline::Macro(source),
            Command::PageBreak => Inline::PageBreak,
            Command::Unseen => return Some(self.put(range, SIGN, TokenKind::UnseenLatex)),
            Command::Reference(label, form) => {
                Inline::TexReference(Spanned::new(source.value[label].trim().into(), source.span), form)
            }
            Command::Unclosed => {
                self.spend(self.text.len() - at);
                let error = Code::Unclosed.error(format!("this `{}` is never closed", source.value));
                return Some(self.problem(range, error.hint("each `{` needs its `}`, and each `\\begin` its `\\end`")));
            }
            // A path such as C:\Users\me is not LaTeX.
            Command::Other
                if self.text[..at].ends_with(|c: char| c.is_alphanumeric() || ":.\\".contains(c))
                    && !self.text[range.end..].starts_with('{') =>
            {
                return Some(self.put(range, WORD, TokenKind::Literal));
            }
            Command::Other => Inline::Latex { source, in_prose: true },
        };
        Some(self.inline(range, inline))
    }

    /// `\[` and `\(` are also escapes, as in `\[sic\]`, so they open math only where it looks like math.
    fn bracketed_math(&mut self, at: usize) -> Option<usize> {
        let paragraph = self.paragraph_from(at);
        let display = paragraph.starts_with("\\[");
        let (open, close) = if display { ("\\[", "\\]") } else { ("\\(", "\\)") };
        let next = paragraph[2..].match_indices(open).find(|(next, _)| !paragraph[..2 + next].ends_with('\\'));
        let rest = &paragraph[2..next.map_or(paragraph.len(), |(next, _)| 2 + next)];
        let tex = &rest[..self.search(rest, |rest| closing(rest, close))?];
        let has_command = tex.split('\\').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_alphabetic()));
        let stands_apart = tex.starts_with([' ', '\n']) && tex.ends_with([' ', '\n']) && !tex.trim().is_empty();
        let is_math = match display {
            true => {
                has_command
                    || stands_apart
                    || tex.contains(['=', '^', '+', '<', '_']) && !tex.contains(['$', '@']) && !tex.contains("\\_")
            }
            false => {
                !(tex.is_empty()
                    || self.after_blank && at == self.line.start && tex.bytes().all(|byte| byte.is_ascii_digit()))
            }
        };
        is_math.then(|| self.math(at..at + tex.len() + 4, at + 2..at + 2 + tex.len(), display))
    }
}

/// What a `{=latex}` block holds: definitions, formulas and page breaks, and the stretches that are none of them.
pub fn raw_latex(text: &str, span: Span) -> Inlines {
    let mut inlines = Vec::new();
    let source = |range: Range<usize>| Spanned::new(text[range.clone()].to_owned(), span.slice(range));
    // Where the stretch began, and how many of its braces are open.
    let (mut at, mut unknown, mut depth) = (0, None, 0);
    while let Some(start) = text[at..].find(|c: char| !c.is_whitespace()).map(|skipped| at + skipped) {
        let rest = &text[start..];
        let line = rest.find('\n').unwrap_or(rest.len());
        let (command, length) =
            if rest.starts_with('\\') && depth <= 0 { command(rest) } else { (Command::Other, line) };
        let known = match command {
            Command::Definition => Inline::Macro(source(start..start + length)),
            Command::Math => {
                Inline::Math(Box::new(Math { tex: source(start..start + length), display: true, id: None }))
            }
            Command::PageBreak => Inline::PageBreak,
            _ => {
                at = if matches!(command, Command::Unclosed) { text.len() } else { start + length.max(line) };
                if !rest.starts_with('%') {
                    unknown.get_or_insert(start);
                    depth +=
                        text[start..at].matches('{').count() as isize - text[start..at].matches('}').count() as isize;
                }
                continue;
            }
        };
        inlines.extend(unknown.take().map(|from| Inline::Latex { source: source(from..start), in_prose: false }));
        inlines.push(known);
        at = start + length;
    }
    inlines.extend(unknown.map(|from| Inline::Latex { source: source(from..text.len()), in_prose: false }));
    inlines
}

/// A part of a formula that the book fills in.
pub enum Substitution {
    Value(Spanned<String>),
    Reference(Spanned<String>, ReferenceForm),
    /// The id of bookdown's `(\#eq:x)`.
    Label(String),
    /// Inline code that is not run, and its language.
    Code(Spanned<String>, &'static str),
}

/// The inline values and references in a formula, each with the range that it takes up.
pub fn substitutions_in(tex: &Spanned<String>) -> Vec<(Range<usize>, Substitution)> {
    let text = tex.value.as_str();
    let mut substitutions = Vec::new();
    if !text.contains('`') && !text.contains("ref") && !text.contains("(\\#") {
        return substitutions;
    }
    let mut at = 0;
    while let Some(start) = text[at..].find(['`', '\\', '(']).map(|skipped| at + skipped) {
        let rest = &text[start..];
        at = start + control_sequence(rest).len().max(rest.bytes().take_while(|byte| *byte == b'`').count()).max(1);
        if let Some((id, length)) = bookdown::definition(rest) {
            at = start + length;
            substitutions.push((start..at, Substitution::Label(id)));
        } else if let Some((label, form)) = reference(rest) {
            at = start + label.end + 1;
            let label = Spanned::new(rest[label].trim().into(), tex.span.slice(start..at));
            substitutions.push((start..at, Substitution::Reference(label, form)));
        } else if rest.starts_with('`') && starts_value(rest) {
            let Some((inner, length)) = code_span(rest) else { break };
            at = start + length;
            if let Some(language) = foreign_language(rest) {
                let code = Spanned::new(rest[inner].replace('\n', " "), tex.span.slice(start..at));
                substitutions.push((start..at, Substitution::Code(code, language)));
            } else if let Some(expression) = rest[inner.clone()].strip_prefix("= ") {
                let span = tex.span.slice(start + inner.start + 2..start + inner.end);
                substitutions.push((start..at, Substitution::Value(Spanned::new(expression.replace('\n', " "), span))));
            }
        }
    }
    substitutions
}
