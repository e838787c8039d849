//! Colours as xcolor spells them.

use std::collections::BTreeMap;

use super::tree::Rgb;
use crate::diagnostic::{Code, Result, nearest};

/// The colours of CSS, and a few of dvips.
fn named() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("colors.txt").lines().filter_map(|line| line.split_once(' '))
}

/// What the parser is given for a colour: a name that both LaTeX and browsers know, or else `rrggbb`.
pub fn settle(model: Option<&str>, written: &str, defined: &BTreeMap<String, Rgb>) -> Result<String> {
    const SHARED: [&str; 10] =
        ["black", "blue", "brown", "gray", "green", "magenta", "orange", "purple", "red", "teal"];
    if model.is_none() && SHARED.contains(&written) && !defined.contains_key(written) {
        return Ok(written.to_owned());
    }
    Ok(hex(parse(model, written, defined)?).to_lowercase())
}

/// `RRGGBB`.
pub fn hex([red, green, blue]: Rgb) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}

/// A colour of the parse tree.
pub fn rgb(settled: &str) -> Result<Rgb> {
    single(settled, &BTreeMap::new())
}

pub fn parse(model: Option<&str>, written: &str, defined: &BTreeMap<String, Rgb>) -> Result<Rgb> {
    let numbers: Vec<f64> = written.split(',').map_while(|number| number.trim().parse().ok()).collect();
    let scaled = |shares: [f64; 3]| shares.map(|share| (share * 255.0).round() as u8);
    let value = match (model, numbers.as_slice()) {
        (None, _) => Some(mixture(written, defined)?),
        (Some("HTML"), _) => from_hex(written),
        (Some("rgb"), &[red, green, blue]) => Some(scaled([red, green, blue])),
        (Some("RGB"), &[red, green, blue]) => Some([red, green, blue].map(|level| level as u8)),
        (Some("gray"), &[level]) => Some(scaled([level; 3])),
        (Some("cmyk"), &[cyan, magenta, yellow, black]) => {
            Some(scaled([cyan, magenta, yellow].map(|ink| 1.0 - ink - black)))
        }
        _ => None,
    };
    value.ok_or_else(|| {
        Code::Math
            .error(format!("`{written}` is not a colour in the model `{}`", model.unwrap_or_default()))
            .hint("the models are `rgb`, `RGB`, `HTML`, `gray` and `cmyk`")
    })
}

/// `red!60!black`, or `red!20`, which mixes with white.
fn mixture(written: &str, defined: &BTreeMap<String, Rgb>) -> Result<Rgb> {
    let mut parts = written.split('!').map(str::trim);
    let mut mixed = single(parts.next().unwrap_or_default(), defined)?;
    while let Some(percent) = parts.next() {
        let invalid = |_| Code::Math.error(format!("expected a percentage after `!` in the colour `{written}`"));
        let share = percent.parse::<f64>().map_err(invalid)? / 100.0;
        let other = single(parts.next().unwrap_or("white"), defined)?;
        mixed = [0, 1, 2].map(|at| (f64::from(mixed[at]) * share + f64::from(other[at]) * (1.0 - share)).round() as u8);
    }
    Ok(mixed)
}

fn single(name: &str, defined: &BTreeMap<String, Rgb>) -> Result<Rgb> {
    let digits = named().find(|(known, _)| known.eq_ignore_ascii_case(name)).map_or(name, |(_, digits)| digits);
    defined.get(name).copied().or_else(|| from_hex(digits)).ok_or_else(|| {
        let known = defined.keys().map(String::as_str).chain(named().map(|(known, _)| -> &str { known }));
        let guess = nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        Code::Math
            .error(format!("unknown colour `{name}`{guess}"))
            .hint("use a CSS colour's name, `#rrggbb` or `\\definecolor`")
    })
}

fn from_hex(text: &str) -> Option<Rgb> {
    let digits = text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
    match *digits.collect::<Option<Vec<u8>>>()? {
        [red, green, blue] if text.starts_with('#') => Some([red, green, blue].map(|digit| digit * 17)),
        [r1, r2, g1, g2, b1, b2] => Some([r1 * 16 + r2, g1 * 16 + g2, b1 * 16 + b2]),
        _ => None,
    }
}
