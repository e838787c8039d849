//! `{estimates}`, on files that R wrote (`tests/fixtures/estimates/make.R`).

use proptest::prelude::*;
use serde_json::json;

use super::{compute, estimate, fence, names, regress, term};
use crate::harness::{Project, assert_close, text_of};

const LINEAR: &str = "file: linear.csv\ncovariance: linear_vcov.csv\nstats: linear_stats.csv\ny: log(wage)";
const OURS: &str =
    "formula: log(wage) ~ education * gender + factor(union) + poly(age, 2) + I(2 * education)\nse: classical";

fn project(keys: &str, blocks: &str) -> Project {
    let chapter = fence("data d", "file: CPS1985.csv") + &fence("estimates e", keys) + blocks;
    Project::copy_of("tests/fixtures/estimates").data("CPS1985.csv").file("chapter.md", chapter)
}

fn typed(rows: &str, keys: &str, blocks: &str) -> Project {
    Project::chapter(&(fence("estimates e", &format!("file: e.csv\n{keys}")) + blocks)).file("e.csv", rows)
}

#[test]
fn a_model_from_r_is_the_one_that_we_fit() {
    let of = |model: &str| {
        [
            format!("{model}[education] + {model}[gender:education]"),
            format!("pvalue(test({model}[poly(age, 2)] == 0))"),
            format!("high(exp({model}[gender]), 0.9)"),
        ]
    };
    let names_of_values = ["e1", "e2", "e3", "m1", "m2", "m3"];
    let expressions = [of("e"), of("m")].concat();
    let values = compute(&Vec::from_iter(names_of_values.into_iter().zip(expressions.iter().map(String::as_str))));
    let results = project(LINEAR, &(regress(OURS) + &values)).results();
    let (read, fitted) = (&results["models"]["e"], &results["models"]["m"]);
    assert_eq!((names(read), &read["dropped"]), (names(fitted), &json!(["I(2 * education)"])));
    for name in names(fitted) {
        for key in ["estimate", "se", "p", "low", "high"] {
            assert_close(&term(read, name)[key], term(fitted, name)[key].as_f64().unwrap(), 1e-8);
        }
    }
    for key in ["nobs", "r2", "adj_r2", "sigma", "df"] {
        assert_close(&read[key], fitted[key].as_f64().unwrap(), 1e-10);
    }
    for (one, other) in [("e1", "m1"), ("e2", "m2"), ("e3", "m3")] {
        assert_close(&results["values"][one]["value"], results["values"][other]["value"].as_f64().unwrap(), 1e-8);
    }
    assert_close(&results["values"]["e1"]["se"], results["values"]["m1"]["se"].as_f64().unwrap(), 1e-8);
    assert_eq!((&read["file"], &read["data"]), (&json!("linear.csv"), &json!(null)));
}

