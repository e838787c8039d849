//! `repgen export`: scripts with which another program checks the results.

use std::process::ExitCode;

use super::arguments::{ExportArguments, Language, real_path};
use super::build::run_once;
use super::terminal::{self, counted};
use crate::build::{Analysis, EXPORT_FOLDER, OUTPUT_FOLDER, Output, Rendered};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::export::r;
use crate::project::InputPath;

pub fn export(arguments: &ExportArguments) -> Result<ExitCode> {
    let ExportArguments { to: Language::R, out, project } = arguments;
    let location = project.locate()?;
    let folder = out.clone().unwrap_or_else(|| project.inside(OUTPUT_FOLDER).join(EXPORT_FOLDER));
    let way_back = InputPath::between(&real_path(&folder), &location.folder);
    let way_back = Some(way_back.as_str()).filter(|way| !way.is_empty()).unwrap_or(".");
    let mut files = Vec::new();
    let write = |analysis: &Analysis, diagnostics: &mut Vec<Diagnostic>| {
        if !diagnostics.iter().any(Diagnostic::is_failure) {
            files = r::files(analysis.results, &analysis.inputs.sources(), way_back);
        }
    };
    let control = Control { keeps_records: true, ..terminal::control() };
    let Some((_, edition)) = run_once(&location, project.options(), None, control, false, write) else {
        return Ok(ExitCode::FAILURE);
    };
    let scripts = counted(files.len(), "R script");
    Output::new(folder.clone(), &location).write(&[Rendered { format: "r", files }], &edition)?;
    anstream::println!("Wrote {scripts} in {}", folder.display());
    Ok(ExitCode::SUCCESS)
}
