//! Poisson, logit and probit: their first-order conditions, and separation.

use proptest::prelude::*;
use repgen::control::Control;
use repgen::estimate::{Failure, Family, Problem, Source, fit};

use super::sample::*;

const FAMILIES: [Option<&dyn Family>; 3] = [POISSON, LOGIT, PROBIT];

fn coin_flips(draws: &mut Draws, rows: usize) -> Vec<f64> {
    draws.codes(rows, 2).into_iter().map(f64::from).collect()
}

fn separation(problem: &Problem) -> (Vec<usize>, Vec<usize>) {
    match fit(problem, &Control::default()) {
        Err(Failure::Separated { rows, columns }) => (rows, columns),
        other => panic!("{:?} is not separation", other.map(|fit| fit.coefficients)),
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn scores_sum_to_zero_and_absorbing_equals_dummies(seed: u64) {
        let mut draws = Draws::new(seed);
        let (y, x, codes) = (coin_flips(&mut draws, 200), draws.columns(200, 2), [draws.codes(200, 6), draws.codes(200, 4)]);
        let (weights, offset) = (draws.uniform(200, 0.5, 2.0), draws.uniform(200, -0.5, 0.5));
        for family in FAMILIES {
            let plain = Problem { family, weights: Some(&weights), offset: Some(&offset), ..Problem::new(&y, sources(&x)) };
            let absorbed = Problem { absorbed: vec![factor(&codes[0]), factor(&codes[1])], ..plain.clone() };
            let explicit = Problem { regressors: [sources(&x), dummies(&codes[0]), dummies(&codes[1])].concat(), ..plain };
            assert_close(&estimate(&absorbed).coefficients, &estimate(&explicit).coefficients[..2], 1e-7);
            assert_close(&standard_errors(&absorbed, Errors::Hc1), &standard_errors(&explicit, Errors::Hc1)[..2], 1e-7);
            let predictors = predictors(&absorbed);
            let score = |row: usize| family.unwrap().contribution(y[row], predictors[row]).score;
            prop_assert!((0..200).map(|row| weights[row] * score(row) * x[0][row]).sum::<f64>().abs() < 1e-9);
        }
    }

    #[test]
    fn absorbing_equals_dummies_for_skewed_counts_on_any_number_of_regressors(seed: u64, count in 3..18_usize) {
        let mut draws = Draws::new(seed);
        let (mut x, codes) = (draws.columns(400, count), [20, 9, 4].map(|levels| draws.codes(400, levels)));
        // The effects explain most of one regressor, so its absorbed form moves with the weights.
        x[1].iter_mut().zip(&codes[1]).for_each(|(x, level)| *x = 0.1 * *x + f64::from(*level));
        let skewed = |(row, noise): (usize, f64)| (x[0][row] + 0.3 * x[1][row] + 0.2 * f64::from(codes[0][row]) + noise).exp().round();
        let y: Vec<f64> = draws.uniform(400, -4.0, 2.0).into_iter().enumerate().map(skewed).collect();
        let plain = Problem { family: POISSON, ..Problem::new(&y, sources(&x)) };
        let absorbed = Problem { absorbed: codes.iter().map(|codes| factor(codes)).collect(), ..plain.clone() };
        let explicit = Problem { regressors: sources(&x).into_iter().chain(codes.iter().flat_map(|codes| dummies(codes))).collect(), ..plain };
        assert_close(&estimate(&absorbed).coefficients, &estimate(&explicit).coefficients[..count], 1e-9);
        assert_close(&standard_errors(&absorbed, Errors::Hc1), &standard_errors(&explicit, Errors::Hc1)[..count], 1e-7);
    }

    #[test]
    fn a_combination_of_regressors_that_separates_is_found(seed: u64) {
        let mut draws = Draws::new(seed);
        let (mut y, mut x, codes) = (coin_flips(&mut draws, 200), draws.columns(200, 3), [draws.codes(200, 6), draws.codes(200, 4)]);
        y[..5].fill(0.0);
        x[2] = (0..200).map(|row| x[0][row] + if row < 5 { 1.0 + row as f64 } else { 0.0 }).collect();
        for family in FAMILIES {
            let plain = Problem { family, ..Problem::new(&y, with_intercept(&x)) };
            prop_assert_eq!(separation(&plain), (vec![0, 1, 2, 3, 4], vec![1, 3]));
            let absorbed = Problem { regressors: sources(&x), absorbed: vec![factor(&codes[0]), factor(&codes[1])], ..plain };
            prop_assert_eq!(separation(&absorbed), (vec![0, 1, 2, 3, 4], vec![0, 2]));
        }
    }

    #[test]
    fn complete_separation_is_found(seed: u64) {
        let mut draws = Draws::new(seed);
        let (x, codes) = (draws.columns(200, 2), [draws.codes(200, 9), draws.codes(200, 5)]);
        let y: Vec<f64> = (0..200).map(|row| f64::from(x[0][row] > x[1][row])).collect();
        for family in [LOGIT, PROBIT] {
            let plain = Problem { family, ..Problem::new(&y, sources(&x)) };
            prop_assert_eq!(separation(&plain).1, [0, 1]);
            let absorbed = Problem { absorbed: vec![factor(&codes[0]), factor(&codes[1])], ..plain };
            prop_assert_eq!(separation(&absorbed).1, [0, 1]);
        }
    }
}

#[test]
fn two_factors_can_separate_together() {
    // Two blocks of levels, joined only by a zero.
    let (first, second) = ([0, 0, 1, 1, 2, 2, 3, 3, 0], [0, 1, 0, 1, 2, 3, 2, 3, 2]);
    let y = [1.0, 2.0, 3.0, 1.0, 5.0, 2.0, 1.0, 4.0, 0.0];
    let absorbed = vec![factor(&first), factor(&second)];
    assert_eq!(separation(&Problem { family: POISSON, absorbed, ..Problem::new(&y, Vec::new()) }), (vec![8], vec![]));
}

#[test]
fn a_saturated_poisson_gives_log_means_at_any_scale() {
    for scale in [1e-12, 1.0, 1e15] {
        let y = [0.0, 3.0, 1.5, 2e6, 0.0, 7e6].map(|y| y * scale);
        let regressors = vec![Source::Ones, Source::Values(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0])];
        let fit = estimate(&Problem { family: POISSON, ..Problem::new(&y, regressors) });
        assert_close(&fit.coefficients, &[(1.5 * scale).ln(), 2e6_f64.ln()], 1e-9);
    }
}

