//! Absorbed effects against the dummies that they stand for.

use proptest::prelude::*;
use repgen::estimate::{Problem, Pruned, Reference, prune};

use super::sample::*;

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn absorbed_effects_equal_dummies(seed: u64, levels in prop::collection::vec(2..12u32, 1..5)) {
        let mut draws = Draws::new(seed);
        let (y, x, weights) = (draws.uniform(150, 0.0, 9.0), draws.columns(150, 5), draws.uniform(150, 0.1, 5.0));
        let codes: Vec<Vec<u32>> = levels.iter().map(|&levels| draws.codes(150, levels)).collect();
        let plain = Problem { weights: Some(&weights), ..Problem::new(&y, sources(&x)) };
        let absorbed = Problem { absorbed: codes.iter().map(|codes| factor(codes)).collect(), ..plain.clone() };
        let regressors = sources(&x).into_iter().chain(codes.iter().flat_map(|codes| dummies(codes))).collect();
        let explicit = Problem { regressors, ..plain };
        assert_close(&estimate(&absorbed).coefficients, &estimate(&explicit).coefficients[..5], 1e-9);
        assert_close(&residuals(&absorbed), &residuals(&explicit), 1e-9);
        for errors in [Errors::Classical, Errors::Hc1, Errors::Hc2, Errors::Hc3] {
            assert_close(&standard_errors(&absorbed, errors), &standard_errors(&explicit, errors)[..5], 1e-9);
        }
    }

    #[test]
    fn absorbed_parameters_are_the_rank_of_the_dummies(seed: u64, rows in 20..160usize, levels in 2..7u32) {
        let mut draws = Draws::new(seed);
        let (y, [a, b, c]) = (draws.uniform(rows, 0.0, 1.0), [(); 3].map(|()| draws.codes(rows, levels)));
        let pairs = |a: &[u32], b: &[u32]| a.iter().zip(b).map(|(a, b)| a * levels + b).collect::<Vec<_>>();
        let cohorts = a.iter().zip(&b).map(|(age, period)| levels + period - age).collect();
        let sparse = [(); 4].map(|()| draws.codes(rows, rows as u32 / 3));
        for codes in [
            vec![pairs(&a, &b), pairs(&a, &c)],
            vec![pairs(&a, &b), pairs(&a, &c), pairs(&b, &c)],
            vec![a.clone(), pairs(&a, &b), c.clone(), b.clone()],
            vec![a.clone(), b.clone(), cohorts],
            sparse[..3].to_vec(),
            sparse.to_vec(),
        ] {
            let absorbed = Problem { absorbed: codes.iter().map(|it| factor(it)).collect(), ..Problem::new(&y, Vec::new()) };
            let explicit = Problem::new(&y, codes.iter().flat_map(|codes| dummies(codes)).collect());
            prop_assert_eq!(estimate(&absorbed).parameters(), estimate(&explicit).parameters());
        }
    }

    #[test]
    fn pruning_agrees_with_repeated_sweeps(seed: u64) {
        let mut draws = Draws::new(seed);
        let codes = [draws.codes(60, 25), draws.codes(60, 25)];
        let y: Vec<f64> = draws.codes(60, 3).into_iter().map(f64::from).collect();
        let mut left: Vec<usize> = (0..60).collect();
        for _ in 0..60 {
            let before = left.clone();
            left.retain(|&row| codes.iter().all(|codes| {
                let group: Vec<f64> = before.iter().filter(|&&other| codes[other] == codes[row]).map(|&r| y[r]).collect();
                group.len() > 1 && group.iter().any(|y| *y > 0.0)
            }));
        }
        let Pruned { singletons, separated } = prune(&[factor(&codes[0]), factor(&codes[1])], &y, POISSON);
        let mut all = [left, singletons, separated].concat();
        all.sort_unstable();
        prop_assert_eq!(all, (0..60).collect::<Vec<_>>());
    }
}

