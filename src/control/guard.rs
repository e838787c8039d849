//! Stops a build whose process passes the memory budget, or whose author's own code does not end.
//!
//! Neither Typst nor an allocation can be interrupted, so a stop ends the process. A watcher starts afresh, and is told
//! which jobs to refuse.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

use super::DEFAULT_MEMORY_BUDGET;
use super::memory::{advice, describe_bytes, most_allowed, resident};
use super::mutex::locked;
use super::recomputable::forget_all_but;
use crate::diagnostic::{Code, Diagnostic, Result, Span};

/// The program and a typeset chapter need about this much. A smaller budget bounds only each operation.
const LEAST_CEILING: u64 = 150_000_000;

const SAMPLING_INTERVAL: Duration = Duration::from_millis(5);

/// What any template or raw Typst may take.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub const ENDLESS_HINT: &str = "look for a loop or a recursion that runs on";

/// Some work that can be blamed for a stop.
#[derive(Clone, Debug)]
pub struct Job {
    /// The same in another process, as long as the text behind it is.
    pub key: u64,
    /// The subject of a sentence, such as "this block".
    pub subject: &'static str,
    /// Where the cause may be, the likeliest first.
    pub places: Vec<Span>,
    /// For an author's own code, which may never end: the time that the rest of the job may need.
    pub allowance: Option<Duration>,
}

/// A job that was stopped, in a form that can be handed to another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runaway {
    key: u64,
    message: String,
    hints: Vec<String>,
}

pub struct Stop {
    pub error: Diagnostic,
    /// What another process must refuse in order to get further. `None` if that has been tried.
    pub refused: Option<Vec<Runaway>>,
}

struct Started {
    number: u64,
    job: Job,
    /// For a job with an allowance.
    clocks: Option<(Instant, ProcessTime)>,
    /// How much the process has grown while this was the latest job.
    growth: u64,
}

struct State {
    budget: u64,
    builds: usize,
    started: u64,
    running: Vec<Started>,
    /// Of the jobs that have ended in this build, the one that took most. It is blamed if no other has a place.
    largest_ended: Option<Started>,
    /// The jobs in which earlier processes were stopped. Only the first build refuses them.
    refused: Vec<Runaway>,
    has_refused: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    budget: DEFAULT_MEMORY_BUDGET,
    builds: 0,
    started: 0,
    running: Vec::new(),
    largest_ended: None,
    refused: Vec::new(),
    has_refused: false,
});
static HAS_WORK: Condvar = Condvar::new();
static END_PROCESS: OnceLock<Box<dyn Fn(Stop) + Send + Sync>> = OnceLock::new();

/// Until this is called nothing is stopped, as suits a process that does other things too.
pub fn start(refused: Vec<Runaway>, end_process: impl Fn(Stop) + Send + Sync + 'static) {
    locked(&STATE).refused = refused;
    if END_PROCESS.set(Box::new(end_process)).is_ok() {
        _ = std::thread::Builder::new().spawn(keep_watch);
    }
}

/// Gives the budget in force, which the system may have lowered.
pub fn begin_build(budget: u64) -> u64 {
    let (budget, mut state) = (budget.min(most_allowed()), locked(&STATE));
    (state.budget, state.builds, state.has_refused) = (budget, state.builds + 1, false);
    state.largest_ended = None;
    if state.builds > 1 {
        state.refused.clear();
    }
    budget
}

impl Job {
    pub fn at(key: u64, subject: &'static str, place: Span) -> Job {
        Job { key, subject, places: vec![place], allowance: None }
    }

    /// It runs until the result is dropped.
    pub fn start(self) -> Running {
        let clocks = self.allowance.and_then(|_| Some((Instant::now(), ProcessTime::try_now().ok()?)));
        let mut state = locked(&STATE);
        state.started += 1;
        let number = state.started;
        if state.running.is_empty() {
            HAS_WORK.notify_one();
        }
        state.running.push(Started { number, job: self, clocks, growth: 0 });
        Running(number)
    }

    fn error(&self, runaway: &Runaway) -> Diagnostic {
        let error = Diagnostic { hints: runaway.hints.clone(), ..Code::Limit.error(&runaway.message) };
        let error = error.at(self.places.first().copied().unwrap_or(Span::NOWHERE));
        self.places.iter().skip(1).take(5).fold(error, |error, place| error.related(*place, "or here"))
    }
}

#[must_use]
pub struct Running(u64);

