//! Covariances against their definitions, rows with a leverage of 1, and joint tests.

use proptest::prelude::*;
use repgen::estimate::{Problem, Reference, Source, Unsupported};

use super::sample::*;

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_sandwich_is_its_sum_over_pairs_of_rows(seed: u64, lag in 0..60usize) {
        let mut draws = Draws::new(seed);
        let (y, x, a, b) = (draws.uniform(40, 0.0, 9.0), draws.columns(40, 1), draws.codes(40, 5), draws.codes(40, 8));
        let problem = Problem::new(&y, sources(&x));
        let (residuals, bread) = (residuals(&problem), x[0].iter().map(|x| x * x).sum::<f64>());
        let sandwich = |kernel: &dyn Fn(usize, usize) -> f64| {
            let pairs = (0..40).flat_map(|i| (0..40).map(move |j| (i, j)));
            pairs.map(|(i, j)| kernel(i, j) * x[0][i] * residuals[i] * x[0][j] * residuals[j]).sum::<f64>() / bread / bread
        };
        let order: Vec<u32> = (0..40).map(|time| time * 7 % 40).collect();
        let time = |row: usize| order.iter().position(|&other| other as usize == row).unwrap();
        let bartlett = sandwich(&|i, j| (1.0 - time(i).abs_diff(time(j)) as f64 / (lag + 1) as f64).max(0.0));
        assert_close(&[covariance(&problem, Errors::NeweyWest { order: &order, lag }).at(0, 0)], &[bartlett * 40.0 / 39.0], 1e-10);
        let one_way = covariance(&problem, Errors::Cluster(factor(&a)));
        assert_close(&[one_way.at(0, 0)], &[1.25 * sandwich(&|i, j| f64::from(a[i] == a[j]))], 1e-10);
        let two_way = covariance(&problem, Errors::TwoWay(factor(&b), factor(&a)));
        let either = 1.25 * sandwich(&|i, j| f64::from(a[i] == a[j] || b[i] == b[j]));
        prop_assert!((two_way.at(0, 0) - either).abs() < 1e-12);
        prop_assert_eq!(two_way.variance(&[1.0]).err(), (either < 0.0).then_some(Unsupported::Negative));
        prop_assert_eq!(two_way.reference, Reference::Student(4.0));
    }

    #[test]
    fn what_cannot_be_estimated_without_some_cluster_has_no_clustered_error(seed: u64) {
        let mut draws = Draws::new(seed);
        let (clusters, periods): (Vec<u32>, Vec<u32>) = (0..240).map(|row| (row / 12, row % 4)).unzip();
        let (mut x, weights, cells) = (draws.columns(240, 7), draws.uniform(240, 0.3, 3.0), draws.codes(240, 30));
        for row in 0..240 {
            // One column lives in one cluster and one in two. Two more differ in one cluster, but for a period effect.
            x[1][row] *= f64::from(clusters[row] == 3);
            x[2][row] *= f64::from(clusters[row] / 2 == 4);
            x[4][row] = if clusters[row] == 11 { x[4][row] } else { x[3][row] + f64::from(periods[row]) };
        }
        let gradients = [(0..6).map(|column| unit(6, column)).collect(), vec![vec![0.0, 0.0, 0.0, 1.0, 1.0, 0.0]]].concat();
        for (effects, expected) in [
            (vec![], [false, true, false, false, false, false, false]),
            (vec![&clusters], [false, true, false, false, false, false, false]),
            (vec![&clusters, &periods], [false, true, false, true, true, false, false]),
            (vec![&cells, &periods], [false, true, false, true, true, false, false]),
        ] {
            let absorbed = effects.iter().map(|codes| factor(codes)).collect();
            let problem = Problem { absorbed, weights: Some(&weights), ..Problem::new(&x[6], sources(&x[..6])) };
            for errors in [Errors::Cluster(factor(&clusters)), Errors::TwoWay(factor(&cells), factor(&clusters))] {
                let covariance = covariance(&problem, errors);
                let rests = |gradient: &Vec<f64>| matches!(covariance.variance(gradient), Err(Unsupported::Cluster { .. }));
                prop_assert_eq!(gradients.iter().map(rests).collect::<Vec<_>>(), expected);
            }
        }
    }

    #[test]
    fn a_classical_wald_test_compares_two_fits(seed: u64) {
        let x = Draws::new(seed).columns(50, 5);
        let problem = Problem::new(&x[4], with_intercept(&x[..4]));
        let (long, short) = (estimate(&problem), estimate(&Problem::new(&x[4], with_intercept(&x[..2]))));
        let (b, covariance) = (&long.coefficients, covariance(&problem, Errors::Classical));
        let gradients = [unit(5, 3), unit(5, 4), vec![0.0, 0.0, 0.0, 1.0, -1.0]];
        let wald = covariance.wald(&[b[3], b[4], b[3] - b[4]], &gradients).unwrap();
        prop_assert_eq!(wald.restrictions, 2);
        assert_close(&[wald.statistic], &[(short.deviance / long.deviance - 1.0) * 45.0 / 2.0], 1e-9);
        prop_assert!(covariance.wald(&[b[3], b[4], b[3] - b[4] - 1.0], &gradients).is_none());
    }
}

