//! What long computations answer to: the memory budget, cancellation and the progress bar.

pub mod guard;
mod memory;
mod mutex;
mod recomputable;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

pub use self::memory::{STACK_SIZE, allow_huge_pages, frugal_environment};
use self::memory::{advice, describe_bytes, resident};
pub use self::mutex::locked;
pub use self::recomputable::Recomputable;
use crate::diagnostic::{Code, Diagnostic, Result};

pub const DEFAULT_MEMORY_BUDGET: u64 = 4_000_000_000;

/// From this size a job gains from huge pages. They are wasteful, so a lowered budget gets none.
const LARGE_JOB: f64 = 64e6;

#[derive(Clone, Debug)]
pub struct Control {
    /// The most bytes that the build may hold.
    pub memory_budget: u64,
    pub shows_progress: bool,
    /// Whether blocks record what they do, for an export. That keeps every step's data in memory.
    pub keeps_records: bool,
    pub cancelled: Arc<AtomicBool>,
}

impl Default for Control {
    fn default() -> Self {
        Control {
            memory_budget: DEFAULT_MEMORY_BUDGET,
            shows_progress: false,
            keeps_records: false,
            cancelled: Arc::default(),
        }
    }
}

impl Control {
    /// Refuses a job before it allocates. `bytes` is a float, so that products of sizes cannot overflow.
    /// The caller adds a hint that names the likely slip. A job that fits the budget, but not beside what the build
    /// already holds, is left to the [`guard`].
    pub fn reserve(&self, bytes: f64, job: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.memory_budget as f64 {
            guard::make_room(bytes as u64, job);
            if bytes >= LARGE_JOB && self.memory_budget >= DEFAULT_MEMORY_BUDGET {
                allow_huge_pages(true);
            }
            return Ok(());
        }
        let (needed, budget) = (describe_bytes(bytes), describe_bytes(self.memory_budget as f64));
        Err(Code::Limit
            .error(format!("{} would take about {needed}, past the memory budget of {budget}", job()))
            .hint(advice(self.memory_budget)))
    }

    /// Whether this much fits beside what the process holds. For work that only saves time.
    pub fn has_room(&self, bytes: f64) -> bool {
        resident() as f64 + bytes <= self.memory_budget as f64
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Call between chunks of work, so that a new save can stop a long computation.
    pub fn proceed(&self) -> Result<()> {
        if self.is_cancelled() { Err(Diagnostic::quiet()) } else { Ok(()) }
    }

    pub fn progress(&self, label: &str, total: u64) -> Progress {
        let bar = self.shows_progress.then(|| {
            let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}% ({eta} left)");
            ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
                .with_message(label.to_owned())
                .with_finish(ProgressFinish::AndClear)
        });
        Progress { bar, started: Instant::now() }
    }
}

/// A bar that appears only once its job has taken a moment, and clears when dropped.
pub struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
}

impl Progress {
    pub fn advance(&self, steps: u64) {
        const MOMENT: Duration = Duration::from_millis(400);
        let Some(bar) = &self.bar else { return };
        if bar.is_hidden() && self.started.elapsed() > MOMENT {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(steps);
    }
}
