//! The negative binomial, quantile regression and ordered models.

use std::fs;

use serde_json::Value;

use super::{compute, estimate, fence, keys_in, names, on_file, on_rows, regress, term};
use crate::harness::{Project, assert_close, repository, text_of};

#[test]
fn estimates_and_errors_match_r() {
    let answers = fs::read(repository().join("tests/fixtures/models/outcomes.json")).unwrap();
    let cases: Vec<Value> = serde_json::from_slice(&answers).unwrap();
    let mut faults = Vec::new();
    for case in &cases {
        let keys = keys_in(&case["block"]);
        let measures: Vec<_> = case["measures"].as_object().into_iter().flatten().collect();
        let values: String =
            measures.iter().map(|(name, _)| compute(&[(&format!("its_{name}"), &format!("{name}(m)"))])).collect();
        let results = on_file(case["data"].as_str().unwrap(), &(regress(&keys) + &values)).results();
        let (model, tolerance) = (&results["models"]["m"], case["tolerance"].as_f64().unwrap());
        assert_eq!(names(model), names(case), "{keys:?}");
        let mut compare = |what: &str, ours: &Value, theirs: &Value, floor: f64| {
            let Some(wanted) = theirs.as_f64() else { return };
            if !ours.as_f64().is_some_and(|found| (found - wanted).abs() <= tolerance * wanted.abs().max(floor)) {
                faults.push(format!("{keys:?}: {what} is {ours}, not {wanted}"));
            }
        };
        for name in names(case) {
            let (ours, theirs) = (term(model, name), term(case, name));
            compare(name, &ours["estimate"], &theirs["estimate"], theirs["se"].as_f64().unwrap_or(0.0));
            compare(&format!("the error of {name}"), &ours["se"], &theirs["se"], 0.0);
        }
        for (name, wanted) in measures {
            compare(name, &results["values"][format!("its_{name}")]["value"], wanted, 0.0);
        }
    }
    assert_eq!(faults.join("\n"), "");
    assert!(cases.len() >= 40);
}

/// The share of 1,000 seeded samples whose 95 percent interval holds the truth is from 0.92 to 0.98.
#[track_caller]
fn assert_coverage(draws: &str, keys: &str, truths: &[(&str, f64)]) {
    let covers = |(index, (name, truth)): (usize, &(&str, f64))| {
        format!("\n  covers{index}: low(m[{name}]) <= {truth} & {truth} <= high(m[{name}])")
    };
    let records: String = truths.iter().enumerate().map(covers).collect();
    let body = format!(
        "n: 300\nreps: 1000\ndraw:\n  x: uniform(0, 2)\n  {draws}\n{keys}\nmodels:\n  m: y ~ x\nrecord:{records}"
    );
    let results = Project::chapter(&fence("simulate s", &body)).results();
    for (index, (name, _)) in truths.iter().enumerate() {
        let share = results["data"]["s"]["means"][format!("covers{index}")].as_f64().unwrap();
        assert!((share - 0.95).abs() < 0.03, "{name} is covered in {share} of the samples");
    }
}

#[test]
fn negative_binomial_intervals_cover() {
    // The sum of two exponentials is a gamma with a shape of 2.
    let draws = "y: poisson(exp(1 + 0.5 * x) * -log(uniform(0, 1) * uniform(0, 1)) / 2)";
    assert_coverage(draws, "method: negbin", &[("x", 0.5), ("theta", 2.0)]);
}

#[test]
fn quantile_intervals_cover_with_unequal_variances() {
    let (draws, truth) = ("y: normal(1 + x, 1 + x)", [("x", 1.0 + 0.674_489_75)]);
    assert_coverage(draws, "method: quantile\ntau: 0.75", &truth);
    assert_coverage(draws, "method: quantile\ntau: 0.75\nse: hc1", &truth);
}