#[test]
fn an_outlier_is_not_separation() {
    let (y, x) = ([0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1e5]);
    let problem = Problem { family: LOGIT, ..Problem::new(&y, vec![Source::Ones, Source::Values(&x)]) };
    let fit = estimate(&problem);
    assert_close(&fit.coefficients, &[0.5_f64.ln(), 4.0_f64.ln()], 1e-9);
    assert_close(&[fit.log_likelihood(&problem).unwrap()], &[2.0 * (4.0_f64 / 27.0).ln()], 1e-9);
}

/// The rows that are left once no more are separated.
fn unseparated(family: Option<&dyn Family>, y: &[f64], x: &[f64], codes: &[Vec<u32>; 2], absorb: bool) -> Vec<usize> {
    let mut left: Vec<usize> = (0..y.len()).collect();
    loop {
        let [y, x] = [y, x].map(|column| left.iter().map(|&row| column[row]).collect::<Vec<_>>());
        let [a, b] = codes.each_ref().map(|codes| left.iter().map(|&row| codes[row]).collect::<Vec<_>>());
        let mut problem = Problem { family, ..Problem::new(&y, vec![Source::Values(&x)]) };
        if absorb {
            problem.absorbed = vec![factor(&a), factor(&b)];
        } else {
            problem.regressors.extend([dummies(&a), dummies(&b)].concat());
        }
        match fit(&problem, &Control::default()) {
            Ok(_) | Err(Failure::NoRows) => return left,
            Err(Failure::Separated { rows, .. }) => rows.into_iter().rev().for_each(|row| _ = left.remove(row)),
            Err(failure) => panic!("{failure:?}"),
        }
    }
}

#[test]
fn in_sparse_panels_the_separated_rows_depend_on_neither_link_nor_method() {
    let mut separated = 0;
    for seed in 0..12 {
        let mut draws = Draws::new(seed);
        let (x, codes) = (draws.uniform(90, -1.0, 1.0), [draws.codes(90, 16), draws.codes(90, 12)]);
        let y: Vec<f64> = draws.uniform(90, -1.5, 1.5).iter().zip(&x).map(|(noise, x)| f64::from(noise < x)).collect();
        let left = unseparated(LOGIT, &y, &x, &codes, false);
        assert_eq!(unseparated(PROBIT, &y, &x, &codes, true), left);
        separated += 90 - left.len();
    }
    assert!(separated > 0);
}

#[test]
fn many_rows_reach_the_maximum_whatever_a_sample_of_them_misses() {
    let (mut draws, rows) = (Draws::new(1), 24_000);
    let mut x = draws.columns(rows, 2);
    let mut y: Vec<f64> = draws.uniform(rows, -3.0, 4.0).iter().zip(&x[0]).map(|(u, x)| f64::from(u < x)).collect();
    // The last rows are in no sample.
    y[rows - 3..].copy_from_slice(&[1.0, 0.0, 0.0]);
    let [rare, separating] = [3, 2].map(|count| Vec::from_iter((0..rows).map(|row| f64::from(row >= rows - count))));
    for outlier in [1.0, 5000.0] {
        x[0][rows - 1] = outlier;
        for (family, more) in [(LOGIT, None), (POISSON, None), (LOGIT, Some(&rare))] {
            let mut problem = Problem { family, ..Problem::new(&y, with_intercept(&x)) };
            problem.regressors.extend(more.map(|values| Source::Values(values)));
            let predictors = predictors(&problem);
            let mean = |at: f64| if family.unwrap().bound(1.0) > 0.0 { 1.0 / (1.0 + (-at).exp()) } else { at.exp() };
            for column in problem.regressors.iter().map(|source| source.to_vec(rows)) {
                let score: f64 = (0..rows).map(|row| (y[row] - mean(predictors[row])) * column[row]).sum();
                assert!(score.abs() < 1e-7, "{score} with the outlier {outlier}");
            }
        }
    }
    let regressors = vec![Source::Ones, Source::Values(&x[1]), Source::Values(&separating)];
    let problem = Problem { family: LOGIT, ..Problem::new(&y, regressors) };
    assert_eq!(separation(&problem), (vec![rows - 2, rows - 1], vec![2]));
}
