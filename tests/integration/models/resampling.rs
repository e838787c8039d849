//! The standard errors that resample, or that sum over time or space, against their oracles.

use serde_json::Value;

use super::{compute, fence, keys_in, on_file, regress, term};
use crate::harness::{Project, Run, assert_close, text_of};

/// Grunfeld's firms, as if five of them had been drawn for a treatment.
const TRIAL: &str = "file: Grunfeld.csv\nsteps:\n  - derive:
      large: firm %in% c('IBM', 'Chrysler', 'Goodyear', 'US Steel', 'Union Oil')
      larger: value + 1
      early: firm < 'H'
      late: year > 1952";

pub fn on_trial(blocks: &str) -> Project {
    Project::chapter(&(fence("data d", TRIAL) + blocks)).data("Grunfeld.csv")
}

fn answers() -> Value {
    serde_json::from_str(include_str!("../../fixtures/models/resampling.json")).unwrap()
}

#[track_caller]
fn agree(cases: &Value) {
    assert!(cases.as_array().unwrap().len() >= 3);
    for case in cases.as_array().unwrap() {
        let block = regress(&keys_in(&case["keys"]));
        let project = match case["file"].as_str().unwrap() {
            "trial" => on_trial(&block),
            file => on_file(file, &block),
        };
        let results = project.results();
        for (name, numbers) in case["terms"].as_object().unwrap() {
            for (key, expected) in numbers.as_object().unwrap() {
                let (ours, theirs) = (term(&results["models"]["m"], name)[key].as_f64(), expected.as_f64().unwrap());
                // A p-value far in the tail magnifies the last digits of its statistic.
                let relative =
                    || case["tolerance"].as_f64().unwrap() * theirs.abs().max(if key == "p" { 0.01 } else { 0.0 });
                let allowed = case["within"].as_f64().unwrap_or_else(relative);
                let is_close = ours.is_some_and(|ours| (ours - theirs).abs() <= allowed);
                assert!(is_close, "{key} of {name} is {ours:?}, not {theirs}, in\n{block}");
            }
        }
    }
}

#[test]
fn the_jackknife_agrees_with_sandwich_and_with_refits() {
    agree(&answers()["jackknife"]);
}

#[test]
fn errors_over_time_and_space_agree_with_fixest_and_sandwich() {
    agree(&answers()["sandwiches"]);
}

#[test]
fn the_wild_bootstrap_agrees_with_its_definition() {
    agree(&answers()["wild"]);
}

#[test]
fn the_wild_bootstrap_agrees_with_wildboottest() {
    agree(&serde_json::from_str(include_str!("../../fixtures/models/wild.json")).unwrap());
}

#[test]
fn permutations_agree_with_a_list_of_every_assignment() {
    agree(&answers()["permute"]);
}

#[test]
fn the_pairs_bootstrap_agrees_with_a_loop() {
    agree(&answers()["bootstrap"]);
}

#[test]
fn contrasts_and_joint_tests_are_bootstrapped_too() {
    let model = regress("formula: fatal ~ beertax + unemp | state + year\nsubset: state < 'ia'\nse: wild(state)");
    let values = compute(&[
        ("sum", "m[beertax] + 20 * m[unemp]"),
        ("shifted", "m[unemp] + 30"),
        ("single", "test(m[unemp] == -30)"),
        ("joint", "test(m[beertax] == 100, m[unemp] == -20)"),
    ]);
    let (ours, theirs) =
        (&on_file("Fatalities.csv", &(model + &values)).results()["values"], &answers()["wild_contrasts"]);
    for key in ["p", "low", "high"] {
        assert_close(&ours["sum"][key], theirs["sum"][key].as_f64().unwrap(), 1e-6);
    }
    for (name, answer) in [("shifted", "shifted"), ("single", "shifted"), ("joint", "joint")] {
        assert_close(&ours[name]["p"], theirs[answer].as_f64().unwrap(), 1e-12);
    }
}

#[test]
fn the_wild_bootstrap_keeps_the_clustered_standard_errors() {
    // Education rests on one row, whose leverage is 1.
    let keys = "formula: log(wage) ~ education + experience + age + union | occupation\nsubset: experience != 7
models:\n  wild: { se: 'wild(experience, reps = 99)' }\n  plain: { se: cluster(experience) }";
    let models = &on_file("CPS1985.csv", &regress(keys)).results()["models"];
    assert_eq!(models["wild"]["df"], models["plain"]["df"]);
    let se = |model: &str, name: &str| &term(&models[model], name)["se"];
    assert!(se("plain", "education").is_null() && se("wild", "education").is_null());
    assert_close(se("wild", "unionyes"), se("plain", "unionyes").as_f64().unwrap(), 1e-9);
}

#[test]
fn every_estimator_can_be_jackknifed() {
    // By the definition, from a model for each cluster that is left out.
    for method in ["negbin", "quantile", "ordered_logit"] {
        let outcome = if method == "ordered_logit" { "pmin(floor(wage / 6), 2)" } else { "round(wage)" };
        let without = ["cauc", "hispanic", "other"].map(|it| format!("\n  {it}: {{ subset: ethnicity != '{it}' }}"));
        let keys = format!("formula: {outcome} ~ age\nmethod: {method}\nmodels:\n  m: {{ se: jackknife(ethnicity) }}");
        let models = &on_file("CPS1985.csv", &regress(&(keys + &without.concat()))).results()["models"];
        let slope = |model: &str| super::estimate(&models[model], "age");
        let squares: f64 = ["cauc", "hispanic", "other"].iter().map(|it| (slope(it) - slope("m")).powi(2)).sum();
        assert_close(&term(&models["m"], "age")["se"], (squares * 2.0 / 3.0).sqrt(), 1e-6);
    }
}

