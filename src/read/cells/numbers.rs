//! Numbers as people write them.

use crate::frame::nan_as_missing;

/// From here on, neighbouring whole numbers share a float.
pub const EXACT_LIMIT: f64 = 9_007_199_254_740_992.0;

/// `NaN` is missing. Thousands must stand in their proper groups, so that `1,5` is never 15.
pub fn parse(text: &str, decimal: u8, thousands: Option<u8>) -> Option<f64> {
    if thousands == Some(b'\'') && text.contains('’') {
        return parse(&text.replace('’', "'"), decimal, thousands);
    }
    let value: f64 = if decimal == b'.' && thousands.is_none() && text.is_ascii() {
        fast_float2::parse(text).ok()?
    } else {
        let (is_negative, text) = text.strip_prefix(['−', '–']).map_or((false, text), |rest| (true, rest));
        let whole = text.split(char::from(decimal)).next()?;
        let grouping = thousands.filter(|mark| is_grouped(whole, *mark));
        let mut plain = [b'-'; 64];
        let mut length = usize::from(is_negative);
        for (at, byte) in text.bytes().enumerate() {
            *plain.get_mut(length)? = match byte {
                _ if byte == decimal => b'.',
                _ if Some(byte) == grouping && at < whole.len() => continue,
                b'.' => return None,
                _ => byte,
            };
            length += 1;
        }
        fast_float2::parse(&plain[..length]).ok()?
    };
    Some(nan_as_missing(value))
}

/// Whether it is like `1,234,567`, or India's `12,34,567`.
pub fn is_grouped(whole: &str, mark: u8) -> bool {
    let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(char::from(mark)) else { return false };
    let is_digits = |group: &str, shortest| (shortest..=3).contains(&group.len()) && is_whole(group);
    let mut groups = rest.rsplit(char::from(mark));
    is_digits(first, 1)
        && !first.starts_with('0')
        && groups.next().is_some_and(|last| is_digits(last, 3))
        && groups.all(|group| is_digits(group, 2))
}

pub fn is_whole(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn other_mark(mark: u8) -> u8 {
    if mark == b'.' { b',' } else { b'.' }
}

/// Whether a reader would take it for a number, in whatever dress: `$1,200`, `12 %`, `(345)`, `345-`.
pub fn looks_numeric(text: &str) -> bool {
    let bare = text.trim_matches(|c| "$€£¥₹%()+-−– ".contains(c));
    let is_dressed = bare.contains(char::is_numeric) && bare.chars().all(|c| c.is_numeric() || ".,'’ ".contains(c));
    is_dressed || (text.contains(['e', 'E']) && b".,".iter().any(|mark| parse(text, *mark, None).is_some()))
}
