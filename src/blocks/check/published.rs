//! A value as a paper prints it, and how near a result comes to it.

use crate::diagnostic::{Code, Result, Spanned};
use crate::exhibit::table::Verdict;
use crate::exhibit::{label, number};
use crate::words::{Words, tables as phrase};

/// One cell: `1.42 (0.14)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Published {
    pub value: Printed,
    pub se: Option<Printed>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Printed {
    /// `decimals` is negative for `1.2e5`.
    Number {
        value: f64,
        decimals: i32,
        is_percent: bool,
    },
    /// `<0.001`.
    Below {
        limit: f64,
        decimals: i32,
    },
    Answer(bool),
}

impl Published {
    /// `None` for a cell that the paper leaves blank.
    pub fn read(text: &Spanned<String>) -> Result<Option<Published>> {
        let typed = text.value.trim();
        if ["", "NA", "-", "–", "—", "."].contains(&typed) {
            return Ok(None);
        }
        let (value, se) = match typed.trim_end_matches('*').strip_suffix(')').and_then(|rest| rest.split_once('(')) {
            Some((value, se)) => (Printed::read(value), Printed::read(se).map(Some)),
            None => (Printed::read(typed), Some(None)),
        };
        let error = || {
            Code::InvalidValue
                .error(format!("expected a published value, found `{typed}`"))
                .at(text.span)
                .hint("write it as printed, with any standard error in parentheses: `1.42 (0.14)`; `NA` skips a cell")
        };
        value.zip(se).map(|(value, se)| Some(Published { value, se })).ok_or_else(error)
    }
}

impl Printed {
    fn read(typed: &str) -> Option<Printed> {
        let typed = typed.trim().trim_end_matches(['*', '†', ' ']).replace(['−', '–'], "-").to_lowercase();
        match typed.as_str() {
            "yes" | "true" => return Some(Printed::Answer(true)),
            "no" | "false" => return Some(Printed::Answer(false)),
            _ => {}
        }
        let digits = typed.trim_start_matches('<').trim_end_matches('%').trim();
        let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // "1,42" is a decimal comma, and must not be read as 142.
        let is_grouped =
            whole.split(',').skip(1).all(|group| group.len() == 3) && !whole.trim_start_matches('-').starts_with("0,");
        let value = digits
            .replace(',', "")
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite() && is_grouped && !fraction.contains(','))?;
        let decimals = (fraction.len() as i32)
            .checked_sub(exponent.parse().ok()?)
            .filter(|decimals| decimals.unsigned_abs() <= 300)?;
        match (typed.starts_with('<'), typed.ends_with('%')) {
            (true, true) => None,
            (true, false) => Some(Printed::Below { limit: value, decimals }),
            (false, is_percent) => Some(Printed::Number { value, decimals, is_percent }),
        }
    }

    /// A result exactly between two printed values rounds to either.
    pub fn verdict(self, result: f64, within: usize) -> Verdict {
        const SLACK: f64 = 1e-9;
        let units = match self {
            Printed::Number { value, decimals, is_percent } => {
                (scaled(result, is_percent) - value).abs() * 10f64.powi(decimals)
            }
            Printed::Below { limit, .. } if result < limit => 0.0,
            Printed::Answer(answer) if result == f64::from(answer) => 0.0,
            _ => f64::INFINITY,
        };
        match units - 0.5 - SLACK {
            ..=0.0 => Verdict::Matches,
            beyond if beyond <= within as f64 => Verdict::Close,
            _ => Verdict::Differs,
        }
    }

    /// On the scale of the result.
    pub fn number(self) -> Option<f64> {
        let Printed::Number { value, is_percent, .. } = self else { return None };
        Some(value / scaled(1.0, is_percent))
    }

    /// Whether a result has the same sign, and is within `se` of it, or without one a tenth.
    pub fn is_near(self, result: f64, se: Option<f64>) -> bool {
        match (self, self.number()) {
            (Printed::Below { limit, .. }, _) => result <= 1.1 * limit,
            (_, Some(value)) => value * result >= 0.0 && (result - value).abs() <= se.unwrap_or(value.abs() / 10.0),
            (_, None) => false,
        }
    }

    /// Whether it says less of a result than `other` does.
    pub fn is_coarser_than(self, other: Printed) -> bool {
        let decimals = |printed| match printed {
            Printed::Number { decimals, is_percent, .. } => decimals + 2 * i32::from(is_percent),
            Printed::Below { decimals, .. } => decimals,
            Printed::Answer(_) => 0,
        };
        matches!(self, Printed::Below { .. }) || decimals(self) < decimals(other)
    }

    pub fn formatted(self, words: &Words) -> String {
        match self {
            Printed::Number { value, decimals, is_percent } => written(value, decimals, is_percent),
            Printed::Below { limit, decimals } => format!("<{}", written(limit, decimals, false)),
            Printed::Answer(answer) => label::yes_or_no(answer, words).into(),
        }
    }

    /// A result in the same form, with `more` digits.
    pub fn format_result(self, result: f64, more: i32, words: &Words) -> String {
        match self {
            _ if result.is_nan() => words.get(phrase::NO_RESULT).into(),
            // A tie may have been rounded the other way.
            Printed::Number { .. } if more == 0 && matches!(self.verdict(result, 0), Verdict::Matches) => {
                self.formatted(words)
            }
            Printed::Number { decimals, is_percent, .. } => {
                written(scaled(result, is_percent), decimals + more, is_percent)
            }
            Printed::Below { limit, .. } if result < limit => self.formatted(words),
            Printed::Below { decimals, .. } => written(result, decimals + more, false),
            Printed::Answer(_) if result == 0.0 || result == 1.0 => Printed::Answer(result == 1.0).formatted(words),
            Printed::Answer(_) => number::plain(result),
        }
    }
}