#[test]
fn ordered_intervals_cover() {
    let cut = "y: (latent > 0.5) + (latent > 1.5)";
    let truths = [("x", 1.0), ("\"0|1\"", 0.5), ("\"1|2\"", 1.5)];
    assert_coverage(&format!("latent: normal(x, 1)\n  {cut}"), "method: ordered_probit", &truths);
    let logistic = format!("u: uniform(0, 1)\n  latent: x + log(u / (1 - u))\n  {cut}");
    assert_coverage(&logistic, "method: ordered_logit", &truths);
}

#[test]
fn two_ordered_categories_are_a_logit() {
    let models = "formula: inlf ~ educ + age\nse: cluster(unem)\nmodels:\n  a: { method: logit }\n  b: { method: ordered_logit }";
    let results = on_file("mroz.csv", &regress(models)).results();
    let (logit, ordered) = (&results["models"]["a"], &results["models"]["b"]);
    for (own, other, sign) in [("educ", "educ", 1.0), ("0|1", "(Intercept)", -1.0)] {
        assert_close(&term(ordered, own)["estimate"], sign * estimate(logit, other), 1e-8);
        assert_close(&term(ordered, own)["se"], term(logit, other)["se"].as_f64().unwrap(), 1e-7);
    }
}

#[test]
fn an_ordered_model_predicts_the_chance_of_each_category() {
    let model = regress("formula: kidslt6 ~ age\nmethod: ordered_logit");
    let values = compute(&[
        ("highest", "predict(m, age = 30)"),
        ("one", "predict(m, age = 30, kidslt6 = 1)"),
        ("none", "predict(m, age = 30, kidslt6 = 0)"),
        ("its_error", "se(predict(m, age = 30, kidslt6 = 0))"),
        ("by_hand", "se(1 / (1 + exp(30 * m[age] - m[\"0|1\"])))"),
    ]);
    let results = on_file("mroz.csv", &(model + &values)).results();
    let (model, values) = (&results["models"]["m"], &results["values"]);
    let at_most = |cut: &str| 1.0 / (1.0 + (30.0 * estimate(model, "age") - estimate(model, cut)).exp());
    assert_close(&values["highest"]["value"], 1.0 - at_most("2|3"), 1e-9);
    assert_close(&values["one"]["value"], at_most("1|2") - at_most("0|1"), 1e-9);
    assert_close(&values["none"]["value"], at_most("0|1"), 1e-9);
    assert_close(&values["its_error"]["value"], values["by_hand"]["value"].as_f64().unwrap(), 1e-7);
}

#[test]
fn intervals_stay_where_a_dispersion_and_a_chance_lie() {
    let rows = "y,x 0,1 3,2 1,3 6,4 2,1 0,2 1,3 2,5 1,2 0,4";
    let blocks = regress(
        "models:\n  a: { formula: y ~ x, method: negbin }\n  b: { formula: \"pmin(y, 2) ~ x\", method: ordered_logit }",
    ) + &compute(&[("theta", "a[theta]"), ("middle", "predict(b, x = 9, y = 1)")]);
    let values = &on_rows(rows, &blocks).results()["values"];
    for name in ["theta", "middle"] {
        let [value, se, low] = ["value", "se", "low"].map(|key| values[name][key].as_f64().unwrap());
        assert!(value < 1.96 * se && low > 0.0, "{}", values[name]);
    }
    let [value, se] = ["value", "se"].map(|key| values["theta"][key].as_f64().unwrap());
    assert_close(&values["theta"]["high"], value * (1.959_963_985 * se / value).exp(), 1e-7);
}

#[test]
fn an_estimate_that_rests_on_one_cluster_has_no_error() {
    for model in ["nfatal ~ own + unemp | year\nmethod: negbin", "floor(drinkage) ~ own + unemp\nmethod: ordered_logit"]
    {
        let model = model.replace("own", "I(state == \"al\")");
        let results = on_file("Fatalities.csv", &regress(&format!("formula: {model}\nse: cluster(state)"))).results();
        let terms = &results["models"]["m"]["terms"];
        assert!(terms[0]["se"].is_null() && terms[1]["se"].is_number(), "{terms}");
    }
}