impl Running {
    /// Fails if an earlier process was stopped in this job. The build's later jobs then fail quietly.
    pub fn proceed(&self) -> Result<()> {
        let state = &mut *locked(&STATE);
        if state.has_refused {
            return Err(Diagnostic::quiet());
        }
        let own = state.running.iter().rfind(|started| started.number == self.0);
        let refusal = own.and_then(|own| Some(own.job.error(state.refused.iter().find(|it| it.key == own.job.key)?)));
        state.has_refused = refusal.is_some();
        refusal.map_or(Ok(()), Err)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut state = locked(&STATE);
        let Some(index) = state.running.iter().rposition(|started| started.number == self.0) else { return };
        let ended = state.running.remove(index);
        if ended.growth > state.largest_ended.as_ref().map_or(0, |known| known.growth) {
            state.largest_ended = Some(ended);
        }
    }
}

/// Makes sure that the process can take this much more.
pub(super) fn make_room(bytes: u64, job: impl FnOnce() -> String) {
    const WORTH_MEASURING: u64 = 4_000_000;
    if bytes < WORTH_MEASURING || END_PROCESS.get().is_none() {
        return;
    }
    let ceiling = locked(&STATE).ceiling();
    if let Some(held) = held_past(ceiling.saturating_sub(bytes)) {
        let [bytes, held] = [bytes, held].map(|bytes| describe_bytes(bytes as f64));
        let cause = format!("{} would take about {bytes}, and the build already holds {held}", job());
        locked(&STATE).stop_for_memory(Some(cause));
    }
}

/// What the process holds, if that is over `most` even after every recomputable value has been forgotten.
fn held_past(most: u64) -> Option<u64> {
    let is_past = |latest: &usize| {
        forget_all_but(*latest);
        mimalloc::collect(true);
        resident() > most
    };
    (resident() > most && [usize::MAX, 4, 0].iter().all(is_past)).then(resident)
}

fn keep_watch() {
    let mut held = 0;
    loop {
        let state = HAS_WORK.wait_while(locked(&STATE), |state| state.running.is_empty());
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let before = std::mem::replace(&mut held, resident());
        state.running.last_mut().into_iter().for_each(|latest| latest.growth += held.saturating_sub(before));
        state.check_clocks();
        let ceiling = state.ceiling();
        drop(state);
        if held > ceiling / 5 * 4 && forget_all_but(4) {
            mimalloc::collect(true);
        }
        if held > ceiling && held_past(ceiling).is_some() {
            locked(&STATE).stop_for_memory(None);
        }
        std::thread::sleep(SAMPLING_INTERVAL);
    }
}

impl State {
    fn ceiling(&self) -> u64 {
        self.budget.max(LEAST_CEILING)
    }

    /// Both clocks must agree, so that neither a busy machine nor many cores cut a job short.
    fn check_clocks(&self) {
        let scale = (self.budget as f64 / DEFAULT_MEMORY_BUDGET as f64).max(1.0);
        for Started { job, clocks, .. } in &self.running {
            let Some(((wall, processor), allowance)) = clocks.zip(job.allowance) else { continue };
            let limit = (TIME_LIMIT + allowance).as_secs_f64() * scale;
            if wall.elapsed().as_secs_f64() > limit && processor.try_elapsed().is_ok_and(|it| it.as_secs_f64() > limit)
            {
                let message = format!("{} was stopped, since it had not ended after {limit:.0} seconds", job.subject);
                let hint = format!("{ENDLESS_HINT}; the time allowed rises with `--memory`");
                self.stop(job, Runaway { key: job.key, message, hints: vec![hint] }, true);
            }
        }
    }

    fn stop_for_memory(&self, cause: Option<String>) {
        let Some(Started { job, .. }) = self.running.iter().max_by_key(|it| it.job.allowance.is_some()) else { return };
        let has_place = job.places.iter().any(|place| *place != Span::NOWHERE);
        let largest_ended = self.largest_ended.as_ref().filter(|_| !has_place).map(|largest_ended| &largest_ended.job);
        let job = &Job { key: job.key, ..largest_ended.unwrap_or(job).clone() };
        let budget = describe_bytes(self.ceiling() as f64);
        let message = format!("{} takes the build past the memory budget of {budget}", job.subject);
        let endless = job.allowance.map(|_| ENDLESS_HINT.into());
        let hints = cause.or(endless).into_iter().chain([advice(self.budget).into()]).collect();
        // A watcher also holds the results of earlier builds, and may do without them.
        self.stop(job, Runaway { key: job.key, message, hints }, self.builds <= 1);
    }

    /// The state stays locked, so that no other job starts or ends meanwhile.
    fn stop(&self, job: &Job, runaway: Runaway, is_certain: bool) {
        let is_new = self.refused.iter().all(|known| known.key != job.key);
        let error = job.error(&runaway);
        let refused = is_new.then(|| self.refused.iter().cloned().chain(is_certain.then_some(runaway)).collect());
        if let Some(end_process) = END_PROCESS.get() {
            end_process(Stop { error, refused });
        }
    }
}
