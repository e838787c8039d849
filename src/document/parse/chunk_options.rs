//! The options of a chunk, in its opening line and in its `#|` lines.

use crate::diagnostic::{Span, Spanned};
use crate::document::front::Front;
use crate::project::{Yaml, boolean};

/// How much of a chunk its author lets readers see.
#[derive(Clone, Copy)]
pub struct ChunkDisplay {
    /// Whether the code is shown.
    pub echo: bool,
    /// Whether anything is.
    pub include: bool,
}

impl Default for ChunkDisplay {
    fn default() -> Self {
        ChunkDisplay { echo: true, include: true }
    }
}

impl ChunkDisplay {
    /// The defaults for a whole chapter, wherever Quarto or knitr would look for them.
    pub fn of(front: &Front) -> ChunkDisplay {
        let formats = ["", "format.html.", "format.pdf.", "format.typst."];
        let allows = |key: &str| {
            let paths = formats.iter().flat_map(|format| {
                ["", "execute.", "knitr.opts_chunk."].map(|section| format!("{format}{section}{key}"))
            });
            paths.filter_map(|path| front.meta(&path)).all(|value| is_on(&value))
        };
        ChunkDisplay { echo: allows("echo"), include: allows("include") }
    }

    /// With the options in a chunk's opening line and in the `#|` lines at the top of its `code`.
    pub fn with_options(self, header: &str, code: &str) -> ChunkDisplay {
        let leading = code.lines().filter(|line| !line.trim().is_empty()).map_while(option_line);
        leading.fold(self.with(header), ChunkDisplay::with)
    }

    /// `options` is `key: value`, or knitr's `key = value, key = value`.
    pub fn with(mut self, options: &str) -> ChunkDisplay {
        for (key, setting) in [("echo", &mut self.echo), ("include", &mut self.include)] {
            if let Some(value) = option_value(options, key) {
                *setting = is_on(value);
            }
        }
        self
    }
}

/// An R expression cannot be evaluated, and so counts as off.
fn is_on(value: &str) -> bool {
    matches!(value, "T" | "fenced") || boolean(value) == Some(true)
}

/// The first word after `key =` or `key:`, outside the quoted value of any other option.
fn option_value<'a>(options: &'a str, key: &str) -> Option<&'a str> {
    let is_key = |start: usize| {
        let before = options[..start].trim_end_matches(['"', '\'']);
        let is_yaml_value = before.split_once(": ").is_some_and(|(first, _)| !first.contains(['=', '(']));
        let is_quoted = (before.matches('"').count() - before.matches("\\\"").count()) % 2 == 1;
        !is_yaml_value && !is_quoted && (before.is_empty() || before.ends_with([' ', '\t', '\n', ',', '(']))
    };
    options.match_indices(key).filter(|(start, _)| is_key(*start)).find_map(|(start, _)| {
        let after = options[start + key.len()..].trim_start_matches(['"', '\'', ' ', '\t']);
        let value = after.strip_prefix([':', '='])?.trim_start_matches(['"', '\'', ' ', '\t']);
        value.split([',', '}', ')', '"', '\'', ' ', '\t', '\n']).next()
    })
}

/// What follows the `#|` of a chunk's option.
pub fn option_line(line: &str) -> Option<&str> {
    let comment = ["#", "//", "%%", "%", "*", "--"].iter().find_map(|sign| line.trim_start().strip_prefix(sign))?;
    comment.trim_start_matches(' ').strip_prefix('|')
}

/// The `key: value` options at the top of a chunk's source, which stands at `span`.
pub fn spanned_options(source: &str, span: Span) -> Vec<(&str, Spanned<String>)> {
    let (mut options, mut start) = (Vec::<(&str, Spanned<String>)>::new(), 0);
    for line in source.split_inclusive('\n') {
        let Some(option) = option_line(line) else { break };
        // A long caption goes on in indented lines, after `|` or `>`.
        if let Some((_, value)) = options.last_mut().filter(|_| option.starts_with("  ")) {
            let start = if matches!(&*value.value, "|" | ">" | ">-" | "|-") { "" } else { &value.value };
            value.value = format!("{start} {}", option.trim()).trim_start().into();
        } else if let Some((key, value)) = option.split_once(':') {
            let value = value.trim_start_matches([' ', '"', '\'']);
            let at = start + line.len() - value.len();
            let value = value.trim_end_matches(['\n', ' ', '"', '\'']);
            options.push((key.trim(), Spanned::new(value.replace("\\\\", "\\"), span.slice(at..at + value.len()))));
        }
        start += line.len();
    }
    options
}

/// How many figures or tables a chunk's options give captions to, below its one label.
pub fn count_parts(code: &str) -> usize {
    /// `fig-subcap: true` leaves it to the code.
    const UNCOUNTED: usize = 26;
    let options = Vec::from_iter(code.lines().map_while(option_line)).join("\n");
    let Ok(options) = Yaml::parse(&options, Span::NOWHERE) else { return 0 };
    let count = |key: &str| match options.get(key) {
        Yaml::List(captions) => captions.len(),
        Yaml::Text(text) if key.ends_with("subcap") && is_on(&text.value) => UNCOUNTED,
        _ => 0,
    };
    ["fig-subcap", "tbl-subcap", "fig-cap", "tbl-cap"].map(count).into_iter().max().unwrap_or(0)
}

/// The named arguments in R's `a = 1, b = "x, y"`, up to the bracket that ends them. Text loses its quotes.
pub fn named_arguments(text: &str) -> Vec<(&str, String)> {
    let (mut arguments, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    for (at, c) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with('\\')) {
        match c {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != c),
            '"' | '\'' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' | '}' if depth == 0 => {
                if let Some((key, value)) = text[start..at].split_once('=') {
                    let value = value.trim();
                    let inside = value.strip_prefix(['"', '\'']).and_then(|value| value.strip_suffix(['"', '\'']));
                    arguments.push((key.trim(), inside.unwrap_or(value).replace("\\\"", "\"").replace("\\\\", "\\")));
                }
                if c != ',' {
                    break;
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    arguments
}
