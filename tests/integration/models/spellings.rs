//! One model, one answer: however it is spelled, a model gives the same t.

use std::sync::Arc;

use proptest::prelude::*;
use repgen::control::Control;
use repgen::diagnostic::Span;
use repgen::frame::{Column, Frame, Variable};
use repgen::model::estimators::{logit::LOGIT, ols::Ols, poisson::Poisson};
use repgen::model::{Estimator, Formula, Model, Spec, parse_covariance_kind};
use repgen::syntax::{self, Expr};

use super::{compute, estimate, on_file, on_rows, regress, term};
use crate::estimation::sample::{Draws, seeded};
use crate::harness::{assert_close, text_of};

/// Twelve firms in four states, over twelve years.
fn panel(seed: u64) -> Arc<Frame> {
    let mut draws = Draws::new(seed);
    let mut frame = Frame::new("d", 144);
    let by_row = |value: fn(u32) -> u32| (0..144).map(|row| f64::from(value(row))).collect();
    let ids =
        [("firm", by_row(|row| row / 12)), ("state", by_row(|row| row / 36)), ("year", by_row(|row| 2005 + row % 12))];
    let random = ["y", "x", "z", "w"].map(|name| (name, draws.uniform(144, 0.1, 0.9)));
    for (name, values) in ids.into_iter().chain(random) {
        frame.insert(Variable::new(name, Column::from_numbers(values)));
    }
    for firm in 1..12 {
        let values = (0..144).map(|row| f64::from(row / 12 == firm)).collect();
        frame.insert(Variable::new(format!("f{firm}"), Column::from_numbers(values)));
    }
    Arc::new(frame)
}

/// That panel, and rows that are alone in their firm or their year. Some are so only once others have gone, one firm
/// has no other rows, and one row is the first level of both factors. `pulse` marks one more row.
fn with_singletons(seed: u64) -> Arc<Frame> {
    let chain = [(20, 2005), (20, 2020), (21, 2020), (21, 2021), (22, 2021)];
    let others = [(-1, 1990), (3, 2030), (30, 2006), (31, 2006), (32, 2007), (33, 2031), (33, 2032)];
    let ids: Vec<(i32, i32)> = (0..144).map(|row| (row / 12, 2005 + row % 12)).chain(chain).chain(others).collect();
    let (mut draws, mut frame) = (Draws::new(seed), Frame::new("d", ids.len()));
    let by_row = |value: &dyn Fn(i32, i32) -> i32| ids.iter().map(|&(firm, year)| value(firm, year).into()).collect();
    let known = [
        ("firm", by_row(&|firm, _| firm)),
        ("year", by_row(&|_, year| year)),
        // The row of 2030 alone keeps firms from being nested in states.
        ("state", by_row(&|firm, year| if year == 2030 { 0 } else { firm / 2 })),
        ("pulse", by_row(&|firm, year| (firm == 5 && year == 2010).into())),
        ("time", by_row(&|firm, year| 100 * year + firm)),
    ];
    let random = ["y", "x", "z", "w"].map(|name| (name, draws.uniform(ids.len(), 0.1, 0.9)));
    for (name, values) in known.into_iter().chain(random) {
        frame.insert(Variable::new(name, Column::from_numbers(values)));
    }
    Arc::new(frame)
}

fn parse(text: &str) -> Expr {
    syntax::parse(text, Span::NOWHERE).unwrap()
}

/// The t and p-value of the formula's first term, unless it has none.
fn t_and_p(
    frame: &Arc<Frame>,
    formula: &str,
    weights: &str,
    method: &Arc<dyn Estimator>,
    errors: &str,
) -> Option<[f64; 2]> {
    let control = Control::default();
    let plain = Spec::new(Formula::new(&parse(formula), frame, &control).unwrap());
    let errors = parse_covariance_kind(&parse(errors), &control).unwrap();
    let spec = Spec { weights: Some(parse(weights)), estimator: method.clone(), errors, ..plain };
    let model = Model::fit("m", spec, frame.clone(), &control).unwrap_or_else(|it| panic!("{formula}: {}", it.message));
    let first = model.coefficients().iter().position(|coefficient| coefficient.term == Some(0)).unwrap();
    model.estimate(first).unwrap().inference().ok().map(|inference| [inference.statistic, inference.p])
}

