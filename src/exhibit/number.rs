//! Numbers as readers see them. Minus signs are U+2212.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::Value;
pub use crate::expr::digits::{MOST_DECIMALS, count, decimals_for, fixed, p_value, plain, significant};
use crate::frame::Cell;
use crate::syntax::{Expr, ExprKind};

/// An author who ends with `round(x, 3)` wants those decimals, and not three significant digits of the result.
pub fn as_printed(expr: Expr) -> Expr {
    let ExprKind::Call(function, arguments) = &expr.kind else { return expr };
    match arguments.get(1).map(|digits| &digits.value.kind) {
        Some(&ExprKind::Number(digits)) if &**function == "round" && digits <= MOST_DECIMALS as f64 => {
            let span = expr.span;
            Expr { span, ..Expr::call("fixed", [expr, Expr::number(digits)]) }
        }
        _ => expr,
    }
}

/// What an inline value prints, as literal text.
pub fn inline(value: &Value) -> Result<String> {
    let cell = match value {
        Value::Estimate(estimate) => Cell::Number(estimate.without_noise()),
        Value::Column(column) if column.len() == 1 => column.cell(0),
        other => return Err(other.mismatch("one value")),
    };
    match cell {
        Cell::Missing => Err(Code::NotFinite
            .error("this value is missing, so there is nothing to print")
            .hint("a summary of no rows is missing; to print something in its place, use `coalesce(x, \"n/a\")`")),
        _ if value.as_number().is_some_and(|number| !number.is_finite()) => Err(not_finite()),
        Cell::Number(number) => Ok(plain(number)),
        other => Ok(other.to_string()),
    }
}

/// The error for a result that cannot be shown.
pub fn not_finite() -> Diagnostic {
    Code::NotFinite
        .error("this value is infinite or undefined")
        .hint("look for `log(0)`, `log(-1)` or a division by zero")
}

/// The decimals that suit a table's number: three, or more for a small one and fewer for a large one. An estimate is
/// judged with its standard error.
pub fn table_decimals(value: f64, se: Option<f64>) -> usize {
    // An exact fit leaves only rounding error for a standard error.
    let se = se.filter(|se| *se > if value == 0.0 { 1e-12 } else { 1e-9 * value.abs() });
    let (size, spread) = (value.abs().max(se.unwrap_or(0.0)), se.unwrap_or(value.abs()));
    match () {
        () if size == 0.0 => 3,
        () if spread >= 100.0 => decimals_for(spread, 4),
        () if spread < 0.001 => decimals_for(spread, 2),
        () => decimals_for(size, 2).max(3),
    }
}

/// Like [`fixed`], but a power of ten replaces more decimals than anyone would count.
pub fn tabular(value: f64, decimals: usize) -> String {
    if decimals > 14 && value.abs() < 1e-12 { significant(value, 3) } else { fixed(value, decimals) }
}

/// A share that an author typed, such as a confidence level, with all its digits: "95%" or "99.99%".
pub fn percent(share: f64) -> String {
    format!("{}%", (1e8 * share).round() / 1e6)
}

/// Whether numbers look like calendar years, which take no comma.
pub fn are_years(values: impl IntoIterator<Item = f64>) -> bool {
    values.into_iter().all(|value| value.is_nan() || value.fract() == 0.0 && (1800.0..=2100.0).contains(&value))
}

/// A formatted number, split where it aligns: `(−1,234`, `.56)` and `**`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numeral {
    pub whole: String,
    pub fraction: String,
    /// Stars or a note's letter, raised.
    pub marks: String,
}

impl Numeral {
    /// All its parts in one piece.
    pub fn text(&self) -> String {
        [&self.whole, &self.fraction, &self.marks].map(String::as_str).concat()
    }

    /// Whether it has a comma between thousands. An interval's second number is in its `fraction`.
    pub(super) fn has_comma(&self) -> bool {
        let is_grouped = |pair: &[u8]| pair[0] == b',' && pair[1].is_ascii_digit();
        [&self.whole, &self.fraction].iter().any(|part| part.as_bytes().windows(2).any(is_grouped))
    }

    /// Puts a comma in each number that has four digits before its point.
    pub(super) fn add_commas(&mut self) {
        let is_apart = |character: char| !character.is_ascii_digit() && !matches!(character, '.' | ',');
        for part in [&mut self.whole, &mut self.fraction] {
            let numbers = part.split_inclusive(is_apart).map(|number| {
                let digits = number.bytes().take_while(u8::is_ascii_digit).count();
                if digits == 4 { format!("{},{}", &number[..1], &number[1..]) } else { number.to_owned() }
            });
            *part = numbers.collect();
        }
    }
}

/// Splits a formatted number, with any brackets around it, where it lines up in a table.
pub fn numeral(text: &str) -> Numeral {
    let first_digit = text.find(|character: char| character.is_ascii_digit()).unwrap_or(text.len());
    let mut rest = text[first_digit..].trim_start_matches(|character: char| character.is_ascii_digit());
    while let Some(after) = rest.strip_prefix(',').filter(|after| after.starts_with(|next: char| next.is_ascii_digit()))
    {
        rest = after.trim_start_matches(|character: char| character.is_ascii_digit());
    }
    Numeral { whole: text[..text.len() - rest.len()].into(), fraction: rest.into(), marks: String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_values_have_three_significant_digits() {
        for (value, printed) in [
            (3.99827, "4.00"),
            (-0.168004, "−0.168"),
            (0.000123456, "0.000123"),
            (0.0001, "0.0001"),
            (0.99962, "1.00"),
            (22.0, "22"),
            (1985.4, "1985"),
            (1234567.8, "1,234,568"),
            (-0.0, "0"),
            (-2.5e-40, "−2.50\u{a0}×\u{a0}10⁻⁴⁰"),
        ] {
            assert_eq!(inline(&Value::number(value)).unwrap(), printed);
        }
        assert!(inline(&Value::number(f64::INFINITY)).is_err());
        assert_eq!(fixed(-0.001, 2), "0.00");
    }

    #[test]
    fn rounding_chooses_the_decimals() {
        let printed =
            |text| as_printed(crate::syntax::parse(text, crate::diagnostic::Span::NOWHERE).unwrap()).to_string();
        assert_eq!(printed("round(x, 3)"), "fixed(round(x, 3), 3)");
        assert_eq!(printed("round(x, -2)"), "round(x, -2)");
    }

    #[test]
    fn numerals_split_after_the_units() {
        for (text, whole) in [("(−12,345.6)", "(−12,345"), ("(12)", "(12"), ("463", "463"), ("<0.001", "<0")] {
            assert_eq!(numeral(text).whole, whole);
        }
    }
}
