//! The exponential and the logarithm without a branch or a table, so that a loop over rows becomes vector instructions.
//!
//! Each is within two units of the last place. They only add, multiply and divide, so every system gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// The logarithm of 2, as a part whose products with exponents are exact, and the rest.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];

/// Adding this rounds to a whole number, which the sum's last bits then hold.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// 1/2!, 1/3! and so on.
const INVERSE_FACTORIALS: [f64; 12] = {
    let (mut terms, mut index) = ([0.5; 12], 1);
    while index < terms.len() {
        terms[index] = terms[index - 1] / (index + 2) as f64;
        index += 1;
    }
    terms
};

/// 2/3, 2/5 and so on.
const TWICE_INVERSE_ODDS: [f64; 10] = {
    let (mut terms, mut index) = ([0.0; 10], 0);
    while index < terms.len() {
        terms[index] = 2.0 / (2 * index + 3) as f64;
        index += 1;
    }
    terms
};

#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // Beyond these the result is 0 or infinite in any case.
    let x = x.clamp(-750.0, 710.0);
    let doublings = (x * LOG2_E + ROUNDER) - ROUNDER;
    let rest = (x - doublings * LN_2[0]) - doublings * LN_2[1];
    let series = 1.0 + (rest + rest * rest * even_and_odd(&INVERSE_FACTORIALS, rest));
    // Two factors reach the results that one power of 2 cannot.
    let half = (0.5 * doublings + ROUNDER) - ROUNDER;
    series * power_of_two(half) * power_of_two(doublings - half)
}

/// Of a finite number. One below the least normal number counts as that, so that 0 × log(0) is 0.
#[inline(always)]
pub fn log(x: f64) -> f64 {
    let bits = if x < f64::MIN_POSITIVE { f64::MIN_POSITIVE } else { x }.to_bits();
    // The number is 2 to a power, times a factor between √½ and √2.
    let exponent = bits.wrapping_add(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let excess = f64::from_bits(bits.wrapping_add(1.0_f64.to_bits()).wrapping_sub(exponent << 52)) - 1.0;
    let doublings = f64::from_bits(ROUNDER.to_bits() | exponent) - (ROUNDER + 1023.0);
    // log(1 + e) is twice artanh(e / (2 + e)).
    let ratio = excess / (2.0 + excess);
    let tail = ratio * ratio * even_and_odd(&TWICE_INVERSE_ODDS, ratio * ratio);
    doublings * LN_2[0] + (excess + (doublings * LN_2[1] - ratio * (excess - tail)))
}

/// Of a whole number from −1,022 to 1,023.
#[inline(always)]
fn power_of_two(exponent: f64) -> f64 {
    f64::from_bits((exponent + (ROUNDER + 1023.0)).to_bits() << 52)
}

/// A polynomial, as two chains of products that do not wait for each other.
#[inline(always)]
fn even_and_odd<const TERMS: usize>(coefficients: &[f64; TERMS], at: f64) -> f64 {
    let (mut even, mut odd) = (coefficients[TERMS - 2], coefficients[TERMS - 1]);
    for pair in (0..TERMS / 2 - 1).rev() {
        (even, odd) = (even * (at * at) + coefficients[2 * pair], odd * (at * at) + coefficients[2 * pair + 1]);
    }
    even + at * odd
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn places_apart(left: f64, right: f64) -> u64 {
        left.to_bits().abs_diff(right.to_bits())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_exponential_is_the_library_s(x in prop_oneof![-760.0..720.0, -2.0..2.0, -1e-9..1e-9]) {
            prop_assert!(places_apart(exp(x), libm::exp(x)) <= 2);
        }

        #[test]
        fn the_logarithm_is_the_library_s(x in prop_oneof![prop::num::f64::POSITIVE | prop::num::f64::NORMAL, 0.4..2.5, 0.999_999..1.000_001]) {
            prop_assert!(places_apart(log(x), libm::log(x)) <= 2);
        }
    }

    #[test]
    fn the_ends_are_exact() {
        assert_eq!([0.0, f64::NEG_INFINITY, f64::INFINITY, 709.79].map(exp), [1.0, 0.0, f64::INFINITY, f64::INFINITY]);
        assert!(exp(f64::NAN).is_nan() && exp(709.78).is_finite());
        assert_eq!([log(1.0), 0.0 * log(0.0)], [0.0; 2]);
    }
}
