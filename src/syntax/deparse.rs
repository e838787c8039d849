//! Writes expressions as R's `deparse` does, since terms are named that way.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

use super::lexer::{is_name_part, is_name_start, keyword};
use super::r::quoted;
use super::{BinaryOp, Expr, ExprKind, UnaryOp};

const TIGHTEST: u8 = u8::MAX;

/// A number as text: 15 significant digits and every digit before the point, so that a code such as 100000 reads as
/// it was written. Only the very large and the very small get an exponent.
pub fn spell_number(value: f64) -> String {
    match value.abs() {
        size if size < 1e21 && value.fract() == 0.0 => (value + 0.0).to_string(),
        1e-10..1e21 => notations(value).0,
        _ => deparse_number(value),
    }
}

/// A number as R writes it in code: with an exponent when that is shorter (`1e+05`).
pub fn deparse_number(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().replace("inf", "Inf");
    }
    let (fixed, scientific) = notations(value);
    if fixed.len() <= scientific.len() { fixed } else { scientific }
}

/// Up to 15 significant digits, without an exponent and with one.
fn notations(value: f64) -> (String, String) {
    let rounded = format!("{:.14e}", value + 0.0);
    let (mantissa, exponent) = rounded.split_once('e').unwrap_or((&rounded, "0"));
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    (format!("{:.*}", (digits - 1 - exponent).max(0) as usize, value + 0.0), format!("{mantissa}e{exponent:+03}"))
}

/// A name as it must be typed: in backticks when it is odd.
pub fn spell_name(name: &str) -> Cow<'_, str> {
    if is_name_start(name) && name.chars().all(is_name_part) && keyword(name).is_none() {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(quoted(name, '`', |_| false))
    }
}

fn precedence(expr: &Expr) -> u8 {
    match &expr.kind {
        ExprKind::Binary(op, ..) => op.precedence(),
        ExprKind::Unary(op, _) => op.precedence(),
        ExprKind::Number(value) if *value < 0.0 => UnaryOp::Minus.precedence(),
        _ => TIGHTEST,
    }
}

/// Rewritten trees lack the parentheses that typed ones have.
fn write_operand(f: &mut Formatter<'_>, operand: &Expr, least: u8) -> fmt::Result {
    if precedence(operand) < least { write!(f, "({operand})") } else { operand.fmt(f) }
}

fn write_binary(f: &mut Formatter<'_>, op: BinaryOp, left: &Expr, right: &Expr) -> fmt::Result {
    use BinaryOp::*;
    write_operand(f, left, op.precedence() + u8::from(op == Power || op.is_comparison()))?;
    let space = if matches!(op, Divide | Power | Colon | Modulo | FloorDivide) { "" } else { " " };
    write!(f, "{space}{}{space}", op.symbol())?;
    let is_signed = matches!(right.kind, ExprKind::Unary(UnaryOp::Minus | UnaryOp::Plus, _));
    write_operand(f, right, if is_signed { 0 } else { op.precedence() + u8::from(op != Power) })
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ExprKind::Number(value) => f.write_str(&deparse_number(*value)),
            ExprKind::Text(text) => f.write_str(&quoted(text, '"', |_| false)),
            ExprKind::Logical(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            ExprKind::Missing => f.write_str("NA"),
            ExprKind::Name(name) => f.write_str(&spell_name(name)),
            ExprKind::Parens(inner) => write!(f, "({inner})"),
            ExprKind::Unary(op, operand) => {
                f.write_str(op.symbol())?;
                write_operand(f, operand, op.precedence())
            }
            ExprKind::Binary(op, left, right) => write_binary(f, *op, left, right),
            ExprKind::Call(function, arguments) => {
                write!(f, "{}(", spell_name(function))?;
                for (index, argument) in arguments.iter().enumerate() {
                    f.write_str(if index > 0 { ", " } else { "" })?;
                    if let Some(name) = &argument.name {
                        write!(f, "{} = ", spell_name(name))?;
                    }
                    argument.value.fmt(f)?;
                }
                f.write_char(')')
            }
            ExprKind::Index(target, index) => {
                write_operand(f, target, TIGHTEST)?;
                write!(f, "[{index}]")
            }
            ExprKind::Member(target, name) => {
                write_operand(f, target, TIGHTEST)?;
                write!(f, "${}", spell_name(name))
            }
        }
    }
}
