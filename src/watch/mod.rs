//! Rebuilds on change, and serves the result.
//!
//! One thread builds the pages, one prints the PDF behind it, one watches the files, and the server answers from memory.

mod monitor;
mod preview;
mod printer;
mod server;
mod session;

pub use server::Server;
pub use session::{Event, Settings, run};
