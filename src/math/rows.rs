//! Finds the rows of a display, and takes out what is said about their numbers.

use super::parser;
use super::token::{Lexeme, Stream, Token, to_tex, tokenize};
use crate::diagnostic::{Code, Diagnostic, Result, Span};

/// What the author said about one row of a display.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowMarks {
    pub label: Option<String>,
    /// In plain characters, without parentheses.
    pub tag: Option<String>,
    /// Whether the tag is `\tag*`, which is shown without parentheses.
    pub is_tag_bare: bool,
    /// Whether its environment asks for a number, as `align` does and `align*` does not.
    pub numbered: bool,
}

pub struct Extracted {
    pub tex: String,
    /// One for each row of the outer environment, or one for the whole formula.
    pub rows: Vec<RowMarks>,
}

/// Environments that number each row, and the ones that set the same rows without numbers.
const ALIGNMENTS: [(&str, &str); 5] = [
    ("align", "aligned"),
    ("flalign", "aligned"),
    ("alignat", "alignedat"),
    ("gather", "gathered"),
    ("eqnarray", "eqnarray"),
];

/// Environments that only say "this is a display".
const WRAPPERS: [&str; 4] = ["equation", "displaymath", "math", "subequations"];

pub fn is_display_environment(name: &str) -> bool {
    let name = name.trim_end_matches('*');
    WRAPPERS.contains(&name) || name == "multline" || ALIGNMENTS.iter().any(|(outer, _)| *outer == name)
}

/// What a `\label`, `\tag` or `\nonumber` says.
enum Mark {
    Label(String),
    Tag { text: String, is_bare: bool },
    NoNumber,
}

/// An open brace or environment.
struct Open {
    environment: Option<String>,
    span: Span,
}

#[derive(Default)]
struct Extractor {
    output: Vec<Lexeme>,
    open: Vec<Open>,
    /// How many of `open` are wrappers, which leave nothing in the output.
    wrappers: usize,
    /// The environment that the formula starts with, and the length of the output where it ended.
    outer: Option<(String, Option<usize>)>,
    /// The marks of each of its rows.
    marks: Vec<Vec<(Mark, Span)>>,
    is_row_empty: bool,
    is_numbered: bool,
    has_bare_break: bool,
    /// Whether a tag stands outside the outer environment, and so is for all its rows.
    is_tagged_whole: bool,
}

pub fn extract_marks(tokens: Vec<Lexeme>) -> Result<Extracted> {
    let mut extractor = Extractor { marks: vec![Vec::new()], ..Extractor::default() };
    let mut stream = Stream::new(tokens);
    while let Some(next) = stream.next() {
        extractor.step(next, &mut stream)?;
    }
    match extractor.open.pop() {
        Some(Open { environment: Some(name), span }) => {
            Err(Code::Unclosed.error(format!("`\\begin{{{name}}}` has no `\\end{{{name}}}`")).at(span))
        }
        Some(Open { span, .. }) => Err(unclosed_brace(span)),
        None => extractor.finish(),
    }
}

fn unclosed_brace(span: Span) -> Diagnostic {
    Code::Unclosed.error("this `{` is never closed").at(span).hint("to show a brace, write `\\{`")
}

impl Extractor {
    fn depth(&self) -> usize {
        self.open.len() - self.wrappers
    }

    fn is_in_outer(&self) -> bool {
        matches!(self.outer, Some((_, None)))
    }

    fn step(&mut self, next: Lexeme, stream: &mut Stream) -> Result<()> {
        let mark = match next.command() {
            Some("\\label") => Mark::Label(stream.word(&next)?),
            Some("\\tag") => Mark::Tag { is_bare: stream.eat('*'), text: tag_text(&stream.argument(&next)?) },
            Some("\\nonumber" | "\\notag") => Mark::NoNumber,
            Some("\\begin") => {
                self.begin(stream.word(&next)?, &next, stream);
                return Ok(());
            }
            Some("\\end") => return self.end(&stream.word(&next)?, next.span, stream),
            Some("\\\\" | "\\cr") if self.depth() == 1 && self.is_in_outer() => return self.break_row(next, stream),
            Some("\\intertext" | "\\shortintertext") => {
                let row = format!("&\\text{{{}}}\\nonumber\\\\ ", stream.word(&next)?);
                stream.prepend(tokenize(&row, next.span));
                return Ok(());
            }
            _ => return self.keep(next),
        };
        self.is_tagged_whole |= matches!(mark, Mark::Tag { .. }) && !self.is_in_outer();
        self.marks.last_mut().expect("there is always a row").push((mark, next.span));
        Ok(())
    }

