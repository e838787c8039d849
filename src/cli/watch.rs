//! `repgen watch`.

use std::sync::{Arc, Mutex};

use super::arguments::WatchArguments;
use super::runaway::{self, Handover};
use super::terminal::{self, counted, duration};
use crate::control::locked;
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::project::Inputs;
use crate::watch::{self, Event, Server, Settings};

pub fn watch(arguments: &WatchArguments) -> Result<()> {
    let location = arguments.project.locate()?;
    let output = arguments.output.destination(&arguments.project, &location)?;
    let handover = Handover::received();
    let server = Server::bind(handover.as_ref().map(|handover| handover.port).or(arguments.port))?;
    if handover.is_none() {
        anstream::println!("Serving on {} (Ctrl-C stops)", server.url());
        if arguments.open && open::that_detached(server.url()).is_err() {
            anstream::eprintln!("No browser could be started: open that address yourself.");
        }
    }
    let inputs = Arc::new(Inputs::of(location, true));
    runaway::guard_watcher(inputs.clone(), handover.unwrap_or(Handover { port: server.port, refused: Vec::new() }));
    let settings = Settings {
        output,
        inputs,
        options: arguments.output.options(&arguments.project),
        control: terminal::control(),
        polls: arguments.poll,
    };
    let (last_print, last_unlisted) = (Mutex::default(), Mutex::default());
    watch::run(settings, server, move |event| match event {
        Event::Built { cause, work, unlisted, reports, took } => {
            terminal::show(&reports, None);
            if is_new(&unlisted, &last_unlisted) {
                terminal::mention_unlisted(&unlisted);
            }
            let cause = cause.map_or("First build".to_owned(), |path| path.to_string());
            match reports.errors {
                0 => anstream::println!("{cause}: {}pages ready in {}", describe(work), duration(took)),
                errors => anstream::println!("{cause}: {}; waiting for a change", counted(errors, "error")),
            }
        }
        // One line a save is enough, so the PDF gets one only when its diagnostics change.
        Event::Printed { reports, took } => {
            if is_new(&reports, &last_print) {
                terminal::show(&reports, None);
                match reports.errors {
                    0 => anstream::println!("PDF ready in {}", duration(took)),
                    errors => {
                        anstream::println!("PDF: {}; there is none until that is mended", counted(errors, "error"))
                    }
                }
            }
        }
    })
}

/// Whether `value` differs from the last one, which it then replaces.
fn is_new<T: Clone + PartialEq>(value: &T, last: &Mutex<Option<T>>) -> bool {
    locked(last).replace(value.clone()).as_ref() != Some(value)
}

fn describe(work: Work) -> String {
    let parts = [
        ("read", work.files, "data file"),
        ("prepared", work.data_sets, "data set"),
        ("fitted", work.models, "model"),
        ("ran", work.simulations, "simulation"),
        ("computed", work.values, "value"),
        ("made", work.exhibits, "exhibit"),
    ];
    let done = parts.into_iter().filter(|(_, count, _)| *count > 0);
    let done: Vec<String> = done.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun))).collect();
    format!("{}; ", if done.is_empty() { "nothing recomputed".to_owned() } else { done.join(", ") })
}
