//! Documents that hold many of one thing.

use std::path::PathBuf;

use crate::process::{read, write};
use crate::{fresh_folder, repository};

const ROWS: &str =
    "```{data d}\nn: 200\nseed: 1\nsteps:\n  - derive: { x: \"normal(0, 1)\", y: \"normal(0, 1)\" }\n```\n\n";

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn project(text: &str) -> PathBuf {
    let folder = fresh_folder("lengths");
    write(&folder.join("job.md"), text);
    folder
}

pub fn values(count: usize) -> PathBuf {
    project(&format!("```{{compute}}\nvalues:\n{}```\n", repeated(count, |index| format!("  v{index}: {index} / 7\n"))))
}

pub fn models(count: usize) -> PathBuf {
    let models = repeated(count, |index| format!("  m{index}: y ~ I(x + {index})\n"));
    project(&format!("{ROWS}```{{regress}}\nmodels:\n{models}show: none\n```\n"))
}

pub fn slides(count: usize) -> PathBuf {
    let slides = repeated(count, |index| format!("## Slide {index}\n\n- A point\n- Another, with $x_{{{index}}}$\n\n"));
    project(&format!("---\ntitle: Deck\nformat: revealjs\n---\n\n{slides}"))
}

/// Thirty units, of which the first is treated halfway.
pub fn synthetic_periods(count: usize) -> PathBuf {
    let derived = "unit: row() %% 30, time: ceiling(row() / 30), y: \"normal(0, 1)\"";
    let rows = format!("```{{data d}}\nn: {}\nseed: 1\nsteps:\n  - derive: {{ {derived} }}\n```\n", 30 * count);
    let treated = format!("unit == 0 & time > {}", count / 2);
    project(&format!("{rows}\n```{{synth m}}\ny: y\nunit: unit\ntime: time\ntreated: {treated}\n```\n"))
}

/// The course's problem set, and a roster.
pub fn editions(count: usize) -> PathBuf {
    let course = |path: &str| read(&repository().join("analyses/course").join(path));
    let folder = project(&course("problems/set-several.md").replace("../data/", ""));
    write(&folder.join("ceosal1.csv"), &course("data/ceosal1.csv"));
    write(&folder.join("roster.csv"), &format!("id\n{}", repeated(count, |index| format!("s{index}\n"))));
    folder
}

pub fn works_of_many(count: usize) -> PathBuf {
    cited(count, |key| format!("Author{}, A. and Other{}, B.", key / 3, key % 7))
}

pub fn works_of_one(count: usize) -> PathBuf {
    cited(count, |_| "Author, A.".into())
}

/// Every entry is cited.
fn cited(count: usize, author: fn(usize) -> String) -> PathBuf {
    let prose = repeated(count, |key| format!("As @k{key} shows.\n\n"));
    let folder = project(&format!("---\nbibliography: works.bib\n---\n\n{prose}"));
    let entry = |key: usize| {
        let (author, year) = (author(key), 1950 + key % 70);
        format!(
            "@article{{k{key}, author = {{{author}}}, title = {{Study {key}}}, journal = {{Journal}}, year = {year}}}\n"
        )
    };
    write(&folder.join("works.bib"), &repeated(count, entry));
    folder
}
