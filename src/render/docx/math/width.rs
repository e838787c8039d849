//! About how wide Word will set a formula, for sharing a line between cells.

use crate::math::plain;
use crate::math::tree::{Array, Class, Limits, Node};

const SCRIPT_SCALE: f64 = 0.73;

pub fn ems(nodes: &[Node]) -> f64 {
    nodes.iter().map(one).sum()
}

pub fn column_ems(array: &Array) -> Vec<f64> {
    let widest =
        |at: usize| array.rows.iter().filter_map(|row| row.cells.get(at)).map(|cell| ems(cell)).fold(0.0, f64::max);
    array.columns.iter().enumerate().map(|(at, column)| widest(at) + column.padding[0] + column.padding[1]).collect()
}

fn one(node: &Node) -> f64 {
    match node {
        Node::Symbol(_, Class::Binary | Class::Relation) => 1.25,
        Node::Symbol(_, Class::Opening | Class::Closing | Class::Punctuation) => 0.42,
        Node::Symbol(text, _) if text.starts_with(char::is_uppercase) => 0.7,
        Node::Space(width) => width.max(0.0),
        Node::LargeOperator(_) => 1.4,
        Node::Scripts(scripts) => {
            let widths = [&scripts.above, &scripts.below].map(|script| ems(script.as_deref().unwrap_or_default()));
            let script = SCRIPT_SCALE * widths[0].max(widths[1]);
            match scripts.limits {
                Limits::Never => ems(&scripts.base) + script,
                _ => ems(&scripts.base).max(script),
            }
        }
        Node::Fraction(fraction) => ems(&fraction.numerator).max(ems(&fraction.denominator)) + 0.2,
        Node::Array(array) => column_ems(array).iter().sum(),
        Node::Root { body, .. } | Node::Fenced { body, .. } | Node::Framed { body, .. } => ems(body) + 0.9,
        Node::Group(body)
        | Node::Classed(_, body)
        | Node::Accent { base: body, .. }
        | Node::Brace { base: body, .. }
        | Node::Decorated(_, body)
        | Node::MathFont(_, body)
        | Node::Colored(_, body)
        | Node::Styled { body, .. }
        | Node::Phantom { has_width: true, body, .. } => ems(body),
        _ => 0.54 * plain::one(node).chars().count() as f64,
    }
}
