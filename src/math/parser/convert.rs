//! Turns KaTeX's tree into ours.

use katex::build_html::DomType;
use katex::parser::parse_node::{AnyParseNode as Parsed, LapAlignment, NodeType, ParseNodeArray, ParseNodeOp};
use katex::spacing_data::MeasurementOwned;
use katex::style;
use katex::symbols::Atom;
use katex::types::Mode;
use unicode_normalization::UnicodeNormalization;

use super::array;
use super::engine::{context, explain, parse_with_katex};
use crate::diagnostic::Result;
use crate::math::color::rgb;
use crate::math::commands::{SCALES, accent_mark, arrow, decoration, math_font, text_font};
use crate::math::tree::{self, Array, Class, Decoration, Fraction, Limits, List, Node, Scripts, Style, TextFont};

pub fn parse(tex: &str, is_display: bool) -> Result<List> {
    list(&parse_with_katex(tex, is_display)?)
}

pub fn list(parsed: &[Parsed]) -> Result<List> {
    let mut nodes = Vec::with_capacity(parsed.len());
    let mut rest = parsed.iter();
    while let Some(next) = rest.next() {
        match next {
            Parsed::Internal(_) => {}
            Parsed::Spacing(space) if space.text.ends_with("break") => {}
            _ if let Some(letters) = letters(next) => match nodes.last_mut() {
                Some(Node::Text(text)) => text.push_str(&letters),
                _ => nodes.push(Node::Text(letters)),
            },
            // `\begingroup` makes no atom of what it holds.
            Parsed::OrdGroup(group) if group.semisimple == Some(true) => nodes.extend(list(&group.body)?),
            Parsed::HtmlMathMl(choice) if list(&choice.mathml).is_ok_and(|body| is_stroke(&body)) => {
                nodes.push(Node::Negated(optional(rest.next())?.unwrap_or_default()));
            }
            _ => nodes.push(node(next)?),
        }
    }
    Ok(nodes)
}

fn one(parsed: &Parsed) -> Result<List> {
    list(std::slice::from_ref(parsed))
}

fn optional(parsed: Option<&Parsed>) -> Result<Option<List>> {
    parsed.map(one).transpose()
}

/// Whether it is the stroke of `\not`.
fn is_stroke(nodes: &[Node]) -> bool {
    matches!(nodes, [Node::Symbol(text, _)] if text == "\u{338}")
}

/// The characters of a node in text mode that has nothing else.
fn letters(parsed: &Parsed) -> Option<String> {
    match parsed {
        _ if parsed.mode() != Mode::Text => None,
        Parsed::Accent(accent) => {
            let base = letters(&accent.base)?.replace('ı', "i");
            Some(base.chars().chain([accent_mark(&accent.label)?]).nfc().collect())
        }
        Parsed::OrdGroup(group) => group.body.iter().map(letters).collect(),
        Parsed::Spacing(space) if space.text.ends_with("break") => None,
        _ => parsed.text().map(|name| characters(name, Mode::Text)),
    }
}

fn node(parsed: &Parsed) -> Result<Node> {
    Ok(match parsed {
        Parsed::Atom(atom) => symbol(&atom.text, class_of_atom(atom.family)),
        Parsed::MathOrd(_) | Parsed::TextOrd(_) | Parsed::AccentToken(_) | Parsed::OpToken(_) => {
            symbol(parsed.text().unwrap_or_default(), Class::Ordinary)
        }
        Parsed::Spacing(_) => Node::Space(0.25),
        Parsed::Kern(kern) => Node::Space(em(&kern.dimension)?),
        Parsed::Cr(_) => Node::LineBreak,
        Parsed::OrdGroup(group) => Node::Group(list(&group.body)?),
        Parsed::Hbox(boxed) => Node::Group(list(&boxed.body)?),
        Parsed::CdLabelParent(parent) => Node::Group(one(&parent.fragment)?),
        Parsed::Mclass(classed) => Node::Classed(class(classed.mclass), list(&classed.body)?),
        // The web builds some symbols from parts; the MathML branch names the character, but not its class.
        Parsed::HtmlMathMl(choice) => {
            let class = list(&choice.html).ok().and_then(|parts| tree::first_class(&parts));
            Node::Classed(class.unwrap_or(Class::Ordinary), list(&choice.mathml)?)
        }
        Parsed::Op(ParseNodeOp::Symbol { name, symbol: true, .. }) => Node::LargeOperator(characters(name, Mode::Math)),
        Parsed::Op(ParseNodeOp::Symbol { name, .. }) => Node::Function(characters(name, Mode::Math)),
        Parsed::Op(ParseNodeOp::Body { body, .. }) => Node::Classed(Class::Operator, list(body)?),
        Parsed::OperatorName(name) => Node::OperatorName(list(&name.body)?),
        Parsed::SupSub(scripts) => Node::Scripts(Scripts {
            base: optional(scripts.base.as_deref())?.unwrap_or_default(),
            above: optional(scripts.sup.as_deref())?,
            below: optional(scripts.sub.as_deref())?,
            limits: scripts.base.as_deref().map_or(Limits::Never, limits),
        }),
        Parsed::Genfrac(fraction) => Node::Fraction(Fraction {
            numerator: one(&fraction.numer)?,
            denominator: one(&fraction.denom)?,
            has_bar: fraction.has_bar_line,
            delimiters: [&fraction.left_delim, &fraction.right_delim].map(|name| name.as_deref().and_then(delimiter)),
            style: fraction.size.map(style_of),
        }),
        Parsed::Sqrt(root) => Node::Root { index: optional(root.index.as_ref())?, body: one(&root.body)? },
        Parsed::Array(parsed) => Node::Array(array(parsed)?),
        Parsed::Html(_) => return Err(explain(array::misplaced())),
        Parsed::LeftRight(fenced) => {
            Node::Fenced { left: delimiter(&fenced.left), body: list(&fenced.body)?, right: delimiter(&fenced.right) }
        }
        Parsed::Middle(middle) => Node::Middle(delimiter(&middle.delim)),
        Parsed::Delimsizing(sized) => {
            Node::Delimiter { text: delimiter(&sized.delim), size: sized.size, class: class(sized.mclass) }
        }
        _ => adornment(parsed)?,
    })
}

