//! Reads the number that starts some bytes. Decimals such as `-12.345` are nearly all that a large file holds, so
//! they are read 16 digits at a time, in two fifths of the library's time for the 15 digits that R writes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u32x4, u64x2};

use crate::read::cells::numbers::EXACT_LIMIT;

/// The digits that one vector holds.
const RUN: usize = 16;
/// More would not fit in 64 bits.
const MOST_DIGITS: usize = 19;
/// Room for a sign, a point, and the digits on both sides of it.
const WINDOW: usize = 40;

const TENS: [u64; MOST_DIGITS] = {
    let (mut powers, mut exponent) = ([1; MOST_DIGITS], 1);
    while exponent < MOST_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// From index n on, the shuffle that moves a vector's first n bytes to its end, behind zeros.
const FLUSH_RIGHT: [u8; 2 * RUN] = {
    let (mut indices, mut index) = ([u8::MAX; 2 * RUN], 0);
    while index < RUN {
        indices[RUN + index] = index as u8;
        index += 1;
    }
    indices
};

/// The nearest float, and how many bytes it took. `None` also for one so large that it may be an identifier.
#[inline(always)]
pub fn leading_number(simd: impl Simd, bytes: &[u8]) -> Option<(f64, usize)> {
    if let Some(window) = bytes.first_chunk()
        && let Some(number) = plain_decimal(simd, window)
    {
        return Some(number);
    }
    any_number(bytes)
}

#[inline(never)]
fn any_number(bytes: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(bytes).ok().filter(|(value, _): &(f64, usize)| value.abs() < EXACT_LIMIT)
}

#[inline(always)]
fn plain_decimal(simd: impl Simd, window: &[u8; WINDOW]) -> Option<(f64, usize)> {
    let sign_length = usize::from(window[0] == b'-');
    let (mut digits, count) = match (window[sign_length], window[sign_length + 1]) {
        (digit @ b'0'..=b'9', b'.') => (u64::from(digit - b'0'), 1),
        _ => Some(leading_digits(simd, &window[sign_length..])).filter(|(_, count)| (1..RUN).contains(count))?,
    };
    let mut end = sign_length + count;
    let size = if window[end] == b'.' {
        let (fraction, mut places) = leading_digits(simd, &window[end + 1..]);
        digits = digits.wrapping_mul(TENS[places]).wrapping_add(fraction);
        while (RUN..MOST_DIGITS).contains(&places)
            && let digit @ b'0'..=b'9' = window[end + 1 + places]
        {
            (digits, places) = (digits.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), places + 1);
        }
        end += 1 + places;
        quotient(digits, Some(places).filter(|places| count + places <= MOST_DIGITS)?)
    } else {
        digits as i64 as f64
    };
    let has_exponent = matches!(window[end], b'e' | b'E');
    (!has_exponent).then_some((f64::from_bits(size.to_bits() | (sign_length as u64) << 63), end))
}

/// The value of up to [`RUN`] digits, and how many there are.
#[inline(always)]
fn leading_digits<S: Simd>(simd: S, bytes: &[u8]) -> (u64, usize) {
    let digits = u8x16::from_slice(simd, &bytes[..RUN]) - b'0';
    let count = (digits.simd_gt(9).to_bitmask() | 1 << RUN).trailing_zeros() as usize;
    let digits = digits.swizzle_dyn_precise(u8x16::from_slice(simd, &FLUSH_RIGHT[count..][..RUN]));
    // Neighbours join in pairs, four times.
    let twos = (digits.bitcast::<u16x8<S>>() * (10 << 8 | 1)) >> 8;
    let fours = ((twos.bitcast::<u32x4<S>>() * (100 << 16 | 1)) >> 16).bitcast::<u64x2<S>>();
    let [high, low] = ((fours & 0xffff_ffff) * 10_000 + (fours >> 32)).to_array();
    (high * TENS[8] + low, count)
}

/// `digits` over 10 to the power `places`, rounded just once.
#[inline(always)]
fn quotient(digits: u64, places: usize) -> f64 {
    if digits <= 1 << 53 {
        // Both are exact as floats.
        return digits as i64 as f64 / TENS[places] as i64 as f64;
    }
    // Whole numbers give 63 bits or more, and a last bit that marks any remainder settles the rounding.
    let (up, down) = (digits.leading_zeros(), TENS[places].leading_zeros());
    let (dividend, divisor) = (u128::from(digits << up) << 63, u128::from(TENS[places] << down));
    let quotient = dividend / divisor;
    let scale = f64::from_bits(u64::from(1023 + down - up - 63) << 52);
    (quotient as u64 | u64::from(quotient * divisor != dividend)) as f64 * scale
}
