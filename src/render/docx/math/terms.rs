//! Finds the structure that TeX leaves unsaid: which brackets pair, and what a sum or a function applies to.

use std::ops::Range;

use super::Math;
use super::face::Face;
use crate::math::tree::{Class, Limits, MathFont, Node, Scripts, Style};

/// A list with its changes of typeface undone, and its brackets paired.
struct Terms<'n> {
    items: Vec<(&'n Node, Face)>,
    /// For an opening bracket, where its partner is.
    partners: Vec<Option<usize>>,
}

fn spread<'n>(nodes: &'n [Node], face: Face, items: &mut Vec<(&'n Node, Face)>) {
    for node in nodes {
        match node {
            Node::MathFont(font, body) => spread(body, Face { font: *font, ..face }, items),
            Node::Colored(color, body) => spread(body, Face { color: Some(*color), ..face }, items),
            Node::Scaled(_, body) => spread(body, face, items),
            Node::Styled { style, resets_font, body } => {
                let font = if *resets_font { MathFont::Normal } else { face.font };
                spread(body, Face { font, is_display: *style == Style::Display, ..face }, items);
            }
            Node::Choice(choices) => spread(&choices[usize::from(!face.is_display)], face, items),
            // Outside an array TeX ignores a line break in a group.
            Node::LineBreak => {}
            _ => items.push((node, face)),
        }
    }
}

/// A node without its scripts.
fn nucleus(node: &Node) -> (&Node, Option<&Scripts>) {
    match node {
        Node::Scripts(scripts) if let [base] = &scripts.base[..] => (base, Some(scripts)),
        _ => (node, None),
    }
}

/// Its character, if it is a bracket of this class, and whether it is to be as tall as what it holds.
fn bracket(node: &Node, side: Class) -> Option<(&str, bool)> {
    match node {
        Node::Symbol(text, class) if *class == side && "()[]{}⟨⟩⌊⌋⌈⌉|‖".contains(text.as_str()) => {
            Some((text, false))
        }
        Node::Delimiter { text: Some(text), class, .. } if *class == side => Some((text, true)),
        // `\big(` has no side of its own.
        Node::Delimiter { text: Some(text), class: Class::Ordinary, .. } => {
            let brackets = if side == Class::Opening { "([{⟨" } else { ")]}⟩" };
            brackets.contains(text.as_str()).then_some((text, true))
        }
        _ => None,
    }
}

impl<'n> Terms<'n> {
    fn of(nodes: &'n [Node], face: Face) -> Terms<'n> {
        let mut items = Vec::with_capacity(nodes.len());
        spread(nodes, face, &mut items);
        let (mut partners, mut open) = (vec![None; items.len()], Vec::new());
        for (at, (node, _)) in items.iter().enumerate() {
            if bracket(node, Class::Opening).is_some() {
                open.push(at);
            } else if bracket(nucleus(node).0, Class::Closing).is_some() {
                open.pop().into_iter().for_each(|opening| partners[opening] = Some(at));
            }
        }
        Terms { items, partners }
    }

    fn ends_operand(&self, at: usize) -> bool {
        let (node, _) = self.items[at];
        matches!(node.class(), Some(Class::Binary | Class::Relation | Class::Punctuation | Class::Closing))
            || matches!(node, Node::Space(width) if *width >= 1.0)
    }

    /// Where the product that starts at `range.start` ends.
    fn product_end(&self, Range { mut start, end }: Range<usize>) -> usize {
        while start < end && !self.ends_operand(start) {
            start = self.partners[start].unwrap_or(start) + 1;
        }
        start
    }

    /// Where a function's argument ends: after one term, or with the product if that term takes operands itself.
    fn argument_end(&self, range: Range<usize>) -> usize {
        let Some(first) = range.clone().find(|at| self.items[*at].0.class().is_some()) else { return range.start };
        match self.items[first].0.class() {
            _ if self.ends_operand(first) => range.start,
            Some(Class::Operator) => self.product_end(range),
            _ => self.partners[first].unwrap_or(first) + 1,
        }
    }
}

impl Math<'_> {
    pub(super) fn list(&mut self, nodes: &[Node], face: Face) {
        let terms = Terms::of(nodes, face);
        self.terms(&terms, 0..terms.items.len());
    }

