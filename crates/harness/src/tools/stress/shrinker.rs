//! The smallest failure so far, and when to stop looking for a smaller one.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::tester::{Failure, Patience, Runs, Tested, Tester};
use crate::judge::read_input;
use crate::model::Verdict;
use crate::sys::Worker;
use crate::sys::cancel::{Cancel, Cancelled};
use crate::tools::inputs::{InputFile, KnownShape};
use judge_shape::Input;
use judge_shape::guess::Stages;
use judge_shape::shrink::{Candidate, Oracle};

/// Shrinking has stalled once it has gained nothing for this share of its time, and in so many tries.
const STALLED_SHARE: f64 = 0.125;
const STALLED_TRIES: usize = 64;
/// An input of so few bytes is nearly as good as a smaller one, so far fewer tries will do.
const SHORT_INPUT: u64 = 100;
const STALLED_TRIES_IF_SHORT: usize = 16;
/// And only these, once twice that time has passed, as with a solution that is slow on every try.
const STALLED_TRIES_IF_SHORT_AND_SLOW: usize = 2;
/// A slow input is dear to shrink, and comes out small only if the solution never ends on it.
const MOST_TIME_IF_SLOW: Duration = Duration::from_secs(3);
/// A longer input is not offered as the one that is like the samples.
const LONGEST_TYPICAL_INPUT: u64 = 1 << 16;

pub struct Shrinker<'a> {
    pub tester: &'a Tester<'a>,
    /// `None` while the reference has been too slow to show any failure.
    pub smallest: Option<Failure>,
    /// What to go back to, if only warm runs have shown the smallest to fail.
    last_confirmed: Option<Failure>,
    /// What the candidates are made by, if by a shape or a guess.
    pub known: Option<KnownShape>,
    pub guess: Option<&'a Stages>,
    /// Under a guess, the last failing input that was in every way like the samples.
    pub typical: Option<String>,
    pub tries: usize,
    pub filter: Arc<Filter>,
    started: Instant,
    budget: Duration,
    last_gain: Instant,
    tries_at_last_gain: usize,
}

/// Spares the workers the candidates that cannot help.
pub struct Filter {
    /// The digests of those that did not fail as the smallest does.
    passed: Mutex<HashSet<u128>>,
    /// The fewest bytes for which the reference has been too slow.
    too_slow_at: AtomicU64,
    /// Whether the failure is a `TLE`, so that a candidate is given only a brief time.
    is_hasty: bool,
}

/// A candidate that the filter let through.
pub struct Tried {
    digest: u128,
    pub failure: Option<Box<Failure>>,
}

#[derive(Debug)]
struct Stalled;

