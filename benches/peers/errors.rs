//! Kinds of standard errors on a million rows, from a CSV file to a table.

use std::path::{Path, PathBuf};

use crate::process::{Cost, Peers, assert_agreement, first_slope, script};
use crate::tables::{self, Firms, REGRESSORS};
use crate::{Comparison, fresh_folder};

fn panel() -> PathBuf {
    let folder = fresh_folder("errors");
    tables::write(&folder.join("data.csv"), 1_000_000, Firms::Random);
    folder
}

fn ours(peers: &Peers, folder: &Path, se: &str) -> Cost {
    peers.measure_ours(
        folder,
        "",
        &format!("```{{regress m}}\nformula: y ~ {REGRESSORS}\nse: {se}\nshow: table\n```\n"),
    )
}

fn beside_r(peers: &Peers, package: &'static str, kind: &str, arguments: &str) -> Comparison {
    let folder = panel();
    let ours = ours(peers, &folder, &format!("{kind}({arguments})"));
    let words = ["Rscript", &script("errors.R"), "data.csv", &format!("y ~ {REGRESSORS}"), kind];
    let (theirs, printed) = peers.measure(&folder, &words, 3);
    assert_agreement(package, &printed, &first_slope(&folder), 1e-6);
    Comparison { ours, peers: vec![(package, theirs)] }
}

pub fn jackknife(peers: &Peers) -> Comparison {
    beside_r(peers, "sandwich", "jackknife", "I(firm %% 50)")
}

pub fn driscoll_kraay(peers: &Peers) -> Comparison {
    beside_r(peers, "fixest", "driscoll_kraay", "worker %% 200")
}

pub fn conley(peers: &Peers) -> Comparison {
    beside_r(peers, "fixest", "conley", "25 + worker %% 251 / 10, -125 + worker %% 401 / 7, km = 50")
}

/// Beside our own clustered errors, to show what the draws add.
pub fn wild(peers: &Peers) -> Comparison {
    let folder = panel();
    Comparison::in_turns(7, || {
        let [clustered, wild] = ["cluster", "wild"].map(|kind| ours(peers, &folder, &format!("{kind}(I(firm %% 50))")));
        Comparison { ours: wild, peers: vec![("repgen without draws", clustered)] }
    })
}
