//! Each kind of node in the tree.

use std::ops::Range;

use super::Math;
use super::face::Face;
use crate::diagnostic::Code;
use crate::math::plain;
use crate::math::tree::{Array, Class, Decoration, Fraction, MathFont, Node};
use crate::render::docx::markup::put;

const ON: &str = "1";

impl Math<'_> {
    pub(super) fn atom(&mut self, node: &Node, face: Face) {
        let upright = Face { font: MathFont::Roman, ..face };
        match node {
            Node::Symbol(text, class) => {
                let is_syntax = |sign: char| sign.is_ascii_punctuation() && sign != '.' || "⊥¬√∖".contains(sign);
                self.symbol(text, *class != Class::Punctuation && text.contains(is_syntax), face);
            }
            Node::Text(text) => self.words(text, face),
            Node::Space(width) => self.space(*width, face),
            Node::Group(body) if body.is_empty() => self.nothing(face),
            // Word spaces a box that stands for an operator as it does a relation.
            Node::Classed(Class::Binary | Class::Relation, body) => self.around("box", &[("opEmu", ON)], body, face),
            Node::Function(name) => self.symbol(name, false, upright),
            Node::OperatorName(body) => self.list(body, upright),
            Node::Negated(_) => {
                // A sign that has no negated form of its own keeps the stroke as a second character.
                let sign = plain::one(node);
                self.symbol(sign.trim(), sign.contains('\u{338}'), face);
            }
            Node::Scripts(scripts) if matches!(node.class(), Some(Class::Binary | Class::Relation)) => {
                let sign = |math: &mut Self| math.list(&scripts.base, face);
                self.element("box", &[("opEmu", ON)], |math| {
                    math.element("e", &[], |math| math.scripted(Some(scripts), face, &sign))
                });
            }
            Node::Scripts(scripts) => self.scripted(Some(scripts), face, &|math| math.list(&scripts.base, face)),
            Node::Fraction(fraction) => self.fraction(fraction, face),
            Node::Root { index, body } => {
                self.element("rad", &[("degHide", if index.is_some() { "0" } else { ON })], |math| {
                    math.element("deg", &[], |math| math.list(index.as_deref().unwrap_or_default(), face.smaller()));
                    math.argument("e", body, face);
                });
            }
            Node::Array(array) => self.array(array, face),
            Node::Fenced { left, body, right } => self.fenced([left, right], body, face),
            Node::Middle(text) | Node::Delimiter { text, .. } => {
                text.iter().for_each(|text| self.symbol(text, true, face));
            }
            Node::Accent { mark, is_under: false, base, .. } => {
                // Word's bar is the overline, not the macron.
                let mark = if *mark == '\u{304}' { '\u{305}' } else { *mark };
                self.around("acc", &[("chr", &mark.to_string())], base, face);
            }
            Node::Accent { mark, base, .. } => {
                let spacing = "\u{330}\u{20ee}\u{20ef}\u{34d}".chars().zip("~←→↔".chars()).find(|(own, _)| own == mark);
                self.spanned(spacing.map_or(*mark, |(_, sign)| sign), false, base, face);
            }
            Node::Decorated(decoration, body) => self.decorated(*decoration, body, face),
            Node::Brace { is_over, is_square, base } => {
                self.spanned(
                    [['⏟', '⏞'], ['⎵', '⎴']][usize::from(*is_square)][usize::from(*is_over)],
                    *is_over,
                    base,
                    face,
                );
            }
            Node::Arrow { symbol, above, below } => self.element("box", &[("opEmu", ON)], |math| {
                let arrow = |math: &mut Self| math.symbol(&symbol.to_string(), true, face);
                math.element("e", &[], |math| math.stacked(below.as_deref(), above.as_deref(), face, &arrow));
            }),
            Node::Framed { has_border: true, body, .. } => self.around("borderBox", &[], body, face),
            Node::TextFont(font, body) => self.list(body, face.with_text(*font)),
            Node::Heavy(_, body) => self.list(body, Face { font: MathFont::BoldSymbol, ..face }),
            Node::Phantom { has_width, has_height, body } => {
                let [narrow, flat] = [has_width, has_height].map(|has| if *has { "0" } else { ON });
                self.around(
                    "phant",
                    &[("show", "0"), ("zeroWid", narrow), ("zeroAsc", flat), ("zeroDesc", flat)],
                    body,
                    face,
                );
            }
            Node::Rule { width, height, .. } if *width > 0.0 && *height > 0.0 => {
                let sign = if *height < 0.2 { "_" } else { "■" };
                self.words(&sign.repeat((width / 0.6).ceil() as usize), face);
            }
            Node::Rule { width, .. } => self.space(*width, face),
            Node::Unsupported { command, .. } => self.problems.push(
                Code::Docx
                    .error(format!("the Word file cannot show `{command}`"))
                    .hint("write this part of the formula another way"),
            ),
            // Word has no way to move these, so they stand in the line.
            Node::ArrowLabel { body, .. }
            | Node::Overlap { body, .. }
            | Node::Smashed { body, .. }
            | Node::Raised(_, body)
            | Node::Centred(body)
            | Node::Mirrored(body)
            | Node::Framed { body, .. }
            | Node::Group(body)
            | Node::Classed(_, body) => self.list(body, face),
            // A list undoes these before it comes to its atoms.
            Node::LineBreak
            | Node::LargeOperator(_)
            | Node::MathFont(..)
            | Node::Colored(..)
            | Node::Styled { .. }
            | Node::Scaled(..)
            | Node::Choice(_) => self.list(std::slice::from_ref(node), face),
        }
    }

    fn around(&mut self, name: &str, properties: &[(&str, &str)], body: &[Node], face: Face) {
        self.element(name, properties, |math| math.argument("e", body, face));
    }

    /// With a character stretched over or under it.
    fn spanned(&mut self, sign: char, is_over: bool, body: &[Node], face: Face) {
        let [side, baseline] = if is_over { ["top", "bot"] } else { ["bot", "top"] };
        self.around("groupChr", &[("chr", &sign.to_string()), ("pos", side), ("vertJc", baseline)], body, face);
    }

    fn decorated(&mut self, decoration: Decoration, body: &[Node], face: Face) {
        let switches = match decoration {
            Decoration::Overline => return self.around("bar", &[("pos", "top")], body, face),
            Decoration::Underline => return self.around("bar", &[("pos", "bot")], body, face),
            Decoration::ArcOver => return self.spanned('⏜', true, body, face),
            Decoration::ArcUnder => return self.spanned('⏝', false, body, face),
            Decoration::Phase => {
                self.symbol("∠", true, face);
                return self.around("bar", &[("pos", "bot")], body, face);
            }
            Decoration::Actuarial => "hideBot hideLeft",
            Decoration::Cancel => "hideTop hideBot hideLeft hideRight strikeBLTR",
            Decoration::BackCancel => "hideTop hideBot hideLeft hideRight strikeTLBR",
            Decoration::CrossOut => "hideTop hideBot hideLeft hideRight strikeBLTR strikeTLBR",
            Decoration::StrikeOut => "hideTop hideBot hideLeft hideRight strikeH",
        };
        self.around("borderBox", &switches.split(' ').map(|switch| (switch, ON)).collect::<Vec<_>>(), body, face);
    }

    fn fraction(&mut self, fraction: &Fraction, face: Face) {
        let stack = |math: &mut Self| {
            math.element("f", &[("type", if fraction.has_bar { "bar" } else { "noBar" })], |math| {
                math.argument("num", &fraction.numerator, face.smaller());
                math.argument("den", &fraction.denominator, face.smaller());
            });
        };
        match fraction.delimiters.each_ref().map(|side| side.as_deref().unwrap_or_default()) {
            ["", ""] => stack(self),
            [left, right] => {
                self.element("d", &[("begChr", left), ("endChr", right)], |math| math.element("e", &[], stack));
            }
        }
    }

    /// One pair of brackets has one kind of separator, so a `\middle` of another kind keeps its size.
    fn fenced(&mut self, sides: [&Option<String>; 2], body: &[Node], face: Face) {
        let [left, right] = sides.map(|side| side.as_deref().unwrap_or_default());
        let middle = body.iter().find(|node| matches!(node, Node::Middle(Some(_))));
        let separator = middle.map(plain::one).unwrap_or_default();
        self.element("d", &[("begChr", left), ("sepChr", separator.trim()), ("endChr", right)], |math| {
            body.split(|node| Some(node) == middle).for_each(|part| math.argument("e", part, face));
        });
    }

    /// Word's matrices have no rules. A vertical one is the separator between two matrices.
    fn array(&mut self, array: &Array, face: Face) {
        let count = array.columns.len();
        if needs_table(array) {
            self.problems.push(
                Code::ArrayRules
                    .warning("in Word, an array within a formula has no horizontal rules and no merged cells")
                    .hint("an array that is displayed alone becomes a table, and keeps them"),
            );
        }
        if count == 0 || array.rows.is_empty() {
            return;
        }
        if array.vertical_rules.is_empty() {
            return self.matrix(array, 0..count, face);
        }
        let has_rule = |after: usize| array.vertical_rules.iter().any(|rule| rule.after == after);
        let [left, right] = [0, count].map(|edge| if has_rule(edge) { "|" } else { "" });
        let cuts: Vec<usize> = (0..=count).filter(|at| *at == 0 || *at == count || has_rule(*at)).collect();
        self.element("d", &[("begChr", left), ("sepChr", "|"), ("endChr", right)], |math| {
            for cut in cuts.windows(2) {
                math.element("e", &[], |math| math.matrix(array, cut[0]..cut[1], face));
            }
        });
    }

    fn matrix(&mut self, array: &Array, columns: Range<usize>, face: Face) {
        self.out.push_str("<m:m><m:mPr><m:plcHide m:val=\"1\"/>");
        if array.is_alignment {
            // Rows a line and a half apart, and no gap but that of the signs.
            self.out.push_str("<m:rSpRule m:val=\"1\"/><m:cGpRule m:val=\"3\"/><m:cGp m:val=\"0\"/>");
        }
        self.out.push_str("<m:mcs>");
        for column in &array.columns[columns.clone()] {
            let side = column.align.name();
            put!(*self.out, "<m:mc><m:mcPr><m:count m:val=\"1\"/><m:mcJc m:val=\"{side}\"/></m:mcPr></m:mc>");
        }
        self.out.push_str("</m:mcs></m:mPr>");
        for row in &array.rows {
            self.element("mr", &[], |math| {
                for at in columns.clone() {
                    math.filled("e", face, |math| {
                        math.space(if array.is_alignment { array.columns[at].padding[0] } else { 0.0 }, face);
                        math.list(row.cells.get(at).map(Vec::as_slice).unwrap_or_default(), face);
                    });
                }
            });
        }
        self.out.push_str("</m:m>");
    }
}

/// Whether it has what a table can show and a matrix cannot.
pub fn needs_table(array: &Array) -> bool {
    array.is_ruled() || array.is_irregular()
}
