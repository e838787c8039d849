//! `{terms}`, pickers, runs of columns and ranges of lags. Each must give what its terms give when typed in full.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{assert_one_error, compute, estimate, fence, names, on_file, on_rows, regress};
use crate::harness::{Project, assert_close, text_of};

const LISTS: &str = "people: age + gender\nplaces: [region, sector]\ncontrols: people + log(education + 1) + places";
const ROWS: &str =
    "y,x1,z,x2,x3,w1,v,w3,g 1,1,4,0,2,3,1,2,a 3,2,1,1,1,5,0,7,a 2,3,0,1,5,2,2,1,a 7,5,2,0,1,8,3,3,b 4,4,7,2,2,1,9,0,b";

fn workers(blocks: &str) -> Project {
    on_file("CPS1985.csv", &(fence("terms", LISTS) + blocks))
}

#[track_caller]
fn assert_same(pairs: &[(&str, &str)]) {
    let lines = pairs.iter().enumerate().map(|(at, (short, full))| format!("\n  s{at}: {short}\n  f{at}: {full}"));
    let models = &workers(&regress(&format!("models:{}", lines.collect::<String>()))).results()["models"];
    for (at, pair) in pairs.iter().enumerate() {
        assert!(!names(&models[format!("s{at}")]).is_empty());
        assert_eq!(models[format!("s{at}")]["terms"], models[format!("f{at}")]["terms"], "{pair:?}");
    }
}

#[test]
fn a_list_stands_for_its_terms_in_every_part_of_a_formula() {
    assert_same(&[
        ("wage ~ union + controls", "wage ~ union + age + gender + log(education + 1) + region + sector"),
        ("wage ~ union * people", "wage ~ union * (age + gender)"),
        ("wage ~ controls - people", "wage ~ log(education + 1) + region + sector"),
        ("wage ~ people^2", "wage ~ age * gender"),
        ("wage ~ age | places", "wage ~ age | region + sector"),
        ("wage ~ age | education ~ places", "wage ~ age | education ~ region + sector"),
        ("wage ~ starts_with(\"e\") - ethnicity", "wage ~ education + experience"),
        ("wage ~ ends_with(\"ion\", \"age\") - wage", "wage ~ education + age + region + occupation + union"),
        ("wage ~ matches(\"^(age|g.*r)$\")", "wage ~ age + gender"),
        ("wage ~ age..gender", "wage ~ age + ethnicity + region + gender"),
    ]);
}

#[test]
fn a_run_is_of_numbered_names_only_when_all_exist() {
    let models = &on_rows(ROWS, &regress("models:\n  x: y ~ x1..x3\n  w: y ~ w1..w3")).results()["models"];
    assert_eq!(names(&models["x"]), ["(Intercept)", "x1", "x2", "x3"]);
    assert_eq!(names(&models["w"]), ["(Intercept)", "w1", "v", "w3"]);
}

#[test]
fn one_wrong_name_is_one_error() {
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ x1..x121")), "has no column `x121`");
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ u1..u121")), "has no column `u1`");
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ starts_with(\"X\")")), "letter case counts");
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ matches(\"(x\")")), "not a regular expression");
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ starts_with(x)")), "by text in quotes");
    assert_one_error(on_rows(ROWS, &regress("formula: y ~ lag(x1, 0:1e5)")), "numbers of periods");
}

#[test]
fn lists_that_cannot_be_used_are_errors() {
    let with = |lists: &str, formula: &str| on_rows(ROWS, &(fence("terms", lists) + &regress(formula)));
    assert_one_error(with("a: x1 + b\nb: x2 + a", "formula: y ~ a"), "needs itself: a → b → a");
    assert_one_error(with("a: x1 +", "formula: y ~ a"), "chapter.md:6");
    assert_one_error(with("a: x1 + zz", "formula: y ~ a"), "in the list `a`");
    assert_one_error(with("z: x1 + x2", "formula: y ~ z"), "both a list of terms and a column");
    assert_one_error(with("a: x1 + x2", "formula: y ~ log(a)"), "found the list of terms `a`");
    assert_one_error(with("a: x1 + x2", "formula: a ~ z"), "a model has one regressand");
    assert_one_error(with("a: x1 | g", "formula: y ~ a"), "a list holds terms alone");
    let doubling: String = (0..40).map(|at| format!("l{at}: l{0} + l{0}\n", at + 1)).collect();
    assert_one_error(with(&(doubling + "l40: x1"), "formula: y ~ l0"), "more than 5000 names");
    on_rows(ROWS, &(compute(&[("a", "x1 + x2")]) + &regress("formula: y ~ a"))).errors().says("in a `{terms}` block");
}