#[test]
fn collinear_terms_are_dropped() {
    for method in ["negbin", "quantile", "ordered_probit"] {
        let outcome = if method == "ordered_probit" { "kidslt6" } else { "faminc" };
        let fit = |name: &str, terms: &str| {
            fence(&format!("regress {name}"), &format!("formula: {outcome} ~ {terms}\nmethod: {method}"))
        };
        let results =
            on_file("mroz.csv", &(fit("a", "age + I(50 - age) + huswage") + &fit("b", "age + huswage"))).results();
        let (all, kept) = (&results["models"]["a"], &results["models"]["b"]);
        assert_eq!(all["dropped"].as_array().unwrap().len(), 1);
        assert_close(&term(all, "huswage")["se"], term(kept, "huswage")["se"].as_f64().unwrap(), 1e-7);
    }
}

#[test]
fn what_cannot_be_estimated_is_an_error() {
    const ROWS: &str = "y,x,g,word 1,1,0,low 2,2,0,mid 1,3,0,low 3,4,0,high 2,5,0,mid 2,6,0,mid 3,7,1,high 3,8,1,high";
    for (keys, message) in [
        ("y ~ x\nmethod: negbin", "varies no more than a Poisson count"),
        ("I(y - 2) ~ x\nmethod: negbin", "is negative in 2 rows"),
        ("y ~ x\nmethod: quantile\ntau: 50", "must lie between 0 and 1"),
        ("y ~ x | g\nmethod: quantile", "cannot absorb fixed effects"),
        ("g ~ 1\nmethod: quantile\ntau: 0.2", "need the outcome's density"),
        ("g ~ I(x %% 3)\nmethod: quantile\ntau: 0.1", "need the outcome's density"),
        ("x ~ 1\nmethod: quantile\nse: classical", "has no classical standard errors"),
        ("y ~ x\nse: nid", "is for `method: quantile`"),
        ("y ~ g\nmethod: ordered_logit", "is predicted perfectly by `g`"),
        ("y ~ g\nmethod: ordered_probit", "is predicted perfectly by `g`"),
        ("y ~ I(y + x / 100)\nmethod: ordered_logit", "is predicted perfectly"),
        ("y ~ x\nmethod: ordered_logit\nse: hc3", "has no HC2 or HC3 standard errors"),
        ("word ~ x\nmethod: ordered_logit", "nothing says in which order"),
        ("factor(y, levels = c(1, 2, 3, 4)) ~ x\nmethod: ordered_logit", "is in the category `4`"),
        ("y ~ x\nmethod: ordered_logit\nsubset: y == 2", "has only one value in the sample"),
    ] {
        on_rows(ROWS, &regress(&format!("formula: {keys}"))).errors().says(message);
    }
}

#[test]
fn sentences_say_what_is_predicted() {
    let levels = "factor(size, levels = c(\"none\", \"one\", \"more\"))";
    let data = "file: mroz.csv\nsteps:\n  - derive:\n      size: ifelse(kidsge6 > 1, \"more\", ifelse(kidsge6 > 0, \"one\", \"none\"))";
    for (keys, wanted) in [
        ("faminc ~ huswage\nmethod: quantile".to_owned(), ["predicted median of faminc", "Hendricks–Koenker"]),
        ("log(faminc) ~ city\nmethod: quantile\ntau: 0.91".to_owned(), ["91st percentile of faminc", "0.91 quantile"]),
        (format!("{levels} ~ age\nmethod: ordered_logit"), ["probability that size is more", "none|one"]),
    ] {
        let source = fence("data d", data) + &fence("regress m", &format!("formula: {keys}"));
        let text = text_of(&Project::chapter(&source).data("mroz.csv").page());
        assert!(wanted.iter().all(|words| text.contains(words)) && !text.contains("geometric"), "{text}");
    }
}