/// Each list spells one model, as formulas and their weights.
const SPELLINGS: [&[(&str, &str)]; 3] = [
    &[
        ("y ~ x + z | firm + year", "w"),
        ("y ~ x + z + factor(firm) + factor(year)", "w / mean(w)"),
        ("y ~ I(x / 1000) + z + relevel(factor(year), ref = \"2010\") | firm", "1e6 * w"),
        ("y ~ x + z + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8 + f9 + f10 + f11 | year", "w"),
        ("y ~ I(1000 * x + 7) + I(z / 1e6) + year | state + year + firm", "w"),
    ],
    &[
        ("y ~ x | firm + state^year", "w"),
        ("y ~ x | year + state + firm + state^year", "w / 100"),
        ("y ~ x + factor(year) + factor(state):factor(year) | firm", "w"),
    ],
    &[
        ("y ~ x + poly(year, 3) | firm", "w"),
        ("y ~ x + year + I(year^2) + I(year^3) | firm", "w"),
        ("y ~ x + poly(year / 100, 3, raw = TRUE) + factor(firm)", "w"),
        ("y ~ x + I(year^3) + I(year^2) + year | firm + state", "w"),
    ],
];

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn every_spelling_of_a_model_gives_the_same_t(seed: u64) {
        let frame = panel(seed);
        let mut compared = 0;
        for spellings in SPELLINGS {
            for method in &[Arc::new(Ols) as Arc<dyn Estimator>, Arc::new(Poisson), Arc::new(LOGIT)] {
                for errors in ["classical", "hc1", "hc3", "cluster(firm)", "cluster(firm, year)"] {
                    let expected = t_and_p(&frame, spellings[0].0, spellings[0].1, method, errors);
                    for (formula, weights) in &spellings[1..] {
                        let found = t_and_p(&frame, formula, weights, method, errors);
                        prop_assert_eq!(found.is_some(), expected.is_some(), "{} with {}", formula, errors);
                        for (found, expected) in found.into_iter().flatten().zip(expected.into_iter().flatten()) {
                            prop_assert!((found - expected).abs() < 1e-5, "{formula}, {errors}: {found}, not {expected}");
                            compared += 1;
                        }
                    }
                }
            }
        }
        prop_assert!(compared >= 192);
    }

    #[test]
    fn singletons_change_no_t_however_they_are_fitted(seed: u64) {
        const ERRORS: [&str; 11] = [
            "classical", "hc1", "hc2", "cluster(firm)", "cluster(state)", "cluster(firm, year)", "jackknife(firm)",
            "bootstrap(firm, reps = 20)", "newey_west(time)", "driscoll_kraay(year)", "conley(z, w, km = 1)",
        ];
        let frame = with_singletons(seed);
        let [ols, poisson, logit]: [Arc<dyn Estimator>; 3] = [Arc::new(Ols), Arc::new(Poisson), Arc::new(LOGIT)];
        let mut cases: Vec<_> = ERRORS.iter().flat_map(|errors| [(&ols, "x", *errors), (&poisson, "x", errors)]).collect();
        cases.extend([(&ols, "x", "wild(firm, reps = 99)"), (&ols, "x", "wild(state)"), (&logit, "x", "hc1")]);
        cases.extend([(&ols, "1", "hc1"), (&ols, "1", "cluster(firm)"), (&ols, "x", "bootstrap(reps = 20)")]);
        let mut compared = 0;
        for (method, first, errors) in cases {
            let instrumented = if first == "1" { "| x ~ I(x + z)" } else { "" };
            let fit = |rest: &str| t_and_p(&frame, &format!("y ~ {first} {rest} {instrumented}"), "w", method, errors);
            let expected = fit("| firm + year + pulse");
            for rest in ["+ factor(firm) + factor(year) + pulse", "+ factor(year) + I(pulse > 0) | firm"] {
                let found = fit(rest);
                prop_assert_eq!(found.is_some(), expected.is_some(), "{} with {}", rest, errors);
                for (found, expected) in found.into_iter().flatten().zip(expected.into_iter().flatten()) {
                    prop_assert!((found - expected).abs() < 1e-5, "{method} {rest}, {errors}: {found}, not {expected}");
                    compared += 1;
                }
            }
        }
        prop_assert!(compared >= 104);
    }
}

#[test]
fn a_command_that_keeps_singletons_still_counts_them() {
    // Within the first two groups the slope is 1/2, and HC0 gives it the variance 9/16. Four rows have 1 degree of freedom.
    let rows = "y,x,g 0,0,a 2,1,a 1,0,b 0,1,b 5,3,c 7,1,d";
    let keys = "formula: y ~ x + g\nmodels:\n  ours: {}\n  lm: { like: lm }\n  regress: { like: regress }";
    let models = &on_rows(rows, &regress(keys)).results()["models"];
    for (name, rows) in [("ours", 4.0), ("lm", 6.0), ("regress", 6.0)] {
        assert_close(&term(&models[name], "x")["se"], f64::sqrt(rows * 9.0 / 16.0), 1e-9);
    }
}