    fn terms(&mut self, terms: &Terms, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let ((node, face), rest) = (terms.items[at], at + 1..range.end);
            at = match (terms.partners[at], nucleus(node)) {
                (Some(closing), _) => {
                    self.bracketed(terms, at, closing);
                    closing + 1
                }
                (_, (Node::LargeOperator(sign), scripts)) => {
                    let operand = rest.start..terms.product_end(rest);
                    self.large_operator(sign, scripts, face, |math| math.terms(terms, operand.clone()));
                    operand.end
                }
                (_, (Node::Function(_) | Node::OperatorName(_), _))
                    if terms.argument_end(rest.clone()) > rest.start =>
                {
                    let argument = rest.start..terms.argument_end(rest);
                    self.element("func", &[], |math| {
                        math.element("fName", &[], |math| math.function_name(node, face));
                        math.filled("e", face, |math| math.terms(terms, argument.clone()));
                    });
                    argument.end
                }
                _ => {
                    let is_operand = |at: usize| terms.items[at].0.class().is_some();
                    self.between(node, [(range.start..at).rev().any(is_operand), rest.clone().any(is_operand)], face);
                    rest.start
                }
            };
        }
    }

    /// `operands` says whether anything stands before it, and after it.
    fn between(&mut self, node: &Node, operands: [bool; 2], face: Face) {
        match node {
            Node::Symbol(sign, Class::Binary | Class::Relation) => {
                let is_unary = "+−±∓".contains(sign.as_str());
                self.symbol(sign, !(operands[1] && (operands[0] || is_unary)), face);
            }
            Node::Classed(Class::Binary | Class::Relation, body) if let [sign @ Node::Symbol(..)] = &body[..] => {
                self.between(sign, operands, face);
            }
            _ => self.atom(node, face),
        }
    }

    fn bracketed(&mut self, terms: &Terms, opening: usize, closing: usize) {
        let ((first, face), (last, scripts)) = (terms.items[opening], nucleus(terms.items[closing].0));
        let [(left, grows), (right, _)] =
            [bracket(first, Class::Opening), bracket(last, Class::Closing)].map(Option::unwrap_or_default);
        self.scripted(scripts, face, &|math| {
            let properties = [("begChr", left), ("endChr", right), ("grow", if grows { "1" } else { "0" })];
            math.element("d", &properties, |math| {
                math.filled("e", face, |math| math.terms(terms, opening + 1..closing))
            });
        });
    }

    fn large_operator(&mut self, sign: &str, scripts: Option<&Scripts>, face: Face, operand: impl FnOnce(&mut Self)) {
        let [below, above] = scripts.map_or([None; 2], |scripts| [scripts.below.as_deref(), scripts.above.as_deref()]);
        let hides = |script: Option<&[Node]>| if script.is_some() { "0" } else { "1" };
        let position = if scripts.is_some_and(|scripts| has_limits(scripts, face)) { "undOvr" } else { "subSup" };
        let properties = [("chr", sign), ("limLoc", position), ("subHide", hides(below)), ("supHide", hides(above))];
        self.element("nary", &properties, |math| {
            for (name, script) in [("sub", below), ("sup", above)] {
                match script {
                    Some(script) => math.argument(name, script, face.smaller()),
                    None => math.element(name, &[], |_| {}),
                }
            }
            math.filled("e", face, operand);
        });
    }

    /// What `base` writes, with any scripts.
    pub(super) fn scripted(&mut self, scripts: Option<&Scripts>, face: Face, base: &dyn Fn(&mut Self)) {
        let Some(scripts) = scripts else { return base(self) };
        let (below, above) = (scripts.below.as_deref(), scripts.above.as_deref());
        if has_limits(scripts, face) {
            return self.stacked(below, above, face, base);
        }
        let name = match (below, above) {
            (Some(_), Some(_)) => "sSubSup",
            (Some(_), None) => "sSub",
            (None, Some(_)) => "sSup",
            (None, None) => return base(self),
        };
        self.element(name, &[], |math| {
            math.filled("e", face, base);
            below.into_iter().for_each(|script| math.argument("sub", script, face.smaller()));
            above.into_iter().for_each(|script| math.argument("sup", script, face.smaller()));
        });
    }

    pub(super) fn stacked(
        &mut self,
        below: Option<&[Node]>,
        above: Option<&[Node]>,
        face: Face,
        base: &dyn Fn(&mut Self),
    ) {
        let Some(limit) = above.or(below) else { return base(self) };
        self.element(if above.is_some() { "limUpp" } else { "limLow" }, &[], |math| {
            math.filled("e", face, |math| math.stacked(above.and(below), None, face, base));
            math.argument("lim", limit, face.smaller());
        });
    }
}

fn has_limits(scripts: &Scripts, face: Face) -> bool {
    scripts.limits == Limits::Always || scripts.limits == Limits::InDisplay && face.is_display
}
