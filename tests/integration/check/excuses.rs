//! What `differs` covers, and what a failed check tells its author. R gives 1.424 (0.143) and 0.500 (0.434) for the slope.

use super::checking;
use crate::harness::{Project, text_of};

fn slopes(published: &str, excuse: &str) -> Project {
    let row = "model[log(inv/100)]";
    checking(&[&format!("models: [nonoil, oecd]\npublished:\n  {row}: [{published}]\ndiffers:\n  {row}: {excuse}")])
}

#[test]
fn a_reason_alone_covers_only_a_small_difference() {
    slopes("1.30 (0.14), 0.90", "Rounding").page();
    for large in ["1.20 (0.14), NA", "1.42 (0.20), NA", "NA, -0.01 (0.60)", "NA, 1.00"] {
        slopes(large, "Rounding").errors().says("a reason alone covers only a small difference");
    }
    checking(&["published:\n  nobs(oecd): 24\ndiffers: Two more"]).page();
    checking(&["published:\n  nobs(oecd): 25\ndiffers: Three more"]).errors().says("{ ours: 22, reason: … }");
    checking(&["published:\n  nobs(oecd): 22\ndiffers: None more"]).errors().says("but nothing differs");
}

#[test]
fn a_large_difference_needs_our_value_and_fails_when_that_changes() {
    let published = "-0.61 (0.09), 0.50 (0.43)";
    slopes(published, "Unknown").errors().says("{ column: 1, ours: 1.424 (0.143), reason: … }");
    slopes(published, "{ column: 1, ours: 1.424 (0.143), reason: Unknown }").page();
    slopes(published, "{ ours: [1.42 (0.14), NA], reason: Unknown }").page();
    slopes(published, "{ column: 1, ours: 1.424, reason: Unknown }").errors().says("only a small difference");
    slopes(published, "{ column: 1, ours: 1.43 (0.14), reason: Unknown }")
        .errors()
        .says("has changed")
        .says("it is now 1.424");
    slopes(published, "{ column: 1, ours: 1 (0.14), reason: Unknown }").errors().says("at least as many decimals");
    slopes(published, "{ ours: 1.42, reason: Unknown }").errors().says("this lists 1 value for 2 columns");
}

#[test]
fn an_excuse_covers_only_the_column_and_the_number_that_it_names() {
    let both = "1.41 (0.14), 0.50 (0.44)";
    slopes(both, "{ column: nonoil, reason: Data }").errors().says("in `oecd` is 0.500 (0.434)");
    slopes(both, "{ of: se, reason: Data }").errors().says("in `nonoil` is 1.424");
    slopes(both, "{ column: 3, reason: Data }").errors().says("this check has no column `3`");
    slopes(both, "[{ reason: Data }, { column: 1, of: se, reason: Idle }]").errors().says("no longer differs");
    let text = text_of(
        &slopes(both, "\n    - { column: 1, reason: Data }\n    - { column: oecd, of: se, reason: Factor }").page(),
    );
    assert!(text.contains("1.41 1.42 differs [a] 0.50 0.50 matches") && text.contains("differs [b]"), "{text}");
    assert!(text.contains("[a] Data. [b] Factor."), "{text}");
}

#[test]
fn a_failed_check_prints_its_table() {
    let run = checking(&["models: [nonoil, oecd]\npublished:\n  nobs(model): [98, 23]"]).errors();
    let text = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("Observations 98 98 matches 23 22 differs"), "{}", run.stderr);
}

#[test]
fn a_failed_check_names_what_would_match() {
    // With a dummy for each state, sandwich's vcovCL gives 0.3148, and lm 0.1879.
    let failing = |se: &str, published: &str| {
        let model =
            format!("```{{regress m}}\nformula: I(fatal / pop * 1e4) ~ beertax | state\nse: {se}\nshow: none\n```\n");
        let chapter = format!(
            "```{{data d}}\nfile: Fatalities.csv\n```\n{model}```{{check}}\npublished:\n  m[beertax]: {published}\n```\n"
        );
        Project::chapter(&chapter).data("Fatalities.csv").errors()
    };
    failing("cluster(state)", "-0.656 (0.315)")
        .says("it would match with `like: regress`, or with `like: areg`, or with `like: lm`");
    failing("hc1", "-0.656 (0.188)").says("it would match with `se: classical`");
    assert!(!failing("cluster(state)", "-0.656 (0.333)").stderr.contains("would match"));
}

#[test]
fn ppmlhdfe_is_suggested_for_a_poisson_alone() {
    // From fixest's `fepois` and `fenegbin`, with `ssc(adj = FALSE)`.
    let failing = |method: &str, published: &str| {
        let model = format!("formula: fatal ~ beertax | state\nmethod: {method}\nse: cluster(state)\nshow: none");
        let chapter = format!(
            "```{{data d}}\nfile: Fatalities.csv\n```\n```{{regress m}}\n{model}\n```\n\
             ```{{check}}\npublished:\n  m[beertax]: {published}\n```\n"
        );
        Project::chapter(&chapter).data("Fatalities.csv").errors().says("would match")
    };
    failing("poisson", "-0.545504 (0.125011)").says("`like: ppmlhdfe`");
    assert!(!failing("negbin", "-0.407504 (0.160340)").stderr.contains("ppmlhdfe"));
}
