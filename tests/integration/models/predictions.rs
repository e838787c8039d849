//! Predictions with absorbed effects, and averages of estimates over rows.

use super::{compute, on_file, on_rows, regress};
use crate::harness::assert_close;

/// R 4.5: `glm`, with the delta method written out.
#[test]
fn average_differences_and_slopes_of_a_logit_keep_their_standard_errors() {
    let values = compute(&[
        ("difference", "mean(predict(m, d, kidslt6 = 1) - predict(m, d, kidslt6 = 0))"),
        ("slope", "m[educ] * mean(fitted(m) * (1 - fitted(m)))"),
        ("by_hand", "sum(plogis(m[intercept] + m[educ] * educ + m[kidslt6] * kidslt6)) / nobs(m)"),
        ("share", "mean(predict(m))"),
    ]);
    let model = regress("formula: inlf ~ educ + kidslt6\nmethod: logit\nse: classical");
    let values = &on_file("mroz.csv", &(model + &values)).results()["values"];
    for (name, value, se) in [("difference", -0.235464174483, 0.03612237436), ("slope", 0.04685543373, 0.0074561122)] {
        assert_close(&values[name]["value"], value, 1e-8);
        assert_close(&values[name]["se"], se, 1e-6);
    }
    assert_close(&values["by_hand"]["se"], values["share"]["se"].as_f64().unwrap(), 1e-10);
}

#[test]
fn a_standard_error_is_whole_or_absent_whatever_route_the_coefficients_take() {
    let equal = [
        ("mean(m[x] + m[x:z] * z)", "m[x] + m[x:z] * mean(z)"),
        ("m[x] + weighted.mean(m[x:z] * z, x)", "m[x] + m[x:z] * weighted.mean(z, x)"),
        ("mean((m[x] - z * m[x:z])[z > 2])", "m[x] - m[x:z] * mean(z[z > 2])"),
        ("m[x] + ifelse(has(m, x:z), m[x:z], 0)", "m[x] + m[x:z]"),
        ("mean(c(m[x], m[z]))", "(m[x] + m[z]) / 2"),
        ("predict(m, x = c(1, 2), z = 1)[2]", "predict(m, x = 2, z = 1)"),
        ("m[x] * round(m[x] / m[x])", "m[x]"),
    ];
    let absent = ["m[x] + max(m[z], m[x:z])", "pnorm(m[x], m[z])", "mean((y - fitted(m))^2)", "mean(residuals(m)^2)"];
    let all = equal.iter().flat_map(|(a, b)| [*a, *b]).chain(absent);
    let lines: String = all.enumerate().map(|(place, text)| format!("\n  v{place}: {text}")).collect();
    let blocks = regress("formula: y ~ x * z") + &super::fence("compute", &format!("values:{lines}"));
    let results = on_rows("y,x,z 2,1,3 5,3,1 4,2,2 9,7,5 3,4,4 8,5,1 1,2,NA 6,6,2 7,1,1 2,3,6", &blocks).results();
    let se = |place: usize| &results["values"][format!("v{place}")]["se"];
    (0..equal.len()).for_each(|pair| assert_close(se(2 * pair), se(2 * pair + 1).as_f64().unwrap(), 1e-10));
    assert!((0..absent.len()).all(|place| se(2 * equal.len() + place).is_null()));
}

/// fixest 0.14.2.
#[test]
fn a_prediction_adds_the_effects_of_the_groups_that_it_names() {
    let models = regress(
        "models:
  a: { formula: fatal ~ beertax | state + year, subset: !(state == \"al\" & year == 1988) }
  p: { formula: fatal ~ beertax + offset(log(pop)) | state, method: poisson }",
    );
    let values = compute(&[
        ("unseen", "predict(a, beertax = 1, state = \"al\", year = 1988)"),
        ("count", "predict(p, beertax = 1, state = \"ny\", pop = 1e6)"),
        ("gap", "max(abs(predict(a, d) - fitted(a)))"),
    ]);
    let values = &on_file("Fatalities.csv", &(models + &values)).results()["values"];
    assert_close(&values["unseen"]["value"], 1217.85915551, 1e-7);
    assert_close(&values["count"]["value"], 87.0906775314, 1e-7);
    assert!(values["unseen"]["se"].is_null() && values["gap"]["value"].as_f64().unwrap() < 1e-8);
}

#[test]
fn effects_that_the_sample_does_not_determine_give_no_prediction() {
    let rows = "y,x,g,t,k 1,1,a,1,0 4,2,a,2,0 2,4,b,1,1 7,3,b,2,1 3,1,c,3,0 9,5,c,4,0 4,2,e,3,1 5,7,e,4,1";
    let project = |formula: &str, at: &str| {
        on_rows(
            rows,
            &(regress(&format!("formula: {formula}")) + &compute(&[("p", &format!("predict(m, x = 1, {at})"))])),
        )
    };
    project("y ~ x | g + t", "g = \"a\", t = 3").errors().says("no estimate of the fixed effects");
    project("y ~ x | g", "g = \"z\"").errors().says("no estimate of the fixed effects");
    project("y ~ x | g + t", "t = 1").errors().says("needs a value for `g`");
    project("y ~ x + k | g", "g = \"b\", k = 0").errors().says("cannot predict");
    let [with, without] = ["y ~ x + k | g", "y ~ x + g"].map(|it| project(it, "g = \"b\", k = 1").results());
    assert_close(&with["values"]["p"]["value"], without["values"]["p"]["value"].as_f64().unwrap(), 1e-10);
}
