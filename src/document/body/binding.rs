//! Names that stand for a value throughout a block's keys, as `each` gives them.

use super::field::{Binding, Field};
use crate::diagnostic::Result;
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// Whether the name stands in the value as typed.
pub fn mentions(field: &Field, name: &str) -> bool {
    field.source().split(|character| !is_in_word(character)).any(|word| word == name)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The text with each word that is a bound name replaced. Math is left alone.
pub fn replace_words(text: &str, bindings: &[Binding], replacement: impl Fn(&Binding) -> String) -> String {
    let (mut replaced, mut is_math) = (String::new(), false);
    for piece in text.split_inclusive(|character| !is_in_word(character)) {
        let word = piece.trim_end_matches(|character| !is_in_word(character));
        match bindings.iter().find(|binding| binding.name == word && !is_math) {
            Some(binding) => replaced += &replacement(binding),
            None => replaced += word,
        }
        replaced += &piece[word.len()..];
        is_math ^= piece.ends_with('$');
    }
    replaced
}

/// The expression with each bound name replaced by its value.
pub fn substitute(expr: &Expr, bindings: &[Binding]) -> Result<Expr> {
    let mut failure = None;
    let mut value_of = |part: &Expr| {
        let name = part.as_name()?;
        let binding = bindings.iter().find(|binding| *binding.name == **name)?;
        binding.value.expr_or_text().map_err(|error| failure = Some(error)).ok()
    };
    let substituted = replace(expr, &mut value_of);
    failure.map_or(Ok(substituted), Err)
}

fn replace(expr: &Expr, value_of: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
    expr.rewrite(&mut |part| {
        // An operand gets brackets, so that it is printed as it is computed. The parts of a formula need none.
        let mut operand = |operand: &Expr| match value_of(operand) {
            Some(value) if matches!(value.kind, ExprKind::Binary(..) | ExprKind::Unary(..)) => {
                Box::new(Expr { span: value.span, kind: ExprKind::Parens(value.into()) })
            }
            Some(value) => Box::new(value),
            None => Box::new(replace(operand, value_of)),
        };
        let kind = match &part.kind {
            ExprKind::Binary(BinaryOp::Tilde | BinaryOp::Or, ..) => return None,
            ExprKind::Binary(op, left, right) => ExprKind::Binary(*op, operand(left), operand(right)),
            ExprKind::Unary(op, inner) => ExprKind::Unary(*op, operand(inner)),
            _ => return value_of(part),
        };
        Some(Expr { kind, span: part.span })
    })
}
