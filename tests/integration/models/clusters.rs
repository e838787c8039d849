//! Estimates that rest on one cluster, or on a few.

use serde_json::Value;

use super::{compute, fence, on_rows, regress, term};
use crate::estimation::sample::Draws;
use crate::harness::{Project, text_of};

/// Forty states over six years. The first `treated` have a law from the fourth year on, and the outcome is noise.
fn states(treated: usize, blocks: &str) -> Project {
    let noise = Draws::new(1).columns(240, 3);
    let row = |row: usize| {
        let (state, year) = (row / 6 + 1, row % 6 + 1);
        let (is_treated, y, x) = (state <= treated, (noise[0][row] + 1.0) / 3.0, noise[1][row]);
        let law = u8::from(is_treated && year > 3);
        format!(" {state},{year},{},{law},{y},{x},{}", u8::from(is_treated), f64::from(law) * 4.0 + noise[2][row])
    };
    on_rows(&format!("state,year,treated,law,y,x,d{}", (0..240).map(row).collect::<String>()), blocks)
}

fn has_error(model: &Value, name: &str) -> bool {
    let present = ["se", "p", "low", "high"].map(|key| term(model, name)[key].is_number());
    assert!(present == [true; 4] || present == [false; 4]);
    present[0]
}

#[test]
fn one_treated_cluster_has_no_clustered_error() {
    let keys = "formula: y ~ law + x | state + year\nse: cluster(state)\nstars: true\nshow: table\nmodels:
  absorbed: {}
  dummies: y ~ law + x + factor(state) + factor(year)
  pooled: y ~ law + x
  two_way: { se: \"cluster(year, state)\" }
  weighted: { weights: state }
  poisson: { method: poisson }
  probit: { method: probit }
  instrumented: y ~ x | state + year | d ~ law";
    let project = states(1, &regress(keys));
    let results = project.results();
    for (name, model) in results["models"].as_object().unwrap() {
        assert!(!has_error(model, if name == "instrumented" { "d" } else { "law" }), "{name}");
        assert!(has_error(model, "x") || name == "instrumented", "{name}");
    }
    assert!(text_of(&project.page()).contains("rest on a single cluster (state = 1) have no clustered standard error"));
}

#[test]
fn a_lone_cluster_is_found_however_little_of_any_column_it_holds() {
    // The first state has nearly all the weight, so the year effects, and not `law`, lie in it.
    let keys = "se: cluster(state)\nweights: ifelse(state == 1, 1e4, 1)\nmodels:
  absorbed: y ~ law + x | state + year
  dummies: y ~ factor(year) + law + x | state
  control: y ~ I((year > 3) - law) + x | state + year";
    let results = states(1, &regress(keys)).results();
    for (name, model) in results["models"].as_object().unwrap() {
        assert!(!has_error(model, if name == "control" { "I((year > 3) - law)" } else { "law" }), "{name}");
    }
    // Here `law` is the difference of two columns that are spread over all states.
    let keys = "formula: y ~ x + I(x + law / 100) + factor(state %% 5):year | state + year\nse: cluster(state)";
    for treated in [1, 2] {
        let results = states(treated, &regress(keys)).results();
        assert_eq!(has_error(&results["models"]["m"], "x"), treated == 2);
    }
}

#[test]
fn contrasts_predictions_and_tests_follow_the_same_rule() {
    let model = regress("formula: y ~ 0 + factor(treated) + x\nse: cluster(state)");
    let values = compute(&[
        ("control", "predict(m, treated = 0, x = 1)"),
        ("lone", "predict(m, treated = 1, x = 1)"),
        ("slope", "predict(m, treated = 1, x = 1) - predict(m, treated = 1, x = 0)"),
        ("gap", "predict(m, treated = 1, x = 1) - predict(m, treated = 0, x = 1)"),
    ]);
    let values = &states(1, &(model.clone() + &values)).results()["values"];
    assert_eq!(["control", "lone", "slope", "gap"].map(|it| values[it]["se"].is_number()), [true, false, true, false]);
    let test = compute(&[("joint", "test(m[factor(treated)] == 0)")]);
    states(1, &(model + &test)).errors().says("rests on a single cluster (state = 1)");
}

#[test]
fn prose_gives_no_interval_for_one_treated_cluster() {
    let block = fence("regress m", "formula: y ~ treated\nse: cluster(state)\nshow: interpretation");
    let [lone, many] = [1, 20].map(|treated| text_of(&states(treated, &block).page()).contains("95% interval"));
    assert_eq!((lone, many), (false, true));
}

#[test]
fn two_clusters_give_a_difference_in_differences_no_errors() {
    let keys = "formula: y ~ treated * I(year > 3)\nse: cluster(state)\nsubset: state <= 2";
    let results = states(1, &regress(keys)).results();
    let terms = results["models"]["m"]["terms"].as_array().unwrap();
    assert_eq!(terms.iter().filter(|term| term["se"].is_null() && term["p"].is_null()).count(), 4);
}

#[test]
fn a_few_treated_clusters_draw_a_warning_with_their_effective_number() {
    let block = regress("formula: y ~ law | state + year\nse: cluster(state)");
    // With T of G treated, it is 1 / ((1 − T/G)² / T + (T/G)² / (G − T)).
    for (treated, effective) in [(2, "2.2"), (3, "3.5"), (38, "2.2")] {
        states(treated, &block).build("json").succeeds().says(&format!("their effective number is {effective}"));
    }
    for treated in [8, 20] {
        assert!(!states(treated, &block).build("json").succeeds().stderr.contains("warning"));
    }
}
