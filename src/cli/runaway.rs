//! What a command does when its build is stopped.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::terminal;
use crate::build::{Reports, finish_writing, finish_writing_and_exit};
use crate::control::guard::{self, Runaway, Stop};
use crate::project::Inputs;

const HANDOVER: &str = "REPGEN_HANDOVER";

/// What a watcher tells the process that takes its place.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub port: u16,
    pub refused: Vec<Runaway>,
}

impl Handover {
    pub fn received() -> Option<Handover> {
        serde_json::from_str(&std::env::var(HANDOVER).ok()?).ok()
    }
}

/// Starts this command afresh, with these variables set. It returns if there are none, or the system cannot do that.
pub fn restart_with(variables: Vec<(&str, String)>) {
    let Some(Ok(program)) = (!variables.is_empty()).then(std::env::current_exe) else { return };
    let mut command = std::process::Command::new(program);
    command.args(std::env::args_os().skip(1)).envs(variables);
    let _writing = finish_writing();
    #[cfg(unix)]
    let _ = std::os::unix::process::CommandExt::exec(&mut command);
}

pub fn guard_build(inputs: Arc<Inputs>) {
    guard::start(Vec::new(), move |stop| fail(stop, &inputs));
}

pub fn guard_watcher(inputs: Arc<Inputs>, Handover { port, refused }: Handover) {
    guard::start(refused, move |mut stop| {
        if let Some(refused) = stop.refused.take() {
            restart_with(vec![(HANDOVER, serde_json::json!(Handover { port, refused }).to_string())]);
        }
        fail(stop, &inputs);
    });
}

fn fail(stop: Stop, inputs: &Inputs) {
    let location = inputs.location();
    terminal::show(&Reports::new(&[stop.error], &inputs.sources(), &location.folder), Some(location));
    terminal::say_stopped(1);
    finish_writing_and_exit(1);
}
