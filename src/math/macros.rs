//! The author's definitions: reading them, and what each one stands for.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::color;
use super::token::{Lexeme, Stream, Token, to_tex, tokenize};
use super::tree::Rgb;
use super::vocabulary;
use crate::diagnostic::{Code, Diagnostic, Result, Span};

/// The macros in force. Cheap to clone and to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Macros {
    /// By command, or by `\begin{name}` and `\end{name}`.
    definitions: Arc<BTreeMap<String, Arc<Definition>>>,
    colors: Arc<BTreeMap<String, Rgb>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Template(Template),
    /// What `\let` saw, which later definitions do not change.
    Builtin(Token),
    /// From `\DeclarePairedDelimiter`.
    Pair(String, String),
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Template {
    /// What must follow the name.
    prefix: Vec<Token>,
    /// What ends each parameter; nothing for an ordinary one.
    parameters: Vec<Vec<Token>>,
    /// Makes the first parameter optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

/// Lines of a preamble that mean nothing here, with their numbers of arguments.
const IGNORED: [(&str, usize); 12] = [
    ("\\usepackage", 1),
    ("\\RequirePackage", 1),
    ("\\ProvidesPackage", 1),
    ("\\require", 1),
    ("\\theoremstyle", 1),
    ("\\newtheorem", 2),
    ("\\numberwithin", 2),
    ("\\allowdisplaybreaks", 0),
    ("\\makeatletter", 0),
    ("\\makeatother", 0),
    ("\\global", 0),
    ("\\long", 0),
];

impl Macros {
    /// Reads the definitions in a `macros` file, or in raw TeX among the prose. Those after an error still count.
    pub fn define(&mut self, tex: &str, span: Span) -> Result<()> {
        let mut stream = Stream::new(tokenize(tex, span));
        let mut outcome = Ok(());
        while let Some(next) = stream.next() {
            let is_wrapping = next.is(' ')
                || next.is('$')
                || matches!(next.command(), Some("\\[" | "\\]" | "\\(" | "\\)" | "\\relax" | "\\endinput"));
            let step = match self.read_definition(&next, &mut stream) {
                Ok(false) if !is_wrapping => Err(not_a_definition(next)),
                step => step.map(drop),
            };
            outcome = outcome.and(step);
        }
        outcome
    }

    /// Definitions for the macros that `tex` uses, which LaTeX ignores if it has the names already.
    pub fn provided(&self, tex: &str) -> String {
        let (mut lines, mut unread) = (Vec::new(), tokenize(tex, Span::NOWHERE));
        while let Some(next) = unread.pop() {
            let Some(name) = next.command() else { continue };
            let Some(Definition::Template(template)) = self.get(name).map(AsRef::as_ref) else { continue };
            let source = template.source(name);
            let line = source.replacen("\\newcommand", "\\providecommand", 1) + "%\n";
            if !lines.contains(&line) {
                unread.extend(tokenize(&source, Span::NOWHERE));
                lines.push(line);
            }
        }
        lines.concat()
    }

    /// Quicker than `==`, but false for the same definitions read twice.
    pub(super) fn is_clone_of(&self, other: &Macros) -> bool {
        Arc::ptr_eq(&self.definitions, &other.definitions) && Arc::ptr_eq(&self.colors, &other.colors)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Arc<Definition>> {
        self.definitions.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }

    pub(super) fn colors(&self) -> &BTreeMap<String, Rgb> {
        &self.colors
    }

    pub(super) fn set(&mut self, name: &str, definition: Option<Arc<Definition>>) {
        let definitions = Arc::make_mut(&mut self.definitions);
        match definition {
            Some(definition) => definitions.insert(name.to_owned(), definition),
            None => definitions.remove(name),
        };
    }

    fn set_template(&mut self, name: &str, template: Template) {
        self.set(name, Some(Arc::new(Definition::Template(template))));
    }

    /// Reads the rest of the definition that `first` starts, and says whether it starts one.
    pub(super) fn read_definition(&mut self, first: &Lexeme, stream: &mut Stream) -> Result<bool> {
        let Some(command) = first.command() else { return Ok(false) };
        match command {
            "\\newcommand" | "\\renewcommand" | "\\providecommand" | "\\DeclareRobustCommand" => {
                stream.eat('*');
                let name = read_name(first, stream)?;
                let template = read_latex_template(first, stream)?;
                if command != "\\providecommand" || !(self.get(&name).is_some() || vocabulary::is_latex(&name)) {
                    self.set_template(&name, template);
                }
            }
            "\\def" | "\\gdef" => {
                let name = read_name(first, stream)?;
                self.set_template(&name, read_tex_template(first, stream)?);
            }
            "\\let" => self.read_alias(first, stream)?,
            "\\DeclareMathOperator" => {
                let star = if stream.eat('*') { "*" } else { "" };
                let name = read_name(first, stream)?;
                let body = tokenize(&format!("\\operatorname{star}{{{}}}", stream.word(first)?), Span::NOWHERE);
                self.set_template(&name, Template { body: without_spans(body), ..Template::default() });
            }
            "\\DeclarePairedDelimiter" => {
                let name = read_name(first, stream)?;
                self.set(&name, Some(Arc::new(Definition::Pair(stream.word(first)?, stream.word(first)?))));
            }
            "\\newenvironment" | "\\renewenvironment" => {
                let name = stream.word(first)?;
                self.set_template(&format!("\\begin{{{name}}}"), read_latex_template(first, stream)?);
                self.set_template(&format!("\\end{{{name}}}"), Template::default().with_body(first, stream)?);
            }
            "\\definecolor" | "\\colorlet" => {
                let name = stream.word(first)?;
                let model = (command == "\\definecolor").then(|| stream.word(first)).transpose()?;
                let value = color::parse(model.as_deref(), &stream.word(first)?, &self.colors);
                Arc::make_mut(&mut self.colors).insert(name, value.map_err(|error| error.at(first.span))?);
            }
            _ => return skip_ignored(first, stream),
        }
        Ok(true)
    }

    fn read_alias(&mut self, first: &Lexeme, stream: &mut Stream) -> Result<()> {
        let name = read_name(first, stream)?;
        stream.eat('=');
        stream.skip_spaces();
        let target = stream.next().ok_or_else(|| Code::Math.error("`\\let` needs two names").at(first.span))?;
        let defined = target.command().and_then(|target| self.get(target)).cloned();
        self.set(&name, Some(defined.unwrap_or_else(|| Arc::new(Definition::Builtin(target.token)))));
        Ok(())
    }
}

impl Definition {
    /// As LaTeX would have it. An alias has none, since its meaning depends on where it stood.
    pub(super) fn source(&self, name: &str) -> Option<String> {
        let template = match self {
            Definition::Template(template) => template,
            Definition::Builtin(_) => return None,
            Definition::Pair(left, right) => {
                return Some(format!("\\DeclarePairedDelimiter{{{name}}}{{{left}}}{{{right}}}"));
            }
        };
        let body = spelled(&template.body);
        let operator = body.strip_prefix("\\operatorname").and_then(|rest| rest.strip_suffix('}')?.split_once('{'));
        Some(match operator {
            Some((star @ ("" | "*"), word)) if template.parameters.is_empty() && !word.contains('}') => {
                format!("\\DeclareMathOperator{star}{{{name}}}{{{word}}}")
            }
            _ => template.source(name),
        })
    }
}

fn spelled(tokens: &[Token]) -> String {
    to_tex(&tokens.iter().map(|token| Lexeme { token: token.clone(), span: Span::NOWHERE }).collect::<Vec<_>>())
}

fn not_a_definition(found: Lexeme) -> Diagnostic {
    let span = found.span;
    Code::Math
        .error(format!("expected a macro definition, found `{}`", to_tex(&[found])))
        .at(span)
        .hint("define macros with `\\newcommand`, `\\renewcommand`, `\\def`, `\\let` or `\\DeclareMathOperator`")
}

fn skip_ignored(first: &Lexeme, stream: &mut Stream) -> Result<bool> {
    let Some((_, count)) = IGNORED.iter().find(|(name, _)| first.command() == Some(name)) else { return Ok(false) };
    for _ in 0..*count {
        stream.eat('*');
        stream.optional(first)?;
        stream.argument(first)?;
    }
    stream.optional(first)?;
    Ok(true)
}

fn without_spans(tokens: Vec<Lexeme>) -> Vec<Token> {
    tokens.into_iter().map(|lexeme| lexeme.token).collect()
}

fn read_name(first: &Lexeme, stream: &mut Stream) -> Result<String> {
    let mut name = stream.argument(first)?;
    name.retain(|lexeme| !lexeme.is(' '));
    match name.as_slice() {
        [only] if only.command().is_some() => Ok(to_tex(&name)),
        _ => Err(Code::Math
            .error(format!("`{}` cannot name a macro", to_tex(&name)))
            .at(name.first().unwrap_or(first).span)
            .hint("a name is a backslash and then letters only, such as `\\betahat`")),
    }
}

/// `[2][default]{body}`.
fn read_latex_template(first: &Lexeme, stream: &mut Stream) -> Result<Template> {
    let count = match stream.optional(first)?.map(|count| to_tex(&count).trim().parse()) {
        None => 0,
        Some(Ok(count @ 0..=9)) => count,
        Some(_) => return Err(Code::Math.error("a macro takes from 0 to 9 arguments").at(first.span)),
    };
    let default = stream.optional(first)?.map(without_spans);
    Template { parameters: vec![Vec::new(); count], default, ..Template::default() }.with_body(first, stream)
}

/// `#1,#2{body}`.
fn read_tex_template(first: &Lexeme, stream: &mut Stream) -> Result<Template> {
    let mut template = Template::default();
    while stream.peek().is_some_and(|next| !next.is('{'))
        && let Some(next) = stream.next()
    {
        if next.is('#') {
            stream.next();
            template.parameters.push(Vec::new());
        } else {
            template.parameters.last_mut().unwrap_or(&mut template.prefix).push(next.token);
        }
    }
    template.with_body(first, stream)
}

impl Template {
    fn source(&self, name: &str) -> String {
        let body = spelled(&self.body);
        if self.prefix.is_empty() && self.parameters.iter().all(Vec::is_empty) {
            let count = Some(self.parameters.len()).filter(|count| *count > 0).map(|count| format!("[{count}]"));
            let default = self.default.as_ref().map(|default| format!("[{}]", spelled(default)));
            return format!(
                "\\newcommand{{{name}}}{}{}{{{body}}}",
                count.unwrap_or_default(),
                default.unwrap_or_default()
            );
        }
        let parameters = self.parameters.iter().zip(1..).map(|(end, number)| format!("#{number}{}", spelled(end)));
        format!("\\def{name} {}{}{{{body}}}", spelled(&self.prefix), parameters.collect::<String>())
    }

    fn with_body(self, first: &Lexeme, stream: &mut Stream) -> Result<Template> {
        Ok(Template { body: without_spans(stream.argument(first)?), ..self })
    }

    /// Takes the arguments that follow `call`, and gives the body with them in place, unless it passes `room` tokens.
    pub fn apply(&self, call: &Lexeme, stream: &mut Stream, room: usize) -> Result<Option<Vec<Lexeme>>> {
        let located = |token: &Token| Lexeme { token: token.clone(), span: call.span };
        let name = call.command().unwrap_or_default();
        if !self.prefix.iter().all(|wanted| stream.next().is_some_and(|next| next.token == *wanted)) {
            return Err(Code::Math.error(format!("this use of `{name}` does not match its definition")).at(call.span));
        }
        let mut arguments = Vec::new();
        for (index, end) in self.parameters.iter().enumerate() {
            arguments.push(match &self.default {
                Some(default) if index == 0 => {
                    stream.optional(call)?.unwrap_or_else(|| default.iter().map(located).collect())
                }
                _ if end.is_empty() => stream.argument(call)?,
                _ => stream.until(end, call)?,
            });
        }
        let mut result = Vec::new();
        let mut body = self.body.iter().peekable();
        while let Some(token) = body.next() {
            let is_hash = *token == Token::Char('#');
            match body.peek() {
                Some(Token::Char('#')) if is_hash => result.extend(body.next().map(located)),
                Some(Token::Char(digit @ '1'..='9'))
                    if is_hash && let Some(argument) = arguments.get(*digit as usize - '1' as usize) =>
                {
                    result.extend_from_slice(argument);
                    body.next();
                }
                _ => result.push(located(token)),
            }
            if result.len() > room {
                return Ok(None);
            }
        }
        Ok(Some(result))
    }
}