    fn keep(&mut self, next: Lexeme) -> Result<()> {
        if next.is('{') {
            self.open.push(Open { environment: None, span: next.span });
        } else if next.is('}') && self.open.pop_if(|open| open.environment.is_none()).is_none() {
            return Err(Code::Unclosed
                .error("this `}` closes nothing")
                .at(next.span)
                .hint("to show a brace, write `\\}`"));
        } else if next.is('&') && self.depth() == 0 {
            return Err(Code::Math
                .error("`&` stands outside an alignment")
                .at(next.span)
                .hint("put the rows between `\\begin{aligned}` and `\\end{aligned}`, or write `\\&` for the sign"));
        }
        let is_at_edge =
            self.output.is_empty() || matches!(self.outer, Some((_, Some(end))) if end == self.output.len());
        if !(next.is(' ') && is_at_edge) {
            self.has_bare_break |= self.depth() == 0 && next.command() == Some("\\\\");
            self.is_row_empty &= next.is(' ');
            self.output.push(next);
        }
        Ok(())
    }

    fn break_row(&mut self, next: Lexeme, stream: &mut Stream) -> Result<()> {
        self.output.push(next.clone());
        if stream.peek().is_some_and(|after| after.is('*')) {
            stream.next();
        }
        if stream.peek().is_some_and(|after| after.is('[')) {
            let gap = stream.optional(&next)?.unwrap_or_default();
            self.output.extend(tokenize(&format!("[{}]", to_tex(&gap)), next.span));
        }
        self.marks.push(Vec::new());
        self.is_row_empty = true;
        Ok(())
    }

    fn begin(&mut self, name: String, command: &Lexeme, stream: &mut Stream) {
        if let Some(inner) = unnumbered(&name) {
            if self.output.is_empty() {
                self.outer = Some((name.clone(), None));
            }
            self.output.extend(tokenize(&format!("\\begin{{{inner}}}"), command.span));
            if matches!(name.as_str(), "aligned" | "alignedat" | "gathered" | "array") {
                skip_position(stream);
            }
        } else {
            self.wrappers += 1;
        }
        self.is_numbered |= matches!(name.as_str(), "equation" | "multline") || numbers_rows(&name);
        self.is_row_empty = false;
        self.open.push(Open { environment: Some(name), span: command.span });
    }

    fn end(&mut self, name: &str, span: Span, stream: &mut Stream) -> Result<()> {
        let ended = format!("`\\end{{{name}}}`");
        match self.open.pop() {
            Some(Open { environment: Some(begun), .. }) if begun == name => {}
            Some(Open { environment: Some(begun), span: start }) => {
                let message = format!("`\\begin{{{begun}}}` is ended by {ended}");
                return Err(Code::Math.error(message).at(span).related(start, "begun here"));
            }
            Some(Open { span, .. }) => return Err(unclosed_brace(span)),
            None => return Err(Code::Unclosed.error(format!("{ended} has no `\\begin{{{name}}}`")).at(span)),
        }
        let Some(inner) = unnumbered(name) else {
            self.wrappers -= 1;
            return Ok(());
        };
        let is_outer = self.depth() == 0 && self.is_in_outer();
        // A full stop after the environment ends its last row, and does not keep its rows from being numbered.
        let stop =
            ['.', ',', ';'].into_iter().find(|stop| is_outer && is_display_environment(name) && stream.eat(*stop));
        if let Some(stop) = stop {
            self.keep(Lexeme { token: Token::Char(stop), span })?;
        }
        if is_outer && self.is_row_empty {
            // The parser drops an empty last row, so it stays only if it bears something.
            let last = self.marks.pop_if(|marks| marks.iter().all(|(mark, _)| matches!(mark, Mark::NoNumber)));
            self.output.extend(tokenize(if last.is_some() { "" } else { "{}" }, span));
        }
        self.output.extend(tokenize(&format!("\\end{{{inner}}}"), span));
        self.is_row_empty = false;
        if let Some((_, end)) = self.outer.as_mut().filter(|_| is_outer) {
            *end = Some(self.output.len());
        }
        Ok(())
    }

