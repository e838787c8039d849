//! R scripts that redo each chapter's data steps, models and values, and compare their answers with ours.

mod book;
mod calls;
mod data;
mod expression;
mod fit;
mod helpers;
mod model;
mod reader;
mod results;
mod script;
mod spelling;
mod value;

use self::book::Book;
use self::script::Script;
use super::OutputFile;
use crate::engine::Results;
use crate::project::{Inputs, Templates};

const PACKAGES: [&str; 5] = ["sandwich", "fixest", "haven", "readxl", "nanoparquet"];

/// R code, or why there can be none, in words that can follow "it".
type Attempt<T> = Result<T, String>;

/// A script for each chapter that defines something. `project` is the way from the scripts to the project's folder.
pub fn files(results: &Results, inputs: &Inputs, templates: &Templates, project: &str) -> Vec<OutputFile> {
    let book = Book::new(results, inputs, templates);
    let scripts = results.stems().enumerate().filter(|(chapter, _)| results.defined(*chapter).next().is_some());
    let file = |(chapter, stem): (usize, &str)| {
        OutputFile::new(format!("{stem}.R"), whole(stem, project, &Script::write(&book, chapter)))
    };
    scripts.map(file).collect()
}

fn whole(stem: &str, project: &str, body: &str) -> String {
    let body = format!("{body}conclude()\n");
    let packages: Vec<String> =
        PACKAGES.into_iter().filter(|package| body.contains(&format!("{package}::"))).map(spelling::text).collect();
    let needs = if packages.is_empty() { String::new() } else { format!("need_packages({})\n\n", packages.join(", ")) };
    let body = needs + &body;
    let title = spelling::comment(&format!("Recomputes the chapter {stem} in R, from the original data files."));
    let (version, project, helpers) = (env!("CARGO_PKG_VERSION"), spelling::text(project), helpers::used_by(&body));
    format!(
        "{title}# Written by repgen {version}. Run it with Rscript or source(), from any folder.\n\
         #\n\
         # The analysis starts at \"Analysis\" below. repgen's results appear only in the check_ calls, which compare\n\
         # them with R's to six digits. The script ends with an error if any differs.\n\n\
         if (!l10n_info()[[\"UTF-8\"]]) invisible(Sys.setlocale(\"LC_CTYPE\", \"C.UTF-8\"))\n\n\
         # From this script's folder.\n\
         project_folder <- {project}\n\n\
         # Helpers ----\n\n{helpers}# Analysis ----\n\n{body}"
    )
}
