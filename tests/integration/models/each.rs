//! `each`, `extends`, and results as a data set. Each model must be the one that its keys give when typed in full.

use serde_json::{Value, json};

use super::{compute, estimate, fence, names, on_file, regress, term};
use crate::harness::{Project, assert_close, text_of};

fn workers(blocks: &str) -> Project {
    on_file("CPS1985.csv", blocks)
}

fn fit(keys: &str) -> String {
    fence("regress fit", keys)
}

fn keys_of(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[track_caller]
fn assert_same(models: &Value, one: &str, other: &str) {
    assert!(!names(&models[one]).is_empty());
    assert_eq!((&models[one]["terms"], &models[one]["nobs"]), (&models[other]["terms"], &models[other]["nobs"]));
}

#[track_caller]
fn assert_one_error(blocks: &str, message: &str) {
    super::assert_one_error(workers(blocks), message);
}

#[track_caller]
fn assert_shows(blocks: &str, phrases: &[&str]) {
    let text = text_of(&workers(blocks).page());
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

#[test]
fn each_crosses_its_lists_and_names_the_models() {
    let keys = "each:\n  y: [wage, log(wage)]\n  who: { young: age < 30 | married == \"no\", all: none }
formula: y ~ education\nsubset: who\nshow: none";
    let typed = regress("formula: log(wage) ~ education\nsubset: age < 30 | married == \"no\"");
    let models = &workers(&(fit(keys) + &typed)).results()["models"];
    assert_eq!(keys_of(models), ["fit_wage_young", "fit_wage_all", "fit_log_wage_young", "fit_log_wage_all", "m"]);
    assert_same(models, "fit_log_wage_young", "m");
    assert_eq!(models["fit_wage_all"]["nobs"], 534);
}

#[test]
fn a_value_stands_in_any_key_and_binds_as_a_whole() {
    let keys = "each:
  x: { sum: age + education }
  how: [probit]
  errors: [cluster(occupation)]
  place: [\"south\"]
  k: -1:-1
  wage: [wage / 2]
formula: I(wage > 4) ~ gender:x + I(2 * x)\nmethod: how\nse: errors\nsubset: region == place\nweights: age + k\nshow: none";
    let typed = "formula: I((wage / 2) > 4) ~ gender:(age + education) + I(2 * (age + education))\nmethod: probit
se: cluster(occupation)\nsubset: region == \"south\"\nweights: age - 1";
    let models = &workers(&(fit(keys) + &regress(typed))).results()["models"];
    assert_same(models, "fit_sum_probit_cluster_occupation_south_minus1_wage_2", "m");
}

#[test]
fn entries_take_the_blocks_lists_and_their_own() {
    let keys = "each: { wage: [wage, log(wage)] }\nformula: wage ~ education\nmodels:
  a: { formula: . ~ . + age, se: hc3 }
  b: { extends: a, each: { k: seq(0.1, 0.3, 0.1) }, formula: . ~ . + I(age^k) }";
    let typed = regress("formula: log(wage) ~ education + age + I(age^0.3)\nse: hc3");
    let models = &workers(&(regress(keys) + &typed)).results()["models"];
    assert_eq!(keys_of(models)[..5], ["a_wage", "b_wage_0.1", "b_wage_0.2", "b_wage_0.3", "a_log_wage"]);
    assert_same(models, "b_log_wage_0.3", "m");
}

#[test]
fn each_runs_over_a_list_of_terms_unless_it_is_in_brackets() {
    let lists = fence("terms", "outcomes: log(wage) + years\nyears: [age, education]\npicked: starts_with(\"e\")");
    let blocks = fit("each: { y: outcomes }\nformula: y ~ union") + &regress("each: { x: [years] }\nformula: wage ~ x");
    let models = &workers(&(blocks + &lists)).results()["models"];
    assert_eq!(keys_of(models), ["fit_log_wage", "fit_age", "fit_education", "m_years"]);
    assert_eq!(names(&models["m_years"]), ["(Intercept)", "age", "education"]);
    assert_one_error(&(lists + &fit("each: { y: picked }\nformula: y ~ union")), "cannot come from the data");
}

/// The means are R's.
#[test]
fn a_computed_row_sees_each_models_value() {
    let keys = "each: { y: [wage, age] }\nformula: y ~ gender\nkeep: gender\nbelow: none\ndigits: 1\nstats: none
rows: { Mean: mean(y) }\nlayout: ";
    assert_shows(&fit(&format!("{keys}columns")), &["Mean 9.0 36.8"]);
    assert_shows(&fit(&format!("{keys}rows")), &["gender: male Mean wage 2.1 9.0 age −1.9 36.8"]);
}

#[test]
fn extends_takes_keys_and_data_from_another_chapter() {
    let base = fence("data d", "file: CPS1985.csv\nsubset: age > 25")
        + &fence("regress base", "formula: wage ~ age | sector\nweights: education\nse: hc2\nsubset: union == \"no\"");
    let own = [
        fence("data d", "file: CPS1985.csv"),
        fence("regress more", "extends: base\nformula: . ~ . + gender\nse: classical"),
        fence("regress most", "extends: more\nformula: . ~ . + married\nweights: none"),
        regress("formula: wage ~ age + gender + married | sector\nse: classical\nsubset: union == \"no\" & age > 25"),
    ];
    let project = Project::chapter(&own.concat()).data("CPS1985.csv").file("other.md", base);
    let models = &project.file("repgen.toml", "chapters = [\"chapter.md\", \"other.md\"]").results()["models"];
    assert_same(models, "most", "m");
    assert_ne!(estimate(&models["more"], "age"), estimate(&models["most"], "age"));
}

#[test]
fn a_slip_is_one_error_however_many_models_have_it() {
    assert_one_error(&fit("each: { k: 1:300 }\nformula: wage ~ agee\nsubset: age > k"), "no column `agee`");
    assert_one_error(&fit("each: { y: [wage, wag] }\nformula: y ~ age"), "this is so in `fit_wag`");
    assert_one_error(&fit("each: { y: [wage, age] }\nformula: wage ~ union"), "no key uses `y`");
    assert_one_error(&fit("each: { y: unique(region) }\nformula: y ~ age"), "cannot come from the data");
    assert_one_error(&fit("each: { s: [age < 30, age > 30] }\nformula: wage ~ age\nsubset: s"), "named `fit_age_30`");
    assert_one_error(&fit("each: { a: 1:200, b: 1:200 }\nformula: wage ~ I(a * b)"), "more than the 10000 models");
    assert_one_error(&fit("each: { a: 1:1e15 }\nformula: wage ~ I(a)"), "more than the 10000 models");
    let pair = fit("each: { y: [wage, age] }\nformula: y ~ union\nshow: none");
    assert_one_error(&(pair.clone() + &compute(&[("b", "fit[union]")])), "name one, such as `fit_wage`");
    assert_one_error(&(pair + &regress("extends: fit")), "stands for several models");
    assert_one_error(&(fit("formula: wage ~ agee") + &regress("extends: fit")), "no column `agee`");
    assert_one_error(&(fit("extends: m") + &regress("extends: fit")), "needs itself");
    assert_one_error(&(fit("formula: wage ~ age") + &regress("extends: fot")), "did you mean `fit`");
}

/// The estimates are the differences between the groups' means, from R.
#[test]
fn the_first_list_goes_to_columns_panels_or_rows() {
    let keys = "each:\n  y: [wage, age]\n  who: { South: region == \"south\", All: none }
formula: y ~ gender\nsubset: who\nkeep: gender\nbelow: none\ndigits: 1\nstats: [nobs]\nlayout: ";
    let shows = |layout: &str, phrase: &str| assert_shows(&fit(&format!("{keys}{layout}")), &[phrase]);
    shows("columns", "wage age South All South All (1) (2) (3) (4) gender: male 2.9 2.1 −0.4 −1.9");
    shows("panels", "South All (1) (2) wage gender: male 2.9 2.1 Observations 156 534 age gender: male −0.4 −1.9");
    shows("rows", "gender: male Observations gender: male Observations wage 2.9 156 2.1 534 age −0.4 156 −1.9 534");
}

#[test]
fn a_blocks_name_stands_for_its_models_elsewhere() {
    let blocks = fit("each: { x: [age, education] }\nformula: wage ~ x + union\ntitle: With x\nshow: none")
        + &fence("table", "models: [fit, NA]\nkeep: x\nbelow: none\nrows:\n  Twice: fixed(2 * model[x] / model[x], 0)")
        + &fence("plot", "kind: coefficients\nmodels: fit");
    assert_shows(&blocks, &["With age With education (1) (2) (3) age", "Twice 2 2"]);
}

#[test]
fn results_make_a_data_set() {
    let blocks = [
        fit("each: { from: 20:22, x: [age, education] }\nformula: wage ~ x\nsubset: age >= from\ndata: d\nshow: none"),
        fence("data all", "models: fit"),
        fence("data one", "models: [fit]\nrecord: { slope: \"model[x]\", n: nobs(model) }"),
        fence("data last", "from: all\nsubset: term == \"education\" & from == 22 & x == \"education\""),
    ]
    .concat();
    let values = ["estimate", "se", "p", "low", "high"].map(|name| (name, format!("last${name}")));
    let mut values: Vec<(&str, &str)> = values.iter().map(|(name, expr)| (*name, expr.as_str())).collect();
    values.extend([("slopes", "one$slope"), ("counts", "one$n")]);
    let results = workers(&(blocks + &compute(&values))).results();
    let columns = ["model", "term", "estimate", "se", "p", "low", "high", "from", "x"];
    assert_eq!(results["data"]["all"], json!({ "rows": 12, "columns": columns }));
    assert_eq!(results["data"]["one"], json!({ "rows": 6, "columns": ["model", "slope", "n", "from", "x"] }));
    let model = &results["models"]["fit_22_education"];
    for name in ["estimate", "se", "p", "low", "high"] {
        assert_eq!(results["values"][name]["value"], term(model, "education")[name]);
    }
    assert_close(&results["values"]["slopes"]["value"][5], estimate(model, "education"), 1e-15);
    assert_eq!(results["values"]["counts"]["value"][5], json!(model["nobs"].as_f64()));
}

#[test]
fn a_data_set_of_results_is_not_the_chapters_data() {
    let results = workers(&(regress("formula: wage ~ age") + &fence("data r", "models: m"))).results();
    assert_eq!((&results["models"]["m"]["data"], &results["data"]["r"]["rows"]), (&json!("d"), &json!(2)));
    assert_one_error(&fence("data r", "n: 1\nrecord: { a: 1 }"), "`record` needs `models`");
    let clash = regress("formula: wage ~ age") + &fence("data r", "models: m\nrecord: { model: 1 }");
    assert_one_error(&clash, "two columns named `model`");
}