#[test]
fn singletons_say_nothing_of_a_count_s_dispersion() {
    let rows = "y,x,g 0,1,a 9,2,a 1,3,a 14,4,a 2,1,b 30,2,b 3,3,b 11,5,b 4,2,c 50,1,d";
    let keys = "method: negbin\nmodels:\n  absorbed: y ~ x | g\n  dummies: y ~ x + g";
    let models = &on_rows(rows, &regress(keys)).results()["models"];
    for name in ["x", "theta"] {
        assert_close(&term(&models["dummies"], name)["estimate"], estimate(&models["absorbed"], name), 1e-6);
    }
}

#[test]
fn an_average_slope_has_the_noise_of_absorbed_effects_as_of_dummies() {
    let slopes = |outcome: &str, keys: &str, second: &str| {
        let models = format!("{keys}\nmodels:\n  a: {outcome} ~ unemp | state\n  b: {outcome} ~ {second}");
        let values = compute(&[("first", "slope(a, unemp)"), ("second", "slope(b, unemp)")]);
        let values = &on_file("Fatalities.csv", &(regress(&models) + &values)).results()["values"];
        assert_close(&values["first"]["se"], values["second"]["se"].as_f64().unwrap(), 1e-5);
    };
    for errors in ["hc1", "classical", "cluster(year)"] {
        slopes("I(income > 13000)", &format!("method: logit\nse: {errors}"), "unemp + state");
        slopes("nfatal", &format!("method: poisson\nse: {errors}"), "unemp + state");
    }
    slopes("nfatal", "method: negbin", "I(unemp + 100) | state");
}

#[test]
fn raw_powers_of_a_year_are_kept_as_far_as_doubles_can_hold_them() {
    let keys = "models:
  raw: invest ~ value + year + I(year^2) + I(year^3) + I(year^4) | firm + I(capital > 100)
  centred: invest ~ value + poly(year, 4) | firm + I(capital > 100)
  dummies: invest ~ value + year + I(year^2) + I(year^3) + factor(year)
  absorbed: invest ~ value | year
  stamp: invest ~ I(year + 1e10)
  plain: invest ~ year";
    let models = &on_file("Grunfeld.csv", &regress(keys)).results()["models"];
    assert_close(&models["raw"]["r2"], models["centred"]["r2"].as_f64().unwrap(), 1e-6);
    assert_eq!(models["raw"]["dropped"], serde_json::json!([]));
    assert_close(&models["dummies"]["adj_r2"], models["absorbed"]["adj_r2"].as_f64().unwrap(), 1e-6);
    assert_eq!(models["dummies"]["dropped"].as_array().unwrap().len(), 3);
    assert_close(&estimate(&models["stamp"], "I(year + 1e+10)").into(), estimate(&models["plain"], "year"), 1e-6);
    let too_high = regress("formula: invest ~ poly(year, 6, raw = TRUE)");
    on_file("Grunfeld.csv", &too_high).errors().says("too nearly collinear").says("poly(year, 5)");
}

#[test]
fn a_power_that_the_years_cannot_support_is_dropped() {
    let rows = "y,t 1,2001 3,2001 2,2002 7,2002 4,2003 5,2003";
    let project = on_rows(rows, &regress("formula: y ~ t + I(t^2) + I(t^3)\nshow: table"));
    assert_eq!(project.results()["models"]["m"]["dropped"], serde_json::json!(["I(t^3)"]));
    assert!(text_of(&project.page()).contains("dropped as collinear with the intercept, t and t²"));
}

#[test]
fn the_scale_of_the_weights_changes_no_likelihood() {
    // With equal weights of any size, 3 successes in 8 have these.
    let blocks = regress("formula: y ~ 1\nmethod: logit\nse: classical\nweights: 500")
        + &compute(&[("se", "se(m[intercept])"), ("fit", "log_likelihood(m)")]);
    let values = &on_rows("y 1 1 1 0 0 0 0 0", &blocks).results()["values"];
    assert_close(&values["se"]["value"], (1.0_f64 / 3.0 + 1.0 / 5.0).sqrt(), 1e-9);
    assert_close(&values["fit"]["value"], 3.0 * 0.375_f64.ln() + 5.0 * 0.625_f64.ln(), 1e-9);
}
