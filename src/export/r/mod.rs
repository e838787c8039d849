//! R scripts that redo each chapter's data steps, models and values, and compare their answers with ours.

mod calls;
mod data;
mod design;
mod expression;
mod fit;
mod helpers;
mod instruments;
mod model;
mod reader;
mod results;
mod sample;
mod script;
mod series;
mod slope;
mod value;

use self::script::{Attempt, Book, RObject, Script, Site};
use crate::blocks::Role;
use crate::engine::Results;
use crate::model::Model;
use crate::project::Sources;
use crate::render::OutputFile;
use crate::syntax::r;

const PACKAGES: [&str; 11] = [
    "sandwich",
    "fixest",
    "MASS",
    "quantreg",
    "did",
    "MatchIt",
    "quadprog",
    "haven",
    "readxl",
    "readODS",
    "nanoparquet",
];

/// A script for each chapter that defines something. The `results` must have been run with `keeps_records`. `project` is
/// the way from the scripts to the project's folder.
pub fn files(results: &Results, sources: &Sources, project: &str) -> Vec<OutputFile> {
    let book = Book::new(results, sources);
    let scripts = results.stems().enumerate().filter(|(chapter, _)| results.defined(*chapter).next().is_some());
    let file = |(chapter, stem): (usize, &str)| {
        OutputFile::new(format!("{stem}.R"), whole(stem, project, &Script::write(&book, chapter, translate)))
    };
    scripts.map(file).collect()
}

fn translate(site: Site) -> Attempt<(String, RObject)> {
    match site.defined.role {
        _ if site.defined.has_hidden_source => Err("depends on hidden content".into()),
        Role::Data => data::write(site),
        Role::Model => model::write(site, &Model::from_value(site.defined.value).ok_or("is not a model")?),
        Role::Value | Role::Terms | Role::Group => value::write(site),
        Role::Simulation => Err("is a simulation, and R has no copy of repgen's random streams".into()),
    }
}

fn whole(stem: &str, project: &str, body: &str) -> String {
    let body = format!("{body}conclude()\n");
    let helpers = helpers::used_by(&body);
    let is_used = |package: &&str| [&body, &helpers].iter().any(|code| code.contains(&format!("{package}::")));
    let packages: Vec<String> = PACKAGES.into_iter().filter(is_used).map(r::text).collect();
    let needs = if packages.is_empty() { String::new() } else { format!("need_packages({})\n\n", packages.join(", ")) };
    let body = needs + &body;
    let title = r::comment(&format!("Recomputes the chapter {stem} in R, from the original data files."));
    let (version, project, helpers) = (env!("CARGO_PKG_VERSION"), r::text(project), helpers::used_by(&body));
    format!(
        "{title}# Written by repgen {version}. Run it with Rscript or source(), from any folder.\n\
         #\n\
         # The analysis starts at \"Analysis\" below. repgen's estimates appear only in the check_ calls, which compare\n\
         # them with R's to six digits. The script ends with an error if any differs.\n\n\
         if (!l10n_info()[[\"UTF-8\"]]) invisible(Sys.setlocale(\"LC_CTYPE\", \"C.UTF-8\"))\n\n\
         # So that a code such as 100000 does not become the text \"1e+05\".\n\
         old_options <- options(scipen = 15)\n\n\
         # From this script's folder.\n\
         project_folder <- {project}\n\n\
         # Helpers ----\n\n{helpers}# Analysis ----\n\n{body}"
    )
}
