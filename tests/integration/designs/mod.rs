//! Research designs, through the binary.

mod answers;
mod did;
mod did_input;
mod everywhere;
mod matching;
mod rd;
mod simulated;
mod synth;

use serde_json::Value;

use crate::harness::Project;
use crate::models::{fence, term};

/// A chapter on a table, as the data set `d`.
fn on_table(csv: &str, blocks: &str) -> Project {
    Project::chapter(&(fence("data d", "file: d.csv") + blocks)).file("d.csv", csv)
}

fn terms(model: &Value) -> &[Value] {
    model["terms"].as_array().unwrap()
}
