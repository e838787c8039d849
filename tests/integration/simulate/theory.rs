//! Experiments whose outcome is known. Each bound is about four simulation errors.

use super::{WORDS, values};
use crate::harness::assert_close;

#[test]
fn letters_on_es_tends_to_two_plus_x() {
    let keys = "sample: words\nn: [10, 2000]\nreps: 40\nseed: 1
models:\n  fit: letters ~ es\nrecord:\n  level: fit[intercept]\n  slope: fit[es]";
    let spread = "sd(mc$slope[mc$n == 2000]) < sd(mc$slope[mc$n == 10]) / 10";
    let [level, slope, narrows] =
        values(WORDS, keys, ["mean(mc$level[mc$n == 2000])", "mean(mc$slope[mc$n == 2000])", spread]);
    assert_close(&level, 2.0, 0.015);
    assert_close(&slope, 1.0, 0.02);
    assert_eq!(narrows, true);
}

#[test]
fn fifty_noise_regressors_explain_fifty_ninety_ninths() {
    let keys = "n: 100\nreps: 200\nseed: 1\ndraw:\n  y: normal(0, 1)\n  x1..x50: normal(0, 1)
models:\n  fit: y ~ .\nrecord:\n  share: r2(fit)";
    let [share] = values("", keys, ["mean(mc$share)"]);
    assert_close(&share, 50.0 / 99.0, 0.04);
}

#[test]
fn robust_intervals_cover_where_classical_ones_do_not() {
    let keys = "n: 400\nreps: 1000\nseed: 1\ndraw:\n  x: bernoulli(0.3)\n  y: normal(3 + 2*x, 1 + 3*x)
formula: y ~ x\nmodels:\n  robust: { se: hc1 }\n  plain: { se: classical }
record:
  robust_covers: low(robust[x]) <= 2 & 2 <= high(robust[x])
  plain_covers: low(plain[x]) <= 2 & 2 <= high(plain[x])";
    let [robust, plain] = values("", keys, ["mean(mc$robust_covers)", "mean(mc$plain_covers)"]);
    assert_close(&robust, 0.95, 0.03);
    assert_close(&plain, 0.82, 0.06);
}