impl<'a> Shrinker<'a> {
    pub fn new(tester: &'a Tester, smallest: Option<Failure>, budget: Duration) -> Shrinker<'a> {
        let is_hasty = smallest.as_ref().is_some_and(|it| it.outcome.verdict == Verdict::TimeLimit);
        Shrinker {
            tester,
            smallest,
            last_confirmed: None,
            known: None,
            guess: None,
            typical: None,
            tries: 0,
            filter: Arc::new(Filter {
                passed: Mutex::default(),
                too_slow_at: u64::MAX.into(),
                is_hasty,
            }),
            started: Instant::now(),
            budget: if is_hasty { budget.min(MOST_TIME_IF_SLOW) } else { budget },
            last_gain: Instant::now(),
            tries_at_last_gain: 0,
        }
    }

    /// Does the shrinking, and again by ordinary runs if they do not confirm what it has come to.
    pub fn run(&mut self, shrink: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let ended = shrink(self);
        if self.confirm()? || self.filter.is_hasty {
            return ended;
        }
        self.tester.give_up_warm_runs();
        self.filter.passed.lock().unwrap().clear();
        (self.started, self.last_gain) = (Instant::now(), Instant::now());
        shrink(self)
    }

    /// Returns false if it had to go back to an earlier failure.
    fn confirm(&mut self) -> Result<bool> {
        let Some(nominated) = self.smallest.take_if(|it| !it.is_confirmed) else { return Ok(true) };
        self.smallest = self.last_confirmed.take();
        let worker = &mut *self.tester.judge.machine.worker()?;
        // Ctrl-C may have ended the shrinking, and what it found is still to be shown.
        if worker.cancel.is_cancelled() {
            worker.cancel = Cancel::default().until(Instant::now() + MOST_TIME_IF_SLOW);
        }
        let mut confirmed = |input: &dyn Fn(&Worker) -> Result<InputFile>| match input(worker)
            .and_then(|input| self.tester.test(worker, &input))
        {
            Ok(Tested::Failed(failure)) if failure.is_like(&nominated) => Ok(Some(*failure)),
            Err(error) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(None),
        };
        let smallest = confirmed(&|_| InputFile::at(nominated.input()))?;
        if let Some(typical) = self.typical.take() {
            self.typical =
                confirmed(&|worker| InputFile::of_text(worker, &typical))?.and(Some(typical));
        }
        let is_confirmed = smallest.is_some();
        self.smallest = smallest.or(self.smallest.take());
        Ok(is_confirmed)
    }

    pub fn bytes(&self) -> u64 {
        self.smallest.as_ref().map_or(u64::MAX, |failure| failure.bytes)
    }

    pub fn smallest_is(&self, input: &InputFile) -> bool {
        self.smallest.as_ref().is_some_and(|failure| failure.digest == input.digest)
    }

    /// Empty if there is no failure yet.
    pub fn text(&self) -> Result<String> {
        self.smallest.as_ref().map_or(Ok(String::new()), |failure| read_input(&failure.input()))
    }

    /// Returns whether the candidate failed as the smallest does. It then takes its place.
    pub fn consider(&mut self, tried: Option<Tried>) -> bool {
        let Some(Tried { digest, failure }) = tried else { return false };
        self.tries += 1;
        let is_alike = |new: &Failure| self.smallest.as_ref().is_none_or(|old| new.is_like(old));
        let Some(failure) = failure.filter(|new| is_alike(new)) else {
            self.filter.passed.lock().unwrap().insert(digest);
            return false;
        };
        let earlier = self.smallest.replace(*failure).filter(|earlier| earlier.is_confirmed);
        self.last_confirmed = earlier.or(self.last_confirmed.take());
        (self.last_gain, self.tries_at_last_gain) = (Instant::now(), self.tries);
        self.remember_if_typical();
        true
    }

    pub fn remember_if_typical(&mut self) {
        if let Some(guess) = self.guess.filter(|_| self.bytes() < LONGEST_TYPICAL_INPUT)
            && let Ok(text) = self.text()
            && guess.doubts(&text).is_empty()
        {
            self.typical = Some(text);
        }
    }

    /// Ends the shrinking with an error, if it is time to.
    pub fn check_time(&self) -> Result<()> {
        let label = match self.smallest {
            Some(_) => format!("shrinking, {} bytes so far", self.bytes()),
            None => "trying small pieces".into(),
        };
        self.tester.events.progress(label, self.started.elapsed().div_duration_f64(self.budget));
        if self.started.elapsed() > self.budget && !self.filter.is_hasty {
            bail!("its time is up; give it more with --shrink-time");
        } else if self.started.elapsed() > self.budget || self.has_stalled() {
            bail!(Stalled);
        }
        Ok(())
    }

    fn has_stalled(&self) -> bool {
        let idle_share = self.last_gain.elapsed().div_duration_f64(self.budget);
        let enough_tries = match self.bytes() <= SHORT_INPUT {
            true if idle_share > 2.0 * STALLED_SHARE => STALLED_TRIES_IF_SHORT_AND_SLOW,
            true => STALLED_TRIES_IF_SHORT,
            false => STALLED_TRIES,
        };
        // Among the pieces of an input that is too large, the next may fail whatever came before.
        let is_trying_pieces = self.too_slow_at().is_some_and(|limit| self.bytes() >= limit as u64);
        idle_share > STALLED_SHARE
            && self.tries >= self.tries_at_last_gain + enough_tries
            && !is_trying_pieces
    }

    /// An error is only warned of, since the input in hand is still worth having.
    pub fn warn_of_an_error(&self, ended: &Result<()>) {
        if let Err(error) = ended
            && !error.is::<Cancelled>()
            && !error.is::<Stalled>()
        {
            self.tester.events.warn(format!("shrinking stopped: {error:#}"));
        }
    }
}

impl Filter {
    /// `None` if the candidate is not worth a run.
    pub fn test(
        &self,
        tester: &Tester,
        worker: &mut Worker,
        input: &InputFile,
    ) -> Result<Option<Tried>> {
        let limit = self.too_slow_at.load(Relaxed);
        let is_too_large = 2 * input.bytes > limit && limit > SHORT_INPUT;
        if is_too_large || self.passed.lock().unwrap().contains(&input.digest) {
            return Ok(None);
        }
        let mut failure = None;
        if tester.validator.objection(worker, &input.path)?.is_none() {
            let runs = if self.is_hasty { Runs::Hasty } else { tester.quickest_runs() };
            match tester.test_by(worker, input, runs, Patience::Whole)? {
                Tested::Failed(found) => failure = Some(found),
                Tested::ReferenceTooSlow(_) => self.note_too_slow(input.bytes),
                _ => {}
            }
        }
        Ok(Some(Tried { digest: input.digest, failure }))
    }

    pub fn note_too_slow(&self, bytes: u64) {
        self.too_slow_at.fetch_min(bytes, Relaxed);
    }
}

impl Oracle for Shrinker<'_> {
    fn first_failing(
        &mut self,
        count: usize,
        candidate: Candidate,
    ) -> Result<Option<(usize, Input)>> {
        let (tester, filter, mut found) = (self.tester, self.filter.clone(), None);
        let test = |worker: &mut Worker, index: usize| {
            let Some(input) = candidate(index) else { return Ok(None) };
            let file = InputFile::of_text(worker, &input.text)?;
            Ok(Some((filter.test(tester, worker, &file)?, input)))
        };
        self.check_time()?;
        tester.judge.machine.in_order(count, test, |index, tested| {
            if let Some((tried, input)) = tested
                && self.consider(tried)
            {
                found = Some((index, input));
                return Ok(ControlFlow::Break(()));
            }
            self.check_time().map(ControlFlow::Continue)
        })?;
        Ok(found)
    }

    fn too_slow_at(&self) -> Option<usize> {
        let bytes = self.filter.too_slow_at.load(Relaxed);
        (bytes < u64::MAX).then_some(bytes as usize)
    }
}

impl std::fmt::Display for Stalled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("it has stopped gaining")
    }
}

impl std::error::Error for Stalled {}
