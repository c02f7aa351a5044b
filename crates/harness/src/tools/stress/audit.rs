//! A warm run only nominates. Each failure is run again in the ordinary way, and now and then a pass.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;

use super::tester::{Patience, Runs, Tested, Tester};
use crate::model::Verdict;
use crate::sys::{Worker, files};
use crate::tools::inputs::InputFile;

/// After a pass has been run again, so many times as long goes by before the next is.
const REST: u32 = 12;

/// When the next pass is to be run again. It is `None` while one is.
pub struct Audit(Mutex<Option<Instant>>);

impl Default for Audit {
    fn default() -> Audit {
        Audit(Mutex::new(Some(Instant::now())))
    }
}

impl Audit {
    fn if_due<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let started = Instant::now();
        self.0.lock().unwrap().take_if(|due| *due <= started)?;
        let result = work();
        *self.0.lock().unwrap() = Some(Instant::now() + REST * started.elapsed());
        Some(result)
    }
}

impl Tester<'_> {
    /// As [`Tester::test`], and much quicker where the programs are warm.
    pub fn screen(
        &self,
        worker: &mut Worker,
        input: &InputFile,
        patience: Patience,
    ) -> Result<Tested> {
        let runs = self.quickest_runs();
        let nominated = self.test_by(worker, input, runs, patience)?;
        let mut ordinary = || self.test_by(worker, input, Runs::Ordinary, patience);
        let confirmed = match &nominated {
            _ if runs == Runs::Ordinary => None,
            Tested::Failed(failure) => {
                files::move_over(&failure.input(), &input.path)?;
                Some(ordinary()?)
            }
            _ if nominated.has_waited() => None,
            _ => self.audit.if_due(ordinary).transpose()?,
        };
        let Some(mut confirmed) = confirmed else { return Ok(nominated) };
        if differ(&nominated, &confirmed) {
            self.give_up_warm_runs();
        }
        if let (Tested::Passed(warm), Tested::Passed(passed)) = (nominated, &mut confirmed) {
            passed.counts = warm.counts;
        }
        Ok(confirmed)
    }

    pub(super) fn quickest_runs(&self) -> Runs {
        if self.executables().any(|it| it.warm().is_some()) { Runs::Warm } else { Runs::Ordinary }
    }

    pub(super) fn give_up_warm_runs(&self) {
        self.events.trace(|| {
            "a warm run did not do what an ordinary one does; going on with ordinary runs".into()
        });
        self.executables().filter_map(|it| it.warm()).for_each(|warm| warm.give_up());
    }
}

/// Probes take time, and a server takes memory, so the limits may well fall otherwise.
fn differ(warm: &Tested, ordinary: &Tested) -> bool {
    let is_of_a_limit = |tested: &Tested| match tested {
        Tested::Failed(failure) => {
            matches!(failure.outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        }
        other => other.has_waited(),
    };
    match (warm, ordinary) {
        _ if is_of_a_limit(warm) || is_of_a_limit(ordinary) => false,
        (Tested::Passed(warm), Tested::Passed(ordinary)) => warm.answer != ordinary.answer,
        (Tested::Failed(warm), Tested::Failed(ordinary)) => !warm.is_like(ordinary),
        _ => std::mem::discriminant(warm) != std::mem::discriminant(ordinary),
    }
}