#[test]
fn a_barely_connected_panel_converges() {
    let rows = 6000;
    let [workers, firms, years]: [Vec<u32>; 3] = [|row| row / 4, |row| row % 1001, |row| row % 4]
        .map(|code: fn(u32) -> u32| (0..rows as u32).map(code).collect());
    let mut x = Draws::new(1).columns(rows, 2);
    x.push(
        (0..rows).map(|row| f64::from(workers[row]).sqrt() + f64::from(firms[row] + years[row]) + x[0][row]).collect(),
    );
    let absorbed = vec![factor(&firms), factor(&workers), factor(&years)];
    let y: Vec<f64> = (0..rows).map(|row| x[2][row] + 2.0 * x[1][row]).collect();
    let problem = Problem { absorbed, ..Problem::new(&y, sources(&x)) };
    let fit = estimate(&problem);
    assert_close(&fit.coefficients, &[1.0, 2.0, 0.0], 1e-9);
    assert_close(&predictors(&problem), &y, 1e-10);
    assert_eq!((dropped(&fit), &fit.dropped[0].factors[..]), (vec![2], &[0, 1, 2][..]));
}

#[test]
fn a_column_that_a_factor_explains_is_dropped_and_the_factor_named() {
    let mut draws = Draws::new(1);
    let (y, firms, years) = (draws.uniform(200, 0.0, 1.0), draws.codes(200, 20), draws.codes(200, 6));
    let x = [
        years.iter().map(|&year| 1990.1 + f64::from(year)).collect(),
        draws.uniform(200, 1e5, 1e5 + 1.0),
        vec![0.1; 200],
    ];
    let fit = estimate(&Problem { absorbed: vec![factor(&firms), factor(&years)], ..Problem::new(&y, sources(&x)) });
    assert_eq!(dropped(&fit), [0, 2]);
    assert_eq!((fit.dropped[0].on.len(), &fit.dropped[0].factors[..]), (0, &[1][..]));
    assert_eq!(fit.absorbed_parameters, 25);
    assert!(is_estimable(&fit, &unit(3, 1)));
}

#[test]
fn fixed_effects_need_no_regressor() {
    let (y, codes) = ([1.0, 3.0, 10.0, 14.0], [0, 0, 2, 2]);
    let problem = Problem { absorbed: vec![factor(&codes)], ..Problem::new(&y, Vec::new()) };
    assert_close(&residuals(&problem), &[-1.0, 1.0, -2.0, 2.0], 1e-14);
    assert_eq!((estimate(&problem).residual_df(), estimate(&problem).within_r_squared()), (2, Some(0.0)));
    assert_eq!(
        covariance(&problem, Errors::TwoWay(factor(&codes), factor(&[0, 1, 0, 1]))).reference,
        Reference::Student(1.0)
    );
}

#[test]
fn residuals_sum_to_zero_in_every_group_of_a_panel_that_threads_share() {
    let (mut draws, rows) = (Draws::new(1), 220_000);
    let (y, codes) = (draws.uniform(rows, 0.0, 1.0), [draws.codes(rows, 9000), draws.codes(rows, 300)]);
    let problem = Problem { absorbed: codes.iter().map(|it| factor(it)).collect(), ..Problem::new(&y, Vec::new()) };
    let residuals = residuals(&problem);
    for codes in &codes {
        let mut sums = vec![0.0; 9000];
        codes.iter().zip(&residuals).for_each(|(code, residual)| sums[*code as usize] += residual);
        assert!(sums.iter().all(|sum| sum.abs() < 1e-8));
    }
}

#[test]
fn columns_that_an_earlier_fit_absorbed_give_the_same_bits() {
    let (mut draws, rows) = (Draws::new(1), 50_000);
    let (mut x, weights) = (draws.columns(rows, 6), draws.uniform(rows, 0.1, 5.0));
    let workers: Vec<u32> = (0..rows as u32).map(|row| row / 10).collect();
    // Its residual starts so small that it is done while the other columns stall.
    x[2] = (0..rows).map(|row| f64::from(workers[row]) + 1e-9 * x[2][row]).collect();
    for firms in [draws.codes(rows, 200), (0..rows as u32).map(|row| row % 1001).collect()] {
        let absorbed = vec![factor(&workers), factor(&firms)];
        let earlier = Problem { absorbed, ..Problem::new(&x[0], sources(&x[1..5])) };
        estimate(&earlier);
        let regressors = sources(&x);
        let later = Problem { outcome: &x[2], regressors: vec![regressors[5], regressors[4]], ..earlier };
        for problem in [later.clone(), Problem { weights: Some(&weights), ..later }] {
            // Nothing is shared across tolerances, and this one absorbs to the same accuracy.
            let (shared, alone) = (estimate(&problem), estimate(&Problem { tolerance: 9e-8, ..problem.clone() }));
            assert_eq!(shared.coefficients, alone.coefficients);
            assert!(shared.effects == alone.effects);
        }
    }
}
