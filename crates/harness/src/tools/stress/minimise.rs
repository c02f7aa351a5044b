//! Making a failing input as small as its generator allows.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::shrink::{Oracle, Sample, shrink};
use super::{Attempt, Failure, Input, Seed, Stress, draws, search};
use crate::model::event::Event;
use crate::sys::cancel::Cancelled;
use crate::sys::{Worker, files};

/// The search over seeds gives up after this many in a row that bring nothing smaller.
const PATIENCE: usize = 400;

/// Leaves the smallest failure found in `best`. Returns whether it got to the end, and was not
/// stopped by the budget or by Ctrl-C.
pub fn minimise(stress: &Stress, best: &mut Failure, budget: Duration) -> Result<bool> {
    let clock = Clock { started: Instant::now(), budget };
    let mut worker = stress.judge.machine.worker()?;
    let mut replayer =
        Replayer { stress, worker: &mut worker, clock, best, last: None, passed: HashSet::new() };
    let ended = replayer.record().and_then(|first| match first {
        Some(first) => shrink(first, &mut replayer),
        None => try_other_seeds(stress, replayer.best, clock),
    });
    match ended {
        Err(error) if error.is::<Cancelled>() => Ok(false),
        // The input in hand is still worth having.
        Err(error) => {
            stress.events.warn(format!("shrinking stopped: {error:#}"));
            Ok(false)
        }
        Ok(()) => Ok(true),
    }
}

#[derive(Clone, Copy)]
struct Clock {
    started: Instant,
    budget: Duration,
}

impl Clock {
    fn tick(&self, stress: &Stress, best: &Failure) -> Result<()> {
        let (done, total) =
            (self.started.elapsed().as_millis() as u64, self.budget.as_millis() as u64);
        stress.events.emit(Event::Progressed {
            label: format!("shrinking, {} bytes so far", best.bytes),
            done,
            total,
        });
        if done > total {
            bail!("its time is up; give it more with --shrink-time");
        }
        Ok(())
    }
}

/// Runs a generator that records and replays its draws.
struct Replayer<'a> {
    stress: &'a Stress<'a>,
    worker: &'a mut Worker,
    clock: Clock,
    best: &'a mut Failure,
    last: Option<Input>,
    /// The digests of inputs that did not fail.
    passed: HashSet<u128>,
}

impl Replayer<'_> {
    /// The draws behind the best input, if the generator tells them.
    fn record(&mut self) -> Result<Option<Sample>> {
        let sample = self.generate(None)?;
        Ok(sample
            .filter(|_| self.last.as_ref().is_some_and(|input| input.digest == self.best.digest)))
    }

    fn generate(&mut self, offsets: Option<&[u64]>) -> Result<Option<Sample>> {
        let (record, replay) = (self.worker.file("record"), self.worker.file("replay"));
        let _ = fs::remove_file(&record);
        let mut env = vec![("KIT_RECORD", &*record)];
        if let Some(offsets) = offsets {
            files::recreate(&replay)?.write_all(draws::write(offsets).as_bytes())?;
            env.push(("KIT_REPLAY", &replay));
        }
        self.last = self.stress.generate(self.worker, self.best.seed, &env)?.ok();
        let (Some(input), Ok(text)) = (&self.last, fs::read_to_string(&record)) else {
            return Ok(None);
        };
        Ok(Some(Sample { draws: draws::parse(&text)?, input_bytes: input.bytes }))
    }
}

impl Oracle for Replayer<'_> {
    fn replay(&mut self, offsets: &[u64]) -> Result<Option<Sample>> {
        self.clock.tick(self.stress, self.best)?;
        self.generate(Some(offsets))
    }

    fn still_fails(&mut self) -> Result<bool> {
        let Some(input) = self.last.take().filter(|input| !self.passed.contains(&input.digest))
        else {
            return Ok(false);
        };
        if input.digest == self.best.digest {
            return Ok(true);
        }
        match self.stress.attempt(self.worker, &input)? {
            Attempt::Failed(failure) if failure.is_like(self.best) => *self.best = *failure,
            _ => drop(self.passed.insert(input.digest)),
        }
        Ok(input.digest == self.best.digest)
    }
}

/// For any other generator: more seeds, at sizes up to the one that failed.
fn try_other_seeds(stress: &Stress, best: &mut Failure, clock: Clock) -> Result<()> {
    let first = best.seed;
    let best_bytes = AtomicU64::new(best.bytes);
    let mut stale = 0;
    let task = |worker: &mut Worker, index: usize| {
        let seed = Seed {
            number: first.number.wrapping_add(1 + index as u64),
            size: search::size_at(index, first.size),
        };
        match stress.generate(worker, seed, &[])? {
            Ok(input) if input.bytes < best_bytes.load(Ordering::Relaxed) => {
                stress.attempt(worker, &input)
            }
            _ => Ok(Attempt::Agreed),
        }
    };
    stress.judge.machine.in_order(usize::MAX, task, |_, attempt| {
        stale += 1;
        if let Attempt::Failed(failure) = attempt
            && failure.is_like(best)
            && failure.bytes < best.bytes
        {
            best_bytes.store(failure.bytes, Ordering::Relaxed);
            (*best, stale) = (*failure, 0);
        }
        clock.tick(stress, best)?;
        Ok(if stale < PATIENCE { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })
}
