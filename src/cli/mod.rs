//! The command line.

mod arguments;
mod build;
mod export;
mod inspect;
mod licences;
mod new;
mod runaway;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::build::{Reports, finish_writing_and_exit};
use crate::control::{STACK_SIZE, frugal_environment};
use crate::diagnostic::{Code, Result};
use crate::words::Words;
use arguments::{Arguments, Command, named_file};

const INTERRUPTED: i32 = 130;

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    runaway::restart_with(frugal_environment());
    _ = ctrlc::set_handler(|| finish_writing_and_exit(INTERRUPTED));
    let outcome = on_large_stacks(|| run(command));
    outcome.unwrap_or_else(|error| {
        terminal::show(&Reports::of(&[error]), None);
        ExitCode::FAILURE
    })
}

fn on_large_stacks(job: impl FnOnce() -> Result<ExitCode> + Send + 'static) -> Result<ExitCode> {
    let no_threads = |error: &dyn std::error::Error| Code::System.error(format!("cannot start a thread: {error}"));
    rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global().map_err(|error| no_threads(&error))?;
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(job).map_err(|error| no_threads(&error))?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Build(arguments) => return build::build(&arguments),
        Command::New { folder, slides: true, .. } => new::new(&folder, &new::DECK)?,
        Command::New { folder, problem_set: true, .. } => new::new(&folder, &new::PROBLEM_SET)?,
        Command::New { folder, paper: true, .. } => new::new(&folder, &new::PAPER)?,
        Command::New { folder, .. } => new::new(&folder, &new::BOOK)?,
        Command::Lock(arguments) => return build::lock(&arguments),
        Command::Export(arguments) => return export::export(&arguments),
        Command::Watch(arguments) => watch::watch(&arguments)?,
        Command::Inspect { file, options } => {
            anstream::print!("{}", inspect::report(&named_file(&file)?, &options, &terminal::control())?);
        }
        Command::Words { lang } => {
            anstream::print!("{}", toml::to_string(&Words::new(&lang).by_area()).expect("texts by name are TOML"));
        }
        Command::Licences => anstream::print!("{}", licences::text()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "repgen", &mut script);
            anstream::print!("{}", String::from_utf8_lossy(&script));
        }
    }
    Ok(ExitCode::SUCCESS)
}