#[test]
fn a_regressor_that_the_slopes_explain_is_dropped() {
    let model = regress("formula: fatal ~ unemp + I(year * nchar(state)) + year | state[year]");
    let fitted = compute(&[("left", "sum(residuals(m) * year * (state == \"al\"))")]);
    let results = on_file("Fatalities.csv", &(model + &fitted)).results();
    assert_eq!(results["models"]["m"]["dropped"].as_array().unwrap().len(), 2);
    assert!(results["values"]["left"]["value"].as_f64().unwrap().abs() < 1e-5);
}

#[test]
fn a_reference_that_never_occurs_is_an_error() {
    on_file("Fatalities.csv", &regress("formula: fatal ~ i(year, ref = -1)")).errors().says("`year` is never `-1`");
}

#[test]
fn two_treated_clusters_draw_a_warning() {
    let model = regress("formula: nfatal ~ I(state == \"al\" | state == \"az\")\nmethod: negbin\nse: cluster(state)");
    on_file("Fatalities.csv", &model).build("json").succeeds().says("few-effective-clusters");
}

#[test]
fn the_jackknife_keeps_absorbed_slopes() {
    let models = "se: jackknife(firm)\nmodels:\n  a: invest ~ value | firm[year] + year\n  b: invest ~ value + firm:year | firm + year";
    let results = on_file("Grunfeld.csv", &regress(models)).results();
    let [absorbed, written] = ["a", "b"].map(|name| &term(&results["models"][name], "value")["se"]);
    assert_close(absorbed, written.as_f64().unwrap(), 1e-6);
}

#[test]
fn a_negative_binomials_slope_does_not_depend_on_the_regressors_origin() {
    let model = |name: &str, x: &str| {
        fence(
            &format!("regress {name}"),
            &format!("formula: round(wage^2 / 20) ~ {x} | occupation\nmethod: negbin\nshow: none"),
        )
    };
    let errors = compute(&[("near", "se(slope(plain, education))"), ("far", "se(slope(moved, education))")]);
    let chapter = model("plain", "education") + &model("moved", "I(education + 100)") + &errors;
    let values = &on_file("CPS1985.csv", &chapter).results()["values"];
    assert_close(&values["far"]["value"], values["near"]["value"].as_f64().unwrap(), 1e-5);
}

#[test]
fn an_ordered_models_interpretation_accounts_for_every_category() {
    // The groups' shares are 50, 30 and 20 percent, and then 20, 30 and 50, which an ordered logit fits exactly.
    let counts = [(0, [5, 3, 2]), (1, [2, 3, 5])].into_iter();
    let rows =
        counts.flat_map(|(x, counts)| (1..).zip(counts).map(move |(y, count)| format!("{x},{y}\n").repeat(4 * count)));
    let project = on_rows(
        &format!("x,y\n{}", rows.collect::<String>()),
        &fence("regress m", "formula: y ~ x\nmethod: ordered_logit"),
    );
    let text = text_of(&project.page());
    assert!(
        text.contains("the probability of “1” is 30 percentage points lower, and that of “2” no different"),
        "{text}"
    );
}

#[test]
fn a_negative_binomial_reaches_its_maximum_where_an_outlier_is_predicted_far_too_high() {
    let usual = (0..400).map(|row| (f64::from(row % 2), f64::from((row / 2 % 7) * (1 + 9 * (row % 2)))));
    let rows: Vec<(f64, f64)> = usual.chain([(30.0, 1.0)]).collect();
    let typed = String::from_iter(rows.iter().map(|(x, y)| format!(" {x},{y}")));
    let results = on_rows(&format!("x,y{typed}"), &regress("formula: y ~ x\nmethod: negbin")).results();
    let [constant, slope, theta] =
        ["(Intercept)", "x", "theta"].map(|name| term(&results["models"]["m"], name)["estimate"].as_f64().unwrap());
    assert!(constant + 30.0 * slope > 40.0);
    // The first-order conditions of the two coefficients.
    for power in [0, 1] {
        let score = |&(x, y): &(f64, f64)| {
            let mean = (constant + slope * x).exp();
            x.powi(power) * (y - mean) / (theta + mean)
        };
        assert!(rows.iter().map(score).sum::<f64>().abs() < 1e-5);
    }
}
