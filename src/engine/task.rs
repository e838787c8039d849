//! Running one piece of work, or finding that its last result still holds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::cache::{Cache, Generations};
use super::host::TaskHost;
use super::memo::Memo;
use super::results::Results;
use crate::blocks::Context;
use crate::control::guard::Job;
use crate::diagnostic::{Code, Diagnostic, Result, Severity, Span};

pub(super) struct Task<T> {
    /// The cache key, made from the text that bears on the result.
    pub key: u64,
    /// The fingerprint of all the text that its spans count from.
    pub text: u64,
    /// What is blamed if the build runs out of memory here, and where it stands.
    pub blamed: (&'static str, Span),
    pub store: fn(&mut Cache) -> &mut Generations<Arc<Memo<T>>>,
}

impl Results<'_> {
    pub(super) fn complete<T>(
        &self,
        task: Task<T>,
        host: TaskHost,
        run: impl FnOnce(&Context) -> Result<T>,
    ) -> Arc<Memo<T>> {
        let before = (task.store)(&mut self.cache.borrow_mut()).get(task.key);
        let holds = |memo: &Arc<Memo<T>>| {
            (memo.text == task.text || memo.diagnostics.is_empty())
                && memo.dependencies.iter().all(|(dependency, then)| host.fingerprint_of(dependency) == *then)
        };
        if let Some(memo) = before.filter(holds) {
            return memo;
        }
        let when_clean = (task.store)(&mut self.cache.borrow_mut()).when_clean(task.key);
        if let Some(memo) = when_clean.filter(holds) {
            (task.store)(&mut self.cache.borrow_mut()).insert(task.key, memo.clone());
            return memo;
        }
        let job = Job::at(task.key, task.blamed.0, task.blamed.1).start();
        let started = self.control.proceed().and_then(|()| job.proceed());
        let has_started = started.is_ok();
        let outcome = started.and_then(|()| {
            catch_unwind(AssertUnwindSafe(|| run(&Context { host: &host }))).unwrap_or_else(|_| {
                Err(Code::Internal
                    .error("repgen failed here, through a fault of its own")
                    .hint("please report it, with this text"))
            })
        });
        let (dependencies, mut diagnostics, records) = host.finish();
        let value = outcome.map_err(|error| diagnostics.push(error)).ok();
        let value = value.filter(|_| !diagnostics.iter().any(Diagnostic::spoils_result));
        self.failed_tasks
            .update(|count| count + usize::from(diagnostics.iter().any(|it| it.severity == Severity::Error)));
        let mut cache = self.cache.borrow_mut();
        cache.revisions += 1;
        let memo =
            Arc::new(Memo { value, revision: cache.revisions, diagnostics, text: task.text, dependencies, records });
        // A cancelled task may have been cut short anywhere.
        if has_started && !self.control.is_cancelled() {
            (task.store)(&mut cache).insert(task.key, memo.clone());
        }
        memo
    }
}
