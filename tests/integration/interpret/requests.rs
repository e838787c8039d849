//! `variables`, `at` and `compare`.

use serde_json::Value;

use super::{assert_says, codebook, differences, project, statements_of, words};
use crate::harness::{Project, assert_close};

fn asked(file: &str, formula: &str, keys: &str) -> Project {
    let blocks =
        format!("```{{regress m}}\nformula: {formula}\nshow: none\n```\n\n```{{interpret}}\nmodel: m\n{keys}\n```\n");
    project(file, &codebook(file).unwrap(), &blocks)
}

/// The statements, and the coefficients.
fn answer(file: &str, formula: &str, keys: &str) -> (Vec<Value>, Vec<f64>) {
    let results = asked(file, formula, keys).results();
    let terms = results["models"]["m"]["terms"].as_array().unwrap();
    (statements_of(&results, "m"), terms.iter().map(|term| term["estimate"].as_f64().unwrap()).collect())
}

#[test]
fn variables_picks_what_is_said() {
    let (said, _) = answer("TeachingRatings.csv", "course_eval ~ .", "variables: [nnenglish, Beauty]");
    let spoken: Vec<&Value> = said.iter().map(|statement| &statement["variable"]).collect();
    assert_eq!(spoken, ["nnenglish", "beauty"]);
    let (said, _) = answer("card.csv", "lwage ~ educ + exper + expersq", "variables: expersq");
    assert_eq!(differences(&said, "exper").len(), 3);
}

#[test]
fn at_sets_the_other_variable_and_the_start() {
    let (said, b) =
        answer("TeachingRatings.csv", "course_eval ~ beauty * age", "variables: beauty\nat: { age: [40, 50] }");
    for (difference, age) in differences(&said, "beauty").into_iter().zip([40.0, 50.0]) {
        assert_close(&difference["estimate"], b[1] + b[3] * age, 1e-9);
    }
    assert_eq!(differences(&said, "beauty").len(), 2);
    let (said, _) = answer("mcas.csv", "totsc4 ~ percap + I(percap^2)", "at: { percap: [15, 25] }");
    assert_says(
        &said,
        "an income of 16,000 dollars have a predicted test score about 3.0 points higher than those with 15,000",
    );
    assert_says(&said, "1.4 points higher at 26,000 dollars than at 25,000");
}

#[test]
fn at_takes_level_names_and_expressions() {
    let (said, b) =
        answer("TeachingRatings.csv", "course_eval ~ female + age", "at: { female: female, age: mean(age) }");
    assert_close(&said[0]["estimate"], b[0] + b[1] + b[2] * 48.365_010_8, 1e-8);
}

#[test]
fn compare_gives_just_that_difference() {
    let keys = "compare:\n  from: { gender: male, education: 12 }\n  to: { gender: female, education: 16 }";
    let (said, b) = answer("CPS1985.csv", "wage ~ education + gender + age", keys);
    assert_eq!(said.len(), 1, "{}", words(&said));
    assert_close(&said[0]["estimate"], 4.0 * b[1] - b[2], 1e-9);
    assert_says(&said, "women with education of 16 years");
}

#[test]
fn an_authors_values_may_leave_the_data_with_a_note() {
    let (said, _) = answer("TeachingRatings.csv", "course_eval ~ age", "at: { age: 100 }");
    assert_says(&said, "beyond the data");
    let (said, _) = answer("card.csv", "wage ~ momdad14 + sinmom14", "at: { momdad14: 1, sinmom14: 1 }");
    assert_says(&said, "No man in the sample has this combination");
    let (said, _) = answer("card.csv", "wage ~ momdad14 + sinmom14", "at: { sinmom14: 1 }");
    assert_eq!(said[0]["profiles"][0]["at"]["momdad14"], 0);
}

#[test]
fn subset_chooses_the_typical_values() {
    let (said, _) = answer("TeachingRatings.csv", "course_eval ~ age", "subset: age > 60");
    assert!(said[0]["profiles"][0]["at"]["age"].as_f64().unwrap() > 60.0);
}

#[test]
fn slips_are_errors_that_say_what_to_do() {
    let formula = "lwage ~ log(educ) + exper + expersq + factor(married) | smsa";
    for (keys, message) in [
        ("variables: [edcu]", "did you mean `educ`?"),
        ("at: { expersq: 100 }", "name `exper` instead"),
        ("at: { smsa: 1 }", "`smsa` is a fixed effect"),
        ("at: { educ: -1 }", "no prediction where `educ` is -1"),
        ("at: { married: 9 }", "no prediction where `married` is 9"),
        ("at: { exper: age }", "must be a single value"),
        ("at: { exper: [] }", "needs a value"),
        ("compare: { from: { exper: 1 } }", "`to`"),
        ("compare: { from: { exper: 1 }, to: { exper: 1 } }", "describe the same group"),
        ("compare: { from: { exper: [1, 2] }, to: { exper: 3 } }", "one value for each variable"),
    ] {
        asked("card.csv", formula, keys).build("json").fails().says(message).says("chapter.md:");
    }
    asked("card.csv", formula, "variables: edcu\nat: { epxer: 1 }")
        .build("json")
        .fails()
        .says("`educ`?")
        .says("`exper`?");
    asked("CPS1985.csv", "wage ~ sector", "at: { sector: manufactoring }")
        .build("json")
        .fails()
        .says("`manufacturing`?");
}
