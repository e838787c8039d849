//! Where the building and the printing threads put what they make.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::preview::Preview;
use crate::build::{Output, Reports};
use crate::engine::Work;
use crate::project::InputPath;

pub enum Event {
    /// `cause` is `None` for the first build.
    Built {
        cause: Option<InputPath>,
        work: Work,
        unlisted: Vec<InputPath>,
        reports: Reports,
        took: Duration,
    },
    Printed {
        reports: Reports,
        took: Duration,
    },
}

pub(super) struct Outlet {
    pub preview: Arc<Preview>,
    pub project_folder: PathBuf,
    pub tell: Box<dyn Fn(Event) + Send + Sync>,
    pub output: Mutex<Output>,
}
