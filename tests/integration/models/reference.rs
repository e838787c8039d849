//! R's answers: `lm` with sandwich, and fixest.

use std::fs;

use serde_json::Value;

use super::{fence, keys_in, names};
use crate::harness::{Project, repository};

#[test]
fn the_reference_models_match_r() {
    assert_eq!(check_cases("tests/data/models.json"), 49);
}

#[test]
fn unusual_formulas_match_r() {
    assert!(check_cases("tests/fixtures/models/formulas.json") > 70);
}

/// Builds all the cases as one chapter, and counts them.
fn check_cases(path: &str) -> usize {
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(repository().join(path)).unwrap()).unwrap();
    let mut files: Vec<&str> = cases.iter().map(|case| case["data"].as_str().unwrap()).collect();
    files.sort();
    files.dedup();
    let data = files.iter().map(|file| fence(&format!("data {}", stem(file)), &format!("file: {file}")));
    let source: String = data.chain(cases.iter().enumerate().map(|(number, case)| block(number, case))).collect();
    let results = files.iter().fold(Project::chapter(&source), |project, file| project.data(file)).results();
    let faults = cases.iter().enumerate().flat_map(|(number, case)| {
        let has_instruments = case["block"]["formula"].as_str().unwrap().matches('~').count() > 1;
        let faults = differences(&results["models"][format!("m{number}")], &case["expect"], has_instruments);
        faults.into_iter().map(move |fault| format!("{}: {fault}", case["block"]))
    });
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
    cases.len()
}

fn stem(file: &str) -> &str {
    file.trim_end_matches(".csv")
}

fn block(number: usize, case: &Value) -> String {
    let own = keys_in(&case["block"]).replace('\n', "\n    ");
    let base = case["base"].as_str().map_or(String::new(), |base| format!("formula: {base}\n"));
    fence(
        "regress",
        &format!("data: {}\nshow: none\n{base}models:\n  m{number}:\n    {own}", stem(case["data"].as_str().unwrap())),
    )
}

fn differences(model: &Value, expected: &Value, has_instruments: bool) -> Vec<String> {
    let is_lm = expected["oracle"] == "lm";
    let tolerance = if is_lm { 1e-8 } else { 1e-5 };
    let (mut found, mut wanted) = (names(model), names(expected));
    if !is_lm {
        found.sort();
        wanted.sort();
    }
    if (&found, &model["nobs"], &model["dropped"]) != (&wanted, &expected["nobs"], &expected["dropped"]) {
        let facts = |model: &Value| format!("{:?}, {} rows, dropped {}", names(model), model["nobs"], model["dropped"]);
        return vec![format!("{}; expected {}", facts(model), facts(expected))];
    }
    let mut faults = Vec::new();
    // R has no within R² like ours with instruments.
    let is_unchecked = |key: &&str| model[key].is_number() && !expected[key].is_number() && !has_instruments;
    faults.extend(["within_r2", "pseudo_r2"].into_iter().filter(is_unchecked).map(|key| format!("no reference {key}")));
    let mut compare = |ours: &Value, theirs: &Value, key: &str, relative: f64, floor: f64| {
        let Some(wanted) = theirs[key].as_f64() else { return };
        if !ours[key].as_f64().is_some_and(|found| (found - wanted).abs() <= relative * wanted.abs() + floor) {
            faults.push(format!("{key} of {} is {}, not {wanted}", theirs["name"], ours[key]));
        }
    };
    for key in ["r2", "adj_r2", "within_r2", "pseudo_r2"] {
        compare(model, expected, key, tolerance, 0.0);
    }
    for name in wanted {
        let (ours, theirs) = (super::term(model, name), super::term(expected, name));
        let se = theirs["se"].as_f64().unwrap();
        // An estimate that is zero but for rounding has no relative error to speak of.
        compare(ours, theirs, "estimate", tolerance, 1e-12 * se);
        compare(ours, theirs, "se", tolerance, 0.0);
        compare(ours, theirs, "low", tolerance, 2.0 * tolerance * se);
        compare(ours, theirs, "high", tolerance, 2.0 * tolerance * se);
        // A far tail magnifies the error in t by about t².
        compare(ours, theirs, "p", 1e3 * tolerance, 1e-300);
    }
    faults
}
