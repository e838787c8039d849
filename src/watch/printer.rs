//! Makes the slow formats, such as the PDF, behind the pages.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::outlet::{Event, Outlet};
use super::panics::caught;
use crate::build::{Allowed, Edition, Rendered, Renderers, Reports};
use crate::control::{STACK_SIZE, locked};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::project::Sources;
use crate::render::{Format, RenderContext};

/// While saves come faster than this, the processor belongs to the pages.
const LULL: Duration = Duration::from_millis(300);

pub(super) struct PrintJob {
    pub version: u64,
    pub context: RenderContext,
    pub sources: Sources,
    pub allowed: Allowed,
    pub edition: Edition,
}

pub(super) fn start(formats: Vec<&'static Format>, outlet: Arc<Outlet>) -> Result<Sender<PrintJob>> {
    // A pool of its own, or a page's work would queue behind Typst's.
    let threads = rayon::current_num_threads().div_ceil(2);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
    let pool = pool.start_handler(|_| give_way()).build();
    let pool = pool.map_err(|error| Code::System.error(format!("cannot start a thread: {error}")))?;
    let (jobs, received) = mpsc::channel();
    std::thread::spawn(move || {
        let mut renderers = Renderers::new(formats.clone());
        while let Some(job) = latest(&received) {
            pool.install(|| print(&job, &formats, &mut renderers, &outlet));
        }
    });
    Ok(jobs)
}

/// Lets a page's threads take this one's core. On other systems the call would slow the whole process.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

fn latest(jobs: &Receiver<PrintJob>) -> Option<PrintJob> {
    let mut job = jobs.recv().ok()?;
    while let Ok(newer) = jobs.recv_timeout(LULL) {
        job = newer;
    }
    Some(job)
}

fn print(job: &PrintJob, formats: &[&'static Format], renderers: &mut Renderers, outlet: &Outlet) {
    let started = Instant::now();
    let mut diagnostics = Vec::new();
    let rendered = caught(|| renderers.render(&job.context, &mut diagnostics)).map_err(|panic| {
        *renderers = Renderers::new(formats.iter().copied());
        diagnostics.push(panic);
    });
    // After a failure the old files go too: they may show what the pages now hide.
    let nothing = || formats.iter().map(|format| Rendered { format: format.spec.name, files: Vec::new() }).collect();
    let rendered = rendered.ok().filter(|_| !diagnostics.iter().any(Diagnostic::is_failure)).unwrap_or_else(nothing);
    diagnostics.extend(locked(&outlet.output).write_deferred(&rendered, &job.edition).err());
    job.allowed.remove_from(&mut diagnostics);
    let reports = Reports::new(&diagnostics, &job.sources, &outlet.project_folder);
    outlet.preview.publish_printed(job.version, &rendered, reports.clone());
    (outlet.tell)(Event::Printed { reports, took: started.elapsed() });
}