fn scaled(result: f64, is_percent: bool) -> f64 {
    if is_percent { 100.0 * result } else { result }
}

fn written(value: f64, decimals: i32, is_percent: bool) -> String {
    let step = 10f64.powi(-decimals.min(0));
    let value = if decimals < 0 { (value / step).round() * step } else { value };
    number::tabular(value, decimals.max(0) as usize) + if is_percent { "%" } else { "" }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::diagnostic::Span;

    fn read(typed: &str) -> Result<Option<Published>> {
        Published::read(&Spanned::new(typed.into(), Span::NOWHERE))
    }

    #[test]
    fn the_digits_typed_set_the_precision() {
        for (typed, result, verdict) in [
            ("1.4", 1.424, Verdict::Matches),
            ("1.40", 1.424, Verdict::Close),
            ("1.400", 1.424, Verdict::Differs),
            ("1.39", 1.424, Verdict::Differs),
            ("−.12**", -0.125, Verdict::Matches),
            ("-0.13", -0.125, Verdict::Matches),
            ("3,010", 3010.0, Verdict::Matches),
            ("12.5%", 0.1251, Verdict::Matches),
            ("1.2e-5", 0.0000124, Verdict::Matches),
            ("<0.001", 0.002, Verdict::Differs),
            ("1.4", f64::NAN, Verdict::Differs),
        ] {
            assert_eq!(read(typed).unwrap().unwrap().value.verdict(result, 2), verdict, "{typed}");
        }
        for typed in ["1,42", "0,125", "1.42 [0.14]", "inf", "about 3"] {
            assert!(read(typed).is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_result_matches_its_own_rounding(result in -1e6..1e6f64, decimals in 0..6usize, noise in "\\PC{0,8}") {
            let published = read(&format!("{} (1)", number::fixed(result, decimals))).unwrap().unwrap();
            prop_assert_eq!(published.value.verdict(result, 0), Verdict::Matches);
            let _ = read(&noise);
        }
    }
}
