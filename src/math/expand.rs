//! Replaces the author's macros by what they stand for, so that a formula needs nothing but itself.

use std::sync::Arc;

use super::macros::{Definition, Macros};
use super::token::{Lexeme, Stream, Token, to_tex, tokenize};
use super::{color, leniency, vocabulary};
use crate::diagnostic::{Code, Result};

/// How many tokens a formula's macros may produce.
const MOST_TOKENS: usize = 50_000;

/// The parser reads this one itself. As in LaTeX, a formula that sets it does so for itself only.
const ROW_STRETCH: &str = "\\arraystretch";

/// What [`super::Written::macros`] holds, if the formula depends on nothing else.
type Used = Option<Vec<(String, Arc<str>)>>;

/// Every command in the result is one that the parser knows. Definitions are moved into `macros`.
pub fn expand(tokens: Vec<Lexeme>, macros: &mut Macros) -> Result<(Vec<Lexeme>, Used)> {
    let stretch = macros.get(ROW_STRETCH).cloned();
    let mut expander =
        Expander { stream: Stream::new(tokens), macros, output: Vec::new(), room: MOST_TOKENS, used: Some(Vec::new()) };
    while let Some(next) = expander.stream.next() {
        expander.step(next)?;
    }
    let (count, used) = (expander.output.len(), expander.used);
    let moves_limits =
        expander.output.windows(2).any(|pair| pair[1].command() == Some("\\limits") && pair[0].command().is_none());
    let output = leniency::brace_arguments(escape_in_text(expander.output));
    // What had to be mended would not compile as it was typed.
    let used = used.filter(|_| output.len() == count && !moves_limits);
    if macros.get(ROW_STRETCH) != stretch.as_ref() && output.iter().any(|lexeme| !lexeme.is(' ')) {
        macros.set(ROW_STRETCH, stretch);
    }
    Ok((output, used))
}

/// MathJax shows `\text{course_eval}` and `\text{# of rooms}` as typed, and authors rely on it.
fn escape_in_text(mut tokens: Vec<Lexeme>) -> Vec<Lexeme> {
    // Whether each open group is text. A dollar sign switches within its group.
    let mut is_text = vec![false];
    let mut follows_text_command = false;
    for lexeme in &mut tokens {
        let now = is_text.last() == Some(&true);
        match lexeme.token {
            Token::Char('{') => is_text.push(now || follows_text_command),
            Token::Char('}') => drop(is_text.pop()),
            Token::Char('$') if let Some(last) = is_text.last_mut() => *last = !now,
            Token::Char(sign @ ('_' | '#' | '&')) if now => lexeme.token = Token::Command(format!("\\{sign}").into()),
            Token::Char('^') if now => lexeme.token = Token::Command("\\textasciicircum".into()),
            Token::Command(ref name)
                if matches!(&**name, "\\(" | "\\)")
                    && let Some(last) = is_text.last_mut() =>
            {
                *last = !now
            }
            _ => {}
        }
        follows_text_command = lexeme.command().is_some_and(|name| {
            (name.starts_with("\\text") && !matches!(name, "\\textcolor" | "\\textstyle")) || name == "\\mbox"
        });
    }
    tokens
}

struct Expander<'a> {
    stream: Stream,
    macros: &'a mut Macros,
    output: Vec<Lexeme>,
    room: usize,
    used: Used,
}

