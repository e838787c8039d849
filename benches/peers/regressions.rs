//! From a CSV file to a table, and a simulation.

use crate::process::{Peers, REPGEN, assert_agreement, first_slope, our_results, script, write};
use crate::tables::{self, Firms, REGRESSORS};
use crate::{Comparison, fresh_folder};

pub fn plain(peers: &Peers) -> Comparison {
    regression(peers, 3_000_000, Firms::None)
}

pub fn panel(peers: &Peers, firms: Firms) -> Comparison {
    regression(peers, 1_000_000, firms)
}

fn regression(peers: &Peers, rows: usize, firms: Firms) -> Comparison {
    let folder = fresh_folder("regression");
    tables::write(&folder.join("data.csv"), rows, firms);
    let is_panel = firms != Firms::None;
    let (absorbed, errors) = if is_panel { (" | worker + firm + year", "cluster(worker)") } else { ("", "hc1") };
    let formula = format!("y ~ {REGRESSORS}{absorbed}");
    let block = format!("```{{regress m}}\nformula: {formula}\nse: {errors}\n```\n");

    let (r, python) = (script("regress.R"), script("regress.py"));
    let mut rivals = vec![("fixest", vec!["Rscript", &r]), ("pyfixest", vec!["python", &python, "default"])];
    if is_panel {
        rivals.push(("pyfixest with LSMR", vec!["python", &python, "lsmr"]));
    }
    // Its default solver does not converge on this panel.
    rivals.retain(|(name, _)| (*name, firms) != ("pyfixest", Firms::Modulo));
    for (_, words) in &mut rivals {
        words.extend(["data.csv", &formula].into_iter().chain(is_panel.then_some("worker")));
    }
    Comparison::in_turns(3, || {
        let ours = peers.measure_ours(&folder, "", &block);
        let measured = rivals.iter().map(|(name, words)| {
            let (cost, printed) = peers.measure(&folder, words, 1);
            assert_agreement(name, &printed, &first_slope(&folder), 1e-4);
            (*name, cost)
        });
        Comparison { ours, peers: measured.collect() }
    })
}

pub fn did(peers: &Peers) -> Comparison {
    let block = "```{did m}\ny: y\nunit: id\ntime: year\ntreated: start > 0 & year >= start\n```\n";
    design(peers, &tables::staggered(1_000_000), block, "did", &["Rscript", &script("did.R")])
}

pub fn rd(peers: &Peers) -> Comparison {
    let block = "```{rd m}\ny: y\nrunning: x\n```\n";
    design(peers, &tables::with_cutoff(1_000_000), block, "rdrobust", &["python", &script("rd.py")])
}

/// The block `m`, with its figure, table and paragraph, beside a peer that prints its first term.
fn design(peers: &Peers, rows: &str, block: &str, peer: &'static str, words: &[&str]) -> Comparison {
    let folder = fresh_folder(peer);
    write(&folder.join("data.csv"), rows);
    let ours = peers.measure_ours(&folder, "", block);
    let (theirs, printed) = peers.measure(&folder, words, 3);
    assert_agreement(peer, &printed, &first_slope(&folder), 1e-6);
    Comparison { ours, peers: vec![(peer, theirs)] }
}

pub fn noise(peers: &Peers) -> Comparison {
    let folder = fresh_folder("simulation");
    let block = "```{simulate noise}\nn: 100\nreps: 10000\nseed: 1\ndraw:\n  y: normal(0, 1)\n  x1..x50: normal(0, 1)\n\
                 models:\n  fit: y ~ .\nrecord:\n  share: r2(fit)\n```\n";
    write(&folder.join("job.md"), block);
    let (ours, _) = peers.measure(&folder, &[REPGEN, "build", "job.md", "--to", "html,json"], 5);
    let results = our_results(&folder);
    let (theirs, printed) = peers.measure(&folder, &["Rscript", &script("noise.R")], 3);
    // The streams differ: each mean has a standard error of 0.14 percent.
    assert_agreement("R", &printed, std::slice::from_ref(&results["data"]["noise"]["means"]["share"]), 0.008);
    Comparison { ours, peers: vec![(".lm.fit", theirs)] }
}
