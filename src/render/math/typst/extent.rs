//! The most room that a formula can take. A display that is sure to fit is laid out once, and not measured first.

use crate::math::tree::{Array, Class, Limits, Node, Scripts};

/// In ems.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub width: f64,
    pub height: f64,
}

/// A bold `m` or `W`, with its slant.
const LETTER: Extent = Extent { width: 1.25, height: 1.5 };
/// A digit, a bracket or a mark of punctuation.
const NARROW: Extent = Extent { width: 0.65, ..LETTER };
/// A long arrow, or a sum or several integrals in a display.
const LARGE: Extent = Extent { width: 2.8, height: 2.5 };
/// What a root, a brace, an accent or a pair of stretched brackets adds.
const AROUND: Extent = Extent { width: 2.0, height: 1.0 };
/// The thickest of TeX's spaces, on both sides of an atom.
const SPACES: f64 = 0.6;

impl Extent {
    fn beside(self, other: Extent) -> Extent {
        Extent { width: self.width + other.width, height: self.height.max(other.height) }
    }

    fn over(self, other: Extent) -> Extent {
        Extent { width: self.width.max(other.width), height: self.height + other.height }
    }

    fn padded(self, by: Extent) -> Extent {
        Extent { width: self.width + by.width, height: self.height + by.height }
    }

    fn wider(self, by: f64) -> Extent {
        Extent { width: self.width + by, ..self }
    }
}

/// `None` if it holds one of the rarer nodes, which have no bound here.
pub fn at_most(nodes: &[Node]) -> Option<Extent> {
    nodes.iter().try_fold(Extent { width: 0.0, ..LETTER }, |all, node| {
        let is_spaced = !matches!(node.class(), None | Some(Class::Ordinary | Class::Opening | Class::Closing));
        Some(all.beside(of_node(node)?.wider(if is_spaced { SPACES } else { 0.0 })))
    })
}

fn of_node(node: &Node) -> Option<Extent> {
    Some(match node {
        Node::Symbol(text, _) | Node::Text(text) | Node::Function(text) => {
            text.chars().map(of_character).fold(Extent::default(), Extent::beside)
        }
        Node::LargeOperator(_) => LARGE,
        Node::Space(width) => Extent::default().wider(width.abs()),
        Node::Group(body)
        | Node::Classed(_, body)
        | Node::OperatorName(body)
        | Node::Negated(body)
        | Node::MathFont(_, body)
        | Node::TextFont(_, body)
        | Node::Colored(_, body)
        | Node::Styled { body, .. } => at_most(body)?,
        Node::Scripts(scripts) => of_scripts(scripts)?,
        Node::Fraction(fraction) => {
            let stack = at_most(&fraction.numerator)?.over(at_most(&fraction.denominator)?);
            if fraction.delimiters == [None, None] {
                stack.padded(Extent { width: SPACES, ..AROUND })
            } else {
                stack.padded(AROUND)
            }
        }
        Node::Root { index: None, body } | Node::Fenced { body, .. } => at_most(body)?.padded(AROUND),
        Node::Accent { base, .. } | Node::Decorated(_, base) | Node::Brace { base, .. } => at_most(base)?.over(AROUND),
        Node::Middle(_) => LETTER,
        Node::Delimiter { .. } => LETTER.over(LETTER).over(LETTER),
        Node::Array(array) if !array.is_irregular() => of_array(array)?,
        _ => return None,
    })
}

fn of_character(character: char) -> Extent {
    match character {
        '0'..='9' | '(' | ')' | '[' | ']' | ',' | '.' | '|' | '∣' | '′' | '\u{a0}' => NARROW,
        '\0'..='ϵ' | '−' | '⋅' | '→' | '∈' | '∞' | '∼' | '≈' | '≠' | '≤' | '≥' => LETTER,
        _ => LARGE,
    }
}

fn of_scripts(scripts: &Scripts) -> Option<Extent> {
    let [above, below] =
        [&scripts.above, &scripts.below].map(|script| script.as_deref().map_or(Some(Extent::default()), at_most));
    let (base, stack) = (at_most(&scripts.base)?, above?.over(below?));
    Some(if scripts.limits == Limits::Always { base.over(stack) } else { base.padded(stack) })
}

fn of_array(array: &Array) -> Option<Extent> {
    let mut widths = vec![0.0_f64; array.columns.len()];
    let mut height = 0.0;
    for row in &array.rows {
        let mut tallest = LETTER.height * array.stretch;
        for (width, cell) in widths.iter_mut().zip(&row.cells) {
            let cell = at_most(cell)?;
            (*width, tallest) = (width.max(cell.width), tallest.max(cell.height));
        }
        height += tallest + row.gap_below.abs() + AROUND.height;
    }
    let paddings = array.columns.iter().flat_map(|column| column.padding);
    Some(Extent { width: widths.into_iter().chain(paddings).sum(), height })
}
