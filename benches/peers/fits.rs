//! One more fit on a million rows that are already in memory.

use crate::process::{Cost, Peers, assert_agreement, first_slope, script};
use crate::tables::{self, Firms, REGRESSORS};
use crate::{Comparison, fresh_folder};

const MORE: usize = 4;

/// Models share absorbed columns only if they list their effects in the same order.
const ORDERS: [&str; 1 + MORE] = [
    "worker + firm + year",
    "worker + year + firm",
    "firm + worker + year",
    "firm + year + worker",
    "year + worker + firm",
];

/// `method` is `ols` or `poisson`, with three effects, or `logit`, with none. With `shares`, each further model
/// regresses an outcome of its own on the first one's regressors and effects.
pub fn one_more(peers: &Peers, method: &str, shares: bool) -> Comparison {
    let folder = fresh_folder("fits");
    tables::write(&folder.join("data.csv"), 1_000_000, Firms::Random);
    let formula = |model: usize| match method {
        "logit" => format!("positive ~ {REGRESSORS}"),
        "poisson" => format!("count ~ {REGRESSORS} | {}", ORDERS[model]),
        _ if shares && model > 0 => format!("y{model} ~ {REGRESSORS} | {}", ORDERS[0]),
        _ => format!("y ~ {REGRESSORS} | {}", ORDERS[model]),
    };
    let cluster = (method != "logit").then_some("worker");
    let se = cluster.map_or("hc1".into(), |cluster| format!("cluster({cluster})"));
    let seconds_for = |count: usize| {
        let block = |model: usize| {
            let (name, formula) = ("m".repeat(1 + model), formula(model));
            format!("```{{regress {name}}}\nformula: {formula}\nmethod: {method}\nse: {se}\nshow: table\n```\n\n")
        };
        let outcomes: String = (1..=MORE).map(|model| format!(", y{model}: y * x{model}")).collect();
        let steps = format!("steps:\n  - derive: {{ count: round(exp(y / 5)), positive: 1 * (y > 0){outcomes} }}\n");
        peers.measure_ours(&folder, &steps, &String::from_iter((0..count).map(block))).seconds
    };
    let ours = (seconds_for(1 + MORE) - seconds_for(1)) / MORE as f64;

    let (script, formula) = (script("fits.R"), formula(0));
    let words: Vec<&str> = ["Rscript", &script, "data.csv", &formula, method].into_iter().chain(cluster).collect();
    let (_, printed) = peers.measure(&folder, &words, 1);
    assert_agreement("fixest", &printed, &first_slope(&folder), 1e-4);
    let theirs = printed.lines().find_map(|line| line.strip_prefix("seconds")?.trim().parse().ok()).expect("a time");
    let [ours, theirs] = [ours, theirs].map(|seconds| Cost { seconds, megabytes: None });
    Comparison { ours, peers: vec![("fixest", theirs)] }
}
