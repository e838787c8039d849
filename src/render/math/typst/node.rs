//! Each kind of node in the tree.

use super::array;
use super::escape::{alt, escape, string};
use super::piece::{Piece, join};
use super::symbol::{Face, fence, negate};
use crate::diagnostic::{Code, Result};
use crate::math::plain;
use crate::math::tree::{Array, Class, Decoration, Fraction, Limits, MathFont, Node, Rgb, Scripts, Style};

/// What a node inherits from those around it.
#[derive(Clone, Copy)]
pub struct State {
    pub style: Style,
    /// Whether superscripts are set low, as they are under a bar.
    pub is_cramped: bool,
    pub face: Face,
    pub scale: f64,
    /// Whether a line may end after an operator here.
    pub may_break: bool,
}

fn color([red, green, blue]: Rgb) -> String {
    format!("rgb({red}, {green}, {blue})")
}

impl State {
    pub fn new(style: Style) -> State {
        State { style, is_cramped: false, face: Face::default(), scale: 1.0, may_break: false }
    }

    /// For what a node holds.
    fn inner(self) -> State {
        State { may_break: false, ..self }
    }

    fn in_style(self, style: Style) -> State {
        State { style, is_cramped: false, ..self }
    }

    fn cramped(self) -> State {
        State { is_cramped: true, ..self }
    }

    fn superscript(self) -> State {
        State { style: if self.is_tight() { Style::ScriptScript } else { Style::Script }, ..self }
    }

    fn numerator(self) -> State {
        if self.style == Style::Display { State { style: Style::Text, ..self } } else { self.superscript() }
    }

    fn is_tight(self) -> bool {
        self.style >= Style::Script
    }

    /// Tells Typst the style, where it would otherwise take another.
    fn in_own_style(self, code: &str) -> String {
        let function = ["display", "inline", "script", "sscript"][self.style as usize];
        format!("{function}({code}, cramped: #{})", self.is_cramped)
    }

    fn styled_list(self, nodes: &[Node]) -> Result<String> {
        Ok(self.in_own_style(&self.list(nodes)?))
    }

    pub fn list(self, nodes: &[Node]) -> Result<String> {
        Ok(self.group(nodes)?.code)
    }

    fn group(self, nodes: &[Node]) -> Result<Piece> {
        Ok(self.join(self.pieces(nodes)?))
    }

    fn join(self, pieces: Vec<Piece>) -> Piece {
        join(pieces, self.is_tight(), self.may_break)
    }

    fn pieces(self, nodes: &[Node]) -> Result<Vec<Piece>> {
        let mut pieces = Vec::with_capacity(nodes.len());
        for run in nodes.chunk_by(|one, next| self.face.letter(one).is_some() && self.face.letter(next).is_some()) {
            match run.iter().map(|node| self.face.letter(node)).collect::<Option<String>>() {
                Some(letters) => pieces.push(self.face.word(&letters)),
                None => pieces.extend(self.spread(&run[0])?),
            }
        }
        Ok(pieces)
    }

    /// Nodes whose atoms take part in the spacing of the list around them.
    fn spread(self, node: &Node) -> Result<Vec<Piece>> {
        let wrapped = |pieces: Vec<Piece>, function: &str, options: &str| {
            pieces.into_iter().map(|piece| piece.map(|code| format!("{function}({code}{options})"))).collect()
        };
        Ok(match node {
            Node::Colored(fill, body) => wrapped(self.pieces(body)?, "text", &format!(", fill: #{}", color(*fill))),
            Node::Phantom { has_width: true, has_height: true, body } => wrapped(self.pieces(body)?, "unseen", ""),
            Node::MathFont(font, body) => State { face: self.face.with_math(*font), ..self }.pieces(body)?,
            Node::Choice(choices) => self.pieces(&choices[self.style as usize])?,
            // Outside an array TeX ignores a line break in a group.
            Node::LineBreak => Vec::new(),
            Node::Styled { style, resets_font, body } => {
                let face = if *resets_font { self.face.with_math(MathFont::Normal) } else { self.face };
                let state = State { face, ..self.in_style(*style) };
                vec![state.spaced_as_first(body)?.map(|code| state.in_own_style(code))]
            }
            Node::Scaled(scale, body) => {
                let resize = |code: &str| format!("text({code}, size: #{:.3}em)", scale / self.scale);
                vec![State { scale: *scale, ..self }.spaced_as_first(body)?.map(resize)]
            }
            _ => vec![self.inner().atom(node)?],
        })
    }

