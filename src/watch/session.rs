//! The loop: build, publish, wait for a change.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::monitor::Monitor;
use super::outlet::{Event, Outlet};
use super::panics::caught;
use super::preview::Preview;
use super::printer::{self, PrintJob};
use super::server::Server;
use crate::book::tree::Book;
use crate::build::{Builder, Built, Options, Output, Rendered, Reports};
use crate::control::{Control, locked};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::{InputPath, Inputs};

/// An editor or git may be midway through replacing files, so errors wait this long for another change.
const GRACE: Duration = Duration::from_millis(40);

pub struct Settings {
    pub inputs: Arc<Inputs>,
    pub options: Options,
    pub control: Control,
    pub output: Output,
    pub polls: bool,
}

/// Runs until the process is stopped.
pub fn run(settings: Settings, server: Server, tell: impl Fn(Event) + Send + Sync + 'static) -> Result<()> {
    run_with(settings, server, tell, |builder| builder.build(|_, _| {}))
}

fn run_with(
    Settings { inputs, options, control, mut output, polls }: Settings,
    server: Server,
    tell: impl Fn(Event) + Send + Sync + 'static,
    build: impl Fn(&mut Builder) -> Built,
) -> Result<()> {
    let slow_formats = options.slow_formats();
    slow_formats.iter().for_each(|format| output.defer(format.spec.name));
    let (preview, project_folder) = (Arc::new(Preview::new()), inputs.location().folder.clone());
    let outlet = Arc::new(Outlet { preview, project_folder, tell: Box::new(tell), output: output.into() });
    let printer = if slow_formats.is_empty() { None } else { Some(printer::start(slow_formats, outlet.clone())?) };
    let monitor = Monitor::start(inputs.clone(), control.clone(), polls)?;
    server.start(outlet.preview.clone())?;

    let publisher = Publisher { outlet: &outlet, printer, inputs: &inputs };
    let new_builder = || Builder::new(inputs.clone(), options.clone(), control.clone());
    let (mut builder, mut cause) = (new_builder(), None);
    loop {
        let started = Instant::now();
        outlet.preview.begin_build();
        let built = monitor.during(|| caught(|| build(&mut builder))).unwrap_or_else(|panic| {
            builder = new_builder();
            failed(panic)
        });
        let took = started.elapsed();
        if has_failed(&built)
            && let Some(change) = monitor.change_within(GRACE)
        {
            cause = Some(change);
            continue;
        }
        if let Err(panic) = caught(|| publisher.publish(built, cause.clone(), took)) {
            publisher.publish(failed(panic), cause, took);
        }
        cause = Some(monitor.next_change().ok_or_else(|| Code::System.error("the watch for changes has stopped"))?);
    }
}

fn failed(error: Diagnostic) -> Built {
    Built { diagnostics: vec![error], ..Built::default() }
}

fn has_failed(built: &Built) -> bool {
    built.diagnostics.iter().any(Diagnostic::is_failure)
}

struct Publisher<'a> {
    outlet: &'a Outlet,
    printer: Option<Sender<PrintJob>>,
    inputs: &'a Inputs,
}

impl Publisher<'_> {
    /// Hands a build to the browser first, then to the disk, the printer and the terminal.
    fn publish(&self, mut built: Built, cause: Option<InputPath>, took: Duration) {
        let (preview, sources) = (&self.outlet.preview, self.inputs.sources());
        let mut reports = Reports::new(&built.diagnostics, &sources, &self.outlet.project_folder);
        match built.context.take().filter(|_| !built.diagnostics.iter().any(Diagnostic::spoils_result)) {
            None => preview.publish_errors(reports.clone(), true),
            // Only checks have failed. The author sees their tables, but the output folder keeps the last good build.
            Some(context) if has_failed(&built) => {
                preview.publish(&built.rendered, first_page(&context.book, &built.rendered), reports.clone(), false);
            }
            Some(context) => {
                let first_page = first_page(&context.book, &built.rendered);
                let version = preview.publish(&built.rendered, first_page, reports.clone(), self.printer.is_some());
                let written = locked(&self.outlet.output).write(&built.rendered, &built.edition);
                if let Err(error) = written {
                    built.diagnostics.push(error);
                    reports = Reports::new(&built.diagnostics, &sources, &self.outlet.project_folder);
                    preview.publish_errors(reports.clone(), false);
                }
                if let Some(printer) = &self.printer {
                    _ = printer.send(PrintJob {
                        version,
                        context,
                        sources,
                        allowed: built.allowed,
                        edition: built.edition,
                    });
                }
            }
        }
        (self.outlet.tell)(Event::Built { cause, work: built.work, unlisted: built.unlisted, reports, took });
    }
}

fn first_page(book: &Book, rendered: &[Rendered]) -> Option<String> {
    if rendered.iter().flat_map(|group| &group.files).any(|file| file.path == "index.html") {
        return Some("index.html".into());
    }
    book.chapters.first().or(book.decks.first()).map(|chapter| format!("{}.html", chapter.stem))
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::mpsc, thread};

    use super::*;
    use crate::control::STACK_SIZE;
    use crate::project::Location;

    #[test]
    fn a_panic_is_reported_and_the_next_save_is_built() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("chapter.md");
        fs::write(&source, "Fatal words.").unwrap();
        let location = Location::find(&source, None).unwrap();
        let settings = Settings {
            output: Output::new(folder.path().join("_build"), &location),
            inputs: Arc::new(Inputs::of(location, true)),
            options: Options { formats: vec![&crate::render::html::FORMAT], ..Options::default() },
            control: Control::default(),
            polls: false,
        };
        let (sender, builds) = mpsc::channel();
        let tell = move |event| {
            if let Event::Built { reports, .. } = event {
                _ = sender.send(reports.plain());
            }
        };
        let path = source.clone();
        let build = move |builder: &mut Builder| {
            builder.build(|_, _| assert!(!fs::read_to_string(&path).unwrap().contains("Fatal"), "a slip"))
        };
        let watch = move || run_with(settings, Server::bind(Some(0)).unwrap(), tell, build);
        thread::Builder::new().stack_size(STACK_SIZE).spawn(watch).unwrap();

        let next = || builds.recv_timeout(Duration::from_secs(90)).unwrap();
        assert!(next().contains("a fault of its own: a slip"));
        fs::write(folder.path().join("saving.tmp"), "Other words.").unwrap();
        fs::rename(folder.path().join("saving.tmp"), &source).unwrap();
        assert_eq!(next(), "");
        assert!(fs::read_to_string(folder.path().join("_build/chapter.html")).unwrap().contains("Other words."));
    }
}