    fn finish(self) -> Result<Extracted> {
        let outer = self.outer.filter(|(_, end)| *end == Some(self.output.len())).map(|(name, _)| name);
        let outer = outer.unwrap_or_default();
        let marked_rows = self.marks.iter().filter(|row| row.iter().any(|(mark, _)| !matches!(mark, Mark::NoNumber)));
        // LaTeX refuses a tag on each row of `aligned`, but authors mean it as they would in `align*`.
        let has_several = marked_rows.count() > 1;
        let marks_each_row = matches!(outer.as_str(), "aligned" | "alignedat" | "gathered" | "split") && has_several;
        let numbers_each_row = numbers_rows(outer.trim_end_matches('*')) && (has_several || !self.is_tagged_whole);
        let rows = if marks_each_row || numbers_each_row {
            self.marks.into_iter().map(|marks| row_marks(marks, numbers_rows(&outer))).collect::<Result<_>>()?
        } else {
            vec![row_marks(self.marks.into_iter().flatten().collect(), self.is_numbered)?]
        };
        let tex = to_tex(&self.output);
        let tex = if self.has_bare_break { format!("\\begin{{gathered}}{tex}\\end{{gathered}}") } else { tex };
        Ok(Extracted { tex, rows })
    }
}

fn numbers_rows(name: &str) -> bool {
    ALIGNMENTS.iter().any(|(outer, _)| *outer == name)
}

/// The environment that the parser gets for `name`, if any.
pub fn unnumbered(name: &str) -> Option<&str> {
    match name.trim_end_matches('*') {
        plain if WRAPPERS.contains(&plain) => None,
        "multline" => Some("gathered"),
        "split" => Some("aligned"),
        plain => Some(ALIGNMENTS.iter().find(|(outer, _)| *outer == plain).map_or(name, |(_, inner)| inner)),
    }
}

/// The parser would print `[t]`; the environment is centred instead.
fn skip_position(stream: &mut Stream) {
    if stream.peek().is_some_and(|next| next.is('[')) {
        let mut ahead: Vec<Lexeme> = stream.by_ref().take(3).collect();
        if matches!(to_tex(&ahead).as_str(), "[t]" | "[b]" | "[c]") {
            ahead.clear();
        }
        stream.prepend(ahead);
    }
}

fn row_marks(marks: Vec<(Mark, Span)>, numbered: bool) -> Result<RowMarks> {
    let mut row = RowMarks { numbered, ..RowMarks::default() };
    for (mark, span) in marks {
        let (command, earlier) = match mark {
            Mark::Label(label) => ("label", row.label.replace(label)),
            Mark::Tag { text, is_bare } => {
                row.is_tag_bare = is_bare;
                ("tag", row.tag.replace(text))
            }
            Mark::NoNumber => {
                row.numbered = false;
                continue;
            }
        };
        if earlier.is_some() {
            return Err(Code::Math
                .error(format!("this equation already has a `\\{command}`"))
                .at(span)
                .hint("to number each row, make `align` or `gather` the whole of the display"));
        }
    }
    Ok(row)
}

/// A tag is quoted in references, so it is kept as plain characters: `$\star$` is "⋆".
fn tag_text(tokens: &[Lexeme]) -> String {
    let characters = tokens.iter().filter_map(|lexeme| match &lexeme.token {
        Token::Char('$' | '{' | '}' | '^' | '_') => None,
        Token::Char('\'') => Some('′'),
        Token::Char('~') => Some(' '),
        Token::Char(character) => Some(*character),
        Token::Command(name) if matches!(&**name, "\\," | "\\;" | "\\quad") => Some(' '),
        Token::Command(name) => parser::character(name),
    });
    characters.collect::<String>().trim().to_owned()
}