    fn atom(self, node: &Node) -> Result<Piece> {
        Ok(match node {
            Node::Symbol(text, class) => self.face.symbol(text, *class),
            Node::Text(text) => self.face.text(text),
            Node::Space(width) => Piece::space(*width),
            Node::Group(body) => self.group(body)?,
            Node::Classed(class, body) => Piece::new(self.list(body)?, *class),
            Node::Heavy(class, body) => Piece::new(format!("heavy({})", self.list(body)?), *class),
            Node::TextFont(font, body) => State { face: self.face.with_text(*font), ..self }.group(body)?,
            Node::LargeOperator(symbol) => Piece::new(escape(symbol), Class::Operator),
            Node::Function(name) => Piece::new(string(name), Class::Operator),
            Node::OperatorName(body) => self.operator_name(body)?,
            Node::Negated(body) => negate(self.group(body)?),
            Node::Scripts(scripts) => self.scripts(scripts)?,
            Node::Fraction(fraction) => self.fraction(fraction)?,
            Node::Array(array) if array.is_irregular() => {
                let rows = array.rows.iter().map(|row| row.cells.iter().map(|cell| self.styled_list(cell)).collect());
                array::grid(array, rows.collect::<Result<_>>()?)
            }
            Node::Array(array) => array::matrix(array, &self.cells(array)?)?,
            _ => self.adorned(node)?,
        })
    }

    fn spaced_as_first(self, nodes: &[Node]) -> Result<Piece> {
        let pieces = self.pieces(nodes)?;
        let class = pieces.iter().find_map(|piece| piece.class);
        Ok(Piece { class, ..self.join(pieces) })
    }

    /// An array's cells, row by row.
    pub fn cells(self, array: &Array) -> Result<Vec<Vec<String>>> {
        let mut rows = Vec::new();
        for row in &array.rows {
            let bodies = row.cells.iter().map(|cell| self.group(cell)).collect::<Result<_>>()?;
            rows.push(array::padded(array, row, bodies).iter().map(|cell| self.in_own_style(cell)).collect());
        }
        Ok(rows)
    }

    /// Nodes that draw something around, over or under their body.
    fn adorned(self, node: &Node) -> Result<Piece> {
        Ok(match node {
            Node::Fenced { left, body, right } => {
                // TeX lets a delimiter fall short by a tenth, and by at most half an em. Typst takes 0.1em off.
                let is_tall = body.iter().any(|node| matches!(node, Node::Array(_)));
                let size = if is_tall { "100% - 0.2em" } else { "90.1% + 0.1em" };
                let code = format!("lr({} {} {}, size: #({size}))", fence(left), self.list(body)?, fence(right));
                Piece::new(code, Class::Inner)
            }
            Node::Middle(text) => Piece::ordinary(format!("mid({})", fence(text))),
            Node::Delimiter { text, size, class } => {
                Piece::new(format!("lr({}, size: #{:.2}em)", fence(text), 0.68 + 0.6 * f64::from(*size)), *class)
            }
            Node::Root { index: None, body } => {
                Piece::inert(format!("sqrt({})", self.cramped().list(body)?), Class::Ordinary)
            }
            Node::Root { index: Some(index), body } => {
                let (index, body) = (self.in_style(Style::ScriptScript).list(index)?, self.cramped().list(body)?);
                Piece::inert(format!("root({index}, {body})"), Class::Ordinary)
            }
            Node::Accent { mark, is_wide, is_under, base } => {
                let size = if *is_wide { "#(100% + 0.3em)" } else { "#0pt" };
                let state = if *is_under { self } else { self.cramped() };
                state.group(base)?.map(|code| format!("accent({code}, \"{mark}\", size: {size})"))
            }
            Node::Decorated(decoration, body) => self.decorated(*decoration, body)?,
            Node::Brace { is_over, is_square, base } => {
                let state = if self.is_tight() { self } else { self.in_style(Style::Display) };
                let side = if *is_over { "over" } else { "under" };
                let shape = if *is_square { "bracket" } else { "brace" };
                Piece::new(format!("{side}{shape}({})", state.styled_list(base)?), Class::Inner)
            }
            Node::Arrow { symbol, above, below } => {
                let base = format!("limits(stretch(\\{symbol}, size: #(100% + 0.7em)))");
                Piece::new(self.attach(&base, above.as_deref(), below.as_deref(), ["t", "b"])?, Class::Relation)
            }
            _ => Piece::ordinary(self.boxed(node)?),
        })
    }

    fn decorated(self, decoration: Decoration, body: &[Node]) -> Result<Piece> {
        let call = |state: State, function: &str| Ok(state.group(body)?.map(|code| format!("{function}({code})")));
        let stroke = |options: &str| Ok(Piece::ordinary(format!("cancel({}{options})", self.list(body)?)));
        match decoration {
            Decoration::Overline => call(self.cramped(), "overline"),
            Decoration::Underline => call(self, "underline"),
            Decoration::ArcOver => call(self.cramped(), "overparen"),
            Decoration::ArcUnder => call(self, "underparen"),
            Decoration::Cancel => stroke(""),
            Decoration::BackCancel => stroke(", inverted: #true"),
            Decoration::CrossOut => stroke(", cross: #true"),
            Decoration::StrikeOut => stroke(", angle: #90deg, length: #100%"),
            Decoration::Phase => Ok(Piece::ordinary(format!("underline(\\∠ tight {})", self.list(body)?))),
            Decoration::Actuarial => {
                self.sealed(body, "inset: #0.1em, stroke: #(top: 0.04em, right: 0.04em)").map(Piece::ordinary)
            }
        }
    }