/// Nodes that draw something around, over or under their body.
fn adornment(parsed: &Parsed) -> Result<Node> {
    let accented = |command: &str, base: List, is_wide, is_under| match accent_mark(command) {
        Some(mark) => Node::Accent { mark, is_wide, is_under, base },
        None => decorated(command, base),
    };
    Ok(match parsed {
        Parsed::Accent(accent) => accented(&accent.label, one(&accent.base)?, accent.is_stretchy == Some(true), false),
        Parsed::AccentUnder(accent) => accented(&accent.label, one(&accent.base)?, true, true),
        Parsed::Overline(line) => Node::Decorated(Decoration::Overline, one(&line.body)?),
        Parsed::Underline(line) => Node::Decorated(Decoration::Underline, one(&line.body)?),
        Parsed::HorizBrace(brace) => {
            Node::Brace { is_over: brace.is_over, is_square: brace.label.ends_with("bracket"), base: one(&brace.base)? }
        }
        Parsed::XArrow(long) if let Some(symbol) = arrow(&long.label) => {
            Node::Arrow { symbol, above: optional(long.body.as_deref())?, below: optional(long.below.as_deref())? }
        }
        Parsed::CdLabel(label) => Node::ArrowLabel { is_left: label.side == "left", body: one(&label.label)? },
        Parsed::Enclose(framed) if framed.label.ends_with("box") => Node::Framed {
            has_border: framed.label != "\\colorbox",
            border: framed.border_color.as_deref().map(rgb).transpose()?,
            fill: framed.background_color.as_deref().map(rgb).transpose()?,
            body: one(&framed.body)?,
        },
        Parsed::Enclose(enclosed) => decorated(&enclosed.label, one(&enclosed.body)?),
        _ => restyling(parsed)?,
    })
}

fn decorated(command: &str, body: List) -> Node {
    match decoration(command) {
        Some(decoration) => Node::Decorated(decoration, body),
        None => Node::Unsupported { command: command.to_owned(), body },
    }
}

