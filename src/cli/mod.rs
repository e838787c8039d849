//! The command line.

mod inspect;

pub fn main() -> std::process::ExitCode {
    let _ = inspect::report;
    todo!()
}
