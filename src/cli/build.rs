//! The commands that run a project once.

use std::process::ExitCode;
use std::time::Instant;

use super::arguments::{BuildArguments, ProjectArguments};
use super::runaway;
use super::terminal::{self, counted};
use crate::build::{Analysis, Builder, Edition, Options, Rendered, Reports, write_atomically};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::lock;
use crate::project::{Inputs, Location};
use crate::render::FORMATS;

/// Runs the project and shows its diagnostics. `None` when it failed.
pub(super) fn run_once(
    location: &Location,
    options: Options,
    control: Control,
    is_strict: bool,
    inspect: impl FnOnce(&Analysis, &mut Vec<Diagnostic>),
) -> Option<(Vec<Rendered>, Edition)> {
    let mut builder = Builder::new(Inputs::of(location.clone(), false), options, control);
    runaway::guard_build(builder.inputs.clone());
    let built = builder.build(inspect);
    let reports = Reports::new(&built.diagnostics, &builder.inputs.sources(), &location.folder);
    terminal::show(&reports, Some(location));
    terminal::mention_unlisted(&built.unlisted);
    // The process is about to end, and freeing a large book piece by piece takes a while.
    std::mem::forget((builder, built.context));
    match (reports.errors, reports.warnings) {
        (errors @ 1.., _) => anstream::eprintln!("Stopped by {}; nothing was written.", counted(errors, "error")),
        (_, warnings @ 1..) if is_strict => {
            anstream::eprintln!("Stopped by {} under --strict; nothing was written.", counted(warnings, "warning"));
            anstream::eprintln!("To accept a warning, list its [code] under `allow`, in repgen.toml or front matter.");
        }
        _ => return Some((built.rendered, built.edition)),
    }
    None
}

pub fn build(arguments: &BuildArguments) -> Result<ExitCode> {
    let started = Instant::now();
    let (project, location) = (&arguments.project, arguments.project.locate()?);
    let verify = |analysis: &Analysis, diagnostics: &mut Vec<Diagnostic>| {
        // A block that failed would be reported again, as removed.
        if arguments.locked && !analysis.results.diagnostics().iter().any(Diagnostic::is_failure) {
            diagnostics.extend(
                lock::verify(analysis.results, analysis.tree, analysis.inputs).unwrap_or_else(|error| vec![error]),
            );
        }
    };
    let mut output = arguments.output.destination(project, &location)?;
    let built = run_once(&location, arguments.output.options(project), terminal::control(), arguments.strict, verify);
    let Some((rendered, edition)) = built else {
        if output.has_been_written() {
            anstream::eprintln!(
                "{} still holds the last good build, with all that it showed.",
                output.folder().display()
            );
        }
        return Ok(ExitCode::FAILURE);
    };
    for path in output.write(&rendered, &edition)? {
        anstream::eprintln!("{} is out of date, but is left because it has been edited.", path.display());
    }
    let (folder, took) = (output.folder().display(), terminal::duration(started.elapsed()));
    anstream::println!("Built {} in {folder} ({took})", describe(&rendered));
    Ok(ExitCode::SUCCESS)
}

pub fn lock(project: &ProjectArguments) -> Result<ExitCode> {
    let mut text = None;
    let record = |analysis: &Analysis, diagnostics: &mut Vec<Diagnostic>| {
        text = lock::updated(analysis.tree, analysis.inputs).map_err(|error| diagnostics.push(error)).ok();
    };
    let Some(text) = run_once(&project.locate()?, project.options(), terminal::control(), false, record).and(text)
    else {
        return Ok(ExitCode::FAILURE);
    };
    let path = project.inside(lock::FILE_NAME);
    write_atomically(&path, text.as_bytes())?;
    anstream::println!("Wrote {}", path.display());
    Ok(ExitCode::SUCCESS)
}

/// Such as "3 pages, book.pdf, results.json".
fn describe(rendered: &[Rendered]) -> String {
    let named = FORMATS.iter().filter_map(|format| {
        let files = &rendered.iter().find(|group| group.format == format.spec.name)?.files;
        let main: Vec<&str> = files.iter().map(|file| file.path.as_str()).filter(|path| !path.contains('/')).collect();
        Some(match main[..] {
            [] => format.spec.main_file?.to_owned(),
            [only] => only.to_owned(),
            _ if format.spec.main_file.is_some() => main.join(", "),
            _ => counted(main.len(), "page"),
        })
    });
    named.collect::<Vec<_>>().join(", ")
}