/// R: `lm` of the change in the real price on 19 shifted copies of `fdd`.
#[test]
fn a_range_of_lags_is_a_term_for_each() {
    let blocks = regress("formula: 100 * diff(log(price / ppi)) ~ lag(fdd, 0:18, time = t)");
    let model = &on_file("FrozenJuice.csv", &blocks).results()["models"]["m"];
    assert_eq!((names(model).len(), &model["nobs"]), (20, &json!(594)));
    assert_close(&json!(estimate(model, "lag(fdd, 0, time = t)")), 0.50766079958965, 1e-9);
    assert_close(&json!(estimate(model, "lag(fdd, 18, time = t)")), 0.00306570356057, 1e-9);
}

#[test]
fn a_list_serves_tests_and_has() {
    let values = compute(&[
        ("short", "pvalue(test(m[people] == 0))"),
        ("full", "pvalue(test(m[age] == 0, m[gender] == 0))"),
        ("all", "has(m, people, places)"),
        ("some", "has(m, controls)"),
    ]);
    let values = &workers(&(regress("formula: wage ~ people | places") + &values)).results()["values"];
    assert_eq!(values["short"], values["full"]);
    assert_eq!((&values["all"]["value"], &values["some"]["value"]), (&json!(true), &json!(false)));
}

#[test]
fn a_hidden_list_is_one_row() {
    let keys = "show: table\nbelow: none\nstats: none\nmodels:\n  a: wage ~ union\n  b: wage ~ union + people
  c: wage ~ union + controls + married\n";
    let page = |more: &str| text_of(&workers(&regress(&format!("{keys}{more}"))).page());
    let text = page("keep: union\nrename: { controls: All controls }");
    assert!(text.contains("people No Yes Yes All controls No No Yes") && !text.contains("places"), "{text}");
    assert!(text.contains("Also included, but not shown: married in (3)."), "{text}");
    let text = page("keep: [people]");
    assert!(text.contains("gender: male") && text.contains("places No No Yes") && !text.contains("controls"), "{text}");
    let text = page("drop: [controls, starts_with(\"mar\")]");
    assert!(text.contains("union: yes") && !text.contains("married: yes") && !text.contains("gender: male"), "{text}");
}

#[test]
fn an_interpretation_names_a_long_list() {
    let text = text_of(&workers(&regress("formula: wage ~ union + controls + married\nshow: interpretation")).page());
    assert!(text.contains("values of the variables in controls"), "{text}");
}

#[test]
fn steps_and_summaries_pick_columns_alike() {
    let steps = "from: d\nsteps:\n  - select: [g, x1..x3, a, ends_with(\"3\"), -matches(\"2\")]";
    let summary = fence("summary", "data: d\nof: [a, starts_with(\"w\")]\nstats: [mean]\ndigits: 1");
    let project = on_rows(ROWS, &[fence("terms a", "sqrt(z) + v"), fence("data e", steps), summary].concat());
    assert_eq!(project.results()["data"]["e"]["columns"], json!(["g", "x1", "x3", "z", "v", "w3"]));
    let text = text_of(&project.page());
    assert!(text.contains("sqrt(z) 1.4 v 3.0 w1 3.8 w3 2.6"), "{text}");
}

#[test]
fn a_list_is_known_in_other_chapters_and_in_simulations() {
    let simulation = |name: &str, terms: &str, tested: &str| {
        let keys = format!(
            "n: 20\nreps: 5\ndraw:\n  x1..x3: normal(0, 1)\n  y: normal(0, 1)\nmodels:\n  fit: y ~ {terms}
record:\n  p: pvalue(test({tested}))"
        );
        fence(&format!("simulate {name}"), &keys)
    };
    let blocks = simulation("a", "xs", "fit[xs] == 0") + &simulation("b", "x1 + x2", "fit[x1] == 0, fit[x2] == 0");
    let project = Project::chapter(&blocks)
        .file("other.md", fence("terms", "xs: x1..x2"))
        .file("repgen.toml", "chapters = [\"chapter.md\", \"other.md\"]");
    let data = &project.results()["data"];
    assert!(data["a"]["means"]["p"].is_f64());
    assert_eq!(data["a"]["means"], data["b"]["means"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_list_is_its_terms_in_brackets(operators in proptest::array::uniform3(prop::sample::select(vec![" + ", " * ", ":", " / "]))) {
        let [first, second, third] = operators;
        let (inner, outer) = (format!("age{first}gender"), |inner: &str| format!("{inner}{second}education"));
        let keys = format!("models:\n  a: wage ~ union{third}outer\n  b: wage ~ union{third}({})", outer(&format!("({inner})")));
        let lists = fence("terms", &format!("inner: {inner}\nouter: {}", outer("inner")));
        let models: Value = on_file("CPS1985.csv", &(lists + &regress(&keys))).results()["models"].take();
        prop_assert!(names(&models["a"]).len() > 1);
        prop_assert_eq!(&models["a"]["terms"], &models["b"]["terms"]);
    }
}
