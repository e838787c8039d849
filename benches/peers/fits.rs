//! One more fit on a million rows that are already in memory.

use crate::process::{Cost, Peers, assert_agreement, first_slope, script};
use crate::tables::{self, Firms, REGRESSORS};
use crate::{Comparison, fresh_folder};

/// `method` is `ols` or `poisson`, with three effects, or `logit`, with none.
pub fn one_more(peers: &Peers, method: &str) -> Comparison {
    const MORE: usize = 4;
    let folder = fresh_folder("fits");
    tables::write(&folder.join("data.csv"), 1_000_000, Firms::Random);
    let (formula, cluster) = match method {
        "logit" => (format!("positive ~ {REGRESSORS}"), None),
        "poisson" => (format!("count ~ {REGRESSORS} | worker + firm + year"), Some("worker")),
        _ => (format!("y ~ {REGRESSORS} | worker + firm + year"), Some("worker")),
    };
    let se = cluster.map_or("hc1".into(), |cluster| format!("cluster({cluster})"));
    let seconds_for = |count: usize| {
        let block = |name: String| {
            format!("```{{regress {name}}}\nformula: {formula}\nmethod: {method}\nse: {se}\nshow: table\n```\n\n")
        };
        let blocks: String = (0..count).map(|more| block("m".repeat(1 + more))).collect();
        let steps = "steps:\n  - derive: { count: round(exp(y / 5)), positive: 1 * (y > 0) }\n";
        peers.measure_ours(&folder, steps, &blocks).seconds
    };
    let ours = (seconds_for(1 + MORE) - seconds_for(1)) / MORE as f64;

    let script = script("fits.R");
    let words: Vec<&str> = ["Rscript", &script, "data.csv", &formula, method].into_iter().chain(cluster).collect();
    let (_, printed) = peers.measure(&folder, &words, 1);
    assert_agreement("fixest", &printed, &first_slope(&folder), 1e-4);
    let theirs = printed.lines().find_map(|line| line.strip_prefix("seconds")?.trim().parse().ok()).expect("a time");
    let [ours, theirs] = [ours, theirs].map(|seconds| Cost { seconds, megabytes: None });
    Comparison { ours, peers: vec![("fixest", theirs)] }
}
