//! Runs KaTeX: sets it up, says what it knows, and has it write HTML.

use std::sync::LazyLock;

use katex::build_common::make_span;
use katex::build_html::build_html;
use katex::build_mathml::build_mathml;
use katex::define_environment::{EnvContext, EnvDefSpec, EnvHandler, EnvProps};
use katex::dom_tree::HtmlDomNode;
use katex::macros::builtins::BUILTIN_MACROS;
use katex::macros::{MacroContextInterface, MacroDefinition, MacroExpansionResult};
use katex::options::Options;
use katex::parser::parse_node::{AlignSpec, AnyParseNode as Parsed, ColSeparationType, NodeType, ParseNodeOrdGroup};
use katex::tree::VirtualNode;
use katex::types::{Mode, ParseErrorKind};
use katex::{KatexContext, ParseError, Settings, StrictMode, StrictSetting, style};

use super::array::{self, LARGEST_LENGTH_IN_EM};
use super::grid;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::math::packages::{COMMANDS, REWRITES};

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

fn settings(is_display: bool) -> Settings {
    // The parser's own macros count too: a `\,` is four expansions.
    const MOST_EXPANSIONS: usize = 100_000;
    Settings::builder()
        .display_mode(is_display)
        .strict(StrictSetting::Mode(StrictMode::Ignore))
        .max_expand(MOST_EXPANSIONS)
        .max_size(LARGEST_LENGTH_IN_EM)
        .build()
}

pub(super) fn parse_with_katex(tex: &str, is_display: bool) -> Result<Vec<Parsed>> {
    let mut settings = settings(is_display);
    let commands = COMMANDS.iter().map(|(name, body)| (name, MacroDefinition::StaticStr(body)));
    let functions = [rewrite::<0>, rewrite::<1>, rewrite::<2>].map(MacroDefinition::StaticFunction);
    let macros = commands.chain(REWRITES.iter().map(|(name, _)| name).zip(functions));
    // Filling the table would cost more than parsing most formulas, which use none of these.
    if tex.contains('\\') && macros.clone().any(|(name, _)| tex.contains(name)) {
        settings.macros.get_mut().extend(macros.map(|(name, body)| (name.to_string(), body)));
    }
    katex::parse(context(), tex, &settings).map_err(explain)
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

// What the parser knows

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

// HTML

/// What [`Markup::number_column`] has on each row, in place of its number.
pub const NUMBER_SLOT: &str = "<span class=\"eqn-num\"></span>";

pub struct Markup {
    /// For screen readers.
    pub mathml: String,
    /// For the eye.
    pub spans: String,
    /// For a display whose several rows can each bear a number.
    pub number_column: Option<String>,
}

/// `rows` is how many rows of a display can bear a number.
pub fn markup(tex: &str, is_display: bool, rows: usize) -> Result<Markup> {
    let (mut parsed, settings) = (parse_with_katex(tex, is_display)?, settings(is_display));
    let options = Options {
        style: if is_display { style::DISPLAY } else { style::TEXT },
        max_size: settings.max_size,
        strict: settings.strict,
        ..Options::default()
    };
    let mathml = build_mathml(context(), &parsed, tex, &options, is_display, false).and_then(|math| math.to_markup());
    if let [Parsed::Array(array)] = &mut parsed[..]
        && rows > 1
        && array.body.len() == rows
    {
        array.tags = Some((0..rows).map(|_| true.into()).collect());
    }
    let (mut spans, mut numbers) = (build_html(context(), &parsed, &options).map_err(explain)?, None);
    if let HtmlDomNode::DomSpan(span) = &mut spans {
        if is_display {
            numbers = span.children.pop_if(|last| last.has_class("katex-tag"));
        } else {
            // The stylesheet ties the first and last unbreakable parts to the punctuation beside them.
            let wrap = |part| make_span("katex-run", vec![part], None, None).into();
            span.children = std::mem::take(&mut span.children).into_iter().map(wrap).collect();
        }
    }
    Ok(Markup {
        mathml: mathml.map_err(explain)?,
        spans: spans.to_markup().map_err(explain)?,
        number_column: numbers.map(|column| column.to_markup()).transpose().map_err(explain)?,
    })
}
