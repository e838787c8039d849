//! Runs KaTeX: sets it up, parses with it, and says what it knows.

use std::sync::LazyLock;

use katex::define_environment::{EnvContext, EnvDefSpec, EnvHandler, EnvProps};
use katex::macros::builtins::BUILTIN_MACROS;
use katex::macros::{MacroContextInterface, MacroDefinition, MacroExpansionResult};
use katex::parser::parse_node::{AlignSpec, AnyParseNode as Parsed, ColSeparationType, NodeType, ParseNodeOrdGroup};
use katex::types::{Mode, ParseErrorKind};
use katex::{KatexContext, ParseError, Settings, StrictMode, StrictSetting};
use rustc_hash::FxHashMap;

use super::array::{self, LARGEST_LENGTH_IN_EM};
use super::grid;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::math::packages::{COMMANDS, REWRITES};
use crate::math::token::command_length;

pub(super) fn context() -> &'static KatexContext {
    static CONTEXT: LazyLock<KatexContext> = LazyLock::new(|| {
        let mut context = KatexContext::default();
        context.define_environment(EnvDefSpec {
            node_type: NodeType::Array,
            names: vec!["eqnarray".to_owned()],
            props: EnvProps::default(),
            handler: EQNARRAY,
            html_builder: None,
            mathml_builder: None,
        });
        array::define_commands(&mut context);
        grid::define_builders(&mut context);
        context
    });
    &CONTEXT
}

pub(super) fn parse_with_katex(tex: &str, is_display: bool) -> Result<Vec<Parsed>> {
    // The parser's own macros count too: a `\,` is four expansions.
    const MOST_EXPANSIONS: usize = 100_000;
    let mut settings = Settings::builder()
        .display_mode(is_display)
        .strict(StrictSetting::Mode(StrictMode::Ignore))
        .max_expand(MOST_EXPANSIONS)
        .max_size(LARGEST_LENGTH_IN_EM)
        .build();
    define_package_commands(tex, &mut settings);
    katex::parse(context(), tex, &settings).map_err(explain)
}

/// The commands of common packages that the parser lacks.
static PACKAGE_COMMANDS: LazyLock<FxHashMap<&str, MacroDefinition>> = LazyLock::new(|| {
    let commands = COMMANDS.iter().map(|(name, body)| (*name, MacroDefinition::StaticStr(body)));
    let functions = [rewrite::<0>, rewrite::<1>, rewrite::<2>].map(MacroDefinition::StaticFunction);
    commands.chain(REWRITES.iter().map(|(name, _)| *name).zip(functions)).collect()
});

/// Only those that `tex` leads to, since defining all would cost more than parsing most formulas.
fn define_package_commands(tex: &str, settings: &mut Settings) {
    for (at, _) in tex.match_indices('\\') {
        let name = &tex[at..at + command_length(&tex[at..])];
        if let Some(definition) = PACKAGE_COMMANDS.get(name)
            && settings.macros.get_mut().insert(name.into(), definition.clone()).is_none()
            && let MacroDefinition::StaticStr(body) = definition
        {
            define_package_commands(body, settings);
        }
    }
}

/// The macro for one of [`REWRITES`]. KaTeX takes a function pointer, so each needs a function of its own.
fn rewrite<const INDEX: usize>(
    context: &mut dyn MacroContextInterface,
) -> std::result::Result<MacroExpansionResult, ParseError> {
    let argument = context.consume_arg(None)?.tokens;
    let tokens: Vec<&str> = argument.iter().rev().map(|token| token.text.as_str()).collect();
    Ok(MacroExpansionResult::String(REWRITES[INDEX].1(&tokens)))
}

