//! The smallest failure so far, and when to stop looking for a smaller one.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use judge_shape::Input;
use judge_shape::guess::Stages;
use judge_shape::shrink::{Candidate, Oracle};

use super::tester::{Attempt, Failure, Tester, Unjudged};
use crate::judge::read_input;
use crate::model::Verdict;
use crate::sys::Worker;
use crate::sys::cancel::Cancelled;
use crate::tools::inputs::Made;

/// Shrinking has stalled once it has gained nothing for this share of its time,
const STALL: f64 = 0.125;
/// and in this many tries, or far fewer once the input is short.
const STALLED_TRIES: usize = 64;
const SHORT_INPUT: u64 = 100;

pub struct Smallest<'a> {
    pub tester: &'a Tester<'a>,
    /// `None` while the reference has been too slow to show any failure.
    pub failure: Option<Failure>,
    /// Under a guess, the last input that was in every way like the samples.
    pub typical: Option<String>,
    pub guess: Option<&'a Stages>,
    pub tries: usize,
    trier: Trier<'a>,
    started: Instant,
    budget: Duration,
    /// When the last gain was, and after how many tries.
    gained: (Instant, usize),
}

/// What the workers share.
#[derive(Clone)]
pub struct Trier<'a> {
    tester: &'a Tester<'a>,
    /// The digests of inputs that have been tried.
    tried: Arc<Mutex<HashSet<u128>>>,
    too_slow_at: Arc<Mutex<Option<u64>>>,
}

/// An input's digest, and how it failed if it did.
pub type Tried = Option<(u128, Option<Box<Failure>>)>;

#[derive(Debug)]
struct Stalled;

impl<'a> Smallest<'a> {
    pub fn new(tester: &'a Tester, failure: Option<Failure>, budget: Duration) -> Smallest<'a> {
        let (now, trier) =
            (Instant::now(), Trier { tester, tried: Arc::default(), too_slow_at: Arc::default() });
        Smallest {
            tester,
            failure,
            typical: None,
            guess: None,
            tries: 0,
            trier,
            started: now,
            budget,
            gained: (now, 0),
        }
    }

    pub fn trier(&self) -> Trier<'a> {
        self.trier.clone()
    }

    pub fn bytes(&self) -> u64 {
        self.failure.as_ref().map_or(u64::MAX, |failure| failure.bytes)
    }

    pub fn is(&self, input: &Made) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.digest == input.digest)
    }

    pub fn text(&self) -> Result<Option<String>> {
        self.failure.as_ref().map(|failure| read_input(&failure.input())).transpose()
    }

    /// Returns whether the input failed as before. It is then the smallest.
    pub fn take(&mut self, tried: Tried) -> bool {
        let Some((digest, failure)) = tried else { return false };
        self.tries += 1;
        let Some(failure) =
            failure.filter(|new| self.failure.as_ref().is_none_or(|old| new.is_like(old)))
        else {
            self.trier.tried.lock().unwrap().insert(digest);
            return false;
        };
        (self.failure, self.gained) = (Some(*failure), (Instant::now(), self.tries));
        self.note_if_typical();
        true
    }

    pub fn note_if_typical(&mut self) {
        if let Some(guess) = self.guess.filter(|_| self.bytes() < 1 << 16)
            && let Ok(Some(text)) = self.text()
            && guess.doubts(&text).is_empty()
        {
            self.typical = Some(text);
        }
    }

    pub fn check_time(&self) -> Result<()> {
        let label = if self.failure.is_some() {
            format!("shrinking, {} bytes so far", self.bytes())
        } else {
            "trying small pieces".into()
        };
        self.tester.events.progress(label, self.started.elapsed().div_duration_f64(self.budget));
        // While pieces are swept, the next may be the one whatever came before.
        let is_sweeping = self.too_slow_at().is_some_and(|limit| self.bytes() >= limit as u64);
        let stalls = self.gained.0.elapsed().div_duration_f64(self.budget) / STALL;
        let tries = match self.bytes() <= SHORT_INPUT {
            true if stalls > 2.0 => 2,
            true => STALLED_TRIES / 4,
            false => STALLED_TRIES,
        };
        if self.started.elapsed() > self.budget {
            bail!("its time is up; give it more with --shrink-time");
        } else if stalls > 1.0 && self.tries >= self.gained.1 + tries && !is_sweeping {
            bail!(Stalled);
        }
        Ok(())
    }

    /// Whether the work got to its end, so that no clock had a say in the result.
    pub fn has_finished(&self, ended: Result<()>) -> bool {
        match &ended {
            // The input in hand is still worth having.
            Err(error) if !error.is::<Cancelled>() && !error.is::<Stalled>() => {
                self.tester.events.warn(format!("shrinking stopped: {error:#}"))
            }
            _ => {}
        }
        ended.is_ok() && self.too_slow_at().is_none()
    }
}

impl Trier<'_> {
    pub fn attempt(&self, worker: &mut Worker, input: &Made) -> Result<Tried> {
        let is_too_large = self
            .too_slow_at
            .lock()
            .unwrap()
            .is_some_and(|limit| 2 * input.bytes > limit && limit > SHORT_INPUT);
        if is_too_large || self.tried.lock().unwrap().contains(&input.digest) {
            return Ok(None);
        }
        if self.tester.validator.objection(worker, &input.path)?.is_some() {
            return Ok(Some((input.digest, None)));
        }
        Ok(Some((
            input.digest,
            match self.tester.attempt(worker, input) {
                Ok(Attempt::Failed(failure)) => Some(failure),
                Ok(Attempt::ReferenceFailed(outcome)) if outcome.verdict == Verdict::TimeLimit => {
                    self.note_too_slow(input.bytes);
                    None
                }
                Err(error) if !error.is::<Unjudged>() => return Err(error),
                _ => None,
            },
        )))
    }

    pub fn note_too_slow(&self, bytes: u64) {
        let mut limit = self.too_slow_at.lock().unwrap();
        *limit = Some(limit.unwrap_or(bytes).min(bytes));
    }
}

impl Oracle for Smallest<'_> {
    fn first_failing(
        &mut self,
        count: usize,
        candidate: Candidate,
    ) -> Result<Option<(usize, Input)>> {
        let (trier, mut found) = (self.trier(), None);
        let task = |worker: &mut Worker, index: usize| {
            let attempt = |input: Input| {
                Ok((trier.attempt(worker, &Made::of_text(worker, &input.text)?)?, input))
            };
            candidate(index).map(attempt).transpose()
        };
        self.check_time()?;
        self.tester.judge.machine.in_order(
            count,
            task,
            |index, tried: Option<(Tried, Input)>| {
                found = tried.and_then(|(tried, input)| self.take(tried).then_some((index, input)));
                if found.is_some() {
                    Ok(ControlFlow::Break(()))
                } else {
                    self.check_time().map(ControlFlow::Continue)
                }
            },
        )?;
        Ok(found)
    }

    fn too_slow_at(&self) -> Option<usize> {
        self.trier.too_slow_at.lock().unwrap().map(|bytes| bytes as usize)
    }
}

impl std::fmt::Display for Stalled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("it has stopped gaining")
    }
}

impl std::error::Error for Stalled {}
