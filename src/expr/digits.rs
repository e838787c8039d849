//! Writes numbers for readers: with true minus signs, and commas from five digits up, so that years have none.

/// Anything smaller is written with a power of ten, since no reader counts that many zeros.
const SMALLEST_PLAIN: f64 = 1e-12;
pub const MOST_DECIMALS: usize = 20;

/// Never `-0.00`.
pub fn fixed(value: f64, decimals: usize) -> String {
    match value {
        f64::INFINITY => return "∞".into(),
        f64::NEG_INFINITY => return "−∞".into(),
        _ if value.is_nan() => return "NA".into(),
        _ => {}
    }
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| matches!(digit, '1'..='9'));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let whole = if whole.len() > 4 { with_commas(whole) } else { whole.into() };
    format!("{}{whole}{fraction}", if is_negative { "−" } else { "" })
}

/// A count, with commas from four digits up.
pub fn count(value: usize) -> String {
    with_commas(&value.to_string())
}

fn with_commas(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// The power of ten of the leading digit, after rounding to that many significant digits.
pub fn exponent(value: f64, digits: usize) -> i32 {
    let rounded = format!("{value:.*e}", digits.saturating_sub(1));
    rounded.rsplit('e').next().and_then(|exponent| exponent.parse().ok()).unwrap_or(0)
}

/// How many decimals show that many significant digits.
pub fn decimals_for(value: f64, digits: usize) -> usize {
    (digits as i32 - 1 - exponent(value, digits)).max(0) as usize
}

/// That many significant digits, but every digit before the point; never `1e-04` or `-0.00`.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if value.abs() >= SMALLEST_PLAIN || value.is_nan() {
        return fixed(value, decimals_for(value, digits));
    }
    let rounded = format!("{value:.*e}", digits.saturating_sub(1));
    let mantissa = rounded.split('e').next().unwrap_or_default().replace('-', "−");
    format!("{mantissa}\u{a0}×\u{a0}10{}", raised(exponent(value, digits)))
}

/// A power, in superscripts.
pub fn raised(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    power.to_string().chars().map(|sign| sign.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize])).collect()
}

/// Three significant digits, less the zeros that would pad an exact value such as 22 or 0.05.
pub fn plain(value: f64) -> String {
    let is_exact = |decimals: &usize| {
        format!("{value:.decimals$}")
            .parse()
            .is_ok_and(|short: f64| (short - value).abs() <= 4.0 * f64::EPSILON * value.abs())
    };
    match (0..decimals_for(value, 3).min(12)).find(is_exact) {
        Some(decimals) => fixed(value, decimals),
        None => significant(value, 3),
    }
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { fixed(p, 3) }
}

/// What follows "p": "= 0.032" or "< 0.001".
pub fn p_relation(p: f64) -> String {
    let value = p_value(p);
    value.strip_prefix('<').map_or_else(|| format!("= {value}"), |limit| format!("< {limit}"))
}