/// Nodes that change how their body looks, or the room that it takes.
fn restyling(parsed: &Parsed) -> Result<Node> {
    Ok(match parsed {
        Parsed::Font(font) => Node::MathFont(math_font(&font.font), one(&font.body)?),
        Parsed::Text(text) => Node::TextFont(text_font(text.font.as_deref().unwrap_or_default()), list(&text.body)?),
        Parsed::Verb(verbatim) => Node::TextFont(TextFont::Typewriter, vec![Node::Text(verbatim.body.to_string())]),
        Parsed::Pmb(heavy) => Node::Heavy(class(heavy.mclass), list(&heavy.body)?),
        Parsed::Color(colored) => Node::Colored(rgb(&colored.color)?, list(&colored.body)?),
        Parsed::Styling(styled) => {
            Node::Styled { style: style_of(styled.style), resets_font: styled.reset_font, body: list(&styled.body)? }
        }
        Parsed::Sizing(sized) => Node::Scaled(SCALES[sized.size.clamp(1, SCALES.len()) - 1], list(&sized.body)?),
        Parsed::MathChoice(choice) => Node::Choice(Box::new([
            list(&choice.display)?,
            list(&choice.text)?,
            list(&choice.script)?,
            list(&choice.scriptscript)?,
        ])),
        Parsed::Phantom(hidden) => Node::Phantom { has_width: true, has_height: true, body: list(&hidden.body)? },
        Parsed::Hphantom(hidden) => Node::Phantom { has_width: true, has_height: false, body: one(&hidden.body)? },
        Parsed::Vphantom(hidden) => Node::Phantom { has_width: false, has_height: true, body: one(&hidden.body)? },
        Parsed::Lap(lap) => {
            let share = match lap.alignment {
                LapAlignment::Left => 1.0,
                LapAlignment::Center => 0.5,
                LapAlignment::Right => 0.0,
            };
            Node::Overlap { share, body: one(&lap.body)? }
        }
        Parsed::Smash(flat) => {
            Node::Smashed { height: flat.smash_height, depth: flat.smash_depth, body: one(&flat.body)? }
        }
        Parsed::Raisebox(raised) => Node::Raised(em(&raised.dy)?, one(&raised.body)?),
        Parsed::Vcenter(centred) => Node::Centred(one(&centred.body)?),
        Parsed::Reflectbox(reflected) => Node::Mirrored(one(&reflected.body)?),
        Parsed::Rule(rule) => {
            let shift = rule.shift.as_ref().map_or(Ok(0.0), em)?;
            Node::Rule { width: em(&rule.width)?, height: em(&rule.height)?, shift }
        }
        _ => {
            let command = parsed.label().map_or_else(|| NodeType::from(parsed).to_string(), str::to_owned);
            Node::Unsupported { command, body: Vec::new() }
        }
    })
}

fn array(parsed: &ParseNodeArray) -> Result<Array> {
    let (mut array, cells) = array::read(parsed, context()).map_err(explain)?;
    for (row, cells) in array.rows.iter_mut().zip(cells) {
        row.cells = cells.iter().map(|cell| one(cell)).collect::<Result<_>>()?;
    }
    Ok(array)
}

fn limits(base: &Parsed) -> Limits {
    match base {
        Parsed::Op(op) if op.limits() && op.always_handle_sup_sub() => Limits::Always,
        Parsed::Op(op) if op.limits() => Limits::InDisplay,
        Parsed::OperatorName(name) if name.always_handle_sup_sub && name.limits => Limits::Always,
        Parsed::OperatorName(name) if name.always_handle_sup_sub => Limits::InDisplay,
        Parsed::HorizBrace(_) => Limits::Always,
        _ => Limits::Never,
    }
}

fn symbol(name: &str, class: Class) -> Node {
    let text = characters(name, Mode::Math);
    Node::Symbol(if class == Class::Relation { text } else { as_bars(&text) }, class)
}

/// The web fonts draw bars with the signs for "divides" and "parallel".
fn as_bars(text: &str) -> String {
    text.replace('∣', "|").replace('∥', "‖")
}

fn characters(name: &str, mode: Mode) -> String {
    match context().symbols.get(mode, name).and_then(|symbol| symbol.replace) {
        // The web fonts keep this stroke in a private area.
        Some('\u{e020}') => "\u{338}".to_owned(),
        // They also draw `ℝ` and its kin as plain letters of another face.
        Some(letter) if letter.is_ascii_alphanumeric() && !name.is_ascii() => name.to_owned(),
        Some(character) => character.to_string(),
        None => name.strip_prefix('\\').filter(|rest| !rest.is_empty()).unwrap_or(name).to_owned(),
    }
}

/// The character for what follows `\left` or `\big`.
fn delimiter(name: &str) -> Option<String> {
    match name {
        "." => None,
        "<" | "\\lt" => Some("⟨".into()),
        ">" | "\\gt" => Some("⟩".into()),
        _ => Some(as_bars(&characters(name, Mode::Math))),
    }
}

fn em(length: &MeasurementOwned) -> Result<f64> {
    array::em(length, context()).map_err(explain)
}

fn style_of(style: &style::Style) -> Style {
    [Style::Display, Style::Text, Style::Script, Style::ScriptScript][style.size]
}

fn class(class: DomType) -> Class {
    match class {
        DomType::Mord => Class::Ordinary,
        DomType::Mop => Class::Operator,
        DomType::Mbin => Class::Binary,
        DomType::Mrel => Class::Relation,
        DomType::Mopen => Class::Opening,
        DomType::Mclose => Class::Closing,
        DomType::Mpunct => Class::Punctuation,
        DomType::Minner => Class::Inner,
    }
}

fn class_of_atom(family: Atom) -> Class {
    match family {
        Atom::Bin => Class::Binary,
        Atom::Rel => Class::Relation,
        Atom::Open => Class::Opening,
        Atom::Close => Class::Closing,
        Atom::Punct => Class::Punctuation,
        Atom::Inner => Class::Inner,
    }
}
