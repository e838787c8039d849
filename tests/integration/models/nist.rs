//! NIST's certified least-squares problems.

use std::fs;

use super::{on_file, regress};
use crate::harness::repository;

fn polynomial(degree: usize) -> String {
    (2..=degree).fold("y ~ x".into(), |formula, power| format!("{formula} + I(x^{power})"))
}

/// The fewest correct digits among a problem's coefficients.
fn correct_digits(problem: &str, formula: &str) -> f64 {
    let block = regress(&format!("formula: {formula}\nse: classical\ntolerance: 1e-12"));
    let results = on_file(&format!("nist/{problem}.csv"), &block).results();
    let certified = fs::read_to_string(repository().join("tests/data/nist/certified.csv")).unwrap();
    let lines = certified.lines().filter(|line| line.starts_with(&format!("{problem},B")));
    let certified: Vec<f64> = lines.map(|line| line.split(',').nth(2).unwrap().parse().unwrap()).collect();
    let terms = results["models"]["m"]["terms"].as_array().unwrap();
    assert_eq!(terms.len(), certified.len(), "{problem}");
    let errors =
        terms.iter().zip(certified).map(|(term, value)| (term["estimate"].as_f64().unwrap() / value - 1.0).abs());
    -errors.fold(0.0, f64::max).log10()
}

#[test]
fn coefficients_have_twelve_correct_digits() {
    let others = [("Longley", "y ~ ."), ("NoInt1", "y ~ 0 + x"), ("NoInt2", "y ~ x - 1"), ("Norris", "y ~ x")];
    let others = others.map(|(problem, formula)| (problem.to_owned(), formula.to_owned()));
    let wampler = (1..=5).map(|number| (format!("Wampler{number}"), polynomial(5)));
    for (problem, formula) in others.into_iter().chain(wampler).chain([("Pontius".into(), polynomial(2))]) {
        let digits = correct_digits(&problem, &formula);
        assert!(digits >= 12.0, "{problem} has {digits} correct digits");
    }
}

#[test]
fn filip_has_seven_correct_digits() {
    let digits = correct_digits("Filip", &polynomial(10));
    assert!(digits >= 7.0, "{digits}");
}
