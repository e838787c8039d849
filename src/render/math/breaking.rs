//! Where a formula that is too wide or too tall for a page can be broken.

use crate::math::plain;
use crate::math::tree::{Array, Class, List, Node, PartialRule, Rule};

/// More plain characters than this may be wider than the text.
const LONGEST_UNBROKEN: usize = 60;
/// A fraction, root or box with more would be too small to read if it were shrunk to fit.
const LONGEST_UNOPENED: usize = 160;
/// The rows of an array that fit a page.
const MOST_ROWS: usize = 40;

pub fn is_long(nodes: &[Node]) -> bool {
    length(nodes) > LONGEST_UNBROKEN
}

fn length(nodes: &[Node]) -> usize {
    plain::text(nodes).chars().count()
}

/// The formula in parts that a line may end after. Side by side they are spaced as the whole is.
pub fn line_parts(nodes: &[Node]) -> Vec<List> {
    let (mut parts, mut part) = (Vec::new(), Vec::new());
    for node in opened(nodes) {
        let is_sign = matches!(node.class(), Some(Class::Binary | Class::Relation | Class::Punctuation));
        let ends_part = node == Node::LineBreak || is_sign && !part.is_empty();
        part.push(node);
        if ends_part {
            // The empty group stands for the operand that follows.
            part.push(Node::Group(Vec::new()));
            parts.push(std::mem::take(&mut part));
        }
    }
    if !part.is_empty() {
        parts.push(part);
    }
    parts
}

/// With each long group, bracket or sentence replaced by what it holds, and a break after each of a sentence's words.
fn opened(nodes: &[Node]) -> List {
    let mut out = Vec::new();
    for node in nodes {
        let length = length(std::slice::from_ref(node));
        match node {
            _ if length <= LONGEST_UNBROKEN => out.push(node.clone()),
            Node::Group(body) | Node::Styled { body, .. } => out.extend(opened(body)),
            Node::Fenced { left, body, right } if !body.iter().any(|node| matches!(node, Node::Array(_))) => {
                let delimiter = |text: &Option<String>, class| Node::Delimiter { text: text.clone(), size: 2, class };
                out.push(delimiter(left, Class::Opening));
                out.extend(opened(body).into_iter().map(|node| match &node {
                    Node::Middle(text) => delimiter(text, Class::Relation),
                    _ => node,
                }));
                out.push(delimiter(right, Class::Closing));
            }
            Node::TextFont(font, body) => {
                for inner in body {
                    let words = match inner {
                        Node::Text(text) => {
                            text.split_inclusive('\u{a0}').map(|word| Node::Text(word.into())).collect()
                        }
                        _ => vec![inner.clone()],
                    };
                    out.extend(words.into_iter().flat_map(|word| [Node::TextFont(*font, vec![word]), Node::LineBreak]));
                }
            }
            Node::Colored(color, body) => {
                let colored = |node| if node == Node::LineBreak { node } else { Node::Colored(*color, vec![node]) };
                out.extend(opened(body).into_iter().map(colored));
            }
            _ if length <= LONGEST_UNOPENED => out.push(node.clone()),
            Node::Fraction(fraction) if fraction.has_bar => {
                out.extend(in_parentheses(&fraction.numerator));
                out.push(Node::Symbol("/".into(), Class::Ordinary));
                out.extend(in_parentheses(&fraction.denominator));
            }
            Node::Root { index: None, body } => {
                out.push(Node::Symbol("√".into(), Class::Ordinary));
                out.extend(in_parentheses(body));
            }
            Node::Framed { body, .. } => out.extend(opened(body)),
            _ => out.push(node.clone()),
        }
    }
    out
}

fn in_parentheses(body: &[Node]) -> List {
    let [open, close] =
        [("(", Class::Opening), (")", Class::Closing)].map(|(text, class)| Node::Symbol(text.into(), class));
    [vec![open], opened(body), vec![close]].concat()
}

/// The formula as displays that each fit a page. A tall array is cut between rows, and each part gets its brackets.
pub fn page_parts(nodes: &[Node]) -> Vec<List> {
    let (mut parts, mut part) = (Vec::new(), Vec::new());
    for node in nodes {
        for (index, piece) in cut(node).into_iter().enumerate() {
            if index > 0 {
                parts.push(std::mem::take(&mut part));
            }
            part.push(piece);
        }
    }
    parts.push(part);
    parts
}

fn cut(node: &Node) -> List {
    match node {
        Node::Array(array) if array.rows.len() > MOST_ROWS => {
            let count = array.rows.len();
            let size = count.div_ceil(count.div_ceil(MOST_ROWS));
            (0..count).step_by(size).map(|start| Node::Array(rows_of(array, start, count.min(start + size)))).collect()
        }
        // An alignment that holds a tall array gives up its columns.
        Node::Array(array)
            if array.is_alignment && array.rows.iter().any(|row| page_parts(&row.cells.concat()).len() > 1) =>
        {
            array.rows.iter().flat_map(|row| page_parts(&row.cells.concat())).map(Node::Group).collect()
        }
        Node::Group(body) => page_parts(body).into_iter().map(Node::Group).collect(),
        Node::Styled { style, resets_font, body } => {
            let styled = |body| Node::Styled { style: *style, resets_font: *resets_font, body };
            page_parts(body).into_iter().map(styled).collect()
        }
        Node::Fenced { left, body, right } => {
            let fenced = |body| Node::Fenced { left: left.clone(), body, right: right.clone() };
            page_parts(body).into_iter().map(fenced).collect()
        }
        _ => vec![node.clone()],
    }
}

fn rows_of(array: &Array, start: usize, end: usize) -> Array {
    let rules = array.horizontal_rules.iter().filter(|rule| (start..=end).contains(&rule.after));
    let partial = array.partial_rules.iter().filter(|rule| (start..=end).contains(&rule.after));
    Array {
        partial_rules: partial.map(|rule| PartialRule { after: rule.after - start, ..rule.clone() }).collect(),
        columns: array.columns.clone(),
        rows: array.rows[start..end].to_vec(),
        vertical_rules: array.vertical_rules.clone(),
        horizontal_rules: rules.map(|rule| Rule { after: rule.after - start, ..*rule }).collect(),
        ..*array
    }
}