impl Expander<'_> {
    fn step(&mut self, next: Lexeme) -> Result<()> {
        let Some(name) = next.command() else {
            self.output.push(next);
            return Ok(());
        };
        if let Some(definition) = self.macros.get(name).cloned() {
            if let Some(used) = self.used.as_mut().filter(|used| used.iter().all(|(known, _)| known != name)) {
                match definition.source(name) {
                    Some(source) => used.push((name.into(), source.into())),
                    None => self.used = None,
                }
            }
            self.call(&definition, &next)
        } else if self.macros.read_definition(&next, &mut self.stream)? {
            self.used = None;
            Ok(())
        } else {
            self.builtin(next)
        }
    }

    fn call(&mut self, definition: &Definition, call: &Lexeme) -> Result<()> {
        let replacement = match definition {
            Definition::Template(template) => template.apply(call, &mut self.stream, self.room)?,
            Definition::Builtin(token) => return self.builtin(Lexeme { token: token.clone(), span: call.span }),
            Definition::Pair(left, right) => Some(self.pair(left, right, call)?),
        };
        let Some(replacement) = replacement.filter(|tokens| tokens.len() < self.room) else {
            return Err(Code::Cycle
                .error(format!("the macro `{}` expands without end", call.command().unwrap_or("")))
                .at(call.span)
                .hint(format!("a macro may not use itself, and a formula's macros may give {MOST_TOKENS} tokens"))
                .hint("to build on a command while redefining it, first keep it with `\\let\\old\\name`"));
        };
        self.room -= replacement.len() + 1;
        self.stream.prepend(replacement);
        Ok(())
    }

    fn pair(&mut self, left: &str, right: &str, call: &Lexeme) -> Result<Vec<Lexeme>> {
        let (open, close) = match (self.stream.eat('*'), self.stream.optional(call)?.map(|size| to_tex(&size))) {
            (true, _) => ("\\left".to_owned(), "\\right".to_owned()),
            (false, Some(size)) => (format!("{size}l"), format!("{size}r")),
            (false, None) => ("\\mathopen".to_owned(), "\\mathclose".to_owned()),
        };
        let mut tokens = tokenize(&format!("{open}{left}"), call.span);
        tokens.extend(self.stream.argument(call)?);
        tokens.extend(tokenize(&format!("{close}{right}"), call.span));
        Ok(tokens)
    }

    fn builtin(&mut self, next: Lexeme) -> Result<()> {
        match next.command() {
            Some("\\begin" | "\\end") => self.environment(next),
            Some("\\color" | "\\textcolor" | "\\mathcolor" | "\\colorbox") => self.colored(next, 1),
            Some("\\fcolorbox") => self.colored(next, 2),
            Some("\\unicode") => {
                self.used = None;
                self.stream.optional(&next)?;
                let error =
                    || Code::Math.error("expected a character's number, as in `\\unicode{x2AEB}`").at(next.span);
                let character = leniency::character(&self.stream.word(&next)?).ok_or_else(error)?;
                self.output.push(Lexeme { token: Token::Char(character), ..next });
                Ok(())
            }
            Some(name) if !vocabulary::is_command(name) => match leniency::MACROS.get(name) {
                Some(definition) => {
                    self.used = None;
                    self.call(definition, &next)
                }
                None => Err(vocabulary::unknown_command(name, self.macros.names()).at(next.span)),
            },
            _ => {
                self.output.push(next);
                Ok(())
            }
        }
    }

    fn environment(&mut self, next: Lexeme) -> Result<()> {
        let name = self.stream.word(&next)?;
        let tex = format!("{}{{{name}}}", next.command().unwrap_or_default());
        if let Some(definition) = self.macros.get(&tex).cloned() {
            self.used = None;
            return self.call(&definition, &next);
        }
        vocabulary::check_environment(&name).map_err(|error| error.at(next.span))?;
        if next.command() == Some("\\begin")
            && (name.contains("array") || name.contains("matrix"))
            && !name.starts_with("eqn")
            && let Some(Definition::Template(template)) = self.macros.get(ROW_STRETCH).map(AsRef::as_ref)
            && let Some(factor) = template.apply(&next, &mut self.stream, self.room)?
            && let Ok(factor) = to_tex(&factor).trim().parse::<f64>()
        {
            self.used = None;
            self.output.extend(tokenize(&format!("\\def{ROW_STRETCH}{{{factor}}}"), next.span));
        }
        self.output.extend(tokenize(&tex, next.span));
        if tex == "\\begin{array}" {
            // They may hold macros.
            let columns = format!("{{{}}}", leniency::columns(&next, &mut self.stream)?);
            self.stream.prepend(tokenize(&columns, next.span));
        }
        Ok(())
    }

    /// Settles colours here, so that both formats show the same ones.
    fn colored(&mut self, command: Lexeme, count: usize) -> Result<()> {
        self.used = None;
        let model = self.stream.optional(&command)?.map(|model| to_tex(&model));
        let mut colors = String::new();
        for _ in 0..count {
            let written = self.stream.word(&command)?;
            let settled = color::settle(model.as_deref(), &written, self.macros.colors());
            colors += &format!("{{{}}}", settled.map_err(|error| error.at(command.span))?);
        }
        let colors = tokenize(&colors, command.span);
        self.output.push(command);
        self.output.extend(colors);
        Ok(())
    }
}
