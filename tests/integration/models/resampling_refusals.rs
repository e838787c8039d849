//! What resampling cannot estimate, and the warnings that it cures.

use super::resampling::on_trial;
use super::{compute, on_file, on_rows, regress, term};
use crate::harness::text_of;

#[test]
fn the_warning_names_its_cure_and_the_cure_silences_it() {
    let warnings =
        |keys: &str| on_trial(&regress(&format!("formula: invest ~ large\n{keys}"))).build("json").succeeds();
    warnings("se: cluster(firm)").says("use `se: wild(firm)` or `se: jackknife(firm)`");
    warnings("se: cluster(firm)\nmethod: poisson").says("use `se: jackknife(firm)`");
    warnings("se: cluster(year)\nsubset: year > 1950").says("use `se: jackknife(year)`");
    warnings("se: bootstrap(firm, reps = 20)").says("only 11 clusters");
    for se in ["wild(firm)", "jackknife(firm)", "permute(large, cluster = firm)"] {
        assert!(!warnings(&format!("se: {se}")).stderr.contains("warning"), "{se}");
    }
}

#[test]
fn one_treated_cluster_gets_no_number() {
    for (se, method) in [("wild", "ols"), ("jackknife", "ols"), ("jackknife", "poisson"), ("bootstrap", "ols")] {
        let keys = format!(
            "formula: invest ~ I(firm == 'IBM' & late) + value | firm + year\nse: {se}(firm)\nmethod: {method}"
        );
        let project = on_trial(&regress(&format!("{keys}\nshow: table")));
        let results = project.results();
        let [treated, other] = [0, 1].map(|index| &results["models"]["m"]["terms"][index]);
        assert!(["se", "p", "low", "high"].iter().all(|key| treated[key].is_null()), "{keys}: {treated}");
        // The other slope is the same whatever that one is, so long as the firm is left out.
        assert!(other["se"].is_number() || se == "wild", "{keys}");
        let reason = if se == "bootstrap" { "bootstrap samples cannot determine" } else { "cluster (firm = IBM)" };
        assert!(text_of(&project.page()).contains(reason), "{keys}");
    }
}

#[test]
fn a_periods_own_dummy_has_no_error_from_sums_by_period() {
    let block = regress("formula: invest ~ value + factor(year)\nse: driscoll_kraay(year)");
    let model = &on_trial(&block).results()["models"]["m"];
    assert!(term(model, "factor(year)1940")["se"].is_null() && term(model, "value")["se"].is_number());
}

#[test]
fn a_perfect_fit_has_no_resampled_error() {
    for se in ["jackknife(firm)", "wild(firm)", "bootstrap(reps = 20)", "bootstrap(firm)", "driscoll_kraay(year)"] {
        let block = regress(&format!("formula: I(0.1 + value / 3) ~ value + capital\nse: {se}"));
        let results = on_trial(&block).results();
        assert!(results["models"]["m"]["terms"].as_array().unwrap().iter().all(|term| term["se"].is_null()), "{se}");
    }
}

#[test]
fn what_cannot_be_estimated_is_an_error() {
    let refusals = [
        ("wild(year)\nsubset: year > 1949", "the 32 sign patterns of 5 clusters are too few for a 95% interval"),
        ("wild(firm, reps = 19)", "19 draws are too few"),
        ("wild(firm)\nmethod: poisson", "is for least squares without instruments"),
        ("wild(firm, year)", "`wild` takes one way of clustering"),
        ("wild(firm, rep = 99)", "`wild` has no argument `rep`"),
        ("wild(firm, reps = 0.5)", "`reps` must be a whole number"),
        ("jackknife", "`jackknife` takes one way of clustering"),
        ("jackknife(year)\nsubset: year == 1950", "has only one cluster"),
        ("permute(large, cluster = firm)\nlevel: 0.999", "assignments of `large` are too few for a 99.9% interval"),
        ("permute(large, reps = 19)", "19 permutations are too few"),
        ("permute(large, cluster = year)", "`large` varies within a cluster of `year`"),
        ("permute(large, by = late, cluster = firm)", "`by` varies within a cluster of `firm`"),
        ("permute(large, by = firm)", "no p-value can be below 1"),
        ("permute(late)", "`late` is in no term of `m`"),
        ("permute(invest)", "`invest` cannot be permuted"),
        ("permute(!large)", "takes the name of a treatment's column"),
        ("driscoll_kraay(year, lag = 20)", "a lag of 20 is too long for 20 periods"),
        ("driscoll_kraay(late)", "need at least 3 periods"),
        ("driscoll_kraay(firm)", "the time must be numeric"),
        ("conley(value, capital)", "the latitude must be from -90 to 90"),
        ("conley(1, 2, km = 0)", "`km` must be a distance above 0"),
    ];
    for (se, message) in refusals {
        on_trial(&regress(&format!("formula: invest ~ large\nse: {se}"))).errors().says(message);
    }
    let permuted = |formula: &str| on_trial(&regress(&format!("formula: {formula}\nse: permute(large, reps = 30)")));
    permuted("invest ~ large + mean(large, by = firm):value").errors().says("reads other rows of it");
    permuted("invest ~ large:value | year[large]").errors().says("only regressors may read it");
    permuted("invest ~ I(large * lag(larger))").build("json").succeeds();
    permuted("invest ~ large | firm").errors().says("has no estimate to compare");
    permuted("invest ~ large * late | firm").errors().says("must say how it was assigned");
    let narrow = regress("formula: invest ~ value\nse: wild(firm)") + &compute(&[("end", "low(m[value], 0.9999)")]);
    on_file("Grunfeld.csv", &narrow).errors().says("too few for a 99.99% interval");
}

#[test]
fn a_resample_that_has_no_fit_is_never_skipped() {
    // Without the third group, x separates the outcomes completely.
    let rows = "y,x,g 0,1,1 0,2,1 1,7,2 1,8,2 1,3,3 0,6,3";
    let block = |se: &str| regress(&format!("formula: y ~ x\nmethod: logit\nse: {se}"));
    on_rows(rows, &block("jackknife(g)")).errors().says("of its 3 resamples: complete separation");
    on_rows(rows, &block("bootstrap(reps = 50)")).errors().says("of its 50 resamples");
}