#[test]
fn it_shares_a_tables_rows_and_says_that_it_was_read() {
    let blocks = regress(OURS)
        + &fence("table", "models: [e, m]\nbelow: none\ndigits: 2")
        + &fence("plot", "kind: coefficients\nmodels: [e, m]");
    let project = project(&format!("{LINEAR}\nshow: none"), &blocks);
    let text = text_of(&project.page());
    for phrase in [
        "Intercept 0.61 0.61 education 0.10 0.10 gender: male 0.68 0.68 union: yes 0.19 0.19",
        "−2.11 −2.11",
        "−0.03 −0.03",
        "Observations 534 534",
        "(1), the estimates were read from linear.csv, and not computed here.",
    ] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

#[test]
fn the_files_own_intervals_and_tests_stand() {
    let values = compute(&[("low", "low(-100 * e[age])"), ("other", "low(e[age], 0.9)")]);
    let results = project("file: logit.csv\nstats: logit_stats.csv", &values).results();
    let model = &results["models"]["e"];
    assert_eq!((&term(model, "age")["low"], &model["df"]), (&json!(0.0107565168420655), &json!(null)));
    assert_close(&results["values"]["low"]["value"], -4.84859432155631, 1e-12);
    assert_close(&results["values"]["other"]["value"], 0.0295784599397951 - 1.644853627 * 0.00960246533613173, 1e-8);
}

#[test]
fn what_the_files_do_not_say_is_not_made_up() {
    let rows = "term,estimate,std.error\n_cons,1,0.5\nx,2,0.25\nsd,3,\n";
    let results = typed(rows, "", &compute(&[("sum", "e[intercept] + e[x]")])).results();
    let model = &results["models"]["e"];
    assert_eq!(results["values"]["sum"]["value"], 3.0);
    for absent in [&results["values"]["sum"]["se"], &model["nobs"], &model["r2"], &term(model, "sd")["se"]] {
        assert!(absent.is_null(), "{absent}");
    }
    let text = text_of(&typed(rows, "", "").page());
    assert!(text.contains("its files do not give") && !text.contains("Observations"), "{text}");
    for (expression, message) in [
        ("se(e[intercept] + e[x])", "do not give it"),
        ("test(e[intercept] == 0, e[x] == 0)", "do not give it"),
        ("nobs(e)", "`stats` can give it"),
        ("predict(e, x = 1)", "makes no predictions"),
        ("mean(residuals(e))", "makes no predictions"),
    ] {
        typed(rows, "", &compute(&[("v", expression)])).errors().says(message);
    }
    typed(rows, "", &fence("interpret", "model: e")).build("html").succeeds().says("makes no predictions");
    typed(rows, "", &fence("plot", "kind: residuals\nmodels: e")).errors().says("has no rows");
}

#[test]
fn files_that_would_mislead_are_refused() {
    project("odds.csv", "").errors().says("an exponentiated estimate");
    project("file: logit.csv\ncovariance: linear_vcov.csv", "").errors().says("lacks the term `age`");
    typed("term,coef\nx,1\ny,2\n", "", "").errors().says("has no column `estimate`");
    typed("term,estimate\nx,1\nx,2\n", "", "").errors().says("more than one row for `x`");
    typed("term,estimate\nx,1\ny,2\n", "stats: { nob: 3 }", "").errors().says("did you mean `nobs`");
    let with_matrix =
        |matrix: &str| typed("term,estimate,se\nx,1,0.1\ny,2,0.2\n", "covariance: v.csv", "").file("v.csv", matrix);
    with_matrix("x,y\n0.04,0\n0,0.04\n").errors().says("the same kind of standard errors");
    with_matrix("x,y\n0.01,0.01\n0,0.04\n").errors().says("is no covariance matrix");
}

#[test]
fn a_files_name_does_not_say_which_estimator_made_it() {
    let block = fence("estimates e", "file: logit_or_probit.csv\nscale: exp\ndigits: 2");
    let project = Project::chapter(&block).file("logit_or_probit.csv", "term,estimate,std.error\nx,1,0.5\nz,2,0.25\n");
    let text = text_of(&project.page());
    assert!(text.contains("2.72") && !text.contains("odds ratios"), "{text}");
    project.write(
        "chapter.md",
        fence("data d", "n: 9") + &regress("formula: I(row() %% 2) ~ 1\nmethod: probit\nscale: exp\nshow: table"),
    );
    project.errors().says("is a probit");
}

#[test]
fn the_lock_and_the_appendix_have_the_file() {
    let project = typed("term,estimate,std.error\nx,1,0.5\nz,2,0.25\n", "", "")
        .file("repgen.toml", "chapters = [\"chapter.md\"]\nprovenance = true");
    project.run(&["lock"]).succeeds();
    project.build("html").succeeds();
    let text = text_of(&project.read("_build/provenance.html"));
    assert!(text.contains("Read from e.csv, and not computed here."), "{text}");
    project.run(&["build", "--locked", "--to", "json"]).succeeds();
    project.write("e.csv", "term,estimate,std.error\nx,1.5,0.5\nz,2,0.25\n");
    project.run(&["build", "--locked", "--to", "json"]).fails().says("1.5");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_name_keeps_its_estimate(terms in proptest::collection::btree_set("t[a1():\\[\\]`|é .^]{0,7}[a)]", 2..30)) {
        let rows: String = terms.iter().zip(1..).map(|(name, row)| format!("\"{name}\",{row}.25,0.5\n")).collect();
        let model = &typed(&format!("term,estimate,std.error\n{rows}"), "", "").results()["models"]["e"];
        for (name, row) in terms.iter().zip(1..) {
            prop_assert_eq!(estimate(model, name), f64::from(row) + 0.25);
        }
    }
}