    /// Nodes that change the room that their body takes, or move it.
    fn boxed(self, node: &Node) -> Result<String> {
        Ok(match node {
            Node::Framed { has_border, border, fill, body } => {
                let stroke = match border {
                    Some(paint) => format!("(0.04em + {})", color(*paint)),
                    None => if *has_border { "0.04em" } else { "none" }.to_owned(),
                };
                let fill = fill.map_or("none".to_owned(), color);
                self.sealed(body, &format!("inset: #0.3em, fill: #{fill}, stroke: #{stroke}"))?
            }
            Node::Overlap { share, body } => format!("overlap({}, #{share})", self.styled_list(body)?),
            Node::Phantom { has_width: false, body, .. } => format!("overlap(unseen({}), #0)", self.styled_list(body)?),
            Node::Phantom { body, .. } => format!("unseen({})", self.sealed(body, "top: #0pt, bottom: #0pt")?),
            Node::Smashed { height, depth, body } => {
                let edge = |is_smashed: &bool| if *is_smashed { "#0pt" } else { "\"bounds\"" };
                self.sealed(body, &format!("top: {}, bottom: {}", edge(height), edge(depth)))?
            }
            Node::Raised(rise, body) => self.sealed(body, &format!("baseline: #({:.3}em)", -rise))?,
            Node::Centred(body) => format!("mat(delim: #none, {})", self.styled_list(body)?),
            Node::Mirrored(body) => format!("mirrored({})", self.sealed(body, "")?),
            Node::Rule { width, height, shift } => format!("slab(#({width:.3}em), #({height:.3}em), #({shift:.3}em))"),
            Node::ArrowLabel { is_left, body } => {
                format!("overlap(script(thick {} thick), #{})", self.superscript().list(body)?, u8::from(*is_left))
            }
            Node::Unsupported { command, .. } => {
                return Err(Code::Pdf
                    .error(format!("the PDF cannot show `{command}`"))
                    .hint("write this part of the formula another way"));
            }
            _ => unreachable!("every other node is spread, an atom, or adorned"),
        })
    }

    /// A box that holds `body` as an equation of its own.
    fn sealed(self, body: &[Node], options: &str) -> Result<String> {
        let comma = if options.is_empty() { "" } else { ", " };
        Ok(format!("sealed({}, {}{comma}{options})", self.styled_list(body)?, alt(&plain::text(body))))
    }

    /// Upright, with `-` and `*` as in text.
    fn operator_name(self, body: &[Node]) -> Result<Piece> {
        let mut pieces = State { face: self.face.with_math(MathFont::Roman), ..self }.pieces(body)?;
        for piece in pieces.iter_mut().filter(|piece| piece.class.is_some()) {
            piece.code = piece.code.replace("\\−", "\"-\"");
            piece.class = Some(Class::Ordinary);
        }
        Ok(Piece::new(self.join(pieces).code, Class::Operator))
    }

    fn scripts(self, scripts: &Scripts) -> Result<Piece> {
        let base = self.spaced_as_first(&scripts.base)?;
        let (above, below) = (scripts.above.as_deref(), scripts.below.as_deref());
        let code = match (scripts.limits, self.style) {
            (Limits::Always, _) | (Limits::InDisplay, Style::Display) => {
                self.attach(&format!("limits({})", base.code), above, below, ["t", "b"])?
            }
            _ => self.attach(&base.code, above, below, ["tr", "br"])?,
        };
        Ok(Piece { code, class: base.class.or(Some(Class::Ordinary)), ..base })
    }

    fn attach(self, base: &str, above: Option<&[Node]>, below: Option<&[Node]>, corners: [&str; 2]) -> Result<String> {
        let mut code = format!("attach({base}");
        let scripts = [(above, self.superscript()), (below, self.superscript().cramped())];
        for ((script, state), corner) in scripts.into_iter().zip(corners) {
            if let Some(script) = script {
                code += &format!(", {corner}: {}", state.list(script)?);
            }
        }
        Ok(code + ")")
    }

    fn fraction(self, fraction: &Fraction) -> Result<Piece> {
        let state = fraction.style.map_or(self, |style| self.in_style(style));
        let above = state.numerator().list(&fraction.numerator)?;
        let below = state.numerator().cramped().list(&fraction.denominator)?;
        let [left, right] = &fraction.delimiters;
        let stack = match (fraction.has_bar, left.as_deref(), right.as_deref()) {
            (false, Some("("), Some(")")) => {
                let size = if state.style == Style::Display { "2.4em" } else { "100%" };
                format!("lr(binom({above}, {below}), size: #{size})")
            }
            (has_bar, open, close) => {
                let stack = match has_bar {
                    true => format!("frac({above}, {below})"),
                    false => format!("mat(delim: #none, {above}; {below})"),
                };
                if open.or(close).is_some() { format!("lr({} {stack} {})", fence(left), fence(right)) } else { stack }
            }
        };
        Ok(Piece::inert(if fraction.style.is_some() { state.in_own_style(&stack) } else { stack }, Class::Ordinary))
    }
}
