//! Starting programs, and measuring their time and peak memory.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fmt, fs};

use crate::repository;

pub const REPGEN: &str = env!("CARGO_BIN_EXE_repgen");

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Of the largest process, where the program starts others.
    pub megabytes: Option<f64>,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            seconds @ ..1.0 => write!(f, "{:.0} ms", seconds * 1e3)?,
            seconds => write!(f, "{seconds:.2} s")?,
        }
        self.megabytes.map_or(Ok(()), |megabytes| write!(f, ", {megabytes:.0} MB"))
    }
}

/// Of two middle values, the lower.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}

/// The peers' environment, read once so that entering it is not timed.
pub struct Peers {
    folder: PathBuf,
    variables: Vec<(String, String)>,
}

impl Peers {
    /// In `$REPGEN_PEERS`, or else below `benches/work`.
    pub fn install() -> Peers {
        let folder = env::var_os("REPGEN_PEERS").map_or_else(|| repository().join("benches/work/peers"), PathBuf::from);
        if !folder.join("installed").exists() {
            output_of(Command::new(script("install-peers")).arg(&folder));
        }
        let listing = output_of(Command::new("micromamba").args(["run", "--prefix"]).arg(&folder).args(["env", "-0"]));
        let variables = listing.split('\0').filter_map(|pair| pair.split_once('='));
        // These two would hold the peers' linear algebra to an older processor's instructions.
        let variables = variables.filter(|(name, _)| !["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"].contains(name));
        Peers { folder, variables: variables.map(|(name, value)| (name.into(), value.into())).collect() }
    }

    pub fn command(&self, folder: &Path, words: &[&str]) -> Command {
        let mut command = Command::new(self.folder.join("bin").join(words[0]));
        command.args(&words[1..]).current_dir(folder).env_clear().envs(self.variables.iter().cloned());
        command
    }

    /// The medians of up to `runs` runs, each with no earlier output to reuse, and what the last one printed.
    pub fn measure(&self, folder: &Path, words: &[&str], runs: usize) -> (Cost, String) {
        const ENOUGH_SECONDS: f64 = 12.0;
        let (mut seconds, mut megabytes, mut printed) = (Vec::new(), Vec::new(), String::new());
        while seconds.len() < runs && seconds.iter().sum::<f64>() < ENOUGH_SECONDS {
            if words[0] == REPGEN {
                _ = fs::remove_dir_all(folder.join("_build"));
            }
            let mut command = self.command(folder, &[&["time", "--format=%M", "--output=.kilobytes"], words].concat());
            let started = Instant::now();
            printed = output_of(&mut command);
            seconds.push(started.elapsed().as_secs_f64());
            megabytes.push(read(&folder.join(".kilobytes")).trim().parse::<f64>().expect("a size") / 1e3);
        }
        (Cost { seconds: median(seconds), megabytes: Some(median(megabytes)) }, printed)
    }

    /// Builds the chapter `job`, which reads `data.csv` with these further keys and then has these blocks.
    pub fn measure_ours(&self, folder: &Path, data_keys: &str, blocks: &str) -> Cost {
        write(&folder.join("job.md"), &format!("```{{data d}}\nfile: data.csv\n{data_keys}```\n\n{blocks}"));
        self.measure(folder, &[REPGEN, "build", "job.md", "--to", "html,json"], 5).0
    }
}

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{}: {error}", command.get_program().display()));
    assert!(output.status.success(), "{:?}: {}", command.get_args(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn script(name: &str) -> String {
    repository().join("benches/scripts").join(name).display().to_string()
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn write(path: &Path, text: &str) {
    fs::write(path, text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
}

/// What `results.json` says of the chapter `job`.
pub fn our_results(folder: &Path) -> serde_json::Value {
    let results: serde_json::Value = serde_json::from_str(&read(&folder.join("_build/results.json"))).expect("JSON");
    results["chapters"]["job"].clone()
}

/// The estimate and standard error of the model `m`'s first term after any constant.
pub fn first_slope(folder: &Path) -> [serde_json::Value; 2] {
    let results = our_results(folder);
    let mut terms = results["models"]["m"]["terms"].as_array().expect("a model has terms").iter();
    let term = terms.find(|term| term["name"] != "(Intercept)").expect("the model has a slope");
    ["estimate", "se"].map(|field| term[field].clone())
}

/// Compares our numbers with those on a peer's line that starts with `answer`.
pub fn assert_agreement(peer: &str, printed: &str, ours: &[serde_json::Value], relative: f64) {
    let line = printed.lines().find_map(|line| line.strip_prefix("answer")).unwrap_or_default();
    let theirs: Vec<f64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let agrees = |(ours, theirs): (&serde_json::Value, &f64)| {
        ours.as_f64().is_some_and(|ours| (ours - theirs).abs() <= relative * theirs.abs())
    };
    assert!(
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(agrees),
        "{peer} has {theirs:?}, and repgen {ours:?}"
    );
}