#[test]
fn more_restrictions_than_clusters_cannot_be_tested() {
    let (x, codes) = (Draws::new(1).columns(50, 4), Draws::new(2).codes(50, 3));
    let covariance = covariance(&Problem::new(&x[3], sources(&x[..3])), Errors::Cluster(factor(&codes)));
    assert!(covariance.wald(&[1.0; 2], &[unit(3, 0), unit(3, 1)]).is_some());
    assert!(covariance.wald(&[1.0; 3], &[unit(3, 0), unit(3, 1), unit(3, 2)]).is_none());
}

#[test]
fn only_what_rests_on_a_row_with_a_leverage_of_one_is_marked() {
    let mut draws = Draws::new(1);
    let (x, firms, years, spike) = (draws.columns(90, 2), draws.codes(90, 9), draws.codes(90, 5), unit(90, 17));
    for absorbed in [vec![], vec![factor(&firms)], vec![factor(&firms), factor(&years)]] {
        let problem = Problem { absorbed, ..Problem::new(&x[0], vec![Source::Values(&x[1]), Source::Values(&spike)]) };
        for errors in [Errors::Hc1, Errors::Hc3, Errors::Cluster(factor(&firms))] {
            let covariance = covariance(&problem, errors);
            assert_eq!([0, 1].map(|at| covariance.variance(&unit(2, at)).err()), [None, Some(Unsupported::Row(17))]);
            assert!(covariance.at(0, 0) > 0.0 && covariance.at(0, 0) < 1.0);
        }
        assert!(covariance(&problem, Errors::Classical).variance(&unit(2, 1)).is_ok());
    }
}

#[test]
fn many_dummies_give_the_errors_of_their_absorbed_factor() {
    let mut draws = Draws::new(4);
    let (x, codes, clusters) = (draws.columns(700, 2), draws.codes(700, 70), draws.codes(700, 9));
    let weights = draws.uniform(700, 0.5, 2.0);
    let absorbed =
        Problem { absorbed: vec![factor(&codes)], weights: Some(&weights), ..Problem::new(&x[0], sources(&x[1..])) };
    // Far from zero, the regressor is too ill-conditioned for sums in the design's own columns.
    for shift in [0.0, 1e4] {
        let shifted: Vec<f64> = x[1].iter().map(|value| value + shift).collect();
        let regressors = [vec![Source::Values(&shifted)], dummies(&codes)].concat();
        let listed = Problem { weights: Some(&weights), ..Problem::new(&x[0], regressors) };
        assert_close(&estimate(&listed).coefficients[..1], &estimate(&absorbed).coefficients, 1e-9);
        for errors in [Errors::Hc1, Errors::Hc3, Errors::Cluster(factor(&clusters))] {
            assert_close(&standard_errors(&listed, errors)[..1], &standard_errors(&absorbed, errors), 1e-9);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The regions reach the poles, and cross the equator and both ends of the longitudes.
    #[test]
    fn conley_errors_of_a_mean_sum_over_all_pairs_in_reach(
        seed: u64,
        rows in 3..400usize,
        north in prop::sample::select(vec![[-90.0, 90.0], [-3.0, 4.0], [80.0, 90.0]]),
        east in prop::sample::select(vec![[-180.0, 180.0], [-5.0, 5.0], [175.0, 190.0]]),
        km in prop::sample::select(vec![30.0, 300.0, 4000.0]),
    ) {
        let mut draws = Draws::new(seed);
        let [y, north, east] = [[0.0, 1.0], north, east].map(|[low, high]| draws.uniform(rows, low, high));
        let degrees: Vec<[f64; 2]> = north.into_iter().zip(east).map(Into::into).collect();
        let is_near = |[north, east]: [f64; 2], other: [f64; 2]| {
            let across = (east - other[1] + 540.0) % 360.0 - 180.0;
            111.000_093_757_6 * (north - other[0]).hypot(across * north.midpoint(other[0]).to_radians().cos()) <= km
        };
        let mean = y.iter().sum::<f64>() / rows as f64;
        let pairs = (0..rows).flat_map(|a| (0..rows).map(move |b| (a, b))).filter(|&(a, b)| is_near(degrees[a], degrees[b]));
        let expected = pairs.map(|(a, b)| (y[a] - mean) * (y[b] - mean)).sum::<f64>() / (rows * (rows - 1)) as f64;
        let codes: Vec<u32> = (0..rows as u32).collect();
        let errors = Errors::Conley { places: factor(&codes), degrees: &degrees, km };
        let variance = covariance(&Problem::new(&y, with_intercept(&[])), errors).at(0, 0);
        prop_assert!((variance - expected).abs() < 1e-12, "{variance} is not {expected}");
    }
}