#[test]
fn drawn_permutations_come_near_the_exact_answer() {
    let keys = "formula: log(invest) ~ large | early\nsubset: year >= 1951
models:\n  drawn: { se: 'permute(large, by = early, cluster = firm, reps = 149)' }";
    let ours = term(&on_trial(&regress(keys)).results()["models"]["drawn"], "largeTRUE")["p"].as_f64().unwrap();
    let exact = answers()["permute"][1]["terms"]["largeTRUE"]["p"].as_f64().unwrap();
    assert!(ours != exact && (ours - exact).abs() < 3.0 * (exact * (1.0 - exact) / 149.0).sqrt(), "{ours} {exact}");
}

#[test]
fn clusters_reweighted_and_clusters_refitted_give_one_answer() {
    // An instrument for itself changes no estimate, but each resample must then be fitted afresh.
    for se in ["bootstrap(firm, reps = 50)", "jackknife(firm)"] {
        let keys = format!(
            "weights: capital\nse: {se}\nmodels:\n  quick: invest ~ value | firm + year\n  slow: invest ~ 1 | firm + year | value ~ I(value + 0)"
        );
        let models = &on_file("Grunfeld.csv", &regress(&keys)).results()["models"];
        assert_close(
            &term(&models["quick"], "value")["se"],
            term(&models["slow"], "value")["se"].as_f64().unwrap(),
            1e-8,
        );
    }
}

#[test]
fn absorbed_effects_that_cross_clusters_act_as_their_dummies_do() {
    let data = "file: Fatalities.csv\nsteps:\n  - derive: { g: (7 * row() + year) %% 9, h: (31 * row()) %% 130 }";
    // The second has too many levels for the jackknife's shortcut.
    for (effects, se) in [(["state", "year"], "wild(g)"), (["h", "g"], "jackknife(state)")] {
        let (absorbed, dummies) = (effects.join(" + "), effects.map(|it| format!("factor({it})")).join(" + "));
        let models = format!("absorbed: fatal ~ unemp | {absorbed}\n  dummies: fatal ~ unemp + {dummies}");
        let blocks = fence("data d", data) + &regress(&format!("weights: pop\nse: {se}\nmodels:\n  {models}"));
        let models = &Project::chapter(&blocks).data("Fatalities.csv").results()["models"];
        for key in ["se", "p", "low", "high"] {
            let expected = term(&models["dummies"], "unemp")[key].as_f64().unwrap();
            assert_close(&term(&models["absorbed"], "unemp")[key], expected, 1e-7);
        }
    }
}

#[test]
fn notes_say_what_was_done() {
    let notes = [
        ("jackknife(firm)", "from a jackknife by firm (11 clusters)"),
        ("wild(firm)", "from the wild cluster bootstrap (all 2,048 sign patterns)"),
        ("wild(firm, reps = 999)", "from the wild cluster bootstrap (999 draws)"),
        ("bootstrap(firm, reps = 20)", "from 20 bootstrap samples by firm (11 clusters)"),
        ("bootstrap(reps = 20)", "from 20 bootstrap samples of rows"),
        ("permute(large, cluster = firm)", "for large from all 462 permutations of it"),
        ("permute(large, by = year, reps = 99)", "from 99 random permutations of it within year"),
        ("driscoll_kraay(year)", "Driscoll–Kraay, with 2 lags in year (20 periods)"),
        ("newey_west(row())", "with 4 lags in row() (Stock and Watson’s rule)"),
        ("conley(log(value), log(capital))", "for correlation within 100 km"),
    ];
    let block = |(index, (se, _)): (usize, &(&str, &str))| {
        fence(&format!("regress m{index}"), &format!("formula: invest ~ large + value\nse: {se}"))
    };
    let page = text_of(&on_trial(&notes.iter().enumerate().map(block).collect::<String>()).page());
    for (_, note) in notes {
        assert!(page.contains(note), "no `{note}` in {page}");
    }
}

#[test]
fn draws_depend_on_the_seed_and_not_on_the_threads() {
    let results = |seed: u32, threads: &str| {
        let kinds =
            ["wild(firm, reps = 999", "bootstrap(firm, reps = 99", "bootstrap(reps = 40", "permute(treat, reps = 199"];
        let entries =
            kinds.iter().enumerate().map(|(index, kind)| format!("\n  m{index}: {{ se: '{kind}, seed = {seed})' }}"));
        let data = fence("data d", "file: PetersenCL.csv\nsteps:\n  - derive: { treat: x > 0 }");
        let keys = format!("formula: I(y - x) ~ treat\nmodels:{}", entries.collect::<String>());
        let project = Project::chapter(&(data + &regress(&keys))).data("PetersenCL.csv");
        let mut build = project.command(&["build", "chapter.md", "--to", "json"]);
        Run::of(build.env("RAYON_NUM_THREADS", threads)).succeeds();
        serde_json::from_str::<Value>(&project.read("_build/results.json")).unwrap()["chapters"]["chapter"]["models"]
            .take()
    };
    let (first, reseeded) = (results(1, "1"), results(2, "2"));
    assert_eq!(first, results(1, "5"));
    for (name, model) in first.as_object().unwrap() {
        assert_ne!(term(model, "treatTRUE")["low"], term(&reseeded[name], "treatTRUE")["low"], "{name}");
    }
}
