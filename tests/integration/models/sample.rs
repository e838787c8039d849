//! Which rows a model uses, and the constants that come from them.

use serde_json::json;

use super::{compute, estimate, names, on_file, on_rows, regress, term};
use crate::harness::{assert_close, text_of};

/// Two rows are outside the subset, two lack a value, one has no weight, and two are singletons in turn.
const LOSSY: &str = "y,x,w,f,g,keep 1,1,1,a,p,1 3,2,2,a,q,1 2,4,1,b,p,1 8,3,1,b,q,1 4,7,1,a,p,1 9,1,1,b,q,1 \
                     5,5,1,a,p,0 5,5,1,a,p, ,1,1,a,p,1 2,2,1,,p,1 6,6,0,a,p,1 7,2,1,c,r,1 3,9,1,c,q,1";

#[test]
fn each_lost_row_is_counted_under_one_reason() {
    let project = on_rows(LOSSY, &regress("formula: y ~ x | f + g\nweights: w\nsubset: keep == 1\nshow: sample"));
    let expected = "In the data 13 Left out Outside the subset 2 With a missing value 2 With a weight of zero 1 \
                    Alone in a fixed-effect group 2 In the sample 6 Missing values, by variable y 1 f 1";
    let text = text_of(&project.page());
    assert!(text.contains(expected), "{text}");
}

#[test]
fn lost_rows_are_shown_whatever_else_is() {
    for show in ["table", "equation", "interpretation"] {
        let text = text_of(&on_rows(LOSSY, &regress(&format!("formula: y ~ x\nshow: {show}"))).page());
        assert!(text.contains("with a missing value (y)"), "{text}");
    }
}

#[test]
fn a_missing_cluster_drops_the_row() {
    assert_eq!(on_rows(LOSSY, &regress("formula: y ~ x\nse: cluster(f)")).results()["models"]["m"]["nobs"], 11);
}

#[test]
fn a_model_with_no_rows_says_where_they_went() {
    on_rows(LOSSY, &regress("formula: y ~ x\nsubset: x > 99")).errors().says("13 outside the subset");
}

#[test]
fn invalid_numbers_are_errors_inside_the_sample_only() {
    let rows = "y,x 2,1 0,2 3,0 0,4 5,5 6,-1 4,3";
    let run = on_rows(rows, &regress("models:\n  a: log(y) ~ x\n  b: y ~ I(1/x)\n  c: y ~ sqrt(x)")).errors();
    let run = run.says("`log(y)` is not a finite number in 2 rows of the sample; the first is row 2 (line 3");
    run.says("`method: poisson`").says("`subset`").says("`I(1/x)` is not").says("`sqrt(x)` is not");
    let results = on_rows(rows, &regress("formula: log(y) ~ log(x)\nsubset: y > 0 & x > 0")).results();
    assert_eq!(results["models"]["m"]["nobs"], 3);
}

#[test]
fn an_invalid_number_in_a_row_that_is_lost_anyway_spoils_no_summary() {
    let keys = "models:
  scaled: y ~ scale(log(x))
  compared: y ~ I(log(x) > 1)
  grouped: { formula: y ~ I(log(x) - mean(log(x), by = g)), subset: x > 0 }";
    let models = &on_rows("y,x,g 2,1,a ,0,a 3,2,a 1,4,b 5,5,b 6,,b", &regress(keys)).results()["models"];
    assert!(["scaled", "compared", "grouped"].iter().all(|name| models[name]["nobs"] == 4));
}

#[test]
fn weights_and_outcomes_out_of_range_are_errors() {
    let keys = "formula: y ~ x\nmodels:\n  a: { weights: x }\n  b: { formula: x ~ y, method: poisson }\n  c: { method: logit }";
    let run = on_rows("y,x 2,1 0,2 3,-1 1,4", &regress(keys)).errors();
    run.says("weights must be zero or more").says("an outcome of zero or more").says("`y` is outside 0 to 1 in 2 rows");
}