/// Three columns, with a relation's spacing around the middle one in place of LaTeX's wider gaps.
const EQNARRAY: EnvHandler = |environment, arguments, options| {
    let aligned = EnvContext { env_name: "aligned".to_owned(), ..environment };
    let mut node = (context().environments["aligned"].handler)(aligned, arguments, options)?;
    let Parsed::Array(array) = &mut node else { return Ok(node) };
    let column = |align: &str| AlignSpec::Align { align: align.to_owned(), pregap: Some(0.0), postgap: Some(0.0) };
    array.cols = Some(["r", "c", "l"].map(column).into());
    array.col_separation_type = Some(ColSeparationType::Alignat);
    for row in &mut array.body {
        if row.len() > 3 {
            return Err(ParseErrorKind::TooManyTabCharacters.into());
        }
        if let Some(Parsed::Styling(cell)) = row.get_mut(1)
            && let Some(Parsed::OrdGroup(middle)) = cell.body.first_mut()
        {
            let empty = ParseNodeOrdGroup { mode: Mode::Math, loc: None, body: Vec::new(), semisimple: None };
            middle.body.push(Parsed::OrdGroup(empty));
        }
    }
    Ok(node)
};

/// The parser's error in our own words, where its words would puzzle an author.
pub(super) fn explain(error: ParseError) -> Diagnostic {
    use ParseErrorKind::*;
    let (message, hint) = match &*error.kind {
        DoubleSuperscript => ("double superscript".into(), "group with braces, as in `{x^a}^b` or `x^{a b}`"),
        DoubleSubscript => ("double subscript".into(), "group with braces, as in `x_{i_t}`, or write `\\_`"),
        ExpectedToken { expected, .. } if expected == "\\right" => {
            ("`\\left` has no `\\right`".into(), "each row and group must close its own; `\\right.` shows nothing")
        }
        ExpectedToken { found, .. } | ExpectedArrayDelimiter { found } if found == "\\right" => {
            ("`\\right` has no `\\left`".into(), "each row and group must open its own; `\\left.` shows nothing")
        }
        ExpectedToken { found, .. } | ExpectedArrayDelimiter { found }
            if matches!(found.as_str(), "_" | "^" | "#" | "&") =>
        {
            (format!("unexpected `{found}`"), "to show the sign itself, write `\\_`, `\\^{}`, `\\#` or `\\&`")
        }
        UndefinedControlSequence { name } | FunctionDisallowedInMode { func: name, .. } => (
            format!("`{name}` does not work in this mode"),
            "math inside `\\text{…}` goes between dollar signs, and text commands go inside `\\text{…}`",
        ),
        InvalidDelimiterAfter { function, .. } | InvalidDelimiterTypeAfter { function } => (
            format!("`{function}` needs a delimiter"),
            "follow it with one such as `(`, `[`, `\\{` or `|`, or with `.` for none",
        ),
        TooManyTabCharacters => ("a row has too many `&`".into(), "`eqnarray` takes two in a row, and `gather` none"),
        UnrecognizedHtmlCommand => (
            "cannot use this `\\multicolumn` or `\\cline`".into(),
            "in an `array` or a matrix, `\\multicolumn{2}{c|}{…}` starts a cell, and `\\cline{2-3}` follows `\\\\`",
        ),
        NestingLimitExceeded { .. } => ("nesting is too deep".into(), "split the formula, or remove needless braces"),
        MacroTooManyExpansions => ("too many commands".into(), "split it into several formulas"),
        other => {
            let text = other.to_string().replace("'EOF'", "the end").replace('\'', "`");
            let mut characters = text.trim_end_matches('.').chars();
            (characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect::<String>(), "")
        }
    };
    let diagnostic = Code::Math.error(format!("in this formula: {message}"));
    if hint.is_empty() { diagnostic } else { diagnostic.hint(hint) }
}

pub fn knows(command: &str) -> bool {
    let context = context();
    context.symbols.contains(Mode::Math, command)
        || context.functions.contains_key(command)
        || BUILTIN_MACROS.contains_key(command)
        || context.symbols.contains(Mode::Text, command)
}

/// In no set order, and without the symbols, which can be looked up but not listed.
pub fn commands() -> impl Iterator<Item = &'static str> {
    BUILTIN_MACROS.keys().copied().chain(context().functions.keys().map(String::as_str))
}

/// In no set order.
pub fn environments() -> impl Iterator<Item = &'static str> {
    context().environments.keys().map(String::as_str)
}

/// The character that a symbol's command stands for.
pub fn character(command: &str) -> Option<char> {
    let symbols = &context().symbols;
    symbols.get_math(command).or_else(|| symbols.get_text(command))?.replace
}
