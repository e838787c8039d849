//! Random draws: their distributions, and the streams that published reports depend on.

use repgen::estimate::normal_cdf;
use repgen::expr::Random;
use repgen::expr::statistics::{mean, variance};
use repgen::frame::Frame;

use super::{expr, with_env};

fn draw(text: &str, rows: usize, random: Random) -> Vec<f64> {
    let column = with_env(&Frame::new("draws", rows), |env| env.with_random(&random).column(&expr(text)));
    column.unwrap().numbers().unwrap().to_vec()
}

#[test]
fn draws_have_their_means_and_variances() {
    const ROWS: usize = 20_000;
    for (text, expected_mean, expected_variance) in [
        ("normal(3, 2)", 3.0, 4.0),
        ("uniform(-1, 5)", 2.0, 3.0),
        ("bernoulli(0.3)", 0.3, 0.21),
        ("binomial(10, 0.3)", 3.0, 2.1),
        ("binomial(1000, 0.02)", 20.0, 19.6),
        ("student(10)", 0.0, 1.25),
        ("chisq(1)", 1.0, 2.0),
        ("chisq(7)", 7.0, 14.0),
        ("exponential(4)", 0.25, 0.0625),
        ("log(lognormal(1, 0.5))", 1.0, 0.25),
        ("poisson(2.5)", 2.5, 2.5),
        ("poisson(400)", 400.0, 400.0),
    ] {
        let values = draw(text, ROWS, Random::new(1, ROWS, 0));
        assert!((mean(&values) - expected_mean).abs() < 4.0 * (expected_variance / ROWS as f64).sqrt(), "{text}");
        assert!((variance(&values) / expected_variance - 1.0).abs() < 0.08, "{text}");
    }
}

#[test]
fn normal_draws_are_right_far_into_the_tails() {
    const ROWS: usize = 1_000_000;
    let values = draw("normal()", ROWS, Random::new(2, ROWS, 0));
    for limit in [-4.0, -3.7, -3.0, -2.0, -0.5, 0.0, 0.1, 1.0, 3.0, 3.7, 4.0] {
        let (share, count) = (normal_cdf(limit), values.iter().filter(|value| **value < limit).count());
        let expected = share * ROWS as f64;
        assert!((count as f64 - expected).abs() < 4.0 * (expected * (1.0 - share)).sqrt(), "{count} below {limit}");
    }
}

/// A change here changes every published simulation. The uniforms, the normal and the rows were worked out from the
/// algorithms in Python; the rest record what was first released.
#[test]
fn streams_are_pinned_to_seed_size_and_replication() {
    let first = |text, (seed, size, replication)| draw(text, 1, Random::new(seed, size, replication))[0];
    let uniforms = [(1, 50, 1), (2, 50, 1), (1, 51, 1), (1, 50, 2)].map(|key| first("uniform()", key));
    assert_eq!(uniforms, [0.16088328902111304, 0.524601399948852, 0.30676859281977287, 0.7424579383294007]);
    assert!((first("normal()", (1, 50, 1)) - 0.277940536820806).abs() < 1e-14);
    assert_eq!(Random::new(1, 50, 1).rows(4, 1000), [160, 869, 689, 16]);
    let others = ["student(5)", "chisq(0.5)", "exponential()", "binomial(500, 0.4)", "poisson(3)", "poisson(300)"];
    let released = [0.40167422714047535, 0.5461247152445882, 1.82707608978643, 202.0, 1.0, 298.0];
    assert_eq!(others.map(|text| first(text, (1, 50, 1))), released);
}