#[test]
fn constants_come_from_the_sample_and_stay_for_predictions() {
    // In the sample x is 1, 2, 3, 6, with a mean of 3; y = 2x exactly but for a residual of (1, -2, 1, 0).
    let rows = "y,x,keep 3,1,1 2,2,1 7,3,1 12,6,1 ,50,1 9,80,0";
    let keys = "subset: keep == 1\nmodels:\n  centred: y ~ I(x - mean(x))\n  scaled: y ~ scale(x)\n  curved: y ~ poly(x, 2)\n  raw: y ~ x + I(x^2)";
    let at_ten = ["centred", "scaled", "curved", "raw"]
        .map(|model| (format!("at_{model}"), format!("predict({model}, x = 10)")));
    let values = compute(&at_ten.each_ref().map(|(name, value)| (name.as_str(), value.as_str())));
    let results = on_rows(rows, &(regress(keys) + &values)).results();
    for model in ["centred", "scaled", "curved"] {
        assert_close(&term(&results["models"][model], "(Intercept)")["estimate"], 6.0, 1e-12);
    }
    assert_close(&term(&results["models"]["scaled"], "scale(x)")["estimate"], 2.0 * (14.0f64 / 3.0).sqrt(), 1e-12);
    let value = |name: &str| &results["values"][name];
    assert_close(&value("at_centred")["value"], 20.0, 1e-12);
    assert_close(&value("at_scaled")["value"], 20.0, 1e-12);
    assert_close(&value("at_curved")["value"], value("at_raw")["value"].as_f64().unwrap(), 1e-10);
    assert_close(&value("at_curved")["se"], value("at_raw")["se"].as_f64().unwrap(), 1e-10);
}

#[test]
fn a_lag_reaches_outside_the_sample_but_a_group_mean_does_not() {
    let rows = "t,y,x,g,before,within 1,1,9,a,,0 2,4,2,a,9,-1 3,2,4,a,2,1 4,8,1,b,4,-3 5,3,7,b,1,3 6,,30,b,7,0";
    let keys = "subset: t > 1\nmodels:\n  computed: y ~ log(lag(x, time = t)) + I(x - mean(x, by = g))\n  given: y ~ log(before) + within";
    let models = &on_rows(rows, &regress(keys)).results()["models"];
    assert_eq!(models["computed"]["nobs"], 4);
    for (computed, given) in names(&models["computed"]).into_iter().zip(names(&models["given"])) {
        assert_close(&term(&models["computed"], computed)["estimate"], estimate(&models["given"], given), 1e-12);
    }
}

#[test]
fn a_lag_inside_a_summary_or_a_bin_is_taken_before_rows_are_lost() {
    // The lags in the sample are 9, 2, 4 and 1, and the mean of y is 4.
    let keys = "models:\n  centred: y ~ I(lag(x) - mean(lag(x)))\n  binned: y ~ cut(lag(x), c(0, 3, 10))";
    let models = &on_rows("y,x 1,9 4,2 2,4 8,1 2,7", &regress(keys)).results()["models"];
    assert_close(&term(&models["centred"], "(Intercept)")["estimate"], 4.0, 1e-12);
    assert_close(&term(&models["binned"], "cut(lag(x), c(0, 3, 10))(3,10]")["estimate"], 4.0, 1e-12);
}

#[test]
fn separation_by_a_level_or_a_fixed_effect_is_never_a_number() {
    // Group a has only zeros. The means of b and c are 2 and 6.
    let rows = "y,g,a,x 0,a,1,1 0,a,1,2 0,a,1,3 1,b,0,1 3,b,0,2 2,b,0,4 0,c,0,1 12,c,0,3 6,c,0,2";
    let keys =
        "method: poisson\nmodels:\n  levels: y ~ g\n  dummy: y ~ a\n  flipped: y ~ I(1 - a)\n  absorbed: y ~ x | g";
    let models = &on_rows(rows, &regress(keys)).results()["models"];
    assert_eq!(models["levels"]["dropped"], json!(["ga"]));
    assert_close(&term(&models["levels"], "gc")["estimate"], 3f64.ln(), 1e-8);
    assert_eq!(models["dummy"]["dropped"], json!(["a"]));
    assert_close(&term(&models["dummy"], "(Intercept)")["estimate"], 4f64.ln(), 1e-8);
    assert_eq!(models["flipped"]["dropped"], json!(["(Intercept)", "I(1 - a)"]));
    assert!(["levels", "dummy", "absorbed"].iter().all(|name| models[name]["nobs"] == 6));
}

/// Their weights fade as the fit goes on, until rounding keeps the effects from full accuracy.
#[test]
fn separated_rows_may_be_the_only_links_between_firms() {
    let models = "absorbed: count ~ x | worker + firm\n  dummies: count ~ x + factor(worker) + factor(firm)";
    let results = on_file("few_movers.csv", &regress(&format!("method: poisson\nmodels:\n  {models}"))).results();
    let [absorbed, dummies] = ["absorbed", "dummies"].map(|name| term(&results["models"][name], "x").clone());
    for key in ["estimate", "se"] {
        assert_close(&absorbed[key], dummies[key].as_f64().unwrap(), 1e-7);
    }
}

#[test]
fn complete_separation_is_an_error() {
    let block = regress("formula: I(hours > 0) ~ inlf + age\nmethod: logit");
    on_file("mroz.csv", &block).errors().says("complete separation").says("`inlf`");
}
