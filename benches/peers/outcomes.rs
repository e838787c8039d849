//! From a CSV file to a table, for the other outcomes and for absorbed slopes.

use std::fmt::Write;

use crate::process::{Peers, assert_agreement, first_slope, script, write};
use crate::tables::{Draws, REGRESSORS};
use crate::{Comparison, fresh_folder};

/// `method` is `negbin`, `quantile` or `ordered_logit`.
pub fn outcome(peers: &Peers, method: &str) -> Comparison {
    let (mut draws, mut rows) = (Draws::new(1), format!("y,{}\n", REGRESSORS.replace(" + ", ",")));
    for _ in 0..1_000_000 {
        let x: [f64; 10] = std::array::from_fn(|_| draws.normal());
        let (index, uniform) = (x.iter().sum::<f64>() / 5.0, draws.uniform());
        let y = match method {
            // A geometric count, which is a negative binomial with a theta of 1.
            "negbin" => (-uniform.ln() / (-index).exp().ln_1p()).floor(),
            "quantile" => index + draws.normal() * (1.0 + x[0].abs()),
            _ => (index + (uniform / (1.0 - uniform)).ln()).round().clamp(-2.0, 2.0),
        };
        _ = write!(rows, "{y}");
        x.iter().for_each(|value| _ = write!(rows, ",{value:.15}"));
        rows.push('\n');
    }
    let (formula, se) = (format!("y ~ {REGRESSORS}"), if method == "quantile" { "nid" } else { "classical" });
    let oracle = if method == "quantile" { "quantreg" } else { "MASS" };
    let keys = format!("formula: {formula}\nmethod: {method}\nse: {se}");
    compare(peers, &rows, &keys, oracle, &["Rscript", &script("outcomes.R"), "data.csv", &formula, method])
}

/// 3,000 firms over 100 periods, each with a trend of its own.
pub fn trends(peers: &Peers) -> Comparison {
    let (mut draws, mut rows) = (Draws::new(1), "y,x1,firm,year\n".to_owned());
    for firm in 0..3000 {
        let (level, trend) = (draws.normal(), draws.normal() / 50.0);
        for year in 0..100 {
            let own = level + trend * f64::from(year);
            let x = draws.normal() + own;
            _ = writeln!(rows, "{:.15},{x:.15},{firm},{}", x / 2.0 + own + draws.normal(), 1920 + year);
        }
    }
    let formula = "y ~ x1 | firm[year] + year";
    let keys = format!("formula: {formula}\nse: cluster(firm)");
    compare(peers, &rows, &keys, "fixest", &["Rscript", &script("regress.R"), "data.csv", formula, "firm"])
}

fn compare(peers: &Peers, rows: &str, keys: &str, peer: &'static str, words: &[&str]) -> Comparison {
    let folder = fresh_folder("outcomes");
    write(&folder.join("data.csv"), rows);
    let ours = peers.measure_ours(&folder, "", &format!("```{{regress m}}\n{keys}\nshow: table\n```\n"));
    let (theirs, printed) = peers.measure(&folder, words, 1);
    assert_agreement(peer, &printed, &first_slope(&folder), 1e-3);
    Comparison { ours, peers: vec![(peer, theirs)] }
}
