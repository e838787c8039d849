//! Reads the number that starts some bytes. Decimals such as `-12.345` are nearly all that a large file holds, so
//! they are read eight digits at a time, in three fifths of the library's time for the 15 digits that R writes.

/// Room for a sign, 7 digits, a point and three words of 8 bytes.
const WINDOW: usize = 40;
/// More would not fit in 64 bits.
const MOST_DIGITS: usize = 19;
const EACH_BYTE: u64 = u64::MAX / 255;

const TENS: [u64; MOST_DIGITS] = {
    let (mut powers, mut exponent) = ([1; MOST_DIGITS], 1);
    while exponent < MOST_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The nearest float, and how many bytes it took.
#[inline(always)]
pub fn leading_number(bytes: &[u8]) -> Option<(f64, usize)> {
    bytes.first_chunk().and_then(plain_decimal).or_else(|| any_number(bytes))
}

#[inline(never)]
fn any_number(bytes: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(bytes).ok()
}

#[inline(always)]
fn plain_decimal(window: &[u8; WINDOW]) -> Option<(f64, usize)> {
    let sign_length = usize::from(window[0] == b'-');
    let (mut digits, count) = match (window[sign_length], window[sign_length + 1]) {
        (digit @ b'0'..=b'9', b'.') => (u64::from(digit - b'0'), 1),
        _ => Some(leading_digits(word_at(window, sign_length))).filter(|(_, count)| *count > 0)?,
    };
    let mut end = sign_length + count;
    let size = if window[end] == b'.' {
        let (mut places, mut word) = (0, word_at(window, end + 1));
        while places < 16 && non_digits(word) == 0 {
            digits = digits.wrapping_mul(TENS[8]).wrapping_add(value_of(word));
            places += 8;
            word = word_at(window, end + 1 + places);
        }
        let (last, more) = leading_digits(word);
        (digits, places) = (digits.wrapping_mul(TENS[more]).wrapping_add(last), places + more);
        end += 1 + places;
        quotient(digits, Some(places).filter(|places| count + places <= MOST_DIGITS)?)
    } else {
        digits as i64 as f64
    };
    let is_complete = !matches!(window[end], b'0'..=b'9' | b'e' | b'E');
    is_complete.then_some((f64::from_bits(size.to_bits() | (sign_length as u64) << 63), end))
}

/// Eight bytes, the first lowest, with each digit turned into its value.
#[inline(always)]
fn word_at(window: &[u8; WINDOW], start: usize) -> u64 {
    window[start..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) ^ (0x30 * EACH_BYTE)
}

/// Its lowest bit is in the first byte that is above 9.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(0x76 * EACH_BYTE) | word) & (0x80 * EACH_BYTE)
}

/// The value of up to seven digits at the start of a word, and how many there are.
#[inline(always)]
fn leading_digits(word: u64) -> (u64, usize) {
    let count = (non_digits(word) | 1 << 63).trailing_zeros() / 8;
    // What follows the digits falls off, and zeros come in before them.
    (value_of(word << 8 << (56 - 8 * count)), count as usize)
}

/// Of eight digits. Neighbours join in pairs, three times.
#[inline(always)]
fn value_of(word: u64) -> u64 {
    let twos = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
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
