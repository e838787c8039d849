//! The commands that run a project once.

use std::process::ExitCode;
use std::time::Instant;

use super::arguments::{BuildArguments, LockArguments, RosterArguments, named_file};
use super::runaway;
use super::terminal::{self, counted};
use crate::build::{
    ANSWERS_FILE, Analysis, Builder, Edition, Options, Rendered, Reports, Roster, read_roster, write_atomically,
};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Result};
use crate::lock;
use crate::project::{Inputs, Location};
use crate::render::FORMATS;

/// Runs the project, for each row of the roster if there is one, and shows its diagnostics. `None` when it failed.
pub(super) fn run_once(
    location: &Location,
    options: Options,
    roster: Option<&Roster>,
    control: Control,
    is_strict: bool,
    inspect: impl FnMut(&Analysis, &mut Vec<Diagnostic>),
) -> Option<(Vec<Rendered>, Edition)> {
    let mut builder = Builder::new(Inputs::of(location.clone(), false), options, control);
    runaway::guard_build(builder.inputs.clone());
    let built = match roster {
        Some(roster) => builder.build_each(roster, inspect),
        None => builder.build(inspect),
    };
    let reports = Reports::new(&built.diagnostics, &builder.inputs.sources(), &location.folder);
    terminal::show(&reports, Some(location));
    terminal::mention_unlisted(&built.unlisted);
    // The process is about to end, and freeing a large book piece by piece takes a while.
    std::mem::forget((builder, built.context));
    match (reports.errors, reports.warnings) {
        (errors @ 1.., _) => terminal::say_stopped(errors),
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
    let Ok(roster) = open_roster(&arguments.roster) else { return Ok(ExitCode::FAILURE) };
    let mut verifier = lock::Verifier::default();
    let verify = |&Analysis { results, inputs, choice, tree }: &Analysis, diagnostics: &mut Vec<Diagnostic>| {
        // A block that failed would be reported again, as removed.
        if arguments.locked && !results.diagnostics().iter().any(Diagnostic::is_failure) {
            diagnostics.extend(
                verifier.verify(choice.edition(), results, &tree.to_json(), inputs).unwrap_or_else(|error| vec![error]),
            );
        }
    };
    let mut output = arguments.output.destination(project, &location)?;
    let options = arguments.output.options(project);
    let built = run_once(&location, options, roster.as_ref(), terminal::control(), arguments.strict, verify);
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
    let has_answers = rendered.iter().flat_map(|group| &group.files).any(|file| file.path == ANSWERS_FILE);
    let what = match roster.map(|roster| roster.students) {
        Some(students) if has_answers => format!("{} and {ANSWERS_FILE}", counted(students.len(), "edition")),
        Some(students) => counted(students.len(), "edition"),
        None => describe(&rendered),
    };
    anstream::println!("Built {what} in {folder} ({took})");
    Ok(ExitCode::SUCCESS)
}

pub fn lock(LockArguments { edition, roster, project }: &LockArguments) -> Result<ExitCode> {
    let location = project.locate()?;
    let Ok(roster) = open_roster(roster) else { return Ok(ExitCode::FAILURE) };
    let mut update = None;
    let record = |&Analysis { results, inputs, choice, tree }: &Analysis, diagnostics: &mut Vec<Diagnostic>| {
        diagnostics.extend(match update.get_or_insert_with(|| lock::Update::begin(inputs, choice.edition())) {
            Ok(update) => update.record(choice.edition(), results, &tree.to_json(), inputs).err(),
            Err(error) => Some(error.clone()),
        });
    };
    let built = run_once(&location, edition.options(project), roster.as_ref(), terminal::control(), false, record);
    let Some(update) = built.and(update) else { return Ok(ExitCode::FAILURE) };
    let path = project.inside(lock::FILE_NAME);
    write_atomically(&path, update?.text().as_bytes())?;
    anstream::println!("Wrote {}", path.display());
    Ok(ExitCode::SUCCESS)
}

/// A failure has been shown.
fn open_roster(roster: &RosterArguments) -> std::result::Result<Option<Roster>, ()> {
    let Some(path) = &roster.each else { return Ok(None) };
    let file = named_file(path).map_err(|error| vec![error]);
    file.and_then(|file| read_roster(&file, &terminal::control())).map(Some).map_err(|errors| {
        terminal::show(&Reports::of(&errors), None);
        terminal::say_stopped(errors.len());
    })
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
