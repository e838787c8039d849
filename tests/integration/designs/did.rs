//! `{did}` against R's packages, a known truth, and what its pages must say.

use std::fmt::Write;

use repgen::expr::Random;
use serde_json::Value;

use super::{fence, on_table, term, terms};
use crate::harness::{Project, assert_close, text_of};
use crate::models::keys_in;

const ANSWERS: &str = include_str!("../../fixtures/designs/did.json");
const PANEL: &str = include_str!("../../fixtures/designs/panel.csv");
const CASTLE: &str = "unit: sid\ntime: year\ntreated: post";
const ROLES: &str = "unit: id\ntime: t\ntreated: on";

fn castle(blocks: &str) -> Project {
    let data = "file: castle.dta\nvariables:\n  sid: { label: state }\n  homicide: { label: homicide rate }";
    Project::chapter(&(fence("data d", data) + blocks)).data("castle.dta")
}

/// `lacks_error` says which terms of a method rest on too few units to have a standard error.
fn assert_agrees(data: &str, project: impl Fn(&str) -> Project, roles: &str, lacks_error: impl Fn(&str, &str) -> bool) {
    let answers: Value = serde_json::from_str(ANSWERS).unwrap();
    let cases: Vec<&Value> = answers["cases"].as_array().unwrap().iter().filter(|case| case["data"] == data).collect();
    let block = |(index, case): (usize, &&Value)| {
        fence(&format!("did m{index}"), &format!("{roles}\nshow: none\n{}", keys_in(&case["keys"])))
    };
    let (results, mut faults) =
        (project(&cases.iter().enumerate().map(block).collect::<String>()).results(), Vec::new());
    assert!(cases.len() >= 4);
    for (index, case) in cases.iter().enumerate() {
        let (model, expected) = (&results["models"][format!("m{index}")], case["terms"].as_object().unwrap());
        assert_eq!(terms(model).len(), expected.len(), "{}", case["keys"]);
        for (name, answer) in expected {
            let is_withheld = lacks_error(case["keys"]["method"].as_str().unwrap(), name);
            let is_close = |ours: &Value, theirs: &Value| {
                ours.as_f64().zip(theirs.as_f64()).is_some_and(|(ours, theirs)| (ours / theirs - 1.0).abs() < 1e-6)
            };
            let (estimate, se) = (&term(model, name)["estimate"], &term(model, name)["se"]);
            if !is_close(estimate, &answer[0]) || !(if is_withheld { se.is_null() } else { is_close(se, &answer[1]) }) {
                faults.push(format!("{} {name}: {estimate} ({se}), not {answer}", case["keys"]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn agrees_with_r_on_balanced_and_unbalanced_panels() {
    assert_agrees("panel", |blocks| on_table(PANEL, blocks), ROLES, |_, _| false);
}

#[test]
fn agrees_with_r_on_castle_laws() {
    // One state was treated in 2006, and one in 2010.
    assert_agrees("castle", castle, CASTLE, |_, name| ["event(-10)", "event(4)"].contains(&name));
}

#[test]
fn one_treated_state_gets_r_s_estimates_and_no_interval() {
    let project = |blocks: &str| {
        Project::chapter(&(fence("data d", "file: organ_donations.csv") + blocks)).data("organ_donations.csv")
    };
    let time = r#"2 * (Quarter == "Q12011") + 3 * (Quarter == "Q22011") + 4 * (Quarter == "Q32011") + 5 * (Quarter == "Q42011") + 6 * (Quarter == "Q12012") + (Quarter == "Q42010")"#;
    let roles = format!("unit: State\ntime: {time}\ntreated: State == \"California\" & {time} >= 4");
    assert_agrees("organ", project, &roles, |_, _| true);
    let text = text_of(&project(&fence("did m", &format!("y: Rate\n{roles}"))).page());
    assert!(text.contains("With one treated state, the data cannot say how much of this is chance."), "{text}");
    assert!(text.contains("State = California"), "{text}");
    project(&fence("did m", "y: Rate\nunit: State\ntime: State\ntreated: Rate > 0.7")).errors().says("holds text");
}

#[test]
fn the_page_has_a_figure_a_table_and_a_paragraph() {
    let page = castle(&fence("did m", &format!("y: log(homicide)\n{CASTLE}"))).page();
    assert!(page.contains("<svg") && page.contains("Event study of"));
    let text = text_of(&page);
    // did's 0.01741 with a standard error of 0.03962, as percentages.
    for phrase in [
        "For the 21 states treated between 2006 and 2010, the predicted homicide rate is about 1.8 percent higher",
        "relative to states still untreated (95% interval: 5.8 lower to 10.0 higher).",
        "one must assume that without it the groups would have changed in parallel",
        "2 periods before",
        "21 treated and 29 untreated throughout",
    ] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

#[test]
fn two_way_effects_give_bacon_s_weight() {
    let weight = serde_json::from_str::<Value>(ANSWERS).unwrap()["castle_weight_on_treated"].as_f64().unwrap();
    let text = text_of(&castle(&fence("did m", &format!("y: l_homicide\n{CASTLE}\nmethod: twfe"))).page());
    assert!(text.contains(&format!("Comparisons with units already treated carry {:.1}%", 100.0 * weight)), "{text}");
}

#[test]
fn simultaneous_intervals_lie_between_pointwise_and_bonferroni_s() {
    let project = castle(&fence("did m", &format!("y: l_homicide\n{CASTLE}\nwindow: [-3, 3]\nsimultaneous: true")));
    let page = project.page();
    let (described, _) = page.split_once(") at 0,").unwrap();
    let high: f64 = described.rsplit(' ').next().unwrap().parse().unwrap();
    let results = project.results();
    let [estimate, se] = ["estimate", "se"].map(|it| term(&results["models"]["m"], "event(0)")[it].as_f64().unwrap());
    // For six intervals, Bonferroni's reach is 2.64 standard errors.
    assert!((2.3..2.66).contains(&((high - estimate) / se)), "{high}");
}

#[test]
fn it_is_a_model_like_any_other() {
    let model = |name: &str, keys: &str| fence(&format!("did {name}"), &format!("y: y\n{ROLES}\nshow: none\n{keys}"));
    let values = "values:
  joint: statistic(pretrend(near))
  typed: statistic(test(all[event(-2)] == 0, all[event(-3)] == 0))
  growth: all[event(1)] - all[event(0)]";
    let blocks = [
        model("all", ""),
        model("near", "window: [-3, 1]"),
        fence("did imputed", "extends: all\nmethod: imputation\ntitle: Imputed\nshow: none"),
        fence("terms", "traits: size + x"),
        model("listed", "controls: traits"),
        model("written", "controls: [size, x]"),
        fence("compute", values),
        fence("table", "models: [all, imputed]\nkeep: [overall, event(0)]"),
        fence("plot", "kind: coefficients\nmodels: [all, imputed]\nsimultaneous: true"),
        fence("interpret", "models: [all, imputed]"),
        "In short: `= describe(near)`\n".into(),
    ];
    let project = on_table(PANEL, &blocks.concat());
    let results = project.results();
    let (all, near) = (&results["models"]["all"], &results["models"]["near"]);
    let names: Vec<&Value> = terms(near).iter().map(|term| &term["name"]).collect();
    assert_eq!(names, ["overall", "event(-3)", "event(-2)", "event(0)", "event(1)"]);
    assert_eq!(terms(&results["models"]["listed"]), terms(&results["models"]["written"]));
    for field in ["estimate", "se"] {
        assert_close(&term(near, "overall")[field], term(all, "overall")[field].as_f64().unwrap(), 1e-12);
    }
    assert_close(&results["values"]["joint"]["value"], results["values"]["typed"]["value"].as_f64().unwrap(), 1e-9);
    let text = text_of(&project.page());
    for phrase in
        ["Callaway–Sant’Anna Imputation", "simultaneous 95% confidence", "In Imputed, for", "In short: For the"]
    {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
    project.run(&["lock"]).succeeds();
    assert!(project.read("repgen.lock").contains("event(-2)"));
}

/// The early cohort's effect keeps growing, so as a comparison it turns the two-way estimate negative.
#[test]
fn a_known_effect_is_covered_where_two_way_effects_have_the_wrong_sign() {
    const DRAWS: usize = 200;
    const METHODS: [&str; 4] = ["callaway_santanna", "sun_abraham", "imputation", "twfe"];
    let (random, mut blocks) = (Random::new(7, 0, 0), String::new());
    let mut csv = format!("id,t,on{}\n", (0..DRAWS).map(|draw| format!(",y{draw}")).collect::<String>());
    for id in 0..90 {
        let (start, mut noise) = (if id % 2 == 0 { 2 } else { 4 }, random.normals(DRAWS, id as f64, 2.0));
        for t in 1..=6 {
            let effect = if t < start {
                0.0
            } else if t < 4 || start == 4 {
                1.0
            } else {
                9.0
            };
            write!(csv, "{id},{t},{}", u8::from(t >= start)).unwrap();
            for (noise, step) in noise.iter_mut().zip(random.normals(DRAWS, 0.0, 1.0)) {
                *noise += step;
                write!(csv, ",{:.3}", *noise + t as f64 + effect).unwrap();
            }
            csv.push('\n');
        }
    }
    for (draw, method) in (0..DRAWS).flat_map(|draw| METHODS.map(|method| (draw, method))) {
        blocks += &fence(&format!("did {method}{draw}"), &format!("y: y{draw}\n{ROLES}\nmethod: {method}\nshow: none"));
    }
    let results = on_table(&csv, &blocks).results();
    let of = |method: &str, draw: usize, field: &str| {
        term(&results["models"][format!("{method}{draw}")], "overall")[field].as_f64().unwrap()
    };
    assert!((0..DRAWS).all(|draw| of("twfe", draw, "high") < 0.0));
    for method in &METHODS[..3] {
        let covered = (0..DRAWS).filter(|&draw| (of(method, draw, "low")..of(method, draw, "high")).contains(&1.0));
        // 190, give or take three binomial standard deviations.
        assert!((181..=199).contains(&covered.count()), "{method}");
        let mean = (0..DRAWS).map(|draw| of(method, draw, "estimate")).sum::<f64>() / DRAWS as f64;
        assert!((mean - 1.0).abs() < 0.05, "{method}: {mean}");
    }
}
