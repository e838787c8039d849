//! Designs as the models of `{simulate}`.

use serde_json::Value;

use super::fence;
use crate::harness::{Project, assert_close};

/// The values of expressions on a simulation's results.
fn simulated(body: &str, values: &str) -> Value {
    let chapter = fence("simulate s", &format!("{body}\nshow: none"))
        + &fence("compute", &format!("values:\n  {}", values.replace('\n', "\n  ")));
    Project::chapter(&chapter).results()["values"].take()
}

#[track_caller]
fn assert_within(values: &Value, name: &str, low: f64, high: f64) {
    let value = values[name]["value"].as_f64().unwrap_or_else(|| panic!("{name}: {values}"));
    assert!((low..=high).contains(&value), "{name} is {value}");
}

#[test]
fn a_block_shares_a_designs_keys_and_two_way_effects_get_the_sign_wrong() {
    // Half start in period 2, and half in period 7. The effect is the periods since then.
    let body = "n: 320\nreps: 60\ndraw:\n  id: ceiling(row() / 8)\n  t: row() - 8 * (id - 1)\n  \
                start: ifelse(id <= 20, 2, 7)\n  y: normal(0, 1, by = id) + t + pmax(t - start, 0) + normal(0, 1)\n\
                design: did\ny: y\nunit: id\ntime: t\ntreated: t >= start\n\
                models:\n  cohorts: { comparison: not_yet }\n  two_way: { method: twfe }\n  plain: y ~ t\n\
                record:\n  right: cohorts[overall]\n  covers: low(right) < 2 & 2 < high(right)\n  \
                wrong: two_way[overall]\n  rows: nobs(plain)";
    let values =
        simulated(body, "right: mean(s$right)\ncovers: mean(s$covers)\nwrong: mean(s$wrong)\nrows: max(s$rows)");
    // Only periods 2 to 6 have a comparison.
    assert_within(&values, "right", 1.85, 2.15);
    assert_within(&values, "covers", 0.85, 1.0);
    assert_within(&values, "wrong", f64::MIN, 0.0);
    assert_close(&values["rows"]["value"], 320.0, 0.0);
}

#[test]
fn a_discontinuity_and_a_synthetic_control_find_their_effects() {
    let body = "n: 400\nreps: 40\ndraw:\n  x: uniform(-1, 1)\n  y: x + (x >= 0) + normal(0, 0.3)\n  \
                id: ceiling(row() / 20)\n  t: row() - 20 * (id - 1)\n  z: t + 5 * (id == 1 & t > 15) + normal(0, 1)\n\
                models:\n  cut: { design: rd, y: y, running: x }\n  \
                mix: { design: synth, y: z, unit: id, time: t, treated: id == 1 & t > 15 }\n\
                record:\n  jump: cut[jump]\n  gap: mix[overall]\n  p: pvalue(mix[overall])";
    let values = simulated(body, "jump: mean(s$jump)\ngap: mean(s$gap)\np: median(s$p)");
    assert_within(&values, "jump", 0.92, 1.08);
    assert_within(&values, "gap", 4.7, 5.3);
    assert_close(&values["p"]["value"], 0.05, 1e-12);
}

/// `b` predicts the outcome and not the treatment, so an error that took the score as known would be far too large.
#[test]
fn the_error_of_matching_allows_for_the_estimated_score() {
    let body = "n: 400\nreps: 200\ndraw:\n  a: normal(0, 1)\n  b: normal(0, 1)\n  d: bernoulli(plogis(-1.5 + 0.5 * a))\n  \
                y: a + 3 * b + d + normal(0, 1)\ndesign: match\nmethod: nearest\ny: y\ntreated: d\ncontrols: a + b\n\
                models:\n  pairs: { estimand: att }\n  all: { estimand: ate }\n\
                record:\n  att: pairs[difference]\n  att_se: se(att)\n  ate: all[difference]\n  ate_se: se(ate)";
    let values = "att: mean(s$att)\nate: mean(s$ate)\natt_ratio: mean(s$att_se) / sd(s$att)\nate_ratio: mean(s$ate_se) / sd(s$ate)";
    let values = simulated(body, values);
    for estimand in ["att", "ate"] {
        assert_within(&values, estimand, 0.9, 1.1);
        assert_within(&values, &format!("{estimand}_ratio"), 0.87, 1.15);
    }
}

#[test]
fn a_slip_in_a_design_is_an_error() {
    let errors = |model: &str| {
        let body = format!("n: 50\ndraw:\n  x: normal(0, 1)\n  y: normal(0, 1)\nmodels:\n  m: {{ {model} }}");
        Project::chapter(&fence("simulate s", &body)).errors()
    };
    errors("y: y, running: x").says("does not say which design");
    errors("design: rd, y: y, running: z").says("`z`");
    errors("design: rd, y: y, running: x, unit: x").says("`unit`");
    errors("design: rd, y: y").says("`running`");
}
