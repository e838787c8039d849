//! Runs repgen and its peers as whole processes on the same files, checks that they agree, and prints the ratios.
//!
//! `cargo bench` runs every job, and `cargo bench -- NAME…` those whose names start with one of the words.

mod chapter;
mod documents;
mod errors;
mod fits;
mod growth;
mod lengths;
mod outcomes;
mod process;
mod regressions;
mod tables;

use std::path::{Path, PathBuf};

use process::{Cost, Peers};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn jobs_folder() -> PathBuf {
    repository().join("benches/work/jobs")
}

/// Removes every job's files when the run ends, even by a panic.
struct Sweeper;

impl Drop for Sweeper {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(jobs_folder());
    }
}

/// An empty folder for one job's files.
pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = jobs_folder().join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).expect("the work folder is writable");
    folder
}

pub struct Comparison {
    pub ours: Cost,
    pub peers: Vec<(&'static str, Cost)>,
}

impl Comparison {
    /// The middle one of several, since the machine's speed drifts between one program's runs and another's.
    pub fn in_turns(count: usize, mut turn: impl FnMut() -> Comparison) -> Comparison {
        let mut turns: Vec<Comparison> = (0..count).map(|_| turn()).collect();
        turns.sort_by(|one, other| one.times_faster().total_cmp(&other.times_faster()));
        turns.swap_remove(count / 2)
    }

    fn least_of_peers(&self, of: fn(&Cost) -> f64) -> f64 {
        self.peers.iter().map(|(_, cost)| of(cost)).fold(f64::INFINITY, f64::min)
    }

    fn times_faster(&self) -> f64 {
        self.least_of_peers(|cost| cost.seconds) / self.ours.seconds
    }
}

type Job = fn(&Peers) -> Comparison;

/// Each job's name, and how many times faster than its fastest peer repgen means to be.
const JOBS: &[(&str, f64, Job)] = &[
    ("chapter-html", 200.0, |peers| documents::build(peers, "html", "html")),
    ("chapter-pdf", 22.0, |peers| documents::build(peers, "pdf", "typst")),
    ("chapter-docx", 100.0, |peers| documents::build(peers, "docx", "docx")),
    ("chapter-tex", 100.0, |peers| documents::build(peers, "tex", "latex")),
    ("watch-chapter", 100.0, |peers| documents::watch(peers, 1)),
    ("watch-book", 100.0, |peers| documents::watch(peers, 30)),
    ("csv-ols", 10.0, regressions::plain),
    ("panel-mixed", 8.0, |peers| regressions::panel(peers, tables::Firms::Random)),
    ("panel-barely-connected", 10.0, |peers| regressions::panel(peers, tables::Firms::Modulo)),
    ("fit-effects", 7.0, |peers| fits::one_more(peers, "ols", true)),
    ("fit-effects-unshared", 7.0, |peers| fits::one_more(peers, "ols", false)),
    ("fit-poisson", 7.0, |peers| fits::one_more(peers, "poisson", false)),
    ("fit-logit", 7.0, |peers| fits::one_more(peers, "logit", false)),
    ("negbin", 10.0, |peers| outcomes::outcome(peers, "negbin")),
    ("quantile", 10.0, |peers| outcomes::outcome(peers, "quantile")),
    ("ordered-logit", 10.0, |peers| outcomes::outcome(peers, "ordered_logit")),
    ("firm-trends", 3.0, outcomes::trends),
    ("errors-jackknife", 10.0, errors::jackknife),
    ("errors-driscoll-kraay", 10.0, errors::driscoll_kraay),
    ("errors-conley", 10.0, errors::conley),
    ("errors-wild", 0.91, errors::wild),
    ("did", 10.0, regressions::did),
    ("rd", 10.0, regressions::rd),
    ("simulation", 4.0, regressions::noise),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.starts_with(word));
    let (peers, _sweeper) = (Peers::install(), Sweeper);
    println!("| Job | repgen | Peers | Times faster | Goal | Share of memory |\n|---|---|---|--:|--:|--:|");
    for (name, goal, job) in JOBS.iter().filter(|(name, _, _)| is_wanted(name)) {
        let compared = job(&peers);
        let (ours, faster) = (compared.ours, compared.times_faster());
        let places = if faster < 2.0 { 2 } else { 1 };
        let least_memory = compared.least_of_peers(|cost| cost.megabytes.unwrap_or(f64::NAN));
        let share = ours.megabytes.map(|ours| format!("{:.2}", ours / least_memory));
        let peers: Vec<String> = compared.peers.iter().map(|(name, cost)| format!("{name} {cost}")).collect();
        println!(
            "| {name} | {ours} | {} | {faster:.places$} | {goal} | {} |",
            peers.join("; "),
            share.unwrap_or_default()
        );
    }
    growth::report(&peers, is_wanted);
}
