//! `repgen build`: names, diagnostics, settings and the output folder.

mod allow;
mod diagnostics;
mod download;
mod leaks;
mod mangled;
mod names;
mod output;
mod params;
mod rosters;
mod settings;
mod slides;
mod slips;

use crate::harness::Project;

/// y = 1 + 2x, but for residuals of 1, −1, −1 and 1.
pub const DATA: &str = "```{data d}\ncsv: |\n  x,y\n  0,2\n  1,2\n  2,4\n  3,8\n```\n\n";
pub const MODEL: &str = "```{regress m}\ny ~ x\n```\n\n";

pub fn chapter(rest: &str) -> Project {
    Project::chapter(&format!("{DATA}{rest}"))
}

pub fn book(chapters: &[(&str, &str)]) -> Project {
    let names: Vec<&str> = chapters.iter().map(|(name, _)| *name).collect();
    let project = Project::new().file("repgen.toml", format!("title = \"Book\"\nchapters = {names:?}\n"));
    chapters.iter().fold(project, |project, (name, text)| project.file(name, format!("# {name}\n\n{text}")))
}
